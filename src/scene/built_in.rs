//! The built-in materials. They are part of the format, and never change within a version of it.

use super::Color;

pub struct BuiltIn {
    pub name: &'static str,
    pub static_friction: f64,
    pub kinetic_friction: f64,
    pub restitution: f64,
    pub density: f64,
    pub color: Option<Color>,
}

const fn material(name: &'static str, friction: [f64; 2], restitution: f64, density: f64, color: u32) -> BuiltIn {
    BuiltIn {
        name,
        static_friction: friction[0],
        kinetic_friction: friction[1],
        restitution,
        density,
        color: Some(Color::hex(color)),
    }
}

/// `default` comes first. Densities are those of slabs about 2 cm thick.
pub const MATERIALS: [BuiltIn; 8] = [
    BuiltIn { color: None, ..material("default", [0.5, 0.4], 0.5, 10.0, 0) },
    material("wood", [0.5, 0.4], 0.9, 12.0, 0xc08a4e),
    material("ice", [0.1, 0.03], 0.95, 18.0, 0x8fd0ee),
    material("sand", [1.0, 0.9], 0.35, 32.0, 0xdcc27a),
    material("rubber", [1.0, 0.8], 0.85, 22.0, 0xd5604a),
    material("steel", [0.6, 0.3], 0.6, 157.0, 0x7d93ab),
    material("putty", [1.2, 1.0], 0.1, 30.0, 0xb58cc4),
    material("concrete", [0.8, 0.6], 0.7, 48.0, 0x9c9a94),
];
