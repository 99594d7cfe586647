//! A smooth part of a curve, and the place on it that faces a point or a straight edge.
//!
//! Past each end it goes on as its circle of curvature there. A substep runs a little beyond the
//! instant at which a contact leaves it, and must meet nothing sudden.

use std::fmt;

use super::{Knot, Profile};
use crate::geometry::{Bounds, Vec2, cross};

pub struct Stretch {
    profile: Profile,
    knots: Vec<Knot>,
    /// Where the whole curve begins and ends.
    range: [f64; 2],
    /// A body that moves less than this sees the stretch as nearly a parabola.
    pub detail: f64,
    /// How far it still counts past each end: into the ground at a hollow kink, where nothing else
    /// would push out a point that has sunk in.
    overruns: [f64; 2],
}

/// A place on a stretch, or on its way on past an end.
#[derive(Clone, Copy, Debug)]
pub struct Foot {
    pub knot: Knot,
    /// How far inside each end it is.
    pub insets: [f64; 2],
}

impl Foot {
    pub fn is_within(&self, slack: f64) -> bool {
        self.insets.iter().all(|&inset| inset >= -slack)
    }
}

impl Knot {
    /// The point of this knot's circle of curvature that is nearest to `place`. The form stays exact
    /// as the curvature goes to zero.
    fn toward(&self, place: Vec2) -> Self {
        let (offset, curvature) = (place - self.point, self.curvature);
        let (along, up) = (offset.dot(&self.tangent), offset.dot(&self.normal()));
        let (sine, cosine) = (curvature * along, 1.0 - curvature * up);
        let size = (sine * sine + cosine * cosine).sqrt();
        if cosine < 1e-6 {
            // Past the centre of curvature, the circle's nearest point is on its far side.
            return Self { point: self.point + self.tangent * along, ..*self };
        }
        let tangent = (self.tangent * cosine + self.normal() * sine) / size;
        let height = (2.0 * up - curvature * offset.norm_squared()) / (1.0 + size);
        let mut foot = Self { point: place, tangent, curvature };
        foot.point -= foot.normal() * height;
        foot
    }

    /// The point of this knot's circle of curvature that has the given tangent.
    fn turned_to(&self, tangent: Vec2) -> Self {
        let foot = Self { tangent, ..*self };
        Self { point: self.point + (self.normal() - foot.normal()) / self.curvature, ..foot }
    }
}

impl Stretch {
    /// `kinks` are the angles by which the curve turns upward at its ends.
    pub(super) fn new(profile: Profile, knots: Vec<Knot>, range: [f64; 2], kinks: [f64; 2]) -> Self {
        let length = (knots[knots.len() - 1].point - knots[0].point).norm();
        let sharpest = knots.iter().map(|knot| knot.curvature.abs()).fold(0.0, f64::max);
        let detail = 0.25 * length.min(sharpest.recip());
        Self { overruns: kinks.map(|angle| detail * angle.clamp(0.0, 1.0)), detail, profile, knots, range }
    }

