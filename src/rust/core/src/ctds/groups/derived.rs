//! Variables that follow from the stored parameters, computed when they are asked for.
//!
//! The random ones come from streams named after the draw, so they are the same each time,
//! whichever others are asked for with them.

use std::cell::OnceCell;
use std::f64::consts::PI;

use rayon::prelude::*;
use statrs::function::factorial::ln_factorial;

use super::GroupData;
use crate::error::{Error, Result};
use crate::math::{dot, rows_to_columns};
use crate::monitor::Monitor;
use crate::random::{binomial, poisson, stream};

const DRAWS_A_BLOCK: usize = 64;

/// One number. Indices are (bin, size) or (site, size).
#[derive(Clone, Copy, Debug)]
pub enum Variable {
    Sigma,
    Key(usize),
    Cell(usize, usize),
    LogCell(usize, usize),
    Detection(usize),
    LogDetection(usize),
    ExpectedRecords(usize, usize),
    KeyByMetre(usize),
    /// With the log of its multinomial coefficient.
    LogLikelihood(usize, usize, f64),
    Animals(usize, usize),
    SiteAnimals(usize),
    AllAnimals,
    AnimalsByArea,
}

impl Variable {
    /// Element `index` of the array that the published model calls `name`.
    pub fn new(name: &str, index: usize, data: &GroupData) -> Result<Self> {
        let bins = data.midpoints.len();
        let (site, size) = (index % data.sites, index / data.sites);
        Ok(match name {
            "sigma" => Self::Sigma,
            "p_raw" => Self::Key(index),
            "p_raw_scale" => Self::Cell(index % bins, index / bins),
            "log_p_raw" => Self::LogCell(index % bins, index / bins),
            "p" => Self::Detection(index),
            "log_p" => Self::LogDetection(index),
            "lambda" => Self::ExpectedRecords(site, size),
            "DetCurve" => Self::KeyByMetre(index),
            "log_lik" => {
                let counts = || distances_at(data, site, size).map(|count| count as u64);
                let orders = ln_factorial(counts().sum()) - counts().map(ln_factorial).sum::<f64>();
                Self::LogLikelihood(site, size, orders)
            }
            "n_obs_true" => Self::Animals(site, size),
            "N_site" => Self::SiteAnimals(index),
            "N" => Self::AllAnimals,
            "D" => Self::AnimalsByArea,
            _ => return Err(Error::Input(format!("The model has no variable `{name}`."))),
        })
    }
}

fn distances_at(data: &GroupData, site: usize, size: usize) -> impl Iterator<Item = f64> {
    let bins = data.midpoints.len();
    (0..bins).map(move |bin| data.distances[site + data.sites * (bin + bins * size)])
}

/// `variables` for each of `draws` draws, given their parameters. Both are laid out by variable.
pub fn derive(
    data: &GroupData,
    parameters: &[f64],
    draws: usize,
    variables: &[Variable],
    seed: u64,
    monitor: &Monitor,
) -> Result<Vec<f64>> {
    let seen_by_size = data.records_by_size();
    let seen = dot(&seen_by_size, &data.sizes);
    let blocks = (0..draws)
        .into_par_iter()
        .step_by(DRAWS_A_BLOCK)
        .map(|first| {
            let mut rows = Vec::with_capacity(DRAWS_A_BLOCK * variables.len());
            for index in first..draws.min(first + DRAWS_A_BLOCK) {
                monitor.check()?;
                let own: Vec<f64> = parameters[index..].iter().step_by(draws).copied().collect();
                let draw = DerivedDraw::new(data, &own, seen, seed, index);
                rows.extend(variables.iter().map(|&variable| draw.value(variable)));
            }
            Ok(rows)
        });
    Ok(rows_to_columns(
        &blocks.collect::<Result<Vec<_>>>()?,
        variables.len(),
    ))
}

struct DerivedDraw<'a> {
    data: &'a GroupData,
    seen: f64,
    seed: u64,
    index: usize,
    sigma: f64,
    shares: &'a [f64],
    /// Groups expected at each site, detected or not.
    groups: Vec<f64>,
    detection: Vec<f64>,
    log_cells: OnceCell<Vec<f64>>,
    missed: OnceCell<Vec<f64>>,
    missed_by_site: Vec<OnceCell<Vec<f64>>>,
}

