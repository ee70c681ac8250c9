//! The likelihood of the units' waves. A unit's records are multinomial over its working hours, so
//! how busy it is says nothing of the time of day.

use super::waves::{Square, Waves, Weights};
use crate::math::vector::vectorised;
use crate::math::{add_scaled, multiply, product};

/// What one unit's likelihood needs of its records.
#[derive(Clone, Copy, Default)]
pub(super) struct Records {
    pub count: f64,
    /// Of each wave, over the records.
    pub sums: Weights,
}

/// A unit's curve at some weights.
#[derive(Clone)]
pub(super) struct UnitCurve {
    pub weights: Weights,
    /// Effort times the factor by which the weights multiply the species' curve, by interval.
    pub exposure: Vec<f64>,
    /// That exposure times the species' curve; its sum; and each wave's mean under it.
    pub rates: Vec<f64>,
    pub expected: f64,
    pub means: Weights,
}

impl UnitCurve {
    pub fn blank(intervals: usize) -> Self {
        Self {
            weights: Weights::zeros(),
            exposure: vec![0.0; intervals],
            rates: vec![0.0; intervals],
            expected: 1.0,
            means: Weights::zeros(),
        }
    }

    pub fn set(&mut self, weights: Weights, waves: &Waves, effort: &[f64], levels: &[f64]) {
        waves.tilt(&weights, &mut self.exposure);
        let (expected, sums) = vectorised(
            #[inline(always)]
            || {
                multiply(&mut self.exposure, effort);
                self.rates.copy_from_slice(&self.exposure);
                multiply(&mut self.rates, levels);
                waves.moments(&self.rates)
            },
        );
        (self.weights, self.expected, self.means) = (weights, expected, sums * expected.recip());
    }

    pub fn score(&self, records: &Records) -> Weights {
        records.sums - self.means * records.count
    }

    /// The log-likelihood here, less that at `other`.
    pub fn gain_over(&self, other: &Self, records: &Records) -> f64 {
        records.sums.dot(&(self.weights - other.weights))
            - records.count * (self.expected / other.expected).ln()
    }
}

/// The mean information that a record holds about its unit's weights.
pub(super) fn record_information<'a>(
    units: impl Iterator<Item = (&'a UnitCurve, &'a Records)>,
    waves: &Waves,
    levels: &[f64],
) -> Square {
    let (mut exposure, mut between) = (vec![0.0; levels.len()], Square::zeros());
    let mut total = f64::MIN_POSITIVE;
    for (unit, Records { count, .. }) in units {
        add_scaled(&mut exposure, count / unit.expected, &unit.exposure);
        between += unit.means * *count * unit.means.transpose();
        total += count;
    }
    (waves.products(&product(exposure, levels)) - between) / total
}

/// The units that have records, with their curves as they are and as a move proposes them.
pub(super) struct Units {
    pub waves: Waves,
    pub effort: Vec<Vec<f64>>,
    pub records: Vec<Records>,
    /// The species' curve.
    pub levels: Vec<f64>,
    pub current: Vec<UnitCurve>,
    pub proposed: Vec<UnitCurve>,
}

impl Units {
    pub fn new(effort: Vec<Vec<f64>>, intervals: usize) -> Self {
        let blank = vec![UnitCurve::blank(intervals); effort.len()];
        Self {
            waves: Waves::new(intervals),
            records: vec![Records::default(); effort.len()],
            levels: vec![1.0; intervals],
            proposed: blank.clone(),
            current: blank,
            effort,
        }
    }

    pub fn score(&self, unit: usize) -> Weights {
        self.current[unit].score(&self.records[unit])
    }

    pub fn proposed_score(&self, unit: usize) -> Weights {
        self.proposed[unit].score(&self.records[unit])
    }

    /// The gain in log-likelihood if `step` is added to a unit's weights.
    pub fn propose(&mut self, unit: usize, step: &Weights) -> f64 {
        let (current, proposed) = (&self.current[unit], &mut self.proposed[unit]);
        let weights = current.weights + step;
        proposed.set(weights, &self.waves, &self.effort[unit], &self.levels);
        proposed.gain_over(current, &self.records[unit])
    }

    pub fn accept(&mut self, unit: usize) {
        std::mem::swap(&mut self.current[unit], &mut self.proposed[unit]);
    }

    pub fn accept_all(&mut self) {
        std::mem::swap(&mut self.current, &mut self.proposed);
    }

    /// Brings the curves into line with the species' curve, and adds `shift` to their weights.
    pub fn refresh(&mut self, shift: &Weights) {
        for (unit, effort) in self.current.iter_mut().zip(&self.effort) {
            unit.set(unit.weights + shift, &self.waves, effort, &self.levels);
        }
    }
}
