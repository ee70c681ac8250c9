//! The bend of a smooth curve: what a natural cubic spline adds to a straight line.
//!
//! Its columns are uncorrelated with the line at the sites, so the two can be selected apart.
//! Independent weights of sd 1 give the spline's usual prior, which dislikes sharp turns, and a
//! curve whose variance over the sites is 1 on average.

use nalgebra::DMatrix;

use super::lanes::{LANES, Lanes};
use crate::math::add_scaled;

const MOST_KNOTS: usize = 8;
/// As a share of the covariate's range. Closer knots would cost digits, and add nothing.
const LEAST_GAP: f64 = 0.01;

pub struct Bend {
    pub knots: Vec<f64>,
    /// For each column, the weights of 1, of x, and of the cube of x's excess over each knot.
    pub transform: Vec<f64>,
}

impl Bend {
    /// From a covariate's values at the sites. Two values cannot show a bend.
    pub fn new(x: &[f64]) -> Option<Self> {
        let knots = place_knots(x);
        let inner = knots.len().checked_sub(2).filter(|&inner| inner > 0)?;
        // Each piece has a second derivative of 1 at one inner knot, and of 0 at the others.
        let (mut transform, mut roughness) = (
            DMatrix::zeros(inner + 4, inner),
            DMatrix::zeros(inner, inner),
        );
        for (piece, [before, knot, after]) in knots.array_windows().enumerate() {
            let (left, right) = (knot - before, after - knot);
            let weights = [1.0 / left, -1.0 / left - 1.0 / right, 1.0 / right];
            for (offset, weight) in weights.into_iter().enumerate() {
                transform[(2 + piece + offset, piece)] = weight / 6.0;
            }
            roughness[(piece, piece)] = (left + right) / 3.0;
            if piece > 0 {
                roughness[(piece, piece - 1)] = left / 6.0;
            }
        }
        let root = roughness.cholesky()?.unpack();
        transform = root
            .solve_lower_triangular(&transform.transpose())?
            .transpose();

        let powers = DMatrix::from_fn(x.len(), inner + 4, |row, power| match power {
            0 => 1.0,
            1 => x[row],
            _ => cubed_excess(x[row], knots[power - 2]),
        });
        let (line, curves) = (powers.columns(0, 2), &powers * &transform);
        let straight = line.tr_mul(&line).cholesky()?.solve(&line.tr_mul(&curves));
        let size = (curves - line * &straight).norm() / (x.len() as f64).sqrt();
        transform.rows_mut(0, 2).copy_from(&-straight);
        Some(Self {
            knots,
            transform: (transform / size).as_slice().to_vec(),
        })
    }

    pub fn columns(&self) -> usize {
        self.knots.len() - 2
    }

    #[inline(always)]
    pub fn fill(&self, x: &Lanes, result: &mut [Lanes]) {
        let weights = || self.transform.chunks(self.knots.len() + 2);
        for (column, weights) in result.iter_mut().zip(weights()) {
            *column = [weights[0]; LANES];
            add_scaled(column, weights[1], x);
        }
        for (index, &knot) in self.knots.iter().enumerate() {
            let cubes = x.map(|x| cubed_excess(x, knot));
            for (column, weights) in result.iter_mut().zip(weights()) {
                add_scaled(column, weights[2 + index], &cubes);
            }
        }
    }
}

#[inline(always)]
fn cubed_excess(x: f64, knot: f64) -> f64 {
    (x - knot).max(0.0).powi(3)
}

/// At the quantiles of the distinct values, with one at each end.
fn place_knots(x: &[f64]) -> Vec<f64> {
    let mut values = x.to_vec();
    values.sort_unstable_by(f64::total_cmp);
    values.dedup();
    let (last, count) = (values.len() - 1, values.len().min(MOST_KNOTS));
    let gap = LEAST_GAP * (values[last] - values[0]);
    let mut knots = vec![values[0]];
    for knot in (1..count).map(|index| values[index * last / (count - 1)]) {
        if knot - knots[knots.len() - 1] > gap && values[last] - knot > gap {
            knots.push(knot);
        }
    }
    knots.push(values[last]);
    knots
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::math::dot;

    fn columns(bend: &Bend, x: &Lanes) -> Vec<Lanes> {
        let mut columns = vec![[0.0; LANES]; bend.columns()];
        bend.fill(x, &mut columns);
        columns
    }

    #[test]
    fn at_the_sites_it_is_apart_from_the_line_and_has_variance_one() {
        let x: Lanes = std::array::from_fn(|row| (row as f64 / 9.0).exp());
        let columns = columns(&Bend::new(&x).unwrap(), &x);
        assert_eq!(columns.len(), 6);
        for column in &columns {
            assert!(column.iter().sum::<f64>().abs() < 1e-9 && dot(column, &x).abs() < 1e-8);
        }
        let squares: f64 = columns.iter().map(|column| dot(column, column)).sum();
        assert!((squares / LANES as f64 - 1.0).abs() < 1e-10);
    }

    #[test]
    fn past_the_sites_it_runs_straight() {
        let bend = Bend::new(&[0.0, 1.0, 1.5, 4.0, 5.0]).unwrap();
        for start in [-40.0, 5.0] {
            for column in columns(&bend, &std::array::from_fn(|row| start + row as f64)) {
                assert!((column[0] - 2.0 * column[10] + column[20]).abs() < 1e-8);
            }
        }
        assert!(Bend::new(&[0.0, 1.0, 1.0, 0.0]).is_none());
    }
}
