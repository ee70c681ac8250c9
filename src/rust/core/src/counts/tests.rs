//! The likelihood against differences and brute-force integrals.

use super::*;
use crate::math::{add_scaled, mean, total, variance};
use crate::random::{poisson, stream};
use crate::regression::{Curvature, Response};

const SITES: [usize; 5] = [0, 1, 0, 2, 1];
const COUNTS: [f64; 5] = [3.0, 0.0, 7.0, 1.0, 0.0];
const ETA: [f64; 5] = [0.3, -1.0, 1.2, 0.1, 0.4];

fn counts(site_sd: f64, session_sd: f64) -> SiteCounts {
    let effects = SiteEffects::with_sds(site_sd, session_sd);
    let mut counts = SiteCounts::new(SITES.to_vec(), &COUNTS, vec![2.0; 5], effects);
    counts.hold(&[0.0; 5]);
    counts
}

#[test]
fn the_score_and_information_are_the_derivatives_of_the_likelihood() {
    for (site_sd, session_sd) in [(0.0, 0.0), (0.8, 0.0), (0.8, 0.5)] {
        let counts = counts(site_sd, session_sd);
        let (mut score, mut again) = ([0.0; 5], [0.0; 5]);
        let here = counts.gradient(&ETA, &mut score);
        assert_eq!(here, counts.log_likelihood(&ETA));
        let mut weights = Curvature::default();
        weights.observe(&counts, &ETA);
        for row in 0..5 {
            let (mut moved, mut direction, mut bend) = (ETA, [0.0; 5], [0.0; 5]);
            moved[row] += 1e-6;
            direction[row] = 1.0;
            assert!(
                ((counts.gradient(&moved, &mut again) - here) / 1e-6 - score[row]).abs() < 1e-4
            );
            if session_sd == 0.0 {
                let full = |eta: &[f64]| total(&counts.log_likelihood_by_site(eta));
                assert!(((full(&moved) - full(&ETA)) / 1e-6 - score[row]).abs() < 1e-4);
                weights.apply(&direction, &mut bend);
                assert!((0..5).all(|i| ((score[i] - again[i]) / 1e-6 - bend[i]).abs() < 1e-4));
            }
        }
    }
}

#[test]
fn a_sites_likelihood_is_the_chance_of_its_counts_under_both_effects() {
    let (counts, rng) = (counts(0.8, 0.5), &mut stream(1, "test", 0));
    let (means, trials) = (counts.means(&ETA), 400_000);
    let mut matches = [0.0; 3];
    for _ in 0..trials {
        let effects = counts.effects.draw_new(&SITES, rng);
        let missed =
            |unit: usize| f64::from(poisson(means[unit] * effects[unit], rng) != COUNTS[unit]);
        let misses = counts.sum_by_site(&(0..5).map(missed).collect::<Vec<_>>());
        for (matches, misses) in matches.iter_mut().zip(misses) {
            *matches += f64::from(misses == 0.0);
        }
    }
    for (matches, log) in matches.into_iter().zip(counts.log_likelihood_by_site(&ETA)) {
        let expected = f64::from(trials) * log.exp();
        assert!(
            (matches - expected).abs() < 4.0 * expected.sqrt(),
            "{matches} for {expected}"
        );
    }
}

#[test]
fn the_two_sds_follow_their_posterior_on_a_grid() {
    let (mut weights, mut sums) = (0.0, [0.0; 2]);
    let grid = || (0..120).map(|step| (f64::from(step) / 12.0 - 7.0).exp());
    for (site_sd, session_sd) in grid().flat_map(|a| grid().map(move |b| (a, b))) {
        let prior = site_sd * session_sd * (-site_sd - session_sd).exp();
        let weight = prior * total(&counts(site_sd, session_sd).log_likelihood_by_site(&ETA)).exp();
        weights += weight;
        add_scaled(&mut sums, weight, &[site_sd, session_sd]);
    }
    let (mut chain, rng) = (counts(0.5, 0.5), &mut stream(1, "test", 0));
    let mut draws = [Vec::new(), Vec::new()];
    for _ in 0..100_000 {
        chain.update_effects(&ETA, 1.0, rng);
        let (site, session) = chain.both().unwrap();
        draws[0].push(site.sd);
        draws[1].push(session.sd);
    }
    for (draws, sum) in draws.iter().zip(sums) {
        let batches: Vec<f64> = draws.chunks(1000).map(mean).collect();
        let error = (variance(&batches) / 100.0).sqrt();
        assert!(error < 0.01 && (mean(draws) - sum / weights).abs() < 4.0 * error);
    }
}
