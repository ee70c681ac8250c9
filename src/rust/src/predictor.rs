//! Terms: as a design to fit, and with their draws as a predictor.

use duiker_core::error::Result;
use duiker_core::predictor::field::lay_out;
use duiker_core::predictor::{
    Basis, Bend, Field, Link, Position, Predictor, Spread, Surface, Term, TermDraws, TermPrior,
    standardise,
};
use duiker_core::regression::{Design, Intercept};
use extendr_api::prelude::{List, Robj, extendr, extendr_module};

use crate::input::{Input, wrong};
use crate::job::{respond, start};
use crate::value::Value;

fn at_rows(input: &Input, name: &str, rows: &[usize]) -> Result<Vec<f64>> {
    let values = input.slice(name)?;
    Ok(rows.iter().map(|&row| values[row]).collect())
}

/// The item `columns`, as `core_columns()` makes it.
pub fn read_columns(input: &Input, rows: &[usize]) -> Result<Vec<Vec<f64>>> {
    let column = |column: &Input| {
        let values = at_rows(column, "values", rows)?;
        Ok(standardise(
            values.into_iter(),
            column.number("centre")?,
            column.number("scale")?,
        ))
    };
    input.lists("columns")?.iter().map(column).collect()
}

/// A matrix with a column for each place.
pub fn read_places(input: &Input, name: &str) -> Result<Vec<Position>> {
    Ok(input.slice(name)?.as_chunks().0.to_vec())
}

fn read_term(term: &Input, rows: &[usize]) -> Result<Term> {
    let labels = term.strings("labels")?;
    let basis = match term.text("kind")? {
        "columns" => Basis::Columns(read_columns(term, rows)?),
        "levels" => Basis::Levels {
            level: at_rows(term, "level", rows)?
                .iter()
                .map(|&x| x as usize - 1)
                .collect(),
            fitted: labels.len(),
        },
        "bend" => Basis::Bend {
            bend: Bend {
                knots: term.numbers("knots")?,
                transform: term.numbers("transform")?,
            },
            x: read_columns(term, rows)?.remove(0),
        },
        "field" => {
            let field = Field::new(read_places(term, "knots")?, term.numbers("ranges")?);
            let places = term.slice("places")?.as_chunks().0;
            Basis::Field {
                field: field.ok_or_else(|| wrong("knots", "different places"))?,
                places: rows.iter().map(|&row| places[row]).collect(),
                first_row: term.count("first_row")? + rows.first().unwrap_or(&0),
            }
        }
        _ => return Err(wrong("kind", "a kind of term")),
    };
    Ok(Term {
        name: term.text("name")?.to_owned(),
        labels,
        basis,
    })
}

/// The `terms` of `core_terms()` at their `rows`, and how many rows those are.
pub fn read_terms(input: &Input) -> Result<(Vec<Term>, usize)> {
    let rows = input.indices("rows")?;
    let terms = input.lists("terms")?;
    let terms = terms.iter().map(|term| read_term(term, &rows));
    Ok((terms.collect::<Result<_>>()?, rows.len()))
}

fn read_prior(prior: &Input) -> Result<TermPrior> {
    Ok(if prior.has("scale") {
        TermPrior::Scaled {
            scale: prior.number("scale")?,
        }
    } else {
        TermPrior::Selectable {
            chance: prior.number("chance").ok(),
            root: prior.numbers("root").ok(),
            sd: prior.number("sd")?,
        }
    })
}

/// Reads what `core_design()` makes.
pub fn read_design(input: &Input) -> Result<Design> {
    let intercept = match input.numbers("intercept")?[..] {
        [] => Intercept::Absent,
        [_, f64::INFINITY] => Intercept::Flat,
        [mean, sd] => Intercept::Normal { mean, sd },
        _ => return Err(wrong("intercept", "a mean and an sd")),
    };
    let (terms, rows) = read_terms(input)?;
    let priors = input.lists("priors")?;
    let priors = priors.iter().map(read_prior).collect::<Result<Vec<_>>>()?;
    let terms = terms.into_iter().zip(priors).collect();
    Ok(Design::new(input.text("part")?, rows, intercept, terms))
}

