//! Play from one position whose numbers are beyond the interpreter.
//!
//! The rules are lowered with the position's numbers as constants. What is left to vary is the choices from long
//! ranges, and automata find those. Anything that they cannot tell for sure is [`Limit::Size`].

use std::collections::BTreeMap;
use std::ops::ControlFlow;

use num_bigint::BigUint;
use rustc_hash::FxHashSet;
use winward_automata::Stop;
use winward_automata::logic::{Compiler, Logic, Point};
use winward_core::{Budget, Limit, Outcome};
use winward_lang::{Error, Instance};

use super::large::compiler_for;
use super::{Branch, Lowering, Place, Wide, WideMove, WidePosition};

/// A move, and what it leaves.
pub struct WideSuccessor {
    /// The move.
    pub chosen: WideMove,
    /// One position, or the parts of a split.
    pub parts: Vec<WidePosition>,
    /// Whether the same player moves next.
    pub again: bool,
}

/// All that can happen at one position.
pub struct WidePlay {
    compiler: Compiler,
    ending: Option<Outcome>,
    /// There are none once play has ended.
    branches: Vec<Branch>,
    budget: Budget,
}

fn as_error(stop: Stop) -> Error {
    if let Stop::Limit(limit) = stop { limit.into() } else { Limit::Size.into() }
}

impl WidePlay {
    /// Lowers the rules of `game` at `position`, which must be valid.
    pub fn new(game: &Instance, position: &WidePosition, budget: &Budget) -> Result<Self, Error> {
        let mut logic = Logic::default();
        let mut lowering = Lowering::new(game, &mut logic, position.to_place(), budget);
        let mut expansion = lowering.expand().map_err(as_error)?;
        let fault = lowering.fault();
        let mut compiler = compiler_for(logic, budget).map_err(as_error)?;
        if compiler.example(fault).map_err(as_error)?.is_some() {
            return Err(Limit::Size.into());
        }
        let mut ending = None;
        for (outcome, ended) in Outcome::ALL.into_iter().zip(expansion.ended) {
            let has_ended = compiler.truth_at(ended, &mut Point::default());
            if has_ended.ok_or_else(|| untold(budget))? {
                ending = Some(outcome);
                expansion.branches.clear();
            }
        }
        Ok(Self { compiler, ending, branches: expansion.branches, budget: budget.clone() })
    }

    /// The outcome for the player to move, if play has ended.
    pub fn ending(&self) -> Option<Outcome> {
        self.ending
    }

    /// What `chosen` leaves, if it is legal.
    pub fn play(&mut self, chosen: &WideMove) -> Result<Option<WideSuccessor>, Error> {
        for branch in self.branches.iter().filter(|branch| branch.rule == chosen.rule) {
            let point = branch.point_for(chosen, &mut self.compiler, &Point::default());
            if let Some(point) = point.ok_or_else(|| untold(&self.budget))?
                && let Some(next) = successor(branch, point, &mut self.compiler).ok_or_else(|| untold(&self.budget))?
            {
                return Ok(Some(next));
            }
        }
        Ok(None)
    }

    /// Visits up to `most` moves, rule by rule. Returns whether that was all of them, or `visit` broke off.
    pub fn each_move(
        &mut self,
        most: usize,
        mut visit: impl FnMut(WideSuccessor) -> ControlFlow<()>,
    ) -> Result<bool, Error> {
        let mut seen = FxHashSet::default();
        for branch in &self.branches {
            let mut last = None;
            while let Some((values, next)) = next_move(branch, last.as_deref(), &mut self.compiler, &self.budget)? {
                if seen.len() == most {
                    return Ok(false);
                } else if seen.insert(next.chosen.clone()) && visit(next).is_break() {
                    return Ok(true);
                }
                last = Some(values);
            }
        }
        Ok(!self.compiler.has_approximated())
    }
}

/// Why a formula has no value at a point.
fn untold(budget: &Budget) -> Limit {
    budget.check().err().unwrap_or(Limit::Size)
}

/// The move of `branch` that follows the one whose variables have the values `last`, with the values of its own.
fn next_move(
    branch: &Branch,
    last: Option<&[BigUint]>,
    compiler: &mut Compiler,
    budget: &Budget,
) -> Result<Option<(Vec<BigUint>, WideSuccessor)>, Error> {
    budget.check()?;
    let point = |values: &[BigUint]| branch.vars.iter().copied().zip(values.iter().cloned()).collect::<Point>();
    // Most often the very next choice is legal, and trying it needs no automaton.
    if let Some((latest, earlier)) = last.and_then(<[BigUint]>::split_last) {
        let values = [earlier, &[latest + 1u8]].concat();
        if let Some(Some(next)) = successor(branch, point(&values), compiler) {
            return Ok(Some((values, next)));
        }
    }
    let Some(values) = branch.next_values(branch.legal, last, &BTreeMap::new(), compiler).map_err(as_error)? else {
        return Ok(None);
    };
    let next = successor(branch, point(&values), compiler).flatten().ok_or_else(|| untold(budget))?;
    Ok(Some((values, next)))
}

/// What the move of `branch` at `point` leaves. The inner option is empty if it is not legal, and the outer one if that
/// cannot be told.
fn successor(branch: &Branch, mut point: Point, compiler: &mut Compiler) -> Option<Option<WideSuccessor>> {
    if !compiler.truth_at(branch.legal, &mut point)? {
        return Some(None);
    }
    let chosen = branch.move_at(compiler, &mut point)?;
    let part = |place: &Place| {
        let state = place.state.iter().map(|value| Wide::of(&value.at(compiler, &mut point)?));
        Some(WidePosition { state: state.collect::<Option<_>>()?, mover: place.mover })
    };
    Some(Some(WideSuccessor {
        chosen,
        parts: branch.after.iter().map(part).collect::<Option<_>>()?,
        again: branch.again,
    }))
}
