//! Numbers for people to read.

use crate::scene::Quantity;

/// At most `digits` significant digits. Only zero itself is shown as 0.
pub fn significant(value: f64, digits: usize) -> String {
    if value == 0.0 || !value.is_finite() {
        return format!("{}", value + 0.0);
    }
    let rounded: f64 = format!("{value:.*e}", digits - 1).parse().unwrap_or(value);
    if (1e-4..1e7).contains(&rounded.abs()) { format!("{rounded}") } else { format!("{rounded:e}") }
}

pub fn with_unit(value: f64, digits: usize, quantity: Quantity) -> String {
    let space = if matches!(quantity, Quantity::Angle | Quantity::Pure | Quantity::Any) { "" } else { " " };
    format!("{}{space}{}", significant(value, digits), quantity.symbol())
}

/// A length in whichever of mm, cm, m and km reads best.
pub fn length(metres: f64) -> String {
    let (factor, unit) = match metres.abs() {
        0.0 => (1.0, "m"),
        ..0.01 => (1e3, "mm"),
        ..0.1 => (1e2, "cm"),
        ..1e3 => (1.0, "m"),
        _ => (1e-3, "km"),
    };
    format!("{} {unit}", significant(metres * factor, 4))
}

/// The smallest of 1, 2 or 5 times a power of ten that is at least `value`.
pub fn round_up(value: f64) -> f64 {
    let power = 10_f64.powi(value.log10().floor() as i32);
    [1.0, 2.0, 5.0].into_iter().map(|factor| factor * power).find(|&round| round >= value).unwrap_or(10.0 * power)
}
