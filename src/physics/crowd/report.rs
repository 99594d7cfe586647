//! Ends a step for each pair: its forces, its rebound, its state and its events.
//!
//! A pile trembles at the level of the sweeps' error, so only clear changes of state count.

use super::lanes::Motion;
use super::movers::{Stretch, widened};
use super::pack::{Pack, Packs};
use super::pair::{ABSENT, Pair};
use super::sweep::Timing;
use super::{Layout, NONE};
use crate::geometry::{Frame, Vec2, Vec3, perp};
use crate::physics::ledger::Ledger;
use crate::physics::model::Slip;
use crate::physics::{Coefficients, ContactState, Event, EventKind, Impact, State, World};

/// A slower approach, slip or turn than this, in m/s, makes no event.
const NOTABLE: f32 = 0.05;
/// A pair has parted once its gap is this share of its size.
const PARTED: f32 = 0.01;

/// In a larger crowd, what happens between two members is counted, but would swamp the log.
const MOST_WITH_FULL_LOG: usize = 1000;

/// What every part of a step reads.
pub struct Setting<'a> {
    pub world: &'a World,
    pub frames: &'a [Frame],
    pub layout: &'a Layout,
    pub time: f64,
    pub steps: u64,
    pub substep: f64,
    /// Twice what a body falls from rest in a step.
    pub fall: f32,
}

#[derive(Default)]
pub struct Report {
    /// Per unit of the world's typical mass.
    pub ledger: Ledger,
    /// The pairs that have a state.
    pub touching: usize,
    events: Vec<Event>,
    slips: Vec<Slip>,
}

/// One direction of a pair, in double precision.
struct Line {
    slots: [usize; 2],
    jacobian: [Vec3; 2],
    inverse_masses: [Vec3; 2],
}

impl Line {
    fn new(world: &World, pair: &Pair, direction: Vec2, levers: [f32; 2]) -> Self {
        let bodies = pair.key.bodies.map(|body| &world.summaries[body as usize]);
        Self {
            slots: pair.slots.map(|slot| slot as usize),
            jacobian: [direction.push(levers[0].into()), (-direction).push(levers[1].into())],
            inverse_masses: bodies
                .map(|body| widened([body.inverse_mass, body.inverse_mass, body.inverse_inertia, 0.0])),
        }
    }

    fn speed(&self, velocities: &[Motion]) -> f64 {
        (0..2).map(|side| self.jacobian[side].dot(&widened(velocities[self.slots[side]]))).sum()
    }

    /// The part of the speed that no impulse can change.
    fn driven_speed(&self, velocities: &[Motion]) -> f64 {
        (0..2)
            .filter(|&side| self.inverse_masses[side].x == 0.0)
            .map(|side| self.jacobian[side].dot(&widened(velocities[self.slots[side]])))
            .sum()
    }

    fn mass(&self) -> f64 {
        (0..2)
            .map(|side| self.jacobian[side].component_mul(&self.inverse_masses[side]).dot(&self.jacobian[side]))
            .sum::<f64>()
            .recip()
    }

    fn strike(&self, impulse: f64, velocities: &mut [Motion]) {
        for (side, &slot) in self.slots.iter().enumerate() {
            velocities[slot] = super::movers::narrowed(
                widened(velocities[slot]) + self.jacobian[side].component_mul(&self.inverse_masses[side]) * impulse,
            );
        }
    }
}

/// A pair's two points and its friction, with their impulses in the step.
struct Blow {
    lines: [Line; 3],
    totals: [f64; 3],
}

impl Blow {
    fn new(world: &World, pair: &Pair, pack: &Pack, lane: usize) -> Self {
        let (normal, [first, second]) = (Vec2::from(pair.normal.map(f64::from)), pair.levers.supports);
        Self {
            lines: [(normal, first), (normal, second), (perp(normal), pair.levers.friction)]
                .map(|(direction, levers)| Line::new(world, pair, direction, levers)),
            totals: [&pack.supports[0], &pack.supports[1], &pack.friction].map(|row| row.total[lane].into()),
        }
    }

    /// Pushes each point on until it parts at its `speeds`, with at most its `limits`. Returns the energy that this adds.
    fn push_apart(&mut self, speeds: [f64; 2], limits: [f64; 2], velocities: &mut [Motion]) -> f64 {
        let (mut impulses, mut gain) = ([0.0; 2], 0.0);
        for point in (0..2)
            .cycle()
            .take(if limits[0] > 0.0 && limits[1] > 0.0 { 10 } else { 2 })
            .filter(|&point| limits[point] > 0.0)
        {
            let (line, before) = (&self.lines[point], self.lines[point].speed(velocities));
            let change =
                ((speeds[point] - before) * line.mass()).min(limits[point] - impulses[point]).max(-impulses[point]);
            line.strike(change, velocities);
            (impulses[point], gain) =
                (impulses[point] + change, gain + 0.5 * change * (before + line.speed(velocities)));
        }
        (0..2).for_each(|point| self.totals[point] += impulses[point]);
        gain
    }

