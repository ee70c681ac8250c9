//! Langevin proposals, in coordinates where the target is about standard normal.

use crate::random::{Stream, accept, normal};

const ACCEPTANCE: f64 = 0.55;

#[derive(Clone, Copy)]
pub(super) struct Langevin {
    /// The share of the way to the mode that a step goes. At 1, it draws afresh from the normal.
    pull: f64,
    sd: f64,
}

impl Default for Langevin {
    fn default() -> Self {
        Self::new(0.5)
    }
}

impl Langevin {
    fn new(pull: f64) -> Self {
        let sd = (pull * (2.0 - pull)).sqrt();
        Self { pull, sd }
    }

    /// One coordinate's step, where the log density has this slope.
    pub fn step(self, slope: f64, rng: &mut Stream) -> f64 {
        self.pull * slope + self.sd * normal(rng)
    }

    /// Whether to take a `step` that raises the log density by `rise`, given the slopes before and
    /// after it. `tuning` is how fast later steps adapt to the answer, and is 0 after warm-up.
    pub fn accepts(
        &mut self,
        rise: f64,
        [step, before, after]: [&[f64]; 3],
        tuning: f64,
        rng: &mut Stream,
    ) -> bool {
        let mut squares = 0.0;
        for ((step, before), after) in step.iter().zip(before).zip(after) {
            squares += (step - self.pull * before).powi(2) - (step + self.pull * after).powi(2);
        }
        let accepted = accept(rise + 0.5 * squares / self.sd.powi(2), rng);
        if tuning > 0.0 {
            let growth = (tuning * (f64::from(accepted) - ACCEPTANCE)).exp();
            *self = Self::new((self.pull * growth).clamp(0.01, 1.0));
        }
        accepted
    }
}
