//! Runs of a scene, and what is learnt from them.

mod baseline;
mod check;
pub mod files;
mod measure;
mod run;
pub mod table;

pub use baseline::{Baseline, Request};
pub use check::{Finding, Report};
pub use measure::{ContactReading, Sample};
pub use run::{Event, Impulses, Run, Runner};
