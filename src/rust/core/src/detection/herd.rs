//! Where the nearest member of a herd stands, given how many members are in view.
//!
//! Members are normal with sd `spread` around a centre that is uniform in the plane. The integral
//! over centres uses a polar grid, and the view is cut into thin rings.

use std::f64::consts::{PI, TAU};

use nalgebra::DMatrix;
use statrs::function::gamma::ln_gamma;

use crate::error::Result;
use crate::math::interpolation::interpolate;
use crate::math::vector::{exp_in_place, ln_1p_in_place};
use crate::math::{add_scaled, maximum};
use crate::monitor::Monitor;

pub const RINGS: usize = 64;
/// A centre further than this many spreads from the view puts no member in it.
const REACH: f64 = 4.0;
/// Products stop here, since subnormal numbers are slow.
const NEGLIGIBLE: f64 = 1e-100;
const BEARINGS: usize = 20;
const ANGLE_STEPS: usize = 48;

#[derive(Clone, Copy, Debug)]
pub struct View {
    pub radius: f64,
    /// In radians.
    pub angle: f64,
}

/// The count of a herd that is fully in view is negative binomial with this mean and shape.
#[derive(Clone, Copy, Debug)]
pub struct HerdSize {
    pub mean: f64,
    pub shape: f64,
}

impl HerdSize {
    /// The part of the log chance of `count` in view that is the same at every centre.
    fn log_coefficient(self, count: f64) -> f64 {
        ln_gamma(count + self.shape) - ln_gamma(self.shape) - ln_gamma(count + 1.0)
            + count * (self.mean / self.shape).ln()
    }
}

/// Frames with one count in view, for each of several herd sizes.
pub struct Frames {
    /// Ring edges x sizes: the chance that the nearest animal is beyond the edge.
    pub beyond: DMatrix<f64>,
    /// By size: how often such frames occur, up to a constant that all counts share.
    pub log_frequency: Vec<f64>,
}

/// The herd centres for one spread.
pub struct Centres {
    log_area: Vec<f64>,
    /// The chance that a member is in view, relative to the best-placed centre.
    in_view: Vec<f64>,
    /// Ring edges x centres: the chance that a member in view is beyond the edge.
    beyond: DMatrix<f64>,
}

impl Centres {
    pub fn new(view: View, spread: f64) -> Self {
        let step = (view.radius / 40.0).clamp(spread / 4.0, spread / 2.0);
        let ranges = ((view.radius + REACH * spread) / step).ceil() as usize;
        let (mut log_area, mut in_view, mut beyond) = (Vec::new(), Vec::new(), Vec::new());
        for range in (0..ranges).map(|index| (index as f64 + 0.5) * step) {
            let rings: Vec<Option<Ring>> = (0..RINGS)
                .map(|ring| Ring::new(view, ring, range, spread))
                .collect();
            for (bearing, width) in bearings(view.angle / 2.0, range, spread) {
                let mut further = [0.0; RINGS + 1];
                for (index, ring) in rings.iter().enumerate().rev() {
                    let mass = ring
                        .as_ref()
                        .map_or(0.0, |ring| ring.mass(view.angle / 2.0, bearing));
                    further[index] = further[index + 1] + mass;
                }
                if further[0] > 0.0 {
                    log_area.push((range * width).ln());
                    in_view.push(further[0]);
                    beyond.extend(further.map(|mass| mass / further[0]));
                }
            }
        }
        let best = maximum(&in_view);
        in_view.iter_mut().for_each(|chance| *chance /= best);
        Self {
            beyond: DMatrix::from_vec(RINGS + 1, log_area.len(), beyond),
            log_area,
            in_view,
        }
    }

    /// The frames of each of the increasing `counts`.
    pub fn frames(
        &self,
        counts: &[f64],
        sizes: &[HerdSize],
        monitor: &Monitor,
    ) -> Result<Vec<Frames>> {
        // A centre's weight is the chance of the count there: q^n (shape + mean q)^-(n + shape).
        let (mut log_weights, mut for_each_animal) = (Vec::new(), Vec::new());
        let log_in_view: Vec<f64> = self.in_view.iter().map(|q| q.ln()).collect();
        for size in sizes {
            let mut crowding: Vec<f64> = self
                .in_view
                .iter()
                .map(|q| q * size.mean / size.shape)
                .collect();
            ln_1p_in_place(&mut crowding);
            log_weights.extend(
                self.log_area
                    .iter()
                    .zip(&crowding)
                    .map(|(area, x)| area - size.shape * x),
            );
            for_each_animal.extend(log_in_view.iter().zip(&crowding).map(|(q, x)| q - x));
        }
        let mut all_beyond = self.beyond.map(|_| 1.0);
        let mut last = 0.0;
        let table = |&count: &f64| {
            monitor.check()?;
            add_scaled(&mut log_weights, count - last, &for_each_animal);
            multiply_by_power(&mut all_beyond, &self.beyond, count - last);
            last = count;
            let mut weights = log_weights.clone();
            let mut log_frequency: Vec<f64> = sizes
                .iter()
                .map(|size| size.log_coefficient(count))
                .collect();
            for (size, log) in weights
                .chunks_mut(self.in_view.len())
                .zip(&mut log_frequency)
            {
                let largest = maximum(size);
                *log += largest;
                size.iter_mut()
                    .for_each(|x| *x = (*x - largest).max(NEGLIGIBLE.ln()));
            }
            exp_in_place(&mut weights);
            let mut beyond =
                &all_beyond * DMatrix::from_vec(self.in_view.len(), sizes.len(), weights);
            for (mut column, log) in beyond.column_iter_mut().zip(&mut log_frequency) {
                *log += column[0].ln();
                column /= column[0];
            }
            Ok(Frames {
                beyond,
                log_frequency,
            })
        };
        counts.iter().map(table).collect()
    }
}

