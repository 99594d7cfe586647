//! Prints the table of errors in `docs/accuracy.md`.
//!
//! ```text
//! cargo run --release --no-default-features --example accuracy
//! ```

use std::error::Error;

use pivotlab::{Finding, Scene};

fn error_of(finding: &Finding) -> f64 {
    finding.found().map_or(f64::INFINITY, |found| (found - finding.expected()).abs())
}

fn main() -> Result<(), Box<dyn Error>> {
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
                println!(
                    "| {name} | {} | {:.6} | {:.0e} | {within:e} |",
                    finding.subject(),
                    finding.expected(),
                    error_of(finding)
                );
            }
            None => println!("| {name} | only bounds | | | |"),
        }
    }
    Ok(())
}
