//! A strategy as a table, which the checker plays against every reply.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use winward_core::{Budget, Outcome, Player};
use winward_lang::{Expansion, Interpreter, Position, Rules};

use crate::claim::Guarantee;
use crate::{Argument, Claim, Game, Rejection, ensure, subject};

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
    let values = rules
        .states
        .iter()
        .zip(&position.state)
        .map(|(state, value)| format!("{}={}", state.name, value.to_string().replace(' ', "")));
    values.collect::<Vec<_>>().join(" ")
}

impl Argument for StrategyTable {
    const KIND: &'static str = "table";

    fn claim(&self, _: &Game) -> Claim {
        Claim::StrategyTable(Guarantee { player: self.player, wins: self.wins })
    }

    fn establish(&self, game: &Game, budget: &Budget) -> Result<(), Rejection> {
        let instance = &game.instance;
        let rules = instance.rules();
        let interpreter = Interpreter::new(instance, budget);
        let player = Player::from_number(self.player.into()).ok_or_else(|| Rejection::invalid("a player is 1 or 2"))?;
        ensure(!rules.has_split(), "a table cannot hold sums")?;
        let suffices = |outcome: Outcome| outcome >= if self.wins { Outcome::Win } else { Outcome::Draw };
        let endless =
            rules.endless.map_or(Outcome::Draw, |winner| if winner == player { Outcome::Win } else { Outcome::Lose });
        // Depth first. A position is on the present line until it is met on the stack a second time, as left.
        let mut is_on_line = FxHashMap::<Position, bool>::default();
        let mut stack = vec![(instance.start().clone(), false)];
        let mut lease = budget.lease(0)?;
        while let Some((position, is_left)) = stack.pop() {
            budget.check()?;
            if let Some(is_on_line) = is_on_line.get_mut(&position) {
                ensure(is_left || !*is_on_line || suffices(endless), "play can go on for ever")?;
                *is_on_line &= !is_left;
                continue;
            }
            is_on_line.insert(position.clone(), true);
            stack.push((position.clone(), true));
            lease.resize(
                (is_on_line.len() + stack.len())
                    * (128 + 16 * position.state.iter().map(|value| value.size() as usize).sum::<usize>()),
            )?;
            match interpreter.expand(&position)? {
                Expansion::Ended(outcome) => ensure(
                    suffices(if position.mover == player { outcome } else { outcome.flipped() }),
                    "some play ends badly",
                )?,
                Expansion::Moves(moves) if position.mover != player => {
                    stack.extend(moves.into_iter().map(|next| (next.position, false)))
                }
                Expansion::Moves(_) => {
                    let spelt = self
                        .moves
                        .get(&written(rules, &position))
                        .ok_or_else(|| Rejection::invalid("the table lacks a position"))?;
                    stack.push((subject::play(&interpreter, &position, spelt, budget)?, false));
                }
            }
        }
        Ok(())
    }
}
