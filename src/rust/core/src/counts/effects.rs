//! The effects of sites and of their sessions.

use super::GammaEffects;
use crate::random::Stream;

/// A model may have neither, or only the first.
#[derive(Clone, Copy, Debug, Default)]
pub struct SiteEffects {
    pub site: Option<GammaEffects>,
    pub session: Option<GammaEffects>,
}

impl SiteEffects {
    /// An sd of 0 means no such effects.
    pub fn with_sds(site: f64, session: f64) -> Self {
        Self {
            site: GammaEffects::with_sd(site),
            session: GammaEffects::with_sd(session),
        }
    }

    /// The effects at units that have not been seen, whose sites are `site`.
    pub fn draw_new(self, site: &[usize], rng: &mut Stream) -> Vec<f64> {
        let nothing = vec![0.0; site.len()];
        let mut draw = |effects: Option<GammaEffects>| {
            effects.map_or(vec![1.0; site.len()], |x| x.draw(&nothing, &nothing, rng))
        };
        let (lasting, own) = (draw(self.site), draw(self.session));
        own.iter()
            .zip(site)
            .map(|(x, &at)| x * lasting[at])
            .collect()
    }
}
