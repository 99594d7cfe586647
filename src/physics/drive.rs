//! A body that follows a formula, whatever it meets.

use super::{Fault, Signal};
use crate::geometry::{Frame, Rotation, Vec3};

/// Halvings that the integral may take to close in on a kink or a jump, and the most in all.
const DEEPEST: u32 = 36;
const MOST_HALVINGS: u32 = 400;

#[derive(Clone, Debug)]
pub struct Drive {
    /// Along two axes, then the spin.
    pub velocity: [Signal; 3],
    pub axes: Rotation,
    /// What the frame that it was placed in adds.
    pub base: Vec3,
}

impl Drive {
    fn in_world(&self, part: impl Fn(&Signal) -> Result<f64, Fault>) -> Result<Vec3, Fault> {
        let [x, y, spin] = self.velocity.each_ref().map(part);
        Ok(self.axes.apply([x?, y?].into()).push(spin?))
    }

    pub fn velocity(&self, time: f64) -> Result<Vec3, Fault> {
        Ok(self.base + self.in_world(|signal| signal.at(time))?)
    }

    pub fn acceleration(&self, time: f64) -> Result<Vec3, Fault> {
        self.in_world(|signal| signal.rate(time))
    }

    /// Where it is `offset` after being at `start` at `time`.
    pub fn frame(&self, start: &Frame, time: f64, offset: f64) -> Result<Frame, Fault> {
        if offset == 0.0 || self.velocity.iter().all(Signal::is_constant) {
            return Ok(start.displaced(start.velocity * offset, start.velocity));
        }
        let ends = [start.velocity, self.velocity(time + offset)?];
        let whole = self.lobatto(time, offset, ends)?;
        Ok(start.displaced(self.refined(time, offset, ends, whole, DEEPEST, &mut { MOST_HALVINGS })?, ends[1]))
    }

    /// Lobatto's rule of four points. It includes the ends, so no jump can hide beside one.
    fn lobatto(&self, from: f64, length: f64, ends: [Vec3; 2]) -> Result<Vec3, Fault> {
        let [early, late] = [-1.0, 1.0].map(|side| self.velocity(from + length * (0.5 + side * 0.05_f64.sqrt())));
        Ok((ends[0] + ends[1] + (early? + late?) * 5.0) * (length / 12.0))
    }

    fn refined(
        &self,
        from: f64,
        length: f64,
        ends: [Vec3; 2],
        whole: Vec3,
        depth: u32,
        budget: &mut u32,
    ) -> Result<Vec3, Fault> {
        let (half, middle) = (0.5 * length, self.velocity(from + 0.5 * length)?);
        let [early, late] = [[ends[0], middle], [middle, ends[1]]];
        let halves = [self.lobatto(from, half, early)?, self.lobatto(from + half, half, late)?];
        if depth == 0 || *budget == 0 || (halves[0] + halves[1] - whole).amax() <= 1e-14 + 1e-13 * whole.amax() {
            return Ok(halves[0] + halves[1]);
        }
        *budget -= 1;
        Ok(self.refined(from, half, early, halves[0], depth - 1, budget)?
            + self.refined(from + half, half, late, halves[1], depth - 1, budget)?)
    }
}
