//! Rows are worked on side by side, so that each step fills the processor's registers.

use std::ops::Range;

use crate::math::add_scaled;

pub const LANES: usize = 32;
pub type Lanes = [f64; LANES];
pub type Singles = [f32; LANES];

/// Cuts `rows` into runs of up to `size`.
pub fn runs(rows: Range<usize>, size: usize) -> impl Iterator<Item = Range<usize>> {
    let end = rows.end;
    rows.step_by(size)
        .map(move |first| first..(first + size).min(end))
}

/// `sums` plus each column times its weight.
#[inline(always)]
pub fn weighted<'a>(mut sums: Lanes, terms: impl Iterator<Item = (f64, &'a Lanes)>) -> Lanes {
    for (weight, column) in terms {
        add_scaled(&mut sums, weight, column);
    }
    sums
}

/// Columns that begin where a cache line does: loads that straddle two cost double.
#[derive(Default)]
pub struct LaneColumns {
    memory: Vec<f64>,
    start: usize,
}

impl LaneColumns {
    pub fn resized(&mut self, columns: usize) -> &mut [Lanes] {
        const CACHE_LINE: usize = 64;
        self.memory.resize((columns + 1) * LANES, 0.0);
        self.start = self.memory.as_ptr().addr().wrapping_neg() % CACHE_LINE / size_of::<f64>();
        &mut self.memory[self.start..].as_chunks_mut().0[..columns]
    }

    #[inline(always)]
    pub fn get(&self) -> &[Lanes] {
        self.memory[self.start..].as_chunks().0
    }
}
