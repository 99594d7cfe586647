//! Rapier at its defaults. Its two precisions are two crates with the same names in them.

macro_rules! rapier {
    ($module:ident, $rapier:ident) => {
        pub mod $module {
            use $rapier::prelude::*;

            use crate::engines::{Clock, Engine};
            use crate::layout::{self, Layout, Motion};

            pub struct World {
                world: PhysicsWorld,
                bodies: Vec<(RigidBodyHandle, ColliderHandle)>,
                clock: Clock,
            }

            fn vector([x, y]: [f64; 2]) -> Vector {
                Vector::new(x as Real, y as Real)
            }

            fn add(
                world: &mut PhysicsWorld,
                layout: &Layout,
                body: &layout::Body,
            ) -> (RigidBodyHandle, ColliderHandle) {
                let layout::Pose { x, y, angle, vx, vy, spin } = body.start;
                let (builder, origin, spin) = match body.motion {
                    Motion::Dynamic => (RigidBodyBuilder::dynamic(), [x, y], spin),
                    Motion::Fixed => (RigidBodyBuilder::fixed(), [x, y], 0.0),
                    Motion::Orbit(rate) => (RigidBodyBuilder::kinematic_velocity_based(), [0.0; 2], rate),
                };
                let builder = builder
                    .translation(vector(origin))
                    .rotation(angle as Real)
                    .linvel(vector([vx, vy]))
                    .angvel(spin as Real);
                let collider = match body.shape {
                    layout::Shape::Box { width, height } => {
                        ColliderBuilder::cuboid(width as Real / 2.0, height as Real / 2.0)
                    }
                    layout::Shape::Disc { radius } => ColliderBuilder::ball(radius as Real),
                };
                // A massless wall leaves its body turning about the origin.
                let density = if body.motion == Motion::Dynamic { body.density } else { 0.0 };
                let collider = collider.translation(vector([x - origin[0], y - origin[1]])).density(density as Real);
                world.insert(
                    builder.can_sleep(false),
                    collider.friction(layout.friction as Real).restitution(layout.restitution as Real),
                )
            }

            impl World {
                pub fn new(layout: &Layout, step: f64) -> Self {
                    let mut world = PhysicsWorld::new();
                    (world.gravity, world.integration_parameters.dt) = (vector(layout.gravity), step as Real);
                    let bodies: Vec<_> = layout.bodies.iter().map(|body| add(&mut world, layout, body)).collect();
                    for pin in &layout.pins {
                        let [first, second] = pin.bodies.map(|body| vector(layout.bodies[body].start.local(pin.place)));
                        let joint = RevoluteJointBuilder::new()
                            .local_anchor1(first)
                            .local_anchor2(second)
                            .contacts_enabled(false);
                        world.insert_impulse_joint(bodies[pin.bodies[0]].0, bodies[pin.bodies[1]].0, joint);
                    }
                    Self { world, bodies, clock: Clock { step, steps: 0 } }
                }
            }

            impl Engine for World {
                fn advance_to(&mut self, time: f64) {
                    self.clock.steps_to(time).for_each(|_| self.world.step());
                }

                fn pose(&self, body: usize) -> layout::Pose {
                    let (body, collider) =
                        (&self.world.bodies[self.bodies[body].0], &self.world.colliders[self.bodies[body].1]);
                    let (place, velocity) = (collider.translation(), body.linvel());
                    let [x, y, angle, vx, vy, spin] =
                        [place.x, place.y, body.rotation().angle(), velocity.x, velocity.y, body.angvel()]
                            .map(f64::from);
                    layout::Pose { x, y, angle, vx, vy, spin }
                }
            }
        }
    };
}

rapier!(single, rapier2d);
rapier!(double, rapier2d_f64);
