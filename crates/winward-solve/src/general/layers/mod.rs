//! Solves a game whose positions fall into layers, each move leading from one layer to the next.
//!
//! The forward pass lists each layer from the one before. The backward pass finds the moves again and looks their
//! scores up in the next layer. So each position is expanded twice, costs its key and a byte or two, and no move is
//! stored.
//!
//! Duplicates are removed within a layer only. That is enough because all positions of a layer have one height, lower
//! than that of the layer before. The forward pass checks this for each position, and declines the game otherwise.
//!
//! A layer is cut into shards by hash. Children wait in an outbox for their shard and are handled in bulk, so a lock is
//! taken once for many keys, and the memory that is touched at a time is one shard's.
//!
//! `passes` has what one thread does, on the tables of `shard` and `lines`. `memory` and `disk` run the passes.

mod disk;
mod lines;
mod memory;
mod passes;
mod shard;

use winward_core::{Budget, Game, Halt};
use winward_store::Folder;

use self::passes::LayerSolver;
use super::score::Scale;
use super::{Counts, Solution};
use crate::keys::Width;
use crate::saved::layer::Layer;

/// A score is kept in one byte, and each layer moves it a step towards a draw, which it must never reach.
const MOST_LAYERS: usize = i8::MAX as usize;

type Scores = Scale<{ MOST_LAYERS as i32 }>;

/// Returns nothing unless each layer has one height, lower than the one before. That keeps the layers disjoint.
pub(super) fn solve(game: &dyn Game, starts: &[u64], budget: &Budget) -> Result<Option<Solution>, Halt> {
    match game.words() {
        1 => LayerSolver { game, budget, width: Width::<1>(1) }.solve_in_memory(starts),
        2 => LayerSolver { game, budget, width: Width::<2>(2) }.solve_in_memory(starts),
        words => LayerSolver { game, budget, width: Width::<0>(words) }.solve_in_memory(starts),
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
        1 => LayerSolver { game, budget, width: Width::<1>(1) }.solve_on_disk(starts, folder),
        2 => LayerSolver { game, budget, width: Width::<2>(2) }.solve_on_disk(starts, folder),
        words => LayerSolver { game, budget, width: Width::<0>(words) }.solve_on_disk(starts, folder),
    }
}
