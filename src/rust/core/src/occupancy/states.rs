//! Sums out whether each unit is occupied.
//!
//! At odds t of being occupied, a unit with a detection gives the factor t / (1 + t). One with none
//! gives (1 + q t) / (1 + t), where q is its chance of that if it is occupied.

use std::ops::Range;

use super::Histories;
use super::lasting::{LastingNodes, RUN, Slot};
use crate::math::vector::{exp_in_place, ln_1p_in_place, vectorised};
use crate::math::{product, total};

/// With log odds within this, the product of a [`RUN`] of factors is a number.
const WIDEST_LOG_ODDS: f64 = 25.0;
const LANES: usize = 16;

pub fn odds_of(eta: &[f64], shift: f64) -> Vec<f64> {
    let limit = |eta: &f64| (eta + shift).clamp(-WIDEST_LOG_ODDS, WIDEST_LOG_ODDS);
    let mut odds: Vec<f64> = eta.iter().map(limit).collect();
    exp_in_place(&mut odds);
    odds
}

/// Turns chances into minus their logs.
fn surprises(mut chances: Vec<f64>) -> Vec<f64> {
    chances.iter_mut().for_each(|x| *x = x.recip() - 1.0);
    ln_1p_in_place(&mut chances);
    chances
}

/// Each unit's chance of being occupied.
pub struct Chances {
    /// Given its site's lasting effect, whose doubt is averaged over.
    pub expected: Vec<f64>,
    /// Given its own history too.
    pub given_history: Vec<f64>,
}

/// In what follows, `odds` and `missed` are each unit's t and q, with a q of 1 if it had a
/// detection.
pub struct States<'a> {
    histories: &'a Histories,
    lasting: Option<LastingNodes>,
}

impl<'a> States<'a> {
    /// An `sd` of 0 means no lasting effects.
    pub fn new(histories: &'a Histories, sd: f64) -> Self {
        let lasting = (sd > 0.0).then(|| LastingNodes::new(sd));
        Self { histories, lasting }
    }

    pub fn log_likelihood(&self, odds: &[f64], missed: &[f64]) -> f64 {
        if self.lasting.is_some() {
            return total(&self.by_site(odds, missed));
        }
        // A logarithm costs more than a factor, so one does for several.
        let factors = self.factors(odds, missed);
        let mut products = vec![1.0; factors.len().div_ceil(RUN)];
        for some in factors.chunks(products.len()) {
            products = product(products, some);
        }
        -total(&surprises(products))
    }

    pub fn by_site(&self, odds: &[f64], missed: &[f64]) -> Vec<f64> {
        if let Some(lasting) = &self.lasting {
            return self.with_lasting(lasting, odds, missed, None);
        }
        let by_unit = surprises(self.factors(odds, missed));
        let mut result = self.histories.sum_by_site(by_unit);
        result.iter_mut().for_each(|x| *x = -*x);
        result
    }

    /// The log-likelihood too, since the two share their work.
    pub fn chances(&self, odds: &[f64], missed: &[f64]) -> (f64, Chances) {
        let mut chances = Chances {
            expected: odds.to_vec(),
            given_history: missed.to_vec(),
        };
        if let Some(lasting) = &self.lasting {
            let by_site = self.with_lasting(lasting, odds, missed, Some(&mut chances));
            return (total(&by_site), chances);
        }
        vectorised(
            #[inline(always)]
            || {
                let units = chances.expected.iter_mut().zip(&mut chances.given_history);
                for ((odds, missed), unseen) in units.zip(&self.histories.unseen) {
                    let present = *missed * *odds;
                    (*odds, *missed) = (*odds / (1.0 + *odds), present / (unseen + present));
                }
            },
        );
        (self.log_likelihood(odds, missed), chances)
    }

    fn factors(&self, odds: &[f64], missed: &[f64]) -> Vec<f64> {
        let mut factors = odds.to_vec();
        vectorised(
            #[inline(always)]
            || {
                for ((odds, missed), unseen) in
                    factors.iter_mut().zip(missed).zip(&self.histories.unseen)
                {
                    *odds = (unseen + missed * *odds) / (1.0 + *odds);
                }
            },
        );
        factors
    }

    /// The log-likelihood of each site.
    fn with_lasting(
        &self,
        lasting: &LastingNodes,
        odds: &[f64],
        missed: &[f64],
        mut chances: Option<&mut Chances>,
    ) -> Vec<f64> {
        let histories = self.histories;
        let (mut slots, mut parts) = (Vec::<Slot<LANES>>::new(), Vec::new());
        let mut results = Vec::new();
        for sites in histories.by_size.chunks(LANES) {
            let units = || {
                sites
                    .iter()
                    .map(|&site| histories.units[site].clone())
                    .enumerate()
            };
            slots.clear();
            slots.resize(histories.units[sites[0]].len(), Slot::EMPTY);
            for (lane, own) in units() {
                let values = odds[own.clone()].iter().zip(&missed[own.clone()]);
                for ((slot, (&odds, &missed)), &unseen) in
                    slots.iter_mut().zip(values).zip(&histories.unseen[own])
                {
                    (slot.odds[lane], slot.missed[lane], slot.unseen[lane]) =
                        (odds, missed, unseen);
                }
            }
            results.resize(
                if chances.is_some() { slots.len() } else { 0 },
                [[0.0; LANES]; 2],
            );
            vectorised(
                #[inline(always)]
                || {
                    let weights = lasting.integrate(&slots, |part| parts.extend(part));
                    for (result, slot) in results.iter_mut().zip(&slots) {
                        *result = lasting.chances(slot, &weights);
                    }
                },
            );
            if let Some(chances) = &mut chances {
                units().for_each(|(lane, own)| chances.copy_lane(own, &results, lane));
            }
        }
        let (parts, mut by_site) = (surprises(parts), vec![0.0; histories.units.len()]);
        let mut parts = parts.chunks(LANES);
        for sites in histories.by_size.chunks(LANES) {
            for part in parts
                .by_ref()
                .take(histories.units[sites[0]].len().div_ceil(RUN))
            {
                sites
                    .iter()
                    .zip(part)
                    .for_each(|(&site, x)| by_site[site] -= x);
            }
        }
        by_site
    }
}

impl Chances {
    fn copy_lane(&mut self, units: Range<usize>, results: &[[[f64; LANES]; 2]], lane: usize) {
        for (unit, [expected, given_history]) in units.zip(results) {
            (self.expected[unit], self.given_history[unit]) = (expected[lane], given_history[lane]);
        }
    }
}
