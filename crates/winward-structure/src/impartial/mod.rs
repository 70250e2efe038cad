//! Families of impartial games that allow something faster than search.

mod boxes;
mod counters;
mod entries;
mod heap;

pub use boxes::Bounds;
pub use counters::{CounterGame, Difference};
pub use entries::Entries;
pub use heap::{HeapGame, HeapReader, heap_at, heap_point};
