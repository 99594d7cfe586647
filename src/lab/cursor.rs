//! Instants of a run, and how to come back to one.

use super::{InputLog, Place, Runner};
use crate::physics::{Event, Moment, State, Stop};
use crate::scene::{Error, Scene};

/// An instant of a run.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Cursor {
    Time(f64),
    /// One side of an event, to the bit.
    Event {
        time: f64,
        step: u64,
        stop: Stop,
    },
}

impl Cursor {
    pub fn at_event(event: &Event, moment: Moment) -> Self {
        Self::Event { time: event.time, step: event.step, stop: Stop { offset: event.offset, moment } }
    }

    pub fn time(self) -> f64 {
        match self {
            Self::Time(time) | Self::Event { time, .. } => time,
        }
    }

    pub fn step(self, scene: &Scene) -> u64 {
        match self {
            Self::Time(time) => Place::of(time, scene).steps,
            Self::Event { step, .. } => step,
        }
    }
}

/// Takes a runner on to a cursor, replaying what the user did.
pub fn state_at(runner: &mut Runner, log: &InputLog, cursor: Cursor) -> Result<State, Error> {
    let (step, mut events) = (cursor.step(&runner.scene), Vec::new());
    loop {
        runner.inputs = log.at(runner.state.steps);
        if runner.state.steps >= step {
            break;
        }
        runner.step(&mut events)?;
        events.clear();
    }
    match cursor {
        Cursor::Time(time) => runner.state_at(time, &mut events, &mut Vec::new()),
        Cursor::Event { stop, .. } => runner.peek(stop, &mut events),
    }
}
