//! Impacts, in rounds: the points that approach are resolved together, the others wait, and rounds
//! repeat until none approaches. That gives both Newton's cradle and a flat box that bounces flat.

use std::ops::Range;

use super::forces::LARGEST_EXACT_VIOLATION;
use super::friction::Grip;
use super::routh::{Impulse, Mobility, Strike};
use super::{Halt, Solver, elasticity, friction, pivot};
use crate::geometry::Vec2;
use crate::physics::Activity;
use crate::physics::complementarity::{Law, Mode};
use crate::physics::tolerance::IMPACT_SPEED;

/// A hammer on a plate a million times lighter takes about 3,000 rounds. Past the limit, as for a
/// ball wedged between walls, the island is stopped without rebound and counts as approximate.
const MOST_ROUNDS: usize = 50_000;

/// Rounds without any rebound only creep toward the answer that one solve of all points gives.
const MOST_DEAD_ROUNDS: usize = 6;

/// Slow points are finished in one solve. It is repeated at most this often for its leftovers.
const MOST_FINISHES: usize = 4;

/// Failed solves in one step that are worked round before the island counts as approximate.
const MOST_DETOURS: usize = 40;

/// What a contact has taken at this instant, by stage, along its own normal and parallel.
#[derive(Clone, Copy, Debug, Default)]
pub struct Blow {
    pub friction: f64,
    pub pivot_correction: Impulse,
    pub elasticity: f64,
    /// Its fastest approach.
    pub approach: f64,
    /// Each point's share of the normal impulse.
    pub at_points: [f64; 2],
}

impl Blow {
    fn add(&mut self, apart: Impulse, correction: Impulse, rebound: Impulse) {
        self.friction += apart.parallel + rebound.parallel;
        self.pivot_correction += correction;
        self.elasticity += apart.normal + rebound.normal;
    }

    /// Where the normal impulse acted, from the first body's centre.
    pub fn arm(&self, arms: impl Iterator<Item = Vec2>) -> Vec2 {
        let total: f64 = self.at_points.iter().sum();
        arms.zip(self.at_points).map(|(arm, share)| arm * (share / total.max(f64::MIN_POSITIVE))).sum()
    }
}

/// A contact's part in one round.
#[derive(Clone)]
struct Part {
    contact: usize,
    /// The support lines that take part.
    supports: Range<usize>,
    /// The fastest that one of them approaches.
    approach: f64,
}

