//! Stage 2: the corner-pivot correction.
//!
//! At a corner, a push along the parallel also moves the point along the normal, and the reverse.
//! Found apart, friction and support each undo some of the other's work, and the corner skids out
//! even at huge μ. Solved together, they swing the centre of mass about the corner for just as long
//! as the force stays inside the friction cone.

use super::friction::Grip;
use super::routh::{Impulse, Strike};
use crate::physics::complementarity::Problem;

/// Completes the compression of a one-point impact, and returns with it the corner-pivot correction:
/// the coupled impulse less the one found `apart`. It is zero for a sphere.
pub fn corner_pivot_correction(strike: &Strike, apart: Impulse) -> (Strike, Impulse) {
    let compressed = strike.compress();
    (compressed, compressed.impulse - apart)
}

/// Solves friction and support together at any number of contacts, for forces or for impulses.
/// Stuck pairs stay so if loads inside the static cones will hold them, and else break away.
///
/// Returns how far the answer is from the laws, in the solver's tolerances.
pub fn solve_together(problem: &mut Problem, grips: &mut [Grip]) -> f64 {
    grips.iter().for_each(|grip| grip.apply(problem));
    loop {
        let violation = problem.solve();
        // A grip changes at most twice, so this ends.
        let changes = grips.iter_mut().map(|grip| grip.reconsider(problem)).filter(|&has_changed| has_changed);
        if changes.count() == 0 {
            return violation;
        }
    }
}
