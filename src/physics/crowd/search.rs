//! Gives bodies their rooms, and finds the pieces whose rooms overlap.

use std::sync::Arc;

use super::carry::merge;
use super::pair::{Key, Pair};
use super::rooms::Room;
use super::tiles::LEAST_IN_A_TILE;
use super::{Crowd, Layout};
use crate::geometry::{Bounds, Frame, Placed};
use crate::physics::joins::PieceId;
use crate::physics::nearness::Reaches;
use crate::physics::{BodyPair, World, threads};

/// The search is shared out in this many parts.
const PARTS: usize = 4;
/// Strays get new rooms one by one until they add up to one member in this many.
const MEMBERS_TO_A_STRAY: usize = 8;

#[derive(Default)]
pub struct Search {
    found: [Vec<Key>; PARTS],
    /// Sorted, and where each first body's begin.
    pub keys: Vec<Key>,
    starts: Vec<u32>,
}

/// A piece in its room.
#[derive(Clone, Copy)]
struct Lodger<'a> {
    id: PieceId,
    bounds: &'a Bounds,
}

impl Reaches {
    #[inline]
    fn add_room(&mut self, world: &World, body: usize, frame: &Frame) -> Room {
        let summary = &world.summaries[body];
        let room = Room::new(summary, frame, world.settings.step);
        let mut add = |piece: usize, bounds: Bounds| {
            self.strips.bounds.push(bounds);
            self.owners.push(PieceId { body, piece });
        };
        match room.of_simple_body(summary, frame) {
            Some(bounds) => add(0, bounds),
            None => world.bodies[body]
                .placed(frame)
                .enumerate()
                .for_each(|(piece, placed)| add(piece, room.of_piece(summary, placed))),
        }
        room
    }

    #[inline]
    fn lodger(&self, item: usize) -> Lodger<'_> {
        Lodger { id: self.owners[item], bounds: &self.strips.bounds[item] }
    }
}

/// Adds the keys of two pieces whose rooms overlap, the lower first, if they could collide.
#[inline]
fn add_keys(world: &World, frames: &[Frame], rooms: &[Room], both: [Lodger; 2], keys: &mut Vec<Key>) {
    let (bodies, pieces) =
        (BodyPair { first: both[0].id.body, second: both[1].id.body }, [both[0].id.piece, both[1].id.piece]);
    let summaries = [&world.summaries[bodies.first], &world.summaries[bodies.second]];
    if bodies.first == bodies.second || !world.can_collide(bodies) {
        return;
    }
    if summaries[0].is_dynamic & summaries[1].is_dynamic {
        return keys.push(Key {
            bodies: [bodies.first as u32, bodies.second as u32],
            pieces: [pieces[0] as u16, pieces[1] as u16],
            part: 0,
        });
    }
    let Some(mover) = summaries.iter().position(|summary| summary.is_dynamic) else { return };
    let ground = both[1 - mover].id;
    let placed = Placed { piece: &world.bodies[ground.body].pieces[ground.piece], frame: &frames[ground.body] };
    if may_meet(placed, rooms[ground.body].travel(summaries[1 - mover], placed.frame.position), both[mover].bounds) {
        keys.extend(world.keys(bodies, pieces).map(Key::from));
    }
}

/// Whether a piece of the ground could reach into a room. Its own box says little if it is long and slanted.
fn may_meet(ground: Placed, travel: Bounds, room: &Bounds) -> bool {
    let reach = Bounds { min: room.min - travel.max, max: room.max - travel.min };
    let is_beyond = |face: usize| {
        let face = ground.face(face);
        face.normal.dot(&(reach.centre() - ground.frame.position - face.origin))
            > 0.5 * face.normal.abs().dot(&reach.size())
    };
    !(0..ground.piece.faces.len()).any(is_beyond)
}

