//! The interface between a game and the engines.

use std::any::Any;

use crate::keys::Variable;
use crate::{Batch, Halt, Outcome, Points};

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

    /// Expands as many from the front of `positions` as fill `batch`, which arrives empty; and at least one.
    #[doc(hidden)]
    fn expand_each(&self, positions: &[u64], batch: &mut Batch) -> Result<(), Halt> {
        while batch.positions() * self.words() < positions.len() && !batch.is_full() {
            batch.expand_next(self, positions)?;
        }
        Ok(())
    }

    /// Where the numbers of a position lie. From them the engines find a height, and an index.
    #[doc(hidden)]
    fn variables(&self) -> Vec<Variable> {
        Vec::new()
    }

    /// The images of `bits` under some permutations of a position's bits, if it is known that their products take each
    /// position to just those that have the same canonical form.
    #[doc(hidden)]
    fn permuted(&self, _bits: &[u64]) -> Option<Vec<Vec<u64>>> {
        None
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
    /// A move's *tag* has its step in this many low bits. Above them, in a [`Batch`], is the number of its position.
    #[doc(hidden)]
    pub const BITS: u32 = 2;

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
    tags: Vec<u32>,
    /// In a game for points, those of the ending and then those of each move. Other games leave it empty.
    points: Vec<Points>,
    scratch: Option<Box<dyn Any + Send>>,
}

/// The whole room of a [`Moves`], for native code to fill.
#[doc(hidden)]
pub struct Room<'a> {
    pub children: &'a mut [u64],
    pub tags: &'a mut [u32],
    /// If they were asked for, there is room for the gains of each move, and for the payoff of each position.
    pub gains: &'a mut [Points],
    pub payoffs: &'a mut [Points],
    /// The game's own.
    pub scratch: &'a mut Option<Box<dyn Any + Send>>,
}

impl Moves {
    /// An empty list for positions of `words` words.
    pub fn new(words: usize) -> Self {
        Self { words, len: 0, children: Vec::new(), tags: Vec::new(), points: Vec::new(), scratch: None }
    }

    /// Adds a move to `child`, after which the opponent moves.
    #[inline]
    pub fn push(&mut self, child: &[u64]) {
        self.push_step(child, Step::Pass);
    }

    /// Adds a move to `child`.
    #[inline]
    pub fn push_step(&mut self, child: &[u64], step: Step) {
        self.push_from(0, child, step);
    }

    /// Adds a move of a batch's position number `parent`.
    #[inline]
    pub(crate) fn push_from(&mut self, parent: usize, child: &[u64], step: Step) {
        if self.len == self.tags.len() {
            self.grow();
        }
        self.children[self.len * self.words..][..self.words].copy_from_slice(child);
        self.tags[self.len] = (parent as u32) << Step::BITS | step as u32;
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
        match self.tags()[index] % (1 << Step::BITS) {
            0 => Step::Pass,
            1 => Step::Again,
            2 => Step::Beyond,
            _ => Step::Beside,
        }
    }

    /// The tag of each move; see [`Step::BITS`].
    #[doc(hidden)]
    #[inline]
    pub fn tags(&self) -> &[u32] {
        &self.tags[..self.len]
    }

    pub(crate) fn has_points(&self) -> bool {
        !self.points.is_empty()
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
        self.make_room_for_points();
        self.points[self.len] = points;
    }

    #[inline]
    fn make_room_for_points(&mut self) {
        if self.points.len() <= self.tags.len() {
            self.points.resize(self.tags.len() + 1, Points::default());
        }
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

    /// Replaces the moves of `taken` by those of these whose index passes `is_taken`, and keeps the others. It does not keep points.
    #[doc(hidden)]
    #[inline(always)]
    pub fn extract(&mut self, taken: &mut Self, is_taken: impl Fn(usize) -> bool) {
        while taken.tags.len() < self.len {
            taken.grow();
        }
        let (words, mut kept, mut gone) = (self.words, 0, 0);
        let (children, tags) = (&mut self.children[..], &mut self.tags[..self.len]);
        // Each move is written to both lists and counted in one, which needs no branch.
        for at in 0..tags.len() {
            if words == 1 {
                (children[kept], taken.children[gone]) = (children[at], children[at]);
            } else {
                taken.children[gone * words..][..words].copy_from_slice(&children[at * words..][..words]);
                children.copy_within(at * words..(at + 1) * words, kept * words);
            }
            let goes = is_taken(at);
            (tags[kept], taken.tags[gone]) = (tags[at], tags[at]);
            (kept, gone) = (kept + usize::from(!goes), gone + usize::from(goes));
        }
        (self.len, taken.len) = (kept, gone);
    }

    /// How many moves there is room for.
    #[doc(hidden)]
    pub fn capacity(&self) -> usize {
        self.tags.len()
    }

    /// Doubles the room for moves.
    #[doc(hidden)]
    #[cold]
    pub fn grow(&mut self) {
        let room = (self.tags.len() * 2).max(1);
        self.tags.resize(room, 0);
        self.children.resize(room * self.words, 0);
    }

    /// The whole room, `with_points` or without.
    #[doc(hidden)]
    #[inline]
    pub fn room(&mut self, with_points: bool) -> Room<'_> {
        if with_points {
            self.make_room_for_points();
        }
        let Self { children, tags, points, scratch, .. } = self;
        let (payoffs, gains) = points.split_at_mut_checked(1).unwrap_or_default();
        Room { children, tags, gains, payoffs, scratch }
    }

    /// Takes the first `len` entries of [`Moves::room`] as the moves.
    #[doc(hidden)]
    #[inline]
    pub fn set_len(&mut self, len: usize) {
        assert!(len <= self.tags.len());
        self.len = len;
    }
}
