//! Moves that look at a few cells and change them one by one.

/// What a cell holds, as its place among the values that cells can have.
pub type Code = u8;

/// What a move asks of one cell, and does to it.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Touch {
    /// The cell's number.
    pub cell: usize,
    /// For each code, the one that the cell has afterwards; nothing where that code forbids the move.
    pub becomes: Vec<Option<Code>>,
}

/// A move that is legal where each of its cells allows it.
pub type LocalMove = Vec<Touch>;

/// An impartial game in which all play ends, and the player who has no move loses.
#[derive(Clone, Debug)]
pub struct LocalGame {
    /// How many cells a position has.
    pub cells: usize,
    /// How many codes there are.
    pub codes: usize,
    /// All moves.
    pub moves: Vec<LocalMove>,
}
