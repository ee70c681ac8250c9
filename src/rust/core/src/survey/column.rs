//! Reads a column of times. A column has one order of day and month, which is never guessed.

use super::stamp::{Order, Stamp, TimeOfDay, Written};

/// Rows that only another order can read count as slips of the hand, if this many times as many
/// rows can be read only in the column's order.
const ROWS_PER_SLIP: usize = 20;

/// Why a column has no order. Each holds a row that shows it.
#[derive(Debug, PartialEq)]
pub enum Doubt {
    /// The whole column reads in several orders, with different results.
    Ambiguous(usize),
    /// Some rows need one order, and some another.
    Mixed(usize),
    /// The column does not read in the order that was given.
    Contradicted(usize),
}

/// Evidence about the order of a column, gathered row by row.
#[derive(Default)]
struct Evidence {
    /// `only[a][b]`: the number of rows that order `a` reads and `b` does not, and one of them.
    only: [[(usize, usize); 3]; 3],
    /// `differ[a][b]`: a row that both orders read, as different days.
    differ: [[Option<usize>; 3]; 3],
    read: [usize; 3],
}

impl Evidence {
    fn add(&mut self, row: usize, written: &Written) {
        let Some(days) = written.readings() else {
            return;
        };
        for (a, day) in days.iter().enumerate().filter(|(_, day)| day.is_some()) {
            self.read[a] += 1;
            for (b, other) in days.iter().enumerate() {
                if other.is_none() {
                    self.only[a][b] = (self.only[a][b].0 + 1, row);
                } else if other != day {
                    self.differ[a][b].get_or_insert(row);
                }
            }
        }
    }

    /// `None` if no row depends on the order.
    fn order(&self, given: Option<Order>) -> Result<Option<Order>, Doubt> {
        let best = (0..3).fold(0, |best, a| {
            if self.read[a] > self.read[best] {
                a
            } else {
                best
            }
        });
        if self.read[best] == 0 {
            return Ok(None);
        }
        let chosen = given.map_or(best, |order| order as usize);
        if self.read[chosen] < self.read[best] {
            return Err(Doubt::Contradicted(self.only[best][chosen].1));
        }
        for rival in (0..3).filter(|_| given.is_none()) {
            let (support, (slips, slip)) = (self.only[chosen][rival].0, self.only[rival][chosen]);
            if slips * ROWS_PER_SLIP > support {
                return Err(Doubt::Mixed(slip));
            }
            if let (0, Some(row)) = (support, self.differ[chosen][rival]) {
                return Err(Doubt::Ambiguous(row));
            }
        }
        Ok(Some(Order::ALL[chosen]))
    }
}

/// The stamp of each of so many `rows`, in the order that is `given` or that the column shows.
pub fn read(
    rows: usize,
    written: impl Fn(usize) -> Option<Written>,
    given: Option<Order>,
) -> Result<Vec<Option<Stamp>>, Doubt> {
    let mut evidence = Evidence::default();
    let first_reading = |row: usize| {
        let written = written(row)?;
        evidence.add(row, &written);
        written.stamp(given)
    };
    let stamps = (0..rows).map(first_reading).collect();
    Ok(match evidence.order(given)? {
        order @ Some(_) if given.is_none() => (0..rows).map(|x| written(x)?.stamp(order)).collect(),
        _ => stamps,
    })
}

/// Joins a date-time to the same row's time of day, from another column. That column fills in a
/// missing time, and restores seconds that a spreadsheet cut off. Beside a column of dates
/// (`dates_only`), it always gives the time, and may itself hold whole date-times.
pub fn join(date: &[u8], time: &[u8], dates_only: bool) -> Option<Written> {
    let Some(time_of_day) = TimeOfDay::parse(time) else {
        let stands_alone = !dates_only || time.trim_ascii().is_empty();
        return Written::parse(if stands_alone { date } else { time });
    };
    let mut written = Written::parse(date)?;
    match &mut written.time {
        Some(own) if !dates_only => {
            if (0.0..60.0).contains(&(time_of_day.seconds - own.seconds))
                && own.seconds % 60.0 == 0.0
            {
                own.seconds = time_of_day.seconds;
            }
        }
        slot => *slot = Some(time_of_day),
    }
    Some(written)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn order(column: &[&str], given: Option<Order>) -> Result<Option<Order>, Doubt> {
        let mut evidence = Evidence::default();
        for (row, text) in column.iter().enumerate() {
            evidence.add(row, &Written::parse(text.as_bytes()).unwrap());
        }
        evidence.order(given)
    }

    #[test]
    fn the_order_is_never_guessed() {
        assert_eq!(order(&["2020-04-02"], None), Ok(None));
        assert_eq!(
            order(&["2/4/2020", "13/4/2020"], None),
            Ok(Some(Order::Dmy))
        );
        assert_eq!(
            order(&["2/4/2020", "4/13/2020"], None),
            Ok(Some(Order::Mdy))
        );
        assert_eq!(order(&["4/4/2020"], None), Ok(Some(Order::Dmy)));
        assert_eq!(
            order(&["4/4/2020", "2/4/2020"], None),
            Err(Doubt::Ambiguous(1))
        );
        assert_eq!(order(&["21-03-14"], None), Err(Doubt::Ambiguous(0)));
        assert_eq!(order(&["2/4/2020"], Some(Order::Mdy)), Ok(Some(Order::Mdy)));
        assert_eq!(
            order(&["13/4/2020", "4/13/2020"], None),
            Err(Doubt::Mixed(1))
        );
        assert_eq!(
            order(&["4/13/2020"], Some(Order::Dmy)),
            Err(Doubt::Contradicted(0))
        );
    }

    #[test]
    fn a_time_column_restores_seconds_but_does_not_overrule() {
        let seconds = |date: &str, time: &str, dates_only| {
            Some(
                join(date.as_bytes(), time.as_bytes(), dates_only)?
                    .stamp(None)?
                    .seconds,
            )
        };
        assert_eq!(seconds("1970-01-01 0:01", "0:01:52", false), Some(112.0));
        assert_eq!(seconds("1970-01-01 0:01", "5:01:52", false), Some(60.0));
        assert_eq!(seconds("1970-01-01 0:00", "1:00", true), Some(3600.0));
        assert_eq!(seconds("1970-01-01", "0.5", true), None);
    }
}
