//! The counts, their exposure, and the present state of their effects.

use super::{GammaEffects, SiteEffects};
use crate::math::vector::exp_in_place;
use crate::math::{group_count, product, sum_by_group, total};

/// Unit i has a count with mean `exposure[i] * exp(eta[i])` times its effects.
#[derive(Clone)]
pub struct SiteCounts {
    pub(super) site: Vec<usize>,
    /// Whether unit i is site i.
    units_are_sites: bool,
    pub(super) counts: Vec<f64>,
    pub(super) site_totals: Vec<f64>,
    pub effects: SiteEffects,
    pub exposure: Vec<f64>,
    /// Only one of the two kinds of effect can be integrated out, so with both these are sampled.
    pub(super) lasting: LastingEffects,
}

#[derive(Clone)]
pub(super) struct LastingEffects {
    pub effects: Vec<f64>,
    /// While the predictor moves, an effect is its `held` value over 1 plus the sum of its units'
    /// means times their `pulls`.
    pub held: Vec<f64>,
    pub pulls: Vec<f64>,
}

impl LastingEffects {
    fn new(sites: usize) -> Self {
        Self {
            effects: vec![1.0; sites],
            held: Vec::new(),
            pulls: Vec::new(),
        }
    }
}

impl SiteCounts {
    /// `site` gives each unit's site, numbered from 0 without gaps.
    pub fn new(site: Vec<usize>, counts: &[f64], exposure: Vec<f64>, effects: SiteEffects) -> Self {
        let sites = group_count(&site);
        Self {
            units_are_sites: site.iter().copied().eq(0..site.len()),
            site_totals: sum_by_group(counts, &site, sites),
            counts: counts.to_vec(),
            lasting: LastingEffects::new(sites),
            site,
            effects,
            exposure,
        }
    }

    pub fn set_counts(&mut self, counts: &[f64]) {
        self.counts.copy_from_slice(counts);
        self.site_totals = self.sum_by_site(counts);
    }

    /// The intercept at which the expected total is about the observed one: a place to start.
    pub fn rough_intercept(&self) -> f64 {
        ((total(&self.counts) + 0.5) / total(&self.exposure).max(1e-9)).ln()
    }

    /// The effects of sites and of sessions, if there are both.
    pub(super) fn both(&self) -> Option<(GammaEffects, GammaEffects)> {
        self.effects.site.zip(self.effects.session)
    }

    pub fn sum_by_site(&self, values: &[f64]) -> Vec<f64> {
        if self.units_are_sites {
            return values.to_vec();
        }
        sum_by_group(values, &self.site, self.site_totals.len())
    }

    /// Multiplies the value of each unit by that of its site.
    pub(super) fn times_site(&self, mut by_unit: Vec<f64>, by_site: &[f64]) -> Vec<f64> {
        for (value, &site) in by_unit.iter_mut().zip(&self.site) {
            *value *= by_site[site];
        }
        by_unit
    }

    /// Expected counts by unit, without any effects.
    pub fn means(&self, eta: &[f64]) -> Vec<f64> {
        let mut means = eta.to_vec();
        exp_in_place(&mut means);
        product(means, &self.exposure)
    }
}
