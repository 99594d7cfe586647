//! Pivotlab, through its public API and at its defaults.

use std::fmt::Write;

use super::Engine;
use crate::layout::{Layout, Motion, Pose, Shape};

pub struct World(pivotlab::Run);

fn toml(layout: &Layout) -> Result<String, std::fmt::Error> {
    let Layout { gravity, friction, restitution, may_sleep, .. } = layout;
    let mut text = format!(
        "[world]\ngravity = {gravity:?}\nsleep = {may_sleep}\n[materials.default]\nstatic_friction = {friction}\nrestitution = {restitution}\ndensity = 1\n"
    );
    for (index, body) in layout.bodies.iter().enumerate() {
        let Pose { x, y, angle, vx, vy, spin } = body.start;
        writeln!(text, "[[bodies]]\nname = 'b{index}'\nposition = {:?}", [x, y])?;
        match body.shape {
            Shape::Box { width, height } => writeln!(text, "shape = 'box'\nsize = {:?}", [width, height])?,
            Shape::Disc { radius } => writeln!(text, "shape = 'sphere'\nradius = {radius}\ninertia = 'disc'")?,
        }
        for (key, value, usual) in
            [("angle", angle.to_degrees(), 0.0), ("spin", spin, 0.0), ("density", body.density, 1.0)]
        {
            if value != usual {
                writeln!(text, "{key} = {value}")?;
            }
        }
        match body.motion {
            Motion::Dynamic if [vx, vy] == [0.0; 2] => {}
            Motion::Dynamic => writeln!(text, "velocity = {:?}", [vx, vy])?,
            Motion::Fixed => writeln!(text, "motion = 'fixed'")?,
            Motion::Orbit(rate) => {
                let (speed, phase) = (rate * x.hypot(y), format!("{rate} * t + ({})", y.atan2(x)));
                writeln!(
                    text,
                    "motion = 'driven'\nspin = {rate}\nvelocity = ['-{speed} * sin({phase})', '{speed} * cos({phase})']"
                )?;
            }
        }
    }
    for pin in &layout.pins {
        let ([a, b], anchors) = (pin.bodies, pin.bodies.map(|body| layout.bodies[body].start.local(pin.place)));
        writeln!(text, "[[joints]]\nkind = 'pin'\nbodies = ['b{a}', 'b{b}']\nanchors = {anchors:?}")?;
    }
    Ok(text)
}

impl World {
    pub fn new(layout: &Layout) -> Self {
        Self(pivotlab::Scene::parse(&toml(layout).unwrap()).unwrap().run().unwrap())
    }
}

impl Engine for World {
    fn advance_to(&mut self, time: f64) {
        self.0.advance_to(time).unwrap();
    }

    fn pose(&self, body: usize) -> Pose {
        let [x, y, degrees, vx, vy, spin] =
            ["x", "y", "angle", "vx", "vy", "spin"].map(|part| self.0.probe(&format!("b{body}.{part}")).unwrap());
        Pose { x, y, angle: degrees.to_radians(), vx, vy, spin }
    }
}
