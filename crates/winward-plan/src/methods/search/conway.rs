//! Conway's values by search, for any game, and the reason where there are none.

use std::ops::ControlFlow;

use smallvec::SmallVec;
use winward_answer::{Engine, Evidence, Part};
use winward_core::{Budget, Game, Halt, Limit, Moves, Outcome, Player, Step};
use winward_lang::{Diagnostic, Instance, Interpreter, Position, Successor, abridged_line};
use winward_pack::Packed;
use winward_solve::impartial::search::{Obstacle, ObstacleKind, Stop};
use winward_solve::partisan::{Divided, Entry, Valuation};
use winward_values::Value;

use crate::sums::conway::{Forms, no_value};
use crate::{Error, Options};

const PLAYERS: [Player; 2] = [Player::First, Player::Second];

/// A position with player 1 to move.
type Key = SmallVec<[u64; 2]>;

/// A game in which either player may move at any time.
pub(crate) struct BothSides {
    game: Packed,
    budget: Budget,
}

impl BothSides {
    /// It uses no hint, since those are tried only on play in which the turns alternate.
    pub(crate) fn new(game: &Instance, starts: &[&Position], options: &Options) -> Result<Self, Error> {
        let packing = options.without_symmetry().packing;
        Ok(Self {
            game: Packed::new(game, starts.iter().copied(), packing, &options.budget)?,
            budget: options.budget.clone(),
        })
    }

    /// The same with wider keys, if `halt` calls for that.
    pub(crate) fn widened(&self, halt: Halt) -> Result<Self, Halt> {
        Ok(Self { game: self.game.widened(halt)?, budget: self.budget.clone() })
    }

    pub(crate) fn key(&self, position: &Position) -> Result<Key, Halt> {
        Ok(self.key_of(&self.game.pack(position)?.ok_or(Limit::Horizon)?, Player::First))
    }

    fn key_of(&self, words: &[u64], mover: Player) -> Key {
        let mut key = Key::from_slice(words);
        self.game.set_mover(&mut key, mover);
        key
    }

    /// Whether the mover, who has lost at `words`, counts as stuck. In a partisan game the rules must leave her no move.
    fn is_stuck(&self, words: &[u64]) -> Result<bool, Halt> {
        let rules = self.game.instance().rules();
        let mut is_stuck = true;
        if !rules.endings.is_empty() && !rules.is_impartial() {
            Interpreter::new(self.game.instance(), &self.budget).each_move(&self.game.unpack(words), |_| {
                is_stuck = false;
                ControlFlow::Break(())
            })?;
        }
        Ok(is_stuck)
    }

    /// The error for `obstacle`, with the play to it from `start` if there is one.
    pub(crate) fn refusal(&self, obstacle: &Obstacle, start: Option<&Position>) -> Result<Diagnostic, Error> {
        let rules = self.game.instance().rules();
        let mut line = Vec::new();
        let mut end = start.cloned();
        let mut last_mover = None;
        for &(index, part) in &obstacle.line {
            // A player is named at the first of her moves in a row, and where a cycle begins.
            last_mover.take_if(|_| obstacle.kind == ObstacleKind::Cycle(line.len()));
            let Some(position) = &end else { break };
            let (mover, mut next) = self.moves_of_both(position)?.swap_remove(index);
            let name = if last_mover.replace(mover) == Some(mover) {
                String::new()
            } else {
                format!("({}) ", rules.player_name(mover))
            };
            line.push(name + &rules.spell(&next.chosen));
            end = Some(part.checked_sub(1).map_or(next.position, |further| next.further_parts.swap_remove(further)));
        }
        let (lead, cycle) =
            line.split_at(if let ObstacleKind::Cycle(first) = obstacle.kind { first } else { line.len() });
        let at = end
            .map(|end| self.ended(end))
            .transpose()?
            .map_or(String::new(), |end| format!(", at {}", rules.describe(&end)));
        let diagnostic = no_value(&match obstacle.kind {
            ObstacleKind::Ending(Outcome::Draw) => format!("the game can end in a draw{at}"),
            ObstacleKind::Ending(Outcome::Win) => format!("the game can end in a win for the player to move{at}"),
            ObstacleKind::Ending(Outcome::Lose) => format!("the game can end although the loser is not stuck{at}"),
            ObstacleKind::Again => "a move gives the mover another turn, with `again`".to_owned(),
            ObstacleKind::Cycle(_) => {
                format!("play need not end, since these moves can repeat: {}", abridged_line(cycle))
            }
        });
        Ok(match start.filter(|_| !lead.is_empty()) {
            Some(start) => {
                diagnostic.with_note(format!("from {}, play {}", rules.describe(start), abridged_line(lead)))
            }
            None => diagnostic,
        })
    }

