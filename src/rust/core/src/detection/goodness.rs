//! Whether the distances follow the fitted model, with sites as the replicates.
//!
//! A site's residuals are its records in each band of distance, less those expected. If the model
//! is right they are as likely to be negative as positive, however long animals linger. So surveys
//! are replicated by giving each site's residuals a random sign, and taking away the part that
//! fitting the model again could absorb. Each key is tested apart: a blend of two keys can follow
//! distances that neither of them does.

use nalgebra::{DMatrix, DVector};

use super::DetectionModel;
use super::distances::{Detection, Distances};
use crate::error::Result;
use crate::math::{add_scaled, group_count};
use crate::monitor::Monitor;
use crate::random::{Stream, stream, uniform};

const REPLICATES: usize = 1000;
/// A key with fewer draws says too little about how its curve can move.
const LEAST_DRAWS: usize = 10;
/// The least share of a residual that a fit must absorb, to count as able to move that way.
const LEAST_ABSORBED: f64 = 0.05;

/// How the cells are pooled for the test.
pub struct Bands {
    pub of_cell: Vec<usize>,
    /// How many of the first bands are near the camera.
    pub near: usize,
}

/// Each p-value is the mean over the keys, by their shares of the draws.
#[derive(Default)]
pub struct Goodness {
    /// By band, for records of one animal and then for those of several.
    pub observed: Vec<f64>,
    pub expected: Vec<f64>,
    pub replicated: Vec<Vec<f64>>,
    /// Of whichever is more extreme: the misfit over all bands, or that near the camera.
    pub p_value: f64,
    /// Of the misfit near the camera alone.
    pub near_p_value: f64,
    /// Of the misfit of records of several animals.
    pub groups_p_value: f64,
}

pub fn goodness_of_fit(
    model: &DetectionModel,
    draws: &[Detection],
    bands: &Bands,
    design_effect: f64,
    seed: u64,
    monitor: &Monitor,
) -> Result<Goodness> {
    let mut by_key: Vec<Vec<&Detection>> = Vec::new();
    for draw in draws {
        match (by_key.iter_mut()).find(|own| own[0].curve.key == draw.curve.key) {
            Some(own) => own.push(draw),
            None => by_key.push(vec![draw]),
        }
    }
    let most = by_key.iter().map(Vec::len).max().unwrap_or(0);
    by_key.retain(|own| own.len() >= LEAST_DRAWS.min(most));
    let used: usize = by_key.iter().map(Vec::len).sum();
    let (rng, mut all) = (&mut stream(seed, "distance check", 0), Goodness::default());
    for own in by_key {
        let share = own.len() as f64 / used as f64;
        let fit = KeyFit::new(model, &own, bands, monitor)?;
        let surveys = fit.surveys(design_effect, rng);
        let [p_value, near, groups] = fit.p_values(&surveys, bands.near);
        all.p_value += share * p_value;
        all.near_p_value += share * near;
        all.groups_p_value += share * groups;
        let observed = &fit.expected + fit.residuals.column_sum();
        for (sum, part) in [
            (&mut all.observed, &observed),
            (&mut all.expected, &fit.expected),
        ] {
            sum.resize(part.len(), 0.0);
            add_scaled(sum, share, part.as_slice());
        }
        // The part that was taken away is put back, so that the plot is of the records as they are.
        let centre = observed - surveys.column(0);
        let shown =
            (surveys.column_iter().skip(1)).take((share * REPLICATES as f64).ceil() as usize);
        all.replicated.extend(
            shown.map(|residuals| (&centre + residuals).iter().map(|x| x.max(0.0)).collect()),
        );
    }
    Ok(all)
}

/// Means over the draws of one key. Rows are as in [`Goodness::observed`].
struct KeyFit {
    expected: DVector<f64>,
    /// A column for each site.
    residuals: DMatrix<f64>,
    /// A column for each draw: the residuals of the whole survey, less their mean.
    movements: DMatrix<f64>,
}

