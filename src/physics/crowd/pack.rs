//! Pairs side by side in lanes. No moving body comes twice in one colour, so a colour's pairs can be solved at once.

use super::lanes::{Lanes, WIDTH};
use super::pair::{ABSENT, Pair, SLOP, TOUCHING};
use crate::physics::world::Summary;

/// A body with more pairs than this has the rest solved one at a time.
const COLOURS: usize = 31;
const SEAT_BITS: u32 = 27;

/// One point's push along the normal, or friction along the parallel.
#[derive(Clone, Copy, Default)]
pub struct Row {
    pub levers: [Lanes; 2],
    /// The impulse that changes its speed by one.
    pub mass: Lanes,
    /// In the latest substep, and in all of them.
    pub impulse: Lanes,
    pub total: Lanes,
}

#[derive(Clone, Copy, Default)]
#[repr(C, align(32))]
pub struct Pack {
    pub slots: [[u32; WIDTH]; 2],
    pub inverse_masses: [Lanes; 2],
    pub inverse_inertias: [Lanes; 2],
    pub normal: [Lanes; 2],
    pub friction: Row,
    pub static_friction: Lanes,
    pub kinetic_friction: Lanes,
    pub belt: Lanes,
    /// What the latest sweep left.
    pub slip: Lanes,
    /// Summed over the substeps: the slip while it is no mere noise, and impulse times slip.
    pub slid: Lanes,
    pub heat: Lanes,
    pub gaps: [Lanes; 2],
    pub supports: [Row; 2],
    /// How a push at one point moves the other, and the share of it that solving them as one undoes.
    pub coupling: Lanes,
    pub boost: Lanes,
    /// Each point's, as the step began.
    pub parting: [Lanes; 2],
    pub slop: Lanes,
    pub rolling_arm: Lanes,
    pub rolling: Lanes,
    pub has_second_points: bool,
    pub resists_rolling: bool,
}

#[derive(Default)]
struct Colour {
    /// Those past the seats that are taken are spare.
    packs: Vec<Pack>,
    seats: usize,
}

#[derive(Default)]
pub struct Packs {
    colours: Vec<Colour>,
    /// By slot: a bit for each colour that the body is in.
    taken: Vec<u32>,
}

impl Packs {
    pub fn clear(&mut self, slots: usize) {
        self.colours.resize_with(COLOURS + 1, Colour::default);
        self.colours.iter_mut().for_each(|colour| colour.seats = 0);
        self.taken.clear();
        self.taken.resize(slots, 0);
    }

    /// Gives a pair a lane in the first colour that is free for both of its bodies.
    #[inline]
    pub fn add(&mut self, pair: &mut Pair, gaps: [f32; 2], bodies: [&Summary; 2], substep: f32) {
        let [first, second] = [pair.slots[0] as usize, pair.slots[1] as usize];
        let colour = ((self.taken[first] | self.taken[second]).trailing_ones() as usize).min(COLOURS);
        self.taken[first] |= u32::from(bodies[0].is_dynamic) << colour;
        self.taken[second] |= u32::from(bodies[1].is_dynamic) << colour;
        let Colour { packs, seats } = &mut self.colours[colour];
        let (index, lane) = (*seats / WIDTH, *seats % WIDTH);
        pair.seat = (colour as u32) << SEAT_BITS | *seats as u32;
        *seats += if colour == COLOURS { WIDTH } else { 1 };
        if index == packs.len() {
            packs.push(Pack::default());
        }
        let pack = &mut packs[index];
        if lane == 0 {
            pack.clear();
        }
        for (side, body) in bodies.iter().enumerate() {
            pack.slots[side][lane] = pair.slots[side];
            pack.inverse_masses[side][lane] = body.inverse_mass;
            pack.inverse_inertias[side][lane] = body.inverse_inertia;
            pack.normal[side][lane] = pair.normal[side];
            pack.friction.levers[side][lane] = pair.levers.friction[side];
        }
        for (point, row) in pack.supports.iter_mut().enumerate() {
            (0..2).for_each(|side| row.levers[side][lane] = pair.levers.supports[point][side]);
            row.impulse[lane] = pair.supports[point] * substep;
            // A loaded point breathes a little, and must not let go for that.
            pack.gaps[point][lane] = gaps[point] - pair.size * if pair.supports[point] > 0.0 { SLOP } else { TOUCHING };
        }
        pack.friction.impulse[lane] = pair.friction * substep;
        (pack.static_friction[lane], pack.kinetic_friction[lane]) = (pair.static_friction, pair.kinetic_friction);
        (pack.belt[lane], pack.slop[lane]) = (pair.belt, 2.0 * SLOP * pair.size);
        pack.slip[lane] = if pair.is_stuck { 0.0 } else { ABSENT };
        pack.has_second_points |= gaps[1] < 0.5 * ABSENT;
        if pair.rolling_arm > 0.0 {
            (pack.rolling_arm[lane], pack.rolling[lane], pack.resists_rolling) =
                (pair.rolling_arm, pair.rolling * substep, true);
        }
    }

    #[inline]
    pub fn at(&self, seat: u32) -> (&Pack, usize) {
        let place = (seat & ((1 << SEAT_BITS) - 1)) as usize;
        (&self.colours[(seat >> SEAT_BITS) as usize].packs[place / WIDTH], place % WIDTH)
    }

    pub fn at_mut(&mut self, seat: u32) -> (&mut Pack, usize) {
        let place = (seat & ((1 << SEAT_BITS) - 1)) as usize;
        (&mut self.colours[(seat >> SEAT_BITS) as usize].packs[place / WIDTH], place % WIDTH)
    }

    /// Each colour's packs.
    pub fn colours(&mut self) -> impl Iterator<Item = &mut [Pack]> {
        self.colours
            .iter_mut()
            .take_while(|colour| colour.seats > 0)
            .map(|colour| &mut colour.packs[..colour.seats.div_ceil(WIDTH)])
    }
}

impl Pack {
    /// A lane that is left empty joins the ground to itself. Whatever else it holds has no effect.
    #[inline]
    fn clear(&mut self) {
        (self.slots, self.inverse_masses, self.inverse_inertias) = Default::default();
        (self.rolling_arm, self.rolling, self.has_second_points, self.resists_rolling) = Default::default();
        (self.supports[0].impulse, self.supports[1].impulse, self.friction.impulse) = Default::default();
    }
}
