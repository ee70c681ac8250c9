//! Tomcat: habitat, detection and daily activity, from which intervals had a picture.
//!
//! Pictures at unit j arrive at exp(a + X A) · logistic(Y B) · u · T(t) a day.

mod activity;
mod detection;
pub mod likelihood;
mod pictures;
pub mod replicate;
mod sampler;
pub mod tally;

pub use activity::ActivityModel;
pub use sampler::TomcatModel;
