//! Splits the world into islands: moving bodies that are joined or touch, or could within the step.

use std::cmp::Ordering;

use super::contact::PairKey;
use super::{BodyPair, World};
use crate::geometry::{Bounds, Frame, Placed, Side, Vec2, overlapping_bounds};

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Pair {
    pub key: PairKey,
    /// Where its two bodies are in [`Island::bodies`].
    pub slots: [usize; 2],
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Link {
    pub joint: usize,
    /// The world's slot is the one after the last body's.
    pub slots: [usize; 2],
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Island {
    /// The moving bodies in order, then the others that they may touch.
    pub bodies: Vec<usize>,
    pub moving: usize,
    /// Sorted by key.
    pub pairs: Vec<Pair>,
    pub joints: Vec<Link>,
}

impl Island {
    /// If a piece other than those of `pair` comes `within` a distance of a place: the one of the pair
    /// that it moves along with, as the tiles of a floor do.
    pub fn neighbour_at(&self, world: &World, frames: &[Frame], pair: &Pair, place: Vec2, within: f64) -> Option<Side> {
        let nearby = self.pairs.iter().filter(|other| pair.slots.iter().any(|slot| other.slots.contains(slot)));
        let (slot, _) = nearby.flat_map(|other| [0, 1].map(|side| (other.slots[side], other.key.pieces[side]))).find(
            |&(slot, piece)| {
                let is_own = (0..2).any(|own| pair.slots[own] == slot && pair.key.pieces[own] == piece);
                let piece = &world.bodies[self.bodies[slot]].pieces[piece];
                !is_own && Placed { piece, frame: &frames[slot] }.distance_to(place) < within
            },
        )?;
        let unlikeness = |own: usize| {
            (
                own != slot,
                (own < self.moving) != (slot < self.moving),
                (frames[own].velocity - frames[slot].velocity).norm(),
            )
        };
        match unlikeness(pair.slots[0]).partial_cmp(&unlikeness(pair.slots[1]))? {
            Ordering::Less => Some(Side::First),
            Ordering::Greater => Some(Side::Second),
            Ordering::Equal => None,
        }
    }
}

/// The pairs of pieces that could touch within `duration`, if each body coasts and keeps within its
/// `leeway` of that path. Sorted.
pub fn near_pairs(world: &World, frames: &[Frame], leeways: &[f64], duration: f64) -> Vec<PairKey> {
    let (mut bounds, mut owners) = (Vec::<Bounds>::with_capacity(frames.len()), Vec::with_capacity(frames.len()));
    for (index, (body, frame)) in world.bodies.iter().zip(frames).enumerate() {
        for (piece, placed) in body.placed(frame).enumerate() {
            bounds.push(placed.bounds().swept(frame.velocity.xy() * duration).padded(leeways[index]));
            owners.push((index, piece));
        }
    }
    let mut pairs = Vec::new();
    overlapping_bounds(
        &bounds,
        |item| world.bodies[owners[item].0].is_dynamic(),
        |a, b| {
            let ((first, first_piece), (second, second_piece)) = (owners[a], owners[b]);

            let closing = (frames[first].velocity - frames[second].velocity).xy().norm() * duration;
            let reach = closing + leeways[first] + leeways[second];
            if first != second && world.can_collide(BodyPair { first, second }) {
                let keys = world.keys(BodyPair { first, second }, [first_piece, second_piece]);
                pairs.extend(keys.filter(|&key| world.pieces_among(key, frames).separation() <= reach));
            }
        },
    );
    pairs.sort_unstable();
    pairs
}

fn root(parents: &mut [usize], mut body: usize) -> usize {
    while parents[body] != body {
        parents[body] = parents[parents[body]];
        body = parents[body];
    }
    body
}

/// Every dynamic body ends up in exactly one island. They are in the order of their first bodies.
pub fn islands(world: &World, pairs: &[PairKey]) -> Vec<Island> {
    let is_dynamic = |body: usize| world.bodies[body].is_dynamic();
    let mut parents: Vec<usize> = (0..world.bodies.len()).collect();
    let joined = world.joints.iter().filter_map(|joint| Some([joint.bodies[0]?, joint.bodies[1]?]));
    for both in
        pairs.iter().map(|key| key.bodies.both()).chain(joined).filter(|both| both.iter().copied().all(is_dynamic))
    {
        let [a, b] = both.map(|body| root(&mut parents, body));
        parents[a.max(b)] = a.min(b);
    }
    let mut islands: Vec<Island> = Vec::new();
    let (mut homes, mut slots) = (vec![0; parents.len()], vec![0; parents.len()]);
    for body in (0..parents.len()).filter(|&body| is_dynamic(body)) {
        let first = root(&mut parents, body);
        if first == body {
            homes[body] = islands.len();
            islands.push(Island::default());
        }
        homes[body] = homes[first];
        let island = &mut islands[homes[body]];
        slots[body] = island.moving;
        island.bodies.push(body);
        island.moving += 1;
    }
    for &key in pairs {
        let mover = if is_dynamic(key.bodies.first) { key.bodies.first } else { key.bodies.second };
        islands[homes[mover]].pairs.push(Pair { key, slots: [0, 0] });
    }
    for (joint, bodies) in world.joints.iter().map(|joint| joint.bodies).enumerate() {
        let mover = bodies.into_iter().flatten().find(|&body| is_dynamic(body));
        mover.into_iter().for_each(|mover| islands[homes[mover]].joints.push(Link { joint, slots: [0, 0] }));
    }
    for Island { bodies, pairs, joints, .. } in &mut islands {
        let mut slot_of = |body: usize| {
            if bodies.get(slots[body]) != Some(&body) {
                slots[body] = bodies.len();
                bodies.push(body);
            }
            slots[body]
        };
        pairs.iter_mut().for_each(|pair| pair.slots = pair.key.bodies.both().map(&mut slot_of));
        joints.iter_mut().for_each(|link| {
            link.slots = world.joints[link.joint].bodies.map(|body| body.map_or(usize::MAX, &mut slot_of))
        });
        joints.iter_mut().flat_map(|link| &mut link.slots).for_each(|slot| *slot = bodies.len().min(*slot));
    }
    islands
}
