//! One step of the whole world: find the islands, solve each, and gather the results.

use super::island::{Island, islands, near_pairs};
use super::model::{Extent, Outcome, Task};
use super::{
    Activity, Event, Fault, Inputs, Model, State, Stop, World, approximate, assemble, exact, heuristic, overlap, spring,
};
use crate::geometry::Vec3;

/// Times that a step is tried again because an impact sent a body toward new neighbours. Each try
/// reaches at least one body further along a chain.
const MOST_TRIES: usize = 64;

/// Times that undoing overlaps and closing joints take turns at the start.
const MOST_FITTINGS: usize = 8;

/// Steps worlds. It holds only scratch memory, so results never depend on which one is used.
#[derive(Clone, Default)]
pub struct Stepper {
    workspace: exact::Workspace,
}

/// An island, and what became of it unless it slept.
struct Solved {
    island: Island,
    outcome: Option<Outcome>,
}

impl Stepper {
    /// The state at time 0, with overlaps undone and the contact forces found.
    pub fn start(&mut self, world: &World) -> Result<State, Fault> {
        let mut frames: Vec<_> = world.bodies.iter().map(|body| body.start).collect();
        assemble(world, &mut frames);
        for _ in 0..MOST_FITTINGS {
            overlap::move_apart(world, &mut frames);
            if !assemble(world, &mut frames) {
                break;
            }
        }
        let mut state = State::with_frames(world, frames);
        let (inputs, leeways) = (Inputs::default(), first_leeways(world, &state));
        let islands = islands(world, &near_pairs(world, &state.frames, &leeways, 0.0));
        let solved = self.solve_all(world, &state, &inputs, islands, Extent::Start)?;
        gather(world, &mut state, solved, &mut Vec::new())?;
        drive(world, &mut state, 0.0)?;
        Ok(state)
    }

    /// Takes one whole step, and appends its events in order of time.
    pub fn step(
        &mut self,
        world: &World,
        state: &mut State,
        inputs: &Inputs,
        events: &mut Vec<Event>,
    ) -> Result<(), Fault> {
        let solved = self.solve_step(world, state, inputs)?;
        gather(world, state, solved, events)?;
        drive(world, state, world.settings.step)?;
        state.steps += 1;
        state.time = state.steps as f64 * world.settings.step;
        Ok(())
    }

    /// The state part-way through the next step, on the very path that [`Stepper::step`] takes. It is
    /// for looking at, not for stepping on from.
    pub fn peek(
        &mut self,
        world: &World,
        state: &State,
        inputs: &Inputs,
        stop: Stop,
        events: &mut Vec<Event>,
    ) -> Result<State, Fault> {
        // A formula may fail later in the step than the stop; the islands can then only be guessed.
        let islands = match self.solve_step(world, state, inputs) {
            Ok(solved) => solved.into_iter().map(|solved| solved.island).collect(),
            Err(_) => {
                islands(world, &near_pairs(world, &state.frames, &first_leeways(world, state), world.settings.step))
            }
        };
        let solved = self.solve_all(world, state, inputs, islands, Extent::Until(stop))?;
        let mut seen = state.clone();
        gather(world, &mut seen, solved, events)?;
        drive(world, &mut seen, stop.offset)?;
        seen.time += stop.offset;
        Ok(seen)
    }

    /// Islands are drawn round where bodies are expected to go. If one goes further, they are drawn
    /// again, and those that changed are solved again.
    fn solve_step(&mut self, world: &World, state: &State, inputs: &Inputs) -> Result<Vec<Solved>, Fault> {
        let mut leeways = first_leeways(world, state);
        let mut solved: Vec<Solved> = Vec::new();
        for _ in 0..MOST_TRIES {
            let mut earlier = std::mem::take(&mut solved).into_iter().peekable();
            for island in islands(world, &near_pairs(world, &state.frames, &leeways, world.settings.step)) {
                while earlier.next_if(|old| old.island.bodies[0] < island.bodies[0]).is_some() {}
                solved.push(match earlier.next_if(|old| old.island == island) {
                    Some(unchanged) => unchanged,
                    None => self.solve_island(world, state, inputs, island, Extent::Whole)?,
                });
            }
            if !widen_leeways(world, &solved, &mut leeways) {
                return Ok(solved);
            }
        }
        for outcome in solved.iter_mut().filter_map(|solved| solved.outcome.as_mut()) {
            outcome.activity = Activity::Approximate;
        }
        Ok(solved)
    }

    fn solve_all(
        &mut self,
        world: &World,
        state: &State,
        inputs: &Inputs,
        islands: Vec<Island>,
        extent: Extent,
    ) -> Result<Vec<Solved>, Fault> {
        islands.into_iter().map(|island| self.solve_island(world, state, inputs, island, extent)).collect()
    }

