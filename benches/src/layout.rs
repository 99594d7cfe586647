//! A scene in terms that every engine has.

#[derive(Clone, Copy)]
pub enum Shape {
    Box { width: f64, height: f64 },
    Disc { radius: f64 },
}

#[derive(Clone, Copy, PartialEq)]
pub enum Motion {
    Dynamic,
    Fixed,
    /// Carried round the origin at this many rad/s.
    Orbit(f64),
}

/// Angles are in radians.
#[derive(Clone, Copy, Default)]
pub struct Pose {
    pub x: f64,
    pub y: f64,
    pub angle: f64,
    pub vx: f64,
    pub vy: f64,
    pub spin: f64,
}

#[derive(Clone, Copy)]
pub struct Body {
    pub shape: Shape,
    pub motion: Motion,
    pub start: Pose,
    pub density: f64,
}

/// A hinge at a place in the world.
#[derive(Clone, Copy)]
pub struct Pin {
    pub bodies: [usize; 2],
    pub place: [f64; 2],
}

#[derive(Clone)]
pub struct Layout {
    pub bodies: Vec<Body>,
    pub pins: Vec<Pin>,
    pub gravity: [f64; 2],
    pub friction: f64,
    pub restitution: f64,
    /// Only Pivotlab is ever allowed to.
    pub may_sleep: bool,
}

pub const G: f64 = 9.81;

impl Body {
    pub fn block(width: f64, height: f64, x: f64, y: f64) -> Self {
        Self {
            shape: Shape::Box { width, height },
            motion: Motion::Dynamic,
            start: Pose { x, y, ..Pose::default() },
            density: 1.0,
        }
    }

    pub fn disc(radius: f64, x: f64, y: f64) -> Self {
        Self { shape: Shape::Disc { radius }, ..Self::block(0.0, 0.0, x, y) }
    }

    pub fn fixed(self) -> Self {
        Self { motion: Motion::Fixed, ..self }
    }

    pub fn turned(self, angle: f64) -> Self {
        Self { start: Pose { angle, ..self.start }, ..self }
    }

    pub fn moving(self, vx: f64, vy: f64, spin: f64) -> Self {
        Self { start: Pose { vx, vy, spin, ..self.start }, ..self }
    }

    /// The mass and the moment of inertia.
    pub fn masses(&self) -> [f64; 2] {
        let (area, gyration) = match self.shape {
            Shape::Box { width, height } => (width * height, (width * width + height * height) / 12.0),
            Shape::Disc { radius } => (std::f64::consts::PI * radius * radius, radius * radius / 2.0),
        };
        [self.density * area, self.density * area * gyration]
    }

    pub fn kinetic_energy(&self, pose: &Pose) -> f64 {
        let [mass, inertia] = self.masses();
        0.5 * (mass * (pose.vx * pose.vx + pose.vy * pose.vy) + inertia * pose.spin * pose.spin)
    }
}

impl Pose {
    pub fn local(&self, [x, y]: [f64; 2]) -> [f64; 2] {
        let (sin, cos) = self.angle.sin_cos();
        [cos * (x - self.x) + sin * (y - self.y), cos * (y - self.y) - sin * (x - self.x)]
    }
}

impl Layout {
    /// Friction 0.6 and no bounce, on a floor whose top is at y = 0.
    pub fn on_floor(width: f64, bodies: impl IntoIterator<Item = Body>) -> Self {
        let bodies = [Body::block(width, 2.0, 0.0, -1.0).fixed()].into_iter().chain(bodies).collect();
        Self { bodies, pins: Vec::new(), gravity: [0.0, -G], friction: 0.6, restitution: 0.0, may_sleep: false }
    }

    pub fn dynamic(&self) -> impl Iterator<Item = usize> {
        (0..self.bodies.len()).filter(|&body| self.bodies[body].motion == Motion::Dynamic)
    }
}
