//! The chain runner: parallel chains, each with its own random stream.

use std::time::Instant;

use rand::Rng;
use rayon::prelude::*;

use super::{BasisWeights, Draws, Recorder};
use crate::error::{Result, require, require_memory};
use crate::math::{add_scaled, rows_to_columns};
use crate::monitor::Monitor;
use crate::random::{Stream, stream};

#[derive(Clone, Copy, Debug)]
pub struct ChainSettings {
    pub chains: usize,
    pub warmup: usize,
    pub sampling: usize,
    pub thin: usize,
    pub save_warmup: bool,
    pub seed: u64,
}

impl ChainSettings {
    /// The same settings with streams of their own, for a model that is sampled in parts.
    pub fn for_part(&self, name: &str, index: usize) -> Self {
        Self {
            seed: stream(self.seed, name, index).next_u64(),
            ..*self
        }
    }

    /// Draws kept from each chain, saved warm-up included.
    pub fn kept(&self) -> usize {
        let warmup = if self.save_warmup { self.warmup } else { 0 };
        warmup.div_ceil(self.thin) + self.sampling.div_ceil(self.thin)
    }
}

/// Where a chain is: iteration `index`, from 0, of which the first `warmup` may adapt.
#[derive(Clone, Copy, Debug)]
pub struct Iteration {
    pub index: usize,
    pub warmup: usize,
}

impl Iteration {
    pub fn is_warmup(self) -> bool {
        self.index < self.warmup
    }
}

/// The state of one chain.
pub trait Sampler {
    fn step(&mut self, iteration: Iteration, rng: &mut Stream) -> Result<()>;

    fn record(&self, draw: &mut Recorder);
}

/// Runs a chain from each sampler that `start` makes, given the chain's number and stream.
pub fn run_chains<S: Sampler>(
    settings: &ChainSettings,
    monitor: &Monitor,
    start: impl Fn(usize, &mut Stream) -> Result<S> + Sync,
) -> Result<Draws> {
    require(
        settings.chains > 0 && settings.sampling > 0 && settings.thin > 0,
        "There must be at least one chain and one draw.",
    )?;
    let first = start(0, &mut stream(settings.seed, "chain", 0))?;
    let (blocks, weights) = Recorder::layout(|draw| first.record(draw));
    drop(first);
    let width: usize = blocks.iter().map(|block| block.labels.len()).sum();
    require_memory((width + weights).saturating_mul(settings.kept() * settings.chains))?;
    monitor.plan(settings.chains * (settings.warmup + settings.sampling));
    let mut chains: Vec<Run> = (0..settings.chains)
        .into_par_iter()
        .map(|chain| {
            let mut rng = stream(settings.seed, "chain", chain);
            monitor.check()?;
            let sampler = start(chain, &mut rng)?;
            monitor.check()?;
            run_chain(sampler, width, settings, monitor, &mut rng)
        })
        .collect::<Result<_>>()?;
    let take = |chain: &mut Run| std::mem::take(&mut chain.recorder.values);
    let rows: Vec<Vec<f64>> = chains.iter_mut().map(take).collect();
    let bases: Vec<_> = chains
        .iter()
        .map(|x| &x.recorder.basis_weights[..])
        .collect();
    Ok(Draws {
        basis_weights: BasisWeights::merge(&bases, |chain, draw| {
            Some(chain * settings.kept() + draw)
        }),
        blocks,
        values: rows_to_columns(&rows, width),
        iterations: settings.kept(),
        chains: settings.chains,
        seconds: chains.iter().map(|chain| chain.seconds).collect(),
    })
}

/// The mean of what `observe` sees along a short chain.
pub fn pilot_means<S: Sampler>(
    chain: &mut S,
    observe: impl Fn(&S) -> Vec<f64>,
    monitor: &Monitor,
    rng: &mut Stream,
) -> Result<Vec<f64>> {
    let (warmup, kept) = (100, 200);
    let mut sums = vec![0.0; observe(chain).len()];
    for index in 0..warmup + kept {
        monitor.check()?;
        chain.step(Iteration { index, warmup }, rng)?;
        if index >= warmup {
            add_scaled(&mut sums, 1.0, &observe(chain));
        }
    }
    Ok(sums.iter().map(|sum| sum / kept as f64).collect())
}

struct Run {
    recorder: Recorder,
    /// Of warm-up, and of sampling.
    seconds: [f64; 2],
}

fn run_chain(
    mut sampler: impl Sampler,
    width: usize,
    settings: &ChainSettings,
    monitor: &Monitor,
    rng: &mut Stream,
) -> Result<Run> {
    let mut recorder = Recorder::with_capacity(width * settings.kept());

    let warmup = settings.warmup;
    let mut run_phase = |first: usize, length: usize, keep: bool| -> Result<f64> {
        let started = Instant::now();
        for offset in 0..length {
            let index = first + offset;
            sampler.step(Iteration { index, warmup }, rng)?;
            if keep && offset % settings.thin == 0 {
                sampler.record(&mut recorder);
                recorder.end_draw();
            }
            monitor.advance(1)?;
        }
        Ok(started.elapsed().as_secs_f64())
    };
    let seconds = [
        run_phase(0, warmup, settings.save_warmup)?,
        run_phase(warmup, settings.sampling, true)?,
    ];
    Ok(Run { recorder, seconds })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::error::Error;

    struct Counter([f64; 2]);

    impl Sampler for Counter {
        fn step(&mut self, iteration: Iteration, _: &mut Stream) -> Result<()> {
            self.0[1] = iteration.index as f64;
            Ok(())
        }

        fn record(&self, draw: &mut Recorder) {
            draw.number("chain", self.0[0]);
            draw.vector("index", &self.0[1..]);
        }
    }

    fn count(monitor: &Monitor) -> Result<Draws> {
        let settings = ChainSettings {
            chains: 2,
            warmup: 3,
            sampling: 4,
            thin: 3,
            save_warmup: true,
            seed: 1,
        };
        run_chains(&settings, monitor, |chain, _| {
            Ok(Counter([chain as f64, 0.0]))
        })
    }

    #[test]
    fn thinning_restarts_after_warmup() {
        let draws = count(&Monitor::default()).unwrap();
        assert_eq!(draws.variables(), ["chain", "index[1]"]);
        assert!(draws.named("chain").eq([[0.0, 0.0, 0.0, 1.0, 1.0, 1.0]]));
        assert!(draws.named("index").eq([[0.0, 3.0, 6.0, 0.0, 3.0, 6.0]]));
    }

    #[test]
    fn a_cancelled_run_stops() {
        let monitor = Monitor::default();
        monitor.cancel();
        assert!(matches!(count(&monitor), Err(Error::Cancelled)));
    }
}
