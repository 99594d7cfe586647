//! Everything about a scene that a run does not change.

use super::contact::PairKey;
use super::joins::Joins;
use super::{BodyPair, Coefficients, Force, Material, Mixing, tolerance};
use crate::geometry::{Frame, Piece, PiecePair, Placed, Shape, Side, Vec2, Vec3};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Model {
    Exact,
    Heuristic,
    Spring,
}

#[derive(Clone, Debug)]
pub struct Settings {
    pub gravity: Vec2,
    pub step: f64,
    pub model: Model,
    /// The heuristic's switch.
    pub pivot_correction: bool,
    pub rest_speed: f64,
    pub exact_limit: usize,
    pub sleep: bool,
    pub mixing: Mixing,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Motion {
    Dynamic,
    Fixed,
}

#[derive(Clone, Debug)]
pub struct Body {
    pub shape: Shape,
    pub pieces: Vec<Piece>,
    /// See [`Shape::radius`].
    pub radius: f64,
    /// See [`Shape::turning_radius`].
    pub turning_radius: f64,
    pub motion: Motion,
    pub material: Material,
    /// As the scene places it, before any overlap is undone.
    pub start: Frame,
    /// The mass twice, then the moment of inertia. Zero unless the body is dynamic.
    pub mass: Vec3,
    /// Zero along whatever cannot move.
    pub inverse_mass: Vec3,
    /// The rate at which each part of the velocity decays, in 1/s.
    pub damping: Vec3,
    /// How fast its surface runs clockwise round it.
    pub surface_speed: f64,
    pub forces: Vec<Force>,
}

impl Body {
    pub fn fixed(shape: Shape, start: Frame, material: Material) -> Self {
        Self {
            pieces: shape.pieces(),
            radius: shape.radius(),
            turning_radius: shape.turning_radius(),
            shape,
            motion: Motion::Fixed,
            material,
            start,
            mass: Vec3::zeros(),
            inverse_mass: Vec3::zeros(),
            damping: Vec3::zeros(),
            surface_speed: 0.0,
            forces: Vec::new(),
        }
    }

    /// Lets the body move. Without an `inertia` it cannot turn.
    pub fn with_mass(self, mass: f64, inertia: Option<f64>) -> Self {
        Self {
            motion: Motion::Dynamic,
            mass: Vec3::new(mass, mass, inertia.unwrap_or(0.0)),
            inverse_mass: Vec3::new(mass.recip(), mass.recip(), inertia.map_or(0.0, f64::recip)),
            ..self
        }
    }

    #[inline]
    pub fn is_dynamic(&self) -> bool {
        self.motion == Motion::Dynamic
    }

    pub fn placed<'a>(&'a self, frame: &'a Frame) -> impl Iterator<Item = Placed<'a>> {
        self.pieces.iter().map(move |piece| Placed { piece, frame })
    }

    /// What a steady acceleration and damping make of a velocity in `duration`.
    #[inline]
    pub fn accelerated(&self, velocity: Vec3, acceleration: Vec3, duration: f64) -> Vec3 {
        Vec3::from_fn(|part, _| {
            let rate = self.damping[part];
            let time = if rate == 0.0 { duration } else { -libm::expm1(-rate * duration) / rate };
            velocity[part] + (acceleration[part] - rate * velocity[part]) * time
        })
    }

    /// A bound on the speed, or the acceleration, of any of its points.
    #[inline]
    pub fn fastest_point(&self, velocity: Vec3) -> f64 {
        let turning = if velocity.z == 0.0 { 0.0 } else { self.radius * velocity.z.abs() };
        velocity.x.abs().max(velocity.y.abs()) + turning
    }
}

#[derive(Clone, Debug)]
pub struct World {
    pub settings: Settings,
    pub bodies: Vec<Body>,
    joins: Joins,
}

impl World {
    pub fn new(settings: Settings, bodies: Vec<Body>) -> Self {
        Self { settings, joins: Joins::among(&bodies), bodies }
    }

