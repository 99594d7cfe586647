//! Two pieces that may touch, and what is remembered of them from step to step.
//!
//! Their points are found afresh only once the bodies have moved enough. Until then each gap follows linearly.

use super::NONE;
use super::lanes::Motion;
use crate::geometry::{Feature, Frame, Vec2, box_on_box, cross, perp};
use crate::physics::complementarity::Mode;
use crate::physics::contact::{ContactPoint, Load, PairKey};
use crate::physics::model::Slip;
use crate::physics::stepwise::NOISE;
use crate::physics::{BodyPair, Contact, ContactState, World};

/// The gap of a point that is not there.
pub const ABSENT: f32 = 1e15;
/// Shares of the smaller body's radius: a gap that counts as none, and an overlap that is left alone.
pub const TOUCHING: f32 = 1e-5;
pub const SLOP: f32 = 3e-4;
/// An overlap of this share shows that bouncing no longer holds the bodies apart.
const CRUSHED: f32 = 0.3;
const CENTRES: Feature = Feature::PointOnPoint { first: 0, second: 0 };

/// A [`PairKey`] in less room.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Key {
    pub bodies: [u32; 2],
    pub pieces: [u16; 2],
    pub part: u16,
}

/// The speed along each direction for a unit of each body's spin.
#[derive(Clone, Copy, Debug, Default)]
pub struct Levers {
    pub supports: [[f32; 2]; 2],
    pub friction: [f32; 2],
}

#[derive(Clone, Copy, Debug)]
pub struct Pair {
    pub key: Key,
    pub is_stuck: bool,
    /// How it last bore load, until it has clearly parted.
    pub state: Option<ContactState>,
    /// Within its tile, or among all slots for the seam.
    pub slots: [u32; 2],
    /// Its lane in this step, if it has one.
    pub seat: u32,
    /// The smaller body's radius.
    pub size: f32,
    /// When the points were found: the first body's place from the second's, and both angles.
    found_at: [f64; 4],
    /// The smallest gap then.
    pub separation: f32,
    pub normal: [f32; 2],
    pub levers: Levers,
    gaps: [f32; 2],
    features: [Option<Feature>; 2],
    pub is_corner: bool,
    pub is_bouncy: bool,
    /// Roughly the share of its energy that an impact takes.
    loss: f32,
    /// Forces, per unit of the world's typical mass.
    pub supports: [f32; 2],
    pub friction: f32,
    /// A torque.
    pub rolling: f32,
    pub static_friction: f32,
    pub kinetic_friction: f32,
    /// The most that rolling resistance can be, over the normal force.
    pub rolling_arm: f32,
    pub belt: f32,
    /// Since it last parted, signed as its first slip was.
    pub slip: f32,
}

impl From<PairKey> for Key {
    fn from(key: PairKey) -> Self {
        Self {
            bodies: key.bodies.both().map(|body| body as u32),
            pieces: key.pieces.map(|piece| piece as u16),
            part: key.part as u16,
        }
    }
}

impl Key {
    #[inline]
    pub fn whole(self) -> PairKey {
        PairKey {
            bodies: BodyPair { first: self.bodies[0] as usize, second: self.bodies[1] as usize },
            pieces: self.pieces.map(usize::from),
            part: self.part.into(),
        }
    }
}

