//! Finds arguments that need no search. The checker has the last word on each.

mod automorphism;
mod forests;
mod mirror;
mod packing;
mod pairing;
mod trees;

pub use mirror::{mirror_by_pairing, mirror_by_turning};
pub use pairing::pairing;
pub use trees::{switching_outcome, trees};

/// Each pair once, from the partner of each cell.
fn pairs_of(partners: &[Option<usize>]) -> Vec<[usize; 2]> {
    let mut pairs = Vec::new();
    for (cell, &partner) in partners.iter().enumerate() {
        if let Some(partner) = partner
            && cell < partner
        {
            pairs.push([cell, partner]);
        }
    }
    pairs
}
