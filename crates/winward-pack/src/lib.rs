//! Rules as a [`winward_core::Game`]: positions packed into words, with their symmetries.
//!
//! Moves come from the interpreter, unless the caller supplies a [`Compiler`] of native code.
//!
//! This crate is a part of Winward's inside. Programs should use the `winward` crate, whose interface is stable.

mod hints;
pub mod layout;
mod native;
mod packed;
pub mod resizable;
mod symmetry;

pub use hints::{Evidence, FalseHint};
pub use layout::Outgrown;
pub use native::{Compiler, Expanded, Native, NativeMoves};
pub use packed::{Packed, Packing};