    /// `position` with the first mover for whom it ends otherwise than by being stuck.
    fn ended(&self, position: Position) -> Result<Position, Error> {
        let first = Position { mover: Player::First, ..position };
        let ending = Interpreter::new(self.game.instance(), &self.budget).ending(&first)?;
        let is_regular = ending.is_none() || ending == Some(Outcome::Lose) && self.is_stuck(&self.key(&first)?)?;
        Ok(Position { mover: if is_regular { Player::Second } else { Player::First }, ..first })
    }

    /// In the order of [`Divided::options`].
    fn moves_of_both(&self, position: &Position) -> Result<Vec<(Player, Successor)>, Error> {
        let interpreter = Interpreter::new(self.game.instance(), &self.budget);
        let mut moves = Vec::new();
        for mover in PLAYERS {
            if let winward_lang::Expansion::Moves(own) = interpreter.expand(&Position { mover, ..position.clone() })? {
                moves.extend(own.into_iter().map(|next| (mover, next)));
            }
        }
        Ok(moves)
    }
}

impl Divided for BothSides {
    type Key = Key;
    type Scratch = Moves;

    fn scratch(&self) -> Moves {
        Moves::new(self.game.words())
    }

    fn bytes_held(&self) -> usize {
        if self.game.words() > 2 { 8 * self.game.words() + 16 } else { 0 }
    }

    fn options(&self, part: &Key, moves: &mut Moves, entries: &mut Vec<Entry<Key>>) -> Result<(), Stop> {
        let obstacle = |kind| Err(Stop::Obstacle(Obstacle { line: Vec::new(), kind }));
        for mover in PLAYERS {
            let words = self.key_of(part, mover);
            moves.clear();
            match self.game.expand_into_parts(&words, moves)? {
                Some(Outcome::Lose) if self.is_stuck(&words)? => continue,
                Some(outcome) => return obstacle(ObstacleKind::Ending(outcome)),
                None => {}
            }
            for (child, step) in moves.iter() {
                match step {
                    Step::Pass => entries.push(Entry::Move(mover)),
                    Step::Beside => {}
                    Step::Again => return obstacle(ObstacleKind::Again),
                    _ => return Err(Limit::Horizon.into()),
                }
                entries.push(Entry::Part(self.key_of(child, Player::First), false));
            }
        }
        Ok(())
    }
}

/// The values that a search has found so far.
pub(crate) struct ValueSearch(Valuation<BothSides>);

impl ValueSearch {
    pub(crate) fn new(game: &Instance, starts: &[&Position], options: &Options) -> Result<Self, Error> {
        Ok(Self(Valuation::new(BothSides::new(game, starts, options)?, &options.budget)?))
    }

    pub(crate) fn value_at(&mut self, position: &Position) -> Result<Value, Error> {
        loop {
            let found = self.0.value_of(|game, _, parts| {
                parts.push(Entry::Part(game.key(position)?, false));
                Ok(())
            });
            let game = self.0.game();
            match found {
                Ok(value) => return Ok(value),
                Err(Stop::Obstacle(obstacle)) => return Err(game.refusal(&obstacle, Some(position))?.into()),
                Err(Stop::Halt(halt)) => self.0 = Valuation::new(game.widened(halt)?, &game.budget)?,
            }
        }
    }
}

impl Forms for ValueSearch {
    fn value(&mut self, part: &Part) -> Result<Value, Error> {
        self.value_at(part.game().start())
    }

    fn evidence(&self) -> Evidence {
        super::evidence(&self.0.game().game, Engine::Values)
    }
}
