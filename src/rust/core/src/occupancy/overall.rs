//! Moves both intercepts and the sds together.
//!
//! Fewer occupied sites, more visits and more even cameras explain the same detections. With one
//! session that ridge is long, and any one value of the sites' effects would hold a chain to a
//! short piece of it. So each effect is then summed over a comb of places, of which its own is one.
//! That is exact whatever the comb, and nearly the same as integrating the effects out.

use nalgebra::{DMatrix, DVector};

use super::likelihood::Likelihood;
use super::{EffectSds, OccupancyModel};
use crate::math::mode::Mode;
use crate::math::vector::{exp_in_place, ln_1p_in_place};
use crate::math::{add_scaled, dot, mean, softmax, total};
use crate::mcmc::Iteration;
use crate::mcmc::metropolis::Metropolis;
use crate::random::{Stream, choose};
use crate::regression::Regression;

/// A comb's places, and their spacing in sds of the effect's normal approximation.
const TEETH: usize = 4;
const SPACING: f64 = 1.6;

/// Its position is the mean log odds, the log of the mean rate, and the sds' coordinates. A
/// predictor's mean is better known than its intercept, which a field can stand in for.
pub struct Overall<'a>(Metropolis<'a>);

/// What the sites' effects add to the log of the mean rate.
fn log_mean_effect(sds: EffectSds) -> f64 {
    sds.site * sds.site / 2.0
}

/// For each tooth, a place for each site. Any of a comb's places gives the same comb.
fn combs(places: &[f64], teeth: usize) -> Vec<Vec<f64>> {
    let width = teeth as f64 * SPACING;
    let first = |place: &f64| {
        let edge = ((place / width).round() - 0.5) * width;
        edge + (place - edge).rem_euclid(SPACING)
    };
    let tooth = |tooth: usize| {
        places
            .iter()
            .map(|x| first(x) + tooth as f64 * SPACING)
            .collect()
    };
    (0..teeth).map(tooth).collect()
}

/// The sum over the sites of the log of the sum over the teeth.
fn log_total(mut by_tooth: Vec<Vec<f64>>) -> f64 {
    let mut largest = by_tooth[0].clone();
    for values in &by_tooth[1..] {
        largest
            .iter_mut()
            .zip(values)
            .for_each(|(x, y)| *x = x.max(*y));
    }
    let mut sums = vec![-1.0; largest.len()];
    for values in &mut by_tooth {
        add_scaled(values, -1.0, &largest);
        exp_in_place(values);
        add_scaled(&mut sums, 1.0, values);
    }
    ln_1p_in_place(&mut sums);
    total(&largest) + total(&sums)
}

impl<'a> Overall<'a> {
    /// Also sets the sds, and returns the two intercepts to start from.
    pub fn new(likelihood: &mut Likelihood, rng: &mut Stream) -> (Self, [f64; 2]) {
        let OccupancyModel {
            histories, priors, ..
        } = likelihood.model;
        let (unseen, open_days) = (total(&histories.unseen), &likelihood.visits.open_days);
        let seen = open_days.len() as f64 - unseen;
        let open_days = total(open_days) - dot(&histories.unseen, open_days);
        let mut start = vec![
            ((seen + 1.0) / (unseen + 1.0)).ln() + 0.5,
            ((histories.hit_days.len() as f64 + 0.5) / (open_days + 1.0)).ln() - 0.3,
        ];
        let usual = |mean: f64| {
            if mean > 0.0 {
                mean.clamp(0.01, 1.0)
            } else {
                0.0
            }
        };
        likelihood.sds = EffectSds {
            site: usual(priors.site),
            session: usual(priors.session),
            occupancy: usual(priors.occupancy),
        };
        start.extend(likelihood.sds.coordinates());
        let variances = [2.0, 2.0, 0.25, 10.0, 0.5].map(|x| x / (seen + 8.0));
        let rough = Mode {
            covariance: DMatrix::from_diagonal(&DVector::from_row_slice(&variances[..start.len()])),
            position: DVector::from_vec(start),
            value: 0.0,
        };
        let chain = Metropolis::new(&rough, None, rng);
        let (sds, log_prior) = priors.at(&chain.position.as_slice()[2..]);
        if log_prior.is_finite() {
            likelihood.sds = sds;
        }
        let intercepts = [
            chain.position[0],
            chain.position[1] - log_mean_effect(likelihood.sds),
        ];
        (Self(chain), intercepts)
    }

