//! A spatial field: a Matérn process of smoothness 3/2, known at knots and kriged between them.
//!
//! Knots are sites, each as far as can be from those before it, so they follow the survey: first
//! one to an array of cameras, and then more within each. The range takes one of a few values, and
//! each has columns of its own, whose weights are independent.

use nalgebra::DMatrix;

use super::lanes::{LANES, Lanes};
use crate::math::vector::exp_in_place;
use crate::math::{add_scaled, maximum};

/// In km, along three axes, so that distances are right anywhere on the globe. NaN if unknown.
pub type Position = [f64; 3];

/// Fewer places than this cannot tell a field from the sites' own effects.
const LEAST_PLACES: usize = 5;
/// Times the fourth root of the number of places. The cost of a fit then grows little faster than
/// the survey, and what lies between the knots is left to the sites' own effects.
const KNOTS: f64 = 21.0;
/// Places closer than this, in km, are one.
const SAME_PLACE: f64 = 1e-3;
const MOST_RANGES: usize = 12;
/// Keeps the correlations of close knots invertible at long ranges.
const NUGGET: f64 = 1e-9;
/// In km. A place that is unknown is put this far from every knot.
const NOWHERE: f64 = 1e9;

pub fn distance(a: &Position, b: &Position) -> f64 {
    let [x, y, z] = [0, 1, 2].map(|axis| a[axis] - b[axis]);
    (x * x + y * y + z * z).sqrt()
}

pub struct Field {
    pub knots: Vec<Position>,
    /// Where the correlation has fallen to 0.14, in km.
    pub ranges: Vec<f64>,
    /// For each range, the Cholesky factor of the knots' correlations, with a column for each row.
    roots: Vec<DMatrix<f64>>,
}

/// The knots and ranges for some sites. A range is long enough to join the knots, and little longer
/// than the survey is wide.
pub fn lay_out(places: &[Position]) -> Option<(Vec<Position>, Vec<f64>)> {
    let mut distinct = places.to_vec();
    distinct.sort_unstable_by_key(|place| place.map(f64::to_bits));
    distinct.dedup();
    let most = (KNOTS * (distinct.len() as f64).powf(0.25)).round() as usize;
    let (mut knots, mut gaps) = (Vec::new(), vec![f64::INFINITY; places.len()]);
    let mut next = Some(0);
    while let Some(knot) = next.filter(|_| knots.len() < most) {
        knots.push(places[knot]);
        for (gap, place) in gaps.iter_mut().zip(places) {
            *gap = gap.min(distance(place, &places[knot]));
        }
        let far = (0..places.len()).filter(|&place| gaps[place] > SAME_PLACE);
        next = far.max_by(|&a, &b| gaps[a].total_cmp(&gaps[b]));
    }
    if knots.len() < LEAST_PLACES {
        return None;
    }
    let from = |knot: &Position| -> Vec<f64> { knots.iter().map(|x| distance(knot, x)).collect() };
    let nearest = |knot| {
        from(knot)
            .into_iter()
            .filter(|&x| x > 0.0)
            .fold(NOWHERE, f64::min)
    };
    let mut spacings: Vec<f64> = knots.iter().map(nearest).collect();
    spacings.sort_unstable_by(f64::total_cmp);
    let shortest = 1.5 * spacings[spacings.len() / 2];
    let span = (maximum(&from(&knots[1])) / shortest).max(2.0);
    let steps = ((2.0 * span.log2()).ceil() as usize).min(MOST_RANGES - 1);
    let range = |step: usize| shortest * span.powf(step as f64 / steps as f64);
    Some((knots, (0..=steps).map(range).collect()))
}

/// Turns distances into correlations.
#[inline(always)]
fn correlate(distances: &mut [f64], range: f64) {
    let scale = 12f64.sqrt() / range;
    let mut decay: Vec<f64> = distances.iter().map(|x| (-scale * x).max(-300.0)).collect();
    exp_in_place(&mut decay);
    for (x, decay) in distances.iter_mut().zip(decay) {
        *x = (1.0 + scale * *x) * decay;
    }
}

