//! What `describe()` gives for a rate or a chance, for all of a tile's cells at once.
//!
//! Every draw is counted, but none is sorted. Each quantile's bin is halved until it holds a small
//! share of the draws, which are taken to lie evenly in it. That is off by a fraction of the
//! quantile's Monte Carlo error, and single precision is off by much less.

use std::array::from_fn;

use super::lanes::{LANES, Lanes, Singles};
use super::link::Link;
use crate::math::describe::Description;
use crate::math::logistic;
use crate::math::vector::{SINGLE_ROUNDER, single_exp, vectorised};

/// The share of the draws that a quantile's bin may hold.
const IN_A_BIN: f64 = 0.02;
/// Sums in single precision run over no more draws than this.
const SHORT_RUN: usize = 256;

/// Each draw's step on the way from a lane's lowest to its highest, from `i16::MIN`.
type Steps = [i16; LANES];
/// Something for the lower limit, the median and the upper limit of each cell.
type ByQuantile<T> = [[T; LANES]; 3];

pub struct Histogram {
    eta: Vec<Singles>,
    lowest: Singles,
    highest: Singles,
    steps: Vec<Steps>,
}

impl Histogram {
    pub fn new(draws: usize) -> Self {
        Self {
            eta: vec![[0.0; LANES]; draws],
            lowest: [0.0; LANES],
            highest: [0.0; LANES],
            steps: vec![[0; LANES]; draws],
        }
    }

    /// Takes the predictor in the draws from `first` on. They must come in order.
    pub fn take(&mut self, first: usize, eta: &[Lanes]) {
        if first == 0 {
            (self.lowest, self.highest) = ([f32::MAX; LANES], [f32::MIN; LANES]);
        }
        vectorised(
            #[inline(always)]
            || {
                let (mut lowest, mut highest) = (self.lowest, self.highest);
                for (singles, eta) in self.eta[first..].iter_mut().zip(eta) {
                    let x: Singles = from_fn(|lane| eta[lane] as f32);
                    lowest = from_fn(|at| {
                        if lowest[at] < x[at] {
                            lowest[at]
                        } else {
                            x[at]
                        }
                    });
                    highest = from_fn(|at| {
                        if highest[at] > x[at] {
                            highest[at]
                        } else {
                            x[at]
                        }
                    });
                    *singles = x;
                }
                (self.lowest, self.highest) = (lowest, highest);
            },
        );
    }

    /// Describes each lane's draws. The `link` is the log or the logit.
    pub fn describe(&mut self, link: Link, level: f64) -> [Description; LANES] {
        let tail = (1.0 - level) / 2.0;
        let mut quantiles = self.quantiles([tail, 0.5, 1.0 - tail]);
        link.invert(quantiles.as_flattened_mut());
        let moments = self.moments(link);
        from_fn(|lane| Description {
            lower: quantiles[0][lane],
            median: quantiles[1][lane],
            upper: quantiles[2][lane],
            mean: moments[lane].0,
            sd: moments[lane].1,
        })
    }

    fn quantiles(&mut self, probabilities: [f64; 3]) -> ByQuantile<f64> {
        let step: Singles =
            from_fn(|at| (self.highest[at] - self.lowest[at]) / f32::from(u16::MAX));
        self.find_steps(step.map(|step| 1.0 / step.max(f32::MIN_POSITIVE)));
        let draws = self.steps.len() as f64;
        // The draw of rank i fills the count from i to i + 1.
        let targets = probabilities.map(|probability| (draws - 1.0) * probability + 0.5);
        let (mut starts, mut width): (ByQuantile<i32>, i32) = ([[0; LANES]; 3], 1 << 16);
        let (mut before, mut through) = ([[0.0; LANES]; 3], [[draws; LANES]; 3]);
        let is_crowded = |before: &ByQuantile<f64>, through: &ByQuantile<f64>| {
            let mut counts = before.as_flattened().iter().zip(through.as_flattened());
            counts.any(|(before, through)| through - before > IN_A_BIN * draws)
        };
        while width > 1 && is_crowded(&before, &through) {
            width /= 2;
            let middles = starts.map(|x| x.map(|start| (start + width - (1 << 15)) as i16));
            let counts = count_below(&self.steps, &middles);
            for (at, lane) in (0..3).flat_map(|at| (0..LANES).map(move |lane| (at, lane))) {
                if counts[at][lane] <= targets[at] {
                    before[at][lane] = counts[at][lane];
                    starts[at][lane] += width;
                } else {
                    through[at][lane] = counts[at][lane];
                }
            }
        }
        from_fn(|at| {
            from_fn(|lane| {
                let share =
                    (targets[at] - before[at][lane]) / (through[at][lane] - before[at][lane]);
                let steps = f64::from(starts[at][lane]) + share * f64::from(width) - 0.5;
                f64::from(self.lowest[lane]) + steps * f64::from(step[lane])
            })
        })
    }

