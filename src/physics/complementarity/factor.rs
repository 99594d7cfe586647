//! A sparse LU factorisation with one 3×3 block for each body and each touching pair.

use nalgebra::Matrix3;

use super::Row;
use crate::geometry::Vec3;

const NO_LINK: u32 = u32::MAX;

/// A 3×3 block split into triangles. An explicit inverse would lose every digit here, where the
/// stiff directions outweigh the free ones a billion times.
#[derive(Clone, Copy, Default)]
struct Triangles {
    rows: [[f64; 3]; 3],
    order: [usize; 3],
}

impl Triangles {
    #[inline]
    fn new(block: &Matrix3<f64>) -> Self {
        let mut rows = [0, 1, 2].map(|row| [block[(row, 0)], block[(row, 1)], block[(row, 2)]]);
        let mut order = [0, 1, 2];
        for column in 0..3 {
            for row in column + 1..3 {
                if rows[row][column].abs() > rows[column][column].abs() {
                    rows.swap(row, column);
                    order.swap(row, column);
                }
            }
            rows[column][column] = rows[column][column].recip();
            let pivot = rows[column];
            for row in &mut rows[column + 1..] {
                row[column] *= pivot[column];
                for later in column + 1..3 {
                    row[later] -= row[column] * pivot[later];
                }
            }
        }
        Self { rows, order }
    }

    #[inline]
    fn solve(&self, right: Vec3) -> Vec3 {
        let [top, middle, bottom] = self.rows;
        let first = right[self.order[0]];
        let second = right[self.order[1]] - middle[0] * first;
        let z = (right[self.order[2]] - bottom[0] * first - bottom[1] * second) * bottom[2];
        let y = (second - middle[2] * z) * middle[1];
        Vec3::new((first - top[1] * y - top[2] * z) * top[0], y, z)
    }
}

/// One body's turn to be eliminated.
#[derive(Clone)]
struct Pivot {
    body: usize,
    /// Its neighbours that are still left, as a range of [`Factor::neighbours`].
    neighbours: std::ops::Range<usize>,
    triangles: Triangles,
}

#[derive(Clone, Default)]
pub struct Factor {
    moving: usize,
    has_pattern: bool,
    has_values: bool,
    /// The pairs that the pattern was made for. They seldom change from one problem to the next.
    pairs: Vec<[usize; 2]>,
    /// For each row and column of bodies, where its block is.
    links: Vec<u32>,
    blocks: Vec<Matrix3<f64>>,
    pivots: Vec<Pivot>,
    neighbours: Vec<usize>,
    degrees: Vec<usize>,
}

impl Factor {
    pub fn forget_pattern(&mut self) {
        (self.has_pattern, self.has_values) = (false, false);
    }

    pub fn forget_values(&mut self) {
        self.has_values = false;
    }

    pub fn is_ready(&self) -> bool {
        self.has_values
    }

    #[inline]
    fn link(&self, row: usize, column: usize) -> usize {
        self.links[row * self.moving + column] as usize
    }

    fn connect(&mut self, a: usize, b: usize) {
        for (row, column) in [(a, b), (b, a)] {
            if self.links[row * self.moving + column] == NO_LINK {
                self.links[row * self.moving + column] = self.blocks.len() as u32;
                self.blocks.push(Matrix3::zeros());
                self.degrees[row] += 1;
            }
        }
    }

    /// Orders the bodies, fewest neighbours first, which keeps a heap's factors sparse.
    fn analyse(&mut self, moving: usize, rows: &[Row]) {
        self.has_pattern = true;
        if moving == self.moving && rows.iter().map(|row| row.bodies).eq(self.pairs.iter().copied()) {
            return;
        }
        self.moving = moving;
        self.pairs.clear();
        self.pairs.extend(rows.iter().map(|row| row.bodies));
        self.links.clear();
        self.links.resize(moving * moving, NO_LINK);
        self.degrees.clear();
        self.degrees.resize(moving, 0);
        self.blocks.clear();
        self.pivots.clear();
        self.neighbours.clear();
        for row in rows {
            for a in row.bodies.into_iter().filter(|&body| body < moving) {
                row.bodies.into_iter().filter(|&body| body < moving).for_each(|b| self.connect(a, b));
            }
        }
        // A body counts as its own neighbour until it is eliminated, so degree 0 means done or unused.
        while let Some(body) = (0..moving).filter(|&body| self.degrees[body] > 0).min_by_key(|&body| self.degrees[body])
        {
            self.degrees[body] = 0;
            let start = self.neighbours.len();
            for other in 0..moving {
                if self.degrees[other] > 0 && self.links[body * moving + other] != NO_LINK {
                    self.neighbours.push(other);
                    self.degrees[other] -= 1;
                }
            }
            let neighbours = start..self.neighbours.len();
            for first in neighbours.clone() {
                (start..first).for_each(|second| self.connect(self.neighbours[first], self.neighbours[second]));
            }
            self.pivots.push(Pivot { body, neighbours, triangles: Triangles::default() });
        }
    }

    /// Starts a matrix as the identity.
    pub fn begin(&mut self, moving: usize, rows: &[Row]) {
        if !self.has_pattern {
            self.analyse(moving, rows);
        }
        self.blocks.fill(Matrix3::zeros());
        for index in 0..self.pivots.len() {
            let diagonal = self.link(self.pivots[index].body, self.pivots[index].body);
            self.blocks[diagonal] = Matrix3::identity();
        }
    }

    /// Adds the outer product of `push` and `jacobian`.
    #[inline]
    pub fn add(&mut self, bodies: [usize; 2], push: &[Vec3; 2], jacobian: &[Vec3; 2]) {
        for row in 0..2 {
            for column in 0..2 {
                if bodies[row] < self.moving && bodies[column] < self.moving {
                    let link = self.link(bodies[row], bodies[column]);
                    self.blocks[link] += push[row] * jacobian[column].transpose();
                }
            }
        }
    }

    pub fn finish(&mut self) {
        for index in 0..self.pivots.len() {
            let Pivot { body, neighbours, .. } = self.pivots[index].clone();
            let triangles = Triangles::new(&self.blocks[self.link(body, body)]);
            self.pivots[index].triangles = triangles;
            for &column in &self.neighbours[neighbours.clone()] {
                let link = self.link(body, column);
                let upper = Matrix3::from_columns(
                    &[0, 1, 2].map(|axis| triangles.solve(self.blocks[link].column(axis).into())),
                );
                self.blocks[link] = upper;
                for &row in &self.neighbours[neighbours.clone()] {
                    let (target, update) = (self.link(row, column), self.blocks[self.link(row, body)] * upper);
                    self.blocks[target] -= update;
                }
            }
        }
        self.has_values = true;
    }

    /// Replaces a right-hand side by the solution.
    pub fn solve(&self, vector: &mut [Vec3]) {
        for pivot in &self.pivots {
            let solved = pivot.triangles.solve(vector[pivot.body]);
            vector[pivot.body] = solved;
            for &row in &self.neighbours[pivot.neighbours.clone()] {
                vector[row] -= self.blocks[self.link(row, pivot.body)] * solved;
            }
        }
        for pivot in self.pivots.iter().rev() {
            for &column in &self.neighbours[pivot.neighbours.clone()] {
                let known = self.blocks[self.link(pivot.body, column)] * vector[column];
                vector[pivot.body] -= known;
            }
        }
    }
}
