//! The solver against mechanics, through the public API.

mod awkward;
mod bounds;
mod heaps;
mod known_answers;
mod settings;
mod sketch;
mod stages;
