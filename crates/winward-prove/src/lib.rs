//! The prover.

pub mod boards;
