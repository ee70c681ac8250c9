//! When one camera worked: its deployment, less its outages, within its daily schedule.

use super::DAY;
use super::zone::Clock;

/// From `start` to just before `end`. A record at `end` itself belongs to a `closed` period:
/// the last picture is often what an end was read from.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Period {
    pub start: f64,
    pub end: f64,
    pub closed: bool,
}

#[derive(Clone, Copy)]
pub struct Outage {
    pub start: f64,
    pub end: f64,
    /// Whether the camera still worked at `start`.
    pub worked_at_start: bool,
}

/// Seconds after midnight. A schedule that ends no later than it starts runs into the next day.
#[derive(Clone, Copy)]
pub struct Schedule {
    pub start: f64,
    pub end: f64,
}

/// The periods in which a camera that was `deployed` worked.
pub fn working(
    deployed: &[Period],
    outages: &mut [Outage],
    schedule: Option<Schedule>,
    clock: Clock,
) -> Vec<Period> {
    let periods = deployed.iter().flat_map(|period| period.without(outages));
    match schedule {
        Some(schedule) => periods
            .flat_map(|x| x.on_schedule(schedule, clock))
            .collect(),
        None => periods.collect(),
    }
}

impl Period {
    pub fn holds(&self, instant: f64) -> bool {
        self.start <= instant && (instant < self.end || self.closed && instant == self.end)
    }

    fn intersect(&self, other: &Self) -> Option<Self> {
        let first_to_end = if other.end < self.end { other } else { self };
        let start = self.start.max(other.start);
        (start < first_to_end.end).then_some(Self {
            start,
            ..*first_to_end
        })
    }

    /// What is left between the outages, in order.
    fn without(self, outages: &mut [Outage]) -> Vec<Self> {
        outages.sort_by(|a, b| {
            a.start
                .total_cmp(&b.start)
                .then(a.worked_at_start.cmp(&b.worked_at_start))
        });
        let mut left = Vec::new();
        let mut start = f64::NEG_INFINITY;
        for outage in outages.iter().filter(|outage| outage.start < outage.end) {
            left.extend(self.intersect(&Self {
                start,
                end: outage.start,
                closed: outage.worked_at_start,
            }));
            start = start.max(outage.end);
        }
        left.extend(self.intersect(&Self { start, ..self }));
        left
    }

    /// The parts within the schedule, which follows the camera's clock, in order.
    fn on_schedule(self, schedule: Schedule, clock: Clock) -> impl Iterator<Item = Self> {
        let end = schedule.end
            + if schedule.end <= schedule.start {
                DAY
            } else {
                0.0
            };
        // Two days each way cover any offset and a schedule across midnight.
        let days = (self.start / DAY) as i64 - 2..=(self.end / DAY) as i64 + 2;
        days.filter_map(move |day| {
            let instant = |seconds: f64| clock.local_instant(day as f64 * DAY + seconds);
            self.intersect(&Self {
                start: instant(schedule.start),
                end: instant(end),
                closed: false,
            })
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::survey::zone::Zone;

    fn spans(periods: impl IntoIterator<Item = Period>) -> Vec<(f64, f64)> {
        periods
            .into_iter()
            .map(|period| (period.start, period.end))
            .collect()
    }

    #[test]
    fn outages_may_overlap_and_overhang() {
        let outage = |(start, end)| Outage {
            start,
            end,
            worked_at_start: false,
        };
        let mut outages = [(8.0, 20.0), (2.0, 5.0), (3.0, 4.0), (-5.0, 1.0)].map(outage);
        let deployment = Period {
            start: 0.0,
            end: 10.0,
            closed: true,
        };
        assert_eq!(
            spans(deployment.without(&mut outages)),
            [(1.0, 2.0), (5.0, 8.0)]
        );
        assert_eq!(deployment.without(&mut [outage((0.0, 10.0))]), []);
    }

    #[test]
    fn a_schedule_runs_across_midnight() {
        let zone = Zone {
            changes: &[],
            offsets: &[0.0],
        };
        let clock = Clock {
            zone: &zone,
            fixed_offset: 0.0,
        };
        let night = Schedule {
            start: 0.75 * DAY,
            end: 0.25 * DAY,
        };
        let day = Period {
            start: 0.0,
            end: DAY,
            closed: false,
        };
        assert_eq!(
            spans(day.on_schedule(night, clock)),
            [(0.0, 0.25 * DAY), (0.75 * DAY, DAY)]
        );
    }
}
