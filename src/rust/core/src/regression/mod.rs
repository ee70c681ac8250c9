//! Regression over sites with spike-and-slab selection, for any likelihood.
//!
//! A Gaussian approximation of the likelihood, learnt during warm-up, shapes every proposal. The
//! exact likelihood accepts or rejects it, so a poor approximation costs only time.

mod approximation;
mod cholesky;
mod design;
mod hamiltonian;
mod intercept;
mod jump;
mod range;
mod response;
mod sampler;
mod scales;
mod state;
#[cfg(test)]
mod tests;

#[cfg(test)]
pub(crate) use approximation::Curvature;
pub use design::Design;
pub use intercept::Intercept;
pub use response::{Coupling, Response, Tempered};
pub use sampler::Regression;
