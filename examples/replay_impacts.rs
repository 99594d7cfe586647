//! Replays measured impacts through Pivotlab and prints the mean error.
//!
//! ```text
//! cargo run --release --no-default-features --example replay_impacts -- planar-impacts.csv
//! ```
//!
//! The data are those of Fazeli, Donlon, Drumwright and Rodriguez (MIT, `mcubelab/planar-impact-dataset`):
//! an ellipse landing on a level floor. They are not shipped with Pivotlab; `docs/accuracy.md` gives
//! the columns.

use std::error::Error;
use std::process::ExitCode;

use pivotlab::Scene;

const MASS: f64 = 0.0364;
const RADIUS_OF_GYRATION: f64 = 0.0192;

// Fitted on the odd ids, so the even ones are the test.
const FRICTION: f64 = 0.183;
const RESTITUTION: f64 = 0.595;

const COLUMNS: [&str; 9] =
    ["id", "arm_x", "arm_y", "vx_before", "vy_before", "spin_before", "vx_after", "vy_after", "spin_after"];

type Row = (u64, [f64; 2], [f64; 3], [f64; 3]);

struct Impact {
    id: u64,
    /// From the centre of mass to the contact.
    arm: [f64; 2],
    /// vx, vy and spin.
    before: [f64; 3],
    after: [f64; 3],
}

fn read(path: &str) -> Result<Vec<Impact>, Box<dyn Error>> {
    let mut reader = csv::ReaderBuilder::new().trim(csv::Trim::All).from_path(path)?;
    if reader.headers()?.iter().ne(COLUMNS) {
        return Err(format!("line 1: the columns must be {}", COLUMNS.join(",")).into());
    }
    let impact = |row: csv::Result<Row>| row.map(|(id, arm, before, after)| Impact { id, arm, before, after });
    Ok(reader.deserialize().map(impact).collect::<Result<_, _>>()?)
}

/// A square with one corner at the contact, and the ellipse's own inertia, strikes just as it does.
fn predict(impact: &Impact) -> Result<[f64; 3], pivotlab::Error> {
    let ([x, y], [vx, vy, spin]) = (impact.arm, impact.before);
    let (side, angle) = (x.hypot(y) * 2_f64.sqrt(), y.atan2(x).to_degrees() + 135.0);
    let scene = Scene::parse(&format!(
        "world = {{ gravity = [0, 0] }}
         materials.default = {{ static_friction = {FRICTION}, restitution = {RESTITUTION} }}
         [[bodies]]
         name = 'floor'
         shape = 'plane'
         [[bodies]]
         name = 'body'
         shape = 'box'
         size = [{side:?}, {side:?}]
         position = [0, {height:?}]
         angle = {angle:?}
         velocity = [{vx:?}, {vy:?}]
         spin = {spin:?}
         mass = {MASS}
         inertia = '{MASS} * {RADIUS_OF_GYRATION}^2'",
        height = -y,
    ))?;
    let mut run = scene.run()?;
    run.advance_to(1e-9)?;
    Ok([run.probe("body.vx")?, run.probe("body.vy")?, run.probe("body.spin")?])
}

/// The size of a velocity, with the spin counted at the radius of gyration.
fn size([vx, vy, spin]: [f64; 3]) -> f64 {
    vx.hypot(vy).hypot(RADIUS_OF_GYRATION * spin)
}

fn replay(path: &str) -> Result<(), Box<dyn Error>> {
    let impacts = read(path)?;
    for (name, remainder) in [("odd", 1), ("even", 0)] {
        let mut errors = Vec::new();
        for impact in impacts.iter().filter(|impact| impact.id % 2 == remainder) {
            let predicted = predict(impact).map_err(|error| format!("id {}: {error}", impact.id))?;
            errors.push(size([0, 1, 2].map(|part| predicted[part] - impact.after[part])) / size(impact.before));
        }
        match errors.len() {
            0 => println!("no impacts have {name} ids"),
            count => println!("mean error on {count} {name} ids: {:.4}", errors.iter().sum::<f64>() / count as f64),
        }
    }
    Ok(())
}

fn main() -> ExitCode {
    let Some(path) = std::env::args().nth(1) else {
        eprintln!("usage: replay_impacts FILE.csv");
        return ExitCode::from(2);
    };
    replay(&path).map_or_else(
        |error| {
            eprintln!("error: {path}: {error}");
            ExitCode::from(2)
        },
        |()| ExitCode::SUCCESS,
    )
}
