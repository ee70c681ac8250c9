//! Small numerical pieces that several models use.

use std::borrow::Borrow;
use std::ops::Range;

use rayon::prelude::*;

pub mod describe;
pub mod integral;
pub mod interpolation;
pub mod mode;
pub mod polyhedron;
pub mod vector;

/// Eight running sums let the compiler vectorise, in an order that is the same on every machine.
#[inline(always)]
pub fn dot(a: &[f64], b: &[f64]) -> f64 {
    let length = a.len().min(b.len());
    let (a_blocks, a_rest) = a[..length].as_chunks::<8>();
    let (b_blocks, b_rest) = b[..length].as_chunks::<8>();
    let mut sums = [0.0; 8];
    for (a, b) in a_blocks.iter().zip(b_blocks) {
        for lane in 0..8 {
            sums[lane] += a[lane] * b[lane];
        }
    }
    sums.iter().sum::<f64>() + a_rest.iter().zip(b_rest).map(|(a, b)| a * b).sum::<f64>()
}

/// `y += scale * x`
#[inline(always)]
pub fn add_scaled(y: &mut [f64], scale: f64, x: &[f64]) {
    for (y, x) in y.iter_mut().zip(x) {
        *y += scale * x;
    }
}

pub fn mean(values: &[f64]) -> f64 {
    values.iter().sum::<f64>() / values.len() as f64
}

/// Value by value, of `rows` that have one length.
pub fn mean_of(rows: impl ExactSizeIterator<Item: AsRef<[f64]>>) -> Vec<f64> {
    let (share, mut mean) = (1.0 / rows.len() as f64, Vec::new());
    for row in rows {
        mean.resize(row.as_ref().len(), 0.0);
        add_scaled(&mut mean, share, row.as_ref());
    }
    mean
}

/// The sample variance.
pub fn variance(values: &[f64]) -> f64 {
    let mean = mean(values);
    values.iter().map(|x| (x - mean).powi(2)).sum::<f64>() / (values.len() as f64 - 1.0)
}

/// `group` numbers each value's group from 0.
pub fn sum_by_group(values: &[f64], group: &[usize], groups: usize) -> Vec<f64> {
    let mut sums = vec![0.0; groups];
    for (&group, value) in group.iter().zip(values) {
        sums[group] += value;
    }
    sums
}

pub fn maximum(values: &[f64]) -> f64 {
    values.iter().copied().fold(f64::NEG_INFINITY, f64::max)
}

pub fn log_sum_exp(values: &[f64]) -> f64 {
    let largest = maximum(values);
    if !largest.is_finite() {
        return largest;
    }
    largest + values.iter().map(|x| (x - largest).exp()).sum::<f64>().ln()
}

/// Scales `values` to sum to 1.
pub fn normalise(values: &mut [f64]) {
    let total: f64 = values.iter().sum();
    values.iter_mut().for_each(|value| *value /= total);
}

/// Turns log weights into shares.
pub fn softmax(values: &mut [f64]) {
    let largest = maximum(values);
    values.iter_mut().for_each(|x| *x = (*x - largest).exp());
    normalise(values);
}

/// Stacks blocks of rows, each row `width` long, and lays them out column after column.
pub fn rows_to_columns(blocks: &[Vec<f64>], width: usize) -> Vec<f64> {
    // A cache line of each row at a time.
    const STRIP: usize = 8;
    let size: usize = blocks.iter().map(Vec::len).sum();
    let height = size / width;
    let mut columns = vec![0.0; size];
    let fill = |(strip, columns): (usize, &mut [f64])| {
        let rows = blocks.iter().flat_map(|block| block.chunks(width));
        for (index, row) in rows.enumerate() {
            for (column, &value) in columns.chunks_mut(height).zip(&row[STRIP * strip..]) {
                column[index] = value;
            }
        }
    };
    // Outside a pool, rayon would use its global one, which hangs in a forked child.
    let size = STRIP * height;
    if rayon::current_thread_index().is_some() {
        columns.par_chunks_mut(size).enumerate().for_each(fill);
    } else {
        columns.chunks_mut(size).enumerate().for_each(fill);
    }
    columns
}

/// The `values` at each of `index`.
pub fn gather(values: &[f64], index: &[usize]) -> Vec<f64> {
    index.iter().map(|&at| values[at]).collect()
}

/// Multiplies each value by its factor.
#[inline(always)]
pub fn multiply(values: &mut [f64], factors: &[f64]) {
    values.iter_mut().zip(factors).for_each(|(x, y)| *x *= y);
}

/// [`multiply`], for values that are given away.
#[inline(always)]
pub fn product(mut values: Vec<f64>, factors: &[f64]) -> Vec<f64> {
    multiply(&mut values, factors);
    values
}

/// In running sums, as [`dot`] is.
#[inline(always)]
pub fn total(values: &[f64]) -> f64 {
    let (blocks, rest) = values.as_chunks::<8>();
    let mut sums = [0.0; 8];
    for block in blocks {
        sums.iter_mut().zip(block).for_each(|(sum, x)| *sum += x);
    }
    sums.iter().chain(rest).sum()
}

/// How many groups there are, where each of `numbers` is that of a group, from 0.
pub fn group_count(numbers: impl IntoIterator<Item: Borrow<usize>>) -> usize {
    let counts = numbers.into_iter().map(|number| number.borrow() + 1);
    counts.max().unwrap_or(0)
}

/// The distinct `values` in order, and how often each occurs.
pub fn frequencies(mut values: Vec<f64>) -> (Vec<f64>, Vec<f64>) {
    values.sort_unstable_by(f64::total_cmp);
    let runs = values.chunk_by(|a, b| a == b);
    runs.map(|same| (same[0], same.len() as f64)).unzip()
}

/// Ranges of these sizes, end to end.
pub fn spans(sizes: impl Iterator<Item = usize>) -> Vec<Range<usize>> {
    let span = |end: &mut usize, size| {
        *end += size;
        Some(*end - size..*end)
    };
    sizes.scan(0, span).collect()
}

pub fn logistic(x: f64) -> f64 {
    1.0 / (1.0 + (-x).exp())
}
