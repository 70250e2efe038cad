//! Grundy values by search, for any impartial game, and the reason where there are none.

use winward_answer::{Engine, Evidence, Nimber, Part};
use winward_core::{Budget, Game, Halt, Limit, Moves, Outcome};
use winward_lang::{Expansion, Instance, Interpreter, Position, abridged_line};
use winward_pack::{Packed, Packing};
use winward_solve::impartial::search::{self, Obstacle, ObstacleKind, Stop, Summand};

use crate::Error;
use crate::values::{Values, no_values};

/// A game whose moves may leave several parts.
pub(super) struct Splitting {
    pub(super) game: Packed,
    moves: Moves,
    budget: Budget,
}

impl Splitting {
    pub(super) fn new(game: &Instance, starts: &[&Position], packing: Packing, budget: &Budget) -> Result<Self, Error> {
        Ok(Self::of(Packed::new(game, starts.iter().copied(), packing, budget)?, budget))
    }

    fn of(game: Packed, budget: &Budget) -> Self {
        Self { moves: Moves::new(game.words()), game, budget: budget.clone() }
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
                let packing = Packing { symmetry: false, horizon: None, ..self.game.packing() };
                let mut plain = GrundySearch::new(self.game.instance(), &[start], packing, &self.budget)?;
                return Err(plain.value_at(start).err().unwrap_or(Limit::Horizon.into()));
            }
            Stop::Obstacle(obstacle) => return Err(self.refusal(&obstacle, start)?),
        }
        Ok(())
    }

    /// The error that shows the play from `start` to `obstacle`.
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
        let (lead, cycle) =
            line.split_at(if let ObstacleKind::Cycle(first) = obstacle.kind { first } else { line.len() });
        let end = rules.describe(&position);
        let mut diagnostic = no_values(&match obstacle.kind {
            ObstacleKind::Ending(Outcome::Draw) => format!("the game can end in a draw, at {end}"),
            ObstacleKind::Ending(_) => format!("the game can end in a win for the player to move, at {end}"),
            ObstacleKind::Again => "a move gives the mover another turn, with `again`".to_owned(),
            ObstacleKind::Cycle(_) => {
                format!("play need not end, since this cycle can repeat: {}", abridged_line(cycle))
            }
        });
        if matches!(obstacle.kind, ObstacleKind::Cycle(_)) {
            diagnostic = diagnostic.for_a_cycle();
            if !rules.has_split() {
                diagnostic = diagnostic.with_help("in normal play, `--smith` gives the value that takes their place");
            }
        }
        if !lead.is_empty() {
            diagnostic = diagnostic.with_note(format!("from {}, play {}", rules.describe(start), abridged_line(lead)));
        }
        Ok(diagnostic.into())
    }
}

impl Summand for Splitting {
    fn words(&self) -> usize {
        self.game.words()
    }

    fn options(&mut self, part: &[u64], options: &mut search::Options) -> Result<Option<Outcome>, Halt> {
        self.moves.clear();
        let ending = self.game.expand_into_parts(part, &mut self.moves)?;
        self.game.canonical_each(self.moves.children_mut());
        self.moves.iter().for_each(|(child, step)| options.push(child, step));
        Ok(ending)
    }
}

/// The values that a search has found so far, and the game to go on with.
pub(crate) struct GrundySearch {
    game: Splitting,
    search: search::GrundySearch,
}

impl GrundySearch {
    pub(crate) fn new(game: &Instance, starts: &[&Position], packing: Packing, budget: &Budget) -> Result<Self, Error> {
        let game = Splitting::new(game, starts, packing, budget)?;
        Ok(Self { search: search::GrundySearch::new(game.words()), game })
    }

    pub(crate) fn value_at(&mut self, position: &Position) -> Result<u64, Error> {
        let budget = self.game.budget.clone();
        loop {
            let key = self.game.key(position).map_err(Stop::Halt);
            match key.and_then(|key| self.search.value(&mut self.game, &key, &budget)) {
                Ok(value) => return Ok(value),
                Err(stop) => self.game.recover(stop, position)?,
            }
            self.search = search::GrundySearch::new(self.game.words());
        }
    }
}

impl Values for GrundySearch {
    fn value(&mut self, part: &Part) -> Result<Nimber, Error> {
        self.value_at(part.game().start()).map(Nimber::from)
    }

    fn evidence(&self, _: &Part) -> Evidence {
        super::evidence(&self.game.game, Engine::Search)
    }
}
