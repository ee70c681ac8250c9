//! How well each draw foretells the times of day at a site that it has not seen.
//!
//! The site's departures are integrated out by Laplace's method, about one point for all draws.

use nalgebra::DMatrix;
use rayon::prelude::*;

use super::curves::{DayGrid, SmoothDraw};
use super::units::{Records, UnitCurve, record_information};
use super::waves::{Square, Weights, by_wave};
use crate::error::{Result, require_memory};
use crate::math::{dot, group_count, mean_of};
use crate::monitor::Monitor;

/// `value + slope · x − x' curvature x / 2`
#[derive(Default)]
struct Quadratic {
    value: f64,
    slope: Weights,
    curvature: Square,
}

impl Quadratic {
    /// The same function, of x less `origin`.
    fn from(self, origin: &Weights) -> Self {
        let pull = self.curvature * origin;
        Self {
            value: self.value + origin.dot(&(self.slope - pull / 2.0)),
            slope: self.slope - pull,
            ..self
        }
    }

    /// The log of its exponential's mean, when normal noise with these variances is added to x.
    fn blurred(self, variances: &Weights) -> Self {
        if variances.sum() == 0.0 {
            return self;
        }
        let root = Square::from_diagonal(&variances.map(f64::sqrt));
        let Some(factor) = (Square::identity() + root * self.curvature * root).cholesky() else {
            return self;
        };
        let lower = factor.l_dirty();
        let slope = lower.solve_lower_triangular_unchecked(&(root * self.slope));
        let curvature = lower.solve_lower_triangular_unchecked(&(root * self.curvature));
        Self {
            value: self.value + slope.norm_squared() / 2.0 - lower.diagonal().product().ln(),
            slope: self.slope - curvature.tr_mul(&slope),
            curvature: self.curvature - curvature.tr_mul(&curvature),
        }
    }
}

/// A unit with records.
struct Unit<'a> {
    row: usize,
    counts: &'a [f64],
    effort: &'a [f64],
    records: Records,
    curve: UnitCurve,
    curvature: Square,
}

impl Unit<'_> {
    /// Moves to the likeliest weights under a normal prior.
    fn settle(&mut self, day: &DayGrid, levels: &[f64], mean: Weights, variances: Weights) {
        let prior = Square::from_diagonal(&variances.map(|x| x.max(1e-12).recip()));
        let mut weights = mean;
        for _ in 0..30 {
            self.curve.set(weights, day.waves(), self.effort, levels);
            let own = [(&self.curve, &self.records)].into_iter();
            self.curvature = record_information(own, day.waves(), levels) * self.records.count;
            let slope = self.curve.score(&self.records) - prior * (weights - mean);
            let factor = (self.curvature + prior).cholesky();
            let step = factor.map_or(Weights::zeros(), |factor| factor.solve(&slope));
            if step.norm() < 1e-4 {
                break;
            }
            weights += step / step.norm().max(1.0);
        }
    }

    /// The log-likelihood, as a function of the weights less `origin`.
    fn about(&mut self, origin: Weights, day: &DayGrid, levels: &[f64], logs: &[f64]) -> Quadratic {
        let weights = self.curve.weights;
        self.curve.set(weights, day.waves(), self.effort, levels);
        let Records { count, sums } = self.records;
        let here = Quadratic {
            value: dot(self.counts, logs) + sums.dot(&weights) - count * self.curve.expected.ln(),
            slope: self.curve.score(&self.records),
            curvature: self.curvature,
        };
        here.from(&(origin - weights))
    }
}

/// Draws x sites: the log of the chance of each record's interval, given its unit, summed. `counts`
/// and `effort` hold one unit after another.
pub fn log_likelihood(
    draws: &[SmoothDraw],
    covariates: &DMatrix<f64>,
    site: &[usize],
    [counts, effort]: [&[f64]; 2],
    monitor: &Monitor,
) -> Result<Vec<f64>> {
    let intervals = counts.len() / site.len();
    let day = DayGrid::new(draws, vec![1.0; intervals]);
    let levels: Vec<Vec<f64>> = draws.iter().map(|draw| day.levels(draw)).collect();
    let log = |levels: &Vec<f64>| levels.iter().map(|x| x.ln()).collect();
    let logs: Vec<Vec<f64>> = levels.iter().map(log).collect();
    let share = (draws.len() as f64).recip();
    let usual = mean_of(levels.iter());
    let variances = draws.iter().map(SmoothDraw::variances).sum::<Weights>() * share;

    let of_site = |own: usize| {
        let (mut units, mut constant) = (Vec::new(), 0.0);
        for row in (0..site.len()).filter(|&row| site[row] == own) {
            let [counts, effort] = [counts, effort].map(|x| &x[row * intervals..][..intervals]);
            let (count, sums) = day.waves().moments(counts);
            if count > 0.0 {
                let seen = counts.iter().zip(effort).filter(|x| *x.0 > 0.0);
                constant += seen.map(|(count, effort)| count * effort.ln()).sum::<f64>();
                let mut unit = Unit {
                    row,
                    counts,
                    effort,
                    records: Records { count, sums },
                    curve: UnitCurve::blank(intervals),
                    curvature: Square::zeros(),
                };
                let mean: Weights = draws.iter().map(|x| x.weights(covariates, row)).sum();
                unit.settle(&day, &usual, mean * share, variances);
                units.push(unit);
            }
        }
        let mut at = |(index, draw): (usize, &SmoothDraw)| {
            let mut sum = Quadratic::default();
            for unit in &mut units {
                let origin = draw.weights(covariates, unit.row);
                let own = unit.about(origin, &day, &levels[index], &logs[index]);
                let own = own.blurred(&by_wave(&draw.passing));
                sum.value += own.value;
                sum.slope += own.slope;
                sum.curvature += own.curvature;
            }
            constant + sum.blurred(&by_wave(&draw.lasting)).value
        };
        let values: Vec<f64> = draws.iter().enumerate().map(&mut at).collect();
        monitor.check().map(|()| values)
    };
    let sites = group_count(site);
    require_memory(draws.len() * sites)?;
    let by_site: Result<Vec<_>> = (0..sites).into_par_iter().map(of_site).collect();
    Ok(by_site?.concat())
}
