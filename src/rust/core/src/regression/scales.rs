//! The sd of a term whose weights share one: a random intercept, a field or a bend.

use std::ops::Range;

use super::design::{Scaled, Selectable};
use super::state::State;
use super::{Intercept, Response};
use crate::math::{add_scaled, dot, log_sum_exp, mean};
use crate::mcmc::slice::{log_sd_given, slice_sample};
use crate::random::{Stream, gamma};

/// A bend's weights follow Student's t with these degrees of freedom: most bends are slight, and a
/// few are sharp.
const BEND_FREEDOM: f64 = 3.0;
/// As a share of the usual scale of a field's sd.
const NEGLIGIBLE_FIELD: f64 = 0.05;

/// Draws the precision of a bend given its weights, or from its prior if it is not in the model.
pub(super) fn update_bend(state: &mut State, term: &Selectable, included: bool, rng: &mut Stream) {
    let all = term.coefficients.clone();
    let weights = if included {
        &state.current.beta[all.clone()]
    } else {
        &[]
    };
    let shape = (BEND_FREEDOM + weights.len() as f64) / 2.0;
    let rate = (BEND_FREEDOM * term.sd * term.sd + dot(weights, weights)) / 2.0;
    state.precision[all].fill(gamma(shape, rng) / rate);
}

/// The state of a term that is always in the model.
pub(super) struct Scale<'a> {
    pub term: &'a Scaled,
    pub sd: f64,
    /// Which of the term's sets of coefficients is in use. A field has one for each range.
    pub set: usize,
}

impl<'a> Scale<'a> {
    pub fn new(term: &'a Scaled, state: &mut State) -> Self {
        let mut scale = Self {
            term,
            sd: 0.0,
            set: term.first_set(),
        };
        scale.set_sd(term.scale / 2.0, state);
        scale
    }

    pub fn coefficients(&self) -> Range<usize> {
        self.term.sets[self.set].clone()
    }

    fn set_sd(&mut self, sd: f64, state: &mut State) {
        self.sd = sd;
        state.precision[self.coefficients()].fill(sd.powi(-2));
    }

    /// Half-normal, as a density of the log. A field is as likely to be negligible as not: where
    /// there is none, the doubt would otherwise widen every interval.
    pub fn log_prior(&self, log_sd: f64) -> f64 {
        let half_normal = |scale: f64| log_sd - scale.ln() - 0.5 * (log_sd.exp() / scale).powi(2);
        let usual = half_normal(self.term.scale);
        if self.term.ranges.is_empty() {
            return usual;
        }
        log_sum_exp(&[usual, half_normal(NEGLIGIBLE_FIELD * self.term.scale)])
    }

    /// Leaves the state's factor and likelihood out of date.
    pub fn update(&mut self, state: &mut State, response: &impl Response, rng: &mut Stream) {
        self.given_weights(state, rng);
        self.stretch(state, response, rng);
    }

    /// This mixes well when the data pin the weights down.
    fn given_weights(&mut self, state: &mut State, rng: &mut Stream) {
        let weights = &state.current.beta[self.coefficients()];
        let weights = (weights.len(), dot(weights, weights));
        if weights.1 > 0.0 {
            let log_sd = log_sd_given(self.sd.ln(), weights, |x| self.log_prior(x), rng);
            self.set_sd(log_sd.exp(), state);
        }
    }

    /// Scales the sd and the weights together. This mixes well when the data say little.
    fn stretch(&mut self, state: &mut State, response: &impl Response, rng: &mut Stream) {
        let current = &mut state.current;
        let mut effect = vec![0.0; state.design.rows()];
        state
            .design
            .combine(self.coefficients(), &current.beta, &mut effect);
        // The intercept makes up for the change in the term's mean, which the data would not allow.
        let (intercept, prior) = (state.design.intercept, state.intercept_prior);
        let shift = if matches!(prior, Intercept::Absent) {
            0.0
        } else {
            -mean(&effect)
        };
        effect.iter_mut().for_each(|x| *x += shift);
        let mut eta = current.eta.clone();
        let log_density = |log_stretch: f64| {
            eta.copy_from_slice(&current.eta);
            add_scaled(&mut eta, log_stretch.exp_m1(), &effect);
            response.log_likelihood(&eta)
                + self.log_prior(self.sd.ln() + log_stretch)
                + prior.log_density(current.beta[intercept] + shift * log_stretch.exp_m1())
        };
        let stretch = slice_sample(0.0, 1.0, log_density, rng).exp();
        add_scaled(&mut current.eta, stretch - 1.0, &effect);
        current.beta[intercept] += shift * (stretch - 1.0);
        current.beta[self.coefficients()]
            .iter_mut()
            .for_each(|x| *x *= stretch);
        self.set_sd(self.sd * stretch, state);
    }
}
