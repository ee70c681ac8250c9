//! When cameras worked, and which of them made each record.

use duiker_core::error::Result;
use duiker_core::survey::effort::{Span, by_time_of_day, disjoint};
use duiker_core::survey::periods::{Outage, Period, Schedule, working};
use duiker_core::survey::placement::{Camera, place};
use extendr_api::prelude::{List, Robj, extendr, extendr_module};

use crate::input::{Input, NA};
use crate::job::respond;
use crate::times::{clocks, stamps, zone};
use crate::value::{Value, position};

/// The rows of a table of `deployment`, `start`, `end` and `closed`, by deployment.
fn periods_by_deployment(table: &Input, deployments: usize) -> Result<Vec<Vec<Period>>> {
    let (start, end, closed) = (
        table.slice("start")?,
        table.slice("end")?,
        table.numbers("closed")?,
    );
    let mut periods = vec![Vec::new(); deployments];
    for (row, deployment) in table.indices("deployment")?.into_iter().enumerate() {
        periods[deployment].push(Period {
            start: start[row],
            end: end[row],
            closed: closed[row] == 1.0,
        });
    }
    Ok(periods)
}

#[extendr]
fn rs_working_periods(input: List) -> Robj {
    respond(&input, |input| {
        let zone = zone(input)?;
        let clocks = clocks(input, &zone)?;
        let deployed = periods_by_deployment(&input.list("deployed")?, clocks.len())?;
        let outages = periods_by_deployment(&input.list("outages")?, clocks.len())?;
        let (daily_start, daily_end) = (input.slice("daily_start")?, input.slice("daily_end")?);
        let mut rows = Vec::new();
        for (index, clock) in clocks.into_iter().enumerate() {
            let outage = |row: &Period| Outage {
                start: row.start,
                end: row.end,
                worked_at_start: row.closed,
            };
            let mut outages: Vec<Outage> = outages[index].iter().map(outage).collect();
            let schedule = Schedule {
                start: daily_start[index],
                end: daily_end[index],
            };
            let schedule = Some(schedule).filter(|schedule| !schedule.start.is_nan());
            let periods = working(&deployed[index], &mut outages, schedule, clock);
            rows.extend(periods.into_iter().map(|period| (index, period)));
        }
        Ok(Value::list([
            ("deployment", Value::positions(rows.iter().map(|row| row.0))),
            ("start", Value::column(&rows, |row| row.1.start)),
            ("end", Value::column(&rows, |row| row.1.end)),
            (
                "closed",
                Value::Integers(rows.iter().map(|row| row.1.closed.into()).collect()),
            ),
        ]))
    })
}

/// Each record has a `key`. The deployments that it may belong to are the rows of `candidates`
/// with that key, in order of preference.
#[extendr]
fn rs_place_records(input: List) -> Robj {
    respond(&input, |input| {
        let zone = zone(input)?;
        let clocks = clocks(input, &zone)?;
        let periods = periods_by_deployment(&input.list("periods")?, clocks.len())?;
        let camera = |((clock, periods), &shift)| Camera {
            clock,
            shift,
            periods,
        };
        let cameras: Vec<Camera> = clocks
            .into_iter()
            .zip(periods)
            .zip(input.slice("shift")?)
            .map(camera)
            .collect();
        let pairs = input.list("candidates")?;
        let mut candidates = vec![Vec::new(); input.count("keys")?];
        for (key, deployment) in pairs
            .indices("key")?
            .into_iter()
            .zip(pairs.indices("deployment")?)
        {
            candidates[key].push(deployment);
        }

        let keys = input.integers("key")?;
        let (mut deployments, mut instants) = (vec![NA; keys.len()], vec![f64::NAN; keys.len()]);
        let mut skipped = Vec::new();
        let columns = input.list("stamps")?;
        for (row, (stamp, &key)) in stamps(&columns)?.zip(keys).enumerate() {
            if let Some(placed) =
                stamp.and_then(|stamp| place(stamp, &candidates[key as usize - 1], &cameras))
            {
                (deployments[row], instants[row]) = (position(placed.camera), placed.instant);
                skipped.extend(placed.skipped.then(|| position(row)));
            }
        }
        Ok(Value::list([
            ("deployment", Value::Integers(deployments)),
            ("time", Value::Numbers(instants)),
            ("skipped", Value::Integers(skipped)),
        ]))
    })
}

fn spans(input: &Input) -> Result<Vec<Span>> {
    let (start, end) = (input.slice("start")?, input.slice("end")?);
    let span = |(source, group)| Span {
        group,
        source,
        start: start[source],
        end: end[source],
    };
    Ok(input
        .indices("group")?
        .into_iter()
        .enumerate()
        .map(span)
        .collect())
}

#[extendr]
fn rs_disjoint_periods(input: List) -> Robj {
    respond(&input, |input| {
        let spans = disjoint(spans(input)?);
        Ok(Value::list([
            (
                "source",
                Value::positions(spans.iter().map(|span| span.source)),
            ),
            ("start", Value::column(&spans, |span| span.start)),
            ("end", Value::column(&spans, |span| span.end)),
        ]))
    })
}

#[extendr]
fn rs_effort(input: List) -> Robj {
    respond(&input, |input| {
        let (groups, intervals) = (input.count("groups")?, input.count("intervals")?);
        let seconds = by_time_of_day(&disjoint(spans(input)?), groups, intervals);
        Ok(Value::Array(seconds, vec![groups, intervals]))
    })
}

extendr_module! {
    mod effort;
    fn rs_working_periods;
    fn rs_place_records;
    fn rs_disjoint_periods;
    fn rs_effort;
}
