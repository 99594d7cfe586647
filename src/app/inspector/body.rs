//! The fields of one body, or of several at once.

use egui::{Id, Ui};

use super::form::Field;
use super::{fold, note};
use crate::app::{App, icons, theme};
use crate::edit::{fields, naming, snap};
use crate::geometry::{Shape, Vec2};
use crate::physics::{Body, BodyPair};
use crate::picture::figures::significant;
use crate::scene::{Scene, Section, keys};

impl App {
    pub(super) fn body_fields(&mut self, ui: &mut Ui, indices: &[usize]) {
        let scene = self.scene();
        let (first, sections) = (indices[0], indices.iter().map(|&body| Section::body(body)).collect::<Vec<_>>());
        let (body, is_lone) = (&scene.0.world.bodies[first], indices.len() == 1);
        let all = |test: fn(&Body) -> bool| indices.iter().all(|&body| test(&scene.0.world.bodies[body]));
        let (moves, is_round) = (all(Body::is_dynamic), all(|body| matches!(body.shape, Shape::Sphere { .. })));
        ui.horizontal(|ui| {
            icons::swatch(ui, theme::color(self.palette.bodies(&scene.0)[first]));
            let title = if is_lone { scene.0.names.of(first).to_owned() } else { format!("{} bodies", indices.len()) };
            ui.add(egui::Label::new(egui::RichText::new(title).heading()).truncate());
        });
        if is_lone && moves && self.playback.time() > 0.0 {
            fold(ui, "At this instant", true, |ui| self.body_readings(ui, first));
        }
        fold(ui, "At the start", true, |ui| {
            let shown = [
                (keys::SIZE, all(|body| matches!(body.shape, Shape::Box { .. }))),
                (keys::RADIUS, is_round),
                (keys::POSITION, true),
                (keys::ANGLE, !is_round),
                (keys::VELOCITY, moves),
                (keys::SPIN, moves),
            ];
            shown
                .iter()
                .filter(|(_, is_shown)| *is_shown)
                .for_each(|(key, _)| self.row(ui, Field::new(&sections, key)));
        });
        fold(ui, "Mass and surface", true, |ui| {
            if moves {
                self.row(ui, Field::new(&sections, &keys::MASS).or(body.mass.x));
            }
            if scene.0.view.coefficients {
                self.rows(ui, &sections, &[keys::MATERIAL]);
                self.surface_rows(ui, &sections, body.material);
                if is_lone {
                    self.resulting_pairs(ui, &scene, first);
                }
            }
        });
        if is_lone && moves {
            let forces = naming::forces_on(&scene.0, first);
            ui.push_id(forces.is_empty(), |ui| {
                fold(ui, "Applied forces", !forces.is_empty(), |ui| self.force_fields(ui, first, &forces))
            });
        }
        fold(ui, "More", false, |ui| {
            let shown = [
                (keys::NAME, is_lone),
                (keys::MOTION, all(|body| body.shape != Shape::Plane)),
                (keys::ANGLE, is_round),
                (keys::FIXED_ROTATION, moves),
            ];
            shown
                .iter()
                .filter(|(_, is_shown)| *is_shown)
                .for_each(|(key, _)| self.row(ui, Field::new(&sections, key)));
            if moves {
                self.row(ui, Field::new(&sections, &keys::INERTIA).or(body.mass.z));
                if is_round {
                    note(ui, "Or type solid, shell, disc or hoop.");
                }
                self.row(ui, Field::new(&sections, &keys::DENSITY).or(body.mass.x / body.shape.area()));
            }
            self.rows(ui, &sections, &[keys::RELATIVE_TO, keys::COLOR]);
        });
        if is_lone && moves && self.playback.time() == 0.0 {
            fold(ui, "At this instant", true, |ui| self.body_readings(ui, first));
        }
    }

    pub(super) fn surface_rows(&mut self, ui: &mut Ui, sections: &[Section], surface: crate::physics::Material) {
        let values = [surface.static_friction, surface.kinetic_friction, surface.restitution];
        for (key, value) in [keys::STATIC_FRICTION, keys::KINETIC_FRICTION, keys::RESTITUTION].iter().zip(values) {
            self.row(ui, Field::new(sections, key).or(value));
        }
    }

    /// What the body's own values come to against each thing that it touches or will strike.
    fn resulting_pairs(&self, ui: &mut Ui, scene: &Scene, body: usize) {
        let recording = &self.playback.snapshot.recording;
        let struck = recording
            .events()
            .take(2000)
            .map(|event| event.pair)
            .filter(|pair| pair.contains(body) && recording.scene.0.bodies.len() == scene.0.bodies.len());
        let touched = if scene.0.bodies.len() <= 200 { snap::touching(&scene.0).swap_remove(body) } else { Vec::new() };
        let pairs: std::collections::BTreeSet<BodyPair> =
            touched.iter().map(|touched| BodyPair::new(body, touched.body)).chain(struck).collect();
        for pair in pairs.into_iter().take(4) {
            let (values, other) = (scene.0.world.coefficients(pair), scene.0.names.of(pair.first + pair.second - body));
            let [holding, sliding, bounce] = [values.static_friction, values.kinetic_friction, values.restitution]
                .map(|value| significant(value, 3));
            note(ui, format!("Against {other}:  μs {holding},  μk {sliding},  e {bounce}"));
        }
    }

    fn force_fields(&mut self, ui: &mut Ui, body: usize, forces: &[usize]) {
        let id = Id::unique("forces");
        for &force in forces {
            self.rows(ui, &[Section::Item(keys::FORCES, force)], &keys::FORCE_KEYS[1..]);
            if ui.button("Remove this force").clicked() {
                self.change(id, "force", |scene| {
                    scene.edited(|editor| editor.remove(keys::FORCES, |index| index == force))
                });
            }
            ui.separator();
        }
        if ui.button("Add a force").on_hover_text("It may be a formula in t, such as 10*t").clicked() {
            self.change(id, "force", |scene| {
                let entries =
                    [(&keys::BODY, scene.0.names.of(body).into()), (&keys::FORCE, Vec2::new(10.0, 0.0).into())];
                scene.edited(|editor| drop(fields::add(editor, keys::FORCES, &entries)))
            });
        }
        self.explain_error(ui, id);
    }
}
