//! Retrograde analysis: who can force an ending, and how soon.
//!
//! Facts of the form "this position is won" or "is lost" spread backwards from the endings through a queue. A position
//! is won as soon as one move is known to win, and lost once the last of its moves is known to lose. The queue is in
//! order of the moves to the end, so the first winning move found is the quickest and the last losing one the slowest.
//!
//! Won and lost are tracked apart, because a position that is only assumed may be both. Each is queued at most once for
//! a position, so time and memory are linear in the positions and moves.

use winward_core::processor::prefetch;
use winward_core::{Budget, Limit, Outcome};

use super::explore::{Edge, Node};

/// In place of a number of moves: it cannot be forced.
pub(super) const NEVER: u32 = u32::MAX;

/// The moves into each position. One more position, the last, stands for all those beyond the horizon.
pub(super) struct Predecessors<'a> {
    /// The positions that were expanded, which have the first numbers.
    nodes: &'a [Node],
    /// The moves into position `id` are `edges[starts[id]..starts[id + 1]]`. Each names the position that it leaves.
    starts: Vec<usize>,
    edges: Vec<Edge>,
}

/// For each position, within how many moves its player to move is forced to lose, and can force a win.
pub(super) struct Forced(Vec<[u32; 2]>);

impl Forced {
    pub(super) fn within(&self, outcome: Outcome, id: usize) -> u32 {
        self.0[id][usize::from(outcome == Outcome::Win)]
    }
}

/// An entry of the queue: a position's number, above a bit that says whether it is won or lost.
#[derive(Clone, Copy)]
struct Fact(u32);

impl Fact {
    #[inline]
    fn new(id: usize, wins: bool) -> Self {
        Self((id as u32) << 1 | u32::from(wins))
    }

    #[inline]
    fn id(self) -> usize {
        (self.0 >> 1) as usize
    }

    #[inline]
    fn wins(self) -> bool {
        self.0 & 1 == 1
    }
}

impl<'a> Predecessors<'a> {
    /// How far ahead memory is fetched.
    const AHEAD: usize = 16;

    /// Reverses the `forward` edges of `nodes`, by a counting sort on their targets.
    pub(super) fn new(nodes: &'a [Node], forward: &[Edge], positions: usize, budget: &Budget) -> Result<Self, Limit> {
        // `Edge::BEYOND` has the greatest number, so this sends it to the extra position.
        let target = |edge: Edge| edge.id().min(positions);
        let mut starts = vec![0; positions + 2];
        for chunk in forward.chunks(1 << 16) {
            budget.check()?;
            for &edge in chunk {
                starts[target(edge)] += 1;
            }
        }
        // Each entry becomes the end of its range. Filling the range from the back then leaves it at the start.
        for id in 1..starts.len() {
            starts[id] += starts[id - 1];
        }
        let mut edges = vec![Edge::new(0, false); forward.len()];
        let mut at = 0;
        for (parent, node) in nodes.iter().enumerate() {
            for _ in 0..node.degree {
                if at % (1 << 16) == 0 {
                    budget.check()?;
                }
                if let Some(&later) = forward.get(at + Self::AHEAD) {
                    prefetch(&starts, target(later));
                }
                let place = &mut starts[target(forward[at])];
                *place -= 1;
                edges[*place] = Edge::new(parent, forward[at].is_again());
                at += 1;
            }
        }
        Ok(Self { nodes, starts, edges })
    }

    /// Works backwards from the endings, of which a drawn one counts as `draw_is` says. With `assume`, each position
    /// that was not expanded counts as both won and lost.
    pub(super) fn forced(
        &self,
        draw_is: &dyn Fn(usize) -> Outcome,
        assume: bool,
        budget: &Budget,
    ) -> Result<Forced, Limit> {
        let (mut within, mut queue) = self.seeds(draw_is, assume);
        // For each position, the moves that are not yet known to lose.
        let mut escapes: Vec<u32> = self.nodes.iter().map(|node| node.degree).collect();
        let mut next = 0;
        while let Some(&fact) = queue.get(next) {
            // The first step checks too, so that a pass over a small graph also meets the budget.
            if next % (1 << 12) == 0 {
                budget.check()?;
            }
            // Finding a position's edges takes two dependent reads, so they are fetched in two stages.
            if let Some(&[sooner, .., later]) = queue.get(next + Self::AHEAD / 2..next + Self::AHEAD) {
                prefetch(&self.starts, later.id());
                prefetch(&self.edges, self.starts[sooner.id()]);
            }
            next += 1;
            let id = fact.id();
            let wins = fact.wins();
            let moves = within[id][usize::from(wins)] + 1;
            for edge in &self.edges[self.starts[id]..self.starts[id + 1]] {
                let parent = edge.id();
                let parent_wins = wins == edge.is_again();
                let is_news = if parent_wins {
                    within[parent][1] == NEVER
                } else {
                    escapes[parent] -= 1;
                    escapes[parent] == 0
                };
                if is_news {
                    within[parent][usize::from(parent_wins)] = moves;
                    queue.push(Fact::new(parent, parent_wins));
                }
            }
        }
        Ok(Forced(within))
    }

    /// What holds with no move made, as a table for [`Forced`] and as the start of the queue.
    fn seeds(&self, draw_is: &dyn Fn(usize) -> Outcome, assume: bool) -> (Vec<[u32; 2]>, Vec<Fact>) {
        let mut within = vec![[NEVER; 2]; self.starts.len() - 1];
        let mut queue = Vec::new();
        for (id, within) in within.iter_mut().enumerate() {
            let (is_lost, is_won) = match self.nodes.get(id).map(|node| node.ending) {
                None => (assume, assume),
                Some(None) => continue,
                Some(Some(ending)) => {
                    let ending = if ending == Outcome::Draw { draw_is(id) } else { ending };
                    (ending == Outcome::Lose, ending == Outcome::Win)
                }
            };
            if is_lost {
                within[0] = 0;
                queue.push(Fact::new(id, false));
            }
            if is_won {
                within[1] = 0;
                queue.push(Fact::new(id, true));
            }
        }
        (within, queue)
    }
}
