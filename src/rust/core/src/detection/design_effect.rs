//! Making the site the unit of replication.
//!
//! One animal yields many snapshots, so each part of the likelihood claims more than it knows. Its
//! design effect is the variance found between sites, over the variance that it claims.
//! The part's log-likelihood is divided by that, if it is above 1.

use nalgebra::DMatrix;

/// Limits the correction for a site that has nearly all the records: the other sites are taken to
/// hold at least this share of them.
const LEAST_LEFT: f64 = 0.1;

/// The variance of a score between sites, from each site's score and number of records. A large
/// site pulls the fit towards itself, which is undone (Bell and McCaffrey 2002).
pub fn score_variance(scores: &DMatrix<f64>, records: &[f64]) -> DMatrix<f64> {
    let total: f64 = records.iter().sum();
    let sums = scores.row_sum();
    let mut changes = scores.clone();
    for (mut site, records) in changes.row_iter_mut().zip(records) {
        // The scores do not quite sum to zero where a prior pulls on the mode.
        site -= &sums * (records / total);
        site /= (1.0 - records / total).max(LEAST_LEFT).sqrt();
    }
    changes.tr_mul(&changes)
}

/// For the mean size of groups. `groups` gives each record's site, count and weight.
pub fn of_group_sizes(
    groups: impl Iterator<Item = (usize, f64, f64)> + Clone,
    sites: usize,
) -> f64 {
    let total: f64 = groups.clone().map(|group| group.2).sum();
    let mean = groups
        .clone()
        .map(|(_, count, weight)| count * weight)
        .sum::<f64>()
        / total;
    let (mut scores, mut records, mut claimed) = (DMatrix::zeros(sites, 1), vec![0.0; sites], 0.0);
    for (site, count, weight) in groups {
        scores[site] += weight * (count - mean);
        records[site] += weight;
        claimed += weight * (count - mean).powi(2);
    }
    (score_variance(&scores, &records)[0] / claimed)
        .max(1.0)
        .min(total.max(1.0))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn repeating_every_group_at_its_site_multiplies_the_design_effect() {
        let groups =
            |repeats: f64| (0..50).map(move |site| (site, 1.0 + (site % 3) as f64, repeats));
        let once = of_group_sizes(groups(1.0), 50);
        assert!((once - 50.0 / 49.0).abs() < 1e-12);
        assert!((of_group_sizes(groups(8.0), 50) - 8.0 * once).abs() < 1e-9);
    }
}
