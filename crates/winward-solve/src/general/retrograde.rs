//! Retrograde analysis: who can force an ending, and how soon.

use winward_core::{Budget, Limit, Outcome};

use super::explore::Edge;
use crate::prefetch::prefetch;

/// In place of a number of moves: it cannot be forced.
pub(super) const NEVER: u32 = u32::MAX;

/// The moves into each position. One more position, the last, stands for all those beyond the horizon.
pub(super) struct Predecessors<'a> {
    /// The ending and the number of moves of each position that was expanded.
    nodes: &'a [(Option<Outcome>, u32)],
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

impl<'a> Predecessors<'a> {
    /// How far ahead memory is fetched.
    const AHEAD: usize = 16;

    pub(super) fn new(
        nodes: &'a [(Option<Outcome>, u32)],
        forward: &[Edge],
        positions: usize,
        budget: &Budget,
    ) -> Result<Self, Limit> {
        let target = |edge: Edge| edge.id().min(positions);
        let mut starts = vec![0; positions + 2];
        for chunk in forward.chunks(1 << 16) {
            budget.check()?;
            chunk.iter().for_each(|&edge| starts[target(edge)] += 1);
        }
        for id in 1..starts.len() {
            starts[id] += starts[id - 1];
        }
        let mut edges = vec![Edge::new(0, false); forward.len()];
        let mut at = 0;
        for (parent, &(_, degree)) in nodes.iter().enumerate() {
            for _ in 0..degree {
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
        let positions = self.starts.len() - 1;
        let mut within = vec![[NEVER; 2]; positions];
        let mut queue = Vec::new();
        for (id, within) in within.iter_mut().enumerate() {
            let seeds = match self.nodes.get(id) {
                None => [assume; 2],
                Some((None, _)) => [false; 2],
                Some(&(Some(ending), _)) => {
                    let ending = if ending == Outcome::Draw { draw_is(id) } else { ending };
                    [ending == Outcome::Lose, ending == Outcome::Win]
                }
            };
            for wins in [false, true].into_iter().filter(|&wins| seeds[usize::from(wins)]) {
                within[usize::from(wins)] = 0;
                queue.push((id as u32) << 1 | u32::from(wins));
            }
        }
        let mut escapes: Vec<u32> = self.nodes.iter().map(|&(_, degree)| degree).collect();
        let mut next = 0;
        while let Some(&entry) = queue.get(next) {
            if next % (1 << 12) == 0 {
                budget.check()?;
            }
            if let Some(&[sooner, .., later]) = queue.get(next + Self::AHEAD / 2..next + Self::AHEAD) {
                prefetch(&self.starts, (later >> 1) as usize);
                prefetch(&self.edges, self.starts[(sooner >> 1) as usize]);
            }
            next += 1;
            let id = (entry >> 1) as usize;
            let wins = entry & 1 == 1;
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
                    queue.push((parent as u32) << 1 | u32::from(parent_wins));
                }
            }
        }
        Ok(Forced(within))
    }
}
