//! Solves a finite game in the plainest way: list its graph with the interpreter, and sweep it until nothing changes.
//!
//! A value only ever moves away from where it started, so the sweeps end. Each costs a pass over all moves, and at
//! worst there are as many as there are positions. Going both backwards and forwards makes a few enough for most games.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;
use winward_core::{Budget, Label, Limit, Outcome, Player};
use winward_lang::{Expansion, Instance, Interpreter, Position, Value};

use crate::subject::endless_outcome;
use crate::{Rejection, ensure, premise};

/// Estimates for the lease: a node with its entries in the numbering, one move, and one number of a position.
const BYTES_FOR_A_NODE: usize = 256;
const BYTES_FOR_A_MOVE: usize = 16;
const BYTES_FOR_A_NUMBER: usize = 16;

/// Every position that can be reached from some starts.
pub(crate) struct Graph {
    nodes: Vec<Node>,
    /// The node of each start.
    starts: Vec<usize>,
}

struct Node {
    mover: Player,
    ending: Option<Outcome>,
    moves: Vec<Edge>,
}

struct Edge {
    target: usize,
    /// Whether the same player moves next.
    again: bool,
}

/// Numbers positions in the order in which they are met.
struct Numbering {
    positions: Vec<Position>,
    numbers: FxHashMap<Position, usize>,
    /// Whose turn it is then makes no difference.
    is_impartial: bool,
}

impl Numbering {
    fn number(&mut self, mut position: Position) -> usize {
        if self.is_impartial {
            position.mover = Player::First;
        }
        *self.numbers.entry(position).or_insert_with_key(|position| {
            self.positions.push(position.clone());
            self.positions.len() - 1
        })
    }
}

impl Graph {
    pub(crate) fn new(instance: &Instance, starts: &[Position], budget: &Budget) -> Result<Self, Rejection> {
        let interpreter = Interpreter::new(instance, budget);
        let mut lease = budget.lease(0)?;
        let is_impartial = instance.rules().is_impartial();
        let mut numbering = Numbering { positions: Vec::new(), numbers: FxHashMap::default(), is_impartial };
        let starts = starts.iter().map(|start| numbering.number(start.clone())).collect();
        let mut nodes = Vec::new();
        while let Some(position) = numbering.positions.get(nodes.len()) {
            budget.check()?;
            let mut node = Node { mover: position.mover, ending: None, moves: Vec::new() };
            let numbers = position.state.iter().map(Value::size).sum::<u64>() as usize;
            match interpreter.expand(position)? {
                Expansion::Ended(outcome) => node.ending = Some(outcome),
                Expansion::Moves(moves) => {
                    ensure(moves.iter().all(|next| next.further_parts.is_empty()), "a listing cannot hold sums")?;
                    lease.resize(lease.bytes() + BYTES_FOR_A_MOVE * moves.len())?;
                    node.moves.reserve_exact(moves.len());
                    for next in moves {
                        node.moves.push(Edge { target: numbering.number(next.position), again: next.again });
                    }
                }
            }
            lease.resize(lease.bytes() + BYTES_FOR_A_NODE + BYTES_FOR_A_NUMBER * numbers)?;
            nodes.push(node);
        }
        Ok(Self { nodes, starts })
    }

    /// Calls `update` on every node, backwards and then forwards, until it reports no change for any.
    fn sweep_until_stable(&self, budget: &Budget, mut update: impl FnMut(usize, &Node) -> bool) -> Result<(), Limit> {
        loop {
            budget.check()?;
            let mut has_changed = false;
            for (number, node) in self.nodes.iter().enumerate().rev() {
                has_changed |= update(number, node);
            }
            for (number, node) in self.nodes.iter().enumerate() {
                has_changed |= update(number, node);
            }
            if !has_changed {
                return Ok(());
            }
        }
    }

    /// The outcome of each start. Every node begins with what endless play is worth, which it keeps unless the minimax
    /// rule forces another value on it.
    pub(crate) fn outcomes(&self, instance: &Instance, budget: &Budget) -> Result<Vec<Label>, Limit> {
        let mut values: Vec<Outcome> =
            self.nodes.iter().map(|node| endless_outcome(instance.rules(), node.mover)).collect();
        self.sweep_until_stable(budget, |number, node| {
            let worth = |edge: &Edge| if edge.again { values[edge.target] } else { values[edge.target].flipped() };
            let best = node.moves.iter().map(worth).max();
            let value = node.ending.or(best).unwrap_or(Outcome::Lose);
            std::mem::replace(&mut values[number], value) != value
        })?;
        Ok(self.starts.iter().map(|&start| Label::Outcome(values[start])).collect())
    }

    /// The Grundy value of each start. A node gets its value once all its options have theirs, so one that leads to a
    /// cycle never does.
    pub(crate) fn grundy_values(&self, budget: &Budget) -> Result<Vec<Label>, Rejection> {
        let is_normal_play = |node: &Node| {
            node.ending.is_none_or(|ending| ending == Outcome::Lose) && node.moves.iter().all(|edge| !edge.again)
        };
        ensure(self.nodes.iter().all(is_normal_play), "an ending is no loss, or a move is `again`")?;
        let mut values: Vec<Option<u64>> = vec![None; self.nodes.len()];
        self.sweep_until_stable(budget, |number, node| {
            if values[number].is_some() {
                return false;
            }
            let options: Option<BTreeSet<u64>> = node.moves.iter().map(|edge| values[edge.target]).collect();
            let Some(options) = options else { return false };
            values[number] = (0..).find(|value| !options.contains(value));
            true
        })?;
        let values: Vec<u64> = premise(values.into_iter().collect(), "play need not end")?;
        Ok(self.starts.iter().map(|&start| Label::Grundy(values[start])).collect())
    }
}
