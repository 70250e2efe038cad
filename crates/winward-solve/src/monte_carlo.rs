//! Guesses at a good move by Monte Carlo tree search.
//!
//! Each *playout* goes down the tree by the moves that have done best, adds a node, and plays on at random. A move is also credited
//! with the playouts in which the same player made it later, which is Gelly and Silver's RAVE; a move is known by the bits that it
//! changes. Wins and losses that the tree proves are backed up, as in the solver of Winands, Björnsson and Saito.

use std::hash::BuildHasher;

use fastrand::Rng;
use rustc_hash::FxBuildHasher;
use winward_core::{Budget, Game, Halt, Moves, Outcome, Step};

/// A playout that is longer counts as endless.
const LONGEST_PLAYOUT: usize = 1000;
const EXPLORATION: f32 = 0.25;
/// With so many playouts of its own, a move's credit from the others counts for half.
const TRUST: f32 = 300.0;
const SLOT_BITS: u32 = 14;

/// Playouts, and what they were worth in all. A win is 1 and a draw a half.
#[derive(Clone, Copy, Default)]
struct Record {
    playouts: f32,
    worth: f32,
}

impl Record {
    fn add(&mut self, worth: f32) {
        self.playouts += 1.0;
        self.worth += worth;
    }

    /// As if there had been one more, which was drawn.
    fn mean(self) -> f32 {
        (self.worth + 0.5) / (self.playouts + 1.0)
    }
}

/// A move and the position after it. All worth is that for the player who makes the move.
#[derive(Default)]
struct Node {
    again: bool,
    slot: usize,
    own: Record,
    made_later: Record,
    proved: Option<Outcome>,
    /// It is empty until the node is opened.
    children: std::ops::Range<usize>,
}

struct Search<'a> {
    game: &'a dyn Game,
    nodes: Vec<Node>,
    /// Those of the nodes, end to end.
    positions: Vec<u64>,
    moves: Moves,
    /// For each of the two sides and each slot, the last playout in which that side made such a move.
    made_in: [Vec<u32>; 2],
    playout: u32,
    rng: Rng,
}

fn worth(outcome: Outcome) -> f32 {
    match outcome {
        Outcome::Win => 1.0,
        Outcome::Draw => 0.5,
        Outcome::Lose => 0.0,
    }
}

fn slot(before: &[u64], after: &[u64]) -> usize {
    let digest = before.iter().zip(after).fold(0, |digest, (old, new)| FxBuildHasher.hash_one((digest, old ^ new)));
    (digest.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> (64 - SLOT_BITS)) as usize
}

/// The index of the most promising move at `start`, after `playouts` or once the budget runs out. Nothing if play has ended there,
/// or there was no time for a single playout.
pub fn promising_move(
    game: &dyn Game,
    start: &[u64],
    playouts: u32,
    seed: u64,
    budget: &Budget,
) -> Result<Option<usize>, Halt> {
    let mut search = Search {
        game,
        nodes: vec![Node::default()],
        positions: start.to_vec(),
        moves: Moves::new(game.words()),
        made_in: [(); 2].map(|()| vec![0; 1 << SLOT_BITS]),
        playout: 0,
        rng: Rng::with_seed(seed),
    };
    let mut lease = budget.lease(0)?;
    while search.playout < playouts && search.nodes[0].proved.is_none() {
        let bytes = 2 * search.nodes.len() * (size_of::<Node>() + 8 * game.words());
        match budget.check().and_then(|()| lease.resize(bytes)).map_err(Halt::from).and_then(|()| search.play_out()) {
            Err(Halt::Limit(_)) => break,
            other => other?,
        }
    }
    let first_moves = search.nodes[search.nodes[0].children.clone()].iter().enumerate();
    // A proved draw is no longer tried, so it is judged by its worth. Of lost moves, the one that held out longest is best.
    let most_tried = first_moves.clone().max_by_key(|(_, node)| (node.proved.is_none(), node.own.playouts as u32));
    let with = |outcome: Outcome| first_moves.clone().find(|(_, node)| node.proved == Some(outcome));
    let is_poor = |node: &Node| node.proved.is_some() || node.own.mean() < 0.5;
    let draw = with(Outcome::Draw).filter(|_| most_tried.is_some_and(|(_, node)| is_poor(node)));
    Ok(with(Outcome::Win).or(draw).or(most_tried).map(|(index, _)| index))
}

