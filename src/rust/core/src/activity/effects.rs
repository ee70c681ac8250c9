//! What the covariates add to the weights of the waves.

use nalgebra::{DMatrix, DVector};

use super::covariates::Covariates;
use super::langevin::Langevin;
use super::units::Units;
use super::waves::{Square, WAVES, Weights, effects_by_column, harmonic, night_less_day};
use crate::mcmc::Recorder;
use crate::mcmc::slice::log_sd_given;
use crate::random::{Stream, accept, normal};

/// A learnt size has a gamma prior with shape 1/2 and mean 1, above this.
const LEAST_SIZE: f64 = 0.01;

pub(super) struct Effects<'a> {
    covariates: &'a Covariates,
    /// Columns x units, such that the columns' `weights` are independent in the prior.
    pub columns: DMatrix<f64>,
    pub weights: Vec<Weights>,
    /// The log of what multiplies the weights' prior sds.
    log_size: f64,
    /// From warm-up: about the precision that the records give all the weights.
    information: DMatrix<f64>,
    /// The lower root of that plus the prior's, at the rounded `log_size` that is beside it.
    root: DMatrix<f64>,
    root_log_size: f64,
    langevin: Langevin,
}

fn prior_precisions(log_size: f64) -> Weights {
    Weights::from_fn(|wave, _| harmonic(wave).powi(2)) * (-2.0 * log_size).exp()
}

fn log_size_prior(log_size: f64) -> f64 {
    if log_size < LEAST_SIZE.ln() {
        return f64::NEG_INFINITY;
    }
    0.5 * (log_size - log_size.exp())
}

impl<'a> Effects<'a> {
    /// `seen` are the units that have records.
    pub fn new(covariates: &'a Covariates, seen: &[usize]) -> Self {
        let columns = (covariates.values.select_rows(seen) * &covariates.root).transpose();
        let count = WAVES * columns.nrows();
        Self {
            covariates,
            log_size: 0.0,
            information: DMatrix::zeros(count, count),
            root_log_size: f64::NAN,
            weights: vec![Weights::zeros(); columns.nrows()],
            root: DMatrix::identity(count, count),
            columns,
            langevin: Langevin::default(),
        }
    }

    /// `information` is that of one record about its unit's weights.
    pub fn adapt(&mut self, units: &Units, information: &Square) {
        let mut weighted = self.columns.clone();
        for (mut unit, records) in weighted.column_iter_mut().zip(&units.records) {
            unit *= records.count;
        }
        self.information = (weighted * self.columns.transpose()).kronecker(information);
        self.root_log_size = f64::NAN;
    }

    pub fn precisions(&self) -> Weights {
        prior_precisions(self.log_size)
    }

    /// The size is rounded, so that the root need seldom be found again.
    fn refresh_root(&mut self) {
        let log_size = (2.0 * self.log_size).round() / 2.0;
        if log_size == self.root_log_size {
            return;
        }
        let (mut precision, prior) = (self.information.clone(), prior_precisions(log_size));
        for index in 0..precision.nrows() {
            precision[(index, index)] += prior[index % WAVES];
        }
        if let Some(factor) = precision.cholesky() {
            (self.root, self.root_log_size) = (factor.unpack(), log_size);
        }
    }

    /// Of the log density, in coordinates where that is about standard normal.
    fn slope(&self, weights: &[Weights], score: impl Fn(usize) -> Weights) -> DVector<f64> {
        let prior = -self.precisions();
        let mut slopes: Vec<Weights> = weights.iter().map(|x| x.component_mul(&prior)).collect();
        for (unit, values) in self.columns.column_iter().enumerate() {
            let score = score(unit);
            (slopes.iter_mut().zip(values.as_slice())).for_each(|(slope, &x)| *slope += score * x);
        }
        let slopes = DVector::from_vec(slopes.iter().flatten().copied().collect());
        self.root.solve_lower_triangular_unchecked(&slopes)
    }

    pub fn update(&mut self, units: &mut Units, tuning: f64, rng: &mut Stream) {
        if self.weights.is_empty() {
            return;
        }
        if self.covariates.learns_size {
            self.update_size(units, rng);
        }
        self.refresh_root();
        let before = self.slope(&self.weights, |unit| units.score(unit));
        let white = before.map(|slope| self.langevin.step(slope, rng));
        let step = self.root.tr_solve_lower_triangular_unchecked(&white);
        let steps = effects_by_column(step.as_slice());
        let moved: Vec<Weights> = self.weights.iter().zip(&steps).map(|x| x.0 + x.1).collect();

        let prior = |weights| -0.5 * squares(weights, &self.precisions());
        let rise = prior(&moved) - prior(&self.weights) + self.propose(&steps, units);
        let after = self.slope(&moved, |unit| units.proposed_score(unit));
        let path = [white.as_slice(), before.as_slice(), after.as_slice()];
        if self.langevin.accepts(rise, path, tuning, rng) {
            units.accept_all();
            self.weights = moved;
        }
    }

    /// The gain in log-likelihood if `steps` are added to the weights.
    fn propose(&self, steps: &[Weights], units: &mut Units) -> f64 {
        let gains = self
            .columns
            .column_iter()
            .enumerate()
            .map(|(unit, values)| {
                let terms = steps.iter().zip(values.as_slice());
                units.propose(unit, &terms.map(|(step, &x)| step * x).sum())
            });
        gains.sum()
    }

    /// First with the weights held, which suits large effects. Then with the weights stretched in
    /// step, which suits effects that the records cannot tell from nothing.
    fn update_size(&mut self, units: &mut Units, rng: &mut Stream) {
        let sum = squares(&self.weights, &prior_precisions(0.0));
        if sum > 0.0 {
            let weights = (WAVES * self.weights.len(), sum);
            self.log_size = log_sd_given(self.log_size, weights, log_size_prior, rng);
        }
        let stretch = normal(rng);
        let steps: Vec<Weights> = self.weights.iter().map(|x| x * stretch.exp_m1()).collect();
        let prior = log_size_prior(self.log_size + stretch) - log_size_prior(self.log_size);
        if accept(prior + self.propose(&steps, units), rng) {
            units.accept_all();
            self.log_size += stretch;
            (self.weights.iter_mut().zip(&steps)).for_each(|(weights, step)| *weights += step);
        }
    }

    pub fn record(&self, draw: &mut Recorder) {
        let Covariates { root, named, .. } = self.covariates;
        let effect = |column: usize| -> Weights {
            let terms = self.weights.iter().enumerate();
            terms.map(|(at, effect)| effect * root[(column, at)]).sum()
        };
        let effects: Vec<Weights> = (0..self.weights.len()).map(effect).collect();
        if !effects.is_empty() {
            let shifts = named.iter().map(|(at, _)| night_less_day(&effects[*at]));
            draw.labelled("night_effect", named.iter().map(|x| &x.1), shifts);
            let weights: Vec<f64> = effects.iter().flatten().copied().collect();
            draw.basis_weights("activity_effects", "", &weights);
        }
    }
}

fn squares(weights: &[Weights], precisions: &Weights) -> f64 {
    let weighted = weights.iter().map(|x| x.component_mul(x).dot(precisions));
    weighted.sum()
}
