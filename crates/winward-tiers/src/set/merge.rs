//! The union of some runs.
//!
//! The names are cut into ranges that each take a few blocks of every run. A range goes through a sketch, so threads share the
//! work, and memory holds only a few ranges however large the runs are.

use winward_core::Halt;

use super::{Ready, Run, Sink, Sketch, order};
use crate::solver::Space;

/// A range has at least this many blocks; and more if there are many runs, since each run's last block is read twice.
const BLOCKS_IN_A_RANGE: usize = 16;
const BLOCKS_FOR_A_RUN: usize = 2;
/// A sketch takes at most about this many times the bytes of the blocks that go into it.
const SWELLING: usize = 24;

/// Gives `sink` the pages of `runs` from the name `start` on and before `end`.
pub(crate) fn merge(
    space: &Space<'_>,
    runs: &[Run],
    [start, end]: [Option<&[u64]>; 2],
    sink: &mut Sink,
) -> Result<(), Halt> {
    let firsts = runs.iter().flat_map(|run| run.between(start, end).map(|block| run.first_name(block)));
    let mut firsts: Vec<&[u64]> =
        firsts.filter(|first| start.is_none_or(|start| order(start, first).is_lt())).collect();
    firsts.sort_unstable();
    let total = runs.iter().map(Run::len).sum();
    let affordable =
        space.allowance(usize::MAX) / SWELLING / runs.iter().map(Run::mean_block_bytes).fold(1, usize::max);
    let blocks = BLOCKS_IN_A_RANGE.max(BLOCKS_FOR_A_RUN * runs.len()).min(affordable).max(1);
    let mut bounds = vec![start];
    bounds.extend(firsts.into_iter().skip(blocks).step_by(blocks).map(Some));
    bounds.push(end);

    let is_for_a_file = sink.is_a_file();
    let mut sketches = space.workers(bounds.len() - 1, || Sketch::new(space.words, space.budget))?;
    let merge_range = |sketch: &mut Sketch, range: usize| {
        let (start, end) = (bounds[range], bounds[range + 1]);
        for run in runs {
            for block in run.between(start, end) {
                space.budget.check()?;
                let block = run.block(space, block)?;
                let mut cursor = block.cursor(space.paging());
                start.map(|start| cursor.seek(start));
                sketch.add_pages(space.paging(), cursor, end, None)?;
            }
        }
        Ok(sketch.drain(space, total)?.into_iter().map(|block| Ready::new(block, is_for_a_file)).collect::<Vec<_>>())
    };
    let in_a_round = 4 * sketches.len();
    for first in (0..bounds.len() - 1).step_by(in_a_round) {
        let count = in_a_round.min(bounds.len() - 1 - first);
        let pool = space.budget.pool();
        let merged = pool.try_map_with(&mut sketches, count, |sketch, range| merge_range(sketch, first + range))?;
        merged.into_iter().flatten().try_for_each(|block| sink.push(block))?;
    }
    Ok(())
}
