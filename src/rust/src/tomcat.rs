//! Tomcat: its data, its sampler and its likelihood by site.

use duiker_core::error::Result;
use duiker_core::tomcat::likelihood::{Rates, log_likelihood};
use duiker_core::tomcat::replicate::{expected_hits, replicate};
use duiker_core::tomcat::tally::{Cell, UnitTimes, tally_cells};
use duiker_core::tomcat::{ActivityModel, TomcatModel};
use extendr_api::prelude::{List, Robj, extendr, extendr_module};

use crate::activity::{read_smooth_draws, read_smooth_model};
use crate::counts::{read_effect_priors, read_effects};
use crate::input::Input;
use crate::job::{respond, start};
use crate::predictor::read_design;
use crate::value::Value;

fn read_unit_times(input: &Input) -> Result<Vec<UnitTimes>> {
    let mut histories = vec![UnitTimes::default(); input.count("units")?];
    let (periods, records) = (input.list("periods")?, input.list("records")?);
    let spans = periods
        .numbers("start")?
        .into_iter()
        .zip(periods.numbers("end")?);
    for (unit, (start, end)) in periods.indices("unit")?.into_iter().zip(spans) {
        histories[unit].periods.push(start..end);
    }
    for (unit, time) in records
        .indices("unit")?
        .into_iter()
        .zip(records.numbers("clock")?)
    {
        histories[unit].times.push(time);
    }
    Ok(histories)
}

/// The item `cells`, as `rs_tomcat_cells()` makes it.
fn read_cells(input: &Input) -> Result<Vec<Cell>> {
    let cells = input.list("cells")?;
    let (unit, interval) = (cells.indices("unit")?, cells.indices("interval")?);
    let (days, trials, hits) = (
        cells.slice("days")?,
        cells.slice("trials")?,
        cells.slice("hits")?,
    );
    let cell = |row: usize| Cell {
        unit: unit[row],
        interval: interval[row],
        days: days[row],
        trials: trials[row],
        hits: hits[row],
    };
    Ok((0..unit.len()).map(cell).collect())
}

#[extendr]
fn rs_tomcat_cells(input: List) -> Robj {
    respond(&input, |input| {
        let (cells, unplaced) = tally_cells(&read_unit_times(input)?, input.count("intervals")?);
        let columns = [
            ("unit", Value::positions(cells.iter().map(|cell| cell.unit))),
            (
                "interval",
                Value::positions(cells.iter().map(|cell| cell.interval)),
            ),
            ("days", Value::column(&cells, |cell| cell.days)),
            ("trials", Value::column(&cells, |cell| cell.trials)),
            ("hits", Value::column(&cells, |cell| cell.hits)),
        ];
        Ok(Value::list([
            ("cells", Value::list(columns)),
            ("unplaced", (unplaced as f64).into()),
        ]))
    })
}

fn read_activity_model(input: &Input) -> Result<ActivityModel> {
    Ok(if input.has("smooth_activity") {
        let smooth = input.list("smooth_activity")?;
        ActivityModel::Smooth {
            model: read_smooth_model(&smooth)?,
            intervals: smooth.count("intervals")?,
        }
    } else {
        ActivityModel::Steps {
            steps: input.count("activity_intervals")?,
            shifted: input.flag("shifted")?,
        }
    })
}

#[extendr]
fn rs_fit_tomcat(input: List) -> Robj {
    start(&input, |input| {
        let settings = input.chain_settings()?;
        let model = TomcatModel {
            cells: read_cells(input)?,
            site: input.indices("site")?,
            density: read_design(&input.list("density")?)?,
            detection: read_design(&input.list("detection")?)?,
            site_effects: read_effect_priors(input),
            activity: read_activity_model(input)?,
            observation_intervals: input.count("observation_intervals")?,
        };
        Ok(move |monitor: &_| model.sample(&settings, monitor).map(Value::from))
    })
}

/// Reads what `tomcat_parameters()` makes.
fn read_rates(input: &Input) -> Result<Rates> {
    Ok(Rates {
        units: input.numbers("rates")?,
        levels: input.numbers("levels")?,
        effects: read_effects(input)?,
    })
}

#[extendr]
fn rs_tomcat_replicate(input: List) -> Robj {
    start(&input, |input| {
        let (cells, site) = (read_cells(input)?, input.indices("site")?);
        let (rates, seed) = (read_rates(input)?, input.seed()?);
        let smooth = input.list("smooth_activity").ok();
        let smooth = smooth.as_ref().map(read_smooth_draws).transpose()?;
        Ok(move |monitor: &_| {
            let surveys = replicate(&cells, &site, &rates, smooth.as_ref(), seed, monitor)?;
            let expected = ("expected", expected_hits(&cells, &rates).into());
            Ok(Value::list(
                Value::replicates(surveys, "by_interval")
                    .into_iter()
                    .chain([expected]),
            ))
        })
    })
}

#[extendr]
fn rs_tomcat_log_lik(input: List) -> Robj {
    start(&input, |input| {
        let (cells, site) = (read_cells(input)?, input.indices("site")?);
        let rates = read_rates(input)?;
        Ok(move |monitor: &_| log_likelihood(&cells, &site, &rates, monitor).map(Value::from))
    })
}

extendr_module! {
    mod tomcat;
    fn rs_tomcat_cells;
    fn rs_fit_tomcat;
    fn rs_tomcat_log_lik;
    fn rs_tomcat_replicate;
}
