//! The moves of many positions, which native code lists in one call.

use crate::{Game, Halt, Moves, Outcome, Points, Room, Step};

/// The endings and the moves of some positions in a row. One is kept for each thread and reused.
pub struct Batch {
    /// The moves of all positions, in order. Each knows the number of the position that it leaves.
    pub moves: Moves,
    /// For each position, 0 while play goes on, and otherwise one more than the rank of its outcome.
    endings: [u8; Self::MOST_POSITIONS],
    /// In a game for points, what each ending pays.
    payoffs: Vec<Points>,
    len: usize,
    is_cut_off: bool,
    /// For the positions that are expanded on their own.
    single: Moves,
}

impl Batch {
    /// A batch has no more positions than these.
    pub const MOST_POSITIONS: usize = 256;
    /// Once it has this many words of children it takes no further position, so that it stays in the cache.
    const ENOUGH_WORDS: usize = 1 << 11;

    /// An empty batch for positions of `words` words.
    pub fn new(words: usize) -> Self {
        Self {
            moves: Moves::new(words),
            endings: [0; Self::MOST_POSITIONS],
            payoffs: vec![Points::default(); Self::MOST_POSITIONS],
            len: 0,
            is_cut_off: false,
            single: Moves::new(words),
        }
    }

    /// Forgets the positions.
    pub fn clear(&mut self) {
        self.moves.clear();
        self.len = 0;
        self.is_cut_off = false;
    }

    /// How many positions have been expanded.
    #[inline]
    pub fn positions(&self) -> usize {
        self.len
    }

    /// Whether it should take no further position. An empty batch never is.
    pub fn is_full(&self) -> bool {
        self.len == Self::MOST_POSITIONS || self.moves.children().len() >= Self::ENOUGH_WORDS
    }

    /// Whether some move leads beyond the horizon.
    pub fn is_cut_off(&self) -> bool {
        self.is_cut_off
    }

    /// For each position, its outcome's place in [`Outcome::ALL`] plus 1 if play has ended there, and otherwise 0.
    #[inline]
    pub fn endings(&self) -> &[u8] {
        &self.endings[..self.len]
    }

    /// In a game for points, what each position pays if play has ended there.
    #[inline]
    pub fn payoffs(&self) -> &[Points] {
        &self.payoffs[..self.len]
    }

    /// Adds the next of `positions` by [`Game::expand`], with its points if the game is played for them.
    pub fn expand_next(&mut self, game: &(impl Game + ?Sized), positions: &[u64]) -> Result<(), Halt> {
        self.single.clear();
        let ending = game.expand(&positions[self.len * game.words()..][..game.words()], &mut self.single)?;
        let has_points = self.single.has_points();
        self.endings[self.len] = ending.map_or(0, |outcome: Outcome| outcome as u8 + 1);
        if ending.is_none() {
            for (index, (child, step)) in self.single.iter().enumerate() {
                self.is_cut_off |= step == Step::Beyond;
                self.moves.push_from(self.len, child, step);
                if has_points {
                    self.moves.set_points(self.single.gains(index));
                }
            }
        } else if has_points {
            self.payoffs[self.len] = self.single.payoff();
        }
        self.len += 1;
        Ok(())
    }

    /// The whole room, for native code to fill; and that for the endings.
    pub fn room(&mut self, with_points: bool) -> (Room<'_>, &mut [u8]) {
        (Room { payoffs: &mut self.payoffs, ..self.moves.room(with_points) }, &mut self.endings)
    }

    /// Takes the first entries of [`Batch::room`] as the positions and their moves.
    pub fn set_len(&mut self, positions: usize, moves: usize) {
        assert!(positions <= Self::MOST_POSITIONS);
        self.len = positions;
        self.moves.set_len(moves);
    }
}
