//! The model's posterior, in coordinates that make it nearly independent.
//!
//! A position is log sigma, the log of the records expected at a site without an effect, the log of
//! the records expected at each site, and a log weight for each group size among *detected* groups.
//! The weights' total is not a parameter of the model. Giving it a gamma distribution of its own
//! makes the weights independent.

use super::GroupData;
use crate::math::{dot, log_sum_exp, mean};
use crate::mcmc::Recorder;
use crate::mcmc::nuts::LogDensity;
use crate::random::{Stream, uniform};

const LOG_SIGMA_PRIOR_VARIANCE: f64 = 25.0;

/// All that the likelihood needs of the counts.
pub struct Totals {
    records_by_site: Vec<f64>,
    records_by_size: Vec<f64>,
    distances_by_size: Vec<f64>,
    /// Half the squared midpoint of each bin, less the first's, so that the key cannot underflow.
    half_squares: Vec<f64>,
    half_square_total: f64,
    nearest_half_square: f64,
}

impl Totals {
    pub fn new(data: &GroupData) -> Self {
        let sums = |x: &[f64], length| {
            x.chunks(length)
                .map(|x| x.iter().sum())
                .collect::<Vec<f64>>()
        };
        let nearest = data.midpoints.iter().copied().fold(f64::INFINITY, f64::min);
        let half_squares: Vec<f64> = data
            .midpoints
            .iter()
            .map(|x| (x * x - nearest * nearest) / 2.0)
            .collect();
        let by_bin_and_size = sums(&data.distances, data.sites);
        let by_size = by_bin_and_size.chunks(half_squares.len());
        Self {
            records_by_site: (0..data.sites)
                .map(|site| data.records[site..].iter().step_by(data.sites).sum())
                .collect(),
            records_by_size: data.records_by_size(),
            distances_by_size: sums(&by_bin_and_size, half_squares.len()),
            half_square_total: by_size.map(|bins| dot(bins, &half_squares)).sum(),
            nearest_half_square: nearest * nearest / 2.0,
            half_squares,
        }
    }
}

/// Where a chain starts. What is not given is drawn within `radius` rough posterior sds of a guess.
#[cfg_attr(test, derive(Default))]
pub struct Start {
    pub radius: f64,
    pub log_sigma: Option<f64>,
    pub intercept: Option<f64>,
    pub site_effects: Option<Vec<f64>>,
    pub shares: Option<Vec<f64>>,
}

/// A group size, at the last position that was evaluated.
#[derive(Clone, Default)]
struct Size {
    /// The chance of detection, relative to the key at the nearest midpoint.
    detection: f64,
    /// The mean of `half_squares` among its detected groups.
    half_square: f64,
    weight: f64,
    /// Its share of all groups, detected or not.
    share: f64,
}

#[derive(Clone)]
pub struct GroupPosterior<'a> {
    data: &'a GroupData,
    totals: &'a Totals,
    key: Vec<f64>,
    sizes: Vec<Size>,
}

/// The log density of Student's t with 4 degrees of freedom, and its slope.
fn student(x: f64) -> (f64, f64) {
    let spread = 4.0 + x * x;
    (-2.5 * spread.ln(), -5.0 * x / spread)
}

impl<'a> GroupPosterior<'a> {
    pub fn new(data: &'a GroupData, totals: &'a Totals) -> Self {
        let key = vec![0.0; data.midpoints.len()];
        Self {
            data,
            totals,
            key,
            sizes: vec![Size::default(); data.sizes.len()],
        }
    }

    /// Updates `sizes`. Returns 1 / sigma², the weights' total, and the log of the share of all
    /// groups that is detected.
    fn evaluate_sizes(&mut self, log_sigma: f64, log_weights: &[f64]) -> (f64, f64, f64) {
        let precision = (-2.0 * log_sigma).exp();
        let half_squares = &self.totals.half_squares;
        for (key, half_square) in self.key.iter_mut().zip(half_squares) {
            *key = (-half_square * precision).exp();
        }
        let (mut detected, mut present) = (0.0, 0.0);
        for (index, size) in self.sizes.iter_mut().enumerate() {
            let bins = self
                .data
                .availability_of(index)
                .iter()
                .zip(&self.key)
                .zip(half_squares);
            let (detection, moment) = bins.fold((0.0, 0.0), |sums, ((available, key), square)| {
                (sums.0 + available * key, sums.1 + available * key * square)
            });
            let weight = log_weights[index].exp();
            *size = Size {
                detection,
                half_square: moment / detection,
                weight,
                share: weight / detection,
            };
            detected += weight;
            present += size.share;
        }
        self.sizes.iter_mut().for_each(|size| size.share /= present);
        let log_detected = (detected / present).ln() - self.totals.nearest_half_square * precision;
        (precision, detected, log_detected)
    }

