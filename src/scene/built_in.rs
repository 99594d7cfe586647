//! The built-in materials. They are part of the format, and never change within a version of it.

use super::Color;
use crate::physics::Material;

pub struct BuiltIn {
    pub name: &'static str,
    pub surface: Material,
    pub density: f64,
    pub color: Option<Color>,
}

const fn material(name: &'static str, friction: [f64; 2], restitution: f64, density: f64, color: u32) -> BuiltIn {
    let surface =
        Material { static_friction: friction[0], kinetic_friction: friction[1], restitution, ..Material::DEFAULT };
    BuiltIn { name, surface, density, color: Some(Color::hex(color)) }
}

/// `default` comes first. Densities are those of slabs about 2 cm thick.
pub const MATERIALS: [BuiltIn; 9] = [
    BuiltIn { name: "default", surface: Material::DEFAULT, density: 10.0, color: None },
    material("wood", [0.5, 0.4], 0.9, 12.0, 0xc08a4e),
    material("ice", [0.1, 0.03], 0.95, 18.0, 0x8fd0ee),
    material("sand", [1.0, 0.9], 0.35, 32.0, 0xdcc27a),
    material("rubber", [1.0, 0.8], 0.85, 22.0, 0xd5604a),
    material("steel", [0.6, 0.3], 0.6, 157.0, 0x7d93ab),
    material("putty", [1.2, 1.0], 0.1, 30.0, 0xb58cc4),
    material("concrete", [0.8, 0.6], 0.7, 48.0, 0x9c9a94),
    BuiltIn {
        name: "trampoline",
        surface: Material {
            static_friction: 0.8,
            kinetic_friction: 0.6,
            restitution: 0.8,
            kick: 5.0,
            ..Material::DEFAULT
        },
        density: 10.0,
        color: Some(Color::hex(0x2fa889)),
    },
];

/// A pair as a textbook lists it. The editor offers these as overrides; none applies by itself.
pub struct TextbookPair {
    pub materials: [&'static str; 2],
    pub static_friction: f64,
    pub kinetic_friction: f64,
}

const fn pair(a: &'static str, b: &'static str, static_friction: f64, kinetic_friction: f64) -> TextbookPair {
    TextbookPair { materials: [a, b], static_friction, kinetic_friction }
}

/// From OpenStax, University Physics.
pub const TEXTBOOK_PAIRS: [TextbookPair; 5] = [
    pair("rubber", "concrete", 1.0, 0.7),
    pair("wood", "wood", 0.5, 0.3),
    pair("steel", "steel", 0.6, 0.3),
    pair("ice", "ice", 0.1, 0.03),
    pair("steel", "ice", 0.04, 0.02),
];
