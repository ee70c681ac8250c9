//! Overlap between species: from the draws of fitted models, and by kernel estimators.

mod correction;
mod kernel;
mod maps;
mod posterior;
mod scaling;
mod smoothing;
mod sums;
mod table;
mod unsmoothed;

pub use kernel::{KernelEstimator, kernel_overlap};
pub use maps::{SharedMaps, UnitRecords};
pub use posterior::DailyCurves;
pub use scaling::principal_axes;
pub use table::{Habitat, OverlapTable, habitat_error};
pub use unsmoothed::Counts;
