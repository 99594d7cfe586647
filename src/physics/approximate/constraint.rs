//! One contact of an approximate island, and the impulses that a sweep gives it.

use arrayvec::ArrayVec;

use crate::geometry::{Feature, Vec2, Vec3, cross, perp};
use crate::physics::complementarity::Mode;
use crate::physics::contact::{ContactPoint, Load, PairKey};
use crate::physics::island::Pair;
use crate::physics::ledger::Ledger;
use crate::physics::model::{Outcome, Task};
use crate::physics::{Coefficients, Contact, ContactState, Impact};

/// The share of an overlap that one substep takes back.
const MENDING: f64 = 0.5;

/// Overlaps are mended no faster than this, in m/s, so that they throw nothing.
const FASTEST_MENDING: f64 = 0.5;

/// Sweeps leave speeds of about this, in m/s. Slower motion is neither a slip nor an impact.
const NOISE: f64 = 2e-3;

#[derive(Clone, Copy)]
pub struct Mover {
    pub velocity: Vec3,
    /// Since the step began.
    pub displacement: Vec3,
    pub inverse_mass: Vec3,
    /// What the applied loads added to the velocity in the latest half substep.
    pub kick: Vec3,
}

/// A direction in which the contact pushes.
#[derive(Clone, Copy)]
struct Axis {
    jacobian: [Vec3; 2],
    mobility: f64,
    /// In this substep so far.
    impulse: f64,
    /// In the last substep.
    guess: f64,
    /// In the whole step.
    total: f64,
    /// As the substep began.
    earlier_speed: f64,
    /// The impulse and the speed at the drift.
    halfway: Option<[f64; 2]>,
}

struct Point {
    feature: Feature,
    arm: Vec2,
    /// As the step began.
    gap: f64,
    /// How fast it closed, if it struck in this step.
    approach: f64,
    was_loaded: bool,
    axis: Axis,
}

pub struct Constraint {
    pub key: PairKey,
    pub slip_distance: f64,
    slots: [usize; 2],
    normal: Vec2,
    points: ArrayVec<Point, 2>,
    /// How a push at one point moves the other.
    cross_mobility: f64,
    friction: Axis,
    coefficients: Coefficients,
    has_corner: bool,
    is_stuck: bool,
    /// Gaps under this count as touching.
    slop: f64,
}

impl Axis {
    fn new(arms: [Vec2; 2], direction: Vec2, movers: [&Mover; 2], guess: f64) -> Self {
        let jacobian = [direction.push(cross(arms[0], direction)), -direction.push(cross(arms[1], direction))];
        let mut axis =
            Self { jacobian, mobility: 0.0, impulse: 0.0, guess, total: 0.0, earlier_speed: 0.0, halfway: None };
        axis.mobility = axis.mobility_with(&axis, movers);
        axis
    }

    fn mobility_with(&self, other: &Self, movers: [&Mover; 2]) -> f64 {
        (0..2)
            .map(|side| self.jacobian[side].component_mul(&movers[side].inverse_mass).dot(&other.jacobian[side]))
            .sum()
    }

    #[inline]
    fn speed(&self, slots: [usize; 2], movers: &[Mover]) -> f64 {
        self.jacobian[0].dot(&movers[slots[0]].velocity) + self.jacobian[1].dot(&movers[slots[1]].velocity)
    }

    #[inline]
    fn travel(&self, slots: [usize; 2], movers: &[Mover]) -> f64 {
        self.jacobian[0].dot(&movers[slots[0]].displacement) + self.jacobian[1].dot(&movers[slots[1]].displacement)
    }

    /// Changes the substep's impulse to `impulse`.
    #[inline]
    fn set(&mut self, impulse: f64, slots: [usize; 2], movers: &mut [Mover]) {
        let change = impulse - std::mem::replace(&mut self.impulse, impulse);
        for (slot, jacobian) in slots.into_iter().zip(self.jacobian) {
            let mover = &mut movers[slot];
            mover.velocity += jacobian.component_mul(&mover.inverse_mass) * change;
        }
    }

