//! A [`Game`] as a summand that never splits.

use winward_core::{Game, Halt, Limit, Moves, Outcome};

use super::search::{Options, Summand};

/// A game whose positions are single parts.
pub struct Whole<'a> {
    game: &'a dyn Game,
    moves: Moves,
    moves_left: u64,
}

impl<'a> Whole<'a> {
    /// After `most_moves` moves, every further position counts as beyond the horizon.
    pub fn new(game: &'a dyn Game, most_moves: u64) -> Self {
        Self { game, moves: Moves::new(game.words()), moves_left: most_moves }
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
        let ending = self.game.expand(part, &mut self.moves)?;
        self.game.canonical_each(self.moves.children_mut());
        for (child, step) in self.moves.iter() {
            options.push(child, step);
        }
        Ok(ending)
    }
}
