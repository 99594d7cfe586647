//! The recipe's stages at one contact.

use arrayvec::ArrayVec;

use crate::geometry::{Vec2, Vec3, cross, perp};
use crate::physics::ledger::Ledger;
use crate::physics::model::Task;
use crate::physics::stepwise::{Aim, Constraint, Mover, Point};

/// A fast point touches once its gap is under this share of a step's approach.
const REACH: f64 = 0.02;

/// One contact in one step.
pub struct Pass {
    pub step: f64,
    pub rest_speed: f64,
    is_touching: ArrayVec<bool, 2>,
    /// How much approach the contact has to take out.
    approach: f64,
    pub is_striking: bool,
    pub has_bounced: bool,
    /// Whether it is left to the sweeps that steady the island.
    pub is_cradled: bool,
    /// What friction and the pivot correction gave each body. The two need not be opposite.
    given: [Vec3; 2],
    /// The friction impulse on the first body, or else the opposite of the second's.
    pub friction: f64,
}

impl Pass {
    pub fn new(constraint: &Constraint, movers: &[Mover], step: f64, rest_speed: f64) -> Self {
        // A slow point may just close its gap. A fast one goes on, and is met in the next step.
        let excess = |point: &Point| match -point.axis.speed(movers) {
            approach if approach < rest_speed => approach - point.gap.max(0.0) / step,
            approach if point.gap < REACH * approach * step => approach,
            _ => 0.0,
        };
        let is_touching = |point: &Point| {
            excess(point) > 0.0 || (point.gap < constraint.slop && point.axis.speed(movers) < rest_speed)
        };
        let touching = || constraint.points.iter().filter(|point| is_touching(point));
        Self {
            step,
            rest_speed,
            is_touching: constraint.points.iter().map(is_touching).collect(),
            approach: touching().map(excess).sum::<f64>().max(0.0) / touching().count().max(1) as f64,
            is_striking: touching().any(|point| -point.axis.speed(movers) >= rest_speed),
            has_bounced: false,
            is_cradled: false,
            given: [Vec3::zeros(); 2],
            friction: 0.0,
        }
    }

    pub fn touching_points(&self) -> usize {
        self.is_touching.iter().filter(|&&is_touching| is_touching).count()
    }

    /// The lighter point is to lose (s/2)(2 − r) of the slip s and the heavier (s/2)·r, where r is the
    /// lighter mass over the heavier. Returns each body's impulse along the collision parallel.
    pub fn friction_shared_by_mass(&self, constraint: &Constraint, movers: &[Mover], factor: f64) -> [f64; 2] {
        let slip = constraint.friction.speed(movers);
        let inverse = constraint.slots.map(|slot| movers[slot].inverse_mass.x);
        let ratio = inverse[0].min(inverse[1]) / inverse[0].max(inverse[1]);
        [0, 1].map(|side| {
            let share = if inverse[side] >= inverse[1 - side] { 2.0 - ratio } else { ratio };
            let loss = (0.5 * slip.abs() * share).min(factor * self.approach);
            if inverse[side] > 0.0 { -loss.copysign(slip) / inverse[side] } else { 0.0 }
        })
    }

    /// Treats a body on one corner as a point mass on an arm from that corner, and moves its centre's
    /// velocity toward the one that swings about it.
    pub fn correct_pivot(
        &mut self,
        constraint: &mut Constraint,
        movers: &mut [Mover],
        factor: f64,
        has_one_point: impl Fn(usize) -> bool,
    ) {
        let Some((point, _)) = constraint.points.iter().zip(&self.is_touching).find(|(_, is_touching)| **is_touching)
        else {
            return;
        };
        let Some(side) = point.corner.map(|side| side as usize) else { return };
        let (slot, other, sign) = (constraint.slots[side], &movers[constraint.slots[1 - side]], [1.0, -1.0][side]);
        if !movers[slot].is_dynamic() || movers[slot].inverse_mass.z == 0.0 || !has_one_point(slot) {
            return;
        }
        let belt = perp(constraint.normal) * (sign * constraint.friction.drive);
        let ground = other.velocity.xy() + perp(point.arms[1 - side]) * other.velocity.z - belt;
        let (arm, velocity) = (-point.arms[side], movers[slot].velocity.xy() - ground);
        let swinging = perp(arm) * (cross(arm, velocity) / arm.norm_squared());
        let change: Vec2 = (swinging - velocity) * factor.min(1.0);
        movers[slot].velocity += change.push(0.0);
        self.given[side] += change.push(0.0) / movers[slot].inverse_mass.x;
        constraint.correction = change * (sign / movers[slot].inverse_mass.x);
    }

