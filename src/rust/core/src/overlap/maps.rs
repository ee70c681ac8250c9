//! A species' share of each cell, or of each surveyed unit, in one draw.

use std::ops::Range;

use rayon::prelude::*;

use super::unsmoothed::Counts;
use crate::counts::{SiteCounts, SiteEffects};
use crate::error::Result;
use crate::math::vector::{exp_in_place, vectorised};
use crate::math::{gather, maximum, normalise, total};
use crate::monitor::Monitor;
use crate::predictor::{LANES, Predictor, Term, Tile, runs};
use crate::random::stream;

/// Shares that sum to 1, with their logarithms.
#[derive(Clone)]
pub(super) struct Shares {
    pub values: Vec<f64>,
    pub logs: Vec<f64>,
}

/// As `maximum`, in lanes that the compiler can vectorise.
#[inline(always)]
fn largest(values: &[f64]) -> f64 {
    let (blocks, rest) = values.as_chunks::<16>();
    let mut lanes = [maximum(rest); 16];
    for block in blocks {
        for (lane, &value) in lanes.iter_mut().zip(block) {
            *lane = if value > *lane { value } else { *lane };
        }
    }
    maximum(&lanes)
}

impl Shares {
    pub fn new(values: Vec<f64>) -> Self {
        let log = |share: &f64| share.max(f64::MIN_POSITIVE).ln();
        Self {
            logs: values.iter().map(log).collect(),
            values,
        }
    }

    /// Takes the `logs` of values that need not sum to 1, and leaves memory of their size there.
    pub fn take(&mut self, logs: &mut Vec<f64>) {
        std::mem::swap(&mut self.logs, logs);
        let Self { values, logs } = self;
        vectorised(
            #[inline(always)]
            || {
                let largest = largest(logs);
                let pairs = values.iter_mut().zip(logs.iter());
                pairs.for_each(|(share, eta)| *share = eta - largest);
                exp_in_place(values);
                let total = total(values);
                let (scale, log_total) = (total.recip(), largest + total.ln());
                values.iter_mut().for_each(|share| *share *= scale);
                logs.iter_mut().for_each(|eta| *eta -= log_total);
            },
        );
    }

    pub fn blank(cells: usize) -> Self {
        Self {
            values: vec![0.0; cells],
            logs: vec![0.0; cells],
        }
    }
}

/// The maps of several species. Those with the same design share its terms.
pub struct SharedMaps {
    /// For each distinct design, its terms at the cells and the number of cells.
    pub landscapes: Vec<(Vec<Term>, usize)>,
    /// For each species, the number of its landscape and its predictor there.
    pub predictors: Vec<(usize, Predictor)>,
}

impl SharedMaps {
    pub(super) fn with_maps<T>(&self, work: impl FnOnce(Vec<Map>) -> T) -> T {
        let tiles = |(terms, cells): &(Vec<Term>, usize)| -> Vec<Tile<'static>> {
            let tile = |rows| {
                let mut tile = Tile::default();
                tile.fill(terms, rows, None);
                tile
            };
            Vec::from_iter(0..*cells)
                .par_chunks(LANES)
                .map(tile)
                .collect()
        };
        let tiles: Vec<Vec<Tile>> = self.landscapes.iter().map(tiles).collect();
        let maps = self.predictors.iter().map(|(landscape, predictor)| Map {
            predictor,
            tiles: &tiles[*landscape],
            cells: self.landscapes[*landscape].1,
        });
        work(maps.collect())
    }
}

pub struct Map<'a> {
    pub predictor: &'a Predictor,
    /// The terms of its predictor at the cells.
    pub tiles: &'a [Tile<'a>],
    pub cells: usize,
}

/// Writes the predictor of `maps` at their cells: one map after another, for each of `draws` in turn.
/// A field's tiles do not fit in the cache, so each is read once for all of those.
pub(super) fn write_logs(
    maps: &[&Map],
    draws: Range<usize>,
    logs: &mut [Vec<f64>],
    monitor: &Monitor,
) -> Result<()> {
    let mut values = vec![[0.0; LANES]; draws.len()];
    for (tile, cells) in runs(0..maps[0].cells, LANES).enumerate() {
        monitor.check()?;
        for (index, map) in maps.iter().enumerate() {
            (map.predictor).write(&map.tiles[tile], draws.clone(), &mut values);
            for (values, logs) in values.iter().zip(logs.chunks_mut(maps.len())) {
                match logs[index][cells.start..].first_chunk_mut() {
                    Some(whole) => *whole = *values,
                    None => logs[index][cells.clone()].copy_from_slice(&values[..cells.len()]),
                }
            }
        }
    }
    Ok(())
}

/// One species at the surveyed units: its records, and the draws that its map lacks.
pub struct UnitRecords {
    /// A unit expects its rate, times its exposure, times the draw's `scale`.
    pub counts: SiteCounts,
    pub records: Vec<f64>,
    pub scale: Vec<f64>,
    pub effects: Vec<SiteEffects>,
    pub seed: u64,
}

/// The use of the surveyed units: their map times their own effects, drawn given their counts.
pub struct SiteUse<'a> {
    /// At all the units, with the intercept.
    pub map: Map<'a>,
    pub seen: &'a UnitRecords,
}

impl SiteUse<'_> {
    /// The shares among these `units` in a draw, from the `logs` of its map, which are overwritten.
    pub(super) fn shares(&self, draw: usize, logs: &mut [f64], units: &[usize]) -> Vec<f64> {
        let offset = self.seen.scale[draw].ln();
        logs.iter_mut().for_each(|eta| *eta += offset);
        let (mut counts, rng) = (
            self.seen.counts.clone(),
            &mut stream(self.seen.seed, "use", draw),
        );
        counts.effects = self.seen.effects[draw];
        if counts.effects.session.is_some() {
            counts.guess_lasting(&counts.means(logs), rng);
        }
        let rates = counts.draw_rates(logs, rng);
        let mut shares: Vec<f64> = units.iter().map(|&unit| rates[unit] + 1e-300).collect();
        normalise(&mut shares);
        shares
    }

    pub(super) fn unsmoothed(&self, units: &[usize]) -> Counts {
        Counts {
            counts: gather(&self.seen.records, units),
            exposure: gather(&self.seen.counts.exposure, units),
        }
    }
}
