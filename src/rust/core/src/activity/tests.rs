//! The smooth model's moves, against importance sampling from its prior.

use nalgebra::DMatrix;

use super::shape::Shape;
use super::shape_prior::{LOG_FLOOR, ROUGHNESS_SHAPE, Scales};
use super::waves::{WAVES, Weights, harmonic};
use super::{Covariates, Layer, Smooth, SmoothModel};
use crate::math::{dot, mean, softmax, variance};
use crate::mcmc::convergence::CentredChains;
use crate::mcmc::{Iteration, Recorder};
use crate::random::{Stream, gamma, normal, stream, uniform};

pub fn assert_mean(draws: &[f64], truth: f64, truth_error: f64) {
    let size = CentredChains::new(draws.to_vec(), draws.len() / 2).effective_size();
    let error = (variance(draws) / size + truth_error.powi(2)).sqrt();
    assert!(
        (mean(draws) - truth).abs() < 4.0 * error,
        "{} is not {truth} within {error}",
        mean(draws)
    );
}

const INTERVALS: usize = 6;
/// Two sessions at each of two sites. The first site is busy, and the last unit works half the day.
const COUNTS: [[f64; INTERVALS]; 4] = [
    [4.0, 2.0, 0.0, 0.0, 1.0, 2.0],
    [1.0, 1.0, 1.0, 0.0, 0.0, 0.0],
    [0.0, 1.0, 1.0, 0.0, 0.0, 0.0],
    [0.0, 0.0, 2.0, 0.0, 0.0, 0.0],
];
const COVARIATE: [f64; 4] = [1.0, 1.0, -0.5, -0.5];

fn effort(unit: usize, interval: usize) -> f64 {
    f64::from(unit < 3 || interval < 3)
}

/// What is recorded and then the species' curve, with the log-likelihood.
fn from_prior(shape: &Shape, rng: &mut Stream) -> (Vec<f64>, f64) {
    let sd = 0.5 * gamma(ROUGHNESS_SHAPE, rng) / ROUGHNESS_SHAPE;
    let scales = Scales {
        roughness: sd,
        ripples: 2.0 * uniform(rng) - 1.0,
        is_unusual: uniform(rng) < 0.5,
    };
    let mut parameters =
        Vec::from([LOG_FLOOR, scales.urge_mean()].map(|x| x.0 + x.1 * normal(rng)));
    parameters.extend((0..shape.urge_weights.len()).map(|x| scales.urge_sd(x) * normal(rng)));
    parameters.extend((0..WAVES).map(|x| scales.ripple_variances()[x].sqrt() * normal(rng)));
    let levels = shape.levels(&parameters);

    let effect = Weights::from_fn(|x, _| 0.4 / harmonic(x) * normal(rng));
    let sds = [(); 2].map(|()| [1.0, 2.0, 3.0, 4.0].map(|k| 0.5 / k * normal(rng).abs()));
    let mut departure = |layer: usize| Weights::from_fn(|x, _| sds[layer][x / 2] * normal(rng));
    let (sites, mut log_likelihood) = ([departure(0), departure(0)], 0.0);
    for (unit, counts) in COUNTS.iter().enumerate() {
        let weights = effect * COVARIATE[unit] + sites[unit / 2] + departure(1);
        let mean =
            |t: usize| effort(unit, t) * levels[t] * shape.waves.by_interval[t].dot(&weights).exp();
        let total: f64 = (0..INTERVALS).map(mean).sum();
        for t in (0..INTERVALS).filter(|&t| counts[t] > 0.0) {
            log_likelihood += counts[t] * (mean(t) / total).ln();
        }
    }
    let mut row = vec![sd, super::waves::night_less_day(&effect)];
    row.extend(sds.map(|sds| dot(&sds, &sds).sqrt()));
    row.extend(levels);
    (row, log_likelihood)
}

#[test]
fn the_posterior_matches_importance_sampling() {
    let layer = |name: &str, level: [usize; 4]| Layer {
        name: name.into(),
        level: level.to_vec(),
        scale: 0.5,
    };
    let model = SmoothModel {
        harmonics: 2,
        sd_scale: 0.5,
        covariates: Covariates {
            values: DMatrix::from_column_slice(4, 1, &COVARIATE),
            root: DMatrix::from_element(1, 1, 0.4),
            named: vec![(0, "x".into())],
            learns_size: false,
        },
        layers: vec![layer("site", [0, 0, 1, 1]), layer("session", [0, 1, 2, 3])],
    };
    let rng = &mut stream(1, "smooth", 0);
    let efforts = (0..4 * INTERVALS).map(|x| effort(x / INTERVALS, x % INTERVALS));
    let efforts: Vec<f64> = efforts.collect();
    let mut smooth = Smooth::new(&model, COUNTS.as_flattened(), &efforts, INTERVALS, rng);
    let (mut columns, warmup) = (vec![Vec::new(); 4 + INTERVALS], 300);
    for index in 0..warmup + 40_000 {
        smooth.update(Iteration { index, warmup }, rng);
        let mut draw = Recorder::default();
        smooth.record(&mut draw);
        if index >= warmup {
            let values = draw.values[..4].iter().chain(smooth.levels());
            columns.iter_mut().zip(values).for_each(|(x, &y)| x.push(y));
        }
    }

    let shape = Shape::new(2, INTERVALS);
    let (rows, mut weights): (Vec<_>, Vec<_>) =
        (0..600_000).map(|_| from_prior(&shape, rng)).unzip();
    softmax(&mut weights);
    for (variable, draws) in columns.iter().enumerate() {
        let truth: Vec<f64> = rows.iter().map(|row| row[variable]).collect();
        let error = (variance(draws) * dot(&weights, &weights)).sqrt();
        assert_mean(draws, dot(&weights, &truth), error);
    }
}
