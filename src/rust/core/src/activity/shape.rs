//! The species' own curve: a smooth urge to be active, between a floor and a ceiling.
//!
//! Once all animals are active, more urge adds nothing. A curve can thus have a flat top and sharp
//! edges without ringing, and noise on a plateau does not pass for a peak. Ripples on top, of
//! a size that is learnt, let a plateau have a peak where the records show one.

use std::ops::Range;

use super::table::Table;
use super::waves::{WAVES, Waves, Weights, wave};
use crate::math::vector::{exp_in_place, vectorised};

/// A shape's parameters are the log of the floor, the urge's mean, the weights of the urge's waves,
/// and those of the ripples.
pub const FLOOR: usize = 0;
pub const MEAN: usize = 1;

pub struct Shape {
    /// Intervals x the urge's waves, and its transpose.
    pub urge: Table,
    pub urge_transposed: Table,
    /// Where their weights are among the parameters.
    pub urge_weights: Range<usize>,
    pub waves: Waves,
}

/// The log rate for an urge, and its slope: the urge itself up to -1, and 0 from 1 on.
#[inline(always)]
fn saturate(urge: f64) -> (f64, f64) {
    let slope = (0.5 - 0.5 * urge).clamp(0.0, 1.0);
    ((urge + 1.0).min(0.0) - slope * slope, slope)
}

impl Shape {
    pub fn new(harmonics: usize, intervals: usize) -> Self {
        let waves: Vec<_> = (0..2 * harmonics).map(|x| wave(x, intervals)).collect();
        Self {
            urge: Table::from_fn(intervals, waves.len(), |at, wave| waves[wave][at]),
            urge_transposed: Table::from_fn(waves.len(), intervals, |wave, at| waves[wave][at]),
            urge_weights: MEAN + 1..MEAN + 1 + waves.len(),
            waves: Waves::new(intervals),
        }
    }

    pub fn with_parameters(parameters: usize, intervals: usize) -> Self {
        Self::new((parameters - WAVES) / 2 - 1, intervals)
    }

    pub fn first_ripple(&self) -> usize {
        self.urge_weights.end
    }

    pub fn parameters(&self) -> usize {
        self.first_ripple() + WAVES
    }

    pub fn ripples(&self, parameters: &[f64]) -> Weights {
        Weights::from_column_slice(&parameters[self.first_ripple()..][..WAVES])
    }

    /// Writes the rate above the floor in each interval, and the slope of its log in the urge.
    pub fn above_floor(&self, parameters: &[f64], rates: &mut [f64], slopes: &mut [f64]) {
        vectorised(
            #[inline(always)]
            || {
                let mean = parameters[MEAN];
                (self.urge).times(&parameters[self.urge_weights.clone()], rates);
                for (rate, slope) in rates.iter_mut().zip(slopes) {
                    (*rate, *slope) = saturate(mean + *rate);
                }
            },
        );
        exp_in_place(rates);
    }

    /// The curve, with mean 1.
    pub fn levels(&self, parameters: &[f64]) -> Vec<f64> {
        let intervals = self.waves.intervals();
        let (mut levels, mut tilt) = (vec![0.0; intervals], vec![0.0; intervals]);
        self.above_floor(parameters, &mut levels, &mut tilt);
        self.waves.tilt(&self.ripples(parameters), &mut tilt);
        let floor = parameters[FLOOR].exp();
        let pairs = levels.iter_mut().zip(tilt);
        pairs.for_each(|(level, tilt)| *level = (*level + floor) * tilt);
        let mean = crate::math::mean(&levels);
        levels.iter_mut().for_each(|level| *level /= mean);
        levels
    }
}
