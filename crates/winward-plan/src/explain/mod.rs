//! Gathers the facts for an explanation: which argument suits the game, and the examples that go with it.
//!
//! A proof for all sizes comes first, then one about this position, and last the bare result of a computation. `general` has
//! the first kind, `values` those by Grundy values, `canonical` those by other values, and `listing` those that go through positions.

mod canonical;
mod general;
mod listing;
mod values;

use std::cell::OnceCell;

use winward_answer::proof::Proved;
use winward_answer::reasoning::{Reason, Reasoning};
use winward_answer::{Answer, Depth, Ground, Move, MovesWanted, Position, Theory, Wanted};
use winward_core::{Budget, Limit, Outcome};

use crate::{Error, Goal, Options, patience, solve};

/// Which argument is wanted.
#[derive(Clone, Debug)]
pub enum Approach {
    /// Whichever suits the game.
    Best,
    /// By the Grundy values of the options.
    Grundy,
    /// By the values of the options, or of the parts.
    Value,
    /// By a theorem for all sizes, if one is found.
    Theorem,
    /// From the end of the game, if it is small enough.
    Backwards,
    /// By the theorem about this family. For each state variable, it tells whether the user gave its start.
    Family(Goal, Vec<bool>),
}

/// Who wins `position`, and why. A limit is no error: it leaves the answer unknown, or cuts the steps short.
pub fn explain(position: &Position, approach: &Approach, options: &Options) -> Result<Reasoning, Error> {
    let mut answer =
        solve::answer(position, Wanted { argument: true, ..Wanted::moves(MovesWanted::OneIfNamed) }, options)?;
    let depth = solve::depth_for_progress(position, options);
    let is_searched = answer.evidence.as_ref().is_some_and(|evidence| matches!(evidence.ground, Ground::Search));
    if depth > Depth::Outcome && is_searched {
        answer.best_move = None;
    }
    // The examples are not what the user asked the planner for.
    let options = &Options { log: None, ..options.clone() };
    let mut explainer = Explainer { position, answer, depth, options, steps: Vec::new(), theorem: OnceCell::new() };
    let limit = match explainer.answer.worth.is_some().then(|| explainer.argue(approach)) {
        Some(Err(Error::Limit(limit))) => Some(limit),
        Some(Err(fault)) => return Err(fault),
        Some(Ok(())) | None => None,
    };
    let Explainer { mut answer, steps, .. } = explainer;
    solve::prove_hints(position, &mut answer, true, &patience::for_an_argument(&options.budget));
    Ok(Reasoning { answer, steps, limit })
}

struct Explainer<'a> {
    position: &'a Position,
    answer: Answer,
    /// How deep a position is solved for its best move.
    depth: Depth,
    options: &'a Options,
    steps: Vec<Reason>,
    /// The theorem about all positions, once it has been sought.
    theorem: OnceCell<Option<Proved>>,
}

impl Explainer<'_> {
    /// Adds the steps of the first argument that applies, from the most telling.
    fn argue(&mut self, approach: &Approach) -> Result<(), Error> {
        let is_done = match approach {
            Approach::Grundy => return self.by_mex(),
            Approach::Value => return self.by_values(Theory::Conway),
            Approach::Family(goal, is_set) => self.by_family(goal, is_set)?,
            _ if self.position.rules().is_for_points() => return self.by_margins(),
            Approach::Backwards => self.by_working_backwards()?,
            Approach::Theorem => self.by_digits(None)? || self.by_theorem(false)?,
            Approach::Best => false,
        };
        // Of two numbers, a formula says more than digits or stealing do.
        let has_two_numbers = self.position.cells().is_some_and(|cells| cells.len() == 2);
        let is_done = is_done
            || has_two_numbers && self.by_invariant_alone()?
            || self.by_digits(None)?
            || self.by_sum()?
            || self.by_argument()?;
        if is_done {
            Ok(())
        } else if self.position.single().is_none() && !self.position.is_misere() {
            self.by_parts()
        } else if self.by_theorem(true)? || self.by_working_backwards()? || self.by_cases()? {
            Ok(())
        } else {
            self.by_search()
        }
    }

    /// What `find` finds within its share of the time. The explanation can do without it.
    fn if_soon<T>(&self, find: impl FnOnce(&Budget) -> Result<Option<T>, Limit>) -> Result<Option<T>, Error> {
        find(&patience::for_an_argument(&self.options.budget))
            .or_else(|_| Ok(self.options.budget.check().map(|()| None)?))
    }

    /// Adds a proof that stands on its own. The move that it begins with, if any, replaces the one that the solver named.
    fn rest_on(&mut self, steps: impl IntoIterator<Item = Reason>, first_move: Option<Move>) {
        self.steps.extend(steps);
        if first_move.is_some() && self.answer.outcome() != Some(Outcome::Lose) {
            self.answer.best_move = first_move;
        }
        self.answer.evidence.iter_mut().for_each(|evidence| evidence.assumes.clear());
    }

    fn best_move(&self, position: &Position, depth: Depth) -> Result<Option<Move>, Error> {
        Ok(solve::answer_with_a_move(position, depth, self.options)?.best_move)
    }

    /// `position` after `made`, which the planner found and so is legal.
    fn after(&self, position: &Position, made: Option<&Move>) -> Result<Position, Error> {
        let Some(made) = made else { return Ok(position.clone()) };
        Ok(position.play(made, &self.options.budget)?.ok_or(Limit::Size)?)
    }

    /// A mirror, a pairing, two trees or stealing.
    fn by_argument(&mut self) -> Result<bool, Error> {
        let Some(evidence) = &self.answer.evidence else { return Ok(false) };
        let argument = winward_explain::illustrated(&evidence.ground, self.position, &self.options.budget)?;
        Ok(argument.map(|argument| self.steps.push(Reason::Board(Box::new(argument)))).is_some())
    }
}
