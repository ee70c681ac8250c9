//! What a model leaves unexplained, judged against surveys simulated from it.

use rand::seq::SliceRandom;
use rayon::prelude::*;
use statrs::distribution::{ContinuousCDF, Normal};

use crate::math::{mean, total};
use crate::predictor::Position;
use crate::predictor::field::distance;
use crate::random::{stream, uniform};

/// More sites than this add little to a test of spatial pattern, and cost much.
const MOST_CENTRES: usize = 2000;
const SHUFFLES: usize = 400;

/// Randomised quantile residuals (Dunn and Smyth 1996), which are standard normal if the model is
/// right. `simulated` is surveys x counts.
pub fn quantile_residuals(observed: &[f64], simulated: &[f64], seed: u64) -> Vec<f64> {
    let rng = &mut stream(seed, "residuals", 0);
    let surveys = simulated.len() / observed.len();
    let residual = |(&count, simulated): (&f64, &[f64])| {
        let below = simulated.iter().filter(|&&x| x < count).count() as f64;
        let level = simulated.iter().filter(|&&x| x == count).count() as f64;
        let share = (below + uniform(rng) * (level + 1.0)) / (surveys as f64 + 1.0);
        Normal::standard().inverse_cdf(share.clamp(1e-9, 1.0 - 1e-9))
    };
    observed
        .iter()
        .zip(simulated.chunks(surveys))
        .map(residual)
        .collect()
}

/// The share of simulated surveys that stray from their mean as far as the real one does, on the
/// square-root scale. `simulated` is surveys x counts.
pub fn stray_share(observed: &[f64], simulated: &[f64]) -> f64 {
    let surveys = simulated.len() / observed.len();
    let (mut own, mut strays) = (0.0, vec![0.0; surveys]);
    for (count, simulated) in observed.iter().zip(simulated.chunks(surveys)) {
        let roots: Vec<f64> = simulated.iter().map(|x| x.sqrt()).collect();
        let centre = mean(&roots);
        own += (count.sqrt() - centre).powi(2);
        (strays.iter_mut().zip(roots)).for_each(|(stray, root)| *stray += (root - centre).powi(2));
    }
    strays.iter().filter(|&&stray| stray >= own).count() as f64 / surveys as f64
}

/// The share of the shuffles of [`neighbour_variances`] whose neighbours are as alike as they were.
pub fn alike_share(variances: &[Vec<f64>]) -> f64 {
    let alike = variances[1..]
        .iter()
        .filter(|x| total(x) <= total(&variances[0]));
    alike.count() as f64 / SHUFFLES as f64
}

/// Half the mean squared difference between a site's residual and that of its first, second, …
/// nearest neighbour: as they are, and then for each shuffle of the residuals among the sites.
pub fn neighbour_variances(
    residuals: &[f64],
    places: &[Position],
    neighbours: usize,
    seed: u64,
) -> Vec<Vec<f64>> {
    let nearest = |centre: usize| {
        let others = (0..places.len()).filter(|&other| other != centre);
        let mut others: Vec<(f64, usize)> = others
            .map(|x| (distance(&places[centre], &places[x]), x))
            .collect();
        let by_distance =
            |a: &(f64, usize), b: &(f64, usize)| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1));
        others.select_nth_unstable_by(neighbours - 1, by_distance);
        others[..neighbours].sort_unstable_by(by_distance);
        (centre, others[..neighbours].iter().map(|x| x.1).collect())
    };
    let centres = (0..places.len())
        .into_par_iter()
        .step_by(places.len().div_ceil(MOST_CENTRES));
    let pairs: Vec<(usize, Vec<usize>)> = centres.map(nearest).collect();
    let (mut residuals, rng) = (residuals.to_vec(), &mut stream(seed, "shuffles", 0));
    let variances = |_| {
        let variance = |rank: usize| {
            let squares = pairs
                .iter()
                .map(|(centre, near)| (residuals[*centre] - residuals[near[rank]]).powi(2));
            squares.sum::<f64>() / (2 * pairs.len()) as f64
        };
        let variances = (0..neighbours).map(variance).collect();
        residuals.shuffle(rng);
        variances
    };
    (0..=SHUFFLES).map(variances).collect()
}
