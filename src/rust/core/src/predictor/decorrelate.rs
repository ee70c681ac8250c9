//! Replaces covariates, one after another, by what a regression on some others leaves of them.

use crate::math::{add_scaled, dot};

/// A column that the earlier ones explain to within this share of its size gets no weight.
const COLLINEAR: f64 = 1e-7;
/// Less than this share is rounding error, which a fit would scale up into a covariate.
const EXPLAINED: f64 = 1e-10;

/// The regression of a `column` `on` others.
pub struct Step {
    pub column: usize,
    pub on: Vec<usize>,
}

impl Step {
    /// `coefficients` has the intercept first, and is empty if the column is explained in full.
    pub fn apply(&self, coefficients: &[f64], columns: &mut [Vec<f64>]) {
        let mut left = std::mem::take(&mut columns[self.column]);
        let intercept = coefficients.first().unwrap_or(&0.0);
        left.iter_mut().for_each(|x| *x -= intercept);
        for (at, &other) in self.on.iter().enumerate() {
            add_scaled(
                &mut left,
                -coefficients.get(at + 1).unwrap_or(&0.0),
                &columns[other],
            );
        }
        if coefficients.is_empty() {
            // Missing values stay missing.
            left.iter_mut().for_each(|x| *x *= 0.0);
        }
        columns[self.column] = left;
    }
}

/// What is left of a column after those before it, by Gram-Schmidt.
struct Direction {
    /// Of length 1, or all zero if nothing is left.
    values: Vec<f64>,
    /// The weights of the columns up to its own that give it.
    weights: Vec<f64>,
}

/// The part of `values` that the `directions` leave, and the weights of the columns that give the rest.
fn project(directions: &[Direction], values: &[f64]) -> (Vec<f64>, Vec<f64>) {
    let (mut left, mut weights) = (values.to_vec(), vec![0.0; directions.len()]);
    // The second round takes off what rounding left of the first.
    for direction in directions.iter().chain(directions) {
        let size = dot(&direction.values, &left);
        add_scaled(&mut left, -size, &direction.values);
        add_scaled(&mut weights, size, &direction.weights);
    }
    (left, weights)
}

fn length(values: &[f64]) -> f64 {
    dot(values, values).sqrt()
}

fn extend(directions: &mut Vec<Direction>, column: &[f64]) {
    let (mut values, mut weights) = project(directions, column);
    let size = length(&values);
    let scale = if size > COLLINEAR * length(column) {
        1.0 / size
    } else {
        0.0
    };
    weights.push(-1.0);
    weights.iter_mut().for_each(|x| *x *= -scale);
    values.iter_mut().for_each(|x| *x *= scale);
    directions.push(Direction { values, weights });
}

/// The coefficients of each of `steps`, as [`Step::apply`] takes them. A step reuses the work on
/// the columns that it begins with, if the step before began with them too.
pub fn fit_residuals(mut columns: Vec<Vec<f64>>, steps: &[Step]) -> Vec<Vec<f64>> {
    let (mut directions, mut before) = (Vec::new(), &[][..]);
    extend(
        &mut directions,
        &vec![1.0; columns.first().map_or(0, Vec::len)],
    );
    let mut fitted = Vec::new();
    for step in steps {
        let shared = step
            .on
            .iter()
            .zip(before)
            .take_while(|(a, b)| a == b)
            .count();
        directions.truncate(1 + shared);
        for &other in &step.on[shared..] {
            extend(&mut directions, &columns[other]);
        }
        let (left, mut coefficients) = project(&directions, &columns[step.column]);
        if length(&left) <= EXPLAINED * length(&columns[step.column]) {
            coefficients.clear();
        }
        step.apply(&coefficients, &mut columns);
        fitted.push(coefficients);
        before = &step.on;
    }
    fitted
}
