//! Engines for impartial games: Grundy values, sums, and the families of games that allow something faster than search.

pub mod counters;
pub mod heap;
pub mod parts;
pub mod regions;
pub mod search;
mod store;
pub mod sums;
pub mod whole;
