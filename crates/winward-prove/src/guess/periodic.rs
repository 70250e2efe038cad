//! The guess that the labels repeat along each coordinate.
//!
//! A period and a preperiod sort the values of a coordinate into finitely many *classes*: one for each value before the
//! period starts, and one for each remainder after. The guess is that a label depends only on the classes of its
//! coordinates, so it is a table with an entry for each tuple of classes.
//!
//! Each coordinate's period is sought by itself, at up to a pass over the samples for each candidate. Every sample must
//! then agree with the table, and an entry that no sample falls in is solved.

use std::cmp::Reverse;

use rustc_hash::FxHashMap;
use winward_automata::{Automaton, Space, Stop, Track};
use winward_core::heap::Period;
use winward_core::{Budget, Halt, Label, Limit};
use winward_structure::symbolic::Family;

use crate::samples::{Oracle, Sample};

/// The automaton has an output for each entry of the table before it is minimised.
const LARGEST_TABLE: usize = 1 << 15;
/// A table with more entries than this for each sample has too little evidence behind it.
const MOST_ENTRIES_FOR_A_SAMPLE: usize = 8;
/// A coordinate whose bound is below this needs no period, since each value can be a class of its own.
const SMALL_BOUND: u64 = 256;
/// One part in so many of a coordinate's sampled range must repeat what came before. On a line there are no neighbours
/// to bear a period out, so it must show twice over.
const REPEATED_PART_OF_A_LINE: usize = 2;
const REPEATED_PART_WITH_NEIGHBOURS: usize = 8;

#[derive(Clone, PartialEq)]
pub(crate) struct Periodic {
    /// The free coordinates, and the period of each.
    pub(crate) periods: Vec<(usize, Period)>,
    /// The output for each tuple of classes, in dictionary order.
    outputs: Vec<i64>,
}

fn classes(Period { period, preperiod }: Period) -> usize {
    preperiod + period
}

/// The class of `value`, which is also the least value in it.
fn class_of(Period { period, preperiod }: Period, value: usize) -> usize {
    if value < preperiod { value } else { preperiod + (value - preperiod) % period }
}

/// The repetition of `label_of` along `coordinate` with the fewest classes that the samples show and do not contradict.
fn period_along<L: Copy + PartialEq>(
    samples: &[Sample],
    label_of: impl Fn(&Sample) -> L,
    free: &[usize],
    coordinate: usize,
    budget: &Budget,
) -> Result<Option<Period>, Limit> {
    let Some(axis) = free.iter().position(|&other| other == coordinate) else { return Ok(None) };
    let point_of = |sample: &Sample| -> Vec<u64> { free.iter().map(|&other| sample.numbers[other]).collect() };
    let mut farthest_first: Vec<_> = samples.iter().map(|sample| (point_of(sample), label_of(sample))).collect();
    let labels: FxHashMap<Vec<u64>, L> = farthest_first.iter().cloned().collect();
    farthest_first.sort_by_key(|(point, _)| Reverse(point[axis]));

    // The period can start only after the farthest point whose label differs from that one period earlier.
    let mut earlier = Vec::new();
    let mut least_preperiod = |period: usize| {
        for (point, label) in farthest_first.iter().take_while(|(point, _)| point[axis] >= period as u64) {
            earlier.clone_from(point);
            earlier[axis] -= period as u64;
            if labels.get(&earlier).is_some_and(|other| other != label) {
                return earlier[axis] as usize + 1;
            }
        }
        0
    };

    let reach = farthest_first.first().map_or(0, |(point, _)| point[axis] as usize);
    let repeated =
        if free.len() == 1 { reach.div_ceil(REPEATED_PART_OF_A_LINE) } else { reach / REPEATED_PART_WITH_NEIGHBOURS };
    let mut most_classes = (reach - repeated).min(LARGEST_TABLE);
    let mut best = None;
    let mut period = 1;
    while period <= most_classes {
        budget.check()?;
        let candidate = Period { period, preperiod: least_preperiod(period) };
        if classes(candidate) <= most_classes {
            best = Some(candidate);
            most_classes = classes(candidate) - 1;
        }
        period += 1;
    }
    Ok(best)
}

