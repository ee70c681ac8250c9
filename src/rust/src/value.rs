//! Results as plain Rust data. Any thread can build one; only R's thread turns it into an object.

use duiker_core::math::describe::Description;
use duiker_core::math::rows_to_columns;
use duiker_core::mcmc::{BasisWeights, Draws};
use duiker_core::replicate::Replicate;
use extendr_api::prelude::{Attributes, List, Robj, Strings};

pub enum Value {
    Numbers(Vec<f64>),
    Integers(Vec<i32>),
    Texts(Vec<String>),
    /// Values with the first dimension varying fastest, and the dimensions.
    Array(Vec<f64>, Vec<usize>),
    List(Vec<(&'static str, Value)>),
}

/// An index, which starts at 0, as one of R's positions, which start at 1.
pub fn position(index: usize) -> i32 {
    index as i32 + 1
}

impl Value {
    pub fn list(items: impl IntoIterator<Item = (&'static str, Value)>) -> Self {
        Self::List(items.into_iter().collect())
    }

    pub fn positions(indices: impl Iterator<Item = usize>) -> Self {
        Self::Integers(indices.map(position).collect())
    }

    /// One number from each of `rows`.
    pub fn column<T>(rows: &[T], field: impl Fn(&T) -> f64) -> Self {
        Self::Numbers(rows.iter().map(field).collect())
    }

    /// A list of columns with these `names`.
    pub fn table<const N: usize>(names: [&'static str; N], rows: &[[f64; N]]) -> Self {
        let column = |index: usize| Self::column(rows, |row| row[index]);
        Self::list(names.into_iter().zip((0..).map(column)))
    }

    /// Draws x units, and under the name `by_time` draws x times.
    pub fn replicates(surveys: Vec<Replicate>, by_time: &'static str) -> [(&'static str, Self); 2] {
        let (units, times) = surveys.into_iter().map(|x| (x.by_unit, x.by_time)).unzip();
        [
            ("by_unit", Self::by_draw(units)),
            (by_time, Self::by_draw(times)),
        ]
    }

    pub fn matrix(values: Vec<f64>, rows: usize) -> Self {
        let size = vec![rows, values.len() / rows];
        Self::Array(values, size)
    }

    /// Draws x values, from a vector for each draw.
    pub fn by_draw(rows: Vec<Vec<f64>>) -> Self {
        let size = vec![rows.len(), rows[0].len()];
        Self::Array(rows_to_columns(&rows, size[1]), size)
    }
}

impl From<f64> for Value {
    fn from(number: f64) -> Self {
        Self::Numbers(vec![number])
    }
}

impl From<Vec<f64>> for Value {
    fn from(numbers: Vec<f64>) -> Self {
        Self::Numbers(numbers)
    }
}

/// What `new_fit()` takes as `run`.
impl From<Draws> for Value {
    fn from(mut draws: Draws) -> Self {
        draws.merge_divergences();
        let variables = draws.variables();
        let dimensions = vec![draws.iterations, draws.chains, variables.len()];
        let phase = |phase: usize| Self::column(&draws.seconds, |seconds| seconds[phase]);
        let term = |term: BasisWeights| {
            let width = term.width();
            let weights = if width > 0 {
                rows_to_columns(&[term.values], width)
            } else {
                Vec::new()
            };
            Self::list([
                ("name", Self::Texts(term.block.variables().collect())),
                ("draws", Self::positions(term.draws.iter().copied())),
                (
                    "weights",
                    Self::Array(weights, vec![term.draws.len(), width]),
                ),
            ])
        };
        let (warmup, sampling) = (phase(0), phase(1));
        Self::list([
            ("draws", Self::Array(draws.values, dimensions)),
            ("variables", Self::Texts(variables)),
            (
                "basis_weights",
                Self::list(draws.basis_weights.into_iter().map(|x| ("", term(x)))),
            ),
            ("warmup_seconds", warmup),
            ("sampling_seconds", sampling),
        ])
    }
}

/// The columns of an estimate.
impl From<Vec<Description>> for Value {
    fn from(rows: Vec<Description>) -> Self {
        let column = |field: fn(&Description) -> f64| Self::column(&rows, field);
        Self::list([
            ("estimate", column(|row| row.median)),
            ("sd", column(|row| row.sd)),
            ("lower", column(|row| row.lower)),
            ("upper", column(|row| row.upper)),
            ("mean", column(|row| row.mean)),
        ])
    }
}

impl From<Value> for Robj {
    fn from(value: Value) -> Self {
        match value {
            Value::Numbers(numbers) => numbers.into(),
            Value::Integers(integers) => integers.into(),
            Value::Texts(texts) => Strings::from_values(texts).into(),
            Value::Array(numbers, dimensions) => {
                let dimensions: Vec<i32> = dimensions.iter().map(|&size| size as i32).collect();
                let mut array = Robj::from(numbers);
                array
                    .set_attrib("dim", dimensions)
                    .expect("dimensions fit the values");
                array
            }
            Value::List(items) => {
                let pairs = items
                    .into_iter()
                    .map(|(name, item)| (name, Robj::from(item)));
                List::from_pairs(pairs.collect::<Vec<_>>()).into()
            }
        }
    }
}