impl KeyFit {
    fn new(
        model: &DetectionModel,
        draws: &[&Detection],
        bands: &Bands,
        monitor: &Monitor,
    ) -> Result<Self> {
        let rows = 2 * group_count(&bands.of_cell);
        let mut fit = Self {
            expected: DVector::zeros(rows),
            residuals: DMatrix::zeros(rows, model.sites),
            movements: DMatrix::zeros(rows, draws.len()),
        };
        for (index, draw) in draws.iter().enumerate() {
            monitor.check()?;
            let distances = Distances::new(model, &draw.herds);
            let [observed, expected] = distances.by_band(draw.curve, &draw.offsets, &bands.of_cell);
            let residuals = observed - &expected;
            fit.expected += expected.column_sum() / draws.len() as f64;
            fit.movements.set_column(index, &residuals.column_sum());
            fit.residuals += residuals / draws.len() as f64;
        }
        let mean = fit.residuals.column_sum();
        fit.movements
            .column_iter_mut()
            .for_each(|mut draw| draw -= &mean);
        Ok(fit)
    }

    /// The residuals of the survey itself and then of each replicate, a column for each, without
    /// any part that the model's parameters could take up.
    ///
    /// On the scale of the data's own noise, the posterior variance along a direction is the share
    /// of a residual that the fit absorbs there. A direction with any real share is left out whole:
    /// what remains along it shows only the pull of the priors, or of the counts of a herd.
    fn surveys(&self, design_effect: f64, rng: &mut Stream) -> DMatrix<f64> {
        let noise = (self.expected).map(|expected| (variance(expected) * design_effect).sqrt());
        let standardise = DMatrix::from_diagonal(&noise.map(f64::recip));
        let (movements, draws) = (
            &standardise * &self.movements,
            self.movements.ncols() as f64,
        );
        let eigen = (&movements * movements.transpose() / draws).symmetric_eigen();
        let signs = DMatrix::from_fn(self.residuals.ncols(), 1 + REPLICATES, |_, survey| {
            if survey == 0 || uniform(rng) < 0.5 {
                1.0
            } else {
                -1.0
            }
        });
        let mut along = eigen.eigenvectors.transpose() * standardise * (&self.residuals * signs);
        for (mut direction, &absorbed) in along.row_iter_mut().zip(eigen.eigenvalues.iter()) {
            if absorbed > LEAST_ABSORBED {
                direction.fill(0.0);
            }
        }
        // Where nothing is left to test, rounding errors must not decide.
        along.apply(|x| *x = (*x * 1e6).round() / 1e6);
        DMatrix::from_diagonal(&noise) * eigen.eigenvectors * along
    }

    /// In the order of the fields of [`Goodness`].
    fn p_values(&self, surveys: &DMatrix<f64>, near_bands: usize) -> [f64; 3] {
        let bands = self.expected.len() / 2;
        let all = surveys.rows(0, bands) + surveys.rows(bands, bands);
        let expected = self.expected.rows(0, bands) + self.expected.rows(bands, bands);
        let shape = tail_shares(&pearson(&all, expected.as_slice()));
        let near = tail_shares(all.rows(0, near_bands).row_sum().abs().as_slice());
        let groups = surveys.rows(bands, bands).into();
        let groups = tail_shares(&pearson(&groups, &self.expected.as_slice()[bands..]));
        let worse: Vec<f64> = shape.iter().zip(&near).map(|(a, b)| -a.min(*b)).collect();
        [tail_shares(&worse)[0], near[0], groups[0]]
    }
}

/// The Poisson variance, with half a record more so that a band with none expected does not rule.
fn variance(expected: f64) -> f64 {
    expected + 0.5
}

/// Pearson's statistic for each column of `residuals`.
fn pearson(residuals: &DMatrix<f64>, expected: &[f64]) -> Vec<f64> {
    let term = |(residual, &expected): (&f64, &f64)| residual * residual / variance(expected);
    (residuals.column_iter())
        .map(|survey| survey.iter().zip(expected).map(term).sum())
        .collect()
}

/// For each of `values`, the share of them that are at least as large.
fn tail_shares(values: &[f64]) -> Vec<f64> {
    let mut sorted = values.to_vec();
    sorted.sort_by(f64::total_cmp);
    let below = |value: &f64| sorted.partition_point(|other| other < value);
    (values.iter())
        .map(|value| 1.0 - below(value) as f64 / values.len() as f64)
        .collect()
}
