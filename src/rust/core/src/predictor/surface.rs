//! Summaries of a predictor over many rows. A summary never holds rows x draws in memory.

use std::array::from_fn;
use std::ops::Range;

use rayon::prelude::*;

use super::histogram::Histogram;
use super::lanes::{LANES, LaneColumns, Lanes, runs};
use super::link::Link;
use super::patch::{Patch, Patchwork};
use super::spread::Spread;
use super::term::{Basis, Term};
use super::tile::Tile;
use super::weights::Predictor;
use crate::error::{Result, require_memory};
use crate::math::describe::{Description, describe};
use crate::math::{add_scaled, dot, gather, mean, spans};
use crate::monitor::Monitor;

/// Past this many rows a surface is a map, with patches and histograms.
pub(super) const MOST_EXACT_ROWS: usize = 2000;
/// Their values stay in the fastest cache. A field's columns do not fit there, so that more draws
/// should share each reading of them.
const DRAWS_AT_ONCE: usize = 48;
const DRAWS_AT_ONCE_IN_A_FIELD: usize = 480;
const ROWS_PER_TASK: usize = 16 * LANES;

pub struct Surface {
    pub terms: Vec<Term>,
    pub rows: usize,
    pub predictor: Predictor,
    pub link: Link,
    /// Site effects to average over, under a logit link.
    pub spread: Option<Spread>,
}

/// Some rows, and their patch if they have one.
type Task<'a> = (&'a [usize], Option<&'a Patch>);

impl Surface {
    fn is_map(&self) -> bool {
        self.rows > MOST_EXACT_ROWS && matches!(self.link, Link::Log | Link::Logit)
    }

    /// Gives `visit` the predictor at a tile's worth of rows, in one run of draws after another.
    fn for_each(
        &self,
        (rows, patch): Task,
        monitor: &Monitor,
        mut visit: impl FnMut(&[usize], Range<usize>, &mut [Lanes]),
    ) -> Result<()> {
        let at_once = match (self.predictor.field(), patch) {
            (Some(_), None) => DRAWS_AT_ONCE_IN_A_FIELD,
            _ => DRAWS_AT_ONCE,
        };
        let (mut tile, mut memory) = (Tile::default(), LaneColumns::default());
        let eta = memory.resized(at_once);
        for rows in rows.chunks(LANES) {
            monitor.check()?;
            tile.fill(&self.terms, rows, patch);
            for draws in runs(0..self.predictor.draws(), at_once) {
                let eta = &mut eta[..draws.len()];
                self.predictor.write(&tile, draws.clone(), eta);
                if let Some(spread) = &self.spread {
                    spread.average(draws.clone(), eta);
                }
                visit(rows, draws, eta);
            }
        }
        Ok(())
    }

    /// What `work` gives for each task. A task's rows are in order, and a patch is within one of
    /// the `groups` of rows.
    fn by_task<T: Send>(
        &self,
        groups: impl Iterator<Item = Range<usize>>,
        work: impl Fn(Task) -> Result<Vec<T>> + Sync + Send,
    ) -> Result<impl Iterator<Item = T>> {
        let field = self.terms.iter().find_map(|term| match &term.basis {
            Basis::Field { field, places, .. } => Some(Patchwork::new(field, places)),
            _ => None,
        });
        let (patches, others) = match field.zip(self.predictor.field()) {
            Some((mut patchwork, draws)) if self.is_map() => {
                groups.for_each(|rows| patchwork.cover(rows));
                patchwork.finish(draws)
            }
            _ => (Vec::new(), (0..self.rows).collect()),
        };
        let parts = patches.iter().map(|patch| (&patch.rows, Some(patch)));
        let tasks: Vec<Task> = (parts.chain([(&others, None)]))
            .flat_map(|(rows, patch)| rows.chunks(ROWS_PER_TASK).map(move |rows| (rows, patch)))
            .collect();
        let results: Vec<_> = tasks.into_par_iter().map(work).collect::<Result<_>>()?;
        Ok(results.into_iter().flatten())
    }

    /// In each draw, the mean over the rows of what a field's knots tell. The mean of its columns
    /// gives that at the cost of one row.
    pub fn mean_field(&self) -> Vec<f64> {
        let mut sums = vec![[0.0; LANES]; self.predictor.draws()];
        let field = self
            .terms
            .iter()
            .find(|x| matches!(x.basis, Basis::Field { .. }));
        if let Some((term, draws)) = field.zip(self.predictor.field()) {
            let columns = term.basis.dense(self.rows);
            let means: Vec<Lanes> = columns
                .chunks(self.rows)
                .map(|x| [mean(x); LANES])
                .collect();
            draws.add(&means, 0..sums.len(), |_| 0.0, &mut sums);
        }
        sums.iter().map(|lanes| lanes[0]).collect()
    }

