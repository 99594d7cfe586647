//! The lists beside the plots: the run's events, and the scene's checks.

use egui::{Button, Label, RichText, ScrollArea, Sense, Ui, vec2};

use super::command::Command;
use super::{App, Picked, theme, timeline};
use crate::edit::Item;

const ROW: f32 = 19.0;

#[derive(Clone, Copy, PartialEq)]
pub enum Tab {
    Events,
    Checks,
}

/// A full-width row with room at its left for a mark.
pub fn row(ui: &mut Ui, is_selected: bool, text: &str) -> (egui::Response, egui::Pos2) {
    let (rect, _) = ui.allocate_exact_size(vec2(ui.available_width(), ROW), Sense::hover());
    ui.spacing_mut().button_padding = vec2(4.0, 0.0);
    let button = Button::selectable(is_selected, (RichText::new(text).size(12.0), egui::Atom::grow())).truncate();
    let response = ui.place(rect.with_min_x(rect.left() + 14.0), button);
    (response, rect.left_center() + vec2(6.0, 0.0))
}

/// A scrolling list that lays out only the rows in view.
pub fn rows(ui: &mut Ui, name: &str, count: usize, height: f32, mut show: impl FnMut(&mut Ui, usize)) {
    ui.scope(|ui| {
        (ui.spacing_mut().item_spacing.y, ui.spacing_mut().interact_size.y) = (0.0, ROW);
        let area = ScrollArea::vertical().id_salt(name).max_height(height).auto_shrink([false, true]);
        area.show_rows(ui, ROW, count, |ui, visible| visible.for_each(|index| show(ui, index)));
    });
}

fn empty(ui: &mut Ui, text: &str) {
    ui.add(Label::new(RichText::new(text).small().weak()).wrap());
}

impl App {
    pub(super) fn log_panel(&mut self, ui: &mut Ui) {
        ui.horizontal(|ui| {
            ui.selectable_value(&mut self.log_tab, Tab::Events, "Events");
            ui.selectable_value(&mut self.log_tab, Tab::Checks, "Checks");
            if self.log_tab == Tab::Checks
                && ui
                    .button("+")
                    .accessible_name(Command::AddCheck.label())
                    .on_hover_text(self.tooltip(Command::AddCheck))
                    .clicked()
            {
                self.run(Command::AddCheck);
            }
        });
        match self.log_tab {
            Tab::Events => self.events(ui),
            Tab::Checks => self.checks(ui),
        }
    }

    fn events(&mut self, ui: &mut Ui) {
        let (recording, horizon) = (self.playback.snapshot.recording.clone(), self.horizon());
        let events: Vec<_> = recording.events().take_while(|event| event.time <= horizon).collect();
        if events.is_empty() {
            empty(ui, "Impacts, slips, sticks, liftoffs and pivots are listed here.");
        } else if recording.is_out_of_events() {
            empty(ui, &format!("Only the first {} are listed.", events.len()));
        }
        rows(ui, "events", events.len(), f32::INFINITY, |ui, index| {
            let event = events[index];
            let text =
                format!("{:.3} s  {}  {}", event.time, event.kind.name(), recording.scene.0.names.of_pair(event.pair));
            let (response, mark) =
                row(ui, matches!(&self.picked, Some(Picked::Event(picked)) if picked == event), &text);
            timeline::event_glyph(ui.painter(), self.palette, mark, event.kind);
            if response.clicked() {
                self.pick_event(event.clone());
            }
        });
    }

    fn checks(&mut self, ui: &mut Ui) {
        let (scene, report) = (self.scene(), self.playback.snapshot.report.clone());
        if scene.0.expectations.is_empty() {
            empty(ui, "A check says what a probe must read, and when. File > Save As Test records a set of them.");
        }
        rows(ui, "checks", scene.0.expectations.len(), f32::INFINITY, |ui, index| {
            let finding = report.as_ref().and_then(|report| report.findings().get(index));
            let (response, mark) = row(
                ui,
                self.session.selection.contains(&Item::Check(index)),
                &scene.subject_of(&scene.0.expectations[index]),
            );
            let stroke = |points: &[[f32; 2]], color| {
                ui.painter().line(
                    points.iter().map(|&[x, y]| mark + vec2(x, y)).collect(),
                    egui::Stroke::new(1.75, theme::color(color)),
                )
            };
            match finding.map(|finding| finding.passed()) {
                Some(true) => drop(stroke(&[[-4.0, 0.0], [-1.0, 3.5], [4.5, -4.0]], self.palette.good)),
                Some(false) => drop([3.5, -3.5].map(|y| stroke(&[[-3.5, y], [3.5, -y]], self.palette.warning))),
                None => {}
            }
            if response.clicked() {
                self.select(vec![Item::Check(index)]);
                finding.and_then(|finding| finding.worst()).inspect(|(seen, _)| self.scrub_to(seen.time));
            }
        });
    }
}
