//! Where each body is expected to stay until the crowd is next regrouped.

use crate::geometry::{Bounds, Frame, Placed, Vec2};
use crate::physics::world::Summary;

/// A room lasts a coasting body from this few to this many steps. Within that, it is about a radius long.
const STEPS: [f64; 2] = [3.0, 12.0];
/// Its margin on every side, as a share of the body's radius.
const MARGIN: f64 = 0.12;
/// A body that may turn further than this, in radians, gets room to turn all the way round.
const LARGEST_TURN: f64 = 0.4;

#[derive(Clone, Copy, Debug)]
pub struct Room {
    /// For the centre.
    bounds: Bounds,
    angle: f64,
    /// How far it may turn either way.
    turn: f64,
}

impl Room {
    #[inline]
    pub fn new(summary: &Summary, frame: &Frame, step: f64) -> Self {
        let (here, angle) = (Bounds { min: frame.position, max: frame.position }, frame.angle());
        if !summary.is_dynamic && !summary.is_driven {
            return Self { bounds: here, angle, turn: 0.0 };
        }
        // What drives a crowd is often far larger than the bodies in it.
        let size = f64::from(if summary.is_driven { summary.radius.min(1.0) } else { summary.radius });
        let time = (size / frame.velocity.xy().abs().max()).clamp(STEPS[0] * step, STEPS[1] * step);
        let turn = frame.spin().abs() * time + 0.5 * MARGIN * size / f64::from(summary.turning_radius);
        let turn = if summary.is_driven || turn <= LARGEST_TURN { turn } else { f64::INFINITY };
        Self { bounds: here.swept(frame.velocity.xy() * time).padded(MARGIN * size), angle, turn }
    }

    /// How far the body's outline may get from where it is now, along each axis.
    #[inline]
    pub fn travel(&self, summary: &Summary, position: Vec2) -> Bounds {
        let turning =
            if summary.turning_radius > 0.0 { f64::from(summary.turning_radius) * self.turn.min(2.0) } else { 0.0 };
        Bounds { min: self.bounds.min - position, max: self.bounds.max - position }.padded(turning)
    }

    /// For a disc or a box, which need no look at their pieces.
    #[inline]
    pub fn of_simple_body(&self, summary: &Summary, frame: &Frame) -> Option<Bounds> {
        let half = match summary.half_size {
            _ if summary.is_disc => Vec2::repeat(summary.radius.into()),
            [0.0, 0.0] => return None,
            _ if self.turn.is_infinite() => Vec2::repeat(summary.radius.into()),
            [width, height] => {
                let ([width, height], turning) =
                    ([width, height].map(f64::from), f64::from(summary.radius) * self.turn.min(2.0));
                let (cos, sin) = (frame.rotation().cos.abs(), frame.rotation().sin.abs());
                Vec2::new(cos * width + sin * height, sin * width + cos * height).add_scalar(turning)
            }
        };
        Some(Bounds { min: self.bounds.min - half, max: self.bounds.max + half })
    }

    #[inline]
    pub fn of_piece(&self, summary: &Summary, piece: Placed) -> Bounds {
        if self.turn.is_infinite() {
            return self.bounds.padded(summary.radius.into());
        }
        let (own, travel) = (piece.bounds(), self.travel(summary, piece.frame.position));
        Bounds { min: own.min + travel.min, max: own.max + travel.max }
    }

    /// A slow body may be a step's travel outside before it is noticed. A fast one is noticed a step early.
    #[inline]
    pub fn is_left_by(&self, summary: &Summary, frame: &Frame, step: f64) -> bool {
        let travel = frame.velocity.xy() * step;
        let place = if travel.abs().max() > 0.5 * f64::from(summary.radius.min(1.0)) {
            frame.position + travel
        } else {
            frame.position
        };
        !self.bounds.overlaps(&Bounds { min: place, max: place }) || (frame.angle() - self.angle).abs() > self.turn
    }
}
