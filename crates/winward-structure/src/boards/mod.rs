//! Families of games on boards.

mod placement;

pub use placement::{Placement, Placements};