impl Field {
    pub fn new(knots: Vec<Position>, ranges: Vec<f64>) -> Option<Self> {
        let size = knots.len();
        let distances = DMatrix::from_fn(size, size, |a, b| distance(&knots[a], &knots[b]));
        let root = |&range: &f64| {
            let mut correlations = distances.clone();
            correlate(correlations.as_mut_slice(), range);
            correlations.fill_diagonal(1.0 + NUGGET);
            Some(correlations.cholesky()?.unpack().transpose())
        };
        Some(Self {
            roots: ranges.iter().map(root).collect::<Option<_>>()?,
            knots,
            ranges,
        })
    }

    /// The columns of one range: one for each knot, and last the sd of what the knots cannot tell.
    pub fn columns_by_range(&self) -> usize {
        self.knots.len() + 1
    }

    pub fn columns(&self) -> usize {
        self.ranges.len() * self.columns_by_range()
    }

    /// The last knot's column is first. In that order, the posterior's Cholesky factor is nearly
    /// the same function of the field at every range, which lets a chain move between them.
    #[inline(always)]
    pub fn fill(&self, places: &[Position], result: &mut [Lanes]) {
        let mut distances = vec![[NOWHERE; LANES]; self.knots.len()];
        for (lanes, knot) in distances.iter_mut().zip(&self.knots) {
            for (lane, place) in lanes.iter_mut().zip(places) {
                *lane = distance(knot, place).min(NOWHERE);
            }
        }
        let ranges = self.ranges.iter().zip(&self.roots);
        for ((&range, root), result) in ranges.zip(result.chunks_mut(self.columns_by_range())) {
            let (columns, unexplained) = result.split_at_mut(self.knots.len());
            columns.copy_from_slice(&distances);
            correlate(columns.as_flattened_mut(), range);
            let mut variance = [1.0; LANES];
            for (knot, row) in root.as_slice().chunks(columns.len()).enumerate() {
                let mut column = columns[knot];
                for (weight, earlier) in row.iter().zip(&columns[..knot]) {
                    add_scaled(&mut column, -weight, earlier);
                }
                // Or the compiler would fit the loop above to the next, a lane at a time.
                let mut column = std::hint::black_box(column);
                for (value, variance) in column.iter_mut().zip(&mut variance) {
                    *value /= row[knot];
                    *variance -= *value * *value;
                }
                columns[knot] = column;
            }
            columns.reverse();
            unexplained[0] = variance.map(|variance| variance.max(0.0).sqrt());
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn spiral(count: usize) -> Vec<Position> {
        let place = |index| {
            let (radius, angle) = ((index as f64).sqrt(), 2.4 * index as f64);
            [radius * angle.cos(), radius * angle.sin(), 0.0]
        };
        (0..count).map(place).collect()
    }

    #[test]
    fn its_columns_give_the_matern_covariance_of_a_knot_with_any_place() {
        let (knots, ranges) = lay_out(&spiral(40)).unwrap();
        let places = [knots[7], [0.3, 1.1, 0.0], [f64::NAN; 3]];
        let field = Field::new(knots, ranges).unwrap();
        let mut columns = vec![[0.0; LANES]; field.ranges.len() * 41];
        field.fill(&places, &mut columns);
        for (columns, range) in columns.chunks(41).zip(&field.ranges) {
            let covariance = |a: usize, b: usize| columns.iter().map(|x| x[a] * x[b]).sum::<f64>();
            let scaled = 12f64.sqrt() * distance(&places[0], &places[1]) / range;
            assert!((covariance(0, 1) - (1.0 + scaled) * (-scaled).exp()).abs() < 1e-4);
            assert!((covariance(1, 1) - 1.0).abs() < 1e-9);
            assert!(columns[40][0] < 1e-3 && columns[40][2] == 1.0);
        }
    }

    #[test]
    fn tight_arrays_far_apart_get_knots_and_ranges_at_both_scales() {
        let within = |centre: Position| {
            let near = move |x: Position| [0, 1, 2].map(|axis| 20.0 * centre[axis] + x[axis] / 5.0);
            spiral(25).into_iter().map(near)
        };
        let (knots, ranges) =
            lay_out(&spiral(8).into_iter().flat_map(within).collect::<Vec<_>>()).unwrap();
        for centre in spiral(8) {
            let centre = centre.map(|x| 20.0 * x);
            assert!(knots.iter().filter(|x| distance(x, &centre) < 2.0).count() >= 5);
        }
        assert!(ranges[0] < 1.5 && ranges[ranges.len() - 1] > 80.0);
        assert!(lay_out(&[spiral(4), spiral(4)].concat()).is_none());
    }
}
