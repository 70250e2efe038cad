//! The game graph, with each position's outcome and the best moves marked.

use std::ops::ControlFlow;

use rustc_hash::FxHashMap;
use winward_answer::{Answer, Depth, Edge, Graph, Move, Node, Part, Position, Theory, Wanted};
use winward_core::{Lease, Limit, Outcome, Player};
use winward_lang::Value;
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
    /// Whether each position is to have its value.
    pub values: bool,
}

/// The graph from `start`, unless it has more than `most_nodes` positions or too many moves.
pub fn graph(start: &Position, pruning: Pruning, most_nodes: usize, options: &Options) -> Result<Option<Graph>, Error> {
    let start = &start.clone().without_points();
    let depth = solve::depth_for_progress(start, options);
    let mut explorer = Explorer {
        hero: None,
        depth,
        nodes: Vec::new(),
        distances: Vec::new(),
        numbers: FxHashMap::default(),
        most_nodes,
        edges: 0,
        lease: options.budget.lease(0)?,
        options,
    };
    if pruning.strategy {
        let outcome = solve::answer(start, Wanted { depth, ..Wanted::default() }, options)?.outcome();
        explorer.hero = Some(outcome.map_or(start.mover(), |outcome| start.favourite(outcome).0));
    }
    explorer.number(start.clone(), 0);

    let mut next = 0;
    let mut limit = None;
    while next < explorer.nodes.len() && limit.is_none() {
        match explorer.visit(next, pruning.depth) {
            Ok(()) if explorer.is_too_large() => return Ok(None),
            Ok(()) => next += 1,
            Err(Error::Limit(reached)) => limit = Some(reached),
            Err(fault) => return Err(fault),
        }
    }
    // The nodes that a limit left unexplored.
    for node in &mut explorer.nodes[next..] {
        node.is_cut_off = true;
    }
    let is_whole = explorer.hero.is_none() && explorer.nodes.iter().all(|node| !node.is_cut_off);
    let graph = judged(explorer.nodes, is_whole, pruning.values.then_some(Theory::Conway), options)?;
    Ok(Some(Graph { limit: limit.or(graph.limit), ..graph }))
}

/// A part's state. One that fits in 64 bits shares its lists with the position.
#[derive(PartialEq, Eq, Hash)]
enum State {
    Plain(Vec<Value>),
    Wide(Vec<Wide>),
}

impl State {
    fn of(part: &Part) -> Self {
        part.plain().map_or_else(|| Self::Wide(part.widened().state), |game| Self::Plain(game.start().state.clone()))
    }
}

/// What tells two nodes apart: the state of each part, and whose turn it is where that matters.
type Key = (Vec<State>, Option<Player>);

struct Explorer<'a> {
    /// The player of whose moves only the best is shown.
    hero: Option<Player>,
    /// How deep a position is solved for that move.
    depth: Depth,
    nodes: Vec<Node>,
    /// Each node's number of moves from the start.
    distances: Vec<usize>,
    numbers: FxHashMap<Key, usize>,
    most_nodes: usize,
    edges: usize,
    /// For the nodes' positions.
    lease: Lease,
    options: &'a Options,
}

impl Explorer<'_> {
    fn is_too_large(&self) -> bool {
        self.nodes.len() > self.most_nodes || self.edges > MOST_EDGES
    }

    /// The index of the node for `position`, which is added if it is new.
    fn number(&mut self, position: Position, distance: usize) -> usize {
        // In an impartial game the turn is no part of a position, unless it tells whose strategy is shown.
        let turn = (self.hero.is_some() || !position.is_impartial()).then(|| position.mover());
        let state = position.parts().iter().map(State::of).collect();
        *self.numbers.entry((state, turn)).or_insert_with(|| {
            let edges = Vec::new();
            self.nodes.push(Node {
                position,
                outcome: None,
                margin: None,
                remoteness: None,
                assessment: None,
                edges,
                is_cut_off: false,
            });
            self.distances.push(distance);
            self.nodes.len() - 1
        })
    }

    /// Gives a node its edges, unless it lies at `greatest_distance`. It stops as soon as the graph is too large.
    fn visit(&mut self, number: usize, greatest_distance: Option<usize>) -> Result<(), Error> {
        let budget = &self.options.budget;
        let position = self.nodes[number].position.clone();
        if greatest_distance == Some(self.distances[number]) {
            self.nodes[number].is_cut_off = position.ending(budget)?.is_none();
        } else if self.hero != Some(position.mover()) {
            position.each_move(budget, |made, next| self.add_edge(number, made, next))?;
        } else if let Some(best) = solve::answer_with_a_move(&position, self.depth, self.options)?.best_move
            && let Some(next) = position.play(&best, budget)?
        {
            let _ = self.add_edge(number, best, next)?;
        }
        Ok(())
    }

    fn add_edge(&mut self, from: usize, made: Move, next: Position) -> Result<ControlFlow<()>, Error> {
        // Finding the node hashes the whole position.
        self.options.budget.check()?;
        let parent = &self.nodes[from].position;
        self.lease.resize(self.lease.bytes() + next.bytes_apart_from(parent))?;
        let again = next.mover() == parent.mover();
        // No node has points, so all that `next` has come from this move.
        let gains = next.points().passed_on(again);
        let to = self.number(next.without_points(), self.distances[from] + 1);
        self.nodes[from].edges.push(Edge { made, to, again, gains, is_best: false });
        self.edges += 1;
        Ok(if self.is_too_large() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) })
    }
}

/// The graph with its outcomes and best moves. All positions are one question, so that they share the work.
fn judged(mut nodes: Vec<Node>, is_whole: bool, theory: Option<Theory>, options: &Options) -> Result<Graph, Error> {
    let positions: Vec<&Position> = nodes.iter().map(|node| &node.position).collect();
    let are_plain = positions.iter().all(|position| position.parts().iter().all(|part| part.plain().is_some()));
    let is_for_points = positions[0].rules().is_for_points();
    let wanted = Wanted {
        depth: if is_whole && are_plain && !is_for_points { Depth::Remoteness } else { Depth::Outcome },
        theory,
        ..Wanted::default()
    };
    let answers: Vec<Answer> = solve::answers(&Question { positions: &positions, wanted }, Access::LookUp, options)?;
    let limit: Option<Limit> = answers.iter().find_map(|answer| answer.limit);

    for (node, answer) in nodes.iter_mut().zip(&answers) {
        node.outcome = answer.outcome();
        node.remoteness = answer.worth.as_ref().and_then(|worth| worth.remoteness);
        node.margin = answer.margin();
        node.assessment.clone_from(&answer.assessment);
        for edge in &mut node.edges {
            let next = &answers[edge.to];
            edge.is_best = if is_for_points {
                let to_come = next.margin().map(|margin| if edge.again { margin } else { -margin });
                let margin = to_come.and_then(|to_come| to_come.checked_add(edge.gains.margin().ok()?));
                margin.is_some() && margin == node.margin
            } else {
                let outcome = if edge.again { next.outcome() } else { next.outcome().map(Outcome::flipped) };
                outcome > Some(Outcome::Lose) && outcome == node.outcome
            };
        }
    }
    Ok(Graph { nodes, limit })
}
