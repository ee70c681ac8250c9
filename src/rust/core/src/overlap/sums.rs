//! The sums behind the three coefficients of overlap.
//!
//! Overlap is the mass of whichever species is rarer at each time or place. Each sum here takes
//! that verdict from one pair of densities, `by`, and the mass from another, `of`. With the same
//! pair for both, it is the sum of their minimum.

use std::hint::{black_box, select_unpredictable};

use crate::math::total;
use crate::math::vector::vectorised;

const LANES: usize = 16;
const BUCKETS: usize = 1024;

pub type Pair<'a> = [&'a [f64]; 2];

/// Over the times of day, or over the cells of a map.
pub fn rarer_mass(by: Pair, of: Pair) -> f64 {
    let each = by[0].iter().zip(by[1]).zip(of[0].iter().zip(of[1]));
    each.map(|((by_a, by_b), (&a, &b))| select_unpredictable(by_a < by_b, a, b))
        .sum()
}

/// [`rarer_mass`] where one pair gives both the verdict and the mass, several times as fast.
pub fn shared_mass([a, b]: Pair) -> f64 {
    vectorised(
        #[inline(always)]
        || {
            let ((a, a_rest), (b, b_rest)) = (a.as_chunks::<LANES>(), b.as_chunks::<LANES>());
            let mut sums = [0.0; LANES];
            for (a, b) in a.iter().zip(b) {
                for lane in 0..LANES {
                    sums[lane] += if a[lane] < b[lane] { a[lane] } else { b[lane] };
                }
            }
            // Or the compiler would fit the loop above to the sum, a lane at a time.
            total(&black_box(sums)) + rarer_mass([a_rest, b_rest], [a_rest, b_rest])
        },
    )
}

/// Over every cell and time. The day and the map each come as the logarithms that give the verdict,
/// and the shares that give the mass.
pub fn rarer_mass_directly([log_day, day]: [Pair; 2], [log_map, map]: [Pair; 2]) -> f64 {
    let in_cell = |cell: usize| {
        let log_ratio = log_map[0][cell] - log_map[1][cell];
        let at = |time: usize| {
            let rarer = usize::from(log_ratio > log_day[1][time] - log_day[0][time]);
            map[rarer][cell] * day[rarer][time]
        };
        (0..day[0].len()).map(at).sum::<f64>()
    };
    (0..map[0].len()).map(in_cell).sum()
}

/// Two daily curves, arranged so that a cell's sum over the day is one look-up.
///
/// The first species is the rarer where its log density ratio in the cell is below a threshold for
/// that time. With the thresholds sorted, those times are a suffix, and the rest a prefix.
pub struct DayLookup {
    /// Sorted.
    thresholds: Vec<f64>,
    /// The first species' mass from each threshold on, and the second's before it.
    masses: Vec<[f64; 2]>,
    lowest: f64,
    buckets_per_unit: f64,
    /// The masses for all log ratios in a bucket. If it holds a threshold: -1, and that one's rank.
    table: Vec<[f64; 2]>,
}

impl DayLookup {
    /// `log_by` is the logarithm of the curves that give the verdict.
    pub fn new(log_by: Pair, of: Pair) -> Self {
        let mut times: Vec<(f64, usize)> = log_by[1]
            .iter()
            .zip(log_by[0])
            .map(|(b, a)| b - a)
            .zip(0..)
            .collect();
        times.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
        let mut masses = vec![[0.0; 2]; times.len() + 1];
        for (rank, back) in (0..times.len()).zip((0..times.len()).rev()) {
            masses[back][0] = masses[back + 1][0] + of[0][times[back].1];
            masses[rank + 1][1] = masses[rank][1] + of[1][times[rank].1];
        }
        let thresholds: Vec<f64> = times.iter().map(|time| time.0).collect();
        // The first and last buckets hold no threshold, so cells beyond them all need no search.
        let buckets_per_unit =
            (BUCKETS - 4) as f64 / (thresholds[times.len() - 1] - thresholds[0]).max(1e-9);
        let lowest = thresholds[0] - 1.5 / buckets_per_unit;
        let mut day = Self {
            thresholds,
            masses,
            lowest,
            buckets_per_unit,
            table: Vec::with_capacity(BUCKETS),
        };
        for (rank, &threshold) in day.thresholds.iter().enumerate() {
            let holder = day.bucket(threshold);
            if holder >= day.table.len() {
                day.table.resize(holder, day.masses[rank]);
                day.table.push([-1.0, rank as f64]);
            }
        }
        day.table.resize(BUCKETS, day.masses[times.len()]);
        day
    }

