//! Moves all the coefficients in the model at once, by a short Hamiltonian trajectory.
//!
//! The approximate posterior precision is the mass matrix, so a quarter turn, in two or three
//! steps, gives a nearly independent draw.

use std::f64::consts::FRAC_PI_2;

use super::Response;
use super::state::{Point, State};
use crate::math::{add_scaled, dot};
use crate::random::{Stream, accept, normal, uniform};

const TARGET_ACCEPTANCE: f64 = 0.85;
const LARGEST_STEP: f64 = 1.0;
const MOST_STEPS: f64 = 24.0;
/// How often to try finer steps, which free a chain from where the curvature is unusually high.
const FINE_SHARE: f64 = 0.05;

pub struct Hamiltonian {
    step: f64,
    /// Adaptations since the mass matrix last changed.
    adapted: f64,
}

impl Default for Hamiltonian {
    fn default() -> Self {
        Self {
            step: LARGEST_STEP,
            adapted: 0.0,
        }
    }
}

impl Hamiltonian {
    pub fn restart_adaptation(&mut self) {
        self.adapted = 0.0;
    }

    /// Returns whether the trajectory diverged.
    pub fn update(
        &mut self,
        state: &mut State,
        response: &impl Response,
        adapt: bool,
        rng: &mut Stream,
    ) -> bool {
        let duration = FRAC_PI_2 * (0.8 + 0.4 * uniform(rng));
        let longest = self.step * if uniform(rng) < FINE_SHARE { 0.25 } else { 1.0 };
        let steps = (duration / longest).ceil().min(MOST_STEPS);
        let step = (duration / steps).min(longest);
        let log_ratio = trajectory(state, response, step, steps as usize, rng);
        if accept(log_ratio, rng) {
            state.accept_proposal();
        }
        if adapt {
            let chance = if log_ratio.is_nan() {
                0.0
            } else {
                log_ratio.min(0.0).exp()
            };
            self.adapted += 1.0;
            let change = (chance - TARGET_ACCEPTANCE) / self.adapted.sqrt();
            self.step = (self.step * change.exp()).clamp(1e-6, LARGEST_STEP);
        }
        crate::mcmc::diverged(log_ratio)
    }
}

/// Leaves the end of the trajectory in `state.proposed`, and returns its log acceptance ratio.
fn trajectory(
    state: &mut State,
    response: &impl Response,
    step: f64,
    steps: usize,
    rng: &mut Stream,
) -> f64 {
    let mut momentum: Vec<f64> = state.factor.order.iter().map(|_| normal(rng)).collect();
    let mut buffer = momentum.clone();
    let log_density = |state: &State, point: &Point, momentum: &[f64]| {
        state.log_kernel(point, state.factor.order.iter().copied()) - 0.5 * dot(momentum, momentum)
    };
    let before = log_density(state, &state.current, &momentum);
    state.proposed.beta.copy_from_slice(&state.current.beta);
    force(state, &state.current, &mut buffer);
    add_scaled(&mut momentum, step / 2.0, &buffer);
    for remaining in (0..steps).rev() {
        buffer.copy_from_slice(&momentum);
        state.factor.solve_transposed(&mut buffer);
        for (&coefficient, velocity) in state.factor.order.iter().zip(&buffer) {
            state.proposed.beta[coefficient] += step * velocity;
        }
        state
            .proposed
            .locate(state.design, state.factor.order.iter().copied());
        state.proposed.evaluate(response);
        if !state.proposed.log_likelihood.is_finite() {
            return f64::NAN;
        }
        force(state, &state.proposed, &mut buffer);
        add_scaled(
            &mut momentum,
            if remaining > 0 { step } else { step / 2.0 },
            &buffer,
        );
    }
    log_density(state, &state.proposed, &momentum) - before
}

/// The gradient of the log posterior, in whitened coordinates.
fn force(state: &State, point: &Point, result: &mut [f64]) {
    for (result, &coefficient) in result.iter_mut().zip(&state.factor.order) {
        let deviation = point.beta[coefficient] - state.mean[coefficient];
        *result =
            state.design.dot(coefficient, &point.score) - state.precision[coefficient] * deviation;
    }
    state.factor.solve(result);
}
