//! Covariates on their own: the environment that the sites span, and their decorrelation.

use duiker_core::error::Result;
use duiker_core::predictor::decorrelate::{Step, fit_residuals};
use duiker_core::predictor::environment::Environment;
use extendr_api::prelude::{List, Robj, extendr, extendr_module};

use crate::input::Input;
use crate::job::{on_cores, respond};
use crate::predictor::read_columns;
use crate::value::Value;

#[extendr]
fn rs_environment(input: List) -> Robj {
    respond(&input, |input| {
        let environment = Environment::new(&read_columns(input, &input.indices("rows")?)?)?;
        Ok(Value::list([
            ("whitener", environment.whitener.into()),
            ("radius", environment.radius.into()),
        ]))
    })
}

#[extendr]
fn rs_environment_distances(input: List) -> Robj {
    respond(&input, |input| {
        let cells = read_columns(input, &input.indices("rows")?)?;
        let environment = Environment {
            whitener: input.numbers("whitener")?,
            radius: input.number("radius")?,
        };
        on_cores(input.cores()?, || Ok(environment.distances(&cells).into()))
    })
}

fn read_step(step: &Input) -> Result<Step> {
    Ok(Step {
        column: step.indices("column")?[0],
        on: step.indices("on")?,
    })
}

/// The coefficients of each of the `steps`, among the `columns` of a matrix.
#[extendr]
fn rs_fit_residuals(input: List) -> Robj {
    respond(&input, |input| {
        let steps: Vec<Step> = input
            .lists("steps")?
            .iter()
            .map(read_step)
            .collect::<Result<_>>()?;
        let fitted = fit_residuals(input.columns("columns")?, &steps);
        Ok(Value::list(fitted.into_iter().map(|own| ("", own.into()))))
    })
}

/// The `columns` after all the `steps`, which have their `coefficients`.
#[extendr]
fn rs_take_residuals(input: List) -> Robj {
    respond(&input, |input| {
        let mut columns = input.columns("columns")?;
        for step in input.lists("steps")? {
            read_step(&step)?.apply(&step.numbers("coefficients")?, &mut columns);
        }
        Ok(Value::list(columns.into_iter().map(|own| ("", own.into()))))
    })
}

extendr_module! {
    mod covariates;
    fn rs_environment;
    fn rs_environment_distances;
    fn rs_fit_residuals;
    fn rs_take_residuals;
}
