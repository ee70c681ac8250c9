//! The columns of every term at up to [`LANES`] rows.

use super::lanes::{LANES, LaneColumns};
use super::patch::Patch;
use super::term::{Basis, Term};

#[derive(Default)]
pub struct Tile<'a> {
    /// Of all terms but a field.
    pub(super) columns: LaneColumns,
    pub(super) field: LaneColumns,
    /// If there is one, the field's columns are those of its nodes.
    pub(super) patch: Option<&'a Patch>,
    /// The rows' keys, for each term that has them.
    pub(super) keys: Vec<[usize; LANES]>,
}

impl<'a> Tile<'a> {
    pub fn fill(&mut self, terms: &[Term], rows: &[usize], patch: Option<&'a Patch>) {
        let width = |term: &Term| match term.basis {
            Basis::Field { .. } => 0,
            _ => term.basis.columns(),
        };
        let mut columns = self.columns.resized(terms.iter().map(width).sum());
        self.patch = patch;
        self.keys.clear();
        for term @ Term { basis, .. } in terms {
            let (own, later) = columns.split_at_mut(width(term));
            columns = later;
            match (basis, patch) {
                (Basis::Field { places, .. }, Some(patch)) => {
                    let places: Vec<_> = rows.iter().map(|&row| places[row]).collect();
                    patch.fill(&places, self.field.resized(patch.columns()));
                }
                (Basis::Field { .. }, None) => {
                    basis.fill(rows, self.field.resized(basis.columns()))
                }
                _ => basis.fill(rows, own),
            }
            if basis.key(rows[0]).is_some() {
                let key = |lane: usize| basis.key(rows[lane.min(rows.len() - 1)]).unwrap_or(0);
                self.keys.push(std::array::from_fn(key));
            }
        }
    }
}
