//! Straight lines between evenly spaced values.

/// The two of `points` whole numbers from 0 around `position`, with their weights.
pub fn neighbours(position: f64, points: usize) -> [(usize, f64); 2] {
    let below = (position as usize).min(points - 2);
    let share = (position - below as f64).clamp(0.0, 1.0);
    [(below, 1.0 - share), (below + 1, share)]
}

/// `values` at a fractional index, and constant past their end.
pub fn interpolate(values: &[f64], position: f64) -> f64 {
    let [(below, near), (above, far)] = neighbours(position, values.len());
    near * values[below] + far * values[above]
}
