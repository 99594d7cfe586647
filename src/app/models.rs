//! Choosing a contact model, and others to compare it with.

use egui::Ui;

use super::App;
use super::command::{self, Command};
use crate::scene::{Section, Value, Variant, keys};

impl App {
    pub(super) fn model_menu(&mut self, ui: &mut Ui) {
        let scene = self.scene();
        let others =
            Some(scene.0.rivals().count()).filter(|&count| count > 0).map(|count| format!(", and {count} more"));
        let menu = ui.menu_button(format!("Model: {}{}", scene.0.variant().name(), others.unwrap_or_default()), |ui| {
            self.menu(ui, &command::model_menu())
        });
        menu.response.accessible_name("Models").on_hover_text("Choose the contact model, or compare several");
    }

    pub(super) fn use_variant(&mut self, variant: Variant) {
        self.edit("model", |scene| {
            scene.edited(|editor| {
                editor.set(
                    &Section::World,
                    keys::MODEL.name,
                    if variant == Variant::Uncorrected { Variant::Heuristic } else { variant }.name(),
                );
                match variant {
                    Variant::Uncorrected => {
                        editor.set(&Section::World, keys::PIVOT_CORRECTION.name, Value::Flag(false))
                    }
                    _ => editor.unset(&Section::World, keys::PIVOT_CORRECTION.name),
                }
            })
        });
    }

    pub(super) fn compare(&mut self, command: Command) {
        let now = self.scene().0.view.compare.clone();
        let variants = match command {
            Command::CompareModels => vec![Variant::Exact, Variant::Heuristic, Variant::Spring],
            Command::CompareCorrection => vec![Variant::Uncorrected, Variant::Heuristic, Variant::Exact],
            Command::CompareWith(variant) => {
                Variant::ALL.into_iter().filter(|other| now.contains(other) != (*other == variant)).collect()
            }
            _ => Vec::new(),
        };
        // The same command again ends the comparison.
        let variants = if variants == now { Vec::new() } else { variants };
        let names = Value::List(variants.iter().map(|variant| variant.name().into()).collect());
        self.set_view(&keys::COMPARE, (!variants.is_empty()).then_some(names));
    }
}