    /// `called_for` is what each site's detections alone make of its effect, if it has one.
    pub fn update(
        &mut self,
        likelihood: &mut Likelihood,
        [occupancy, detection]: [&mut Regression; 2],
        called_for: Option<&[f64]>,
        iteration: Iteration,
        rng: &mut Stream,
    ) {
        let (model, cameras, sds) = (likelihood.model, &likelihood.cameras, likelihood.sds);
        let means = [mean(occupancy.eta()), mean(detection.eta())];
        let mut start = vec![means[0], means[1] + log_mean_effect(sds)];
        start.extend(sds.coordinates());
        self.0.position = DVector::from_vec(start);
        let locate = |position: &[f64]| {
            let (sds, log_prior) = model.priors.at(&position[2..]);
            let shifts = [
                position[0] - means[0],
                position[1] - log_mean_effect(sds) - means[1],
            ];
            let intercepts = [
                (&model.occupancy, occupancy.intercept() + shifts[0]),
                (&model.detection, detection.intercept() + shifts[1]),
            ];
            let [a, b] = intercepts.map(|(part, x)| part.design.intercept_prior.log_density(x));
            (shifts, sds, log_prior + a + b)
        };
        let teeth = if model.histories.has_one_session() {
            TEETH
        } else {
            1
        };
        let carried = called_for.map(|called_for| {
            let places = cameras
                .guide(called_for, 0.0, sds)
                .standardise(&cameras.effects);
            (called_for, combs(&places, teeth))
        });
        // By tooth, the sites' effects and their log densities; and the log of the move's Jacobian.
        let weigh = |(called_for, combs): &(&[f64], Vec<Vec<f64>>), shifts: [f64; 2], sds| {
            let guide = cameras.guide(called_for, shifts[1], sds);
            let odds = likelihood.odds(occupancy.eta(), shifts[0]);
            let effects: Vec<Vec<f64>> = combs.iter().map(|places| guide.restore(places)).collect();
            let by_site = |effects: &Vec<f64>| {
                let log_rates = likelihood.log_rates(detection.eta(), shifts[1], effects);
                likelihood.by_site(&odds, &log_rates, effects, sds)
            };
            let by_tooth: Vec<Vec<f64>> = effects.iter().map(by_site).collect();
            (effects, by_tooth, guide.log_narrowing)
        };
        let log_density = |position: &[f64]| {
            let (shifts, sds, log_prior) = locate(position);
            if !log_prior.is_finite() {
                return f64::NEG_INFINITY;
            }
            let Some(carried) = &carried else {
                let log_rates = likelihood.log_rates(detection.eta(), shifts[1], &cameras.effects);
                return log_prior
                    + likelihood.total(&likelihood.odds(occupancy.eta(), shifts[0]), &log_rates);
            };
            let (_, by_tooth, log_jacobian) = weigh(carried, shifts, sds);
            log_prior
                + log_total(by_tooth)
                + log_jacobian
                + likelihood.visits.log_rising(sds.session)
        };
        self.0.update(log_density, iteration, rng);

        let (shifts, sds, _) = locate(self.0.position.as_slice());
        if let Some(carried) = &carried {
            let (effects, by_tooth, _) = weigh(carried, shifts, sds);
            let mut weights = vec![0.0; teeth];
            for (site, effect) in likelihood.cameras.effects.iter_mut().enumerate() {
                weights
                    .iter_mut()
                    .zip(&by_tooth)
                    .for_each(|(x, values)| *x = values[site]);
                softmax(&mut weights);
                *effect = effects[choose(&weights, rng)][site];
            }
        }
        likelihood.sds = sds;
        occupancy.shift_intercept(shifts[0]);
        detection.shift_intercept(shifts[1]);
    }
}
