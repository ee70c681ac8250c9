//! Counts whose sites have a lasting effect, and another in each session.
//!
//! The session effects are integrated out, and the lasting ones are sampled. Held still, they would
//! pin down every coefficient that differs between sites. So while the predictor moves, each lasting
//! effect moves against it, as far as its site's counts call for. Coefficients then mix almost as if
//! both effects were integrated out.

use super::{GammaEffects, SiteCounts};
use crate::math::vector::{exp_in_place, ln_1p_in_place};
use crate::math::{add_scaled, dot, product, total};
use crate::random::{Stream, accept, gamma, normal};

const NEWTON_STEPS: usize = 5;
const GIBBS_STEPS: usize = 2;

/// The effects of sites, and of sessions.
type Both = (GammaEffects, GammaEffects);

impl SiteCounts {
    /// How much a unit's count tells of its site's effect, for each record, where the site's records
    /// are shared among its units in proportion to `sizes`.
    fn reliabilities(&self, session: GammaEffects, sizes: &[f64]) -> Vec<f64> {
        let sums = self.sum_by_site(sizes).into_iter().zip(&self.site_totals);
        let rates: Vec<f64> = sums.map(|(size, y)| y / size.max(1e-300)).collect();
        let shared = self.times_site(sizes.to_vec(), &rates).into_iter();
        shared.map(|y| 1.0 / (1.0 + y / session.shape())).collect()
    }

    /// The counts and means by site that would tell as much of the lasting effects as these do,
    /// were there no session effects.
    fn effective(&self, session: GammaEffects, means: &[f64]) -> (Vec<f64>, Vec<f64>) {
        let weights = self.reliabilities(session, means);
        let weighted = |values: &[f64]| self.sum_by_site(&product(weights.clone(), values));
        (weighted(&self.counts), weighted(means))
    }

    /// Call this before the predictor moves from `eta`, and [`Self::release`] after.
    pub fn hold(&mut self, eta: &[f64]) {
        if let Some((site, session)) = self.both() {
            self.lasting.pulls = self.reliabilities(session, &self.exposure);
            self.lasting
                .pulls
                .iter_mut()
                .for_each(|x| *x /= site.shape());
            let drags = self.drags(&self.means(eta)).into_iter().map(|x| 1.0 + x);
            self.lasting.held = product(drags.collect(), &self.lasting.effects);
        }
    }

    /// Leaves the lasting effects where the predictor's move to `eta` has taken them.
    pub fn release(&mut self, eta: &[f64]) {
        if self.both().is_some() {
            self.lasting.effects = self.carried(&self.drags(&self.means(eta)));
        }
    }

    fn drags(&self, means: &[f64]) -> Vec<f64> {
        self.sum_by_site(&product(means.to_vec(), &self.lasting.pulls))
    }

    fn carried(&self, drags: &[f64]) -> Vec<f64> {
        let held = self.lasting.held.iter().zip(drags);
        held.map(|(held, drag)| held / (1.0 + drag)).collect()
    }

    /// What the means take off the log density of the counts and the lasting effects.
    pub(super) fn penalty_in_sessions(
        &self,
        (site, session): Both,
        means: Vec<f64>,
        score: Option<&mut [f64]>,
    ) -> f64 {
        let drags = self.drags(&means);
        let effects = self.carried(&drags);
        let given = self.times_site(means.clone(), &effects);
        let (site_shape, shape) = (site.shape(), session.shape());
        if let Some(score) = score {
            for ((score, y), mean) in score.iter_mut().zip(&self.counts).zip(&given) {
                *score = (y - mean) * shape / (shape + mean);
            }
            let mut slopes = self.sum_by_site(score);
            for ((slope, effect), drag) in slopes.iter_mut().zip(&effects).zip(&drags) {
                *slope = (*slope + site_shape * (1.0 - effect)) / (1.0 + drag);
            }
            add_scaled(
                score,
                -1.0,
                &self.times_site(product(means, &self.lasting.pulls), &slopes),
            );
        }
        let mut logs = drags;
        ln_1p_in_place(&mut logs);
        total(&session.penalties(&self.counts, given))
            + dot(&logs, &self.site_totals)
            + site_shape * (total(&logs) + total(&effects))
    }

