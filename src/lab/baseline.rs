//! Records today's behaviour as expectations.

use std::sync::Arc;

use super::table::Number;
use super::{Finding, Runner};
use crate::scene::{BodyProbe, Contents, Document, Error, Probe, Scene, SceneProbe, Value, keys};

/// A probe's default tolerance, as a share of its range over the run.
const SHARE_OF_RANGE: f64 = 1e-6;

/// The tolerance of a probe that hardly changes: above rounding, below any real change.
const LEAST_TOLERANCE: f64 = 1e-9;

/// By default, this many bodies at most are recorded, spread through the scene.
const MOST_BODIES: usize = 12;

/// Shares of the time that the bodies move for. The end of the run is recorded as well.
const SHARES_OF_MOTION: [f64; 2] = [0.3, 0.65];

/// What to record. Whatever is left empty is chosen for the scene.
#[derive(Clone, Debug, Default)]
pub struct Request {
    pub probes: Vec<Probe>,
    pub times: Vec<f64>,
    pub within: Option<f64>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
struct Entry {
    probe: Probe,
    time: f64,
    value: f64,
    within: f64,
}

#[derive(Clone, Debug)]
pub struct Baseline {
    scene: Scene,
    entries: Vec<Entry>,
    /// Those that a last-digit change in the start would fail.
    fragile: Vec<Entry>,
}

fn default_probes(scene: &Scene) -> Vec<Probe> {
    let bodies: Vec<usize> = scene.0.moving_bodies().collect();
    let chosen = bodies.iter().step_by(bodies.len().div_ceil(MOST_BODIES).max(1));
    let places =
        chosen.flat_map(|&body| [BodyProbe::X, BodyProbe::Y, BodyProbe::Angle].map(|probe| Probe::Body(body, probe)));
    places.chain([SceneProbe::Mechanical, SceneProbe::Friction].map(Probe::Scene)).collect()
}

/// `value` rounded to two digits, so that the file stays readable.
fn tidy(value: f64) -> f64 {
    format!("{value:.1e}").parse().unwrap_or(value)
}

/// The scene with each moving body's start changed in its last digit, one way or the other.
fn nudged(scene: &Scene, sign: f64) -> Scene {
    let mut contents = Contents::clone(&scene.0);
    for (index, body) in contents.world.bodies.iter_mut().enumerate().filter(|(_, body)| body.is_dynamic()) {
        let (start, share) = (&body.start, f64::EPSILON * sign * [1.0, -2.0, 2.0, -1.0][index % 4]);
        let shift = start.position.map(|part| part.abs().max(body.radius)).push(start.angle().abs().max(1.0));
        body.start = start.displaced(shift * share, start.velocity * (1.0 + share));
    }
    Scene(Arc::new(contents))
}

fn fragile(scene: &Scene, entries: &[Entry]) -> Result<Vec<Entry>, Error> {
    let (mut runners, mut fragile) =
        ([Runner::new(&nudged(scene, 1.0))?, Runner::new(&nudged(scene, -1.0))?], Vec::new());
    for entries in entries.chunk_by(|a, b| a.time == b.time) {
        let [a, b] =
            runners.each_mut().map(|runner| runner.state_at(entries[0].time, &mut Vec::new(), &mut Vec::new()));
        let states = [a?, b?];
        let differs = |entry: &&Entry| {
            runners
                .iter()
                .zip(&states)
                .any(|(runner, state)| (runner.sample(state).read(entry.probe) - entry.value).abs() > entry.within)
        };
        fragile.extend(entries.iter().filter(differs));
    }
    Ok(fragile)
}

impl Baseline {
    pub fn record(scene: &Scene, request: &Request) -> Result<Self, Error> {
        let probes = if request.probes.is_empty() { default_probes(scene) } else { request.probes.clone() };
        let mut runner = Runner::new(scene)?;
        let mut ranges = vec![[f64::INFINITY, f64::NEG_INFINITY]; probes.len()];
        let (last_step, mut last_motion) = (runner.place_of(scene.duration()).steps, 0.0);
        loop {
            for (&probe, [low, high]) in probes.iter().zip(&mut ranges) {
                let value = runner.sample(&runner.state).read(probe);
                (*low, *high) = (low.min(value), high.max(value));
            }
            if runner.state.frames.iter().any(|frame| frame.velocity.norm() > 1e-6) {
                last_motion = runner.state.time;
            }
            if runner.state.steps >= last_step {
                break;
            }
            runner.step(&mut Vec::new())?;
        }
        let mut times = request.times.clone();
        if times.is_empty() {
            times.extend(SHARES_OF_MOTION.iter().map(|share| tidy(share * last_motion)).filter(|&time| time > 0.0));
            times.push(scene.duration());
        }
        times.sort_by(f64::total_cmp);
        times.dedup();
        let (mut runner, mut entries) = (Runner::new(scene)?, Vec::new());
        for time in times {
            let state = runner.state_at(time, &mut Vec::new(), &mut Vec::new())?;
            for (&probe, [low, high]) in probes.iter().zip(&ranges) {
                let value = runner.sample(&state).read(probe);
                let within = tidy((SHARE_OF_RANGE * (high - low)).max(LEAST_TOLERANCE * value.abs().max(1.0)));
                entries.push(Entry { probe, time, value, within: request.within.unwrap_or(within) });
            }
        }
        Ok(Self { scene: scene.clone(), fragile: fragile(scene, &entries)?, entries })
    }

    /// A warning, if the scene is too sensitive for some of what was recorded.
    pub fn warning(&self) -> Option<String> {
        let (first, count) = (self.fragile.first()?, self.fragile.len());
        Some(format!(
            "the scene is so sensitive that a last-digit change in its start would fail {count} of the {} recorded values, first {} at {} s; record earlier times, or allow more",
            self.entries.len(),
            self.scene.0.names.of_probe(first.probe),
            first.time
        ))
    }

    pub fn count(&self) -> usize {
        self.entries.len()
    }

    /// How each value that was recorded before has moved, where it would no longer pass.
    pub fn changes(&self) -> Result<Vec<String>, Error> {
        let mut earlier = Contents::clone(&self.scene.0);
        earlier.expectations.retain(|old| old.is_recorded);
        let report = Scene(Arc::new(earlier)).check()?;
        let change = |old: &Finding| {
            let found = old.found().map_or("nothing".into(), |found| Number(found).to_string());
            format!("{} moved from {} to {found}", old.subject(), Number(old.expected()))
        };
        Ok(report.findings().iter().filter(|old| !old.passed()).map(change).collect())
    }

    /// The scene's document with these expectations in place of those recorded before.
    pub fn document(&self) -> Result<Document, Error> {
        let scene = &self.scene.0;
        scene.document.edited(|editor| {
            editor.remove(keys::EXPECT, |index| scene.expectations.get(index).is_some_and(|old| old.is_recorded));
            for entry in &self.entries {
                let section = editor.add(keys::EXPECT);
                editor.set(&section, keys::PROBE.name, scene.names.of_probe(entry.probe).as_str());
                editor.set(&section, keys::AT.name, entry.time);
                editor.set(&section, keys::EQUALS.name, entry.value);
                editor.set(&section, keys::WITHIN.name, entry.within);
                editor.set(&section, keys::RECORDED.name, Value::Flag(true));
            }
        })
    }
}
