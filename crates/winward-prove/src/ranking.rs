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

use winward_lang::{Error, Position};

use crate::samples::Oracle;

/// The moves that are looked at from one position, which may have as many as its numbers are large.
const MOST_MOVES: usize = 2000;
/// A larger drop counts as this, so that weighted sums cannot overflow.
const LARGEST_DROP: i64 = 1 << 30;
/// The perceptron rule never ends where no sum will do.
const MOST_CORRECTIONS: usize = 2000;
/// The automaton of a weighted sum grows with its weights.
const LARGEST_WEIGHT: i64 = 999;

/// A weight for each coordinate.
type Weights = Vec<i32>;
pub(crate) type Ranking = Vec<Weights>;
/// For each move that has been seen, by how much each coordinate falls.
pub(crate) type Drops = BTreeSet<Vec<i64>>;

/// Adds the drops of the first moves of `position`.
pub(crate) fn observe(oracle: &Oracle<'_>, position: &Position, drops: &mut Drops) -> Result<(), Error> {
    if oracle.interpreter.written_ending(position)?.is_some() {
        return Ok(());
    }
    let before = oracle.coordinates.of(position);
    let fall = |(&old, new): (&u64, u64)| (old as i64).saturating_sub(new as i64).clamp(-LARGEST_DROP, LARGEST_DROP);
    let mut seen = 0;
    oracle.interpreter.each_move(position, |next| {
        let after = oracle.coordinates.of(&next.position);
        drops.insert(before.iter().zip(after).map(fall).collect());
        seen += 1;
        if seen < MOST_MOVES { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    })
}

/// Weighted sums, of which each of `drops` lowers the first that it changes.
pub(crate) fn fit(oracle: &Oracle<'_>, drops: &Drops) -> Option<Ranking> {
    let plain = plain_sums(oracle);
    let mut remaining: Vec<&[i64]> = drops.iter().map(Vec::as_slice).collect();
    let mut ranking = Vec::new();
    while !remaining.is_empty() {
        let weights = match most_lowered(&plain, &remaining) {
            Some(weights) => weights.clone(),
            None => lowered_by_all(&remaining, &oracle.coordinates.bounds)?,
        };
        remaining.retain(|drop| weigh(&weights, drop) == 0);
        ranking.push(weights);
    }
    Some(ranking)
}

/// By how much a move lowers a weighted sum.
fn weigh(weights: &[i32], drop: &[i64]) -> i64 {
    weights.iter().zip(drop).map(|(&weight, drop)| i64::from(weight) * drop).sum()
}

/// The sums that are easy to say, the simplest first.
fn plain_sums(oracle: &Oracle<'_>) -> Vec<Weights> {
    let owners = &oracle.coordinates.owners;
    let bounds = &oracle.coordinates.bounds;
    let zeros = vec![0; bounds.len()];
    let all_unbounded = bounds.iter().map(|bound| i32::from(bound.is_none())).collect();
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
    for (coordinate, bound) in bounds.iter().enumerate() {
        let mut alone = zeros.clone();
        alone[coordinate] = 1;
        sums.push(alone.clone());
        // A bounded coordinate cannot rise for ever either.
        if bound.is_some() {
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
fn lowered_by_all(drops: &[&[i64]], bounds: &[Option<u64>]) -> Option<Weights> {
    let mut weights = vec![0; bounds.len()];
    for _ in 0..MOST_CORRECTIONS {
        let failing = drops.iter().filter(|drop| weigh(&weights, drop) <= 0);
        // The smallest correction keeps the weights small.
        let smallest = failing.min_by_key(|drop| drop.iter().map(|fall| fall.abs()).sum::<i64>());
        let Some(drop) = smallest else { return Some(weights) };
        for (coordinate, weight) in weights.iter_mut().enumerate() {
            let least = if bounds[coordinate].is_some() { -LARGEST_WEIGHT } else { 0 };
            *weight = (i64::from(*weight) + drop[coordinate]).clamp(least, LARGEST_WEIGHT) as i32;
        }
    }
    None
}
