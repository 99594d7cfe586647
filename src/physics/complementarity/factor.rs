//! A sparse Cholesky factorisation with one 3×3 block for each body and each touching pair.

use std::ops::Range;

use nalgebra::Matrix3;

use super::Row;
use crate::geometry::Vec3;

const NO_LINK: u32 = u32::MAX;

/// The lower Cholesky factor of one body's block, with its diagonal inverted. An explicit inverse
/// would lose every digit here, where the stiff directions outweigh the free ones a billion times.
#[derive(Clone, Copy, Default)]
struct Triangle {
    diagonal: [f64; 3],
    /// Rows and columns 1,0 and 2,0 and 2,1.
    below: [f64; 3],
}

impl Triangle {
    #[inline]
    fn new(block: &Matrix3<f64>) -> Self {
        // The matrix is the identity plus squares, so only rounding can take a pivot under 1.
        let inverse_root = |pivot: f64| pivot.max(1.0).sqrt().recip();
        let x = inverse_root(block[(0, 0)]);
        let (yx, zx) = (block[(1, 0)] * x, block[(2, 0)] * x);
        let y = inverse_root(block[(1, 1)] - yx * yx);
        let zy = (block[(2, 1)] - zx * yx) * y;
        Self { diagonal: [x, y, inverse_root(block[(2, 2)] - zx * zx - zy * zy)], below: [yx, zx, zy] }
    }

    #[inline]
    fn forward(&self, right: Vec3) -> Vec3 {
        let (Self { diagonal, below }, x) = (self, right.x * self.diagonal[0]);
        let y = (right.y - below[0] * x) * diagonal[1];
        Vec3::new(x, y, (right.z - below[1] * x - below[2] * y) * diagonal[2])
    }

    #[inline]
    fn forward_columns(&self, block: Matrix3<f64>) -> Matrix3<f64> {
        let [a, b, c] = block.data.0;
        Matrix3::from_data(nalgebra::ArrayStorage([
            self.forward(a.into()).into(),
            self.forward(b.into()).into(),
            self.forward(c.into()).into(),
        ]))
    }

    #[inline]
    fn backward(&self, right: Vec3) -> Vec3 {
        let (Self { diagonal, below }, z) = (self, right.z * self.diagonal[2]);
        let y = (right.y - below[2] * z) * diagonal[1];
        Vec3::new((right.x - below[0] * y - below[1] * z) * diagonal[0], y, z)
    }
}

/// One body's turn to be eliminated.
#[derive(Clone)]
struct Pivot {
    body: usize,
    /// Its neighbours that are still left, as a range of [`Factor::neighbours`].
    neighbours: Range<usize>,
    triangle: Triangle,
}

#[derive(Clone, Copy)]
struct Neighbour {
    body: usize,
    /// The block between it and the pivot.
    link: usize,
}

#[derive(Clone, Default)]
pub struct Factor {
    moving: usize,
    has_pattern: bool,
    has_values: bool,
    /// The pairs that the pattern was made for. They seldom change from one problem to the next.
    pairs: Vec<[usize; 2]>,
    /// For each two bodies, where their block is. Its rows are the lower body's.
    links: Vec<u32>,
    blocks: Vec<Matrix3<f64>>,
    pivots: Vec<Pivot>,
    neighbours: Vec<Neighbour>,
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
    fn link(&self, a: usize, b: usize) -> usize {
        self.links[a * self.moving + b] as usize
    }

    fn connect(&mut self, a: usize, b: usize) {
        if self.links[a * self.moving + b] == NO_LINK {
            self.links[a * self.moving + b] = self.blocks.len() as u32;
            self.links[b * self.moving + a] = self.blocks.len() as u32;
            self.blocks.push(Matrix3::zeros());
            self.degrees[a] += 1;
            self.degrees[b] += usize::from(a != b);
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
        for [a, b] in rows.iter().map(|row| row.bodies) {
            [[a, a], [b, b], [a, b]]
                .into_iter()
                .filter(|&[a, b]| a.max(b) < moving)
                .for_each(|[a, b]| self.connect(a, b));
        }
        // A body counts as its own neighbour, so that degree 0 means that it has no rows.
        let mut left: Vec<usize> = (0..moving).filter(|&body| self.degrees[body] > 0).collect();
        while let Some(next) = (0..left.len()).min_by_key(|&place| self.degrees[left[place]]) {
            let (body, start) = (left.remove(next), self.neighbours.len());
            for &other in &left {
                if self.links[body * moving + other] != NO_LINK {
                    self.neighbours.push(Neighbour { body: other, link: self.link(body, other) });
                    self.degrees[other] -= 1;
                }
            }
            let neighbours = start..self.neighbours.len();
            for first in neighbours.clone() {
                (start..first)
                    .for_each(|second| self.connect(self.neighbours[first].body, self.neighbours[second].body));
            }
            self.pivots.push(Pivot { body, neighbours, triangle: Triangle::default() });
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

    /// Adds a row's Jacobian times itself, times `stiffness`.
    #[inline]
    pub fn add(&mut self, row: &Row, stiffness: f64) {
        let low = usize::from(row.bodies[1] < row.bodies[0]);
        for [first, second] in [[0, 0], [1, 1], [low, 1 - low]] {
            if row.bodies[first].max(row.bodies[second]) < self.moving {
                let link = self.link(row.bodies[first], row.bodies[second]);
                self.blocks[link] += (row.jacobian[first] * stiffness) * row.jacobian[second].transpose();
            }
        }
    }

    pub fn finish(&mut self) {
        for index in 0..self.pivots.len() {
            let body = self.pivots[index].body;
            let triangle = Triangle::new(&self.blocks[self.link(body, body)]);
            self.pivots[index].triangle = triangle;
            let neighbours = &self.neighbours[self.pivots[index].neighbours.clone()];
            for (place, column) in neighbours.iter().enumerate() {
                let block =
                    if body < column.body { self.blocks[column.link] } else { self.blocks[column.link].transpose() };
                let upper = triangle.forward_columns(block);
                self.blocks[column.link] = upper;
                for row in &neighbours[..=place] {
                    let (target, update) =
                        (self.link(row.body, column.body), self.blocks[row.link].transpose() * upper);
                    self.blocks[target] -= update;
                }
            }
        }
        self.has_values = true;
    }

    /// Replaces a right-hand side by the solution.
    pub fn solve(&self, vector: &mut [Vec3]) {
        for pivot in &self.pivots {
            if vector[pivot.body] == Vec3::zeros() {
                continue;
            }
            let solved = pivot.triangle.forward(vector[pivot.body]);
            vector[pivot.body] = solved;
            for neighbour in &self.neighbours[pivot.neighbours.clone()] {
                vector[neighbour.body] -= self.blocks[neighbour.link].transpose() * solved;
            }
        }
        for pivot in self.pivots.iter().rev() {
            let mut rest = vector[pivot.body];
            for neighbour in &self.neighbours[pivot.neighbours.clone()] {
                rest -= self.blocks[neighbour.link] * vector[neighbour.body];
            }
            vector[pivot.body] = pivot.triangle.backward(rest);
        }
    }
}
