//! From posterior draws of overlap to an estimate and an interval.
//!
//! The rule works on the distance, one minus overlap, where independent errors add as squares.
//!
//! 1. Start from the distance between the posterior means.
//! 2. The prior draws both species towards flat, and so together. Add that *pull*: how much farther
//!    apart the unsmoothed counts are.
//! 3. Sampling error pushes them apart. Draws scatter about their means as much as the means do
//!    about the truth, so take off that *noise*: how much farther apart the draws are than their means.
//!
//! A map has no unsmoothed version, so its pull and its noise are left to cancel in the estimate.
//! The upper limit of overlap takes off that noise too, and the lower limit adds it. The limits
//! otherwise have the spread of the draws. The rule has no constant to set.

use std::f64::consts::TAU;

use statrs::distribution::{ContinuousCDF, Normal};

use crate::math::describe::{Description, describe};
use crate::math::mean;

/// One coefficient for one pair of species.
pub struct Overlap {
    pub draws: Vec<f64>,
    /// The overlap of the posterior means.
    pub of_means: f64,
    /// The mean overlap of the draws, but with any maps at their posterior means.
    pub on_mean_maps: f64,
    /// Each draw says which species is the rarer at each time or site. This is the sum of the rarer
    /// one's shares in the posterior means, less that sum in the unsmoothed counts.
    pub pull: f64,
    /// Summed over both species: the standard error of a habitat effect, times the share of draws
    /// in which selection leaves the map flat.
    pub missed: f64,
}

impl Overlap {
    /// `median` holds the corrected estimate, and `mean` the mean of the uncorrected draws.
    pub fn corrected(&self, level: f64) -> Description {
        let square = |overlap: f64| (1.0 - overlap).powi(2);
        let distance = 1.0 - self.of_means;
        let unpulled = (distance + self.pull).max(0.0);
        let noise = (square(self.on_mean_maps) - distance.powi(2)).max(0.0);
        let drawn = square(mean(&self.draws));
        let map_noise = (drawn - distance.powi(2) - noise).max(0.0);
        let centre = unpulled.powi(2) - noise;

        let draws = describe(&mut self.draws.clone(), level);
        let stretch = (unpulled / distance.max(1e-9)).max(1.0).powi(2);
        let spread = |limit: f64| stretch * (square(limit) - drawn);
        let overlap = |square: f64| 1.0 - square.clamp(0.0, 1.0).sqrt();
        let estimate = overlap(centre);
        let upper = overlap(centre - map_noise + spread(draws.upper)).max(estimate);
        let lower = overlap(centre.max(0.0) + map_noise + spread(draws.lower)).min(estimate);
        // A small effect b of a normal covariate takes b / sqrt(2 pi) off the overlap.
        let z = Normal::standard().inverse_cdf((1.0 + level) / 2.0);
        let lower = (lower - z * self.missed / TAU.sqrt()).max(0.0);
        Description {
            median: estimate,
            sd: (upper - lower) / (2.0 * z),
            lower,
            upper,
            mean: draws.mean,
        }
    }
}

/// Overlap in space and time is at most that in space. Where each species has one curve, it is also
/// at most that in `time`, and at least their product. Each is corrected alone, and may stray.
pub fn keep_within_margins(
    both: &mut Description,
    space: &Description,
    time: Option<&Description>,
) {
    let within = |own: f64, of: fn(&Description) -> f64| match time {
        Some(time) => own.max(of(space) * of(time)).min(of(space).min(of(time))),
        None => own.min(of(space)),
    };
    both.median = within(both.median, |x| x.median);
    both.upper = within(both.upper, |x| x.upper);
    both.lower = both.lower.min(both.median);
}
