//! Bodies that follow a formula.

use crate::sketch::{G, Sketch, after, at, during, under_each_model, until};

/// A block of 0.2 by 0.8 m on a table whose acceleration is `6 sin(2 t)`.
fn shaken(holding: f64) -> Sketch {
    let mut sketch = Sketch::new(0.4);
    sketch.surface(holding, 0.8 * holding, 0.0).block("block", 0.2, 0.8).at(0.0, 0.4);
    sketch.driven(
        "table",
        "shape = 'box'\nsize = [8, 0.2]\nposition = [0, -0.1]\nvelocity = ['3 * (1 - cos(2 * t))', 0]",
    );
    sketch.expect("energy.error", &until(0.4), 0.0, 1e-8);
    sketch
}

#[test]
fn a_shaken_block_rocks_at_width_over_height_or_slides_at_its_friction() {
    let time_of = |ratio: f64| (ratio * G / 6.0).asin() / 2.0;
    shaken(0.6)
        .expect("time", &after("pivot", "block/table", 1), time_of(0.25), 1e-7)
        .expect("block/table.slips", &at(0.4), 0.0, 0.0)
        .check();
    shaken(0.24)
        .expect("time", &after("slip", "block/table", 1), time_of(0.24), 1e-7)
        .expect("block.angle", &until(0.4), 0.0, 1e-7)
        .check();
}

#[test]
fn a_truck_carries_its_load_and_does_the_work() {
    under_each_model(2.0, |sketch, within| {
        sketch.surface(0.5, 0.3, 0.0).block("load", 1.0, 0.2).at(0.0, 0.1).mass(2.0);
        sketch.driven("truck", "shape = 'box'\nsize = [8, 1]\nposition = [0, -0.5]\nvelocity = ['1.5 * t^2 / 2', 0]");
        sketch.expect("truck.x", &at(1.2345), 0.25 * 1.2345_f64.powi(3), 1e-12).expect(
            "truck.ax",
            &at(2.0),
            3.0,
            1e-12,
        );
        sketch.expect("load.vx", &at(2.0), 3.0, within).expect("energy.work", &at(2.0), 9.0, 5.0 * within).expect(
            "momentum.x",
            &at(2.0),
            6.0,
            2.0 * within,
        );
    });
}

#[test]
fn a_ramp_that_tilts_lets_go_at_the_friction_angle() {
    let mut sketch = Sketch::new(6.0);
    sketch.surface(0.5, 0.3, 0.0).block("crate", 1.0, 0.002).at(0.0, 0.001).spin(0.1).moving(-1e-4, 0.0);
    sketch
        .driven("ramp", "shape = 'plane'\nspin = 0.1")
        .expect("ramp.angle", &after("slip", "crate/ramp", 1), 0.5_f64.atan().to_degrees(), 1e-4)
        .check();
}

#[test]
fn a_lift_that_stops_dead_throws_its_load() {
    let mut sketch = Sketch::new(1.0);
    sketch.surface(0.5, 0.5, 0.0).ball("ball", 0.1).at(0.0, 0.1).mass(1.0);
    sketch.driven("lift", "shape = 'plane'\nvelocity = [0, '1.5 * (sign(t - 0.1003) - sign(t - 0.5007))']");
    sketch.expect("lift.y", &during(0.6, 1.0), 3.0 * 0.4004, 1e-10).expect(
        "ball.vy",
        &at(0.8),
        3.0 - G * (0.8 - 0.5007),
        1e-7,
    );
    sketch.expect("energy.error", &until(1.0), 0.0, 1e-6).check();
}

#[test]
fn a_fast_paddle_strikes_a_sleeping_ball() {
    let mut sketch = Sketch::new(1.0);
    sketch.surface(0.0, 0.0, 1.0).plane("floor");
    sketch.ball("ball", 0.05).at(0.0, 0.05).mass(1.0);
    sketch.driven("paddle", "shape = 'box'\nsize = [0.02, 1]\nposition = [-50, 0]\nvelocity = [100, 0]");
    sketch.expect("ball.vx", &at(1.0), 200.0, 1e-9).expect("energy.work", &at(1.0), 2e4, 1e-7).check();
}
