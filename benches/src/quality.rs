//! How good a state is, measured in the same way for every engine.

use crate::layout::{Layout, Pose, Shape};

pub struct Quality {
    /// How far the highest body has come down, the deepest overlap, and the widest pin, in metres.
    pub sink: f64,
    pub overlap: f64,
    pub parting: f64,
    /// Kinetic, in J/kg.
    pub energy: f64,
}

fn reach(shape: Shape) -> f64 {
    match shape {
        Shape::Box { width, height } => width.hypot(height) / 2.0,
        Shape::Disc { radius } => radius,
    }
}

/// How far `other` reaches past the nearest side of a box, or past its nearest corner.
fn depth_in_box([width, height]: [f64; 2], own: &Pose, (shape, other): (Shape, &Pose)) -> f64 {
    let [x, y] = own.local([other.x, other.y]);
    let (x, y) = (x.abs() - width / 2.0, y.abs() - height / 2.0);
    match shape {
        Shape::Disc { radius } if x > 0.0 && y > 0.0 => radius - x.hypot(y),
        Shape::Disc { radius } => radius - x.max(y),
        Shape::Box { width, height } => {
            let [sin, cos] = <[f64; 2]>::from((other.angle - own.angle).sin_cos()).map(f64::abs);
            ((cos * width + sin * height) / 2.0 - x).min((sin * width + cos * height) / 2.0 - y)
        }
    }
}

fn depth(a: (Shape, &Pose), b: (Shape, &Pose)) -> f64 {
    let within = |own: (Shape, &Pose), other: (Shape, &Pose)| match own.0 {
        Shape::Box { width, height } => depth_in_box([width, height], own.1, other),
        Shape::Disc { radius } => radius + reach(other.0) - (a.1.x - b.1.x).hypot(a.1.y - b.1.y),
    };
    within(a, b).min(within(b, a))
}

impl Quality {
    /// The worse of two, but with the later one's energy.
    pub fn then(self, later: Self) -> Self {
        Self {
            sink: self.sink.max(later.sink),
            overlap: self.overlap.max(later.overlap),
            parting: self.parting.max(later.parting),
            ..later
        }
    }

    pub fn of(layout: &Layout, poses: &[Pose]) -> Self {
        let (bodies, mut overlap) = (&layout.bodies, 0.0_f64);
        let side = |body: usize, sign: f64| poses[body].x + sign * reach(bodies[body].shape);
        let mut order: Vec<usize> = (0..bodies.len()).collect();
        order.sort_by(|&a, &b| side(a, -1.0).total_cmp(&side(b, -1.0)));
        let is_dynamic = |body: usize| bodies[body].motion == crate::layout::Motion::Dynamic;
        let is_pinned = |a: usize, b: usize| layout.pins.iter().any(|pin| pin.bodies == [a.min(b), a.max(b)]);
        for (rank, &a) in order.iter().enumerate() {
            for &b in order[rank + 1..].iter().take_while(|&&b| side(b, -1.0) < side(a, 1.0)) {
                if (is_dynamic(a) || is_dynamic(b))
                    && (poses[a].y - poses[b].y).abs() < reach(bodies[a].shape) + reach(bodies[b].shape)
                    && !is_pinned(a, b)
                {
                    overlap = overlap.max(depth((bodies[a].shape, &poses[a]), (bodies[b].shape, &poses[b])));
                }
            }
        }
        let parting = |pin: &crate::layout::Pin| {
            let [a, b] = pin.bodies.map(|body| {
                let ([x, y], (sin, cos)) = (bodies[body].start.local(pin.place), poses[body].angle.sin_cos());
                [poses[body].x + cos * x - sin * y, poses[body].y + sin * x + cos * y]
            });
            (a[0] - b[0]).hypot(a[1] - b[1])
        };
        let top = layout.dynamic().max_by(|&a, &b| bodies[a].start.y.total_cmp(&bodies[b].start.y)).unwrap();
        Self {
            sink: bodies[top].start.y - poses[top].y,
            overlap,
            parting: layout.pins.iter().map(parting).fold(0.0, f64::max),
            energy: layout.dynamic().map(|body| bodies[body].kinetic_energy(&poses[body])).sum::<f64>()
                / layout.dynamic().map(|body| bodies[body].masses()[0]).sum::<f64>(),
        }
    }
}
