//! Small matrices, laid out so that their products are SIMD code at any size.
//!
//! The sampler takes some hundred such products in a step. Call them within `vectorised`.

use crate::math::vector::{BLOCK_LANES, LaneBlock};

/// Each column is a whole number of blocks, and ends in zeros.
#[derive(Clone)]
pub struct Table {
    blocks: Vec<LaneBlock>,
    /// Blocks in a column.
    height: usize,
}

#[inline(always)]
fn add_block(sums: &mut LaneBlock, scale: f64, block: &LaneBlock) {
    for lane in 0..BLOCK_LANES {
        sums[lane] += scale * block[lane];
    }
}

impl Table {
    pub fn from_fn(rows: usize, columns: usize, value: impl Fn(usize, usize) -> f64) -> Self {
        let height = rows.div_ceil(BLOCK_LANES);
        let mut table = Self {
            blocks: vec![[0.0; BLOCK_LANES]; height * columns],
            height,
        };
        for column in 0..columns {
            let own = table.column_mut(column)[..rows].iter_mut().enumerate();
            own.for_each(|(row, x)| *x = value(row, column));
        }
        table
    }

    #[inline(always)]
    pub fn column(&self, column: usize) -> &[f64] {
        self.blocks[column * self.height..][..self.height].as_flattened()
    }

    #[inline(always)]
    pub fn column_mut(&mut self, column: usize) -> &mut [f64] {
        self.blocks[column * self.height..][..self.height].as_flattened_mut()
    }

    #[inline(always)]
    fn block_times(&self, block: usize, weights: &[f64]) -> LaneBlock {
        let mut sums = [0.0; BLOCK_LANES];
        for (column, &weight) in weights.iter().enumerate() {
            add_block(
                &mut sums,
                weight,
                &self.blocks[column * self.height + block],
            );
        }
        sums
    }

    /// Writes the sum of the columns, each times its weight.
    #[inline(always)]
    pub fn times(&self, weights: &[f64], result: &mut [f64]) {
        let (whole, rest) = result.as_chunks_mut::<BLOCK_LANES>();
        for (block, sums) in whole.iter_mut().enumerate() {
            *sums = self.block_times(block, weights);
        }
        if !rest.is_empty() {
            rest.copy_from_slice(&self.block_times(whole.len(), weights)[..rest.len()]);
        }
    }

    /// Replaces a precision matrix by its inverse, by Gauss-Jordan elimination. On the way, turns
    /// standard `normals` into a draw whose covariance is that precision matrix.
    #[inline(always)]
    pub fn invert(&mut self, normals: &mut [f64]) {
        let (size, mut pivot) = (normals.len(), vec![[0.0; BLOCK_LANES]; self.height]);
        let mut draw = vec![0.0; size];
        for at in 0..size {
            pivot.as_flattened_mut().copy_from_slice(self.column(at));
            let scale = pivot.as_flattened()[at].recip();
            // From the diagonal down, this is a multiple of a column of the Cholesky factor.
            let weight = normals[at] * scale.sqrt();
            crate::math::add_scaled(&mut draw[at..], weight, &pivot.as_flattened()[at..]);
            self.column_mut(at).fill(0.0);
            self.column_mut(at)[at] = 1.0;
            for column in self.blocks.chunks_mut(self.height) {
                let share = column.as_flattened()[at] * scale;
                for (block, pivot) in column.iter_mut().zip(&pivot) {
                    add_block(block, -share, pivot);
                }
                column.as_flattened_mut()[at] = share;
            }
        }
        normals.copy_from_slice(&draw);
    }
}

#[cfg(test)]
mod tests {
    use nalgebra::{DMatrix, DVector};

    use super::*;

    #[test]
    fn it_inverts_and_draws_as_a_cholesky_factor_does() {
        let size = 30;
        let root = DMatrix::from_fn(size, size, |i, j| ((i * i + 7 * j * i + j) as f64).sin());
        let matrix = &root * root.transpose() + DMatrix::identity(size, size);
        let factor = matrix.clone().cholesky().unwrap();
        let values = DVector::from_fn(size, |i, _| (i as f64).cos());

        let mut table = Table::from_fn(size, size, |i, j| matrix[(i, j)]);
        let (mut draw, mut solution) = (values.clone(), values.clone());
        table.invert(draw.as_mut_slice());
        table.times(values.as_slice(), solution.as_mut_slice());
        assert!((draw - factor.l() * &values).norm() < 1e-9);
        assert!((solution - factor.solve(&values)).norm() < 1e-9);
    }
}
