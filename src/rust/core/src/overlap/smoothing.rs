//! The von Mises kernel on a circular grid, and the bandwidth rule of Ridout and Linkie (2009).

use std::f64::consts::{PI, TAU};

use crate::math::{add_scaled, normalise};

/// The rule looks at this many harmonics, so that it sees up to three peaks a day.
const RULE_HARMONICS: usize = 3;
/// Times that are tighter than this (an sd of ten minutes) have no bandwidth by the rule.
pub const TIGHTEST: f64 = 500.0;
/// Kernel weights below exp(-this) of the centre's are left out.
const NEGLIGIBLE: f64 = 25.0;

/// Equally spaced times of day, the first at midnight.
pub struct Grid {
    cos: Vec<f64>,
    sin: Vec<f64>,
}

impl Grid {
    pub fn new(size: usize) -> Self {
        let (sin, cos) = (0..size)
            .map(|point| (TAU * point as f64 / size as f64).sin_cos())
            .unzip();
        Self { cos, sin }
    }

    pub fn size(&self) -> usize {
        self.cos.len()
    }

    /// The concentration of the von Mises density that stands in for `counts`: the largest that
    /// matches one of their first harmonics. It is at most [`TIGHTEST`].
    pub fn reference_concentration(&self, counts: &[f64]) -> f64 {
        let points = counts.iter().zip(self.cos.iter().zip(&self.sin));
        reference_concentration(points.map(|(&count, (&cos, &sin))| (count, cos, sin)))
    }

    pub fn kernel(&self, concentration: f64) -> Kernel {
        let size = self.size();
        let log_weights = self.cos[..=size / 2]
            .iter()
            .map(|cos| concentration * (cos - 1.0));
        let half: Vec<f64> = log_weights
            .take_while(|&weight| weight > -NEGLIGIBLE)
            .map(f64::exp)
            .collect();
        let mut weights: Vec<f64> = half
            .iter()
            .rev()
            .chain(&half[1..])
            .take(size)
            .copied()
            .collect();
        normalise(&mut weights);
        Kernel {
            weights,
            centre: half.len() - 1,
        }
    }
}

/// Weights that sum to 1, for the grid points around one.
pub struct Kernel {
    weights: Vec<f64>,
    centre: usize,
}

impl Kernel {
    /// Spreads each grid point's value over its neighbours, round the clock.
    pub fn smooth(&self, values: &[f64]) -> Vec<f64> {
        let size = values.len();
        let mut spread = vec![0.0; size + self.weights.len()];
        for (point, &value) in values.iter().enumerate().filter(|value| *value.1 != 0.0) {
            add_scaled(&mut spread[point..], value, &self.weights);
        }
        let (day, beyond) = spread.split_at_mut(size);
        add_scaled(day, 1.0, beyond);
        day.rotate_left(self.centre);
        spread.truncate(size);
        spread
    }
}

/// As [`Grid::reference_concentration`], for times given as weight, cosine and sine.
pub fn reference_concentration(times: impl Iterator<Item = (f64, f64, f64)>) -> f64 {
    let (mut total, mut moments) = (0.0, [(0.0, 0.0); RULE_HARMONICS]);
    for (weight, cos, sin) in times {
        total += weight;
        let mut term = (weight, 0.0);
        for moment in &mut moments {
            term = (term.0 * cos - term.1 * sin, term.0 * sin + term.1 * cos);
            *moment = (moment.0 + term.0, moment.1 + term.1);
        }
    }
    let lengths = moments.map(|(cos, sin)| cos.hypot(sin) / total);
    (1..=RULE_HARMONICS).fold(1e-4, |largest, harmonic| {
        matching_concentration(harmonic, lengths[harmonic - 1], largest)
    })
}

/// The kernel concentration with least mean integrated squared error, were the `records` times
/// von Mises (Taylor 2008).
pub fn bandwidth(reference: f64, records: f64) -> f64 {
    let (single, double) = (Bessel::new(reference), Bessel::new(2.0 * reference));
    let roughness = double.ratios[2] * double.scaled_i0 / single.scaled_i0.powi(2);
    (3.0 * records * reference.powi(2) * roughness / (4.0 * PI.sqrt())).powf(0.4)
}

/// The concentration, from `least` up, at which a von Mises `harmonic` has this `length`.
fn matching_concentration(harmonic: usize, length: f64, least: f64) -> f64 {
    // The harmonic lies below both (κ/2)^k / k! and nearly exp(-k²/2κ), so Newton's steps rise.
    let order = harmonic as f64;
    let small = 2.0 * (length * (1..=harmonic).product::<usize>() as f64).powf(order.recip());
    let large = order * order / (-2.0 * length.min(1.0 - 1e-12).ln());
    let mut concentration = small
        .max(if length > 0.6 { large } else { 0.0 })
        .clamp(least, TIGHTEST);
    for _ in 0..50 {
        let a = Bessel::new(concentration).ratios;
        let slope = (a[harmonic - 1] + a[harmonic + 1]) / 2.0 - a[harmonic] * a[1];
        let next = (concentration + (length - a[harmonic]) / slope).clamp(least, TIGHTEST);
        let settled = (next / concentration - 1.0).abs() < 1e-4;
        concentration = next;
        if settled {
            break;
        }
    }
    concentration
}

/// Modified Bessel functions of the first kind at one argument, by Miller's backward recurrence.
struct Bessel {
    /// I_k / I_0
    ratios: [f64; RULE_HARMONICS + 2],
    /// I_0 exp(-x)
    scaled_i0: f64,
}

impl Bessel {
    fn new(x: f64) -> Self {
        let (mut above, mut current, mut total) = (0.0, 1e-100, 0.0);
        let mut values = [0.0; RULE_HARMONICS + 2];
        let step = 2.0 / x;
        for order in (1..=10 + (7.0 * x.sqrt()) as usize).rev() {
            total += 2.0 * current;
            (above, current) = (current, above + step * order as f64 * current);
            if let Some(value) = values.get_mut(order - 1) {
                *value = current;
            }
        }
        Self {
            ratios: values.map(|value| value / current),
            scaled_i0: current / (current + total),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_von_mises_density_is_its_own_reference() {
        let grid = Grid::new(1024);
        for concentration in [0.05, 1.0, 7.0, 300.0] {
            let mut point = vec![0.0; 1024];
            point[1000] = 1.0;
            let density = grid.kernel(concentration).smooth(&point);
            assert!(
                (density[1000] / density[8] - (concentration * (1.0 - grid.cos[32])).exp()).abs()
                    < 1e-8
            );
            assert!((grid.reference_concentration(&density) / concentration - 1.0).abs() < 1e-4);
        }
    }

    #[test]
    fn bessel_functions_match_their_integrals() {
        let grid = Grid::new(2048);
        for x in [1e-3, 0.7, 20.0, 1000.0] {
            let integral = |order: usize| {
                (0..2048)
                    .map(|i| (x * (grid.cos[i] - 1.0)).exp() * grid.cos[i * order % 2048])
                    .sum::<f64>()
                    / 2048.0
            };
            let bessel = Bessel::new(x);
            assert!((bessel.scaled_i0 / integral(0) - 1.0).abs() < 1e-9);
            assert!((bessel.ratios[3] - integral(3) / integral(0)).abs() < 1e-9);
        }
    }
}
