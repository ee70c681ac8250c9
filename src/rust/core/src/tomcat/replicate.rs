//! Surveys simulated from posterior draws, to check a fit against.

use nalgebra::DMatrix;
use rayon::prelude::*;

use super::likelihood::Rates;
use super::tally::Cell;
use crate::activity::curves::{SmoothDraw, new_tilts};
use crate::activity::waves::Waves;
use crate::counts::{GammaEffects, SiteEffects};
use crate::error::Result;
use crate::math::mean_of;
use crate::monitor::Monitor;
use crate::random::{Stream, binomial, exponential, stream};
use crate::replicate::Replicate;

/// A survey for each draw. Sites get new effects, since fitted ones would match any counts. With
/// the draws of a `smooth` curve and its covariates, they get new curves too.
pub fn replicate(
    cells: &[Cell],
    site: &[usize],
    rates: &Rates,
    smooth: Option<&(Vec<SmoothDraw>, DMatrix<f64>)>,
    seed: u64,
    monitor: &Monitor,
) -> Result<Vec<Replicate>> {
    let intervals = rates.levels.len() / rates.effects.len();
    let waves = Waves::new(intervals);
    let survey = |(draw, effects): (usize, &SiteEffects)| {
        let rng = &mut stream(seed, "replicate", draw);
        let mut effects = effects.draw_new(site, rng);
        let (units, levels) = (
            &rates.units[draw * site.len()..],
            &rates.levels[draw * intervals..],
        );
        let tilts = smooth.map(|(draws, x)| new_tilts(&draws[draw], &waves, x, site, rng));
        let tilt = |cell: &Cell| {
            (tilts.as_ref()).map_or(1.0, |tilts| tilts[cell.unit * intervals + cell.interval])
        };
        if tilts.is_some() {
            // A unit's own curve moves its pictures between hours, and leaves their total.
            let mut totals = vec![[f64::MIN_POSITIVE; 2]; site.len()];
            for cell in cells {
                let usual = cell.trials * cell.days * levels[cell.interval];
                totals[cell.unit][0] += usual;
                totals[cell.unit][1] += usual * tilt(cell);
            }
            for (effect, [usual, own]) in effects.iter_mut().zip(totals) {
                *effect *= usual / own;
            }
        }
        let (mut hits, mut wait) = (Replicate::empty(site.len(), intervals), exponential(rng));
        for cell in cells {
            let mean = units[cell.unit] * effects[cell.unit] * levels[cell.interval] * cell.days;
            let count = count_hits(cell.trials, mean * tilt(cell), &mut wait, rng);
            if count > 0.0 {
                hits.add(cell.unit, cell.interval, count);
            }
        }
        monitor.check().map(|()| hits)
    };
    rates.effects.par_iter().enumerate().map(survey).collect()
}

/// The intervals with a picture that each unit expects, at the posterior means. Its effects are
/// averaged over as one gamma effect, since an interval with many pictures still counts once.
pub fn expected_hits(cells: &[Cell], rates: &Rates) -> Vec<f64> {
    let draws = rates.effects.len();
    let over_draws = |values: &[f64]| mean_of(values.chunks(values.len() / draws));
    let (units, levels) = (over_draws(&rates.units), over_draws(&rates.levels));
    let square = |own: Option<GammaEffects>| own.map_or(1.0, |own| 1.0 + own.sd * own.sd);
    let variances = rates
        .effects
        .iter()
        .map(|x| square(x.site) * square(x.session) - 1.0);
    let variance = (variances.sum::<f64>() / draws as f64).max(1e-12);
    let mut hits = vec![0.0; units.len()];
    for cell in cells {
        let pictures = units[cell.unit] * levels[cell.interval] * cell.days;
        hits[cell.unit] -= cell.trials * (-(pictures * variance).ln_1p() / variance).exp_m1();
    }
    hits
}

/// How many of `trials` intervals have a picture, if each expects `mean` of them. Pictures are
/// mostly rare, so it is quicker to `wait` for each: what is left of that carries over to the next.
fn count_hits(trials: f64, mean: f64, wait: &mut f64, rng: &mut Stream) -> f64 {
    if trials * mean > 5.0 {
        return binomial(trials, -(-mean).exp_m1(), rng);
    }
    let (mut hits, mut left) = (0.0, trials);
    while *wait < left * mean {
        hits += 1.0;
        left -= (*wait / mean).floor() + 1.0;
        *wait = exponential(rng);
    }
    *wait -= left * mean;
    hits
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::math::{mean, variance};

    #[test]
    fn hits_are_binomial() {
        let rng = &mut stream(1, "hits", 0);
        let wait = &mut exponential(rng);
        for (trials, pictures) in [(3.0, 1.2), (100.0, 0.02), (20.0, 0.9f64)] {
            let hits: Vec<f64> = (0..40_000)
                .map(|_| count_hits(trials, pictures, wait, rng))
                .collect();
            let expected = trials * (1.0 - (-pictures).exp());
            let spread = expected * (-pictures).exp();
            assert!((mean(&hits) - expected).abs() < 4.0 * spread.sqrt() / 200.0);
            assert!((variance(&hits) / spread - 1.0).abs() < 4.0 * 3f64.sqrt() / 200.0);
        }
    }
}
