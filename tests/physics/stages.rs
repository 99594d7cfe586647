//! An impact's three stages are real: they sum to the whole, and only corners need the correction.

use fastrand::Rng;
use pivotlab::Impulses;

use crate::sketch::{Draw, Sketch};

/// Throws a body at the floor, and returns the stages of its first impact with the change in momentum.
fn throw(seed: u64, is_ball: bool) -> (Impulses, [f64; 2]) {
    let (mut random, mut sketch) = (Rng::with_seed(seed), Sketch::new(1.0));
    let (mass, velocity) = (random.between(0.5, 5.0), [random.between(-3.0, 3.0), -random.between(2.0, 4.0)]);
    let friction = random.between(0.2, 1.2);
    sketch.gravity = 0.0;
    sketch.surface(friction, 0.8 * friction, random.f64()).plane("floor");
    let body = if is_ball { sketch.ball("body", 0.3) } else { sketch.block("body", 0.5, 0.3) };
    // Every fifth box lands flat, on two points at once.
    let angle = if seed.is_multiple_of(5) { 0.0 } else { random.between(5.0, 50.0) };
    body.at(0.0, 0.5).angle(angle).moving(velocity[0], velocity[1]).mass(mass);
    let mut scout = sketch.scene().run().unwrap();
    scout.advance_to(1.0).unwrap();
    let impact = &scout.events()[0];
    assert_eq!(impact.bodies(), ["body", "floor"]);
    let mut run = sketch.scene().run().unwrap();
    run.advance_to(impact.time() + 1e-9).unwrap();
    let change = [0, 1].map(|axis| mass * (run.probe(["body.vx", "body.vy"][axis]).unwrap() - velocity[axis]));
    (impact.impulses().unwrap(), change)
}

#[test]
fn the_stages_sum_to_the_change_in_momentum() {
    for (seed, is_ball) in (0..100).flat_map(|seed| [(seed, false), (seed, true)]) {
        let (stages, change) = throw(seed, is_ball);
        for (axis, change) in change.into_iter().enumerate() {
            let sum = stages.friction[axis] + stages.pivot_correction[axis] + stages.elasticity[axis];
            assert!((sum - change).abs() < 1e-7, "seed {seed}: {stages:?}");
        }
        assert_eq!([stages.friction[1], stages.elasticity[0]], [0.0; 2], "along the parallel and along the normal");
    }
}

#[test]
fn the_correction_is_zero_for_a_sphere_and_not_for_a_corner() {
    for seed in (0..100_u64).filter(|seed| !seed.is_multiple_of(5)) {
        let size = |is_ball| {
            let [x, y] = throw(seed, is_ball).0.pivot_correction;
            x.hypot(y)
        };
        assert!(size(true) < 1e-14 && size(false) > 1e-4, "seed {seed}: {} and {}", size(true), size(false));
    }
}

#[test]
fn a_gripping_corner_gets_the_correction_of_the_coupled_equations() {
    // A unit square of 1 kg lands at 2 m/s on a corner at (x, y) from its centre; I = 1/6.
    let (mut sketch, angle) = (Sketch::new(1.0), 25.0);
    let [x, y] = crate::sketch::turned([-0.5, -0.5], angle);
    sketch.gravity = 0.0;
    sketch.surface(2.0, 2.0, 0.0).plane("floor");
    sketch.block("crate", 1.0, 1.0).at(0.0, 1.0).angle(angle).moving(0.0, -2.0).mass(1.0);
    let mut run = sketch.scene().run().unwrap();
    run.advance_to(0.2).unwrap();
    let (along, up, coupling) = (1.0 + 6.0 * y * y, 1.0 + 6.0 * x * x, -6.0 * x * y);
    let coupled = [-coupling, along].map(|part| 2.0 * part / (along * up - coupling * coupling));
    let found = run.events()[0].impulses().unwrap().pivot_correction;
    assert!((found[0] - coupled[0]).abs() < 1e-12 && (found[1] - (coupled[1] - 2.0 / up)).abs() < 1e-12, "{found:?}");
}
