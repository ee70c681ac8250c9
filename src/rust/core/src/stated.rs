//! Draws of what users know from other studies, as an estimate and its standard error.

use crate::random::{Stream, gamma};

/// Gamma draws, for a speed, a radius or an angle.
pub fn sizes([mean, sd]: [f64; 2], count: usize, rng: &mut Stream) -> Vec<f64> {
    if sd == 0.0 {
        return vec![mean; count];
    }
    let shape = (mean / sd).powi(2);
    (0..count)
        .map(|_| gamma(shape, rng) * mean / shape)
        .collect()
}

/// Beta draws, for an activity level. None if the `sd` is so large that they would crowd at zero.
pub fn shares([mean, sd]: [f64; 2], count: usize, rng: &mut Stream) -> Option<Vec<f64>> {
    let size = mean * (1.0 - mean) / (sd * sd) - 1.0;
    let share = |_| {
        let own = gamma(mean * size, rng);
        own / (own + gamma((1.0 - mean) * size, rng))
    };
    (mean * size > 1.0).then(|| (0..count).map(share).collect())
}
