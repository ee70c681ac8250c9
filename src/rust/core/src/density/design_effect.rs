//! How much more the encounter rate varies between sites than gamma site effects allow for.

use nalgebra::DVector;

use crate::math::variance;

/// No site's removal is taken to leave less than this share of the rate.
const LEAST_LEFT: f64 = 0.1;

/// For the log of the mean encounter rate, from each site's `counts` and their fitted `means`.
/// Above 1, the sites differ in a way that gamma effects do not describe.
pub fn of_encounters(counts: &[f64], means: &[f64], site_sd: f64) -> f64 {
    let means = DVector::from_column_slice(means);
    let kept = means.map(|mean| 1.0 / (1.0 + mean * site_sd * site_sd));
    let information = means.dot(&kept);
    let without = |site: usize| {
        let pull =
            (counts[site] - means[site]) * kept[site] / (information - means[site] * kept[site]);
        (1.0 - pull).max(LEAST_LEFT).ln()
    };
    let changes: Vec<f64> = (0..counts.len()).map(without).collect();
    let sites = counts.len() as f64;
    (variance(&changes) * (sites - 1.0).powi(2) / sites * information).max(1.0)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn with_equal_effort_it_is_the_jackknife_of_the_log_mean() {
        let counts = [0.0, 3.0, 50.0, 7.0, 20.0];
        let without = counts.map(|count: f64| ((80.0 - count) / 4.0).ln());
        let jackknife = variance(&without) * 16.0 / 5.0;
        let claimed = (1.0 / 16.0 + 0.25) / 5.0;
        assert!((of_encounters(&counts, &[16.0; 5], 0.5) - jackknife / claimed).abs() < 1e-12);
    }
}
