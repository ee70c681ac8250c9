//! The sampler against answers that are known exactly.

use nalgebra::{DMatrix, DVector};

use super::*;
use crate::math::{mean, softmax, variance};
use crate::mcmc::{Iteration, Recorder};
use crate::predictor::{Basis, Term, TermPrior};
use crate::random::{normal, stream};

const ROWS: usize = 30;
const WARMUP: usize = 300;
const INTERCEPT: Intercept = Intercept::Normal { mean: 0.5, sd: 2.0 };

/// Normal data. It misstates its information, so that the exact corrections have work to do.
struct Normal {
    data: Vec<f64>,
    precision: f64,
}

impl Response for Normal {
    fn log_likelihood(&self, eta: &[f64]) -> f64 {
        let squares = eta.iter().zip(&self.data).map(|(eta, y)| (y - eta).powi(2));
        -0.5 * self.precision * squares.sum::<f64>()
    }

    fn curvature(&self, eta: &[f64], score: &mut [f64], information: &mut [f64]) {
        for row in 0..eta.len() {
            score[row] = self.precision * (self.data[row] - eta[row]);
            information[row] = self.precision * [0.3, 1.0, 2.5][row % 3];
        }
    }
}

/// Six columns: the first two are the same, and the third is close to them.
fn covariates() -> DMatrix<f64> {
    let mut rng = stream(1, "covariates", 0);
    let mut x = DMatrix::from_fn(ROWS, 6, |_, _| normal(&mut rng));
    for row in 0..ROWS {
        x[(row, 1)] = x[(row, 0)];
        x[(row, 2)] = x[(row, 0)] + 0.4 * x[(row, 2)];
    }
    x
}

fn term(basis: Basis) -> Term {
    Term {
        name: String::new(),
        labels: Vec::new(),
        basis,
    }
}

/// Terms of `widths` columns of the covariates.
fn lines(widths: &[usize], chance: f64) -> Vec<(Term, TermPrior)> {
    let x = covariates();
    let mut columns = x.as_slice().chunks(ROWS).map(<[f64]>::to_vec);
    let line = |&width: &usize| {
        let basis = Basis::Columns(columns.by_ref().take(width).collect());
        (
            term(basis),
            TermPrior::Selectable {
                chance: Some(chance),
                sd: 0.7,
                root: None,
            },
        )
    };
    widths.iter().map(line).collect()
}

/// Draws x the intercept and the recorded values.
fn sample(terms: Vec<(Term, TermPrior)>, response: &Normal, draws: usize) -> DMatrix<f64> {
    let mut rng = stream(2, "chain", 0);
    let design = Design::new("part", ROWS, INTERCEPT, terms);
    let mut regression = Regression::new(&design, INTERCEPT);
    let mut recorder = Recorder::default();
    for index in 0..WARMUP + draws {
        let warmup = WARMUP;
        regression.update(response, Iteration { index, warmup }, &mut rng);
        if index >= WARMUP {
            recorder.number("intercept", regression.intercept());
            regression.record(&mut recorder);
        }
    }
    DMatrix::from_row_slice(draws, recorder.values.len() / draws, &recorder.values)
}

/// Within 4.5 standard errors, which come from the means of 100 batches.
fn assert_mean(draws: &DMatrix<f64>, column: usize, transform: fn(f64) -> f64, truth: f64) {
    let values: Vec<f64> = draws
        .column(column)
        .iter()
        .copied()
        .map(transform)
        .collect();
    let batches: Vec<f64> = values.chunks(values.len() / 100).map(mean).collect();
    let (found, error) = (mean(&batches), (variance(&batches) / 100.0).sqrt());
    assert!(
        (found - truth).abs() < 4.5 * error,
        "column {column}: {found} for {truth}"
    );
    assert!(error < 0.02, "column {column} mixes slowly");
}

fn is_included(value: f64) -> f64 {
    f64::from(value != 0.0)
}

#[test]
fn without_a_likelihood_it_returns_the_prior() {
    let levels = Basis::Levels {
        level: (0..ROWS).map(|row| row % 4).collect(),
        fitted: 4,
    };
    let mut terms = lines(&[1, 1, 1, 3], 0.1);
    terms.push((term(levels), TermPrior::Scaled { scale: 1.0 }));
    let response = Normal {
        data: vec![0.0; ROWS],
        precision: 0.0,
    };
    let draws = sample(terms, &response, 100_000);
    assert_mean(&draws, 0, |x| x, 0.5);
    assert_mean(&draws, 0, |x| (x - 0.5).powi(2) / 4.0, 1.0);
    for column in 1..=6 {
        assert_mean(&draws, column, is_included, 0.1);
        assert_mean(&draws, column, |x| x * x, 0.1 * 0.49);
    }
    for sd_or_level in 7..=11 {
        assert_mean(&draws, sd_or_level, |x| x * x, 1.0);
    }
}

#[test]
fn inclusion_and_means_match_the_enumeration_of_all_models() {
    let x = covariates();
    let mut rng = stream(3, "data", 0);
    let data = DVector::from_fn(ROWS, |row, _| {
        1.0 + 0.5 * x[(row, 0)] + 0.4 * x[(row, 4)] + normal(&mut rng)
    });
    let term_of_column = [0, 1, 2, 3, 4, 4];
    let (mut weights, mut means) = (Vec::new(), Vec::new());
    for model in 0..32u32 {
        let variances =
            DVector::from_fn(6, |c, _| 0.49 * f64::from((model >> term_of_column[c]) & 1));
        let cross = DMatrix::from_diagonal(&variances) * x.transpose();
        let covariance = (&x * &cross + DMatrix::identity(ROWS, ROWS)).add_scalar(4.0);
        let root = covariance.cholesky().unwrap();
        let solved = root.solve(&data.add_scalar(-0.5));
        let fit = solved.dot(&data.add_scalar(-0.5)) + root.determinant().ln();
        weights.push(f64::from(model.count_ones()) * (0.3f64 / 0.7).ln() - 0.5 * fit);
        means.push(cross * solved);
    }
    softmax(&mut weights);

    let response = Normal {
        data: data.as_slice().to_vec(),
        precision: 1.0,
    };
    let draws = sample(lines(&[1, 1, 1, 1, 2], 0.3), &response, 100_000);
    for column in 0..6 {
        let average = |transform: fn(f64) -> f64| {
            weights
                .iter()
                .zip(&means)
                .map(|(weight, mean)| weight * transform(mean[column]))
                .sum()
        };
        assert_mean(&draws, column + 1, is_included, average(is_included));
        assert_mean(&draws, column + 1, |x| x, average(|x| x));
    }
}
