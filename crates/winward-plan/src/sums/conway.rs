//! Answers from Conway's values. Left wins a sum by moving first unless its value is at most zero.

use std::sync::Arc;

use num_traits::ToPrimitive;
use rustc_hash::FxHashMap;
use winward_answer::{Answer, Assessment, Engine, Evidence, Ground, Move, MovesWanted, Part, Position, Wanted, Worth};
use winward_core::{Budget, Lease, Limit, Outcome, Player};
use winward_lang::{Diagnostic, Instance};
use winward_values::{Calculator, Class, Form, Simple, Value};

use crate::planner::{Finding, plan};
use crate::question::{Question, Summands};
use crate::reading::with_moves_of_a_sum;
use crate::values::{HowMany, MOST_LISTED, Values, moves_to};
use crate::{Error, Options, solve};

/// A part with a greater Grundy value may have too many moves to go through. So many of the values that it can reach are tried first.
const MOST_TARGETS: u64 = 64;

/// The values of one partisan game's positions.
pub(crate) trait Forms: Send {
    /// The value of a position that can be reached from those that the method was given.
    fn value(&mut self, part: &Part) -> Result<Value, Error>;

    /// What the values rest on.
    fn evidence(&self) -> Evidence;
}

impl Finding for Box<dyn Forms> {
    fn limit(&self) -> Option<Limit> {
        None
    }

    fn extent(&self) -> usize {
        1
    }
}

/// The error for a question that needs values where there are none.
pub(crate) fn no_value(reason: &str) -> Diagnostic {
    let help = "a game has one, and can be added to others, if only being stuck ends it, and play ends even when a player moves twice running";
    Diagnostic::new(format!("there is no value: {reason}")).with_help(help)
}

/// Where one game's values come from.
pub(super) enum Source<'a> {
    /// It was written as a value.
    Written,
    Impartial(Box<dyn Values + 'a>),
    Partisan(Box<dyn Forms>),
}

impl<'a> Source<'a> {
    /// It fails if some of `summands` has no value.
    pub(super) fn new(summands: &Summands<'a, '_>, options: &Options) -> Result<Self, Error> {
        let rules = summands.game.rules();
        if summands.parts.iter().all(|part| written_value(part).is_some()) {
            return Ok(Self::Written);
        } else if rules.is_impartial() {
            return solve::values(summands, options).map(Self::Impartial);
        }
        let forms = plan(options, summands.parts[0].size(), |method, run| {
            let mut forms = method.forms(summands, run)?;
            summands.parts.iter().rev().try_for_each(|part| forms.value(part).map(drop))?;
            Ok(forms)
        });
        forms.map(Self::Partisan)
    }

    fn value(&mut self, part: &Part) -> Result<Value, Error> {
        match self {
            Self::Written => Ok(written_value(part).ok_or(Limit::Size)?),
            Self::Impartial(values) => Ok(Simple::nimber(values.value(part)?.to_u64().ok_or(Limit::Size)?).into()),
            Self::Partisan(forms) => forms.value(part),
        }
    }

    fn evidence(&self, part: &Part) -> Evidence {
        match self {
            Self::Written => Evidence::new(Ground::Search, Engine::Values),
            Self::Impartial(values) => values.evidence(part),
            Self::Partisan(forms) => forms.evidence(),
        }
    }
}

fn written_value(part: &Part) -> Option<Value> {
    part.rules().value_at(part.plain()?.start())
}

/// The answers in normal play, each with its value if that is wanted.
pub(super) fn answers(question: &Question<'_>, options: &Options) -> Result<Vec<Answer>, Error> {
    let budget = &options.budget;
    let sources = question
        .by_game()
        .iter()
        .map(|own| Ok((own.game, Source::new(own, options)?)))
        .collect::<Result<_, Error>>()?;
    Calculator::alone(budget, |calculator| {
        let mut sum = Sum { sources, calculator, assessments: FxHashMap::default(), lease: budget.lease(0)?, budget };
        question.answer_each(budget, |position| sum.answer(position, question.wanted))
    })
}

struct Sum<'a, 'store> {
    sources: Vec<(&'a Instance, Source<'a>)>,
    calculator: &'a mut Calculator<'store>,
    assessments: FxHashMap<Form, Arc<Assessment>>,
    /// For those.
    lease: Lease,
    budget: &'a Budget,
}

