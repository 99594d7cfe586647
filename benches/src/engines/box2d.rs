//! Box2D, as its crate builds it by default, with four substeps.
//!
//! Its bindings are raw C, so every call is `unsafe`. Each id comes from the world that it is used with, which lives until the drop.

use boxdd_sys::ffi::*;

use super::{Clock, Engine};
use crate::layout::{Body, Layout, Motion, Pose, Shape};

pub struct World {
    world: b2WorldId,
    /// Each with its centre in its own axes, which is not zero for one in orbit.
    bodies: Vec<(b2BodyId, b2Vec2)>,
    clock: Clock,
}

fn vector([x, y]: [f64; 2]) -> b2Vec2 {
    b2Vec2 { x: x as f32, y: y as f32 }
}

fn rotation(angle: f64) -> b2Rot {
    b2Rot { c: angle.cos() as f32, s: angle.sin() as f32 }
}

unsafe fn add(world: b2WorldId, layout: &Layout, body: &Body) -> (b2BodyId, b2Vec2) {
    let Pose { x, y, angle, vx, vy, spin } = body.start;
    let (type_, origin, spin) = match body.motion {
        Motion::Dynamic => (b2BodyType_b2_dynamicBody, [x, y], spin),
        Motion::Fixed => (b2BodyType_b2_staticBody, [x, y], 0.0),
        Motion::Orbit(rate) => (b2BodyType_b2_kinematicBody, [0.0; 2], rate),
    };
    let center = vector([x - origin[0], y - origin[1]]);
    unsafe {
        let id = b2CreateBody(
            world,
            &b2BodyDef {
                type_,
                position: vector(origin),
                rotation: rotation(angle),
                linearVelocity: vector([vx, vy]),
                angularVelocity: spin as f32,
                ..b2DefaultBodyDef()
            },
        );
        let mut shape = b2ShapeDef { density: body.density as f32, ..b2DefaultShapeDef() };
        (shape.material.friction, shape.material.restitution) = (layout.friction as f32, layout.restitution as f32);
        match body.shape {
            Shape::Box { width, height } => b2CreatePolygonShape(
                id,
                &shape,
                &b2MakeOffsetBox(width as f32 / 2.0, height as f32 / 2.0, center, rotation(0.0)),
            ),
            Shape::Disc { radius } => b2CreateCircleShape(id, &shape, &b2Circle { center, radius: radius as f32 }),
        };
        (id, center)
    }
}

impl World {
    pub fn new(layout: &Layout, step: f64) -> Self {
        unsafe {
            let world = b2CreateWorld(&b2WorldDef {
                gravity: vector(layout.gravity),
                enableSleep: false,
                ..b2DefaultWorldDef()
            });
            let bodies: Vec<_> = layout.bodies.iter().map(|body| add(world, layout, body)).collect();
            for pin in &layout.pins {
                let mut joint = b2DefaultRevoluteJointDef();
                [joint.base.bodyIdA, joint.base.bodyIdB] = pin.bodies.map(|body| bodies[body].0);
                [joint.base.localFrameA.p, joint.base.localFrameB.p] =
                    pin.bodies.map(|body| vector(layout.bodies[body].start.local(pin.place)));
                b2CreateRevoluteJoint(world, &joint);
            }
            Self { world, bodies, clock: Clock { step, steps: 0 } }
        }
    }
}

impl Engine for World {
    fn advance_to(&mut self, time: f64) {
        for _ in self.clock.steps_to(time) {
            unsafe { b2World_Step(self.world, self.clock.step as f32, 4) };
        }
    }

    fn pose(&self, body: usize) -> Pose {
        let (id, centre) = self.bodies[body];
        let (place, turn, velocity, spin) = unsafe {
            (
                b2Body_GetWorldPoint(id, centre),
                b2Body_GetRotation(id),
                b2Body_GetLinearVelocity(id),
                b2Body_GetAngularVelocity(id),
            )
        };
        Pose {
            x: place.x.into(),
            y: place.y.into(),
            angle: f64::from(turn.s).atan2(turn.c.into()),
            vx: velocity.x.into(),
            vy: velocity.y.into(),
            spin: spin.into(),
        }
    }
}

impl Drop for World {
    fn drop(&mut self) {
        unsafe { b2DestroyWorld(self.world) };
    }
}
