//! The steps' moves against their prior and against importance sampling.

use super::*;
use crate::activity::tests::assert_mean;
use crate::math::{normalise, softmax, variance};
use crate::random::exponential;
use crate::random::{normal, stream, uniform};

/// Columns of draws: what the model records, then the log rate, whose prior has sd `rate_sd`.
fn sample(
    steps: usize,
    counts: &[f64],
    exposure: &[f64],
    rate_sd: f64,
    draws: usize,
) -> Vec<Vec<f64>> {
    let rng = &mut stream(1, "activity test", 0);
    let mut model = Steps::new(counts.len(), steps, true).unwrap();
    let (mut columns, mut rate, warmup) = (vec![Vec::new(); steps + 2], 0.0_f64, 200);
    let total: f64 = counts.iter().sum();
    for index in 0..warmup + draws {
        let prior = |rate: f64| -0.5 * (rate / rate_sd).powi(2);
        let expected = dot(model.levels(), exposure);
        let density = |rate: f64| prior(rate) + total * rate - expected * rate.exp();
        let proposal = rate + 2.0 * normal(rng) / (total + 1.0).sqrt();
        if accept(density(proposal) - density(rate), rng) {
            rate = proposal;
        }
        let scaled: Vec<f64> = exposure
            .iter()
            .map(|exposure| exposure * rate.exp())
            .collect();
        rate += model.update(counts, &scaled, |s| prior(rate + s), rng);
        let mut draw = Recorder::default();
        model.record(&mut draw);
        draw.number("rate", rate);
        if index >= warmup {
            columns
                .iter_mut()
                .zip(draw.values)
                .for_each(|(column, value)| column.push(value));
        }
    }
    columns
}

/// The levels and the shift.
fn from_prior(steps: usize, rng: &mut Stream) -> Vec<f64> {
    let mut shares: Vec<f64> = (0..steps).map(|_| exponential(rng)).collect();
    normalise(&mut shares);
    let levels = shares.iter().map(|share| share * steps as f64);
    levels.chain([(2.0 * uniform(rng)).floor()]).collect()
}

#[test]
fn without_data_the_steps_follow_their_prior() {
    let columns = sample(24, &[0.0; 48], &[0.0; 48], 1.0, 20_000);
    let squares: Vec<f64> = columns[0].iter().map(|x| x * x).collect();
    assert_mean(&squares, 48.0 / 25.0, 0.0);
    assert_mean(&columns[24], 0.5, 0.0);
}

#[test]
fn part_day_posteriors_match_importance_sampling() {
    let counts = [0.0, 0.0, 0.0, 1.0, 4.0, 2.0, 0.0, 1.0, 0.0, 0.0, 0.0, 0.0];
    let exposure = [0.0, 0.0, 0.0, 0.5, 1.0, 1.0, 1.0, 2.0, 1.0, 0.0, 0.0, 0.0];
    let rng = &mut stream(3, "importance", 0);
    let (mut rows, mut weights) = (Vec::new(), Vec::new());
    for _ in 0..300_000 {
        let (mut row, rate) = (from_prior(6, rng), 0.5 * normal(rng));
        let term = |t: usize| {
            let mean = rate.exp() * row[(t + 12 - row[6] as usize) % 12 / 2];
            counts[t] * mean.max(1e-300).ln() - mean * exposure[t]
        };
        weights.push((0..12).map(term).sum());
        row.push(rate);
        rows.push(row);
    }
    softmax(&mut weights);
    let columns = sample(6, &counts, &exposure, 0.5, 40_000);
    for (variable, draws) in columns.iter().enumerate() {
        let truth: Vec<f64> = rows.iter().map(|row| row[variable]).collect();
        let error = (variance(draws) * dot(&weights, &weights)).sqrt();
        assert_mean(draws, dot(&weights, &truth), error);
    }
}