    /// Closes the substep's account, and returns the energy taken.
    fn finish(&mut self, slots: [usize; 2], movers: &[Mover]) -> f64 {
        self.total += self.impulse;
        self.guess = self.impulse;
        let speed = self.speed(slots, movers);
        let Some([first, middle]) = self.halfway.take() else {
            return -0.5 * self.impulse * (self.earlier_speed + speed);
        };
        // Each half's impulse meets its own mean speed. The first also changes how far the drift falls.
        let (second, kick) =
            (self.impulse - first, (0..2).map(|side| self.jacobian[side].dot(&movers[slots[side]].kick)).sum::<f64>());
        -0.5 * (first * (self.earlier_speed + middle - kick) + second * (middle + speed + kick))
    }
}

impl Constraint {
    pub fn new(task: &Task, pair: &Pair, start: &Outcome, movers: &[Mover], substep: f64) -> Option<Self> {
        let pieces = task.pieces(pair, &start.frames);
        // Looking for seams searches the whole island, so only those in fixed ground are looked for.
        let is_on_ground = pair.slots.iter().any(|&slot| slot >= task.island.moving);
        let neighbour_at =
            |place| is_on_ground.then(|| task.island.neighbour_at(task.world, &start.frames, pair, place))?;
        // The pair is in the island because it might touch, so every point of it is kept.
        let features = pieces.manifold(f64::INFINITY, &neighbour_at).features;
        let touches: ArrayVec<_, 2> = features.iter().map(|&feature| pieces.touch(feature)).collect();
        let lead = *touches.iter().min_by(|a, b| a.gap.total_cmp(&b.gap))?;
        let remembered = Contact::find(&start.contacts, pair.key);
        let earlier = remembered.map(|contact| contact.continued_by(&features));
        let both = pair.slots.map(|slot| &movers[slot]);
        let point = |(index, touch): (usize, &crate::geometry::Touch)| {
            let force = earlier.as_ref().and_then(|earlier| earlier[index]).map_or(0.0, |point| point.support.force);
            let axis = Axis::new(touch.arms, lead.normal, both, force * substep);
            Point {
                feature: features[index],
                arm: touch.arms[0],
                gap: touch.gap,
                approach: 0.0,
                was_loaded: force > 0.0,
                axis,
            }
        };
        let points: ArrayVec<Point, 2> = touches.iter().enumerate().map(point).collect();
        let friction = Axis::new(
            lead.arms,
            lead.parallel(),
            both,
            remembered.map_or(0.0, |contact| contact.friction.force * substep),
        );
        let is_stuck = match remembered.and_then(|contact| contact.state) {
            Some(state) => state != ContactState::Slipping,
            None => friction.speed(pair.slots, movers).abs() < NOISE,
        };
        Some(Self {
            key: pair.key,
            slip_distance: 0.0,
            slots: pair.slots,
            normal: lead.normal,
            cross_mobility: points[0].axis.mobility_with(&points[points.len() - 1].axis, both),
            points,
            friction,
            coefficients: task.world.coefficients(pair.key.bodies),
            has_corner: pieces.is_corner(features[0]),
            is_stuck,
            slop: 1e-5 * task.body(pair.slots[0]).radius.min(task.body(pair.slots[1]).radius),
        })
    }

    pub fn is_resting(&self, movers: &[Mover]) -> bool {
        self.points.iter().any(|point| point.gap < self.slop && point.axis.speed(self.slots, movers).abs() < NOISE)
    }

    fn axes(&mut self) -> impl Iterator<Item = &mut Axis> {
        self.points.iter_mut().map(|point| &mut point.axis).chain([&mut self.friction])
    }

    pub fn keep_as_first_guess(&mut self) {
        self.axes().for_each(|axis| axis.guess = axis.impulse);
    }

    pub fn begin_substep(&mut self, movers: &[Mover]) {
        let slots = self.slots;
        self.axes().for_each(|axis| (axis.impulse, axis.earlier_speed) = (0.0, axis.speed(slots, movers)));
    }

    pub fn note_halfway(&mut self, movers: &[Mover]) {
        let slots = self.slots;
        self.axes().for_each(|axis| axis.halfway = Some([axis.impulse, axis.speed(slots, movers)]));
    }

