//! Finds out when a drive asks the impossible. No finite force would do, so the run cannot go on.

use super::joint::Hold;
use super::model::{Outcome, Task};
use super::{Activity, Contact, Fault};

/// A constraint that gives way at more than this share of the drive's speed is not being met at all.
const GIVING_WAY: f64 = 0.1;
/// No impact needs more than this many times the force that would stop the whole island within a step.
const BEYOND_IMPACTS: f64 = 16.0;

/// A joint that has come apart by this share of its size.
const TORN: f64 = 0.25;

/// How fast a constraint gives way, and under what force.
struct Failure {
    speed: f64,
    force: f64,
    slots: [usize; 2],
}

pub fn check(task: &Task, outcome: &Outcome) -> Result<(), Fault> {
    if outcome.activity != Activity::Approximate
        && (task.island.joints.is_empty() || task.driven_slots().next().is_none())
    {
        return Ok(());
    }
    let (island, step) = (task.island, task.world.settings.step);
    let (mut frames, mut drive) = (outcome.frames.clone(), 0.0_f64);
    for slot in task.driven_slots() {
        frames[slot] = task.driven_frame(slot, step)?;
        drive = drive.max(task.body(slot).fastest_point(frames[slot].velocity));
    }
    let mut failures = Vec::new();
    for (index, link) in island.joints.iter().enumerate() {
        for (row, load) in task.joint_rows(index, &frames, step)?.into_iter().zip(outcome.joints[index]) {
            let speed = row.speed(link.slots.map(|slot| &frames[slot]));
            let failure = match row.hold {
                Hold::Tie | Hold::Motor { limit: f64::INFINITY } => speed.abs(),
                Hold::Rope if row.gap < 0.0 => -speed,
                _ => continue,
            };
            drive = drive.max(row.drive.abs());
            // Rows that flatly contradict each other are left with no force at all.
            let is_torn = row.gap.abs() > TORN * task.world.joints[link.joint].size;
            failures.push(Failure {
                speed: failure,
                force: if is_torn { f64::INFINITY } else { load.force.abs() },
                slots: link.slots,
            });
        }
    }
    for (pair, contact) in
        island.pairs.iter().filter_map(|pair| Some((pair, Contact::find(&outcome.contacts, pair.key)?)))
    {
        let pieces = task.pieces(pair, &frames);
        for touch in contact.points.iter().map(|point| pieces.touch(point.feature)) {
            let velocity =
                pieces.first.frame.velocity_at(touch.arms[0]) - pieces.second.frame.velocity_at(touch.arms[1]);
            failures.push(Failure {
                speed: -velocity.dot(&touch.normal),
                force: contact.normal_force(),
                slots: pair.slots,
            });
        }
    }
    let speeds = task
        .starting_frames()
        .take(island.moving)
        .enumerate()
        .map(|(slot, frame)| task.body(slot).fastest_point(frame.velocity));
    let fastest = speeds.fold(drive, f64::max) + task.world.settings.gravity.norm() * step;
    let most_force =
        BEYOND_IMPACTS * (0..island.moving).map(|slot| task.body(slot).mass.x).sum::<f64>() * fastest / step;
    let jam =
        failures.iter().find(|failure| drive > 0.0 && failure.speed > GIVING_WAY * drive && failure.force > most_force);
    jam.map_or(Ok(()), |jam| {
        Err(Fault::Jam { body: island.bodies[jam.slots[0].min(jam.slots[1])], time: task.state.time })
    })
}
