//! Moves of the species' curve: a Hamiltonian trajectory, and then some random steps.
//!
//! Busy sites pin the sum of the ripples and their own departures. So during these moves the
//! ripples also hold a shift of all the departures, which the caller then takes back.

use super::pooled::Pooled;
use super::shape::{FLOOR, MEAN, Shape};
use super::shape_prior::{LOG_FLOOR, Prior, Scales, Shift, UNUSUAL_SD};
use super::table::Table;
use crate::math::vector::vectorised;
use crate::math::{add_scaled, dot};
use crate::mcmc::diverged;
use crate::random::{Stream, accept, normal, uniform};

/// In posterior sds. Trajectories are long, since the metric is too tight wherever the urge is above
/// the ceiling or below the floor.
const TRAJECTORY: f64 = 8.0;
const LONGEST_LEAP: f64 = 0.6;
const MOST_LEAPS: f64 = 80.0;
const ACCEPTANCE: f64 = 0.8;
/// Where a flat urge comes down from the ceiling, the usual leaps are too long. This share of the
/// trajectories takes short ones, and only if those diverge is part of the posterior out of reach.
const CAUTIOUS_SHARE: f64 = 0.15;
/// Of the random steps, after each trajectory.
const ROUNDS: usize = 3;

pub(super) struct ShapeChain {
    pub position: Vec<f64>,
    pub scales: Scales,
    /// The prior mean of the urge's roughness.
    usual_roughness: f64,
    /// Its mean over warm-up.
    information: Table,
    leap: f64,
    pub diverged: bool,
}

impl ShapeChain {
    pub fn new(shape: &Shape, usual_roughness: f64, rng: &mut Stream) -> Self {
        let size = shape.parameters();
        let mut position = vec![0.0; size];
        (position[FLOOR], position[MEAN]) = (LOG_FLOOR.0, -1.0);
        Self {
            position,
            scales: Scales {
                roughness: usual_roughness.min(1.0) * (-uniform(rng)).exp(),
                ripples: 0.3 * uniform(rng),
                is_unusual: true,
            },
            usual_roughness,
            information: Table::from_fn(size, size, |_, _| 0.0),
            leap: 0.3,
            diverged: false,
        }
    }

    /// About the posterior covariance. Turns `normals` into a draw with its inverse as covariance.
    #[inline(always)]
    fn covariance(&self, prior: &Prior, normals: &mut [f64]) -> Table {
        let mut table = self.information.clone();
        for (at, precision) in prior.precisions.iter().enumerate() {
            table.column_mut(at)[at] += precision;
        }
        table.invert(normals);
        table
    }

    /// Climbs to near the mode, which warm-up alone would reach slowly where records are many.
    pub fn start(&mut self, data: &mut Pooled) {
        let prior = Prior::new(data.shape, self.scales, &Shift::default());
        let [mut gradient, mut step] = [(); 2].map(|()| self.position.clone());
        for _ in 0..10 {
            self.adapt(data, 1.0);
            data.gradient(&self.position, &mut gradient);
            prior.add_gradient(&self.position, &mut gradient);
            self.covariance(&prior, &mut step)
                .times(&gradient, &mut step);
            let mut height = |x: &[f64]| data.log_likelihood(x) + prior.log_density(x);
            let here = height(&self.position);
            let mut tries = (0..12).map(|halving| {
                let mut position = self.position.clone();
                add_scaled(&mut position, 0.5_f64.powi(halving), &step);
                position
            });
            if let Some(higher) = tries.find(|position| height(position) > here) {
                self.position = higher;
            }
        }
    }

    /// Moves the trajectories' metric by this `share` towards what suits the curve as it is.
    pub fn adapt(&mut self, data: &mut Pooled, share: f64) {
        data.average_information(&self.position, &mut self.information, share);
    }

    pub fn update(&mut self, data: &mut Pooled, shift: &Shift, tuning: f64, rng: &mut Stream) {
        let mut moves = Moves {
            prior: Prior::new(data.shape, self.scales, shift),
            log_likelihood: data.log_likelihood(&self.position),
            chain: self,
            data,
            shift,
            rng,
        };
        vectorised(
            #[inline(always)]
            || moves.travel(tuning),
        );
        for _ in 0..ROUNDS {
            moves.slide(&[FLOOR]);
            moves.slide(&[FLOOR, MEAN]);
            moves.change_kind(LOG_FLOOR.1);
            // A flat day may be all at the floor or all at the ceiling, with nothing likely between.
            moves.change_kind(2.0 * UNUSUAL_SD);
            moves.steepen();
            moves.roughen();
            moves.resize_ripples();
        }
    }
}

/// One update of a chain, with the prior and the log-likelihood where it stands.
struct Moves<'a, 'data> {
    chain: &'a mut ShapeChain,
    prior: Prior,
    log_likelihood: f64,
    data: &'a mut Pooled<'data>,
    shift: &'a Shift,
    rng: &'a mut Stream,
}

