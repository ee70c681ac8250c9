//! Split R-hat and effective sample size (Vehtari et al. 2021, Bayesian Analysis 16:667-718).

use crate::math::{dot, mean, variance};

/// Chains of equal length, each centred on its own mean.
pub struct CentredChains {
    values: Vec<f64>,
    length: usize,
    between: f64,
    constant: bool,
}

impl CentredChains {
    pub fn new(mut values: Vec<f64>, length: usize) -> Self {
        let constant = values.iter().all(|&value| value == values[0]);
        let means: Vec<f64> = values.chunks(length).map(mean).collect();
        for (chain, mean) in values.chunks_mut(length).zip(&means) {
            chain.iter_mut().for_each(|value| *value -= mean);
        }
        Self {
            values,
            length,
            between: variance(&means),
            constant,
        }
    }

    /// Summed directly: chains that mix need only a few lags, where an FFT would find them all.
    fn autocovariance(&self, lag: usize) -> f64 {
        let chains = self.values.chunks(self.length);
        chains.map(|chain| dot(chain, &chain[lag..])).sum::<f64>() / self.values.len() as f64
    }

    /// The variance within chains, and the estimate of the whole posterior's.
    fn variances(&self) -> (f64, f64) {
        let (biased, length) = (self.autocovariance(0), self.length as f64);
        (biased * length / (length - 1.0), biased + self.between)
    }

    pub fn rhat(&self) -> f64 {
        if self.constant {
            return f64::NAN;
        }
        let (within, total) = self.variances();
        (total / within).sqrt()
    }

    /// Sums autocorrelations in pairs while they stay positive and falling (Geyer 1992).
    pub fn effective_size(&self) -> f64 {
        if self.constant || self.length < 3 {
            return f64::NAN;
        }
        let (within, total) = self.variances();
        let correlation = |lag| 1.0 - (within - self.autocovariance(lag)) / total;
        let (mut even, mut odd) = (1.0, correlation(1));
        let (mut lag, mut sum, mut smallest_pair) = (0, 0.0, f64::INFINITY);
        while lag + 5 < self.length && even + odd > 0.0 {
            smallest_pair = smallest_pair.min(even + odd);
            sum += smallest_pair;
            lag += 2;
            (even, odd) = (correlation(lag), correlation(lag + 1));
        }
        let last = if even + odd >= 0.0 {
            even
        } else {
            even.max(0.0)
        };
        let time = if lag == 0 {
            2.0
        } else {
            2.0 * sum - 1.0 + last
        };
        let draws = self.values.len() as f64;
        draws / time.max(1.0 / draws.log10())
    }
}

/// How far a Hamiltonian chain's energy moves in a step, against how far it ranges: its E-BFMI.
pub fn energy_mixing(energies: &[f64]) -> f64 {
    let steps = energies.array_windows().map(|[a, b]| (b - a).powi(2));
    steps.sum::<f64>() / energies.len() as f64 / crate::math::variance(energies)
}
