//! Segments, belts, trampolines, slip retention, rolling resistance and damping, under every model.

use crate::sketch::{G, Sketch, after, at, during, under_each_model, until};

#[test]
fn nothing_catches_at_the_joins() {
    let points: Vec<[f64; 2]> = (-1..12).map(|x| [f64::from(x) * 0.7, 0.0]).collect();
    for is_one_body in [true, false] {
        under_each_model(2.0, |sketch, within| {
            sketch.surface(0.1, 0.1, 0.5);
            for (index, part) in
                if is_one_body { points.chunks(99).collect::<Vec<_>>() } else { points.windows(2).collect() }
                    .into_iter()
                    .enumerate()
            {
                sketch.segment(&format!("floor{index}"), part);
            }
            sketch.block("crate", 0.5, 0.2).at(0.0, 0.1).moving(3.0, 0.0);
            sketch.ball("puck", 0.1).at(1.0, 0.1).moving(3.0, 0.0).with("fixed_rotation = true");
            for body in ["crate", "puck"] {
                sketch.expect(&format!("{body}.vx"), &at(2.0), 3.0 - 0.2 * G, within);
                sketch.expect(&format!("{body}.y"), &until(2.0), 0.1, 0.05 * within);
            }
            sketch.expect("crate.angle", &until(2.0), 0.0, 5.0 * within);
        });
    }
}

#[test]
fn a_corner_that_lands_right_on_a_join_slides_on() {
    let mut sketch = Sketch::new(0.2);
    sketch.gravity = 0.0;
    sketch.surface(0.0, 0.0, 1.0).segment("floor", &[[-2.0, 0.0], [0.0, 0.0], [2.0, 0.0]]);
    sketch.block("crate", 0.5, 0.2).at(-0.25 - 0.1, 0.1 + 0.5).moving(1.0, -5.0);
    sketch.expect("crate.vx", &at(0.2), 1.0, 1e-9).expect("crate.vy", &at(0.2), 5.0, 1e-9).check();
}

#[test]
fn a_segment_has_two_sides_and_stops_fast_bodies() {
    under_each_model(1.0, |sketch, _| {
        sketch.gravity = 0.0;
        sketch.segment("shelf", &[[-3.0, 0.0], [3.0, 0.0]]);
        sketch.ball("above", 0.3).at(-1.0, 2.0).moving(0.0, -20.0);
        sketch.block("below", 0.6, 0.6).at(1.0, -2.0).moving(0.0, 20.0);
        sketch.demand("above.y", &until(1.0), "at_least = 0.1").demand("below.y", &until(1.0), "at_most = -0.1");
    });
}

#[test]
fn a_belt_pays_for_the_speed_and_as_much_heat_and_runs_back_underneath() {
    under_each_model(2.0, |sketch, within| {
        sketch.surface(0.5, 0.4, 0.0).block("belt", 20.0, 0.2).at(0.0, -0.1).fixed().with("surface_speed = 2");
        sketch.block("crate", 1.0, 0.2).at(0.0, 0.1).mass(1.0);
        sketch.expect("crate.vx", &at(2.0), 2.0, within).expect(
            "crate/belt.slip_speed",
            &at(0.25),
            2.0 - 0.1 * G,
            4.0 * within,
        );
        sketch.expect("energy.work", &at(2.0), 4.0, within).expect("energy.friction", &at(2.0), 2.0, 2.0 * within);
    });
    under_each_model(2.0, |sketch, within| {
        sketch.gravity = -G;
        sketch.surface(0.5, 0.4, 0.0).segment("belt", &[[-9.0, 0.0], [9.0, 0.0]]).with("surface_speed = 2");
        sketch.block("crate", 1.0, 0.2).at(0.0, -0.1);
        sketch.expect("crate.vx", &at(2.0), -2.0, within);
    });
}

#[test]
fn a_belt_goes_on_heating_a_crate_that_a_wall_holds_still() {
    under_each_model(3.0, |sketch, within| {
        sketch.surface(0.3, 0.3, 0.0).plane("belt").with("surface_speed = 1");
        sketch.plane("wall").at(0.5, 0.0).angle(90.0).surface(0.0, 0.0, 0.0);
        sketch.block("crate", 1.0, 0.2).at(0.0, 0.1).mass(1.0);
        sketch.expect("energy.friction", &at(3.0), 0.9 * G, 9.0 * within).expect("energy.error", &at(3.0), 0.0, within);
    });
}

#[test]
fn a_trampoline_gives_its_least_speed_as_work() {
    for is_box in [false, true] {
        under_each_model(1.0, |sketch, within| {
            sketch.gravity = 0.0;
            sketch.surface(0.5, 0.5, 0.0).plane("pad").with("kick = 4");
            let body = if is_box { sketch.block("body", 0.6, 0.4) } else { sketch.ball("body", 0.2) };
            body.at(0.0, 0.5).moving(0.0, -1.0).mass(1.0);
            sketch.expect("body.vy", &at(1.0), 4.0, 1e-9).expect("body.spin", &at(1.0), 0.0, 1e-9);
            sketch.expect("energy.work", &at(1.0), 8.0, 8.0 * within).expect("energy.error", &at(1.0), 0.0, 1e-9);
        });
    }
}

