//! Overlap between species.

use duiker_core::counts::{SiteCounts, SiteEffects};
use duiker_core::error::Result;
use duiker_core::overlap::{
    Counts, DailyCurves, Habitat, KernelEstimator, OverlapTable, SharedMaps, UnitRecords,
    habitat_error, kernel_overlap, principal_axes,
};
use extendr_api::prelude::{List, Robj, extendr, extendr_module};

use crate::counts::read_effects;
use crate::input::Input;
use crate::job::{respond, start};
use crate::predictor::{read_predictor, read_terms};
use crate::value::Value;

#[extendr]
fn rs_kernel_overlap(input: List) -> Robj {
    start(&input, |input| {
        let (a, b) = (input.numbers("a")?, input.numbers("b")?);
        let estimator = KernelEstimator::named(input.text("estimator")?)?;
        let (replicates, seed) = (input.count("replicates")?, input.seed()?);
        Ok(move |monitor: &_| {
            let found = kernel_overlap([a, b], estimator, replicates, seed, monitor)?;
            Ok(Value::list([
                ("estimate", found.estimate.into()),
                ("sd", found.sd.into()),
                ("replicates", found.replicates.into()),
            ]))
        })
    })
}

/// The `counts` and `exposure` by time of day that a fit's curve was fitted to.
#[extendr]
fn rs_unsmoothed_counts(input: List) -> Robj {
    respond(&input, |input| {
        let tally = input.list("tally")?;
        let (counts, effort) = (tally.numbers("counts")?, tally.slice("effort")?);
        let [intervals, _] = tally.dimensions("effort")?;
        let (seconds, variance) = (input.number("seconds").ok(), input.number("variance").ok());
        let pooled = Counts::by_time_of_day(counts, effort, intervals, seconds, variance)?;
        Ok(Value::list([
            ("counts", pooled.counts.into()),
            ("exposure", pooled.exposure.into()),
        ]))
    })
}

/// `curves` has a column for each draw.
fn read_curves(input: &Input) -> Result<DailyCurves> {
    let counts = input
        .numbers("counts")
        .ok()
        .zip(input.numbers("exposure").ok());
    Ok(DailyCurves {
        draws: input.numbers("curves")?,
        size: input.dimensions::<2>("curves")?[0],
        counts: counts.map(|(counts, exposure)| Counts { counts, exposure }),
    })
}

/// Reads what `shared_maps()` makes.
fn read_maps(input: &Input) -> Result<SharedMaps> {
    let landscapes = input.lists("landscapes")?;
    let landscapes: Vec<_> = landscapes.iter().map(read_terms).collect::<Result<_>>()?;
    let predictor = |own: &Input| {
        let landscape = own.indices("landscape")?[0];
        Ok((landscape, read_predictor(own, &landscapes[landscape].0)?))
    };
    let predictors: Result<_> = input.lists("maps")?.iter().map(predictor).collect();
    Ok(SharedMaps {
        predictors: predictors?,
        landscapes,
    })
}

fn read_habitat(input: &Input) -> Result<Habitat> {
    let [records, sites, sd] = ["records", "sites", "site_sd"].map(|name| input.number(name));
    Ok(Habitat {
        species: input.indices("species")?[0],
        by_run: input
            .has("curves")
            .then(|| read_curves(input))
            .transpose()?,
        error: habitat_error(records?, sites?, sd?),
    })
}

/// Rows are the pairs of `species` in time, then the pairs of the maps in space, then in both.
#[extendr]
fn rs_overlap(input: List) -> Robj {
    start(&input, |input| {
        let curves: Result<Vec<_>> = input.lists("species")?.iter().map(read_curves).collect();
        let habitats: Result<Vec<_>> = input.lists("habitats")?.iter().map(read_habitat).collect();
        let (curves, habitats, maps) = (curves?, habitats?, read_maps(input)?);
        let level = input.number("level")?;
        let runs: Vec<usize> = input
            .numbers("strata")?
            .iter()
            .map(|&x| x as usize)
            .collect();
        Ok(move |monitor: &_| {
            let (table, unclear) =
                OverlapTable::in_time_and_space(&curves, &habitats, &maps, &runs, level, monitor)?;
            let unclear = Value::Integers(unclear.into_iter().map(i32::from).collect());
            Ok(Value::list(
                table_items(table).into_iter().chain([("unclear", unclear)]),
            ))
        })
    })
}

#[extendr]
fn rs_site_overlap(input: List) -> Robj {
    start(&input, |input| {
        let (maps, site) = (read_maps(input)?, input.indices("site")?);
        let visits = |own: &Input| {
            let (records, exposure) = (own.numbers("counts")?, own.numbers("exposure")?);
            Ok(UnitRecords {
                counts: SiteCounts::new(site.clone(), &records, exposure, SiteEffects::default()),
                records,
                scale: own.numbers("scale")?,
                effects: read_effects(own)?,
                seed: own.seed()?,
            })
        };
        let visits: Vec<_> = input
            .lists("visits")?
            .iter()
            .map(visits)
            .collect::<Result<_>>()?;
        let (units, level) = (input.indices("units")?, input.number("level")?);
        Ok(move |monitor: &_| {
            let table = OverlapTable::at_sites(&visits, &maps, &units, level, monitor)?;
            Ok(Value::list(table_items(table)))
        })
    })
}

#[extendr]
fn rs_principal_axes(input: List) -> Robj {
    respond(&input, |input| {
        let [species, _] = input.dimensions("overlaps")?;
        let (places, shares) = principal_axes(&input.numbers("overlaps")?, species);
        Ok(Value::list([
            ("places", Value::matrix(places, species)),
            ("shares", shares.into()),
        ]))
    })
}

fn table_items(table: OverlapTable) -> [(&'static str, Value); 2] {
    let draws = Value::matrix(table.draws.concat(), table.draws[0].len());
    [("table", table.estimates.into()), ("draws", draws)]
}

extendr_module! {
    mod overlap;
    fn rs_kernel_overlap;
    fn rs_unsmoothed_counts;
    fn rs_overlap;
    fn rs_site_overlap;
    fn rs_principal_axes;
}
