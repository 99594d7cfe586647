//! The project itself: its layout, its manual, and its use from another crate.

mod downstream;
mod layers;
mod manual;
