//! Where the measured animal is expected to be, before detection, for each count in view.

use std::borrow::Cow;
use std::ops::Range;

use rayon::prelude::*;

use super::bins::Bins;
use super::herd::{Centres, HerdSize, RINGS, View};
use crate::error::Result;
use crate::math::add_scaled;
use crate::math::interpolation::{interpolate, neighbours};
use crate::math::vector::vectorised;
use crate::monitor::Monitor;

pub enum Availability {
    /// Counts x nodes, nodes varying fastest.
    Fixed(Vec<f64>),
    /// The same for each point of a grid of spreads, herd sizes and their shapes, the last varying
    /// fastest, to interpolate in.
    Herd {
        axes: [LogAxis; 3],
        grid: Vec<Vec<f64>>,
        /// For the same points, what [`Self::count_table`] gives.
        count_grid: Vec<Vec<f64>>,
    },
}

impl Availability {
    pub fn uniform(bins: &Bins, view: View, counts: &[f64]) -> Self {
        Self::independent(bins, view, &vec![1.0; counts.len()])
    }

    /// For angles from the centre line, where `view.radius` is the widest.
    pub fn line(bins: &Bins, view: View) -> Self {
        Self::Fixed(bins.masses(view.radius, |angle| 1.0 - angle / view.radius))
    }

    pub fn independent(bins: &Bins, view: View, counts: &[f64]) -> Self {
        let radius = view.radius;
        let masses =
            |&count: &f64| bins.masses(radius, |r| nearest_between(r, radius, radius, count));
        Self::Fixed(counts.iter().flat_map(masses).collect())
    }

    /// Spreads run from a herd that is nearly a point to one that is nearly independent. The range
    /// of herd sizes is tied to the counts seen. The shape of their distribution is estimated too:
    /// if it were fixed wrongly, the spread would make up for it and density would be 10% off.
    pub fn herd(
        bins: &Bins,
        far_bin: &Bins,
        view: View,
        counts: &[f64],
        monitor: &Monitor,
    ) -> Result<Self> {
        let axes = [
            LogAxis::new(0.02 * view.radius..5.0 * view.radius, 20),
            LogAxis::new(0.4..3.0 * counts[counts.len() - 1], 10),
            LogAxis::new(0.5..32.0, 4),
        ];
        let with_shapes = |mean: f64| {
            axes[2]
                .points()
                .into_iter()
                .map(move |shape| HerdSize { mean, shape })
        };
        let sizes: Vec<HerdSize> = axes[1].points().into_iter().flat_map(with_shapes).collect();
        let at_spread = |spread: f64| {
            let by_count = Centres::new(view, spread).frames(counts, &sizes, monitor)?;
            let at_size = |size: usize| {
                monitor.check()?;
                let (mut masses, mut count_table) = (Vec::new(), Vec::new());
                for frames in &by_count {
                    let rings = &frames.beyond.as_slice()[size * (RINGS + 1)..][..RINGS + 1];
                    let beyond = |r: f64| interpolate(rings, r / view.radius * RINGS as f64);
                    masses.extend(bins.masses(view.radius, beyond));
                    count_table.push(frames.log_frequency[size]);
                    count_table.extend(far_bin.masses(view.radius, beyond));
                }
                Ok((masses, count_table))
            };
            (0..sizes.len()).map(at_size).collect()
        };
        let by_spread: Result<Vec<Vec<_>>> =
            axes[0].points().into_par_iter().map(at_spread).collect();
        let (grid, count_grid) = by_spread?.into_iter().flatten().unzip();
        Ok(Self::Herd {
            axes,
            grid,
            count_grid,
        })
    }

    /// The ranges of its parameters: those of a herd, or none.
    pub fn axes(&self) -> &[LogAxis] {
        match self {
            Self::Fixed(_) => &[],
            Self::Herd { axes, .. } => axes,
        }
    }

    pub fn masses(&self, parameters: &[f64]) -> Cow<'_, [f64]> {
        match self {
            Self::Fixed(masses) => masses.into(),
            Self::Herd { axes, grid, .. } => between_points(axes, grid, parameters).into(),
        }
    }

    /// For each count of a herd: the log of how often it is in view, then the masses in the far bin.
    pub fn count_table(&self, parameters: &[f64]) -> Vec<f64> {
        match self {
            Self::Fixed(_) => Vec::new(),
            Self::Herd {
                axes, count_grid, ..
            } => between_points(axes, count_grid, parameters),
        }
    }
}

fn between_points(axes: &[LogAxis; 3], grid: &[Vec<f64>], parameters: &[f64]) -> Vec<f64> {
    let mut values = vec![0.0; grid[0].len()];
    let around = [0, 1, 2].map(|axis| axes[axis].neighbours(parameters[axis]));
    for corner in 0..8 {
        let (point, weight) = (0..3).fold((0, 1.0), |(point, weight), axis| {
            let (index, share) = around[axis][corner >> axis & 1];
            (point * axes[axis].points + index, weight * share)
        });
        vectorised(
            #[inline(always)]
            || add_scaled(&mut values, weight, &grid[point]),
        );
    }
    values
}

/// Points that are evenly spaced on the log scale.
pub struct LogAxis {
    first: f64,
    span: f64,
    points: usize,
}

impl LogAxis {
    fn new(range: Range<f64>, points: usize) -> Self {
        Self {
            first: range.start.ln(),
            span: (range.end / range.start).ln(),
            points,
        }
    }

    /// The value a `share` of the way along.
    pub fn at(&self, share: f64) -> f64 {
        (self.first + share * self.span).exp()
    }

    fn points(&self) -> Vec<f64> {
        (0..self.points)
            .map(|point| self.at(point as f64 / (self.points - 1) as f64))
            .collect()
    }

    fn neighbours(&self, value: f64) -> [(usize, f64); 2] {
        neighbours(
            (value.ln() - self.first) / self.span * (self.points - 1) as f64,
            self.points,
        )
    }
}

/// The chance that the nearest of `count` animals, each uniform within `radius`, is `from` to `to`
/// away.
pub fn nearest_between(from: f64, to: f64, radius: f64, count: f64) -> f64 {
    let beyond = |distance: f64| (1.0 - (distance / radius).powi(2)).max(0.0).powf(count);
    beyond(from) - beyond(to)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::error::Error;

    #[test]
    fn a_cancelled_herd_stops_before_its_grid() {
        let monitor = Monitor::default();
        monitor.cancel();
        let (bins, view) = (
            Bins::binned(&[0.0, 5.0]),
            View {
                radius: 5.0,
                angle: 0.7,
            },
        );
        let herd = Availability::herd(&bins, &bins, view, &[1.0, 2.0], &monitor);
        assert!(matches!(herd, Err(Error::Cancelled)));
    }
}
