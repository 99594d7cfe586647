//! `pivotlab check`.

use std::io::{self, Write};
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

use super::verdicts::{self, Checked};
use super::{Failure, Settings, Status, say, warn};
use crate::lab::in_order;
use crate::scene::Error;

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Format {
    Text,
    Json,
    Junit,
}

#[derive(clap::Args)]
pub struct Arguments {
    /// Scene files, or folders to search for them
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    #[arg(long, value_enum, default_value = "text", ignore_case = true)]
    format: Format,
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
    arguments.settings.start_threads();
    // A reader that stops listening must not turn a failure into a success.
    let print = |text: &str| {
        writeln!(io::stdout(), "{text}")
            .or_else(|error| if error.kind() == io::ErrorKind::BrokenPipe { Ok(()) } else { Err(error) })
    };
    let check = |(given, path): (&PathBuf, Result<PathBuf, Error>)| {
        let file = path.as_ref().unwrap_or(given).display().to_string();
        let scene = path.and_then(|path| arguments.settings.read(&path));
        Checked {
            file,
            warnings: scene.iter().flat_map(|scene| scene.warnings()).cloned().collect(),
            report: scene.and_then(|scene| scene.check()),
        }
    };
    let paths = arguments.paths.iter().flat_map(|given| scenes_at(given).into_iter().map(move |path| (given, path)));
    let (mut all, mut written) = (Vec::new(), Ok(()));
    in_order(paths, check, |checked| {
        warn(&checked.file, &checked.warnings);
        if arguments.format == Format::Text {
            written = print(&checked.text());
        }
        if let Err(error) = &checked.report {
            say(format_args!("error: {error}"));
        }
        all.push(checked);
        if written.is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    });
    written?;
    let [passed, failed] = verdicts::passed_and_failed(&all);
    print(&match arguments.format {
        Format::Text => format!("{passed} passed, {failed} failed"),
        Format::Json => verdicts::json(&all),
        Format::Junit => verdicts::junit(&all),
    })?;
    Ok(all.iter().map(Checked::status).max().unwrap_or(Status::Success))
}
