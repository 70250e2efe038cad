//! Answers from Grundy values.
//!
//! By the theorem of Sprague and Grundy, a sum's value is the exclusive or of those of its parts, and it is lost just
//! when that is 0. A move wins if it changes its part's value by the exclusive or with the total.

use std::ops::ControlFlow;

use num_traits::{ToPrimitive, Zero};
use winward_answer::{
    Answer, Chosen, Engine, Evidence, JudgedMove, Move, MoveList, MovesWanted, Nimber, Part, Position, Wanted, Worth,
};
use winward_core::{Budget, Limit, Outcome};
use winward_lang::{Diagnostic, Instance};

use crate::Error;
use crate::planner::Finding;
use crate::question::Question;
use crate::reading::MoveLister;

/// The most moves that are listed one by one, where a method knows a way to the best ones without that.
pub(crate) const MOST_LISTED: u64 = 1 << 22;

/// How many of the moves to some value are wanted.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum HowMany {
    One,
    All,
}

/// The Grundy values of one game's positions, in normal play.
pub(crate) trait Values: Send {
    /// The value of a position that can be reached from those that the method was given.
    fn value(&mut self, part: &Part) -> Result<Nimber, Error>;

    /// What the value of `part`, which was found, rests on.
    fn evidence(&self, part: &Part) -> Evidence;

    /// Whether the values of `parts` add up to `target`. That may be cheaper to tell than what they add up to.
    fn add_up_to(&mut self, parts: &[Part], target: &Nimber) -> Result<bool, Error> {
        let mut total = Nimber::ZERO;
        for part in parts {
            total ^= self.value(part)?;
        }
        Ok(total == *target)
    }

    /// The moves from `part` that leave `target`, in order, if going through all of its moves would be too slow.
    fn shortcut(&mut self, _part: &Part, _target: &Nimber, _: HowMany) -> Result<Option<Vec<Chosen>>, Error> {
        Ok(None)
    }
}

impl Finding for Box<dyn Values + '_> {
    fn limit(&self) -> Option<Limit> {
        None
    }

    fn extent(&self) -> usize {
        1
    }
}

/// The moves from `part` that leave `target`, in order.
pub(crate) fn moves_to(
    values: &mut dyn Values,
    part: &Part,
    target: &Nimber,
    how_many: HowMany,
    budget: &Budget,
) -> Result<Vec<Chosen>, Error> {
    if let Some(moves) = values.shortcut(part, target, how_many)? {
        return Ok(moves);
    }
    let mut moves = Vec::new();
    part.each_move(budget, |chosen, left| {
        if values.add_up_to(&left.parts, target)? {
            moves.push(chosen);
        }
        let has_enough = how_many == HowMany::One && !moves.is_empty();
        Ok::<_, Error>(if has_enough { ControlFlow::Break(()) } else { ControlFlow::Continue(()) })
    })?;
    Ok(moves)
}

/// A [`Values::shortcut`] for a search in a game without `split`. It has met one move to `target` already, and refuting
/// those before that can cost as much again.
pub(crate) fn known_move(
    part: &Part,
    target: &Nimber,
    how_many: HowMany,
    budget: &Budget,
    mut is_known_to_have: impl FnMut(&winward_lang::Position, u64) -> Result<bool, Limit>,
) -> Result<Option<Vec<Chosen>>, Error> {
    let (Some(target), HowMany::One) = (target.to_u64(), how_many) else { return Ok(None) };
    let mut found = None;
    part.each_move(budget, |chosen, left| {
        found = is_known_to_have(left.parts[0].game().start(), target)?.then(|| vec![chosen]);
        Ok::<_, Error>(if found.is_some() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) })
    })?;
    Ok(found)
}

/// The error for a question that needs Grundy values where there are none.
pub(crate) fn no_values(reason: &str) -> Diagnostic {
    let help = "they exist only in normal play of an impartial game that always ends in a loss for the mover";
    Diagnostic::new(format!("there are no Grundy values: {reason}")).with_help(help)
}

/// The values of each game that some positions have a part in.
pub(crate) struct Sum<'a>(pub(crate) Vec<(&'a Instance, Box<dyn Values + 'a>)>);

