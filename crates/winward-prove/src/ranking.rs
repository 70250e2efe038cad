//! Guesses a ranking that every move lowers, from sampled moves.
//!
//! A ranking is a list of weighted sums of the coordinates, compared in dictionary order. It is built greedily: take a
//! sum that no remaining move raises and as many as possible lower, and set those moves aside. The moves that remain
//! leave every sum so far level, so later sums need only account for them.
//!
//! Plain sums are tried first, since a proof is read by people. Each costs a pass over the remaining moves.

use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::ops::ControlFlow;

use winward_core::{Label, Outcome};
use winward_lang::{Error, Position, Successor};
use winward_verify::endless_outcome;
use winward_verify::theorem::Ranking;

use crate::labelling::Labelling;
use crate::samples::Oracle;

/// The moves that are looked at from one position, which may have as many as its numbers are large.
const MOST_MOVES: usize = 2000;
const MOST_ANSWERED_MOVES: usize = 100;
/// A larger drop counts as this, so that weighted sums cannot overflow.
const LARGEST_DROP: i64 = 1 << 30;
/// The perceptron rule never ends where no sum will do.
const MOST_CORRECTIONS: usize = 2000;
/// The automaton of a weighted sum grows with its weights.
const LARGEST_WEIGHT: i64 = 999;

/// A weight for each coordinate.
type Weights = Vec<i32>;
/// For each move that has been seen, by how much each coordinate falls.
pub(crate) type Drops = BTreeSet<Vec<i64>>;

