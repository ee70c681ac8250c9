//! The table of overlap: a row for each coefficient and each pair of species.

use super::correction::{Overlap, keep_within_margins};
use super::maps::{SharedMaps, SiteUse, UnitRecords};
use super::posterior::{CellRuns, DailyCurves, MappedSpecies, at_sites, in_space, in_time, pairs};
use crate::error::Result;
use crate::math::describe::Description;
use crate::math::spans;
use crate::monitor::Monitor;

pub struct OverlapTable {
    pub estimates: Vec<Description>,
    /// The uncorrected draws of each row.
    pub draws: Vec<Vec<f64>>,
}

/// What a species with a map adds to it.
pub struct Habitat {
    /// Its number among all the species.
    pub species: usize,
    /// A curve for each run of cells, if its hours differ between them.
    pub by_run: Option<DailyCurves>,
    /// As [`habitat_error`] gives.
    pub error: f64,
}

/// About the standard error of a habitat effect: that of a mean over negative binomial sites.
pub fn habitat_error(records: f64, sites: f64, site_sd: f64) -> f64 {
    (records.recip() + site_sd * site_sd / sites).sqrt()
}

impl OverlapTable {
    fn new(rows: Vec<Overlap>, level: f64) -> Self {
        Self {
            estimates: rows.iter().map(|row| row.corrected(level)).collect(),
            draws: rows.into_iter().map(|row| row.draws).collect(),
        }
    }

    /// The rows are the pairs of all species in time, then those of `habitats` in space, then those
    /// in both. The cells come in runs of `run_sizes`. Also says whether each map is mostly prior.
    pub fn in_time_and_space(
        curves: &[DailyCurves],
        habitats: &[Habitat],
        maps: &SharedMaps,
        run_sizes: &[usize],
        level: f64,
        monitor: &Monitor,
    ) -> Result<(Self, Vec<bool>)> {
        let cell_runs = CellRuns {
            runs: spans(run_sizes.iter().copied()),
            intervals: curves[0].size,
        };
        monitor.plan(curves[0].draws.len() / cell_runs.intervals);
        let found = maps.with_maps(|maps| {
            let species = maps
                .into_iter()
                .zip(habitats)
                .map(|(map, own)| MappedSpecies {
                    map,
                    curves: own.by_run.as_ref().unwrap_or(&curves[own.species]),
                    error: own.error,
                });
            in_space(&species.collect::<Vec<_>>(), &cell_runs, monitor)
        })?;
        let mut rows = in_time(curves, monitor)?;
        let (times, spaces) = (rows.len(), found.space.len());
        rows.extend(found.space.into_iter().chain(found.both));
        let mut table = Self::new(rows, level);
        let (margins, both) = table.estimates.split_at_mut(times + spaces);
        for (index, (a, b)) in pairs(habitats.len()).enumerate() {
            let (a, b) = (&habitats[a], &habitats[b]);
            let time = &margins[pair_number(a.species, b.species, curves.len())];
            let time = (a.by_run.is_none() && b.by_run.is_none()).then_some(time);
            keep_within_margins(&mut both[index], &margins[times + index], time);
        }
        Ok((table, found.unclear))
    }

    /// The rows are the pairs of `species`, in their use of these surveyed `units`.
    pub fn at_sites(
        species: &[UnitRecords],
        maps: &SharedMaps,
        units: &[usize],
        level: f64,
        monitor: &Monitor,
    ) -> Result<Self> {
        monitor.plan(species[0].scale.len());
        let rows = maps.with_maps(|maps| {
            let uses = maps
                .into_iter()
                .zip(species)
                .map(|(map, seen)| SiteUse { map, seen });
            at_sites(&uses.collect::<Vec<_>>(), units, monitor)
        })?;
        Ok(Self::new(rows, level))
    }
}

/// Where `a` and a later `b` come among the [`pairs`] of so many `species`.
fn pair_number(a: usize, b: usize, species: usize) -> usize {
    a * species + b - (a + 1) * (a + 2) / 2
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn pairs_are_numbered_in_their_order() {
        assert!(pairs(5).map(|(a, b)| pair_number(a, b, 5)).eq(0..10));
    }
}
