//! The waves by which a place's curve departs from the species': the day's first four harmonics.

use std::f64::consts::{PI, TAU};

use nalgebra::{SMatrix, SVector};

use super::table::Table;
use crate::math::dot;
use crate::math::total;
use crate::math::vector::{exp_in_place, vectorised};
use crate::random::{Stream, normal};

pub const HARMONICS: usize = 4;
pub const WAVES: usize = 2 * HARMONICS;

/// A weight for the cosine and then the sine of each harmonic.
pub type Weights = SVector<f64, WAVES>;
pub type Square = SMatrix<f64, WAVES, WAVES>;

/// Which harmonic a wave is of, counted from 1.
pub fn harmonic(wave: usize) -> f64 {
    (wave / 2 + 1) as f64
}

/// A wave at the middle of each of a day's `intervals`.
pub fn wave(wave: usize, intervals: usize) -> Vec<f64> {
    let angle = |interval: usize| TAU * harmonic(wave) * (interval as f64 + 0.5) / intervals as f64;
    let height = if wave.is_multiple_of(2) {
        f64::cos
    } else {
        f64::sin
    };
    (0..intervals).map(angle).map(height).collect()
}

/// Repeats each harmonic's value for its two waves.
pub fn by_wave(by_harmonic: &[f64]) -> Weights {
    Weights::from_fn(|wave, _| by_harmonic[wave / 2])
}

/// The sum of each harmonic's two waves.
pub fn by_harmonic(by_wave: &Weights) -> [f64; HARMONICS] {
    std::array::from_fn(|k| by_wave[2 * k] + by_wave[2 * k + 1])
}

pub fn normal_weights(rng: &mut Stream) -> Weights {
    Weights::from_fn(|_, _| normal(rng))
}

/// The waves' mean from 18:00 to 06:00, less their mean from 06:00 to 18:00.
pub fn night_less_day(weights: &Weights) -> f64 {
    4.0 / PI * (weights[0] - weights[4] / 3.0)
}

pub struct Waves {
    by_wave: Table,
    pub by_interval: Vec<Weights>,
}

impl Waves {
    pub fn new(intervals: usize) -> Self {
        let waves: Vec<Vec<f64>> = (0..WAVES).map(|index| wave(index, intervals)).collect();
        let at = |interval: usize| Weights::from_fn(|wave, _| waves[wave][interval]);
        Self {
            by_interval: (0..intervals).map(at).collect(),
            by_wave: Table::from_fn(intervals, WAVES, |at, wave| waves[wave][at]),
        }
    }

    pub fn intervals(&self) -> usize {
        self.by_interval.len()
    }

    /// The factor by which these weights multiply the curve in each interval.
    pub fn tilt(&self, weights: &Weights, result: &mut [f64]) {
        vectorised(
            #[inline(always)]
            || self.by_wave.times(&weights.data.0[0], result),
        );
        exp_in_place(result);
    }

    /// The sum of `values`, and that of each wave times them.
    #[inline(always)]
    pub fn moments(&self, values: &[f64]) -> (f64, Weights) {
        let mut sums = Weights::zeros();
        for (wave, sum) in sums.iter_mut().enumerate() {
            *sum = dot(self.by_wave.column(wave), values);
        }
        (total(values), sums)
    }

    /// The sum of each pair of waves times `values`.
    pub fn products(&self, values: &[f64]) -> Square {
        let terms = self.by_interval.iter().zip(values);
        terms.map(|(x, &value)| x * value * x.transpose()).sum()
    }
}

/// Splits the effects of a draw by column.
pub fn effects_by_column(weights: &[f64]) -> Vec<Weights> {
    let columns = weights.chunks(WAVES);
    columns.map(Weights::from_column_slice).collect()
}
