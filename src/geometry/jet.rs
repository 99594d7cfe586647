//! A number together with its first two derivatives, so that a formula gives its own slope.

use std::ops::{Add, Div, Mul, Neg, Sub};

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Jet {
    pub value: f64,
    pub slope: f64,
    pub bend: f64,
}

impl Jet {
    pub fn constant(value: f64) -> Self {
        Self { value, slope: 0.0, bend: 0.0 }
    }

    /// The variable that the derivatives are taken by.
    pub fn variable(value: f64) -> Self {
        Self { value, slope: 1.0, bend: 0.0 }
    }

    pub fn is_constant(self) -> bool {
        self.slope == 0.0 && self.bend == 0.0
    }

    /// A function of this number, from that function's value and its own two derivatives.
    pub fn through(self, value: f64, [first, second]: [f64; 2]) -> Self {
        if self.is_constant() {
            return Self::constant(value);
        }
        Self { value, slope: first * self.slope, bend: second * self.slope * self.slope + first * self.bend }
    }

    pub fn pow(self, exponent: Self) -> Self {
        let (base, power) = (self.value, exponent.value);
        let value = libm::pow(base, power);
        if !exponent.is_constant() {
            let logarithm = self.through(libm::log(base), [base.recip(), -(base * base).recip()]);
            return (logarithm * exponent).through(value, [value, value]);
        }
        // A zero factor must win over the infinite power beside it, as for x^1 at 0.
        let term = |factor: f64, lower: f64| if factor == 0.0 { 0.0 } else { factor * libm::pow(base, power - lower) };
        self.through(value, [term(power, 1.0), term(power * (power - 1.0), 2.0)])
    }
}

impl Add for Jet {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self { value: self.value + other.value, slope: self.slope + other.slope, bend: self.bend + other.bend }
    }
}

impl Neg for Jet {
    type Output = Self;

    fn neg(self) -> Self {
        Self { value: -self.value, slope: -self.slope, bend: -self.bend }
    }
}

impl Sub for Jet {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        self + -other
    }
}

impl Mul for Jet {
    type Output = Self;

    fn mul(self, other: Self) -> Self {
        Self {
            value: self.value * other.value,
            slope: self.slope * other.value + self.value * other.slope,
            bend: self.bend * other.value + 2.0 * self.slope * other.slope + self.value * other.bend,
        }
    }
}

impl Div for Jet {
    type Output = Self;

    fn div(self, other: Self) -> Self {
        let value = self.value / other.value;
        let slope = (self.slope - value * other.slope) / other.value;
        Self { value, slope, bend: (self.bend - 2.0 * slope * other.slope - value * other.bend) / other.value }
    }
}