    pub(super) fn information_in_sessions(
        &self,
        (site, session): Both,
        means: Vec<f64>,
    ) -> (Vec<f64>, Vec<f64>) {
        let (counts, expected) = self.effective(session, &means);
        let typical = |(&y, &mean): (&f64, &f64)| site.posterior_mean(y, mean);
        let effects: Vec<f64> = counts.iter().zip(&expected).map(typical).collect();
        let mut within = self.times_site(means, &effects);
        within
            .iter_mut()
            .for_each(|x| *x /= 1.0 + *x / session.shape());
        let sums = self.sum_by_site(&within).into_iter().zip(effects);
        let kept = sums.map(|(sum, effect)| 1.0 / (1.0 + sum / (site.shape() * effect)));
        (within, kept.collect())
    }

    /// For each site, the log density of the log of its lasting effect, up to a constant that
    /// depends on neither that effect nor its sd.
    fn log_densities(&self, (site, session): Both, means: &[f64], logs: &[f64]) -> Vec<f64> {
        let mut effects = logs.to_vec();
        exp_in_place(&mut effects);
        let given = self.times_site(means.to_vec(), &effects);
        let mut result = self.sum_by_site(&session.penalties(&self.counts, given));
        let shape = site.shape();
        let constant = site.log_constant();
        for (at, result) in result.iter_mut().enumerate() {
            let prior = constant + shape * (logs[at] - effects[at] + 1.0);
            *result = prior + self.site_totals[at] * logs[at] - *result;
        }
        result
    }

    pub(super) fn update_in_sessions(
        &mut self,
        (mut site, mut session): Both,
        means: &[f64],
        power: f64,
        rng: &mut Stream,
    ) {
        let given = self.times_site(means.to_vec(), &self.lasting.effects);
        session.update(&self.counts, &given, power, rng);

        // Large counts fix the product of the two effects, so drawing each given the other would
        // hardly move them. These two moves have the session effects integrated out.
        let mut logs: Vec<f64> = self.lasting.effects.iter().map(|x| x.ln()).collect();
        let mut densities = self.log_densities((site, session), means, &logs);
        let sizes = self.effective(session, means).0.into_iter().zip(&logs);
        let step = |(y, log): (f64, &f64)| log + 2.2 * normal(rng) / (site.shape() + y).sqrt();
        let steps: Vec<f64> = sizes.map(step).collect();
        let proposed = self.log_densities((site, session), means, &steps);
        for at in 0..logs.len() {
            if accept(proposed[at] - densities[at], rng) {
                (logs[at], densities[at]) = (steps[at], proposed[at]);
            }
        }
        let log_stretch = 0.5 * normal(rng);
        let wider = GammaEffects {
            sd: site.sd * log_stretch.exp(),
            ..site
        };
        let stretched: Vec<f64> = logs.iter().map(|x| x * log_stretch.exp()).collect();
        let gain = total(&self.log_densities((wider, session), means, &stretched))
            - total(&densities)
            + logs.len() as f64 * log_stretch;
        if accept(power * gain + wider.log_prior() - site.log_prior(), rng) {
            (site, logs) = (wider, stretched);
        }
        exp_in_place(&mut logs);

        let expected = self.given_sessions(session, means, &logs, rng);
        site.update(&self.site_totals, &expected, power, rng);
        self.lasting.effects = site.draw(&self.site_totals, &expected, rng);
        (self.effects.site, self.effects.session) = (Some(site), Some(session));
    }

    /// Each site's mean count, given a draw of its session effects.
    fn given_sessions(
        &self,
        session: GammaEffects,
        means: &[f64],
        lasting: &[f64],
        rng: &mut Stream,
    ) -> Vec<f64> {
        let given = self.times_site(means.to_vec(), lasting);
        self.sum_by_site(&product(session.draw(&self.counts, &given, rng), means))
    }

    /// Sets the lasting effects to a draw from close to their posterior, for use outside a chain.
    /// It starts from the gamma whose log has the same peak and curvature, which suits large counts.
    /// Gibbs steps then mend that for small ones.
    pub(crate) fn guess_lasting(&mut self, means: &[f64], rng: &mut Stream) {
        if let Some(both) = self.both() {
            let (peaks, curvatures) = self.lasting_peaks(both, means);
            let draw = |(peak, shape): (f64, f64)| (peak * gamma(shape, rng) / shape).max(1e-200);
            self.lasting.effects = peaks.into_iter().zip(curvatures).map(draw).collect();
            for _ in 0..GIBBS_STEPS {
                let expected = self.given_sessions(both.1, means, &self.lasting.effects, rng);
                self.lasting.effects = both.0.draw(&self.site_totals, &expected, rng);
            }
        }
    }

