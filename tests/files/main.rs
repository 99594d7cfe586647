//! The scene format and the command line.

mod command_line;
mod experiments;
mod format;
mod measurements;
mod pictures;
mod program;
mod reports;