    /// Elasticity, then the surface's kick and its slip retention. Returns the work of the kick.
    fn rebound(
        &mut self,
        coefficients: Coefficients,
        approaches: [f64; 2],
        belt: f64,
        velocities: &mut [Motion],
    ) -> f64 {
        let Coefficients { restitution, kick, slip_retention, .. } = coefficients;
        // Poisson's limit keeps it from adding energy. A point that has only just landed has not yet been stopped.
        let limits = [0, 1].map(|point| {
            let (stopping, total) = (approaches[point] * self.lines[point].mass(), self.totals[point]);
            if approaches[point] > 0.0 {
                (restitution * total).max((1.0 + restitution) * stopping - total)
            } else {
                0.0
            }
        });
        self.push_apart(approaches.map(|approach| restitution * approach), limits, velocities);
        let work = self.push_apart(
            [kick; 2],
            approaches.map(|approach| if approach > 0.0 && kick > 0.0 { f64::INFINITY } else { 0.0 }),
            velocities,
        );
        let impulse = (slip_retention - 1.0) * (self.lines[2].speed(velocities) + belt) * self.lines[2].mass();
        self.lines[2].strike(impulse, velocities);
        self.totals[2] += impulse;
        work
    }

    /// What belts and driven bodies put in.
    fn work(&self, belt: f64, velocities: &[Motion]) -> f64 {
        self.lines
            .iter()
            .zip(self.totals)
            .fold(-belt * self.totals[2], |work, (line, total)| work - total * line.driven_speed(velocities))
    }
}

impl Report {
    pub fn fill(&mut self, setting: &Setting, pairs: &mut [Pair], packs: &Packs, movers: &mut Stretch, timing: Timing) {
        (self.ledger, self.touching) = Default::default();
        self.events.clear();
        self.slips.clear();
        let (rate, first_driven) = (timing.substep.recip(), setting.layout.tiles * setting.layout.stride);
        for pair in pairs {
            if pair.seat == NONE {
                (pair.supports, pair.friction, pair.rolling, pair.is_stuck) = Default::default();
                self.change_state(setting, pair, None);
                continue;
            }
            let ((pack, lane), was_loaded) = (packs.at(pair.seat), [pair.supports[0] > 0.0, pair.supports[1] > 0.0]);
            pair.supports = [pack.supports[0].impulse[lane] * rate, pack.supports[1].impulse[lane] * rate];
            (pair.friction, pair.rolling) = (pack.friction.impulse[lane] * rate, pack.rolling[lane] * rate);
            pair.is_stuck = Pair::is_noise(pack.slip[lane]);
            if timing.is_imagined {
                pair.state = pair.is_loaded().then_some(if pair.is_stuck {
                    ContactState::Stuck
                } else {
                    ContactState::Slipping
                });
                continue;
            }
            let is_struck = |point: usize| {
                !was_loaded[point]
                    & (pack.parting[point][lane] < -NOTABLE.min(setting.world.settings.rest_speed as f32))
                    & (pack.supports[point].total[lane] > 0.0)
            };
            let is_driven = pair.slots[0].max(pair.slots[1]) as usize >= first_driven;
            if is_struck(0) | is_struck(1) {
                self.strike(
                    setting,
                    pair,
                    (pack, lane),
                    [0, 1].map(|point| if is_struck(point) { -f64::from(pack.parting[point][lane]) } else { 0.0 }),
                    movers,
                );
            } else {
                self.ledger.friction += f64::from(pack.heat[lane]);
                if is_driven || pair.belt != 0.0 {
                    self.ledger.work +=
                        Blow::new(setting.world, pair, pack, lane).work(pair.belt.into(), movers.velocities);
                }
            }
            let slid = pack.slid[lane] * timing.substep;
            pair.slip += if pair.slip == 0.0 { slid } else { slid.copysign(pair.slip) };
            self.change_state(setting, pair, state_of(pair, pack, lane, movers.velocities));
        }
    }

