//! Moves a field to another range, or to a very different sd.
//!
//! Every coefficient keeps its place in the approximate posterior, so if that were exact the move
//! would be judged with the coefficients integrated out. The field's sd moves along, to keep what
//! the data can learn of the field: a longer range needs a larger sd to make the same hills.

use std::ops::Range;

use super::Response;
use super::cholesky::{Factor, Gram};
use super::scales::Scale;
use super::state::{Point, State};
use crate::math::add_scaled;
use crate::math::vector::ln_1p_in_place;
use crate::random::{Stream, accept, normal, uniform};

/// How often the sd leaps alone, and how far in logs: enough to reach a weak field from none.
const LEAP_SHARE: f64 = 0.4;
const LEAP: f64 = 1.5;

pub(super) fn move_range(
    scale: &mut Scale,
    state: &mut State,
    spare: &mut Factor,
    response: &impl Response,
    rng: &mut Stream,
) {
    let Some((set, log_sd, log_slope)) = propose(scale, state, rng) else {
        return;
    };
    let (old, new) = (scale.coefficients(), scale.term.sets[set].clone());
    let mut white = state.factor.multiply_transposed(&state.current.beta);
    add_scaled(&mut white, -1.0, &centre(state, &state.factor));
    let before = log_density(scale, state, &state.current, &state.factor, scale.sd.ln());
    state.precision[new.clone()].fill((-2.0 * log_sd).exp());
    let moved = |&c: &usize| {
        if old.contains(&c) {
            c - old.start + new.start
        } else {
            c
        }
    };
    spare.order.clear();
    spare.order.extend(state.factor.order.iter().map(moved));
    spare.refactor(&state.approximation, &state.precision);

    add_scaled(&mut white, 1.0, &centre(state, spare));
    spare.solve_transposed(&mut white);
    state.proposed.beta.fill(0.0);
    for (&coefficient, value) in spare.order.iter().zip(white) {
        state.proposed.beta[coefficient] = value;
    }
    state
        .proposed
        .locate(state.design, spare.order.iter().copied());
    state.proposed.evaluate(response);

    let log_ratio = log_density(scale, state, &state.proposed, spare, log_sd) - before;
    if accept(log_ratio + log_slope, rng) {
        state.accept_proposal();
        std::mem::swap(&mut state.factor, spare);
        (scale.set, scale.sd) = (set, log_sd.exp());
    }
    state.precision[scale.coefficients()].fill(scale.sd.powi(-2));
}

/// The number of a range, a log sd, and the log of its derivative in the present log sd.
fn propose(scale: &Scale, state: &State, rng: &mut Stream) -> Option<(usize, f64, f64)> {
    if uniform(rng) < LEAP_SHARE {
        return Some((scale.set, scale.sd.ln() + LEAP * normal(rng), 0.0));
    }
    // Mostly to the next range. A weak field says little of its range, and needs longer strides.
    let stride = 1 + (uniform(rng).powi(2) * scale.term.sets.len() as f64 / 2.0) as isize;
    let set = scale
        .set
        .checked_add_signed(if uniform(rng) < 0.5 { -stride } else { stride })?;
    let new = scale.term.sets.get(set)?.clone();
    let (log_sd, log_slope) = matching_sd(state, scale.coefficients(), scale.sd.ln(), new)?;
    Some((set, log_sd, log_slope))
}

/// The log posterior in whitened coordinates, under the state's present precisions.
fn log_density(scale: &Scale, state: &State, point: &Point, factor: &Factor, log_sd: f64) -> f64 {
    state.log_kernel(point, factor.order.iter().copied()) + scale.log_prior(log_sd)
        - scale.coefficients().len() as f64 * log_sd
        - factor.log_determinant()
}

/// The mean of the approximate posterior, whitened.
fn centre(state: &State, factor: &Factor) -> Vec<f64> {
    let linear = |&c: &usize| state.approximation.linear(c) + state.precision[c] * state.mean[c];
    let mut centre: Vec<f64> = factor.order.iter().map(linear).collect();
    factor.solve(&mut centre);
    centre
}

/// The log sd at which the data tell as much of the `new` weights as of the `old`, and the log of
/// its derivative in the old log sd.
fn matching_sd(
    state: &State,
    old: Range<usize>,
    log_sd: f64,
    new: Range<usize>,
) -> Option<(f64, f64)> {
    let information = |set: Range<usize>| -> Vec<f64> {
        set.map(|c| state.approximation.products(c)[c]).collect()
    };
    let learnt = |information: &[f64], log_sd: f64| {
        let variance = (2.0 * log_sd).exp();
        let mut ratios: Vec<f64> = information.iter().map(|x| x * variance).collect();
        let slope: f64 = ratios.iter().map(|x| 2.0 * x / (1.0 + x)).sum();
        ln_1p_in_place(&mut ratios);
        (ratios.iter().sum::<f64>(), slope)
    };
    let ((target, old_slope), new) = (learnt(&information(old), log_sd), information(new));
    let mut found = log_sd;
    // Newton's method, which cannot fail on a function that is convex and rising.
    for _ in 0..50 {
        let (value, slope) = learnt(&new, found);
        let step = (target - value) / slope;
        found += step;
        if step.abs() < 1e-8 {
            return Some((found, (old_slope / slope).ln()));
        }
    }
    None
}
