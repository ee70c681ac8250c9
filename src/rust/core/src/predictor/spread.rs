//! The mean chance over sites whose log odds differ by a normal effect.
//!
//! That is nearer to a half than the chance at a site whose effect is zero.

use std::ops::Range;

use super::lanes::{LANES, Lanes};
use crate::math::integral::normal_nodes;
use crate::math::vector::{exp_in_place, ln_1p_in_place, vectorised};

/// Effects of each size come in pairs, one each way, which share a division.
const PAIRS: usize = 6;
const WIDEST_LOG_ODDS: f64 = 100.0;

pub struct Spread {
    weights: [f64; PAIRS],
    /// In each draw, the sum of what a pair's two effects multiply the odds by.
    multipliers: Vec<[f64; PAIRS]>,
}

impl Spread {
    /// From the effects' sd in each draw.
    pub fn new(sds: &[f64]) -> Self {
        let (nodes, weights) = normal_nodes::<{ 2 * PAIRS }>();
        let multipliers = |sd: &f64| std::array::from_fn(|at| 2.0 * (sd * nodes[at]).cosh());
        Self {
            weights: std::array::from_fn(|pair| weights[pair]),
            multipliers: sds.iter().map(multipliers).collect(),
        }
    }

    /// Turns some `draws` of the log odds at places into the log odds of their mean chances.
    pub(super) fn average(&self, draws: Range<usize>, eta: &mut [Lanes]) {
        // By symmetry, only chances below a half are worked out, which keeps their digits.
        let mut values = eta.to_vec();
        for x in values.as_flattened_mut() {
            *x = -x.abs().min(WIDEST_LOG_ODDS);
        }
        exp_in_place(values.as_flattened_mut());
        vectorised(
            #[inline(always)]
            || {
                for (values, multipliers) in values.iter_mut().zip(&self.multipliers[draws]) {
                    let mut means = [0.0; LANES];
                    for (weight, both) in self.weights.iter().zip(multipliers) {
                        for (mean, odds) in means.iter_mut().zip(&*values) {
                            let part = odds * (both + odds);
                            *mean += weight * (part + odds * odds) / (1.0 + part);
                        }
                    }
                    *values = means.map(|mean| 1.0 / mean - 2.0);
                }
            },
        );
        ln_1p_in_place(values.as_flattened_mut());
        for (eta, size) in eta.as_flattened_mut().iter_mut().zip(values.as_flattened()) {
            *eta = size.copysign(*eta);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::math::integral::log_integral;

    #[test]
    fn it_gives_the_mean_of_a_logistic_normal() {
        let logistic = |x: f64| 1.0 / (1.0 + (-x).exp());
        for (eta, sd) in [(0.7, 0.0), (-3.0, 1.0), (2.0, 2.5), (-0.2, 1.5), (0.0, 1.0)] {
            let integrand = |x: f64| logistic(eta + sd * x).ln() - 0.5 * x * x;
            let expected = log_integral(integrand, 0.0, 0.01).exp() / std::f64::consts::TAU.sqrt();
            let mut found = [[eta; LANES]];
            Spread::new(&[sd]).average(0..1, &mut found);
            assert!(
                (logistic(found[0][0]) / expected - 1.0).abs() < 1e-3,
                "{eta}, {sd}"
            );
        }
    }
}
