//! Prints `docs/cases.md`: the error on each scene with a known answer.
//!
//! ```text
//! cargo run --release --no-default-features --example accuracy > docs/cases.md
//! ```

use std::error::Error;

use pivotlab::{Finding, Scene};

const INTRODUCTION: &str = "# The error on each case

Each scene in `tests/cases/` has answers from mechanics, and runs at the default step. A row shows the
expectation that comes nearest to its tolerance, in SI units or degrees. This page is the output of:

```sh
cargo run --release --no-default-features --example accuracy > docs/cases.md
```
";

fn error_of(finding: &Finding) -> f64 {
    finding.found().map_or(f64::INFINITY, |found| (found - finding.expected()).abs())
}

fn main() -> Result<(), Box<dyn Error>> {
    println!("{INTRODUCTION}");
    println!("| Case | Nearest to its tolerance | Expected | Error | Allowed |\n| --- | --- | --- | --- | --- |");
    for entry in walkdir::WalkDir::new("tests/cases").sort_by_file_name() {
        let path = entry?.into_path();
        if path.is_dir() {
            continue;
        }
        let (name, report) = (path.strip_prefix("tests/cases")?.with_extension(""), Scene::load(&path)?.check()?);
        let name = format!("{}{}", name.display(), if report.passed() { "" } else { " (fails)" });
        let equalities = report.findings().iter().filter_map(|finding| Some((finding, finding.tolerance()?)));
        let share = |(finding, within): &(&Finding, f64)| error_of(finding) / within.max(f64::MIN_POSITIVE);
        match equalities.max_by(|a, b| share(a).total_cmp(&share(b))) {
            Some((finding, within)) => {
                let [error, within] = [error_of(finding), within]
                    .map(|size| if size == 0.0 { "0".into() } else { format!("{size:.0e}") });
                println!("| {name} | {} | {:.6} | {error} | {within} |", finding.subject(), finding.expected());
            }
            None => println!("| {name} | only bounds | | | |"),
        }
    }
    Ok(())
}
