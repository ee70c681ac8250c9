//! Reduces working periods and record times to trials and hits, whose number does not grow with
//! the length of the survey.

use std::collections::BTreeMap;
use std::ops::Range;

use crate::survey::DAY;

const MILLISECONDS_PER_DAY: f64 = 1e3 * DAY;

/// The observation intervals of one unit that share a time of day and a working time.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Cell {
    pub unit: usize,
    /// Which interval of the day.
    pub interval: usize,
    /// How long the camera worked in each.
    pub days: f64,
    pub trials: f64,
    /// The trials that had a picture.
    pub hits: f64,
}

/// What one unit did, in seconds since a midnight.
#[derive(Clone, Default)]
pub struct UnitTimes {
    /// Disjoint.
    pub periods: Vec<Range<f64>>,
    pub times: Vec<f64>,
}

/// The cells of every unit, and the number of records at times when no camera worked.
pub fn tally_cells(histories: &[UnitTimes], intervals: usize) -> (Vec<Cell>, usize) {
    let (mut cells, mut unplaced) = (Vec::new(), 0);
    for (unit, history) in histories.iter().enumerate() {
        let effort = Effort::new(&history.periods, intervals);
        let mut hit: Vec<i64> = history
            .times
            .iter()
            .filter_map(|&time| effort.place(time))
            .collect();
        unplaced += history.times.len() - hit.len();
        hit.sort_unstable();
        hit.dedup();
        cells.extend(effort.cells(unit, &hit));
    }
    (cells, unplaced)
}

/// Working time by slot: observation intervals, numbered on from day to day.
struct Effort {
    intervals: i64,
    /// Runs of slots that were worked throughout, in order.
    whole: Vec<Range<i64>>,
    /// The share worked of each slot in which a period starts or ends.
    partial: BTreeMap<i64, f64>,
}

impl Effort {
    fn new(periods: &[Range<f64>], intervals: usize) -> Self {
        let mut effort = Self {
            intervals: intervals as i64,
            whole: Vec::new(),
            partial: BTreeMap::new(),
        };
        for period in periods {
            let (start, end) = (effort.position(period.start), effort.position(period.end));
            let first = start.ceil().min(end);
            let last = end.floor().max(first);
            for (from, to) in [(start, first), (last, end)] {
                if to > from {
                    *effort.partial.entry(from.floor() as i64).or_default() += to - from;
                }
            }
            if last > first {
                effort.whole.push(first as i64..last as i64);
            }
        }
        effort.whole.sort_unstable_by_key(|run| run.start);
        effort
    }

    fn position(&self, time: f64) -> f64 {
        time * self.intervals as f64 / DAY
    }

    fn share_worked(&self, slot: i64) -> Option<f64> {
        let run = self
            .whole
            .get(self.whole.partition_point(|run| run.end <= slot));
        if run.is_some_and(|run| run.contains(&slot)) {
            Some(1.0)
        } else {
            self.partial.get(&slot).copied()
        }
    }

    /// A record at the very end of a period belongs to the slot that ends there.
    fn place(&self, time: f64) -> Option<i64> {
        let position = self.position(time);
        let slots = [position.floor() as i64, position.ceil() as i64 - 1];
        slots
            .into_iter()
            .find(|&slot| self.share_worked(slot).is_some())
    }

    fn cells(&self, unit: usize, hit: &[i64]) -> impl Iterator<Item = Cell> {
        let full = MILLISECONDS_PER_DAY / self.intervals as f64;
        let key = |slot: i64, share: f64| {
            (
                slot.rem_euclid(self.intervals) as usize,
                (share * full).round().max(1.0) as u64,
            )
        };
        let mut counts: BTreeMap<(usize, u64), [f64; 2]> = BTreeMap::new();
        for interval in 0..self.intervals {
            let before = |slot: i64| (slot - 1 - interval).div_euclid(self.intervals);
            let trials: i64 = self
                .whole
                .iter()
                .map(|run| before(run.end) - before(run.start))
                .sum();
            if trials > 0 {
                counts.insert(key(interval, 1.0), [trials as f64, 0.0]);
            }
        }
        for (&slot, &share) in &self.partial {
            counts.entry(key(slot, share)).or_default()[0] += 1.0;
        }
        for &slot in hit {
            counts
                .entry(key(slot, self.share_worked(slot).unwrap_or(1.0)))
                .or_default()[1] += 1.0;
        }
        counts
            .into_iter()
            .map(move |((interval, milliseconds), [trials, hits])| Cell {
                unit,
                interval,
                days: milliseconds as f64 / MILLISECONDS_PER_DAY,
                trials,
                hits,
            })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_counts_whole_and_partial_intervals() {
        let hours = |x: f64| 3600.0 * x;
        // Half days, from 18:00 before the origin. Two short periods share the morning of day 2.
        let periods = [(-6.0, 36.0), (49.0, 51.0), (55.0, 56.0)];
        let history = UnitTimes {
            periods: periods
                .map(|(start, end)| hours(start)..hours(end))
                .to_vec(),
            times: [-1.0, 1.0, 2.0, 36.0, 50.0, 55.5, 70.0].map(hours).to_vec(),
        };
        let (cells, unplaced) = tally_cells(&[history], 2);
        let found: Vec<_> = cells
            .iter()
            .map(|x| (x.interval, 24.0 * x.days, x.trials, x.hits))
            .collect();
        let expected = [
            (0, 3.0, 1.0, 1.0),
            (0, 12.0, 2.0, 2.0),
            (1, 6.0, 1.0, 1.0),
            (1, 12.0, 1.0, 0.0),
        ];
        assert_eq!((found, unplaced), (expected.to_vec(), 1));
    }
}