/// Reads what `predictor_draws()` makes.
pub fn read_predictor(input: &Input, terms: &[Term]) -> Result<Predictor> {
    let term = |term: &Input| {
        Ok(TermDraws {
            draws: term.indices("draws")?,
            weights: term.numbers("weights")?,
            range: term.indices("range").unwrap_or_default(),
            sd: term.numbers("sd").unwrap_or_default(),
        })
    };
    let draws = input
        .lists("draws")?
        .iter()
        .map(term)
        .collect::<Result<_>>()?;
    Ok(Predictor::new(
        terms,
        input.numbers("intercept")?,
        draws,
        input.seed()?,
    ))
}

fn read_surface(input: &Input) -> Result<Surface> {
    let (terms, rows) = read_terms(input)?;
    Ok(Surface {
        predictor: read_predictor(input, &terms)?,
        link: match input.text("link")? {
            "log" => Link::Log,
            "logit" => Link::Logit,
            "cloglog" => Link::Cloglog,
            "identity" => Link::Identity,
            _ => return Err(wrong("link", "the name of a link")),
        },
        spread: input.slice("spread").ok().map(Spread::new),
        terms,
        rows,
    })
}

/// Draws x rows.
#[extendr]
fn rs_surface_values(input: List) -> Robj {
    start(&input, |input| {
        let surface = read_surface(input)?;
        Ok(move |monitor: &_| {
            Ok(Value::matrix(
                surface.values(monitor)?,
                surface.predictor.draws(),
            ))
        })
    })
}

#[extendr]
fn rs_mean_field(input: List) -> Robj {
    respond(&input, |input| Ok(read_surface(input)?.mean_field().into()))
}

#[extendr]
fn rs_describe_surface(input: List) -> Robj {
    start(&input, |input| {
        let (surface, level) = (read_surface(input)?, input.number("level")?);
        Ok(move |monitor: &_| surface.describe(level, monitor).map(Value::from))
    })
}

/// Draws x groups. `weights` and `group` are those of the `rows`.
#[extendr]
fn rs_total_surface(input: List) -> Robj {
    start(&input, |input| {
        let surface = read_surface(input)?;
        let (weights, group) = (input.numbers("weights")?, input.indices("group")?);
        Ok(move |monitor: &_| {
            let totals = surface.totals(&weights, &group, monitor)?;
            Ok(Value::matrix(totals, surface.predictor.draws()))
        })
    })
}

/// For each of the `columns`, the basis of its bend, or an empty list if it can have none.
#[extendr]
fn rs_bends(input: List) -> Robj {
    respond(&input, |input| {
        let basis = |x: &Vec<f64>| {
            let items = |x: Bend| [("knots", x.knots.into()), ("transform", x.transform.into())];
            ("", Value::list(Bend::new(x).into_iter().flat_map(items)))
        };
        Ok(Value::list(
            read_columns(input, &input.indices("rows")?)?
                .iter()
                .map(basis),
        ))
    })
}

/// The knots and ranges of a field, or an empty list if there are too few places.
#[extendr]
fn rs_lay_out_field(input: List) -> Robj {
    respond(&input, |input| {
        let items = |(knots, ranges): (Vec<Position>, Vec<f64>)| {
            [
                ("knots", Value::matrix(knots.into_flattened(), 3)),
                ("ranges", ranges.into()),
            ]
        };
        Ok(Value::list(
            lay_out(&read_places(input, "places")?)
                .into_iter()
                .flat_map(items),
        ))
    })
}

extendr_module! {
    mod predictor;
    fn rs_surface_values;
    fn rs_mean_field;
    fn rs_describe_surface;
    fn rs_total_surface;
    fn rs_bends;
    fn rs_lay_out_field;
}
