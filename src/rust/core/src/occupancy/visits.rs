//! The likelihood of the detections at units that are occupied.
//!
//! An occasion is *open* until its first visit. Given how long that took, a unit's detections are a
//! Poisson count over its open days, and its gamma effect can be integrated out. So those waits are
//! sampled. They hide little of what the data say, even where nearly every occasion has a
//! detection.

use super::Histories;
use crate::counts::GammaEffects;
use crate::math::vector::{exp_in_place, ln_1p_in_place, vectorised};
use crate::math::{dot, frequencies, product};
use crate::random::{Stream, gamma, uniform};

/// Of occupied units that expect these visits, with gamma effects of this `sd`.
pub fn chances_of_none(mut means: Vec<f64>, sd: f64) -> Vec<f64> {
    if let Some(effects) = GammaEffects::with_sd(sd) {
        means = effects.penalties(&vec![0.0; means.len()], means);
    }
    means.iter_mut().for_each(|x| *x = -*x);
    exp_in_place(&mut means);
    means
}

pub struct Visits<'a> {
    histories: &'a Histories,
    pub open_days: Vec<f64>,
    /// The units with a detection.
    seen: Vec<usize>,
    /// The numbers of detections that units have, and how many units have each.
    counts: Vec<f64>,
    frequencies: Vec<f64>,
}

/// By unit, if it is occupied.
pub struct Outcomes {
    /// The visits expected in its open days, without its gamma effect.
    pub means: Vec<f64>,
    /// Its chance of no detection, or 1 if it had one.
    pub missed: Vec<f64>,
    /// The log-likelihood of its detections, less their log rates and [`Visits::log_rising`]. Zero
    /// if it had none.
    pub log_seen: Vec<f64>,
}

impl<'a> Visits<'a> {
    pub fn new(histories: &'a Histories) -> Self {
        let open = |unit: usize| {
            histories.missed_days[unit] + histories.hit_days_of(unit).iter().sum::<f64>() / 2.0
        };
        let hits = &histories.hits;
        let (counts, frequencies) = frequencies(hits.clone());
        Self {
            histories,
            open_days: (0..hits.len()).map(open).collect(),
            seen: (0..hits.len()).filter(|&unit| hits[unit] > 0.0).collect(),
            counts,
            frequencies,
        }
    }

    /// `rates` are each unit's visits a day, and `sd` is that of the gamma effects.
    pub fn outcomes(&self, rates: Vec<f64>, sd: f64) -> Outcomes {
        let Histories { hits, unseen, .. } = self.histories;
        let means = product(rates, &self.open_days);
        let mut log_seen = match GammaEffects::with_sd(sd) {
            Some(effects) => effects.penalties(hits, means.clone()),
            None => means.clone(),
        };
        let mut missed = vec![0.0; means.len()];
        vectorised(
            #[inline(always)]
            || {
                for ((missed, penalty), unseen) in missed.iter_mut().zip(&mut log_seen).zip(unseen)
                {
                    // Stops short of numbers so small that they are slow to multiply.
                    *missed = (-*penalty * unseen).max(-200.0);
                    *penalty *= unseen - 1.0;
                }
            },
        );
        exp_in_place(&mut missed);
        Outcomes {
            means,
            missed,
            log_seen,
        }
    }

    /// The part of the log-likelihood that depends on the gamma effects' sd alone.
    pub fn log_rising(&self, sd: f64) -> f64 {
        GammaEffects::with_sd(sd)
            .map_or(0.0, |x| dot(&self.frequencies, &x.log_rising(&self.counts)))
    }

    /// Draws each detection's wait afresh: an exponential, cut off at its occasion's end.
    pub fn update(&mut self, mut rates: Vec<f64>, sd: f64, rng: &mut Stream) {
        let histories = self.histories;
        let shape = GammaEffects::with_sd(sd).map(GammaEffects::shape);
        let seen = || {
            self.seen
                .iter()
                .map(|&unit| (unit, &histories.hit_spans[unit]))
        };
        let mut waits = histories.hit_days.clone();
        for (unit, span) in seen() {
            if let Some(shape) = shape {
                let mean = rates[unit] * self.open_days[unit];
                rates[unit] *= gamma(shape + histories.hits[unit], rng) / (shape + mean);
            }
            waits[span.clone()]
                .iter_mut()
                .for_each(|x| *x *= -rates[unit]);
        }
        exp_in_place(&mut waits);
        waits
            .iter_mut()
            .for_each(|x| *x = (*x - 1.0) * uniform(rng));
        ln_1p_in_place(&mut waits);
        for (unit, span) in seen() {
            let waited = -waits[span.clone()].iter().sum::<f64>() / rates[unit];
            self.open_days[unit] = histories.missed_days[unit] + waited;
        }
    }
}