fn log_key(distance: f64, sigma: f64) -> f64 {
    -0.5 * (distance / sigma).powi(2)
}

impl<'a> DerivedDraw<'a> {
    fn new(data: &'a GroupData, parameters: &'a [f64], seen: f64, seed: u64, index: usize) -> Self {
        let (sigma, intercept) = (parameters[0].exp(), parameters[1]);
        let (effects, shares) = parameters[2..].split_at(data.sites);
        let key: Vec<f64> = data
            .midpoints
            .iter()
            .map(|&x| log_key(x, sigma).exp())
            .collect();
        Self {
            data,
            seen,
            seed,
            index,
            sigma,
            shares,
            groups: effects
                .iter()
                .map(|effect| (intercept + effect).exp())
                .collect(),
            detection: (0..shares.len())
                .map(|size| dot(data.availability_of(size), &key))
                .collect(),
            log_cells: OnceCell::new(),
            missed: OnceCell::new(),
            missed_by_site: vec![OnceCell::new(); shares.len()],
        }
    }

    fn value(&self, variable: Variable) -> f64 {
        let data = self.data;
        match variable {
            Variable::Sigma => self.sigma,
            Variable::Key(bin) => log_key(data.midpoints[bin], self.sigma).exp(),
            Variable::Cell(bin, size) => self.log_cell(bin, size).exp(),
            Variable::LogCell(bin, size) => self.log_cell(bin, size),
            Variable::Detection(size) => self.detection[size],
            Variable::LogDetection(size) => self.detection[size].ln(),
            Variable::ExpectedRecords(site, size) => {
                self.groups[site] * self.shares[size] * self.detection[size]
            }
            Variable::KeyByMetre(metre) => log_key(metre as f64 + 0.5, self.sigma).exp(),
            Variable::LogLikelihood(site, size, orders) => {
                let log_detection = self.detection[size].ln();
                let used = distances_at(data, site, size)
                    .enumerate()
                    .filter(|bin| bin.1 > 0.0);
                let term = |(bin, count)| count * (self.log_cell(bin, size) - log_detection);
                orders + used.map(term).sum::<f64>()
            }
            Variable::Animals(site, size) => self.animals(site, size),
            Variable::SiteAnimals(site) => (0..data.sizes.len())
                .map(|size| self.animals(site, size))
                .sum(),
            Variable::AllAnimals => self.seen + dot(self.missed(), &data.sizes),
            Variable::AnimalsByArea => {
                self.value(Variable::AllAnimals) / (PI * data.max_distance.powi(2))
            }
        }
    }

    fn log_cell(&self, bin: usize, size: usize) -> f64 {
        let cells = self.log_cells.get_or_init(|| {
            let cells = self
                .data
                .availability
                .iter()
                .zip(self.data.midpoints.iter().cycle());
            cells
                .map(|(available, &x)| available.ln() + log_key(x, self.sigma))
                .collect()
        });
        cells[bin + size * self.data.midpoints.len()]
    }

    /// Undetected groups of each size. Drawing the totals first makes N cheap for any survey.
    fn missed(&self) -> &[f64] {
        self.missed.get_or_init(|| {
            let rng = &mut stream(self.seed, "missed", self.index);
            let groups: f64 = self.groups.iter().sum();
            let sizes = self.shares.iter().zip(&self.detection);
            sizes
                .map(|(share, seen)| poisson(groups * share * (1.0 - seen).max(0.0), rng))
                .collect()
        })
    }

    fn animals(&self, site: usize, size: usize) -> f64 {
        let missed = self.missed_by_site[size].get_or_init(|| {
            let rng = &mut stream(self.seed, "sites", self.index * self.shares.len() + size);
            let mut left = self.missed()[size];
            let mut missed = self.groups.clone();
            for site in 1..missed.len() {
                missed[site] += missed[site - 1];
            }
            // From the last site down, each takes its share of what those before it expect.
            for (slot, groups) in missed.iter_mut().zip(&self.groups).rev() {
                *slot = binomial(left, groups / *slot, rng);
                left -= *slot;
            }
            missed
        });
        self.data.sizes[size] * (missed[site] + self.data.records[site + size * self.data.sites])
    }
}
