//! Curves: true normals, for spheres and boxes alike.

use std::f64::consts::PI;

use fastrand::Rng;

use crate::bounds::{Extremes, run_exactly};
use crate::sketch::{Draw, G, MODELS, Sketch, after, at, before, during, until};

#[test]
fn a_ball_from_the_rim_of_a_half_circle_presses_three_weights_at_the_bottom() {
    let mut sketch = Sketch::new(3.0);
    sketch.surface(0.0, 0.0, 0.0).curve("bowl", "-sqrt(4 - x^2)", [-2.0, 2.0]);
    sketch.ball("ball", 0.25).at(-1.75, 0.0).mass(1.0);
    // A quarter period of a pendulum from the horizontal: K(1/√2) · √(L/g).
    let bottom = 1.854_074_677_301_372 * (1.75 / G).sqrt();
    sketch.expect("ball.x", &at(bottom), 0.0, 1e-6).expect("ball/bowl.normal_force", &at(bottom), 3.0 * G, 1e-5);
    sketch.expect("energy.mechanical", &until(3.0), 0.0, 1e-5).check();
}

#[test]
fn a_rolling_ball_leaves_a_hump_at_the_textbook_angle() {
    let mut sketch = Sketch::new(3.0);
    sketch.surface(1e4, 1e4, 0.0).curve("dome", "sqrt(4 - x^2)", [-1.99, 1.99]);
    let start = 0.1_f64;
    sketch.ball("ball", 0.2).at(2.2 * start.sin(), 2.2 * start.cos());
    sketch.expect("ball.y", &before("liftoff", "ball/dome", 1), 2.2 * start.cos() * 10.0 / 17.0, 1e-3).check();
}

#[test]
fn a_ball_too_large_for_a_hollow_rests_on_both_sides() {
    for (model, within) in MODELS.into_iter().zip([1e-8, 1e-4, 2e-3]) {
        for (formula, height) in [("2*x^2", 0.625), ("abs(x)", 0.5 * 2_f64.sqrt())] {
            // In y = a·x², a circle of radius r sits at a·r² + 1/(4a).
            let mut sketch = Sketch::new(6.0);
            sketch.model(model).surface(0.0, 0.0, 0.3).curve("hollow", formula, [-1.5, 1.7]);
            sketch.ball("ball", 0.5).at(0.1, 2.0).mass(1.0);
            sketch.expect("ball.y", &during(5.0, 6.0), height, within).expect("ball.x", &at(6.0), 0.0, within);
            sketch
                .expect(
                    "ball/hollow.normal_force",
                    &at(6.0),
                    G * if height == 0.625 { 2.0 } else { 2_f64.sqrt() },
                    100.0 * within,
                )
                .check();
        }
    }
}

#[test]
fn a_plank_rocks_on_a_hump_with_the_textbook_period() {
    // On a cylinder of radius R, ω² = g·(R − h/2) / (I/m + h²/4).
    let (width, height, radius) = (2.0, 0.2, 1.0_f64);
    let omega =
        (G * (radius - height / 2.0) / ((width * width + height * height) / 12.0 + height * height / 4.0)).sqrt();
    for (model, within) in MODELS.into_iter().zip([2e-5, 0.02, 0.05]) {
        let mut sketch = Sketch::new(3.0);
        sketch.model(model).world("pivot_correction = false").surface(1.0, 1.0, 0.0).curve(
            "hump",
            "-x^2 / 2",
            [-2.0, 2.0],
        );
        sketch.block("plank", width, height).at(0.0, height / 2.0).spin(0.002).moving(-0.001 * height, 0.0);
        sketch.expect(
            "plank.angle",
            &at(0.5 * PI / omega),
            (0.002 / omega).to_degrees(),
            within * (0.002 / omega).to_degrees(),
        );
        sketch.check();
    }
}

#[test]
fn a_box_slides_in_a_bowl_on_two_corners_without_loss() {
    let mut sketch = Sketch::new(6.0);
    sketch.surface(0.0, 0.0, 0.0).curve("bowl", "x^2 / 2", [-3.0, 3.0]);
    sketch.block("box", 0.6, 0.2).at(0.0, 0.045 + 0.1).moving(3.0, 0.0).spin(3.0 / 0.9).mass(1.0);
    let scene = sketch.scene();
    let (start, run) = (scene.run().unwrap().probe("energy.mechanical").unwrap(), run_exactly(&scene));
    assert!((run.probe("energy.mechanical").unwrap() - start).abs() < 1e-5 && run.probe("impacts").unwrap() == 0.0);
}

