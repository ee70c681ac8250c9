//! Running Markov chains and judging their draws, for every model.

pub mod convergence;
pub mod draws;
pub mod importance;
pub mod metropolis;
pub mod mixture;
pub mod nuts;
pub mod runner;
pub mod slice;
pub mod summary;

pub use draws::{BasisWeights, Block, Draws, Recorder};
pub use runner::{ChainSettings, Iteration, Sampler, pilot_means, run_chains};

/// Whether a Hamiltonian trajectory with this log acceptance ratio diverged, by Stan's threshold.
pub fn diverged(log_ratio: f64) -> bool {
    log_ratio.is_nan() || log_ratio < -1000.0
}