impl Search<'_> {
    fn position(&self, node: usize) -> &[u64] {
        &self.positions[node * self.game.words()..][..self.game.words()]
    }

    /// Fills `moves`, and returns the outcome if play has ended.
    fn expand(&mut self, position: &[u64]) -> Result<Option<Outcome>, Halt> {
        self.moves.clear();
        Ok(self.game.expand(position, &mut self.moves)?.or(self.moves.is_empty().then_some(Outcome::Lose)))
    }

    /// Gives `node` its children, and proves those at which play ends.
    fn open(&mut self, node: usize) -> Result<(), Halt> {
        let (position, first) = (self.position(node).to_vec(), self.nodes.len());
        if self.expand(&position)?.is_some() {
            self.nodes[node].proved.get_or_insert(Outcome::Draw);
            return Ok(());
        }
        self.positions.extend(self.moves.children());
        for (child, step) in self.moves.iter() {
            let proved = (step == Step::Beyond).then_some(Outcome::Draw);
            self.nodes.push(Node {
                again: step == Step::Again,
                slot: slot(&position, child),
                proved,
                ..Node::default()
            });
        }
        self.nodes[node].children = first..self.nodes.len();
        for child in first..self.nodes.len() {
            if self.nodes[child].proved.is_none() {
                let position = self.position(child).to_vec();
                self.nodes[child].proved = self.expand(&position)?.map(|outcome| self.for_its_maker(child, outcome));
            }
        }
        Ok(())
    }

    fn for_its_maker(&self, node: usize, outcome: Outcome) -> Outcome {
        if self.nodes[node].again { outcome } else { outcome.flipped() }
    }

    /// Proves `node` if one of its moves wins, or all are proved.
    fn prove(&mut self, node: usize) {
        let proofs = self.nodes[self.nodes[node].children.clone()].iter().map(|child| child.proved);
        if let Some(best) = proofs
            .clone()
            .max()
            .flatten()
            .filter(|&best| best == Outcome::Win || proofs.clone().all(|own| own.is_some()))
        {
            self.nodes[node].proved = Some(self.for_its_maker(node, best));
        }
    }

    fn most_urgent_child(&self, node: usize) -> usize {
        let spread = EXPLORATION * (self.nodes[node].own.playouts + 1.0).ln().sqrt();
        let urgency = |child: usize| match &self.nodes[child] {
            Node { proved: Some(outcome), .. } => 2.0 * worth(*outcome) - 0.5 - f32::from(*outcome == Outcome::Lose),
            Node { own, made_later, .. } => {
                let borrowed = (TRUST / (TRUST + 3.0 * own.playouts)).sqrt();
                borrowed * made_later.mean() + (1.0 - borrowed) * own.mean() + spread / (own.playouts + 1.0).sqrt()
            }
        };
        let children = self.nodes[node].children.clone().map(|child| (child, urgency(child)));
        children.max_by(|a, b| a.1.total_cmp(&b.1)).map_or(node, |(child, _)| child)
    }

    /// Plays at random from `node`, where `side` is to move. Returns what that was worth to side 0.
    fn play_at_random(&mut self, node: usize, mut side: usize) -> Result<f32, Halt> {
        let mut position = self.position(node).to_vec();
        let mut outcome = None;
        for _ in 0..LONGEST_PLAYOUT {
            outcome = self.expand(&position)?;
            let chosen = self.rng.usize(..self.moves.len().max(1));
            if outcome.is_some() || self.moves.step(chosen) == Step::Beyond {
                break;
            }
            self.made_in[side][slot(&position, self.moves.child(chosen))] = self.playout;
            position.copy_from_slice(self.moves.child(chosen));
            side ^= usize::from(self.moves.step(chosen) != Step::Again);
        }
        let for_the_mover = worth(outcome.unwrap_or_else(|| self.game.endless(&position)));
        Ok(if side == 0 { for_the_mover } else { 1.0 - for_the_mover })
    }

    fn play_out(&mut self) -> Result<(), Halt> {
        /// Opening a node looks at each of its children, so it waits for so many playouts.
        const RIPE: f32 = 4.0;
        self.playout += 1;
        // Each node of the line, with the side that moved to it. Side 0 is to move at the root.
        let mut line = vec![(0, 1)];
        let for_side_0 = loop {
            let (node, maker) = line[line.len() - 1];
            let mover = maker ^ usize::from(!self.nodes[node].again);
            if self.nodes[node].proved.is_none()
                && self.nodes[node].children.is_empty()
                && (node == 0 || self.nodes[node].own.playouts >= RIPE)
            {
                self.open(node)?;
                self.prove(node);
            }
            match self.nodes[node].proved {
                Some(outcome) => break if maker == 0 { worth(outcome) } else { 1.0 - worth(outcome) },
                None if self.nodes[node].children.is_empty() => break self.play_at_random(node, mover)?,
                None => line.push((self.most_urgent_child(node), mover)),
            }
        };
        let for_side = |side: usize| if side == 0 { for_side_0 } else { 1.0 - for_side_0 };
        for &(node, maker) in line.iter().rev() {
            let mover = maker ^ usize::from(!self.nodes[node].again);
            let children = self.nodes[node].children.clone();
            for child in self.nodes[children].iter_mut().filter(|child| self.made_in[mover][child.slot] == self.playout)
            {
                child.made_later.add(for_side(mover));
            }
            self.prove(node);
            self.nodes[node].own.add(for_side(maker));
            self.made_in[maker][self.nodes[node].slot] = self.playout;
        }
        Ok(())
    }
}