#[test]
fn a_kick_adds_nothing_to_a_faster_rebound_or_a_body_at_rest() {
    let mut sketch = Sketch::new(1.0);
    sketch.surface(0.0, 0.0, 0.9).plane("pad").with("kick = 2");
    sketch.ball("fast", 0.2).at(0.0, 0.2).moving(0.0, -10.0);
    sketch.ball("resting", 0.2).at(3.0, 0.2);
    sketch
        .expect("fast.vy", &after("impact", "fast/pad", 1), 9.0, 1e-12)
        .expect("energy.work", &at(1.0), 0.0, 1e-12)
        .check();
}

#[test]
fn slip_retention_scales_the_slip_that_a_bounce_leaves() {
    under_each_model(1.0, |sketch, _| {
        sketch.gravity = 0.0;
        sketch.surface(0.0, 0.0, 0.6).plane("floor").with("slip_retention = 0.9");
        sketch
            .ball("ball", 0.2)
            .at(0.0, 0.5)
            .moving(2.0, -1.0)
            .with("slip_retention = 0.3\nspring_damping_ratio = 0.1");
        // Of the 1.4 m/s of slip that goes, 2/7 is the centre's.
        sketch.expect("ball.vx", &at(1.0), 1.6, 1e-9).expect("ball.spin", &at(1.0), -5.0, 0.5);
        sketch.expect("energy.error", &at(1.0), 0.0, 1e-9);
    });
}

#[test]
fn rolling_resistance_stops_a_ball_and_holds_it_on_a_gentle_slope() {
    under_each_model(8.0, |sketch, within| {
        sketch.append("[materials.default]\nstatic_friction = 0.6\nrolling_resistance = 0.05").plane("floor");
        sketch.ball("ball", 0.2).at(0.0, 0.2).moving(2.0, 0.0).spin(-10.0).mass(1.0);
        let distance = 2.0 * 1.4 / (0.05 * G);
        sketch.expect("ball.x", &at(8.0), distance, within * distance).expect(
            "energy.friction",
            &at(8.0),
            2.8,
            2.8 * within,
        );
    });
    for slope in [0.049_f64, 0.06] {
        under_each_model(3.0, |sketch, within| {
            sketch.append("[materials.default]\nstatic_friction = 0.6\nrolling_resistance = 0.05");
            sketch.plane("ramp").angle(slope.atan().to_degrees());
            sketch.ball("ball", 0.2).at(0.0, 0.2).with("relative_to = 'ramp'");
            sketch.expect(
                "ball.speed",
                &at(3.0),
                3.0 * G * slope.atan().cos() * (slope - 0.05).max(0.0) / 1.4,
                0.5 * within,
            );
        });
    }
}

#[test]
fn damping_is_exponential_and_enters_the_ledger() {
    under_each_model(2.0, |sketch, _| {
        sketch.gravity = 0.0;
        sketch
            .block("box", 1.0, 1.0)
            .moving(3.0, 0.0)
            .spin(2.0)
            .mass(6.0)
            .with("linear_damping = 0.5\nangular_damping = 2");
        sketch.expect("box.vx", &at(2.0), 3.0 * (-1_f64).exp(), 1e-8).expect(
            "box.spin",
            &at(2.0),
            2.0 * (-4_f64).exp(),
            1e-8,
        );
        let lost = 27.0 * (1.0 - (-2_f64).exp()) + 2.0 * (1.0 - (-8_f64).exp());
        sketch.expect("energy.damping", &at(2.0), lost, 1e-6).expect("energy.error", &during(0.0, 2.0), 0.0, 1e-6);
    });
}

#[test]
fn large_islands_have_the_same_surfaces() {
    let mut sketch = Sketch::new(2.0);
    sketch
        .world("exact_limit = 0")
        .surface(0.5, 0.4, 0.0)
        .segment("belt", &[[-9.0, 0.0], [1.0, 0.0], [9.0, 0.0]])
        .with("surface_speed = 2");
    sketch.block("crate", 1.0, 0.2).at(0.0, 0.1).mass(1.0);
    sketch.plane("pad").at(0.0, -5.0).with("kick = 15");
    sketch.ball("ball", 0.1).at(20.0, -4.0).mass(1.0).with("linear_damping = 0.1");
    assert!((sketch.read("crate.vx", 2.0) - 2.0).abs() < 1e-6 && sketch.read("ball.y", 2.0) > 3.0);
    assert!(sketch.read("energy.error", 2.0).abs() < 0.01);
}

#[test]
fn heavy_damping_gives_the_true_terminal_speed() {
    under_each_model(1.0, |sketch, _| {
        sketch.ball("ball", 0.1).with("linear_damping = 50");
        sketch.expect("ball.vy", &at(1.0), -G / 50.0, 1e-8);
    });
}
