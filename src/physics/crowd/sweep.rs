//! The contact laws, for eight pairs at once.

#![expect(
    clippy::needless_range_loop,
    reason = "a closure or iterator that is not inlined loses the wider instructions"
)]

use fearless_simd::dispatch;
use fearless_simd::prelude::*;

use super::lanes::{Lanes, Motion, Motions, Wide, level};
use super::pack::{Pack, Packs, Row};
use crate::physics::stepwise::NOISE;

/// The share of an overlap that one step takes back, and the fastest that it does so, in m/s.
const MENDING: f32 = 0.5;
const FASTEST_MENDING: f32 = 1.0;
/// Two points that are all but one could not be solved together without this.
const DECOUPLING: f32 = 0.999;

#[derive(Clone, Copy)]
pub struct Timing {
    pub step: f32,
    pub substep: f32,
    /// Whether the bodies are only imagined to move, to find the forces that a run starts with or that a blow needs.
    pub is_imagined: bool,
}

#[inline(always)]
fn wide<S: Simd>(simd: S, lanes: &Lanes) -> Wide<S> {
    Wide::load_array_ref(simd, lanes)
}

/// Zero for a lane that is empty.
#[inline(always)]
fn reciprocal<S: Simd>(simd: S, value: Wide<S>) -> Wide<S> {
    value.simd_gt(0.0).select(Wide::splat(simd, 1.0) / value, Wide::splat(simd, 0.0))
}

/// Both bodies of each pair, as seen along its normal and its parallel.
struct Bodies<S: Simd> {
    simd: S,
    motions: [Motions<S>; 2],
    normal: [Wide<S>; 2],
}

impl<S: Simd> Bodies<S> {
    #[inline(always)]
    fn gather(simd: S, pack: &Pack, all: &[Motion]) -> Self {
        let motions = [Motions::gather(simd, all, &pack.slots[0]), Motions::gather(simd, all, &pack.slots[1])];
        Self { simd, motions, normal: [wide(simd, &pack.normal[0]), wide(simd, &pack.normal[1])] }
    }

    #[inline(always)]
    fn scatter(self, pack: &Pack, all: &mut [Motion]) {
        self.motions[0].scatter(self.simd, all, &pack.slots[0]);
        self.motions[1].scatter(self.simd, all, &pack.slots[1]);
    }

    #[inline(always)]
    fn parallel(&self) -> [Wide<S>; 2] {
        [-self.normal[1], self.normal[0]]
    }

    #[inline(always)]
    fn speed(&self, row: &Row, [x, y]: [Wide<S>; 2]) -> Wide<S> {
        let [a, b] = &self.motions;
        (x * (a.x - b.x) + y * (a.y - b.y))
            + (wide(self.simd, &row.levers[0]) * a.turn + wide(self.simd, &row.levers[1]) * b.turn)
    }

    /// Gives the centres an impulse.
    #[inline(always)]
    fn push(&mut self, pack: &Pack, [x, y]: [Wide<S>; 2], impulse: Wide<S>) {
        let [first, second] = [wide(self.simd, &pack.inverse_masses[0]), wide(self.simd, &pack.inverse_masses[1])];
        let [a, b] = &mut self.motions;
        (a.x, a.y) = (a.x + (first * x) * impulse, a.y + (first * y) * impulse);
        (b.x, b.y) = (b.x - (second * x) * impulse, b.y - (second * y) * impulse);
    }

    /// Gives the spins what an impulse along a row does to them.
    #[inline(always)]
    fn turn(&mut self, pack: &Pack, levers: &[Lanes; 2], impulse: Wide<S>) {
        for side in 0..2 {
            self.motions[side].turn +=
                (wide(self.simd, &pack.inverse_inertias[side]) * wide(self.simd, &levers[side])) * impulse;
        }
    }

    #[inline(always)]
    fn support(&mut self, pack: &Pack, impulses: [Wide<S>; 2]) {
        self.turn(pack, &pack.supports[0].levers, impulses[0]);
        if pack.has_second_points {
            self.turn(pack, &pack.supports[1].levers, impulses[1]);
        }
        self.push(pack, self.normal, impulses[0] + impulses[1]);
    }

    #[inline(always)]
    fn rub(&mut self, pack: &Pack, impulse: Wide<S>) {
        self.push(pack, self.parallel(), impulse);
        self.turn(pack, &pack.friction.levers, impulse);
    }
}

/// The levers of rolling resistance, which is a pure torque.
const TWIST: [Lanes; 2] = [[1.0; 8], [-1.0; 8]];

impl Pack {
    /// How much a unit impulse along one row changes the speed along another of the same direction.
    #[inline(always)]
    fn mobility<S: Simd>(&self, simd: S, a: &Row, b: &Row) -> Wide<S> {
        let mut sum = wide(simd, &self.inverse_masses[0]) + wide(simd, &self.inverse_masses[1]);
        for side in 0..2 {
            sum += wide(simd, &self.inverse_inertias[side]) * wide(simd, &a.levers[side]) * wide(simd, &b.levers[side]);
        }
        sum
    }

