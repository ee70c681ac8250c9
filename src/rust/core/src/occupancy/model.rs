//! What is fitted: the histories, the two formulas and the priors of the effects.

use super::{EffectSds, Histories};
use crate::math::sum_by_group;
use crate::regression::Design;

/// One formula. A site's units that have the same covariates share a row of its design.
pub struct Part {
    pub design: Design,
    /// The row of each unit.
    pub row: Vec<usize>,
}

impl Part {
    pub(super) fn sum_by_row(&self, by_unit: &[f64]) -> Vec<f64> {
        sum_by_group(by_unit, &self.row, self.design.rows())
    }

    /// The site of each row.
    pub(super) fn sites(&self, histories: &Histories) -> Vec<usize> {
        let mut sites = vec![0; self.design.rows()];
        for (&row, &site) in self.row.iter().zip(&histories.site) {
            sites[row] = site;
        }
        sites
    }
}

pub struct OccupancyModel {
    pub histories: Histories,
    pub occupancy: Part,
    pub detection: Part,
    pub priors: EffectSds,
}
