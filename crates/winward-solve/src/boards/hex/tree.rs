//! Proof-number search over Hex positions, in which each refutation narrows the moves that are left to try.
//!
//! The search goes in rounds: one thread picks a batch of leaves, all threads judge them, and one thread enters the
//! results. The batches do not depend on the number of threads, so neither does the move that is found.
//!
//! A node's proof number is the least disproof number of its children, and its disproof number the sum of their proof
//! numbers, both over the first few moves only. They steer the search and decide nothing: a node is closed only by a
//! move that wins, or when every move is refuted.
//!
//! Positions that are equal once filled in share a node. No node is ever dropped, so memory is linear in the positions
//! judged, and those may be exponentially many.

use rustc_hash::FxHashMap;
use winward_core::{Budget, Lease, Limit};

use super::board::{Board, Stones};
use super::judge::{Judge, Judgement};
use super::set::Set;

/// In place of a node's number: the move has not been judged.
const UNSEEN: u32 = u32::MAX;
/// The most leaves in one batch.
const BATCH: usize = 256;

/// A move of a node.
#[derive(Clone, Copy)]
struct Edge {
    cell: u16,
    /// Whether the move is in the present batch.
    picked: bool,
    child: u32,
}

/// Estimates of the work to show that the mover wins, and that the mover loses.
#[derive(Clone, Copy)]
struct ProofNumbers {
    proof: f32,
    disproof: f32,
}

impl ProofNumbers {
    /// Those of a child that has not been judged. The later its move comes in the order, the harder it is taken to be.
    #[inline]
    fn unseen(rank: usize) -> Self {
        Self { proof: 1.0, disproof: 1.0 + rank as f32 / 10.0 }
    }
}

/// A move of the present batch: its node, and its place among that node's edges.
#[derive(Clone, Copy)]
struct Pick {
    parent: usize,
    rank: usize,
}

struct Node<const N: usize> {
    stones: Stones<N>,
    /// The cells that the proof needs; while the node is open, those that the refutations so far need.
    carrier: Set<N>,
    /// The moves, of which the first `live` are not yet refuted. A closed node keeps only its winning move, if any.
    edges: Box<[Edge]>,
    live: u16,
    mover: u8,
    winner: Option<u8>,
    numbers: ProofNumbers,
    /// How many leaves of the present batch were reached through this node, and whether no more can be.
    picked: u16,
    exhausted: bool,
}

/// A position whose winner is known.
#[derive(Clone, Copy)]
pub struct Solved<const N: usize> {
    pub winner: usize,
    /// The winner needs no other empty cell.
    pub carrier: Set<N>,
}

/// A position with its dead and captured cells filled in.
struct Leaf<const N: usize> {
    stones: Stones<N>,
    /// Nothing if the tree has the position already.
    judgement: Option<Judgement<N>>,
}

/// The positions searched so far, which later questions about the same board reuse.
pub struct Tree<'a, const N: usize> {
    budget: &'a Budget,
    judges: Vec<Judge<'a, N>>,
    nodes: Vec<Node<N>>,
    /// For each mover, the node of each position.
    index: [FxHashMap<Stones<N>, u32>; 2],
    /// The edges of all nodes together.
    edges: usize,
    lease: Lease,
}

impl<'a, const N: usize> Tree<'a, N> {
    pub fn new(board: &'a Board<N>, budget: &'a Budget) -> Result<Self, Limit> {
        let judges = (0..budget.threads().min(BATCH)).map(|_| Judge::new(board)).collect();
        Ok(Self { budget, judges, nodes: Vec::new(), index: Default::default(), edges: 0, lease: budget.lease(0)? })
    }

    /// Finds who wins when `mover` is to move.
    pub fn solve(&mut self, stones: Stones<N>, mover: usize) -> Result<Solved<N>, Limit> {
        self.solve_within(stones, mover, usize::MAX)?.ok_or(Limit::Memory)
    }

    /// The same, but gives up after about `effort` new positions.
    pub fn solve_within(&mut self, stones: Stones<N>, mover: usize, effort: usize) -> Result<Option<Solved<N>>, Limit> {
        self.budget.check()?;
        let leaf = Self::judge(&self.index, &mut self.judges[0], stones, mover);
        let root = self.enter(leaf, mover);
        let before = self.nodes.len();
        loop {
            let node = &self.nodes[root];
            if let Some(winner) = node.winner.map(usize::from) {
                return Ok(Some(Solved { winner, carrier: node.needed_from(stones, winner) }));
            }
            if self.nodes.len() - before >= effort {
                return Ok(None);
            }
            // A batch that is small beside the tree wastes little on leaves that turn out not to matter.
            self.round(root, ((self.nodes.len() - before) / 64).clamp(1, BATCH / N))?;
        }
    }

