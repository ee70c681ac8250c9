//! A Cholesky factor L that follows a changing set of coefficients, in quadratic time per change.

use std::ops::Range;

use crate::math::vector::vectorised;
use crate::math::{add_scaled, dot};

/// Stands in for a flat prior where the data say nothing.
const LEAST_PRECISION: f64 = 1e-8;

/// New rows are worked out side by side, this many at a time.
const STRIP: usize = 8;
type Strip = [f64; STRIP];

/// The sum of `strips` times `weights`. Four running sums need not wait for each other.
#[inline(always)]
fn combine(weights: &[f64], strips: &[Strip]) -> Strip {
    let (fours, rest) = strips.as_chunks::<4>();
    let (weights_by_four, other_weights) = weights[..strips.len()].as_chunks::<4>();
    let [mut a, mut b, mut c, mut d] = [[0.0; STRIP]; 4];
    for (strips, weights) in fours.iter().zip(weights_by_four) {
        add_scaled(&mut a, weights[0], &strips[0]);
        add_scaled(&mut b, weights[1], &strips[1]);
        add_scaled(&mut c, weights[2], &strips[2]);
        add_scaled(&mut d, weights[3], &strips[3]);
    }
    for (strip, &weight) in rest.iter().zip(other_weights) {
        add_scaled(&mut a, weight, strip);
    }
    std::array::from_fn(|lane| (a[lane] + b[lane]) + (c[lane] + d[lane]))
}

#[derive(Clone, Default)]
struct Row {
    /// Entries before this one are zero and not stored. The levels of a group do not overlap, so
    /// a large group costs next to nothing.
    first: usize,
    /// From `first` up to the diagonal.
    values: Vec<f64>,
    inverse_diagonal: f64,
}

impl Row {
    fn diagonal(&self) -> f64 {
        self.values[self.values.len() - 1]
    }

    /// One step of forward substitution, given the solution for the earlier rows.
    #[inline(always)]
    fn solve(&self, earlier: &[f64], target: f64) -> f64 {
        (target - dot(&self.values, &earlier[self.first..])) * self.inverse_diagonal
    }

    /// The same for several solutions side by side, which are zero before position `first`.
    #[inline(always)]
    fn solve_strip(&self, earlier: &[Strip], first: usize, mut target: Strip) -> Strip {
        let first = first.max(self.first);
        let sums = combine(&self.values[first - self.first..], &earlier[first..]);
        for (target, sum) in target.iter_mut().zip(sums) {
            *target = (*target - sum) * self.inverse_diagonal;
        }
        target
    }

    /// One step of back substitution, on the last of `values`.
    #[inline(always)]
    fn solve_transposed(&self, values: &mut [f64]) {
        if let Some((last, earlier)) = values.split_last_mut() {
            *last *= self.inverse_diagonal;
            add_scaled(&mut earlier[self.first..], -*last, &self.values);
        }
    }
}

/// Forward substitution in place, over as many rows as there are values.
#[inline(always)]
fn substitute(rows: &[Row], values: &mut [f64]) {
    for (position, row) in rows[..values.len()].iter().enumerate() {
        values[position] = row.solve(&values[..position], values[position]);
    }
}

/// What is factored is this matrix, plus the prior's precisions on its diagonal.
pub trait Gram {
    /// The products of a coefficient in the model with all that may follow it, by coefficient.
    fn products(&self, coefficient: usize) -> &[f64];

    /// The products of a coefficient with those from `first` up to itself.
    fn within(&self, first: usize, coefficient: usize) -> &[f64];
}

#[derive(Default)]
pub struct Factor {
    /// The coefficient in each position.
    pub order: Vec<usize>,
    /// Rows past the last position are spare memory.
    rows: Vec<Row>,
}

