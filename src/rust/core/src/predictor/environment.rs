//! Whether a place is like the surveyed sites, by Mahalanobis distance.
//!
//! With as many covariates as sites, the sample covariance makes every site look close and every
//! new place far. So the correlations are shrunk, and each site is measured with itself left out.

use std::ops::Range;

use nalgebra::{DMatrix, DMatrixView};
use rayon::prelude::*;

use super::runs;
use crate::error::{Error, Result};

/// Keeps duplicated covariates invertible.
const LEAST_SHRINKAGE: f64 = 1e-3;
const CELLS_PER_BLOCK: usize = 256;
/// Multiplying in panels of this many columns skips most of the triangle's zeros.
const PANEL: usize = 48;

pub struct Environment {
    /// An upper triangle that turns a row of scaled covariates into uncorrelated ones, by column.
    pub whitener: Vec<f64>,
    /// The distance of the most unusual site.
    pub radius: f64,
}

impl Environment {
    /// The columns of `sites` are scaled by their own means and sds.
    pub fn new(sites: &[Vec<f64>]) -> Result<Self> {
        let scaled = as_matrix(sites, 0..sites[0].len());
        let (count, size) = (scaled.nrows() as f64, scaled.ncols());
        let scatter = scaled.transpose() * &scaled;
        let shrinkage = shrinkage(&scaled, &scatter);
        let weight = (1.0 - shrinkage) / (count - 2.0).max(1.0);
        let covariance = scatter * weight + DMatrix::identity(size, size) * shrinkage;
        let inverse_root = covariance.cholesky().and_then(|root| {
            root.l()
                .solve_lower_triangular(&DMatrix::identity(size, size))
        });
        let whitener = inverse_root
            .ok_or_else(|| Error::Numerical("The covariates have no covariance matrix.".into()))?
            .transpose()
            .as_slice()
            .to_vec();
        // Leaving a site out moves the mean away from it and takes a rank-one term off the scatter.
        let stretch = count / (count - 1.0);
        let left_out = |x: f64| stretch * (x / (1.0 - weight * stretch * x)).sqrt();
        let squares = squared_distances(&scaled, &whitener);
        let radius = squares.into_iter().map(left_out).fold(0.0, f64::max);
        Ok(Self { whitener, radius })
    }

    pub fn distances(&self, cells: &[Vec<f64>]) -> Vec<f64> {
        let blocks: Vec<_> = runs(0..cells[0].len(), CELLS_PER_BLOCK).collect();
        blocks
            .into_par_iter()
            .flat_map_iter(|rows| squared_distances(&as_matrix(cells, rows), &self.whitener))
            .map(f64::sqrt)
            .collect()
    }
}

fn as_matrix(columns: &[Vec<f64>], rows: Range<usize>) -> DMatrix<f64> {
    let mut values = Vec::with_capacity(rows.len() * columns.len());
    for column in columns {
        values.extend(&column[rows.clone()]);
    }
    DMatrix::from_vec(rows.len(), columns.len(), values)
}

fn squared_distances(scaled: &DMatrix<f64>, whitener: &[f64]) -> Vec<f64> {
    let whitener = DMatrixView::from_slice(whitener, scaled.ncols(), scaled.ncols());
    let mut squares = vec![0.0; scaled.nrows()];
    for first in (0..scaled.ncols()).step_by(PANEL) {
        let end = (first + PANEL).min(scaled.ncols());
        let panel = scaled.columns_range(..end) * whitener.view_range(..end, first..end);
        for column in panel.as_slice().chunks(scaled.nrows()) {
            squares
                .iter_mut()
                .zip(column)
                .for_each(|(sum, x)| *sum += x * x);
        }
    }
    squares
}

/// The sampling variance of the correlations over their sum of squares (Schäfer and Strimmer 2005).
fn shrinkage(scaled: &DMatrix<f64>, scatter: &DMatrix<f64>) -> f64 {
    let count = scaled.nrows() as f64;
    let signal = scatter.norm_squared() - scatter.diagonal().norm_squared();
    let squares = scaled.component_mul(scaled);
    let products = squares.column_sum().norm_squared() - squares.norm_squared();
    let noise = (products - signal / count) * count / (count - 1.0);
    if signal > 0.0 {
        (noise / signal).clamp(LEAST_SHRINKAGE, 1.0)
    } else {
        1.0
    }
}
