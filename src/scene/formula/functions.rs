//! The functions that formulas know. They come from `libm`, so every system gives the same bits.

use crate::geometry::Rotation;

/// What an angle is counted in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Measure {
    Degrees,
    Radians,
}

#[derive(Debug)]
enum Rule {
    One(fn(f64) -> f64),
    Two(fn(f64, f64) -> f64),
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
            Rule::One(_) => 1,
            Rule::Two(_) => 2,
        }
    }

    pub fn call(&self, argument: impl Fn(usize) -> f64) -> f64 {
        match self.rule {
            Rule::One(rule) => rule(argument(0)),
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

const fn one(name: &'static str, rule: fn(f64) -> f64) -> Function {
    Function { name, rule: Rule::One(rule), takes: None, gives: None }
}

const fn two(name: &'static str, rule: fn(f64, f64) -> f64) -> Function {
    Function { name, rule: Rule::Two(rule), takes: None, gives: None }
}

const FUNCTIONS: &[Function] = {
    use Measure::{Degrees, Radians};
    &[
        one("sin", libm::sin).taking(Radians),
        one("cos", libm::cos).taking(Radians),
        one("tan", libm::tan).taking(Radians),
        one("asin", libm::asin).giving(Radians),
        one("acos", libm::acos).giving(Radians),
        one("atan", libm::atan).giving(Radians),
        two("atan2", libm::atan2).giving(Radians),
        one("sind", |x| Rotation::from_degrees(x).sin).taking(Degrees),
        one("cosd", |x| Rotation::from_degrees(x).cos).taking(Degrees),
        one("tand", |x| Rotation::from_degrees(x).sin / Rotation::from_degrees(x).cos).taking(Degrees),
        one("asind", |x| libm::asin(x).to_degrees()).giving(Degrees),
        one("acosd", |x| libm::acos(x).to_degrees()).giving(Degrees),
        one("atand", |x| libm::atan(x).to_degrees()).giving(Degrees),
        one("rad", f64::to_radians).giving(Radians),
        one("deg", f64::to_degrees).taking(Radians).giving(Degrees),
        one("sinh", libm::sinh),
        one("cosh", libm::cosh),
        one("tanh", libm::tanh),
        one("sqrt", f64::sqrt),
        one("cbrt", libm::cbrt),
        one("exp", libm::exp),
        one("ln", libm::log),
        one("log", libm::log),
        one("log10", libm::log10),
        one("log2", libm::log2),
        one("abs", f64::abs),
        one("sign", |x| if x == 0.0 { 0.0 } else { x.signum() }),
        one("floor", libm::floor),
        one("ceil", libm::ceil),
        one("round", libm::round),
        // Unlike the standard ones, these pass a NaN on, so that it is reported.
        two("min", |a, b| if a < b || a.is_nan() { a } else { b }),
        two("max", |a, b| if a > b || a.is_nan() { a } else { b }),
        two("pow", libm::pow),
        two("hypot", libm::hypot),
    ]
};
