//! What `sweep` and `solve` share: `--vary`, the progress bar, and Ctrl+C.

use std::sync::Arc;
use std::time::Duration;

use indicatif::{ProgressBar, ProgressStyle};

use super::Failure;
use crate::lab::Progress;
use crate::scene::keys::Range;
use crate::scene::{Quantity, Scene, Varied};

/// The values of `--vary`, or else the scene's own `[[vary]]`. `form` is how one is written.
pub fn varied(scene: &Scene, given: &[String], form: &str) -> Result<Vec<Varied>, Failure> {
    let misformed = |text: &str| Failure::Other(format!("--vary {text}: write it as {form}"));
    let read = |text: &String| {
        let (key, range) = text.rsplit_once('=').ok_or_else(|| misformed(text))?;
        let (parts, label) = (range.split(':').collect::<Vec<_>>(), format!("--vary {key}"));
        if parts.len() != form.split(':').count() {
            return Err(misformed(text));
        }
        let number = |part: &str, range| scene.0.evaluate(&label, part, Quantity::Any, range);
        let count = parts.get(2).map_or(Ok(2.0), |count| number(count, Range::Count))?;
        if count < 1.0 {
            return Err(Failure::Other(format!("--vary {text}: a sweep takes at least one value")));
        }
        Ok(Varied {
            key: key.trim().to_owned(),
            from: number(parts[0], Range::Any)?,
            to: number(parts[1], Range::Any)?,
            count: count as usize,
        })
    };
    let varied = if given.is_empty() {
        scene.0.experiment.varied.clone()
    } else {
        given.iter().map(read).collect::<Result<_, _>>()?
    };
    if varied.is_empty() {
        return Err(Failure::Other(format!(
            "{}: there is nothing to vary; add --vary {form}",
            scene.0.document.name()
        )));
    }
    Ok(varied)
}

/// Shows progress on stderr if that is a terminal. The first Ctrl+C cancels the work, and a second
/// ends the program.
pub fn watch(runs: Option<usize>) -> (Arc<Progress>, ProgressBar) {
    let progress = Arc::new(Progress::default());
    let on_interrupt = progress.clone();
    // Without the handler, Ctrl+C still ends the program.
    let _ = ctrlc::set_handler(move || {
        if on_interrupt.is_cancelled() {
            std::process::exit(super::Status::Cancelled as i32)
        } else {
            on_interrupt.cancel()
        }
    });

    let template = if runs.is_some() { "{wide_bar} {pos} of {len} runs, {eta} left" } else { "{spinner} {pos} runs" };
    let bar = runs.map_or_else(ProgressBar::new_spinner, |runs| ProgressBar::new(runs as u64));
    let bar = bar.with_style(ProgressStyle::with_template(template).unwrap_or_else(|_| ProgressStyle::default_bar()));
    let (shown, counted) = (bar.clone(), progress.clone());
    std::thread::spawn(move || {
        while !shown.is_finished() {
            std::thread::sleep(Duration::from_millis(100));
            shown.set_position(counted.runs() as u64);
        }
    });
    (progress, bar)
}
