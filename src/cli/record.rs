//! `pivotlab record`.

use std::io::{self, Write};
use std::path::PathBuf;

use super::{Failure, Settings, Status, say};
use crate::lab::{Baseline, Request, files};
use crate::scene::Quantity;
use crate::scene::keys::Range;

#[derive(clap::Args)]
pub struct Arguments {
    /// The scene file, which is changed in place
    scene: PathBuf,
    /// What to record [default: each moving body's place, and the energy]
    #[arg(long = "probe", value_name = "P")]
    probes: Vec<String>,
    /// When to record it [default: twice while things move, and at the end]
    #[arg(long = "at", value_name = "T", allow_hyphen_values = true)]
    times: Vec<String>,
    /// The difference to allow [default: 1e-6 of each probe's range]
    #[arg(long, value_name = "X", allow_hyphen_values = true)]
    within: Option<String>,
    #[command(flatten)]
    settings: Settings,
}

pub fn main(arguments: &Arguments) -> Result<Status, Failure> {
    let scene = arguments.settings.load(&arguments.scene)?;
    let request = Request {
        probes: arguments.probes.iter().map(|name| scene.probe_named(name)).collect::<Result<_, _>>()?,
        times: arguments
            .times
            .iter()
            .map(|text| scene.0.evaluate("--at", text, Quantity::Time, Range::NotNegative))
            .collect::<Result<_, _>>()?,
        within: arguments
            .within
            .as_ref()
            .map(|text| scene.0.evaluate("--within", text, Quantity::Any, Range::NotNegative))
            .transpose()?,
    };
    request.times.iter().try_for_each(|&time| super::within_run(&scene, time).map(drop))?;
    let baseline = Baseline::record(&scene, &request)?;
    let (document, changes) = (baseline.document()?, baseline.changes()?);
    // A setting such as a longer duration could otherwise leave a file that does not open.
    document.read()?;
    files::save(&arguments.scene, &document.to_bytes())?;
    if !arguments.settings.settings.is_empty() {
        say(format_args!("note: --set is not saved, so give `pivotlab check` the same settings"));
    }
    super::warn(scene.0.document.name(), baseline.warning().as_slice());
    let mut out = io::stdout();
    changes.iter().try_for_each(|change| writeln!(out, "{change}"))?;
    let earlier = scene.0.expectations.iter().filter(|old| old.is_recorded).count();
    let replaced = if earlier > 0 { format!(", in place of {earlier}") } else { String::new() };
    writeln!(out, "recorded {} expectations in {}{replaced}", baseline.count(), arguments.scene.display())?;
    Ok(Status::Success)
}
