//! Solves a game whose positions fall into layers, each move leading from one layer to the next.
//!
//! The forward pass lists each layer from the one before. The backward pass finds the moves again and looks their
//! scores up in the next layer. A position costs its key and a byte or two, and no move is stored.

mod disk;
mod lines;
mod memory;
mod passes;
mod shard;

use winward_core::{Budget, Game, Halt};
use winward_store::Folder;

use self::passes::Solver;
use super::score::Scale;
use super::{Counts, Solution};
use crate::keys::Width;
use crate::saved::layer::Layer;

const MOST_LAYERS: usize = i8::MAX as usize;

type Scores = Scale<{ MOST_LAYERS as i32 }>;

/// Returns nothing unless each layer has one height, lower than the one before. That keeps the layers disjoint.
pub(super) fn solve(game: &dyn Game, starts: &[u64], budget: &Budget) -> Result<Option<Solution>, Halt> {
    match game.words() {
        1 => Solver { game, budget, width: Width::<1>(1) }.solve_in_memory(starts),
        2 => Solver { game, budget, width: Width::<2>(2) }.solve_in_memory(starts),
        words => Solver { game, budget, width: Width::<0>(words) }.solve_in_memory(starts),
    }
}

/// The same with the layers in `folder`, going on from those that it holds.
pub(crate) fn solve_on_disk(
    game: &dyn Game,
    starts: &[u64],
    folder: &Folder,
    budget: &Budget,
) -> Result<Option<(Vec<Layer>, Counts)>, Halt> {
    match game.words() {
        1 => Solver { game, budget, width: Width::<1>(1) }.solve_on_disk(starts, folder),
        2 => Solver { game, budget, width: Width::<2>(2) }.solve_on_disk(starts, folder),
        words => Solver { game, budget, width: Width::<0>(words) }.solve_on_disk(starts, folder),
    }
}
