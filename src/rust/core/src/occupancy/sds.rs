//! The sds of the model's three effects, and their priors.

use std::f64::consts::FRAC_PI_2;
use std::ops::Range;

use crate::math::logistic;

/// Beyond these the sums over effects lose their digits. The prior has no mass to speak of there.
const SD_LIMITS: Range<f64> = 1e-4..6.0;

fn within_limits(sd: f64, log_density: f64) -> f64 {
    if SD_LIMITS.contains(&sd) {
        log_density
    } else {
        f64::NEG_INFINITY
    }
}

/// The density of the square root of an sd whose prior is exponential. Not finite where it is nil.
pub(super) fn log_prior_of_root(root: f64, mean: f64) -> f64 {
    root.ln() + within_limits(root * root, -root * root / mean)
}

fn log_half_normal(sd: f64, scale: f64) -> f64 {
    -0.5 * (sd / scale).powi(2)
}

/// A gamma effect has the prior of the lognormal one that varies as much, so that the prior favours
/// neither shape.
fn log_prior_of_gamma(sd: f64, scale: f64) -> f64 {
    let variance = (sd * sd).ln_1p();
    let log_slope = sd.ln() - variance - 0.5 * variance.ln();
    log_half_normal(variance.sqrt(), scale) + log_slope
}

/// The sds of the effects, or the scales of their priors. Zero leaves an effect out.
/// A model has both effects on visits, or neither.
#[derive(Clone, Copy, Debug, Default)]
pub struct EffectSds {
    /// Of the sites' normal effects on the log rate of visits.
    pub site: f64,
    /// Of the units' gamma effects on that rate.
    pub session: f64,
    /// Of the sites' normal effects on the log odds of being occupied.
    pub occupancy: f64,
}

impl EffectSds {
    pub(super) fn named(self) -> [(&'static str, f64); 3] {
        [
            ("site_sd", self.site),
            ("session_sd", self.session),
            ("occupancy_site_sd", self.occupancy),
        ]
    }

    /// Coordinates in which the posterior is nearly normal. The data show how much cameras differ
    /// far better than which effect does it, so those two sds become a root of a radius and the
    /// logit of an angle. The lasting sd becomes its root.
    pub(super) fn coordinates(self) -> Vec<f64> {
        let mut coordinates = Vec::new();
        if self.site > 0.0 {
            let angle = self.session.atan2(self.site);
            let radius = self.session.hypot(self.site);
            coordinates.extend([radius.sqrt(), (angle / (FRAC_PI_2 - angle)).ln()]);
        }
        coordinates.extend((self.occupancy > 0.0).then(|| self.occupancy.sqrt()));
        coordinates
    }

    /// The sds at some `coordinates`, and their log density under priors with these scales.
    pub(super) fn at(self, mut coordinates: &[f64]) -> (Self, f64) {
        let (mut sds, mut log_prior) = (Self::default(), 0.0);
        if self.site > 0.0 {
            let (root, share) = (coordinates[0], logistic(coordinates[1]));
            let (sin, cos) = (FRAC_PI_2 * share).sin_cos();
            (sds.site, sds.session) = (root * root * cos, root * root * sin);
            log_prior += 3.0 * root.ln() + (share * (1.0 - share)).ln();
            log_prior += within_limits(sds.site, log_half_normal(sds.site, self.site));
            log_prior += within_limits(sds.session, log_prior_of_gamma(sds.session, self.session));
            coordinates = &coordinates[2..];
        }
        if let [root] = *coordinates {
            sds.occupancy = root * root;
            log_prior += log_prior_of_root(root, self.occupancy);
        }
        (sds, log_prior)
    }
}