    #[inline(always)]
    fn find_masses<S: Simd>(&mut self, simd: S) {
        let [first, second] = &self.supports;
        let masses = [
            reciprocal(simd, self.mobility(simd, first, first)),
            reciprocal(simd, self.mobility(simd, second, second)),
        ];
        let coupling = self.mobility(simd, first, second) * DECOUPLING;
        self.boost =
            reciprocal(simd, Wide::splat(simd, 1.0) - (coupling * masses[0]) * (coupling * masses[1])).to_array();
        (self.coupling, self.supports[0].mass, self.supports[1].mass) =
            (coupling.to_array(), masses[0].to_array(), masses[1].to_array());
        self.friction.mass = reciprocal(simd, self.mobility(simd, &self.friction, &self.friction)).to_array();
        (self.supports[0].total, self.supports[1].total, self.friction.total, self.slid, self.heat) =
            Default::default();
    }

    /// Takes back part of any overlap by moving the bodies. Doing it through their velocities would throw them.
    #[inline(always)]
    fn mend<S: Simd>(&self, simd: S, shifts: &mut [Motion], timing: Timing) {
        let (zero, slop) = (Wide::splat(simd, 0.0), wide(simd, &self.slop));
        let depths = [-(wide(simd, &self.gaps[0]) + slop), -(wide(simd, &self.gaps[1]) + slop)];
        if depths[0].max(depths[1]).simd_gt(zero).any_true() {
            let mut bodies = Bodies::gather(simd, self, shifts);
            for point in 0..1 + usize::from(self.has_second_points) {
                let (row, depth) = (&self.supports[point], depths[point]);
                let shift =
                    ((depth - bodies.speed(row, bodies.normal)) * MENDING).min(FASTEST_MENDING * timing.step).max(zero);
                let shift = depth.simd_gt(zero).select(shift * wide(simd, &row.mass), zero);
                bodies.push(self, bodies.normal, shift);
                bodies.turn(self, &row.levers, shift);
            }
            bodies.scatter(self, shifts);
        }
    }

    /// Notes how the points move as the step begins. Gaps then run half a substep ahead, as places do.
    #[inline(always)]
    fn note_speeds<S: Simd>(&mut self, simd: S, velocities: &[Motion], timing: Timing) {
        let bodies = Bodies::gather(simd, self, velocities);
        for point in 0..2 {
            let parting = bodies.speed(&self.supports[point], bodies.normal);
            self.parting[point] = parting.to_array();
            self.gaps[point] = (wide(simd, &self.gaps[point]) + parting * (0.5 * timing.substep)).to_array();
        }
        let (slip, earlier) =
            (bodies.speed(&self.friction, bodies.parallel()) + wide(simd, &self.belt), wide(simd, &self.slip));
        self.slip = earlier.simd_eq(0.0).select(earlier, slip).to_array();
    }

    /// Sums up what the last substep's impulses would do to each body.
    #[inline(always)]
    fn guess<S: Simd>(&self, simd: S, guesses: &mut [Motion]) {
        let mut bodies = Bodies::gather(simd, self, guesses);
        bodies.support(self, [wide(simd, &self.supports[0].impulse), wide(simd, &self.supports[1].impulse)]);
        bodies.rub(self, wide(simd, &self.friction.impulse));
        if self.resists_rolling {
            bodies.turn(self, &TWIST, wide(simd, &self.rolling));
        }
        bodies.scatter(self, guesses);
    }

    /// Pushes until no point would close more than its gap, and returns the whole normal impulse. Two points are
    /// solved as one, which keeps stacks from swaying.
    #[inline(always)]
    fn solve_supports<S: Simd>(&mut self, simd: S, bodies: &mut Bodies<S>, timing: Timing) -> Wide<S> {
        let (zero, count) = (Wide::splat(simd, 0.0), 1 + usize::from(self.has_second_points));
        let (mut speeds, mut lacks, mut earlier, mut masses) = ([zero; 2], [zero; 2], [zero; 2], [zero; 2]);
        for point in 0..count {
            let row = &self.supports[point];
            speeds[point] = bodies.speed(row, bodies.normal);
            lacks[point] = wide(simd, &self.gaps[point]).max(zero) * -timing.substep.recip() - speeds[point];
            (earlier[point], masses[point]) = (wide(simd, &row.impulse), wide(simd, &row.mass));
        }
        let mut changes = [(lacks[0] * masses[0]).max(-earlier[0]), zero];
        if self.has_second_points {
            let (coupling, boost) = (wide(simd, &self.coupling), wide(simd, &self.boost));
            let first = (lacks[0] - coupling * masses[1] * lacks[1]) * (masses[0] * boost);
            let second = (lacks[1] - coupling * masses[0] * lacks[0]) * (masses[1] * boost);
            // If the second would have to pull, it lets go, and the first bears alone.
            let alone = (lacks[0] + coupling * earlier[1]) * masses[0];
            changes[0] = second.simd_ge(-earlier[1]).select(first, alone).max(-earlier[0]);
            changes[1] = ((lacks[1] - coupling * changes[0]) * masses[1]).max(-earlier[1]);
        }
        bodies.support(self, changes);
        let mut whole = zero;
        for point in 0..count {
            let (row, impulse) = (&mut self.supports[point], earlier[point] + changes[point]);
            row.impulse = impulse.to_array();
            if !timing.is_imagined {
                row.total = (wide(simd, &row.total) + impulse).to_array();
                let (gap, parting) = (wide(simd, &self.gaps[point]), bodies.speed(row, bodies.normal));
                self.gaps[point] = (gap + parting * timing.substep).to_array();
            }
            whole += impulse;
        }
        whole
    }

