//! The crowd's joints, solved one at a time with the seam.
//!
//! A joint that holds is a spring as stiff as the substep allows, and heavily damped. Unlike a rigid one
//! under so few sweeps, it cannot drift apart or feed on its own error.

use super::movers::{Stretch, widened};
use super::{Layout, NONE};
use crate::geometry::{Frame, Vec3};
use crate::physics::complementarity::Mode;
use crate::physics::contact::Load;
use crate::physics::joint::Hold;
use crate::physics::ledger::Ledger;
use crate::physics::{Fault, JointKind, State, World};

/// The spring's frequency, in radians to the substep, and its damping ratio.
const FREQUENCY: f32 = 0.8;
const DAMPING_RATIO: f32 = 2.0;
/// The implicit step of that spring: the share of the gap that it aims to close, and of its impulse that it lets go.
const CLOSING: f32 = FREQUENCY / (2.0 * DAMPING_RATIO + FREQUENCY);
const YIELDING: f32 = 1.0 / (1.0 + FREQUENCY * (2.0 * DAMPING_RATIO + FREQUENCY));

/// A joint's two bodies.
#[derive(Clone, Copy)]
struct Ends {
    joint: usize,
    slots: [usize; 2],
    inverse_masses: [[f32; 3]; 2],
}

/// The two rows that hold a pin's or a weld's anchors together. Most joints of a large scene are just this.
struct Hinge {
    ends: Ends,
    /// As the step began.
    arms: [[f32; 2]; 2],
    gap: [f32; 2],
    impulse: [f32; 2],
    /// In this substep: the arms, and the speeds that it works toward.
    turned: [[f32; 2]; 2],
    aim: [f32; 2],
}

/// Any other row.
struct Strand {
    ends: Ends,
    row: usize,
    hold: Hold,
    jacobian: [[f32; 3]; 2],
    gap: f32,
    drive: f32,
    impulse: f32,
}

#[derive(Default)]
pub struct Joints {
    hinges: Vec<Hinge>,
    strands: Vec<Strand>,
    /// What the springs held as the step began.
    stored: f64,
    /// Per unit of the world's typical mass.
    ledger: Ledger,
}

impl Ends {
    /// A joint's impulses are no part of the contacts' guess.
    #[inline]
    fn push(&self, movers: &mut Stretch, impulses: [[f32; 3]; 2]) {
        for (side, impulse) in impulses.iter().enumerate() {
            let [x, y, turn] = [0, 1, 2].map(|part| impulse[part] * self.inverse_masses[side][part]);
            for motion in [&mut movers.velocities[self.slots[side]], &mut movers.unloaded[self.slots[side]]] {
                *motion = [motion[0] + x, motion[1] + y, motion[2] + turn, 0.0];
            }
        }
    }

    /// What impulses put in, through an end that is driven.
    fn work(&self, movers: &Stretch, impulses: [[f32; 3]; 2]) -> f64 {
        let driven = (0..2).filter(|&side| self.inverse_masses[side][0] == 0.0 && self.slots[side] > 0);
        driven
            .map(|side| -widened(movers.velocities[self.slots[side]]).dot(&Vec3::from(impulses[side].map(f64::from))))
            .sum()
    }
}

impl Hinge {
    #[inline]
    fn impulses(&self, [x, y]: [f32; 2]) -> [[f32; 3]; 2] {
        let [a, b] = self.turned;
        [[x, y, a[0] * y - a[1] * x], [-x, -y, b[1] * x - b[0] * y]]
    }

    #[inline]
    fn begin(&mut self, movers: &mut Stretch, substep: f32) {
        let mut gap = self.gap;
        for (side, sign) in [(0, 1.0), (1, -1.0)] {
            let ([x, y, turn, _], [across, up]) =
                (movers.travels[self.ends.slots[side]].map(|part| part * substep), self.arms[side]);
            let (sin, fall) = (turn - turn * turn * turn * (1.0 / 6.0), 0.5 * turn * turn);
            let swing = [-across * fall - up * sin, across * sin - up * fall];
            self.turned[side] = [across + swing[0], up + swing[1]];
            gap = [gap[0] + sign * (x + swing[0]), gap[1] + sign * (y + swing[1])];
        }
        self.aim = gap.map(|part| part * (-CLOSING / substep));
        self.ends.push(movers, self.impulses(self.impulse));
    }

