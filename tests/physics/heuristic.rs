//! The game recipe does what it is known for, flaws included.

use crate::sketch::{G, Sketch, after, at, during, until};

fn heuristic(duration: f64) -> Sketch {
    let mut sketch = Sketch::new(duration);
    sketch.model("heuristic");
    sketch
}

/// How far the corner of a one-metre square slips when it leans 20° and drops 0.3 m.
fn corner_slip(factor: f64, is_corrected: bool) -> f64 {
    let mut sketch = heuristic(3.0);
    sketch.world(&format!("pivot_correction = {is_corrected}")).surface(factor, factor, 0.0).plane("floor");
    let (sin, cos) = 20_f64.to_radians().sin_cos();
    sketch.block("box", 1.0, 1.0).at(0.0, 0.3 + 0.5 * (sin + cos)).angle(20.0);
    sketch.read("box/floor.slip_distance", 3.0)
}

#[test]
fn the_correction_holds_a_landing_corner_by_the_friction_factor() {
    let slips = [1.0, 0.5, 0.25, 0.0].map(|factor| corner_slip(factor, true));
    assert!(slips[0] < 0.03 && slips.is_sorted_by(|less, more| less < more), "slips: {slips:?}");
    // With no friction the centre falls straight, and the corner ends half a side from under it.
    let (sin, cos) = 20_f64.to_radians().sin_cos();
    assert!(slips[3] >= 0.5 - 0.5 * (cos - sin) - 0.01 && slips[3] == corner_slip(0.0, false));
}

#[test]
fn without_the_correction_the_corner_slips_even_at_full_friction() {
    assert!(corner_slip(1.0, false) > 0.1);
}

#[test]
fn a_sliding_crate_stops_by_its_kinetic_friction() {
    for (speed, sliding) in [(3.0, 0.2), (4.0, 0.4), (8.0, 0.7)] {
        let (mut sketch, distance) = (heuristic(4.0), speed * speed / (2.0 * sliding * G));
        sketch.surface(sliding + 0.3, sliding, 0.5).plane("floor");
        sketch.block("crate", 1.0, 0.5).at(0.0, 0.25).moving(speed, 0.0);
        sketch.expect("crate.x", &at(4.0), distance, 0.02 * distance).check();
    }
}

#[test]
fn static_friction_holds_on_a_slope_where_kinetic_would_not() {
    for (speed, holds) in [(0.0, true), (-0.1, false)] {
        let mut sketch = heuristic(5.0);
        sketch.surface(0.7, 0.3, 0.0).plane("ramp").angle(30.0);
        sketch.block("crate", 1.0, 0.4).at(0.0, 0.2).moving(speed, 0.0).with("relative_to = 'ramp'");
        let slid = sketch.read("crate.y", 0.0) - sketch.read("crate.y", 5.0);
        assert!(if holds { slid.abs() < 1e-9 } else { slid > 10.0 }, "{slid}");
    }
}

#[test]
fn boxes_and_spheres_come_to_rest_without_jitter() {
    for bounce in [0.0, 0.5, 0.8, 0.9] {
        let mut sketch = heuristic(20.0);
        sketch.world("sleep = false").surface(0.6, 0.5, bounce).plane("floor");
        sketch.block("box", 0.8, 0.5).at(0.0, 1.5).angle(35.0).spin(2.0);
        sketch.ball("ball", 0.2).at(9.0, 1.5);
        sketch.block("lower", 1.0, 0.5).at(-9.0, 0.25);
        sketch.block("upper", 0.6, 0.4).at(-8.9, 0.9);

        for probe in ["box.speed", "box.spin", "ball.speed", "lower.speed", "upper.speed", "penetration"] {
            sketch.expect(probe, &during(18.0, 20.0), 0.0, 1e-6);
        }
        sketch.expect("ball.y", &during(18.0, 20.0), 0.2, 1e-6).check();
    }
}

#[test]
fn friction_is_shared_by_the_ratio_of_masses_and_so_loses_momentum() {
    // r = 1/4 and s = 0.1, far under the cap: the lighter loses 7/8 of s, and the heavier 1/8.
    let mut sketch = heuristic(0.1);
    sketch.gravity = 0.0;
    sketch.surface(1.0, 1.0, 0.0).block("heavy", 4.0, 1.0).at(0.0, -0.5).mass(4.0).with("fixed_rotation = true");
    sketch.block("light", 1.0, 1.0).at(0.0, 0.5).mass(1.0).moving(0.1, -2.0).with("fixed_rotation = true");
    let struck = after("impact", "light/heavy", 1);
    sketch.expect("light.vx", &struck, 0.0125, 1e-12).expect("heavy.vx", &struck, 0.0125, 1e-12);
    sketch.expect("momentum.x", &struck, 0.0625, 1e-12).expect("momentum.y", &struck, -2.0, 1e-12);
    sketch.expect("energy.error", &until(0.1), 0.0, 1e-12).check();
}

#[test]
fn a_ball_rebounds_by_newtons_rule() {
    let mut sketch = heuristic(1.0);
    sketch.gravity = 0.0;
    sketch.surface(0.0, 0.0, 0.7).plane("floor");
    sketch.ball("ball", 0.1).at(0.0, 1.03).moving(0.0, -3.0);
    sketch.expect("ball.vy", &at(1.0), 2.1, 1e-12).expect("impacts", &at(1.0), 1.0, 0.0).check();
}

#[test]
fn a_body_on_several_contacts_does_not_creep() {
    let mut sketch = heuristic(20.0);
    sketch.world("sleep = false").surface(0.6, 0.4, 0.3).curve("bowl", "x^2 / 6", [-3.0, 3.0]);
    sketch.block("box", 0.6, 0.3).at(0.8, 0.6);
    sketch.curve("groove", "abs(x)", [-1.0, 1.0]).at(6.0, 0.0);
    sketch.ball("ball", 0.3).at(6.1, 1.0);
    sketch.segment("tiles", &(0..20).map(|join| [10.0 + 0.25 * f64::from(join), 0.0]).collect::<Vec<_>>());
    sketch.block("crate", 0.6, 0.3).at(10.5, 0.15).moving(4.0, 0.0);
    for probe in ["box.speed", "ball.spin", "crate.speed"] {
        sketch.expect(probe, &during(10.0, 20.0), 0.0, 1e-6);
    }
    sketch.expect("crate.x", &at(20.0), 10.5 + 8.0 / (0.4 * G), 0.04).check();
}

#[test]
fn a_level_box_bounces_straight() {
    let mut sketch = heuristic(3.0);
    sketch.plane("floor");
    sketch.block("box", 1.0, 0.5).at(0.0, 2.0);
    sketch.expect("box.x", &until(3.0), 0.0, 1e-9).check();
}
