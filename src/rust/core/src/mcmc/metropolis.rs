//! Metropolis-Hastings for a few correlated parameters whose mode is known.
//!
//! Independent proposals from a Student's t cross the whole posterior in one step. Random-walk
//! proposals follow it where it bends away from that shape. Warm-up refits both. Where the posterior
//! has a long, curved ridge, proposals from a mixture along it take turns with them.

use nalgebra::DVector;

use super::Iteration;
use super::mixture::{Mixture, Student};
use crate::math::mode::Mode;
use crate::random::{Stream, accept};

/// How many draws the shape from before a refit is worth.
const OLD_SHAPE_WEIGHT: f64 = 20.0;

pub struct Metropolis<'a> {
    pub position: DVector<f64>,
    /// One part, fitted to the whole posterior.
    whole: Mixture,
    ridge: Option<&'a Mixture>,
    visited: Vec<DVector<f64>>,
    /// The log density at the position, after an update.
    current: Option<f64>,
}

impl<'a> Metropolis<'a> {
    /// Starts at a draw from the normal approximation.
    pub fn new(mode: &Mode, ridge: Option<&'a Mixture>, rng: &mut Stream) -> Self {
        let shape = Student::at(mode);
        Self {
            position: &shape.centre + shape.step(rng),
            whole: shape.into(),
            ridge: ridge.filter(|ridge| !ridge.parts.is_empty()),
            visited: Vec::new(),
            current: None,
        }
    }

    /// The density, and the position, may differ from those of the last call.
    pub fn update(
        &mut self,
        log_density: impl FnMut(&[f64]) -> f64,
        iteration: Iteration,
        rng: &mut Stream,
    ) {
        self.current = None;
        self.continue_with(log_density, iteration, rng);
    }

    /// As [`Self::update`] where neither has changed, which saves working the density out again.
    pub fn continue_with(
        &mut self,
        mut log_density: impl FnMut(&[f64]) -> f64,
        iteration: Iteration,
        rng: &mut Stream,
    ) {
        let size = self.position.len();
        let mut current = (self.current).unwrap_or_else(|| log_density(self.position.as_slice()));
        for step in 0..2 * size - 1 {
            let (candidate, correction) = if step % 2 == 0 {
                let proposal = self.ridge.filter(|_| step % 4 == 0).unwrap_or(&self.whole);
                let candidate = proposal.draw(rng);
                let correction =
                    proposal.log_density(&self.position) - proposal.log_density(&candidate);
                (candidate, correction)
            } else {
                let step = self.shape().step(rng) * (2.0 / (size as f64).sqrt());
                (&self.position + step, 0.0)
            };
            let proposed = log_density(candidate.as_slice());
            if accept(proposed - current + correction, rng) {
                (self.position, current) = (candidate, proposed);
            }
        }
        self.current = Some(current);
        if iteration.is_warmup() {
            self.visited.push(self.position.clone());
            if [iteration.warmup / 4, iteration.warmup - 1].contains(&iteration.index) {
                self.refit();
            }
        }
    }

    fn shape(&self) -> &Student {
        &self.whole.parts[0]
    }

    fn refit(&mut self) {
        let visited = std::mem::take(&mut self.visited);
        let weight = visited.len() as f64 + OLD_SHAPE_WEIGHT;
        let centre = visited
            .iter()
            .fold(&self.shape().centre * OLD_SHAPE_WEIGHT, |sum, x| sum + x)
            / weight;
        let old = &self.shape().root * self.shape().root.transpose() * OLD_SHAPE_WEIGHT;
        let scatter = visited
            .iter()
            .map(|x| x - &centre)
            .fold(old, |sum, x| sum + &x * x.transpose());
        if let Some(factor) = (scatter / weight).cholesky() {
            let root = factor.unpack();
            self.whole = Student { centre, root }.into();
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::math::mode::find_mode;
    use crate::math::{mean, variance};
    use crate::random::stream;

    #[test]
    fn it_samples_a_skewed_and_correlated_density() {
        // exp(x) is Gamma(2), and y given x is normal around x with variance 1/2.
        let density = |p: &[f64]| 2.0 * p[0] - p[0].exp() - (p[1] - p[0]).powi(2);
        let rng = &mut stream(1, "test", 0);
        let pinned = |x: f64| find_mode(&[x, x], |p| density(p) - 2.0 * (p[0] - x).powi(2));
        let ridge = Mixture::around(&[-2.0, 0.0, 1.0].map(pinned));
        let mut chain = Metropolis::new(&find_mode(&[0.0, 0.0], density), Some(&ridge), rng);
        let (gammas, gaps): (Vec<f64>, Vec<f64>) = (0..40_500)
            .map(|index| {
                chain.continue_with(density, Iteration { index, warmup: 500 }, rng);
                (
                    chain.position[0].exp(),
                    chain.position[1] - chain.position[0],
                )
            })
            .skip(500)
            .unzip();
        // Four standard errors, at an effective size of half the draws.
        assert!((mean(&gammas) - 2.0).abs() < 0.04);
        assert!((variance(&gammas) - 2.0).abs() < 0.13);
        assert!((variance(&gaps) - 0.5).abs() < 0.02);
    }
}
