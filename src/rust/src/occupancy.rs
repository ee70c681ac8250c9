//! Occupancy: its sampler, its simulated surveys and its likelihood by site.

use duiker_core::error::Result;
use duiker_core::occupancy::{EffectSds, Fitted, Histories, Occasion, OccupancyModel, Part};
use extendr_api::prelude::{List, Robj, extendr, extendr_module};

use crate::input::Input;
use crate::job::start;
use crate::predictor::read_design;
use crate::value::Value;

/// Reads the units x occasions matrices `effort` and `hits`, and each unit's `site`.
fn read_histories(input: &Input) -> Result<Histories> {
    let (site, hits) = (input.indices("site")?, input.numbers("hits")?);
    let occasion = |(cell, &days): (usize, &f64)| Occasion {
        unit: cell % site.len(),
        number: cell / site.len(),
        days,
        is_hit: hits[cell] == 1.0,
    };
    let worked = input
        .slice("effort")?
        .iter()
        .enumerate()
        .filter(|x| *x.1 > 0.0);
    let occasions = worked.map(occasion).collect();
    Ok(Histories::new(site, occasions))
}

/// The sds in each draw, or once the scales of their priors.
fn read_sds(input: &Input) -> Result<Vec<EffectSds>> {
    let (site, session) = (input.numbers("site_sd")?, input.numbers("session_sd")?);
    let occupancy = input.numbers("occupancy_site_sd")?;
    let sds = |draw: usize| EffectSds {
        site: site[draw],
        session: session[draw],
        occupancy: occupancy[draw],
    };
    Ok((0..site.len()).map(sds).collect())
}

#[extendr]
fn rs_fit_occupancy(input: List) -> Robj {
    start(&input, |input| {
        let part = |name| -> Result<Part> {
            let part = input.list(name)?;
            Ok(Part {
                design: read_design(&part)?,
                row: part.indices("row")?,
            })
        };
        let settings = input.chain_settings()?;
        let model = OccupancyModel {
            histories: read_histories(input)?,
            occupancy: part("occupancy")?,
            detection: part("detection")?,
            priors: read_sds(input)?[0],
        };
        Ok(move |monitor: &_| model.sample(&settings, monitor).map(Value::from))
    })
}

/// Reads what `occupancy_parameters()` makes.
fn read_fitted(input: &Input) -> Result<Fitted> {
    let predictor = |name| -> Result<_> {
        let part = input.list(name)?;
        Ok((part.numbers("values")?, part.indices("row")?))
    };
    Ok(Fitted {
        histories: read_histories(input)?,
        predictors: [predictor("occupancy")?, predictor("detection")?],
        sds: read_sds(input)?,
    })
}

#[extendr]
fn rs_occupancy_replicate(input: List) -> Robj {
    start(&input, |input| {
        let (fitted, seed) = (read_fitted(input)?, input.seed()?);
        Ok(move |monitor: &_| {
            let surveys = fitted.replicate(seed, monitor)?;
            Ok(Value::list(Value::replicates(surveys, "by_occasion")))
        })
    })
}

#[extendr]
fn rs_occupancy_log_lik(input: List) -> Robj {
    start(&input, |input| {
        let fitted = read_fitted(input)?;
        Ok(move |monitor: &_| fitted.log_likelihood(monitor).map(Value::from))
    })
}

extendr_module! {
    mod occupancy;
    fn rs_fit_occupancy;
    fn rs_occupancy_replicate;
    fn rs_occupancy_log_lik;
}
