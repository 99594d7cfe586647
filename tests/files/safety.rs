//! What happens to a file, or a run, when the system gets in the way.
#![cfg(unix)]

use std::fs;
use std::io::Read;
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::os::unix::process::CommandExt;
use std::process::{Command, Stdio};

use crate::program::{SLIDE, saved};

const PROGRAM: &str = env!("CARGO_BIN_EXE_pivotlab");

/// A limit on file size fails a write part-way, as a full disk does. Unless it is trapped, it kills the program there.
#[test]
fn a_full_disk_or_a_kill_in_mid_save_leaves_the_old_file_whole() {
    for (trap, code) in [("trap '' XFSZ;", Some(2)), ("", None)] {
        let (folder, text) = (tempfile::tempdir().unwrap(), fs::read_to_string(SLIDE).unwrap());
        let path = saved(&folder, "slide.toml", &text);
        let script = format!("{trap} ulimit -c 0; ulimit -f 1; exec \"$0\" record \"$1\"");
        let output = Command::new("sh").args(["-c", &script, PROGRAM, &path]).output().unwrap();
        assert_eq!((output.status.code(), fs::read_to_string(&path).unwrap()), (code, text));
        assert!(
            code.is_none()
                || (String::from_utf8_lossy(&output.stderr).contains("slide.toml: cannot save")
                    && fs::read_dir(&folder).unwrap().count() == 1)
        );
    }
}

#[test]
fn a_read_only_folder_leaves_the_old_file_whole() {
    let (folder, text) = (tempfile::tempdir().unwrap(), fs::read_to_string(SLIDE).unwrap());
    let (path, program) = (saved(&folder, "slide.toml", &text), folder.path().join("pivotlab"));
    assert!(Command::new("cp").arg(PROGRAM).arg(&program).status().unwrap().success());
    let mut record = Command::new(program);
    // Root may write anywhere, so it runs as nobody instead.
    if fs::metadata(&path).unwrap().uid() == 0 {
        record.uid(65534);
    }
    fs::set_permissions(&folder, fs::Permissions::from_mode(0o555)).unwrap();
    let output = record.args(["record", &path]).output().unwrap();
    fs::set_permissions(&folder, fs::Permissions::from_mode(0o755)).unwrap();
    assert!(output.status.code() == Some(2) && String::from_utf8_lossy(&output.stderr).contains("cannot save"));
    assert_eq!(fs::read_to_string(&path).unwrap(), text);
}

#[test]
fn run_streams_and_ends_quietly_on_a_closed_pipe() {
    for format in ["csv", "json"] {
        let mut run = Command::new(PROGRAM)
            .args(["run", SLIDE, "--until", "8e5", "--format", format])
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()
            .unwrap();
        run.stdout.take().unwrap().read_exact(&mut [0; 100_000]).unwrap();
        let output = run.wait_with_output().unwrap();
        assert!(output.status.success() && output.stderr.is_empty());
    }
}
