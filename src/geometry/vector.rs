//! Plane vectors and rotations.

use std::f64::consts::FRAC_PI_2;

pub type Vec2 = nalgebra::Vector2<f64>;

/// A linear part in `x` and `y` with an angular part in `z`: a velocity with its spin, or a force
/// with its torque.
pub type Vec3 = nalgebra::Vector3<f64>;

/// The vector turned a quarter turn counter-clockwise.
#[inline]
pub fn perp(vector: Vec2) -> Vec2 {
    Vec2::new(-vector.y, vector.x)
}

#[inline]
pub fn cross(a: Vec2, b: Vec2) -> f64 {
    a.x * b.y - a.y * b.x
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Rotation {
    pub cos: f64,
    pub sin: f64,
}

impl Rotation {
    /// Right angles come out exact: repeated impacts would blow cos 90° = 6e-17 up.
    pub fn from_radians(angle: f64) -> Self {
        let quarters = (angle / FRAC_PI_2 + 0.5_f64.copysign(angle)) as i64;
        let rest = angle - quarters as f64 * FRAC_PI_2;
        let (sin, cos) = if rest.abs() <= f64::EPSILON * angle.abs() { (0.0, 1.0) } else { libm::sincos(rest) };
        let (cos, sin) = match quarters & 3 {
            0 => (cos, sin),
            1 => (-sin, cos),
            2 => (-cos, -sin),
            _ => (sin, -cos),
        };
        Self { cos, sin }
    }

    pub fn from_degrees(angle: f64) -> Self {
        Self::from_radians(angle.to_radians())
    }

    #[inline]
    pub fn apply(self, vector: Vec2) -> Vec2 {
        Vec2::new(self.cos * vector.x - self.sin * vector.y, self.sin * vector.x + self.cos * vector.y)
    }

    #[inline]
    pub fn undo(self, vector: Vec2) -> Vec2 {
        Vec2::new(self.cos * vector.x + self.sin * vector.y, self.cos * vector.y - self.sin * vector.x)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn right_angles_are_exact() {
        for quarters in -12..=12_i32 {
            let turned = Rotation::from_degrees(90.0 * f64::from(quarters)).apply(Vec2::x());
            let expected = (0..quarters.rem_euclid(4)).fold(Vec2::x(), |v, _| perp(v));
            assert_eq!(turned, expected);
        }
    }

    #[test]
    fn other_angles_match_the_sine_and_cosine() {
        for degrees in (-700..700).step_by(13) {
            let angle = f64::from(degrees).to_radians();
            let rotation = Rotation::from_radians(angle);
            assert!((rotation.cos - angle.cos()).abs() < 1e-14);
            assert!((rotation.sin - angle.sin()).abs() < 1e-14);
        }
    }
}
