//! The No-U-Turn sampler of nuts-rs, as a [`Sampler`].

use std::collections::HashMap;

use nuts_rs::{
    Chain, CpuLogpFunc, CpuMath, CpuMathError, DiagNutsSettings, HasDims, LogpError, Settings,
};

use super::draws::DIVERGENT;
use super::{Iteration, Recorder, Sampler};
use crate::error::{Error, Result};
use crate::monitor::Monitor;
use crate::random::Stream;

/// A posterior on unconstrained coordinates.
pub trait LogDensity: Clone {
    type Parameters;

    fn dimension(&self) -> usize;

    /// The log density up to a constant. Fills in its gradient.
    fn log_density(&mut self, position: &[f64], gradient: &mut [f64]) -> f64;

    /// The model's own parameters at a position.
    fn parameters(&mut self, position: &[f64]) -> Self::Parameters;

    fn record(parameters: &Self::Parameters, draw: &mut Recorder);
}

#[derive(Clone, Copy, Debug)]
pub struct NutsSettings {
    pub target_acceptance: f64,
    pub max_depth: u64,
}

/// As Stan names them.
const DIAGNOSTICS: [&str; 6] = [
    "treedepth__",
    DIVERGENT,
    "energy__",
    "accept_stat__",
    "stepsize__",
    "n_leapfrog__",
];

pub struct Nuts<'a, D: LogDensity> {
    chain: <DiagNutsSettings as Settings>::Chain<CpuMath<Target<'a, D>>>,
    /// A copy, since the chain keeps its own to itself.
    density: D,
    log_density: f64,
    parameters: D::Parameters,
    diagnostics: [f64; 6],
}

impl<'a, D: LogDensity> Nuts<'a, D> {
    pub fn new(
        mut density: D,
        start: &[f64],
        settings: NutsSettings,
        warmup: usize,
        monitor: &'a Monitor,
        rng: &mut Stream,
    ) -> Result<Self> {
        let mut options = DiagNutsSettings {
            num_tune: warmup as u64,
            maxdepth: settings.max_depth,
            ..Default::default()
        };
        options.adapt_options.step_size_settings.target_accept = settings.target_acceptance;
        let parameters = density.parameters(start);
        let math = CpuMath::new(Target {
            density: density.clone(),
            monitor,
        });
        let mut chain = options.new_chain(0, math, rng).map_err(failed)?;
        chain.set_position(start).map_err(|_| {
            Error::Input("The data are impossible at the initial values. Change `init`.".into())
        })?;
        Ok(Self {
            chain,
            density,
            log_density: f64::NAN,
            parameters,
            diagnostics: [f64::NAN; 6],
        })
    }
}

fn failed(cause: impl std::fmt::Display) -> Error {
    Error::Numerical(format!("The sampler failed: {cause}"))
}

impl<D: LogDensity> Sampler for Nuts<'_, D> {
    fn step(&mut self, _: Iteration, _: &mut Stream) -> Result<()> {
        let (position, _, stats, progress) = self.chain.expanded_draw().map_err(failed)?;
        self.log_density = stats.point.logp;
        self.parameters = self.density.parameters(&position);
        self.diagnostics = [
            stats.depth as f64,
            progress.diverging.into(),
            stats.point.energy,
            stats.adapt.step_size.mean_tree_accept,
            progress.step_size,
            progress.num_steps as f64,
        ];
        Ok(())
    }

    fn record(&self, draw: &mut Recorder) {
        draw.number("lp__", self.log_density);
        D::record(&self.parameters, draw);
        for (name, value) in DIAGNOSTICS.into_iter().zip(self.diagnostics) {
            draw.number(name, value);
        }
    }
}

struct Target<'a, D> {
    density: D,
    monitor: &'a Monitor,
}

impl LogpError for Error {
    fn is_recoverable(&self) -> bool {
        false
    }
}

impl<D: LogDensity> HasDims for Target<'_, D> {
    fn dim_sizes(&self) -> HashMap<String, u64> {
        HashMap::from([("unconstrained_parameter".to_owned(), self.dim() as u64)])
    }
}

impl<D: LogDensity> CpuLogpFunc for Target<'_, D> {
    type LogpError = Error;
    type ExpandedVector = Vec<f64>;
    type FlowParameters = ();

    fn dim(&self) -> usize {
        self.density.dimension()
    }

    fn logp(&mut self, position: &[f64], gradient: &mut [f64]) -> Result<f64> {
        // One deep tree can take longer than a user will wait after Ctrl-C.
        self.monitor.check()?;
        Ok(self.density.log_density(position, gradient))
    }

    fn expand_vector<R: rand::Rng + ?Sized>(
        &mut self,
        _: &mut R,
        _: &[f64],
    ) -> std::result::Result<Vec<f64>, CpuMathError> {
        Ok(Vec::new())
    }
}
