//! Problems with closed-form answers, under each engine.

use std::time::Instant;

use crate::Options;
use crate::engines::{Engine, FRAME, Kind};
use crate::layout::{Body, G, Layout, Pose};

const FINE_STEP: f64 = 1e-3;

/// Builds a layout under the engine that is on trial.
type Build<'a> = &'a dyn Fn(&Layout) -> Box<dyn Engine>;

struct Problem {
    name: &'static str,
    /// Given the step that the engine takes.
    error: fn(Build, f64) -> f64,
}

const PROBLEMS: [Problem; 9] = [
    Problem { name: "Stopping distance, %", error: stopping },
    Problem { name: "Creep in 60 s on a slope that should hold, mm", error: creep },
    Problem { name: "Energy after 100 elastic bounces, %", error: bouncing },
    Problem { name: "Spin of a box toppling about its corner, %", error: toppling },
    Problem { name: "First peak of a rocking block, %", error: rocking },
    Problem { name: "Energy of a tumbling elastic box, worst in 20 s, %", error: tumbling },
    Problem { name: "Last ball of Newton's cradle, %", error: cradle },
    Problem { name: "1000 kg on 1 kg sinks, mm", error: crushing },
    Problem { name: "300 m/s balls through a thin free plate, of 20", error: bullets },
];

fn percent(found: f64, right: f64) -> f64 {
    100.0 * (found / right - 1.0)
}

fn end_of(build: Build, layout: &Layout, body: usize, time: f64) -> Pose {
    let mut engine = build(layout);
    engine.advance_to(time);
    engine.pose(body)
}

/// Body 1 after each step.
fn follow(build: Build, layout: &Layout, step: f64, duration: f64) -> impl Iterator<Item = Pose> + use<> {
    let mut engine = build(layout);
    (1..=(duration / step) as u32).map(move |count| {
        engine.advance_to(f64::from(count) * step);
        engine.pose(1)
    })
}

fn energy(layout: &Layout, pose: &Pose) -> f64 {
    layout.bodies[1].kinetic_energy(pose) + layout.bodies[1].masses()[0] * G * pose.y
}

/// Its lower right corner is at the origin, and it leans that way by `lean`.
fn on_corner(width: f64, height: f64, lean: f64) -> Layout {
    let (sin, cos) = lean.sin_cos();
    let block = Body::block(width, height, (height * sin - width * cos) / 2.0, (height * cos + width * sin) / 2.0)
        .turned(-lean);
    Layout { friction: 1.0, ..Layout::on_floor(40.0, [block]) }
}

fn stopping(build: Build, _: f64) -> f64 {
    percent(
        end_of(build, &Layout::on_floor(40.0, [Body::block(1.0, 0.5, 0.0, 0.25).moving(5.0, 0.0, 0.0)]), 1, 2.0).x,
        25.0 / (2.0 * 0.6 * G),
    )
}

fn creep(build: Build, _: f64) -> f64 {
    let (sin, cos) = 25_f64.to_radians().sin_cos();
    1e3 * end_of(
        build,
        &Layout { gravity: [G * sin, -G * cos], ..Layout::on_floor(40.0, [Body::block(1.0, 0.5, 0.0, 0.25)]) },
        1,
        60.0,
    )
    .x
}

fn bouncing(build: Build, _: f64) -> f64 {
    let layout = Layout { friction: 0.0, restitution: 1.0, ..Layout::on_floor(40.0, [Body::disc(0.1, 0.0, 1.1)]) };
    let end = end_of(build, &layout, 1, 200.0 * (2.0 / G).sqrt());
    percent(end.y - 0.1 + end.vy * end.vy / (2.0 * G), 1.0)
}

/// Against the spin that energy gives at whichever angle is first past 45°.
fn toppling(build: Build, step: f64) -> f64 {
    let layout = on_corner(1.0, 2.0, 30_f64.to_radians());
    let pose = follow(build, &layout, step, 5.0).find(|pose| -pose.angle > 45_f64.to_radians()).unwrap_or_default();
    let fall = layout.bodies[1].start.y - on_corner(1.0, 2.0, -pose.angle).bodies[1].start.y;
    percent(-pose.spin, (2.0 * G * fall / (5.0 / 3.0)).sqrt())
}

