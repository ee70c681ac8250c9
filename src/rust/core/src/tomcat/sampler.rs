//! The Gibbs cycle. Given the pictures, the two formulas and the site effects' sd move with the
//! effects integrated out; then come the effects, the activity curve, and new pictures.

use super::activity::{Activity, ActivityModel};
use super::detection::{DetectionResponse, surprise};
use super::pictures::Pictures;
use super::tally::Cell;
use crate::counts::{SiteCounts, SiteEffects};
use crate::error::{Error, Result, require};
use crate::math::vector::{exp_in_place, vectorised};
use crate::math::{add_scaled, dot, mean, multiply, product};
use crate::mcmc::{ChainSettings, Draws, Iteration, Recorder, Sampler, run_chains};
use crate::monitor::Monitor;
use crate::random::{Stream, normal};
use crate::regression::{Design, Regression};

pub struct TomcatModel {
    pub cells: Vec<Cell>,
    /// The site of each unit.
    pub site: Vec<usize>,
    pub density: Design,
    pub detection: Design,
    pub site_effects: SiteEffects,
    pub activity: ActivityModel,
    pub observation_intervals: usize,
}

impl TomcatModel {
    pub fn sample(&self, settings: &ChainSettings, monitor: &Monitor) -> Result<Draws> {
        let (units, intervals) = (self.site.len(), self.observation_intervals);
        require(
            [&self.density, &self.detection]
                .iter()
                .all(|part| part.rows() == units)
                && self
                    .cells
                    .iter()
                    .all(|cell| cell.unit < units && cell.interval < intervals),
            "The designs and the cells must be of the same units.",
        )?;
        let mut effort = vec![0.0; units * intervals];
        for cell in &self.cells {
            effort[cell.interval * units + cell.unit] += cell.trials * cell.days;
        }
        run_chains(settings, monitor, |_, rng| {
            TomcatChain::new(self, &effort, rng)
        })
    }
}

struct TomcatChain<'a> {
    model: &'a TomcatModel,
    /// Working days, units x observation intervals.
    effort: &'a [f64],
    density: Regression<'a>,
    detection: Regression<'a>,
    activity: Activity<'a>,
    pictures: Pictures,
    counts: SiteCounts,
    /// Minus the log of each unit's chance of detection, and that chance.
    surprise: Vec<f64>,
    chance: Vec<f64>,
    /// Pictures a day at each unit, site effect included.
    rates: Vec<f64>,
}

impl<'a> TomcatChain<'a> {
    fn new(model: &'a TomcatModel, effort: &'a [f64], rng: &mut Stream) -> Result<Self> {
        let (units, intervals) = (model.site.len(), model.observation_intervals);
        let pictures = Pictures::new(&model.cells, units, intervals);
        let mut chain = Self {
            model,
            effort,
            density: Regression::new(&model.density, model.density.intercept_prior),
            detection: Regression::new(&model.detection, model.detection.intercept_prior),
            activity: Activity::new(&model.activity, &model.cells, units, intervals, rng)?,
            counts: SiteCounts::new(
                model.site.clone(),
                &pictures.by_unit,
                vec![0.0; units],
                model.site_effects,
            ),
            pictures,
            surprise: surprise(&vec![0.0; units]),
            chance: vec![0.5; units],
            rates: vec![0.0; units],
        };
        chain.refresh_counts();
        chain
            .density
            .shift_intercept(chain.counts.rough_intercept() + 0.3 * normal(rng));
        Ok(chain)
    }

    fn refresh_counts(&mut self) {
        self.counts.set_counts(&self.pictures.by_unit);
        let exposure = &mut self.counts.exposure;
        exposure.fill(0.0);
        vectorised(
            #[inline(always)]
            || {
                for (days, &level) in self
                    .effort
                    .chunks(exposure.len())
                    .zip(self.activity.levels())
                {
                    add_scaled(exposure, level, days);
                }
            },
        );
        multiply(exposure, &self.chance);
    }

    fn update_detection(&mut self, iteration: Iteration, rng: &mut Stream) {
        self.counts.hold(self.density.eta());
        let response = DetectionResponse {
            counts: &self.counts,
            density: self.density.eta(),
            old_surprise: &self.surprise,
            intercept: self.density.intercept(),
            intercept_prior: self.model.density.intercept_prior,
        };
        self.detection.update(&response, iteration, rng);
        let surprise = surprise(self.detection.eta());
        self.density
            .shift_intercept(mean(&surprise) - mean(&self.surprise));
        let mut chance: Vec<f64> = surprise.iter().map(|x| -x).collect();
        exp_in_place(&mut chance);
        for ((exposure, new), old) in self
            .counts
            .exposure
            .iter_mut()
            .zip(&chance)
            .zip(&self.chance)
        {
            *exposure *= new / old;
        }
        self.chance = chance;
        self.surprise = surprise;
        self.counts.release(self.density.eta());
    }

    fn update_activity(&mut self, iteration: Iteration, rng: &mut Stream) {
        let mut exposure = vec![0.0; self.model.observation_intervals];
        vectorised(
            #[inline(always)]
            || {
                for (exposure, days) in exposure
                    .iter_mut()
                    .zip(self.effort.chunks(self.rates.len()))
                {
                    *exposure = dot(days, &self.rates);
                }
            },
        );
        let (intercept, prior) = (self.density.intercept(), self.model.density.intercept_prior);
        let log_prior = |shift: f64| prior.log_density(intercept + shift);
        let shift = self
            .activity
            .update(&self.pictures, &exposure, log_prior, iteration, rng);
        self.density.shift_intercept(shift);
        let factor = shift.exp();
        self.rates.iter_mut().for_each(|rate| *rate *= factor);
    }
}

impl Sampler for TomcatChain<'_> {
    fn step(&mut self, iteration: Iteration, rng: &mut Stream) -> Result<()> {
        for _ in 0..self.density.passes() {
            self.counts
                .update_with(&mut self.density, 1.0, iteration, rng);
        }
        if !self.model.detection.is_empty() {
            self.update_detection(iteration, rng);
        }
        self.rates = product(
            self.counts.draw_rates(self.density.eta(), rng),
            &self.chance,
        );
        if !self.rates.iter().all(|rate| rate.is_finite()) {
            return Err(Error::Numerical(
                "A rate of pictures has no upper limit in these data.".into(),
            ));
        }
        self.update_activity(iteration, rng);
        self.activity
            .draw_pictures(&mut self.pictures, &self.rates, rng);
        self.refresh_counts();
        Ok(())
    }

    fn record(&self, draw: &mut Recorder) {
        draw.number("intercept", self.density.intercept());
        self.density.record(draw);
        self.detection.record(draw);
        self.activity.record(draw);
        self.counts.record(draw);
    }
}