    #[inline]
    fn solve(&mut self, movers: &mut Stretch) {
        let ([mut xx, mut xy, mut yy], mut lack) = ([0.0; 3], self.aim);
        for (side, sign) in [(0, 1.0), (1, -1.0)] {
            let ([mass, _, inertia], [across, up]) = (self.ends.inverse_masses[side], self.turned[side]);
            let [x, y, spin, _] = movers.velocities[self.ends.slots[side]];
            (xx, xy, yy) =
                (xx + mass + inertia * up * up, xy - inertia * across * up, yy + mass + inertia * across * across);
            lack = [lack[0] - sign * (x - spin * up), lack[1] - sign * (y + spin * across)];
        }
        let scale = (1.0 - YIELDING) / (xx * yy - xy * xy);
        let change = [
            scale * (yy * lack[0] - xy * lack[1]) - YIELDING * self.impulse[0],
            scale * (xx * lack[1] - xy * lack[0]) - YIELDING * self.impulse[1],
        ];
        self.impulse = [self.impulse[0] + change[0], self.impulse[1] + change[1]];
        self.ends.push(movers, self.impulses(change));
    }
}

impl Strand {
    fn impulses(&self, impulse: f32) -> [[f32; 3]; 2] {
        self.jacobian.map(|side| side.map(|part| part * impulse))
    }

    fn sum(&self, weight: impl Fn(usize, usize) -> f32) -> f32 {
        (0..2)
            .flat_map(|side| (0..3).map(move |part| (side, part)))
            .map(|(side, part)| self.jacobian[side][part] * weight(side, part))
            .sum()
    }

    /// Lays the row where its bodies now are.
    fn begin(
        &mut self,
        world: &World,
        state: &State,
        movers: &mut Stretch,
        substep: f64,
        offset: f64,
    ) -> Result<(), Fault> {
        let joint = &world.joints[self.ends.joint];
        let moved = |side: usize| -> Frame {
            joint.frames(&state.frames)[side].nudged(movers.travel(self.ends.slots[side], substep), Vec3::zeros())
        };
        let row = joint.rows([&moved(0), &moved(1)], state.time + offset)?[self.row];
        self.jacobian = row.jacobian.map(|side| side.cast().into());
        (self.gap, self.drive) = ((row.gap - state.joints[self.ends.joint].offsets[self.row]) as f32, row.drive as f32);
        self.ends.push(movers, self.impulses(self.impulse));
        Ok(())
    }

    fn solve(&mut self, movers: &mut Stretch, substep: f32, typical_mass: f64, ledger: &mut Ledger) {
        let mobility = self.sum(|side, part| self.jacobian[side][part] * self.ends.inverse_masses[side][part]);
        let speed = self.drive + self.sum(|side, part| movers.velocities[self.ends.slots[side]][part]);
        if mobility == 0.0 {
            return;
        }
        let per_substep = |load: f64| (load / typical_mass) as f32 * substep;
        let reaching = |aim: f32| self.impulse + (aim - speed) / mobility;
        let sprung = (1.0 - YIELDING) * reaching(-CLOSING * self.gap / substep);
        let impulse = match self.hold {
            Hold::Tie => sprung,
            Hold::Rope if self.gap > 0.0 => reaching(-self.gap / substep).max(0.0),
            Hold::Rope => sprung.max(0.0),
            Hold::Motor { limit } => reaching(0.0).clamp(-per_substep(limit), per_substep(limit)),
            Hold::Spring { stiffness, damping } => {
                // A spring that the substep cannot follow is stepped implicitly, which loses energy but cannot blow up.
                let stiffening = per_substep(stiffness) * substep;
                let resistance =
                    per_substep(damping) + if stiffening * mobility > 0.25 { 2.0 * stiffening } else { 0.0 };
                -(per_substep(stiffness) * self.gap + resistance * (speed - mobility * self.impulse))
                    / (1.0 + resistance * mobility)
            }
        };
        let speed = speed + mobility * (impulse - self.impulse);
        self.ends.push(movers, self.impulses(impulse - self.impulse));
        self.impulse = impulse;
        ledger.work += self.ends.work(movers, self.impulses(impulse));
        match self.hold {
            Hold::Motor { .. } => ledger.work += f64::from(impulse * (speed - self.drive)),
            Hold::Spring { damping, .. } => ledger.damping += f64::from(per_substep(damping) * speed * speed),
            Hold::Tie | Hold::Rope => {}
        }
    }
}

