//! What a scene says about how it is shown. None of it changes the run.

use super::formula::Formula;
use super::{Color, Probe, Variant};
use crate::geometry::Vec2;

/// A formula in `t` to draw on a plot.
#[derive(Clone, Debug)]
pub struct Theory {
    pub text: String,
    pub(super) formula: Formula,
}

impl PartialEq for Theory {
    fn eq(&self, other: &Self) -> bool {
        self.text == other.text
    }
}

impl Theory {
    pub fn at(&self, time: f64) -> f64 {
        self.formula.at(time)
    }
}

#[derive(Clone, Debug)]
pub struct Plot {
    pub title: String,
    pub probes: Vec<Probe>,
    pub theories: Vec<Theory>,
    pub against: Probe,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MarkKind {
    Label,
    Line,
    Ruler,
    Protractor,
}

impl MarkKind {
    /// In the order of [`super::keys::MARK_KINDS`].
    pub const ALL: [Self; 4] = [Self::Label, Self::Line, Self::Ruler, Self::Protractor];

    pub fn name(self) -> &'static str {
        super::keys::MARK_KINDS[self as usize]
    }

    pub fn points(self) -> usize {
        match self {
            Self::Label => 1,
            Self::Line | Self::Ruler => 2,
            Self::Protractor => 3,
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Mark {
    pub kind: MarkKind,
    pub text: String,
    pub points: Vec<Vec2>,
    pub color: Option<Color>,
}

/// See [`super::keys::VIEW_KEYS`].
#[derive(Clone, Debug, PartialEq)]
pub struct View {
    pub center: Option<Vec2>,
    pub size: Option<Vec2>,
    pub follow: Option<usize>,
    pub compare: Vec<Variant>,
    pub compares_as_ghosts: bool,
    pub prediction: bool,
    pub coefficients: bool,
    pub ghosts: bool,
    pub trails: bool,
    pub contacts: bool,
    pub cones: bool,
    pub axes: bool,
    pub pivots: bool,
    pub velocities: bool,
    pub free_body: bool,
    pub names: bool,
    pub grid: bool,
    pub energy_plot: bool,
    pub speed_plot: bool,
}
