//! The likelihood as each of the two regressions sees it, while the other stands still.

use super::Histories;
use super::likelihood::Likelihood;
use super::sds::log_prior_of_root;
use super::states::{Chances, States};
use super::visits::{Outcomes, chances_of_none};
use crate::math::{add_scaled, dot, sum_by_group};
use crate::mcmc::slice::slice_sample;
use crate::random::Stream;
use crate::regression::{Coupling, Response};

/// What is left of the rows' information once a site effect with this `sd` has taken its share.
fn shared_information(rows: &Coupling, sd: f64) -> Vec<f64> {
    let totals = sum_by_group(&rows.within, &rows.site, rows.site.len());
    let left = |(within, &site): (&f64, &usize)| within / (1.0 + sd * sd * totals[site]);
    rows.within.iter().zip(&rows.site).map(left).collect()
}

/// Rows depend on each other where some share a site effect.
fn if_coupled(rows: Coupling, sd: f64, histories: &Histories) -> Option<Coupling> {
    (sd > 0.0 && rows.site.len() > histories.units.len()).then_some(rows)
}

pub struct OccupancyResponse<'a> {
    likelihood: &'a Likelihood<'a>,
    states: States<'a>,
    outcomes: Outcomes,
}

impl<'a> OccupancyResponse<'a> {
    pub fn new(likelihood: &'a Likelihood, log_rates: &[f64]) -> Self {
        Self {
            likelihood,
            states: likelihood.states(),
            outcomes: likelihood.outcomes(log_rates),
        }
    }

    pub fn chances(&self, eta: &[f64]) -> (f64, Chances) {
        let odds = self.likelihood.odds(eta, 0.0);
        self.states.chances(&odds, &self.outcomes.missed)
    }

    /// A new sd for the lasting effects. It changes nothing of detection, so it is cheap to move.
    pub fn draw_lasting_sd(&self, eta: &[f64], rng: &mut Stream) -> f64 {
        let Likelihood { model, sds, .. } = self.likelihood;
        let odds = self.likelihood.odds(eta, 0.0);
        let log_density = |root: f64| {
            let prior = log_prior_of_root(root, model.priors.occupancy);
            if !prior.is_finite() {
                return prior;
            }
            let states = States::new(&model.histories, root * root);
            prior + states.log_likelihood(&odds, &self.outcomes.missed)
        };
        slice_sample(sds.occupancy.sqrt(), 0.7, log_density, rng).powi(2)
    }

    /// The expected information of each row, were its site's effect known.
    fn rows(&self, eta: &[f64]) -> Coupling {
        let model = self.likelihood.model;
        let missed = chances_of_none(self.outcomes.means.clone(), self.likelihood.sds.session);
        let information = |(chance, missed): (&f64, f64)| {
            let found = chance * (1.0 - missed);
            found * (1.0 - chance).powi(2) / (1.0 - found).max(1e-12)
        };
        let chances = self.chances(eta).1.expected;
        let by_unit: Vec<f64> = chances.iter().zip(missed).map(information).collect();
        Coupling {
            site: model.occupancy.sites(&model.histories),
            within: model.occupancy.sum_by_row(&by_unit),
        }
    }
}

impl Response for OccupancyResponse<'_> {
    fn log_likelihood(&self, eta: &[f64]) -> f64 {
        let odds = self.likelihood.odds(eta, 0.0);
        self.states.log_likelihood(&odds, &self.outcomes.missed)
    }

    fn gradient(&self, eta: &[f64], score: &mut [f64]) -> f64 {
        let (value, mut chances) = self.chances(eta);
        add_scaled(&mut chances.given_history, -1.0, &chances.expected);
        let part = &self.likelihood.model.occupancy;
        score.copy_from_slice(&part.sum_by_row(&chances.given_history));
        value
    }

    fn curvature(&self, eta: &[f64], score: &mut [f64], information: &mut [f64]) {
        self.gradient(eta, score);
        let sd = self.likelihood.sds.occupancy;
        information.copy_from_slice(&shared_information(&self.rows(eta), sd));
    }

    fn coupling(&self, eta: &[f64]) -> Option<Coupling> {
        let Likelihood { model, sds, .. } = self.likelihood;
        (sds.occupancy > 0.0)
            .then(|| if_coupled(self.rows(eta), sds.occupancy, &model.histories))
            .flatten()
    }
}

