//! On a fine map, a field hardly bends among neighbouring cells. So it is kriged at a few nodes of
//! each small patch, and a quadratic through those gives the rest: 6 products a cell, not hundreds.

use std::ops::Range;

use nalgebra::{DMatrix, DVector};
use rayon::prelude::*;

use super::field::{Field, Position, distance};
use super::field_draws::FieldDraws;
use super::lanes::{LANES, LaneColumns, Lanes};
use crate::math::vector::vectorised;
use crate::math::{dot, maximum, spans};

/// As many as fix a quadratic on a plane.
const NODES: usize = 6;
/// Fewer cells are kriged one by one about as quickly.
const LEAST_CELLS: usize = 32;
/// A patch's greatest radius, as a share of the distance over which the field is smooth.
const RADIUS: f64 = 1.0 / 7.0;

/// A quadratic surface through a few nodes, or a simpler one if the cells lie along a line.
struct Quadratic {
    centre: Position,
    radius: f64,
    nodes: Vec<Position>,
    /// The inverse of the nodes' kernel matrix.
    inverse: DMatrix<f64>,
}

impl Quadratic {
    /// Each node is the place that those before it would predict worst: a pivoted Cholesky factor.
    fn through(places: &[Position], centre: Position, radius: f64) -> Self {
        let mut surface = Self {
            centre,
            radius: radius.max(f64::MIN_POSITIVE),
            nodes: Vec::new(),
            inverse: DMatrix::zeros(0, 0),
        };
        let mut left: Vec<f64> = places.iter().map(|x| surface.kernel(x, x)).collect();
        let (mut factor, mut pivots) = (vec![[0.0; NODES]; places.len()], Vec::new());
        while pivots.len() < NODES && maximum(&left) > 1e-6 {
            let worst = (0..places.len()).max_by(|&a, &b| left[a].total_cmp(&left[b]));
            let node = worst.unwrap_or(0);
            let (known, size) = (factor[node], left[node].sqrt());
            for ((place, row), left) in places.iter().zip(&mut factor).zip(&mut left) {
                row[pivots.len()] =
                    (surface.kernel(place, &places[node]) - dot(row, &known)) / size;
                *left -= row[pivots.len()].powi(2);
            }
            pivots.push(node);
        }
        let size = pivots.len();
        let mut root = DMatrix::identity(size, size);
        DMatrix::from_fn(size, size, |a, b| factor[pivots[a]][b])
            .solve_lower_triangular_mut(&mut root);
        surface.inverse = root.tr_mul(&root);
        surface.nodes = pivots.iter().map(|&node| places[node]).collect();
        surface
    }

    /// Its weighted sums are the quadratics. All unknown places are at the centre.
    fn kernel(&self, a: &Position, b: &Position) -> f64 {
        let [a, b] = [a, b].map(|x| [0, 1, 2].map(|at| (x[at] - self.centre[at]) / self.radius));
        let inner = a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
        if inner.is_nan() {
            1.0
        } else {
            (1.0 + inner).powi(2)
        }
    }

    /// The share of each node in the value at a place.
    fn shares(&self, place: &Position) -> DVector<f64> {
        let kernels = self.nodes.iter().map(|node| self.kernel(place, node));
        &self.inverse * DVector::from_iterator(self.nodes.len(), kernels)
    }
}

pub struct Patch {
    pub rows: Vec<usize>,
    surface: Quadratic,
    /// The field at the nodes.
    pub draws: FieldDraws,
    /// For each range, the share of the field's variance that the knots miss at each node.
    missed: Vec<Vec<f64>>,
}

impl Patch {
    pub fn columns(&self) -> usize {
        self.missed.len() * (self.draws.width + 1)
    }

    /// As [`Field::fill`] does, but with a column for each node.
    pub fn fill(&self, places: &[Position], result: &mut [Lanes]) {
        for (lane, place) in places.iter().enumerate() {
            let shares = self.surface.shares(place);
            for (columns, missed) in result.chunks_mut(shares.len() + 1).zip(&self.missed) {
                let missed = dot(missed, shares.as_slice()).max(0.0).sqrt();
                for (column, value) in columns.iter_mut().zip(shares.iter().chain([&missed])) {
                    column[lane] = *value;
                }
            }
        }
    }
}

