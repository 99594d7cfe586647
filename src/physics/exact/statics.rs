//! Looks for any forces inside the static cones that hold an island at rest.
//!
//! Coulomb's law can have both a sliding solution and a standing one, as in an arch, and the direct
//! solver may find either. Whether a standing one exists is a convex question: give each point the
//! two edges of its cone as frictionless supports, and see whether anything is left to move.

use super::Solver;
use super::friction::{BREAKAWAY, Grip};
use super::line::Line;
use crate::physics::complementarity::{Law, Mode};

impl Solver<'_> {
    /// Whether the island is at rest, and yet the forces found let a loaded contact slip.
    pub(super) fn is_about_to_slide(&self) -> bool {
        let memory = &*self.memory;
        let is_still = |slot: usize| self.task.body(slot).fastest_point(self.out.frames[slot].velocity) <= self.still();
        let slips = |contact: &super::Touching| {
            let line = contact.friction_line();
            contact.coefficients.static_friction > 0.0
                && contact.supports().any(|line| memory.forces.rows[line].load > memory.forces.load_tolerance(line))
                && memory.forces.rate(line).abs() > BREAKAWAY * memory.forces.rate_tolerance(line)
        };
        memory.contacts.len() > 1
            && memory.joints.is_empty()
            && self.task.driven_slots().next().is_none()
            && memory
                .contacts
                .iter()
                .all(|contact| !contact.resists_rolling && memory.lines[contact.friction_line()].drive == 0.0)
            && (0..self.task.island.bodies.len()).all(is_still)
            && memory.contacts.iter().any(slips)
    }

    /// Replaces the forces by ones that hold everything still, if there are any.
    pub(super) fn hold_still_if_possible(&mut self) {
        let memory = &mut *self.memory;
        memory.impulses.reset(self.task.island.moving, self.acceleration_scale);
        for contact in &memory.contacts {
            let (parallel, mu) = (&memory.lines[contact.friction_line()], contact.coefficients.static_friction);
            for (support, lean) in
                memory.lines[contact.supports()].iter().flat_map(|support| [(support, mu), (support, -mu)])
            {
                let edge = Line {
                    jacobian: [0, 1].map(|side| support.jacobian[side] + parallel.jacobian[side] * lean),
                    ..support.clone()
                };
                memory.impulses.push(edge.row(
                    Law::Support,
                    Mode::Held,
                    edge.acceleration(&memory.free),
                    &memory.scaling,
                ));
            }
        }
        let is_held = |memory: &super::Workspace, slot: usize| {
            self.task.body(slot).fastest_point(memory.free[slot] + memory.jump(slot)) <= 1e-8 * self.acceleration_scale
        };
        if memory.impulses.solve() > 1e2 || !(0..self.task.island.moving).all(|slot| is_held(memory, slot)) {
            return;
        }
        let mut edges = memory.impulses.rows.chunks_exact(2);
        for contact in &memory.contacts {
            let mut friction = 0.0;
            for (line, edges) in contact.supports().zip(edges.by_ref()) {
                (memory.forces.rows[line].mode, memory.forces.rows[line].load) =
                    (Mode::Held, edges[0].load + edges[1].load);
                friction += contact.coefficients.static_friction * (edges[0].load - edges[1].load);
            }
            let line = contact.friction_line();
            Grip::new(&memory.lines[line], line, 0.0, 0.0).inspect(|grip| grip.apply(&mut memory.forces));
            (memory.forces.rows[line].mode, memory.forces.rows[line].load) = (Mode::Held, friction);
        }
        memory.forces.solve();
    }
}
