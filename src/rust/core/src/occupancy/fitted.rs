//! What is asked of a fit's draws: surveys like the real one, and the likelihood of each site.

use std::collections::HashMap;
use std::f64::consts::TAU;

use rayon::prelude::*;

use super::cameras::Cameras;
use super::lasting::{LastingNodes, Slot};
use super::states::odds_of;
use super::visits::Visits;
use super::{EffectSds, Histories};
use crate::counts::{GammaEffects, SiteEffects};
use crate::error::{Result, require_memory};
use crate::math::integral::log_integral;
use crate::math::{gather, group_count, rows_to_columns};
use crate::monitor::Monitor;
use crate::random::{exponential, normal, stream, uniform};
use crate::replicate::Replicate;

/// A history's chance, with its gamma effect integrated out, is tabled at these steps of the log
/// rate and of the sd. Each costs its log about a thousandth.
const RATE_STEP: f64 = 0.05;
const SD_STEP: f64 = 0.01;
const LEAST_LOG_RATE: f64 = -25.0;
const RATES: usize = 700;

pub struct Fitted {
    pub histories: Histories,
    /// For occupancy and for detection: the predictor as rows x draws, and the row of each unit.
    pub predictors: [(Vec<f64>, Vec<usize>); 2],
    pub sds: Vec<EffectSds>,
}

impl Fitted {
    /// Both predictors by unit.
    fn predictors_in(&self, draw: usize) -> [Vec<f64>; 2] {
        self.predictors.each_ref().map(|(values, row)| {
            let rows = values.len() / self.sds.len();
            gather(&values[draw * rows..], row)
        })
    }

    /// A survey for each draw, with the same effort and new effects.
    pub fn replicate(&self, seed: u64, monitor: &Monitor) -> Result<Vec<Replicate>> {
        let Histories {
            site, occasions, ..
        } = &self.histories;
        let longest = group_count(occasions.iter().map(|x| x.number));
        let survey = |(draw, sds): (usize, &EffectSds)| {
            monitor.check()?;
            let rng = &mut stream(seed, "replicate", draw);
            let [occupancy, detection] = self.predictors_in(draw);
            let lasting = |_| [sds.occupancy * normal(rng), sds.site * normal(rng)];
            let lasting: Vec<_> = self.histories.units.iter().map(lasting).collect();
            let units: Vec<usize> = (0..site.len()).collect();
            let mut rates = SiteEffects::with_sds(0.0, sds.session).draw_new(&units, rng);
            for (unit, rate) in rates.iter_mut().enumerate() {
                let [on_odds, on_rate] = lasting[site[unit]];
                let is_occupied = uniform(rng) * (1.0 + (-occupancy[unit] - on_odds).exp()) < 1.0;
                *rate *= if is_occupied {
                    (detection[unit] + on_rate).exp()
                } else {
                    0.0
                };
            }
            let mut hits = Replicate::empty(site.len(), longest);
            for occasion in occasions.iter().filter(|x| rates[x.unit] > 0.0) {
                let hit = f64::from(exponential(rng) < rates[occasion.unit] * occasion.days);
                hits.add(occasion.unit, occasion.number, hit);
            }
            Ok(hits)
        };
        self.sds.par_iter().enumerate().map(survey).collect()
    }

    /// Draws x sites, with every effect integrated out, for leaving out one site at a time.
    pub fn log_likelihood(&self, monitor: &Monitor) -> Result<Vec<f64>> {
        let sites = self.histories.units.len();
        require_memory(sites * self.sds.len())?;
        let level = |draw: usize| (self.sds[draw].session / SD_STEP).round() as usize;
        let mut draws: Vec<usize> = (0..self.sds.len()).collect();
        draws.sort_by_key(|&draw| level(draw));
        let (alike, cameras) = (first_alike(&self.histories), Cameras::new(&self.histories));
        let open_days = Visits::new(&self.histories).open_days;
        let tasks = draws.chunk_by(|&a, &b| level(a) == level(b));
        let tasks: Vec<&[usize]> = tasks.flat_map(|same| same.chunks(1000)).collect();
        let task = |draws: &[usize]| {
            let mut table = ChanceTable {
                histories: &self.histories,
                alike: &alike,
                open_days: &open_days,
                sd: level(draws[0]) as f64 * SD_STEP,
                values: vec![Vec::new(); alike.len()],
            };
            let one = |&draw: &usize| {
                monitor.check()?;
                Ok((draw, self.by_site(draw, &cameras, &mut table)))
            };
            draws.iter().map(one).collect::<Result<Vec<_>>>()
        };
        let mut rows = tasks
            .into_par_iter()
            .map(task)
            .collect::<Result<Vec<_>>>()?
            .concat();
        rows.sort_by_key(|row| row.0);
        let rows: Vec<Vec<f64>> = rows.into_iter().map(|row| row.1).collect();
        Ok(rows_to_columns(&rows, sites))
    }

