//! Finds arguments that need no search. The checker has the last word on each.

mod automorphism;
mod mirror;
mod packing;
mod pairing;
mod trees;

pub use mirror::{mirror_by_pairing, mirror_by_turning};
pub use pairing::pairing;
pub use trees::{switching_outcome, trees};
