//! Records by time of day, simulated from the draws of the smooth model to check it against.

use nalgebra::DMatrix;
use rayon::prelude::*;

use super::curves::{DayGrid, SmoothDraw, new_tilts};
use crate::error::Result;
use crate::math::{add_scaled, dot, multiply};
use crate::monitor::Monitor;
use crate::random::{bursty_count, stream};

/// For each draw, the records of all units in each interval. Each unit has its covariates, its site
/// and the size of its bursts. It gets a new curve, and expects as many records as it had.
pub fn replicate(
    draws: &[SmoothDraw],
    (covariates, site, bursts): (&DMatrix<f64>, &[usize], &[f64]),
    [counts, effort]: [&[f64]; 2],
    seed: u64,
    monitor: &Monitor,
) -> Result<Vec<Vec<f64>>> {
    let intervals = counts.len() / site.len();
    let day = DayGrid::new(draws, vec![1.0; intervals]);
    let totals: Vec<f64> = counts.chunks(intervals).map(|x| x.iter().sum()).collect();
    let survey = |(index, draw): (usize, &SmoothDraw)| {
        let rng = &mut stream(seed, "replicate", index);
        let mut tilts = new_tilts(draw, day.waves(), covariates, site, rng);
        multiply(&mut tilts, effort);
        let levels = day.levels(draw);
        let (mut means, mut extra) = (vec![0.0; intervals], vec![0.0; intervals]);
        for (unit, exposure) in tilts.chunks(intervals).enumerate() {
            if totals[unit] > 0.0 {
                let rate = totals[unit] / dot(exposure, &levels);
                add_scaled(&mut means, rate, exposure);
                add_scaled(&mut extra, rate * (bursts[unit] - 1.0), exposure);
            }
        }
        let count = |at: usize| bursty_count(means[at] * levels[at], extra[at] / means[at], rng);
        let counts = (0..intervals).map(count).collect();
        monitor.check().map(|()| counts)
    };
    draws.par_iter().enumerate().map(survey).collect()
}
