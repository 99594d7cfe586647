//! The bodies themselves.

use super::{Pen, Picture, figures, on_screen};
use crate::geometry::{Bounds, Frame, Shape, Vec2};
use crate::physics::{Body, overlaps};
use crate::scene::{Color, Contents, Quantity};

/// Hatching on a plane's solid side: the room between strokes, and their length, in screen points.
const HATCH: [f64; 2] = [11.0, 9.0];

/// A velocity arrow reaches as far as the body would coast in this time, in seconds.
pub const VELOCITY_ARROW: f64 = 0.25;

/// Past this many moving bodies, each one's name and arrow would only hide the scene.
const MOST_LABELLED: usize = 60;

impl Picture {
    /// The two ends of a plane's surface, beyond the edges of the screen.
    fn horizon(&self, frame: &Frame) -> [Vec2; 2] {
        let (middle, reach) = (frame.to_local(self.camera.centre).x, self.camera.visible().size().norm());
        [-reach, reach].map(|along| self.camera.to_screen(frame.to_world(Vec2::new(middle + along, 0.0))))
    }

    pub fn outline(&mut self, body: &Body, frame: &Frame, fill: Color, pen: Pen) {
        if !self.camera.visible().overlaps(&Bounds::around([frame.position]).padded(body.radius)) {
            return;
        }
        match body.shape {
            Shape::Plane => self.line(self.horizon(frame), pen),
            Shape::Sphere { radius } => {
                self.circle(self.camera.to_screen(frame.position), radius * self.camera.scale, fill, pen)
            }
            Shape::Box { .. } => {
                let camera = self.camera;
                self.polygon(
                    body.pieces[0].points.iter().map(|&corner| camera.to_screen(frame.to_world(corner))),
                    fill,
                    pen,
                );
            }
        }
    }

    fn plane(&mut self, frame: &Frame, color: Color) {
        let [from, to] = self.horizon(frame);
        let (along, down) =
            (on_screen(frame.rotation().apply(Vec2::x())), on_screen(frame.rotation().apply(-Vec2::y())));
        let depth = ((self.camera.size / 2.0 - from).dot(&down) + self.camera.size.norm()).max(0.0);
        self.polygon([from, to, to + down * depth, from + down * depth], color.faded(0.13), Pen::NONE);
        let phase = (self.camera.to_screen(frame.position) - from).dot(&along).rem_euclid(HATCH[0]);
        for stroke in 0..((to - from).norm() / HATCH[0]).min(2000.0) as u32 {
            let top = from + along * (phase + f64::from(stroke) * HATCH[0]);
            self.line([top, top + (down - along) * HATCH[1]], Pen::new(color.faded(0.6), 1.0));
        }
        self.line([from, to], Pen::new(color, 2.0));
    }

    pub fn bodies(&mut self, scene: &Contents, frames: &[Frame], colors: &[Color]) {
        let all =
            || scene.world.bodies.iter().zip(frames).zip(colors).map(|((body, frame), &color)| (body, frame, color));
        all().filter(|(body, ..)| body.shape == Shape::Plane).for_each(|(_, frame, color)| self.plane(frame, color));
        for (body, frame, color) in all().filter(|(body, ..)| body.shape != Shape::Plane) {
            let fill = self.palette.paper.mixed(color, if body.is_dynamic() { 0.3 } else { 0.22 });
            let (centre, size) = (self.camera.to_screen(frame.position), body.radius * self.camera.scale);
            self.outline(body, frame, fill, Pen::new(color, if size > 8.0 { 1.75 } else { 1.0 }));
            if let (Shape::Sphere { radius }, true) = (&body.shape, body.is_dynamic() && size > 4.0) {
                self.line([centre, self.camera.to_screen(frame.to_world(Vec2::x() * *radius))], Pen::new(color, 1.25));
            }
            if body.is_dynamic() && size > 12.0 {
                self.circle(centre, 2.25, color, Pen::NONE);
            }
        }
    }

    pub fn names_and_velocities(&mut self, scene: &Contents, frames: &[Frame], colors: &[Color]) {
        for index in scene.moving_bodies().take(MOST_LABELLED) {
            let (frame, centre) = (&frames[index], self.camera.to_screen(frames[index].position));
            let speed = frame.velocity.xy().norm();
            if scene.view.velocities && speed > 1e-9 {
                let span = on_screen(frame.velocity.xy()) * (VELOCITY_ARROW * self.camera.scale);
                self.arrow(centre, span, Pen::new(self.palette.ink, 1.5));
                self.label(centre + span, span, figures::with_unit(speed, 3, Quantity::Speed), self.palette.ink);
            }
            if scene.view.names {
                let top =
                    scene.world.bodies[index].placed(frame).map(|piece| piece.bounds().max.y).fold(f64::MIN, f64::max);
                self.label(
                    self.camera.to_screen(Vec2::new(frame.position.x, top)),
                    -Vec2::y(),
                    scene.names.of(index),
                    colors[index],
                );
            }
        }
    }

    /// Marks the bodies that start inside each other.
    pub fn overlaps(&mut self, scene: &Contents, frames: &[Frame]) {
        let warning = self.palette.warning;
        for overlap in overlaps(&scene.world, frames).iter().filter(|overlap| overlap.depth > 1e-6).take(20) {
            let movers = overlap.pair.both().into_iter().filter(|&body| scene.world.bodies[body].is_dynamic());
            let mut place = Vec2::zeros();
            for body in movers {
                self.outline(&scene.world.bodies[body], &frames[body], warning.faded(0.2), Pen::new(warning, 2.0));
                place = self.camera.to_screen(frames[body].position);
            }
            self.label(place, Vec2::y(), format!("overlaps by {}", figures::length(overlap.depth)), warning);
        }
    }
}
