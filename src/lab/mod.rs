//! Runs of a scene, and what is learnt from them.

mod baseline;
mod check;
pub mod files;
mod measure;
mod prediction;
mod recording;
mod run;
pub mod table;
mod trace;

pub use baseline::{Baseline, Request};
pub use check::{Finding, Report};
pub use measure::{ContactReading, Sample};
pub use prediction::{Cursor, Prediction, Snapshot, Still, state_at};
pub use recording::{InputLog, Recording};
pub use run::{Event, Impulses, Place, Run, Runner};
pub use trace::{Curve, Trace, TracePoint, thinned};
