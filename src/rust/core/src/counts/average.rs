//! The mean density, or rate, over groups of the surveyed units.
//!
//! The plain mean of what the covariates predict is ruled by a few extreme sites, whatever was seen
//! there. So this is the mean of the units' own densities, effects and all, over the mean of their
//! sites' lasting effects. Each site has a random weight in both, a Bayesian bootstrap, for
//! the doubt of having sampled these sites. With one session, and units that are all predicted alike,
//! that is just the prediction. Sessions share the weights, so a change between them is paired.

use rayon::prelude::*;

use super::{SiteCounts, SiteEffects};
use crate::math::{dot, group_count, product, sum_by_group};
use crate::random::{Stream, gamma, stream};

#[derive(Clone)]
pub struct Averager<'a> {
    counts: SiteCounts,
    group: &'a [usize],
    groups: usize,
    session: &'a [usize],
}

impl<'a> Averager<'a> {
    /// The exposure of `counts` is in proportion to the records that a rate of 1 would give. Each
    /// unit has a `group` and a `session`, numbered from 0 without gaps.
    pub fn new(counts: SiteCounts, group: &'a [usize], session: &'a [usize]) -> Self {
        Self {
            counts,
            group,
            groups: group_count(group),
            session,
        }
    }

    /// The groups' means in each draw. `rates` is draws x units, and `scales` is draws x sessions.
    /// The draws are numbered from `first`, so a fit can be averaged in parts.
    pub fn by_draw(
        self,
        [rates, scales]: [&[f64]; 2],
        effects: &[SiteEffects],
        first: usize,
        seed: u64,
    ) -> Vec<Vec<f64>> {
        let (session, count) = (self.session, effects.len());
        let means = |averager: &mut Self, draw: usize| {
            let rates: Vec<f64> = rates[draw..].iter().step_by(count).copied().collect();
            let scales: Vec<f64> = session.iter().map(|at| scales[at * count + draw]).collect();
            let rng = &mut stream(seed, "average", first + draw);
            averager.means(&rates, &scales, effects[draw], rng)
        };
        (0..count).into_par_iter().map_with(self, means).collect()
    }

    /// In one draw, in which a unit expects its rate times its exposure times its `scale`.
    fn means(
        &mut self,
        rates: &[f64],
        scales: &[f64],
        effects: SiteEffects,
        rng: &mut Stream,
    ) -> Vec<f64> {
        let mut last = vec![0.0; self.groups];
        for (&group, &rate) in self.group.iter().zip(rates) {
            last[group] = rate;
        }
        let is_last = |(&group, &rate): (&usize, &f64)| rate == last[group];
        if effects.session.is_none() && self.group.iter().zip(rates).all(is_last) {
            return last;
        }
        let counts = &mut self.counts;
        let means = product(product(counts.exposure.clone(), rates), scales);
        counts.effects = effects;
        counts.guess_lasting(&means, rng);
        let sampled = bootstrap_weights(&counts.site_totals, rng);
        let (lasting, mut own) = counts.draw_effects(&means, rng);
        // A unit with no effort has the mean effect. A draw would be skewed, and look like a fall.
        let units = own.iter_mut().zip(&counts.exposure);
        units.filter(|x| *x.1 == 0.0).for_each(|x| *x.0 = 1.0);
        let weights = counts.times_site(vec![1.0; rates.len()], &product(lasting, &sampled));
        let sum = |values: &[f64]| sum_by_group(values, self.group, self.groups);
        let totals = sum(&weights);
        let sums = sum(&product(product(weights, &own), rates));
        sums.iter()
            .zip(totals)
            .map(|(sum, total)| sum / total)
            .collect()
    }
}

/// Exponential weights would take the spread of the sites as known. A t interval allows for its
/// being estimated from n sites, by a variance that is about (n + 4) / n times as large, and so do
/// these. Sites count by their records, as in Kish's effective sample size.
pub fn bootstrap_weights(records: &[f64], rng: &mut Stream) -> Vec<f64> {
    let sites = (records.iter().sum::<f64>().powi(2) / dot(records, records)).max(1.0);
    let weight = |_| gamma(sites / (sites + 4.0), rng).max(1e-100);
    records.iter().map(weight).collect()
}
