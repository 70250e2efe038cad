//! Conway's values of games whose moves are known: each part's from those of its options, once for each shape.
//!
//! | game | a part is | two parts are one if |
//! |---|---|---|
//! | `masks` | a set of cells that moves join, as bit masks | sliding, turning or recolouring takes one to the other or its negative |
//! | `shapes`, among the impartial engines | the moves that can still affect each other | they are alike but for the names of their cells |
//! | any [`Divided`] | whatever it says | their keys are equal |

mod masks;
mod table;
mod turns;
mod valuation;

use winward_core::local::{Code, PartisanGame};
use winward_core::{Budget, Limit};
use winward_values::Value;

use self::masks::Masks;
pub use self::valuation::{Divided, Entry, Valuation};
use crate::impartial::parts;
use crate::impartial::search::Stop;

/// The values of a [`PartisanGame`], whose positions are given by the code of each cell.
pub trait BoardValues: Send {
    /// The value of a position. The line of play in an obstacle means nothing.
    fn value(&mut self, codes: &[Code]) -> Result<Value, Stop>;
}

/// A [`Divided`] game on cells.
pub(crate) trait OnCells: Divided {
    /// Adds the parts of the position with these codes.
    fn parts_of(
        &self,
        codes: &[Code],
        scratch: &mut Self::Scratch,
        parts: &mut Vec<Entry<Self::Key>>,
    ) -> Result<(), Stop>;
}

impl<G: OnCells + Send> BoardValues for Valuation<G> {
    fn value(&mut self, codes: &[Code]) -> Result<Value, Stop> {
        self.value_of(|game, scratch, parts| game.parts_of(codes, scratch, parts))
    }
}

pub(crate) fn engine<G: OnCells + Send + 'static>(game: G, budget: &Budget) -> Result<Box<dyn BoardValues>, Limit> {
    Ok(Box::new(Valuation::new(game, budget)?))
}

/// The engine that suits `game` from `start`, unless it is too large for each. `play_ends` tells whether that is known.
pub fn board_values(
    game: &PartisanGame,
    start: &[Code],
    play_ends: bool,
    budget: &Budget,
) -> Result<Option<Box<dyn BoardValues>>, Limit> {
    let on_masks = match game.cells {
        ..=64 => Masks::<u64>::new(game, budget)?.map(|masks| (masks.slides(), engine(masks, budget))),
        _ => Masks::<u128>::new(game, budget)?.map(|masks| (masks.slides(), engine(masks, budget))),
    };
    // Shapes cost far more for each position, so they pay only where masks would tell apart what differs only in its place.
    if play_ends
        && on_masks.as_ref().is_none_or(|(slides, _)| !slides)
        && let Some(by_shapes) = parts::by_shapes(game, start, on_masks.is_some(), budget)?
    {
        return Ok(Some(by_shapes));
    }
    on_masks.map(|(_, engine)| engine).transpose()
}
