//! Takes the crowd through one step.

use super::lanes::Motion;
use super::movers::{Stretch, narrowed, widened};
use super::pack::Packs;
use super::pair::{Pair, SLOP};
use super::report::{NOTABLE, Report, Setting};
use super::sweep::Timing;
use super::{Layout, NONE, Workspace};
use crate::geometry::{Frame, Vec3};
use crate::physics::ledger::Ledger;
use crate::physics::model::Extent;
use crate::physics::{Activity, Event, Fault, Inputs, State, World, threads};

/// A crowd of no more bodies than this can afford more substeps, and fresh contact points in every step.
const SMALL: usize = 128;
/// The fewest and the most. They fall from one to the other as a crowd grows to twice the small size.
const SUBSTEPS: [usize; 2] = [4, 16];
/// Contact points are found afresh once their bodies have moved by this share of their size.
const FRESHNESS: f32 = 0.01;
/// A pair is swept if its gap could close within the step, give or take this share of its size.
const CAUTION: f32 = 0.02;
/// Sweeps that find the forces a run starts with, so that a pile need not sink to find them: this many
/// for each body across it, but no more than the other.
const STARTING_SWEEPS: [f64; 2] = [16.0, 1500.0];
/// A group may be one tower or chain. It gets enough for that, while sweeps times members stay below this.
const STARTING_WORK: f64 = 5e5;
/// A body is still while none of its points is faster than this, in m/s.
const STILL: f32 = 1e-5;

/// Under one sweep a pile gives a blow back like a spring. So a step in which something lands faster than this, in m/s,
/// has more sweeps in each substep: up to this many, while sweeps times members stay below this.
const HARD_LANDING: f32 = 1.0;
const MOST_SWEEPS: usize = 24;
const BLOW_WORK: usize = 2400;

/// A bounce may cause another within its substep, in chains this long.
const BOUNCE_ROUNDS: usize = 8;

/// Swaying is slower than this, in m/s, and gentler than this share of gravity. This share of it is damped.
const SLOW: f32 = 0.02;
const GENTLE: f32 = 0.05;
const CALMING: f32 = 0.5;

/// Where one list of pairs is worked on.
#[derive(Default)]
pub struct Bench {
    packs: Packs,
    report: Report,
    /// The pairs that are near and have restitution, and bear no load or are rattling.
    bouncy: Vec<usize>,
    /// Sweeps in each substep of this step, besides the usual one.
    extra_sweeps: usize,
}

impl Bench {
    fn sweep(&mut self, setting: &Setting, pairs: &mut [Pair], movers: &mut Stretch, timing: Timing) {
        for _ in 0..BOUNCE_ROUNDS {
            let bounces = self
                .bouncy
                .iter()
                .filter(|&&pair| self.report.bounce(setting, &mut pairs[pair], &mut self.packs, movers));
            if bounces.count() == 0 {
                break;
            }
        }
        (0..self.extra_sweeps)
            .for_each(|_| self.packs.sweep(movers.velocities, Timing { is_imagined: true, ..timing }));
        self.packs.sweep(movers.velocities, timing);
    }
}

/// A tile, or the seam with the driven bodies.
struct Share<'a> {
    bench: &'a mut Bench,
    pairs: &'a mut [Pair],
    movers: Stretch<'a>,
    is_seam: bool,
}

/// All that threads work on in a step.
struct Parts<'a> {
    benches: &'a mut [Bench],
    pairs: &'a mut [Vec<Pair>],
    movers: Stretch<'a>,
    layout: &'a Layout,
}

impl Parts<'_> {
    fn each(&mut self, work: impl Fn(usize, &mut Share) + Sync) {
        let Layout { stride, tiles, .. } = *self.layout;
        let all = self.benches.iter_mut().zip(self.pairs.iter_mut()).zip(self.movers.split(stride, tiles)).enumerate();
        let shares =
            all.map(|(index, ((bench, pairs), movers))| Share { bench, pairs, movers, is_seam: index == tiles });
        threads::each(
            &mut shares.collect::<arrayvec::ArrayVec<_, { super::tiles::MOST_TILES + 1 }>>(),
            tiles > 1,
            work,
        );
    }
}

/// A member's own forces and damping, which are held steady through the step.
struct Pushed {
    slot: usize,
    force: Vec3,
    drag: Vec3,
}

