//! The options for exporting the canvas as a picture.

use egui::{DragValue, Id, Modal};

use super::App;
use super::files::Purpose;
use crate::geometry::Vec2;
use crate::lab::Cursor;
use crate::picture::figures::{round_up, significant};
use crate::picture::{Format, Shot};

#[derive(Clone, Copy)]
pub struct PictureOptions {
    format: Format,
    is_strobe: bool,
    interval: f64,
}

impl App {
    pub(super) fn open_picture_dialog(&mut self) {
        self.playback.is_playing = false;
        let interval = round_up(self.picture_end() / 20.0);
        self.picture_options = Some(PictureOptions { format: Format::Png, is_strobe: false, interval });
    }

    /// Where a picture of motion ends: at the cursor, unless that is at the start.
    fn picture_end(&self) -> f64 {
        Some(self.playback.time()).filter(|&time| time > 0.0).unwrap_or(self.session.scene().duration())
    }

    pub(super) fn picture_dialog(&mut self) {
        let Some(mut options) = self.picture_options.take() else { return };
        let modal = Modal::new(Id::unique("picture")).show(&self.context, |ui| {
            ui.set_width(340.0);
            ui.spacing_mut().item_spacing.y = 10.0;
            ui.heading("Export a picture");
            ui.horizontal(|ui| {
                Format::ALL
                    .into_iter()
                    .zip(["PNG", "SVG", "Animated GIF"])
                    .for_each(|(format, name)| drop(ui.radio_value(&mut options.format, format, name)))
            });
            ui.horizontal(|ui| {
                ui.checkbox(&mut options.is_strobe, "Strobe, every");
                let interval = DragValue::new(&mut options.interval).speed(0.005).range(1e-4..=1e4).suffix(" s");
                ui.add_enabled(options.is_strobe, interval).accessible_name("Strobe interval");
            });
            let span = match options.format {
                Format::Gif => {
                    format!("from 0 to {} s, at {}×", significant(self.picture_end(), 4), self.playback.speed)
                }
                _ if options.is_strobe => format!("from 0 to {} s", significant(self.picture_end(), 4)),
                _ => format!("at {} s", significant(self.playback.time(), 4)),
            };
            ui.weak(format!("The canvas as it is, with its overlays, {span}."));
            super::questions::buttons(ui, &["Export…", "Cancel"], false)
        });
        match modal.inner {
            Some(0) => self.choose_path(Purpose::Shot(self.shot(options), options.format)),
            None if !modal.should_close() => self.picture_options = Some(options),
            _ => {}
        }
    }

    fn shot(&self, options: PictureOptions) -> Shot {
        let (scene, shows_motion) = (self.scene(), options.is_strobe || options.format == Format::Gif);
        Shot {
            inputs: self.playback.snapshot.recording.inputs.clone(),
            size: Vec2::new(self.canvas.whole.x.into(), self.canvas.whole.y.into()).map(f64::floor),
            window: Some(self.canvas.camera.visible()),
            palette: self.palette,
            cursor: if shows_motion && self.playback.time() == 0.0 {
                Cursor::Time(self.picture_end())
            } else {
                self.playback.cursor
            },
            strobe: options.is_strobe.then_some(options.interval),
            speed: self.playback.speed,
            selected: self.session.selected_bodies().first().copied().filter(|_| scene.0.view.free_body),
            scene,
        }
    }
}
