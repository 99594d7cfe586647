//! Notices when another program changes the open file.

use std::path::{Path, PathBuf};
use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender, channel};
use std::time::{Duration, SystemTime};

use crate::lab::files;
use crate::scene::{Document, Error, Scene};

const INTERVAL: Duration = Duration::from_millis(300);

/// It looks from a thread of its own, so that an idle window need not wake.
pub struct Watch {
    pub path: PathBuf,
    pub changes: Receiver<Result<Scene, Error>>,
    /// Dropping it ends the thread.
    _leash: Sender<()>,
}

fn stamp(path: &Path) -> Option<(SystemTime, u64)> {
    std::fs::metadata(path)
        .ok()
        .filter(std::fs::Metadata::is_file)
        .and_then(|data| Some((data.modified().ok()?, data.len())))
}

impl Watch {
    /// `known` is what the file is thought to hold.
    pub fn new(path: &Path, mut known: Document, context: &egui::Context) -> Self {
        let ((sender, changes), (leash, pulled), (own, context)) =
            (channel(), channel(), (path.to_owned(), context.clone()));
        std::thread::spawn(move || {
            let (mut read, mut last) = (None, None);
            while pulled.recv_timeout(INTERVAL) == Err(RecvTimeoutError::Timeout) {
                // A file is left alone until it has stopped changing, since it may be half written.
                let now = stamp(&own);
                if std::mem::replace(&mut last, now) != now || now.is_none() || std::mem::replace(&mut read, now) == now
                {
                    continue;
                }
                match files::load(&own) {
                    Ok(document) if document.text() == known.text() => continue,
                    loaded => drop(sender.send(
                        loaded.inspect(|document| known = document.clone()).and_then(|document| document.read()),
                    )),
                }
                context.request_repaint();
            }
        });
        Self { path: path.to_owned(), changes, _leash: leash }
    }
}