impl Share<'_> {
    fn load(&mut self, setting: &Setting, bodies: &[u32], timing: Timing) {
        let (Setting { world, frames, .. }, movers) = (setting, &mut self.movers);
        let kick = narrowed(world.settings.gravity.push(0.0) * setting.substep);
        for ((velocity, own_kick), &body) in movers.velocities.iter_mut().zip(movers.kicks.iter_mut()).zip(bodies) {
            (*velocity, *own_kick) =
                if body == NONE { Default::default() } else { (narrowed(frames[body as usize].velocity), kick) };
        }
        movers.begin_step();

        let (packs, freshness) = (&mut self.bench.packs, if setting.layout.members <= SMALL { 0.0 } else { FRESHNESS });
        packs.clear(if self.is_seam { setting.layout.bodies.len() } else { bodies.len() });
        self.bench.report.clear();
        self.bench.bouncy.clear();
        for (index, pair) in self.pairs.iter_mut().enumerate() {
            let (gaps, bodies) =
                (pair.gaps(world, frames, freshness), [pair.key.bodies[0] as usize, pair.key.bodies[1] as usize]);
            let (gap, summaries) = (gaps[0].min(gaps[1]), [&world.summaries[bodies[0]], &world.summaries[bodies[1]]]);
            // Either body may be stopped dead within the step, so their speeds add up.
            let speed = |side: usize| {
                let [x, y, spin, _] = narrowed(frames[bodies[side]].velocity);
                (x * pair.normal[0] + y * pair.normal[1]).abs() + spin.abs() * summaries[side].turning_radius
            };
            let is_near = match timing.is_imagined {
                true => gap < SLOP * pair.size && pair.is_resting(frames),
                false => {
                    gap < CAUTION * pair.size
                        || gap < CAUTION * pair.size + setting.fall + (speed(0) + speed(1)) * timing.step
                }
            };
            if is_near {
                if pair.is_bouncy
                    && !timing.is_imagined
                    && (!pair.is_loaded() || pair.is_lively(setting.layout.members) && speed(0) + speed(1) > NOTABLE)
                {
                    self.bench.bouncy.push(index);
                }
                packs.add(pair, gaps, summaries, timing.substep);
            } else {
                pair.seat = NONE;
            }
        }
        let sweeps = (BLOW_WORK / setting.layout.members).min(MOST_SWEEPS);
        let is_struck = || {
            self.pairs.iter().any(Pair::is_loaded)
                && self.pairs.iter().any(|pair| pair.lands_hard(packs, frames, timing.step))
        };
        self.bench.extra_sweeps = if sweeps > 1 && !timing.is_imagined && is_struck() { sweeps - 1 } else { 0 };
        if !self.is_seam {
            packs.prepare(movers.velocities, movers.guesses, movers.shifts, timing);
        }
    }
}

impl Pair {
    /// At the start an impact is still to come, and until then its point bears nothing.
    fn is_resting(&self, frames: &[Frame]) -> bool {
        let motions = self.key.bodies.map(|body| narrowed(frames[body as usize].velocity));
        (0..2).any(|point| Self::is_noise(self.parting(point, motions)))
    }

    fn lands_hard(&self, packs: &Packs, frames: &[Frame], step: f32) -> bool {
        if self.seat == NONE || self.is_loaded() {
            return false;
        }
        let (motions, (pack, lane)) =
            (self.key.bodies.map(|body| narrowed(frames[body as usize].velocity)), packs.at(self.seat));
        (0..2).any(|point| -self.parting(point, motions) > HARD_LANDING.max(pack.gaps[point][lane] / step))
    }
}

fn pushes(setting: &Setting, inputs: &Inputs) -> Result<Vec<Pushed>, Fault> {
    let (Setting { world, layout, time, .. }, step) = (setting, setting.world.settings.step);
    let grabbed =
        inputs.grab.map(|grab| grab.body).filter(|&body| layout.has(body) && !world.summaries[body].is_pushed);
    let of_body = |index: usize| {
        let (body, frame) = (&world.bodies[index], &setting.frames[index]);
        let mut force = inputs
            .grab
            .filter(|grab| grab.body == index)
            .map_or(Vec3::zeros(), |grab| grab.push(body, frame).about_centre());
        for own in body.forces.iter().filter(|force| force.is_on(*time, 0.5 * step, inputs)) {
            force += own.push(frame, time + 0.5 * step)?.about_centre();
        }
        let acceleration = world.settings.gravity.push(0.0) + body.inverse_mass.component_mul(&force);
        let damped = (body.accelerated(frame.velocity, acceleration, step) - frame.velocity) / step;
        Ok(Pushed {
            slot: layout.slots[index] as usize,
            force,
            drag: body.mass.component_mul(&(damped - acceleration)),
        })
    };
    layout.pushed.iter().copied().chain(grabbed).map(of_body).collect()
}

/// A pile under so few sweeps is slightly springy, and would sway for minutes. So a body that is slow and nearly in
/// balance loses a share of each change in its speed (Cundall's local damping). A steady motion loses nothing, and
/// one that is gathering speed still does.
#[inline]
fn calmed(start: Motion, end: Motion, radius: f32, gentle: f32) -> Motion {
    let dot = |a: Motion, b: Motion| a[0] * b[0] + a[1] * b[1] + a[2] * b[2] * (0.5 * radius * radius);
    let (change, square) = ([end[0] - start[0], end[1] - start[1], end[2] - start[2], 0.0], dot(end, end));
    let is_swaying = (square < SLOW * SLOW) & (dot(change, change) < gentle * gentle);
    let kept = if is_swaying { 1.0 - (CALMING * dot(change, end).abs() / square).min(1.0) } else { 1.0 };
    [end[0] * kept, end[1] * kept, end[2] * kept, 0.0]
}

