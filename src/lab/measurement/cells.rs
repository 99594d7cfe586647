//! One cell of a measurement: a number, or a heading with its unit.

/// Which mark a number's decimals follow.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Decimal {
    Point,
    Comma,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Cell {
    Empty,
    Number(f64, Option<Decimal>),
    Text(String),
}

/// What programs write where they have no value.
const BLANKS: [&str; 8] = ["", "nan", "na", "n/a", "#n/a", "-", "null", "–"];

impl Cell {
    pub fn read(text: &str) -> Self {
        let text = text.trim();
        if BLANKS.iter().any(|blank| blank.eq_ignore_ascii_case(text)) {
            return Self::Empty;
        }
        let decimal =
            if text.contains(',') { Some(Decimal::Comma) } else { text.contains('.').then_some(Decimal::Point) };
        match text.replace('−', "-").replacen(',', ".", 1).parse::<f64>() {
            Ok(number) if number.is_finite() => Self::Number(number, decimal),
            _ => Self::Text(text.to_owned()),
        }
    }

    pub fn is_number(&self) -> bool {
        matches!(self, Self::Number(..))
    }
}

/// A heading as its name and its unit: `x (cm)`, `x [cm]`, `x / cm` or `x in cm`.
pub fn split_heading(heading: &str) -> (&str, Option<&str>) {
    let bracketed = |[open, close]: [char; 2]| heading.strip_suffix(close)?.rsplit_once(open);
    let is_unit = |(_, unit): &(&str, &str)| crate::scene::Unit::named(unit).is_some();
    let after = |mark: &str| heading.split_once(mark).filter(is_unit);
    match bracketed(['(', ')']).or_else(|| bracketed(['[', ']'])).or_else(|| after("/")).or_else(|| after(" in ")) {
        Some((name, unit)) => (name.trim(), Some(unit.trim()).filter(|unit| !unit.is_empty())),
        None => (heading, None),
    }
}
