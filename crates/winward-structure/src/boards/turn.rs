//! The rotations and reflections of a board.

use serde::{Deserialize, Serialize};

/// A rotation or reflection.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[allow(missing_docs, reason = "`words` describes each")]
pub enum Turn {
    Identity,
    HalfTurn,
    LeftRight,
    TopBottom,
    Diagonal,
    OtherDiagonal,
}

impl Turn {
    /// Each is its own inverse.
    pub const ALL: [Self; 6] =
        [Self::Identity, Self::HalfTurn, Self::LeftRight, Self::TopBottom, Self::Diagonal, Self::OtherDiagonal];

    /// Whether it trades rows for columns.
    pub fn transposes(self) -> bool {
        matches!(self, Self::Diagonal | Self::OtherDiagonal)
    }

    /// Where it takes each cell of such a board, numbered row by row, if it keeps the board's shape.
    pub fn on(self, rows: usize, cols: usize) -> Option<impl Fn(usize) -> usize> {
        (rows == cols || !self.transposes()).then_some(move |cell: usize| match self {
            Self::Identity => cell,
            Self::HalfTurn => rows * cols - 1 - cell,
            Self::LeftRight => cell / cols * cols + cols - 1 - cell % cols,
            Self::TopBottom => (rows - 1 - cell / cols) * cols + cell % cols,
            Self::Diagonal => cell % cols * cols + cell / cols,
            Self::OtherDiagonal => rows * cols - 1 - (cell % cols * cols + cell / cols),
        })
    }

    /// What it is, for a sentence.
    pub fn words(self) -> &'static str {
        match self {
            Self::Identity => "leaving the board as it is",
            Self::HalfTurn => "a half turn of the board",
            Self::LeftRight => "reflection from left to right",
            Self::TopBottom => "reflection from top to bottom",
            Self::Diagonal => "reflection in the main diagonal",
            Self::OtherDiagonal => "reflection in the other diagonal",
        }
    }
}
