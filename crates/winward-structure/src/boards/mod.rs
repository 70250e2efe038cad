//! Families of games on boards, and the premises of arguments that need no search.

mod claim;
mod mirror;
mod placement;
mod spare;
mod switching;
mod turn;

pub use claim::{Claims, Goal, Theorem};
pub use mirror::Flaws;
pub use placement::{Placement, Placements};
pub use spare::{SpareMoves, is_decisive};
pub use switching::Network;
pub use turn::Turn;