    /// Friction along the collision parallel: static if the last sweep left no slip, and else kinetic.
    #[inline(always)]
    fn solve_friction<S: Simd>(&mut self, simd: S, bodies: &mut Bodies<S>, normal_impulse: Wide<S>, timing: Timing) {
        let (zero, earlier) = (Wide::splat(simd, 0.0), wide(simd, &self.friction.impulse));
        let was_stuck = wide(simd, &self.slip).abs().simd_lt(NOISE as f32);
        let limit =
            was_stuck.select(wide(simd, &self.static_friction), wide(simd, &self.kinetic_friction)) * normal_impulse;
        let slip = bodies.speed(&self.friction, bodies.parallel()) + wide(simd, &self.belt);
        let impulse = (earlier - slip * wide(simd, &self.friction.mass)).max(-limit).min(limit);
        bodies.rub(self, impulse - earlier);
        self.friction.impulse = impulse.to_array();
        if !timing.is_imagined {
            let slip = bodies.speed(&self.friction, bodies.parallel()) + wide(simd, &self.belt);
            let is_sliding = slip.abs().simd_ge(NOISE as f32) & normal_impulse.simd_gt(zero);
            self.slip = slip.to_array();
            self.slid = (wide(simd, &self.slid) + is_sliding.select(slip, zero)).to_array();
            self.heat = (wide(simd, &self.heat) - impulse * slip).to_array();
            self.friction.total = (wide(simd, &self.friction.total) + impulse).to_array();
        }
    }

    #[inline(always)]
    fn resist_rolling<S: Simd>(&mut self, simd: S, bodies: &mut Bodies<S>, normal_impulse: Wide<S>, timing: Timing) {
        let (limit, earlier) = (wide(simd, &self.rolling_arm) * normal_impulse, wide(simd, &self.rolling));
        let inertia = reciprocal(simd, wide(simd, &self.inverse_inertias[0]) + wide(simd, &self.inverse_inertias[1]));
        let impulse = (earlier - (bodies.motions[0].turn - bodies.motions[1].turn) * inertia).max(-limit).min(limit);
        bodies.turn(self, &TWIST, impulse - earlier);
        self.rolling = impulse.to_array();
        if !timing.is_imagined {
            self.heat =
                (wide(simd, &self.heat) - impulse * (bodies.motions[0].turn - bodies.motions[1].turn)).to_array();
        }
    }
}

#[inline(always)]
fn prepare<S: Simd>(simd: S, packs: &mut [Pack], [velocities, guesses, shifts]: [&mut [Motion]; 3], timing: Timing) {
    for pack in packs {
        pack.find_masses(simd);
        pack.mend(simd, shifts, timing);
        pack.note_speeds(simd, velocities, timing);
        pack.guess(simd, guesses);
    }
}

#[inline(always)]
fn sweep<S: Simd>(simd: S, packs: &mut [Pack], velocities: &mut [Motion], timing: Timing) {
    for pack in packs {
        let mut bodies = Bodies::gather(simd, pack, velocities);
        let normal_impulse = pack.solve_supports(simd, &mut bodies, timing);
        if pack.resists_rolling {
            pack.resist_rolling(simd, &mut bodies, normal_impulse, timing);
        }
        pack.solve_friction(simd, &mut bodies, normal_impulse, timing);
        bodies.scatter(pack, velocities);
    }
}

impl Packs {
    /// Once in a step, before its sweeps.
    pub fn prepare(
        &mut self,
        velocities: &mut [Motion],
        guesses: &mut [Motion],
        shifts: &mut [Motion],
        timing: Timing,
    ) {
        for packs in self.colours() {
            dispatch!(level(), simd => prepare(simd, packs, [&mut *velocities, &mut *guesses, &mut *shifts], timing));
        }
    }

    /// Once in a substep.
    pub fn sweep(&mut self, velocities: &mut [Motion], timing: Timing) {
        for packs in self.colours() {
            dispatch!(level(), simd => sweep(simd, packs, velocities, timing));
        }
    }
}
