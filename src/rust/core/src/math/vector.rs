//! Branch-free `exp`, `ln_1p` and `ln_gamma` over slices, which the compiler turns into SIMD code.
//!
//! They use no fused multiply-add, so every instruction set gives the same bits.

#![expect(
    clippy::redundant_closure,
    reason = "a bare function is called through a shim that need not be inlined"
)]

use std::f64::consts::{FRAC_1_SQRT_2, LN_2, LOG2_E};

/// Several registers at once, so that the steps of a sum need not wait for each other.
pub const BLOCK_LANES: usize = 24;
pub type LaneBlock = [f64; BLOCK_LANES];

/// Adding this rounds to a whole number, which is left in the low bits.
const ROUNDER: f64 = 1.5 * (1u64 << 52) as f64;
pub const SINGLE_ROUNDER: f32 = 1.5 * (1 << 23) as f32;
/// ln 2 in two parts, of which the first multiplies exactly with any exponent.
const LN_2_HIGH: f64 = 0.693_147_180_369_123_8;
const LN_2_LOW: f64 = 1.908_214_929_270_587_7e-10;

/// Runs `work` with the widest instructions that the processor has. Only code that is inlined
/// into it gains, so mark the closure `#[inline(always)]`.
#[inline(always)]
pub fn vectorised<T>(work: impl FnOnce() -> T) -> T {
    pulp::Arch::new().dispatch(work)
}

/// Saturates near the smallest and largest normal numbers.
pub fn exp_in_place(values: &mut [f64]) {
    in_blocks(
        values,
        #[inline(always)]
        |block| exp(block),
    );
}

/// To four digits, and saturating at ±80. Call it in a loop within [`vectorised`].
#[inline(always)]
pub fn single_exp(x: f32) -> f32 {
    use std::f32::consts::{LN_2, LOG2_E};
    const BIASED: f32 = SINGLE_ROUNDER + 127.0;
    let power = LOG2_E * x.clamp(-80.0, 80.0);
    let rounded = power + BIASED;
    let rest = power - (rounded - BIASED);
    let taylor = ((0.009_618_129 * rest + 0.055_504_11) * rest + 0.240_226_5) * rest + LN_2;
    f32::from_bits(rounded.to_bits() << 23) * (taylor * rest + 1.0)
}

/// For values above -1. Infinity gives NaN.
pub fn ln_1p_in_place(values: &mut [f64]) {
    in_blocks(
        values,
        #[inline(always)]
        |block| ln_1p(block),
    );
}

/// For values from 1e-6 to 1e30.
pub fn ln_gamma_in_place(values: &mut [f64]) {
    in_blocks(
        values,
        #[inline(always)]
        |block| ln_gamma(block),
    );
}

#[inline(always)]
fn in_blocks(values: &mut [f64], transform: impl Fn(&mut LaneBlock)) {
    vectorised(
        #[inline(always)]
        || {
            let (blocks, rest) = values.as_chunks_mut();
            let mut last = [0.0; BLOCK_LANES];
            last[..rest.len()].copy_from_slice(rest);
            for block in blocks {
                transform(block);
            }
            if !rest.is_empty() {
                transform(&mut last);
                rest.copy_from_slice(&last[..rest.len()]);
            }
        },
    );
}

/// Horner's rule, from the highest power down.
#[inline(always)]
fn polynomial(x: &LaneBlock, coefficients: &[f64]) -> LaneBlock {
    let mut sums = [coefficients[0]; BLOCK_LANES];
    for coefficient in &coefficients[1..] {
        for lane in 0..BLOCK_LANES {
            sums[lane] = sums[lane] * x[lane] + coefficient;
        }
    }
    sums
}

#[inline(always)]
fn exp(block: &mut LaneBlock) {
    const TAYLOR: [f64; 12] = [
        1.0 / 39_916_800.0,
        1.0 / 3_628_800.0,
        1.0 / 362_880.0,
        1.0 / 40_320.0,
        1.0 / 5_040.0,
        1.0 / 720.0,
        1.0 / 120.0,
        1.0 / 24.0,
        1.0 / 6.0,
        1.0 / 2.0,
        1.0,
        1.0,
    ];
    let mut rests = [0.0; BLOCK_LANES];
    for (x, rest) in block.iter_mut().zip(&mut rests) {
        let clamped = x.clamp(-708.0, 709.0);
        let rounded = clamped * LOG2_E + ROUNDER;
        let exponent = rounded - ROUNDER;
        *rest = clamped - exponent * LN_2_HIGH - exponent * LN_2_LOW;
        *x = f64::from_bits(rounded.to_bits().wrapping_add(1023) << 52);
    }
    for (x, factor) in block.iter_mut().zip(polynomial(&rests, &TAYLOR)) {
        *x *= factor;
    }
}

