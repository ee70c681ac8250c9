//! Reversible jumps that add a term, drop one, or swap one for a correlated neighbour.
//!
//! With a term last in the Cholesky factor L, the coordinates z = L'β make it independent of the
//! others under the approximation. A jump replaces the term's z and keeps the rest, so the other
//! coefficients compensate for it. The approximation screens each jump; only survivors cost an
//! exact likelihood, and their acceptance ratio corrects for the screen.

use std::ops::Range;

use rand::RngExt;

use super::Response;
use super::cholesky::Tail;
use super::design::Selectable;
use super::scales::update_bend;
use super::state::{Point, State};
use crate::math::log_sum_exp;
use crate::random::{Stream, accept, normal, uniform};

/// Below 1, so that a term of even odds does not alternate forever.
const LARGEST_SCREEN: f64 = 0.95;
/// A drop is sometimes tried however bad it looks: a coefficient that sends empty sites towards a
/// rate of zero looks vital to a Gaussian, and is not.
const SMALLEST_DROP_SCREEN: f64 = 0.1;
/// The share of proposals as wide as the slab, which makes those drops reversible.
const WIDE_SHARE: f64 = 0.1;
/// A bend costs several times as much to try as a line, so of many only some are tried each sweep.
const BENDS_A_SWEEP: f64 = 8.0;
const LEAST_BEND_SHARE: f64 = 0.2;

/// The Gaussian approximation that has the exact gradient at one point.
#[derive(Default)]
struct Local {
    /// The score plus W times eta. Its product with a column is the linear term of the quadratic.
    working: Vec<f64>,
    /// The linear term for each coefficient in the model.
    linear: Vec<f64>,
    /// L⁻¹ times the linear term: the mean of z.
    centre: Vec<f64>,
}

impl Local {
    fn expand(&mut self, state: &State, point: &Point, base: usize) {
        self.working.clone_from(&point.score);
        state
            .approximation
            .weights
            .apply(&point.eta, &mut self.working);
        self.linear.resize(point.beta.len(), 0.0);
        for &c in &state.factor.order[..base] {
            self.linear[c] =
                state.design.dot(c, &self.working) + state.precision[c] * state.mean[c];
        }
        self.solve(state, base);
    }

    fn solve(&mut self, state: &State, base: usize) {
        self.centre.clear();
        self.centre
            .extend(state.factor.order[..base].iter().map(|&c| self.linear[c]));
        state.factor.solve(&mut self.centre);
    }

    /// The mean of the z of a tail that follows `base` positions.
    fn tail_centre(&mut self, state: &State, tail: &Tail, base: usize) -> &[f64] {
        for coefficient in tail.coefficients.clone() {
            self.linear[coefficient] = state.design.dot(coefficient, &self.working);
        }
        tail.extend_solution(&mut self.centre, |coefficient| self.linear[coefficient]);
        &self.centre[base..]
    }

    /// The approximate log posterior odds of a tail against nothing.
    fn log_odds(&mut self, state: &State, tail: &Tail, base: usize) -> f64 {
        let centre = self.tail_centre(state, tail, base);
        0.5 * centre.iter().map(|x| x * x).sum::<f64>() + log_volume(state, tail)
    }
}

/// The sd of each of a tail's z under the prior, were the other coefficients held.
fn widths<'a>(state: &'a State, tail: &'a Tail) -> impl Iterator<Item = f64> + 'a {
    let precisions = &state.precision[tail.coefficients.clone()];
    tail.diagonal()
        .zip(precisions)
        .map(|(root, precision)| root / precision.sqrt())
}

/// The prior's constants for a tail, and the Jacobian of its z.
fn log_volume(state: &State, tail: &Tail) -> f64 {
    -widths(state, tail).map(f64::ln).sum::<f64>()
}

fn log_screen(log_odds: f64, entering: &Tail) -> f64 {
    let screen = log_odds.min(0.0) + LARGEST_SCREEN.ln();
    if entering.coefficients.is_empty() {
        screen.max(SMALLEST_DROP_SCREEN.ln())
    } else {
        screen
    }
}

fn draw_tail(state: &State, tail: &Tail, centre: &[f64], rng: &mut Stream) -> Vec<f64> {
    if uniform(rng) < WIDE_SHARE {
        widths(state, tail)
            .map(|width| width * normal(rng))
            .collect()
    } else {
        centre.iter().map(|mean| mean + normal(rng)).collect()
    }
}

fn tail_log_density(state: &State, tail: &Tail, centre: &[f64], z: &[f64]) -> f64 {
    let mut parts = [(1.0 - WIDE_SHARE).ln(), WIDE_SHARE.ln()];
    for ((width, mean), z) in widths(state, tail).zip(centre).zip(z) {
        parts[0] -= 0.5 * (z - mean).powi(2);
        parts[1] -= 0.5 * (z / width).powi(2) + width.ln();
    }
    log_sum_exp(&parts)
}

#[derive(Default)]
pub struct Jumps {
    here: Local,
    there: Local,
    leaving: Tail,
    entering: Tail,
}