impl Sum<'_> {
    /// The answer for each position. From the first that meets a limit, they are unknown.
    pub(crate) fn answers(&mut self, question: &Question<'_>, budget: &Budget) -> Result<Vec<Answer>, Error> {
        question.answer_each(budget, |position| self.answer(position, question.wanted, budget))
    }

    fn values_of(&mut self, part: &Part) -> &mut dyn Values {
        let own = self.0.iter_mut().find(|(game, _)| game.is_same_game(part.game()));
        &mut *own.expect("play stays within its games").1
    }

    fn answer(&mut self, position: &Position, wanted: Wanted, budget: &Budget) -> Result<Answer, Error> {
        let values: Vec<Nimber> = match position.parts() {
            // Alone, any part that is won plays like one of value 1: the winning moves are those to 0.
            [only] if !wanted.grundy => {
                vec![u8::from(!self.values_of(only).add_up_to(position.parts(), &Nimber::ZERO)?).into()]
            }
            parts => parts.iter().map(|part| self.values_of(part).value(part)).collect::<Result<_, _>>()?,
        };
        let total = values.iter().fold(Nimber::ZERO, |total, value| total ^ value);
        let worth = Worth { grundy: wanted.grundy.then(|| total.clone()), ..total.clone().into() };
        let answer = Answer::new(worth, self.evidence(position));

        if wanted.moves == MovesWanted::Nothing {
            return Ok(answer);
        }
        // One move comes first, since listing them all may use up the budget.
        let answer = match self.winning_move(position, &values, &total, budget) {
            Ok(best_move) => Answer { best_move, ..answer },
            Err(Error::Limit(limit)) => Answer { limit: (wanted.moves >= MovesWanted::One).then_some(limit), ..answer },
            Err(fault) => return Err(fault),
        };
        if wanted.moves < MovesWanted::Each {
            return Ok(answer);
        }
        match self.judge_moves(position, &values, &total, budget) {
            Ok(list) => Ok(Answer { limit: None, best_move: None, ..answer }.with_moves(list)),
            Err(Error::Limit(limit)) => Ok(Answer { limit: Some(limit), ..answer }),
            Err(fault) => Err(fault),
        }
    }

    /// A part can reach every value below its own, and unless the total is 0 some part can go down to make it so.
    fn winning_move(
        &mut self,
        position: &Position,
        values: &[Nimber],
        total: &Nimber,
        budget: &Budget,
    ) -> Result<Option<Move>, Error> {
        let Some(index) = values.iter().position(|value| value ^ total < *value) else { return Ok(None) };
        let part = &position.parts()[index];
        let moves = moves_to(self.values_of(part), part, &(&values[index] ^ total), HowMany::One, budget)?;
        Ok(moves.into_iter().next().map(|chosen| position.move_in(index, chosen)))
    }

    fn evidence(&mut self, position: &Position) -> Evidence {
        let each = position.parts().iter().map(|part| self.values_of(part).evidence(part));
        let mut evidence = each.reduce(Evidence::beside).expect("a position has a part");
        if self.0.len() > 1 {
            evidence.engine = Engine::SumOfValues;
        }
        evidence
    }

    fn judge_moves(
        &mut self,
        position: &Position,
        values: &[Nimber],
        total: &Nimber,
        budget: &Budget,
    ) -> Result<MoveList, Error> {
        let mut list = MoveLister::new(budget)?;
        let mut is_whole = true;
        for (index, (part, value)) in position.parts().iter().zip(values).enumerate() {
            let target = value ^ total;
            let values = self.values_of(part);
            if let Some(winning) = values.shortcut(part, &target, HowMany::All)? {
                is_whole = false;
                for chosen in winning {
                    list.push(JudgedMove::new(position.move_in(index, chosen), Outcome::Win))?;
                }
                continue;
            }
            part.each_move(budget, |chosen, left| {
                let wins = !total.is_zero() && values.add_up_to(&left.parts, &target)?;
                let outcome = if wins { Outcome::Win } else { Outcome::Lose };
                list.push(JudgedMove::new(position.move_in(index, chosen), outcome))?;
                Ok::<_, Error>(ControlFlow::Continue(()))
            })?;
        }
        Ok(list.finish(is_whole, budget)?)
    }
}
