//! The sites' normal effects on the log of their rates of visits.
//!
//! Held still, these would pin down their own sd and every coefficient of detection. So each has a
//! normal approximation to its posterior, and keeps its place in that while other parameters move.

use super::{EffectSds, Histories};
use crate::math::product;
use crate::math::vector::ln_1p_in_place;
use crate::random::{Stream, accept, normal, uniform};

/// The share of proposals that are drawn from the approximation. The rest are steps, for its tails.
const INDEPENDENT_SHARE: f64 = 0.7;
const WIDENING: f64 = 1.2;
const STEP: f64 = 2.0;

pub struct Cameras {
    pub effects: Vec<f64>,
    /// By site: its detections, and the sum of the squares of its units' shares of them.
    pub hits: Vec<f64>,
    concentrations: Vec<f64>,
}

/// A normal distribution for each site's effect.
pub struct Guide {
    centres: Vec<f64>,
    widths: Vec<f64>,
    /// The sum of the logs of the widths over the effects' sd.
    pub log_narrowing: f64,
}

impl Guide {
    pub fn standardise(&self, effects: &[f64]) -> Vec<f64> {
        let sites = effects.iter().zip(&self.centres).zip(&self.widths);
        sites
            .map(|((x, centre), width)| (x - centre) / width)
            .collect()
    }

    pub fn restore(&self, places: &[f64]) -> Vec<f64> {
        let sites = places.iter().zip(&self.centres).zip(&self.widths);
        sites
            .map(|((x, centre), width)| centre + x * width)
            .collect()
    }
}

impl Cameras {
    pub fn new(histories: &Histories) -> Self {
        let hits = histories.sum_by_site(histories.hits.clone());
        let squares = histories.sum_by_site(product(histories.hits.clone(), &histories.hits));
        let pairs = squares.iter().zip(&hits);
        Self {
            effects: vec![0.0; hits.len()],
            concentrations: pairs.map(|(x, hits)| x / hits.max(1.0).powi(2)).collect(),
            hits,
        }
    }

    /// How much each site's detections tell of its effect, over what the prior does.
    pub fn evidence(&self, sds: EffectSds) -> Vec<f64> {
        let (site, session) = (sds.site * sds.site, sds.session * sds.session);
        let sites = self.hits.iter().zip(&self.concentrations);
        sites
            .map(|(hits, x)| site * hits / (1.0 + session * hits * x))
            .collect()
    }

    /// The effect that each site's detections alone call for, if without one it would expect these.
    pub fn called_for(&self, expected: &[f64]) -> Vec<f64> {
        let log_ratio = |(&hits, expected): (&f64, &f64)| {
            if hits > 0.0 {
                (hits / expected.max(1e-12)).ln()
            } else {
                0.0
            }
        };
        self.hits.iter().zip(expected).map(log_ratio).collect()
    }

    /// `shift` is how far the intercept has moved since the effects were `called_for`.
    pub fn guide(&self, called_for: &[f64], shift: f64, sds: EffectSds) -> Guide {
        let mut evidence = self.evidence(sds);
        let sites = evidence.iter().zip(called_for);
        let centres = sites
            .map(|(x, effect)| (effect - shift) * x / (1.0 + x))
            .collect();
        let widths = evidence
            .iter()
            .map(|x| sds.site / (1.0 + x).sqrt())
            .collect();
        ln_1p_in_place(&mut evidence);
        Guide {
            centres,
            widths,
            log_narrowing: -0.5 * evidence.iter().sum::<f64>(),
        }
    }

    /// The effects after one Metropolis move each. `by_site` gives the sites' log densities.
    pub fn moved(
        &self,
        guide: &Guide,
        by_site: impl Fn(&[f64]) -> Vec<f64>,
        rng: &mut Stream,
    ) -> Vec<f64> {
        let propose = |place: f64| {
            if uniform(rng) >= INDEPENDENT_SHARE {
                return (place + STEP * normal(rng), 0.0);
            }
            let new = normal(rng);
            (
                WIDENING * new,
                0.5 * (new * new - (place / WIDENING).powi(2)),
            )
        };
        let places = guide.standardise(&self.effects).into_iter();
        let (places, corrections): (Vec<f64>, Vec<f64>) = places.map(propose).unzip();
        let proposed = guide.restore(&places);
        let (before, after) = (by_site(&self.effects), by_site(&proposed));
        let mut effects = self.effects.clone();
        for (site, (effect, new)) in effects.iter_mut().zip(proposed).enumerate() {
            if accept(after[site] - before[site] + corrections[site], rng) {
                *effect = new;
            }
        }
        effects
    }
}
