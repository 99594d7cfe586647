//! Which plots a scene has, and the curves on each.

use super::playback::translated;
use crate::lab::{Curve, Recording, Trace};
use crate::picture::Palette;
use crate::scene::{BodyProbe, Color, Contents, Probe, Scene, SceneProbe, keys};

const MOST_SPEEDS: usize = 8;

#[derive(Clone, Debug, PartialEq)]
pub struct Series {
    pub name: String,
    pub probe: Probe,
    pub color: Color,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Source {
    /// Switched by this key of the view.
    BuiltIn(&'static keys::Key),
    Listed(usize),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Chart {
    pub title: String,
    pub against: Probe,
    pub series: Vec<Series>,
    pub source: Source,
}

impl Chart {
    pub fn curves(&self) -> impl Iterator<Item = Curve> + '_ {
        self.series.iter().map(|series| Curve { x: self.against, y: series.probe })
    }

    /// The title, with the unit if the curves share one.
    pub fn heading(&self) -> String {
        let unit = self
            .series
            .first()
            .map(|series| series.probe.quantity())
            .filter(|&first| self.series.iter().all(|series| series.probe.quantity() == first));
        unit.map(|unit| unit.symbol())
            .filter(|unit| !unit.is_empty())
            .map_or_else(|| self.title.clone(), |unit| format!("{} ({unit})", self.title))
    }
}

pub fn charts(scene: &Contents, palette: &Palette) -> Vec<Chart> {
    let (mut charts, colors) = (Vec::new(), palette.bodies(scene));
    if scene.view.energy_plot {
        let entries = [
            ("translation", SceneProbe::Translation, palette.hues[0]),
            ("rotation", SceneProbe::Rotation, palette.hues[3]),
            ("potential", SceneProbe::Potential, palette.hues[2]),
            ("heat", SceneProbe::Friction, palette.hues[5]),
            ("impact loss", SceneProbe::Impact, palette.hues[6]),
            ("total", SceneProbe::Total, palette.ink),
        ];
        let has_work = scene.world.bodies.iter().any(|body| !body.forces.is_empty());
        let work = has_work.then_some(("work put in", SceneProbe::Work, palette.hues[1]));
        let series = entries.into_iter().chain(work).map(|(name, probe, color)| Series {
            name: name.into(),
            probe: Probe::Scene(probe),
            color,
        });
        charts.push(Chart {
            title: "Energy".into(),
            against: Probe::TIME,
            series: series.collect(),
            source: Source::BuiltIn(&keys::ENERGY_PLOT),
        });
    }
    if scene.view.speed_plot {
        let speed = |body: usize| Series {
            name: scene.names.of(body).into(),
            probe: Probe::Body(body, BodyProbe::Speed),
            color: colors[body],
        };
        let series = scene.moving_bodies().take(MOST_SPEEDS).map(speed).collect();
        charts.push(Chart {
            title: "Speeds".into(),
            against: Probe::TIME,
            series,
            source: Source::BuiltIn(&keys::SPEED_PLOT),
        });
    }
    for (index, plot) in scene.plots.iter().enumerate() {
        let mut series: Vec<Series> = Vec::new();
        for &probe in &plot.probes {
            // A curve takes its body's colour, unless another curve already has.
            let own = scene.moving_bodies().find(|&body| probe.mentions(body)).map(|body| colors[body]);
            let color = own
                .into_iter()
                .chain([5, 2, 0, 3, 1, 4, 6].map(|hue| palette.hue(hue)))
                .find(|color| series.iter().all(|other| other.color != *color));
            series.push(Series { name: scene.names.of_probe(probe), probe, color: color.unwrap_or(palette.muted) });
        }
        let untitled =
            || series.first().and_then(|series| series.name.rsplit('.').next()).unwrap_or("Plot").replace('_', " ");
        let title = if plot.title.is_empty() { untitled() } else { plot.title.clone() };
        charts.push(Chart { title, against: plot.against, series, source: Source::Listed(index) });
    }
    charts
}

/// A curve of `scene` in a recording, which may be of another version of it.
pub fn trace_in<'a>(recording: &'a Recording, scene: &Scene, curve: Curve) -> Option<&'a Trace> {
    recording.trace(translated(curve, scene, &recording.scene)?)
}
