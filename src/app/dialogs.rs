//! The system's file dialogs.

use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering};

/// What a measurement's name may end in.
pub const TABLES: [&str; 4] = ["csv", "tsv", "txt", "dat"];

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Native,
    /// The editor asks for the path itself.
    Typed,
}

#[derive(Clone)]
pub struct Request {
    pub title: &'static str,
    pub extension: &'static str,
    pub is_saving: bool,
    /// The folder to start in and, when saving, the name to offer.
    pub suggestion: PathBuf,
}

pub enum Answer {
    Path(PathBuf),
    Cancelled,
    /// The system has no dialog to show.
    Unavailable,
}

/// rfd answers a missing dialog just as it does Cancel, and tells the difference only to the log.
struct FailureWatch(AtomicBool);

static WATCH: FailureWatch = FailureWatch(AtomicBool::new(false));

impl log::Log for FailureWatch {
    fn enabled(&self, metadata: &log::Metadata) -> bool {
        metadata.level() == log::Level::Error && metadata.target().starts_with("rfd")
    }

    fn log(&self, record: &log::Record) {
        // A missing portal is logged too, but then zenity is still to be tried.
        if self.enabled(record.metadata()) && record.args().to_string().contains("zenity") {
            self.0.store(true, Ordering::SeqCst);
        }
    }

    fn flush(&self) {}
}

/// Blocks until the user answers, so it belongs on a thread of its own.
pub fn ask(request: &Request) -> Answer {
    if log::set_logger(&WATCH).is_ok() {
        log::set_max_level(log::LevelFilter::Error);
    }
    WATCH.0.store(false, Ordering::SeqCst);
    let mut dialog = rfd::AsyncFileDialog::new().set_title(request.title).add_filter(
        request.extension.to_uppercase(),
        if !request.is_saving && request.extension == TABLES[0] {
            &TABLES
        } else {
            std::slice::from_ref(&request.extension)
        },
    );
    if let Some(folder) = request.suggestion.parent() {
        dialog = dialog.set_directory(folder);
    }
    let file = if request.is_saving {
        pollster::block_on(
            dialog.set_file_name(request.suggestion.file_name().unwrap_or_default().to_string_lossy()).save_file(),
        )
    } else {
        pollster::block_on(dialog.pick_file())
    };
    match file {
        Some(file) => Answer::Path(file.path().to_owned()),
        None if WATCH.0.load(Ordering::SeqCst) => Answer::Unavailable,
        None => Answer::Cancelled,
    }
}
