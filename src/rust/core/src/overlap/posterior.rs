//! Overlap in time, in space, in both and at the sites, in each posterior draw.
//!
//! A thread holds the maps of only a few draws, so memory does not grow with cells times draws.

use std::ops::Range;

use rayon::prelude::*;

use super::correction::Overlap;
use super::maps::{Map, Shares, SiteUse, write_logs};
use super::sums::{DayLookup, Pair, rarer_mass, shared_mass};
use super::unsmoothed::Counts;
use crate::error::Result;
use crate::math::{add_scaled, dot, mean, mean_of};
use crate::monitor::Monitor;
use crate::predictor::runs;

/// The correction is an average that settles within this many draws.
const CORRECTING_DRAWS: usize = 64;
const DRAWS_PER_TASK: usize = 32;
/// Reading a field's columns costs more than using them, unless many draws share each reading.
const DRAWS_PER_TASK_IN_A_FIELD: usize = 128;
/// The most values of maps that a thread works out ahead.
const VALUES_AHEAD: usize = 5 << 20;
/// Fewer cells than this are summed directly, which is quicker than making a table for them.
const FEW_CELLS: usize = 100;

/// A species' daily curve, or one for each run of cells, each summing to 1.
pub struct DailyCurves {
    /// One draw after another, each of `size` values.
    pub draws: Vec<f64>,
    pub size: usize,
    /// What the curve was fitted to, if it has counts of its own.
    pub counts: Option<Counts>,
}

impl DailyCurves {
    fn each(&self) -> std::slice::Chunks<'_, f64> {
        self.draws.chunks(self.size)
    }

    fn at(&self, draw: usize) -> &[f64] {
        &self.draws[draw * self.size..][..self.size]
    }

    /// Of every `step`th draw.
    fn mean(&self, step: usize) -> Vec<f64> {
        mean_of(self.each().step_by(step))
    }

    fn unsmoothed(&self) -> Vec<f64> {
        let mean = self.mean(1);
        self.counts
            .as_ref()
            .map_or(mean.clone(), |x| x.shares(&mean))
    }
}

/// Each pair of `species` once: (0, 1), (0, 2), ..., (1, 2), ...
pub fn pairs(species: usize) -> impl Iterator<Item = (usize, usize)> {
    (0..species).flat_map(move |a| (a + 1..species).map(move |b| (a, b)))
}

fn pair(each: &[Vec<f64>], (a, b): (usize, usize)) -> Pair<'_> {
    [&each[a], &each[b]]
}

pub fn in_time(species: &[DailyCurves], monitor: &Monitor) -> Result<Vec<Overlap>> {
    let means: Vec<Vec<f64>> = species.iter().map(|curves| curves.mean(1)).collect();
    let unsmoothed: Vec<Vec<f64>> = species.iter().map(DailyCurves::unsmoothed).collect();
    let overlap = |(a, b): (usize, usize)| {
        let draws = || (species[a].each().zip(species[b].each())).map(|(a, b)| [a, b]);
        let (means, unsmoothed) = (pair(&means, (a, b)), pair(&unsmoothed, (a, b)));
        let pull = draws().map(|draw| rarer_mass(draw, means) - rarer_mass(draw, unsmoothed));
        let overlaps: Vec<f64> = draws().map(shared_mass).collect();
        monitor.check().map(|()| Overlap {
            on_mean_maps: mean(&overlaps),
            pull: pull.sum::<f64>() / overlaps.len() as f64,
            draws: overlaps,
            of_means: shared_mass(means),
            missed: 0.0,
        })
    };
    let pairs: Vec<_> = pairs(species.len()).collect();
    pairs.into_par_iter().map(overlap).collect()
}

/// What a run over some draws gives: some numbers for each draw, and each species' shares added up.
struct Pass {
    rows: Vec<Vec<f64>>,
    totals: Vec<Vec<f64>>,
}

impl Pass {
    /// From the logs of the `maps` in a draw, `visit` writes every species' shares among `cells` and
    /// gives that draw's numbers. Halving fixes the order of the additions, whatever the number of
    /// threads.
    fn over(
        draws: Range<usize>,
        maps: &[&Map],
        cells: usize,
        visit: &(impl Fn(usize, &mut [Vec<f64>], &mut [Shares]) -> Vec<f64> + Sync),
        monitor: &Monitor,
    ) -> Result<Self> {
        let has_field = maps.iter().any(|map| map.predictor.field().is_some());
        let per_task = if has_field {
            DRAWS_PER_TASK_IN_A_FIELD
        } else {
            DRAWS_PER_TASK
        };
        if draws.len() > per_task {
            let middle = draws.start + draws.len() / 2;
            let half = |draws| Self::over(draws, maps, cells, visit, monitor);
            let halves = rayon::join(|| half(draws.start..middle), || half(middle..draws.end));
            let (mut left, right) = (halves.0?, halves.1?);
            left.rows.extend(right.rows);
            let totals = left.totals.iter_mut().zip(&right.totals);
            totals.for_each(|(left, right)| add_scaled(left, 1.0, right));
            return Ok(left);
        }
        monitor.check()?;
        let species = maps.len();
        let ahead = if has_field {
            (VALUES_AHEAD / (species * maps[0].cells)).clamp(1, draws.len())
        } else {
            1
        };
        let mut logs = vec![vec![0.0; maps[0].cells]; ahead * species];
        let mut shares = vec![Shares::blank(cells); species];
        let (mut rows, mut totals) = (Vec::new(), vec![vec![0.0; cells]; species]);
        for draws in runs(draws, ahead) {
            write_logs(maps, draws.clone(), &mut logs, monitor)?;
            for (draw, logs) in draws.zip(logs.chunks_mut(species)) {
                rows.push(visit(draw, logs, &mut shares));
                let each = totals.iter_mut().zip(&shares);
                each.for_each(|(total, own)| add_scaled(total, 1.0, &own.values));
                monitor.advance(1)?;
            }
        }
        Ok(Self { rows, totals })
    }

