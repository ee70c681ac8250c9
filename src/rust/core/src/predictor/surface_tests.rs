//! A map's short cuts, against the plain summaries of its exact values.

use super::field::lay_out;
use super::surface::MOST_EXACT_ROWS;
use super::*;
use crate::math::describe::describe;
use crate::math::{add_scaled, mean};
use crate::monitor::Monitor;
use crate::random::{normal, stream, uniform};

const DRAWS: usize = 1000;

/// A covariate that is in a tenth of the draws, and a strong field that the data nearly fix.
fn map(places: Vec<Position>, link: Link, intercept: f64) -> Surface {
    let rng = &mut stream(1, "map", 0);
    let sites: Vec<Position> = (0..40)
        .map(|_| tilted(uniform(rng), uniform(rng)))
        .collect();
    let (knots, ranges) = lay_out(&sites).unwrap();
    let weights = knots.iter().flat_map(|_| {
        let centre = normal(rng);
        Vec::from_iter((0..DRAWS).map(|_| centre + 0.2 * normal(rng)))
    });
    let field = TermDraws {
        draws: (0..DRAWS).collect(),
        weights: weights.collect(),
        range: (0..DRAWS).map(|draw| usize::from(draw % 20 == 0)).collect(),
        sd: vec![1.0; DRAWS],
    };
    let line = TermDraws {
        draws: (0..DRAWS).step_by(10).collect(),
        weights: (0..DRAWS / 10).map(|_| 0.5 * normal(rng)).collect(),
        ..TermDraws::default()
    };
    let rows = places.len();
    let bases = [
        Basis::Columns(vec![(0..rows).map(|_| normal(rng)).collect()]),
        Basis::Field {
            field: Field::new(knots, ranges).unwrap(),
            places,
            first_row: 0,
        },
    ];
    let terms = Vec::from(bases.map(|basis| Term {
        name: String::new(),
        labels: Vec::new(),
        basis,
    }));
    let intercept = (0..DRAWS).map(|_| intercept + 0.1 * normal(rng)).collect();
    Surface {
        predictor: Predictor::new(&terms, intercept, vec![line, field], 1),
        spread: None,
        terms,
        rows,
        link,
    }
}

fn tilted(x: f64, y: f64) -> Position {
    [6000.0 + 6.0 * x, 8.0 * x, 10.0 * y]
}

/// Fine cells among the sites and beyond them, a transect, one place many times, and unknown places.
fn places() -> Vec<Position> {
    let block = |x: f64, width: f64| {
        let step = width / 70.0;
        (0..4900).map(move |at| tilted(x + (at % 70) as f64 * step, 0.4 + (at / 70) as f64 * step))
    };
    let transect = (0..1500).map(|at| tilted(0.3 + at as f64 / 5000.0, 0.1));
    let others = [[tilted(0.9, 0.9); 70], [[f64::NAN; 3]; 70]].concat();
    (block(0.4, 0.15)
        .chain(block(1.1, 0.3))
        .chain(transect)
        .chain(others))
    .collect()
}

#[test]
fn a_map_is_described_to_within_the_monte_carlo_error() {
    let monitor = Monitor::default();
    for (link, intercept) in [(Link::Log, 200.0), (Link::Logit, 0.0), (Link::Logit, 15.0)] {
        let surface = map(places(), link, intercept);
        assert!(surface.rows > MOST_EXACT_ROWS);
        let mut values = surface.values(&monitor).unwrap();
        let found = surface.describe(0.9, &monitor).unwrap();
        let errors = found
            .iter()
            .zip(values.chunks_mut(DRAWS))
            .map(|(found, values)| {
                let exact = describe(values, 0.9);
                let width = exact.upper - exact.lower;
                let limits = [found.lower - exact.lower, found.upper - exact.upper];
                let centres = [found.median - exact.median, found.mean - exact.mean];
                let worst = limits
                    .into_iter()
                    .chain(centres)
                    .fold(0.0, |a, b| b.abs().max(a));
                [worst / width, (found.sd / exact.sd - 1.0).abs()]
            });
        let (places, sds): (Vec<f64>, Vec<f64>) = errors.map(Into::into).unzip();
        // With 1,000 independent normal draws, a limit errs by 2% of the width, and an sd by 2.2%.
        for errors in [places, sds] {
            let worst = crate::math::maximum(&errors);
            assert!(
                mean(&errors) < 0.02 / 3.0 && worst < 3.0 * 0.02,
                "{link:?} {} {worst}",
                mean(&errors)
            );
        }
    }
}

#[test]
fn a_map_has_the_totals_of_its_cells() {
    let (surface, monitor) = (map(places(), Link::Log, 0.0), Monitor::default());
    let group: Vec<usize> = (0..surface.rows)
        .map(|row| row.min(20) + row / 3001)
        .collect();
    let weights: Vec<f64> = (0..surface.rows)
        .map(|row| 1.0 + (row % 7) as f64)
        .collect();
    let mut exact = vec![0.0; DRAWS * (group[surface.rows - 1] + 1)];
    for (row, values) in surface.values(&monitor).unwrap().chunks(DRAWS).enumerate() {
        add_scaled(&mut exact[group[row] * DRAWS..], weights[row], values);
    }
    let found = surface.totals(&weights, &group, &monitor).unwrap();
    assert_eq!(found.len(), exact.len());
    let errors: Vec<f64> = found
        .iter()
        .zip(exact)
        .map(|(a, b)| (a / b - 1.0).abs())
        .collect();
    // Single cells are in no patch.
    assert!(errors[..20 * DRAWS].iter().all(|&x| x < 1e-4));
    assert!(
        errors.iter().all(|&x| x < 0.005),
        "{}",
        crate::math::maximum(&errors)
    );
}