fn multiply_by_power(product: &mut DMatrix<f64>, base: &DMatrix<f64>, power: f64) {
    for (product, &base) in product.as_mut_slice().iter_mut().zip(base.as_slice()) {
        *product = (*product * if power == 1.0 { base } else { base.powf(power) }).max(NEGLIGIBLE);
    }
}

/// Bearings on one side of the camera's axis, each with its width. Centres too far inside the view
/// to feel its side are all alike, so one stands for them.
fn bearings(half_angle: f64, range: f64, spread: f64) -> impl Iterator<Item = (f64, f64)> {
    let reach = if range > REACH * spread {
        (REACH * spread / range).asin()
    } else {
        PI
    };
    let (first, last) = ((half_angle - reach).max(0.0), (half_angle + reach).min(PI));
    let width = (last - first) / BEARINGS as f64;
    let near_side = (0..BEARINGS).map(move |index| (first + (index as f64 + 0.5) * width, width));
    near_side.chain((first > 0.0).then_some((0.0, first)))
}

/// The chance that a member is in one ring, by its angle from the centre's bearing.
struct Ring {
    step: f64,
    cumulative: [f64; ANGLE_STEPS + 1],
}

impl Ring {
    fn new(view: View, index: usize, range: f64, spread: f64) -> Option<Self> {
        let distance = (index as f64 + 0.5) * view.radius / RINGS as f64;
        let radial = -0.5 * ((distance - range) / spread).powi(2);
        if radial < -18.0 {
            return None;
        }
        // Around a ring, a normal cloud is a von Mises distribution with this concentration.
        let concentration = distance * range / (spread * spread);
        let step = 2.0 * (9.0 / concentration).min(1.0).sqrt().asin() / ANGLE_STEPS as f64;
        let (twice_cosine, first) = (2.0 * step.cos(), (step / 2.0).cos());
        let mut cosines = (first, first);
        let mut densities = [0.0; ANGLE_STEPS];
        for density in &mut densities {
            *density = radial + concentration * (cosines.1 - 1.0);
            cosines = (cosines.1, twice_cosine * cosines.1 - cosines.0);
        }
        exp_in_place(&mut densities);
        let mut cumulative = [0.0; ANGLE_STEPS + 1];
        for (index, density) in densities.iter().enumerate() {
            cumulative[index + 1] = cumulative[index] + density * distance * step;
        }
        Some(Self { step, cumulative })
    }

    /// Up to a constant, the chance of an angle from 0 to `angle`, which may wrap round.
    fn up_to(&self, angle: f64) -> f64 {
        if angle > PI {
            2.0 * self.cumulative[ANGLE_STEPS] - self.up_to(TAU - angle)
        } else {
            angle.signum() * interpolate(&self.cumulative, angle.abs() / self.step)
        }
    }

    fn mass(&self, half_angle: f64, bearing: f64) -> f64 {
        (self.up_to(bearing + half_angle) - self.up_to(bearing - half_angle)).max(0.0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn largest_gap(spread: f64, angle: f64, count: f64, herd_size: f64) -> f64 {
        let centres = Centres::new(
            View {
                radius: 10.0,
                angle,
            },
            spread,
        );
        let size = HerdSize {
            mean: herd_size,
            shape: 2.0,
        };
        let table = &centres
            .frames(&[count], &[size], &Monitor::default())
            .unwrap()[0]
            .beyond;
        let independent = |edge: usize| (1.0 - (edge as f64 / RINGS as f64).powi(2)).powf(count);
        (0..=RINGS)
            .map(|edge| (table[edge] - independent(edge)).abs())
            .fold(0.0, f64::max)
    }

    #[test]
    fn wide_herds_show_each_count_as_often_as_theory_says() {
        let centres = Centres::new(
            View {
                radius: 10.0,
                angle: 0.7,
            },
            200.0,
        );
        let size = HerdSize {
            mean: 3.0,
            shape: 2.0,
        };
        let frames = centres
            .frames(&[2.0, 3.0], &[size], &Monitor::default())
            .unwrap();
        // Over all centres, n are in view in proportion to the chance of n or more, over n.
        let [none, one, two] = [0.16, 0.192, 0.1728];
        let expected = (1.0 - none - one - two) / 3.0 / ((1.0 - none - one) / 2.0);
        let ratio = (frames[1].log_frequency[0] - frames[0].log_frequency[0]).exp();
        assert!((ratio / expected - 1.0).abs() < 0.01);
    }

    #[test]
    fn a_wide_herd_is_independent_animals() {
        assert!(largest_gap(200.0, 0.7, 5.0, 3.0) < 1e-3);
    }

    #[test]
    fn a_lone_animal_is_uniform_at_any_spread_and_angle() {
        for spread in [0.2, 1.0, 5.0] {
            for angle in [0.3, 0.7, 3.0, TAU] {
                assert!(largest_gap(spread, angle, 1.0, 1e-9) < 2e-3);
            }
        }
    }
}
