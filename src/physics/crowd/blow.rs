//! An impact between one pair, by itself and in double precision.

use super::lanes::Motion;
use super::movers::{narrowed, widened};
use super::pack::Pack;
use super::pair::Pair;
use crate::geometry::{Vec2, Vec3, perp};
use crate::physics::{Coefficients, World};

/// Times that friction and support take turns in a compression.
const TURNS: usize = 4;
/// Two points take turns until their impulses change by less than this share. That is slow if they are close together.
const AGREEMENT: f64 = 1e-5;
const MOST_ROUNDS: usize = 200;

/// One direction of a pair, in double precision.
struct Line {
    slots: [usize; 2],
    jacobian: [Vec3; 2],
    inverse_masses: [Vec3; 2],
}

impl Line {
    fn new(world: &World, pair: &Pair, direction: Vec2, levers: [f32; 2]) -> Self {
        let bodies = pair.key.bodies.map(|body| &world.summaries[body as usize]);
        Self {
            slots: pair.slots.map(|slot| slot as usize),
            jacobian: [direction.push(levers[0].into()), (-direction).push(levers[1].into())],
            inverse_masses: bodies
                .map(|body| widened([body.inverse_mass, body.inverse_mass, body.inverse_inertia, 0.0])),
        }
    }

    fn speed(&self, velocities: &[Motion]) -> f64 {
        (0..2).map(|side| self.jacobian[side].dot(&widened(velocities[self.slots[side]]))).sum()
    }

    /// The part of the speed that no impulse can change.
    fn driven_speed(&self, velocities: &[Motion]) -> f64 {
        (0..2)
            .filter(|&side| self.inverse_masses[side].x == 0.0)
            .map(|side| self.jacobian[side].dot(&widened(velocities[self.slots[side]])))
            .sum()
    }

    fn mass(&self) -> f64 {
        (0..2)
            .map(|side| self.jacobian[side].component_mul(&self.inverse_masses[side]).dot(&self.jacobian[side]))
            .sum::<f64>()
            .recip()
    }

    fn strike(&self, impulse: f64, velocities: &mut [Motion]) {
        for (side, &slot) in self.slots.iter().enumerate() {
            velocities[slot] = narrowed(
                widened(velocities[slot]) + self.jacobian[side].component_mul(&self.inverse_masses[side]) * impulse,
            );
        }
    }
}

/// A pair's two points and its friction, with their impulses in the step.
pub struct Blow {
    lines: [Line; 3],
    pub totals: [f64; 3],
}

impl Blow {
    pub fn new(world: &World, pair: &Pair) -> Self {
        let (normal, [first, second]) = (Vec2::from(pair.normal.map(f64::from)), pair.levers.supports);
        Self {
            lines: [(normal, first), (normal, second), (perp(normal), pair.levers.friction)]
                .map(|(direction, levers)| Line::new(world, pair, direction, levers)),
            totals: [0.0; 3],
        }
    }

    /// One whose compression the sweeps have done.
    pub fn swept(world: &World, pair: &Pair, pack: &Pack, lane: usize) -> Self {
        let totals = [&pack.supports[0], &pack.supports[1], &pack.friction].map(|row| row.total[lane].into());
        Self { totals, ..Self::new(world, pair) }
    }

    /// Stops the points that approach, with the friction of the whole impact. No part of this can add energy.
    pub fn compress(&mut self, coefficients: Coefficients, approaches: [f64; 2], belt: f64, velocities: &mut [Motion]) {
        let limits = approaches.map(|approach| if approach > 0.0 { f64::INFINITY } else { 0.0 });
        self.push_apart([0.0; 2], limits, velocities);
        for _ in 0..TURNS {
            let (parallel, normal_impulse) =
                (&self.lines[2], (1.0 + coefficients.restitution) * (self.totals[0] + self.totals[1]));
            let sticking = self.totals[2] - (parallel.speed(velocities) + belt) * parallel.mass();
            let sliding = coefficients.kinetic_friction * normal_impulse;
            let holds = sticking.abs() <= coefficients.static_friction * normal_impulse;
            let total = if holds { sticking } else { sliding.copysign(sticking) };
            parallel.strike(total - self.totals[2], velocities);
            self.totals[2] = total;
            self.push_apart([0.0; 2], limits, velocities);
        }
    }

    /// Pushes each point on until it parts at its `speeds`, with at most its `limits`. Returns the energy that this adds.
    fn push_apart(&mut self, speeds: [f64; 2], limits: [f64; 2], velocities: &mut [Motion]) -> f64 {
        let (mut impulses, mut gain) = ([0.0; 2], 0.0);
        for _ in 0..if limits[0] > 0.0 && limits[1] > 0.0 { MOST_ROUNDS } else { 1 } {
            let mut changed = 0.0;
            for point in (0..2).filter(|&point| limits[point] > 0.0) {
                let (line, before) = (&self.lines[point], self.lines[point].speed(velocities));
                let change =
                    ((speeds[point] - before) * line.mass()).min(limits[point] - impulses[point]).max(-impulses[point]);
                line.strike(change, velocities);
                impulses[point] += change;
                gain += 0.5 * change * (before + line.speed(velocities));
                changed += change.abs();
            }
            if changed <= AGREEMENT * (impulses[0] + impulses[1]) {
                break;
            }
        }
        (0..2).for_each(|point| self.totals[point] += impulses[point]);
        gain
    }

    /// Elasticity, then the surface's kick and its slip retention. Returns the work of the kick.
    pub fn rebound(
        &mut self,
        coefficients: Coefficients,
        approaches: [f64; 2],
        belt: f64,
        velocities: &mut [Motion],
    ) -> f64 {
        let Coefficients { restitution, kick, slip_retention, .. } = coefficients;
        // Poisson's limit keeps it from adding energy. A point that has only just landed has not yet been stopped.
        let limits = [0, 1].map(|point| {
            let line = &self.lines[point];
            let stopping = (-line.speed(velocities)).max(0.0) * line.mass();
            if approaches[point] > 0.0 { stopping + restitution * (self.totals[point] + stopping) } else { 0.0 }
        });
        self.push_apart(approaches.map(|approach| restitution * approach), limits, velocities);
        let work = self.push_apart(
            [kick; 2],
            approaches.map(|approach| if approach > 0.0 && kick > 0.0 { f64::INFINITY } else { 0.0 }),
            velocities,
        );
        let impulse = (slip_retention - 1.0) * (self.lines[2].speed(velocities) + belt) * self.lines[2].mass();
        self.lines[2].strike(impulse, velocities);
        self.totals[2] += impulse;
        work
    }

    /// What belts and driven bodies put in.
    pub fn work(&self, belt: f64, velocities: &[Motion]) -> f64 {
        self.lines
            .iter()
            .zip(self.totals)
            .fold(-belt * self.totals[2], |work, (line, total)| work - total * line.driven_speed(velocities))
    }
}
