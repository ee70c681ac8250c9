//! The draws of every term's weights, and their sum over a tile's columns.
//!
//! A draw costs only as much as it has weights that are not zero.

use std::ops::Range;

use super::field_draws::FieldDraws;
use super::lanes::{LANES, Lanes, weighted};
use super::term::{Basis, Term};
use super::tile::Tile;
use crate::math::vector::vectorised;
use crate::random::{normal, scramble, stream};

/// How many standard normal draws are kept for what a fit has not seen, such as a new level.
const NORMALS: usize = 1 << 16;

/// The posterior draws of one term.
#[derive(Default)]
pub struct TermDraws {
    /// The draws in which it has weights, and those draws x its weights.
    pub draws: Vec<usize>,
    pub weights: Vec<f64>,
    /// For a field, the number of its range in each draw.
    pub range: Vec<usize>,
    /// For a term with a scale of its own, that scale in each draw. Without it, a field is only what
    /// its knots tell, as it was in the fit.
    pub sd: Vec<f64>,
}

impl TermDraws {
    /// The draw, the column and the value of each weight that is not zero.
    fn entries(&self) -> impl Iterator<Item = (usize, usize, f64)> {
        let columns = self.weights.chunks(self.draws.len().max(1)).enumerate();
        let entries = columns.flat_map(|(column, weights)| {
            (self.draws.iter().zip(weights)).map(move |(&draw, &weight)| (draw, column, weight))
        });
        entries.filter(|entry| entry.2 != 0.0)
    }
}

/// What a term adds by its rows' keys.
enum Keyed {
    Levels(TermDraws),
    Field { draws: FieldDraws, sd: Vec<f64> },
}

pub struct Predictor {
    intercept: Vec<f64>,
    /// The columns and weights that are not zero, draw after draw.
    entries: Vec<(usize, f64)>,
    /// Where each draw starts in `entries`, and where the last ends.
    starts: Vec<usize>,
    /// For each term that has keys.
    keyed: Vec<Keyed>,
    normals: Vec<f64>,
}

impl Predictor {
    /// `draws` has an item for each of `terms`.
    pub fn new(terms: &[Term], intercept: Vec<f64>, draws: Vec<TermDraws>, seed: u64) -> Self {
        let mut by_draw = vec![Vec::new(); intercept.len()];
        let (mut first, mut keyed) = (0, Vec::new());
        for (term, own) in terms.iter().zip(draws) {
            match &term.basis {
                Basis::Levels { .. } => keyed.push(Keyed::Levels(own)),
                Basis::Field { field, .. } => {
                    let width = field.knots.len();
                    let mut weights = vec![0.0; width * intercept.len()];
                    (own.entries()).for_each(|(draw, knot, x)| weights[draw * width + knot] = x);
                    let (range, sd) = (own.range, own.sd);
                    let draws = FieldDraws {
                        width,
                        weights,
                        range,
                    };
                    keyed.push(Keyed::Field { draws, sd });
                }
                basis => {
                    (own.entries()).for_each(|(draw, at, x)| by_draw[draw].push((first + at, x)));
                    first += basis.columns();
                }
            }
        }
        let mut starts = vec![0];
        for entries in &by_draw {
            starts.push(starts[starts.len() - 1] + entries.len());
        }
        let rng = &mut stream(seed, "unseen", 0);
        let normals = if keyed.is_empty() { 0 } else { NORMALS };
        Self {
            intercept,
            entries: by_draw.concat(),
            starts,
            keyed,
            normals: (0..normals).map(|_| normal(rng)).collect(),
        }
    }

    pub fn draws(&self) -> usize {
        self.intercept.len()
    }

    pub fn field(&self) -> Option<&FieldDraws> {
        self.keyed.iter().find_map(|term| match term {
            Keyed::Field { draws, .. } => Some(draws),
            Keyed::Levels(_) => None,
        })
    }

    /// Writes the predictor at a tile's rows in each of `draws`.
    pub fn write(&self, tile: &Tile, draws: Range<usize>, sums: &mut [Lanes]) {
        vectorised(
            #[inline(always)]
            || {
                let columns = tile.columns.get();
                for (draw, sums) in draws.clone().zip(&mut *sums) {
                    let entries = self.entries[self.starts[draw]..self.starts[draw + 1]].iter();
                    let terms = entries.map(|&(column, weight)| (weight, &columns[column]));
                    *sums = weighted([self.intercept[draw]; LANES], terms);
                }
            },
        );
        for (term, (own, keys)) in self.keyed.iter().zip(&tile.keys).enumerate() {
            match own {
                Keyed::Levels(own) => self.add_levels(term, own, keys, draws.clone(), sums),
                Keyed::Field { draws: field, sd } => {
                    let field = tile.patch.map_or(field, |patch| &patch.draws);
                    self.add_field((field, sd), (tile.field.get(), keys), draws.clone(), sums);
                }
            }
        }
    }

    fn add_levels(
        &self,
        term: usize,
        own: &TermDraws,
        levels: &[usize; LANES],
        draws: Range<usize>,
        sums: &mut [Lanes],
    ) {
        for (lane, &level) in levels.iter().enumerate() {
            let fitted = own.weights.chunks(self.draws()).nth(level);
            let key = scramble(scramble(level as u64) ^ term as u64) as usize;
            for (draw, sums) in draws.clone().zip(&mut *sums) {
                let new = || own.sd[draw] * self.unseen(key, draw);
                sums[lane] += fitted.map_or_else(new, |effects| effects[draw]);
            }
        }
    }

    fn add_field(
        &self,
        (field, sd): (&FieldDraws, &[f64]),
        (columns, keys): (&[Lanes], &[usize; LANES]),
        draws: Range<usize>,
        sums: &mut [Lanes],
    ) {
        // Neighbouring cells mostly have one key, and so one weight for what is missed.
        let is_shared = sd.is_empty() || keys.iter().all(|&key| key == keys[0]);
        let shared = |draw: usize| match sd.get(draw) {
            Some(sd) if is_shared => sd * self.unseen(keys[0], draw),
            _ => 0.0,
        };
        vectorised(
            #[inline(always)]
            || {
                field.add(columns, draws.clone(), shared, sums);
                for (draw, sums) in draws.clone().zip(sums).filter(|_| !is_shared) {
                    let (sd, missed) = (sd[draw], *field.missed(columns, draw));
                    for lane in 0..LANES {
                        sums[lane] += sd * self.unseen(keys[lane], draw) * missed[lane];
                    }
                }
            },
        );
    }

    /// A standard normal draw that depends on `key` alone, and so not on the other rows.
    #[inline(always)]
    fn unseen(&self, key: usize, draw: usize) -> f64 {
        self.normals[..NORMALS][key.wrapping_add(draw) % NORMALS]
    }
}
