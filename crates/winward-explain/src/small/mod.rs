//! Small games, for which every position can be listed.
//!
//! `arena` lists them, by the interpreter and with no hint. `symmetry` finds the rearrangements of the cells that leave the
//! arena as it is, and `patterns` the sets of cells that decide the game. `analysis` makes the shortest case analysis from
//! those, and `table` the shortest table of moves.

mod analysis;
mod arena;
mod patterns;
mod symmetry;
mod table;

pub use self::analysis::by_cases;
pub use self::table::short_strategy;
