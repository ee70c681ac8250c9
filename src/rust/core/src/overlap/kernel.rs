//! The kernel estimators of overlap in time of Ridout and Linkie (2009), and their bootstrap.
//!
//! Times are gathered on a grid, so a density costs the same however many records it has.

use std::f64::consts::TAU;

use rand_distr::Distribution;
use rand_distr::weighted::WeightedAliasIndex;
use rayon::prelude::*;

use super::smoothing::{Grid, TIGHTEST, bandwidth, reference_concentration};
use super::sums::rarer_mass;
use crate::error::{Error, Result, require};
use crate::math::{dot, mean, normalise, variance};
use crate::monitor::Monitor;
use crate::random::{Stream, binomial, stream};

/// The least grid for the estimate, and the grid points within one sd of its kernel.
const FINE: (usize, f64) = (4096, 8.0);
/// The same for a replicate, whose times are drawn on the grid and need no interpolation.
const COARSE: (usize, f64) = (128, 2.0);
/// Published estimates compare the densities at this many times. Dhat4 and Dhat5 interpolate
/// between those, unless there are few records.
const COMPARISONS: usize = 127;
const FEW_RECORDS: usize = 140;

pub struct KernelOverlap {
    pub estimate: f64,
    pub sd: f64,
    /// Of the bootstrap, centred on the estimate.
    pub replicates: Vec<f64>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum KernelEstimator {
    Dhat1,
    Dhat4,
    Dhat5,
}

impl KernelEstimator {
    pub fn named(name: &str) -> Result<Self> {
        match name {
            "dhat1" => Ok(Self::Dhat1),
            "dhat4" => Ok(Self::Dhat4),
            "dhat5" => Ok(Self::Dhat5),
            _ => Err(Error::Input(format!(
                "There is no estimator called {name}."
            ))),
        }
    }

    /// The multiple of the usual concentration that Ridout and Linkie found best.
    fn sharpening(self) -> f64 {
        match self {
            Self::Dhat1 => 1.25,
            Self::Dhat4 => 1.0,
            Self::Dhat5 => 0.25,
        }
    }

    /// What a time adds to the estimate, given its own species' density there and the other's.
    /// A tie counts half.
    fn score(self, own: f64, other: f64) -> f64 {
        match self {
            Self::Dhat5 => (f64::from(own < other) + f64::from(own <= other)) / 2.0,
            _ => 0.5 * (other / own).min(1.0),
        }
    }
}

/// One species' times, as shares of a day, and the concentration of their kernel.
struct Sample {
    times: Vec<f64>,
    concentration: f64,
}

impl Sample {
    /// `name` is what the user calls the times.
    fn new(times: Vec<f64>, name: &str) -> Result<Self> {
        let angles = times.iter().map(|time| (TAU * time).sin_cos());
        let reference = reference_concentration(angles.map(|(sin, cos)| (1.0, cos, sin)));
        require(
            times.len() > 1 && reference < TIGHTEST,
            &format!(
                "The times in `{name}` are too few or too alike to choose a kernel's width: they \
                 lie within minutes of one to three times of day. fit_activity() can fit them."
            ),
        )?;
        Ok(Self {
            concentration: bandwidth(reference, times.len() as f64),
            times,
        })
    }

