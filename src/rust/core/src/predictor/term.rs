//! A term of a predictor: what it is called, its columns at some rows, and its prior.

use super::bend::Bend;
use super::field::{Field, Position};
use super::lanes::{LANES, Lanes};
use crate::math::vector::vectorised;
use crate::random::scramble;

pub struct Term {
    pub name: String,
    /// A name for each of its weights that users see.
    pub labels: Vec<String>,
    pub basis: Basis,
}

pub enum Basis {
    /// Covariates, centred and scaled as at the sites.
    Columns(Vec<Vec<f64>>),
    /// A random intercept. A row whose level is past the `fitted` ones is of a new level.
    Levels { level: Vec<usize>, fitted: usize },
    /// `x` is centred and scaled.
    Bend { bend: Bend, x: Vec<f64> },
    /// `first_row` tells these rows from others, in case their places are unknown.
    Field {
        field: Field,
        places: Vec<Position>,
        first_row: usize,
    },
}

#[derive(Clone, Debug)]
pub enum TermPrior {
    /// In the model with this `chance`, or with one that is learnt. Its weights are then `sd` times
    /// independent normals, times the square matrix `root` if there is one. A bend's have heavier
    /// tails.
    Selectable {
        chance: Option<f64>,
        sd: f64,
        root: Option<Vec<f64>>,
    },
    /// Always in the model. The sd of its weights is half-normal, with this `scale`.
    Scaled { scale: f64 },
}

/// A covariate as the user gave it, on the scale that it had at the sites.
pub fn standardise(values: impl Iterator<Item = f64>, centre: f64, scale: f64) -> Vec<f64> {
    values.map(|value| (value - centre) / scale).collect()
}

impl Basis {
    /// How many columns [`Self::fill`] writes. Levels are looked up, and have none.
    pub fn columns(&self) -> usize {
        match self {
            Self::Columns(columns) => columns.len(),
            Self::Levels { .. } => 0,
            Self::Bend { bend, .. } => bend.columns(),
            Self::Field { field, .. } => field.columns(),
        }
    }

    /// Writes the columns at up to [`LANES`] rows. Spare lanes repeat the last.
    pub(super) fn fill(&self, rows: &[usize], result: &mut [Lanes]) {
        let rows: [usize; LANES] = std::array::from_fn(|lane| rows[lane.min(rows.len() - 1)]);
        vectorised(
            #[inline(always)]
            || match self {
                Self::Columns(columns) => {
                    for (lanes, column) in result.iter_mut().zip(columns) {
                        *lanes = rows.map(|row| column[row]);
                    }
                }
                Self::Levels { .. } => {}
                Self::Bend { bend, x } => bend.fill(&rows.map(|row| x[row]), result),
                Self::Field { field, places, .. } => field.fill(&rows.map(|x| places[x]), result),
            },
        );
    }

    /// Its columns at all of so many `rows`, one after another.
    pub fn dense(&self, rows: usize) -> Vec<f64> {
        let mut tile = vec![[0.0; LANES]; self.columns()];
        let mut values = vec![0.0; tile.len() * rows];
        for some in Vec::from_iter(0..rows).chunks(LANES) {
            self.fill(some, &mut tile);
            for (column, lanes) in values.chunks_mut(rows).zip(&tile) {
                column[some[0]..][..some.len()].copy_from_slice(&lanes[..some.len()]);
            }
        }
        values
    }

    /// Rows with the same key share what the fit cannot know of them: the effect of a new level, or
    /// the field away from its knots, which is taken as even over squares as wide as a usual range.
    pub fn key(&self, row: usize) -> Option<usize> {
        match self {
            Self::Columns(_) | Self::Bend { .. } => None,
            Self::Levels { level, .. } => Some(level[row]),
            Self::Field {
                places, first_row, ..
            } if places[row][0].is_nan() => Some(scramble((first_row + row) as u64) as usize),
            Self::Field { field, places, .. } => {
                let width = field.ranges[field.ranges.len() / 2];
                let square = places[row].map(|x| (x / width).floor() as i64 as u64);
                Some(square.into_iter().fold(0, |key, x| scramble(key ^ x)) as usize)
            }
        }
    }
}
