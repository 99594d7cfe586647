//! The functions that formulas know. They come from `libm`, so every system gives the same bits.

use crate::geometry::{Jet, Rotation};

/// What an angle is counted in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Measure {
    Degrees,
    Radians,
}

#[derive(Debug)]
enum Rule {
    /// With its first two derivatives, given the argument and the value.
    One(fn(f64) -> f64, fn(f64, f64) -> [f64; 2]),
    Two(fn(Jet, Jet) -> Jet),
}

#[derive(Debug)]
pub struct Function {
    name: &'static str,
    rule: Rule,
    pub takes: Option<Measure>,
    pub gives: Option<Measure>,
}

impl Function {
    pub fn named(name: &str) -> Option<&'static Self> {
        FUNCTIONS.iter().find(|function| function.name == name)
    }

    pub fn names() -> impl Iterator<Item = &'static str> {
        FUNCTIONS.iter().map(|function| function.name)
    }

    pub fn arguments(&self) -> usize {
        match self.rule {
            Rule::One(..) => 1,
            Rule::Two(_) => 2,
        }
    }

    pub fn call(&self, argument: impl Fn(usize) -> Jet) -> Jet {
        match self.rule {
            Rule::One(rule, derivatives) => {
                let inner = argument(0);
                let value = rule(inner.value);
                if inner.is_constant() {
                    Jet::constant(value)
                } else {
                    inner.through(value, derivatives(inner.value, value))
                }
            }
            Rule::Two(rule) => rule(argument(0), argument(1)),
        }
    }

    const fn taking(self, measure: Measure) -> Self {
        Self { takes: Some(measure), ..self }
    }

    const fn giving(self, measure: Measure) -> Self {
        Self { gives: Some(measure), ..self }
    }
}

const fn one(name: &'static str, rule: fn(f64) -> f64, derivatives: fn(f64, f64) -> [f64; 2]) -> Function {
    Function { name, rule: Rule::One(rule, derivatives), takes: None, gives: None }
}

const fn two(name: &'static str, rule: fn(Jet, Jet) -> Jet) -> Function {
    Function { name, rule: Rule::Two(rule), takes: None, gives: None }
}

const DEGREE: f64 = std::f64::consts::PI / 180.0;

/// The derivatives of a function whose argument is in degrees, from those in radians.
fn of_degrees([first, second]: [f64; 2]) -> [f64; 2] {
    [first * DEGREE, second * DEGREE * DEGREE]
}

/// The derivatives of `factor` times the arcsine.
fn of_arcsine(x: f64, factor: f64) -> [f64; 2] {
    let first = factor / (1.0 - x * x).sqrt();
    [first, first * x / (1.0 - x * x)]
}

fn of_arctangent(x: f64, factor: f64) -> [f64; 2] {
    let first = factor / (1.0 + x * x);
    [first, -2.0 * first * x / (1.0 + x * x)]
}

fn of_tangent(_: f64, y: f64) -> [f64; 2] {
    [1.0 + y * y, 2.0 * y * (1.0 + y * y)]
}

fn of_logarithm(x: f64, base: f64) -> [f64; 2] {
    let first = (x * libm::log(base)).recip();
    [first, -first / x]
}

fn of_root(x: f64, y: f64, power: f64) -> [f64; 2] {
    [power * y / x, power * (power - 1.0) * y / (x * x)]
}

fn atan2(y: Jet, x: Jet) -> Jet {
    let (ratio, sign) = if x.value.abs() >= y.value.abs() { (y / x, 1.0) } else { (x / y, -1.0) };
    ratio.through(libm::atan2(y.value, x.value), of_arctangent(ratio.value, sign))
}

fn hypot(a: Jet, b: Jet) -> Jet {
    let (square, length) = (a * a + b * b, libm::hypot(a.value, b.value));
    square.through(length, of_root(square.value, length, 0.5))
}

const FUNCTIONS: &[Function] = {
    use std::f64::consts::E;

    use Measure::{Degrees, Radians};
    &[
        one("sin", libm::sin, |x, y| [libm::cos(x), -y]).taking(Radians),
        one("cos", libm::cos, |x, y| [-libm::sin(x), -y]).taking(Radians),
        one("tan", libm::tan, of_tangent).taking(Radians),
        one("asin", libm::asin, |x, _| of_arcsine(x, 1.0)).giving(Radians),
        one("acos", libm::acos, |x, _| of_arcsine(x, -1.0)).giving(Radians),
        one("atan", libm::atan, |x, _| of_arctangent(x, 1.0)).giving(Radians),
        two("atan2", atan2).giving(Radians),
        one("sind", |x| Rotation::from_degrees(x).sin, |x, y| of_degrees([Rotation::from_degrees(x).cos, -y]))
            .taking(Degrees),
        one("cosd", |x| Rotation::from_degrees(x).cos, |x, y| of_degrees([-Rotation::from_degrees(x).sin, -y]))
            .taking(Degrees),
        one(
            "tand",
            |x| Rotation::from_degrees(x).sin / Rotation::from_degrees(x).cos,
            |x, y| of_degrees(of_tangent(x, y)),
        )
        .taking(Degrees),
        one("asind", |x| libm::asin(x).to_degrees(), |x, _| of_arcsine(x, 1.0 / DEGREE)).giving(Degrees),
        one("acosd", |x| libm::acos(x).to_degrees(), |x, _| of_arcsine(x, -1.0 / DEGREE)).giving(Degrees),
        one("atand", |x| libm::atan(x).to_degrees(), |x, _| of_arctangent(x, 1.0 / DEGREE)).giving(Degrees),
        one("rad", f64::to_radians, |_, _| [DEGREE, 0.0]).giving(Radians),
        one("deg", f64::to_degrees, |_, _| [1.0 / DEGREE, 0.0]).taking(Radians).giving(Degrees),
        one("sinh", libm::sinh, |x, y| [libm::cosh(x), y]),
        one("cosh", libm::cosh, |x, y| [libm::sinh(x), y]),
        one("tanh", libm::tanh, |_, y| [1.0 - y * y, -2.0 * y * (1.0 - y * y)]),
        one("sqrt", f64::sqrt, |x, y| of_root(x, y, 0.5)),
        one("cbrt", libm::cbrt, |x, y| of_root(x, y, 1.0 / 3.0)),
        one("exp", libm::exp, |_, y| [y, y]),
        one("ln", libm::log, |x, _| of_logarithm(x, E)),
        one("log", libm::log, |x, _| of_logarithm(x, E)),
        one("log10", libm::log10, |x, _| of_logarithm(x, 10.0)),
        one("log2", libm::log2, |x, _| of_logarithm(x, 2.0)),
        one("abs", f64::abs, |x, _| [x.signum(), 0.0]),
        one("sign", |x| if x == 0.0 { 0.0 } else { x.signum() }, |_, _| [0.0; 2]),
        one("floor", libm::floor, |_, _| [0.0; 2]),
        one("ceil", libm::ceil, |_, _| [0.0; 2]),
        one("round", libm::round, |_, _| [0.0; 2]),
        // Unlike the standard ones, these pass a NaN on, so that it is reported. On a tie they take
        // the side that holds from there on.
        two("min", |a, b| if (a.value, a.slope) < (b.value, b.slope) || a.value.is_nan() { a } else { b }),
        two("max", |a, b| if (a.value, a.slope) > (b.value, b.slope) || a.value.is_nan() { a } else { b }),
        two("pow", Jet::pow),
        two("hypot", hypot),
    ]
};
