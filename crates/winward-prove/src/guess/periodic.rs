//! The guess that the labels repeat along each coordinate.

use rustc_hash::FxHashMap;
use winward_automata::{Automaton, Space, Stop, Track};
use winward_core::heap::Period;
use winward_core::{Budget, Halt, Label, Limit};
use winward_structure::symbolic::Family;

use crate::samples::{Oracle, Sample};

const LARGEST_TABLE: usize = 1 << 15;

#[derive(Clone, PartialEq)]
pub(crate) struct Periodic {
    /// The free coordinates, and the period of each.
    pub(crate) periods: Vec<(usize, Period)>,
    /// The outputs for the positions within each preperiod and period, in dictionary order.
    pub(crate) outputs: Vec<i64>,
}

fn class(Period { period, preperiod }: Period, value: u64) -> usize {
    (value as usize).checked_sub(preperiod).map_or(value as usize, |beyond| preperiod + beyond % period)
}

/// The shortest repetition along coordinate `at` that the samples show and do not contradict. Each period costs up
/// to a pass over the samples.
pub(crate) fn period_along(
    samples: &[Sample],
    free: &[usize],
    at: usize,
    budget: &Budget,
) -> Result<Option<Period>, Limit> {
    let Some(place) = free.iter().position(|&own| own == at) else { return Ok(None) };
    let key = |sample: &Sample| free.iter().map(|&at| sample.numbers[at]).collect::<Vec<_>>();
    let mut falling: Vec<(Vec<u64>, Label)> = samples.iter().map(|sample| (key(sample), sample.label)).collect();
    let labels: FxHashMap<Vec<u64>, Label> = falling.iter().cloned().collect();
    falling.sort_by_key(|(numbers, _)| std::cmp::Reverse(numbers[place]));
    // On a line there are no neighbours to bear a period out, so it must show twice over.
    let reach = falling.first().map_or(0, |(numbers, _)| numbers[place] as usize);
    let mut room = if free.len() == 1 { reach / 2 } else { reach - reach / 8 }.min(LARGEST_TABLE);
    let mut best = None;
    let mut earlier = Vec::new();
    for period in 1.. {
        if period > room {
            break;
        }
        budget.check()?;
        let clash =
            falling.iter().take_while(|(numbers, _)| numbers[place] >= period as u64).find(|(numbers, label)| {
                earlier.clone_from(numbers);
                earlier[place] -= period as u64;
                labels.get(&earlier).is_some_and(|other| other != label)
            });
        let preperiod = clash.map_or(0, |(numbers, _)| numbers[place] as usize - period + 1);
        if preperiod + period <= room {
            (best, room) = (Some(Period { period, preperiod }), preperiod + period - 1);
        }
    }
    Ok(best)
}

impl Periodic {
    pub(crate) fn fit(
        oracle: &Oracle<'_>,
        family: &Family,
        samples: &[Sample],
        moves: u64,
    ) -> Result<Option<Self>, Halt> {
        let free = oracle.free(family);
        let mut periods = Vec::new();
        for &at in &free {
            let whole = oracle.coordinates.bounds[at]
                .filter(|&bound| bound < 256)
                .map(|bound| Period { period: 1, preperiod: bound as usize });
            let Some(period) = period_along(samples, &free, at, oracle.budget)?.or(whole) else { return Ok(None) };
            periods.push((at, period));
        }
        let sizes: Vec<usize> = periods.iter().map(|(_, period)| period.preperiod + period.period).collect();
        let Some(len) = sizes
            .iter()
            .try_fold(1usize, |len, &size| len.checked_mul(size))
            .filter(|&len| len <= LARGEST_TABLE.min(8 * samples.len()))
        else {
            return Ok(None);
        };
        let mut table = vec![None; len];
        for sample in samples {
            let index = periods
                .iter()
                .zip(&sizes)
                .fold(0, |index, (&(at, period), size)| index * size + class(period, sample.numbers[at]));
            if *table[index].get_or_insert(sample.label) != sample.label {
                return Ok(None);
            }
        }
        let mut missing = Vec::new();
        let mut positions = Vec::new();
        for index in (0..len).filter(|&index| table[index].is_none()) {
            let mut values: Vec<u64> = sizes
                .iter()
                .rev()
                .scan(index, |rest, size| Some((std::mem::replace(rest, *rest / size) % size) as u64))
                .collect();
            values.reverse();
            positions.extend(oracle.member(family, &free, &values)?.inspect(|_| missing.push(index)));
        }
        for (index, label) in missing.into_iter().zip(oracle.labels(&positions, moves)?) {
            let Some(label) = label else { return Ok(None) };
            table[index] = Some(label);
        }
        Ok(Some(Self { periods, outputs: table.into_iter().map(|label| label.map_or(0, Label::output)).collect() }))
    }

    pub(crate) fn automaton(&self, space: &Space) -> Result<Automaton, Stop> {
        let mut index = space.constant(0);
        for &(at, Period { period, preperiod }) in &self.periods {
            let track = at as Track;
            let period = period as i64;
            let preperiod = preperiod as i64;
            let mut class = space
                .map(&space.residue(&[(track, 1)], (-preperiod).rem_euclid(period), period)?, |residue| {
                    preperiod + residue
                })?;
            for value in 0..preperiod {
                class = space.combine(&class, &space.number(track, &(value as u64).into())?, |class, is_it| {
                    if is_it == 1 { value } else { class }
                })?;
            }
            index = space.combine(&index, &class, |index, class| index * (preperiod + period) + class)?;
        }
        space.map(&index, |index| self.outputs[index as usize])
    }
}

#[cfg(test)]
mod tests {
    use winward_structure::impartial::heap_at;

    use super::*;

    #[test]
    fn the_search_for_a_period_reports_its_limit() {
        let sample = |n: u64| Sample { position: heap_at(n), numbers: vec![n], label: Label::Grundy((n % 7).min(1)) };
        let samples: Vec<Sample> = (0..100).map(sample).collect();
        let search = |budget: Budget| period_along(&samples, &[0], 0, &budget);
        assert_eq!(search(Budget::unlimited()), Ok(Some(Period { period: 7, preperiod: 0 })));
        assert_eq!(search(Budget::unlimited().with_work(3)), Err(Limit::Work));
    }
}
