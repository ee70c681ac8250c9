//! The state that the regression's moves share.

use super::approximation::{Approximation, Curvature};
use super::cholesky::Factor;
use super::design::Selectable;
use super::{Design, Intercept, Response};

/// Coefficients, and the likelihood there.
#[derive(Clone)]
pub(super) struct Point {
    /// Zero for those that are not in the model.
    pub beta: Vec<f64>,
    pub eta: Vec<f64>,
    pub score: Vec<f64>,
    pub log_likelihood: f64,
}

impl Point {
    pub fn locate(&mut self, design: &Design, active: impl IntoIterator<Item = usize>) {
        design.combine(active, &self.beta, &mut self.eta);
    }

    pub fn evaluate(&mut self, response: &impl Response) {
        self.log_likelihood = response.gradient(&self.eta, &mut self.score);
    }
}

pub(super) struct State<'a> {
    pub design: &'a Design,
    pub intercept_prior: Intercept,
    /// The prior's precision and mean for each coefficient.
    pub precision: Vec<f64>,
    pub mean: Vec<f64>,
    pub included: Vec<bool>,
    /// How many of the lines, and of the bends, whose chance is learnt are in the model.
    learnt_in: [usize; 2],
    pub approximation: Approximation<'a>,
    /// Of the approximate posterior precision of the coefficients in the model.
    pub factor: Factor,
    pub current: Point,
    pub proposed: Point,
}

impl<'a> State<'a> {
    /// The caller sets the precision of the terms that have a scale of their own.
    pub fn new(design: &'a Design, intercept_prior: Intercept) -> Self {
        let (size, intercept) = (design.coefficients(), design.intercept);
        let (mut precision, mut mean) = (vec![1.0; size], vec![0.0; size]);
        (mean[intercept], precision[intercept]) = intercept_prior.mean_and_precision();
        let mut factor = Factor::default();
        for term in &design.scaled {
            factor.order.extend(term.sets[term.first_set()].clone());
        }
        if !matches!(intercept_prior, Intercept::Absent) {
            factor.order.push(intercept);
        }
        for term in &design.selectable {
            precision[term.coefficients.clone()].fill(term.sd.powi(-2));
            if term.is_always_in() {
                factor.order.extend(term.coefficients.clone());
            }
        }
        let point = Point {
            beta: vec![0.0; size],
            eta: vec![0.0; design.rows()],
            score: vec![0.0; design.rows()],
            log_likelihood: 0.0,
        };
        Self {
            design,
            intercept_prior,
            precision,
            mean,
            included: design
                .selectable
                .iter()
                .map(|term| term.is_always_in())
                .collect(),
            approximation: Approximation::new(design, Curvature::default()),
            factor,
            learnt_in: [0; 2],
            current: point.clone(),
            proposed: point,
        }
    }

    pub fn refactor(&mut self) {
        self.factor.refactor(&self.approximation, &self.precision);
    }

    /// The log posterior at a point, less the prior's constants for its `active` coefficients.
    pub fn log_kernel(&self, point: &Point, active: impl IntoIterator<Item = usize>) -> f64 {
        let penalty = |c: usize| self.precision[c] * (point.beta[c] - self.mean[c]).powi(2);
        point.log_likelihood - 0.5 * active.into_iter().map(penalty).sum::<f64>()
    }

    /// The log of the prior odds of one term in the model in place of another. Either may be none.
    pub fn log_prior_odds(&self, leaving: Option<usize>, entering: Option<usize>) -> f64 {
        let leaves_learnt = leaving.is_some_and(|x| self.design.selectable[x].chance.is_none());
        let odds = |term: usize| {
            let Selectable {
                chance, is_bend, ..
            } = self.design.selectable[term];
            if let Some(chance) = chance {
                return chance / (1.0 - chance);
            }
            // A chance that is learnt has a Beta(1, n) prior over its n terms, which expects about
            // one of them to matter, however many are offered. It is integrated out.
            let offered = self.design.learnt[usize::from(is_bend)] as f64;
            let others = (self.learnt_in[usize::from(is_bend)] - usize::from(leaves_learnt)) as f64;
            (1.0 + others) / (2.0 * offered - others - 1.0)
        };
        (entering.map_or(1.0, odds) / leaving.map_or(1.0, odds)).ln()
    }

    pub fn toggle(&mut self, term: usize) {
        self.included[term] ^= true;
        let Selectable {
            chance, is_bend, ..
        } = self.design.selectable[term];
        if chance.is_none() {
            let count = &mut self.learnt_in[usize::from(is_bend)];
            *count = if self.included[term] {
                *count + 1
            } else {
                *count - 1
            };
        }
    }

    pub fn accept_proposal(&mut self) {
        std::mem::swap(&mut self.current, &mut self.proposed);
    }
}
