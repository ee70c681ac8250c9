//! The model's data, as arrays.

use crate::math::total;

/// Arrays have their first index varying fastest.
pub struct GroupData {
    pub sites: usize,
    pub sizes: Vec<f64>,
    pub midpoints: Vec<f64>,
    pub max_distance: f64,
    /// Sites x bins x sizes.
    pub distances: Vec<f64>,
    /// Sites x sizes. Records without a distance count here too.
    pub records: Vec<f64>,
    /// Bins x sizes.
    pub availability: Vec<f64>,
}

impl GroupData {
    pub(super) fn records_by_size(&self) -> Vec<f64> {
        self.records.chunks(self.sites).map(total).collect()
    }

    pub(super) fn availability_of(&self, size: usize) -> &[f64] {
        let bins = self.midpoints.len();
        &self.availability[size * bins..][..bins]
    }
}
