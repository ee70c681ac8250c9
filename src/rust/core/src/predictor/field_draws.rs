//! The posterior draws of a field: a range in each, and a weight for each of that range's columns.

use std::ops::Range;

use super::lanes::{LANES, Lanes, weighted};
use crate::math::add_scaled;

/// Reading more columns than this costs more than adding them up. So draws that have one range
/// share each reading.
const FEW_COLUMNS: usize = 32;

pub struct FieldDraws {
    /// The weights in a draw. Each range has a column for each, and then one for what they miss.
    pub width: usize,
    /// One draw after another.
    pub weights: Vec<f64>,
    /// The number of each draw's range.
    pub range: Vec<usize>,
}

impl FieldDraws {
    /// The column that holds the share of the field's sd which a draw's weights miss.
    #[inline(always)]
    pub fn missed<'a>(&self, columns: &'a [Lanes], draw: usize) -> &'a Lanes {
        &columns[(self.range[draw] + 1) * (self.width + 1) - 1]
    }

    /// Adds the field to the `sums` of some `draws`, with `unseen(draw)` times what is missed.
    #[inline(always)]
    pub fn add(
        &self,
        columns: &[Lanes],
        draws: Range<usize>,
        unseen: impl Fn(usize) -> f64,
        sums: &mut [Lanes],
    ) {
        if self.width <= FEW_COLUMNS {
            for (draw, sums) in draws.zip(sums) {
                let missed = [(unseen(draw), self.missed(columns, draw))].into_iter();
                let known = self
                    .weights(draw)
                    .iter()
                    .copied()
                    .zip(self.columns(columns, draw));
                *sums = weighted(weighted(*sums, missed), known);
            }
            return;
        }
        let mut by_range = Vec::from_iter(draws.clone());
        by_range.sort_unstable_by_key(|&draw| self.range[draw]);
        for alike in by_range.chunk_by(|&a, &b| self.range[a] == self.range[b]) {
            let (sets, rest) = alike.as_chunks();
            for &set in sets {
                self.add_known::<4, 8>(columns, set, draws.start, sums);
            }
            let (sets, rest) = rest.as_chunks();
            for &set in sets {
                self.add_known::<2, 16>(columns, set, draws.start, sums);
            }
            for &draw in rest {
                self.add_known::<1, LANES>(columns, [draw], draws.start, sums);
            }
        }
        for (draw, sums) in draws.zip(sums) {
            *sums = weighted(
                *sums,
                [(unseen(draw), self.missed(columns, draw))].into_iter(),
            );
        }
    }

    /// For `draws` that have one range, over as many lanes at a time as the registers hold.
    #[inline(always)]
    fn add_known<const DRAWS: usize, const SOME: usize>(
        &self,
        columns: &[Lanes],
        draws: [usize; DRAWS],
        first: usize,
        sums: &mut [Lanes],
    ) {
        let columns = self.columns(columns, draws[0]);
        let mut weights = [&self.weights[..]; DRAWS];
        for (weights, draw) in weights.iter_mut().zip(draws) {
            *weights = self.weights(draw);
        }
        for start in (0..LANES).step_by(SOME) {
            let mut parts = [[0.0; SOME]; DRAWS];
            for (at, column) in columns.iter().enumerate() {
                for (part, weights) in parts.iter_mut().zip(weights) {
                    add_scaled(part, weights[at], &column[start..][..SOME]);
                }
            }
            // Or the compiler would fit the loop above to the next, a lane at a time.
            for (draw, part) in draws.iter().zip(std::hint::black_box(parts)) {
                add_scaled(&mut sums[draw - first][start..][..SOME], 1.0, &part);
            }
        }
    }

    #[inline(always)]
    fn columns<'a>(&self, columns: &'a [Lanes], draw: usize) -> &'a [Lanes] {
        &columns[self.range[draw] * (self.width + 1)..][..self.width]
    }

    #[inline(always)]
    fn weights(&self, draw: usize) -> &[f64] {
        &self.weights[draw * self.width..][..self.width]
    }
}
