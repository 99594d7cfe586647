//! Routh's process: a one-point impact followed as its normal impulse grows.
//!
//! In the plane, friction grows in proportion to the normal impulse while the slip keeps its sign.
//! The slip can reach zero only once, so the whole process is at most two straight stretches.

use std::ops::{Add, AddAssign, Sub};

use crate::physics::Coefficients;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Impulse {
    pub normal: f64,
    pub parallel: f64,
}

impl Add for Impulse {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self { normal: self.normal + other.normal, parallel: self.parallel + other.parallel }
    }
}

impl AddAssign for Impulse {
    fn add_assign(&mut self, other: Self) {
        *self = *self + other;
    }
}

impl Sub for Impulse {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self { normal: self.normal - other.normal, parallel: self.parallel - other.parallel }
    }
}

/// The change in a point's speeds per unit of impulse: both bodies' mass and inertia as felt there.
#[derive(Clone, Copy, Debug)]
pub struct Mobility {
    pub normal: f64,
    pub parallel: f64,
    /// Along the normal from a push along the parallel, and the reverse.
    pub coupling: f64,
}

/// A point part-way through an impact.
#[derive(Clone, Copy, Debug)]
pub struct Strike {
    pub mobility: Mobility,
    pub coefficients: Coefficients,
    /// Speeds under this are zero.
    pub still: f64,
    /// Along the normal: negative while the point approaches.
    pub parting: f64,
    pub slip: f64,
    /// Given so far.
    pub impulse: Impulse,
}

impl Strike {
    pub fn uncoupled(&self) -> Self {
        Self { mobility: Mobility { coupling: 0.0, ..self.mobility }, ..*self }
    }

    /// Goes on until the point stops approaching.
    pub fn compress(&self) -> Self {
        self.advance(
            |strike, parting_rate| if parting_rate > 0.0 { -strike.parting / parting_rate } else { f64::INFINITY },
        )
    }

    /// Goes on until the normal impulse has grown by `extra`.
    pub fn push_on(&self, extra: f64) -> Self {
        let goal = self.impulse.normal + extra;
        self.advance(|strike, _| goal - strike.impulse.normal)
    }

    /// Friction impulse per unit of normal impulse.
    fn friction_slope(&self) -> f64 {
        let Coefficients { static_friction, kinetic_friction, .. } = self.coefficients;
        if self.slip.abs() > self.still {
            return -kinetic_friction.copysign(self.slip);
        }
        let needed = -self.mobility.coupling / self.mobility.parallel;
        if needed.abs() <= static_friction { needed } else { kinetic_friction.copysign(needed) }
    }

    /// `left` gives the normal impulse still to come, if the present stretch were the last.
    fn advance(&self, left: impl Fn(&Self, f64) -> f64) -> Self {
        let mut strike = *self;
        for _ in 0..2 {
            let slope = strike.friction_slope();
            let parting_rate = self.mobility.normal + self.mobility.coupling * slope;
            let slip_rate = self.mobility.coupling + self.mobility.parallel * slope;
            let is_slowing = strike.slip.abs() > self.still && strike.slip * slip_rate < 0.0;
            let until_stuck = if is_slowing { -strike.slip / slip_rate } else { f64::INFINITY };
            let left = left(&strike, parting_rate).max(0.0);
            let length = left.min(until_stuck);
            strike.impulse += Impulse { normal: length, parallel: slope * length };
            strike.parting += parting_rate * length;
            strike.slip = if until_stuck <= left { 0.0 } else { strike.slip + slip_rate * length };
            if left <= until_stuck {
                break;
            }
        }
        strike
    }
}
