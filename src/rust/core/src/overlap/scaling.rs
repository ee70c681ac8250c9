//! Classical scaling: places for species, whose distances are as near as can be to 1 - overlap.

use nalgebra::DMatrix;

use crate::math::normalise;

/// Less variation than this is rounding.
const NONE: f64 = 1e-12;

/// From the square matrix of `overlaps` of so many `species`: species x axes, and each axis's share
/// of the variation, largest first.
pub fn principal_axes(overlaps: &[f64], species: usize) -> (Vec<f64>, Vec<f64>) {
    let squares = overlaps.iter().map(|overlap| (1.0 - overlap).powi(2));
    let squares = DMatrix::from_iterator(species, species, squares);
    let centring = DMatrix::identity(species, species).add_scalar(-1.0 / species as f64);
    let spectrum = (&centring * squares * &centring / -2.0).symmetric_eigen();
    let sizes = spectrum
        .eigenvalues
        .iter()
        .map(|&x| if x > NONE { x } else { 0.0 });
    let mut axes: Vec<_> = sizes.zip(spectrum.eigenvectors.column_iter()).collect();
    axes.sort_by(|a, b| b.0.total_cmp(&a.0));
    let mut places = Vec::new();
    for (size, axis) in &axes {
        // An axis has no direction of its own, so its farthest species goes on the positive side.
        let farthest = axis.iter().find(|x| x.abs() > axis.amax() - 1e-10);
        places.extend(
            axis.iter()
                .map(|x| x * size.sqrt().copysign(*farthest.unwrap_or(&1.0))),
        );
    }
    let mut shares: Vec<f64> = axes.iter().map(|axis| axis.0).collect();
    if shares[0] > 0.0 {
        normalise(&mut shares);
    }
    (places, shares)
}