impl Pair {
    /// It takes over from a contact that another solver had, if there is one.
    pub fn new(world: &World, key: Key, earlier: Option<&Contact>) -> Self {
        let bodies = key.whole().bodies;
        let coefficients = world.coefficients(bodies);
        let radius = world.rolling_radius(bodies, &coefficients).unwrap_or(0.0);
        let point = |index: usize| earlier.and_then(|contact| contact.points.get(index));
        let scaled = |force: Option<f64>| (force.unwrap_or(0.0) / world.typical_mass) as f32;
        let state = earlier.and_then(|contact| contact.state);
        Self {
            key,
            is_stuck: state.is_some_and(|state| state != ContactState::Slipping),
            state,
            slots: [0; 2],
            seat: NONE,
            size: world.summaries[bodies.first].radius.min(world.summaries[bodies.second].radius),
            found_at: [f64::NAN; 4],
            separation: 0.0,
            normal: [0.0; 2],
            levers: Levers::default(),
            gaps: [ABSENT; 2],
            features: [0, 1].map(|index| point(index).map(|point| point.feature)),
            is_corner: false,
            is_bouncy: coefficients.can_bounce(),
            loss: (1.0 - coefficients.restitution + coefficients.kinetic_friction) as f32,
            supports: [0, 1].map(|index| scaled(point(index).map(|point| point.support.force.max(0.0)))),
            friction: scaled(earlier.map(|contact| contact.friction.force)),
            rolling: scaled(earlier.map(|contact| contact.rolling.force * radius)),
            static_friction: coefficients.static_friction as f32,
            kinetic_friction: coefficients.kinetic_friction as f32,
            rolling_arm: (coefficients.rolling_resistance * radius) as f32,
            belt: world.belt_speed(bodies) as f32,
            slip: 0.0,
        }
    }

    #[inline]
    pub fn key(&self) -> PairKey {
        self.key.whole()
    }

    #[inline]
    pub fn is_loaded(&self) -> bool {
        self.supports[0] + self.supports[1] > 0.0
    }

    /// Whether a crowd of such pairs keeps rattling. Otherwise it soon settles into a pile, whose forces bounces would upset.
    #[inline]
    pub fn is_lively(&self, members: usize) -> bool {
        self.loss * (members as f32) < 1.0 && self.separation > -CRUSHED * self.size
    }

    /// Each point's gap now. The points are found afresh if the bodies have moved by `freshness` times their size.
    #[inline]
    pub fn gaps(&mut self, world: &World, frames: &[Frame], freshness: f32) -> [f32; 2] {
        let [a, b] = [self.key.bodies[0] as usize, self.key.bodies[1] as usize];
        let (first, second) = ((&frames[a], &world.summaries[a]), (&frames[b], &world.summaries[b]));
        let between = first.0.position - second.0.position;
        let pose = [between.x, between.y, first.0.angle(), second.0.angle()];
        let change = |part: usize| (pose[part] - self.found_at[part]) as f32;
        let [x, y, first_turn, second_turn] = [change(0), change(1), change(2), change(3)];
        let moved =
            x.abs() + y.abs() + first_turn.abs() * first.1.turning_radius + second_turn.abs() * second.1.turning_radius;
        if moved < freshness * self.size + 0.3 * self.separation.max(0.0) {
            let shift = self.normal[0] * x + self.normal[1] * y;
            let gap = |point: usize| {
                self.gaps[point]
                    + shift
                    + self.levers.supports[point][0] * first_turn
                    + self.levers.supports[point][1] * second_turn
            };
            return [gap(0), gap(1)];
        }
        self.found_at = pose;
        if first.1.is_disc && second.1.is_disc {
            self.find_between_discs(between, [first.1.radius, second.1.radius]);
        } else if first.1.is_plain_box() && second.1.is_plain_box() {
            self.find_between_boxes([first.0, second.0], [first.1.half_size, second.1.half_size]);
        } else {
            self.find_points(world, frames);
        }
        self.gaps
    }

    #[inline]
    fn find_between_discs(&mut self, between: Vec2, radii: [f32; 2]) {
        let [x, y] = [between.x as f32, between.y as f32];
        let distance = (x * x + y * y).sqrt();
        self.normal = if distance > 0.0 { [x / distance, y / distance] } else { [0.0, 1.0] };
        self.separation = distance - radii[0] - radii[1];
        self.gaps[0] = self.separation;
        self.levers.friction = [-radii[0], -radii[1]];
        self.features[0] = Some(CENTRES);
    }

    fn find_between_boxes(&mut self, frames: [&Frame; 2], halves: [[f32; 2]; 2]) {
        let half = |side: usize| Vec2::new(halves[side][0].into(), halves[side][1].into());
        let (contact, between) = (box_on_box([half(0), half(1)], frames), frames[0].position - frames[1].position);
        let Some(points) = contact.points else { return self.lose_points(contact.separation) };
        self.renumber([Some(points[0].feature), Some(points[1].feature)]);
        for (index, point) in points.iter().enumerate() {
            self.set_point(index, contact.normal, [point.arm, point.arm + between], point.gap, true);
        }
    }

