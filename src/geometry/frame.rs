//! Where a body is and how it moves.

use super::{Rotation, Vec2, Vec3, perp};

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Frame {
    /// The centre of mass.
    pub position: Vec2,
    /// Radians, not wrapped.
    angle: f64,
    rotation: Rotation,
    pub velocity: Vec3,
}

impl Frame {
    pub const WORLD: Self = Self {
        position: Vec2::new(0.0, 0.0),
        angle: 0.0,
        rotation: Rotation { cos: 1.0, sin: 0.0 },
        velocity: Vec3::new(0.0, 0.0, 0.0),
    };

    pub fn new(position: Vec2, angle: f64, velocity: Vec3) -> Self {
        Self { position, angle, rotation: Rotation::from_radians(angle), velocity }
    }

    #[inline]
    pub fn angle(&self) -> f64 {
        self.angle
    }

    /// The angle in degrees. Of the numbers that give this very angle it is the roundest, so that
    /// 30° reads back as 30.
    pub fn degrees(&self) -> f64 {
        let degrees = self.angle.to_degrees();
        let round = (degrees * 1e9).round() / 1e9;
        if round.to_radians() == self.angle { round } else { degrees }
    }

    #[inline]
    pub fn rotation(&self) -> Rotation {
        self.rotation
    }

    #[inline]
    pub fn spin(&self) -> f64 {
        self.velocity.z
    }

    /// This frame shifted and turned by `displacement`.
    #[inline]
    pub fn displaced(&self, displacement: Vec3, velocity: Vec3) -> Self {
        let position = self.position + displacement.xy();
        let angle = self.angle + displacement.z;
        if angle == self.angle { Self { position, velocity, ..*self } } else { Self::new(position, angle, velocity) }
    }

    /// The same as [`Frame::displaced`] to rounding, but quicker for a small turn.
    #[inline]
    pub fn nudged(&self, displacement: Vec3, velocity: Vec3) -> Self {
        let (turn, square) = (displacement.z, displacement.z * displacement.z);
        if turn.abs() > 0.03 {
            return self.displaced(displacement, velocity);
        }
        let sin = turn * (1.0 - square * (1.0 / 6.0 - square * (1.0 / 120.0 - square * (1.0 / 5040.0))));
        let fall = square * (0.5 - square * (1.0 / 24.0 - square * (1.0 / 720.0)));
        let Rotation { cos: x, sin: y } = self.rotation;
        let rotation = Rotation { cos: x - (x * fall + y * sin), sin: y + (x * sin - y * fall) };
        Self { position: self.position + displacement.xy(), angle: self.angle + turn, rotation, velocity }
    }

    /// What moves this frame onto `other`.
    pub fn displacement_to(&self, other: &Self) -> Vec3 {
        (other.position - self.position).push(other.angle - self.angle)
    }

    /// The frame a share of the way to `other`.
    pub fn blended(&self, other: &Self, share: f64) -> Self {
        self.displaced(self.displacement_to(other) * share, self.velocity.lerp(&other.velocity, share))
    }

    #[inline]
    pub fn to_world(self, local: Vec2) -> Vec2 {
        self.position + self.rotation.apply(local)
    }

    #[inline]
    pub fn to_local(self, world: Vec2) -> Vec2 {
        self.rotation.undo(world - self.position)
    }

    /// The velocity of the body's material at `arm` from the centre of mass, in world axes.
    #[inline]
    pub fn velocity_at(&self, arm: Vec2) -> Vec2 {
        self.velocity.xy() + perp(arm) * self.spin()
    }
}
