//! The game graph, with each position's outcome and the best moves marked.

use rustc_hash::FxHashMap;
use winward_answer::{Answer, Depth, Edge, Graph, Move, Node, Part, Position, Wanted};
use winward_core::{Limit, Outcome, Player};
use winward_structure::symbolic::Wide;

use crate::question::Question;
use crate::{Access, Error, Options, solve};

/// More positions than these cannot be followed by eye.
pub const MOST_NODES: usize = 300;
/// Nor can more moves.
pub const MOST_EDGES: usize = 1500;

/// Which part of a game's graph is wanted.
#[derive(Clone, Copy, Debug, Default)]
pub struct Pruning {
    /// Only the positions within this many moves.
    pub depth: Option<usize>,
    /// Whether to keep just one best move for the winner, or in a draw for the player to move, and every reply.
    pub strategy: bool,
}

/// The graph from `start`, unless it has more than `most_nodes` positions or too many moves.
pub fn graph(start: &Position, pruning: Pruning, most_nodes: usize, options: &Options) -> Result<Option<Graph>, Error> {
    let depth = solve::depth_for_progress(start, options);
    let mut explorer = Explorer {
        hero: None,
        depth,
        nodes: Vec::new(),
        distances: Vec::new(),
        numbers: FxHashMap::default(),
        options,
    };
    if pruning.strategy {
        let outcome = solve::answer(start, Wanted { depth, ..Wanted::default() }, options)?.outcome();
        explorer.hero = Some(outcome.map_or(start.mover(), |outcome| start.favourite(outcome).0));
    }
    explorer.number(start.clone(), 0);

    let mut edges_left = MOST_EDGES;
    let mut next = 0;
    while next < explorer.nodes.len() {
        if pruning.depth == Some(explorer.distances[next]) {
            explorer.nodes[next].is_cut_off = explorer.nodes[next].position.ending(&options.budget)?.is_none();
        } else {
            explorer.expand(next, edges_left + 1)?;
        }
        match edges_left.checked_sub(explorer.nodes[next].edges.len()) {
            Some(left) if explorer.nodes.len() <= most_nodes => edges_left = left,
            _ => return Ok(None),
        }
        next += 1;
    }
    let is_whole = explorer.hero.is_none() && explorer.nodes.iter().all(|node| !node.is_cut_off);
    judged(explorer.nodes, is_whole, options).map(Some)
}

/// What tells two nodes apart: the state of each part, and whose turn it is where that matters.
type Key = (Vec<Vec<Wide>>, Option<Player>);

struct Explorer<'a> {
    /// The player of whose moves only the best is shown.
    hero: Option<Player>,
    /// How deep a position is solved for that move.
    depth: Depth,
    nodes: Vec<Node>,
    /// Each node's number of moves from the start.
    distances: Vec<usize>,
    numbers: FxHashMap<Key, usize>,
    options: &'a Options,
}

impl Explorer<'_> {
    /// The index of the node for `position`, which is added if it is new.
    fn number(&mut self, position: Position, distance: usize) -> usize {
        // In an impartial game the turn is no part of a position, unless it tells whose strategy is shown.
        let turn = (self.hero.is_some() || !position.rules().is_impartial()).then(|| position.mover());
        let state = position.parts().iter().map(|part: &Part| part.widened().state).collect();
        *self.numbers.entry((state, turn)).or_insert_with(|| {
            self.nodes.push(Node { position, outcome: None, remoteness: None, edges: Vec::new(), is_cut_off: false });
            self.distances.push(distance);
            self.nodes.len() - 1
        })
    }

    /// Gives a node up to `most` edges.
    fn expand(&mut self, number: usize, most: usize) -> Result<(), Error> {
        for (made, next) in self.moves_shown(&self.nodes[number].position, most)? {
            let again = next.mover() == self.nodes[number].position.mover();
            let to = self.number(next, self.distances[number] + 1);
            self.nodes[number].edges.push(Edge { made, to, again, is_best: false });
        }
        Ok(())
    }

    fn moves_shown(&self, position: &Position, most: usize) -> Result<Vec<(Move, Position)>, Error> {
        let budget = &self.options.budget;
        if self.hero != Some(position.mover()) {
            return Ok(position.first_moves(most, budget)?);
        }
        let Some(best) = solve::answer_with_a_move(position, self.depth, self.options)?.best_move else {
            return Ok(Vec::new());
        };
        Ok(position.play(&best, budget)?.map(|next| (best, next)).into_iter().collect())
    }
}

/// The graph with its outcomes and best moves. All positions are one question, so that they share the work.
fn judged(mut nodes: Vec<Node>, is_whole: bool, options: &Options) -> Result<Graph, Error> {
    let positions: Vec<&Position> = nodes.iter().map(|node| &node.position).collect();
    let are_plain = positions.iter().all(|position| position.parts().iter().all(|part| part.plain().is_some()));
    let wanted =
        Wanted { depth: if is_whole && are_plain { Depth::Remoteness } else { Depth::Outcome }, ..Wanted::default() };
    let answers: Vec<Answer> = solve::answers(&Question { positions: &positions, wanted }, Access::LookUp, options)?;
    let limit: Option<Limit> = answers.iter().find_map(|answer| answer.limit);

    for (node, answer) in nodes.iter_mut().zip(&answers) {
        node.outcome = answer.outcome();
        node.remoteness = answer.worth.as_ref().and_then(|worth| worth.remoteness);
        for edge in node.edges.iter_mut().filter(|_| answer.outcome() > Some(Outcome::Lose)) {
            let next = answers[edge.to].outcome();
            edge.is_best = node.outcome == if edge.again { next } else { next.map(Outcome::flipped) };
        }
    }
    Ok(Graph { nodes, limit })
}
