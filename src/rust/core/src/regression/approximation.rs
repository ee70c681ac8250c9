//! The likelihood's curvature, averaged over warm-up: weights by row, and their Gram matrix.

use std::cell::OnceCell;
use std::ops::Range;

use super::cholesky::Gram;
use super::{Coupling, Design, Response};
use crate::math::add_scaled;

/// A row whose harmonic mean information is under this share of its mean has been on a plateau.
const PLATEAU: f64 = 0.05;

/// The information matrix W in the linear predictor.
#[derive(Default)]
pub struct Curvature {
    information: Vec<f64>,
    coupling: Option<Coupling>,
    reciprocals: Vec<f64>,
    eta: Vec<f64>,
    score: Vec<f64>,
    /// How many points are summed here.
    points: f64,
}

impl Curvature {
    /// Adds the curvature at `eta` to the average.
    pub fn observe(&mut self, response: &impl Response, eta: &[f64]) {
        let (mut score, mut information) = (vec![0.0; eta.len()], vec![0.0; eta.len()]);
        response.curvature(eta, &mut score, &mut information);
        if !information.iter().chain(&score).all(|x| x.is_finite()) {
            return;
        }
        information.iter_mut().for_each(|x| *x = x.max(0.0));
        let sums = [&mut self.information, &mut self.score, &mut self.eta];
        for (sums, values) in sums.into_iter().zip([&information, &score, eta]) {
            sums.resize(eta.len(), 0.0);
            add_scaled(sums, 1.0, values);
        }
        self.reciprocals.resize(eta.len(), 0.0);
        for (sum, value) in self.reciprocals.iter_mut().zip(information) {
            *sum += value.recip();
        }
        match (&mut self.coupling, response.coupling(eta)) {
            (Some(sum), Some(new)) => add_scaled(&mut sum.within, 1.0, &new.within),
            (sum, new) => *sum = new,
        }
        self.points += 1.0;
    }

    /// The harmonic means, which leave out rows that have been on a plateau, if there are any.
    ///
    /// A skewed covariate can send an empty site's rate towards zero, where its likelihood is flat.
    /// No one Gaussian fits both that plateau and the slope that leads to it.
    pub fn without_plateaus(&self) -> Option<Self> {
        let pairs = self.information.iter().zip(&self.reciprocals);
        let shares: Vec<f64> = pairs
            .map(|(sum, reciprocals)| (self.points.powi(2) / (sum * reciprocals)).min(1.0))
            .collect();
        let reduce = |values: &[f64]| {
            values
                .iter()
                .zip(&shares)
                .map(|(x, share)| x * share)
                .collect()
        };
        shares.iter().any(|&share| share < PLATEAU).then(|| Self {
            information: reduce(&self.information),
            coupling: self.coupling.as_ref().map(|coupling| Coupling {
                site: coupling.site.clone(),
                within: reduce(&coupling.within),
            }),
            reciprocals: Vec::new(),
            eta: self.eta.clone(),
            score: self.score.clone(),
            points: self.points,
        })
    }

    /// Adds W times `values` to `result`.
    pub fn apply(&self, values: &[f64], result: &mut [f64]) {
        let share = 1.0 / self.points.max(1.0);
        let Some(Coupling { site, within }) = &self.coupling else {
            for ((result, value), weight) in result.iter_mut().zip(values).zip(&self.information) {
                *result += share * weight * value;
            }
            return;
        };
        let mut sums = vec![[f64::MIN_POSITIVE, 0.0, 0.0]; values.len()];
        for (row, &site) in site.iter().enumerate() {
            let terms = [
                within[row],
                within[row] * values[row],
                self.information[row],
            ];
            add_scaled(&mut sums[site], 1.0, &terms);
        }
        for (row, &site) in site.iter().enumerate() {
            let [total, weighted, shared] = sums[site];
            let absorbed = (1.0 - shared / total) * weighted / total;
            result[row] += share * within[row] * (values[row] - absorbed);
        }
    }
}

/// The Gaussian approximation in the coefficients. Most terms of a large design never enter the
/// model, so the columns of X'WX are worked out only as they are wanted.
pub struct Approximation<'a> {
    design: &'a Design,
    pub weights: Curvature,
    /// The score plus W times eta. Its product with a column is the linear term of the quadratic.
    working: Vec<f64>,
    columns: Vec<OnceCell<Column>>,
    /// For each coefficient, its products with those before it in its term, and with itself.
    within: Vec<OnceCell<Vec<f64>>>,
}

struct Column {
    products: Vec<f64>,
    linear: f64,
}

impl<'a> Approximation<'a> {
    pub fn new(design: &'a Design, weights: Curvature) -> Self {
        let share = 1.0 / weights.points.max(1.0);
        let mean = |sums: &[f64]| -> Vec<f64> { sums.iter().map(|sum| share * sum).collect() };
        let mut working = mean(&weights.score);
        weights.apply(&mean(&weights.eta), &mut working);
        working.resize(design.rows(), 0.0);
        Self {
            design,
            weights,
            working,
            columns: (0..design.coefficients())
                .map(|_| OnceCell::new())
                .collect(),
            within: vec![OnceCell::new(); design.coefficients()],
        }
    }

    fn weighted(&self, coefficient: usize) -> Vec<f64> {
        let (mut column, mut result) =
            (vec![0.0; self.working.len()], vec![0.0; self.working.len()]);
        self.design.add(coefficient, 1.0, &mut column);
        self.weights.apply(&column, &mut result);
        result
    }

    #[inline]
    fn column(&self, coefficient: usize) -> &Column {
        loop {
            match self.columns[coefficient].get() {
                Some(column) => return column,
                None => self.work_out(self.design.batch(coefficient)),
            }
        }
    }

    fn work_out(&self, batch: Range<usize>) {
        let weighted: Vec<_> = batch.clone().map(|c| self.weighted(c)).collect();
        for (coefficient, products) in batch.clone().zip(self.design.products(batch, &weighted)) {
            let linear = self.design.dot(coefficient, &self.working);
            self.columns[coefficient].get_or_init(|| Column { products, linear });
        }
    }

    /// The linear term of a coefficient that is in the model, without its prior.
    pub fn linear(&self, coefficient: usize) -> f64 {
        self.column(coefficient).linear
    }
}

impl Gram for Approximation<'_> {
    #[inline]
    fn products(&self, coefficient: usize) -> &[f64] {
        &self.column(coefficient).products
    }

    #[inline]
    fn within(&self, first: usize, coefficient: usize) -> &[f64] {
        if let Some(column) = self.columns[coefficient].get() {
            return &column.products[first..=coefficient];
        }
        self.within[coefficient].get_or_init(|| {
            let weighted = self.weighted(coefficient);
            let product = |other| self.design.dot(other, &weighted);
            (first..=coefficient).map(product).collect()
        })
    }
}