impl Factor {
    /// Works out the factor afresh, for the coefficients in `order`.
    pub fn refactor(&mut self, gram: &impl Gram, prior: &[f64]) {
        self.rows
            .resize(self.rows.len().max(self.order.len()), Row::default());
        self.order.iter().for_each(|&c| _ = gram.products(c));
        let (mut base, mut strips) = (0, Vec::new());
        let neighbours = self.order.chunk_by(|a, b| a + 1 == *b);
        for run in neighbours.flat_map(|run| run.chunks(STRIP)) {
            let (done, new) = self.rows.split_at_mut(base);
            let earlier = Earlier {
                gram,
                prior,
                order: &self.order,
                rows: done,
            };
            earlier.extend(run[0]..run[0] + run.len(), new, &mut strips);
            base += run.len();
        }
    }

    /// Solves L x = `values` in place, over as many positions as there are values.
    pub fn solve(&self, values: &mut [f64]) {
        vectorised(
            #[inline(always)]
            || substitute(&self.rows, values),
        );
    }

    /// Solves L' x = `values` in place, over as many positions as there are values.
    pub fn solve_transposed(&self, values: &mut [f64]) {
        vectorised(
            #[inline(always)]
            || {
                for (position, row) in self.rows[..values.len()].iter().enumerate().rev() {
                    row.solve_transposed(&mut values[..=position]);
                }
            },
        );
    }

    /// L' times the coefficients of `beta` that are in the model.
    pub fn multiply_transposed(&self, beta: &[f64]) -> Vec<f64> {
        let mut product = vec![0.0; self.order.len()];
        for (row, &coefficient) in self.rows.iter().zip(&self.order) {
            add_scaled(&mut product[row.first..], beta[coefficient], &row.values);
        }
        product
    }

    /// Of L.
    pub fn log_determinant(&self) -> f64 {
        let some = |rows: &[Row]| rows.iter().map(Row::diagonal).product::<f64>().ln();
        self.rows[..self.order.len()].chunks(STRIP).map(some).sum()
    }

    /// Moves a coefficient to the last position, and restores the triangle by Givens rotations.
    pub fn move_to_end(&mut self, coefficient: usize) {
        let Some(from) = self.order.iter().position(|&x| x == coefficient) else {
            return;
        };
        let size = self.order.len();
        self.order[from..].rotate_left(1);
        self.rows.truncate(size);
        self.rows[from..].rotate_left(1);
        for row in self.rows[from..].iter_mut().filter(|row| row.first > 0) {
            row.values.splice(..0, vec![0.0; row.first]);
            row.first = 0;
        }
        self.rows[size - 1].values.resize(size, 0.0);
        for position in from..size - 1 {
            let pivot = &self.rows[position].values;
            let (a, b) = (pivot[position], pivot[position + 1]);
            let inverse = 1.0 / (a * a + b * b).sqrt();
            let (cos, sin) = (a * inverse, b * inverse);
            for row in &mut self.rows[position..] {
                let (a, b) = (row.values[position], row.values[position + 1]);
                row.values[position] = cos * a + sin * b;
                row.values[position + 1] = sin * a - cos * b;
            }
            self.rows[position].values.pop();
            self.rows[position].inverse_diagonal = inverse;
        }
        self.rows[size - 1].inverse_diagonal = 1.0 / self.rows[size - 1].diagonal();
    }

    /// Keeps the positions that `tail` extends, and then takes its rows.
    pub fn replace_tail(&mut self, tail: &Tail) {
        self.order.truncate(tail.base);
        self.rows.truncate(tail.base);
        self.order.extend(tail.coefficients.clone());
        self.rows.extend_from_slice(tail.rows());
    }
}

/// The first positions of a factor.
struct Earlier<'a, G> {
    gram: &'a G,
    prior: &'a [f64],
    order: &'a [usize],
    rows: &'a [Row],
}

