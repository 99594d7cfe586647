//! Other models' runs of the scene: in panes beside it, or as ghosts over it.

use egui::{Rect, Ui, vec2};

use crate::app::{App, paint, theme};
use crate::geometry::Vec2;
use crate::picture::{Pen, Picture};
use crate::scene::{Contents, Variant};

/// The scene's own pane, then one for each rival. Of the ways to cut the canvas up, it takes the one
/// that shows the scene largest.
pub fn panes(canvas: Rect, scene: &Contents) -> Vec<Rect> {
    let count = if scene.view.compares_as_ghosts { 1 } else { 1 + scene.rivals().count() };
    let wanted = scene.view.size.unwrap_or(Vec2::new(4.0, 3.0)).cast::<f32>();
    let size_with = |columns: usize| canvas.size() / vec2(columns as f32, count.div_ceil(columns) as f32);
    let scale_with = |columns: &usize| (size_with(*columns) / vec2(wanted.x, wanted.y)).min_elem();
    let columns = (1..=count)
        .filter(|&columns| count.is_multiple_of(columns))
        .max_by(|a, b| scale_with(a).total_cmp(&scale_with(b)))
        .unwrap_or(1);
    let size = size_with(columns).floor();
    (0..count)
        .map(|pane| {
            Rect::from_min_size(canvas.min + size * vec2((pane % columns) as f32, (pane / columns) as f32), size)
        })
        .collect()
}

fn caption(picture: &mut Picture, variant: Variant) {
    picture.label(Vec2::new(6.0, 16.0), Vec2::x(), variant.title(), picture.palette.variant(variant));
}

impl App {
    /// Names the scene's own model and, unless they have panes, draws the others over it.
    pub(super) fn draw_rival_ghosts(&self, picture: &mut Picture) {
        let scene = self.session.scene();
        if self.playback.rivals.is_empty() {
            return;
        }
        caption(picture, scene.0.variant());
        for rival in self.playback.rivals.iter().filter(|_| scene.0.view.compares_as_ghosts) {
            let color = self.palette.variant(rival.variant());
            caption(picture, rival.variant());
            let Some(still) = rival.still(scene) else { continue };
            picture.plain_paths(&rival.snapshot.recording, color.faded(0.5), self.horizon());
            for body in scene.0.moving_bodies() {
                picture.outline(
                    &scene.0.world.bodies[body],
                    &still.state.frames[body],
                    color.faded(0.08),
                    Pen::new(color, 1.75),
                );
            }
        }
    }

    pub(super) fn paint_rival_panes(&self, ui: &Ui, panes: &[Rect]) {
        let scene = self.session.scene();
        for (rival, pane) in self.playback.rivals.iter().zip(panes) {
            let (mut camera, still) = (self.canvas.camera, rival.still(scene));
            if let Some((body, still)) = scene.0.view.follow.zip(still) {
                camera.centre = still.state.frames[body].position;
            }
            let mut picture = Picture::new(camera, self.palette);
            caption(&mut picture, rival.variant());
            picture.backdrop(&scene.0);
            if let Some(still) = still {
                picture.moment(&still.scene.0, &scene.0.view, &rival.snapshot.recording, &still.state, &still.inputs);
            }
            let painter = ui.painter_at(*pane);
            paint::paint(&painter, pane.min, picture);
            painter.line(
                vec![pane.left_bottom(), pane.left_top(), pane.right_top()],
                egui::Stroke::new(3.0, theme::shade(self.palette, 0.2)),
            );
        }
    }
}
