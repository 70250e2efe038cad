//! A position of a game or of a sum of games, and the moves from it.

use std::ops::ControlFlow;
use std::sync::Arc;

use winward_core::{Budget, Outcome, Player, Points, TooManyPoints};
use winward_lang::{Diagnostic, Error, Instance, Interpreter, Rules};

use crate::{Chosen, Left, Part};

/// A position of a game, or of a sum of games.
#[derive(Clone, Debug)]
pub struct Position {
    /// There is at least one. In a sum each is in normal play, and `misere` is about the whole.
    parts: Vec<Part>,
    misere: bool,
    /// In a game for points, those that were gained on the way here. The rules cannot read them.
    points: Points,
}

/// A move in a [`Position`].
#[derive(Clone, Debug)]
pub struct Move {
    /// The rules of the part that it is made in.
    pub rules: Arc<Rules>,
    /// The index of that part, if there are several.
    pub part: Option<usize>,
    /// The rule and its choices.
    pub chosen: Chosen,
}

impl Move {
    /// A move in a game that is no sum.
    pub fn plain(game: &Instance, chosen: winward_lang::Move) -> Self {
        Self { rules: Arc::clone(game.rules()), part: None, chosen: Chosen::Plain(chosen) }
    }
}

impl PartialEq for Move {
    /// Whether two moves from one position are the same.
    fn eq(&self, other: &Self) -> bool {
        self.part == other.part && self.chosen == other.chosen
    }
}

impl From<Part> for Position {
    fn from(part: Part) -> Self {
        let mover = part.mover();
        Self::new(vec![part], mover, false)
    }
}

impl Position {
    /// The sum of `parts`, of which there must be at least one. Play is misère if the caller or any part says so.
    pub fn new(parts: Vec<Part>, mover: Player, misere: bool) -> Self {
        let misere = misere || parts.iter().any(|part| part.game().is_misere());
        let is_sum = parts.len() > 1 || parts[0].rules().has_split();
        let parts = parts.into_iter().map(|part| part.in_play(mover, misere && !is_sum)).collect();
        Self { parts, misere, points: Points::default() }
    }

    /// The points that were gained on the way here, as the player to move sees them.
    pub fn points(&self) -> Points {
        self.points
    }

    /// The same position with no points gained yet.
    #[must_use]
    pub fn without_points(self) -> Self {
        Self { points: Points::default(), ..self }
    }

    /// If this is the end of a game for points, all that were gained, with what the ending pays.
    pub fn final_points(&self, budget: &Budget) -> Result<Option<Points>, Error> {
        let game = self.parts[0].game();
        if !game.rules().is_for_points() || self.parts[0].ending(budget)?.is_none() {
            return Ok(None);
        }
        let paid = Interpreter::new(game, budget).payoff(game.start())?.unwrap_or_default();
        Ok(Some(self.points.plus(paid).map_err(overflow)?))
    }

    /// Its parts. A game that is no sum has one.
    pub fn parts(&self) -> &[Part] {
        &self.parts
    }

    /// Whether the winner of every ending is swapped.
    pub fn is_misere(&self) -> bool {
        self.misere
    }

    /// The one part, unless this is a sum or can split into one.
    pub fn single(&self) -> Option<&Part> {
        self.parts.first().filter(|only| self.parts.len() == 1 && !only.rules().has_split())
    }

    /// The rules; in a sum, those of the first part.
    pub fn rules(&self) -> &Arc<Rules> {
        self.parts[0].rules()
    }

    /// Whether every part is impartial.
    pub fn is_impartial(&self) -> bool {
        self.parts.iter().all(|part| part.rules().is_impartial())
    }

    /// What a player is called: as in the first part that names the players, if any does.
    pub fn player_name(&self, player: Player) -> String {
        self.parts
            .iter()
            .map(Part::rules)
            .find(|rules| rules.players.is_some())
            .unwrap_or(self.rules())
            .player_name(player)
    }

    /// The player to move.
    pub fn mover(&self) -> Player {
        self.parts[0].mover()
    }

    /// The outcome for the player to move, if the game is over.
    pub fn ending(&self, budget: &Budget) -> Result<Option<Outcome>, Error> {
        if self.rules().is_for_points() {
            return Ok(self.final_points(budget)?.map(Points::outcome));
        } else if let Some(only) = self.single() {
            return only.ending(budget);
        }
        for part in &self.parts {
            if part.ending(budget)?.is_none() {
                return Ok(None);
            }
        }
        Ok(Some(if self.misere { Outcome::Win } else { Outcome::Lose }))
    }

