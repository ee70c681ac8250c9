//! Occupancy: whether a species uses each unit, a site in one session, and how often it is seen
//! there.
//!
//! A unit is occupied with chance `logistic(eta + a)`, where `a` is its site's lasting effect. It
//! is then visited at the rate `exp(eta' + b) v`, and an occasion has a detection if it has a
//! visit. The site's `b` is normal and the unit's `v` is gamma. The occupied state, `a` and `v` are
//! summed out: only `b` is sampled.

mod cameras;
mod fitted;
mod history;
mod lasting;
mod likelihood;
mod model;
mod overall;
mod responses;
mod sampler;
mod sds;
mod states;
#[cfg(test)]
mod tests;
mod visits;

pub use fitted::Fitted;
pub use history::{Histories, Occasion};
pub use model::{OccupancyModel, Part};
pub use sds::EffectSds;