#[test]
fn a_box_bounces_off_a_hump_by_its_face() {
    let mut sketch = Sketch::new(0.5);
    sketch.gravity = 0.0;
    sketch.surface(0.0, 0.0, 1.0).curve("hump", "cos(3*x)", [-1.0, 1.0]);
    sketch.block("box", 1.2, 0.3).at(0.25, 2.0).moving(0.0, -100.0).mass(1.0);
    let inertia = (1.2 * 1.2 + 0.3 * 0.3) / 12.0;
    let impulse = 200.0 / (1.0 + 0.25 * 0.25 / inertia);
    let struck = after("impact", "box/hump", 1);
    sketch.expect("box.y", &struck, 1.15, 1e-9).expect("box.spin", &struck, -0.25 * impulse / inertia, 1e-6).check();
}

#[test]
fn a_curve_ends_in_vertical_sides_and_may_be_turned() {
    let mut sketch = Sketch::new(1.0);
    sketch.gravity = 0.0;
    sketch.surface(0.0, 0.0, 1.0).curve("cliff", "x / 3", [0.0, 3.0]).at(1.0, 0.0).angle(90.0);
    sketch.ball("ball", 0.1).at(6.0, -1.1).moving(0.0, 2.0);
    sketch.expect("ball.y", &at(1.0), -1.1, 1e-9).check();
}

#[test]
fn a_body_placed_inside_a_hill_is_lifted_out() {
    let mut sketch = Sketch::new(1.0);
    sketch.curve("hill", "2*cos(x)", [-4.0, 4.0]);
    sketch.ball("ball", 0.1).at(0.5, 1.0);
    sketch.block("box", 0.3, 0.3).at(-1.0, 0.5);
    assert_eq!(sketch.scene().warnings().len(), 2);
    sketch.expect("penetration", &until(1.0), 0.0, 1e-6).check();
}

fn random_hills(seed: u64) -> Sketch {
    let (mut random, mut sketch) = (Rng::with_seed(seed), Sketch::new(4.0));
    let [height, wave, phase] = [random.between(0.05, 0.4), random.between(1.0, 5.0), random.between(0.0, 6.0)];
    let ripple = ["sin", "abs(sin", "-abs(sin"][random.usize(..3)];
    let formula =
        format!("0.1*x^2 + {height}*({ripple}({wave}*x + {phase}){}", if ripple == "sin" { ")" } else { "))" });
    let friction = random.between(0.0, 1.2);
    sketch.surface(friction, 0.8 * friction, random.f64()).curve("hills", &formula, [-4.0, 4.0]).at(0.0, 1.0);
    sketch.plane("floor");
    let count = random.usize(1..=5);
    for index in 0..count {
        let name = format!("b{index}");
        let body = if random.bool() {
            sketch.block(&name, random.between(0.1, 1.0), random.between(0.1, 0.5))
        } else {
            sketch.ball(&name, random.between(0.05, 0.5))
        };
        body.at(1.5 * index as f64 - 3.5 + random.between(-0.1, 0.1), 4.0).angle(random.between(0.0, 180.0));
        body.moving(random.between(-2.0, 2.0), random.between(-8.0, 0.0)).spin(random.between(-5.0, 5.0));
    }
    sketch
}

#[test]
fn bodies_thrown_on_random_hills_keep_energy_and_stay_out_of_them() {
    let seeds: u64 = std::env::var("HILL_SEEDS").map_or(40, |seeds| seeds.parse().unwrap());
    let worst = (0..seeds).map(|seed| (seed, Extremes::of(&random_hills(seed).scene()).0));
    let faults: Vec<_> = worst.filter(|(_, worst)| !worst.is_within_bounds() || worst.was_approximate).collect();
    assert!(faults.is_empty(), "faults: {faults:?}");
}

#[test]
fn the_other_models_keep_bodies_on_random_hills() {
    for (seed, model) in (0..30).flat_map(|seed| [(seed, "heuristic"), (seed, "spring")]) {
        let mut sketch = random_hills(seed);
        let (worst, _) = Extremes::of(&sketch.model(model).scene());
        assert!(worst.penetration < 0.08 && worst.error < 0.05, "seed {seed}, {model}: {worst:?}");
    }
}

#[test]
fn what_is_no_curve_is_refused_with_the_cause() {
    for (formula, cause) in [
        ("1/x", "shoots off"),
        ("tan(2*x)", "shoots off"),
        ("floor(x)", "jumps"),
        ("sqrt(x)", "no finite height"),
        ("sin(9000*x)", "winds too much"),
        ("2x", "2*x"),
        ("y = x^2", "right side"),
    ] {
        let mut sketch = Sketch::new(1.0);
        sketch.curve("ground", formula, [-1.0, 1.3]);
        let error = pivotlab::Scene::parse(&sketch.text()).unwrap_err().to_string();
        assert!(error.contains(cause), "{formula}: {error}");
    }
}
