//! Summaries of draws.

use duiker_core::math::describe::{Description, describe};
use duiker_core::mcmc::convergence::energy_mixing;
use duiker_core::mcmc::importance::left_out;
use duiker_core::mcmc::summary::{COLUMNS, summarise};
use duiker_core::trend::log_lines;
use extendr_api::prelude::{List, Robj, extendr, extendr_module};
use rayon::prelude::*;

use crate::job::{on_cores, respond};
use crate::value::Value;

#[extendr]
fn rs_summarise(input: List) -> Robj {
    respond(&input, |input| {
        let [iterations, chains, _] = input.dimensions("draws")?;
        let draws = input.slice("draws")?;
        let rows = on_cores(input.cores()?, || Ok(summarise(draws, iterations, chains)))?;
        Ok(Value::table(COLUMNS, &rows))
    })
}

#[extendr]
fn rs_describe(input: List) -> Robj {
    respond(&input, |input| {
        let [draws, _] = input.dimensions("draws")?;
        let level = input.number("level")?;
        let values = input.slice("draws")?;
        let row = |column: &[f64]| describe(&mut column.to_vec(), level);
        let rows = || {
            Ok(values
                .par_chunks(draws)
                .map(row)
                .collect::<Vec<Description>>())
        };
        on_cores(input.cores()?, rows).map(Value::from)
    })
}

/// For each column of the draws x sites matrices `used` and `scored`.
#[extendr]
fn rs_left_out(input: List) -> Robj {
    respond(&input, |input| {
        let [draws, _] = input.dimensions("used")?;
        let sites = input.slice("used")?.par_chunks(draws);
        let sites = sites.zip(input.slice("scored")?.par_chunks(draws));
        let score = |(used, scored)| {
            let site = left_out(used, scored);
            (site.log_density, site.shape)
        };
        let (elpd, shape) = on_cores(input.cores()?, || Ok(sites.map(score).unzip()))?;
        Ok(Value::list([
            ("elpd", Value::Numbers(elpd)),
            ("shape", Value::Numbers(shape)),
        ]))
    })
}

/// For each column of `energies`.
#[extendr]
fn rs_energy_mixing(input: List) -> Robj {
    respond(&input, |input| {
        Ok(Value::column(&input.columns("energies")?, |chain| {
            energy_mixing(chain)
        }))
    })
}

#[extendr]
fn rs_log_lines(input: List) -> Robj {
    respond(&input, |input| {
        let lines = log_lines(input.slice("values")?, &input.numbers("times")?);
        Ok(Value::list([
            ("slope", lines.slopes.into()),
            ("height", lines.heights.into()),
        ]))
    })
}

extendr_module! {
    mod fit;
    fn rs_summarise;
    fn rs_describe;
    fn rs_left_out;
    fn rs_energy_mixing;
    fn rs_log_lines;
}
