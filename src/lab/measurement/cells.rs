//! One cell of a measurement: a number, or a heading with its unit.

use crate::scene::Unit;

/// Which mark a number's decimals follow.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Decimal {
    Point,
    Comma,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Mark {
    pub decimal: Decimal,
    /// As in `1,070`, where it might as well stand between thousands.
    pub is_doubtful: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Cell {
    Empty,
    Number(f64, Option<Mark>),
    Text(String),
}

/// What programs write where they have no value.
const BLANKS: [&str; 11] = ["", "nan", "na", "n/a", "#n/a", "#div/0!", "#value!", "#num!", "-", "null", "–"];

impl Cell {
    pub fn read(text: &str) -> Self {
        let text = text.trim();
        if BLANKS.iter().any(|blank| blank.eq_ignore_ascii_case(text)) {
            return Self::Empty;
        }
        let decimal =
            if text.contains(',') { Some(Decimal::Comma) } else { text.contains('.').then_some(Decimal::Point) };
        let is_doubtful =
            text.trim_start_matches(['-', '−', '+']).split_once([',', '.']).is_some_and(|(whole, part)| {
                (1..=3).contains(&whole.len())
                    && !whole.starts_with('0')
                    && part.len() == 3
                    && part.bytes().all(|byte| byte.is_ascii_digit())
            });
        match text.replace('−', "-").replacen(',', ".", 1).parse::<f64>() {
            Ok(number) if number.is_finite() => {
                Self::Number(number, decimal.map(|decimal| Mark { decimal, is_doubtful }))
            }
            _ => Self::Text(text.to_owned()),
        }
    }

    pub fn is_number(&self) -> bool {
        matches!(self, Self::Number(..))
    }
}

pub fn unit_named(name: &str) -> Option<Unit> {
    Unit::named(name).or_else(|| Unit::spelt_out(name))
}

/// A heading as its name and its unit: `x (cm)`, `x [cm]`, `x / cm`, `x in cm`, `x, cm`, `x cm` or `x_cm`.
pub fn split_heading(heading: &str) -> (&str, Option<&str>) {
    let bracketed = |[open, close]: [char; 2]| heading.strip_suffix(close)?.rsplit_once(open);
    let is_unit = |(name, unit): &(&str, &str)| !name.is_empty() && unit_named(unit.trim()).is_some();
    let inner = |[open, close]: [char; 2]| {
        heading.split_once(open).and_then(|(name, rest)| Some((name, rest.split_once(close)?.0))).filter(is_unit)
    };
    let brackets = [['(', ')'], ['[', ']']];
    let marked = || {
        ["/", " in ", ",", " ", "_"].into_iter().find_map(|mark| {
            heading.match_indices(mark).map(|(at, _)| (&heading[..at], &heading[at + mark.len()..])).find(is_unit)
        })
    };
    match brackets.into_iter().find_map(inner).or_else(|| brackets.into_iter().find_map(bracketed)).or_else(marked) {
        Some((name, unit)) => (name.trim(), Some(unit.trim()).filter(|unit| !unit.is_empty())),
        None => (heading, None),
    }
}
