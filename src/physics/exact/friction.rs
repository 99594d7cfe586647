//! Stage 1: friction along the collision parallel, with the static/kinetic split.
//!
//! Friction works to bring two touching points to one velocity and never reverses their slip. Each
//! body gives way by its mass and inertia as felt at the point. A stuck pair holds up to μs·N, and a
//! slipping one feels μk·N.

use super::line::{Line, Role};
use super::routh::{Impulse, Strike};
use crate::physics::complementarity::{Law, Mode, Problem};

/// A stuck pair breaks away when it would slip by more than this many of the solver's tolerances.
pub const BREAKAWAY: f64 = 4.0;

/// The compression of a one-point impact with friction and support found apart.
pub fn along_collision_parallel(strike: &Strike) -> Impulse {
    strike.uncoupled().compress().impulse
}

/// The same for one contact of several that were solved together: what friction and support would
/// be if the others acted as they did, and only this contact's own coupling were left out.
/// `after` holds its speeds once the `coupled` impulse has acted.
pub fn apart_from_support(after: &Strike, coupled: Impulse) -> Impulse {
    let mobility = after.mobility;
    if coupled.normal <= 0.0 || mobility.coupling.abs() <= 1e-12 * mobility.normal {
        return coupled;
    }
    let normal = (coupled.normal + mobility.coupling * coupled.parallel / mobility.normal).max(0.0);
    let stopping = coupled.parallel + (mobility.coupling * coupled.normal - after.slip) / mobility.parallel;
    let is_stuck = after.slip.abs() <= after.still;
    let limit =
        normal * if is_stuck { after.coefficients.static_friction } else { after.coefficients.kinetic_friction };
    Impulse { normal, parallel: stopping.clamp(-limit, limit) }
}

#[derive(Clone, Copy, PartialEq)]
enum Hold {
    Static,
    /// It came in slipping at this speed.
    Kinetic(f64),
    BrokenAway,
}

/// The static/kinetic split for one friction row of a problem.
#[derive(Clone, Copy)]
pub struct Grip {
    row: usize,
    static_friction: f64,
    kinetic_friction: f64,
    /// Normal load that presses the row besides its supports' own.
    preload: f64,
    hold: Hold,
}

impl Grip {
    /// `slip` is the line's speed, or zero if it is at rest. `None` unless the line is friction.
    pub fn new(line: &Line, row: usize, slip: f64, preload: f64) -> Option<Self> {
        let Role::Friction { static_friction, kinetic_friction, .. } = line.role else { return None };
        let hold = if slip == 0.0 { Hold::Static } else { Hold::Kinetic(slip) };
        Some(Self { row, static_friction, kinetic_friction, preload, hold })
    }

    /// Writes the coefficient in force into the row, and a first guess at its mode.
    pub fn apply(&self, problem: &mut Problem) {
        let row = &mut problem.rows[self.row];
        let mu = if self.hold == Hold::Static { self.static_friction } else { self.kinetic_friction };
        if let Law::Friction { fixed, coefficient, .. } = &mut row.law {
            (*fixed, *coefficient) = (mu * self.preload, mu);
        }
        if let Hold::Kinetic(slip) = self.hold {
            row.mode = Mode::limit_toward(-slip);
        }
        problem.rows_changed();
    }

    /// Switches coefficient if the solution shows a stuck pair slipping, or a slip passing through
    /// zero, where static friction catches it. Says whether it did.
    pub fn reconsider(&mut self, problem: &mut Problem) -> bool {
        if matches!(problem.rows[self.row].mode, Mode::Open | Mode::Held)
            || self.static_friction == self.kinetic_friction
        {
            return false;
        }
        let rate = problem.rate(self.row);
        self.hold = match self.hold {
            Hold::Static if rate.abs() > BREAKAWAY * problem.rate_tolerance(self.row) => Hold::BrokenAway,
            Hold::Kinetic(slip) if slip * rate < 0.0 => Hold::Static,
            _ => return false,
        };
        self.apply(problem);
        true
    }
}
