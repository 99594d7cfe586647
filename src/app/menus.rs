//! The menu bar with the transport controls, and the tool bar.

use egui::{Align, Button, ComboBox, Layout, MenuBar, ScrollArea, Ui, vec2};

use super::App;
use super::command::{self, Command, Menu};
use super::files::Replacement;
use super::playback::SPEEDS;

impl App {
    pub(super) fn menu_bar(&mut self, ui: &mut Ui) {
        let width = ui.available_width();
        ui.horizontal(|ui| {
            ui.allocate_ui(vec2(310.0, 26.0), |ui| {
                MenuBar::new().ui(ui, |ui| {
                    ui.spacing_mut().button_padding = vec2(6.0, 4.0);
                    for menu in command::menus() {
                        ui.menu_button(menu.title, |ui| self.menu(ui, &menu));
                    }
                });
            });
            ui.add_space((0.5 * (width - 300.0) - 420.0).max(8.0));
            for command in [Command::Reset, Command::StepBack, Command::Play, Command::StepForward, Command::Loop] {
                self.icon_button(ui, command, vec2(if command == Command::Play { 46.0 } else { 30.0 }, 26.0));
            }
            let speeds = ComboBox::from_id_salt("speed")
                .width(62.0)
                .selected_text(format!("{}×", self.playback.speed))
                .show_ui(ui, |ui| {
                    for speed in SPEEDS {
                        ui.selectable_value(&mut self.playback.speed, speed, format!("{speed}×"));
                    }
                });
            speeds.response.accessible_name("Playing speed").on_hover_text("Playing speed");
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                let is_pinned = self.playback.pinned.is_some();
                let pin = ui.add(Button::new(if is_pinned { "Unpin run" } else { "Pin run" }).selected(is_pinned));
                if pin.on_hover_text("Keep this run, drawn pale, under the next one (Ctrl+P)").clicked() {
                    self.run(Command::Pin);
                }
                ui.menu_button("Overlays", |ui| {
                    let overlays = command::all().filter(|command| matches!(command, Command::Show(_)));
                    overlays.for_each(|command| self.menu_item(ui, command));
                });
                self.model_menu(ui);
            });
        });
    }

    pub(super) fn menu(&mut self, ui: &mut Ui, menu: &Menu) {
        ui.set_min_width(210.0);
        for (index, group) in menu.groups.iter().enumerate() {
            if index > 0 && !(group.title.is_some() && menu.groups[index - 1].title.is_some()) {
                ui.separator();
            }

            let mut items = |ui: &mut Ui| group.commands.iter().for_each(|&command| self.menu_item(ui, command));
            match group.title {
                Some(title) => drop(ui.menu_button(title, items)),
                None => items(ui),
            }
            if group.commands.contains(&Command::Open) {
                ui.add_enabled_ui(!self.preferences.recent.is_empty(), |ui| {
                    ui.menu_button("Open recent", |ui| self.recent_files(ui))
                });
            }
        }
    }

    fn recent_files(&mut self, ui: &mut Ui) {
        for path in self.preferences.recent.clone() {
            if ui
                .button(path.file_name().unwrap_or_default().to_string_lossy())
                .on_hover_text(path.display().to_string())
                .clicked()
            {
                self.replace_scene(Replacement::File(path));
            }
        }
    }

    fn menu_item(&mut self, ui: &mut Ui, command: Command) {
        let step = match command {
            Command::Undo => self.session.undo_label(),
            Command::Redo => self.session.redo_label(),
            _ => None,
        };
        let label = step.map_or_else(|| command.label().to_owned(), |step| format!("{} {step}", command.label()));
        let shortcut = command.shortcut().map(|shortcut| ui.ctx().format_shortcut(&shortcut)).unwrap_or_default();
        let response = match self.is_on(command) {
            Some(is_on) if matches!(command, Command::UseModel(_) | Command::Theme(_)) => ui.radio(is_on, &label),
            Some(mut is_on) if shortcut.is_empty() => ui.checkbox(&mut is_on, &label),
            is_on => ui.add_enabled(
                self.is_enabled(command),
                Button::new(&label).shortcut_text(shortcut).selected(is_on == Some(true)),
            ),
        };
        let response = if let Command::Show(key) = command { response.on_hover_text(key.help) } else { response };
        if response.accessible_name(label).clicked() {
            self.run(command);
        }
    }

    /// Two columns, with a rule between the groups.
    pub(super) fn tool_bar(&mut self, ui: &mut Ui) {
        let area = ScrollArea::vertical().scroll_bar_visibility(egui::scroll_area::ScrollBarVisibility::AlwaysHidden);
        area.show(ui, |ui| {
            ui.spacing_mut().item_spacing = vec2(2.0, 2.0);
            for (index, group) in command::TOOLS.iter().enumerate() {
                if index > 0 {
                    ui.separator();
                }
                for row in group.chunks(2) {
                    ui.horizontal(|ui| {
                        row.iter().for_each(|&tool| drop(self.icon_button(ui, Command::Use(tool), vec2(30.0, 28.0))))
                    });
                }
            }
        });
    }
}
