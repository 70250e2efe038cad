//! Whether all play ends.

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
        match walk(
            game,
            start,
            &mut index,
            depth,
            if depth == usize::MAX { most_moves } else { most_moves / 8 },
            budget,
        )? {
            Finiteness::Unknown => {}
            known => return Ok(known),
        }
    }
    Ok(Finiteness::Unknown)
}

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
    // For each position, its place in `line` while it is there. `line` holds a position, where its children start in
    // `children`, and how many of them have been tried.
    let mut places = Vec::new();
    let mut line = Vec::<(usize, usize, usize)>::new();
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
                lease.resize(line.len() * 24 + (children.len() + moves.len()) * 16)?;
                places[id] = line.len() as u32;
                line.push((id, children.len(), 0));
                for (child, step) in moves.iter() {
                    children.push((step != Step::Beyond).then(|| index.insert(child)).transpose()?);
                }
            }
            None | Some((_, NEW)) => is_whole = false,
            Some((_, place)) => {
                let mut lead: Vec<usize> = line.iter().map(|&(_, _, tried)| tried - 1).collect();
                let cycle = lead.split_off(place as usize);
                return Ok(Finiteness::Cycle { lead, cycle });
            }
        }
        next = loop {
            let Some((id, first, tried)) = line.last_mut() else {
                return Ok(if is_whole { Finiteness::Finite } else { Finiteness::Unknown });
            };
            if let Some(&child) = children.get(*first + *tried) {
                *tried += 1;
                break child;
            }
            places[*id] = DONE;
            children.truncate(*first);
            line.pop();
        };
    }
}