    /// Gives half of the last substep's impulses.
    pub fn warm_start(&mut self, movers: &mut [Mover]) {
        let slots = self.slots;
        self.axes().for_each(|axis| axis.set(axis.impulse + 0.5 * axis.guess, slots, movers));
    }

    /// Friction along the collision parallel, then support along the normal.
    pub fn sweep(&mut self, movers: &mut [Mover], substep: f64) {
        self.rub(movers);
        let slop = self.slop;
        self.support(movers, |gap| -(gap - slop).max(0.0) / substep);
    }

    /// Takes back part of any overlap by moving the bodies. Doing it through their velocities would
    /// feed the next substep's first guess, and set a tall pile swaying. Returns the work done in
    /// lifting them, which gives back what was lost as they sank.
    pub fn mend(&self, movers: &mut [Mover], substep: f64, gravity: Vec2) -> f64 {
        let mut work = 0.0;
        for Point { gap, axis, .. } in &self.points {
            let depth = -(gap + axis.travel(self.slots, movers) + self.slop);
            if depth > 0.0 {
                let shift = (MENDING * depth).min(FASTEST_MENDING * substep) / axis.mobility;
                for (slot, jacobian) in self.slots.into_iter().zip(axis.jacobian) {
                    movers[slot].displacement += jacobian.component_mul(&movers[slot].inverse_mass) * shift;
                    work -= if movers[slot].inverse_mass.x > 0.0 { gravity.dot(&jacobian.xy()) * shift } else { 0.0 };
                }
            }
        }
        work
    }

    fn friction_limit(&self) -> f64 {
        let mu = if self.is_stuck { self.coefficients.static_friction } else { self.coefficients.kinetic_friction };
        mu * self.points.iter().map(|point| point.axis.impulse).sum::<f64>()
    }

    fn rub(&mut self, movers: &mut [Mover]) {
        let limit = self.friction_limit().max(0.0);
        let wanted = self.friction.impulse - self.friction.speed(self.slots, movers) / self.friction.mobility;
        self.friction.set(wanted.max(-limit).min(limit), self.slots, movers);
    }

    /// Pushes until each point parts at least as fast as `least_speed` of its gap. Two points are
    /// solved as one, which keeps stacks from swaying.
    fn support(&mut self, movers: &mut [Mover], least_speed: impl Fn(f64) -> f64) {
        let slots = self.slots;
        let shortfall = |point: &Point, movers: &[Mover]| {
            least_speed(point.gap + point.axis.travel(slots, movers)) - point.axis.speed(slots, movers)
        };
        if let [first, second] = &mut self.points[..] {
            let (a, b, c) = (first.axis.mobility, self.cross_mobility, second.axis.mobility);
            let determinant = a * c - b * b;
            if determinant > 1e-6 * a * c {
                let p = shortfall(first, movers) + a * first.axis.impulse + b * second.axis.impulse;
                let q = shortfall(second, movers) + b * first.axis.impulse + c * second.axis.impulse;
                let impulses = match [(c * p - b * q) / determinant, (a * q - b * p) / determinant] {
                    [x, y] if x >= 0.0 && y >= 0.0 => [x, y],
                    _ if p > 0.0 && b * p >= a * q => [p / a, 0.0],
                    _ => [0.0, (q / c).max(0.0)],
                };
                first.axis.set(impulses[0], slots, movers);
                second.axis.set(impulses[1], slots, movers);
                return;
            }
        }
        for point in &mut self.points {
            let impulse = point.axis.impulse + shortfall(point, movers) / point.axis.mobility;
            point.axis.set(impulse.max(0.0), slots, movers);
        }
    }

