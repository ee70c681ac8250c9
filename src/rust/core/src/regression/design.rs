//! The terms of one formula at the surveyed rows, as the sampler works with them.
//!
//! Coefficients are numbered: those of the terms with a scale of their own, the intercept, and
//! then those of the selectable terms.

use std::ops::Range;

use nalgebra::DMatrix;

use super::Intercept;
use crate::math::vector::vectorised;
use crate::math::{add_scaled, dot};
use crate::predictor::{Basis, Term, TermPrior, runs};

const BATCH: usize = 16;
const MOST_NEIGHBOURS: usize = 12;
const LEAST_NEIGHBOUR_CORRELATION: f64 = 0.4;

/// A term whose coefficients enter and leave the model together.
pub(super) struct Selectable {
    pub name: String,
    pub labels: Vec<String>,
    pub coefficients: Range<usize>,
    /// `None` if it is learnt.
    pub chance: Option<f64>,
    pub sd: f64,
    pub is_bend: bool,
    /// Turns the coefficients, which are independent in the prior, into the effects that users see.
    root: Option<DMatrix<f64>>,
    /// The terms that could stand in for it.
    pub neighbours: Vec<usize>,
}

impl Selectable {
    pub fn is_always_in(&self) -> bool {
        self.chance == Some(1.0)
    }

    pub fn effects<'a>(&'a self, beta: &'a [f64]) -> impl Iterator<Item = f64> + 'a {
        let own = &beta[self.coefficients.clone()];
        (0..own.len()).map(move |effect| match &self.root {
            Some(root) => root.row(effect).iter().zip(own).map(|(a, b)| a * b).sum(),
            None => own[effect],
        })
    }
}

/// A term whose coefficients share an sd that is learnt.
pub(super) struct Scaled {
    pub name: String,
    pub labels: Vec<String>,
    /// A random intercept has one set of coefficients, and a field one for each of its `ranges`.
    pub sets: Vec<Range<usize>>,
    pub ranges: Vec<f64>,
    pub scale: f64,
}

impl Scaled {
    /// The set that a chain starts with.
    pub fn first_set(&self) -> usize {
        self.sets.len() / 2
    }
}

pub struct Design {
    /// The name of the formula, and the stem of its draws.
    pub(super) part: String,
    pub intercept_prior: Intercept,
    rows: usize,
    /// The rows of each level of the random intercepts.
    members: Vec<Vec<usize>>,
    /// The columns of the other coefficients, end to end.
    dense: Vec<f64>,
    pub(super) intercept: usize,
    pub(super) scaled: Vec<Scaled>,
    pub(super) selectable: Vec<Selectable>,
    /// How many lines, and how many bends, have a chance of inclusion that is learnt.
    pub(super) learnt: [usize; 2],
}

impl Design {
    pub fn new(
        part: &str,
        rows: usize,
        intercept_prior: Intercept,
        mut terms: Vec<(Term, TermPrior)>,
    ) -> Self {
        let mut design = Self {
            part: part.to_owned(),
            intercept_prior,
            rows,
            members: Vec::new(),
            dense: Vec::new(),
            intercept: 0,
            scaled: Vec::new(),
            selectable: Vec::new(),
            learnt: [0; 2],
        };
        // The random intercept with most levels goes first, where it costs the Cholesky factor least.
        terms.sort_by_key(|(term, _)| match term.basis {
            Basis::Levels { fitted, .. } => std::cmp::Reverse(fitted),
            _ => std::cmp::Reverse(0),
        });
        let is_scaled = |term: &(Term, TermPrior)| matches!(term.1, TermPrior::Scaled { .. });
        let (scaled, selectable): (Vec<_>, Vec<_>) = terms.into_iter().partition(is_scaled);
        scaled.into_iter().for_each(|term| design.push(term));
        design.intercept = design.coefficients();
        design.dense.extend(std::iter::repeat_n(1.0, rows));
        selectable.into_iter().for_each(|term| design.push(term));
        design.find_neighbours();
        design
    }