    fn find_points(&mut self, world: &World, frames: &[Frame]) {
        let pieces = world.pieces_among(self.key(), frames);
        let features = world.outer_features(self.key(), &pieces, frames);
        if features.is_empty() {
            return self.lose_points(pieces.separation());
        }
        self.renumber([Some(features[0]), features.get(1).copied()]);
        for (index, &feature) in features.iter().enumerate() {
            let touch = pieces.touch(feature);
            self.set_point(index, touch.normal, touch.arms, touch.gap, pieces.is_corner(feature));
        }
    }

    fn lose_points(&mut self, separation: f64) {
        (self.features, self.gaps, self.separation) = ([None; 2], [ABSENT; 2], separation as f32);
        (self.supports, self.friction, self.rolling) = Default::default();
    }

    /// Each point keeps its force, and one that is new takes over from one that is gone.
    #[inline]
    fn renumber(&mut self, features: [Option<Feature>; 2]) {
        if self.features[1].is_some() && (self.features[1] == features[0] || self.features[0] == features[1]) {
            self.supports.swap(0, 1);
        }
        if features[1].is_none() {
            (self.supports[1], self.gaps[1]) = (0.0, ABSENT);
        }
        (self.features, self.separation) = (features, ABSENT);
    }

    /// The nearest point gives the normal, and friction acts through it.
    #[inline]
    fn set_point(&mut self, index: usize, normal: Vec2, arms: [Vec2; 2], gap: f64, is_corner: bool) {
        let levers = |direction: Vec2| [cross(arms[0], direction) as f32, -cross(arms[1], direction) as f32];
        (self.gaps[index], self.levers.supports[index]) = (gap as f32, levers(normal));
        if self.gaps[index] < self.separation {
            (self.separation, self.normal) = (self.gaps[index], [normal.x as f32, normal.y as f32]);
            (self.levers.friction, self.is_corner) = (levers(perp(normal)), is_corner);
        }
    }

    /// From the first body's centre to a point.
    pub fn arm(&self, point: usize) -> Vec2 {
        let normal = Vec2::from(self.normal.map(f64::from));
        normal * f64::from(self.levers.friction[0]) - perp(normal) * f64::from(self.levers.supports[point][0])
    }

    /// How fast a point opens, given both bodies' motions.
    #[inline]
    pub fn parting(&self, point: usize, [a, b]: [Motion; 2]) -> f32 {
        let levers = self.levers.supports[point];
        (a[0] - b[0]) * self.normal[0] + (a[1] - b[1]) * self.normal[1] + levers[0] * a[2] + levers[1] * b[2]
    }

    /// Whether a slip this fast is only the sweeps' error.
    #[inline]
    pub fn is_noise(speed: f32) -> bool {
        speed.abs() < NOISE as f32
    }

    /// As the other solvers and the probes know it, unless it is apart.
    pub fn contact(&self, world: &World) -> Option<Contact> {
        self.state?;
        let load = |force: f32| Load {
            force: f64::from(force) * world.typical_mass,
            mode: if force == 0.0 { Mode::Open } else { Mode::Held },
        };
        let touching = (0..2).filter(|&point| {
            self.supports[point] > 0.0 || self.gaps[point] < self.separation.max(0.0) + SLOP * self.size
        });
        let points = touching
            .filter_map(|point| {
                Some(ContactPoint { feature: self.features[point]?, support: load(self.supports[point]) })
            })
            .collect();
        let contact = Contact {
            key: self.key(),
            points,
            friction: load(self.friction),
            rolling: load(self.rolling / self.size),
            state: self.state,
            is_rebounding: false,
        };
        (!contact.points.is_empty()).then_some(contact)
    }

    /// What is not yet in the tallies.
    pub fn slip(&self) -> Option<Slip> {
        (self.slip != 0.0).then(|| Slip {
            pair: self.key().bodies,
            distance: self.slip.abs().into(),
            direction: (-self.slip.signum()).into(),
        })
    }
}
