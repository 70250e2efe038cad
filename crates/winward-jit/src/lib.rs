//! Rules as a [`winward_core::Game`]: positions packed into words, and moves found by native code.
//!
//! This crate is a part of Winward's inside. Programs should use the `winward` crate, whose interface is stable.

mod height;
mod hints;
mod layout;
mod native;
mod packed;
mod sample;
mod symmetry;

pub use hints::{Evidence, FalseHint};
pub use layout::Outgrown;
pub use packed::{Native, Packed, Packing};