    pub fn points(&self) -> impl Iterator<Item = Vec2> + '_ {
        self.knots.iter().map(|knot| knot.point)
    }

    /// With room for its bulge between knots.
    pub fn bounds(&self) -> Bounds {
        let longest = self.knots.windows(2).map(|two| (two[1].point - two[0].point).norm()).fold(0.0, f64::max);
        Bounds::around(self.points()).padded(0.02 * longest)
    }

    pub fn ends(&self) -> [&Knot; 2] {
        [&self.knots[0], &self.knots[self.knots.len() - 1]]
    }

    /// How deep a place lies under the whole curve, if this stretch is what is straight above it.
    /// Near the curve's sides, they are nearer.
    pub fn depth_of(&self, place: Vec2) -> Option<f64> {
        let [first, last] = self.ends();
        if !(first.point.x - self.overruns[0]..=last.point.x + self.overruns[1]).contains(&place.x) {
            return None;
        }
        let depth = (self.profile)(place.x).value - place.y;
        (depth > 0.0).then(|| depth.min(place.x - self.range[0]).min(self.range[1] - place.x))
    }

    /// Negative under the stretch.
    pub fn distance_to(&self, place: Vec2) -> f64 {
        let foot = Some(self.nearest(place)).filter(|foot| foot.is_within(0.0));
        let points = self.ends().into_iter().map(|knot| knot.point).chain(foot.map(|foot| foot.knot.point));
        let distance = points.map(|point| (point - place).norm()).fold(f64::INFINITY, f64::min);
        self.depth_of(place).map_or(distance, |depth| -depth.min(distance))
    }

    fn foot(&self, knot: Knot, beyond: Option<usize>) -> Foot {
        let inset = |end: usize| {
            let offset = knot.point - self.ends()[end].point;
            let inward = offset.dot(&self.ends()[end].tangent) * [1.0, -1.0][end];
            self.overruns[end] + if beyond == Some(end) { inward.min(0.0) } else { offset.norm() }
        };
        Foot { knot, insets: [inset(0), inset(1)] }
    }

    /// Newton's method between two knots, for where `miss` rises through zero. It gives its value
    /// and its rate along the curve.
    fn solve(&self, two: &[Knot], miss: impl Fn(&Knot) -> [f64; 2]) -> Knot {
        let (mut low, mut high) = (two[0].point.x, two[1].point.x);
        let close = 1e-8 * (two[1].point - two[0].point).norm();
        let mut knot = two[usize::from(miss(&two[1])[0] < -miss(&two[0])[0])];
        for _ in 0..60 {
            let [value, rate] = miss(&knot);
            if value.abs() <= close * rate {
                break;
            }
            *(if value < 0.0 { &mut low } else { &mut high }) = knot.point.x;
            let newton = knot.point.x - knot.tangent.x * value / rate;
            let x = if newton > low && newton < high { newton } else { 0.5 * (low + high) };
            match Knot::on(&self.profile, x) {
                next if next.is_finite() && x > low && x < high => knot = next,
                _ => break,
            }
        }
        knot
    }

    /// The place whose normal passes through `place`, and which is nearer to it than its neighbours.
    pub fn nearest(&self, place: Vec2) -> Foot {
        let miss = |knot: &Knot| {
            let offset = knot.point - place;
            [offset.dot(&knot.tangent), 1.0 + knot.curvature * offset.dot(&knot.normal())]
        };
        let distance = |knot: &Knot| (knot.point - place).norm_squared();
        let brackets = self.knots.windows(2).filter(|two| miss(&two[0])[0] <= 0.0 && miss(&two[1])[0] > 0.0);
        let inside = brackets.min_by(|a, b| distance(&a[0]).total_cmp(&distance(&b[0])));
        let end = usize::from(distance(self.ends()[1]) < distance(self.ends()[0]));
        match inside.map(|two| self.solve(two, miss)) {
            // Far across a bowl there may be another such place, which nothing here can touch.
            Some(knot) if distance(&knot) <= 4.0 * distance(self.ends()[end]) => self.foot(knot.toward(place), None),
            _ => self.foot(self.ends()[end].toward(place), Some(end)),
        }
    }

    /// The top of a hump, as seen with `tangent` level. `None` if there is none on or near the stretch.
    pub fn summit(&self, tangent: Vec2) -> Option<Foot> {
        let miss = |knot: &Knot| [cross(knot.tangent, tangent), -knot.curvature];
        let is_facing = |knot: &Knot| knot.curvature < 0.0 && knot.tangent.dot(&tangent) > 0.9;
        let bracket = self.knots.windows(2).find(|two| miss(&two[0])[0] <= 0.0 && miss(&two[1])[0] > 0.0);
        if let Some(knot) = bracket.map(|two| self.solve(two, miss)).filter(is_facing) {
            return Some(self.foot(knot.turned_to(tangent), None));
        }
        let is_beyond = |end: &usize| is_facing(self.ends()[*end]) && (miss(self.ends()[*end])[0] > 0.0) == (*end == 0);
        (0..2).find(is_beyond).map(|end| self.foot(self.ends()[end].turned_to(tangent), Some(end)))
    }
}

impl PartialEq for Stretch {
    fn eq(&self, other: &Self) -> bool {
        self.knots == other.knots
    }
}

impl fmt::Debug for Stretch {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "stretch between {:?}", self.ends().map(|knot| knot.point.x))
    }
}
