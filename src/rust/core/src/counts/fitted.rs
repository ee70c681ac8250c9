//! What is asked of a fit's draws: counts like the real ones, and the likelihood of each site.
//!
//! Each result has a vector for each draw.

use rayon::prelude::*;

use super::{SiteCounts, SiteEffects};
use crate::math::{add_scaled, mean_of, product};
use crate::random::{poisson, stream};

/// Each unit's mean count without effects, in some draws: its exposure times all the factors.
pub struct Means<'a> {
    pub exposure: Vec<f64>,
    /// Each is a matrix of draws x columns, and the column of each unit.
    pub factors: Vec<(&'a [f64], Vec<usize>)>,
    pub draws: usize,
}

impl Means<'_> {
    fn at(&self, draw: usize) -> Vec<f64> {
        let mut means = self.exposure.clone();
        for (values, columns) in &self.factors {
            for (mean, column) in means.iter_mut().zip(columns) {
                *mean *= values[column * self.draws + draw];
            }
        }
        means
    }

    /// Over the draws.
    pub fn mean(&self) -> Vec<f64> {
        mean_of((0..self.draws).map(|draw| self.at(draw)))
    }
}

/// The count at each unit, with new effects.
pub fn simulate_counts(
    site: &[usize],
    means: &Means,
    effects: &[SiteEffects],
    seed: u64,
) -> Vec<Vec<f64>> {
    let survey = |(draw, effects): (usize, &SiteEffects)| {
        let rng = &mut stream(seed, "replicate", draw);
        let means = product(effects.draw_new(site, rng), &means.at(draw));
        means.into_iter().map(|mean| poisson(mean, rng)).collect()
    };
    effects.iter().enumerate().map(survey).collect()
}

/// The log-likelihood of each site, with its effects integrated out.
pub fn count_log_likelihood(
    site: Vec<usize>,
    counts: &[f64],
    means: &Means,
    effects: &[SiteEffects],
) -> Vec<Vec<f64>> {
    let draws = effects.par_iter().enumerate();
    let counts = SiteCounts::new(site, counts, Vec::new(), SiteEffects::default());
    let factorials = counts.log_factorials_by_site();
    let draws = draws.map_with(counts, |counts, (draw, &effects)| {
        counts.effects = effects;
        let mut by_site = counts.log_kernel_by_site(&means.at(draw));
        add_scaled(&mut by_site, -1.0, &factorials);
        by_site
    });
    draws.collect()
}
