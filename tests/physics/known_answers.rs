//! Textbook problems with random numbers, seen from random viewpoints, from centimetres to tens of metres.

use fastrand::Rng;

use crate::sketch::{Draw, G, Sketch, Viewpoint, after, at, before, turned, until};

/// The sizes of a problem: a length, and the time and speed of falling that far.
#[derive(Clone, Copy)]
struct Scale {
    length: f64,
    time: f64,
    speed: f64,
    mass: f64,
}

/// Poses a problem many times, in a scene that lasts `duration` of the scale's times.
fn vary(duration: f64, pose: impl Fn(&mut Sketch, &mut Rng, Scale)) {
    for seed in 0..24 {
        let mut random = Rng::with_seed(seed);
        let length = [0.02, 1.0, 30.0, random.scale_between(0.02, 30.0)][seed as usize % 4];
        let scale = Scale {
            length,
            time: (length / G).sqrt(),
            speed: (length * G).sqrt(),
            mass: random.scale_between(0.01, 1000.0),
        };
        let mut sketch = Sketch::new(duration * scale.time);
        sketch.viewpoint = Viewpoint {
            is_mirrored: random.bool(),
            turn: if seed % 3 == 0 { 0.0 } else { random.between(-180.0, 180.0) },
            shift: if seed % 8 >= 4 { turned([1e4, 0.0], random.between(0.0, 360.0)) } else { [0.0; 2] },
            shuffle: Some(seed),
        };
        pose(&mut sketch, &mut random, scale);
        sketch.check();
    }
}

#[test]
fn a_crate_shoved_uphill_stops_and_stays() {
    vary(12.0, |sketch, random, Scale { length, time, speed, mass }| {
        let (slope, sliding, speed) =
            (random.between(0.0, 25.0), random.between(0.2, 0.45), speed * random.between(0.3, 2.0));
        let ([x, y], [vx, vy]) = (turned([0.0, 0.15 * length], slope), turned([speed, 0.0], slope));
        sketch.surface(0.5, sliding, 0.0).plane("floor").angle(slope);
        sketch.block("crate", length, 0.3 * length).at(x, y).angle(slope).moving(vx, vy).mass(mass);
        let braking = G * (slope.to_radians().sin() + sliding * slope.to_radians().cos());
        sketch.expect("crate/floor.slip_distance", &at(12.0 * time), speed * speed / (2.0 * braking), 1e-8 * length);
        sketch.expect("time", &after("stick", "crate/floor", 1), speed / braking, 1e-8 * time);
    });
}

#[test]
fn a_skidding_ball_ends_up_rolling() {
    vary(8.0, |sketch, random, Scale { length, time, speed, mass }| {
        let (kind, share) = [("solid", 0.4), ("shell", 2.0 / 3.0), ("disc", 0.5), ("hoop", 1.0)][random.usize(..4)];
        sketch.surface(0.8, random.between(0.1, 0.8), 0.0).plane("floor");
        sketch.ball("ball", length).at(0.0, length).moving(speed, 0.0).mass(mass).with(&format!("inertia = '{kind}'"));
        sketch.expect("ball.speed", &at(8.0 * time), speed / (1.0 + share), 1e-9 * speed);
    });
}

#[test]
fn a_box_dropped_flat_bounces_flat() {
    vary(4.0, |sketch, random, Scale { length, time, speed, mass }| {
        let restitution = random.between(0.3, 0.9);
        sketch.surface(0.5, 0.4, restitution).plane("floor");
        sketch.block("crate", length * random.between(0.5, 2.0), 0.5 * length).at(0.0, 0.75 * length).mass(mass);
        sketch.expect(
            "crate.speed",
            &after("impact", "crate/floor", 2),
            restitution * restitution * speed,
            1e-8 * speed,
        );
        sketch.expect("crate.spin", &until(4.0 * time), 0.0, 1e-7 / time);
    });
}

/// A box hinged at its bottom right corner, whose diagonal leans `from` radians past upright.
struct Topple {
    arm: f64,
    from: f64,
    /// The lean of the diagonal when the box stands upright, the other way.
    slenderness: f64,
}

