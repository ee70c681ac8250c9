//! Integrals of log-concave functions of one number.

/// The integrand is followed until it is this far below its peak, in logs.
const NEGLIGIBLE: f64 = 14.0;

/// The log of the integral of `exp(integrand)`, by the trapezoid rule outwards from near its peak.
pub fn log_integral(mut integrand: impl FnMut(f64) -> f64, start: f64, step: f64) -> f64 {
    let (mut peak, mut sum) = (integrand(start), 1.0);
    for direction in [step, -step] {
        for value in (1..10_000).map(|node| integrand(start + f64::from(node) * direction)) {
            if value > peak {
                (sum, peak) = (sum * (peak - value).exp() + 1.0, value);
            } else if value > peak - NEGLIGIBLE {
                sum += (value - peak).exp();
            } else {
                break;
            }
        }
    }
    peak + (sum * step).ln()
}

/// Even steps over four sds each way, and their weights: the mean of a smooth function of a normal.
pub fn normal_nodes<const N: usize>() -> ([f64; N], [f64; N]) {
    let nodes: [f64; N] = std::array::from_fn(|node| 8.0 * node as f64 / (N - 1) as f64 - 4.0);
    let mut weights = nodes.map(|x| -0.5 * x * x);
    super::vector::exp_in_place(&mut weights);
    super::normalise(&mut weights);
    (nodes, weights)
}
