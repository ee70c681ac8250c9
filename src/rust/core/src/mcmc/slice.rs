//! Slice sampling of one number (Neal 2003), which needs no tuning to be right.

use crate::random::{Stream, exponential, uniform};

const MOST_STEPS_OUT: usize = 32;
const MOST_SHRINKS: usize = 100;

/// A new value that leaves `log_density` invariant. `width` is best near 2 to 3 posterior sds.
pub fn slice_sample(
    current: f64,
    width: f64,
    mut log_density: impl FnMut(f64) -> f64,
    rng: &mut Stream,
) -> f64 {
    let height = log_density(current) - exponential(rng);
    let mut left = current - width * uniform(rng);
    let mut right = left + width;
    let steps_left = (MOST_STEPS_OUT as f64 * uniform(rng)) as usize;
    for (edge, step, steps) in [
        (&mut left, -width, steps_left),
        (&mut right, width, MOST_STEPS_OUT - 1 - steps_left),
    ] {
        for _ in 0..steps {
            if log_density(*edge) > height {
                *edge += step;
            } else {
                break;
            }
        }
    }
    for _ in 0..MOST_SHRINKS {
        let candidate = left + (right - left) * uniform(rng);
        if log_density(candidate) > height {
            return candidate;
        }
        *(if candidate < current {
            &mut left
        } else {
            &mut right
        }) = candidate;
    }
    current
}

/// A new log sd for so many normal weights, given the sum of their `squares`.
pub fn log_sd_given(
    current: f64,
    (count, squares): (usize, f64),
    log_prior: impl Fn(f64) -> f64,
    rng: &mut Stream,
) -> f64 {
    let log_density = |x: f64| log_prior(x) - count as f64 * x - 0.5 * squares * (-2.0 * x).exp();
    slice_sample(current, 1.0, log_density, rng)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::math::{mean, variance};
    use crate::random::stream;

    #[test]
    fn it_samples_a_gamma() {
        let mut rng = stream(1, "test", 0);
        let mut x = 1.0;
        let draws: Vec<f64> = (0..40_000)
            .map(|_| {
                x = slice_sample(x, 1.0, |x| 2.0 * x.ln() - x, &mut rng);
                x
            })
            .collect();
        // Four standard errors, at an effective size of half the draws.
        assert!((mean(&draws) - 3.0).abs() < 0.05);
        assert!((variance(&draws) - 3.0).abs() < 0.17);
    }
}