    fn solve_island(
        &mut self,
        world: &World,
        state: &State,
        inputs: &Inputs,
        island: Island,
        extent: Extent,
    ) -> Result<Solved, Fault> {
        let task = Task { world, state, inputs, island: &island, extent };
        let is_asleep = island.bodies[..island.moving].iter().all(|&body| state.activities[body] == Activity::Asleep);
        if is_asleep && task.is_steady() {
            return Ok(Solved { island, outcome: None });
        }
        let outcome = match world.settings.model {
            Model::Exact if island.moving > world.settings.exact_limit => approximate::advance(task)?,
            Model::Exact => {
                exact::advance(task, &mut self.workspace)?.map_or_else(|| approximate::advance(task), Ok)?
            }
            Model::Heuristic => heuristic::advance(task)?,
            Model::Spring => spring::advance(task)?,
        };
        Ok(Solved { island, outcome: Some(outcome) })
    }
}

/// Takes the driven bodies `offset` on from the state's time.
fn drive(world: &World, state: &mut State, offset: f64) -> Result<(), Fault> {
    for (body, drive) in world.driven.iter().filter_map(|&body| Some((body, world.bodies[body].drive.as_ref()?))) {
        state.frames[body] = drive.frame(&state.frames[body], state.time, offset)?;
        state.accelerations[body] = drive.acceleration(state.time + offset)?;
    }
    Ok(())
}

/// How far each body is expected to stray from coasting in one step, generously.
fn first_leeways(world: &World, state: &State) -> Vec<f64> {
    let (step, gravity) = (world.settings.step, world.settings.gravity.norm());
    let of_body = |(index, body): (usize, &super::Body)| {
        if let Some(drive) = &body.drive {
            let velocities =
                [0.0, 0.21, 0.57, 1.0].into_iter().filter_map(|share| drive.velocity(state.time + share * step).ok());
            let stray = |velocity: Vec3| {
                (velocity - state.frames[index].velocity).xy().norm() + body.turning_radius * velocity.z.abs()
            };
            return 1.5 * step * velocities.map(stray).fold(0.0, f64::max);
        }
        if !body.is_dynamic() {
            return 0.0;
        }
        let acceleration = gravity.max(body.fastest_point(state.accelerations[index]));
        let turn = (1.25 * state.frames[index].spin().abs() * step).min(2.0);
        (0.75 * acceleration * step * step).min(body.radius) + body.turning_radius * turn + 1e-3 * body.radius.min(1.0)
    };
    world.bodies.iter().enumerate().map(of_body).collect()
}

/// Says whether any body outran its leeway, and gives those more.
fn widen_leeways(world: &World, solved: &[Solved], leeways: &mut [f64]) -> bool {
    let mut has_widened = false;
    for Solved { island, outcome } in solved {
        let Some(outcome) = outcome else { continue };
        for (&body, &stray) in island.bodies.iter().zip(&outcome.strays) {
            // Sweeps mend small overlaps by themselves, and a large island is costly to repeat.
            let is_swept = island.moving > world.settings.exact_limit || world.settings.model != Model::Exact;
            let forgiven = if is_swept { 0.1 * world.bodies[body].radius } else { 0.0 };
            if stray > leeways[body] + forgiven {
                leeways[body] = 1.5 * stray;
                has_widened = true;
            }
        }
    }
    has_widened
}

fn gather(world: &World, state: &mut State, solved: Vec<Solved>, events: &mut Vec<Event>) -> Result<(), Fault> {
    for Solved { island, outcome } in &solved {
        let mut frames = outcome.iter().flat_map(|outcome| &outcome.frames);
        let is_finite = |frame: &crate::geometry::Frame| {
            (frame.position.norm_squared() + frame.velocity.norm_squared()).is_finite()
        };
        if let Some(slot) = frames.position(|frame| !is_finite(frame)) {
            return Err(Fault::Overflow { body: island.bodies[slot], time: state.time });
        }
    }
    let first_event = events.len();
    let mut is_solved = vec![false; world.bodies.len()];
    let mut contacts = Vec::with_capacity(state.contacts.len());
    for Solved { island, outcome } in solved {
        let Some(outcome) = outcome else { continue };
        for (slot, &body) in island.bodies[..island.moving].iter().enumerate() {
            state.frames[body] = outcome.frames[slot];
            state.accelerations[body] = outcome.accelerations[slot];
            state.activities[body] = outcome.activity;
            is_solved[body] = true;
        }
        for slip in outcome.slips {
            let tally = state.tallies.entry(slip.pair).or_default();
            tally.slip_distance += slip.distance;
            if tally.first_slip == 0.0 {
                tally.first_slip = slip.direction;
            }
        }
        island.joints.iter().zip(outcome.joints).for_each(|(link, loads)| state.joints[link.joint].loads = loads);
        state.ledger += outcome.ledger;
        contacts.extend(outcome.contacts);
        events.extend(outcome.events);
    }
    contacts.extend(
        state.contacts.drain(..).filter(|contact| !contact.key.bodies.both().iter().any(|&body| is_solved[body])),
    );
    contacts.sort_by_key(|contact| contact.key);
    state.contacts = contacts;
    events[first_event..].sort_by(|a, b| a.offset.total_cmp(&b.offset).then((a.kind, a.pair).cmp(&(b.kind, b.pair))));
    events[first_event..].iter().for_each(|event| state.count(event));
    Ok(())
}