    /// `chosen` as a move in the part with this index.
    pub fn move_in(&self, index: usize, chosen: Chosen) -> Move {
        Move { rules: Arc::clone(self.parts[index].rules()), part: (self.parts.len() > 1).then_some(index), chosen }
    }

    /// The first `most` legal moves, in order, each with the position that it leads to.
    pub fn first_moves(&self, most: usize, budget: &Budget) -> Result<Vec<(Move, Self)>, Error> {
        let mut moves = Vec::new();
        let mut lease = budget.lease(0)?;
        if most > 0 {
            self.each_move(budget, |made, next| {
                lease.resize(lease.bytes() + next.bytes_apart_from(self))?;
                moves.push((made, next));
                Ok::<_, Error>(if moves.len() < most { ControlFlow::Continue(()) } else { ControlFlow::Break(()) })
            })?;
        }
        Ok(moves)
    }

    /// Visits the legal moves in order, each with the position that it leads to, until `visit` breaks off.
    pub fn each_move<E: From<Error>>(
        &self,
        budget: &Budget,
        mut visit: impl FnMut(Move, Self) -> Result<ControlFlow<()>, E>,
    ) -> Result<(), E> {
        let mut flow = ControlFlow::Continue(());
        for (index, part) in self.parts.iter().enumerate() {
            if flow.is_break() {
                break;
            }
            part.each_move(budget, |chosen, left| {
                flow = visit(self.move_in(index, chosen), self.after(index, left)?)?;
                Ok::<_, E>(flow)
            })?;
        }
        Ok(())
    }

    /// About the bytes that it and a move to it take, beyond those that it shares with `earlier`.
    pub fn bytes_apart_from(&self, earlier: &Self) -> usize {
        let in_part = |(part, before): (&Part, &Part)| {
            let values = part.game().start().state.iter().zip(&before.game().start().state);
            values.map(|(value, before)| size_of_val(value) + value.bytes_apart_from(before)).sum::<usize>()
        };
        let in_states: usize = self.parts.iter().zip(&earlier.parts).map(in_part).sum();
        (self.parts.len() + 1) * 2 * size_of::<Part>() + in_states
    }

    /// The position after `made`, if that is legal.
    pub fn play(&self, made: &Move, budget: &Budget) -> Result<Option<Self>, Error> {
        let index = made.part.unwrap_or(0);
        let Some(part) = self.parts.get(index) else { return Ok(None) };
        part.play(&made.chosen, budget)?.map(|left| self.after(index, left)).transpose()
    }

    fn after(&self, index: usize, left: Left) -> Result<Self, Error> {
        let mover = left.parts[0].mover();
        let points = self.points.plus(left.gains).map_err(overflow)?.passed_on(left.again);
        let mut parts = self.parts.clone();
        parts.splice(index..=index, left.parts);
        Ok(Self { points, ..Self::new(parts, mover, self.misere) })
    }

    /// The line of play in which each move is given by its place among the legal ones, with the position after each.
    pub fn line(&self, places: impl IntoIterator<Item = usize>, budget: &Budget) -> Result<Vec<(Move, Self)>, Error> {
        let mut line: Vec<(Move, Self)> = Vec::new();
        for place in places {
            let mut earlier = 0..place;
            let mut found = None;
            line.last().map_or(self, |(_, last)| last).each_move(budget, |made, next| {
                found = earlier.next().is_none().then_some((made, next));
                Ok::<_, Error>(if found.is_some() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) })
            })?;
            let Some(found) = found else { break };
            line.push(found);
        }
        Ok(line)
    }

    /// Every number of the state, grids row by row, unless this is a sum or has a number beyond 64 bits.
    pub fn cells(&self) -> Option<Vec<i64>> {
        Some(self.single()?.plain()?.start().state.iter().flat_map(winward_lang::Value::leaves).collect())
    }

    /// The places among [`Position::cells`] at which `other` differs, if it has as many.
    pub fn cells_changed_in(&self, other: &Self) -> Option<Vec<usize>> {
        let (own, theirs) = (self.cells()?, other.cells()?);
        (own.len() == theirs.len()).then(|| (0..own.len()).filter(|&cell| own[cell] != theirs[cell]).collect())
    }

    /// Who can force the better result, and what that is. In a draw it is the player to move.
    pub fn favourite(&self, outcome: Outcome) -> (Player, Outcome) {
        match outcome {
            Outcome::Lose => (self.mover().other(), Outcome::Win),
            Outcome::Draw | Outcome::Win => (self.mover(), outcome),
        }
    }
}

fn overflow(fault: TooManyPoints) -> Error {
    Diagnostic::new(fault.to_string()).into()
}
