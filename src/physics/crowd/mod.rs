//! The fast path: all islands that are too large to solve to tolerance, taken together as one *crowd*.
//!
//! Each body has a [room](rooms) that it is expected to stay in for some steps. When too many have left theirs, the crowd
//! is [regrouped](regroup): pieces whose rooms overlap become [`Pair`]s, and the bodies are cut into *tiles* that
//! threads can work on apart. The pairs between tiles, or with a driven body, form the *seam*.
//!
//! In a [step](advance), the pairs that could touch are [packed](pack) eight at a time, and [swept](sweep) once in
//! each of a few substeps. Speeds and impulses are in single precision, and places in double.

mod advance;
mod blow;
mod carry;
mod joints;
mod lanes;
mod movers;
mod pack;
mod pair;
mod regroup;
mod report;
mod rooms;
mod search;
mod settle;
mod sweep;
mod tiles;

use std::sync::Arc;

use super::nearness::Reaches;
use super::{BodyPair, World};
use pair::Pair;
use rooms::Room;

/// Stands for a body that has no slot, and for a slot that has no body.
const NONE: u32 = u32::MAX;

/// What stays the same from one regrouping to the next.
#[derive(Clone, Debug, Default)]
struct Layout {
    /// By body.
    slots: Vec<u32>,
    /// By slot. Each tile has [`Layout::stride`] slots, of which the first is the ground. The driven bodies follow.
    bodies: Vec<u32>,
    stride: usize,
    tiles: usize,
    members: usize,
    /// By body: the lowest of those that it is linked to.
    groups: Vec<u32>,
    largest_group: usize,
    joints: Vec<usize>,
    /// The members that have forces or damping of their own.
    pushed: Vec<usize>,
    /// By body.
    rooms: Vec<Room>,
    reaches: Reaches,
    /// The rooms that strays have been given since. Their earlier ones stay, which does no harm.
    patches: Reaches,
}

#[derive(Clone, Debug, Default)]
pub struct Crowd {
    layout: Arc<Layout>,
    /// Each tile's, then the seam's. Each list is sorted by key.
    pairs: Vec<Vec<Pair>>,
    /// By body: for how long it has been still, in seconds.
    calm: Vec<f32>,
    /// The members that have left their rooms.
    strays: Vec<usize>,
}

/// Memory that is used again from one step to the next.
#[derive(Default)]
pub struct Workspace {
    regrouping: regroup::Scratch,
    movers: movers::Movers,
    /// One for each list of pairs.
    benches: Vec<advance::Bench>,
    joints: joints::Joints,
}

impl Layout {
    #[inline]
    fn has(&self, body: usize) -> bool {
        self.slots.get(body).is_some_and(|&slot| (slot as usize) < self.tiles * self.stride)
    }
}

impl Crowd {
    pub fn has(&self, body: usize) -> bool {
        self.layout.has(body)
    }

    /// Whether threads are worth their cost.
    pub fn is_large(&self) -> bool {
        self.layout.tiles > 1
    }

    pub fn pairs(&self) -> impl Iterator<Item = &Pair> {
        self.pairs.iter().flatten()
    }

    pub fn between(&self, bodies: BodyPair) -> impl Iterator<Item = &Pair> {
        self.pairs.iter().flat_map(move |pairs| {
            pairs[pairs.partition_point(|pair| pair.key().bodies < bodies)..]
                .iter()
                .take_while(move |pair| pair.key().bodies == bodies)
        })
    }

    /// The pairs whose first body is this one.
    fn led_by(&self, body: usize) -> impl Iterator<Item = &Pair> {
        let first = |pair: &Pair| pair.key.bodies[0] as usize;
        self.pairs.iter().flat_map(move |pairs| {
            pairs[pairs.partition_point(|pair| first(pair) < body)..].iter().take_while(move |pair| first(pair) == body)
        })
    }

    /// The dynamic bodies among `outsiders` that reach into a member's room.
    pub fn reached_by(&self, world: &World, outsiders: &Reaches) -> Vec<usize> {
        let mut bodies = Vec::new();
        for Reaches { strips, owners } in
            [&self.layout.reaches, &self.layout.patches].into_iter().filter(|_| self.layout.members > 0)
        {
            for (bounds, own) in outsiders
                .strips
                .bounds
                .iter()
                .zip(&outsiders.owners)
                .filter(|(_, own)| world.summaries[own.body].is_dynamic)
            {
                strips.query(bounds, |other| {
                    bodies
                        .extend((self.has(owners[other].body) && bodies.last() != Some(&own.body)).then_some(own.body))
                });
            }
        }
        bodies
    }

    /// Roughly the bytes that a copy takes, if it does not share its layout.
    pub fn footprint(&self) -> usize {
        self.pairs.iter().map(Vec::len).sum::<usize>() * size_of::<Pair>()
            + self.layout.rooms.len() * (size_of::<Room>() + 96)
    }
}