/// The first moves of `position`.
pub(crate) fn first_moves(oracle: &Oracle<'_>, position: &Position) -> Result<Vec<Successor>, Error> {
    let mut moves = Vec::new();
    if oracle.interpreter.written_ending(position)?.is_none() {
        oracle.interpreter.each_move(position, |next| {
            moves.push(next);
            if moves.len() < MOST_MOVES { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        })?;
    }
    Ok(moves)
}

fn drop_between(oracle: &Oracle<'_>, before: &Position, after: &Position) -> Vec<i64> {
    let fall = |(old, new): (u64, u64)| (old as i64).saturating_sub(new as i64).clamp(-LARGEST_DROP, LARGEST_DROP);
    oracle.coordinates.of(before).into_iter().zip(oracle.coordinates.of(after)).map(fall).collect()
}

/// Adds the drops of the first moves of `position`, to each part that they leave.
pub(crate) fn observe(oracle: &Oracle<'_>, position: &Position, drops: &mut Drops) -> Result<(), Error> {
    for next in first_moves(oracle, position)? {
        drops
            .extend(next.further_parts.iter().chain([&next.position]).map(|part| drop_between(oracle, position, part)));
    }
    Ok(())
}

/// The same where `labelling` gives the mover less than endless play would: for each of his moves that keeps the label,
/// together with the answer that keeps it and leaves the least.
pub(crate) fn observe_forcing(
    oracle: &Oracle<'_>,
    labelling: &Labelling,
    position: &Position,
    drops: &mut Drops,
) -> Result<(), Error> {
    let endless = endless_outcome(oracle.instance.rules(), position.mover);
    let Some(outcome) = labelling.at(oracle, position).map(Label::outcome).filter(|&own| own < endless) else {
        return Ok(());
    };
    let keeping = |position: &Position, outcome: Outcome| {
        let moves = first_moves(oracle, position)?.into_iter();
        Ok::<Vec<_>, Error>(moves.filter(|next| labelling.outcome_of(oracle, next) == Some(outcome)).collect())
    };
    for next in keeping(position, outcome)?.iter().take(MOST_ANSWERED_MOVES) {
        let answers = keeping(&next.position, outcome.flipped())?;
        drops.extend(
            answers
                .iter()
                .map(|answer| drop_between(oracle, position, &answer.position))
                .max_by_key(|drop| drop.iter().sum::<i64>()),
        );
    }
    Ok(())
}

/// Weighted sums, of which each of `drops` lowers the first that it changes. Only a bounded coordinate may have a negative
/// weight.
pub(crate) fn fit(oracle: &Oracle<'_>, drops: &Drops, allows_cycles: bool) -> Option<Ranking> {
    let is_bounded: Vec<bool> = oracle.coordinates.bounds.iter().map(Option::is_some).collect();
    Some(Ranking { sums: fit_sums(oracle, drops, &is_bounded)?, allows_cycles })
}

/// The same for a game that counts up to a target, where any weight may be negative. The target may be a number that no
/// move changes, so those get ever more weight in the later rankings.
pub(crate) fn fit_rising(oracle: &Oracle<'_>, drops: &Drops) -> Vec<Ranking> {
    let sums = fit_sums(oracle, drops, &vec![true; oracle.coordinates.bounds.len()]);
    let lifted = |lift: i32| {
        let mut sums = sums.clone()?;
        for (weight, &state) in sums.iter_mut().flat_map(|weights| weights.iter_mut().zip(&oracle.coordinates.owners)) {
            *weight += if oracle.instance.rules().assigns_to(state) { 0 } else { lift };
        }
        Some(Ranking { sums, allows_cycles: false })
    };
    [0, 1, 4].into_iter().filter_map(lifted).collect()
}

fn fit_sums(oracle: &Oracle<'_>, drops: &Drops, may_rise: &[bool]) -> Option<Vec<Weights>> {
    let plain = plain_sums(oracle, may_rise);
    let mut remaining: Vec<&[i64]> = drops.iter().map(Vec::as_slice).collect();
    let mut sums = Vec::new();
    while !remaining.is_empty() {
        let weights = match most_lowered(&plain, &remaining) {
            Some(weights) => weights.clone(),
            None => lowered_by_all(&remaining, may_rise)?,
        };
        remaining.retain(|drop| weigh(&weights, drop) == 0);
        sums.push(weights);
    }
    Some(sums)
}

/// By how much a move lowers a weighted sum.
fn weigh(weights: &[i32], drop: &[i64]) -> i64 {
    weights.iter().zip(drop).map(|(&weight, drop)| i64::from(weight) * drop).sum()
}

/// The sums that are easy to say, the simplest first.
fn plain_sums(oracle: &Oracle<'_>, may_rise: &[bool]) -> Vec<Weights> {
    let owners = &oracle.coordinates.owners;
    let bounds = &oracle.coordinates.bounds;
    let zeros = vec![0; bounds.len()];
    let changes = |own: usize| owners.get(own).is_some_and(|&state| oracle.instance.rules().assigns_to(state));
    let all_unbounded = (0..bounds.len()).map(|own| i32::from(bounds[own].is_none() && changes(own))).collect();
    let mut sums = vec![all_unbounded];
    for state in 0..oracle.instance.domains().len() {
        let mut total = zeros.clone();
        // This one falls when something moves towards the front of a list.
        let mut by_place = zeros.clone();
        let own_coordinates = (0..owners.len()).filter(|&coordinate| owners[coordinate] == state);
        for (place, coordinate) in (1..).zip(own_coordinates) {
            total[coordinate] = 1;
            by_place[coordinate] = place;
        }
        sums.extend([total, by_place]);
    }
    for (coordinate, &may_rise) in may_rise.iter().enumerate() {
        let mut alone = zeros.clone();
        alone[coordinate] = 1;
        sums.push(alone.clone());
        if may_rise {
            alone[coordinate] = -1;
            sums.push(alone);
        }
    }
    sums
}

/// The first of `sums` that the most of `drops` lower, among those that some lower and none raises.
fn most_lowered<'a>(sums: &'a [Weights], drops: &[&[i64]]) -> Option<&'a Weights> {
    let useful = sums.iter().filter_map(|weights| Some((weights, times_lowered(weights, drops)?)));
    let (weights, count) = useful.min_by_key(|&(_, count)| Reverse(count))?;
    (count > 0).then_some(weights)
}

/// How many of `drops` lower the sum, unless one raises it.
fn times_lowered(weights: &[i32], drops: &[&[i64]]) -> Option<usize> {
    let mut count = 0;
    for drop in drops {
        match weigh(weights, drop) {
            ..0 => return None,
            0 => {}
            1.. => count += 1,
        }
    }
    Some(count)
}

/// One weighted sum that every move lowers, by the perceptron rule: add a drop that does not lower it to the weights.
fn lowered_by_all(drops: &[&[i64]], may_rise: &[bool]) -> Option<Weights> {
    let mut weights = vec![0; may_rise.len()];
    for _ in 0..MOST_CORRECTIONS {
        let failing = drops.iter().filter(|drop| weigh(&weights, drop) <= 0);
        // The smallest correction keeps the weights small.
        let smallest = failing.min_by_key(|drop| drop.iter().map(|fall| fall.abs()).sum::<i64>());
        let Some(drop) = smallest else { return Some(weights) };
        for (coordinate, weight) in weights.iter_mut().enumerate() {
            let least = if may_rise[coordinate] { -LARGEST_WEIGHT } else { 0 };
            *weight = (i64::from(*weight) + drop[coordinate]).clamp(least, LARGEST_WEIGHT) as i32;
        }
    }
    None
}
