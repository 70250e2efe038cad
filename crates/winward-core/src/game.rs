//! The interface between a game and the engines.

use std::any::Any;

use crate::{Halt, Outcome, Points};

/// A two-player game of perfect information, whose positions are packed into a fixed number of words.
///
/// Equal positions must have equal words. Where the players have different moves, the words hold whose turn it is.
pub trait Game: Sync {
    /// How many words a position takes; at least 1.
    fn words(&self) -> usize;

    /// Returns the outcome if the game has ended at `position`. Otherwise adds each legal move to `moves`, which
    /// arrives empty, in an order that depends on the position alone. A player with no move loses.
    fn expand(&self, position: &[u64], moves: &mut Moves) -> Result<Option<Outcome>, Halt>;

    /// Replaces a position by the one that stands for all those equivalent to it.
    fn canonical(&self, _position: &mut [u64]) {}

    /// Applies [`Game::canonical`] to positions that lie end to end.
    fn canonical_each(&self, positions: &mut [u64]) {
        positions.chunks_exact_mut(self.words()).for_each(|position| self.canonical(position));
    }

    /// What endless play is worth to the player to move at `position`.
    fn endless(&self, _position: &[u64]) -> Outcome {
        Outcome::Draw
    }

    /// A quantity that every move is expected to lower, such as the number of empty cells.
    ///
    /// It lets the engines work without storing moves. They check it as they go, so a wrong height costs time and
    /// never changes an answer.
    fn height(&self, _position: &[u64]) -> Option<i64> {
        None
    }

    /// Whether words that were read from a file are fit to be expanded.
    #[doc(hidden)]
    fn can_expand(&self, _position: &[u64]) -> bool {
        true
    }
}

/// Who moves next after a move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[repr(u8)]
pub enum Step {
    /// The opponent.
    Pass = 0,
    /// The same player.
    Again = 1,
    /// The move is legal, but leads to a position that is left unexplored. Its words mean nothing.
    Beyond = 2,
    /// No move, but one more independent part that the move before it leaves. [`Game::expand`] never lists one.
    #[doc(hidden)]
    Beside = 3,
}

impl Step {
    /// What the outcome of the position after this step is worth to the player who made it.
    #[inline]
    pub fn for_mover(self, outcome: Outcome) -> Outcome {
        if self == Self::Again { outcome } else { outcome.flipped() }
    }
}

/// The moves of one position. One is kept for each thread and reused, so that expanding allocates nothing.
pub struct Moves {
    words: usize,
    len: usize,
    // Both stay fully initialised, with room beyond `len`, so that native code can write into them.
    children: Vec<u64>,
    steps: Vec<u8>,
    /// In a game for points, those of the ending and then those of each move. Other games leave it empty.
    points: Vec<Points>,
    scratch: Option<Box<dyn Any + Send>>,
}

/// The whole room of a [`Moves`], for native code to fill.
#[doc(hidden)]
pub struct Room<'a> {
    pub children: &'a mut [u64],
    pub steps: &'a mut [u8],
    /// If it was asked for, it has one entry more than `steps`.
    pub points: &'a mut [Points],
    /// The game's own.
    pub scratch: &'a mut Option<Box<dyn Any + Send>>,
}

impl Moves {
    /// An empty list for positions of `words` words.
    pub fn new(words: usize) -> Self {
        Self { words, len: 0, children: Vec::new(), steps: Vec::new(), points: Vec::new(), scratch: None }
    }

    /// Adds a move to `child`, after which the opponent moves.
    #[inline]
    pub fn push(&mut self, child: &[u64]) {
        self.push_step(child, Step::Pass);
    }

    /// Adds a move to `child`.
    #[inline]
    pub fn push_step(&mut self, child: &[u64], step: Step) {
        if self.len == self.steps.len() {
            self.grow();
        }
        self.children[self.len * self.words..][..self.words].copy_from_slice(child);
        self.steps[self.len] = step as u8;
        self.len += 1;
    }

    /// Forgets the moves.
    #[inline]
    pub fn clear(&mut self) {
        self.len = 0;
    }

    /// How many moves there are.
    #[inline]
    pub fn len(&self) -> usize {
        self.len
    }

    /// Whether there is no move.
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    /// The position after the move at `index`.
    #[inline]
    pub fn child(&self, index: usize) -> &[u64] {
        &self.children()[index * self.words..][..self.words]
    }

    /// Who moves after the move at `index`.
    #[inline]
    pub fn step(&self, index: usize) -> Step {
        match self.steps[..self.len][index] {
            0 => Step::Pass,
            1 => Step::Again,
            2 => Step::Beyond,
            _ => Step::Beside,
        }
    }

    /// In a game for points, what the move at `index` gains.
    #[doc(hidden)]
    #[inline]
    pub fn gains(&self, index: usize) -> Points {
        self.points[1..][index]
    }

    /// In a game for points that has ended, what the ending pays.
    #[doc(hidden)]
    #[inline]
    pub fn payoff(&self) -> Points {
        self.points[0]
    }

    /// Sets the gains of the last move; or the payoff, while there is no move.
    #[doc(hidden)]
    pub fn set_points(&mut self, points: Points) {
        let last = self.len;
        self.room(true).points[last] = points;
    }

    /// The positions after all the moves, end to end.
    #[inline]
    pub fn children(&self) -> &[u64] {
        &self.children[..self.len * self.words]
    }

    /// The same, to be rewritten in place.
    #[inline]
    pub fn children_mut(&mut self) -> &mut [u64] {
        &mut self.children[..self.len * self.words]
    }

    /// Each move's position and step.
    #[inline]
    pub fn iter(&self) -> impl Iterator<Item = (&[u64], Step)> {
        (0..self.len).map(|index| (self.child(index), self.step(index)))
    }

    /// Doubles the room for moves.
    #[doc(hidden)]
    #[cold]
    pub fn grow(&mut self) {
        let room = (self.steps.len() * 2).max(1);
        self.steps.resize(room, 0);
        self.children.resize(room * self.words, 0);
    }

    /// The whole room, `with_points` or without.
    #[doc(hidden)]
    #[inline]
    pub fn room(&mut self, with_points: bool) -> Room<'_> {
        if with_points && self.points.len() <= self.steps.len() {
            self.points.resize(self.steps.len() + 1, Points::default());
        }
        let Self { children, steps, points, scratch, .. } = self;
        Room { children, steps, points, scratch }
    }

    /// Takes the first `len` entries of [`Moves::room`] as the moves.
    #[doc(hidden)]
    #[inline]
    pub fn set_len(&mut self, len: usize) {
        assert!(len <= self.steps.len());
        self.len = len;
    }
}