impl<'a> Sum<'a, '_> {
    fn source(&mut self, part: &Part) -> &mut Source<'a> {
        let own = self.sources.iter_mut().find(|(game, _)| game.is_same_game(part.game()));
        &mut own.expect("play stays within its games").1
    }

    /// The value of each part. Those that `earlier` has too, with these values, need no work.
    fn forms(&mut self, position: &Position, earlier: &[(&Part, Form)]) -> Result<Vec<Form>, Error> {
        let form = |part: &Part| {
            let is_it = |other: &Part| {
                other.game().is_same_game(part.game())
                    && other.plain().zip(part.plain()).is_some_and(|(a, b)| a.start().state == b.start().state)
            };
            if let Some(&(_, form)) = earlier.iter().find(|(other, _)| is_it(other)) {
                return Ok(form);
            }
            let value = self.source(part).value(part)?;
            Ok(self.calculator.import(&value)?)
        };
        position.parts().iter().map(form).collect()
    }

    fn outcome(&mut self, forms: &[Form], mover: Player) -> Result<Outcome, Limit> {
        Ok(Class::of(self.calculator.sign_of_sum(forms)?).outcome(mover))
    }

    fn answer(&mut self, position: &Position, wanted: Wanted) -> Result<Answer, Error> {
        let forms = self.forms(position, &[])?;
        let evidence = position.parts().iter().map(|part| self.source(part).evidence(part)).reduce(Evidence::beside);
        let mut evidence = evidence.expect("a position has a part");
        if self.sources.len() > 1 {
            evidence.engine = Engine::Values;
        }
        let mut answer = Answer::new(self.outcome(&forms, position.mover())?, evidence);
        if wanted.moves > MovesWanted::Nothing && answer.outcome() == Some(Outcome::Win) {
            answer.best_move = self.move_in_a_large_nimber(position, &forms)?;
        }
        match wanted.theory.map(|_| self.assessment(&forms)).transpose() {
            Ok(assessment) => answer.assessment = assessment,
            Err(limit) => return Ok(Answer { limit: Some(limit), ..answer }),
        }
        let is_vast = |&form: &Form| self.calculator.as_simple(form).is_some_and(|own| own.nimber > MOST_LISTED);
        if wanted.moves == MovesWanted::Each && forms.iter().any(is_vast) {
            return Ok(Answer { limit: Some(Limit::Size), ..answer });
        }
        let known: Vec<(&Part, Form)> = position.parts().iter().zip(forms).collect();
        with_moves_of_a_sum(position, wanted.moves, answer, self.budget, |next| {
            let forms = self.forms(next, &known)?;
            Ok(Worth::from(self.outcome(&forms, next.mover())?))
        })
    }

    fn assessment(&mut self, forms: &[Form]) -> Result<Arc<Assessment>, Limit> {
        let total = self.calculator.sum(forms)?;
        if !self.assessments.contains_key(&total) {
            let appraisal = self.calculator.appraise(total)?;
            self.lease.resize(self.lease.bytes() + 1024 + appraisal.value.bytes() + appraisal.written.text.len())?;
            self.assessments.insert(total, Arc::new(Assessment::Value(Box::new(appraisal))));
        }
        Ok(Arc::clone(&self.assessments[&total]))
    }

    /// A winning move that brings an impartial part near the other nimbers, or else one in another part. All nimbers that are far
    /// from those play alike, so nothing is lost by that.
    fn move_in_a_large_nimber(&mut self, position: &Position, forms: &[Form]) -> Result<Option<Move>, Error> {
        let nimbers: Vec<u64> =
            forms.iter().map(|&form| self.calculator.as_simple(form).map_or(0, |own| own.nimber)).collect();
        let total = nimbers.iter().fold(0, |total, own| total ^ own);
        let (budget, opponent) = (self.budget, position.mover().other());
        let is_large = |index: usize| nimbers[index] > MOST_TARGETS;
        for (index, part) in position.parts().iter().enumerate().filter(|(index, _)| is_large(*index)) {
            for target in
                (0..MOST_TARGETS).map(|near| total ^ nimbers[index] ^ near).filter(|&own| own < nimbers[index])
            {
                let left =
                    [&forms[..index], &[self.calculator.simple(Simple::nimber(target))?], &forms[index + 1..]].concat();
                if self.outcome(&left, opponent)? == Outcome::Lose
                    && let Source::Impartial(values) = self.source(part)
                {
                    let chosen =
                        moves_to(&mut **values, part, &target.into(), HowMany::One, budget)?.into_iter().next();
                    return Ok(chosen.map(|chosen| position.move_in(index, chosen)));
                }
            }
        }
        if !(0..forms.len()).any(is_large) {
            return Ok(None);
        }
        for (index, part) in position.parts().iter().enumerate().filter(|(index, _)| !is_large(*index)) {
            for (made, alone) in Position::from(part.clone()).first_moves(usize::MAX, budget)? {
                let left = [&forms[..index], &self.forms(&alone, &[])?, &forms[index + 1..]].concat();
                if self.outcome(&left, opponent)? == Outcome::Lose {
                    return Ok(Some(position.move_in(index, made.chosen)));
                }
            }
        }
        Ok(None)
    }
}
