//! What is asked of any model of counts at sites, once it is fitted.

use duiker_core::counts::{
    Averager, GammaEffects, Means, SiteCounts, SiteEffects, count_log_likelihood, simulate_counts,
};
use duiker_core::error::Result;
use duiker_core::residuals::{alike_share, neighbour_variances, quantile_residuals, stray_share};
use extendr_api::prelude::{List, Robj, extendr, extendr_module};

use crate::input::Input;
use crate::job::{on_cores, respond};
use crate::predictor::read_places;
use crate::value::Value;

/// The means of the priors `site_sd` and `session_sd`, for the effects that the model has.
pub fn read_effect_priors(input: &Input) -> SiteEffects {
    let effects = |name| input.number(name).ok().map(GammaEffects::new);
    SiteEffects {
        site: effects("site_sd"),
        session: effects("session_sd"),
    }
}

/// Reads what `effect_sds()` makes: the effects in each draw.
pub fn read_effects(input: &Input) -> Result<Vec<SiteEffects>> {
    let sds = input
        .slice("site_sd")?
        .iter()
        .zip(input.slice("session_sd")?);
    Ok(sds
        .map(|(&site, &session)| SiteEffects::with_sds(site, session))
        .collect())
}

/// Draws x groups, from the draws x units matrix `rates` and the draws x sessions matrix `scale`.
#[extendr]
fn rs_average_rates(input: List) -> Robj {
    respond(&input, |input| {
        let (effects, group) = (read_effects(input)?, input.indices("group")?);
        let (site, exposure) = (input.indices("site")?, input.numbers("exposure")?);
        let counts = SiteCounts::new(site, &input.numbers("counts")?, exposure, effects[0]);
        let session = input.indices("session")?;
        let averager = Averager::new(counts, &group, &session);
        let draws = [input.slice("rates")?, input.slice("scale")?];
        let (seed, first) = (input.seed()?, input.count("first")?);
        on_cores(input.cores()?, || {
            Ok(Value::by_draw(
                averager.by_draw(draws, &effects, first, seed),
            ))
        })
    })
}

/// Reads what `count_means()` makes.
fn read_means<'a>(input: &Input, factors: &'a [Input]) -> Result<Means<'a>> {
    let factor = |own: &'a Input| Ok((own.slice("values")?, own.indices("columns")?));
    Ok(Means {
        exposure: input.numbers("exposure")?,
        draws: factors[0].dimensions::<2>("values")?[0],
        factors: factors.iter().map(factor).collect::<Result<_>>()?,
    })
}

/// The `expected` count of each unit, and draws x units of counts `simulated` at new sites.
#[extendr]
fn rs_simulate_counts(input: List) -> Robj {
    respond(&input, |input| {
        let (site, seed, factors) = (
            input.indices("site")?,
            input.seed()?,
            input.lists("factors")?,
        );
        let (means, effects) = (read_means(input, &factors)?, read_effects(input)?);
        Ok(Value::list([
            ("expected", means.mean().into()),
            (
                "simulated",
                Value::by_draw(simulate_counts(&site, &means, &effects, seed)),
            ),
        ]))
    })
}

/// Draws x sites of the log-likelihood of `counts`.
#[extendr]
fn rs_count_log_lik(input: List) -> Robj {
    respond(&input, |input| {
        let (site, counts) = (input.indices("site")?, input.numbers("counts")?);
        let factors = input.lists("factors")?;
        let (means, effects) = (read_means(input, &factors)?, read_effects(input)?);
        on_cores(input.cores()?, || {
            let by_site = count_log_likelihood(site, &counts, &means, &effects);
            Ok(Value::by_draw(by_site))
        })
    })
}

#[extendr]
fn rs_stray_share(input: List) -> Robj {
    respond(&input, |input| {
        Ok(stray_share(&input.numbers("observed")?, &input.numbers("simulated")?).into())
    })
}

#[extendr]
fn rs_quantile_residuals(input: List) -> Robj {
    respond(&input, |input| {
        let (observed, simulated) = (input.numbers("observed")?, input.numbers("simulated")?);
        Ok(quantile_residuals(&observed, &simulated, input.seed()?).into())
    })
}

/// In `variances` the survey's own row comes first, and then one for each shuffle.
#[extendr]
fn rs_neighbour_variances(input: List) -> Robj {
    respond(&input, |input| {
        let (residuals, places) = (input.slice("residuals")?, read_places(input, "places")?);
        let (neighbours, seed) = (input.count("neighbours")?, input.seed()?);
        on_cores(input.cores()?, || {
            let variances = neighbour_variances(residuals, &places, neighbours, seed);
            Ok(Value::list([
                ("p_value", alike_share(&variances).into()),
                ("variances", Value::by_draw(variances)),
            ]))
        })
    })
}

extendr_module! {
    mod counts;
    fn rs_average_rates;
    fn rs_simulate_counts;
    fn rs_count_log_lik;
    fn rs_stray_share;
    fn rs_quantile_residuals;
    fn rs_neighbour_variances;
}