    fn by_site(&self, draw: usize, cameras: &Cameras, table: &mut ChanceTable) -> Vec<f64> {
        let ([occupancy, detection], sds) = (self.predictors_in(draw), self.sds[draw]);
        let (odds, lasting) = (odds_of(&occupancy, 0.0), LastingNodes::new(sds.occupancy));
        let (unseen, evidence) = (&self.histories.unseen, cameras.evidence(sds));
        let mut slots = Vec::new();
        let site = |(own, evidence): (&std::ops::Range<usize>, f64)| {
            let mut given = |effect: f64| {
                let mut total = 0.0;
                slots.clear();
                for unit in own.clone() {
                    let log_chance = table.log_chance(unit, detection[unit] + effect);
                    total += log_chance * (1.0 - unseen[unit]);
                    slots.push(Slot {
                        odds: [odds[unit]],
                        unseen: [unseen[unit]],
                        missed: [(log_chance * unseen[unit]).max(-200.0).exp()],
                    });
                }
                lasting.integrate(&slots, |[part]| total += part.ln());
                total
            };
            if sds.site == 0.0 {
                return given(0.0);
            }
            let step = (1.0 + evidence).sqrt().recip().min(0.7 / sds.site);
            log_integral(|x| given(sds.site * x) - 0.5 * x * x, 0.0, step) - 0.5 * TAU.ln()
        };
        self.histories
            .units
            .iter()
            .zip(evidence)
            .map(site)
            .collect()
    }
}

/// For each unit, the first whose history has the same likelihood.
fn first_alike(histories: &Histories) -> Vec<usize> {
    let mut firsts = HashMap::new();
    let first = |unit: usize| {
        let days = histories
            .hit_days_of(unit)
            .iter()
            .chain([&histories.missed_days[unit]]);
        *firsts
            .entry(days.map(|x| x.to_bits()).collect::<Vec<_>>())
            .or_insert(unit)
    };
    (0..histories.site.len()).map(first).collect()
}

/// The log chances of histories at occupied units, worked out as they are wanted.
struct ChanceTable<'a> {
    histories: &'a Histories,
    alike: &'a [usize],
    open_days: &'a [f64],
    /// Of the gamma effects.
    sd: f64,
    values: Vec<Vec<f64>>,
}

impl ChanceTable<'_> {
    fn log_chance(&mut self, unit: usize, log_rate: f64) -> f64 {
        let (histories, unit) = (self.histories, self.alike[unit]);
        let Some(effects) = GammaEffects::with_sd(self.sd) else {
            return histories.log_chance(unit, log_rate.exp());
        };
        let (shape, hits, open_days) =
            (effects.shape(), histories.hits[unit], self.open_days[unit]);
        let exact = |log_rate: f64| {
            let given = |effect: f64| histories.log_chance(unit, (log_rate + effect).exp());
            effects.marginal(
                hits,
                log_rate.exp() * open_days,
                0.7 / (shape + hits).sqrt(),
                given,
            )
        };
        let place = (log_rate - LEAST_LOG_RATE) / RATE_STEP;
        if !(0.0..(RATES - 1) as f64).contains(&place) {
            return exact(log_rate);
        }
        let values = &mut self.values[unit];
        values.resize(RATES, f64::NAN);
        let below = place as usize;
        let [low, high] = [below, below + 1].map(|index| {
            if values[index].is_nan() {
                values[index] = exact(LEAST_LOG_RATE + index as f64 * RATE_STEP);
            }
            values[index]
        });
        low + (high - low) * (place - below as f64)
    }
}
