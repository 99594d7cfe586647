//! Cuts a crowd into tiles of equal size, with as little seam between them as is quick to find.

use super::pair::Key;
use super::{Layout, NONE};
use crate::geometry::{Bounds, Frame};
use crate::physics::World;

/// A crowd is cut in two for as long as that leaves this many bodies in each tile.
pub const LEAST_IN_A_TILE: usize = 900;
pub const MOST_TILES: usize = 16;

pub fn cut(members: &[u32], world: &World, frames: &[Frame], layout: &mut Layout) {
    layout.tiles = 1 << (layout.members / LEAST_IN_A_TILE).clamp(1, MOST_TILES).ilog2();
    layout.stride = 1 + layout.members.div_ceil(layout.tiles);
    layout.slots.clear();
    layout.slots.resize(frames.len(), NONE);
    let mut places: Vec<Place> =
        members.iter().map(|&body| Place { position: frames[body as usize].position.cast().into(), body }).collect();
    halve(&mut places, 0..layout.tiles as u32, &mut layout.slots);

    layout.bodies.clear();
    layout.bodies.resize(layout.tiles * layout.stride, NONE);
    let mut last: [usize; MOST_TILES] = std::array::from_fn(|tile| tile * layout.stride);
    for &body in members {
        let slot = &mut last[layout.slots[body as usize] as usize];
        *slot += 1;
        (layout.slots[body as usize], layout.bodies[*slot]) = (*slot as u32, body);
    }
    for &body in &world.driven {
        layout.slots[body] = layout.bodies.len() as u32;
        layout.bodies.push(body as u32);
    }
}

/// Where a body's pairs are kept.
#[derive(Clone, Copy, PartialEq)]
pub enum Home {
    Tile(u8),
    Driven,
    Outside,
}

impl Layout {
    /// By body.
    pub fn homes(&self) -> Vec<Home> {
        let mut homes = vec![Home::Outside; self.slots.len()];
        let (members, driven) = self.bodies.split_at(self.tiles * self.stride);
        for (tile, bodies) in members.chunks(self.stride.max(1)).enumerate() {
            bodies.iter().filter(|&&body| body != NONE).for_each(|&body| homes[body as usize] = Home::Tile(tile as u8));
        }
        driven.iter().for_each(|&body| homes[body as usize] = Home::Driven);
        homes
    }
}

/// The list that a pair is in, if it has a member.
#[inline]
pub fn list_of(homes: &[Home], seam: usize, key: &Key) -> Option<usize> {
    match [*homes.get(key.bodies[0] as usize)?, *homes.get(key.bodies[1] as usize)?] {
        [Home::Tile(a), Home::Tile(b)] if a == b => Some(a.into()),
        [Home::Tile(tile), Home::Outside] | [Home::Outside, Home::Tile(tile)] => Some(tile.into()),
        [Home::Tile(_), _] | [_, Home::Tile(_)] => Some(seam),
        _ => None,
    }
}

struct Place {
    position: [f32; 2],
    body: u32,
}

/// Cuts across the longer side, again and again, and notes each body's tile.
fn halve(places: &mut [Place], tiles: std::ops::Range<u32>, tile_of: &mut [u32]) {
    if tiles.len() == 1 {
        return places.iter().for_each(|place| tile_of[place.body as usize] = tiles.start);
    }
    let sample = places.iter().step_by(17).map(|place| place.position.map(f64::from).into());
    let (size, half) = (Bounds::around(sample).size(), places.len() / 2);
    let axis = usize::from(size.y > size.x);
    places.select_nth_unstable_by(half, |a, b| a.position[axis].total_cmp(&b.position[axis]).then(a.body.cmp(&b.body)));
    let ((low, high), middle) = (places.split_at_mut(half), tiles.start.midpoint(tiles.end));
    halve(low, tiles.start..middle, tile_of);
    halve(high, middle..tiles.end, tile_of);
}
