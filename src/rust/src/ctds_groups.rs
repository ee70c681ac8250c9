//! The published group-adjusted model of `ctds_model()`.

use duiker_core::ctds::groups::{GroupData, Start, Variable, derive, sample};
use duiker_core::detection::nearest_between;
use duiker_core::error::Result;
use duiker_core::mcmc::nuts::NutsSettings;
use extendr_api::prelude::{List, Robj, extendr, extendr_module};

use crate::input::Input;
use crate::job::{respond, start};
use crate::value::Value;

fn read_data(input: &Input) -> Result<GroupData> {
    let data = input.list("data")?;
    Ok(GroupData {
        sites: data.count("n_site")?,
        sizes: data.numbers("gs")?,
        midpoints: data.numbers("midpts")?,
        max_distance: data.number("max_distance")?,
        distances: data.numbers("y")?,
        records: data.numbers("n_obs")?,
        availability: input.numbers("availability")?,
    })
}

fn read_start(start: &Input) -> Result<Start> {
    Ok(Start {
        radius: start.number("radius")?,
        log_sigma: start.number("log_sigma").ok(),
        intercept: start.number("beta_intercept").ok(),
        site_effects: start.numbers("eps_site").ok(),
        shares: start.numbers("eps_ngs").ok(),
    })
}

#[extendr]
fn rs_groups_sample(input: List) -> Robj {
    start(&input, |input| {
        let (data, settings) = (read_data(input)?, input.chain_settings()?);
        let starts = input
            .lists("starts")?
            .iter()
            .map(read_start)
            .collect::<Result<Vec<_>>>()?;
        let options = input.list("settings")?;
        let nuts = NutsSettings {
            target_acceptance: options.number("adapt_delta")?,
            max_depth: options.count("max_treedepth")? as u64,
        };
        Ok(move |monitor: &_| sample(&data, &starts, nuts, &settings, monitor).map(Value::from))
    })
}

#[extendr]
fn rs_groups_derive(input: List) -> Robj {
    start(&input, |input| {
        let (data, seed) = (read_data(input)?, input.seed()?);
        let [iterations, chains, _] = input.dimensions("parameters")?;
        let parameters = input.numbers("parameters")?;
        let elements = input
            .texts("arrays")?
            .into_iter()
            .zip(input.indices("elements")?);
        let variables = elements.map(|(array, element)| Variable::new(array, element, &data));
        let variables = variables.collect::<Result<Vec<_>>>()?;
        Ok(move |monitor: &_| {
            let values = derive(
                &data,
                &parameters,
                iterations * chains,
                &variables,
                seed,
                monitor,
            )?;
            Ok(Value::Array(
                values,
                vec![iterations, chains, variables.len()],
            ))
        })
    })
}

#[extendr]
fn rs_nearest_between(input: List) -> Robj {
    respond(&input, |input| {
        let [from, to, radius, count] = ["from", "to", "radius", "count"].map(|x| input.numbers(x));
        let bins = from?.into_iter().zip(to?).zip(radius?).zip(count?);
        let chance = |(((from, to), radius), count)| nearest_between(from, to, radius, count);
        Ok(Value::Numbers(bins.map(chance).collect()))
    })
}

extendr_module! {
    mod ctds_groups;
    fn rs_groups_sample;
    fn rs_groups_derive;
    fn rs_nearest_between;
}
