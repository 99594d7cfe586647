//! The path for islands that are too large or too costly to solve to tolerance.
//!
//! The laws are the `exact` model's, but contacts are found once per step and met by a fixed number
//! of sweeps, and events are placed at the step's end. Each substep is half a kick of the applied
//! loads, sweeps that keep the gaps closed, a drift, the other half kick, and sweeps that fix the
//! velocities.

mod constraint;

use super::ledger::Ledger;
use super::model::{Extent, Outcome, Slip, Task};
use super::{Activity, Event, EventKind, Fault, Moment, events};
use crate::geometry::Vec3;
use constraint::{Constraint, Mover};

const SUBSTEPS: usize = 4;
const GAP_SWEEPS: usize = 2;
const VELOCITY_SWEEPS: usize = 2;

/// Sweeps that find the forces a run starts with, so that a tall pile need not sink to find them.
/// Fewer are used if they would visit more than [`STARTING_WORK`] contacts.
const STARTING_SWEEPS: usize = 4000;
const STARTING_WORK: usize = 4_000_000;

pub fn advance(task: Task) -> Result<Outcome, Fault> {
    let mut out = Outcome::starting(&task, Activity::Approximate);
    let share = match task.extent {
        Extent::Until(stop) if stop.offset < task.world.settings.step => stop.offset / task.world.settings.step,
        Extent::Until(stop) if stop.moment == Moment::Before => 0.0,
        _ => 1.0,
    };
    let mut sweeper = Sweeper::new(task, &out);
    if task.extent == Extent::Start {
        sweeper.find_starting_forces()?;
    } else {
        for substep in 0..SUBSTEPS {
            sweeper.take_substep(substep)?;
        }
        sweeper.rebound();
    }
    sweeper.report(share, &mut out);
    Ok(out)
}

struct Sweeper<'a> {
    task: Task<'a>,
    movers: Vec<Mover>,
    constraints: Vec<Constraint>,
    substep: f64,
    ledger: Ledger,
}

impl<'a> Sweeper<'a> {
    fn new(task: Task<'a>, start: &Outcome) -> Self {
        let substep = task.world.settings.step / SUBSTEPS as f64;
        let mover = |(slot, frame): (usize, &crate::geometry::Frame)| Mover {
            velocity: frame.velocity,
            displacement: Vec3::zeros(),
            kick: Vec3::zeros(),
            inverse_mass: task.body(slot).inverse_mass,
        };
        let movers: Vec<Mover> = start.frames.iter().enumerate().map(mover).collect();
        let constraints =
            task.island.pairs.iter().filter_map(|pair| Constraint::new(&task, pair, start, &movers, substep)).collect();
        Self { task, movers, constraints, substep, ledger: Ledger::default() }
    }

    /// Half a substep of the applied loads, with the first guess at the contacts' answer to them.
    fn kick(&mut self, offset: f64) -> Result<(), Fault> {
        let frames = self.task.starting_frames();
        for (slot, (mover, start)) in self.movers[..self.task.island.moving].iter_mut().zip(frames).enumerate() {
            let is_pushed = !self.task.body(slot).forces.is_empty() || self.task.inputs.grab.is_some();
            let frame = if is_pushed { start.displaced(mover.displacement, mover.velocity) } else { start };
            let applied = self.task.applied(slot, &frame, offset, offset)?;
            mover.kick = applied.acceleration * (0.5 * self.substep);
            mover.velocity += mover.kick;
            self.ledger += applied.power * (0.5 * self.substep);
        }
        self.constraints.iter_mut().for_each(|constraint| constraint.warm_start(&mut self.movers));
        Ok(())
    }

    fn take_substep(&mut self, index: usize) -> Result<(), Fault> {
        let offset = index as f64 * self.substep;
        self.constraints.iter_mut().for_each(|constraint| constraint.begin_substep(&self.movers));
        self.kick(offset)?;
        for _ in 0..GAP_SWEEPS {
            self.constraints.iter_mut().for_each(|constraint| constraint.sweep(&mut self.movers, self.substep));
        }
        self.movers.iter_mut().for_each(|mover| mover.displacement += mover.velocity * self.substep);
        for constraint in &mut self.constraints {
            constraint.note_halfway(&self.movers);
            self.ledger.impact -= constraint.mend(&mut self.movers, self.substep, self.task.world.settings.gravity);
        }
        self.kick(offset + self.substep)?;
        for _ in 0..VELOCITY_SWEEPS {
            self.constraints.iter_mut().for_each(|constraint| constraint.sweep(&mut self.movers, self.substep));
        }
        for constraint in &mut self.constraints {
            self.ledger += constraint.end_substep(&self.movers, self.substep);
        }
        Ok(())
    }

    /// Solves for the forces on bodies held still, and leaves their velocities alone.
    fn find_starting_forces(&mut self) -> Result<(), Fault> {
        let moving = self.movers.clone();
        self.constraints.retain(|constraint| constraint.is_resting(&moving));
        self.movers.iter_mut().for_each(|mover| mover.velocity = Vec3::zeros());
        self.kick(0.0)?;
        self.kick(0.0)?;
        for _ in 0..STARTING_SWEEPS.min(STARTING_WORK / self.constraints.len().max(1)) {
            self.constraints.iter_mut().for_each(|constraint| constraint.sweep(&mut self.movers, self.substep));
        }
        self.constraints.iter_mut().for_each(Constraint::keep_as_first_guess);
        self.movers = moving;
        self.ledger = Ledger::default();
        Ok(())
    }

    fn rebound(&mut self) {
        let rest_speed = self.task.world.settings.rest_speed;
        for constraint in &mut self.constraints {
            self.ledger.impact += constraint.rebound(&mut self.movers, rest_speed);
        }
    }

    /// Writes out the state a `share` of the way through the step.
    fn report(&self, share: f64, out: &mut Outcome) {
        let (task, step) = (&self.task, self.task.world.settings.step);
        for (slot, mover) in self.movers[..task.island.moving].iter().enumerate() {
            let start = out.frames[slot];
            let end = start.displaced(mover.displacement, mover.velocity);
            out.accelerations[slot] = (end.velocity - start.velocity) / step;
            out.strays[slot] = task.stray(slot, &end, step);
            out.frames[slot] = if share == 1.0 { end } else { start.blended(&end, share) };
        }
        out.ledger = self.ledger * share;
        let slipped = self.constraints.iter().filter(|constraint| constraint.slip_distance > 0.0);
        out.slips = slipped
            .map(|constraint| Slip { pair: constraint.key.bodies, distance: constraint.slip_distance * share })
            .collect();
        if share < 1.0 {
            return;
        }
        let contacts: Vec<_> =
            self.constraints.iter().filter_map(|constraint| constraint.contact(&self.movers, self.substep)).collect();
        if task.extent != Extent::Start {
            for constraints in self.constraints.chunk_by(|a, b| a.key.bodies == b.key.bodies) {
                if let Some(impact) = constraints.iter().find_map(|constraint| constraint.impact(task, &self.movers)) {
                    let event = task.event(step, EventKind::Impact, constraints[0].key.bodies);
                    out.events.push(Event { impact: Some(Box::new(impact)), ..event });
                }
            }
            events::compare(&out.contacts, &contacts, |kind, pair| out.events.push(task.event(step, kind, pair)));
        }
        out.contacts = contacts;
    }
}