/// While the predictor moves, each site's effect moves against it, as far as its detections call
/// for.
pub struct VisitResponse<'a> {
    likelihood: &'a Likelihood<'a>,
    states: States<'a>,
    odds: Vec<f64>,
    /// An effect is its `held` value less the sum of its rows' predictors times their `pulls`.
    held: Vec<f64>,
    pulls: Vec<f64>,
}

impl<'a> VisitResponse<'a> {
    /// `eta` is the predictor that goes with the sites' present effects.
    pub fn new(likelihood: &'a Likelihood, odds: Vec<f64>, eta: &[f64]) -> Self {
        let cameras = &likelihood.cameras;
        let evidence = cameras.evidence(likelihood.sds);
        let (mut held, mut pulls) = (cameras.effects.clone(), Vec::new());
        for ((&site, hits), eta) in likelihood
            .row_site
            .iter()
            .zip(&likelihood.row_hits)
            .zip(eta)
        {
            let pull = evidence[site] / (1.0 + evidence[site]) * hits / cameras.hits[site].max(1.0);
            held[site] += pull * eta;
            pulls.push(pull);
        }
        Self {
            likelihood,
            states: likelihood.states(),
            odds,
            held,
            pulls,
        }
    }

    pub fn effects(&self, eta: &[f64]) -> Vec<f64> {
        let mut effects = self.held.clone();
        for ((&site, pull), eta) in self.likelihood.row_site.iter().zip(&self.pulls).zip(eta) {
            effects[site] -= pull * eta;
        }
        effects
    }

    /// The sites' effects, the units' outcomes, and the log density but for the occupied states.
    fn locate(&self, eta: &[f64]) -> (Vec<f64>, Outcomes, f64) {
        let (likelihood, effects) = (self.likelihood, self.effects(eta));
        let log_rates = likelihood.log_rates(eta, 0.0, &effects);
        let outcomes = likelihood.outcomes(&log_rates);
        let mut value = likelihood.log_seen(&log_rates, &outcomes);
        if likelihood.sds.site > 0.0 {
            value -= 0.5 * dot(&effects, &effects) / likelihood.sds.site.powi(2);
        }
        (effects, outcomes, value)
    }

    /// The log-likelihood, and by row the sum of `term(hits, mean)` over the units, each weighted
    /// by its chance of being occupied and by what its gamma effect leaves.
    fn weigh(&self, outcomes: &Outcomes, term: impl Fn(f64, f64) -> f64) -> (f64, Vec<f64>) {
        let Likelihood { model, sds, .. } = self.likelihood;
        let (value, chances) = self.states.chances(&self.odds, &outcomes.missed);
        let mut terms = chances.given_history;
        for ((x, &hits), &mean) in terms
            .iter_mut()
            .zip(&model.histories.hits)
            .zip(&outcomes.means)
        {
            *x *= term(hits, mean) / (1.0 + sds.session * sds.session * mean);
        }
        (value, model.detection.sum_by_row(&terms))
    }

    fn rows(&self, eta: &[f64]) -> Coupling {
        Coupling {
            site: self.likelihood.row_site.clone(),
            within: self.weigh(&self.locate(eta).1, |_, mean| mean).1,
        }
    }
}

impl Response for VisitResponse<'_> {
    fn log_likelihood(&self, eta: &[f64]) -> f64 {
        let (_, outcomes, value) = self.locate(eta);
        value + self.states.log_likelihood(&self.odds, &outcomes.missed)
    }

    fn gradient(&self, eta: &[f64], score: &mut [f64]) -> f64 {
        let (effects, outcomes, value) = self.locate(eta);
        let (states, by_row) = self.weigh(&outcomes, |hits, mean| hits - mean);
        score.copy_from_slice(&by_row);
        let Likelihood { row_site, sds, .. } = self.likelihood;
        if sds.site > 0.0 {
            let mut slopes = sum_by_group(&by_row, row_site, effects.len());
            add_scaled(&mut slopes, -sds.site.powi(-2), &effects);
            for ((score, pull), &site) in score.iter_mut().zip(&self.pulls).zip(row_site) {
                *score -= pull * slopes[site];
            }
        }
        value + states
    }

    fn curvature(&self, eta: &[f64], score: &mut [f64], information: &mut [f64]) {
        self.gradient(eta, score);
        let sd = self.likelihood.sds.site;
        information.copy_from_slice(&shared_information(&self.rows(eta), sd));
    }

    fn coupling(&self, eta: &[f64]) -> Option<Coupling> {
        let Likelihood { model, sds, .. } = self.likelihood;
        if_coupled(self.rows(eta), sds.site, &model.histories)
    }
}
