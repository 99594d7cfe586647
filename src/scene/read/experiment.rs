//! `[[vary]]` and `[sweep]`.

use super::expectations;
use super::fields::{self, Fields};
use crate::scene::error::Problem;
use crate::scene::{Experiment, Names, Varied, keys};

pub fn read(top: &Fields, names: &Names, duration: f64) -> Result<Experiment, Problem> {
    let varied = |fields: &Fields| {
        let count = fields.number(&keys::COUNT)?;
        if count < 1.0 {
            return Err(fields.problem(&keys::COUNT, "a sweep takes at least one value"));
        }
        Ok(Varied {
            key: fields.required(&keys::VARIED_KEY, fields::text)?.trim().to_owned(),
            from: fields.number(&keys::VARIED_FROM)?,
            to: fields.number(&keys::VARIED_TO)?,
            count: count as usize,
        })
    };
    let sweep = top.table(keys::SWEEP, keys::SWEEP_KEYS)?;
    let says_when = [keys::AT, keys::BEFORE, keys::AFTER].iter().any(|key| sweep.has(key));
    Ok(Experiment {
        varied: top.list(keys::VARY, keys::VARY_KEYS)?.iter().map(varied).collect::<Result<_, _>>()?,
        probe: sweep.optional(&keys::PROBE, |node| names.probe(fields::text(node)?))?,
        when: says_when.then(|| expectations::when(&sweep, names, duration)).transpose()?,
    })
}
