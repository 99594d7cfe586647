//! The crowd's bodies during a step, by slot.
//!
//! Places run half a substep ahead of velocities, so that a steady force gives the exact parabola.

use super::lanes::Motion;
use crate::geometry::Vec3;

pub fn narrowed(vector: Vec3) -> Motion {
    [vector.x as f32, vector.y as f32, vector.z as f32, 0.0]
}

#[inline]
pub fn widened(motion: Motion) -> Vec3 {
    Vec3::new(motion[0].into(), motion[1].into(), motion[2].into())
}

/// What each body has: a list of motions, or a borrowed stretch of one.
#[derive(Default)]
pub struct Columns<T> {
    pub velocities: T,
    /// What the applied loads add in a substep.
    pub kicks: T,
    /// What the contacts added in the last substep, which is the first guess for the next.
    pub guesses: T,
    /// The velocities without the contacts' part of this substep.
    pub unloaded: T,
    /// The velocities summed over the substeps.
    pub travels: T,
    /// What mending overlaps adds to the places.
    pub shifts: T,
}

pub type Movers = Columns<Vec<Motion>>;
pub type Stretch<'a> = Columns<&'a mut [Motion]>;

impl<T> Columns<T> {
    fn map<'a, U>(&'a mut self, mut change: impl FnMut(&'a mut T) -> U) -> Columns<U> {
        let Self { velocities, kicks, guesses, unloaded, travels, shifts } = self;
        Columns {
            velocities: change(velocities),
            kicks: change(kicks),
            guesses: change(guesses),
            unloaded: change(unloaded),
            travels: change(travels),
            shifts: change(shifts),
        }
    }
}

impl Movers {
    /// All of them, at first with whatever an earlier step left.
    pub fn stretch(&mut self, slots: usize) -> Stretch<'_> {
        self.map(|column| {
            column.resize(slots, [0.0; 4]);
            &mut column[..]
        })
    }
}

/// Runs `change` over every number of two columns.
#[inline]
fn zip(own: &mut [Motion], other: &[Motion], change: impl Fn(f32, f32) -> f32) {
    own.as_flattened_mut().iter_mut().zip(other.as_flattened()).for_each(|(own, other)| *own = change(*own, *other));
}

impl Stretch<'_> {
    /// One for each tile, and then one for the driven bodies.
    pub fn split(&mut self, stride: usize, tiles: usize) -> impl Iterator<Item = Stretch<'_>> {
        let mut rest = self.map(|column| &mut **column);
        (0..=tiles).map(move |tile| {
            let count = if tile < tiles { stride } else { rest.velocities.len() };
            rest.map(|column| column.split_off_mut(..count).unwrap_or_default())
        })
    }

    /// Once the velocities and the kicks are in.
    pub fn begin_step(&mut self) {
        self.guesses.fill([0.0; 4]);
        self.shifts.fill([0.0; 4]);
        zip(self.travels, self.velocities, |_, velocity| 0.5 * velocity);
    }

    pub fn begin_substep(&mut self) {
        zip(self.velocities, self.kicks, |velocity, kick| velocity + kick);
        self.unloaded.copy_from_slice(self.velocities);
        zip(self.velocities, self.guesses, |velocity, guess| velocity + guess);
    }

    pub fn end_substep(&mut self) {
        self.guesses.copy_from_slice(self.velocities);
        zip(self.guesses, self.unloaded, |velocity, unloaded| velocity - unloaded);
        zip(self.travels, self.velocities, |travel, velocity| travel + velocity);
    }

    /// Takes back the half substep that places were ahead.
    pub fn end_step(&mut self) {
        zip(self.travels, self.velocities, |travel, velocity| travel - 0.5 * velocity);
    }

    pub fn slow_down(&mut self, share: f32) {
        self.velocities.as_flattened_mut().iter_mut().for_each(|part| *part *= share);
    }

    /// How far a body has gone so far, leaving out any mending.
    #[inline]
    pub fn travel(&self, slot: usize, substep: f64) -> Vec3 {
        widened(self.travels[slot]) * substep
    }
}
