//! The whole likelihood, given the sites' effects on detection and the waits for each detection.

use super::cameras::Cameras;
use super::states::{States, odds_of};
use super::visits::{Outcomes, Visits};
use super::{EffectSds, OccupancyModel};
use crate::math::vector::exp_in_place;
use crate::math::{add_scaled, dot, gather, product, total};

/// Log rates of visits are held within this, where the likelihood is long since flat or nil.
const WIDEST_LOG_RATE: f64 = 100.0;

pub struct Likelihood<'a> {
    pub model: &'a OccupancyModel,
    pub visits: Visits<'a>,
    pub cameras: Cameras,
    pub sds: EffectSds,
    /// For each row of the detection design: its site, and its detections.
    pub row_site: Vec<usize>,
    pub row_hits: Vec<f64>,
}

impl<'a> Likelihood<'a> {
    pub fn new(model: &'a OccupancyModel) -> Self {
        let (histories, detection) = (&model.histories, &model.detection);
        Self {
            model,
            visits: Visits::new(histories),
            cameras: Cameras::new(histories),
            sds: EffectSds::default(),
            row_site: detection.sites(histories),
            row_hits: detection.sum_by_row(&histories.hits),
        }
    }

    /// By unit, from the occupancy predictor by row.
    pub fn odds(&self, eta: &[f64], shift: f64) -> Vec<f64> {
        gather(&odds_of(eta, shift), &self.model.occupancy.row)
    }

    /// By row, from the detection predictor and the sites' `effects`.
    pub fn log_rates(&self, eta: &[f64], shift: f64, effects: &[f64]) -> Vec<f64> {
        let rows = eta.iter().zip(&self.row_site);
        let limit = |x: f64| x.clamp(-WIDEST_LOG_RATE, WIDEST_LOG_RATE);
        rows.map(|(eta, &site)| limit(eta + shift + effects[site]))
            .collect()
    }

    /// Visits a day, by unit.
    pub fn rates(&self, log_rates: &[f64]) -> Vec<f64> {
        let mut rates = log_rates.to_vec();
        exp_in_place(&mut rates);
        gather(&rates, &self.model.detection.row)
    }

    pub fn states(&self) -> States<'a> {
        States::new(&self.model.histories, self.sds.occupancy)
    }

    pub fn outcomes(&self, log_rates: &[f64]) -> Outcomes {
        self.visits
            .outcomes(self.rates(log_rates), self.sds.session)
    }

    /// What the units with a detection add, but for the terms that only the sds change.
    pub fn log_seen(&self, log_rates: &[f64], outcomes: &Outcomes) -> f64 {
        dot(&self.row_hits, log_rates) + total(&outcomes.log_seen)
    }

    /// Without [`Visits::log_rising`].
    pub fn total(&self, odds: &[f64], log_rates: &[f64]) -> f64 {
        let outcomes = self.outcomes(log_rates);
        self.states().log_likelihood(odds, &outcomes.missed) + self.log_seen(log_rates, &outcomes)
    }

    /// The same for each site, at any `sds`, with the prior of the effect that is in its
    /// `log_rates`.
    pub fn by_site(
        &self,
        odds: &[f64],
        log_rates: &[f64],
        effects: &[f64],
        sds: EffectSds,
    ) -> Vec<f64> {
        let histories = &self.model.histories;
        let outcomes = self.visits.outcomes(self.rates(log_rates), sds.session);
        let mut result = States::new(histories, sds.occupancy).by_site(odds, &outcomes.missed);
        for ((&site, hits), log_rate) in self.row_site.iter().zip(&self.row_hits).zip(log_rates) {
            result[site] += hits * log_rate;
        }
        add_scaled(&mut result, 1.0, &histories.sum_by_site(outcomes.log_seen));
        let squares = product(effects.to_vec(), effects);
        add_scaled(&mut result, -0.5 * sds.site.powi(-2), &squares);
        result
    }
}
