//! The game graph, with each position's outcome and the best moves marked.

mod draw;
mod text;

use rustc_hash::FxHashMap;
use winward_lang::Diagnostic;

use crate::picture::sketch;
use crate::{Ask, Error, Limit, Options, Outcome, Picture, Position};

/// More positions or moves than these cannot be followed by eye.
const MOST_NODES: usize = 300;
const MOST_EDGES: usize = 1500;

/// Which part of a game's graph is wanted.
#[derive(Clone, Copy, Debug, Default)]
pub struct Pruning {
    depth: Option<usize>,
    strategy: bool,
}

impl Pruning {
    /// The whole graph.
    pub fn new() -> Self {
        Self::default()
    }

    /// Only the positions within this many moves.
    #[must_use]
    pub fn depth(self, depth: usize) -> Self {
        Self { depth: Some(depth), ..self }
    }

    /// Whether to keep just one best move for the winner, or in a draw for the player to move, and every reply.
    #[must_use]
    pub fn strategy(self, strategy: bool) -> Self {
        Self { strategy, ..self }
    }
}

/// A move in a [`Tree`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Edge {
    /// How it is written.
    pub spelling: String,
    /// The index of the position that it leads to.
    pub to: usize,
    /// Whether it keeps a win or a draw.
    pub is_best: bool,
}

/// A position in a [`Tree`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Node {
    /// The position.
    pub position: Position,
    /// Its outcome for the player to move, if that is known.
    pub outcome: Option<Outcome>,
    /// Its moves, as far as they are shown.
    pub edges: Vec<Edge>,
    /// Whether it has moves that lie beyond the depth.
    pub is_cut_off: bool,
    pub(crate) remoteness: Option<u64>,
    sketch: Picture,
}

/// A game graph. A position that is reached in several ways appears once.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Tree {
    /// The positions, breadth first from the start.
    pub nodes: Vec<Node>,
    /// What left some outcome unknown, if anything did.
    pub limit: Option<Limit>,
}

impl Position {
    /// The graph from here, unless it is too large to draw.
    pub fn tree(&self, pruning: Pruning, options: &Options) -> Result<Tree, Error> {
        Tree::new(self, pruning, MOST_NODES, options)?.ok_or_else(|| {
            let diagnostic = Diagnostic::new(format!(
                "the graph has more than {MOST_NODES} positions or {MOST_EDGES} moves, which is too many to draw"
            ));
            diagnostic
                .with_help("show the first moves with --depth 2, or the winner's moves alone with --strategy")
                .into()
        })
    }

    /// Whether all play is known to end, so that any move which keeps a win also makes progress.
    pub(crate) fn surely_ends(&self, options: &Options) -> bool {
        self.single()
            .is_none_or(|instance| winward_structure::play_surely_ends(instance, &options.budget).unwrap_or(false))
    }
}

impl Tree {
    /// Nothing if there would be more than `most` positions.
    pub(crate) fn new(
        start: &Position,
        pruning: Pruning,
        most: usize,
        options: &Options,
    ) -> Result<Option<Self>, Error> {
        let ask = Ask::new().remoteness(!start.surely_ends(options));
        let hero =
            pruning.strategy.then(|| start.solve(&ask, options)).transpose()?.map(|answer| {
                if answer.outcome == Some(Outcome::Lose) { start.mover().other() } else { start.mover() }
            });
        // In an impartial game the turn is no part of a position, unless it tells whose strategy is shown.
        let key = |position: &Position| {
            (position.values(), (hero.is_some() || !position.rules().is_impartial()).then(|| position.mover()))
        };
        let mut positions = vec![(start.clone(), 0)];
        let mut numbers = FxHashMap::from_iter([(key(start), 0)]);
        let mut lists = Vec::new();
        let mut edges_left = MOST_EDGES;
        while let Some((position, depth)) = positions.get(lists.len()).cloned() {
            let is_last = pruning.depth == Some(depth);
            let mut edges = Vec::new();
            let moves = match hero.filter(|&hero| hero == position.mover()) {
                _ if is_last => Vec::new(),
                Some(_) => crate::play::best_move(&position, &ask, options)?
                    .map(|chosen| position.play(&chosen, options).map(|next| (chosen, next)))
                    .into_iter()
                    .collect::<Result<_, _>>()?,
                None => position.first_moves(edges_left + 1, &options.budget)?,
            };
            for (spelling, next) in moves {
                let again = next.mover() == position.mover();
                let to = *numbers.entry(key(&next)).or_insert_with(|| {
                    positions.push((next, depth + 1));
                    positions.len() - 1
                });
                edges.push((Edge { spelling, to, is_best: false }, again));
            }
            let Some(left) = edges_left.checked_sub(edges.len()).filter(|_| positions.len() <= most) else {
                return Ok(None);
            };
            edges_left = left;
            lists.push((edges, is_last && position.ending(options)?.is_none()));
        }
        let is_whole = hero.is_none() && lists.iter().all(|(_, is_cut_off)| !is_cut_off);
        let answers: Vec<_> = positions
            .iter()
            .map(|(position, _)| position.solve(&Ask::new().remoteness(is_whole), options))
            .collect::<Result<_, _>>()?;
        let node = |(((position, _), (edges, is_cut_off)), answer): (
            ((Position, _), (Vec<(Edge, bool)>, _)),
            &crate::Answer,
        )| {
            let keeps = |to: usize, again: bool| {
                answer.outcome > Some(Outcome::Lose)
                    && answers[to].outcome.map(|outcome| if again { outcome } else { outcome.flipped() })
                        == answer.outcome
            };
            let edges =
                edges.into_iter().map(|(edge, again)| Edge { is_best: keeps(edge.to, again), ..edge }).collect();
            let sketch = sketch(&position, false, &crate::solve::search::after_limit(&options.budget))?;
            Ok(Node { position, outcome: answer.outcome, edges, is_cut_off, remoteness: answer.remoteness, sketch })
        };
        let nodes = positions.into_iter().zip(lists).zip(&answers).map(node).collect::<Result<_, Error>>()?;
        Ok(Some(Self { nodes, limit: answers.iter().find_map(|answer| answer.limit) }))
    }
}
