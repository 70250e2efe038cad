//! A strategy as a table, which the checker plays against every reply.
//!
//! The search is depth first, and expands each position that the strategy can reach once. Every ending must be good
//! enough. A move back to a position on the present line closes a cycle, and then endless play must be good enough too.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use winward_core::{Budget, Outcome, Player};
use winward_lang::{Expansion, Interpreter, Position, Rules, Value};

use super::player;
use crate::claim::Guarantee;
use crate::subject::{endless_outcome, play};
use crate::{Argument, Claim, Game, Rejection, ensure, premise};

/// Estimates for the lease: a position in the table or on the stack, and each of its numbers.
const BYTES_FOR_A_POSITION: usize = 128;
const BYTES_FOR_A_NUMBER: usize = 16;

/// A move for each position that the strategy can reach with its player to move.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct StrategyTable {
    /// 1 or 2.
    pub player: u8,
    /// Whether it wins, and does not merely avoid losing.
    pub wins: bool,
    /// Each position as [`written`], and the move.
    pub moves: BTreeMap<String, String>,
}

/// A position's state in full, as settings: `n=3 most=2`.
pub fn written(rules: &Rules, position: &Position) -> String {
    let mut settings = Vec::new();
    for (state, value) in rules.states.iter().zip(&position.state) {
        settings.push(format!("{}={}", state.name, value.to_string().replace(' ', "")));
    }
    settings.join(" ")
}

/// What the search has yet to do.
enum Step {
    Enter(Position),
    /// All that follows this position has been searched.
    Leave(Position),
}

/// How far the search is with a position that it has entered.
enum Visit {
    OnTheLine,
    Finished,
}

impl Argument for StrategyTable {
    const KIND: &'static str = "table";
    const NEEDS_ONE_SHAPE: bool = false;

    fn claim(&self, _: &Game) -> Claim {
        Claim::StrategyTable(Guarantee { player: self.player, wins: self.wins })
    }

    fn establish(&self, game: &Game, budget: &Budget) -> Result<(), Rejection> {
        let instance = &game.instance;
        let rules = instance.rules();
        let interpreter = Interpreter::new(instance, budget);
        let player = player(self.player)?;
        ensure(!rules.has_split(), "a table cannot hold sums")?;
        let allows_cycles = self.is_content_with(endless_outcome(rules, player));

        let mut visits = FxHashMap::default();
        let mut stack = vec![Step::Enter(instance.start().clone())];
        let mut lease = budget.lease(0)?;
        while let Some(step) = stack.pop() {
            budget.check()?;
            let position = match step {
                Step::Enter(position) => position,
                Step::Leave(position) => {
                    visits.insert(position, Visit::Finished);
                    continue;
                }
            };
            match visits.get(&position) {
                Some(Visit::OnTheLine) => ensure(allows_cycles, "play can go on for ever")?,
                Some(Visit::Finished) => {}
                None => {
                    visits.insert(position.clone(), Visit::OnTheLine);
                    stack.push(Step::Leave(position.clone()));
                    lease.resize((visits.len() + stack.len()) * bytes_for(&position))?;
                    self.push_successors(&interpreter, player, &position, &mut stack, budget)?;
                }
            }
        }
        Ok(())
    }
}

impl StrategyTable {
    fn is_content_with(&self, outcome: Outcome) -> bool {
        outcome >= if self.wins { Outcome::Win } else { Outcome::Draw }
    }

    /// Pushes the table's move for `player`, or every move of the opponent. An ending must be good enough.
    fn push_successors(
        &self,
        interpreter: &Interpreter<'_>,
        player: Player,
        position: &Position,
        stack: &mut Vec<Step>,
        budget: &Budget,
    ) -> Result<(), Rejection> {
        let is_own_turn = position.mover == player;
        match interpreter.expand(position)? {
            Expansion::Ended(for_mover) => {
                let outcome = if is_own_turn { for_mover } else { for_mover.flipped() };
                ensure(self.is_content_with(outcome), "some play ends badly")?;
            }
            Expansion::Moves(_) if is_own_turn => {
                let key = written(interpreter.instance().rules(), position);
                let spelt = premise(self.moves.get(&key), "the table lacks a position")?;
                stack.push(Step::Enter(play(interpreter, position, spelt, budget)?));
            }
            Expansion::Moves(replies) => stack.extend(replies.into_iter().map(|next| Step::Enter(next.position))),
        }
        Ok(())
    }
}

fn bytes_for(position: &Position) -> usize {
    let numbers: u64 = position.state.iter().map(Value::size).sum();
    BYTES_FOR_A_POSITION + BYTES_FOR_A_NUMBER * numbers as usize
}
