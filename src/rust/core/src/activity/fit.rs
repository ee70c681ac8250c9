//! The activity models on their own. Counts are divided by the size of their bursts.

use super::tally::Tally;
use super::{Smooth, SmoothModel, Steps};
use crate::error::Result;
use crate::mcmc::{ChainSettings, Draws, Iteration, Recorder, Sampler, run_chains};
use crate::monitor::Monitor;
use crate::random::Stream;

impl Sampler for Smooth<'_> {
    fn step(&mut self, iteration: Iteration, rng: &mut Stream) -> Result<()> {
        self.update(iteration, rng);
        Ok(())
    }

    fn record(&self, draw: &mut Recorder) {
        Smooth::record(self, draw);
    }
}

/// `counts` and `effort` hold one unit after another, each of `intervals` values.
pub fn fit_smooth(
    model: &SmoothModel,
    [counts, effort]: [&[f64]; 2],
    intervals: usize,
    settings: &ChainSettings,
    monitor: &Monitor,
) -> Result<Draws> {
    run_chains(settings, monitor, |_, rng| {
        Ok(Smooth::new(model, counts, effort, intervals, rng))
    })
}

struct StepsChain<'a> {
    steps: Steps,
    counts: &'a [f64],
    exposure: &'a [f64],
}

impl Sampler for StepsChain<'_> {
    fn step(&mut self, _: Iteration, rng: &mut Stream) -> Result<()> {
        self.steps.update(self.counts, self.exposure, |_| 0.0, rng);
        Ok(())
    }

    fn record(&self, draw: &mut Recorder) {
        self.steps.record(draw);
    }
}

/// All sites share the steps, so their likelihood is divided by the whole design effect.
pub fn fit_steps(
    tally: &Tally,
    steps: usize,
    settings: &ChainSettings,
    monitor: &Monitor,
) -> Result<Draws> {
    let design_effect = tally.design_effect();
    let counts: Vec<f64> = tally.counts.iter().map(|x| x / design_effect).collect();
    run_chains(settings, monitor, |_, _| {
        Ok(StepsChain {
            steps: Steps::new(counts.len(), steps, true)?,
            counts: &counts,
            exposure: &tally.exposure,
        })
    })
}