/// A period for each of the `free` coordinates, if each has one.
fn periods(oracle: &Oracle<'_>, free: &[usize], samples: &[Sample]) -> Result<Option<Vec<(usize, Period)>>, Limit> {
    let mut periods = Vec::new();
    for &coordinate in free {
        let found = period_along(samples, |sample| sample.label, free, coordinate, oracle.budget)?;
        let period = match (found, oracle.coordinates.bounds[coordinate]) {
            (Some(period), _) => period,
            (None, Some(bound)) if bound < SMALL_BOUND => Period { period: 1, preperiod: bound as usize },
            (None, _) => return Ok(None),
        };
        periods.push((coordinate, period));
    }
    Ok(Some(periods))
}

/// The entry of the table that the position with these coordinates falls in.
fn entry_of(periods: &[(usize, Period)], numbers: &[u64]) -> usize {
    let mut entry = 0;
    for &(coordinate, period) in periods {
        entry = entry * classes(period) + class_of(period, numbers[coordinate] as usize);
    }
    entry
}

/// The least values of the free coordinates that fall in `entry`.
fn least_in(periods: &[(usize, Period)], mut entry: usize) -> Vec<u64> {
    let mut values = vec![0; periods.len()];
    for (value, &(_, period)) in values.iter_mut().zip(periods).rev() {
        *value = (entry % classes(period)) as u64;
        entry /= classes(period);
    }
    values
}

impl Periodic {
    /// Fits a table to `samples`. Its other entries must be solved within about `moves` moves.
    pub(crate) fn fit(
        oracle: &Oracle<'_>,
        family: &Family,
        samples: &[Sample],
        moves: u64,
    ) -> Result<Option<Self>, Halt> {
        let free = oracle.free(family);
        let Some(periods) = periods(oracle, &free, samples)? else { return Ok(None) };
        let len = periods.iter().map(|&(_, period)| classes(period)).fold(1, usize::saturating_mul);
        if len > LARGEST_TABLE.min(MOST_ENTRIES_FOR_A_SAMPLE * samples.len()) {
            return Ok(None);
        }
        let mut table = vec![None; len];
        for sample in samples {
            let label = table[entry_of(&periods, &sample.numbers)].get_or_insert(sample.label);
            if *label != sample.label {
                return Ok(None);
            }
        }

        let mut missing = Vec::new();
        let mut positions = Vec::new();
        for entry in (0..len).filter(|&entry| table[entry].is_none()) {
            if let Some(position) = oracle.member(family, &free, &least_in(&periods, entry))? {
                missing.push(entry);
                positions.push(position);
            }
        }
        for (entry, label) in missing.into_iter().zip(oracle.labels(&positions, moves)?) {
            let Some(label) = label else { return Ok(None) };
            table[entry] = Some(label);
        }
        // Any label will do where there is no position.
        let outputs = table.into_iter().map(|label| label.map_or(0, Label::output)).collect();
        Ok(Some(Self { periods, outputs }))
    }

    pub(crate) fn automaton(&self, space: &Space) -> Result<Automaton, Stop> {
        // This follows `entry_of`, for all positions at once.
        let mut entry = space.constant(0);
        for &(coordinate, period) in &self.periods {
            let class = class_automaton(space, coordinate as Track, period)?;
            entry = space.combine(&entry, &class, |entry, class| entry * classes(period) as i64 + class)?;
        }
        space.map(&entry, |entry| self.outputs[entry as usize])
    }
}

/// The automaton that outputs the class of the number on `track`.
fn class_automaton(space: &Space, track: Track, period: Period) -> Result<Automaton, Stop> {
    let modulus = period.period as i64;
    let preperiod = period.preperiod as i64;
    let phase = space.residue(&[(track, 1)], (-preperiod).rem_euclid(modulus), modulus)?;
    let mut class = space.map(&phase, |phase| preperiod + phase)?;
    for early in 0..preperiod {
        let is_early = space.number(track, &(early as u64).into())?;
        class = space.combine(&class, &is_early, |class, is_early| if is_early == 1 { early } else { class })?;
    }
    Ok(class)
}

#[cfg(test)]
mod tests {
    use winward_structure::impartial::heap_at;

    use super::*;

    #[test]
    fn the_search_for_a_period_reports_its_limit() {
        let sample = |n: u64| Sample { position: heap_at(n), numbers: vec![n], label: Label::Grundy((n % 7).min(1)) };
        let samples: Vec<Sample> = (0..100).map(sample).collect();
        let search = |budget: Budget| period_along(&samples, |sample| sample.label, &[0], 0, &budget);
        assert_eq!(search(Budget::unlimited()), Ok(Some(Period { period: 7, preperiod: 0 })));
        assert_eq!(search(Budget::unlimited().with_work(3)), Err(Limit::Work));
    }
}
