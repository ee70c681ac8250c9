//! How a predictor turns into the quantity that it models.

use std::array::from_fn;

use super::lanes::{LANES, Lanes, Singles};
use crate::math::vector::{exp_in_place, single_exp, vectorised};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Link {
    Identity,
    Log,
    Logit,
    /// The chance of at least one event, where the predictor is the log of their expected number.
    Cloglog,
}

impl Link {
    pub fn invert(self, eta: &mut [f64]) {
        if self != Self::Identity {
            exp_in_place(eta);
        }
        match self {
            Self::Logit => vectorised(
                #[inline(always)]
                || eta.iter_mut().for_each(|odds| *odds /= 1.0 + *odds),
            ),
            Self::Cloglog => eta.iter_mut().for_each(|mean| *mean = -(-*mean).exp_m1()),
            Self::Identity | Self::Log => {}
        }
    }

    /// Adds to each draw's total the weighted sum of its lanes, to four digits. For the log and
    /// the logit.
    pub(super) fn add_roughly(self, totals: &mut [f64], eta: &[Lanes], weights: Singles) {
        let mut values = vec![[0.0; LANES]; eta.len()];
        // Each step has a loop of its own, which the compiler is sure to vectorise.
        vectorised(
            #[inline(always)]
            || {
                let all = values.as_flattened_mut();
                (all.iter_mut().zip(eta.as_flattened())).for_each(|(x, &eta)| *x = eta as f32);
                match self {
                    Self::Logit => all
                        .iter_mut()
                        .for_each(|x| *x = 1.0 / (1.0 + single_exp(-*x))),
                    _ => all.iter_mut().for_each(|x| *x = single_exp(*x)),
                }
                for values in &mut values {
                    let part = |at: usize| weights[at] * values[at];
                    let parts: [f32; 8] =
                        from_fn(|at| (part(at) + part(at + 8)) + (part(at + 16) + part(at + 24)));
                    values[..8].copy_from_slice(&parts);
                }
            },
        );
        for (total, values) in totals.iter_mut().zip(values) {
            *total += f64::from(values[..8].iter().sum::<f32>());
        }
    }
}