#[inline(always)]
fn ln_1p(block: &mut LaneBlock) {
    const ARTANH: [f64; 10] = [
        2.0 / 19.0,
        2.0 / 17.0,
        2.0 / 15.0,
        2.0 / 13.0,
        2.0 / 11.0,
        2.0 / 9.0,
        2.0 / 7.0,
        2.0 / 5.0,
        2.0 / 3.0,
        2.0,
    ];
    let (mut ratios, mut squares) = ([0.0; BLOCK_LANES], [0.0; BLOCK_LANES]);
    for (lane, x) in block.iter_mut().enumerate() {
        let sum = 1.0 + *x;
        // Splits the sum into 2^exponent times a mantissa between the square roots of 1/2 and 2.
        let shifted = sum
            .to_bits()
            .wrapping_add(1f64.to_bits() - FRAC_1_SQRT_2.to_bits());
        let exponent = f64::from_bits(ROUNDER.to_bits() | (shifted >> 52)) - (ROUNDER + 1023.0);
        let mantissa = f64::from_bits((shifted & ((1 << 52) - 1)) + FRAC_1_SQRT_2.to_bits());
        ratios[lane] = (mantissa - 1.0) / (mantissa + 1.0);
        squares[lane] = ratios[lane] * ratios[lane];
        let lost_in_rounding = (*x - (sum - 1.0)) / sum;
        *x = exponent * LN_2 + lost_in_rounding;
    }
    let series = polynomial(&squares, &ARTANH);
    for lane in 0..BLOCK_LANES {
        block[lane] += ratios[lane] * series[lane];
    }
}

/// Stirling's series, eight steps up the recurrence, where it is good to 1e-11.
#[inline(always)]
fn ln_gamma(block: &mut LaneBlock) {
    const SERIES: [f64; 4] = [-1.0 / 1680.0, 1.0 / 1260.0, -1.0 / 360.0, 1.0 / 12.0];
    const HALF_LN_TAU: f64 = 0.918_938_533_204_672_8;
    let [mut ln_z, mut ln_steps, mut inverses, mut squares] = [[0.0; BLOCK_LANES]; 4];
    for (lane, x) in block.iter().enumerate() {
        let ends = x * (x + 7.0);
        ln_steps[lane] = ends * (ends + 6.0) * (ends + 10.0) * (ends + 12.0) - 1.0;
        ln_z[lane] = x + 7.0;
        inverses[lane] = 1.0 / (x + 8.0);
        squares[lane] = inverses[lane] * inverses[lane];
    }
    ln_1p(&mut ln_z);
    ln_1p(&mut ln_steps);
    let series = polynomial(&squares, &SERIES);
    for (lane, x) in block.iter_mut().enumerate() {
        let z = *x + 8.0;
        let correction = inverses[lane] * series[lane];
        *x = (z - 0.5) * ln_z[lane] - z + HALF_LN_TAU + correction - ln_steps[lane];
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ln_gamma_matches_statrs() {
        for x in (-50..120).map(|step| 10f64.powf(f64::from(step) / 10.0)) {
            let expected = statrs::function::gamma::ln_gamma(x);
            let mut found = [x];
            ln_gamma_in_place(&mut found);
            assert!((found[0] - expected).abs() < 1e-10 * (1.0 + expected.abs()));
        }
    }

    #[test]
    fn they_match_the_standard_library() {
        let logs: Vec<f64> = (-7000..7000).map(|i| f64::from(i) / 10.0 + 0.013).collect();
        let mut powers = logs.clone();
        exp_in_place(&mut powers);
        let mut results = powers.clone();
        ln_1p_in_place(&mut results);
        for ((log, power), result) in logs.iter().zip(powers).zip(results) {
            assert!((power / log.exp() - 1.0).abs() < 2e-14, "exp({log})");
            assert!((result / power.ln_1p() - 1.0).abs() < 2e-15, "{power}");
        }
    }

    #[test]
    fn single_precision_has_four_digits() {
        for x in (-8000..8000).map(|step| step as f32 / 100.0) {
            assert!((single_exp(x) / x.exp() - 1.0).abs() < 1e-4, "exp({x})");
        }
    }

    #[test]
    fn nan_stays_nan() {
        let mut values = [f64::NAN; 2];
        exp_in_place(&mut values[..1]);
        ln_1p_in_place(&mut values[1..]);
        assert!(values.iter().all(|x| x.is_nan()));
    }
}
