//! The linear solve: loads that bring every held row's rate to zero.
//!
//! Each held row is made a very stiff spring, which gives a sparse matrix over the bodies that is
//! regular even when the rows are redundant. Repeating the solve on what is left takes the
//! softness back out (the method of multipliers).

use super::{Law, Mode, Problem, Row};
use crate::geometry::Vec3;

/// A held row's give, relative to its bodies' inverse mass. Each repeat gains about this factor,
/// and rounding costs its inverse, so it sits near the square root of machine precision.
const SOFTNESS: f64 = 1e-9;

/// The softest that rounding allows, for a grain that carries a boulder.
const LEAST_SOFTNESS: f64 = 1e-14;

/// Solving stops at this share of the tolerance.
const ACCURACY: f64 = 1e-3;

const MOST_REPEATS: usize = 12;

/// A held row as a spring.
#[derive(Clone)]
pub(super) struct Spring {
    pub row: usize,
    pub stiffness: f64,
    /// What a unit load does to each body, with the sliding friction that it brings along.
    push: [Vec3; 2],
    /// The rate to be taken out.
    pub error: f64,
}

#[derive(Clone, Default)]
pub(super) struct Scratch {
    pub springs: Vec<Spring>,
    /// The change in each body's scaled velocity.
    pub change: Vec<Vec3>,
}

impl Problem {
    /// The weight of the heaviest pair: every spring must be stiff enough to carry it.
    pub(super) fn least_weight(&self) -> f64 {
        self.rows.iter().map(|row| row.weight).fold(f64::INFINITY, f64::min)
    }

    pub(super) fn stiffness(row: &Row, least_weight: f64) -> f64 {
        (SOFTNESS * row.weight).min(1e-5 * least_weight).max(LEAST_SOFTNESS * row.weight).recip()
    }

    /// Makes the held rows into springs and factorises them.
    pub(super) fn factorise(&mut self) {
        let least_weight = self.least_weight();
        let springs = &mut self.scratch.springs;
        springs.clear();
        for (index, row) in self.rows.iter().enumerate() {
            match (row.mode, row.law) {
                (Mode::Held, _) => {
                    let stiffness = Self::stiffness(row, least_weight);
                    springs.push(Spring { row: index, stiffness, push: row.jacobian, error: 0.0 });
                }
                (Mode::Forward | Mode::Backward, Law::Friction { coefficient, first_support, supports, .. }) => {
                    let recent = springs.iter_mut().rev().take_while(|spring| spring.row >= first_support);
                    for spring in recent.filter(|spring| spring.row < first_support + supports) {
                        for side in 0..2 {
                            spring.push[side] += row.jacobian[side] * (row.mode.sign() * coefficient);
                        }
                    }
                }
                _ => {}
            }
        }
        self.factor.begin(self.moving, &self.rows);
        for spring in springs.iter() {
            let row = &self.rows[spring.row];
            self.factor.add(row.bodies, &spring.push.map(|push| push * spring.stiffness), &row.jacobian);
        }
        self.factor.finish();
        self.work += self.rows.len();
    }

    /// Finds how the bodies' velocities change as the springs take their errors out.
    pub(super) fn relax_springs(&mut self) {
        let Scratch { springs, change } = &mut self.scratch;
        change.clear();
        change.resize(self.moving + 1, Vec3::zeros());
        for spring in springs.iter() {
            for side in 0..2 {
                change[self.rows[spring.row].bodies[side]] -= spring.push[side] * (spring.stiffness * spring.error);
            }
        }
        self.factor.solve(change);
    }

    /// Sets the loads that follow from the modes, and sums up what all the loads do.
    pub(super) fn gather_loads(&mut self) {
        self.response.fill(Vec3::zeros());
        self.gross.fill(0.0);
        for index in 0..self.rows.len() {
            let load = match self.rows[index].mode {
                Mode::Open => {
                    self.rows[index].load = 0.0;
                    continue;
                }
                Mode::Held => self.rows[index].load,
                limit => limit.sign() * self.limit(index),
            };
            let row = &mut self.rows[index];
            row.load = load;
            for side in 0..2 {
                let push = row.jacobian[side] * load;
                self.response[row.bodies[side]] += push;
                self.gross[row.bodies[side]] += push.abs().sum();
            }
        }
    }

    /// The largest rate of a held row, in tolerances.
    fn held_error(&self) -> f64 {
        let held = (0..self.rows.len()).filter(|&row| self.rows[row].mode == Mode::Held);
        held.map(|row| self.rate(row).abs() / self.rate_tolerance(row)).fold(0.0, f64::max)
    }

    /// Solves for the loads with the modes as they are, changing them as little as will do. Rows that
    /// contradict each other are met as nearly as they can be.
    pub fn hold(&mut self) {
        self.gather_loads();
        let mut error = self.held_error();
        for _ in 0..MOST_REPEATS {
            if error <= ACCURACY {
                return;
            }
            self.improve_loads();
            self.gather_loads();
            let before = std::mem::replace(&mut error, self.held_error());
            if error > 0.5 * before {
                return;
            }
        }
    }

    fn improve_loads(&mut self) {
        if !self.factor.is_ready() {
            self.factorise();
        }
        let mut largest = 0.0_f64;
        for spring in &mut self.scratch.springs {
            let row = &self.rows[spring.row];
            spring.error = row.offset + row.project(&self.response);
            largest = largest.max(spring.error.abs() / row.weight);
        }
        self.relax_springs();
        let extra_load =
            |spring: &Spring, row: &Row, change: &[Vec3]| -spring.stiffness * (spring.error + row.project(change));
        // Redundant rows that disagree, even by rounding, wind each other up without moving anything.
        // Asking a second time for just the motion that they did bring about leaves that part out.
        let Scratch { springs, change } = &mut self.scratch;
        if springs.iter().any(|spring| extra_load(spring, &self.rows[spring.row], change).abs() > 8.0 * largest) {
            for spring in springs {
                spring.error = -self.rows[spring.row].project(change);
            }
            self.relax_springs();
        }
        for spring in &self.scratch.springs {
            self.rows[spring.row].load += extra_load(spring, &self.rows[spring.row], &self.scratch.change);
        }
    }
}
