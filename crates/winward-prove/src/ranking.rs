//! Guesses a ranking that every move lowers, from sampled moves.

use std::collections::BTreeSet;
use std::ops::ControlFlow;

use winward_lang::{Error, Position};

use crate::samples::Oracle;

/// By how much each coordinate falls in a move.
pub(crate) type Drops = BTreeSet<Vec<i64>>;

/// Adds the drops of the first moves of `position`.
pub(crate) fn observe(oracle: &Oracle<'_>, position: &Position, drops: &mut Drops) -> Result<(), Error> {
    const MOST_MOVES: usize = 2000;
    let before = oracle.coordinates.of(position);
    let mut seen = 0;
    if oracle.interpreter.written_ending(position)?.is_some() {
        return Ok(());
    }
    oracle.interpreter.each_move(position, |next| {
        let drop = before
            .iter()
            .zip(oracle.coordinates.of(&next.position))
            .map(|(&old, new)| (old as i64).saturating_sub(new as i64).clamp(-1 << 30, 1 << 30));
        drops.insert(drop.collect());
        seen += 1;
        if seen < MOST_MOVES { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    })
}

fn weigh(weights: &[i32], drop: &[i64]) -> i64 {
    weights.iter().zip(drop).map(|(&weight, drop)| i64::from(weight) * drop).sum()
}

/// Weighted sums, of which each move lowers the first that it changes. Plain ones are tried first.
pub(crate) fn fit(oracle: &Oracle<'_>, drops: &Drops) -> Option<Vec<Vec<i32>>> {
    let owners = &oracle.coordinates.owners;
    let bounds = &oracle.coordinates.bounds;
    let weights = |weight: &dyn Fn(usize) -> i32| (0..bounds.len()).map(weight).collect::<Vec<_>>();
    let mut plain = vec![weights(&|at| bounds[at].is_none().into())];
    for state in 0..oracle.instance.domains().len() {
        let first = owners.iter().position(|&owner| owner == state).unwrap_or(0);
        plain.push(weights(&|at| (owners.get(at) == Some(&state)).into()));
        plain.push(weights(&|at| if owners.get(at) == Some(&state) { (at - first + 1) as i32 } else { 0 }));
    }
    for (own, bound) in bounds.iter().enumerate() {
        plain.extend(
            [1, -1]
                .into_iter()
                .take(1 + usize::from(bound.is_some()))
                .map(|sign| weights(&|at| sign * i32::from(at == own))),
        );
    }
    let mut open: Vec<&Vec<i64>> = drops.iter().collect();
    let mut ranking = Vec::new();
    while !open.is_empty() {
        let lowered = |weights: &Vec<i32>| {
            open.iter().try_fold(0, |count, drop| {
                (weigh(weights, drop) >= 0).then(|| count + usize::from(weigh(weights, drop) > 0))
            })
        };
        let best = plain
            .iter()
            .rev()
            .filter_map(|weights| Some((lowered(weights).filter(|&count| count > 0)?, weights)))
            .max_by_key(|(count, _)| *count);
        let next = best.map(|(_, weights)| weights.clone()).or_else(|| separating(&open, bounds))?;
        open.retain(|drop| weigh(&next, drop) == 0);
        ranking.push(next);
    }
    Some(ranking)
}

/// One weighted sum that every move lowers, by the perceptron rule.
fn separating(drops: &[&Vec<i64>], bounds: &[Option<u64>]) -> Option<Vec<i32>> {
    let mut weights = vec![0i32; bounds.len()];
    for _ in 0..2000 {
        let Some(drop) = drops
            .iter()
            .filter(|drop| weigh(&weights, drop) <= 0)
            .min_by_key(|drop| drop.iter().map(|step| step.abs()).sum::<i64>())
        else {
            return Some(weights);
        };
        for ((weight, step), bound) in weights.iter_mut().zip(*drop).zip(bounds) {
            *weight = (i64::from(*weight) + step).clamp(if bound.is_some() { -999 } else { 0 }, 999) as i32;
        }
    }
    None
}
