//! Cosine adjustments: a series that multiplies the key, as in Distance.

use std::f64::consts::PI;

use super::key::Key;

pub const MOST_COSINES: usize = 5;
/// A series that the sampler tries may be negative. It stops here, so that its log is finite.
const LEAST: f64 = 1e-12;

/// The series 1 + sum of a_j cos(j pi r / width).
#[derive(Clone, Copy, Debug, Default)]
pub struct Cosines {
    /// By order, from 1.
    coefficients: [f64; MOST_COSINES + 1],
    width: f64,
}

impl Cosines {
    /// `coefficients` are for the orders of `key`.
    pub fn new(key: Key, coefficients: &[f64], width: f64) -> Self {
        let mut series = Self {
            width,
            ..Self::default()
        };
        for (order, &coefficient) in key.orders().zip(coefficients) {
            series.coefficients[order - 1] = coefficient;
        }
        series
    }

    /// The cosine of order 1. It stays level past the width, where it would rise again.
    pub fn first_cosine(distance: f64, width: f64) -> f64 {
        (PI * (distance / width).min(1.0)).cos()
    }

    /// The series where the cosine of order 1 is `first`.
    pub fn at(&self, first: f64) -> f64 {
        let (mut sum, mut cosines) = (1.0, (1.0, first));
        for coefficient in self.coefficients {
            sum += coefficient * cosines.1;
            cosines = (cosines.1, 2.0 * first * cosines.1 - cosines.0);
        }
        sum
    }

    /// Multiplies the key's `chances` by the series, scaled to be 1 at the camera.
    pub fn adjust(&self, chances: &mut [f64], distances: &[f64]) {
        let at_camera = self.at(1.0).max(LEAST);
        for (chance, &distance) in chances.iter_mut().zip(distances) {
            *chance *= self.at(Self::first_cosine(distance, self.width)).max(LEAST) / at_camera;
        }
    }
}