    /// At the point, so that it also turns the bodies, and never more than stops the slip.
    pub fn apply_friction(&mut self, constraint: &Constraint, movers: &mut [Mover], impulses: [f64; 2]) {
        let axis = &constraint.friction;
        let effect =
            |side: usize| axis.jacobian[side].component_mul(&movers[axis.slots[side]].inverse_mass) * impulses[side];
        let effects = [0, 1].map(effect);
        // A face that lies flat cannot turn: its support takes the turn back out.
        let felt = if self.touching_points() == 2 { Vec3::new(1.0, 1.0, 0.0) } else { Vec3::repeat(1.0) };
        let change: f64 = (0..2).map(|side| axis.jacobian[side].component_mul(&felt).dot(&effects[side])).sum();
        let share = if change == 0.0 { 0.0 } else { (-axis.speed(movers) / change).clamp(0.0, 1.0) };
        for side in 0..2 {
            movers[axis.slots[side]].velocity += effects[side] * share;
            self.given[side] += axis.jacobian[side] * (impulses[side] * share);
        }
        self.friction = share * if movers[axis.slots[0]].is_dynamic() { impulses[0] } else { impulses[1] };
    }

    /// Newton's rule along the normal.
    pub fn apply_elasticity(&mut self, constraint: &mut Constraint, movers: &mut [Mover]) {
        let (restitution, step, rest_speed) = (constraint.coefficients.restitution, self.step, self.rest_speed);
        let aim = |(point, &is_touching): (&Point, &bool)| match -point.axis.speed(movers) {
            // What gravity added in this very step would keep a ball hopping for ever.
            approach if is_touching && approach >= rest_speed => {
                Aim::rigid(restitution * (approach + point.axis.kick(movers).min(0.0)).max(0.0))
            }
            _ if is_touching || point.gap < rest_speed * step => Aim::rigid(-point.gap.max(0.0) / step),
            _ => Aim::NONE,
        };
        let aims: ArrayVec<Aim, 2> = constraint.points.iter().zip(&self.is_touching).map(aim).collect();
        let first = constraint.points[0].feature;
        constraint.support(movers, |point, _| aims[usize::from(point.feature != first)]);
        self.has_bounced = self.is_striking && constraint.coefficients.can_bounce();
    }

    /// Notes the friction in the contact, and returns its entries for the ledger and the correction's.
    pub fn account(&self, constraint: &mut Constraint, task: &Task, movers: &[Mover]) -> Ledger {
        constraint.friction.total += self.friction;
        let along_parallel = self.friction + perp(constraint.normal).dot(&constraint.correction);
        // The correction is part of the force that the contact is seen to give.
        constraint.friction.guess += along_parallel;
        if let Some(point) = self.is_touching.iter().position(|&is_touching| is_touching) {
            let axis = &mut constraint.points[point].axis;
            axis.guess = (axis.guess + constraint.normal.dot(&constraint.correction)).max(0.0);
        }
        let work = -along_parallel * constraint.friction.driven_speed(movers)
            - constraint.normal.dot(&constraint.correction) * constraint.points[0].axis.driven_speed(movers);
        let gain = |side: usize| {
            let (start, end) =
                (&task.state.frames[constraint.key.bodies.both()[side]], &movers[constraint.slots[side]]);
            0.5 * self.given[side].dot(&(start.velocity + end.velocity))
        };
        let loss = work - gain(0) - gain(1);
        let (impact, friction) = if self.is_striking { (loss, 0.0) } else { (0.0, loss) };
        Ledger { impact, friction, work, damping: 0.0 }
    }
}
