//! Every scene file in `scenes/`, `tests/cases/` and `tests/format-1/` is a test. To add one, save a file there.

use std::path::Path;

use libtest_mimic::{Arguments, Trial};
use pivotlab::Scene;
use walkdir::WalkDir;

fn main() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let files = ["scenes", "tests/cases", "tests/format-1"]
        .into_iter()
        .flat_map(|folder| WalkDir::new(root.join(folder)).sort_by_file_name());
    let scenes = files.map(|entry| entry.expect("a readable folder").into_path());
    let trials: Vec<Trial> = scenes
        .filter(|path| path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("toml")))
        .map(|path| {
            let name = path.strip_prefix(root).unwrap_or(&path).display().to_string();
            Trial::test(name, move || {
                let report = Scene::load(&path)?.check()?;
                if report.passed() { Ok(()) } else { Err(report.into()) }
            })
        })
        .collect();
    assert!(!trials.is_empty(), "no scenes were found");
    libtest_mimic::run(&Arguments::from_args(), trials).exit();
}
