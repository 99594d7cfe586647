//! What must hold in any scene without a source of energy.

use pivotlab::{Run, Scene};

/// The worst seen in a run. Energies are shares of the starting energy.
#[derive(Debug, Default)]
pub struct Extremes {
    /// Above the lowest mechanical energy seen before.
    pub rise: f64,
    pub error: f64,
    /// In metres.
    pub penetration: f64,
    pub was_approximate: bool,
}

impl Extremes {
    pub fn of(scene: &Scene) -> (Self, Run) {
        let (mut run, mut worst) = (scene.run().unwrap(), Self::default());
        let start = run.probe("energy.mechanical").unwrap();
        let mut lowest = start;
        for step in 0..=(scene.duration() * 120.0).round() as u32 {
            run.advance_to(f64::from(step) / 120.0).unwrap();
            let read = |probe: &str| {
                Some(run.probe(probe).unwrap()).filter(|value| value.is_finite()).expect("a finite number")
            };
            worst.rise = worst.rise.max((read("energy.mechanical") - lowest) / start.abs());
            lowest = lowest.min(read("energy.mechanical"));
            worst.error = worst.error.max((read("energy.error") / start).abs());
            worst.penetration = worst.penetration.max(read("penetration"));
            worst.was_approximate |= read("solver.approximate") > 0.0;
        }
        (worst, run)
    }

    pub fn keeps_energy(&self) -> bool {
        self.rise <= 1e-4 && self.error <= 1e-4
    }

    pub fn is_within_bounds(&self) -> bool {
        self.keeps_energy() && (self.was_approximate || self.penetration <= 1e-5)
    }
}

/// Runs a scene to its end, and asserts that it kept the bounds and stayed exact.
#[track_caller]
pub fn run_exactly(scene: &Scene) -> Run {
    let (worst, run) = Extremes::of(scene);
    assert!(worst.is_within_bounds() && !worst.was_approximate, "{worst:?}");
    run
}
