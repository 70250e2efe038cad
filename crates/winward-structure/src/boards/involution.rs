//! Ways to pair the cells of a position.

use super::Turn;
use crate::cells::Numbering;
use crate::term::Shape;

/// A rearrangement of the cells that is its own inverse. Cells are numbered through the state, grids row by row.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Involution {
    /// The same turn of each list and grid. Single numbers stay where they are.
    Turn {
        /// The turn.
        turn: Turn,
        /// The length of the rows into which a flat list is cut. Without one, it is a single row.
        width: Option<usize>,
    },
    /// These cells trade places, and the others stay.
    Pairs(Vec<[usize; 2]>),
}

impl Involution {
    /// Each cell's image, unless this does not fit the state.
    pub(super) fn images(&self, numbering: &Numbering) -> Option<Vec<u32>> {
        let mut images: Vec<u32> = (0..u32::try_from(numbering.len).ok()?).collect();
        match self {
            Self::Pairs(pairs) => {
                for &[a, b] in pairs {
                    let is_unpaired = |cell: usize| images.get(cell) == Some(&(cell as u32)) && cell < numbering.len;
                    (is_unpaired(a) && is_unpaired(b)).then_some(())?;
                    images.swap(a, b);
                }
            }
            Self::Turn { turn, width } => {
                for (first, shape) in numbering.variables.iter().filter(|(_, shape)| *shape != Shape::Number) {
                    let (rows, cols) = match (shape.rectangle()?, *width) {
                        ((1, len), Some(width)) => (len.checked_div(width).filter(|rows| rows * width == len)?, width),
                        (rectangle, _) => rectangle,
                    };
                    let image = turn.on(rows, cols)?;
                    for (cell, slot) in images[*first..first + rows * cols].iter_mut().enumerate() {
                        *slot = (first + image(cell)) as u32;
                    }
                }
            }
        }
        Some(images)
    }
}