    /// The move that [`Tree::solve`] found to win, or else the cells among which one is, for a position that it won.
    pub fn winning_moves(&mut self, stones: Stones<N>, mover: usize) -> Set<N> {
        let filled = self.judges[0].fill(stones);
        let node = &self.nodes[self.index[mover][&filled] as usize];
        node.edges.first().map_or(node.carrier, |edge| Set::one(edge.cell.into()))
    }

    fn judge(
        index: &[FxHashMap<Stones<N>, u32>; 2],
        judge: &mut Judge<'a, N>,
        stones: Stones<N>,
        mover: usize,
    ) -> Leaf<N> {
        let filled = judge.fill(stones);
        let is_new = !index[mover].contains_key(&filled);
        Leaf { stones: filled, judgement: is_new.then(|| judge.judge(mover)) }
    }

    /// The node of a leaf, which is made unless it exists. Two moves of one batch may lead to the same position.
    fn enter(&mut self, leaf: Leaf<N>, mover: usize) -> usize {
        let Leaf { stones, judgement } = leaf;
        let fresh = self.nodes.len();
        let id = *self.index[mover].entry(stones).or_insert(fresh as u32) as usize;
        let Some(judgement) = judgement.filter(|_| id == fresh) else { return id };
        let (winner, carrier, moves) = match judgement {
            Judgement::Decided { winner, carrier } => (Some(winner as u8), carrier, Vec::new()),
            Judgement::Open { moves, carrier } => (None, carrier, moves),
        };
        let edges: Box<[Edge]> = moves.iter().map(|&cell| Edge { cell, picked: false, child: UNSEEN }).collect();
        self.edges += edges.len();
        let live = edges.len() as u16;
        let mover = mover as u8;
        self.nodes.push(Node {
            stones,
            carrier,
            edges,
            live,
            mover,
            winner,
            numbers: ProofNumbers { proof: 1.0, disproof: 1.0 },
            picked: 0,
            exhausted: false,
        });
        self.update(id);
        id
    }

    /// Judges up to `size` more leaves below `root`, and updates the nodes on the way to them.
    fn round(&mut self, root: usize, size: usize) -> Result<(), Limit> {
        self.budget.check()?;
        self.reserve(size)?;
        let mut batch = Vec::new();
        let mut visited = Vec::new();
        let mut path = vec![root];
        while batch.len() < size && !self.nodes[root].exhausted {
            path.truncate(1);
            if let Some(pick) = self.pick(&mut path, &mut visited) {
                batch.push(pick);
            }
        }
        for (&Pick { parent, rank }, leaf) in batch.iter().zip(self.judge_all(&batch)) {
            let child = self.enter(leaf, 1 - usize::from(self.nodes[parent].mover));
            let edge = &mut self.nodes[parent].edges[rank];
            edge.child = child as u32;
            edge.picked = false;
        }
        // A child has more stones than its parent, so this order updates children first.
        visited.sort_by_cached_key(|&id| {
            let [down, across] = self.nodes[id].stones.0;
            (std::cmp::Reverse((down | across).len()), id)
        });
        visited.dedup();
        for id in visited {
            self.nodes[id].picked = 0;
            self.nodes[id].exhausted = false;
            self.update(id);
        }
        self.budget.report("positions searched", self.nodes.len() as u64, None);
        Ok(())
    }

    fn reserve(&mut self, more: usize) -> Result<(), Limit> {
        let nodes = self.nodes.len() + more;
        if nodes >= UNSEEN as usize {
            return Err(Limit::Memory);
        }
        // A hash table is at least 7/16 full, and while it grows the old one exists beside it.
        let each = size_of::<Node<N>>() + 3 * size_of::<(Stones<N>, u32)>() + 16;
        self.lease.resize(nodes * each + self.edges * size_of::<Edge>())
    }

    /// Descends to the most proving move that is not yet in the batch. Marks the nodes where there is none.
    fn pick(&mut self, path: &mut Vec<usize>, visited: &mut Vec<usize>) -> Option<Pick> {
        while let Some(&id) = path.last() {
            if self.nodes[id].picked == 0 {
                visited.push(id);
            }
            let best = self.most_proving(&self.nodes[id]);
            let node = &mut self.nodes[id];
            match best {
                None => {
                    node.exhausted = true;
                    path.pop();
                }
                Some(rank) if node.edges[rank].child == UNSEEN => {
                    node.edges[rank].picked = true;
                    for &id in path.iter() {
                        self.nodes[id].picked += 1;
                    }
                    return Some(Pick { parent: id, rank });
                }
                Some(rank) => path.push(node.edges[rank].child as usize),
            }
        }
        None
    }

