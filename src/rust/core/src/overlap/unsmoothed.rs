//! What the counts say without any prior, from which overlap measures the prior's pull.

use statrs::function::gamma::digamma;

use crate::activity::tally::Tally;
use crate::error::Result;
use crate::math::{dot, mean, normalise};

/// Counts and exposure, by time of day or by site.
pub struct Counts {
    pub counts: Vec<f64>,
    pub exposure: Vec<f64>,
}

impl Counts {
    /// Pools sites as an activity model does. `counts` and `effort` hold one site after another.
    /// With the `seconds` in an interval, the counts are of intervals that had a picture. With a
    /// `variance`, sites have curves of their own.
    pub fn by_time_of_day(
        mut counts: Vec<f64>,
        effort: &[f64],
        intervals: usize,
        seconds: Option<f64>,
        variance: Option<f64>,
    ) -> Result<Self> {
        if let Some(seconds) = seconds {
            let cells = counts.iter_mut().zip(effort);
            cells.for_each(|(hits, effort)| *hits = passes_behind(*hits, effort / seconds));
        }
        let mut tally = Tally::new(&counts, effort, intervals)?;
        if let Some(variance) = variance {
            let bursts = match seconds {
                Some(_) => vec![1.0; tally.sites.len()],
                None => tally.burst_sizes(),
            };
            tally = weigh_sites(&tally, &bursts, variance)?;
        }
        Ok(Self {
            counts: tally.counts,
            exposure: tally.exposure,
        })
    }

    /// Their rates, as shares. Where exposure is under a quarter of its mean, a rate would be wild,
    /// so the `smoothed` share makes up the rest.
    pub fn shares(&self, smoothed: &[f64]) -> Vec<f64> {
        let scale = self.counts.iter().sum::<f64>() / dot(&self.exposure, smoothed);
        if !scale.is_normal() {
            return smoothed.to_vec();
        }
        let least = 0.25 * mean(&self.exposure);
        let share = |((count, exposure), smoothed): ((&f64, &f64), &f64)| {
            let borrowed = (least - exposure).max(0.0);
            (count / scale + borrowed * smoothed) / (exposure + borrowed)
        };
        let cells = self.counts.iter().zip(&self.exposure).zip(smoothed);
        let mut shares: Vec<f64> = cells.map(share).collect();
        normalise(&mut shares);
        shares
    }
}

/// The passes to expect until `hits` of `trials` intervals have one, as in collecting coupons.
fn passes_behind(hits: f64, trials: f64) -> f64 {
    if hits == 0.0 {
        return 0.0;
    }
    let trials = trials.max(hits);
    trials * (digamma(trials + 1.0) - digamma(trials - hits + 1.0))
}

/// Pools the sites' counts by time of day, with the weights that the smooth model gives them. A busy
/// site tells only of its own curve, whose first harmonic has this `variance` about the species'.
fn weigh_sites(tally: &Tally, bursts: &[f64], variance: f64) -> Result<Tally> {
    let (mut counts, mut effort) = (Vec::new(), Vec::new());
    for (site, burst) in tally.sites.iter().zip(bursts) {
        let weight = 1.0 / (burst + site.records() * variance / 2.0);
        counts.extend(site.counts.iter().map(|count| count * weight));
        effort.extend(&site.effort);
    }
    Tally::new(&counts, &effort, tally.counts.len())
}