impl Jumps {
    /// Offers every term a change of state, and a swap.
    pub fn sweep(&mut self, state: &mut State, response: &impl Response, rng: &mut Stream) {
        let design = state.design;
        if design.selectable.iter().all(Selectable::is_always_in) {
            return;
        }
        self.here
            .expand(state, &state.current, state.factor.order.len());
        let bends = design.selectable.iter().filter(|term| term.is_bend).count();
        let bend_share = (BENDS_A_SWEEP / bends as f64).max(LEAST_BEND_SHARE);
        for (term, own) in design.selectable.iter().enumerate() {
            if own.is_always_in() || own.is_bend && uniform(rng) >= bend_share {
                continue;
            }
            if own.is_bend && !state.included[term] {
                update_bend(state, own, false, rng);
            }
            let neighbours = &own.neighbours;
            if state.included[term] {
                self.jump(state, response, Some(term), None, rng);
            } else {
                self.jump(state, response, None, Some(term), rng);
            }
            if neighbours.is_empty() {
                continue;
            }
            let other = neighbours[rng.random_range(0..neighbours.len())];
            match (state.included[term], state.included[other]) {
                (true, false) => self.jump(state, response, Some(term), Some(other), rng),
                (false, true) => self.jump(state, response, Some(other), Some(term), rng),
                _ => {}
            }
        }
    }

    fn jump(
        &mut self,
        state: &mut State,
        response: &impl Response,
        leaving: Option<usize>,
        entering: Option<usize>,
        rng: &mut Stream,
    ) {
        let coefficients = |term: Option<usize>| {
            term.map_or(0..0, |t| state.design.selectable[t].coefficients.clone())
        };
        let base = self.prepare(state, coefficients(leaving), coefficients(entering));
        let prior_odds = state.log_prior_odds(leaving, entering);
        let log_odds = prior_odds + self.here.log_odds(state, &self.entering, base)
            - self.here.log_odds(state, &self.leaving, base);
        let screen = log_screen(log_odds, &self.entering);
        if accept(screen, rng)
            && accept(
                self.propose(state, response, base, prior_odds, rng) - screen,
                rng,
            )
        {
            state.accept_proposal();
            state.factor.replace_tail(&self.entering);
            for term in [leaving, entering].into_iter().flatten() {
                state.toggle(term);
            }
            std::mem::swap(&mut self.here, &mut self.there);
            self.here.tail_centre(state, &self.entering, base);
        } else {
            self.here.tail_centre(state, &self.leaving, base);
        }
    }

    /// Puts the leaving term last, and returns how many coefficients come before it.
    fn prepare(
        &mut self,
        state: &mut State,
        leaving: Range<usize>,
        entering: Range<usize>,
    ) -> usize {
        let base = state.factor.order.len() - leaving.len();
        if !leaving.is_empty() {
            leaving
                .clone()
                .for_each(|coefficient| state.factor.move_to_end(coefficient));
            self.here.solve(state, base);
        }
        self.leaving.fill(
            &state.factor,
            base,
            &state.approximation,
            &state.precision,
            leaving,
        );
        self.entering.fill(
            &state.factor,
            base,
            &state.approximation,
            &state.precision,
            entering,
        );
        base
    }

    /// Fills `state.proposed`, and returns the log acceptance ratio without the forward screen.
    fn propose(
        &mut self,
        state: &mut State,
        response: &impl Response,
        base: usize,
        prior_odds: f64,
        rng: &mut Stream,
    ) -> f64 {
        let centre = self.here.tail_centre(state, &self.entering, base);
        let new = draw_tail(state, &self.entering, centre, rng);
        let forward = tail_log_density(state, &self.entering, centre, &new);
        let old = self.leaving.whiten(&state.current.beta);
        self.exchange(state, base, &old, &new);
        state.proposed.evaluate(response);

        self.there.expand(state, &state.proposed, base);
        let log_odds = self.there.log_odds(state, &self.leaving, base)
            - self.there.log_odds(state, &self.entering, base)
            - prior_odds;
        let centre = self.there.tail_centre(state, &self.leaving, base);
        let backward = tail_log_density(state, &self.leaving, centre, &old)
            + log_screen(log_odds, &self.leaving);
        let log_target = |point: &Point, tail: &Tail| {
            let kept = state.factor.order[..base].iter().copied();
            state.log_kernel(point, kept.chain(tail.coefficients.clone())) + log_volume(state, tail)
        };
        log_target(&state.proposed, &self.entering) - log_target(&state.current, &self.leaving)
            + (prior_odds + backward - forward)
    }

    /// Sets the proposal to the current point, with the z of one tail in place of the other's.
    fn exchange(&self, state: &mut State, base: usize, old: &[f64], new: &[f64]) {
        let beta = &mut state.proposed.beta;
        beta.copy_from_slice(&state.current.beta);
        let mut change = vec![0.0; base];
        change.extend(old.iter().map(|z| -z));
        self.leaving.solve_transposed(&mut change);
        beta[self.leaving.coefficients.clone()].fill(0.0);
        change.truncate(base);
        change.extend(new);
        self.entering.solve_transposed(&mut change);
        beta[self.entering.coefficients.clone()].copy_from_slice(&change[base..]);
        state.factor.solve_transposed(&mut change[..base]);
        let kept = &state.factor.order[..base];
        kept.iter()
            .zip(change)
            .for_each(|(&c, change)| beta[c] += change);
        let active = kept
            .iter()
            .copied()
            .chain(self.entering.coefficients.clone());
        state.proposed.locate(state.design, active);
    }
}