impl Workspace {
    pub fn advance(
        &mut self,
        world: &World,
        state: &mut State,
        inputs: &Inputs,
        extent: Extent,
        events: &mut Vec<Event>,
    ) -> Result<(), Fault> {
        let (layout, share) = (state.crowd.layout.clone(), extent.share(world));
        if layout.members == 0 {
            return Ok(());
        }
        // Part of a step is for looking at, and keeps the contacts as they were.
        let mut pairs = if share < 1.0 && extent != Extent::Start {
            state.crowd.pairs.clone()
        } else {
            std::mem::take(&mut state.crowd.pairs)
        };
        let substeps = (SUBSTEPS[1] * SMALL * SMALL).div_ceil(layout.members.pow(2)).clamp(SUBSTEPS[0], SUBSTEPS[1]);
        let (step, substep) = (world.settings.step, world.settings.step / substeps as f64);
        let fall = (world.settings.gravity.norm() * step * step) as f32;
        let setting = Setting {
            world,
            frames: &state.frames,
            layout: &layout,
            time: state.time,
            steps: state.steps,
            substep,
            fall,
        };
        let timing = Timing { step: step as f32, substep: substep as f32, is_imagined: extent == Extent::Start };
        let swept = self.sweep(&setting, state, inputs, &mut pairs, timing, substeps);
        if state.crowd.pairs.is_empty() {
            state.crowd.pairs = pairs;
        }
        let mut ledger = swept?;

        if extent == Extent::Start || share == 1.0 {
            self.joints.store_forces(world, state, substep);
        }
        if extent == Extent::Start {
            (0..state.frames.len())
                .filter(|&body| layout.has(body))
                .for_each(|body| state.activities[body] = Activity::Approximate);
            return Ok(());
        }
        let gain = self.move_bodies(world, state, &layout, substep, share)?;
        let (of_joints, stored) = self.joints.account(world, &state.frames);
        ledger = self.benches[..=layout.tiles]
            .iter()
            .fold(ledger + of_joints, |ledger, bench| ledger + bench.report.ledger * world.typical_mass)
            * share;
        // What the sweeps take is every impulse times its body's mean velocity, and that sums to just this.
        ledger.impact = ledger.work - ledger.friction - ledger.damping - gain - stored;
        state.ledger += ledger;
        if share == 1.0 {
            self.benches[..=layout.tiles].iter_mut().for_each(|bench| bench.report.hand_over(world, state, events));
        }
        Ok(())
    }

