//! Box against box, which is most of what a large scene has. It finds what the general search would, several times faster.

use super::feature::PointOnFace;
use super::{Feature, Frame, Rotation, Side, Vec2};

#[derive(Clone, Copy)]
pub struct BoxPoint {
    pub feature: Feature,
    /// From the first box's centre.
    pub arm: Vec2,
    pub gap: f64,
}

pub struct BoxContact {
    /// Beyond a corner of both it is a lower bound, and there are no points.
    pub separation: f64,
    /// Out of the second box.
    pub normal: Vec2,
    pub points: Option<[BoxPoint; 2]>,
}

/// Each face's normal, counter-clockwise from the bottom. A face runs from the corner of its number to the next.
const QUARTERS: [Rotation; 4] = [
    Rotation { cos: 0.0, sin: -1.0 },
    Rotation { cos: 1.0, sin: 0.0 },
    Rotation { cos: 0.0, sin: 1.0 },
    Rotation { cos: -1.0, sin: 0.0 },
];

/// Of the two faces across an axis, the one that looks toward `place`.
#[inline]
fn face_toward(place: Vec2, axis: usize) -> usize {
    2 * usize::from((place[axis] < 0.0) == (axis == 0)) + 1 - axis
}

/// `halves` are half of each box's size.
#[inline]
pub fn box_on_box(halves: [Vec2; 2], frames: [&Frame; 2]) -> BoxContact {
    let (between, rotations) = (frames[0].position - frames[1].position, [frames[0].rotation(), frames[1].rotation()]);
    let turn = rotations[1].undo(Vec2::new(rotations[0].cos, rotations[0].sin)).abs();
    // Where each box sees the other's centre, and how far clear of its faces the other is.
    let seen = [rotations[0].undo(-between), rotations[1].undo(between)];
    let clearance = |own: usize| {
        seen[own].abs() - halves[own] - Vec2::new(turn.dot(&halves[1 - own]), turn.yx().dot(&halves[1 - own]))
    };
    let clearances = [clearance(0), clearance(1)];
    let separations = [clearances[0].x.max(clearances[0].y), clearances[1].x.max(clearances[1].y)];
    // A slight preference keeps two flush boxes from changing roles all the time.
    let own = usize::from(separations[1] > separations[0] - 1e-6 * halves[0].x.min(halves[1].x));
    let (other, axis) = (1 - own, usize::from(clearances[own].y > clearances[own].x));
    let face = face_toward(seen[own], axis);

    // From here on, x is out of that face and y runs along it.
    let out = rotations[own].apply(Vec2::new(QUARTERS[face].cos, QUARTERS[face].sin));
    let (axes, sign) = (Rotation { cos: out.x, sin: out.y }, [-1.0, 1.0][own]);
    let back = rotations[other].undo(-out);
    let edge_axis = usize::from(back.y.abs() > back.x.abs());
    let edge = face_toward(back, edge_axis);
    let edge_normal = axes.undo(rotations[other].apply(Vec2::new(QUARTERS[edge].cos, QUARTERS[edge].sin)));
    let middle = axes.undo(between * sign) + edge_normal * halves[other][edge_axis];
    let (reach, width) = (-edge_normal.x * halves[other][1 - edge_axis], halves[own][1 - axis]);

    let (ends, sides) = ([middle.y - reach, middle.y + reach], [Side::First, Side::Second]);
    let mut contact = BoxContact { separation: separations[own], normal: out * sign, points: None };
    if ends[1] >= -width && ends[0] <= width {
        let (mut points, slope) =
            ([BoxPoint { feature: Feature::OnCurve, arm: Vec2::zeros(), gap: 0.0 }; 2], edge_normal.y / edge_normal.x);
        for (end, point) in points.iter_mut().enumerate() {
            let along = ends[end].clamp(-width, width);
            let place = Vec2::new(middle.x - (along - middle.y) * slope, along);
            let feature = if along == ends[end] {
                PointOnFace::new(sides[other], (edge + 1 - end) % 4, face)
            } else {
                PointOnFace::new(sides[own], (face + end) % 4, edge)
            };
            *point = BoxPoint {
                feature: Feature::PointOnFace(feature),
                arm: axes.apply(place) - between * own as f64,
                gap: place.x - halves[own][axis],
            };
        }
        contact.points = Some(points);
    }
    contact
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::geometry::{PiecePair, Placed, Shape, Vec3};

    #[test]
    fn it_agrees_with_the_general_search() {
        let mut random = fastrand::Rng::with_seed(4);
        for _ in 0..2000 {
            let mut vector = || Vec2::new(random.f64(), random.f64());
            let halves = [vector().add_scalar(0.1), vector().add_scalar(0.1)];
            let frames = [0, 1].map(|_| Frame::new(vector() * 3.0, 7.0 * vector().x, Vec3::zeros()));
            let pieces = halves.map(|half| Shape::Box { size: half * 2.0 }.pieces());
            let [first, second] = [0, 1].map(|side| Placed { piece: &pieces[side][0], frame: &frames[side] });
            let general = PiecePair { first, second, part: 0, tolerance: 1e-12 };
            let (manifold, quick) =
                (general.manifold(f64::INFINITY, &|_, _| None), box_on_box(halves, frames.each_ref()));

            assert!((manifold.separation - quick.separation).abs() < 1e-12);
            assert_eq!(
                manifold.features[..],
                quick.points.iter().flatten().map(|point| point.feature).collect::<Vec<_>>()
            );
            for point in quick.points.iter().flatten().filter(|point| (point.gap - quick.separation).abs() < 1e-12) {
                let touch = general.touch(point.feature);
                assert!(
                    (touch.normal - quick.normal).norm()
                        + (touch.arms[0] - point.arm).norm()
                        + (touch.gap - point.gap).abs()
                        < 1e-12
                );
            }
        }
    }
}
