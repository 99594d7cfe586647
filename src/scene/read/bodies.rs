//! Bodies: their shapes, places and masses.

use super::fields::{self, Fields};
use super::materials::{self, NamedMaterial};
use super::shapes;
use crate::geometry::{Frame, Shape, Vec2, Vec3};
use crate::physics::Body;
use crate::scene::error::Problem;
use crate::scene::{BodyDetails, Names, keys, limits};

/// I / (m r²) for each of [`keys::INERTIA_KINDS`].
const SPHERE_INERTIAS: [f64; 4] = [2.0 / 5.0, 2.0 / 3.0, 1.0 / 2.0, 1.0];

pub struct Bodies {
    pub names: Names,
    pub bodies: Vec<Body>,
    pub details: Vec<BodyDetails>,
}

/// A body's start, with the angle still in degrees so that right angles add up exactly.
#[derive(Clone, Copy)]
struct Placement {
    position: Vec2,
    degrees: f64,
    velocity: Vec3,
}

impl Placement {
    fn frame(self) -> Frame {
        Frame::new(self.position, self.degrees.to_radians(), self.velocity)
    }

    fn within(self, parent: Self) -> Self {
        let frame = parent.frame();
        let arm = frame.rotation().apply(self.position);
        Self {
            position: frame.position + arm,
            degrees: parent.degrees + self.degrees,
            velocity: (frame.velocity_at(arm) + frame.rotation().apply(self.velocity.xy()))
                .push(frame.spin() + self.velocity.z),
        }
    }
}

pub fn read(top: &Fields, materials: &[NamedMaterial]) -> Result<Bodies, Problem> {
    let tables = top.list(keys::BODIES, keys::BODY_KEYS)?;
    if let Some(extra) = tables.get(limits::BODIES) {
        return Err(
            extra.problem(&keys::NAME, format!("the scene has more bodies than the limit of {}", limits::BODIES))
        );
    }
    let mut names = Names::default();
    for fields in &tables {
        fields.required(&keys::NAME, |node| names.add(fields::text(node)?))?;
    }
    let parent = |fields: &Fields| fields.optional(&keys::RELATIVE_TO, |node| names.body(fields::text(node)?));
    let parents: Vec<Option<usize>> = tables.iter().map(parent).collect::<Result<_, _>>()?;
    let (mut bodies, mut details) = (Vec::new(), Vec::new());
    for ((fields, placement), parent) in tables.iter().zip(place(&tables, &parents)?).zip(parents) {
        let mut material = fields
            .optional(&keys::MATERIAL, |node| materials::named(node, materials))?
            .unwrap_or(&materials[0])
            .clone();
        material.change(fields)?;
        bodies.push(body(fields, placement, &material)?);
        let points = if fields.has(&keys::OUTLINE) { fields.points(&keys::OUTLINE)? } else { Vec::new() };
        details.push(BodyDetails { color: material.color, parent, points });
    }
    Ok(Bodies { names, bodies, details })
}

/// Each body's start in the world, following `relative_to` up its chain.
fn place(tables: &[Fields], parents: &[Option<usize>]) -> Result<Vec<Placement>, Problem> {
    let mut placed: Vec<Option<Placement>> = vec![None; tables.len()];
    for first in 0..tables.len() {
        let chain =
            std::iter::successors(Some(first), |&body| parents[body]).take_while(|&body| placed[body].is_none());
        let chain: Vec<usize> = chain.take(tables.len() + 1).collect();
        if chain.len() > tables.len() {
            let cause = "these bodies are placed relative to each other in a circle";
            return Err(tables[chain[tables.len()]]
                .problem(&keys::RELATIVE_TO, cause)
                .fix("place one of them in the world"));
        }
        for body in chain.into_iter().rev() {
            let fields = &tables[body];
            let own = Placement {
                position: fields.vector(&keys::POSITION)?,
                degrees: fields.number(&keys::ANGLE)?,
                velocity: fields.vector(&keys::VELOCITY)?.push(fields.number(&keys::SPIN)?),
            };
            placed[body] =
                Some(parents[body].and_then(|parent| placed[parent]).map_or(own, |parent| own.within(parent)));
        }
    }
    Ok(placed.into_iter().flatten().collect())
}

fn body(fields: &Fields, mut placement: Placement, material: &NamedMaterial) -> Result<Body, Problem> {
    let shape = shapes::read(fields)?;
    let wants_to_move = fields.choice(&keys::MOTION)? == 0;
    if !shape.can_be_dynamic() && wants_to_move && fields.has(&keys::MOTION) {
        return Err(fields.problem(&keys::MOTION, "this shape has no mass, so it cannot be dynamic").fix("use a box"));
    }
    let is_dynamic = wants_to_move && shape.can_be_dynamic();
    let can_turn = !fields.flag(&keys::FIXED_ROTATION)? && is_dynamic;
    if !is_dynamic && fields.vector(&keys::VELOCITY)? != Vec2::zeros() {
        return Err(fields
            .problem(&keys::VELOCITY, "a fixed body cannot have a velocity")
            .fix("remove it, or let the body move"));
    }
    if !can_turn && fields.number(&keys::SPIN)? != 0.0 {
        return Err(fields
            .problem(&keys::SPIN, "this body cannot turn, so it cannot have a spin")
            .fix("remove it, or let the body turn"));
    }
    placement.velocity.component_mul_assign(&Vec3::new(is_dynamic.into(), is_dynamic.into(), can_turn.into()));
    let mass = fields.optional_number(&keys::MASS)?.unwrap_or(material.density * shape.area());
    let inertia = inertia(fields, &shape, mass)?;
    let [linear, angular] = [fields.number(&keys::LINEAR_DAMPING)?, fields.number(&keys::ANGULAR_DAMPING)?];
    let body = Body {
        damping: Vec3::new(linear, linear, angular),
        surface_speed: fields.number(&keys::SURFACE_SPEED)?,
        ..Body::fixed(shape, placement.frame(), material.surface)
    };
    Ok(if is_dynamic { body.with_mass(mass, can_turn.then_some(inertia)) } else { body })
}

fn inertia(fields: &Fields, shape: &Shape, mass: f64) -> Result<f64, Problem> {
    let node = fields.node.get(keys::INERTIA.name);
    match (node.and_then(|node| fields::word(node, keys::INERTIA_KINDS).ok()), shape) {
        (Some(kind), Shape::Sphere { radius }) => Ok(SPHERE_INERTIAS[kind] * mass * radius * radius),
        (Some(_), _) => {
            Err(fields.problem(&keys::INERTIA, "only a sphere has kinds of inertia").fix("give a number, in kg·m²"))
        }
        (None, _) => match fields.optional_number(&keys::INERTIA) {
            Ok(inertia) => Ok(inertia.unwrap_or(mass * shape.inertia_per_mass())),
            Err(_) if node.and_then(|node| node.text()).is_some_and(|text| text.chars().all(char::is_alphabetic)) => {
                fields.required(&keys::INERTIA, |node| fields::word(node, keys::INERTIA_KINDS)).map(|_| 0.0)
            }
            Err(problem) => Err(problem),
        },
    }
}
