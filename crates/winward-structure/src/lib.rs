//! Winward.

pub mod boards;
pub mod impartial;
