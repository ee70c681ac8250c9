//! What is asked of the draws of a curve that all sites share. Each draw has a value by interval.

use super::tally::Tally;
use crate::error::{Result, require_memory};
use crate::math::{dot, normalise, product, total};
use crate::random::{bursty_count, stream};

/// For each draw, the records that each interval expects, and those of a simulated survey. They
/// come in bursts that account for the design effect.
pub fn replicate_shared(curves: &[Vec<f64>], tally: &Tally, seed: u64) -> [Vec<Vec<f64>>; 2] {
    let (records, extra) = (tally.records(), tally.design_effect() - 1.0);
    let survey = |(draw, curve): (usize, &Vec<f64>)| {
        let (mut means, rng) = (
            product(curve.clone(), &tally.exposure),
            &mut stream(seed, "replicate", draw),
        );
        normalise(&mut means);
        means.iter_mut().for_each(|share| *share *= records);
        let counts = means
            .iter()
            .map(|&mean| bursty_count(mean, extra, rng))
            .collect();
        (means, counts)
    };
    let (means, counts) = curves.iter().enumerate().map(survey).unzip();
    [means, counts]
}

/// Draws x sites: the log of the chance of each record's interval, summed. `counts` and `effort`
/// hold one site after another.
pub fn shared_log_likelihood(
    curves: &[Vec<f64>],
    [counts, effort]: [&[f64]; 2],
) -> Result<Vec<f64>> {
    let intervals = curves[0].len();
    require_memory(curves.len() * counts.len() / intervals)?;
    let logs =
        |x: &[f64]| -> Vec<f64> { x.iter().map(|x| x.max(f64::MIN_POSITIVE).ln()).collect() };
    let log_curves: Vec<Vec<f64>> = curves.iter().map(|curve| logs(curve)).collect();
    let sites = counts.chunks(intervals).zip(effort.chunks(intervals));
    let values = sites.flat_map(|(counts, effort)| {
        let (constant, records) = (dot(counts, &logs(effort)), total(counts));
        (curves.iter().zip(&log_curves)).map(move |(curve, logs)| {
            constant + dot(counts, logs) - records * dot(curve, effort).ln()
        })
    });
    Ok(values.collect())
}
