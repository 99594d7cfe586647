//! Polynomial profiles.

use std::sync::Arc;

use super::Profile;
use crate::geometry::{Jet, Vec2};

/// `coefficients` go from the highest power down.
pub fn polynomial(coefficients: Vec<f64>) -> Profile {
    Arc::new(move |x| {
        coefficients.iter().fold(Jet::constant(0.0), |sum, &next| sum * Jet::variable(x) + Jet::constant(next))
    })
}

/// Newton's divided differences, each with its point's x.
fn newton_terms(points: &[Vec2]) -> Vec<Vec2> {
    let mut terms = points.to_vec();
    for order in 1..terms.len() {
        for index in (order..terms.len()).rev() {
            terms[index].y = (terms[index].y - terms[index - 1].y) / (terms[index].x - terms[index - order].x);
        }
    }
    terms
}

/// The polynomial of least degree through points with distinct x. Newton's form keeps its digits far
/// from the origin, where plain coefficients would cancel.
pub fn polynomial_through(points: &[Vec2]) -> Profile {
    let terms = newton_terms(points);
    Arc::new(move |x| {
        terms.iter().rfold(Jet::constant(0.0), |sum, term| sum * Jet::variable(x - term.x) + Jet::constant(term.y))
    })
}

/// The same polynomial's coefficients, from the highest power down.
pub fn coefficients_through(points: &[Vec2]) -> Vec<f64> {
    newton_terms(points).iter().rfold(Vec::new(), |sum, term| {
        let (raised, kept) = (sum.iter().copied().chain([term.y]), [0.0].into_iter().chain(sum.iter().copied()));
        raised.zip(kept).map(|(raised, kept)| raised - term.x * kept).collect()
    })
}
