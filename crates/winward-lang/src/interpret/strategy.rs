//! Following a declared strategy.

use super::machine::Evaluated;
use super::{Interpreter, Successor};
use crate::tree::{Strategy, StrategyRule, Trigger};
use crate::{Error, Move, Position};

/// What a strategy says to do.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Advice {
    /// Make this legal move.
    Play(Successor),
    /// Every legal move must do.
    Any,
    /// No rule applies and names a legal move.
    Nothing,
}

impl Interpreter<'_> {
    /// What `strategy` plays at `position`, which the move `last` led to.
    pub fn advice(&self, strategy: &Strategy, position: &Position, last: Option<&Move>) -> Result<Advice, Error> {
        for rule in &strategy.rules {
            match self.follow(rule, position, last).map_err(|error| self.located(*error, position))? {
                Advice::Nothing => {}
                advice => return Ok(advice),
            }
        }
        Ok(Advice::Nothing)
    }

    fn follow(&self, rule: &StrategyRule, position: &Position, last: Option<&Move>) -> Evaluated<Advice> {
        let mut machine = self.machine(position);
        let applies = match (&rule.trigger, last) {
            (Trigger::Always, _) | (Trigger::Opening, None) => true,
            (Trigger::After { rule, slots, condition }, Some(last)) if last.rule == *rule => {
                for (&slot, choice) in slots.iter().zip(&last.choices) {
                    *machine.local(slot) = choice.clone();
                }
                condition.as_ref().map_or(Ok(true), |condition| machine.holds(condition))?
            }
            _ => false,
        };
        let play = match &rule.play {
            _ if !applies => return Ok(Advice::Nothing),
            None => return Ok(Advice::Any),
            Some(play) => play,
        };
        let mut found = None;
        machine.each_binding(&play.clauses, &mut |machine| {
            found = self.try_move(position, &Move { rule: play.rule, choices: machine.values(&play.arguments)? })?;
            Ok(found.is_none())
        })?;
        Ok(found.map_or(Advice::Nothing, Advice::Play))
    }
}
