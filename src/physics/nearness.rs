//! Finds the pairs of pieces that could touch soon.

use super::contact::PairKey;
use super::joins::PieceId;
use super::{BodyPair, World};
use crate::geometry::{Frame, Strips};

/// The pieces of some bodies, each in a box round all that it could reach.
#[derive(Clone, Debug, Default)]
pub struct Reaches {
    pub strips: Strips,
    pub owners: Vec<PieceId>,
}

/// Bodies that coast for a `duration`, each keeping within its leeway of that path.
#[derive(Clone, Copy)]
pub struct Outlook<'a> {
    pub world: &'a World,
    pub frames: &'a [Frame],
    pub leeway: &'a dyn Fn(usize) -> f64,
    pub duration: f64,
}

impl Reaches {
    pub fn clear(&mut self) {
        self.strips.bounds.clear();
        self.strips.sort();
        self.owners.clear();
    }

    pub fn fill(&mut self, outlook: Outlook, bodies: impl Iterator<Item = usize>) {
        self.clear();
        for body in bodies {
            let (frame, leeway) = (&outlook.frames[body], (outlook.leeway)(body));
            for (piece, placed) in outlook.world.bodies[body].placed(frame).enumerate() {
                self.strips.bounds.push(placed.bounds().swept(frame.velocity.xy() * outlook.duration).padded(leeway));
                self.owners.push(PieceId { body, piece });
            }
        }
        self.strips.sort();
    }

    /// Adds the near pairs among these pieces.
    pub fn pairs_within(&self, outlook: Outlook, pairs: &mut Vec<PairKey>) {
        self.strips.pairs(0, 1, |a, b| outlook.add_if_near(self.owners[a], self.owners[b], pairs));
    }

    /// Adds the near pairs of one of these pieces with one of `others`.
    pub fn pairs_with(&self, others: &Self, outlook: Outlook, pairs: &mut Vec<PairKey>) {
        for (bounds, &own) in self.strips.bounds.iter().zip(&self.owners) {
            others.strips.query(bounds, |other| outlook.add_if_near(own, others.owners[other], pairs));
        }
    }
}

impl Outlook<'_> {
    fn add_if_near(&self, a: PieceId, b: PieceId, pairs: &mut Vec<PairKey>) {
        let (Self { world, frames, .. }, first, second) = (self, a.min(b), a.max(b));
        let bodies = BodyPair { first: first.body, second: second.body };
        if a.body != b.body
            && bodies.both().iter().any(|&body| world.summaries[body].is_dynamic)
            && world.can_collide(bodies)
        {
            let closing = (frames[a.body].velocity - frames[b.body].velocity).xy().norm() * self.duration;
            let reach = closing + (self.leeway)(first.body) + (self.leeway)(second.body);
            let keys = world.keys(bodies, [first.piece, second.piece]);
            pairs.extend(keys.filter(|&key| world.pieces_among(key, frames).separation() <= reach));
        }
    }
}

/// The pairs of pieces that are within their bodies' leeways of each other. Sorted.
pub fn near_pairs(world: &World, frames: &[Frame], leeway: &dyn Fn(usize) -> f64) -> Vec<PairKey> {
    let (outlook, mut reaches, mut pairs) =
        (Outlook { world, frames, leeway, duration: 0.0 }, Reaches::default(), Vec::new());
    reaches.fill(outlook, 0..frames.len());
    reaches.pairs_within(outlook, &mut pairs);
    pairs.sort_unstable();
    pairs
}
