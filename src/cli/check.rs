//! `pivotlab check`.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use super::{Failure, Settings, Status, say};
use crate::scene::Error;

#[derive(clap::Args)]
pub struct Arguments {
    /// Scene files, or folders to search for them
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    #[command(flatten)]
    settings: Settings,
}

/// The file itself, or every scene in and below a folder, in order of name.
fn scenes_at(path: &Path) -> Vec<Result<PathBuf, Error>> {
    if !path.is_dir() {
        return vec![Ok(path.to_owned())];
    }
    let name = path.display().to_string();
    let entries = walkdir::WalkDir::new(path).follow_links(true).sort_by_file_name().into_iter();
    let visible =
        entries.filter_entry(|entry| entry.depth() == 0 || !entry.file_name().as_encoded_bytes().starts_with(b"."));
    let found: Vec<_> = visible
        .filter_map(|entry| match entry {
            Ok(entry) => {
                let is_scene = entry.file_type().is_file()
                    && entry.path().extension().is_some_and(|ending| ending.eq_ignore_ascii_case("toml"));
                is_scene.then(|| Ok(entry.into_path()))
            }
            Err(error) => Some(Err(Error::new(&name, format!("cannot search the folder: {error}")))),
        })
        .collect();
    if found.is_empty() { vec![Err(Error::new(&name, "the folder holds no .toml scenes"))] } else { found }
}

pub fn main(arguments: &Arguments) -> Result<Status, Failure> {
    let (mut status, mut passed, mut failed) = (Status::Success, 0, 0);
    // A reader that stops listening must not turn a failure into a success.
    let print = |line: std::fmt::Arguments| {
        writeln!(io::stdout(), "{line}")
            .or_else(|error| if error.kind() == io::ErrorKind::BrokenPipe { Ok(()) } else { Err(error) })
    };
    for path in arguments.paths.iter().flat_map(|path| scenes_at(path)) {
        let outcome = match path.clone().and_then(|path| arguments.settings.load(&path)?.check()) {
            Ok(report) => {
                print(format_args!("{report}"))?;
                if report.passed() { Status::Success } else { Status::Failed }
            }
            Err(error) => {
                if let Ok(path) = path {
                    print(format_args!("ERROR {}", path.display()))?;
                }
                say(format_args!("error: {error}"));
                Status::BadInput
            }
        };
        *(if outcome == Status::Success { &mut passed } else { &mut failed }) += 1;
        status = status.max(outcome);
    }
    print(format_args!("{passed} passed, {failed} failed"))?;
    Ok(status)
}
