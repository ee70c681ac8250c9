//! What the regression needs to know about a likelihood.

/// A likelihood in the linear predictor `eta`, which has one value for each row of the design.
pub trait Response {
    /// Up to a constant. NaN counts as impossible.
    fn log_likelihood(&self, eta: &[f64]) -> f64;

    /// Writes each row's first derivative, and its information: minus the second derivative, or
    /// something near it that is never negative. Both only steer proposals.
    fn curvature(&self, eta: &[f64], score: &mut [f64], information: &mut [f64]);

    /// Writes the score and returns the log-likelihood. This is the call that takes the time, so
    /// it is worth replacing where the two share work.
    fn gradient(&self, eta: &[f64], score: &mut [f64]) -> f64 {
        self.curvature(eta, score, &mut vec![0.0; eta.len()]);
        self.log_likelihood(eta)
    }

    /// How rows depend on each other, if they do.
    fn coupling(&self, _eta: &[f64]) -> Option<Coupling> {
        None
    }
}

/// Rows that share a site effect know more about their differences than about their mean.
pub struct Coupling {
    pub site: Vec<usize>,
    /// Each row's information about its difference from the other rows of its site.
    pub within: Vec<f64>,
}

/// A likelihood raised to `power`, the inverse of its design effect.
pub struct Tempered<'a, R> {
    pub response: &'a R,
    pub power: f64,
}

impl<R> Tempered<'_, R> {
    fn scale(&self, values: &mut [f64]) {
        values.iter_mut().for_each(|value| *value *= self.power);
    }
}

impl<R: Response> Response for Tempered<'_, R> {
    fn log_likelihood(&self, eta: &[f64]) -> f64 {
        self.power * self.response.log_likelihood(eta)
    }

    fn curvature(&self, eta: &[f64], score: &mut [f64], information: &mut [f64]) {
        self.response.curvature(eta, score, information);
        self.scale(score);
        self.scale(information);
    }

    fn gradient(&self, eta: &[f64], score: &mut [f64]) -> f64 {
        let value = self.response.gradient(eta, score);
        self.scale(score);
        self.power * value
    }

    fn coupling(&self, eta: &[f64]) -> Option<Coupling> {
        let mut coupling = self.response.coupling(eta)?;
        self.scale(&mut coupling.within);
        Some(coupling)
    }
}
