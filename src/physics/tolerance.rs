//! The lengths and speeds below which the solver sees no difference.

use super::Body;
use crate::geometry::Frame;

/// Bodies touch when their gap is under this share of the smaller one's size (counted up to a
/// metre). Integration drifts by less in a substep, and no drawing is that fine.
const TOUCHING: f64 = 1e-9;

/// A closed contact stays closed until its gap is this many touching tolerances, so that drift
/// never opens it.
pub const STAYS_CLOSED: f64 = 1e3;

/// A speed counts as zero below this share of the island's fastest, the direct solver's accuracy.
pub const STILL: f64 = 1e-9;

/// Speeds are judged against at least this, in m/s, so that an island can come to rest.
pub const LEAST_SPEED_SCALE: f64 = 1e-2;

/// Accelerations are judged against at least this, in m/s², for worlds without gravity.
pub const LEAST_ACCELERATION_SCALE: f64 = 1e-3;

/// A point that closes faster than this, in m/s, makes an `impact` event. The format fixes it.
pub const IMPACT_SPEED: f64 = 1e-6;

/// The gap under which two bodies touch. Far from the origin, rounding sets it.
pub fn touching(bodies: [&Body; 2], frames: [&Frame; 2]) -> f64 {
    let size = bodies[0].radius.min(bodies[1].radius).min(1.0);
    let largest_finite = bodies.iter().map(|body| body.radius).filter(|radius| radius.is_finite()).fold(0.0, f64::max);
    let extent = frames[0].position.abs().max().max(frames[1].position.abs().max()) + largest_finite;
    TOUCHING * size + 32.0 * f64::EPSILON * extent
}
