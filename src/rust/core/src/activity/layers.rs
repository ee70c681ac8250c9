//! Random departures from the species' curve: those of sites, of their sessions, or of groups.

use super::langevin::Langevin;
use super::units::Units;
use super::waves::{HARMONICS, Square, Weights, by_harmonic, by_wave, harmonic, normal_weights};
use crate::random::{Stream, accept, gamma, normal};

/// Units of the same level share a departure.
pub struct Layer {
    pub name: String,
    /// The level of each unit.
    pub level: Vec<usize>,
    /// The scale of the half-normal prior on the first harmonic's sd. The kth has 1/k of it.
    pub scale: f64,
}

#[derive(Default)]
pub(super) struct Level {
    pub units: Vec<usize>,
    pub weights: Weights,
    langevin: Langevin,
    /// From warm-up: its records, and about the slope of their log-likelihood at weights of 0.
    records: f64,
    evidence: Weights,
}

/// A layer's levels that have records. The others are integrated out.
pub(super) struct LayerState<'a> {
    pub layer: &'a Layer,
    pub levels: Vec<Level>,
    pub of_unit: Vec<usize>,
    pub sds: [f64; HARMONICS],
    /// From warm-up: a record's information about its unit's weights, the principal axes of that
    /// in units of the sds, and about the posterior precision of each sd.
    information: Square,
    axes: Square,
    sd_precisions: [f64; HARMONICS],
    langevin: Langevin,
}

impl Level {
    fn sum(&self, of_unit: impl Fn(usize) -> Weights) -> Weights {
        self.units.iter().map(|&unit| of_unit(unit)).sum()
    }

    /// By wave, the share of the prior variance that would be left if the likelihood were normal.
    fn doubt(&self, sds: &Weights, information: &Weights) -> Weights {
        sds.zip_map(information, |sd, x| {
            1.0 / (1.0 + self.records * x * sd * sd)
        })
    }
}

impl<'a> LayerState<'a> {
    pub fn new(layer: &'a Layer, seen: &[usize], rng: &mut Stream) -> Self {
        let mut names: Vec<usize> = seen.iter().map(|&unit| layer.level[unit]).collect();
        names.sort_unstable();
        names.dedup();
        let position = |&unit: &usize| names.partition_point(|&name| name < layer.level[unit]);
        let of_unit: Vec<usize> = seen.iter().map(position).collect();
        let mut levels: Vec<Level> = names.iter().map(|_| Level::default()).collect();
        for (unit, &level) in of_unit.iter().enumerate() {
            levels[level].units.push(unit);
        }
        let sd = |k: usize| 0.6 * layer.scale.min(0.5) * (0.3 * normal(rng)).exp() / (k + 1) as f64;
        Self {
            layer,
            levels,
            of_unit,
            sds: std::array::from_fn(sd),
            information: Square::zeros(),
            axes: Square::identity(),
            sd_precisions: [0.0; HARMONICS],
            langevin: Langevin::default(),
        }
    }

    pub fn precisions(&self) -> Weights {
        by_wave(&self.sds.map(|sd| (sd * sd).recip()))
    }

    fn prior_precision(&self, k: usize) -> f64 {
        (harmonic(2 * k) / self.layer.scale).powi(2)
    }

    /// Whether the units of each level all have the same `value`.
    pub fn holds<T: PartialEq>(&self, value: impl Fn(usize) -> T) -> bool {
        let is_even = |units: &[usize]| units.iter().all(|&unit| value(unit) == value(units[0]));
        self.levels.iter().all(|level| is_even(&level.units))
    }

    /// Moves what the proposals rest on by this `share` towards the present state.
    pub fn adapt(&mut self, units: &Units, information: &Square, share: f64) {
        let (sds, diagonal) = (by_wave(&self.sds), information.diagonal().abs());
        let root = Square::from_diagonal(&sds);
        self.information = *information;
        self.axes = (root * information * root).symmetric_eigen().eigenvectors;
        let mut squares = Weights::zeros();
        for level in &mut self.levels {
            level.records = level.units.iter().map(|&x| units.records[x].count).sum();
            let own = diagonal * level.records;
            let evidence = level.sum(|unit| units.score(unit)) + own.component_mul(&level.weights);
            level.evidence += (evidence - level.evidence) * share;
            squares += (own.component_mul(&level.doubt(&sds, &diagonal))).map(|x| x * x);
        }
        for (k, squares) in by_harmonic(&squares).into_iter().enumerate() {
            // Fisher's information is 0 at an sd of 0, where the root takes its place.
            let now =
                2.0 * self.sds[k].powi(2) * squares + squares.sqrt() + self.prior_precision(k);
            self.sd_precisions[k] += (now - self.sd_precisions[k]) * share;
        }
    }

    pub fn move_levels(&mut self, units: &mut Units, tuning: f64, rng: &mut Stream) {
        // Along these axes the prior is standard, and each record adds `gains` to its precision.
        let axes = Square::from_diagonal(&by_wave(&self.sds)) * self.axes;
        let (along_axes, precisions) = (axes.transpose(), self.precisions());
        let gains = (self.information * axes).component_mul(&axes).row_sum_tr();
        for level in &mut self.levels {
            let widths = gains.map(|x| (1.0 + level.records * x.abs()).sqrt().recip());
            let slope = |score: Weights, weights: &Weights| {
                (along_axes * (score - precisions.component_mul(weights))).component_mul(&widths)
            };
            let before = slope(level.sum(|unit| units.score(unit)), &level.weights);
            let white = before.map(|slope| level.langevin.step(slope, rng));
            let step = axes * white.component_mul(&widths);
            let moved = level.weights + step;
            let mut rise = -0.5 * (precisions.component_mul(&step)).dot(&(moved + level.weights));
            for &unit in &level.units {
                rise += units.propose(unit, &step);
            }
            let after = slope(level.sum(|unit| units.proposed_score(unit)), &moved);
            let path = [white.as_slice(), before.as_slice(), after.as_slice()];
            if level.langevin.accepts(rise, path, tuning, rng) {
                level.weights = moved;
                level.units.iter().for_each(|&unit| units.accept(unit));
            }
        }
    }

