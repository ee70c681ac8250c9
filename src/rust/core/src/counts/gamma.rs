//! Poisson counts that each have a gamma effect with mean 1, integrated out: the negative binomial.

use statrs::function::gamma::ln_gamma;

use crate::math::integral::log_integral;
use crate::math::vector::{ln_1p_in_place, ln_gamma_in_place};
use crate::math::{dot, frequencies, total};
use crate::mcmc::slice::slice_sample;
use crate::random::{Stream, gamma};

/// Beyond these, log-gamma differences lose their digits. The prior has no mass to speak of there.
const SD_LIMITS: std::ops::Range<f64> = 1e-4..1e2;

/// Gamma effects, whose sd has an exponential prior.
#[derive(Clone, Copy, Debug)]
pub struct GammaEffects {
    pub sd: f64,
    pub prior_mean: f64,
}

impl GammaEffects {
    pub fn new(prior_mean: f64) -> Self {
        let sd = prior_mean.clamp(0.01, 1.0);
        Self { sd, prior_mean }
    }

    /// Effects whose sd is known, or none if it is 0.
    pub fn with_sd(sd: f64) -> Option<Self> {
        (sd > 0.0).then_some(Self {
            sd,
            prior_mean: 1.0,
        })
    }

    pub fn shape(self) -> f64 {
        self.sd.powi(-2)
    }

    /// The mean of an effect, given its `count` and the `mean` of that count without it.
    pub fn posterior_mean(self, count: f64, mean: f64) -> f64 {
        let shape = self.shape();
        (shape + count) / (shape + mean)
    }

    /// The log density of an effect's log, x, is this plus `shape * (x - exp_m1(x))`.
    pub fn log_constant(self) -> f64 {
        let shape = self.shape();
        shape * (shape.ln() - 1.0) - ln_gamma(shape)
    }

    /// As a density of the log of the sd.
    pub fn log_prior(self) -> f64 {
        if SD_LIMITS.contains(&self.sd) {
            self.sd.ln() - self.sd / self.prior_mean
        } else {
            f64::NEG_INFINITY
        }
    }

    /// What each count's mean takes off its log-likelihood.
    pub fn penalties(self, counts: &[f64], mut means: Vec<f64>) -> Vec<f64> {
        let (shape, variance) = (self.shape(), self.sd * self.sd);
        means.iter_mut().for_each(|x| *x *= variance);
        ln_1p_in_place(&mut means);
        for (penalty, count) in means.iter_mut().zip(counts) {
            *penalty *= count + shape;
        }
        means
    }

    /// ln Γ(shape + y) − ln Γ(shape) − y ln(shape), for each count y.
    pub fn log_rising(self, counts: &[f64]) -> Vec<f64> {
        let shape = self.shape();
        let mut values: Vec<f64> = counts.iter().chain([&0.0]).map(|y| shape + y).collect();
        ln_gamma_in_place(&mut values);
        let (start, log_shape) = (values.pop().unwrap_or(0.0), shape.ln());
        for (value, count) in values.iter_mut().zip(counts) {
            *value -= start + count * log_shape;
        }
        values
    }

    /// Under the likelihood raised to `power`.
    pub fn update(&mut self, counts: &[f64], means: &[f64], power: f64, rng: &mut Stream) {
        let seen: Vec<f64> = counts.iter().copied().filter(|&y| y > 0.0).collect();
        let width = 0.1 + 3.0 / (seen.len() as f64 + 1.0).sqrt();
        let (distinct, times) = frequencies(seen);
        let log_density = |log_sd: f64| {
            let effects = Self {
                sd: log_sd.exp(),
                ..*self
            };
            if !SD_LIMITS.contains(&effects.sd) {
                return f64::NEG_INFINITY;
            }
            let gains = dot(&times, &effects.log_rising(&distinct));
            power * (gains - total(&effects.penalties(counts, means.to_vec())))
                + effects.log_prior()
        };
        self.sd = slice_sample(self.sd.ln(), width, log_density, rng).exp();
    }

    /// The log of the mean of `exp(given(ln effect))`, whose integrand peaks near `start` and is
    /// smooth over a `step`.
    pub fn integrate(self, given: impl Fn(f64) -> f64, start: f64, step: f64) -> f64 {
        let shape = self.shape();
        log_integral(|x| given(x) + shape * (x - x.exp_m1()), start, step) + self.log_constant()
    }

    /// [`Self::integrate`], for a likelihood that is nearly that of a Poisson `count` with this
    /// `mean`, and exactly that where the count is zero.
    pub fn marginal(self, count: f64, mean: f64, step: f64, given: impl Fn(f64) -> f64) -> f64 {
        if count == 0.0 {
            return -self.shape() * (mean / self.shape()).ln_1p();
        }
        self.integrate(given, self.posterior_mean(count, mean).ln(), step)
    }

    /// A draw of each count's effect. With no counts and no means, that is from the prior.
    pub fn draw(self, counts: &[f64], means: &[f64], rng: &mut Stream) -> Vec<f64> {
        let shape = self.shape();
        let draw =
            |(count, mean): (&f64, &f64)| (gamma(count + shape, rng) / (mean + shape)).max(1e-200);
        counts.iter().zip(means).map(draw).collect()
    }
}
