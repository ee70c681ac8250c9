//! The mode of a smooth function of a few numbers, by damped Newton steps on finite differences.

use nalgebra::{DMatrix, DVector};

const DIFFERENCE: f64 = 1e-3;
/// On the log scales used here, no posterior is flatter than this.
const LEAST_CURVATURE: f64 = 0.1;
const MOST_STEPS: usize = 60;

pub struct Mode {
    pub position: DVector<f64>,
    pub value: f64,
    /// The inverse of the curvature there.
    pub covariance: DMatrix<f64>,
}

pub fn find_mode(start: &[f64], mut f: impl FnMut(&[f64]) -> f64) -> Mode {
    let mut position = DVector::from_column_slice(start);
    let mut value = f(start);
    let mut covariance = DMatrix::identity(start.len(), start.len()) / LEAST_CURVATURE;
    for _ in 0..MOST_STEPS {
        let Some((slope, inverse)) = local_normal(&position, value, &mut f) else {
            break;
        };
        covariance = inverse;
        let step = &covariance * &slope;
        if step.dot(&slope) < 1e-6 {
            break;
        }
        let better = (0..20).find_map(|halvings| {
            let candidate = &position + &step * (0.5f64.powi(halvings) / step.amax().max(1.0));
            let height = f(candidate.as_slice());
            (height > value).then_some((candidate, height))
        });
        let Some(better) = better else { break };
        (position, value) = better;
    }
    Mode {
        position,
        value,
        covariance,
    }
}

/// The slope of `f` at `position`, where it is `value`, and the inverse of its curvature, made
/// positive. `None` if `f` is not finite there.
pub fn local_normal(
    position: &DVector<f64>,
    value: f64,
    f: &mut impl FnMut(&[f64]) -> f64,
) -> Option<(DVector<f64>, DMatrix<f64>)> {
    let (slope, curvature) = differentiate(position, value, f);
    if !curvature.sum().is_finite() {
        return None;
    }
    let mut eigen = curvature.symmetric_eigen();
    eigen
        .eigenvalues
        .apply(|x| *x = 1.0 / x.abs().max(LEAST_CURVATURE));
    Some((slope, eigen.recompose()))
}

fn differentiate(
    position: &DVector<f64>,
    value: f64,
    f: &mut impl FnMut(&[f64]) -> f64,
) -> (DVector<f64>, DMatrix<f64>) {
    let size = position.len();
    let mut both_ways = |axes: &[usize]| {
        [DIFFERENCE, -DIFFERENCE].map(|step| {
            let mut moved = position.clone();
            axes.iter().for_each(|&axis| moved[axis] += step);
            f(moved.as_slice())
        })
    };
    let bend = |[up, down]: [f64; 2]| (2.0 * value - up - down) / DIFFERENCE.powi(2);
    let (mut slope, mut curvature) = (DVector::zeros(size), DMatrix::zeros(size, size));
    for i in 0..size {
        let ends = both_ways(&[i]);
        slope[i] = (ends[0] - ends[1]) / (2.0 * DIFFERENCE);
        curvature[(i, i)] = bend(ends);
        for j in 0..i {
            let mixed = (bend(both_ways(&[i, j])) - curvature[(i, i)] - curvature[(j, j)]) / 2.0;
            (curvature[(i, j)], curvature[(j, i)]) = (mixed, mixed);
        }
    }
    (slope, curvature)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_finds_the_mode_and_covariance_of_a_skewed_density() {
        // x is the log of a Gamma(4), and y given x is normal around x with variance 1/2.
        let mode = find_mode(&[-3.0, 5.0], |p| {
            4.0 * p[0] - p[0].exp() - (p[1] - p[0]).powi(2)
        });
        assert!((mode.position - DVector::repeat(2, 4f64.ln())).amax() < 1e-3);
        let expected = DMatrix::from_row_slice(2, 2, &[0.25, 0.25, 0.25, 0.75]);
        assert!((mode.covariance - expected).amax() < 1e-3);
    }
}
