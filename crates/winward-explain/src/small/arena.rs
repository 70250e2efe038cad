//! All positions that play can reach, with what each is worth. There is an arena only if play never repeats a position.

use rustc_hash::FxHashMap;
use winward_core::{Budget, Lease, Outcome, Player};
use winward_lang::{Expansion, Instance, Interpreter, Move, Position};

use crate::miss::{Found, Miss, require};
use crate::samples::numbers;

/// For each position that is allowed. A game with more moves than that has too many cases.
const MOVES_FOR_A_POSITION: usize = 12;
const BYTES_FOR_A_POSITION: usize = 256;
const BYTES_FOR_A_NUMBER: usize = 40;

pub(super) struct Node {
    pub(super) position: Position,
    /// Every number of its state.
    pub(super) cells: Vec<i64>,
    /// For each move, its index among the arena's and the node that it leads to. A finished game has none.
    pub(super) edges: Vec<(usize, usize)>,
    /// For the player to move.
    outcome: Outcome,
}

pub(super) struct Arena {
    /// The start is the first.
    pub(super) nodes: Vec<Node>,
    pub(super) moves: Vec<Move>,
    /// The nodes, each after all that it leads to.
    pub(super) order: Vec<usize>,
    _lease: Lease,
}

impl Arena {
    /// It fails if there are more than `most` positions.
    pub(super) fn new(game: &Instance, most: usize, budget: &Budget) -> Found<Self> {
        require(!game.rules().has_split() && !game.rules().is_for_points())?;
        let interpreter = Interpreter::new(game, budget);
        let node = |position: Position| Node {
            cells: numbers(&position),
            position,
            edges: Vec::new(),
            outcome: Outcome::Draw,
        };
        let mut nodes = vec![node(game.start().clone())];
        let mut places = FxHashMap::from_iter([(game.start().clone(), 0)]);
        let mut moves = FxHashMap::<Move, usize>::default();
        let mut lease = budget.lease(0)?;
        let (mut done, mut edges) = (0, 0);
        while done < nodes.len() {
            budget.check()?;
            match interpreter.expand(&nodes[done].position)? {
                Expansion::Ended(outcome) => nodes[done].outcome = outcome,
                Expansion::Moves(successors) => {
                    for next in successors {
                        let (known_moves, known_nodes) = (moves.len(), nodes.len());
                        let to = *places.entry(next.position.clone()).or_insert(known_nodes);
                        nodes.extend((to == known_nodes).then(|| node(next.position)));
                        nodes[done].edges.push((*moves.entry(next.chosen).or_insert(known_moves), to));
                    }
                }
            }
            edges += nodes[done].edges.len();
            require(nodes.len() <= most && edges <= most * MOVES_FOR_A_POSITION)?;
            let for_a_node = BYTES_FOR_A_POSITION + BYTES_FOR_A_NUMBER * nodes[done].cells.len();
            // The arena is an extra, so a lack of memory must not cost the answer.
            lease.resize(nodes.len() * for_a_node + edges * size_of::<(usize, usize)>()).map_err(|_| Miss::NoProof)?;
            done += 1;
        }
        let mut moves: Vec<(Move, usize)> = moves.into_iter().collect();
        moves.sort_unstable_by_key(|(_, index)| *index);
        let order = from_the_end(&nodes)?;
        let mut arena =
            Self { nodes, moves: moves.into_iter().map(|(chosen, _)| chosen).collect(), order, _lease: lease };
        for node in arena.order.clone() {
            let best = arena.successors(node).map(|next| arena.outcome(next, arena.mover(node))).max();
            arena.nodes[node].outcome = best.unwrap_or(arena.nodes[node].outcome);
        }
        Ok(arena)
    }

    pub(super) fn mover(&self, node: usize) -> Player {
        self.nodes[node].position.mover
    }

    pub(super) fn successors(&self, node: usize) -> impl Iterator<Item = usize> + Clone {
        self.nodes[node].edges.iter().map(|&(_, next)| next)
    }

    pub(super) fn is_over(&self, node: usize) -> bool {
        self.nodes[node].edges.is_empty()
    }

    /// What `player` gets from `node` on.
    pub(super) fn outcome(&self, node: usize, player: Player) -> Outcome {
        let own = self.nodes[node].outcome;
        if self.mover(node) == player { own } else { own.flipped() }
    }

    /// Where the move with index `made` leads from `node`, if it is legal.
    pub(super) fn after(&self, node: usize, made: usize) -> Option<usize> {
        self.nodes[node].edges.iter().find(|(own, _)| *own == made).map(|&(_, next)| next)
    }
}

/// The nodes, each after all that it leads to, unless some lie on a cycle.
fn from_the_end(nodes: &[Node]) -> Found<Vec<usize>> {
    let mut unvisited_parents = vec![0usize; nodes.len()];
    nodes.iter().flat_map(|node| &node.edges).for_each(|&(_, next)| unvisited_parents[next] += 1);
    let mut order = Vec::from_iter((unvisited_parents[0] == 0).then_some(0));
    let mut done = 0;
    while let Some(&node) = order.get(done) {
        for &(_, next) in &nodes[node].edges {
            unvisited_parents[next] -= 1;
            order.extend((unvisited_parents[next] == 0).then_some(next));
        }
        done += 1;
    }
    require(order.len() == nodes.len())?;
    order.reverse();
    Ok(order)
}