    /// Moves the sds with the weights held, which suits busy sites.
    pub fn draw_sds(&mut self, rng: &mut Stream) {
        let squares = self.levels.iter().map(|x| x.weights.map(|x| x * x));
        for (k, squares) in by_harmonic(&squares.sum()).into_iter().enumerate() {
            let variance = squares / (2.0 * gamma(self.levels.len() as f64 - 0.5, rng));
            let log_ratio = 0.5 * (self.sds[k].powi(2) - variance) * self.prior_precision(k);
            if variance > 0.0 && accept(log_ratio, rng) {
                self.sds[k] = variance.sqrt();
            }
        }
    }

    /// Moves the sds together with the weights, which suits quiet sites. Each weight keeps its
    /// z-score in a normal approximation of its posterior, so the weights are as good as
    /// integrated out. An sd may cross 0, and then changes its sign.
    pub fn move_sds(&mut self, units: &mut Units, tuning: f64, rng: &mut Stream) {
        let information = self.information.diagonal().abs();
        let weights: Vec<Weights> = self.levels.iter().map(|level| level.weights).collect();
        let before = self.sd_slopes(&self.sds, &weights, |unit| units.score(unit));
        let white = before.map(|slope| self.langevin.step(slope, rng));
        let sds = std::array::from_fn(|k| self.sds[k] + white[k] / self.sd_precisions[k].sqrt());

        let prior = |k: usize| self.prior_precision(k) * (self.sds[k].powi(2) - sds[k].powi(2));
        let mut rise = 0.5 * (0..HARMONICS).map(prior).sum::<f64>();
        let (old, new) = (by_wave(&self.sds), by_wave(&sds));
        let carry = |level: &Level| {
            let doubts = [&old, &new].map(|sds| level.doubt(sds, &information));
            let mean =
                |sds: &Weights, doubt| level.evidence.component_mul(sds).component_mul(doubt);
            let growth = doubts[1].component_div(&doubts[0]).map(f64::sqrt);
            let from = level.weights.component_div(&old);
            let to =
                mean(&new, &doubts[1]) + growth.component_mul(&(from - mean(&old, &doubts[0])));
            rise += growth.product().ln() + 0.5 * (from.norm_squared() - to.norm_squared());
            let moved = to.component_mul(&new);
            for &unit in &level.units {
                rise += units.propose(unit, &(moved - level.weights));
            }
            moved
        };
        let weights: Vec<Weights> = self.levels.iter().map(carry).collect();
        let after = self.sd_slopes(&sds, &weights, |unit| units.proposed_score(unit));
        if (self.langevin).accepts(rise, [&white, &before, &after], tuning, rng) {
            units.accept_all();
            self.sds = sds.map(f64::abs);
            (self.levels.iter_mut().zip(weights)).for_each(|(level, x)| level.weights = x);
        }
    }

    /// The slopes of the log density along that move, for steps of about one posterior sd.
    fn sd_slopes(
        &self,
        sds: &[f64; HARMONICS],
        weights: &[Weights],
        score: impl Fn(usize) -> Weights,
    ) -> [f64; HARMONICS] {
        let (sd, information) = (by_wave(sds), self.information.diagonal().abs());
        let mut slopes = Weights::zeros();
        for (level, weights) in self.levels.iter().zip(weights) {
            let (score, doubt) = (level.sum(&score), level.doubt(&sd, &information));
            slopes += Weights::from_fn(|x, _| {
                let scaled = weights[x] / sd[x];
                let shrinking = level.records * information[x] * sd[x] * doubt[x];
                let change = level.evidence[x] * doubt[x].powi(2) - shrinking * scaled;
                score[x] * (scaled + sd[x] * change) - scaled * change - shrinking
            });
        }
        let slopes = by_harmonic(&slopes);
        std::array::from_fn(|k| {
            (slopes[k] - self.prior_precision(k) * sds[k]) / self.sd_precisions[k].sqrt()
        })
    }

    /// The mean and variance of the prior of a shift of all the levels.
    pub fn shift_prior(&self) -> (Weights, Weights) {
        let share = (self.levels.len() as f64).recip();
        let sum: Weights = self.levels.iter().map(|level| level.weights).sum();
        (-share * sum, by_wave(&self.sds.map(|sd| share * sd * sd)))
    }

    /// Redraws `weights`, whose prior has these `precisions`, while the `members` among the levels
    /// make up for it. Each member comes with the multiple of the weights that its units have.
    pub fn trade(
        &mut self,
        weights: &mut Weights,
        precisions: &Weights,
        members: &[(usize, f64)],
        rng: &mut Stream,
    ) {
        let (mut sum, mut size) = (Weights::zeros(), 0.0);
        for &(level, multiple) in members {
            sum += self.levels[level].weights * multiple;
            size += multiple * multiple;
        }
        let own = self.precisions();
        let variance = (precisions + own * size).map(f64::recip);
        let slope = own.component_mul(&sum) - precisions.component_mul(weights);
        let noise = normal_weights(rng).component_mul(&variance.map(f64::sqrt));
        let step = slope.component_mul(&variance) + noise;
        *weights += step;
        for &(level, multiple) in members {
            self.levels[level].weights -= step * multiple;
        }
    }
}
