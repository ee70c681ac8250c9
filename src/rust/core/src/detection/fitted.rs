//! What is asked of a fit's draws of detection.

use rayon::prelude::*;

use super::DetectionModel;
use super::curve::Curve;
use super::distances::{Detection, Distances};
use super::yields::yields_given;
use crate::error::Result;
use crate::math::add_scaled;
use crate::monitor::Monitor;

/// For each of `detections`, the log-likelihood of each site's distances, and the yields of one
/// species after another. `draws` are their numbers in the fit, which name their random streams.
pub fn fitted_detection(
    model: &DetectionModel,
    draws: &[usize],
    detections: &[Detection],
    seed: u64,
    monitor: &Monitor,
) -> Result<Vec<(Vec<f64>, Vec<f64>)>> {
    let fitted = |(&draw, detection): (&usize, &Detection)| {
        monitor.check()?;
        let distances = Distances::new(model, &detection.herds);
        let species = 0..model.species.len();
        let yields = species.flat_map(|own| yields_given(&distances, own, detection, seed, draw));
        Ok((
            distances.log_likelihood_by_site(detection.curve, &detection.offsets),
            yields.collect(),
        ))
    };
    draws.par_iter().zip(detections).map(fitted).collect()
}

/// Distances x curves: the chance of detection.
pub fn chances_at(distances: &[f64], curves: &[Curve]) -> Vec<f64> {
    let logs: Vec<f64> = distances.iter().map(|distance| distance.ln()).collect();
    curves
        .iter()
        .flat_map(|curve| curve.at(distances, &logs))
        .collect()
}

/// The mean availability over draws of the herd parameters: cells, for each count of each species.
pub fn mean_availability(
    model: &DetectionModel,
    herds: &[Vec<f64>],
    monitor: &Monitor,
) -> Result<Vec<f64>> {
    let everything = vec![1.0; model.bins.nodes()];
    let classes: Vec<(usize, usize)> = (model.species.iter().enumerate())
        .flat_map(|(index, species)| (0..species.counts.len()).map(move |class| (index, class)))
        .collect();
    let mut mean = vec![0.0; classes.len() * model.bins.count()];
    for own in herds {
        monitor.check()?;
        let distances = Distances::new(model, own);
        for (mean, &(species, class)) in mean.chunks_mut(model.bins.count()).zip(&classes) {
            add_scaled(
                mean,
                1.0 / herds.len() as f64,
                &distances.cells(species, class, &everything),
            );
        }
    }
    Ok(mean)
}
