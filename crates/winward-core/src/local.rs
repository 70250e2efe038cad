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

/// A game of local moves that may differ between the players. The player who has no move loses.
#[derive(Clone, Debug)]
pub struct PartisanGame {
    /// How many cells a position has.
    pub cells: usize,
    /// How many codes there are.
    pub codes: usize,
    /// Each player's moves.
    pub moves: [Vec<LocalMove>; 2],
}

/// A game in which a move claims the lowest free cell of some *stack*, and the first to hold one of her sets wins. Where any
/// free cell may be claimed, each stack has one cell. A cell's code is 0 if nobody holds it, and otherwise its holder's number.
#[derive(Clone, Debug)]
pub struct SetGame {
    /// How many cells a position has.
    pub cells: usize,
    /// They share no cell, and hold each that is in some set.
    pub stacks: Vec<Stack>,
    /// Each player's winning sets.
    pub sets: [Vec<Vec<usize>>; 2],
    /// Who wins if the stacks are filled and no set is held; none for a draw.
    pub when_full: Option<crate::Player>,
}

/// Cells that are claimed in order.
#[derive(Clone, Debug)]
pub struct Stack {
    /// From the bottom up.
    pub cells: Vec<usize>,
    /// How many of the lowest can never be claimed. Only these may be held at the start.
    pub closed: usize,
}
