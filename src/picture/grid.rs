//! The grid in metres, and the scale bar.

use super::{Pen, Picture, figures};
use crate::geometry::Vec2;

impl Picture {
    pub fn grid(&mut self) {
        let (step, visible) = (self.camera.grid_step(), self.camera.visible());
        let strength = if self.palette.is_dark { 0.8 } else { 1.0 };
        for axis in 0..2 {
            let lines = (visible.min[axis] / step).ceil() as i64..=(visible.max[axis] / step).floor() as i64;
            for line in lines.take(1000) {
                let opacity = if line == 0 {
                    0.2
                } else if line % 10 == 0 {
                    0.1
                } else {
                    0.035
                };
                let ends = [visible.min, visible.max].map(|mut end| {
                    end[axis] = line as f64 * step;
                    self.camera.to_screen(end)
                });
                self.line(ends, Pen::new(self.palette.paper.mixed(self.palette.ink, opacity * strength), 1.0));
            }
        }
    }

    pub fn scale_bar(&mut self) {
        let metres = figures::round_up(50.0 / self.camera.scale);
        let right = Vec2::new(self.camera.size.x - 16.0, 28.0);
        let (left, tick) = (right - Vec2::x() * (metres * self.camera.scale), Vec2::y() * 4.0);
        self.line([left - tick, left, right, right - tick], Pen::new(self.palette.muted, 1.5));
        self.label(left.lerp(&right, 0.5), -Vec2::y(), figures::length(metres), self.palette.muted);
    }
}
