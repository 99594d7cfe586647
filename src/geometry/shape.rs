//! The shapes that a body can have, about its centre of mass.

use std::f64::consts::PI;

use super::{Piece, Vec2};

#[derive(Clone, Debug, PartialEq)]
pub enum Shape {
    /// Endless, and solid below the local x axis.
    Plane,
    Box {
        size: Vec2,
    },
    Sphere {
        radius: f64,
    },
}

impl Shape {
    pub fn area(&self) -> f64 {
        match self {
            Self::Plane => f64::INFINITY,
            Self::Box { size } => size.x * size.y,
            Self::Sphere { radius } => PI * radius * radius,
        }
    }

    /// The moment of inertia of each kilogram, spread evenly. A sphere counts as a solid ball.
    pub fn inertia_per_mass(&self) -> f64 {
        match self {
            Self::Plane => f64::INFINITY,
            Self::Box { size } => size.norm_squared() / 12.0,
            Self::Sphere { radius } => 0.4 * radius * radius,
        }
    }

    /// The distance from the centre to the farthest point.
    pub fn radius(&self) -> f64 {
        match self {
            Self::Plane => f64::INFINITY,
            Self::Box { size } => size.norm() / 2.0,
            Self::Sphere { radius } => *radius,
        }
    }

    /// How far the outline moves for each radian of turn: not at all for a sphere.
    pub fn turning_radius(&self) -> f64 {
        match self {
            Self::Plane | Self::Sphere { .. } => 0.0,
            Self::Box { .. } => self.radius(),
        }
    }

    /// The convex parts that collisions are found between.
    pub fn pieces(&self) -> Vec<Piece> {
        match self {
            Self::Plane => vec![Piece::half_plane()],
            Self::Box { size } => vec![Piece::convex(&box_corners(*size))],
            Self::Sphere { radius } => vec![Piece::disc(*radius)],
        }
    }
}

/// Counter-clockwise from the bottom left.
fn box_corners(size: Vec2) -> [Vec2; 4] {
    let (x, y) = (size.x / 2.0, size.y / 2.0);
    [Vec2::new(-x, -y), Vec2::new(x, -y), Vec2::new(x, y), Vec2::new(-x, y)]
}
