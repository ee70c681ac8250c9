//! The least-squares line through the logs of some estimates, in each draw.

use crate::math::{add_scaled, dot, mean};

pub struct Lines {
    pub slopes: Vec<f64>,
    /// At the mean time.
    pub heights: Vec<f64>,
}

/// `values` is draws x `times`, which must not all be the same.
pub fn log_lines(values: &[f64], times: &[f64]) -> Lines {
    let (draws, middle) = (values.len() / times.len(), mean(times));
    let centred: Vec<f64> = times.iter().map(|time| time - middle).collect();
    let (mut slopes, mut heights) = (vec![0.0; draws], vec![0.0; draws]);
    let squares = dot(&centred, &centred);
    for (values, time) in values.chunks(draws).zip(&centred) {
        let logs: Vec<f64> = values.iter().map(|value| value.ln()).collect();
        add_scaled(&mut slopes, time / squares, &logs);
        add_scaled(&mut heights, 1.0 / times.len() as f64, &logs);
    }
    Lines { slopes, heights }
}