/// Finds the patches among some rows, and keeps the rows that fall in none.
pub struct Patchwork<'a> {
    field: &'a Field,
    places: &'a [Position],
    found: Vec<(Vec<usize>, Quadratic)>,
    others: Vec<usize>,
}

impl<'a> Patchwork<'a> {
    pub fn new(field: &'a Field, places: &'a [Position]) -> Self {
        Self {
            field,
            places,
            found: Vec::new(),
            others: Vec::new(),
        }
    }

    /// No patch has rows from two calls.
    pub fn cover(&mut self, rows: impl Iterator<Item = usize>) {
        let (unknown, known) = rows.partition(|&row| self.places[row][0].is_nan());
        self.halve(unknown);
        self.halve(known);
    }

    /// The shortest range; but more far from the knots, and less at one, where the variance that
    /// they miss comes to a point.
    fn smooth_over(&self, place: &Position) -> f64 {
        let knots = self.field.knots.iter().map(|knot| distance(knot, place));
        let nearest = knots.fold(f64::INFINITY, f64::min);
        let shortest = self.field.ranges.iter().copied().fold(f64::MAX, f64::min);
        nearest.max(shortest.min(shortest / 3.0 + 1.5 * nearest))
    }

    fn halve(&mut self, rows: Vec<usize>) {
        if rows.len() < LEAST_CELLS {
            return self.others.extend(rows);
        }
        let places: Vec<Position> = rows.iter().map(|&row| self.places[row]).collect();
        let (mut low, mut high) = (places[0], places[0]);
        for place in &places {
            low = [0, 1, 2].map(|axis| low[axis].min(place[axis]));
            high = [0, 1, 2].map(|axis| high[axis].max(place[axis]));
        }
        let centre = [0, 1, 2].map(|axis| low[axis].midpoint(high[axis]));
        let from_centre = |place| distance(place, &centre);
        let radius = places.iter().map(from_centre).fold(0.0, f64::max);
        if radius <= RADIUS * self.smooth_over(&centre) {
            let surface = Quadratic::through(&places, centre, radius);
            return self.found.push((rows, surface));
        }
        let width = |axis: &usize| high[*axis] - low[*axis];
        let axis = (0..3).max_by(|a, b| width(a).total_cmp(&width(b)));
        let axis = axis.unwrap_or(0);
        let (below, above) = rows
            .iter()
            .partition(|&&row| self.places[row][axis] < centre[axis]);
        self.halve(below);
        self.halve(above);
    }

    /// The patches with these `draws` of the field, and the other rows in order.
    pub fn finish(mut self, draws: &FieldDraws) -> (Vec<Patch>, Vec<usize>) {
        let together = self.found.into_par_iter().chunks(LANES / NODES);
        let patches = together.flat_map_iter(|found| krige(self.field, draws, found));
        self.others.sort_unstable();
        (patches.collect(), self.others)
    }
}

/// For patches whose nodes fit in one set of lanes.
fn krige(field: &Field, draws: &FieldDraws, found: Vec<(Vec<usize>, Quadratic)>) -> Vec<Patch> {
    let nodes: Vec<Position> = found.iter().flat_map(|x| x.1.nodes.clone()).collect();
    let (mut memory, mut values) = (
        LaneColumns::default(),
        vec![[0.0; LANES]; draws.range.len()],
    );
    let columns = memory.resized(field.columns());
    vectorised(
        #[inline(always)]
        || {
            field.fill(&nodes, columns);
            draws.add(columns, 0..values.len(), |_| 0.0, &mut values);
        },
    );
    let lanes = spans(found.iter().map(|x| x.1.nodes.len()));
    let patch = |((rows, surface), lanes): (_, Range<usize>)| {
        let squares = |own: &[Lanes]| {
            own[draws.width][lanes.clone()]
                .iter()
                .map(|x| x * x)
                .collect()
        };
        let at_nodes: Vec<&[f64]> = values.iter().map(|x| &x[lanes.clone()]).collect();
        Patch {
            rows,
            surface,
            missed: columns.chunks(draws.width + 1).map(squares).collect(),
            draws: FieldDraws {
                width: lanes.len(),
                weights: at_nodes.concat(),
                range: draws.range.clone(),
            },
        }
    };
    found.into_iter().zip(lanes).map(patch).collect()
}
