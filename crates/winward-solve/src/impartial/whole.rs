//! A [`Game`] as a summand, for a limited number of moves.

use winward_core::{Game, Halt, Limit, Moves, Outcome};

use super::search::{Options, Summand};

/// Lists the moves of a position, as [`Game::expand`] does. Of a split it lists each part.
pub type Expand<'a> = &'a dyn Fn(&[u64], &mut Moves) -> Result<Option<Outcome>, Halt>;

/// A game whose positions are parts.
pub struct Whole<'a> {
    game: &'a dyn Game,
    expand: Expand<'a>,
    moves: Moves,
    moves_left: u64,
}

impl<'a> Whole<'a> {
    /// After `most_moves` moves, every further position counts as beyond the horizon.
    pub fn new(game: &'a dyn Game, expand: Expand<'a>, most_moves: u64) -> Self {
        Self { game, expand, moves: Moves::new(game.words()), moves_left: most_moves }
    }
}

impl Summand for Whole<'_> {
    fn words(&self) -> usize {
        self.game.words()
    }

    fn options(&mut self, part: &[u64], options: &mut Options) -> Result<Option<Outcome>, Halt> {
        // `moves` still holds those of the position before, which are paid for now.
        self.moves_left = self.moves_left.checked_sub(self.moves.len() as u64 + 1).ok_or(Limit::Horizon)?;
        self.moves.clear();
        let ending = (self.expand)(part, &mut self.moves)?;
        self.game.canonical_each(self.moves.children_mut());
        for (child, step) in self.moves.iter() {
            options.push(child, step);
        }
        Ok(ending)
    }
}
