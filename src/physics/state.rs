//! Everything that changes during a run.

use std::collections::BTreeMap;

use super::ledger::Ledger;
use super::{BodyPair, Contact, Energy, Event, EventKind, JointState, World, misfit};
use crate::geometry::{Frame, Vec3, cross};

/// How a body was last stepped.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Activity {
    /// By the scene's model, in full.
    Exact,
    Approximate,
    /// At rest under balanced, steady forces, so that solving it again would change nothing.
    Asleep,
}

/// What a pair has been through so far.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Tally {
    pub slip_distance: f64,
    /// The direction of its first slip, or 0.
    pub first_slip: f64,
    pub impacts: u64,
    pub slips: u64,
    pub liftoffs: u64,
    /// Of the latest impact.
    pub normal_impulse: f64,
    pub friction_impulse: f64,
}

#[derive(Clone, Debug, PartialEq)]
pub struct State {
    /// Whole steps taken.
    pub steps: u64,
    pub time: f64,
    pub frames: Vec<Frame>,
    pub accelerations: Vec<Vec3>,
    pub activities: Vec<Activity>,
    /// Sorted by key.
    pub contacts: Vec<Contact>,
    pub joints: Vec<JointState>,
    pub tallies: BTreeMap<BodyPair, Tally>,
    pub impacts: u64,
    pub ledger: Ledger,
    pub starting_energy: f64,
}

impl State {
    pub(super) fn with_frames(world: &World, frames: Vec<Frame>) -> Self {
        Self {
            steps: 0,
            time: 0.0,
            accelerations: vec![Vec3::zeros(); frames.len()],
            activities: vec![Activity::Exact; frames.len()],
            contacts: Vec::new(),
            joints: world
                .joints
                .iter()
                .map(|joint| JointState { offsets: misfit(joint, &frames), ..JointState::default() })
                .collect(),
            tallies: BTreeMap::new(),
            impacts: 0,
            ledger: Ledger::default(),
            starting_energy: Energy::of(world, &frames).mechanical(),
            frames,
        }
    }

    pub(super) fn count(&mut self, event: &Event) {
        let tally = self.tallies.entry(event.pair).or_default();
        match event.kind {
            EventKind::Impact => {
                tally.impacts += 1;
                self.impacts += 1;
            }
            EventKind::Slip => tally.slips += 1,
            EventKind::Liftoff => tally.liftoffs += 1,
            EventKind::Stick | EventKind::Pivot => {}
        }
        if let Some(impact) = &event.impact {
            tally.normal_impulse = impact.impulse().dot(&impact.normal).abs();
            tally.friction_impulse = cross(impact.normal, impact.impulse()).abs();
        }
    }

    /// What the ledger fails to account for.
    pub fn energy_error(&self, world: &World) -> f64 {
        let Ledger { friction, impact, damping, work } = self.ledger;
        (Energy::of(world, &self.frames).mechanical() - self.starting_energy) + friction + impact + damping - work
    }

    /// Linear momentum, and angular momentum about the origin.
    pub fn momentum(&self, world: &World) -> Vec3 {
        let of_body = |(body, frame): (&super::Body, &Frame)| {
            let own = body.mass.component_mul(&frame.velocity);
            own + Vec3::z() * cross(frame.position, own.xy())
        };
        world.bodies.iter().zip(&self.frames).map(of_body).sum()
    }

    pub fn approximate_bodies(&self) -> usize {
        self.activities.iter().filter(|&&activity| activity == Activity::Approximate).count()
    }

    /// Roughly the bytes that a copy takes.
    pub fn footprint(&self) -> usize {
        size_of::<Self>()
            + self.frames.len() * (size_of::<Frame>() + size_of::<Vec3>() + size_of::<Activity>())
            + self.contacts.len() * size_of::<Contact>()
            + self.joints.len() * size_of::<JointState>()
            + 2 * self.tallies.len() * size_of::<(BodyPair, Tally)>()
    }
}
