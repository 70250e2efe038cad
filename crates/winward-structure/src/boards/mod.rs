//! Families of games on boards, and the premises of arguments that need no search.

mod board;
mod claim;
mod crossing;
mod goal;
mod involution;
mod mirror;
mod pieces;
mod spare;
mod stacks;
mod switching;
mod turn;

pub use board::{Board, Footprint};
pub(crate) use claim::ClaimGame;
pub use claim::Claims;
pub use crossing::{Crossing, Site, Theorem};
pub use involution::Involution;
pub use mirror::Mirroring;
pub use pieces::Pieces;
pub use spare::{is_decisive, is_spare_in_a_decisive_game, spare_move};
pub use stacks::SetRules;
pub use switching::{Network, Switching};
pub use turn::Turn;

pub use crate::cells::CellMove;
