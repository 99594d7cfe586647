//! Each setting does what the manual says.

use crate::sketch::{G, Sketch, after, at, before, until};

fn crate_on_floor(duration: f64) -> Sketch {
    let mut sketch = Sketch::new(duration);
    sketch.surface(0.6, 0.4, 0.0).plane("floor");
    sketch.block("crate", 1.0, 0.2).at(0.0, 0.1).mass(2.0);
    sketch
}

#[test]
fn each_combining_rule_gives_its_own_value() {
    let (a, b) = (0.2_f64, 0.8);
    for (rule, value) in [("average", 0.5), ("multiply", a * b), ("min", a), ("max", b), ("geometric", (a * b).sqrt())]
    {
        let mut sketch = Sketch::new(1.0);
        sketch
            .world(&format!("friction_rule = '{rule}'\nrestitution_rule = '{rule}'"))
            .surface(a, a, a)
            .plane("floor")
            .surface(b, b, b);
        sketch.block("crate", 1.0, 0.2).at(0.0, 0.1).moving(9.0, 0.0);
        sketch.ball("ball", 0.1).at(-5.0, 1.1);
        sketch.expect("crate/floor.friction_ratio", &at(0.5), value, 1e-12);
        sketch.expect("ball.vy", &after("impact", "ball/floor", 1), value * (2.0 * G).sqrt(), 1e-12).check();
    }
}

#[test]
fn an_impact_slower_than_the_rest_speed_does_not_rebound() {
    for (speed, rebound) in [(0.29, 0.0), (0.31, 0.31)] {
        let mut sketch = Sketch::new(1.0);
        sketch.gravity = 0.0;
        sketch.world("rest_speed = 0.3").surface(0.0, 0.0, 1.0).plane("floor");
        sketch.ball("ball", 0.1).at(0.0, 0.2).moving(0.0, -speed);
        sketch.expect("ball.vy", &at(1.0), rebound, 1e-12).check();
    }
}

#[test]
fn endless_bounces_end_when_their_series_does() {
    let mut sketch = Sketch::new(10.0);
    sketch.world("rest_speed = 0").surface(0.0, 0.0, 0.9).plane("floor");
    sketch.ball("ball", 0.1).at(0.0, 1.1).mass(1.0);
    let end = (2.0 / G).sqrt() * 1.9 / 0.1;
    sketch.demand("ball.speed", &format!("during = [{}, {}]", end - 0.1, end - 0.01), "reaches = 0.02");
    sketch.expect("ball.speed", &format!("during = [{}, 10]", end + 0.01), 0.0, 1e-12);
    sketch.expect("energy.impact", &at(10.0), G, 1e-7).check();
}

#[test]
fn a_force_acts_from_and_until_its_times_even_between_steps() {
    let mut sketch = crate_on_floor(2.0);
    sketch.append("[[forces]]\nbody = 'crate'\nforce = [20, 0]\nfrom = 0.5013\nuntil = 0.7517");
    let speed = (10.0 - 0.4 * G) * (0.7517 - 0.5013);
    sketch.expect("time", &after("slip", "crate/floor", 1), 0.5013, 1e-12).expect(
        "crate.vx",
        &at(0.7517),
        speed,
        1e-10,
    );
    sketch.expect("time", &after("stick", "crate/floor", 1), 0.7517 + speed / (0.4 * G), 1e-10);
    sketch.expect("energy.error", &until(2.0), 0.0, 1e-10).check();
}

#[test]
fn friction_drops_from_static_to_kinetic_at_breakaway() {
    let mut sketch = crate_on_floor(2.0);
    sketch.append("[[forces]]\nbody = 'crate'\nforce = ['10*t', 0]");
    sketch.expect("crate/floor.friction_force", &before("slip", "crate/floor", 1), 0.6 * 2.0 * G, 1e-5);
    sketch.expect("crate/floor.friction_force", &after("slip", "crate/floor", 1), 0.4 * 2.0 * G, 1e-9).check();
}

#[test]
fn a_fast_oscillating_torque_is_followed_between_steps() {
    let mut sketch = Sketch::new(1.0);
    sketch.ball("wheel", 1.0).with("inertia = 2");
    sketch.append("[[forces]]\nbody = 'wheel'\ntorque = '50*sin(300*t)'");
    sketch.expect("wheel.spin", &at(1.0), 25.0 * (1.0 - 300_f64.cos()) / 300.0, 1e-6).check();
}

#[test]
fn a_force_that_waits_for_a_key_does_nothing_in_a_plain_run() {
    let mut sketch = crate_on_floor(1.0);
    sketch
        .append("[[forces]]\nbody = 'crate'\nforce = [99, 0]\nkey = 'right'")
        .expect("crate.x", &at(1.0), 0.0, 0.0)
        .check();
}

#[test]
fn a_reversal_without_a_stop_is_neither_slip_nor_stick() {
    let mut sketch = Sketch::new(3.0);
    sketch.surface(0.3, 0.2, 0.0).plane("ramp").angle(35.0);
    sketch.block("crate", 1.0, 0.2).at(0.0, 0.1).moving(3.0, 0.0).with("relative_to = 'ramp'");
    let mut run = sketch.scene().run().unwrap();
    run.advance_to(3.0).unwrap();
    assert!(run.probe("crate.vx").unwrap() < 0.0 && run.events().is_empty(), "{:?}", run.events());
}

#[test]
fn sleep_changes_no_result() {
    let ending = |sleep: bool| {
        let mut sketch = crate_on_floor(3.0);
        sketch.world(&format!("sleep = {sleep}")).ball("ball", 0.2).at(0.3, 8.0).moving(0.1, 0.0);
        let mut run = sketch.scene().run().unwrap();
        run.advance_to(3.0).unwrap();
        assert!(run.probe("ball/crate.impacts").unwrap() > 0.0);
        ["ball.x", "crate.x", "crate/floor.normal_force"].map(|probe| run.probe(probe).unwrap())
    };
    assert!(ending(true).iter().zip(ending(false)).all(|(a, b)| (a - b).abs() < 1e-9));
}
