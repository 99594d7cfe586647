//! The solver against mechanics, through the public API.

mod awkward;
mod bounds;
mod curves;
mod heaps;
mod heuristic;
mod known_answers;
mod settings;
mod sketch;
mod spring;
mod stages;
mod surfaces;