    /// Writes the draws of one row after another, for up to [`LANES`] `rows`.
    fn write_values(&self, rows: &[usize], values: &mut [f64], monitor: &Monitor) -> Result<()> {
        self.for_each((rows, None), monitor, |_, draws, eta| {
            for (lane, values) in values.chunks_mut(self.predictor.draws()).enumerate() {
                let own = values[draws.clone()].iter_mut().zip(&*eta);
                own.for_each(|(value, eta)| *value = eta[lane]);
            }
        })?;
        self.link.invert(values);
        Ok(())
    }

    /// Draws x rows.
    pub fn values(&self, monitor: &Monitor) -> Result<Vec<f64>> {
        let count = self.predictor.draws();
        require_memory(count * self.rows)?;
        let (mut values, rows) = (vec![0.0; count * self.rows], Vec::from_iter(0..self.rows));
        let tasks = values
            .par_chunks_mut(count * LANES)
            .zip(rows.par_chunks(LANES));
        tasks.try_for_each(|(values, rows)| self.write_values(rows, values, monitor))?;
        Ok(values)
    }

    pub fn describe(&self, level: f64, monitor: &Monitor) -> Result<Vec<Description>> {
        let count = self.predictor.draws();
        if !self.is_map() {
            let exactly = |rows: &[usize]| {
                let mut values = vec![0.0; count * rows.len()];
                self.write_values(rows, &mut values, monitor)?;
                Ok(values
                    .chunks_mut(count)
                    .map(|x| describe(x, level))
                    .collect())
            };
            let rows = Vec::from_iter(0..self.rows);
            let tiles: Result<Vec<Vec<_>>> = rows.par_chunks(LANES).map(exactly).collect();
            return Ok(tiles?.concat());
        }
        let work = |task: Task| {
            let (mut results, mut histogram) = (Vec::new(), Histogram::new(count));
            self.for_each(task, monitor, |rows, draws, eta| {
                histogram.take(draws.start, eta);
                if draws.end == count {
                    results.extend(
                        rows.iter()
                            .copied()
                            .zip(histogram.describe(self.link, level)),
                    );
                }
            })?;
            Ok(results)
        };
        let mut results: Vec<_> = self.by_task(std::iter::once(0..self.rows), work)?.collect();
        results.sort_unstable_by_key(|result| result.0);
        Ok(results.into_iter().map(|result| result.1).collect())
    }

    /// Draws x groups: the weighted sum of each run of rows that have the same `group`.
    pub fn totals(&self, weights: &[f64], group: &[usize], monitor: &Monitor) -> Result<Vec<f64>> {
        let count = self.predictor.draws();
        let groups = spans(group.chunk_by(|a, b| a == b).map(<[usize]>::len));
        let run_of = |row: usize| groups.partition_point(|rows| rows.end <= row);
        let work = |task: Task| {
            let mut totals: Vec<(usize, Vec<f64>)> = Vec::new();
            let mut parts = Vec::new();
            self.for_each(task, monitor, |rows, draws, eta| {
                if draws.start == 0 {
                    parts.clear();
                    let alike = rows.chunk_by(|&a, &b| run_of(a) == run_of(b));
                    for lanes in spans(alike.map(<[usize]>::len)) {
                        let run = run_of(rows[lanes.start]);
                        if totals.last().is_none_or(|last| last.0 != run) {
                            totals.push((run, vec![0.0; count]));
                        }
                        parts.push((totals.len() - 1, lanes.start, gather(weights, &rows[lanes])));
                    }
                }
                if let ([(total, _, weights)], true) = (&parts[..], self.is_map()) {
                    let weights = from_fn(|lane| weights.get(lane).map_or(0.0, |&x| x as f32));
                    return self
                        .link
                        .add_roughly(&mut totals[*total].1[draws], eta, weights);
                }
                self.link.invert(eta.as_flattened_mut());
                for (total, first, weights) in &parts {
                    for (total, values) in totals[*total].1[draws.clone()].iter_mut().zip(&*eta) {
                        *total += dot(&values[*first..], weights);
                    }
                }
            })?;
            Ok(totals)
        };
        let mut result = vec![0.0; count * groups.len()];
        for (run, total) in self.by_task(groups.iter().cloned(), work)? {
            add_scaled(&mut result[run * count..], 1.0, &total);
        }
        Ok(result)
    }
}