    pub fn position_at(&mut self, start: &Start, rng: &mut Stream) -> Vec<f64> {
        let totals = self.totals;
        // The sampler takes its first scales from the gradient, which must not be zero.
        let mut near = |centre: f64, count: f64| {
            centre + start.radius.max(0.01) * (2.0 * uniform(rng) - 1.0) / (count + 1.0).sqrt()
        };
        let mut log_counts = |counts: &[f64]| -> Vec<f64> {
            counts
                .iter()
                .map(|&count| near((count + 0.5).ln(), count))
                .collect()
        };
        let mut sites = log_counts(&totals.records_by_site);
        let mut log_weights = log_counts(&totals.records_by_size);
        let mut typical = near(mean(&sites), sites.len() as f64);
        let measured: f64 = totals.distances_by_size.iter().sum();
        let mean_half_square = totals.nearest_half_square
            + (totals.half_square_total + mean(&totals.half_squares)) / (measured + 1.0);
        let guess = near(mean_half_square.max(0.01).ln() / 2.0, measured);
        let log_sigma = start.log_sigma.unwrap_or(guess);

        if let Some(shares) = &start.shares {
            self.evaluate_sizes(log_sigma, &log_weights);
            let log_total = log_sum_exp(&log_weights);
            let detected = shares
                .iter()
                .zip(&self.sizes)
                .map(|(share, size)| share * size.detection);
            log_weights = detected.map(f64::ln).collect();
            let shift = log_total - log_sum_exp(&log_weights);
            log_weights.iter_mut().for_each(|weight| *weight += shift);
        }
        if let Some(intercept) = start.intercept {
            typical = intercept + self.evaluate_sizes(log_sigma, &log_weights).2;
        }
        if let Some(effects) = &start.site_effects {
            sites = effects.iter().map(|effect| typical + effect).collect();
        }
        [vec![log_sigma, typical], sites, log_weights].concat()
    }
}

pub struct GroupParameters {
    log_sigma: f64,
    intercept: f64,
    site_effects: Vec<f64>,
    shares: Vec<f64>,
}

