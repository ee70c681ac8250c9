//! Gibbs steps for free activity levels and their shift.
//!
//! Dirichlet(1) levels are normalised unit exponentials. Given a gamma variable that stands in for
//! the multinomial's denominator, they are independent gammas, and integrate out of the shift.

use statrs::function::gamma::ln_gamma;

use crate::error::{Result, require};
use crate::math::{dot, mean, softmax};
use crate::mcmc::Recorder;
use crate::random::{Stream, accept, choose, gamma};

/// Piecewise-constant levels with mean 1, the first starting `shift` intervals after midnight.
pub struct Steps {
    by_step: Vec<f64>,
    shift: usize,
    shifts: usize,
    by_interval: Vec<f64>,
}

/// Sums values by observation interval into `steps` steps, the first starting at `shift`.
fn sum_by_step(values: &[f64], steps: usize, shift: usize) -> Vec<f64> {
    let mut from_shift = values[shift..].iter().chain(&values[..shift]);
    (0..steps)
        .map(|_| from_shift.by_ref().take(values.len() / steps).sum())
        .collect()
}

/// The gamma posterior of each unnormalised level under one shift.
struct Tiling {
    shift: usize,
    shapes: Vec<f64>,
    exposure: Vec<f64>,
}

impl Tiling {
    fn new(counts: &[f64], exposure: &[f64], steps: usize, shift: usize) -> Self {
        let mut shapes = sum_by_step(counts, steps, shift);
        shapes.iter_mut().for_each(|count| *count += 1.0);
        Self {
            shift,
            shapes,
            exposure: sum_by_step(exposure, steps, shift),
        }
    }

    fn posteriors(&self, rate: f64) -> impl Iterator<Item = (f64, f64)> {
        self.shapes
            .iter()
            .zip(&self.exposure)
            .map(move |(&shape, exposure)| (shape, 1.0 + rate * exposure))
    }

    fn log_evidence(&self, rate: f64) -> f64 {
        self.posteriors(rate)
            .map(|(shape, rate)| ln_gamma(shape) - shape * rate.ln())
            .sum()
    }
}

impl Steps {
    /// A flat curve of `steps` levels over a day of `intervals` observation intervals.
    pub fn new(intervals: usize, steps: usize, shifted: bool) -> Result<Self> {
        require(
            steps > 0 && intervals >= steps && intervals.is_multiple_of(steps),
            "The observation intervals must be a multiple of the activity intervals.",
        )?;
        Ok(Self {
            by_step: vec![1.0; steps],
            shift: 0,
            shifts: if shifted { intervals / steps } else { 1 },
            by_interval: vec![1.0; intervals],
        })
    }

    /// The level in each observation interval. Their mean is 1.
    pub fn levels(&self) -> &[f64] {
        &self.by_interval
    }

    /// Updates the curve, given `counts[t] ~ Poisson(levels[t] * exposure[t] * exp(s))` at s = 0.
    ///
    /// The expected total stays as it is, which where cameras run part of the day takes a new s.
    /// The caller must add that to its log rate, whose log prior at s is `log_prior_of_scale`.
    pub fn update(
        &mut self,
        counts: &[f64],
        exposure: &[f64],
        log_prior_of_scale: impl Fn(f64) -> f64,
        rng: &mut Stream,
    ) -> f64 {
        let steps = self.by_step.len();
        let tilings: Vec<Tiling> = (0..self.shifts)
            .map(|shift| Tiling::new(counts, exposure, steps, shift))
            .collect();
        let total: f64 = counts.iter().sum();
        let size = gamma(steps as f64, rng) / steps as f64;
        let expected = dot(&self.by_step, &tilings[self.shift].exposure);
        let rate = if total > 0.0 {
            gamma(total, rng) / (size * expected)
        } else {
            0.0
        };

        let tiling = draw_tiling(&tilings, rate, rng);
        let mut levels: Vec<f64> = tiling
            .posteriors(rate)
            .map(|(shape, rate)| gamma(shape, rng) / rate)
            .collect();
        let size = mean(&levels);
        levels.iter_mut().for_each(|level| *level /= size);
        let scale = if expected > 0.0 {
            (expected / dot(&levels, &tiling.exposure)).ln()
        } else {
            0.0
        };
        let log_ratio = log_prior_of_scale(scale) - log_prior_of_scale(0.0);
        if !scale.is_finite() || !accept(log_ratio, rng) {
            return 0.0;
        }
        let width = self.by_interval.len() / steps;
        for (step, &level) in self.by_interval.chunks_mut(width).zip(&levels) {
            step.fill(level);
        }
        self.by_interval.rotate_right(tiling.shift);
        (self.by_step, self.shift) = (levels, tiling.shift);
        scale
    }

    pub fn record(&self, draw: &mut Recorder) {
        draw.vector("activity", &self.by_step);
        draw.number("shift", self.shift as f64);
    }
}

/// Draws a tiling in proportion to its evidence.
fn draw_tiling<'a>(tilings: &'a [Tiling], rate: f64, rng: &mut Stream) -> &'a Tiling {
    if let [only] = tilings {
        return only;
    }
    let mut shares: Vec<f64> = tilings.iter().map(|x| x.log_evidence(rate)).collect();
    softmax(&mut shares);
    &tilings[choose(&shares, rng)]
}

#[cfg(test)]
#[path = "steps_tests.rs"]
mod tests;
