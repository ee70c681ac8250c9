//! All that sets a unit's curve apart from the species': its covariates, and its level in each layer.
//!
//! Busy sites pin the sum of these parts, and quiet ones follow their prior. So each part moves
//! twice: once with the others held, and once in a *trade*, where a layer makes up for it.

use super::covariates::Covariates;
use super::effects::Effects;
use super::layers::{Layer, LayerState};
use super::units::{Units, record_information};
use super::waves::Square;
use crate::mcmc::Recorder;
use crate::random::Stream;

/// Levels of one layer that can make up for a column, or for a level of a wider layer.
struct Trade {
    layer: usize,
    members: Vec<(usize, f64)>,
}

pub(super) struct Departures<'a> {
    effects: Effects<'a>,
    pub layers: Vec<LayerState<'a>>,
    /// With the column, and with the wider layer and its level.
    column_trades: Vec<(usize, Trade)>,
    level_trades: Vec<(usize, usize, Trade)>,
    /// Of one record about its unit's weights, averaged over warm-up.
    information: Square,
    updates: usize,
}

impl<'a> Departures<'a> {
    /// `seen` are the units that have records.
    pub fn new(
        covariates: &'a Covariates,
        layers: &'a [Layer],
        seen: &[usize],
        rng: &mut Stream,
    ) -> Self {
        let effects = Effects::new(covariates, seen);
        let columns = &effects.columns;
        let layers: Vec<LayerState> = layers
            .iter()
            .map(|x| LayerState::new(x, seen, rng))
            .collect();
        let (mut column_trades, mut level_trades) = (Vec::new(), Vec::new());
        for (layer, own) in layers.iter().enumerate() {
            let first_units = || own.levels.iter().map(|level| level.units[0]).enumerate();
            for column in (0..columns.nrows()).filter(|&x| own.holds(|unit| columns[(x, unit)])) {
                let members = first_units().map(|(level, unit)| (level, columns[(column, unit)]));
                let members = members.collect();
                column_trades.push((column, Trade { layer, members }));
            }
            for (wider, other) in layers.iter().enumerate() {
                if wider != layer && own.holds(|unit| other.of_unit[unit]) {
                    let mut members = vec![Vec::new(); other.levels.len()];
                    first_units()
                        .for_each(|(at, unit)| members[other.of_unit[unit]].push((at, 1.0)));
                    let trade = |(level, members)| (wider, level, Trade { layer, members });
                    level_trades.extend(members.into_iter().enumerate().map(trade));
                }
            }
        }
        Self {
            effects,
            layers,
            column_trades,
            level_trades,
            information: Square::zeros(),
            updates: 0,
        }
    }

    /// Moves what the proposals rest on by this `share` towards the present state.
    pub fn adapt(&mut self, units: &Units, share: f64) {
        let pairs = units.current.iter().zip(&units.records);
        let now = record_information(pairs, &units.waves, &units.levels);
        self.information += (now - self.information) * share;
        self.effects.adapt(units, &self.information);
        for layer in &mut self.layers {
            layer.adapt(units, &self.information, share);
        }
    }

    pub fn update(&mut self, units: &mut Units, tuning: f64, rng: &mut Stream) {
        self.effects.update(units, tuning, rng);
        for layer in &mut self.layers {
            layer.move_levels(units, tuning, rng);
        }
        let precisions = self.effects.precisions();
        for (column, Trade { layer, members }) in &self.column_trades {
            let weights = &mut self.effects.weights[*column];
            self.layers[*layer].trade(weights, &precisions, members, rng);
        }
        for (wider, level, Trade { layer, members }) in &self.level_trades {
            let precisions = self.layers[*wider].precisions();
            let mut weights = self.layers[*wider].levels[*level].weights;
            self.layers[*layer].trade(&mut weights, &precisions, members, rng);
            self.layers[*wider].levels[*level].weights = weights;
        }
        self.layers.iter_mut().for_each(|layer| layer.draw_sds(rng));
        if let Some(turn) = self.updates.checked_rem(self.layers.len()) {
            self.layers[turn].move_sds(units, tuning, rng);
        }
        self.updates += 1;
    }

    pub fn record(&self, draw: &mut Recorder) {
        self.effects.record(draw);
        for LayerState { layer, sds, .. } in &self.layers {
            let size = sds.iter().map(|sd| sd * sd).sum::<f64>().sqrt();
            draw.labelled("departure_sd", [&layer.name], [size]);
            draw.basis_weights("departure_sds", &layer.name, sds);
        }
    }
}