    /// The distance from a place to the nearest piece that makes one surface with a pair's.
    pub(super) fn distance_to_joined(&self, key: PairKey, side: Side, frames: &[Frame], place: Vec2) -> f64 {
        let joined = self.joins.of(key.bodies.both()[side as usize], key.pieces[side as usize]);
        let placed = joined.map(|id| Placed { piece: &self.bodies[id.body].pieces[id.piece], frame: &frames[id.body] });
        placed.map(|placed| placed.distance_to(place)).fold(f64::INFINITY, f64::min)
    }

    /// The slip that belts give a pair at rest.
    pub fn belt_speed(&self, pair: BodyPair) -> f64 {
        self.bodies[pair.first].surface_speed + self.bodies[pair.second].surface_speed
    }

    /// If a pair resists rolling, the radius that it does so at: the smaller moving sphere's.
    pub fn rolling_radius(&self, pair: BodyPair, coefficients: &Coefficients) -> Option<f64> {
        if coefficients.rolling_resistance == 0.0 {
            return None;
        }
        let bodies = pair.both().map(|body| &self.bodies[body]).into_iter();
        let rollers = bodies.filter(|body| matches!(body.shape, Shape::Sphere { .. }) && body.inverse_mass.z > 0.0);
        rollers.map(|body| body.radius).min_by(f64::total_cmp)
    }

    /// The body whose spring a pair uses: the one with the higher recovery velocity, else the one that
    /// moves, else the softer.
    pub fn spring_supplier(&self, pair: BodyPair) -> usize {
        let claim = |body: usize| {
            let (spring, moves) = (self.bodies[body].material.spring, self.bodies[body].is_dynamic());
            (spring.max_recovery_velocity, moves, -spring.frequency, -spring.damping_ratio)
        };
        if claim(pair.second) > claim(pair.first) { pair.second } else { pair.first }
    }

    /// A key for each contact that two pieces can have.
    pub fn keys(&self, bodies: BodyPair, pieces: [usize; 2]) -> impl Iterator<Item = PairKey> + use<> {
        let parts =
            self.bodies[bodies.first].pieces[pieces[0]].parts_against(&self.bodies[bodies.second].pieces[pieces[1]]);
        (0..parts).map(move |part| PairKey { bodies, pieces, part })
    }

    /// The same for two whole bodies.
    pub fn keys_between(&self, bodies: BodyPair) -> impl Iterator<Item = PairKey> + '_ {
        let [first, second] = bodies.both().map(|body| self.bodies[body].pieces.len());
        (0..first).flat_map(move |a| (0..second).flat_map(move |b| self.keys(bodies, [a, b])))
    }

    pub fn coefficients(&self, pair: BodyPair) -> Coefficients {
        self.settings.mixing.coefficients(&self.bodies[pair.first].material, &self.bodies[pair.second].material)
    }

    #[inline]
    pub fn pieces<'a>(&'a self, key: PairKey, frames: [&'a Frame; 2]) -> PiecePair<'a> {
        let bodies = [&self.bodies[key.bodies.first], &self.bodies[key.bodies.second]];
        PiecePair {
            first: Placed { piece: &bodies[0].pieces[key.pieces[0]], frame: frames[0] },
            second: Placed { piece: &bodies[1].pieces[key.pieces[1]], frame: frames[1] },
            part: key.part,
            tolerance: tolerance::touching(bodies, frames),
        }
    }

    /// The pieces of a pair, given the frames of all bodies.
    #[inline]
    pub fn pieces_among<'a>(&'a self, key: PairKey, frames: &'a [Frame]) -> PiecePair<'a> {
        self.pieces(key, [&frames[key.bodies.first], &frames[key.bodies.second]])
    }

    /// The shortest distance between two bodies; negative when they overlap.
    pub fn gap(&self, bodies: BodyPair, frames: &[Frame]) -> f64 {
        self.keys_between(bodies).map(|key| self.pieces_among(key, frames).distance()).fold(f64::INFINITY, f64::min)
    }
}
