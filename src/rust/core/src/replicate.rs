//! A survey that was simulated from a fit, to check the fit against.

/// The occasions, or the intervals of the day, in which a camera recorded the species.
pub struct Replicate {
    pub by_unit: Vec<f64>,
    /// By occasion, or by interval of the day.
    pub by_time: Vec<f64>,
}

impl Replicate {
    pub fn empty(units: usize, times: usize) -> Self {
        Self {
            by_unit: vec![0.0; units],
            by_time: vec![0.0; times],
        }
    }

    pub fn add(&mut self, unit: usize, time: usize, hits: f64) {
        self.by_unit[unit] += hits;
        self.by_time[time] += hits;
    }
}