    #[cold]
    fn strike(
        &mut self,
        setting: &Setting,
        pair: &mut Pair,
        (pack, lane): (&Pack, usize),
        approaches: [f64; 2],
        movers: &mut Stretch,
    ) {
        let (world, bodies) = (setting.world, pair.key().bodies);
        let (mut blow, fastest) = (Blow::new(world, pair, pack, lane), approaches[0].max(approaches[1]));
        if pair.is_bouncy && fastest >= world.settings.rest_speed {
            self.ledger.work +=
                blow.rebound(world.coefficients(bodies), approaches, pair.belt.into(), movers.velocities);
            // The blow is no guide to the next step.
            (pair.supports, pair.friction, pair.rolling) = Default::default();
        }
        self.ledger.work += blow.work(pair.belt.into(), movers.velocities);
        if pair.state.is_none() && fastest >= NOTABLE.into() {
            let normal = blow.lines[0].jacobian[0].xy();
            let impact = Impact {
                point: setting.frames[bodies.first].position + pair.arm(usize::from(approaches[1] > approaches[0])),
                normal,
                friction: perp(normal) * (blow.totals[2] * world.typical_mass),
                pivot_correction: Vec2::zeros(),
                elasticity: normal * ((blow.totals[0] + blow.totals[1]) * world.typical_mass),
                incoming: bodies.both().map(|body| setting.frames[body].velocity),
                outgoing: pair.slots.map(|slot| widened(movers.velocities[slot as usize])),
            };
            self.events.push(Event { impact: Some(Box::new(impact)), ..setting.event(EventKind::Impact, pair) });
        }
    }

    #[inline]
    fn change_state(&mut self, setting: &Setting, pair: &mut Pair, now: Option<ContactState>) {
        use ContactState::{Pivoting, Slipping};
        self.touching += usize::from(now.is_some());
        let kind = match (std::mem::replace(&mut pair.state, now), now) {
            (was, now) if was == now => return,
            (_, None) => {
                self.slips.extend(pair.slip());
                pair.slip = 0.0;
                EventKind::Liftoff
            }
            (Some(_), Some(Slipping)) => EventKind::Slip,
            (Some(Slipping), _) => EventKind::Stick,
            (_, Some(Pivoting)) => EventKind::Pivot,
            _ => return,
        };
        self.events.push(setting.event(kind, pair));
    }

    pub fn hand_over(&mut self, world: &World, state: &mut State, events: &mut Vec<Event>) {
        self.slips.drain(..).for_each(|slip| state.count_slip(slip));
        self.events.dedup_by(|a, b| (a.kind, a.pair) == (b.kind, b.pair));
        for event in self.events.drain(..) {
            let summaries = event.pair.both().map(|body| &world.summaries[body]);
            // A body that slides from one piece of another onto the next has not let go.
            if event.kind == EventKind::Liftoff
                && summaries.iter().any(|body| body.has_seams)
                && state.crowd.between(event.pair).any(|pair| pair.state.is_some())
            {
                continue;
            }
            if state.crowd.layout.members > MOST_WITH_FULL_LOG && summaries.iter().all(|body| body.is_dynamic) {
                state.count(&event)
            } else {
                events.push(event)
            }
        }
    }
}

impl Setting<'_> {
    fn event(&self, kind: EventKind, pair: &Pair) -> Event {
        let step = self.world.settings.step;
        Event { time: self.time + step, step: self.steps, offset: step, kind, pair: pair.key().bodies, impact: None }
    }
}

#[inline]
fn state_of(pair: &Pair, pack: &Pack, lane: usize, velocities: &[Motion]) -> Option<ContactState> {
    let gaps = [pack.gaps[0][lane], if pack.has_second_points { pack.gaps[1][lane] } else { ABSENT }];
    if !pair.is_loaded() {
        return pair.state.filter(|_| gaps[0].min(gaps[1]) < PARTED * pair.size);
    }
    if pack.slip[lane].abs() > NOTABLE || (!pair.is_stuck && pair.state == Some(ContactState::Slipping)) {
        return Some(ContactState::Slipping);
    }
    if gaps[0].max(gaps[1]) < PARTED * pair.size {
        return Some(ContactState::Stuck);
    }
    let turning = (velocities[pair.slots[0] as usize][2] - velocities[pair.slots[1] as usize][2]).abs() * pair.size;
    Some(match pair.state {
        Some(state @ (ContactState::Pivoting | ContactState::Rolling)) if !Pair::is_noise(turning) => state,
        _ if turning < NOTABLE => ContactState::Stuck,
        _ if pair.is_corner => ContactState::Pivoting,
        _ => ContactState::Rolling,
    })
}