    fn find_steps(&mut self, per_unit: Singles) {
        vectorised(
            #[inline(always)]
            || {
                let (lowest, per_unit) = (self.lowest, per_unit);
                for (steps, &eta) in self.steps.iter_mut().zip(&self.eta) {
                    *steps = from_fn(|lane| {
                        let step = (eta[lane] - lowest[lane]) * per_unit[lane];
                        (step + (SINGLE_ROUNDER - 32768.0)).to_bits() as i16
                    });
                }
            },
        );
    }

    /// The mean and sd. Values are shares of the highest, which neither overflow nor vanish.
    fn moments(&self, link: Link) -> [(f64, f64); LANES] {
        // A chance near 1 has few digits, so the chance of the opposite stands in.
        let is_flipped = |lane: usize| link == Link::Logit && self.eta[0][lane] > 0.0;
        let sign: Singles = from_fn(|lane| if is_flipped(lane) { -1.0 } else { 1.0 });
        let top: Singles = from_fn(|x| (sign[x] * self.lowest[x]).max(sign[x] * self.highest[x]));
        let rest = top.map(|eta| logistic(-f64::from(eta)).max(1e-30) as f32);
        let [first, sums, squares] = match link {
            Link::Logit => sum_shares(
                &self.eta,
                #[inline(always)]
                move |eta, lane| {
                    let odds = single_exp(sign[lane] * eta - top[lane]);
                    odds / (rest[lane] + (1.0 - rest[lane]) * odds)
                },
            ),
            _ => sum_shares(
                &self.eta,
                #[inline(always)]
                move |eta, lane| single_exp(eta - top[lane]),
            ),
        };
        let (draws, mut highest) = (self.eta.len() as f64, top.map(f64::from));
        link.invert(&mut highest);
        from_fn(|lane| {
            let mean = highest[lane] * (first[lane] + sums[lane] / draws);
            let variance = (squares[lane] - sums[lane].powi(2) / draws).max(0.0) / (draws - 1.0);
            let mean = if is_flipped(lane) { 1.0 - mean } else { mean };
            (mean, highest[lane] * variance.sqrt())
        })
    }
}

fn count_below(steps: &[Steps], limits: &ByQuantile<i16>) -> ByQuantile<f64> {
    let mut totals = [[0.0; LANES]; 3];
    for some in steps.chunks(i16::MAX as usize) {
        let counts = vectorised(
            #[inline(always)]
            || {
                let (limits, mut counts) = (*limits, [[0i16; LANES]; 3]);
                for steps in some {
                    for (counts, limits) in counts.iter_mut().zip(&limits) {
                        for lane in 0..LANES {
                            counts[lane] += i16::from(steps[lane] < limits[lane]);
                        }
                    }
                }
                counts
            },
        );
        for (total, &count) in totals
            .as_flattened_mut()
            .iter_mut()
            .zip(counts.as_flattened())
        {
            *total += f64::from(count);
        }
    }
    totals
}

/// The first draw's `share`, and the sums and squares of all shares less that, which keep digits.
fn sum_shares(eta: &[Singles], share: impl Fn(f32, usize) -> f32 + Copy) -> [Lanes; 3] {
    let first: Singles = from_fn(|lane| share(eta[0][lane], lane));
    let mut totals = [first.map(f64::from), [0.0; LANES], [0.0; LANES]];
    for some in eta.chunks(SHORT_RUN) {
        let (sums, squares) = vectorised(
            #[inline(always)]
            || {
                let (share, first) = (share, first);
                let (mut sums, mut squares) = ([0.0; LANES], [0.0; LANES]);
                for eta in some {
                    for lane in 0..LANES {
                        let change = share(eta[lane], lane) - first[lane];
                        sums[lane] += change;
                        squares[lane] += change * change;
                    }
                }
                (sums, squares)
            },
        );
        for lane in 0..LANES {
            totals[1][lane] += f64::from(sums[lane]);
            totals[2][lane] += f64::from(squares[lane]);
        }
    }
    totals
}