    /// Never falls as the ratio rises, so a bucket without a threshold has one answer.
    #[inline(always)]
    fn bucket(&self, log_ratio: f64) -> usize {
        const ROUNDER: f64 = (1u64 << 52) as f64;
        let position =
            ((log_ratio - self.lowest) * self.buckets_per_unit).clamp(0.0, (BUCKETS - 1) as f64);
        (position + ROUNDER).to_bits() as usize % BUCKETS
    }

    /// Over every cell and time. `log_by` is the logarithm of the maps that give the verdict.
    pub fn rarer_mass(&self, log_by: Pair, of: Pair) -> f64 {
        const BLOCK: usize = 256;
        let [log_a, log_b, a, b] =
            [log_by[0], log_by[1], of[0], of[1]].map(|map| map.chunks(BLOCK));
        vectorised(
            #[inline(always)]
            || {
                let (mut buckets, mut sums) = ([0; BLOCK], [0.0; 2]);
                let table = &self.table[..BUCKETS];
                for ((log_a, log_b), (a, b)) in log_a.zip(log_b).zip(a.zip(b)) {
                    for (bucket, (log_a, log_b)) in buckets.iter_mut().zip(log_a.iter().zip(log_b))
                    {
                        *bucket = self.bucket(log_a - log_b);
                    }
                    for (cell, (bucket, (a, b))) in buckets.iter().zip(a.iter().zip(b)).enumerate()
                    {
                        let mut masses = table[bucket % BUCKETS];
                        if masses[0] < 0.0 {
                            masses = self.search(masses[1] as usize, log_a[cell] - log_b[cell]);
                        }
                        sums = [sums[0] + a * masses[0], sums[1] + b * masses[1]];
                    }
                }
                sums[0] + sums[1]
            },
        )
    }

    #[cold]
    #[inline(always)]
    fn search(&self, from: usize, log_ratio: f64) -> [f64; 2] {
        // The first step is a toss-up, so it is taken without a branch.
        let passed = |&threshold: &f64| threshold < log_ratio;
        let mut rank = from + usize::from(passed(&self.thresholds[from]));
        while self.thresholds.get(rank).is_some_and(passed) {
            rank += 1;
        }
        self.masses[rank]
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::math::softmax;
    use crate::random::{normal, stream};

    #[test]
    fn the_fast_sums_equal_the_plain_ones() {
        let rng = &mut stream(1, "sums", 0);
        for (times, cells, time_sd, cell_sd) in [
            (48, 700, 1.0, 1.0),
            (24, 33, 30.0, 0.1),
            (7, 300, 0.0, 2.0),
            (1, 1, 1.0, 1.0),
            (48, 99, 1.0, 0.0),
        ] {
            let mut density = |size: usize, sd: f64| {
                let mut shares: Vec<f64> = (0..size).map(|_| sd * normal(rng)).collect();
                softmax(&mut shares);
                (
                    shares.iter().map(|share| share.ln()).collect::<Vec<f64>>(),
                    shares,
                )
            };
            let [(log_s, s), (log_t, t)] = [(); 2].map(|()| density(times, time_sd));
            let [(log_a, a), (log_b, b)] = [(); 2].map(|()| density(cells, cell_sd));
            let plain: f64 = (0..cells * times)
                .map(|i| (a[i / times] * s[i % times]).min(b[i / times] * t[i % times]))
                .sum();
            let fast =
                DayLookup::new([&log_s, &log_t], [&s, &t]).rarer_mass([&log_a, &log_b], [&a, &b]);
            assert!((fast - plain).abs() < 1e-12, "{fast} is not {plain}");
            let direct =
                rarer_mass_directly([[&log_s, &log_t], [&s, &t]], [[&log_a, &log_b], [&a, &b]]);
            assert!((direct - plain).abs() < 1e-12);
            let plain: f64 = a.iter().zip(&b).map(|(a, b)| a.min(*b)).sum();
            assert!((rarer_mass([&log_a, &log_b], [&a, &b]) - plain).abs() < 1e-12);
            assert!((shared_mass([&a, &b]) - plain).abs() < 1e-12);
        }
    }
}
