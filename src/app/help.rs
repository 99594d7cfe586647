//! Help: the list of all commands, and the search that reaches any of them from the keyboard.

use egui::{Button, Id, Key, Modal, Modifiers, ScrollArea, TextEdit, Ui, Window};

use super::App;
use super::command::{self, Command};

const MOST_MATCHES: usize = 12;

const POINTER: [[&str; 2]; 6] = [
    ["Zoom about the pointer", "Wheel, or pinch"],
    ["Pan", "Right or middle drag, or two fingers"],
    ["Add to the selection", "Shift+click"],
    ["Drag without snapping", "Ctrl+drag"],
    ["Change a number smoothly", "Drag its name"],
    ["Zoom a plot; undo that", "Ctrl+wheel; double click"],
];

#[derive(Default)]
pub struct Search {
    text: String,
    chosen: usize,
}

#[derive(Default)]
pub struct Help {
    pub shows_shortcuts: bool,
    pub search: Option<Search>,
}

fn entry(ui: &mut Ui, name: &str, how: &str) {
    egui::Sides::new().height(16.0).show(
        ui,
        |ui| ui.label(name),
        |ui| {
            // Clear of the scroll bar.
            ui.add_space(14.0);
            ui.weak(how)
        },
    );
}

impl App {
    fn shortcut_text(&self, command: Command) -> String {
        command.shortcut().map(|shortcut| self.context.format_shortcut(&shortcut)).unwrap_or_default()
    }

    pub(super) fn help_windows(&mut self) {
        let (context, mut is_open) = (self.context.clone(), self.help.shows_shortcuts);
        let window = Window::new(Command::Shortcuts.label())
            .open(&mut is_open)
            .collapsible(false)
            .default_size([400.0, 460.0])
            .default_pos([70.0, 60.0]);
        window.show(&context, |ui| {
            ScrollArea::vertical().show(ui, |ui| {
                ui.heading("Pointer");
                POINTER.iter().for_each(|[name, how]| entry(ui, name, how));
                for menu in command::all_menus() {
                    ui.separator();
                    ui.heading(menu.title);
                    menu.groups
                        .iter()
                        .flat_map(|group| &group.commands)
                        .for_each(|&command| entry(ui, command.label(), &self.shortcut_text(command)));
                }
            });
        });
        self.help.shows_shortcuts = is_open;
        if let Some(mut search) = self.help.search.take() {
            let modal = Modal::new(Id::unique("search")).show(&context, |ui| self.search(ui, &mut search));
            match modal.inner {
                Some(command) => self.run(command),
                None if !modal.should_close() => self.help.search = Some(search),
                None => {}
            }
        }
    }

    fn search(&self, ui: &mut Ui, search: &mut Search) -> Option<Command> {
        ui.set_width(380.0);
        ui.set_height(340.0);
        let [up, down, enter] = [Key::ArrowUp, Key::ArrowDown, Key::Enter]
            .map(|key| ui.input_mut(|input| input.consume_key(Modifiers::NONE, key)));
        let field = ui.add(
            TextEdit::singleline(&mut search.text)
                .hint_text("Type part of a command's name")
                .desired_width(f32::INFINITY),
        );
        field.accessible_name("Command").request_focus();
        let wanted = search.text.to_lowercase();
        let mut matches: Vec<Command> = command::all()
            .filter(|command| wanted.split_whitespace().all(|word| command.label().to_lowercase().contains(word)))
            .collect();
        matches.sort_by_key(|command| !command.label().eq_ignore_ascii_case(wanted.trim()));
        matches.truncate(MOST_MATCHES);
        search.chosen =
            (search.chosen + usize::from(down)).saturating_sub(up.into()).min(matches.len().saturating_sub(1));
        let mut found = matches.get(search.chosen).copied().filter(|_| enter);
        for (index, &command) in matches.iter().enumerate() {
            let button = Button::selectable(index == search.chosen, command.label())
                .shortcut_text(self.shortcut_text(command))
                .min_size([380.0, 0.0].into());
            if ui.add_enabled(self.is_enabled(command), button).clicked() {
                found = Some(command);
            }
        }
        found
    }
}