impl Moves<'_, '_> {
    #[inline(always)]
    fn travel(&mut self, tuning: f64) {
        let mut position = self.chain.position.clone();
        let mut momentum: Vec<f64> = position.iter().map(|_| normal(self.rng)).collect();
        let mut rise = 0.5 * dot(&momentum, &momentum);
        let covariance = self.chain.covariance(&self.prior, &mut momentum);
        let is_cautious = uniform(self.rng) < CAUTIOUS_SHARE;
        let (least, range) = if is_cautious { (0.02, 0.2) } else { (0.3, 1.2) };
        let leap = self.chain.leap * (least + range * uniform(self.rng));
        let leaps = (TRAJECTORY / self.chain.leap).ceil().min(MOST_LEAPS) as usize;
        let mut work = position.clone();
        for index in 0..=leaps {
            self.data.gradient(&position, &mut work);
            self.prior.add_gradient(&position, &mut work);
            let is_end = index == 0 || index == leaps;
            add_scaled(&mut momentum, if is_end { leap / 2.0 } else { leap }, &work);
            covariance.times(&momentum, &mut work);
            if index < leaps {
                add_scaled(&mut position, leap, &work);
            }
        }
        rise -= 0.5 * dot(&momentum, &work);
        self.chain.diverged = is_cautious && diverged(rise);
        let accepted = self.propose(position, None, rise);
        let growth = (tuning * (f64::from(accepted) - ACCEPTANCE)).exp();
        self.chain.leap = (self.chain.leap * growth).clamp(1e-3, LONGEST_LEAP);
    }

    /// Adds one normal step to each of the `moved` parameters.
    fn slide(&mut self, moved: &[usize]) {
        let (mut position, step) = (self.chain.position.clone(), LOG_FLOOR.1 * normal(self.rng));
        moved.iter().for_each(|&at| position[at] += step);
        self.propose(position, None, 0.0);
    }

    /// Moves the urge's mean by a normal step, and tosses a coin for the kind of species.
    fn change_kind(&mut self, sd: f64) {
        let (mut position, mut scales) = (self.chain.position.clone(), self.chain.scales);
        position[MEAN] += sd * normal(self.rng);
        scales.is_unusual = uniform(self.rng) < 0.5;
        let is_new = scales.is_unusual != self.chain.scales.is_unusual;
        self.propose(
            position,
            is_new.then(|| (scales, self.prior_at(scales))),
            0.0,
        );
    }

    /// Scales the whole urge about a value between floor and ceiling, so a plateau's edges stay put.
    fn steepen(&mut self) {
        let (growth, pivot) = (0.3 * normal(self.rng), -2.0 * uniform(self.rng));
        let (mut position, mut scales) = (self.chain.position.clone(), self.chain.scales);
        let factor = growth.exp();
        scales.roughness *= factor;
        position[MEAN] = pivot + factor * (position[MEAN] - pivot);
        let weights = &mut position[self.data.shape.urge_weights.clone()];
        weights.iter_mut().for_each(|x| *x *= factor);
        self.propose(position, Some((scales, self.prior_at(scales))), growth);
    }

    fn roughen(&mut self) {
        let mut scales = self.chain.scales;
        scales.roughness *= (0.5 * normal(self.rng)).exp();
        self.rescale(scales);
    }

    fn resize_ripples(&mut self) {
        let mut scales = self.chain.scales;
        scales.ripples = 2.0 * uniform(self.rng) - 1.0;
        self.rescale(scales);
    }

    /// Each parameter grows or shrinks with its posterior sd, so those that the data pin stay put.
    fn rescale(&mut self, scales: Scales) {
        let prior = self.prior_at(scales);
        let (mut position, mut volume) = (self.chain.position.clone(), 1.0);
        for (at, x) in position.iter_mut().enumerate() {
            let (old, new) = (self.prior.precisions[at], prior.precisions[at]);
            if old != new {
                let information = self.chain.information.column(at)[at];
                let variance_ratio = (old + information) / (new + information);
                *x = prior.means[at] + (*x - prior.means[at]) * variance_ratio.sqrt();
                volume *= variance_ratio * new / old;
            }
        }
        self.propose(position, Some((scales, prior)), 0.5 * volume.ln());
    }

    fn prior_at(&self, scales: Scales) -> Prior {
        Prior::new(self.data.shape, scales, self.shift)
    }

    /// Accepts a move or not. `rise` is what its Jacobian, its momentum and the prior's constant
    /// add to the log of the acceptance ratio.
    fn propose(&mut self, position: Vec<f64>, new: Option<(Scales, Prior)>, rise: f64) -> bool {
        let chain = &mut *self.chain;
        let log_prior = |(scales, prior): (Scales, &Prior), position: &[f64]| {
            scales.log_prior(chain.usual_roughness) + prior.log_density(position)
        };
        let old = (chain.scales, &self.prior);
        let log_likelihood = self.data.log_likelihood(&position);
        let log_ratio = rise + log_likelihood - self.log_likelihood
            + log_prior(new.as_ref().map_or(old, |x| (x.0, &x.1)), &position)
            - log_prior(old, &chain.position);
        let accepted = accept(log_ratio, self.rng);
        if accepted {
            (chain.position, self.log_likelihood) = (position, log_likelihood);
            if let Some(new) = new {
                (chain.scales, self.prior) = new;
            }
        }
        accepted
    }
}
