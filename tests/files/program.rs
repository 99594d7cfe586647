//! Runs the program.

use std::process::Command;

pub const SLIDE: &str = "scenes/stopping-distance.toml";

pub struct Ran {
    pub code: i32,
    pub out: String,
    pub err: String,
}

pub fn pivotlab(arguments: &[&str]) -> Ran {
    let output = Command::new(env!("CARGO_BIN_EXE_pivotlab"))
        .args(arguments)
        .env_remove("DISPLAY")
        .env_remove("WAYLAND_DISPLAY")
        .output()
        .unwrap();
    Ran {
        code: output.status.code().unwrap(),
        out: String::from_utf8(output.stdout).unwrap(),
        err: String::from_utf8(output.stderr).unwrap(),
    }
}

pub fn saved(folder: &tempfile::TempDir, name: &str, bytes: impl AsRef<[u8]>) -> String {
    std::fs::write(folder.path().join(name), bytes).unwrap();
    folder.path().join(name).display().to_string()
}

impl Ran {
    #[track_caller]
    pub fn json(&self) -> serde_json::Value {
        serde_json::from_str(&self.out).unwrap_or_else(|error| panic!("{error}: {}{}", self.out, self.err))
    }
}
