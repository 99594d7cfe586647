//! Lets the groups of a crowd fall asleep.

use super::{Layout, NONE};
use crate::geometry::Vec3;
use crate::physics::{Activity, Force, State, World};

/// A group falls asleep once it has been still for this long, in seconds.
const CALM_BEFORE_SLEEP: f32 = 1.0;

/// Marks the groups that have long been still under steady loads, and says whether there are any.
pub fn let_sleep(world: &World, state: &mut State, layout: &Layout) -> bool {
    let members = || {
        layout.bodies[..layout.tiles * layout.stride].iter().filter(|&&body| body != NONE).map(|&body| body as usize)
    };
    let mut is_restless = vec![false; layout.groups.len()];
    let mut stir = |body: usize| is_restless[layout.groups[body] as usize] = true;
    members().filter(|&body| state.crowd.calm[body] < CALM_BEFORE_SLEEP).for_each(&mut stir);
    layout
        .pushed
        .iter()
        .copied()
        .filter(|&body| !world.bodies[body].forces.iter().all(Force::is_steady))
        .for_each(&mut stir);
    if members().all(|body| is_restless[layout.groups[body] as usize]) {
        return false;
    }
    let is_driven =
        |bodies: [Option<usize>; 2]| bodies.into_iter().flatten().any(|body| world.summaries[body].is_driven);
    let pairs = state.crowd.pairs().map(|pair| (pair.key().bodies.both().map(Some), pair.belt != 0.0));
    let joints = layout
        .joints
        .iter()
        .map(|&joint| &world.joints[joint])
        .map(|joint| (joint.bodies, joint.motor().is_some_and(|motor| !motor.speed.is_constant())));
    for (bodies, _) in pairs.chain(joints).filter(|&(bodies, is_unsteady)| is_unsteady || is_driven(bodies)) {
        bodies.into_iter().flatten().for_each(|body| is_restless[layout.groups[body] as usize] = true);
    }
    let mut has_sleepers = false;
    for body in members().filter(|&body| !is_restless[layout.groups[body] as usize]) {
        (state.frames[body].velocity, state.accelerations[body]) = (Vec3::zeros(), Vec3::zeros());
        (state.activities[body], has_sleepers) = (Activity::Settled, true);
    }
    has_sleepers
}