impl<G: Gram> Earlier<'_, G> {
    /// Writes the `rows` that a `term` would have after these. `strips` is memory to work in.
    fn extend(&self, term: Range<usize>, rows: &mut [Row], strips: &mut Vec<Strip>) {
        vectorised(
            #[inline(always)]
            || {
                if term.len() == 1 {
                    return self.extend_by_one(term.start, &mut rows[0]);
                }
                for start in term.clone().step_by(STRIP) {
                    let some = start..term.end.min(start + STRIP);
                    let (done, new) = rows.split_at_mut(start - term.start);
                    let first = self.solve(some.clone(), done, strips);
                    self.finish(term.start, some, first, new, strips);
                }
            },
        );
    }

    /// Most terms have one column, and would leave seven of the eight lanes idle.
    #[inline(always)]
    fn extend_by_one(&self, new: usize, row: &mut Row) {
        row.first = 0;
        row.values.clear();
        let olds = self.order[..self.rows.len()].iter();
        row.values
            .extend(olds.map(|&old| self.gram.products(old)[new]));
        substitute(self.rows, &mut row.values);
        let left = self.gram.within(new, new)[0] - dot(&row.values, &row.values);
        row.values.push(self.diagonal(new, left));
        row.inverse_diagonal = 1.0 / row.diagonal();
    }

    /// From what is `left` of a coefficient's square when the earlier ones have explained theirs.
    #[inline(always)]
    fn diagonal(&self, new: usize, left: f64) -> f64 {
        (left.max(LEAST_PRECISION) + self.prior[new]).sqrt()
    }

    /// The entries of `some` rows under the positions before them, of which `done` are of their
    /// own term. Returns the first position at which any is not zero.
    #[inline(always)]
    fn solve(&self, some: Range<usize>, done: &[Row], strips: &mut Vec<Strip>) -> usize {
        strips.clear();
        for &old in &self.order[..self.rows.len()] {
            let products = &self.gram.products(old)[some.start..];
            // Lanes past the end of `some` are never read.
            strips.push(products.first_chunk().copied().unwrap_or_else(|| {
                std::array::from_fn(|lane| products.get(lane).copied().unwrap_or(0.0))
            }));
        }
        strips.resize(self.rows.len() + done.len(), [0.0; STRIP]);
        for (lane, new) in some.clone().enumerate().filter(|_| !done.is_empty()) {
            let products = self.gram.within(some.start - done.len(), new);
            for (strip, &product) in strips[self.rows.len()..].iter_mut().zip(products) {
                strip[lane] = product;
            }
        }
        let is_used = |strip: &Strip| strip[..some.len()].iter().any(|&x| x != 0.0);
        let first = strips.iter().position(is_used).unwrap_or(strips.len());
        for position in first..strips.len() {
            let row = self
                .rows
                .get(position)
                .unwrap_or_else(|| &done[position - self.rows.len()]);
            strips[position] = row.solve_strip(&strips[..position], first, strips[position]);
        }
        first
    }

    /// Deals the strips into rows, and adds the triangle that ends at their diagonal.
    #[inline(always)]
    fn finish(
        &self,
        term: usize,
        some: Range<usize>,
        first: usize,
        rows: &mut [Row],
        strips: &[Strip],
    ) {
        let mut triangle = [[0.0; STRIP]; STRIP];
        for (lane, (new, row)) in some.clone().zip(rows).enumerate() {
            row.first = first;
            row.values.clear();
            row.values
                .extend(strips[first..].iter().map(|strip| strip[lane]));
            let explained = combine(&row.values, &strips[first..]);
            let products = &self.gram.within(term, new)[some.start - term..];
            for other in 0..=lane {
                let shared = (0..other).map(|k| triangle[lane][k] * triangle[other][k]);
                let left = products[other] - explained[other] - shared.sum::<f64>();
                triangle[lane][other] = if other < lane {
                    left / triangle[other][other]
                } else {
                    self.diagonal(new, left)
                };
            }
            row.values.extend(&triangle[lane][..=lane]);
            row.inverse_diagonal = 1.0 / triangle[lane][lane];
        }
    }
}

