//! Families of impartial games that allow something faster than search.

mod counters;
mod entries;
mod heap;
mod takes;

pub use counters::{Bounds, CounterGame, Difference};
pub use entries::entry_game;
pub use heap::{HeapReader, heap_at};
pub use takes::takes_up_to;