    /// The rank of the move whose child seems easiest to refute, among those that can still add to the batch.
    #[inline]
    fn most_proving(&self, node: &Node<N>) -> Option<usize> {
        let mut best = None;
        let mut least = f32::INFINITY;
        for (rank, edge) in node.focus().iter().enumerate() {
            let cost = match self.nodes.get(edge.child as usize) {
                None if edge.picked => continue,
                None => ProofNumbers::unseen(rank).disproof,
                // A child that was solved by way of another parent must be entered here first.
                Some(child) if child.winner.is_some() => return None,
                Some(child) if child.exhausted => continue,
                // Each leaf already picked below a child counts against it, which spreads the batch.
                Some(child) => child.numbers.disproof + f32::from(child.picked) / 2.0,
            };
            if best.is_none() || cost < least {
                best = Some(rank);
                least = cost;
            }
        }
        best
    }

    fn judge_all(&mut self, batch: &[Pick]) -> Vec<Leaf<N>> {
        let leaves = self.budget.pool().try_map_with(&mut self.judges, batch.len(), |judge, at| {
            let Pick { parent, rank } = batch[at];
            let node = &self.nodes[parent];
            let mover = usize::from(node.mover);
            let stones = node.stones.with(mover, Set::one(node.edges[rank].cell.into()));
            Ok(Self::judge(&self.index, judge, stones, 1 - mover))
        });
        leaves.expect("judging does not fail")
    }

    /// Takes in what is known of the children.
    fn update(&mut self, id: usize) {
        let node = &self.nodes[id];
        if node.winner.is_some() {
            return;
        }
        let mover = usize::from(node.mover);
        let mut carrier = node.carrier;
        let mut must_play = Set::ALL;
        for &edge in &node.edges[..node.live.into()] {
            let Some(child) = self.nodes.get(edge.child as usize) else { continue };
            let Some(winner) = child.winner.map(usize::from) else { continue };
            let needed = child.needed_from(node.stones, winner);
            if winner == mover {
                return self.close(id, mover, needed, Some(edge));
            }
            // The same refutation meets every move outside its carrier.
            if must_play.has(edge.cell.into()) {
                must_play &= needed;
                carrier |= needed;
            }
        }
        let node = &mut self.nodes[id];
        node.carrier = carrier;
        node.keep_moves(must_play);
        if node.live == 0 {
            return self.close(id, 1 - mover, carrier, None);
        }
        self.nodes[id].numbers = self.numbers_from_children(&self.nodes[id]);
    }

    /// The mover needs one child that is lost for the opponent, and the opponent needs all to be won.
    #[inline]
    fn numbers_from_children(&self, node: &Node<N>) -> ProofNumbers {
        let mut numbers = ProofNumbers { proof: f32::MAX, disproof: 0.0 };
        for (rank, edge) in node.focus().iter().enumerate() {
            let child = self.nodes.get(edge.child as usize).map_or(ProofNumbers::unseen(rank), |child| child.numbers);
            numbers.proof = numbers.proof.min(child.disproof);
            numbers.disproof += child.proof;
        }
        numbers
    }

    /// Records the winner of a node, and the move `by` which the mover wins.
    fn close(&mut self, id: usize, winner: usize, carrier: Set<N>, by: Option<Edge>) {
        let node = &mut self.nodes[id];
        node.carrier = self.judges[0].shrink(node.stones, winner, carrier);
        node.winner = Some(winner as u8);
        self.edges -= node.edges.len() - usize::from(by.is_some());
        node.edges = by.into_iter().collect();
    }
}

impl<const N: usize> Node<N> {
    /// The moves under search. Later ones come in as these are refuted.
    fn focus(&self) -> &[Edge] {
        let live = usize::from(self.live);
        &self.edges[..live.min(2 + live / 4)]
    }

    /// For a node that `winner` has won, the cells that the proof needs in the position `before` it was filled in.
    fn needed_from(&self, before: Stones<N>, winner: usize) -> Set<N> {
        self.carrier | (self.stones.of(winner) - before.0[winner])
    }

    /// Drops the live moves outside `must_play`, and keeps the order of the others.
    fn keep_moves(&mut self, must_play: Set<N>) {
        let before = usize::from(self.live);
        self.live = 0;
        for at in 0..before {
            self.edges[usize::from(self.live)] = self.edges[at];
            self.live += u16::from(must_play.has(self.edges[at].cell.into()));
        }
    }
}
