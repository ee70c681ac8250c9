//! The unseen number of pictures in each interval that had any. Given these, the model is Poisson.

use super::tally::Cell;
use crate::random::{Stream, exponential, poisson};

const MOST_COUNTED_SINGLY: f64 = 12.0;

pub struct Pictures {
    /// The cells with hits.
    cells: Vec<Cell>,
    hits_by_unit: Vec<f64>,
    hits_by_interval: Vec<f64>,
    pub by_unit: Vec<f64>,
    pub by_interval: Vec<f64>,
    /// The number in each of the cells with hits.
    by_cell: Vec<f64>,
}

impl Pictures {
    /// Starts from one picture for each hit.
    pub fn new(cells: &[Cell], units: usize, intervals: usize) -> Self {
        let (mut by_unit, mut by_interval) = (vec![0.0; units], vec![0.0; intervals]);
        for cell in cells {
            by_unit[cell.unit] += cell.hits;
            by_interval[cell.interval] += cell.hits;
        }
        let cells: Vec<Cell> = cells.iter().filter(|x| x.hits > 0.0).copied().collect();
        Self {
            by_cell: cells.iter().map(|cell| cell.hits).collect(),
            cells,
            hits_by_unit: by_unit.clone(),
            hits_by_interval: by_interval.clone(),
            by_unit,
            by_interval,
        }
    }

    /// Each cell with hits, and its pictures.
    pub fn by_cell(&self) -> impl Iterator<Item = (&Cell, f64)> {
        self.cells.iter().zip(self.by_cell.iter().copied())
    }

    /// A hit has a Poisson number of pictures after its first, whose time is a truncated
    /// exponential. Those are a thinning of a Poisson process of candidates at the full rate, and
    /// one process runs on through all the hits, so most cells cost only a subtraction.
    pub fn update(&mut self, rates: &[f64], level: impl Fn(&Cell) -> f64, rng: &mut Stream) {
        self.by_unit.copy_from_slice(&self.hits_by_unit);
        self.by_interval.copy_from_slice(&self.hits_by_interval);
        let mut wait = exponential(rng);
        for (cell, pictures) in self.cells.iter().zip(&mut self.by_cell) {
            let mean = rates[cell.unit] * level(cell) * cell.days;
            *pictures = cell.hits;
            let mut hits = cell.hits;
            while wait < hits * mean {
                let passed = (wait / mean) as u64 as f64;
                let extra = extra_pictures(mean, wait - passed * mean, rng);
                self.by_unit[cell.unit] += extra;
                self.by_interval[cell.interval] += extra;
                *pictures += extra;
                hits -= passed + 1.0;
                wait = exponential(rng);
            }
            wait -= hits * mean;
        }
    }
}

/// The candidates that come after a hit's first picture, given that the last of them lies `wait`
/// before the end of the interval. Time is counted in expected pictures.
fn extra_pictures(mean: f64, wait: f64, rng: &mut Stream) -> f64 {
    // An exponential, modulo the length of the interval, is a truncated exponential.
    let first = (exponential(rng) / mean).fract() * mean;
    let mut between = mean - wait - first;
    if between > MOST_COUNTED_SINGLY {
        return 1.0 + poisson(between, rng);
    }
    let mut extra = 0.0;
    while between > 0.0 {
        extra += 1.0;
        between -= exponential(rng);
    }
    extra
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::math::{mean, variance};
    use crate::random::stream;

    #[test]
    fn counts_are_zero_truncated_poisson() {
        let rates = [0.02, 0.7, 15.0];
        let cell = |unit| Cell {
            unit,
            interval: 0,
            days: 1.0,
            trials: 9.0,
            hits: 5.0,
        };
        let mut pictures = Pictures::new(&[0, 1, 2].map(cell), 3, 1);
        let mut rng = stream(1, "test", 0);
        let mut totals = [(); 3].map(|()| Vec::new());
        for _ in 0..100_000 {
            pictures.update(&rates, |_| 1.0, &mut rng);
            totals
                .iter_mut()
                .zip(&pictures.by_unit)
                .for_each(|(all, &new)| all.push(new));
        }
        for (totals, rate) in totals.iter().zip(rates) {
            let each = rate / -(-rate).exp_m1();
            let spread = 5.0 * each * (1.0 + rate - each);
            assert!((mean(totals) - 5.0 * each).abs() < 4.5 * (spread / 1e5).sqrt());
            assert!((variance(totals) / spread - 1.0).abs() < 0.07);
        }
    }
}
