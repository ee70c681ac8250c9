//! Counts of records at units, each a site in one session: the likelihood of the site regression.
//!
//! A site has a gamma effect with mean 1. Where it has several sessions, that effect lasts, and each
//! session has another. Lognormal effects would overstate the mean wherever sites are very unequal.

mod average;
mod effects;
mod fitted;
mod gamma;
mod likelihood;
mod sessions;
mod site_counts;
#[cfg(test)]
mod tests;

pub use average::{Averager, bootstrap_weights};
pub use effects::SiteEffects;
pub use fitted::{Means, count_log_likelihood, simulate_counts};
pub use gamma::GammaEffects;
pub use site_counts::SiteCounts;
