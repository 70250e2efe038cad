//! Whether all play ends, by depth-first search for a move back into the present line.
//!
//! A position is new, on the line, or done. A move to a position on the line closes a cycle. If the walk ends without
//! one, and never stopped at its depth or at the horizon, all play ends.
//!
//! There are up to four walks, each of which expands a position at most once. Memory holds every position met, and the
//! children of those on the line.

use winward_core::{Budget, Game, Halt, Moves, Step};

use crate::index::Index;

/// Whether all play from a position ends.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Finiteness {
    /// It does.
    Finite,
    /// It need not. Each move is given by its place among the moves of its position.
    Cycle {
        /// The moves from the start to the cycle.
        lead: Vec<usize>,
        /// The moves that then repeat a position.
        cycle: Vec<usize>,
    },
    /// No cycle was found, but some position was not explored.
    Unknown,
}

/// Looks for a cycle among at most about `most_moves` moves. Equivalent positions are kept apart, so that a cycle
/// repeats the very same position.
pub fn finiteness(game: &dyn Game, start: &[u64], most_moves: u64, budget: &Budget) -> Result<Finiteness, Halt> {
    // The walks share one index: the allocator does not hand all of a freed one back.
    let mut index = Index::new(game.words(), 4, budget)?;
    // Limits on depth that grow by steps keep one endless line from hiding a cycle near the start.
    for depth in [8, 64, 1 << 12, usize::MAX] {
        let share = if depth == usize::MAX { most_moves } else { most_moves / 8 };
        match walk(game, start, &mut index, depth, share, budget)? {
            Finiteness::Unknown => {}
            known => return Ok(known),
        }
    }
    Ok(Finiteness::Unknown)
}

/// A position on the line of play that is being followed.
struct Frame {
    id: usize,
    /// Where its children start on the stack of children.
    first_child: usize,
    /// How many of them have been tried. The line goes on through the last of those.
    tried: usize,
}

/// One search from `start`, along lines of at most `depth` positions.
fn walk(
    game: &dyn Game,
    start: &[u64],
    index: &mut Index,
    depth: usize,
    most_moves: u64,
    budget: &Budget,
) -> Result<Finiteness, Halt> {
    const NEW: u32 = u32::MAX;
    const DONE: u32 = u32::MAX - 1;
    let mut moves = Moves::new(game.words());
    let mut lease = budget.lease(0)?;
    // For each position: `NEW`, `DONE`, or its place in `line`.
    let mut places = Vec::new();
    let mut line = Vec::<Frame>::new();
    // The children of every position on the line. `None` is one beyond the horizon.
    let mut children = Vec::new();
    let mut next = Some(index.insert(start)?);
    let mut moves_seen = 0;
    let mut is_whole = true;
    loop {
        places.resize(index.len(), NEW);
        match next.map(|id| (id, places[id])) {
            Some((_, DONE)) => {}
            Some((id, NEW)) if line.len() < depth => {
                moves.clear();
                if game.expand(index.key(id), &mut moves)?.is_some() {
                    moves.clear();
                }
                moves_seen += moves.children().len() as u64 + 1;
                if moves_seen > most_moves {
                    return Ok(Finiteness::Unknown);
                }
                budget.check()?;
                lease.resize(line.len() * size_of::<Frame>() + (children.len() + moves.len()) * 16)?;
                places[id] = line.len() as u32;
                line.push(Frame { id, first_child: children.len(), tried: 0 });
                for (child, step) in moves.iter() {
                    let child = if step == Step::Beyond { None } else { Some(index.insert(child)?) };
                    children.push(child);
                }
            }
            // Beyond the horizon, or too deep.
            None | Some((_, NEW)) => is_whole = false,
            Some((_, place)) => {
                let mut lead: Vec<usize> = line.iter().map(|frame| frame.tried - 1).collect();
                let cycle = lead.split_off(place as usize);
                return Ok(Finiteness::Cycle { lead, cycle });
            }
        }
        // Back up to the deepest position that has an untried child.
        next = loop {
            let Some(frame) = line.last_mut() else {
                return Ok(if is_whole { Finiteness::Finite } else { Finiteness::Unknown });
            };
            if let Some(&child) = children.get(frame.first_child + frame.tried) {
                frame.tried += 1;
                break child;
            }
            places[frame.id] = DONE;
            children.truncate(frame.first_child);
            line.pop();
        };
    }
}
