//! Finds the deployment that was working when a record was made.

use super::periods::Period;
use super::stamp::{Stamp, StampForm};
use super::zone::Clock;

pub struct Camera<'a> {
    pub clock: Clock<'a>,
    /// Seconds to add to the times of its records.
    pub shift: f64,
    /// In order, and disjoint.
    pub periods: Vec<Period>,
}

#[derive(Debug, PartialEq)]
pub struct Placed {
    pub camera: usize,
    /// For a date alone, the start of that day.
    pub instant: f64,
    /// Whether the time is one that the clock skipped.
    pub skipped: bool,
}

impl Camera<'_> {
    fn worked_during(&self, first: f64, last: f64) -> bool {
        let next = self.periods.partition_point(|period| period.end <= first);
        let reaches = |period: &Period| period.start < last || period.holds(first);
        self.periods.get(next).is_some_and(reaches)
            || next > 0 && first == last && self.periods[next - 1].holds(first)
    }

    /// The corrected stamp and its instant, if the camera was working then.
    fn claim(&self, stamp: Stamp) -> Option<(Stamp, f64)> {
        let stamp = Stamp {
            seconds: stamp.seconds + self.shift,
            ..stamp
        };
        let first = self.clock.instant(stamp);
        let last = if stamp.form == StampForm::Date {
            self.clock.last_instant(stamp)
        } else {
            first
        };
        self.worked_during(first, last).then_some((stamp, first))
    }
}

/// The first of the `candidates` that was working at the time of the record.
pub fn place(stamp: Stamp, candidates: &[usize], cameras: &[Camera]) -> Option<Placed> {
    candidates.iter().find_map(|&camera| {
        let (stamp, instant) = cameras[camera].claim(stamp)?;
        let skipped =
            stamp.form == StampForm::Local && cameras[camera].clock.zone.skipped(stamp.seconds);
        Some(Placed {
            camera,
            instant,
            skipped,
        })
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::survey::zone::Zone;

    #[test]
    fn records_go_to_the_camera_that_was_working() {
        let zone = Zone {
            changes: &[],
            offsets: &[0.0],
        };
        let camera = |start, end, closed, shift| Camera {
            clock: Clock {
                zone: &zone,
                fixed_offset: 0.0,
            },
            shift,
            periods: vec![Period { start, end, closed }],
        };
        let cameras = [
            camera(10.0, 20.0, true, 0.0),
            camera(100.0, 200.0, false, 50.0),
        ];
        let found = |seconds, form| {
            place(Stamp { seconds, form }, &[0, 1], &cameras)
                .map(|placed| (placed.camera, placed.instant))
        };
        assert_eq!(found(10.0, StampForm::Local), Some((0, 10.0)));
        assert_eq!(found(20.0, StampForm::Local), Some((0, 20.0)));
        assert_eq!(found(60.0, StampForm::Local), Some((1, 110.0)));
        assert_eq!(found(150.0, StampForm::Local), None);
        assert_eq!(found(0.0, StampForm::Local), None);
        assert_eq!(found(0.0, StampForm::Date), Some((0, 0.0)));
    }
}