impl Joints {
    pub fn load(&mut self, world: &World, state: &State, layout: &Layout, substep: f64) -> Result<(), Fault> {
        self.hinges.clear();
        self.strands.clear();
        (self.stored, self.ledger) = (0.0, Ledger::default());
        for &index in &layout.joints {
            let (joint, remembered) = (&world.joints[index], &state.joints[index]);
            let (frames, impulses) = (
                joint.frames(&state.frames),
                remembered.loads.map(|load| (load.force * substep / world.typical_mass) as f32),
            );
            let slots = joint
                .bodies
                .map(|body| body.map(|body| layout.slots[body]).filter(|&slot| slot != NONE).unwrap_or(0) as usize);
            let inverse_masses = joint.bodies.map(|body| {
                body.map(|body| &world.summaries[body])
                    .map_or([0.0; 3], |body| [body.inverse_mass, body.inverse_mass, body.inverse_inertia])
            });
            let ends = Ends { joint: index, slots, inverse_masses };
            if joint.is_at_one_point() {
                let arms = [0, 1].map(|side| frames[side].rotation().apply(joint.anchors[side]));
                let between = (frames[0].position - frames[1].position) + (arms[0] - arms[1]);
                let (arms, gap) = (
                    arms.map(|arm| arm.cast().into()),
                    [0, 1].map(|axis| (between[axis] - remembered.offsets[axis]) as f32),
                );
                self.hinges.push(Hinge {
                    ends,
                    arms,
                    gap,
                    impulse: [impulses[0], impulses[1]],
                    turned: arms,
                    aim: [0.0; 2],
                });
            }
            if !matches!(joint.kind, JointKind::Pin { motor: None }) {
                self.stored += joint.stored_energy(frames);
                let rows = joint.rows(frames, state.time)?.into_iter().enumerate().skip(if joint.is_at_one_point() {
                    2
                } else {
                    0
                });
                self.strands.extend(rows.map(|(row, own)| Strand {
                    ends,
                    row,
                    hold: own.hold,
                    jacobian: [[0.0; 3]; 2],
                    gap: 0.0,
                    drive: 0.0,
                    impulse: impulses[row],
                }));
            }
        }
        Ok(())
    }

    /// `offset` is the middle of the substep.
    pub fn sweep(
        &mut self,
        world: &World,
        state: &State,
        movers: &mut Stretch,
        substep: f64,
        offset: f64,
    ) -> Result<(), Fault> {
        // Neighbours in a chain would wait for each other, so every other one goes first.
        (0..2).for_each(|first| {
            self.hinges.iter_mut().skip(first).step_by(2).for_each(|hinge| hinge.begin(movers, substep as f32))
        });
        self.strands.iter_mut().try_for_each(|strand| strand.begin(world, state, movers, substep, offset))?;
        self.strands
            .iter_mut()
            .for_each(|strand| strand.solve(movers, substep as f32, world.typical_mass, &mut self.ledger));
        (0..2).for_each(|first| self.hinges.iter_mut().skip(first).step_by(2).for_each(|hinge| hinge.solve(movers)));
        if !world.driven.is_empty() {
            self.ledger.work +=
                self.hinges.iter().map(|hinge| hinge.ends.work(movers, hinge.impulses(hinge.impulse))).sum::<f64>();
        }
        Ok(())
    }

    pub fn store_forces(&self, world: &World, state: &mut State, substep: f64) {
        let hinges = self.hinges.iter().flat_map(|hinge| [0, 1].map(|row| (hinge.ends.joint, row, hinge.impulse[row])));
        for (joint, row, impulse) in
            hinges.chain(self.strands.iter().map(|strand| (strand.ends.joint, strand.row, strand.impulse)))
        {
            state.joints[joint].loads[row] = Load {
                force: f64::from(impulse) * (world.typical_mass / substep),
                mode: if impulse == 0.0 { Mode::Open } else { Mode::Held },
            };
        }
    }

    /// The joints' entries in the ledger, and what the springs have gained.
    pub fn account(&self, world: &World, frames: &[Frame]) -> (Ledger, f64) {
        let stored: f64 = self
            .strands
            .iter()
            .map(|strand| &world.joints[strand.ends.joint])
            .map(|joint| joint.stored_energy(joint.frames(frames)))
            .sum();
        (self.ledger * world.typical_mass, stored - self.stored)
    }
}
