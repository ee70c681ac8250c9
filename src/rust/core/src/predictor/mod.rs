//! The linear predictor: terms and their posterior draws, turned into values at any rows.

mod bend;
pub mod decorrelate;
pub mod environment;
pub mod field;
mod field_draws;
mod histogram;
mod lanes;
mod link;
mod patch;
mod spread;
mod surface;
#[cfg(test)]
mod surface_tests;
mod term;
mod tile;
mod weights;

pub use bend::Bend;
pub use field::{Field, Position};
pub use lanes::{LANES, runs};
pub use link::Link;
pub use spread::Spread;
pub use surface::Surface;
pub use term::{Basis, Term, TermPrior, standardise};
pub use tile::Tile;
pub use weights::{Predictor, TermDraws};
