//! Detection histories, and the little of them that the likelihood needs.

use std::ops::Range;

use crate::math::spans;

/// An occasion in which a camera worked for some `days`.
#[derive(Clone, Copy, Debug)]
pub struct Occasion {
    pub unit: usize,
    pub number: usize,
    pub days: f64,
    pub is_hit: bool,
}

pub struct Histories {
    pub(super) occasions: Vec<Occasion>,
    /// The site of each unit, and the units of each site.
    pub(super) site: Vec<usize>,
    pub(super) units: Vec<Range<usize>>,
    /// The sites, those with most units first.
    pub(super) by_size: Vec<usize>,
    /// By unit: its occasions with a detection, and the working days of the others.
    pub(super) hits: Vec<f64>,
    pub(super) missed_days: Vec<f64>,
    /// By unit: 1 if it had no detection, and otherwise 0.
    pub(super) unseen: Vec<f64>,
    /// The working days of each occasion with a detection, unit after unit, and each unit's share.
    pub(super) hit_days: Vec<f64>,
    pub(super) hit_spans: Vec<Range<usize>>,
}

impl Histories {
    /// `site` gives each unit's site, numbered from 0 in order.
    pub fn new(site: Vec<usize>, mut occasions: Vec<Occasion>) -> Self {
        occasions.sort_by(|a, b| a.unit.cmp(&b.unit).then(a.days.total_cmp(&b.days)));
        let (mut hits, mut missed_days) = (vec![0.0; site.len()], vec![0.0; site.len()]);
        let mut hit_days = Vec::new();
        for occasion in &occasions {
            if occasion.is_hit {
                hits[occasion.unit] += 1.0;
                hit_days.push(occasion.days);
            } else {
                missed_days[occasion.unit] += occasion.days;
            }
        }
        let units = spans(site.chunk_by(|a, b| a == b).map(<[usize]>::len));
        let mut by_size: Vec<usize> = (0..units.len()).collect();
        by_size.sort_by_key(|&site| std::cmp::Reverse(units[site].len()));
        Self {
            units,
            by_size,
            unseen: hits.iter().map(|&hits| f64::from(hits == 0.0)).collect(),
            hit_spans: spans(hits.iter().map(|&hits| hits as usize)),
            occasions,
            site,
            hits,
            missed_days,
            hit_days,
        }
    }

    pub(super) fn has_one_session(&self) -> bool {
        self.units.len() == self.site.len()
    }

    pub(super) fn sum_by_site(&self, values: Vec<f64>) -> Vec<f64> {
        if self.has_one_session() {
            return values;
        }
        let sum = |units: &Range<usize>| values[units.clone()].iter().sum();
        self.units.iter().map(sum).collect()
    }

    /// The working days of a unit's occasions with a detection, shortest first.
    pub(super) fn hit_days_of(&self, unit: usize) -> &[f64] {
        &self.hit_days[self.hit_spans[unit].clone()]
    }

    /// The log chance of a unit's history, if it is occupied and visited at this daily rate.
    pub(super) fn log_chance(&self, unit: usize, rate: f64) -> f64 {
        let alike = self.hit_days_of(unit).chunk_by(|a, b| a == b);
        let hits = alike.map(|same| same.len() as f64 * (-(-rate * same[0]).exp_m1()).ln());
        hits.sum::<f64>() - rate * self.missed_days[unit]
    }
}