    fn push(
        &mut self,
        (
            Term {
                name,
                labels,
                basis,
            },
            prior,
        ): (Term, TermPrior),
    ) {
        let first = self.coefficients();
        if let Basis::Levels { level, fitted } = &basis {
            self.members.resize(first + fitted, Vec::new());
            for (row, level) in level.iter().enumerate() {
                self.members[first + level].push(row);
            }
        } else {
            self.dense.extend(basis.dense(self.rows));
        }
        let coefficients = first..self.coefficients();
        match prior {
            TermPrior::Selectable { chance, sd, root } => {
                let is_bend = matches!(basis, Basis::Bend { .. });
                self.learnt[usize::from(is_bend)] += usize::from(chance.is_none());
                let root = root.map(|root| self.apply_root(coefficients.clone(), root));
                let neighbours = Vec::new();
                let term = Selectable {
                    name,
                    labels,
                    coefficients,
                    chance,
                    sd,
                    is_bend,
                    root,
                    neighbours,
                };
                self.selectable.push(term);
            }
            TermPrior::Scaled { scale } => {
                let (sets, ranges) = match basis {
                    Basis::Field { field, .. } => {
                        let sets = runs(coefficients, field.columns_by_range());
                        (
                            sets.map(|set| set.start..set.end - 1).collect(),
                            field.ranges,
                        )
                    }
                    _ => (vec![coefficients], Vec::new()),
                };
                self.scaled.push(Scaled {
                    name,
                    labels,
                    sets,
                    ranges,
                    scale,
                });
            }
        }
    }

    /// Multiplies the columns that were last pushed by a square matrix, and returns it.
    fn apply_root(&mut self, coefficients: Range<usize>, root: Vec<f64>) -> DMatrix<f64> {
        let root = DMatrix::from_vec(coefficients.len(), coefficients.len(), root);
        let last = self
            .dense
            .split_off(self.dense.len() - coefficients.len() * self.rows);
        let columns = DMatrix::from_vec(self.rows, coefficients.len(), last) * &root;
        self.dense.extend(columns.as_slice());
        root
    }

    /// Lines stand in for each other if their first columns are correlated.
    fn find_neighbours(&mut self) {
        let can_swap = |term: &Selectable| !term.is_bend && !term.is_always_in();
        let lines: Vec<usize> = (0..self.selectable.len())
            .filter(|&term| can_swap(&self.selectable[term]))
            .collect();
        let leads = lines
            .iter()
            .flat_map(|&term| self.dense_column(self.selectable[term].coefficients.start));
        let mut leads = DMatrix::from_iterator(self.rows, lines.len(), leads.copied());
        leads
            .column_iter_mut()
            .for_each(|mut column| _ = column.normalize_mut());
        let correlations = (leads.transpose() * leads).abs();
        for (line, sizes) in correlations.column_iter().enumerate() {
            let is_close =
                |&other: &usize| other != line && sizes[other] > LEAST_NEIGHBOUR_CORRELATION;
            let mut close: Vec<usize> = (0..lines.len()).filter(is_close).collect();
            close.sort_by(|&a, &b| sizes[b].total_cmp(&sizes[a]));
            let close = close
                .iter()
                .take(MOST_NEIGHBOURS)
                .map(|&other| lines[other]);
            self.selectable[lines[line]].neighbours = close.collect();
        }
    }

    /// The dense columns that enter the model with `coefficient`, if it is a field's.
    fn field_set(&self, coefficient: usize) -> Option<Range<usize>> {
        let fields = self.scaled.iter().filter(|term| !term.ranges.is_empty());
        let mut sets = fields.flat_map(|term| &term.sets);
        sets.find(|set| set.contains(&coefficient)).cloned()
    }

    /// The coefficients whose products are best worked out with this one's. A field's are all
    /// wanted at once, and a few then share each reading of a large design.
    pub(super) fn batch(&self, coefficient: usize) -> Range<usize> {
        self.field_set(coefficient)
            .and_then(|set| runs(set, BATCH).find(|run| run.contains(&coefficient)))
            .unwrap_or(coefficient..coefficient + 1)
    }