    fn column(&self, index: usize) -> Vec<f64> {
        self.rows.iter().map(|row| row[index]).collect()
    }

    fn means(&self) -> Vec<Vec<f64>> {
        let mean = |total: &Vec<f64>| total.iter().map(|x| x / self.rows.len() as f64).collect();
        self.totals.iter().map(mean).collect()
    }
}

/// The step between the draws that the correction uses.
fn correcting_step(draws: usize) -> usize {
    draws.div_ceil(CORRECTING_DRAWS)
}

/// The mean of the numbers that each of those draws gives.
fn correcting_mean(
    draws: usize,
    numbers: impl Fn(usize) -> Result<Vec<f64>> + Sync,
    monitor: &Monitor,
) -> Result<Vec<f64>> {
    let some: Vec<usize> = (0..draws).step_by(correcting_step(draws)).collect();
    let each = some
        .par_iter()
        .map(|&x| monitor.check().and_then(|()| numbers(x)));
    let each: Vec<Vec<f64>> = each.collect::<Result<_>>()?;
    Ok(mean_of(each.iter()))
}

/// Overlap in the use of these surveyed `units`.
pub fn at_sites(species: &[SiteUse], units: &[usize], monitor: &Monitor) -> Result<Vec<Overlap>> {
    let Some(draws) = species.first().map(|own| own.seen.scale.len()) else {
        return Ok(Vec::new());
    };
    let maps: Vec<&Map> = species.iter().map(|own| &own.map).collect();
    let visit = |draw: usize, logs: &mut [Vec<f64>], shares: &mut [Shares]| {
        for ((shares, own), logs) in shares.iter_mut().zip(species).zip(logs) {
            shares.values = own.shares(draw, logs, units);
        }
        let drawn = pairs(species.len()).map(|(a, b)| [&shares[a].values[..], &shares[b].values]);
        drawn.map(shared_mass).collect()
    };
    let pass = Pass::over(0..draws, &maps, units.len(), &visit, monitor)?;
    let means = pass.means();
    let unsmoothed: Vec<Vec<f64>> = (species.iter().zip(&means))
        .map(|(own, mean)| own.unsmoothed(units).shares(mean))
        .collect();
    let pulls = |draw: usize| {
        let mut logs = vec![vec![0.0; maps[0].cells]; maps.len()];
        write_logs(&maps, draw..draw + 1, &mut logs, monitor)?;
        let shares = |(own, logs): (&SiteUse, &mut Vec<f64>)| own.shares(draw, logs, units);
        let drawn: Vec<Vec<f64>> = species.iter().zip(&mut logs).map(shares).collect();
        let mass = |of: &[Vec<f64>], at| rarer_mass(pair(&drawn, at), pair(of, at));
        let pull = |at| mass(&means, at) - mass(&unsmoothed, at);
        Ok(pairs(species.len()).map(pull).collect())
    };
    let pulls = correcting_mean(draws, pulls, monitor)?;
    let overlap = |(index, at): (usize, (usize, usize))| {
        let draws = pass.column(index);
        Overlap {
            on_mean_maps: mean(&draws),
            draws,
            of_means: shared_mass(pair(&means, at)),
            pull: pulls[index],
            missed: 0.0,
        }
    };
    Ok(pairs(species.len()).enumerate().map(overlap).collect())
}

pub struct MappedSpecies<'a> {
    pub map: Map<'a>,
    /// One curve for all cells, or one for each run of them.
    pub curves: &'a DailyCurves,
    /// About the standard error of a habitat effect.
    pub error: f64,
}

/// The cells, in runs within which every species has one curve of this many `intervals`.
pub struct CellRuns {
    pub runs: Vec<Range<usize>>,
    pub intervals: usize,
}

