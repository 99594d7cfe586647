//! Finds bodies that lie inside each other, and parts them before a run.

use super::nearness::near_pairs;
use super::{BodyPair, World};
use crate::geometry::{Frame, Vec3};

/// Pairs looked at before giving up on bodies that have no room to part.
const MOST_WORK: usize = 2_000_000;

/// Sweeps over one list of neighbours before the list is made again.
const SWEEPS: usize = 20;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Overlap {
    pub pair: BodyPair,
    pub depth: f64,
}

/// Each pair that overlaps, of which at least one body moves.
pub fn overlaps(world: &World, frames: &[Frame]) -> Vec<Overlap> {
    let keys = near_pairs(world, frames, &|_| 0.0);
    let deepest = keys.chunk_by(|a, b| a.bodies == b.bodies).map(|keys| Overlap {
        pair: keys[0].bodies,
        depth: keys.iter().map(|&key| -world.pieces_among(key, frames).separation()).fold(0.0, f64::max),
    });
    deepest.filter(|overlap| overlap.depth > 0.0).collect()
}

/// Shifts bodies until none overlap. They keep their angles and velocities, and give way alike
/// whatever their masses, which is far quicker when those differ.
pub fn move_apart(world: &World, frames: &mut [Frame]) {
    let is_dynamic = |body: usize| world.bodies[body].is_dynamic();
    let leeway = |body: usize| if is_dynamic(body) { 0.01 * world.bodies[body].radius } else { 0.0 };
    let mut work = 0;
    while work < MOST_WORK {
        let keys = near_pairs(world, frames, &leeway);
        for sweep in 0..SWEEPS {
            let mut has_moved = false;
            for &key in &keys {
                let pieces = world.pieces_among(key, frames);
                let manifold = pieces.manifold(-0.25 * pieces.tolerance, &|_, _| None);
                let Some(normal) = manifold.features.first().map(|&feature| pieces.touch(feature).normal) else {
                    continue;
                };
                let movers = key.bodies.both().into_iter().filter(|&body| is_dynamic(body)).count();
                let shift: Vec3 = (normal * (-manifold.separation / movers as f64)).push(0.0);
                for (body, shift) in [(key.bodies.first, shift), (key.bodies.second, -shift)] {
                    if is_dynamic(body) {
                        frames[body] = frames[body].displaced(shift, frames[body].velocity);
                    }
                }
                has_moved = true;
            }
            work += keys.len();
            if !has_moved && sweep == 0 {
                return;
            }
            if !has_moved || work >= MOST_WORK {
                break;
            }
        }
        work += frames.len();
    }
}
