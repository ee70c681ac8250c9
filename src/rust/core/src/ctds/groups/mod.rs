//! The published group-adjusted model: records by site, distance bin and group size, a half-normal
//! key at the bins' midpoints, and an availability that is given.

mod data;
mod derived;
mod posterior;

pub use data::GroupData;
pub use derived::{Variable, derive};
pub use posterior::Start;

use crate::error::Result;
use crate::mcmc::nuts::{Nuts, NutsSettings};
use crate::mcmc::{ChainSettings, Draws, run_chains};
use crate::monitor::Monitor;
use posterior::{GroupPosterior, Totals};

/// `starts` has one item for each chain.
pub fn sample(
    data: &GroupData,
    starts: &[Start],
    nuts: NutsSettings,
    settings: &ChainSettings,
    monitor: &Monitor,
) -> Result<Draws> {
    let totals = Totals::new(data);
    run_chains(settings, monitor, |chain, rng| {
        let mut posterior = GroupPosterior::new(data, &totals);
        let start = posterior.position_at(&starts[chain], rng);
        Nuts::new(posterior, &start, nuts, settings.warmup, monitor, rng)
    })
}