impl Solver<'_> {
    pub(super) fn resolve_impacts(&mut self) -> Result<(), Halt> {
        let rest_speed = self.task.world.settings.rest_speed.max(IMPACT_SPEED);
        let (mut rounds, mut dead_rounds, mut finishes) = (0, 0, 0);
        let mut parts = Vec::new();
        while self.find_approaching(&mut parts) && finishes < MOST_FINISHES {
            rounds += 1;
            self.spend(self.memory.contacts.len() / 4)?;
            let is_fast = |part: &Part| part.approach >= rest_speed;
            let rebounds =
                |part: &Part| is_fast(part) && self.memory.contacts[part.contact].coefficients.restitution > 0.0;
            dead_rounds = if parts.iter().any(rebounds) { 0 } else { dead_rounds + 1 };
            if rounds > MOST_ROUNDS {
                self.out.activity = Activity::Approximate;
            }
            let is_lone_point = self.memory.lines.len() == 2;
            if rounds > MOST_ROUNDS || dead_rounds > MOST_DEAD_ROUNDS || !(is_lone_point || parts.iter().any(is_fast)) {
                let detours = self.detours;
                self.stop_all_approach()?;
                finishes += usize::from(self.detours == detours);
            } else {
                self.resolve_round(&mut parts, rest_speed)?;
            }
        }
        if rounds > 0 {
            self.aim_lines();
        }
        Ok(())
    }

    fn find_approaching(&mut self, parts: &mut Vec<Part>) -> bool {
        let still = self.still();
        parts.clear();
        for (index, contact) in self.memory.contacts.iter_mut().enumerate() {
            for line in contact.supports() {
                let approach = -self.memory.lines[line].speed(&self.out.frames);
                if approach <= 2.0 * still {
                    continue;
                }
                contact.blow.approach = contact.blow.approach.max(approach);
                match parts.last_mut().filter(|part| part.contact == index) {
                    Some(part) => (part.supports.end, part.approach) = (line + 1, part.approach.max(approach)),
                    None => parts.push(Part { contact: index, supports: line..line + 1, approach }),
                }
            }
        }
        !parts.is_empty()
    }

    fn resolve_round(&mut self, parts: &mut Vec<Part>, rest_speed: f64) -> Result<(), Halt> {
        let moving = self.task.island.moving;
        let pairs = &self.task.island.pairs;
        let contacts = &self.memory.contacts;
        let movers =
            |part: &Part| pairs[contacts[part.contact].pair].slots.into_iter().filter(move |&slot| slot < moving);
        if parts.len() > 1 {
            // Slow points away from the action would only be undone; they wait for the last solve.
            let mut is_struck = vec![false; moving];
            parts
                .iter()
                .filter(|part| part.approach >= rest_speed)
                .flat_map(movers)
                .for_each(|slot| is_struck[slot] = true);
            parts.retain(|part| movers(part).any(|slot| is_struck[slot]));
        }
        let shares_a_body = |a: &Part, b: &Part| movers(a).any(|slot| movers(b).any(|other| other == slot));
        let is_alone = |part: &Part| {
            part.supports.len() == 1 && parts.iter().filter(|other| shares_a_body(part, other)).count() == 1
        };
        let (alone, together): (Vec<Part>, Vec<Part>) = parts.iter().cloned().partition(is_alone);
        for part in &alone {
            self.resolve_point(part);
        }
        if together.is_empty() { Ok(()) } else { self.resolve_together(&together, true) }
    }

    /// When points cannot be solved together, the fastest goes first, which poses the rest afresh.
    fn resolve_fastest_point(&mut self, parts: &[Part]) {
        self.detours += 1;
        let approach = |line: usize| -self.memory.lines[line].speed(&self.out.frames);
        let points = parts.iter().flat_map(|part| {
            part.supports.clone().map(move |line| Part { supports: line..line + 1, approach: approach(line), ..*part })
        });
        if let Some(fastest) = points.max_by(|a, b| a.approach.total_cmp(&b.approach)) {
            self.resolve_point(&fastest);
        }
    }

    /// A one-point impact, in closed form.
    fn resolve_point(&mut self, part: &Part) {
        let incoming = self.strike_at(part, part.supports.start, 0.0);
        let restitution = self.restitution(part, part.supports.start);

        let apart = friction::along_collision_parallel(&incoming);
        let (compressed, correction) = pivot::corner_pivot_correction(&incoming, apart);
        let rebound = elasticity::rebound(&compressed, restitution);

        let whole = compressed.impulse + rebound;
        let memory = &mut *self.memory;
        let contact = &mut memory.contacts[part.contact];
        contact.blow.add(apart, correction, rebound);
        contact.blow.at_points[part.supports.start - contact.first_line] += whole.normal;
        let (support, parallel) = (&memory.lines[part.supports.start], &memory.lines[contact.friction_line()]);
        support.strike(whole.normal, &mut self.out.frames, &memory.scaling);
        parallel.strike(whole.parallel, &mut self.out.frames, &memory.scaling);
        self.out.ledger.impact -= 0.5 * whole.normal * (incoming.parting + support.speed(&self.out.frames))
            + 0.5 * whole.parallel * (incoming.slip + parallel.speed(&self.out.frames));
    }

    fn restitution(&self, part: &Part, support: usize) -> f64 {
        let approach = -self.memory.lines[support].speed(&self.out.frames);
        let restitution = self.memory.contacts[part.contact].coefficients.restitution;
        elasticity::restitution_at(approach, restitution, self.task.world.settings.rest_speed)
    }

    /// The contact as a single point, a `share` of the way from line `support` to the next.
    fn strike_at(&self, part: &Part, support: usize, share: f64) -> Strike {
        let memory = &*self.memory;
        let contact = &memory.contacts[part.contact];
        let (mut normal, parallel) = (memory.lines[support].clone(), &memory.lines[contact.friction_line()]);
        if share > 0.0 {
            normal.jacobian =
                [0, 1].map(|side| normal.jacobian[side].lerp(&memory.lines[support + 1].jacobian[side], share));
        }
        Strike {
            mobility: Mobility {
                normal: normal.mobility(&normal, &memory.scaling),
                parallel: parallel.mobility(parallel, &memory.scaling),
                coupling: normal.mobility(parallel, &memory.scaling),
            },
            coefficients: contact.coefficients,
            still: self.still(),
            parting: normal.speed(&self.out.frames),
            slip: parallel.speed(&self.out.frames),
            impulse: Impulse::default(),
        }
    }

    /// One solve of every touching point, without rebound.
    fn stop_all_approach(&mut self) -> Result<(), Halt> {
        let contacts = self.memory.contacts.iter().enumerate();
        let parts: Vec<Part> = contacts
            .map(|(index, contact)| Part {
                contact: index,
                supports: contact.supports(),
                approach: contact.blow.approach,
            })
            .collect();
        self.resolve_together(&parts, false)
    }

    /// The lines that take part, in the order of the problem's rows.
    fn lines_of(&self, parts: &[Part]) -> Vec<usize> {
        let of_part = |part: &Part| part.supports.clone().chain([self.memory.contacts[part.contact].friction_line()]);
        parts.iter().flat_map(of_part).collect()
    }

    /// An impact at several points: one compression, then one rebound in which each point takes at
    /// least e times its compression impulse, and more only to stop it approaching.
    fn resolve_together(&mut self, parts: &[Part], may_rebound: bool) -> Result<(), Halt> {
        let lines = self.lines_of(parts);
        let mut least = Vec::with_capacity(lines.len());
        for part in parts {
            least.extend(
                part.supports.clone().map(|support| if may_rebound { self.restitution(part, support) } else { 0.0 }),
            );
            least.push(0.0);
        }
        let incoming: Vec<f64> = lines.iter().map(|&line| self.memory.lines[line].speed(&self.out.frames)).collect();
        let (compression, violation) = self.solve_impulses(parts, &vec![0.0; lines.len()], &incoming);
        if violation > LARGEST_EXACT_VIOLATION && self.detours < MOST_DETOURS {
            self.resolve_fastest_point(parts);
            return self.spend(0);
        }
        self.accept(violation)?;
        let absorbed = self.apply_impulses(&lines, &compression);
        self.record_compression(parts, &compression);

        least.iter_mut().zip(&compression).for_each(|(least, compression)| *least *= compression.max(0.0));
        if least.iter().all(|&least| least == 0.0) {
            return Ok(());
        }
        let compressed = self.out.frames.clone();
        let speeds = lines.iter().map(|&line| self.memory.lines[line].speed(&compressed)).collect::<Vec<_>>();
        for (&line, &least) in lines.iter().zip(&least) {
            self.memory.lines[line].strike(least, &mut self.out.frames, &self.memory.scaling);
        }
        let (mut rebound, violation) = self.solve_impulses(parts, &least, &speeds);
        self.accept(violation)?;
        rebound.iter_mut().zip(&least).for_each(|(extra, least)| *extra += least);
        self.out.frames.clone_from(&compressed);
        let gain = -self.strike_lines(&lines, &rebound);
        let linear: f64 = rebound.iter().zip(&speeds).map(|(impulse, speed)| impulse * speed).sum();
        let share = elasticity::share_without_gain(absorbed, linear, gain - linear);
        rebound.iter_mut().for_each(|impulse| *impulse *= share);
        self.out.frames = compressed;
        self.apply_impulses(&lines, &rebound);
        self.record_rebound(parts, &rebound);
        Ok(())
    }

    /// The impulses that leave no point approaching, on top of `preloads` already given. Whether
    /// friction is static or kinetic follows from `slips`, the speeds as the phase began. With them
    /// comes how far they are from the laws.
    fn solve_impulses(&mut self, parts: &[Part], preloads: &[f64], slips: &[f64]) -> (Vec<f64>, f64) {
        let still = self.still();
        let memory = &mut *self.memory;
        let fastest = parts.iter().map(|part| part.approach).fold(0.0, f64::max);
        memory.impulses.reset(self.task.island.moving, fastest.min(self.speed_scale).max(1e-3 * self.speed_scale));
        let mut grips = Vec::with_capacity(parts.len());
        for part in parts {
            let (first_support, supports) = (memory.impulses.rows.len(), part.supports.len());
            for index in part.supports.clone() {
                let (line, was_closed) = (&memory.lines[index], memory.forces.rows[index].mode == Mode::Held);
                let speed = line.speed(&self.out.frames);
                let mode = if speed < -still || (speed <= still && was_closed) { Mode::Held } else { Mode::Open };
                memory.impulses.push(line.row(Law::Support, mode, speed, &memory.scaling));
            }
            let (line, row) = (&memory.lines[memory.contacts[part.contact].friction_line()], first_support + supports);
            let law = Law::Friction { fixed: 0.0, coefficient: 0.0, first_support, supports };
            memory.impulses.push(line.row(law, Mode::Open, line.speed(&self.out.frames), &memory.scaling));
            let slip = if slips[row].abs() > still { slips[row] } else { 0.0 };
            grips.extend(Grip::new(line, row, slip, preloads[first_support..row].iter().sum()));
        }
        let violation = pivot::solve_together(&mut memory.impulses, &mut grips);
        (memory.impulses.rows.iter().map(|row| row.load).collect(), violation)
    }

    /// Returns the kinetic energy that the impulses take: each times its line's mean speed.
    fn strike_lines(&mut self, lines: &[usize], impulses: &[f64]) -> f64 {
        let memory = &*self.memory;
        let power = |frames: &[_]| {
            lines.iter().zip(impulses).map(|(&line, impulse)| impulse * memory.lines[line].speed(frames)).sum::<f64>()
        };
        let before = power(&self.out.frames);
        for (&line, &impulse) in lines.iter().zip(impulses) {
            memory.lines[line].strike(impulse, &mut self.out.frames, &memory.scaling);
        }
        -0.5 * (before + power(&self.out.frames))
    }

    pub(super) fn apply_impulses(&mut self, lines: &[usize], impulses: &[f64]) -> f64 {
        let loss = self.strike_lines(lines, impulses);
        self.out.ledger.impact += loss;
        loss
    }

    /// Notes where each part's `impulses` acted, and returns their sum and their centre as a share.
    fn total_of(&mut self, part: &Part, impulses: &mut impl Iterator<Item = f64>) -> (Impulse, f64) {
        let contact = &mut self.memory.contacts[part.contact];
        let (mut normal, mut last) = (0.0, 0.0);
        for (line, impulse) in part.supports.clone().zip(impulses.by_ref()) {
            contact.blow.at_points[line - contact.first_line] += impulse;
            (normal, last) = (normal + impulse, impulse);
        }
        let share = if part.supports.len() > 1 && normal > 0.0 { last / normal } else { 0.0 };
        (Impulse { normal, parallel: impulses.next().unwrap_or(0.0) }, share)
    }

    fn record_compression(&mut self, parts: &[Part], impulses: &[f64]) {
        let mut impulses = impulses.iter().copied();
        for part in parts {
            let (coupled, share) = self.total_of(part, &mut impulses);
            if coupled.normal == 0.0 {
                continue;
            }
            let after = self.strike_at(part, part.supports.start, share);
            let apart = friction::apart_from_support(&after, coupled);
            let blow = &mut self.memory.contacts[part.contact].blow;
            blow.add(apart, coupled - apart, Impulse::default());
            // A point that was waiting would have approached this fast in a later round.
            blow.approach = blow.approach.max(coupled.normal * after.mobility.normal);
        }
    }

    fn record_rebound(&mut self, parts: &[Part], impulses: &[f64]) {
        let mut impulses = impulses.iter().copied();
        for part in parts {
            let (rebound, _) = self.total_of(part, &mut impulses);
            self.memory.contacts[part.contact].blow.add(Impulse::default(), Impulse::default(), rebound);
        }
    }
}
