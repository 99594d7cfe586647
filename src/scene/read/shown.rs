//! Plots, marks and the view.

use super::fields::{self, Fields};
use crate::scene::error::Problem;
use crate::scene::{Mark, MarkKind, Names, Node, Plot, Probe, Quantity, Theory, Variant, View, keys};

pub fn plots(top: &Fields, names: &Names) -> Result<Vec<Plot>, Problem> {
    let probe = |node| names.probe(fields::text(node)?);
    let mut plots = Vec::new();
    for fields in top.list(keys::PLOTS, keys::PLOT_KEYS)? {
        plots.push(Plot {
            title: fields.text(&keys::TITLE)?.unwrap_or_default().to_owned(),
            probes: fields.list_of(&keys::PROBES, probe)?,
            theories: if fields.has(&keys::FORMULAS) {
                fields.list_of(&keys::FORMULAS, |node| theory(&fields, node))?
            } else {
                Vec::new()
            },
            against: fields.optional(&keys::AGAINST, probe)?.unwrap_or(Probe::TIME),
        });
    }
    Ok(plots)
}

fn theory(fields: &Fields, node: &Node) -> Result<Theory, Problem> {
    let formula = fields.read_formula(node, Quantity::Any, "t")?;
    Ok(Theory { text: node.text().map_or_else(|| formula.at(0.0).to_string(), str::to_owned), formula })
}

pub fn marks(top: &Fields) -> Result<Vec<Mark>, Problem> {
    let read = |fields: &Fields| {
        let (kind, points) = (MarkKind::ALL[fields.choice(&keys::MARK_KIND)?], fields.points(&keys::POINTS)?);
        if points.len() != kind.points() {
            return Err(fields.problem(
                &keys::POINTS,
                format!("a {} has {} point(s), not {}", kind.name(), kind.points(), points.len()),
            ));
        }
        Ok(Mark {
            kind,
            points,
            text: fields.text(&keys::TEXT)?.unwrap_or_default().to_owned(),
            color: fields.color(&keys::COLOR)?,
        })
    };
    top.list(keys::MARKS, keys::MARK_KEYS)?.iter().map(read).collect()
}

pub fn view(top: &Fields, names: &Names) -> Result<View, Problem> {
    let fields = top.table(keys::VIEW, keys::VIEW_KEYS)?;
    let mut compare = Vec::new();
    if fields.has(&keys::COMPARE) {
        for variant in fields.list_of(&keys::COMPARE, |node| Ok(Variant::ALL[fields::word(node, keys::VARIANTS)?]))? {
            compare.extend((!compare.contains(&variant)).then_some(variant));
        }
    }
    Ok(View {
        center: fields.optional_vector(&keys::CENTER)?,
        size: fields.optional_vector(&keys::VIEW_SIZE)?,
        follow: fields.optional(&keys::FOLLOW, |node| names.body(fields::text(node)?))?,
        compare,
        compares_as_ghosts: fields.choice(&keys::COMPARE_AS)? == 1,
        prediction: fields.flag(&keys::PREDICTION)?,
        coefficients: fields.flag(&keys::COEFFICIENTS)?,
        ghosts: fields.flag(&keys::GHOSTS)?,
        trails: fields.flag(&keys::TRAILS)?,
        contacts: fields.flag(&keys::CONTACTS)?,
        cones: fields.flag(&keys::CONES)?,
        axes: fields.flag(&keys::AXES)?,
        pivots: fields.flag(&keys::PIVOTS)?,
        velocities: fields.flag(&keys::VELOCITIES)?,
        free_body: fields.flag(&keys::FREE_BODY)?,
        names: fields.flag(&keys::NAMES)?,
        grid: fields.flag(&keys::GRID)?,
        energy_plot: fields.flag(&keys::ENERGY_PLOT)?,
        speed_plot: fields.flag(&keys::SPEED_PLOT)?,
    })
}
