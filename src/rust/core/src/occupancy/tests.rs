use super::likelihood::Likelihood;
use super::responses::{OccupancyResponse, VisitResponse};
use super::*;
use crate::monitor::Monitor;
use crate::random::{Stream, gamma, normal, stream, uniform};
use crate::regression::{Design, Intercept, Response};

const SDS: EffectSds = EffectSds {
    site: 0.7,
    session: 0.6,
    occupancy: 1.1,
};

/// Sites with one to ten sessions, of five occasions that differ in length. Each unit is a row.
fn model(sites: usize, rng: &mut Stream) -> OccupancyModel {
    let site: Vec<usize> = (0..sites)
        .flat_map(|site| vec![site; 1 + site * 3 % 10])
        .collect();
    let occasion = |cell: usize| Occasion {
        unit: cell / 5,
        number: cell % 5,
        days: [7.0, 7.0, 2.5, 7.0, 1.0][cell % 5],
        is_hit: uniform(rng) < 0.15,
    };
    let occasions = (0..5 * site.len()).map(occasion).collect();
    let part = |name| Part {
        design: Design::new(name, site.len(), Intercept::Flat, Vec::new()),
        row: (0..site.len()).collect(),
    };
    OccupancyModel {
        occupancy: part("occupancy"),
        detection: part("detection"),
        histories: Histories::new(site, occasions),
        priors: SDS,
    }
}

fn predictor(model: &OccupancyModel, centre: f64, rng: &mut Stream) -> Vec<f64> {
    let rows = 0..model.histories.site.len();
    rows.map(|_| centre + 0.5 * normal(rng)).collect()
}

fn assert_gradient(response: &impl Response, eta: &[f64]) {
    let mut score = vec![0.0; eta.len()];
    let value = response.gradient(eta, &mut score);
    assert!((value - response.log_likelihood(eta)).abs() < 1e-9);
    for (row, score) in score.iter().enumerate() {
        let at = |step: f64| {
            let mut moved = eta.to_vec();
            moved[row] += step;
            response.log_likelihood(&moved)
        };
        assert!(
            ((at(1e-5) - at(-1e-5)) / 2e-5 - score).abs() < 1e-6,
            "row {row}"
        );
    }
}

#[test]
fn gradients_match_differences() {
    let rng = &mut stream(1, "test", 0);
    let model = model(19, rng);
    for sds in [SDS, EffectSds::default()] {
        let mut likelihood = Likelihood::new(&model);
        likelihood.sds = sds;
        likelihood
            .cameras
            .effects
            .fill_with(|| sds.site * normal(rng));
        let (occupancy, detection) = (predictor(&model, 0.3, rng), predictor(&model, -3.0, rng));
        assert_gradient(&OccupancyResponse::new(&likelihood, &detection), &occupancy);
        let odds = likelihood.odds(&occupancy, 0.0);
        assert_gradient(
            &VisitResponse::new(&likelihood, odds, &detection),
            &detection,
        );
    }
}

#[test]
fn a_sites_likelihood_is_the_mean_over_simulated_effects() {
    let rng = &mut stream(2, "test", 0);
    let model = model(3, rng);
    let (occupancy, detection) = (predictor(&model, 0.3, rng), predictor(&model, -3.0, rng));
    let (histories, shape) = (&model.histories, SDS.session.powi(-2));
    let mut simulate = |units: &std::ops::Range<usize>| {
        let (on_odds, on_rate) = (SDS.occupancy * normal(rng), SDS.site * normal(rng));
        let unit = |unit: usize| {
            let rate = (detection[unit] + on_rate).exp() * gamma(shape, rng) / shape;
            let own = histories.occasions.iter().filter(|x| x.unit == unit);
            let chance = |x: &Occasion| (f64::from(x.is_hit) - (-rate * x.days).exp()).abs();
            let occupied = 1.0 / (1.0 + (-occupancy[unit] - on_odds).exp());
            occupied * own.map(chance).product::<f64>() + (1.0 - occupied) * histories.unseen[unit]
        };
        units.clone().map(unit).product::<f64>()
    };
    let simulated = |units| (0..100_000).map(|_| simulate(units)).collect();
    let simulated: Vec<Vec<f64>> = histories.units.iter().map(simulated).collect();
    let fitted = Fitted {
        predictors: [
            (occupancy, model.occupancy.row),
            (detection, model.detection.row),
        ],
        histories: model.histories,
        sds: vec![SDS],
    };
    let found = fitted.log_likelihood(&Monitor::default()).unwrap();
    for (found, values) in found.iter().zip(simulated) {
        let error = (crate::math::variance(&values) / values.len() as f64).sqrt();
        assert!((found.exp() - crate::math::mean(&values)).abs() < 4.0 * error);
    }
}