/// The rows that some coefficients would have if they followed the first `base` of a factor.
#[derive(Default)]
pub struct Tail {
    base: usize,
    pub coefficients: Range<usize>,
    /// Rows past the number of coefficients are spare memory.
    rows: Vec<Row>,
    strips: Vec<Strip>,
}

impl Tail {
    pub fn fill(
        &mut self,
        factor: &Factor,
        base: usize,
        gram: &impl Gram,
        prior: &[f64],
        term: Range<usize>,
    ) {
        self.rows
            .resize(self.rows.len().max(term.len()), Row::default());
        let earlier = Earlier {
            gram,
            prior,
            order: &factor.order,
            rows: &factor.rows[..base],
        };
        if !term.is_empty() {
            earlier.extend(term.clone(), &mut self.rows, &mut self.strips);
        }
        (self.base, self.coefficients) = (base, term);
    }

    fn rows(&self) -> &[Row] {
        &self.rows[..self.coefficients.len()]
    }

    pub fn diagonal(&self) -> impl Iterator<Item = f64> {
        self.rows().iter().map(Row::diagonal)
    }

    /// Carries a solution of L x = b from the base through the tail, given b by coefficient.
    pub fn extend_solution(&self, solution: &mut Vec<f64>, target: impl Fn(usize) -> f64) {
        solution.truncate(self.base);
        for (row, coefficient) in self.rows().iter().zip(self.coefficients.clone()) {
            solution.push(row.solve(solution, target(coefficient)));
        }
    }

    /// The tail's part of L' times `beta`.
    pub fn whiten(&self, beta: &[f64]) -> Vec<f64> {
        let mut whitened = vec![0.0; self.coefficients.len()];
        for (row, &value) in self.rows().iter().zip(&beta[self.coefficients.clone()]) {
            let skipped = row.first.saturating_sub(self.base);
            add_scaled(
                &mut whitened[skipped..],
                value,
                &row.values[self.base + skipped - row.first..],
            );
        }
        whitened
    }

    /// The tail's steps of back substitution. `values` covers the base and then the tail.
    pub fn solve_transposed(&self, values: &mut [f64]) {
        for (index, row) in self.rows().iter().enumerate().rev() {
            row.solve_transposed(&mut values[..=self.base + index]);
        }
    }
}

#[cfg(test)]
mod tests {
    use nalgebra::DMatrix;

    use super::*;
    use crate::random::{normal, stream};

    impl Gram for DMatrix<f64> {
        fn products(&self, coefficient: usize) -> &[f64] {
            &self.as_slice()[coefficient * self.nrows()..][..self.nrows()]
        }

        fn within(&self, first: usize, coefficient: usize) -> &[f64] {
            &self.products(coefficient)[first..=coefficient]
        }
    }

    #[test]
    fn a_factor_that_grows_and_is_reordered_solves_its_system() {
        let mut rng = stream(1, "test", 0);
        // The first ten columns do not overlap, like the levels of a group.
        let entry = |row, column| f64::from(column >= 10 || row % 10 == column) * normal(&mut rng);
        let root = DMatrix::from_fn(40, 32, entry);
        let (gram, prior) = (root.transpose() * root, [0.5; 32]);
        let (mut factor, mut tail) = (Factor::default(), Tail::default());
        factor.order.extend(0..21);
        factor.refactor(&gram, &prior);
        tail.fill(&factor, 21, &gram, &prior, 21..32);
        factor.replace_tail(&tail);
        for moved in [31, 13, 0, 25] {
            factor.move_to_end(moved);
            let mut solution = [1.0; 32];
            factor.solve(&mut solution);
            factor.solve_transposed(&mut solution);
            for (&row, own) in factor.order.iter().zip(solution) {
                let terms = factor
                    .order
                    .iter()
                    .zip(solution)
                    .map(|(&c, x)| gram[(row, c)] * x);
                assert!((terms.sum::<f64>() + 0.5 * own - 1.0).abs() < 1e-10);
            }
        }
    }
}