impl CellRuns {
    /// The sum in space and time for each pair. The curves `by` say which species is the rarer, and
    /// the curves `of` give the mass.
    fn sums(&self, maps: &[Shares], by: &[Shares], of: &[Shares]) -> Vec<f64> {
        let sum = |(a, b): (usize, usize), (run, cells): (usize, &Range<usize>)| {
            let own = |x: usize| {
                let first = run * self.intervals % by[x].logs.len();
                first..first + self.intervals
            };
            let log_by = [a, b].map(|x| &by[x].logs[own(x)]);
            let of = [a, b].map(|x| &of[x].values[own(x)]);
            let log_maps = [a, b].map(|x| &maps[x].logs[cells.clone()]);
            let maps = [a, b].map(|x| &maps[x].values[cells.clone()]);
            if cells.len() < FEW_CELLS {
                return super::sums::rarer_mass_directly([log_by, of], [log_maps, maps]);
            }
            DayLookup::new(log_by, of).rarer_mass(log_maps, maps)
        };
        let total = |pair| self.runs.iter().enumerate().map(|run| sum(pair, run)).sum();
        pairs(maps.len()).map(total).collect()
    }
}

/// Overlap in space and in space and time for each pair, and whether each map is mostly prior.
#[derive(Default)]
pub struct InSpace {
    pub space: Vec<Overlap>,
    pub both: Vec<Overlap>,
    pub unclear: Vec<bool>,
}

/// How far shares are from even: their variance, relative to their mean.
fn unevenness(shares: &[f64]) -> f64 {
    dot(shares, shares) * shares.len() as f64 - 1.0
}

/// Whether a map is mostly prior: its mean holds less than half the variation of its draws, and its
/// data could miss a moderate effect. Within this `error`, one of 0.2 is three standard errors.
fn is_unclear(mean_map: &[f64], of_draws: &[f64], error: f64) -> bool {
    let logs: Vec<f64> = of_draws.iter().map(|x| x.ln_1p()).collect();
    error > 0.07 && unevenness(mean_map).ln_1p() <= 0.5 * mean(&logs) + 1e-9
}

pub fn in_space(
    species: &[MappedSpecies],
    cell_runs: &CellRuns,
    monitor: &Monitor,
) -> Result<InSpace> {
    if species.len() < 2 {
        return Ok(InSpace::default());
    }
    let (draws, count) = (species[0].curves.each().len(), pairs(species.len()).count());
    let curves = |curve: &dyn Fn(&DailyCurves) -> Vec<f64>| -> Vec<Shares> {
        species
            .iter()
            .map(|x| Shares::new(curve(x.curves)))
            .collect()
    };
    let in_space = |maps: &[Shares]| -> Vec<f64> {
        let each = pairs(maps.len()).map(|(a, b)| [&maps[a].values[..], &maps[b].values]);
        each.map(shared_mass).collect()
    };
    let visit = |draw: usize, logs: &mut [Vec<f64>], maps: &mut [Shares]| {
        for (map, logs) in maps.iter_mut().zip(logs) {
            map.take(logs);
        }
        let drawn = curves(&|curves| curves.at(draw).to_vec());
        let uneven = maps.iter().map(|map| unevenness(&map.values)).collect();
        [in_space(maps), cell_runs.sums(maps, &drawn, &drawn), uneven].concat()
    };
    let maps: Vec<&Map> = species.iter().map(|own| &own.map).collect();
    let pass = Pass::over(0..draws, &maps, maps[0].cells, &visit, monitor)?;

    let maps: Vec<Shares> = pass.means().into_iter().map(Shares::new).collect();
    let unsmoothed = curves(&DailyCurves::unsmoothed);
    let [means, means_of_some] = [1, correcting_step(draws)].map(|x| curves(&|own| own.mean(x)));
    let [of_means, of_some] = [&means, &means_of_some].map(|x| cell_runs.sums(&maps, x, x));
    let masses = |draw: usize| {
        let drawn = curves(&|curves| curves.at(draw).to_vec());
        let masses = [&drawn, &means, &unsmoothed].map(|of| cell_runs.sums(&maps, &drawn, of));
        Ok(masses.concat())
    };
    let masses = correcting_mean(draws, masses, monitor)?;

    let (mut result, mut missed) = (InSpace::default(), Vec::new());
    for (index, (own, map)) in species.iter().zip(&maps).enumerate() {
        let uneven = pass.column(2 * count + index);
        let flat = uneven.iter().filter(|&&x| x < 1e-12).count();
        missed.push(own.error * flat as f64 / draws as f64);
        let unclear = is_unclear(&map.values, &uneven, own.error);
        result.unclear.push(unclear);
    }
    for (index, ((a, b), of_maps)) in pairs(species.len()).zip(in_space(&maps)).enumerate() {
        result.space.push(Overlap {
            draws: pass.column(index),
            of_means: of_maps,
            on_mean_maps: of_maps,
            pull: 0.0,
            missed: missed[a] + missed[b],
        });
        result.both.push(Overlap {
            draws: pass.column(count + index),
            of_means: of_means[index],
            // The chance error of those few draws is also in their own mean, so it cancels.
            on_mean_maps: masses[index] + of_means[index] - of_some[index],
            pull: masses[count + index] - masses[2 * count + index],
            missed: missed[a] + missed[b],
        });
    }
    Ok(result)
}
