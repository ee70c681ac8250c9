//! The prior of the species' curve. Given its scales, its parameters are independent normals.
//!
//! Its constants were chosen for the error and coverage of the activity level, on the curves of 16
//! wild populations and on random days of five kinds. The job `activity-level` scores them on other
//! days.

use std::f64::consts::TAU;

use super::shape::{FLOOR, MEAN, Shape};
use super::waves::{Weights, harmonic};

/// The mean and sd of the log of the floor, as a share of the ceiling.
pub const LOG_FLOOR: (f64, f64) = (-4.0, 1.5);
/// The same for the urge's mean, in a usual species: it lies between the floor and the ceiling.
pub const URGE_MEAN: (f64, f64) = (-3.0, 1.5);
/// With even odds, it has this sd instead. The whole day may then be at the ceiling or at the floor,
/// and so be flat. Or only a narrow peak may rise above the floor.
pub const UNUSUAL_SD: f64 = 6.0;
/// Of the gamma prior on the urge's roughness.
pub const ROUGHNESS_SHAPE: f64 = 2.0;
const LARGEST_RIPPLE_SD: f64 = 0.22;

#[derive(Clone, Copy)]
pub struct Scales {
    /// The sd of the urge's random walk, from hour to hour.
    pub roughness: f64,
    /// Uniform from -1 to 1 in the prior. Below 0 there are no ripples.
    pub ripples: f64,
    pub is_unusual: bool,
}

impl Scales {
    /// The density of the log of the roughness, whose prior has this `mean`. It includes the
    /// constant of the normal prior on the urge's mean.
    pub fn log_prior(self, mean: f64) -> f64 {
        ROUGHNESS_SHAPE * (self.roughness.ln() - self.roughness / mean) - self.urge_mean().1.ln()
    }

    /// The mean and sd of the prior on the urge's mean.
    pub fn urge_mean(self) -> (f64, f64) {
        if self.is_unusual {
            (URGE_MEAN.0, UNUSUAL_SD)
        } else {
            URGE_MEAN
        }
    }

    /// They fall off slowly with the harmonic, since a peak on a plateau lasts only a few hours.
    pub fn ripple_variances(self) -> Weights {
        let sd = (LARGEST_RIPPLE_SD * self.ripples).max(1e-6);
        Weights::from_fn(|wave, _| sd * sd * 5.0 / (4.0 + harmonic(wave).powi(2)))
    }

    /// From hour to hour the urge is a second-order random walk, and over the day it is drawn back
    /// to its mean: a Matérn process.
    pub fn urge_sd(self, wave: usize) -> f64 {
        self.roughness * (24.0 / TAU).powi(2) / 12f64.sqrt() / (1.0 + harmonic(wave).powi(2))
    }
}

/// The mean and variance of the normal prior of what the sites add to the ripples.
pub type Shift = (Weights, Weights);

#[derive(Clone)]
pub struct Prior {
    pub means: Vec<f64>,
    pub precisions: Vec<f64>,
}

impl Prior {
    pub fn new(shape: &Shape, scales: Scales, shift: &Shift) -> Self {
        let [mut means, mut variances] = [(); 2].map(|()| vec![0.0; shape.parameters()]);
        for (at, (mean, sd)) in [(FLOOR, LOG_FLOOR), (MEAN, scales.urge_mean())] {
            (means[at], variances[at]) = (mean, sd * sd);
        }
        for (wave, variance) in variances[shape.urge_weights.clone()].iter_mut().enumerate() {
            *variance = scales.urge_sd(wave).powi(2);
        }
        let of_ripples = scales.ripple_variances() + shift.1;
        means[shape.first_ripple()..].copy_from_slice(shift.0.as_slice());
        variances[shape.first_ripple()..].copy_from_slice(of_ripples.as_slice());
        let precisions = variances.into_iter().map(f64::recip).collect();
        Self { means, precisions }
    }

    /// Without its constant.
    pub fn log_density(&self, position: &[f64]) -> f64 {
        let terms = position.iter().zip(&self.means).zip(&self.precisions);
        -0.5 * (terms.map(|((x, mean), precision)| precision * (x - mean).powi(2))).sum::<f64>()
    }

    #[inline(always)]
    pub fn add_gradient(&self, position: &[f64], gradient: &mut [f64]) {
        let terms = position.iter().zip(&self.means).zip(&self.precisions);
        for (slope, ((x, mean), precision)) in gradient.iter_mut().zip(terms) {
            *slope -= precision * (x - mean);
        }
    }
}
