//! Solves every position of a large game in a byte or two each: in memory, on disk, or on many machines.
//!
//! A *height* is a quantity that no move raises, and a *tier* is the positions of one height. The forward pass lists the
//! tiers from the highest down. The backward pass finds each position's moves again, and gives it a value from those of
//! the tiers below. So no move is stored, and only the tiers that one tier leads to are needed at a time. A tier with moves
//! inside it may have cycles, and gets retrograde analysis.
//!
//! A tier is a sorted list of *pages*. A page is all the ways to rearrange a few cells of a position, with a bit for each
//! that can be reached. Nearly all work on a position is then an index into a page, and what is sorted, merged, read from
//! disk and sent between machines is whole pages. Where no rearrangement pays, a page is one position.
//!
//! The height and the pages are guessed from samples, and no answer rests on either. Each position has exactly one place
//! however pages are cut, and the forward pass checks the height at every move.
//!
//! | module | holds |
//! |---|---|
//! | `index` | The height and the pages, and how they are chosen. |
//! | `set` | Sets of positions: growing, compressed, merged and looked up. |
//! | `forward`, `backward`, `cycles` | The passes. |
//! | `shelf` | Where finished tiers are kept. |
//! | `team` | Several processes on one solve. |
//! | `driver` | The ways in. |
//!
//! This crate is a part of Winward's inside. Programs should use the `winward` crate, whose interface is stable.

mod backward;
mod cycles;
mod driver;
mod forward;
mod import;
mod index;
mod judge;
mod set;
mod shelf;
mod solved;
mod solver;
mod stop;
mod team;
mod value;
mod wire;

pub use self::driver::{Fit, Sizes, Task};
pub use self::import::Listing;
pub use self::index::{Guess, Height};
pub use self::shelf::discard;
pub use self::solved::Solved;
pub use self::team::{Cluster, Crew, Summons, dismiss};
pub use self::value::{Scale, outcome_value, read_outcome};
