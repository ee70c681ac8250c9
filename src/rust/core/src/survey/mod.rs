//! Reading a survey: text to times, times to instants, deployments to working
//! periods, and records to the deployments that made them.
//!
//! All times are seconds since 1970-01-01 00:00. An *instant* counts them in UTC.

pub mod column;
pub mod effort;
pub mod gzip;
pub mod periods;
pub mod placement;
mod scanner;
pub mod stamp;
pub mod zone;

/// In seconds.
pub(crate) const DAY: f64 = 86_400.0;
