//! Soft contacts.

use std::f64::consts::TAU;

use crate::sketch::{G, Sketch, at, during};

fn spring(duration: f64) -> Sketch {
    let mut sketch = Sketch::new(duration);
    sketch.model("spring");
    sketch
}

/// The restitution of a damped spring that cannot pull: it lets go as its force reaches zero.
fn true_restitution(ratio: f64) -> f64 {
    let root = (1.0 - ratio * ratio).sqrt();
    (-2.0 * ratio / root * root.atan2(ratio)).exp()
}

#[test]
fn the_rebound_converges_to_the_true_damped_springs() {
    for ratio in [0.0, 0.1, 0.5] {
        let errors = [480.0, 1920.0, 7680.0, 30720.0].map(|rate| {
            let mut sketch = spring(0.2);
            sketch.gravity = 0.0;
            sketch.world(&format!("step = '1/{rate}'")).plane("floor");
            sketch
                .ball("ball", 0.5)
                .at(0.0, 0.5)
                .moving(0.0, -2.0)
                .with(&format!("spring_frequency = 10\nspring_damping_ratio = {ratio}"));
            (sketch.read("ball.vy", 0.2) / 2.0 - true_restitution(ratio)).abs()
        });
        // The method is of first order.
        assert!(
            errors.is_sorted_by(|coarse, fine| *fine < coarse / 3.0) && errors[3] < 0.004,
            "ζ = {ratio}: {errors:?}"
        );
    }
}

#[test]
fn friction_does_not_shrink_with_the_number_of_points() {
    let mut sketch = spring(10.0);
    sketch.world("friction_rule = 'multiply'\nsleep = false").surface(1.0, 1.0, 0.0).plane("ramp").angle(30.0);
    sketch.block("box", 1.0, 1.0).at(0.0, 0.5).mass(2.0).with("relative_to = 'ramp'");
    sketch.expect("box.speed", &during(2.0, 10.0), 0.0, 1e-9).expect("box.x", &at(10.0), -0.25, 1e-3);
    sketch.expect("box/ramp.friction_force", &at(10.0), G, 1e-7).check();
}

#[test]
fn friction_is_static_and_then_kinetic() {
    let mut sketch = spring(3.0);
    sketch.surface(0.6, 0.3, 0.0).plane("floor");
    sketch.block("crate", 1.0, 0.2).at(0.0, 0.1).mass(1.0);
    sketch.append("[[forces]]\nbody = 'crate'\nforce = ['3*t', 0]");
    sketch
        .expect("crate.x", &at(0.6 * G / 3.0 - 0.02), 0.0, 1e-4)
        .expect("crate.ax", &at(3.0), 9.0 - 0.3 * G, 0.03)
        .check();
}

/// A ball at rest sinks by g / ω², which tells whose spring it is on.
#[test]
fn the_side_with_the_higher_recovery_velocity_supplies_the_spring() {
    for (floor_recovery, is_floor_fixed, frequency) in
        [(2000.0, true, 5.0), (1000.0, true, 20.0), (500.0, true, 20.0), (1000.0, false, 5.0)]
    {
        let mut sketch = spring(8.0);
        sketch.plane("ground").at(0.0, -1.0);
        let floor = sketch.block("floor", 4.0, 1.0).at(0.0, -0.5).mass(1e9);
        floor.with(&format!("spring_frequency = 5\nmax_recovery_velocity = {floor_recovery}"));
        floor.with(if is_floor_fixed { "motion = 'fixed'" } else { "" });
        sketch.ball("ball", 0.5).at(0.0, 0.5).mass(1.0).with("spring_frequency = 20");
        sketch.expect("ball/floor.gap", &at(8.0), -G / (TAU * frequency).powi(2), 1e-7).check();
    }
}

#[test]
fn an_overlap_is_pushed_out_no_faster_than_the_recovery_velocity() {
    let mut sketch = spring(1.0);
    sketch.gravity = 0.0;
    sketch
        .append("[materials.default]\nspring_damping_ratio = 0\nspring_frequency = 5\nmax_recovery_velocity = 0.25")
        .plane("floor");
    sketch.ball("ball", 0.5).at(0.0, 0.5).moving(0.0, -5.0);
    sketch.demand("ball.vy", &during(0.0, 1.0), "at_most = 0.25").demand("ball.vy", &at(1.0), "at_least = 0.2").check();
}
