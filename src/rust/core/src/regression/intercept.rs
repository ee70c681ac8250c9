//! The intercept's prior.

#[derive(Clone, Copy, Debug)]
pub enum Intercept {
    Absent,
    Flat,
    Normal { mean: f64, sd: f64 },
}

impl Intercept {
    pub(super) fn mean_and_precision(self) -> (f64, f64) {
        match self {
            Self::Normal { mean, sd } => (mean, sd.powi(-2)),
            Self::Absent | Self::Flat => (0.0, 0.0),
        }
    }

    /// Up to a constant.
    pub fn log_density(self, value: f64) -> f64 {
        let (mean, precision) = self.mean_and_precision();
        -0.5 * precision * (value - mean).powi(2)
    }

    /// The derivative of the log density.
    pub fn slope(self, value: f64) -> f64 {
        let (mean, precision) = self.mean_and_precision();
        precision * (mean - value)
    }
}
