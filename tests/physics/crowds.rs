//! Large islands.

use pivotlab::{Run, Scene};

use crate::sketch::{G, Sketch, turned};

/// Of one-metre boxes, on ground that is tilted by `slope`.
fn pyramid(sketch: &mut Sketch, base: u32, left: f64, slope: f64) {
    for (row, column) in (0..base).flat_map(|row| (0..base - row).map(move |column| (row, column))) {
        let [x, y] = turned([left + f64::from(column) + 0.5 * f64::from(row), f64::from(row) + 0.5], slope);
        sketch.block(&format!("b{left}-{row}-{column}"), 1.0, 1.0).at(x, y).angle(slope).mass(1.0);
    }
}

fn run_to(sketch: &Sketch, time: f64) -> Run {
    let mut run = sketch.scene().run().unwrap();
    run.advance_to(time).unwrap();
    run
}

fn rain(count: u32) -> Sketch {
    let (mut sketch, mut random) = (Sketch::new(3.0), fastrand::Rng::with_seed(3));
    sketch.plane("floor");
    sketch.plane("left").angle(-90.0);
    sketch.plane("right").at(30.0, 0.0).angle(90.0);
    for index in 0..count {
        let name = format!("b{index}");
        let body = match index % 8 {
            0 => sketch.polygon(&name, &[[-0.2, -0.2], [0.2, -0.2], [0.0, 0.2]]),
            1..4 => sketch.block(&name, 0.4, 0.4),
            _ => sketch.ball(&name, 0.2),
        };
        body.at(0.3 + 0.49 * f64::from(index % 60) + 0.05 * random.f64(), 0.3 + 0.41 * f64::from(index / 60))
            .moving(0.0, -0.1 * f64::from(index / 60));
    }
    sketch
}

#[test]
fn a_pile_on_a_slope_holds_by_static_friction_and_slides_by_kinetic() {
    let moved = |slope: f64| {
        let mut sketch = Sketch::new(10.0);
        sketch
            .world("sleep = false\nfriction_rule = 'min'")
            .surface(1.0, 1.0, 0.0)
            .plane("floor")
            .angle(slope)
            .surface(0.4, 0.2, 0.0);
        pyramid(&mut sketch, 20, 0.0, slope);
        let run = run_to(&sketch, if slope < 22.0 { 10.0 } else { 2.0 });
        assert_eq!(run.probe("solver.approximate").unwrap(), 210.0);
        let [x, y] = turned([10.5, 1.5], slope);
        (run.probe("b0-1-10.x").unwrap() - x).hypot(run.probe("b0-1-10.y").unwrap() - y)
    };
    assert!(moved(17.0) < 1e-4, "tan 17° is between the two coefficients: {}", moved(17.0));
    let slid = 0.5 * G * (24_f64.to_radians().sin() - 0.2 * 24_f64.to_radians().cos()) * 4.0;
    assert!((moved(24.0) / slid - 1.0).abs() < 0.03, "{} against {slid}", moved(24.0));
}

#[test]
fn a_pile_sleeps_with_its_forces_and_wakes_when_struck() {
    let mut sketch = Sketch::new(6.0);
    sketch.surface(0.6, 0.6, 0.0).plane("floor");
    pyramid(&mut sketch, 16, 0.0, 0.0);
    pyramid(&mut sketch, 16, 40.0, 0.0);
    sketch.block("shelf", 40.0, 0.2).at(-13.8, 15.0).with("motion = 'fixed'").surface(0.0, 0.0, 0.0);
    sketch.ball("shot", 0.4).at(-33.4, 15.5).moving(10.0, 0.0).mass(5.0).surface(0.0, 0.0, 0.0);
    let mut run = run_to(&sketch, 3.0);
    let borne: f64 = (0..16).map(|column| run.probe(&format!("b0-0-{column}/floor.normal_force")).unwrap()).sum();
    assert!((borne / (136.0 * G) - 1.0).abs() < 1e-4 && run.probe("b0-15-0.speed").unwrap() == 0.0, "{borne}");
    run.advance_to(4.2).unwrap();

    let [impacts, x] = ["b0-15-0/shot.impacts", "b0-15-0.x"].map(|probe| run.probe(probe).unwrap());
    // They meet at 4 s and go on together, with friction under the box alone.
    let slid = 0.2 * 50.0 / 6.0 - 0.5 * (0.6 * G / 6.0) * 0.04;
    assert!(impacts > 0.0 && (x - 7.5 - slid).abs() < 0.05, "{impacts} impacts moved it to {x}");
    assert_eq!(run.probe("b40-15-0.speed").unwrap(), 0.0);
}

