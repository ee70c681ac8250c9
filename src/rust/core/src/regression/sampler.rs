//! One chain's regression: the order of its moves, and their warm-up.

use super::approximation::{Approximation, Curvature};
use super::cholesky::Factor;
use super::hamiltonian::Hamiltonian;
use super::jump::Jumps;
use super::range::move_range;
use super::scales::{Scale, update_bend};
use super::state::State;
use super::{Design, Intercept, Response};
use crate::mcmc::{Iteration, Recorder};
use crate::random::Stream;

/// When the approximation is rebuilt, in tenths of the warm-up.
const REBUILDS: [usize; 4] = [0, 1, 3, 7];

pub struct Regression<'a> {
    state: State<'a>,
    hamiltonian: Hamiltonian,
    /// A second approximation and its step size, to take turns with, where one is not enough.
    spare: Option<(Approximation<'a>, Hamiltonian)>,
    jumps: Jumps,
    scales: Vec<Scale<'a>>,
    /// Memory for the factor at another range.
    other_range: Factor,
    /// The curvature seen since the last rebuild.
    seen: Curvature,
    /// The iteration of the last rebuild.
    rebuilt: Option<usize>,
    /// The last iteration in which a trajectory diverged.
    diverged: Option<usize>,
    iteration: usize,
}

impl<'a> Regression<'a> {
    /// Starts with every coefficient at zero: give a rough intercept with [`Self::shift_intercept`].
    pub fn new(design: &'a Design, intercept_prior: Intercept) -> Self {
        let mut state = State::new(design, intercept_prior);
        let scales = design
            .scaled
            .iter()
            .map(|term| Scale::new(term, &mut state));
        Self {
            scales: scales.collect(),
            state,
            hamiltonian: Hamiltonian::default(),
            spare: None,
            jumps: Jumps::default(),
            other_range: Factor::default(),
            seen: Curvature::default(),
            rebuilt: None,
            diverged: None,
            iteration: 0,
        }
    }

    /// The linear predictor of each row.
    pub fn eta(&self) -> &[f64] {
        &self.state.current.eta
    }

    pub fn intercept(&self) -> f64 {
        self.state.current.beta[self.state.design.intercept]
    }

    /// For moves that the caller makes together with other parameters.
    pub fn shift_intercept(&mut self, change: f64) {
        let current = &mut self.state.current;
        current.beta[self.state.design.intercept] += change;
        current.eta.iter_mut().for_each(|eta| *eta += change);
    }

    /// All but the intercept, which each model names and scales in its own way.
    pub fn record(&self, draw: &mut Recorder) {
        let (design, beta) = (self.state.design, &self.state.current.beta);
        let part = &design.part;
        let lines = || design.selectable.iter().filter(|term| !term.is_bend);
        let labels = lines().flat_map(|term| &term.labels);
        draw.labelled(part, labels, lines().flat_map(|term| term.effects(beta)));
        for (term, &included) in design.selectable.iter().zip(&self.state.included) {
            if term.is_bend {
                let weights = if included {
                    &beta[term.coefficients.clone()]
                } else {
                    &[]
                };
                draw.basis_weights(part, &term.name, weights);
            }
        }
        for scale in &self.scales {
            let (term, weights) = (scale.term, &beta[scale.coefficients()]);
            if let Some(&range) = term.ranges.get(scale.set) {
                draw.number("field_sd", scale.sd);
                draw.number("field_range", range);
                draw.basis_weights("field", "", weights);
            } else {
                draw.labelled(format_args!("{part}_sd"), [&term.name], [scale.sd]);
                let labels = term.labels.iter().map(|x| format!("{},{x}", term.name));
                draw.labelled(
                    format_args!("{part}_level"),
                    labels,
                    weights.iter().copied(),
                );
            }
        }
        draw.divergence(self.diverged == Some(self.iteration));
    }

    /// How many updates are worth making for each draw: one with each approximation.
    pub fn passes(&self) -> usize {
        1 + usize::from(self.spare.is_some())
    }

    /// One pass over every parameter. The response may differ from that of the last call.
    pub fn update(&mut self, response: &impl Response, iteration: Iteration, rng: &mut Stream) {
        self.adapt(response, iteration);
        self.iteration = iteration.index;
        self.update_priors(response, rng);
        self.state.current.evaluate(response);
        self.move_fields(response, rng);
        let state = &mut self.state;
        let tune = iteration.is_warmup();
        if !state.factor.order.is_empty() && self.hamiltonian.update(state, response, tune, rng) {
            self.diverged = Some(iteration.index);
        }
        self.jumps.sweep(state, response, rng);
    }

    /// Offers each field another range or sd. It may follow an update with the same response.
    pub fn move_fields(&mut self, response: &impl Response, rng: &mut Stream) {
        for scale in self.scales.iter_mut().filter(|x| x.term.sets.len() > 1) {
            move_range(scale, &mut self.state, &mut self.other_range, response, rng);
        }
    }

    /// Updates the terms' sds, and takes the other approximation if there is one.
    fn update_priors(&mut self, response: &impl Response, rng: &mut Stream) {
        let state = &mut self.state;
        let mut changed = !self.scales.is_empty() || self.spare.is_some();
        if let Some((approximation, hamiltonian)) = &mut self.spare {
            std::mem::swap(approximation, &mut state.approximation);
            std::mem::swap(hamiltonian, &mut self.hamiltonian);
        }
        for scale in &mut self.scales {
            scale.update(state, response, rng);
        }
        for (index, term) in state.design.selectable.iter().enumerate() {
            if term.is_bend && state.included[index] {
                update_bend(state, term, true, rng);
                changed = true;
            }
        }
        if changed {
            state.refactor();
        }
    }

    fn adapt(&mut self, response: &impl Response, iteration: Iteration) {
        let times = REBUILDS.map(|tenths| iteration.warmup * tenths / 10);
        let due = times.into_iter().rfind(|&time| time <= iteration.index);
        if self.rebuilt < times.last().copied() {
            self.seen.observe(response, &self.state.current.eta);
        }
        if self.rebuilt < due {
            let (design, weights) = (self.state.design, std::mem::take(&mut self.seen));
            let approximate = |weights| Approximation::new(design, weights);
            let spare = weights.without_plateaus().map(approximate);
            self.spare = spare.map(|approximation| (approximation, Hamiltonian::default()));
            self.state.approximation = approximate(weights);
            self.state.refactor();
            self.hamiltonian.restart_adaptation();
            self.rebuilt = due;
        }
    }
}
