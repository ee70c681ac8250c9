//! Either activity model as a block of Tomcat's sampler, which gives it the pictures.

use super::pictures::Pictures;
use super::tally::Cell;
use crate::activity::{Smooth, SmoothModel, Steps};
use crate::error::{Result, require};
use crate::math::dot;
use crate::mcmc::{Iteration, Recorder};
use crate::random::Stream;

/// The sites' curves cost more than the rest of a step, and mix faster. After the first steps they
/// skip one step for every so many units with pictures, up to a limit. They skip none if sessions
/// or groups have curves too, since the sds of several layers mix slowly.
const FIRST_STEPS: usize = 40;
const UNITS_FOR_A_SKIP: usize = 130;
const MOST_SKIPS: usize = 3;

pub enum ActivityModel {
    /// Worked out in `intervals` parts of the day, each a whole number of observation intervals.
    Smooth {
        model: SmoothModel,
        intervals: usize,
    },
    Steps {
        steps: usize,
        shifted: bool,
    },
}

pub(super) enum Activity<'a> {
    Smooth(Box<SmoothBlock<'a>>),
    Steps(Steps),
}

pub(super) struct SmoothBlock<'a> {
    smooth: Smooth<'a>,
    every: usize,
    /// The part of the day of each observation interval, and how many parts there are.
    part: Vec<usize>,
    parts: usize,
    /// By unit and part of the day.
    counts: Vec<f64>,
    curves: Vec<f64>,
    /// The species' curve, by observation interval.
    levels: Vec<f64>,
}

impl<'a> SmoothBlock<'a> {
    fn new(
        model: &'a SmoothModel,
        cells: &[Cell],
        [units, intervals, parts]: [usize; 3],
        rng: &mut Stream,
    ) -> Self {
        let part: Vec<usize> = (0..intervals).map(|at| at * parts / intervals).collect();
        let (mut counts, mut effort) = (vec![0.0; units * parts], vec![0.0; units * parts]);
        for cell in cells {
            counts[cell.unit * parts + part[cell.interval]] += cell.hits;
            effort[cell.unit * parts + part[cell.interval]] += cell.trials * cell.days;
        }
        let seen = counts.chunks(parts).filter(|x| dot(x, x) > 0.0).count();
        Self {
            smooth: Smooth::new(model, &counts, &effort, parts, rng),
            every: if model.layers.len() > 1 {
                1
            } else {
                1 + (seen / UNITS_FOR_A_SKIP).min(MOST_SKIPS)
            },
            curves: vec![1.0; counts.len()],
            levels: vec![1.0; intervals],
            part,
            parts,
            counts,
        }
    }

    fn position(&self, cell: &Cell) -> usize {
        cell.unit * self.parts + self.part[cell.interval]
    }

    /// The curve is learnt from the hours within each unit, as it is without Tomcat. Where cameras
    /// work part of the day, their rate then changes to keep the expected total.
    fn update(
        &mut self,
        pictures: &Pictures,
        exposure: &[f64],
        iteration: Iteration,
        rng: &mut Stream,
    ) -> f64 {
        if iteration.index >= FIRST_STEPS && !iteration.index.is_multiple_of(self.every) {
            return 0.0;
        }
        self.counts.fill(0.0);
        for (cell, count) in pictures.by_cell() {
            let position = self.position(cell);
            self.counts[position] += count;
        }
        self.smooth.set_counts(&self.counts);
        self.smooth.update(iteration, rng);
        self.smooth.write_curves(&mut self.curves);
        let before = dot(&self.levels, exposure);
        for (level, &part) in self.levels.iter_mut().zip(&self.part) {
            *level = self.smooth.levels()[part];
        }
        let scale = (before / dot(&self.levels, exposure)).ln();
        if scale.is_finite() { scale } else { 0.0 }
    }
}

impl<'a> Activity<'a> {
    pub fn new(
        model: &'a ActivityModel,
        cells: &[Cell],
        units: usize,
        intervals: usize,
        rng: &mut Stream,
    ) -> Result<Self> {
        Ok(match *model {
            ActivityModel::Smooth {
                ref model,
                intervals: parts,
            } => {
                require(
                    intervals.is_multiple_of(parts) && model.covariates.values.nrows() == units,
                    "The activity curve must fit the units and the observation intervals.",
                )?;
                let block = SmoothBlock::new(model, cells, [units, intervals, parts], rng);
                Self::Smooth(Box::new(block))
            }
            ActivityModel::Steps { steps, shifted } => {
                Self::Steps(Steps::new(intervals, steps, shifted)?)
            }
        })
    }

    /// The species' level in each observation interval. Their mean is 1.
    pub fn levels(&self) -> &[f64] {
        match self {
            Self::Smooth(block) => &block.levels,
            Self::Steps(steps) => steps.levels(),
        }
    }

    /// Returns what the caller must add to its log rate, as [`Steps::update`] does.
    pub fn update(
        &mut self,
        pictures: &Pictures,
        exposure: &[f64],
        log_prior_of_scale: impl Fn(f64) -> f64,
        iteration: Iteration,
        rng: &mut Stream,
    ) -> f64 {
        match self {
            Self::Smooth(block) => block.update(pictures, exposure, iteration, rng),
            Self::Steps(steps) => {
                steps.update(&pictures.by_interval, exposure, log_prior_of_scale, rng)
            }
        }
    }

    pub fn draw_pictures(&self, pictures: &mut Pictures, rates: &[f64], rng: &mut Stream) {
        match self {
            Self::Smooth(block) => pictures.update(rates, |x| block.curves[block.position(x)], rng),
            Self::Steps(steps) => pictures.update(rates, |x| steps.levels()[x.interval], rng),
        }
    }

    pub fn record(&self, draw: &mut Recorder) {
        match self {
            Self::Smooth(block) => block.smooth.record(draw),
            Self::Steps(steps) => steps.record(draw),
        }
    }
}
