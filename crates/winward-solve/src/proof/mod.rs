//! The search for one answer: depth first, on all cores, with a table of bounded size.
//!
//! Each search asks a question with two answers, such as "does the player to move win?", and one move that succeeds ends it.
//! `driver` runs that for any [`tree::Tree`], with `table` for what is settled. The trees know the games:
//!
//! | tree | suits | knows |
//! |---|---|---|
//! | `stacks` | claiming the lowest free cell of a stack, to hold a set | threats, answering in the same stack, dead marks |
//! | `marks` | claiming any free cell, to hold a set | threats, potentials, pairings, dead and dominated cells |
//! | `placements` | covering free cells with pieces | moves that are sure against moves that are possible |
//! | `local` | other local moves on a board | independent parts |
//! | `plain` | any game | counts of replies, and which moves have succeeded before |
//!
//! The first four keep a position as bit masks, and `board` is their common front.

mod board;
mod driver;
mod local;
mod marks;
mod memory;
mod parts;
mod placements;
mod plain;
mod stacks;
mod symmetry;
mod table;
mod tree;
mod worker;

pub use self::board::{BoardSearch, Choice, Pruning, Verdicts};
pub use self::driver::Keeper;
pub use self::plain::{Cycles, PlainSearch};