    /// Returns the account of the members' own loads.
    fn sweep(
        &mut self,
        setting: &Setting,
        state: &State,
        inputs: &Inputs,
        pairs: &mut [Vec<Pair>],
        timing: Timing,
        substeps: usize,
    ) -> Result<Ledger, Fault> {
        let (&Setting { world, layout, substep, .. }, pushed) = (setting, pushes(setting, inputs)?);
        self.benches.resize_with(self.benches.len().max(layout.tiles + 1), Bench::default);
        self.joints.load(world, state, layout, substep)?;
        let mut parts =
            Parts { benches: &mut self.benches, pairs, movers: self.movers.stretch(layout.bodies.len()), layout };

        parts.each(|tile, share| {
            share.load(setting, &layout.bodies[tile * layout.stride..][..share.movers.velocities.len()], timing)
        });
        let movers = &mut parts.movers;
        parts.benches[layout.tiles].packs.prepare(movers.velocities, movers.guesses, movers.shifts, timing);
        for push in &pushed {
            let acceleration =
                world.bodies[layout.bodies[push.slot] as usize].inverse_mass.component_mul(&(push.force + push.drag));
            movers.kicks[push.slot] = narrowed((acceleration + world.settings.gravity.push(0.0)) * substep);
        }
        if timing.is_imagined {
            movers.velocities.fill(Motion::default());
            movers.travels.fill(Motion::default());
        }

        let group = layout.largest_group as f64;
        let for_a_tower = (STARTING_SWEEPS[0] * group).min(STARTING_WORK / layout.members as f64);
        let starting_sweeps =
            (STARTING_SWEEPS[0] * group.sqrt()).clamp(200.0, STARTING_SWEEPS[1]).max(for_a_tower) as usize;
        for index in 0..if timing.is_imagined { starting_sweeps } else { substeps } {
            let offset = if timing.is_imagined { 0.0 } else { (index + 1) as f64 * substep };
            for (slot, drive) in world
                .driven
                .iter()
                .filter_map(|&body| Some((layout.slots[body] as usize, world.bodies[body].drive.as_ref()?)))
            {
                let change = drive.velocity(setting.time + offset)? - widened(parts.movers.velocities[slot]);
                parts.movers.kicks[slot] = if timing.is_imagined { Motion::default() } else { narrowed(change) };
            }
            parts.each(|_, share| {
                if index > 0 {
                    share.movers.end_substep();
                }
                if timing.is_imagined {
                    // Damping that fades as the slower sways take over: Nesterov's schedule.
                    share.movers.slow_down(1.0 - (5.0 / (index + 5) as f32).max(16.0 / starting_sweeps as f32));
                    share.movers.travels.fill(Motion::default());
                }
                share.movers.begin_substep();
                if !share.is_seam {
                    share.bench.sweep(setting, share.pairs, &mut share.movers, timing);
                }
            });
            parts.benches[layout.tiles].sweep(setting, &mut parts.pairs[layout.tiles], &mut parts.movers, timing);
            self.joints.sweep(world, state, &mut parts.movers, substep, (offset - 0.5 * substep).max(0.0))?;
        }

        parts.each(|_, share| {
            share.movers.end_substep();
            share.movers.end_step();
            if !share.is_seam {
                share.bench.report.fill(setting, share.pairs, &share.bench.packs, &mut share.movers, timing);
            }
        });
        let seam = &mut parts.benches[layout.tiles];
        seam.report.fill(setting, &mut parts.pairs[layout.tiles], &seam.packs, &mut parts.movers, timing);
        let account = |push: &Pushed| {
            let travel = parts.movers.travel(push.slot, substep);
            Ledger { work: push.force.dot(&travel), damping: -push.drag.dot(&travel), ..Ledger::default() }
        };
        Ok(pushed.iter().map(account).fold(Ledger::default(), |sum, own| sum + own))
    }

    /// Takes the members a `share` of the way to where the sweeps left them. Returns the energy that they gain.
    fn move_bodies(
        &self,
        world: &World,
        state: &mut State,
        layout: &Layout,
        substep: f64,
        share: f64,
    ) -> Result<f64, Fault> {
        #[derive(Default)]
        struct Moved {
            gain: f64,
            strays: Vec<usize>,
        }
        let (movers, step, length) = (&self.movers, world.settings.step, state.frames.len().div_ceil(layout.tiles));
        // Without gravity, nothing stops a body that drifts, however slowly.
        let still = if world.settings.gravity.norm() > 0.0 { STILL } else { 0.0 };
        let gentle = GENTLE * (world.settings.gravity.norm() * step) as f32;
        let columns = state
            .frames
            .chunks_mut(length)
            .zip(state.accelerations.chunks_mut(length))
            .zip(state.crowd.calm.chunks_mut(length));
        let mut parts: Vec<_> = columns.map(|columns| (columns, Moved::default())).collect();
        threads::each(&mut parts, layout.tiles > 1, |part, (((frames, accelerations), calm), moved)| {
            for (body, ((frame, acceleration), calm)) in
                (part * length..).zip(frames.iter_mut().zip(accelerations.iter_mut()).zip(calm.iter_mut()))
            {
                let (slot, summary) = (layout.slots[body] as usize, &world.summaries[body]);
                if slot >= layout.tiles * layout.stride {
                    continue;
                }
                let start = frame.velocity;
                let end = calmed(narrowed(start), movers.velocities[slot], summary.radius, gentle);
                let [x, y, spin, _] = end;
                let (travel, change) =
                    (widened(movers.travels[slot]) * substep + widened(movers.shifts[slot]), widened(end) - start);
                *frame = frame.nudged(travel * share, start + change * share);
                *acceleration = change * step.recip();
                *calm =
                    if x.abs() + y.abs() + spin.abs() * summary.radius <= still { *calm + step as f32 } else { 0.0 };
                let squares = (frame.velocity - start).component_mul(&(frame.velocity + start));
                moved.gain += summary.mass
                    * (0.5 * (squares.x + squares.y) - share * world.settings.gravity.dot(&travel.xy()))
                    + 0.5 * summary.inertia * squares.z;
                if layout.rooms[body].is_left_by(summary, frame, step) {
                    moved.strays.push(body);
                }
            }
        });
        let gain: f64 = parts.iter().map(|(_, moved)| moved.gain).sum();
        state.crowd.strays.extend(parts.iter().flat_map(|(_, moved)| &moved.strays));
        let runaway =
            || (0..state.frames.len()).find(|&body| !state.frames[body].velocity.norm().is_finite()).unwrap_or(0);
        if gain.is_finite() { Ok(gain) } else { Err(Fault::Overflow { body: runaway(), time: state.time }) }
    }
}
