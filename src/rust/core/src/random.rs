//! Reproducible random streams, and the variates that the models share.

use rand::{Rng, RngExt, SeedableRng};
use rand_distr::{Binomial, Distribution, Exp1, Gamma, Poisson, StandardNormal};
use rand_xoshiro::{SplitMix64, Xoshiro256PlusPlus};

pub type Stream = Xoshiro256PlusPlus;

/// Past this, an `f64` no longer holds every whole number and a count's noise is negligible.
const LARGEST_EXACT_COUNT: f64 = 1e15;

/// The stream for one piece of work, such as `("chain", 2)`. It depends on nothing else, so the
/// pieces can run in any order, on any thread.
pub fn stream(seed: u64, purpose: &str, index: usize) -> Stream {
    let words = purpose.bytes().map(u64::from).chain([index as u64]);
    Stream::seed_from_u64(words.fold(scramble(seed), |state, word| scramble(state ^ word)))
}

/// A number that looks unrelated to those of nearby `state`s.
#[inline]
pub fn scramble(state: u64) -> u64 {
    SplitMix64::seed_from_u64(state).next_u64()
}

pub fn uniform(rng: &mut Stream) -> f64 {
    rng.random()
}

pub fn normal(rng: &mut Stream) -> f64 {
    rng.sample(StandardNormal)
}

pub fn exponential(rng: &mut Stream) -> f64 {
    rng.sample(Exp1)
}

/// Gamma with rate 1; NaN unless `shape` is positive.
pub fn gamma(shape: f64, rng: &mut Stream) -> f64 {
    Gamma::new(shape, 1.0).map_or(f64::NAN, |gamma| gamma.sample(rng))
}

pub fn poisson(mean: f64, rng: &mut Stream) -> f64 {
    match Poisson::new(mean) {
        Ok(poisson) if mean < LARGEST_EXACT_COUNT => poisson.sample(rng),
        _ => mean.round(),
    }
}

/// Negative binomial, as records in bursts are: its variance is `1 + extra` times its mean.
pub fn bursty_count(mean: f64, extra: f64, rng: &mut Stream) -> f64 {
    let extra = extra.max(1e-6);
    poisson(gamma(mean / extra, rng).max(0.0) * extra, rng)
}

pub fn binomial(trials: f64, chance: f64, rng: &mut Stream) -> f64 {
    match Binomial::new(trials as u64, chance.clamp(0.0, 1.0)) {
        Ok(binomial) if trials < LARGEST_EXACT_COUNT => binomial.sample(rng) as f64,
        _ => (trials * chance).round(),
    }
}

/// The index of one of `weights`, chosen in proportion to them.
pub fn choose(weights: &[f64], rng: &mut Stream) -> usize {
    let mut left = uniform(rng) * weights.iter().sum::<f64>();
    let passed = weights.iter().take_while(|&weight| {
        left -= weight;
        left > 0.0
    });
    passed.count().min(weights.len() - 1)
}

/// The Metropolis-Hastings decision. A NaN ratio is a rejection.
pub fn accept(log_ratio: f64, rng: &mut Stream) -> bool {
    log_ratio >= 0.0 || -exponential(rng) < log_ratio
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_stream_depends_on_each_part_of_its_name() {
        let first = |seed, purpose, index| stream(seed, purpose, index).next_u64();
        assert_eq!(first(1, "chain", 2), first(1, "chain", 2));
        for other in [
            (2, "chain", 2),
            (1, "draw", 2),
            (1, "chain", 3),
            (2, "chain", 1),
        ] {
            assert_ne!(first(1, "chain", 2), first(other.0, other.1, other.2));
        }
    }
}