impl LogDensity for GroupPosterior<'_> {
    type Parameters = GroupParameters;

    fn dimension(&self) -> usize {
        2 + self.data.sites + self.sizes.len()
    }

    fn log_density(&mut self, position: &[f64], gradient: &mut [f64]) -> f64 {
        let totals = self.totals;
        let (log_sigma, typical) = (position[0], position[1]);
        let (sites, log_weights) = position[2..].split_at(self.data.sites);
        let (site_slopes, weight_slopes) = gradient[2..].split_at_mut(self.data.sites);
        let (precision, total_weight, log_detected) = self.evaluate_sizes(log_sigma, log_weights);

        let (mut density, intercept_slope) = student(typical - log_detected);
        let mut typical_slope = intercept_slope;
        for ((&site, records), slope) in sites.iter().zip(&totals.records_by_site).zip(site_slopes)
        {
            let (prior, prior_slope) = student(site - typical);
            let expected = site.exp();
            density += prior + records * site - expected;
            *slope = prior_slope + records - expected;
            typical_slope -= prior_slope;
        }

        density += total_weight.ln() - total_weight - precision * totals.half_square_total;
        let mut precision_slope =
            intercept_slope * totals.nearest_half_square - totals.half_square_total;
        let size_count = self.sizes.len() as f64;
        for (index, size) in self.sizes.iter().enumerate() {
            let (records, distances) = (
                totals.records_by_size[index],
                totals.distances_by_size[index],
            );
            density +=
                records * log_weights[index] - distances * size.detection.ln() + size.share.ln();
            // The slope in log(weight / detection), through the shares and the intercept.
            let through_shares = 1.0 + (intercept_slope - size_count) * size.share;
            weight_slopes[index] = records - size.weight
                + (1.0 - intercept_slope) * size.weight / total_weight
                + through_shares;
            precision_slope += (distances + through_shares) * size.half_square;
        }

        gradient[0] = -2.0 * precision * precision_slope - log_sigma / LOG_SIGMA_PRIOR_VARIANCE;
        gradient[1] = typical_slope;
        density - log_sigma * log_sigma / (2.0 * LOG_SIGMA_PRIOR_VARIANCE)
    }

    fn parameters(&mut self, position: &[f64]) -> GroupParameters {
        let (log_sigma, typical) = (position[0], position[1]);
        let (sites, log_weights) = position[2..].split_at(self.data.sites);
        let intercept = typical - self.evaluate_sizes(log_sigma, log_weights).2;
        GroupParameters {
            log_sigma,
            intercept,
            site_effects: sites.iter().map(|site| site - typical).collect(),
            shares: self.sizes.iter().map(|size| size.share).collect(),
        }
    }

    fn record(parameters: &GroupParameters, draw: &mut Recorder) {
        draw.number("log_sigma", parameters.log_sigma);
        draw.number("beta_intercept", parameters.intercept);
        draw.vector("eps_site", &parameters.site_effects);
        draw.vector("eps_ngs", &parameters.shares);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::detection::nearest_between;
    use crate::random::{poisson, stream};

    fn random_data(sizes: usize, rng: &mut Stream) -> GroupData {
        let (sites, bins) = (4, 5);
        let between = |cell: usize| {
            let (from, size) = (2.0 * (cell % bins) as f64, 1.0 + (cell / bins) as f64);
            nearest_between(from, from + 2.0, 10.0, size)
        };
        GroupData {
            sites,
            sizes: (1..=sizes).map(|size| size as f64).collect(),
            midpoints: vec![1.0, 3.0, 5.0, 7.0, 9.0],
            max_distance: 10.0,
            distances: (0..sites * bins * sizes)
                .map(|_| poisson(2.0, rng))
                .collect(),
            records: (0..sites * sizes).map(|_| poisson(20.0, rng)).collect(),
            availability: (0..bins * sizes).map(between).collect(),
        }
    }

    #[test]
    fn the_gradient_matches_finite_differences() {
        for case in 0..20 {
            let rng = &mut stream(1, "test", case);
            let data = random_data(1 + case % 4, rng);
            let totals = Totals::new(&data);
            let mut posterior = GroupPosterior::new(&data, &totals);
            let position = posterior.position_at(
                &Start {
                    radius: 5.0,
                    ..Start::default()
                },
                rng,
            );
            let mut gradient = position.clone();
            posterior.log_density(&position, &mut gradient);
            for (index, slope) in gradient.iter().enumerate() {
                let mut at = |step: f64| {
                    let mut moved = position.clone();
                    moved[index] += step;
                    posterior.log_density(&moved, &mut position.clone())
                };
                let difference = (at(1e-5) - at(-1e-5)) / 2e-5;
                assert!((difference - slope).abs() < 1e-5 * (1.0 + slope.abs()));
            }
        }
    }

    #[test]
    fn a_chain_starts_at_the_values_given() {
        let rng = &mut stream(2, "test", 0);
        let data = random_data(2, rng);
        let totals = Totals::new(&data);
        let mut posterior = GroupPosterior::new(&data, &totals);
        let given = [1.2, 3.0, 0.1, -0.2, 0.3, 0.0, 0.25, 0.75];
        let start = Start {
            radius: 2.0,
            log_sigma: Some(given[0]),
            intercept: Some(given[1]),
            site_effects: Some(given[2..6].to_vec()),
            shares: Some(given[6..].to_vec()),
        };
        let position = posterior.position_at(&start, rng);
        let mut draw = Recorder::default();
        GroupPosterior::record(&posterior.parameters(&position), &mut draw);
        for (found, given) in draw.values.iter().zip(given) {
            assert!((found - given).abs() < 1e-12);
        }
    }
}
