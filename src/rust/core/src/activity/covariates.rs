//! The columns of the formula `activity`, and the prior of their effects.

use nalgebra::DMatrix;

use crate::predictor::Term;

pub struct Covariates {
    /// Units x columns.
    pub values: DMatrix<f64>,
    /// A root of the prior covariance of the columns' first harmonics. The kth has 1/k of it.
    pub root: DMatrix<f64>,
    /// The columns that users see, which are not those of bends, and their names.
    pub named: Vec<(usize, String)>,
    /// Whether that prior is multiplied by a size that is learnt, and may be next to nothing.
    pub learns_size: bool,
}

impl Covariates {
    /// Rows x the columns of all `terms`.
    pub fn matrix(terms: &[Term], rows: usize) -> DMatrix<f64> {
        let width = terms.iter().map(|term| term.basis.columns()).sum();
        let values = terms.iter().flat_map(|term| term.basis.dense(rows));
        DMatrix::from_iterator(rows, width, values)
    }

    /// Each term has the sd of its weights, and a root of their correlation if they have one.
    pub fn new(terms: &[Term], priors: &[(f64, Option<Vec<f64>>)], rows: usize) -> Self {
        let values = Self::matrix(terms, rows);
        let mut root = DMatrix::zeros(values.ncols(), values.ncols());
        let (mut first, mut named) = (0, Vec::new());
        for (term, (sd, own)) in terms.iter().zip(priors) {
            let size = term.basis.columns();
            let own = own.as_ref().map_or(DMatrix::identity(size, size), |own| {
                DMatrix::from_column_slice(size, size, own)
            });
            root.view_mut((first, first), (size, size))
                .copy_from(&(own * *sd));
            named.extend((first..first + size).zip(term.labels.iter().cloned()));
            first += size;
        }
        Self {
            values,
            root,
            named,
            learns_size: false,
        }
    }
}
