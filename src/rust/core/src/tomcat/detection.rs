//! The counts as a likelihood of the detection formula's linear predictor.
//!
//! Detection coefficients change the mean of log p, which the intercept would have to undo. So
//! they move with the intercept in tow, keeping the mean log rate over the units as it is.

use crate::counts::SiteCounts;
use crate::math::mean;
use crate::math::vector::{exp_in_place, ln_1p_in_place};
use crate::regression::{Coupling, Intercept, Response};

/// The odds of a miss.
fn miss_odds(eta: &[f64]) -> Vec<f64> {
    let mut odds: Vec<f64> = eta.iter().map(|x| -x).collect();
    exp_in_place(&mut odds);
    odds
}

fn surprise_of_odds(mut odds: Vec<f64>) -> Vec<f64> {
    ln_1p_in_place(&mut odds);
    odds
}

/// Minus the log of the chance of detection.
pub fn surprise(eta: &[f64]) -> Vec<f64> {
    surprise_of_odds(miss_odds(eta))
}

pub struct DetectionResponse<'a> {
    /// Their exposure holds the chance of detection as it was before this update.
    pub counts: &'a SiteCounts,
    pub density: &'a [f64],
    pub old_surprise: &'a [f64],
    pub intercept: f64,
    pub intercept_prior: Intercept,
}

impl DetectionResponse<'_> {
    /// The counts' linear predictor, and the change in the intercept that it includes.
    fn predictor(&self, mut surprise: Vec<f64>) -> (Vec<f64>, f64) {
        surprise
            .iter_mut()
            .zip(self.old_surprise)
            .for_each(|(new, old)| *new -= old);
        let shift = mean(&surprise);
        for (change, density) in surprise.iter_mut().zip(self.density) {
            *change = density + shift - *change;
        }
        (surprise, shift)
    }

    fn information_share(eta: &[f64], information: &mut [f64]) {
        for (information, odds) in information.iter_mut().zip(miss_odds(eta)) {
            *information *= (odds / (1.0 + odds)).powi(2);
        }
    }
}

impl Response for DetectionResponse<'_> {
    fn log_likelihood(&self, eta: &[f64]) -> f64 {
        let (predictor, shift) = self.predictor(surprise(eta));
        self.counts.log_likelihood(&predictor)
            + self.intercept_prior.log_density(self.intercept + shift)
    }

    fn curvature(&self, eta: &[f64], score: &mut [f64], information: &mut [f64]) {
        self.counts
            .curvature(&self.predictor(surprise(eta)).0, score, information);
        Self::information_share(eta, information);
        self.gradient(eta, score);
    }

    fn gradient(&self, eta: &[f64], score: &mut [f64]) -> f64 {
        let odds = miss_odds(eta);
        let (predictor, shift) = self.predictor(surprise_of_odds(odds.clone()));
        let log_likelihood = self.counts.gradient(&predictor, score);
        let intercept = self.intercept + shift;
        let towed = mean(score) + self.intercept_prior.slope(intercept) / eta.len() as f64;
        for (score, odds) in score.iter_mut().zip(odds) {
            *score = (*score - towed) * odds / (1.0 + odds);
        }
        log_likelihood + self.intercept_prior.log_density(intercept)
    }

    fn coupling(&self, eta: &[f64]) -> Option<Coupling> {
        let mut coupling = self.counts.coupling(&self.predictor(surprise(eta)).0)?;
        Self::information_share(eta, &mut coupling.within);
        Some(coupling)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::counts::SiteEffects;

    #[test]
    fn the_score_is_the_slope_of_the_likelihood() {
        let effects = SiteEffects::with_sds(0.7, 0.0);
        let detection = DetectionResponse {
            counts: &SiteCounts::new(vec![0, 1, 1], &[4.0, 0.0, 9.0], vec![2.0; 3], effects),
            density: &[0.2, -0.4, 1.0],
            old_surprise: &[0.7, 0.3, 1.1],
            intercept: 0.3,
            intercept_prior: Intercept::Normal {
                mean: -1.0,
                sd: 0.5,
            },
        };
        let (eta, mut score) = ([1.5, -0.6, 0.1], [0.0; 3]);
        let here = detection.gradient(&eta, &mut score);
        for row in 0..3 {
            let mut moved = eta;
            moved[row] += 1e-6;
            assert!(((detection.log_likelihood(&moved) - here) / 1e-6 - score[row]).abs() < 1e-4);
        }
    }
}
