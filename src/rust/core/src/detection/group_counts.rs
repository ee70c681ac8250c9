//! What the counts of groups say about a herd.
//!
//! Distances alone hardly tell small herds and a narrow key from large herds and a wide one, least
//! of all when they are truncated well inside the counting radius. Two more things do: how often
//! each count is recorded, and which counts are recorded beyond the truncation.

use super::records::Record;
use crate::math::{dot, log_sum_exp, normalise};

/// One species' records by class.
pub struct GroupCounts {
    /// Those with a distance within the truncation.
    near: Vec<f64>,
    /// Those between the truncation and the counting radius.
    pub far: Vec<f64>,
    /// Each pattern's share of the near records.
    pub patterns: Vec<f64>,
    /// The log-likelihood of the near records under their own shares.
    saturated: f64,
}

impl GroupCounts {
    pub fn new<'a>(
        records: impl Iterator<Item = &'a Record>,
        far: Vec<f64>,
        patterns: usize,
    ) -> Self {
        let (mut near, mut patterns) = (vec![0.0; far.len()], vec![0.0; patterns]);
        for record in records.filter(|record| record.cell.is_some()) {
            near[record.class] += record.weight;
            patterns[record.pattern] += record.weight;
        }
        normalise(&mut patterns);
        Self::of(near, far, patterns)
    }

    fn of(near: Vec<f64>, far: Vec<f64>, patterns: Vec<f64>) -> Self {
        let total: f64 = near.iter().sum();
        let seen = near.iter().filter(|&&n| n > 0.0);
        let saturated = seen.map(|n| n * (n / total).ln()).sum();
        Self {
            near,
            far,
            patterns,
            saturated,
        }
    }

    /// `logs` are in proportion to the expected records of each class.
    pub fn deviance(&self, logs: &[f64]) -> f64 {
        let total: f64 = self.near.iter().sum();
        2.0 * (self.saturated - dot(&self.near, logs) + total * log_sum_exp(logs))
    }

    /// `odds` are each class's far records for one near record, if the key held beyond the
    /// truncation. It is not trusted there, so they share a free factor, which takes its best value.
    pub fn far_log_likelihood(&self, odds: &[f64]) -> f64 {
        let far: f64 = self.far.iter().sum();
        let classes = || odds.iter().zip(self.near.iter().zip(&self.far));
        let mut factor = far / dot(odds, &self.near);
        for _ in 0..50 {
            let (mut expected, mut information) = (0.0, 0.0);
            for (odds, (near, far)) in classes() {
                let chance = factor * odds / (1.0 + factor * odds);
                expected += (near + far) * chance;
                information += (near + far) * chance * (1.0 - chance);
            }
            let step = ((far - expected) / information).clamp(-1.0, 1.0);
            factor *= step.exp();
            if step.abs() < 1e-5 {
                break;
            }
        }
        let class = |(odds, (near, far)): (&f64, (&f64, &f64))| {
            far * (factor * odds).ln() - (near + far) * (factor * odds).ln_1p()
        };
        classes().map(class).sum()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn counts() -> GroupCounts {
        GroupCounts::of(vec![10.0, 30.0, 60.0], vec![40.0, 30.0, 15.0], vec![1.0])
    }

    #[test]
    fn the_deviance_is_that_of_the_shares() {
        assert!(counts().deviance(&[1.0, 3.0, 6.0].map(f64::ln)).abs() < 1e-10);
        let even = 2.0 * (10.0 * 0.3f64.ln() + 30.0 * 0.9f64.ln() + 60.0 * 1.8f64.ln());
        assert!((counts().deviance(&[7.0; 3]) - even).abs() < 1e-10);
    }

    #[test]
    fn far_records_say_nothing_of_the_level_of_detection() {
        let binomial = |near: f64, far: f64| {
            near * (near / (near + far)).ln() + far * (far / (near + far)).ln()
        };
        let best = binomial(10.0, 40.0) + binomial(30.0, 30.0) + binomial(60.0, 15.0);
        for level in [1e-6, 1.0, 500.0] {
            let found = |odds: [f64; 3]| counts().far_log_likelihood(&odds.map(|x| x * level));
            assert!((found([4.0, 1.0, 0.25]) - best).abs() < 1e-7);
            assert!((found([1.0; 3]) - binomial(100.0, 85.0)).abs() < 1e-7);
        }
    }
}
