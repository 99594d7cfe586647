//! A measurement laid over the plots, and the dialog that says what its columns hold.

use std::path::Path;

use egui::{Grid, Id, Modal, RichText, ScrollArea, TextEdit, Ui};

use crate::app::App;
use crate::app::charts::charts;
use crate::app::command::Command;
use crate::app::probe_menu::probe_menu;
use crate::lab::{Measured, Table, files};
use crate::scene::keys::{self, Range};
use crate::scene::{BodyProbe, Error, Probe, Quantity, Scene};

pub struct Measurement {
    pub table: Table,
    /// Each column's probe, by name so that it outlasts edits. Empty if the column is not used.
    probes: Vec<String>,
    start: String,
    /// The columns as last read, and the scene that they were read for.
    shown: Option<(Scene, Vec<Measured>)>,
    pub is_being_mapped: bool,
}

impl Measurement {
    pub fn columns(&self, scene: &Scene) -> Result<Vec<Measured>, Error> {
        let probes =
            self.probes.iter().map(|name| (!name.trim().is_empty()).then(|| scene.probe_named(name)).transpose());
        let start = scene.0.evaluate("the start", &self.start, Quantity::Time, Range::Any)?;
        self.table.measured(scene, &probes.collect::<Result<Vec<_>, _>>()?, start)
    }

    pub fn shown(&self) -> &[Measured] {
        self.shown.as_ref().map_or(&[], |(_, columns)| columns)
    }

    fn mapping(&mut self, ui: &mut Ui, scene: &Scene) {
        Grid::new("columns").num_columns(3).striped(true).spacing([14.0, 5.0]).show(ui, |ui| {
            ["Column", "Begins", "Holds"].into_iter().for_each(|heading| drop(ui.weak(heading)));
            ui.end_row();
            for (column, (heading, probe)) in self.table.headings.iter().zip(&mut self.probes).enumerate().take(100) {
                ui.label(heading.chars().take(32).collect::<String>());
                ui.weak(
                    self.table
                        .first_numbers(column)
                        .take(3)
                        .map(|number| crate::picture::figures::significant(number, 3))
                        .collect::<Vec<_>>()
                        .join(",  "),
                );
                ui.horizontal(|ui| {
                    ui.add_sized([150.0, 21.0], TextEdit::singleline(probe).hint_text("not used"))
                        .accessible_name(format!("Probe of {heading}"));
                    let menu = ui.menu_button("···", |ui| {
                        ui.button("time").clicked().then_some(Probe::TIME).or(probe_menu(ui, &scene.0, &[]))
                    });
                    menu.response.accessible_name(format!("Choose the probe of {heading}"));
                    menu.inner.flatten().inspect(|&chosen| *probe = scene.0.names.of_probe(chosen));
                    scene.probe_named(probe).ok().map(|probe| ui.weak(self.table.unit_note(column, probe)));
                });
                ui.end_row();
            }
        });
    }
}

impl App {
    pub(in crate::app) fn import_measurement(&mut self, path: &Path) -> Result<(), Error> {
        let (table, scene) = (files::load_table(path)?, self.scene());
        let probes = table
            .guess(&scene)
            .into_iter()
            .map(|guess| guess.map(|probe| scene.0.names.of_probe(probe)).unwrap_or_default());
        self.experiments.measurement = Some(Measurement {
            probes: probes.collect(),
            table,
            start: "0".into(),
            shown: None,
            is_being_mapped: true,
        });
        Ok(())
    }

    pub(in crate::app) fn measurement_dialog(&mut self) {
        let scene = self.scene();
        let Some(measurement) = &mut self.experiments.measurement else { return };
        if !measurement.is_being_mapped {
            if measurement.shown.as_ref().is_none_or(|(read_for, _)| !read_for.0.names.is_like(&scene.0.names)) {
                measurement.shown = Some((scene.clone(), measurement.columns(&scene).unwrap_or_default()));
            }
            return;
        }
        let modal = Modal::new(Id::unique("measurement")).show(&self.context, |ui| {
            ui.set_max_width(560.0);
            ui.spacing_mut().item_spacing.y = 8.0;
            ui.heading(format!("What do the {} rows hold?", measurement.table.rows.len()));
            ScrollArea::vertical().max_height(320.0).show(ui, |ui| measurement.mapping(ui, &scene));
            ui.horizontal(|ui| {
                ui.label("The scene starts at the measurement's time");
                ui.add(TextEdit::singleline(&mut measurement.start).desired_width(70.0)).accessible_name("Start");
                ui.weak("s");
            });
            let columns = measurement.columns(&scene);
            if let Err(error) = &columns {
                ui.add(egui::Label::new(RichText::new(error.to_string()).color(ui.visuals().error_fg_color)).wrap());
            }
            let [lays, cancels] = ui
                .horizontal(|ui| {
                    [ui.add_enabled(columns.is_ok(), egui::Button::new("Lay over the plots")), ui.button("Cancel")]
                })
                .inner;
            (columns.ok().filter(|_| lays.clicked()), cancels.clicked())
        });
        match modal.inner {
            (Some(ref columns), _) => {
                (measurement.is_being_mapped, measurement.shown) = (false, None);
                self.side_tab = crate::app::inspector::Tab::Lab;
                let timed = charts(&scene.0, self.palette).into_iter().filter(|chart| chart.against == Probe::TIME);
                let plotted: Vec<Probe> = timed.flat_map(|chart| chart.series).map(|series| series.probe).collect();
                let new: Vec<Probe> =
                    columns.iter().map(|column| column.probe).filter(|probe| !plotted.contains(probe)).collect();
                // The new plots need the room.
                if !new.is_empty()
                    && scene.0.view.speed_plot
                    && columns.iter().all(|column| !matches!(column.probe, Probe::Body(_, BodyProbe::Speed)))
                {
                    self.run(Command::Show(&keys::SPEED_PLOT));
                }
                new.into_iter().for_each(|probe| self.add_plot(probe));
            }
            (None, is_cancelled) if is_cancelled || modal.should_close() => {
                measurement.is_being_mapped = false;
                self.experiments.measurement.take_if(|measurement| measurement.shown.is_none());
            }
            _ => {}
        }
    }
}
