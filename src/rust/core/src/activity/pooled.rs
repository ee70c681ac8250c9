//! The likelihood of the species' curve, on the counts of all units pooled. They are multinomial,
//! in proportion to the curve times their exposure.

use super::shape::{FLOOR, MEAN, Shape};
use super::table::Table;
use super::waves::Weights;
use crate::math::total;
use crate::math::vector::{ln_1p_in_place, vectorised};
use crate::math::{dot, multiply};

/// For each record. The floor matters in some draws and not in others, and steps must suit both.
const LEAST_FLOOR_INFORMATION: f64 = 0.003;

pub(super) struct Pooled<'a> {
    pub shape: &'a Shape,
    counts: &'a [f64],
    exposure: &'a [f64],
    /// The sum of the counts, and that of each wave times them.
    total: f64,
    sums: Weights,
    /// At the last position: the rate above the floor, the slope of its log in the urge, the
    /// exposure times the ripples, and the sum of that times the whole rate.
    floor: f64,
    rates: Vec<f64>,
    slopes: Vec<f64>,
    rippled: Vec<f64>,
    expected: f64,
    work: Vec<f64>,
}

impl<'a> Pooled<'a> {
    pub fn new(shape: &'a Shape, counts: &'a [f64], exposure: &'a [f64]) -> Self {
        let (total, sums) = shape.waves.moments(counts);
        let ones = || vec![1.0; counts.len()];
        Self {
            shape,
            counts,
            exposure,
            total,
            sums,
            floor: 0.0,
            rates: ones(),
            slopes: ones(),
            rippled: ones(),
            expected: 0.0,
            work: ones(),
        }
    }

    #[inline(always)]
    fn move_to(&mut self, position: &[f64]) {
        let shape = self.shape;
        shape.above_floor(position, &mut self.rates, &mut self.slopes);
        (shape.waves).tilt(&shape.ripples(position), &mut self.rippled);
        multiply(&mut self.rippled, self.exposure);
        self.floor = position[FLOOR].exp();
        self.expected = dot(&self.rates, &self.rippled) + self.floor * total(&self.rippled);
    }

    pub fn log_likelihood(&mut self, position: &[f64]) -> f64 {
        vectorised(
            #[inline(always)]
            || {
                self.move_to(position);
                let per_floor = self.floor.recip();
                self.rates.iter_mut().for_each(|rate| *rate *= per_floor);
                ln_1p_in_place(&mut self.rates);
                dot(self.counts, &self.rates) + self.sums.dot(&self.shape.ripples(position))
                    - self.total * (self.expected * per_floor).ln()
            },
        )
    }

    #[inline(always)]
    pub fn gradient(&mut self, position: &[f64], gradient: &mut [f64]) {
        self.move_to(position);
        let (shape, scale, floor) = (self.shape, self.total / self.expected, self.floor);
        let cells = self.counts.iter().zip(&self.rates);
        let results = self.work.iter_mut().zip(&mut self.rippled);
        for ((by_rate, expected), (count, rate)) in results.zip(cells) {
            *by_rate = count / (rate + floor) - scale * *expected;
            *expected *= rate + floor;
        }
        gradient[FLOOR] = floor * total(&self.work);
        multiply(&mut self.slopes, &self.rates);
        multiply(&mut self.slopes, &self.work);
        gradient[MEAN] = total(&self.slopes);
        (shape.urge_transposed).times(&self.slopes, &mut gradient[shape.urge_weights.clone()]);
        let score = self.sums - shape.waves.moments(&self.rippled).1 * scale;
        gradient[shape.first_ripple()..].copy_from_slice(score.as_slice());
    }

    /// Moves `mean` by this `share` towards Fisher's information at a position.
    pub fn average_information(&mut self, position: &[f64], mean: &mut Table, share: f64) {
        self.move_to(position);
        let (shape, size, intervals) = (self.shape, position.len(), self.counts.len());
        let shares = (self.rates.iter().zip(&self.rippled))
            .map(|(rate, exposure)| (rate + self.floor) * exposure / self.expected);
        let shares: Vec<f64> = shares.collect();
        let slopes = Table::from_fn(size, intervals, |parameter, at| {
            let of_floor = self.floor / (self.rates[at] + self.floor);
            let of_urge = (1.0 - of_floor) * self.slopes[at];
            match parameter {
                FLOOR => of_floor,
                MEAN => of_urge,
                x if x < shape.first_ripple() => of_urge * shape.urge.column(x - MEAN - 1)[at],
                x => shape.waves.by_interval[at][x - shape.first_ripple()],
            }
        });
        let (mut centres, mut column) = (vec![0.0; size], vec![0.0; size]);
        vectorised(
            #[inline(always)]
            || {
                slopes.times(&shares, &mut centres);
                for (parameter, centre) in centres.iter().enumerate() {
                    for (at, weight) in self.work.iter_mut().enumerate() {
                        *weight = self.total * shares[at] * (slopes.column(at)[parameter] - centre);
                    }
                    slopes.times(&self.work, &mut column);
                    if parameter == FLOOR {
                        column[FLOOR] += LEAST_FLOOR_INFORMATION * self.total;
                    }
                    let pairs = mean.column_mut(parameter).iter_mut().zip(&column);
                    pairs.for_each(|(mean, now)| *mean += share * (now - *mean));
                }
            },
        );
    }
}
