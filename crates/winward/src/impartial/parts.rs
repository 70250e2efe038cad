//! Values by search, for any impartial game, and the reason where there are none.

use winward_core::{Budget, Game, Halt, Limit, Moves, Step};
use winward_lang::{Diagnostic, Expansion, Instance, Interpreter, Position};
use winward_pack::{Packed, Packing};
use winward_solve::impartial::search::{GrundySearch, Obstacle, ObstacleKind, Options as Leftovers, Stop, Summand};

use super::Values;
use crate::solve::search::assumed;
use crate::{Error, Options, Outcome};

/// A game whose moves may leave several parts.
pub(super) struct Parts {
    pub(super) game: Packed,
    moves: Moves,
    has_split: bool,
    pub(super) budget: Budget,
}

impl Parts {
    pub(super) fn new(
        instance: &Instance,
        starts: &[&Position],
        packing: Packing,
        budget: &Budget,
    ) -> Result<Self, Error> {
        Ok(Self::of(Packed::new(instance, starts.iter().copied(), packing, budget)?, budget))
    }

    fn of(game: Packed, budget: &Budget) -> Self {
        Self {
            moves: Moves::new(game.words()),
            has_split: game.instance().rules().has_split(),
            game,
            budget: budget.clone(),
        }
    }

    pub(super) fn key(&self, position: &Position) -> Result<Vec<u64>, Halt> {
        let mut key = self.game.pack(position)?.ok_or(Limit::Horizon)?;
        self.game.canonical(&mut key);
        Ok(key)
    }

    /// Widens the game if that is what `stop` calls for, so that the search from `start` can begin again.
    pub(super) fn recover(&mut self, stop: Stop, start: &Position) -> Result<(), Error> {
        match stop {
            Stop::Halt(halt) => *self = Self::of(self.game.widened(halt)?, &self.budget),
            // The line of play is read without symmetry, so that its moves are those of the user's position.
            Stop::Obstacle(_) if self.game.symmetry_evidence().is_some() => {
                let parts = Self::new(
                    self.game.instance(),
                    &[start],
                    Packing { symmetry: false, horizon: None, ..self.game.packing() },
                    &self.budget,
                )?;
                return Err(Searched::new(parts).value(start).err().unwrap_or(Limit::Horizon.into()));
            }
            Stop::Obstacle(obstacle) => return Err(self.refusal(&obstacle, start)?),
        }
        Ok(())
    }

    fn refusal(&self, obstacle: &Obstacle, start: &Position) -> Result<Error, Error> {
        let rules = self.game.instance().rules();
        let interpreter = Interpreter::new(self.game.instance(), &self.budget);
        let mut position = start.clone();
        let mut line = Vec::new();
        for &(index, part) in &obstacle.line {
            let Expansion::Moves(mut moves) = interpreter.expand(&position)? else { break };
            let next = moves.swap_remove(index);
            line.push(rules.spell(&next.chosen));
            position = part.checked_sub(1).map_or(next.position, |further| next.further_parts[further].clone());
        }
        let (lead, last) =
            line.split_at(if let ObstacleKind::Cycle(first) = obstacle.kind { first } else { line.len() });
        let reason = match obstacle.kind {
            ObstacleKind::Ending(Outcome::Draw) => {
                format!("the game can end in a draw, at {}", rules.describe(&position))
            }
            ObstacleKind::Ending(_) => {
                format!("the game can end in a win for the player to move, at {}", rules.describe(&position))
            }
            ObstacleKind::Again => "a move gives the mover another turn, with `again`".to_owned(),
            ObstacleKind::Cycle(_) => {
                format!("play need not end, since this cycle can repeat: {}", crate::check::abridged(last))
            }
        };
        let notes = (!lead.is_empty())
            .then(|| format!("from {}, play {}", rules.describe(start), crate::check::abridged(lead)));
        Ok(notes.into_iter().fold(refused(&reason), Diagnostic::with_note).into())
    }
}

pub(super) fn refused(reason: &str) -> Diagnostic {
    let help = "they exist, and games can be added, only in normal play of an impartial game that always ends in a loss for the mover";
    Diagnostic::new(format!("there are no Grundy values: {reason}")).with_help(help)
}

impl Summand for Parts {
    fn words(&self) -> usize {
        self.game.words()
    }

    fn options(&mut self, part: &[u64], options: &mut Leftovers) -> Result<Option<Outcome>, Halt> {
        if !self.has_split {
            self.moves.clear();
            let ending = self.game.expand(part, &mut self.moves)?;
            self.game.canonical_each(self.moves.children_mut());
            self.moves.iter().for_each(|(child, step)| options.push(child, step));
            return Ok(ending);
        }
        match Interpreter::new(self.game.instance(), &self.budget).expand(&self.game.unpack(part))? {
            Expansion::Ended(outcome) => return Ok(Some(outcome)),
            Expansion::Moves(moves) => {
                for next in moves {
                    let keys: Vec<_> = [&next.position]
                        .into_iter()
                        .chain(&next.further_parts)
                        .map(|part| self.key(part))
                        .collect::<Result<_, _>>()?;
                    options.push(&keys.concat(), if next.again { Step::Again } else { Step::Pass });
                }
            }
        }
        Ok(None)
    }
}

struct Searched {
    parts: Parts,
    search: GrundySearch,
}

pub(super) fn values(instance: &Instance, starts: &[&Position], options: &Options) -> Result<Box<dyn Values>, Error> {
    Ok(Box::new(Searched::new(Parts::new(instance, starts, options.packing, &options.budget)?)))
}

impl Searched {
    fn new(parts: Parts) -> Self {
        Self { search: GrundySearch::new(parts.words()), parts }
    }
}

impl Values for Searched {
    fn engine(&self) -> &'static str {
        "search"
    }

    fn value(&mut self, position: &Position) -> Result<u64, Error> {
        let budget = self.parts.budget.clone();
        loop {
            match self
                .parts
                .key(position)
                .map_err(Stop::Halt)
                .and_then(|key| self.search.value(&mut self.parts, &key, &budget))
            {
                Ok(value) => return Ok(value),
                Err(stop) => self.parts.recover(stop, position)?,
            }
            self.search = GrundySearch::new(self.parts.words());
        }
    }

    fn assumes(&self) -> Vec<String> {
        assumed(&self.parts.game)
    }
}
