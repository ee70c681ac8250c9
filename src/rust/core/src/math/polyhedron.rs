//! The nearest point that meets a set of linear inequalities.

use nalgebra::{DMatrix, DVector};

const TOLERANCE: f64 = 1e-10;
/// Keeps the equations solvable where the inequalities that bind are nearly parallel.
const RIDGE: f64 = 1e-13;
const MOST_STEPS: usize = 200;

/// The shortest `step` for which no element of `values + slopes * step` is negative. It solves the
/// dual problem by an active set, as for non-negative least squares.
pub fn shortest_step(mut slopes: DMatrix<f64>, mut values: DVector<f64>) -> DVector<f64> {
    for (mut row, value) in slopes.row_iter_mut().zip(values.iter_mut()) {
        let length = row.norm().max(f64::MIN_POSITIVE);
        row /= length;
        *value /= length;
    }
    let mut step = DVector::zeros(slopes.ncols());
    // The inequalities that bind, each with its multiplier.
    let mut active: Vec<(usize, f64)> = Vec::new();
    for _ in 0..MOST_STEPS {
        let (worst, value) = (&values + &slopes * &step).argmin();
        if value > -TOLERANCE || active.iter().any(|bound| bound.0 == worst) {
            break;
        }
        active.push((worst, 0.0));
        settle(&mut active, &slopes, &values);
        step.fill(0.0);
        for &(row, multiplier) in &active {
            step += slopes.row(row).transpose() * multiplier;
        }
    }
    step
}

/// Moves the multipliers to where all `active` inequalities are equalities. Any whose multiplier
/// reaches zero on the way is dropped.
fn settle(active: &mut Vec<(usize, f64)>, slopes: &DMatrix<f64>, values: &DVector<f64>) {
    while !active.is_empty() {
        let rows = || active.iter().map(|bound| &bound.0);
        let normals = slopes.select_rows(rows());
        let ridge = DMatrix::identity(active.len(), active.len()) * RIDGE;
        let products = &normals * normals.transpose() + ridge;
        let Some(target) = products.lu().solve(&-values.select_rows(rows())) else {
            return;
        };
        let blocked = (0..active.len())
            .filter(|&i| target[i] < 0.0)
            .map(|i| (i, active[i].1 / (active[i].1 - target[i])))
            .min_by(|a, b| a.1.total_cmp(&b.1));
        let share = blocked.map_or(1.0, |blocked| blocked.1);
        for (bound, target) in active.iter_mut().zip(target.iter()) {
            bound.1 += share * (target - bound.1);
        }
        let Some((dropped, _)) = blocked else { return };
        active.swap_remove(dropped);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_series_is_made_to_fall_by_pooling_its_rises() {
        let series = DVector::from_column_slice(&[5.0, 6.0, 4.0, 1.0, 2.0, 6.0, 0.0]);
        let falls = DMatrix::from_fn(6, 7, |i, j| f64::from(j == i) - f64::from(j == i + 1));
        let moved = &series + shortest_step(falls.clone(), falls * &series);
        let pooled = DVector::from_column_slice(&[5.5, 5.5, 4.0, 3.0, 3.0, 3.0, 0.0]);
        assert!((moved - pooled).amax() < 1e-9);
    }

    #[test]
    fn the_most_violated_inequality_need_not_bind() {
        // x >= 1.1 is the furthest, but the corner of x + 2y >= 2 and x - 2y >= 2 is beyond it.
        let slopes = DMatrix::from_row_slice(3, 2, &[1.0, 0.0, 1.0, 2.0, 1.0, -2.0]);
        let step = shortest_step(slopes, DVector::from_column_slice(&[-1.1, -2.0, -2.0]));
        assert!((step - DVector::from_column_slice(&[2.0, 0.0])).amax() < 1e-9);
    }
}
