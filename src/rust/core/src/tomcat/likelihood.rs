//! Each site's likelihood with its effect integrated out, for leave-one-site-out comparison.

use rayon::prelude::*;

use super::tally::Cell;
use crate::counts::{GammaEffects, SiteCounts, SiteEffects};
use crate::error::{Result, require_memory};
use crate::math::group_count;
use crate::monitor::Monitor;

/// Below this many expected pictures in an interval, three terms of a series give eight digits.
const SERIES_LIMIT: f64 = 0.7;

/// Posterior draws, each a column.
pub struct Rates {
    /// Units x draws: pictures a day, without the site effect.
    pub units: Vec<f64>,
    /// Observation intervals x draws.
    pub levels: Vec<f64>,
    pub effects: Vec<SiteEffects>,
}

/// Draws x sites. `site` gives the site of each unit, and the cells of a unit are together.
pub fn log_likelihood(
    cells: &[Cell],
    site: &[usize],
    rates: &Rates,
    monitor: &Monitor,
) -> Result<Vec<f64>> {
    let mut by_site = vec![Vec::new(); group_count(site)];
    cells
        .iter()
        .for_each(|cell| by_site[site[cell.unit]].push(*cell));
    let draws = rates.effects.len();
    require_memory(draws * by_site.len())?;
    let mut result = vec![0.0; draws * by_site.len()];
    result
        .par_chunks_mut(draws)
        .zip(by_site)
        .try_for_each(|(results, cells)| {
            let units = rates.units.chunks(site.len());
            let levels = rates.levels.chunks(rates.levels.len() / draws);
            for (((result, units), levels), effects) in results
                .iter_mut()
                .zip(units)
                .zip(levels)
                .zip(&rates.effects)
            {
                let hits = |cells| Hits::new(cells, units, levels);
                *result = match effects.session {
                    None => hits(&cells).integrate(effects.site),
                    Some(_) => {
                        in_sessions(cells.chunk_by(|a, b| a.unit == b.unit).map(hits), *effects)
                    }
                };
            }
            monitor.check()
        })?;
    Ok(result)
}

/// A site whose sessions have effects of their own. Each session's hits stand as the Poisson count
/// whose likelihood is most like theirs.
fn in_sessions(sessions: impl Iterator<Item = Hits>, effects: SiteEffects) -> f64 {
    let (mut counts, mut means, mut constant) = (Vec::new(), Vec::new(), 0.0);
    for session in sessions {
        let (count, mean, rest) = session.as_poisson();
        counts.push(count);
        means.push(mean);
        constant += rest;
    }
    let site = SiteCounts::new(vec![0; counts.len()], &counts, Vec::new(), effects);
    constant + site.log_kernel_by_site(&means)[0]
}

/// Some cells under one draw, as a function of the effect u that they share.
///
/// A hit of mean x has chance 1 − exp(−x) = x · exp(−x/2) · sinh(x/2)/(x/2). The first two factors
/// are a gamma kernel in u, and the last is close to 1.
#[derive(Default)]
struct Hits {
    /// The mean and number of each kind of hit.
    hits: Vec<(f64, f64)>,
    count: f64,
    log_means: f64,
    /// The coefficient of −u.
    decay: f64,
    /// The sums of x², x⁴ and x⁶ over the hits.
    powers: [f64; 3],
    largest: f64,
}

impl Hits {
    fn new(cells: &[Cell], units: &[f64], levels: &[f64]) -> Self {
        let mut own = Self::default();
        for cell in cells {
            let mean = units[cell.unit] * levels[cell.interval] * cell.days;
            own.decay += mean * (cell.trials - cell.hits / 2.0);
            if cell.hits > 0.0 {
                own.hits.push((mean, cell.hits));
                own.count += cell.hits;
                own.log_means += cell.hits * mean.ln();
                own.largest = own.largest.max(mean);
                let mut power = cell.hits;
                for sum in &mut own.powers {
                    power *= mean * mean;
                    *sum += power;
                }
            }
        }
        own
    }

    fn given(&self, log_effect: f64) -> f64 {
        let effect = log_effect.exp();
        let crowding = if self.largest * effect < SERIES_LIMIT {
            let ([a, b, c], square) = (self.powers, effect * effect);
            square * (a / 24.0 - square * (b / 2880.0 - square * c / 181_440.0))
        } else {
            let exact = |x: f64| (-(-x).exp_m1() / x).ln() + x / 2.0;
            self.hits
                .iter()
                .map(|(mean, hits)| hits * exact(mean * effect))
                .sum()
        };
        self.log_means + self.count * log_effect - self.decay * effect + crowding
    }

    /// The count, mean and constant at which count · ln(mean · u) − mean · u + constant has the
    /// value, slope and curvature of the log-likelihood, near its peak in ln u.
    fn as_poisson(&self) -> (f64, f64, f64) {
        const STEP: f64 = 1e-3;
        let (mut count, mut mean, mut constant) = (self.count, self.decay, 0.0);
        for _ in 0..if count > 0.0 { 2 } else { 0 } {
            let peak = (count / mean).ln();
            let [below, here, above] = [-STEP, 0.0, STEP].map(|x| self.given(peak + x));
            let curvature = ((2.0 * here - below - above) / (STEP * STEP)).max(1e-6);
            count = (curvature + (above - below) / (2.0 * STEP)).max(1e-6);
            mean = curvature / peak.exp();
            constant = here - count * curvature.ln() + curvature;
        }
        (count, mean, constant)
    }

    fn integrate(&self, effects: Option<GammaEffects>) -> f64 {
        let Some(effects) = effects else {
            return self.given(0.0);
        };
        let step = 1.0 / (effects.shape() + self.count + 2.0).sqrt();
        effects.marginal(self.count, self.decay, step, |x| self.given(x))
    }
}
