//! Sums out a normal effect on the log odds of all of a site's units.
//!
//! Sites are worked on side by side, so that nothing is added across the lanes of a register.

use crate::math::integral::normal_nodes;
use crate::math::vector::exp_in_place;

/// Enough for an sd of 1.5 at sites with twenty sessions. Past that the effect is a little lumpy.
const NODES: usize = 16;
/// The product of this many factors can neither overflow nor vanish.
pub const RUN: usize = 8;

/// One unit of each of `L` sites.
#[derive(Clone, Copy)]
pub struct Slot<const L: usize> {
    pub odds: [f64; L],
    /// 1 for a unit with no detection, and otherwise 0.
    pub unseen: [f64; L],
    /// The chance of that if it is occupied, and otherwise 1.
    pub missed: [f64; L],
}

impl<const L: usize> Slot<L> {
    /// Its factor is 1, so it can pad a site that has fewer units than its neighbours.
    pub const EMPTY: Self = Self {
        odds: [0.0; L],
        unseen: [1.0; L],
        missed: [1.0; L],
    };
}

/// The posterior weights of the nodes, and what makes each site's add to 1.
pub struct NodeWeights<const L: usize> {
    nodes: [[f64; L]; NODES],
    scale: [f64; L],
}

pub struct LastingNodes {
    multipliers: [f64; NODES],
    weights: [f64; NODES],
}

impl LastingNodes {
    pub fn new(sd: f64) -> Self {
        let (nodes, weights) = normal_nodes();
        let mut multipliers = nodes.map(|node| sd * node);
        exp_in_place(&mut multipliers);
        Self {
            multipliers,
            weights,
        }
    }

    /// `emit` is given the sites' likelihoods in parts, one for each [`RUN`] of slots.
    #[inline(always)]
    pub fn integrate<const L: usize>(
        &self,
        slots: &[Slot<L>],
        mut emit: impl FnMut([f64; L]),
    ) -> NodeWeights<L> {
        let mut weights = [[0.0; L]; NODES];
        for (lanes, &weight) in weights.iter_mut().zip(&self.weights) {
            *lanes = [weight; L];
        }
        let mut scale = [1.0; L];
        for run in slots.chunks(RUN) {
            let mut sums = [0.0; L];
            for (weights, multiplier) in weights.iter_mut().zip(&self.multipliers) {
                let (mut above, mut below) = (scale, [1.0; L]);
                for slot in run {
                    for lane in 0..L {
                        let odds = slot.odds[lane] * multiplier;
                        above[lane] *= slot.unseen[lane] + slot.missed[lane] * odds;
                        below[lane] *= 1.0 + odds;
                    }
                }
                for lane in 0..L {
                    weights[lane] *= above[lane] / below[lane];
                    sums[lane] += weights[lane];
                }
            }
            emit(sums);
            for lane in 0..L {
                scale[lane] = sums[lane].recip();
            }
        }
        NodeWeights {
            nodes: weights,
            scale,
        }
    }

    /// The units' chances of being occupied: given their sites' effects, and their own histories
    /// too.
    #[inline(always)]
    pub fn chances<const L: usize>(
        &self,
        slot: &Slot<L>,
        weights: &NodeWeights<L>,
    ) -> [[f64; L]; 2] {
        let [mut expected, mut given_history] = [[0.0; L]; 2];
        for (weights, multiplier) in weights.nodes.iter().zip(&self.multipliers) {
            for lane in 0..L {
                let odds = slot.odds[lane] * multiplier;
                let (either, present) = (1.0 + odds, slot.missed[lane] * odds);
                let explained = slot.unseen[lane] + present;
                let shared = weights[lane] / (either * explained);
                expected[lane] += shared * explained * odds;
                given_history[lane] += shared * either * present;
            }
        }
        for lane in 0..L {
            expected[lane] *= weights.scale[lane];
            given_history[lane] *= weights.scale[lane];
        }
        [expected, given_history]
    }
}
