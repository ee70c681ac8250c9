//! The smooth activity model as one block of a sampler.

use super::covariates::Covariates;
use super::departures::Departures;
use super::layers::Layer;
use super::pooled::Pooled;
use super::shape::Shape;
use super::shape_moves::ShapeChain;
use super::shape_prior::Shift;
use super::units::{Records, Units};
use super::waves::{Weights, normal_weights};
use crate::math::vector::vectorised;
use crate::math::{add_scaled, dot};
use crate::mcmc::{Iteration, Recorder};
use crate::random::{Stream, gamma};

const ADAPT_EVERY: usize = 3;
/// The species' curve mixes the slowest, and beside many units it costs little. It moves once more
/// for every so many of them, up to a limit.
const UNITS_FOR_A_REPEAT: usize = 80;
const MOST_REPEATS: usize = 3;

pub struct SmoothModel {
    /// How many the species' curve has, and the prior mean of its roughness.
    pub harmonics: usize,
    pub sd_scale: f64,
    pub covariates: Covariates,
    pub layers: Vec<Layer>,
}

pub struct Smooth<'a> {
    shape: Shape,
    chain: ShapeChain,
    departures: Departures<'a>,
    units: Units,
    /// The units with records, and their counts pooled by interval.
    seen: Vec<usize>,
    counts: Vec<f64>,
    updates: usize,
}

impl<'a> Smooth<'a> {
    /// `counts` and `effort` hold one unit after another, each of `intervals` values.
    pub fn new(
        model: &'a SmoothModel,
        counts: &[f64],
        effort: &[f64],
        intervals: usize,
        rng: &mut Stream,
    ) -> Self {
        let own = |values: &[f64], unit: usize| values[unit * intervals..][..intervals].to_vec();
        let seen: Vec<usize> = (0..counts.len() / intervals)
            .filter(|&unit| own(counts, unit).iter().any(|&count| count > 0.0))
            .collect();
        let shape = Shape::new(model.harmonics, intervals);
        let mut smooth = Self {
            chain: ShapeChain::new(&shape, model.sd_scale, rng),
            shape,
            departures: Departures::new(&model.covariates, &model.layers, &seen, rng),
            units: Units::new(seen.iter().map(|&x| own(effort, x)).collect(), intervals),
            seen,
            counts: vec![0.0; intervals],
            updates: 0,
        };
        smooth.set_counts(counts);
        smooth.units.refresh(&Weights::zeros());
        smooth
    }

    /// The same units must have records as at the start.
    pub fn set_counts(&mut self, counts: &[f64]) {
        let intervals = self.counts.len();
        self.counts.fill(0.0);
        vectorised(
            #[inline(always)]
            || {
                for (records, &unit) in self.units.records.iter_mut().zip(&self.seen) {
                    let own = &counts[unit * intervals..][..intervals];
                    add_scaled(&mut self.counts, 1.0, own);
                    let (count, sums) = self.units.waves.moments(own);
                    *records = Records { count, sums };
                }
            },
        );
    }

    /// The species' curve, with mean 1.
    pub fn levels(&self) -> &[f64] {
        &self.units.levels
    }

    /// Writes the curve of each unit that has records. It spreads over the unit's working hours as
    /// much activity as the species' curve does.
    pub fn write_curves(&self, curves: &mut [f64]) {
        let Units { levels, effort, .. } = &self.units;
        let units = self.units.current.iter().zip(effort).zip(&self.seen);
        vectorised(
            #[inline(always)]
            || {
                for ((own, effort), &unit) in units {
                    let scale = dot(effort, levels) / own.expected;
                    let terms = own.rates.iter().zip(effort);
                    for (curve, (rate, effort)) in
                        curves[unit * levels.len()..].iter_mut().zip(terms)
                    {
                        *curve = scale * rate / effort.max(f64::MIN_POSITIVE);
                    }
                }
            },
        );
    }

    pub fn update(&mut self, iteration: Iteration, rng: &mut Stream) {
        let age = self.updates as f64;
        let tuning = f64::from(iteration.is_warmup()) * 2.0 * (age + 4.0).powf(-0.6);
        let adapts =
            self.updates == 0 || iteration.is_warmup() && self.updates.is_multiple_of(ADAPT_EVERY);
        // Running means that forget the start of warm-up.
        let share = 2.0 / (age / ADAPT_EVERY as f64 + 2.0);

        let exposure = self.pooled_exposure(rng);
        let mut data = Pooled::new(&self.shape, &self.counts, &exposure);
        if self.updates == 0 {
            self.chain.start(&mut data);
        }
        if adapts {
            self.chain.adapt(&mut data, share);
        }
        let shifts: Vec<Shift> = (self.departures.layers.iter())
            .map(|x| x.shift_prior())
            .collect();
        let all = (shifts.iter()).fold(Shift::default(), |sum, x| (sum.0 + x.0, sum.1 + x.1));
        for _ in 0..=(self.seen.len() / UNITS_FOR_A_REPEAT).min(MOST_REPEATS) {
            self.chain.update(&mut data, &all, tuning, rng);
        }
        self.take_shifts(&shifts, rng);
        if adapts {
            self.departures.adapt(&self.units, share);
        }
        self.departures.update(&mut self.units, tuning, rng);
        self.updates += 1;
    }

    /// Given a rate for each unit, their multinomials pool into one with this exposure.
    fn pooled_exposure(&self, rng: &mut Stream) -> Vec<f64> {
        let mut exposure = vec![f64::from(self.seen.is_empty()); self.counts.len()];
        vectorised(
            #[inline(always)]
            || {
                for (unit, records) in self.units.current.iter().zip(&self.units.records) {
                    let rate = (gamma(records.count, rng) / unit.expected).max(1e-200);
                    add_scaled(&mut exposure, rate, &unit.exposure);
                }
            },
        );
        exposure
    }

    /// The ripples now hold the sum of themselves and each layer's shift. Draws the parts of that
    /// sum, which are independent normals with the priors in `shifts`.
    fn take_shifts(&mut self, shifts: &[Shift], rng: &mut Stream) {
        let (mut ripples, mut taken) = (self.shape.ripples(&self.chain.position), Weights::zeros());
        for (at, layer) in self.departures.layers.iter_mut().enumerate() {
            let own = (Weights::zeros(), self.chain.scales.ripple_variances());
            let rest = (shifts[at + 1..].iter()).fold(own, |sum, x| (sum.0 + x.0, sum.1 + x.1));
            let (mean, variance) = shifts[at];
            let share = variance.component_div(&(variance + rest.1));
            let noise =
                (share.component_mul(&rest.1).map(f64::sqrt)).component_mul(&normal_weights(rng));
            let shift = mean + share.component_mul(&(ripples - mean - rest.0)) + noise;
            layer.levels.iter_mut().for_each(|x| x.weights += shift);
            (ripples, taken) = (ripples - shift, taken + shift);
        }
        self.chain.position[self.shape.first_ripple()..].copy_from_slice(ripples.as_slice());
        self.units.levels = self.shape.levels(&self.chain.position);
        self.units.refresh(&taken);
    }

    pub fn record(&self, draw: &mut Recorder) {
        draw.number("activity_sd", self.chain.scales.roughness);
        draw.basis_weights("activity_shape", "", &self.chain.position);
        self.departures.record(draw);
        draw.divergence(self.chain.diverged);
    }
}
