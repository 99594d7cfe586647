//! Polygons, convex or not: their mass, and the convex pieces that they are cut into.

use std::collections::BTreeMap;

use super::{Bounds, Piece, Strips, Vec2, cross};

/// A corner that turns by less than this, in radians, is no corner.
const STRAIGHT: f64 = 1e-12;

#[derive(Clone, Debug, PartialEq)]
pub struct Polygon {
    /// Counter-clockwise, about the centre of mass.
    pub corners: Vec<Vec2>,
    /// Where that centre is among the points as they were given.
    pub centre: Vec2,
    pub area: f64,
    pub inertia_per_mass: f64,
}

/// Why some points make no polygon.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Misshape {
    /// Two sides that meet, each by the index of its first point.
    Crossing([usize; 2]),
    NoArea,
}

fn sides(corners: &[Vec2]) -> impl Iterator<Item = [Vec2; 2]> + '_ {
    (0..corners.len()).map(|index| [corners[index], corners[(index + 1) % corners.len()]])
}

/// The sine of the turn at `corner`, positive to the left.
fn turn(before: Vec2, corner: Vec2, after: Vec2) -> f64 {
    cross((corner - before).normalize(), (after - corner).normalize())
}

/// The first two sides that cross or touch, other than at the corner that they share.
fn crossing(points: &[Vec2]) -> Option<[usize; 2]> {
    let (sides, mut first): (Vec<[Vec2; 2]>, Option<[usize; 2]>) = (sides(points).collect(), None);
    let straddles =
        |[from, to]: [Vec2; 2], [a, b]: [Vec2; 2]| cross(to - from, a - from) * cross(to - from, b - from) <= 0.0;
    Strips::new(sides.iter().map(|&side| Bounds::around(side)).collect()).pairs(0, 1, |a, b| {
        let [along, other] = [a, b].map(|side| (sides[side][1] - sides[side][0]).normalize());
        let meets = match b - a == 1 || b - a == sides.len() - 1 {
            true => cross(along, other).abs() <= STRAIGHT && along.dot(&other) < 0.0,
            false => straddles(sides[a], sides[b]) && straddles(sides[b], sides[a]),
        };
        if meets && first.is_none_or(|first| [a, b] < first) {
            first = Some([a, b]);
        }
    });
    first
}

impl Polygon {
    /// `points` may run either way round. No two in a row may be equal.
    pub fn new(points: &[Vec2]) -> Result<Self, Misshape> {
        let count = points.len();
        let is_corner = |&index: &usize| {
            turn(points[(index + count - 1) % count], points[index], points[(index + 1) % count]).abs() > STRAIGHT
        };
        let mut corners: Vec<Vec2> = (0..count).filter(is_corner).map(|index| points[index] - points[0]).collect();
        if corners.len() < 3 {
            return Err(Misshape::NoArea);
        }
        crossing(points).map_or(Ok(()), |sides| Err(Misshape::Crossing(sides)))?;

        let area = sides(&corners).map(|[a, b]| cross(a, b)).sum::<f64>() / 2.0;
        let centre = sides(&corners).map(|[a, b]| (a + b) * cross(a, b)).sum::<Vec2>() / (6.0 * area);
        corners.iter_mut().for_each(|corner| *corner -= centre);
        let moment: f64 = sides(&corners).map(|[a, b]| cross(a, b) * (a.dot(&a) + a.dot(&b) + b.dot(&b))).sum();
        if area < 0.0 {
            corners.reverse();
        }
        let polygon =
            Self { corners, centre: points[0] + centre, area: area.abs(), inertia_per_mass: moment / (12.0 * area) };
        if polygon.inertia_per_mass > 0.0 { Ok(polygon) } else { Err(Misshape::NoArea) }
    }

    fn is_convex_at(&self, ring: &[usize], place: usize) -> bool {
        let [before, corner, after] =
            [ring.len() - 1, 0, 1].map(|step| self.corners[ring[(place + step) % ring.len()]]);
        turn(before, corner, after) > STRAIGHT
    }

    /// Triangles, joined again wherever what results is still convex (Hertel and Mehlhorn).
    pub(super) fn pieces(&self) -> Vec<Piece> {
        let whole: Vec<usize> = (0..self.corners.len()).collect();
        if whole.iter().all(|&place| self.is_convex_at(&whole, place)) {
            return vec![Piece::convex(&self.corners)];
        }
        let mut triangles: Vec<usize> = Vec::new();
        earcut::Earcut::new().earcut(self.corners.iter().map(|&corner| corner.into()), &[], &mut triangles);
        let leftward = |triangle: &[usize]| {
            [triangle.to_vec(), triangle.iter().rev().copied().collect()]
                .into_iter()
                .find(|ring| self.is_convex_at(ring, 0))
        };
        let mut rings: Vec<Vec<usize>> = triangles.chunks(3).filter_map(leftward).collect();
        let sides_of = |ring: &[usize]| {
            (0..ring.len()).map(|place| [ring[place], ring[(place + 1) % ring.len()]]).collect::<Vec<_>>()
        };
        let mut owners: BTreeMap<[usize; 2], usize> = rings
            .iter()
            .enumerate()
            .flat_map(|(owner, ring)| sides_of(ring).into_iter().map(move |side| (side, owner)))
            .collect();

        for [from, to] in owners.keys().copied().filter(|[from, to]| from < to).collect::<Vec<_>>() {
            let Some((&left, &right)) = owners.get(&[from, to]).zip(owners.get(&[to, from])) else { continue };
            // All of a ring but the last corner, starting at `first`.
            let opened = |ring: &[usize], first: usize| {
                ring.iter()
                    .copied()
                    .cycle()
                    .skip_while(|&corner| corner != first)
                    .take(ring.len() - 1)
                    .collect::<Vec<_>>()
            };
            let joined = [opened(&rings[left], to), opened(&rings[right], from)].concat();
            if self.is_convex_at(&joined, 0) && self.is_convex_at(&joined, rings[left].len() - 1) {
                owners.extend(sides_of(&joined).into_iter().map(|side| (side, left)));
                (rings[left], rings[right]) = (joined, Vec::new());
            }
        }
        let pieces = rings
            .iter()
            .filter(|ring| !ring.is_empty())
            .map(|ring| ring.iter().map(|&corner| self.corners[corner]).collect::<Vec<_>>());
        pieces.map(|corners| Piece::convex(&corners)).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::geometry::Rotation;

    #[test]
    fn the_pieces_of_a_star_are_convex_and_fill_it() {
        let mut random = fastrand::Rng::with_seed(3);
        for count in (3..60).cycle().take(300) {
            let point = |index: u32| {
                Rotation::from_degrees(-360.0 * f64::from(index) / f64::from(count))
                    .apply(Vec2::x() * (0.2 + random.f64()))
            };
            let polygon = Polygon::new(&(0..count).map(point).collect::<Vec<_>>()).unwrap();
            let pieces = polygon.pieces();
            let area: f64 = pieces.iter().flat_map(|piece| sides(&piece.points)).map(|[a, b]| cross(a, b) / 2.0).sum();
            assert!((area - polygon.area).abs() < 1e-12);
            assert!(pieces.iter().all(|piece| {
                piece
                    .faces
                    .iter()
                    .all(|face| piece.points.iter().all(|point| face.normal.dot(&(point - face.origin)) < 1e-12))
            }));
        }
    }
}
