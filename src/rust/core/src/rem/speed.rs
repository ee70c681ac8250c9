//! The mean speed of active animals, from the speeds of those that passed a camera.
//!
//! A fast animal passes more cameras, in proportion to its speed. The harmonic mean undoes that
//! (Rowcliffe et al. 2016, Remote Sensing in Ecology and Conservation 2:84-94).

use crate::counts::bootstrap_weights;
use crate::math::{dot, group_count, sum_by_group};
use crate::random::Stream;

/// For each site that measured a speed: its animals, and the sum of one over their speeds.
pub struct Speeds {
    animals: Vec<f64>,
    slowness: Vec<f64>,
}

impl Speeds {
    /// Each record's `site`, numbered from 0 without gaps, its `count` of animals and its `speed`.
    pub fn new(site: &[usize], count: &[f64], speed: &[f64]) -> Self {
        let sites = group_count(site);
        let slowness: Vec<f64> = count.iter().zip(speed).map(|(n, v)| n / v).collect();
        Self {
            animals: sum_by_group(count, site, sites),
            slowness: sum_by_group(&slowness, site, sites),
        }
    }

    /// One draw, from a Bayesian bootstrap of the sites.
    pub fn draw_mean(&self, rng: &mut Stream) -> f64 {
        let weights = bootstrap_weights(&self.animals, rng);
        dot(&weights, &self.animals) / dot(&weights, &self.slowness)
    }
}