    /// Applies the static/kinetic split, and returns the substep's entries for the ledger.
    pub fn end_substep(&mut self, movers: &[Mover], substep: f64) -> Ledger {
        let slots = self.slots;
        let mut ledger = Ledger::default();
        let mut is_striking = false;
        for point in &mut self.points {
            ledger.impact += point.axis.finish(slots, movers);
            if point.axis.impulse > 0.0 && point.axis.earlier_speed < -NOISE {
                point.approach = point.approach.max(-point.axis.earlier_speed);
                // The blow of an impact is no guide to the next substep.
                point.axis.guess = (point.axis.guess + point.axis.earlier_speed / point.axis.mobility).max(0.0);
                is_striking = true;
            }
        }
        let heat = self.friction.finish(slots, movers);
        *(if is_striking { &mut ledger.impact } else { &mut ledger.friction }) += heat;
        let slip = self.friction.speed(slots, movers);
        let is_loaded = self.points.iter().any(|point| point.axis.impulse > 0.0);
        let mean_slip = 0.5 * (self.friction.earlier_speed + slip);
        let is_at_limit = self.friction.impulse.abs() >= 0.99 * self.friction_limit();
        self.is_stuck = slip.abs() < NOISE || (self.is_stuck && !is_at_limit);
        if is_loaded && !self.is_stuck {
            self.slip_distance += mean_slip.abs() * substep;
        }
        ledger
    }

    /// Elasticity, held to both Newton's speed and Poisson's impulse so that it adds no energy.
    /// Returns the energy taken, which is negative.
    pub fn rebound(&mut self, movers: &mut [Mover], rest_speed: f64) -> f64 {
        let (slots, restitution) = (self.slots, self.coefficients.restitution);
        let rebounds = |point: &Point| point.approach >= rest_speed && point.approach > 0.0 && !point.was_loaded;
        if restitution == 0.0 || !self.points.iter().any(rebounds) {
            return 0.0;
        }
        self.begin_substep(movers);
        for _ in 0..4 * self.points.len() - 3 {
            for point in self.points.iter_mut().filter(|point| rebounds(point)) {
                let wanted = point.axis.impulse
                    + (restitution * point.approach - point.axis.speed(slots, movers)) / point.axis.mobility;
                point.axis.set(wanted.min(restitution * point.axis.total).max(0.0), slots, movers);
            }
        }
        self.friction.guess = 0.0;
        let finish = |point: &mut Point| {
            let loss = point.axis.finish(slots, movers);
            point.axis.guess = 0.0;
            loss
        };
        self.points.iter_mut().map(finish).sum()
    }

    /// What is to be remembered, unless the pieces are apart.
    pub fn contact(&self, movers: &[Mover], substep: f64) -> Option<Contact> {
        let load = |axis: &Axis| Load {
            force: axis.guess / substep,
            mode: if axis.guess == 0.0 { Mode::Open } else { Mode::Held },
        };
        let touching = self.points.iter().filter(|point| {
            point.axis.guess > 0.0 || point.gap + point.axis.travel(self.slots, movers) < 2.0 * self.slop
        });
        let points: ArrayVec<_, 2> =
            touching.map(|point| ContactPoint { feature: point.feature, support: load(&point.axis) }).collect();
        let turning =
            (movers[self.slots[0]].velocity.z - movers[self.slots[1]].velocity.z).abs() * self.points[0].arm.norm();
        let state = match (self.is_stuck, points.len() == 1 && turning > 4.0 * NOISE) {
            (false, _) => ContactState::Slipping,
            (true, false) => ContactState::Stuck,
            (true, true) if self.has_corner => ContactState::Pivoting,
            (true, true) => ContactState::Rolling,
        };
        let is_loaded = points.iter().any(|point| point.support.force > 0.0);
        let state =
            if is_loaded { Some(state) } else { self.points.iter().any(|point| point.was_loaded).then_some(state) };
        (!points.is_empty()).then(|| Contact { key: self.key, points, friction: load(&self.friction), state })
    }

    /// Sweeps never find friction and support apart, so there is no correction to show.
    pub fn impact(&self, task: &Task, movers: &[Mover]) -> Option<Impact> {
        let struck = self.points.iter().find(|point| point.approach > 0.0 && !point.was_loaded)?;
        let frames = self.key.bodies.both().map(|body| &task.state.frames[body]);
        Some(Impact {
            point: frames[0].position + struck.arm,
            normal: self.normal,
            friction: perp(self.normal) * self.friction.total,
            pivot_correction: Vec2::zeros(),
            elasticity: self.normal * self.points.iter().map(|point| point.axis.total).sum::<f64>(),
            incoming: frames.map(|frame| frame.velocity),
            outgoing: self.slots.map(|slot| movers[slot].velocity),
        })
    }
}