impl Topple {
    fn new(sketch: &mut Sketch, width: f64, height: f64, from: f64, mass: f64) -> Self {
        let slenderness = width.atan2(height);
        sketch.plane("floor");
        sketch
            .block("crate", width, height)
            .hinged([width / 2.0, -height / 2.0], -(slenderness + from).to_degrees())
            .mass(mass);
        Self { arm: width.hypot(height) / 2.0, from, slenderness }
    }

    /// From energy, with I = 4/3 m arm² about the corner.
    fn spin_at(&self, lean: f64) -> f64 {
        (1.5 * G / self.arm * (self.from.cos() - lean.cos())).sqrt()
    }

    /// The corner's friction force over its normal force.
    fn friction_needed(&self, lean: f64) -> f64 {
        let (inward, along) = (self.spin_at(lean).powi(2) * self.arm, 0.75 * G * lean.sin());
        ((along * lean.cos() - inward * lean.sin()) / (G - along * lean.sin() - inward * lean.cos())).abs()
    }
}

#[test]
fn a_box_topples_about_a_corner_that_holds() {
    vary(8.0, |sketch, random, Scale { length, time, mass, .. }| {
        let topple = Topple::new(
            sketch.surface(1.0, 0.3, 0.0),
            length,
            length * random.between(0.7, 1.0),
            random.between(0.02, 0.2),
            mass,
        );
        let spin = -sketch.handedness() * topple.spin_at(std::f64::consts::FRAC_PI_2 - topple.slenderness);
        sketch.expect("crate.spin", &before("impact", "crate/floor", 1), spin, 1e-6 / time);
        sketch.expect("crate/floor.pivoting", &before("impact", "crate/floor", 1), 1.0, 0.0);
    });
}

#[test]
fn a_corner_lets_go_backward_or_forward_where_the_cone_says() {
    vary(8.0, |sketch, random, Scale { length, mass, .. }| {
        let holding = if random.bool() { random.between(0.1, 0.33) } else { random.between(0.4, 1.5) };
        let topple = Topple::new(
            sketch.surface(holding, 0.5 * holding, 0.0),
            0.15 * length,
            length,
            random.between(0.02, 0.08),
            mass,
        );
        let mut lean = topple.from;
        for stride in [1e-3, 1e-6, 1e-9] {
            while topple.friction_needed(lean + stride) < holding {
                lean += stride;
            }
        }
        let angle = sketch.seen_angle(-(topple.slenderness + lean).to_degrees());
        sketch.expect("crate.angle", &before("slip", "crate/floor", 1), angle, 1e-3);
        sketch.expect("crate/floor.friction_ratio", &before("slip", "crate/floor", 1), holding, 1e-6);
    });
}

#[test]
fn a_rocking_block_loses_what_housner_says() {
    vary(12.0, |sketch, random, Scale { length, time, mass, .. }| {
        let width = length * random.between(0.15, 0.35);
        let topple = Topple::new(
            sketch.surface(1.2, 1.0, 0.0),
            width,
            length,
            -width.atan2(length) * random.between(0.3, 0.7),
            mass,
        );
        let first = sketch.handedness() * topple.spin_at(-topple.slenderness);
        let kept = 1.0 - 1.5 * topple.slenderness.sin().powi(2);
        sketch.expect("crate.spin", &after("impact", "crate/floor", 3), first * kept.powi(3), 1e-6 / time);
    });
}

