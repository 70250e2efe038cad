//! Formulas for what repeats along one number, perhaps growing by a *saltus* with each period.

use winward_core::heap::Period;

use super::feature::Feature;
use super::periodic::{growing_values, periodic_set, periodic_values};

/// Values at the numbers from `first` on, with no gap.
pub(crate) struct Line {
    first: i64,
    values: Vec<i64>,
}

impl Line {
    /// The longest run from the least number of `points`, each of which is a number with its value.
    pub(crate) fn new(points: impl Iterator<Item = (i64, i64)>) -> Self {
        let mut points: Vec<(i64, i64)> = points.collect();
        points.sort_unstable();
        points.dedup_by_key(|point| point.0);
        let first = points.first().map_or(0, |point| point.0);
        let run = points.iter().zip(first..).take_while(|(point, number)| point.0 == *number);
        Self { first, values: run.map(|(point, _)| point.1).collect() }
    }

    /// The values of `target` along `number`, at the samples that `is_on_it` picks.
    pub(super) fn along(number: &Feature, target: &[i64], is_on_it: impl Fn(usize) -> bool) -> Self {
        Self::new(
            (0..target.len()).filter(|&sample| is_on_it(sample)).map(|sample| (number.values[sample], target[sample])),
        )
    }

    /// The least period that shows twice over and for half of the line, with its least preperiod and its saltus.
    pub(crate) fn repetition(&self) -> Option<(Period, i64)> {
        let len = self.values.len();
        (1..=len / 2).find_map(|period| {
            let growth = |start: usize| self.values[start + period] - self.values[start];
            let saltus = growth(len - period - 1);
            let preperiod = (0..len - period).rfind(|&start| growth(start) != saltus).map_or(0, |start| start + 1);
            (saltus >= 0 && preperiod + period <= len / 2).then_some((Period { period, preperiod }, saltus))
        })
    }

    /// An expression in `name` for the values.
    pub(super) fn formula(&self, name: &str) -> Option<String> {
        match self.repetition()? {
            (period, 0) => periodic_values(name, self.first, &self.values, period),
            (period, saltus) => growing_values(name, self.first, &self.values, period, saltus),
        }
    }

    /// A condition on `name` that holds where the value is 1.
    pub(super) fn condition(&self, name: &str) -> Option<String> {
        let holds: Vec<bool> = self.values.iter().map(|&value| value == 1).collect();
        let period = self.repetition()?.0;
        let listed = periodic_set(name, self.first, &holds, period);
        let up_to_a_target = self.up_to_a_target(name, period.preperiod).filter(|_| period.period == 1);
        super::shortest(listed.into_iter().chain(up_to_a_target))
    }

    /// The same where the first `len` values repeat among themselves, and all later ones are alike.
    fn up_to_a_target(&self, name: &str, len: usize) -> Option<String> {
        let before = Self { first: self.first, values: self.values[..len].to_vec() };
        let holds: Vec<bool> = before.values.iter().map(|&value| value == 1).collect();
        let early = periodic_set(name, self.first, &holds, before.repetition()?.0)?;
        let target = self.first + len as i64;
        Some(match self.values[len] {
            1 => format!("{early} or {name} >= {target}"),
            _ => format!("({early}) and {name} < {target}"),
        })
    }
}
