//! The likelihood of the counts, and the moves of their effects.

use statrs::function::gamma::ln_gamma;

use super::SiteCounts;
use crate::math::vector::exp_in_place;
use crate::math::{add_scaled, dot, product, total};
use crate::mcmc::{Iteration, Recorder};
use crate::random::Stream;
use crate::regression::{Coupling, Regression, Response, Tempered};

impl SiteCounts {
    /// What the counts add to the log-likelihood. Where exp() saturates the penalty stops growing,
    /// and a wild proposal would be accepted and never left.
    fn gain(&self, eta: &[f64]) -> f64 {
        if eta.iter().fold(false, |wild, &eta| wild | (eta > 700.0)) {
            return f64::NEG_INFINITY;
        }
        dot(&self.counts, eta)
    }

    /// What each site's expected total takes off the log-likelihood, without session effects.
    fn penalties(&self, expected: Vec<f64>) -> Vec<f64> {
        match self.effects.site {
            Some(effects) => effects.penalties(&self.site_totals, expected),
            None => expected,
        }
    }

    /// Each unit's mean given its site's count, and the sites' means, without session effects.
    fn condition(&self, means: Vec<f64>) -> (Vec<f64>, Vec<f64>) {
        let expected = self.sum_by_site(&means);
        let Some(site) = self.effects.site else {
            return (means, expected);
        };
        let pairs = self.site_totals.iter().zip(&expected);
        let effects: Vec<f64> = pairs
            .map(|(&y, &mean)| site.posterior_mean(y, mean))
            .collect();
        (self.times_site(means, &effects), expected)
    }

    /// Each unit's information about its difference from its site's other units, and the share of
    /// that which each site keeps about its own level.
    fn information(&self, eta: &[f64]) -> (Vec<f64>, Vec<f64>) {
        if let Some(both) = self.both() {
            return self.information_in_sessions(both, self.means(eta));
        }
        let (within, expected) = self.condition(self.means(eta));
        let variance = self.effects.site.map_or(0.0, |x| x.sd * x.sd);
        let kept = expected.iter().map(|mean| 1.0 / (1.0 + variance * mean));
        (within, kept.collect())
    }

    /// One pass over a regression of these counts and over their effects, with the likelihood
    /// raised to `power`.
    pub fn update_with(
        &mut self,
        regression: &mut Regression,
        power: f64,
        iteration: Iteration,
        rng: &mut Stream,
    ) {
        self.hold(regression.eta());
        regression.update(
            &Tempered {
                response: &*self,
                power,
            },
            iteration,
            rng,
        );
        self.release(regression.eta());
        self.update_effects(regression.eta(), power, rng);
    }

    pub(super) fn update_effects(&mut self, eta: &[f64], power: f64, rng: &mut Stream) {
        if let Some(both) = self.both() {
            return self.update_in_sessions(both, &self.means(eta), power, rng);
        }
        let expected = self.sum_by_site(&self.means(eta));
        if let Some(effects) = &mut self.effects.site {
            effects.update(&self.site_totals, &expected, power, rng);
        }
    }

    /// A draw, given the counts, of each site's effect and of each unit's effect in its session.
    pub(super) fn draw_effects(&self, means: &[f64], rng: &mut Stream) -> (Vec<f64>, Vec<f64>) {
        if let Some((_, session)) = self.both() {
            let means = self.times_site(means.to_vec(), &self.lasting.effects);
            return (
                self.lasting.effects.clone(),
                session.draw(&self.counts, &means, rng),
            );
        }
        let lasting = match self.effects.site {
            Some(site) => site.draw(&self.site_totals, &self.sum_by_site(means), rng),
            None => vec![1.0; self.site_totals.len()],
        };
        (lasting, vec![1.0; means.len()])
    }

    /// Each unit's `exp(eta)`, times a draw of its effects given the counts.
    pub fn draw_rates(&self, eta: &[f64], rng: &mut Stream) -> Vec<f64> {
        let mut rates = eta.to_vec();
        exp_in_place(&mut rates);
        let (lasting, own) = self.draw_effects(&product(rates.clone(), &self.exposure), rng);
        self.times_site(product(rates, &own), &lasting)
    }

    pub fn record(&self, draw: &mut Recorder) {
        for (name, effects) in [
            ("site_sd", self.effects.site),
            ("session_sd", self.effects.session),
        ] {
            if let Some(effects) = effects {
                draw.number(name, effects.sd);
            }
        }
    }

    /// With every effect integrated out, but without the counts' factorials.
    pub fn log_kernel_by_site(&self, means: &[f64]) -> Vec<f64> {
        let mut result = if let Some(both) = self.both() {
            self.integrate_sessions(both, means)
        } else {
            let mut result = match self.effects.site {
                Some(effects) => effects.log_rising(&self.site_totals),
                None => vec![0.0; self.site_totals.len()],
            };
            add_scaled(&mut result, -1.0, &self.penalties(self.sum_by_site(means)));
            result
        };
        for ((&site, &count), mean) in self.site.iter().zip(&self.counts).zip(means) {
            if count > 0.0 {
                result[site] += count * mean.ln();
            }
        }
        result
    }

    /// With every constant, for leave-one-site-out comparison.
    pub fn log_likelihood_by_site(&self, eta: &[f64]) -> Vec<f64> {
        let mut result = self.log_kernel_by_site(&self.means(eta));
        add_scaled(&mut result, -1.0, &self.log_factorials_by_site());
        result
    }

    pub fn log_factorials_by_site(&self) -> Vec<f64> {
        let by_unit: Vec<f64> = self.counts.iter().map(|y| ln_gamma(y + 1.0)).collect();
        self.sum_by_site(&by_unit)
    }
}

impl Response for SiteCounts {
    fn log_likelihood(&self, eta: &[f64]) -> f64 {
        let means = self.means(eta);
        self.gain(eta)
            - match self.both() {
                Some(both) => self.penalty_in_sessions(both, means, None),
                None => total(&self.penalties(self.sum_by_site(&means))),
            }
    }

    fn curvature(&self, eta: &[f64], score: &mut [f64], information: &mut [f64]) {
        self.gradient(eta, score);
        let (within, kept) = self.information(eta);
        information.copy_from_slice(&self.times_site(within, &kept));
    }

    fn gradient(&self, eta: &[f64], score: &mut [f64]) -> f64 {
        if let Some(both) = self.both() {
            return self.gain(eta) - self.penalty_in_sessions(both, self.means(eta), Some(score));
        }
        let (means, expected) = self.condition(self.means(eta));
        for ((score, count), mean) in score.iter_mut().zip(&self.counts).zip(means) {
            *score = count - mean;
        }
        self.gain(eta) - total(&self.penalties(expected))
    }

    fn coupling(&self, eta: &[f64]) -> Option<Coupling> {
        (self.effects.site.is_some() && self.site_totals.len() < self.site.len()).then(|| {
            Coupling {
                site: self.site.clone(),
                within: self.information(eta).0,
            }
        })
    }
}
