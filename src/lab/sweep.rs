//! Runs a scene for every combination of some values.

use std::ops::ControlFlow;

use super::{Progress, Runner, in_order};
use crate::scene::{Error, Probe, Scene, Varied, When, limits};

pub struct Sweep {
    pub scene: Scene,
    pub varied: Vec<Varied>,
    pub probes: Vec<Probe>,
    /// The end of each run, unless given.
    pub when: Option<When>,
}

pub struct Row {
    pub values: Vec<f64>,
    /// One for each probe, or why there are none.
    pub readings: Result<Vec<f64>, Error>,
}

impl Sweep {
    /// The number of runs. It fails if that is past the limit, or a key is one that no value could suit.
    pub fn size(&self) -> Result<usize, Error> {
        self.scene.check_keys(&self.varied)?;
        let size: f64 = self.varied.iter().map(|varied| varied.count as f64).product();
        if size > limits::SWEEP_RUNS {
            let cause = format!("the sweep has {size:e} runs, and the limit is {:e}", limits::SWEEP_RUNS);
            return Err(Error::new(self.scene.0.document.name(), cause));
        }
        Ok(size as usize)
    }

    fn read(&self, scene: &Scene, values: &[f64], progress: &Progress) -> Result<Vec<f64>, Error> {
        let scene = scene.with_values(&self.varied, values)?;
        let (mut runner, when) = (Runner::new(&scene)?, self.when.unwrap_or(When::At(scene.duration())));
        let state = runner.state_when(when, &|| progress.is_cancelled())?;
        let state = state.ok_or_else(|| Error::new(scene.0.document.name(), "the event never comes"))?;
        Ok(self.probes.iter().map(|&probe| runner.sample(&state).read(probe)).collect())
    }

    /// Hands over the rows in order. Once it is cancelled, it ends after the last whole row.
    pub fn run(&self, progress: &Progress, mut take: impl FnMut(Row) -> ControlFlow<()>) -> Result<(), Error> {
        let scene = self.scene.without_expectations();
        let row = |run: usize| {
            let values = Varied::values_in(&self.varied, run);
            let row = Row { readings: self.read(&scene, &values, progress), values };
            progress.count_run();
            (!progress.is_cancelled()).then_some(row)
        };
        in_order(0..self.size()?, row, |row| row.map_or(ControlFlow::Break(()), &mut take));
        Ok(())
    }
}

/// `cargo test --release --lib sweep_benchmark -- --ignored --nocapture`
#[test]
#[ignore = "a benchmark"]
fn sweep_benchmark() {
    use std::time::Instant;

    let scene =
        Scene::parse(include_str!("../../scenes/rocking-block.toml")).unwrap().with("world.duration", 3).unwrap();
    let varied = vec![Varied { key: "materials.default.restitution".into(), from: 0.0, to: 1e-9, count: 1000 }];
    let (cores, sweep) = (rayon::current_num_threads(), Sweep { scene, varied, probes: vec![Probe::TIME], when: None });
    let mut ratios: Vec<f64> = Vec::new();
    for _ in 0..9 {
        let start = Instant::now();
        (0..200).for_each(|_| sweep.scene.run().unwrap().advance_to(3.0).unwrap());
        let (one, start) = (start.elapsed().as_secs_f64() / 200.0, Instant::now());
        sweep.run(&Progress::default(), |row| row.readings.map(|_| ControlFlow::Continue(())).unwrap()).unwrap();
        ratios.push(start.elapsed().as_secs_f64() / (1000.0 * one / cores as f64));
    }
    ratios.sort_by(f64::total_cmp);
    println!(
        "1,000 runs on {cores} cores, over 1,000 × one run ÷ cores: median {:.2}, from {:.2} to {:.2}",
        ratios[4], ratios[0], ratios[8]
    );
}
