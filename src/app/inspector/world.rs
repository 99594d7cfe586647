//! The fields of the scene as a whole: notes, parameters, the world, materials and the view.

use egui::{Id, Ui};

use super::entry::{self, Entry, labelled, shown};
use super::form::Field;
use super::{fold, note};
use crate::app::App;
use crate::edit::{fields, naming};
use crate::scene::{Error, Parameter, Scene, Section, Value, keys};

/// Sets a parameter's value, in whichever of its two forms the file has it.
fn set_parameter(scene: &Scene, name: &str, value: Value) -> Result<Scene, Error> {
    let is_table = scene.0.typed(&Section::Parameters, name).is_some_and(|node| !node.entries().is_empty());
    scene.edited(|editor| match is_table {
        true => editor.set_within(&Section::Parameters, name, keys::VALUE.name, value),
        false => editor.set(&Section::Parameters, name, value),
    })
}

/// A field for the name of something new.
fn name_entry(ui: &mut Ui, id: Id, label: &str) -> Option<String> {
    let entry = |ui: &mut Ui| {
        Entry {
            id,
            name: label,
            text: String::new(),
            hint: "type a name".into(),
            width: ui.available_width(),
            is_paragraph: false,
        }
        .show(ui)
    };
    labelled(ui, label, "", entry).1.map(|name| name.trim().to_owned()).filter(|name| !name.is_empty())
}

impl App {
    pub(super) fn scene_fields(&mut self, ui: &mut Ui) {
        let scene = self.scene();
        ui.add(
            egui::Label::new(
                egui::RichText::new(if scene.title().is_empty() { "Untitled scene" } else { scene.title() }).heading(),
            )
            .wrap(),
        );
        match scene.0.notes.trim() {
            "" if scene.0.moving_bodies().next().is_none() => {
                note(
                    ui,
                    "Pick the box, sphere or plane tool on the left and drag on the canvas. The predicted motion appears at once; Space plays it.",
                );
            }
            "" => {}
            notes => drop(ui.add(egui::Label::new(notes).wrap())),
        }
        for parameter in scene.0.parameters.iter().take(100) {
            self.parameter_row(ui, &scene, parameter);
        }
        fold(ui, "World", true, |ui| self.rows(ui, &[Section::World], &keys::WORLD_KEYS[..4]));
        fold(ui, "Solver", false, |ui| self.rows(ui, &[Section::World], &keys::WORLD_KEYS[4..]));
        fold(ui, "Title and notes", false, |ui| self.rows(ui, &[Section::Top], &[keys::TITLE, keys::NOTES]));
        fold(ui, "Parameters", false, |ui| self.parameter_list(ui, &scene));
        if scene.0.view.coefficients {
            fold(ui, "Materials", false, |ui| self.material_fields(ui, &scene));
            fold(ui, "Pairs of materials", false, |ui| self.pair_fields(ui, &scene));
        }
        fold(ui, "View", false, |ui| self.rows(ui, &[Section::View], keys::VIEW_KEYS));
    }

    fn parameter_row(&mut self, ui: &mut Ui, scene: &Scene, parameter: &Parameter) {
        let Parameter { name, value, min, max } = parameter;
        let (id, node) = (Id::unique(("parameter", name)), scene.0.typed(&Section::Parameters, name));
        let text = node.map(|node| shown(node.get(keys::VALUE.name).unwrap_or(node))).unwrap_or_default();
        let (_, (slid, typed)) = labelled(ui, name, "A parameter: any formula in the scene may use it", |ui| {
            let slid = min
                .zip(*max)
                .and_then(|(min, max)| entry::slider(ui, name, *value, min..=max, ui.available_width() - 66.0));
            (
                slid,
                Entry { id, name, text, hint: String::new(), width: ui.available_width(), is_paragraph: false }
                    .show(ui),
            )
        });
        if let Some(sliding) = slid {
            self.slide(id, name, sliding, |scene, value| set_parameter(scene, name, value.into()));
        }
        if let Some(typed) = typed {
            self.change(id, name, |scene| set_parameter(scene, name, fields::typed_value(&typed)));
        }
        self.explain_error(ui, id);
    }

