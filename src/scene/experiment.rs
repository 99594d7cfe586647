//! What a scene varies in a sweep or a solve, and what a sweep reads.

use super::{Error, Probe, Scene, When, read};

/// A value of the file, and the range that it is taken through.
#[derive(Clone, Debug, PartialEq)]
pub struct Varied {
    /// Its path, as for `--set`.
    pub key: String,
    pub from: f64,
    pub to: f64,
    /// How many even values a sweep takes.
    pub count: usize,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Experiment {
    pub varied: Vec<Varied>,
    pub probe: Option<Probe>,
    /// The end of the run, unless given.
    pub when: Option<When>,
}

impl Varied {
    /// Rounded to the range's own digits, so that the third of 0 to 1 in tenths is 0.3.
    pub fn value(&self, index: usize) -> f64 {
        let value = self.from + (self.to - self.from) * (index as f64 / (self.count.max(2) - 1) as f64);
        match index {
            0 => self.from,
            _ if index + 1 == self.count => self.to,
            _ if value.abs() < 1e-15 * self.from.abs() => 0.0,
            _ => format!("{value:.14e}").parse().unwrap_or(value),
        }
    }

    /// The values in one run of a sweep over `all`. The first changes most slowly.
    pub fn values_in(all: &[Self], mut run: usize) -> Vec<f64> {
        let mut values = vec![0.0; all.len()];
        for (value, varied) in values.iter_mut().zip(all).rev() {
            (*value, run) = (varied.value(run % varied.count), run / varied.count);
        }
        values
    }

    /// The last part of its key that says something: `mu`, or `crate.mass`.
    pub fn short_name(&self) -> &str {
        self.key.split_once('.').map_or(&self.key, |(_, rest)| rest)
    }
}

impl Scene {
    /// The scene with each varied key at its value. They need make sense only together.
    pub(crate) fn with_values(&self, varied: &[Varied], values: &[f64]) -> Result<Self, Error> {
        let mut tree = self.0.tree.clone();
        for (varied, value) in varied.iter().zip(values) {
            tree.set(&varied.key, &format!("{value:?}"))
                .map_err(|problem| problem.about_form().in_document(&self.0.document))?;
        }
        read::scene(self.0.document.clone(), tree)
    }

    /// They would otherwise forbid a duration shorter than their times.
    pub(crate) fn without_expectations(&self) -> Self {
        let mut contents = super::Contents::clone(&self.0);
        if let super::Content::Table(entries) = &mut contents.tree.content {
            entries.retain(|entry| entry.key != super::keys::EXPECT);
        }
        Self(contents.into())
    }

    /// Fails if a key is given twice, or is one that no number could suit.
    pub(crate) fn check_keys(&self, all: &[Varied]) -> Result<(), Error> {
        for (index, varied) in all.iter().enumerate() {
            if all[..index].iter().any(|other| other.key == varied.key) {
                return Err(Error::new(self.0.document.name(), format!("`{}` is varied twice", varied.key)));
            }
            if let Some(error) =
                self.with_values(&all[index..=index], &[varied.from]).err().filter(Error::is_about_form)
            {
                return Err(error);
            }
        }
        Ok(())
    }
}