/// Housner's block, which keeps 1 - 1.5 sin²α of its spin as it changes corners.
fn rocking(build: Build, step: f64) -> f64 {
    let (slenderness, lean) = (0.25_f64.atan(), 0.2);
    let kept = (1.0 - 1.5 * slenderness.sin().powi(2)).powi(2);
    let peak = slenderness - (slenderness.cos() + kept * ((slenderness - lean).cos() - slenderness.cos())).acos();
    percent(follow(build, &on_corner(0.5, 2.0, lean), step, 2.5).map(|pose| pose.angle).fold(0.0, f64::max), peak)
}

fn tumbling(build: Build, step: f64) -> f64 {
    let layout = Layout {
        friction: 0.0,
        restitution: 1.0,
        ..Layout::on_floor(40.0, [Body::block(1.0, 0.5, 0.0, 3.0).turned(0.5).moving(0.0, 0.0, 1.0)])
    };
    let errors = follow(build, &layout, step, 20.0)
        .map(|pose| percent(energy(&layout, &pose), energy(&layout, &layout.bodies[1].start)));
    errors.max_by(|a, b| a.abs().total_cmp(&b.abs())).unwrap_or(f64::NAN)
}

fn cradle(build: Build, _: f64) -> f64 {
    let balls = [Body::disc(0.25, -1.0, 1.0).moving(2.0, 0.0, 0.0)]
        .into_iter()
        .chain((0..4).map(|ball| Body::disc(0.25, 0.5 * f64::from(ball), 1.0)));
    percent(
        end_of(
            build,
            &Layout { gravity: [0.0; 2], friction: 0.0, restitution: 1.0, ..Layout::on_floor(40.0, balls) },
            5,
            1.0,
        )
        .vx,
        2.0,
    )
}

fn crushing(build: Build, _: f64) -> f64 {
    let layout = Layout::on_floor(
        40.0,
        [Body::block(1.0, 1.0, 0.0, 0.5), Body { density: 1000.0, ..Body::block(1.0, 1.0, 0.0, 1.5) }],
    );
    1e3 * (1.5 - end_of(build, &layout, 2, 5.0).y)
}

fn bullets(build: Build, _: f64) -> f64 {
    let passes = |&shot: &u32| {
        let bodies = [
            Body::disc(0.02, -3.0 - 0.23 * f64::from(shot), 3.0).moving(300.0, 0.0, 0.0),
            Body { density: 10.0, ..Body::block(0.02, 2.0, 0.0, 3.0) },
        ];
        let mut engine = build(&Layout { gravity: [0.0; 2], ..Layout::on_floor(40.0, bodies) });
        engine.advance_to(0.1);
        engine.pose(1).x > engine.pose(2).x
    };
    (0..20).filter(passes).count() as f64
}

pub fn compare(options: &Options) {
    let peers = Kind::ALL[1..].iter().flat_map(|&kind| [(kind, FRAME), (kind, FINE_STEP)]);
    let entrants: Vec<(Kind, f64)> = [(Kind::Pivotlab, FRAME / 2.0)].into_iter().chain(peers).collect();
    let heading =
        |&(kind, step): &(Kind, f64)| format!(" {}{} |", kind.name(), if step == FINE_STEP { ", 1 ms" } else { "" });
    println!(
        "| Error (CPU time, ms) |{}\n|{}",
        entrants.iter().map(heading).collect::<String>(),
        " --- |".repeat(entrants.len() + 1)
    );
    for problem in PROBLEMS.iter().filter(|problem| options.wants(problem.name)) {
        let cell = |&(kind, step): &(Kind, f64)| {
            let start = Instant::now();
            let error = (problem.error)(&|layout| kind.build(layout, step), step);
            let shown = if error == 0.0 || error.abs() >= 0.01 {
                format!("{:.1$}", error + 0.0, if error.abs() < 10.0 && error != 0.0 { 2 } else { 0 })
            } else {
                format!("{error:.0e}")
            };
            format!(" {shown} ({:.1}) |", 1e3 * start.elapsed().as_secs_f64())
        };
        println!("| {} |{}", problem.name, entrants.iter().map(cell).collect::<String>());
    }
}