    fn parameter_list(&mut self, ui: &mut Ui, scene: &Scene) {
        let id = Id::unique("parameters");
        note(ui, "Any field takes a formula in these. One with a least and a most value gets a slider.");
        for Parameter { name, .. } in scene.0.parameters.iter().take(100) {
            let Some(node) = scene.0.typed(&Section::Parameters, name) else { continue };
            let (_, (ends, is_removed)) = labelled(ui, name, "", |ui| {
                let width = (ui.available_width() - 34.0) / 2.0;
                let ends = [keys::MIN, keys::MAX].map(|key| {
                    let (text, label) =
                        (node.get(key.name).map(shown).unwrap_or_default(), format!("{} {name}", key.label));
                    (
                        key.name,
                        Entry {
                            id: id.with(&label),
                            name: &label,
                            text,
                            hint: key.label.to_lowercase(),
                            width,
                            is_paragraph: false,
                        }
                        .show(ui),
                    )
                });
                (ends, ui.button("×").accessible_name(format!("Remove {name}")).on_hover_text("Remove").clicked())
            });
            if ends.iter().any(|(_, typed)| typed.is_some()) {
                let end = |(key, typed): (&str, Option<String>)| match typed {
                    Some(typed) => (!typed.trim().is_empty()).then(|| (key.to_owned(), fields::typed_value(&typed))),
                    None => node.get(key).map(|old| (key.to_owned(), old.into())),
                };
                let value = (keys::VALUE.name.to_owned(), node.get(keys::VALUE.name).unwrap_or(node).into());
                let table = Value::Table([value].into_iter().chain(ends.into_iter().filter_map(end)).collect());
                self.change(id, "range", |scene| scene.edited(|editor| editor.set(&Section::Parameters, name, table)));
            }
            if is_removed {
                self.change(id, "parameter", |scene| scene.edited(|editor| editor.unset(&Section::Parameters, name)));
            }
        }
        if let Some(name) = name_entry(ui, id, "New parameter") {
            let name =
                naming::unused_name(&name, |name| scene.0.parameters.iter().any(|parameter| parameter.name == name));
            self.change(id, "parameter", |scene| scene.edited(|editor| editor.set(&Section::Parameters, &name, 1.0)));
        }
        self.explain_error(ui, id);
    }

    fn material_fields(&mut self, ui: &mut Ui, scene: &Scene) {
        let (id, materials) = (Id::unique("materials"), &scene.0.materials);
        let names: Vec<&str> = materials.iter().map(|material| material.name.as_str()).collect();
        let shown: usize = ui.data(|data| data.get_temp(id)).filter(|&index| index < names.len()).unwrap_or(0);
        let chosen = labelled(ui, "Material", "", |ui| {
            entry::choice(ui, id, "Material to edit", names[shown], &names, ui.available_width())
        })
        .1;
        let (material, sections) = (&materials[shown], [Section::Material(names[shown].to_owned())]);
        self.surface_rows(ui, &sections, material.surface);
        self.row(ui, Field::new(&sections, &keys::DENSITY).or(material.density));
        self.rows(ui, &sections, &[keys::COLOR]);
        if scene.0.tree.section(&sections[0]).is_some()
            && ui
                .button("Remove from this scene")
                .on_hover_text("A built-in material goes back to its own values")
                .clicked()
        {
            self.change(id, "material", |scene| scene.edited(|editor| editor.remove_material(&material.name)));
        }
        let added = name_entry(ui, id.with("new"), "New material").map(|name| {
            let name = naming::unused_name(&name, |name| names.iter().any(|other| other.eq_ignore_ascii_case(name)));
            self.change(id, "material", |scene| {
                scene.edited(|editor| editor.set(&Section::Material(name), keys::RESTITUTION.name, 0.5))
            });
            names.len()
        });
        ui.data_mut(|data| data.insert_temp(id, added.or(chosen).unwrap_or(shown)));
        self.explain_error(ui, id);
    }

    fn pair_fields(&mut self, ui: &mut Ui, scene: &Scene) {
        let (id, materials) = (Id::unique("pairs"), &scene.0.materials);
        note(ui, "A listed pair's values replace the world's combining rules.");
        for pair in 0..scene.0.listed(keys::PAIRS).len() {
            self.rows(ui, &[Section::Item(keys::PAIRS, pair)], keys::PAIR_KEYS);
            if ui.button("Remove this pair").clicked() {
                self.change(id, "pair", |scene| {
                    scene.edited(|editor| editor.remove(keys::PAIRS, |index| index == pair))
                });
            }
            ui.separator();
        }
        let mut all = (0..materials.len()).flat_map(|high| (0..=high).map(move |low| [low, high]));
        let unlisted = all.find(|pair| !scene.0.world.settings.mixing.overrides.contains_key(pair));
        if let Some(pair) = unlisted.filter(|_| ui.button("Add a pair").clicked()) {
            let names = Value::List(pair.map(|family| materials[family].name.as_str().into()).to_vec());
            self.change(id, "pair", |scene| {
                scene.edited(|editor| drop(fields::add(editor, keys::PAIRS, &[(&keys::PAIR_MATERIALS, names)])))
            });
        }
        self.explain_error(ui, id);
    }
}
