//! Everything about a scene that a run does not change.

use super::contact::PairKey;
use super::{BodyPair, Coefficients, Force, Material, Mixing, tolerance};
use crate::geometry::{Frame, Piece, PiecePair, Placed, Shape, Vec2, Vec3};

#[derive(Clone, Debug)]
pub struct Settings {
    pub gravity: Vec2,
    pub step: f64,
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
}

impl World {
    pub fn coefficients(&self, pair: BodyPair) -> Coefficients {
        self.settings.mixing.coefficients(&self.bodies[pair.first].material, &self.bodies[pair.second].material)
    }

    #[inline]
    pub fn pieces<'a>(&'a self, key: PairKey, frames: [&'a Frame; 2]) -> PiecePair<'a> {
        let bodies = [&self.bodies[key.bodies.first], &self.bodies[key.bodies.second]];
        PiecePair {
            first: Placed { piece: &bodies[0].pieces[key.pieces[0]], frame: frames[0] },
            second: Placed { piece: &bodies[1].pieces[key.pieces[1]], frame: frames[1] },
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
        let count = |body: usize| self.bodies[body].pieces.len();
        let keys = (0..count(bodies.first))
            .flat_map(|a| (0..count(bodies.second)).map(move |b| PairKey { bodies, pieces: [a, b] }));
        keys.map(|key| self.pieces_among(key, frames).distance()).fold(f64::INFINITY, f64::min)
    }
}
