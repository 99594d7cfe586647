//! The scene format and the command line.

mod command_line;
mod format;
