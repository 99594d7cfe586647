//! Joints as lines of action. They follow the contacts' lines, and go through the same solves.

use std::ops::Range;

use super::line::{Line, Role};
use super::{Solver, Workspace};
use crate::geometry::{Frame, Reading, Span};
use crate::physics::complementarity::{Law, Mode};
use crate::physics::contact::Load;
use crate::physics::joint::{Hold, JointKind};
use crate::physics::ledger::Ledger;
use crate::physics::model::Task;
use crate::physics::{Fault, tolerance};

/// A joint that has lines: not a spring, nor a rope that is slack.
#[derive(Clone, Debug)]
pub struct Holding {
    /// Its place in the island's joints.
    pub link: usize,
    pub lines: Range<usize>,
    pub gaps: [f64; 3],
    pub tolerance: f64,
}

impl Workspace {
    pub(super) fn joint_lines(&self) -> Range<usize> {
        self.joints.first().map_or(self.lines.len(), |first| first.lines.start)..self.lines.len()
    }

    /// The joints' lines that can carry an impulse. A motor of limited torque cannot.
    pub(super) fn impulsive_joint_lines(&self) -> impl Iterator<Item = usize> + '_ {
        self.joint_lines().filter(|&line| !matches!(self.lines[line].role, Role::Motor))
    }

    /// Whether some joint is coming apart faster than `still`.
    pub(super) fn has_jerked_joint(&self, frames: &[Frame], still: f64) -> bool {
        self.impulsive_joint_lines().map(|line| &self.lines[line]).any(|line| match line.role {
            Role::Support => line.speed(frames) < -still,
            _ => line.speed(frames).abs() > still,
        })
    }

    pub(super) fn aim_joints(&mut self, task: &Task, frames: &[Frame], offset: f64) -> Result<(), Fault> {
        for holding in &mut self.joints {
            let rows = task.joint_rows(holding.link, frames, offset)?;
            for ((line, gap), row) in self.lines[holding.lines.clone()].iter_mut().zip(&mut holding.gaps).zip(rows) {
                (line.jacobian, line.drive, line.bias, *gap) = (row.jacobian, row.drive, row.bias, row.gap);
            }
        }
        Ok(())
    }

    /// Adds the springs' pull to the free accelerations, and returns their power.
    pub(super) fn pull_springs(&mut self, task: &Task, frames: &[Frame]) -> Result<Ledger, Fault> {
        let mut power = Ledger::default();
        for (index, link) in task.island.joints.iter().enumerate() {
            if !matches!(task.world.joints[link.joint].kind, JointKind::Spring { .. }) {
                continue;
            }
            let (row, ends) = (task.joint_rows(index, frames, 0.0)?[0], link.slots.map(|slot| &frames[slot]));
            let [load, damper] = row.spring_loads(ends).unwrap_or_default();
            power.damping -= damper * row.speed(ends);
            for (slot, jacobian) in link.slots.into_iter().zip(row.jacobian) {
                if slot < task.island.moving {
                    self.free[slot] += jacobian.component_mul(&task.body(slot).inverse_mass) * load;
                } else {
                    power.work -= load * jacobian.dot(&frames[slot].velocity);
                }
            }
        }
        Ok(power)
    }
}

impl Solver<'_> {
    fn joint_tolerance(&self, link: usize) -> f64 {
        let slots = self.task.island.joints[link].slots;
        tolerance::touching(slots.map(|slot| self.task.body(slot)), slots.map(|slot| &self.out.frames[slot]))
    }

    pub(super) fn find_joints(&mut self) -> Result<(), Fault> {
        self.memory.joints.clear();
        for (index, link) in self.task.island.joints.iter().enumerate() {
            let (first, tolerance) = (self.memory.lines.len(), self.joint_tolerance(index));
            for (row, remembered) in
                self.task.joint_rows(index, &self.out.frames, self.now)?.into_iter().zip(self.out.joints[index])
            {
                let reach = tolerance * if remembered.mode == Mode::Held { tolerance::STAYS_CLOSED } else { 1.0 };
                let (role, law, mode) = match row.hold {
                    Hold::Rope if row.gap <= reach => (Role::Support, Law::Support, remembered.mode),
                    Hold::Rope | Hold::Spring { .. } => continue,
                    Hold::Motor { limit } if limit.is_finite() => (
                        Role::Motor,
                        Law::Friction { fixed: limit, coefficient: 0.0, first_support: first, supports: 0 },
                        remembered.mode,
                    ),
                    Hold::Tie | Hold::Motor { .. } => (Role::Tie, Law::Tie, Mode::Held),
                };
                let line = Line { jacobian: row.jacobian, ..Line::new(link.slots, role) };
                self.memory.add_line(line, law, Load { mode, ..remembered });
                self.speed_scale = self.speed_scale.max(row.drive.abs());
            }
            let lines = first..self.memory.lines.len();
            self.memory.joints.extend((!lines.is_empty()).then_some(Holding {
                link: index,
                lines,
                gaps: [0.0; 3],
                tolerance,
            }));
        }
        self.memory.aim_joints(&self.task, &self.out.frames, self.now)
    }

    pub(super) fn store_joint_forces(&mut self) {
        self.out.joints.fill(Default::default());
        for holding in &self.memory.joints {
            for (load, row) in
                self.out.joints[holding.link].iter_mut().zip(&self.memory.forces.rows[holding.lines.clone()])
            {
                *load = Load { force: row.load, mode: row.mode };
            }
        }
    }

    /// When, in the substep just integrated, a rope first goes taut or a motor comes up to its speed.
    pub(super) fn first_change_of_joints(&self) -> Option<f64> {
        let (memory, stages) = (&*self.memory, &self.memory.stages);
        let mut holdings = memory.joints.iter().peekable();
        let times = self.task.island.joints.iter().enumerate().filter_map(|(index, link)| {
            let line = holdings.next_if(|holding| holding.link == index).map(|holding| holding.lines.end - 1);
            let row_at = |time: f64| {
                let frames = link.slots.map(|slot| self.frame_at(slot, time));
                let rows =
                    self.task.world.joints[link.joint].rows(frames.each_ref(), self.task.state.time + self.now + time);
                rows.ok()?.pop().map(|row| (row, row.speed(frames.each_ref())))
            };
            let crossing = |slack: f64, gauge: &dyn Fn(f64) -> Option<Reading>| {
                let span = Span { times: [0.0, stages.length], readings: [gauge(0.0)?, gauge(stages.length)?] };
                span.first_crossing(slack, |time| gauge(time).map_or(0.0, |reading| reading.value))
            };
            match self.task.world.joints[link.joint].kind {
                JointKind::Rope { .. } | JointKind::Stop
                    if line.is_none_or(|line| memory.forces.rows[line].mode != Mode::Held) =>
                {
                    let offset = self.task.state.joints[link.joint].offsets[0];
                    crossing(0.5 * self.joint_tolerance(index), &|time| {
                        row_at(time).map(|(row, rate)| Reading { value: row.gap - offset, rate })
                    })
                }
                JointKind::Pin { .. } => {
                    let (line, direction) = (&memory.lines[line?], memory.lines[line?].slip?);
                    crossing(self.still(), &|time| {
                        let rate = |bias| {
                            Line { bias, ..line.clone() }
                                .acceleration(&stages.rates[if time == 0.0 { 0 } else { 4 }].accelerations)
                        };
                        row_at(time)
                            .map(|(row, speed)| Reading { value: direction * speed, rate: direction * rate(row.bias) })
                    })
                }
                _ => None,
            }
        });
        times.min_by(f64::total_cmp)
    }
}
