//! Finds arguments that need no search.

mod mirror;
mod pairing;
mod trees;

pub use mirror::mirror;
pub use pairing::pairing;
pub use trees::{first_move, two_trees};
