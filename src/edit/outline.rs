//! The points that shape a segment, a curve or a polygon.

use super::placing::tidy;
use crate::geometry::{Shape, Vec2};
use crate::scene::{Contents, Error, Scene, Section, Value, keys};

/// A body's shaping points, in its own axes. A polynomial that is given by its coefficients gets just
/// enough points to pin it down, and a formula gets none.
pub fn points(scene: &Contents, body: usize) -> Vec<Vec2> {
    let coefficients = scene.typed(&Section::body(body), keys::POLYNOMIAL.name);
    match (&scene.world.bodies[body].shape, coefficients) {
        (Shape::Curve(curve), Some(coefficients)) => {
            let ([left, right], gaps) = (curve.range(), coefficients.items().len().max(2) - 1);
            (0..=gaps).map(|index| curve.point_at(tidy(left + (right - left) * index as f64 / gaps as f64))).collect()
        }
        _ => scene.bodies[body].points.clone(),
    }
}

/// Where a point would be added after the one at `index`.
pub fn midpoint(scene: &Contents, body: usize, points: &[Vec2], index: usize) -> Vec2 {
    let middle = (points[index] + points[(index + 1) % points.len()]) / 2.0;
    if let Shape::Curve(curve) = &scene.world.bodies[body].shape { curve.point_at(middle.x) } else { middle }
}

/// Replaces the `replaced` points by `place`, if there is one. The others stay as they were typed.
pub fn splice(
    scene: &Scene,
    body: usize,
    replaced: std::ops::Range<usize>,
    place: Option<Vec2>,
) -> Result<Scene, Error> {
    let section = Section::body(body);
    let mut items: Vec<Value> = match scene.0.typed(&section, keys::OUTLINE.name) {
        Some(typed) => typed.items().iter().map(Value::from).collect(),
        None => points(&scene.0, body).into_iter().map(|point| point.map(tidy).into()).collect(),
    };
    drop(items.splice(replaced, place.map(|place| place.map(tidy).into())));
    scene.edited(|editor| {
        if scene.0.typed(&section, keys::POLYNOMIAL.name).is_some() {
            [keys::POLYNOMIAL, keys::RANGE].iter().for_each(|key| editor.unset(&section, key.name));
        }
        editor.set(&section, keys::OUTLINE.name, Value::List(items));
    })
}

/// Gives a curve its shape by another of the three keys that can, as nearly the same as that allows.
pub fn reshape_by(scene: &Scene, body: usize, key: &keys::Key) -> Result<Scene, Error> {
    let (section, Shape::Curve(curve)) = (Section::body(body), &scene.0.world.bodies[body].shape) else {
        return Ok(scene.clone());
    };
    let ([left, right], mut known) = (curve.range(), points(&scene.0, body));
    if known.is_empty() {
        known = (0..7).map(|index| curve.point_at(left + (right - left) * f64::from(index) / 6.0).map(tidy)).collect();
    }
    let coefficients = crate::geometry::coefficients_through(&known).into_iter().map(tidy).collect::<Vec<_>>();
    let term = |(power, factor): (usize, &f64)| {
        (*factor != 0.0).then(|| format!("{factor}{}", ["".into(), "*x".into(), format!("*x^{power}")][power.min(2)]))
    };
    let terms: Vec<String> = coefficients.iter().rev().enumerate().rev().filter_map(term).collect();
    let value = match key.kind {
        keys::Kind::Points => Value::List(known.into_iter().map(Value::from).collect()),
        keys::Kind::Numbers => Value::List(coefficients.iter().map(|&factor| factor.into()).collect()),
        _ if terms.is_empty() => "0*x".into(),
        _ => Value::Text(terms.join(" + ").replace("+ -", "- ")),
    };
    scene.edited(|editor| {
        [keys::OUTLINE, keys::POLYNOMIAL, keys::FORMULA, keys::RANGE]
            .iter()
            .for_each(|key| editor.unset(&section, key.name));
        editor.set(&section, key.name, value);
        if key.kind != keys::Kind::Points {
            editor.set(&section, keys::RANGE.name, Vec2::new(left, right).map(tidy));
        }
    })
}