    /// For each of a [`Self::batch`], the product of its `values` with each column that can share
    /// the model with it and follow it in the Cholesky factor, where the terms with a scale of their
    /// own come first.
    pub(super) fn products(&self, batch: Range<usize>, values: &[Vec<f64>]) -> Vec<Vec<f64>> {
        if batch.start < self.members.len() {
            return vec![self.level_products(&values[0])];
        }
        let mut results = vec![vec![0.0; self.coefficients()]; batch.len()];
        let others = (0..self.members.len())
            .chain(self.field_set(batch.start).unwrap_or_default())
            .chain(self.intercept..self.coefficients());
        for other in others {
            for (result, values) in results.iter_mut().zip(values) {
                result[other] = self.dot(other, values);
            }
        }
        results
    }

    /// The products of `values`, which are mostly zero, with every column.
    fn level_products(&self, values: &[f64]) -> Vec<f64> {
        let rows: Vec<usize> = (0..self.rows).filter(|&row| values[row] != 0.0).collect();
        let product = |other: usize| {
            if other < self.members.len() {
                return self.dot(other, values);
            }
            let column = self.dense_column(other);
            rows.iter().map(|&row| column[row] * values[row]).sum()
        };
        (0..self.coefficients()).map(product).collect()
    }

    pub fn rows(&self) -> usize {
        self.rows
    }

    /// Whether it has no terms.
    pub fn is_empty(&self) -> bool {
        self.coefficients() == 1
    }

    pub(super) fn coefficients(&self) -> usize {
        self.members.len() + self.dense.len() / self.rows
    }

    fn dense_column(&self, coefficient: usize) -> &[f64] {
        &self.dense[(coefficient - self.members.len()) * self.rows..][..self.rows]
    }

    /// A coefficient's column times `values`.
    pub(super) fn dot(&self, coefficient: usize, values: &[f64]) -> f64 {
        match self.members.get(coefficient) {
            Some(rows) => rows.iter().map(|&row| values[row]).sum(),
            None => vectorised(
                #[inline(always)]
                || dot(self.dense_column(coefficient), values),
            ),
        }
    }

    /// Sets `result` to the sum of the `active` columns, times their coefficients in `beta`.
    pub(super) fn combine(
        &self,
        active: impl IntoIterator<Item = usize>,
        beta: &[f64],
        result: &mut [f64],
    ) {
        result.fill(0.0);
        // Four columns at a time save most of the reading and writing of the result.
        let mut waiting = Vec::with_capacity(4);
        for coefficient in active {
            if coefficient < self.members.len() {
                self.add(coefficient, beta[coefficient], result);
                continue;
            }
            waiting.push(coefficient);
            if let Ok(four) = <[usize; 4]>::try_from(&waiting[..]) {
                let [a, b, c, d] = four.map(|x| &self.dense_column(x)[..result.len()]);
                let weights = four.map(|x| beta[x]);
                vectorised(
                    #[inline(always)]
                    || {
                        for ((((sum, a), b), c), d) in result.iter_mut().zip(a).zip(b).zip(c).zip(d)
                        {
                            *sum += (weights[0] * a + weights[1] * b)
                                + (weights[2] * c + weights[3] * d);
                        }
                    },
                );
                waiting.clear();
            }
        }
        waiting
            .into_iter()
            .for_each(|x| self.add(x, beta[x], result));
    }

    /// Adds `scale` times a coefficient's column to `values`.
    pub(super) fn add(&self, coefficient: usize, scale: f64, values: &mut [f64]) {
        match self.members.get(coefficient) {
            Some(rows) => rows.iter().for_each(|&row| values[row] += scale),
            None => vectorised(
                #[inline(always)]
                || add_scaled(values, scale, self.dense_column(coefficient)),
            ),
        }
    }
}
