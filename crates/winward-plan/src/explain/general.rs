//! Explanations that hold for all sizes.

use winward_answer::proof::{Argument, Proof, Proved};
use winward_answer::reasoning::{Example, MOST_LISTED, Reason};
use winward_answer::{Depth, Position};
use winward_automata::Numeration;
use winward_automata::logic::Precision;
use winward_core::Limit;
use winward_explain::Known;
use winward_verify::Claim;
use winward_verify::claim::Values;

use super::Explainer;
use crate::{Error, Goal, patience, prove, solve};

/// No theorem is looked for about more numbers than these, or about more than the second many if all are bounded.
const MOST_NUMBERS: u64 = 10;
const MOST_BOUNDED_NUMBERS: u64 = 2;

fn claim_of(proved: &Proved) -> Option<&Values> {
    let claim = match &proved.argument {
        Argument::Theorem(theorem, ..) => theorem.claim(),
        Argument::Listing(listing) => listing.claim(),
        Argument::AnyLength(theorem) => theorem.claim(),
        Argument::EverySize(theorem) => theorem.claim(),
        Argument::Period(_) => return None,
    };
    if let Claim::Values(values) = claim { Some(values) } else { None }
}

impl Explainer<'_> {
    /// By binary columns or by the smallest part. `lose` is a formula that was proved for the game, if any was.
    pub(super) fn by_digits(&mut self, lose: Option<&str>) -> Result<bool, Error> {
        let winning = |at: &Position| match self.best_move(at, Depth::Outcome) {
            Err(Error::Limit(limit)) => Err(limit),
            other => other.map_err(|_| Limit::Size),
        };
        if let Some(columns) =
            self.if_soon(|budget| winward_explain::by_columns(self.position, lose, &winning, budget))?
        {
            let first_move = columns.line.first().map(|(played, _)| played.made.clone());
            self.rest_on([Reason::Columns(Box::new(columns))], first_move);
        } else if lose.is_none()
            && let Some(parts) = self.if_soon(|budget| winward_explain::by_parts(self.position, budget))?
        {
            let first_move = parts.line.first().map(|(played, ..)| played.made.clone());
            self.rest_on([Reason::Parts(Box::new(parts))], first_move);
        } else {
            return Ok(false);
        }
        Ok(true)
    }

    /// The theorem about all positions of this game, if it has few numbers and one is found soon. It is sought only once.
    fn theorem(&self) -> Result<Option<&Proved>, Error> {
        if let Some(known) = self.theorem.get() {
            return Ok(known.as_ref());
        }
        let Some(part) = self.position.single().filter(|part| part.size() <= 2 * MOST_NUMBERS) else { return Ok(None) };
        let (game, rules) = (part.game(), part.rules());
        let is_unbounded = game.domains().iter().any(|domain| domain.greatest().is_none());
        let numbers: usize = game.start().state.iter().map(|value| value.leaves().len()).sum();
        if numbers as u64 > if is_unbounded { MOST_NUMBERS } else { MOST_BOUNDED_NUMBERS } {
            return Ok(None);
        }
        // What no move changes is kept as it is.
        let changing = rules.states.iter().zip(0..).filter(|(_, index)| rules.assigns_to(*index));
        let free: Vec<String> = changing.map(|(state, _)| state.name.clone()).collect();
        let goal = Goal { free: if free.len() < rules.states.len() { free } else { Vec::new() }, ..Goal::default() };
        let options = self.options.within(patience::for_an_argument(&self.options.budget));
        // An error at some position that this one never leads to is not the user's concern.
        let found = match prove(game, vec![true; rules.states.len()], &goal, &options) {
            Ok(Proof::Proved(proved)) => Some(*proved),
            _ => self.options.budget.check().map(|()| None)?,
        };
        Ok(self.theorem.get_or_init(|| found).as_ref())
    }

    fn by_invariant(&mut self, proved: &Proved) -> Result<bool, Error> {
        let Some(claim) = claim_of(proved) else { return Ok(false) };
        let game = &proved.game;
        let known = match &proved.argument {
            Argument::Theorem(own, ..) => {
                Known { game, claim, reply: &own.reply, numeration: own.numeration, precision: own.precision }
            }
            Argument::Listing(_) => {
                Known { game, claim, reply: &[], numeration: Numeration::Base(2), precision: Precision::default() }
            }
            _ => return Ok(false),
        };
        let Some(invariant) = self.if_soon(|budget| winward_explain::by_invariant(known, self.position, budget))?
        else {
            return Ok(false);
        };
        let first_move = invariant.here.as_ref().and_then(|here| here.answer.as_ref()).map(|(made, _)| made.clone());
        self.rest_on([Reason::Invariant(Box::new(invariant))], first_move);
        Ok(true)
    }

    /// By a theorem only if it has a proof by cases, and the game has none by its smallest part.
    pub(super) fn by_invariant_alone(&mut self) -> Result<bool, Error> {
        if self.position.is_misere()
            || self.if_soon(|budget| winward_explain::by_parts(self.position, budget))?.is_some()
        {
            return Ok(false);
        }
        self.theorem()?.cloned().map_or(Ok(false), |proved| self.by_invariant(&proved))
    }

    /// By the theorem about all positions. Where no proof of it for people is found, and `prefers_a_proof`, one about this
    /// position alone goes before it.
    pub(super) fn by_theorem(&mut self, prefers_a_proof: bool) -> Result<bool, Error> {
        let Some(proved) = self.theorem()?.cloned() else { return Ok(false) };
        let Some(claim) = claim_of(&proved) else { return Ok(false) };
        if self.by_invariant(&proved)? || claim.lose.is_some() && self.by_digits(claim.lose.as_deref())? {
            return Ok(true);
        }
        let has_a_proof = prefers_a_proof && self.by_working_backwards()?;
        if claim.lose.is_none() && (has_a_proof || matches!(proved.argument, Argument::Listing(_))) {
            return Ok(has_a_proof);
        }
        self.rest_on([Reason::Theorem(claim.clone())], None);
        if !has_a_proof {
            self.add_examples()?;
        }
        Ok(true)
    }

    /// By the theorem about a family. Returns whether that is all there is to say.
    pub(super) fn by_family(&mut self, goal: &Goal, is_set: &[bool]) -> Result<bool, Error> {
        let part =
            self.position.single().ok_or_else(|| Error::input("a theorem is about one game that does not split"))?;
        let options = self.options.within(patience::for_a_family(&self.options.budget));
        let proved = match prove(part.game(), is_set.to_vec(), goal, &options)? {
            Proof::Proved(proved) => proved,
            Proof::Unknown(setback, _) => {
                self.steps.push(Reason::NoTheorem(setback));
                return Ok(false);
            }
            Proof::Refuted(_) => return Err(Error::input("the claim is false; `prove` shows where")),
        };
        if self.by_invariant(&proved)? {
            return Ok(true);
        }
        let claim = claim_of(&proved).ok_or(Limit::Size)?.clone();
        self.steps.push(match &proved.argument {
            Argument::EverySize(theorem) => Reason::EverySize(claim, theorem.reasons.clone()),
            _ => Reason::Theorem(claim),
        });
        Ok(false)
    }

    /// The positions one move away show how the lost set is entered.
    fn add_examples(&mut self) -> Result<(), Error> {
        let example = |position: Position| {
            let answer = solve::answer_with_a_move(&position, self.depth, self.options)?;
            Ok(Example { outcome: answer.known_worth()?.outcome, best_move: answer.best_move, position })
        };
        let following = self.position.first_moves(MOST_LISTED / 3, &self.options.budget)?;
        let positions = [self.position.clone()].into_iter().chain(following.into_iter().map(|(_, next)| next));
        let examples: Vec<Example> = positions.map(example).collect::<Result<_, Error>>()?;
        self.answer.best_move.clone_from(&examples[0].best_move);
        self.steps.push(Reason::Examples(examples));
        Ok(())
    }
}