#[test]
fn a_pile_takes_up_most_of_a_hard_blow() {
    let mut sketch = Sketch::new(1.0);
    sketch.surface(0.6, 0.6, 0.0).plane("floor");
    pyramid(&mut sketch, 16, 0.0, 0.0);
    sketch.ball("shot", 0.4).at(7.5, 20.0).moving(0.0, -40.0).mass(5.0);
    let rebound = run_to(&sketch, 0.12).probe("shot.vy").unwrap();
    // Mechanics gives none back. A quarter is the limit that the manual states for a crowd.
    assert!(rebound.abs() < 0.25 * 40.0, "with no restitution it left at {rebound}");
}

#[test]
fn sleep_freezes_neither_a_ball_at_its_peak_nor_a_box_just_past_balance() {
    let mut sketch = Sketch::new(8.0);
    sketch.surface(1.0, 1.0, 0.0).plane("floor");
    pyramid(&mut sketch, 17, 0.0, 0.0);
    let lean = 0.25_f64.atan().to_degrees() + 0.01;
    let [x, y] = turned([-0.25, 1.0], -lean);
    sketch.block("tall", 0.5, 2.0).at(8.0 + x, 17.0 + y).angle(-lean).mass(0.1);
    sketch.ball("ball", 0.1).at(-5.0, 1.0).moving(0.0, 2.0 * G);
    assert!((run_to(&sketch, 3.0).probe("ball.vy").unwrap() + G).abs() < 1e-9);
    assert!(run_to(&sketch, 8.0).probe("tall.y").unwrap() < 17.3, "it has fallen");
}

#[test]
fn a_rain_of_bodies_stays_in_its_bin_and_loses_its_energy() {
    let (mut run, mut deepest) = (rain(600).scene().run().unwrap(), 0.0_f64);
    let start = run.probe("energy.mechanical").unwrap();
    for tenth in 1..=60 {
        run.advance_to(0.1 * f64::from(tenth)).unwrap();
        assert!(run.probe("energy.mechanical").unwrap() <= start * (1.0 + 1e-12));

        deepest = deepest.max(run.probe("penetration").unwrap());
    }
    assert!(deepest < 0.02 && run.probe("penetration").unwrap() < 2e-3, "{deepest}");
    assert!(run.probe("energy.translation").unwrap() < 1e-4 * start);
    assert!((0..600).all(|body| (0.0..30.0).contains(&run.probe(&format!("b{body}.x")).unwrap())));
}

#[test]
fn a_bullet_does_not_pass_through_a_pile_and_momentum_is_kept() {
    let mut sketch = Sketch::new(1.0);
    sketch.gravity = 0.0;
    pyramid(sketch.surface(0.5, 0.5, 0.0), 18, 0.0, 0.0);
    sketch.ball("bullet", 0.02).at(-40.3, 2.4).moving(300.0, 0.0).mass(0.02);
    let run = run_to(&sketch, 1.0);
    assert!(run.probe("bullet.x").unwrap() < 2.0 && (run.probe("momentum.x").unwrap() - 6.0).abs() < 1e-4);
}

#[test]
fn a_crowd_has_restitution_and_every_kind_of_joint() {
    let mut sketch = Sketch::new(2.0);
    sketch.world("exact_limit = 0").surface(0.0, 0.0, 0.8).plane("floor");
    sketch.ball("ball", 0.1).at(-9.0, 1.1);
    for (index, (kind, keys)) in
        [("rod", ""), ("rope", ""), ("weld", ""), ("slider", ""), ("spring", "stiffness = 400\ndamping = 40")]
            .into_iter()
            .enumerate()
    {
        let (x, is_line) = (3.0 * index as f64, index < 2 || index == 4);
        sketch.block(kind, 0.4, 0.4).at(x, 5.0).mass(2.0);
        sketch.joint(
            kind,
            [kind, "world"],
            [[0.0; 2], [x, if is_line { 6.0 } else { 5.0 }]],
            &format!("name = 'j{index}'\n{keys}"),
        );
    }
    sketch.ball("wheel", 0.5).at(-20.0, 5.0).with("inertia = 2");
    sketch.joint("pin", ["wheel", "world"], [[0.0; 2], [-20.0, 5.0]], "motor_speed = 9\nmax_torque = 4");
    let run = run_to(&sketch, 2.0);
    let near = |found: f64, right: f64, within: f64| assert!((found - right).abs() < within, "{found} against {right}");
    (0..5).for_each(|joint| near(run.probe(&format!("j{joint}.force")).unwrap(), 2.0 * G, 1e-3));
    near(run.probe("spring.y").unwrap(), 5.0 - 2.0 * G / 400.0, 1e-5);
    near(run.probe("wheel.spin").unwrap(), 4.0, 1e-3);
    near(run.probe("energy.work").unwrap(), 16.0, 0.02);
    near(run_to(&sketch, 1.8 * (2.0 / G).sqrt()).probe("ball.y").unwrap(), 0.74, 0.03);
}

