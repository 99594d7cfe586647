//! Numbers and text as they are written in tables.

use std::borrow::Cow;
use std::fmt;

/// The shortest digits that read back as the very same number.
pub struct Number(pub f64);

impl fmt::Display for Number {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        if self.0 == 0.0 || (1e-4..1e15).contains(&self.0.abs()) {
            write!(out, "{}", self.0)
        } else {
            write!(out, "{:e}", self.0)
        }
    }
}

/// Text for a CSV cell. A leading `'` keeps a spreadsheet from running it as a formula.
pub fn text_cell(text: &str) -> Cow<'_, str> {
    if text.trim_start().starts_with(['=', '+', '-', '@']) || text.starts_with(['\t', '\r']) {
        format!("'{text}").into()
    } else {
        text.into()
    }
}

/// A row of text cells, with its line end.
pub fn csv_line(cells: &[String]) -> Vec<u8> {
    let mut line = csv::Writer::from_writer(Vec::new());
    // Writing to memory cannot fail.
    let _ = line.write_record(cells.iter().map(|cell| text_cell(cell).into_owned()));
    line.into_inner().unwrap_or_default()
}

/// Text for XML or SVG, where control characters are not allowed at all.
pub fn markup_text(text: &str) -> String {
    let allowed = text.replace(|letter: char| letter.is_control() || matches!(letter, '\u{fffe}' | '\u{ffff}'), " ");
    allowed.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;")
}