impl Search {
    pub fn find_all(&mut self, world: &World, frames: &[Frame], layout: &mut Layout) {
        let Layout { rooms, reaches, patches, .. } = layout;
        rooms.clear();
        reaches.clear();
        patches.clear();
        rooms.extend(frames.iter().enumerate().map(|(body, frame)| reaches.add_room(world, body, frame)));
        reaches.strips.sort();
        threads::each(&mut self.found, frames.len() >= 2 * LEAST_IN_A_TILE, |part, found| {
            found.clear();
            reaches.strips.pairs(part, PARTS, |a, b| {
                add_keys(world, frames, rooms, [reaches.lodger(a), reaches.lodger(b)], found)
            });
        });
        self.sort_keys(frames.len());
    }

    /// By counting, for the first bodies, and then each one's few.
    fn sort_keys(&mut self, bodies: usize) {
        let Self { found, keys, starts } = self;
        starts.clear();
        starts.resize(bodies + 1, 0);
        found.iter().flatten().for_each(|key| starts[key.bodies[0] as usize] += 1);
        (1..=bodies).for_each(|body| starts[body] += starts[body - 1]);
        keys.resize(starts[bodies] as usize, Key::default());
        for key in found.iter().flatten() {
            starts[key.bodies[0] as usize] -= 1;
            keys[starts[key.bodies[0] as usize] as usize] = *key;
        }
        let mut stretches = Vec::new();
        let mut rest = &mut keys[..];
        for part in 0..PARTS {
            let starts = &starts[bodies * part / PARTS..=bodies * (part + 1) / PARTS];
            stretches.push((
                rest.split_off_mut(..(starts[starts.len() - 1] - starts[0]) as usize).unwrap_or_default(),
                starts,
            ));
        }
        threads::each(&mut stretches, bodies >= 2 * LEAST_IN_A_TILE, |_, (keys, starts)| {
            starts
                .windows(2)
                .for_each(|own| keys[(own[0] - starts[0]) as usize..(own[1] - starts[0]) as usize].sort_unstable());
        });
    }
}

/// Gives a few strays new rooms, and adds their new pairs to the seam. Says whether that will do instead of regrouping.
pub fn patch(world: &World, frames: &[Frame], crowd: &mut Crowd) -> bool {
    let strays = std::mem::take(&mut crowd.strays);
    if strays.is_empty()
        || (crowd.layout.patches.owners.len() + strays.len()) * MEMBERS_TO_A_STRAY > crowd.layout.members
    {
        return strays.is_empty();
    }
    let (layout, mut keys) = (Arc::make_mut(&mut crowd.layout), Vec::new());
    let first_new = layout.patches.owners.len();
    strays.into_iter().for_each(|body| layout.rooms[body] = layout.patches.add_room(world, body, &frames[body]));
    layout.patches.strips.sort();
    for own in (first_new..layout.patches.owners.len()).map(|item| layout.patches.lodger(item)) {
        for others in [&layout.reaches, &layout.patches] {
            others.strips.query(own.bounds, |other| {
                let other = others.lodger(other);
                add_keys(
                    world,
                    frames,
                    &layout.rooms,
                    if own.id < other.id { [own, other] } else { [other, own] },
                    &mut keys,
                );
            });
        }
    }
    let links_groups = |key: &Key| {
        let [a, b] = key.bodies.map(|body| body as usize);
        world.summaries[a].is_dynamic && world.summaries[b].is_dynamic && layout.groups[a] != layout.groups[b]
    };
    if keys.iter().any(links_groups) {
        return false;
    }
    let (seam, pairs) = (layout.tiles, &mut crowd.pairs);
    keys.sort_unstable();
    keys.dedup();
    keys.retain(|key| {
        let tile = (layout.slots_of(key, seam).into_iter().max().unwrap_or(0) as usize / layout.stride).min(seam);
        [tile, seam].iter().all(|&list| pairs[list].binary_search_by_key(key, |pair| pair.key).is_err())
    });
    merge(&mut pairs[seam], &keys, |key| {
        let mut pair = Pair::new(world, *key, None);
        pair.slots = layout.slots_of(key, seam);
        pair
    });
    true
}