fn bits(mut run: Run) -> Vec<u64> {
    run.advance_to(1.0).unwrap();
    let probes = (0..2000).flat_map(|body| ["x", "spin"].map(|part| format!("b{body}.{part}")));
    probes
        .chain(["energy.friction", "impacts"].map(String::from))
        .map(|probe| run.probe(&probe).unwrap().to_bits())
        .collect()
}

#[test]
fn a_crowd_gives_the_same_bits_on_any_threads_and_instructions_and_however_it_is_watched() {
    let (sketch, folder) = (rain(2000), tempfile::tempdir().unwrap());
    let scene: Scene = sketch.scene();
    let on = |threads: usize| {
        rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(|| bits(scene.run().unwrap()))
    };
    let plain = on(1);
    assert!(plain == on(3));

    let mut watched = scene.run().unwrap();
    (1..20).for_each(|count| watched.advance_to(0.0317 * f64::from(count)).unwrap());
    assert!(plain == bits(watched.clone()) && plain == bits(watched));

    let path = folder.path().join("rain.toml");
    std::fs::write(&path, sketch.text()).unwrap();
    let mut program = std::process::Command::new(env!("CARGO_BIN_EXE_pivotlab"));
    let output = program
        .env("PIVOTLAB_SIMD", "off")
        .arg("run")
        .arg(&path)
        .args(["--until=1", "--every=1", "--probe=energy.friction"])
        .output()
        .unwrap();
    let heat: f64 = String::from_utf8(output.stdout).unwrap().trim().rsplit(',').next().unwrap().parse().unwrap();
    assert_eq!(heat.to_bits(), plain[4000]);
}

#[test]
fn an_elastic_gas_keeps_its_energy() {
    for (gravity, is_square) in [(0.0, false), (G, false), (0.0, true)] {
        let (mut sketch, mut random) = (Sketch::new(4.0), fastrand::Rng::with_seed(5));
        sketch.gravity = gravity;
        sketch.world("rest_speed = 0\nexact_limit = 0").surface(0.0, 0.0, 1.0).plane("floor");
        sketch.plane("left").angle(-90.0);
        sketch.plane("right").at(4.0, 0.0).angle(90.0);
        sketch.plane("lid").at(0.0, 4.0).angle(180.0);
        for index in 0..196 {
            let name = format!("b{index}");
            let body = if is_square { sketch.block(&name, 0.12, 0.12) } else { sketch.ball(&name, 0.1) };
            body.at(0.18 + 0.28 * f64::from(index % 14), 0.18 + 0.28 * f64::from(index / 14))
                .moving(4.0 * random.f64() - 2.0, 4.0 * random.f64() - 2.0)
                .mass(1.0);
        }
        let [start, end] = [0.0, 4.0].map(|time| run_to(&sketch, time).probe("energy.mechanical").unwrap());

        // Under gravity it crowds onto the floor, where the manual allows a loss of 3 % a second.
        let least = if gravity > 0.0 { 0.88 } else { 0.995 };
        assert!((least..1.005).contains(&(end / start)), "{start} became {end}");
    }
}

#[test]
fn elastic_balls_that_are_poured_into_a_bin_keep_bouncing() {
    let (mut sketch, mut random) = (Sketch::new(3.0), fastrand::Rng::with_seed(9));
    sketch.surface(0.0, 0.0, 1.0).plane("floor");
    sketch.plane("left").angle(-90.0);
    sketch.plane("right").at(5.0, 0.0).angle(90.0);
    for index in 0..300 {
        sketch
            .ball(&format!("b{index}"), 0.1)
            .at(0.12 + 0.24 * f64::from(index % 20) + 0.03 * random.f64(), 1.0 + 0.25 * f64::from(index / 20));
    }
    let [start, end] = [0.0, 3.0].map(|time| run_to(&sketch, time).probe("energy.mechanical").unwrap());
    assert!((0.91..1.005).contains(&(end / start)), "{start} became {end}, at over the manual's 3 % a second");
}

#[test]
fn a_tower_stands_on_either_side_of_the_small_size() {
    for height in [127, 129, 200] {
        let mut sketch = Sketch::new(3.0);
        sketch.world("sleep = false").surface(0.6, 0.6, 0.0).plane("floor");
        for row in 0..height {
            sketch.block(&format!("b{row}"), 2.0, 0.5).at(0.0, 0.25 + 0.5 * f64::from(row));
        }
        let sunk = 0.5 * f64::from(height) - 0.25 - run_to(&sketch, 3.0).probe(&format!("b{}.y", height - 1)).unwrap();
        assert!(sunk.abs() < 1e-3, "a tower of {height} sank by {sunk}");
    }
}
