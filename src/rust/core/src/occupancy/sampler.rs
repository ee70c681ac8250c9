//! One chain of the occupancy model: the order of its moves.

use super::OccupancyModel;
use super::likelihood::Likelihood;
use super::overall::Overall;
use super::responses::{OccupancyResponse, VisitResponse};
use crate::error::Result;
use crate::math::product;
use crate::mcmc::{ChainSettings, Draws, Iteration, Recorder, Sampler, run_chains};
use crate::monitor::Monitor;
use crate::random::Stream;
use crate::regression::Regression;

/// A normal approximation suits presences less than counts, so fewer of a field's moves succeed.
const EXTRA_FIELD_MOVES: usize = 3;
/// In warm-up, how often the units' chances of being occupied are looked at, and each look's
/// weight.
const LOOK_EVERY: usize = 10;
const LOOK_WEIGHT: f64 = 0.2;

struct OccupancyChain<'a> {
    likelihood: Likelihood<'a>,
    occupancy: Regression<'a>,
    detection: Regression<'a>,
    overall: Overall<'a>,
    /// Each unit's chance of being occupied, as learnt in warm-up. It only steers proposals.
    occupied: Vec<f64>,
}

impl<'a> OccupancyChain<'a> {
    fn new(model: &'a OccupancyModel, rng: &mut Stream) -> Self {
        let mut likelihood = Likelihood::new(model);
        let (overall, intercepts) = Overall::new(&mut likelihood, rng);
        let parts = [
            (&model.occupancy, intercepts[0]),
            (&model.detection, intercepts[1]),
        ];
        let [occupancy, detection] = parts.map(|(part, intercept)| {
            let mut regression = Regression::new(&part.design, part.design.intercept_prior);
            regression.shift_intercept(intercept);
            regression
        });
        let occupied = model.histories.unseen.iter().map(|x| 1.0 - x).collect();
        Self {
            likelihood,
            occupancy,
            detection,
            overall,
            occupied,
        }
    }

    fn log_rates(&self) -> Vec<f64> {
        let effects = &self.likelihood.cameras.effects;
        self.likelihood
            .log_rates(self.detection.eta(), 0.0, effects)
    }

    /// The effect that each site's detections alone call for, if the model has such effects.
    fn called_for(&self) -> Option<Vec<f64>> {
        let likelihood = &self.likelihood;
        (likelihood.sds.site > 0.0).then(|| {
            let none = vec![0.0; likelihood.cameras.effects.len()];
            let rates = likelihood.rates(&likelihood.log_rates(self.detection.eta(), 0.0, &none));
            let means = product(product(rates, &likelihood.visits.open_days), &self.occupied);
            let expected = likelihood.model.histories.sum_by_site(means);
            likelihood.cameras.called_for(&expected)
        })
    }

    fn update_cameras(&mut self, called_for: &[f64], rng: &mut Stream) {
        let (likelihood, eta) = (&self.likelihood, self.detection.eta());
        let (cameras, sds) = (&likelihood.cameras, likelihood.sds);
        let odds = likelihood.odds(self.occupancy.eta(), 0.0);
        let by_site = |effects: &[f64]| {
            likelihood.by_site(
                &odds,
                &likelihood.log_rates(eta, 0.0, effects),
                effects,
                sds,
            )
        };
        let guide = cameras.guide(called_for, 0.0, sds);
        self.likelihood.cameras.effects = cameras.moved(&guide, by_site, rng);
    }

    fn update_detection(&mut self, iteration: Iteration, rng: &mut Stream) {
        let odds = self.likelihood.odds(self.occupancy.eta(), 0.0);
        let response = VisitResponse::new(&self.likelihood, odds, self.detection.eta());
        self.detection.update(&response, iteration, rng);
        self.likelihood.cameras.effects = response.effects(self.detection.eta());
    }

    fn update_occupancy(&mut self, iteration: Iteration, rng: &mut Stream) {
        let response = OccupancyResponse::new(&self.likelihood, &self.log_rates());
        self.occupancy.update(&response, iteration, rng);
        for _ in 0..EXTRA_FIELD_MOVES {
            self.occupancy.move_fields(&response, rng);
        }
        if iteration.is_warmup() && iteration.index.is_multiple_of(LOOK_EVERY) {
            let chances = response.chances(self.occupancy.eta()).1.given_history;
            for (learnt, chance) in self.occupied.iter_mut().zip(chances) {
                *learnt += LOOK_WEIGHT * (chance - *learnt);
            }
        }
        if self.likelihood.sds.occupancy > 0.0 {
            self.likelihood.sds.occupancy = response.draw_lasting_sd(self.occupancy.eta(), rng);
        }
    }
}

impl Sampler for OccupancyChain<'_> {
    fn step(&mut self, iteration: Iteration, rng: &mut Stream) -> Result<()> {
        let (rates, sds) = (
            self.likelihood.rates(&self.log_rates()),
            self.likelihood.sds,
        );
        self.likelihood.visits.update(rates, sds.session, rng);
        let called_for = self.called_for();
        if let Some(called_for) = &called_for {
            self.update_cameras(called_for, rng);
        }
        // Several sessions tell the effects apart, so these moves are then needed less, and cost
        // more.
        let every = if sds.occupancy > 0.0 { 2 } else { 1 };
        if iteration.index.is_multiple_of(every) {
            let (index, warmup) = (iteration.index / every, iteration.warmup.div_ceil(every));
            let (own, called_for) = (Iteration { index, warmup }, called_for.as_deref());
            let regressions = [&mut self.occupancy, &mut self.detection];
            self.overall
                .update(&mut self.likelihood, regressions, called_for, own, rng);
        }
        if !self.likelihood.model.detection.design.is_empty() {
            self.update_detection(iteration, rng);
        }
        self.update_occupancy(iteration, rng);
        Ok(())
    }

    fn record(&self, draw: &mut Recorder) {
        draw.number("intercept", self.occupancy.intercept());
        self.occupancy.record(draw);
        draw.number("detection_intercept", self.detection.intercept());
        self.detection.record(draw);
        for (name, sd) in self.likelihood.sds.named() {
            if sd > 0.0 {
                draw.number(name, sd);
            }
        }
    }
}

impl OccupancyModel {
    pub fn sample(&self, settings: &ChainSettings, monitor: &Monitor) -> Result<Draws> {
        run_chains(settings, monitor, |_, rng| {
            Ok(OccupancyChain::new(self, rng))
        })
    }
}