#[test]
fn a_ladder_stands_or_falls_within_half_a_percent() {
    vary(6.0, |sketch, random, Scale { length, time, speed, mass }| {
        let (slope, thickness, stands) = (random.between(45.0, 70.0), 0.02 * length, random.bool());
        let (sin, cos) = slope.to_radians().sin_cos();
        let [x, y] = [length * cos + thickness * sin, length * sin + thickness * cos].map(|span| span / 2.0);
        let needed = (length * cos - x) / (length * sin);
        sketch
            .world("friction_rule = 'min'")
            .surface(needed * if stands { 1.005 } else { 0.995 }, 0.3 * needed, 0.0)
            .plane("floor");
        sketch.plane("wall").angle(-90.0).surface(0.0, 0.0, 0.0);
        sketch.block("ladder", length, thickness).at(x, y).angle(-slope).mass(mass);
        if stands {
            sketch.expect("ladder.speed", &until(6.0 * time), 0.0, 1e-9 * speed);
            sketch.expect("ladder/wall.normal_force", &at(time), needed * mass * G, 1e-7 * mass * G);
        } else {
            sketch.demand("ladder/floor.slip_distance", &at(6.0 * time), &format!("at_least = {}", 0.1 * length));
        }
    });
}

#[test]
fn a_cradle_sends_out_as_many_balls_as_came_in() {
    vary(3.0, |sketch, random, Scale { length, time, speed, mass }| {
        let (count, striking) = (random.usize(4..9), random.usize(1..3));
        sketch.gravity = 0.0;
        sketch.surface(0.0, 0.0, 1.0);
        for index in 0..count {
            let lead = if index < striking { 1.0 } else { 0.0 };
            sketch
                .ball(&format!("b{index}"), length / 2.0)
                .at((index as f64 - lead) * length, 0.0)
                .moving(lead * speed, 0.0)
                .mass(mass);
            let leaves = if index >= count - striking { speed } else { 0.0 };
            sketch.expect(&format!("b{index}.speed"), &at(3.0 * time), leaves, 1e-7 * speed);
        }
    });
}

#[test]
fn a_bullet_does_not_pass_through_a_thin_plate() {
    vary(1.0, |sketch, random, Scale { length, time, mass, .. }| {
        let (speed, restitution) = (random.between(100.0, 900.0), random.f64());
        sketch.gravity = 0.0;
        sketch.surface(0.0, 0.0, restitution);
        sketch
            .ball("bullet", 0.01 * length)
            .at(-random.between(1.0, 3.0) * length, 0.0)
            .moving(speed, 0.0)
            .mass(0.01 * mass);
        sketch.block("plate", 0.02 * length, 2.0 * length).mass(mass);
        sketch.expect("plate.speed", &at(time), (1.0 + restitution) * speed / 101.0, 1e-9 * speed);
    });
}

#[test]
fn painleves_rod_jams_without_gaining_energy() {
    vary(3.0, |sketch, random, Scale { length, time, speed, mass }| {
        let friction = random.between(1.8, 3.0);
        sketch.surface(friction, friction, 0.0).plane("floor");
        let rod = sketch
            .block("rod", length, 0.01 * length)
            .hinged([length / 2.0, -0.005 * length], -random.between(55.0, 65.0));
        rod.moving(1.3 * speed, 0.0).mass(mass);
        sketch.expect("energy.error", &until(3.0 * time), 0.0, 1e-5 * mass * speed * speed);
        sketch.demand("energy.impact", &at(0.01 * time), &format!("at_least = {}", 0.05 * mass * speed * speed));
        sketch.demand("penetration", &until(3.0 * time), "at_most = 1e-6");
    });
}

#[test]
fn a_tower_of_unlike_masses_stands_still() {
    vary(5.0, |sketch, random, Scale { length, time, speed, mass }| {
        sketch.surface(0.6, 0.5, 0.0).plane("floor");
        let masses: Vec<f64> = (0..20).map(|_| mass * if random.bool() { 1000.0 } else { 1.0 }).collect();
        for (level, &mass) in masses.iter().enumerate() {
            sketch
                .block(&format!("b{level}"), length, length)
                .at(random.between(-0.1, 0.1) * length, (level as f64 + 0.5) * length)
                .mass(mass);
        }
        let weight = G * masses.iter().sum::<f64>();
        sketch.expect("b19.speed", &until(5.0 * time), 0.0, 1e-9 * speed);
        sketch.expect("b0/floor.normal_force", &at(5.0 * time), weight, 1e-9 * weight);
    });
}
