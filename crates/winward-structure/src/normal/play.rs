//! Plays the normal form at concrete positions, so that it can be held against the interpreter.

use fastrand::Rng;
use winward_core::{Outcome, Player, Points};
use winward_lang::tree::State;
use winward_lang::{Interpreter, List, Move, Position, Successor, Value};

use super::{Family, NormalForm, winner};
use crate::audit::{Reading, some_entry};
use crate::term::{Evaluator, Op, Term, as_numbers, with_type};

/// The steps of one answer, besides those for a few walks over the state.
const STEPS: u64 = 1 << 12;
const SUGGESTIONS_OF_A_FAMILY: usize = 2;
const MOST_FAMILIES_ASKED: usize = 8;

/// The normal form as a [`Reading`] of the rules.
pub(crate) struct Played<'a> {
    form: &'a NormalForm,
    interpreter: &'a Interpreter<'a>,
    evaluator: Evaluator<'a>,
    steps: u64,
}

impl<'a> Played<'a> {
    pub(crate) fn new(form: &'a NormalForm, interpreter: &'a Interpreter<'a>) -> Self {
        let steps = STEPS + 8 * interpreter.instance().start().state.iter().map(Value::size).sum::<u64>();
        Self { form, interpreter, evaluator: Evaluator::new(interpreter, steps), steps }
    }

    /// Looks for values of the further parameters that make `family` give a legal move with these choices.
    fn find(&mut self, family: &Family, choices: &[Value]) -> Option<bool> {
        let index = self.evaluator.parameters.len();
        let Some(list) = family.parameters.get(index) else {
            return Some(self.evaluator.values(&family.choices)? == choices && self.evaluator.holds(&family.legal)?);
        };
        let list = self.evaluator.list(list)?;
        let is_this = |choice: &Term| matches!(choice.op(), Op::Parameter(own, _) if *own == index);
        let forced = family.choices.iter().position(is_this).map(|place| &choices[place]);
        let candidates = match (forced, list.as_range()) {
            (Some(&Value::Int(number)), Some((first, last))) => List::range(number.max(first), number.min(last)),
            _ => list,
        };
        for candidate in candidates.iter() {
            self.evaluator.steps = self.evaluator.steps.checked_sub(1)?;
            if forced.is_none_or(|forced| *forced == candidate) {
                self.evaluator.parameters.push(candidate);
                if self.find(family, choices)? {
                    return Some(true);
                }
                self.evaluator.parameters.truncate(index);
            }
        }
        Some(false)
    }

    fn suggestion(&mut self, family: &Family, rng: &mut Rng) -> Option<Move> {
        self.evaluator.parameters.clear();
        self.evaluator.steps = self.steps;
        for list in &family.parameters {
            let entry = some_entry(&self.evaluator.list(list)?, rng)?;
            self.evaluator.parameters.push(entry);
        }
        Some(family.chosen(self.interpreter.instance().rules(), self.evaluator.values(&family.choices)?))
    }
}

impl Reading for Played<'_> {
    const NAME: &'static str = "normal form";

    fn go_to(&mut self, position: &Position) {
        self.evaluator.state.clone_from(&position.state);
        self.evaluator.mover = Some(position.mover);
    }

    fn is_valid(&mut self) -> Option<bool> {
        self.evaluator.steps = self.steps;
        self.evaluator.holds(&self.form.requirement.holds)
    }

    fn ending(&mut self, is_stuck: bool) -> Option<Option<Outcome>> {
        self.evaluator.steps = self.steps;
        self.evaluator.stuck = Some(is_stuck);
        let mut named = is_stuck.then_some(self.form.when_stuck);
        for ending in &self.form.endings {
            if self.evaluator.holds(&ending.condition)? {
                named = Some(ending.winner);
                break;
            }
        }
        let mover = self.evaluator.mover?;
        let outcome = |winner: Player| if winner == mover { Outcome::Win } else { Outcome::Lose };
        let misere = self.interpreter.instance().is_misere();
        Some(named.map(|named| winner(named, mover, misere).map_or(Outcome::Draw, outcome)))
    }

    fn suggest_moves(&mut self, rng: &mut Rng) -> Vec<Move> {
        // A family that only records an error has no choices to suggest.
        let rules = self.interpreter.instance().rules();
        let has_choices = |family: &&Family| {
            rules.moves.get(family.rule).is_some_and(|rule| rule.choices.len() == family.choices.len())
        };
        let families = rng.choose_multiple(self.form.families.iter().filter(has_choices), MOST_FAMILIES_ASKED);
        let asked = families.into_iter().flat_map(|family| [family; SUGGESTIONS_OF_A_FAMILY]);
        asked.filter_map(|family| self.suggestion(family, rng)).collect()
    }

    fn play(&mut self, chosen: &Move, before: &Position) -> Option<Option<Successor>> {
        self.evaluator.steps = self.steps;
        let choices: Vec<Value> = chosen.choices.iter().map(as_numbers).collect();
        for family in self.form.families.iter().filter(|family| family.rule == chosen.rule && !family.legal.is_false())
        {
            self.evaluator.parameters.clear();
            if family.legal.is_unknown() {
                return None;
            } else if !self.find(family, &choices)? {
                continue;
            }
            let again = self.evaluator.holds(&family.again)?;
            let typed = |(after, state): (&Term, &State)| {
                let (value, ty) = self.evaluator.as_stored(after)?;
                Some(if ty.boolean { value } else { with_type(value, state.ty) })
            };
            let state = family
                .after
                .iter()
                .zip(&self.interpreter.instance().rules().states)
                .map(typed)
                .collect::<Option<_>>()?;
            let position = Position { state, mover: if again { before.mover } else { before.mover.other() } };
            let gains = Points::default();
            return Some(Some(Successor { chosen: chosen.clone(), position, further_parts: Vec::new(), again, gains }));
        }
        Some(None)
    }
}