    /// Each site's lasting effect where the posterior of its log peaks, and the curvature there.
    fn lasting_peaks(&self, (site, session): Both, means: &[f64]) -> (Vec<f64>, Vec<f64>) {
        let (shape, passing) = (site.shape(), session.shape());
        let (counts, expected) = self.effective(session, means);
        let start = |(&y, &mean): (&f64, &f64)| site.posterior_mean(y, mean);
        let mut peaks: Vec<f64> = counts.iter().zip(&expected).map(start).collect();
        let (mut slopes, mut curvatures) = (peaks.clone(), peaks.clone());
        for _ in 0..NEWTON_STEPS {
            for (at, peak) in peaks.iter().enumerate() {
                slopes[at] = shape * (1.0 - peak) + self.site_totals[at];
                curvatures[at] = shape * peak;
            }
            for ((&at, y), mean) in self.site.iter().zip(&self.counts).zip(means) {
                let share = mean * peaks[at] / (passing + mean * peaks[at]);
                slopes[at] -= (y + passing) * share;
                curvatures[at] += (y + passing) * share * (1.0 - share);
            }
            let step = |(slope, curvature): (&mut f64, &f64)| {
                *slope = (*slope / curvature).clamp(-1.0, 1.0);
            };
            slopes.iter_mut().zip(&curvatures).for_each(step);
            exp_in_place(&mut slopes);
            peaks = product(peaks, &slopes);
        }
        (peaks, curvatures)
    }

    /// The part of each site's log-likelihood that the two effects decide.
    pub(super) fn integrate_sessions(&self, (site, session): Both, means: &[f64]) -> Vec<f64> {
        let (counts, expected) = self.effective(session, means);
        let shape = site.shape();
        let peaks = counts
            .iter()
            .zip(&expected)
            .map(|(&y, &mean)| site.posterior_mean(y, mean).ln());
        let steps = counts.iter().map(|y| 1.0 / (shape + y + 2.0).sqrt());
        let mut units = vec![Vec::new(); counts.len()];
        for ((&at, &count), &mean) in self.site.iter().zip(&self.counts).zip(means) {
            units[at].push((count + session.shape(), mean / session.shape()));
        }
        let mut result = self.sum_by_site(&session.log_rising(&self.counts));
        for (at, (peak, step)) in peaks.zip(steps).enumerate() {
            let given = |log: f64| {
                let effect = log.exp();
                let penalties = units[at]
                    .iter()
                    .map(|(size, mean)| size * (mean * effect).ln_1p());
                self.site_totals[at] * log - penalties.sum::<f64>()
            };
            result[at] += site.integrate(given, peak, step);
        }
        result
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::counts::SiteEffects;
    use crate::random::stream;

    #[test]
    fn a_guess_of_a_lasting_effect_has_about_its_posterior_mean() {
        let effects = SiteEffects::with_sds(1.0, 0.7);
        let rng = &mut stream(1, "guess", 0);
        for counts in [[500.0, 0.0], [30.0, 4.0], [3.0, 0.0], [0.0, 0.0]] {
            let means = [10.0, if counts[1] > 0.0 { 10.0 } else { 0.0 }];
            let mut own = SiteCounts::new(vec![0, 0], &counts, means.to_vec(), effects);
            let logs: Vec<f64> = (-4000..800).map(|x| f64::from(x) / 100.0).collect();
            let density = |&x: &f64| own.log_densities(own.both().unwrap(), &means, &[x])[0];
            let mut weights: Vec<f64> = logs.iter().map(density).collect();
            crate::math::softmax(&mut weights);
            let exact: f64 = weights.iter().zip(&logs).map(|(w, x)| w * x.exp()).sum();
            let guess = |_| {
                own.guess_lasting(&means, rng);
                own.lasting.effects[0]
            };
            let ratio = (0..20_000).map(guess).sum::<f64>() / 20_000.0 / exact;
            assert!((ratio - 1.0).abs() < 0.1, "{counts:?}: {ratio}");
        }
    }
}
