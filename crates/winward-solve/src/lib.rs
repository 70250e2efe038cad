//! The engines. They solve any [`winward_core::Game`], and know no rules text and no game's name.
//!
//! This crate is a part of Winward's inside. Programs should use the `winward` crate, whose interface is stable.

pub mod boards;
pub mod general;
pub mod impartial;
mod index;
mod keys;
mod prefetch;
pub mod saved;
