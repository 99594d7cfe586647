//! The editor, driven by pointer and keyboard without a display.

mod benchmark;
mod editing;
mod experiments;
mod joints;
mod lessons;
mod running;
mod saving;
mod surfaces;
mod user;