    /// The kernel density on `grid`, summing to 1. A time is shared between its two neighbours.
    fn density(&self, grid: &Grid, sharpening: f64) -> Vec<f64> {
        let mut counts = vec![0.0; grid.size()];
        for &time in &self.times {
            let (before, after, share) = neighbours(time, grid.size());
            counts[before] += 1.0 - share;
            counts[after] += share;
        }
        normalise(&mut counts);
        grid.kernel(sharpening * self.concentration).smooth(&counts)
    }
}

/// The grid points on each side of a time, and its share of the way between them.
fn neighbours(time: f64, size: usize) -> (usize, usize, f64) {
    let position = time * size as f64;
    let before = position as usize;
    let wrap = |point: usize| if point < size { point } else { point - size };
    (wrap(before), wrap(before + 1), position - before as f64)
}

fn interpolate(density: &[f64], time: f64) -> f64 {
    let (before, after, share) = neighbours(time, density.len());
    density[before] + share * (density[after] - density[before])
}

fn grid_for(samples: &[Sample; 2], (least, points_per_sd): (usize, f64)) -> Grid {
    let sharpest = samples[0].concentration.max(samples[1].concentration);
    Grid::new(
        ((TAU * points_per_sd * sharpest.sqrt()) as usize)
            .max(least)
            .next_power_of_two(),
    )
}

fn shared_mass(a: &[f64], b: &[f64]) -> f64 {
    rarer_mass([a, b], [a, b])
}

fn estimate(samples: &[Sample; 2], estimator: KernelEstimator) -> f64 {
    let grid = grid_for(samples, FINE);
    let records = samples[0].times.len() + samples[1].times.len();
    let densities = samples.each_ref().map(|sample| {
        let density = sample.density(&grid, estimator.sharpening());
        // A kernel narrower than the gaps between comparisons needs the whole grid.
        if grid.size() > FINE.0 || (estimator != KernelEstimator::Dhat1 && records <= FEW_RECORDS) {
            return density;
        }
        let times = (0..COMPARISONS).map(|at| at as f64 / COMPARISONS as f64);
        let mut compared: Vec<f64> = times.map(|time| interpolate(&density, time)).collect();
        normalise(&mut compared);
        compared
    });
    if estimator == KernelEstimator::Dhat1 {
        return shared_mass(&densities[0], &densities[1]);
    }
    let mean_score = |own: usize| {
        let score = |&time: &f64| {
            estimator.score(
                interpolate(&densities[own], time),
                interpolate(&densities[1 - own], time),
            )
        };
        samples[own].times.iter().map(score).sum::<f64>() / samples[own].times.len() as f64
    };
    mean_score(0) + mean_score(1)
}

/// Draws as many times as a species has from its kernel density.
struct Resampler {
    records: usize,
    density: Vec<f64>,
    alias: WeightedAliasIndex<f64>,
}

impl Resampler {
    fn new(sample: &Sample, grid: &Grid) -> Result<Self> {
        let fine = Grid::new(8 * grid.size());
        let mut density: Vec<f64> = sample.density(&fine, 1.0).into_iter().step_by(8).collect();
        normalise(&mut density);
        let alias = WeightedAliasIndex::new(density.clone())
            .map_err(|cause| Error::Numerical(cause.to_string()))?;
        Ok(Self {
            records: sample.times.len(),
            density,
            alias,
        })
    }

    /// The share of the new times at each grid point.
    fn shares(&self, rng: &mut Stream) -> Vec<f64> {
        let mut counts = vec![0.0; self.density.len()];
        if self.records < 16 * counts.len() {
            (0..self.records).for_each(|_| counts[self.alias.sample(rng)] += 1.0);
        } else {
            let (mut records, mut mass) = (self.records as f64, 1.0_f64);
            for (count, chance) in counts.iter_mut().zip(&self.density) {
                *count = binomial(records, chance / mass.max(f64::MIN_POSITIVE), rng);
                (records, mass) = (records - *count, mass - chance);
            }
        }
        normalise(&mut counts);
        counts
    }
}

/// The estimates from a smoothed bootstrap, each with bandwidths of its own.
fn bootstrap(
    samples: &[Sample; 2],
    estimator: KernelEstimator,
    replicates: usize,
    seed: u64,
    monitor: &Monitor,
) -> Result<Vec<f64>> {
    let grid = grid_for(samples, COARSE);
    let resamplers = [
        Resampler::new(&samples[0], &grid)?,
        Resampler::new(&samples[1], &grid)?,
    ];
    let replicate = |index: usize| {
        monitor.check()?;
        let rng = &mut stream(seed, "kernel overlap", index);
        let [(shares_a, a), (shares_b, b)] = resamplers.each_ref().map(|resampler| {
            let shares = resampler.shares(rng);
            let usual = bandwidth(
                grid.reference_concentration(&shares),
                resampler.records as f64,
            );
            let density = grid.kernel(estimator.sharpening() * usual).smooth(&shares);
            (shares, density)
        });
        let scores = |own: &[f64], other: &[f64]| -> Vec<f64> {
            own.iter()
                .zip(other)
                .map(|(&own, &other)| estimator.score(own, other))
                .collect()
        };
        Ok(match estimator {
            KernelEstimator::Dhat1 => shared_mass(&a, &b),
            _ => dot(&shares_a, &scores(&a, &b)) + dot(&shares_b, &scores(&b, &a)),
        })
    };
    (0..replicates).into_par_iter().map(replicate).collect()
}

/// The estimate and its bootstrap `replicates`, from two species' times as shares of a day.
pub fn kernel_overlap(
    [a, b]: [Vec<f64>; 2],
    estimator: KernelEstimator,
    replicates: usize,
    seed: u64,
    monitor: &Monitor,
) -> Result<KernelOverlap> {
    let (a, b) = rayon::join(|| Sample::new(a, "a"), || Sample::new(b, "b"));
    let samples = [a?, b?];
    let (estimate, replicates) = rayon::join(
        || estimate(&samples, estimator),
        || bootstrap(&samples, estimator, replicates, seed, monitor),
    );
    let mut replicates = replicates?;
    // Smoothing a second time biases them, so only their spread is kept.
    let shift = estimate - mean(&replicates);
    replicates.iter_mut().for_each(|x| *x += shift);
    let sd = variance(&replicates).sqrt();
    replicates
        .iter_mut()
        .for_each(|x| *x = x.clamp(0.0, estimate.max(1.0)));
    Ok(KernelOverlap {
        estimate,
        sd,
        replicates,
    })
}
