//! All that is known of one position without search.
//!
//! The mover has won if she has a semi link between her borders, and lost if the opponent has a full one. Otherwise she
//! must play where all of his semi links meet, and of those cells the inferior ones are dropped.

use super::board::{Board, Graphs, Stones};
use super::circuit::Circuit;
use super::links::{Links, Verdict};
use super::set::Set;

/// What a position is worth, or which of its moves need a search.
pub enum Judgement<const N: usize> {
    /// `winner` wins even if the loser is given every empty cell outside `carrier`.
    Decided { winner: usize, carrier: Set<N> },
    /// The mover wins just if one of `moves` does, the likeliest first. Refuting the rest needs `carrier`.
    Open { moves: Vec<u16>, carrier: Set<N> },
}

/// One thread's tools for judging positions.
pub struct Judge<'a, const N: usize> {
    board: &'a Board<N>,
    graphs: Graphs<N>,
    links: [Links<N>; 2],
    circuit: Circuit,
    /// The current through each cell, in both sides' circuits together.
    current: Vec<f32>,
}

impl<'a, const N: usize> Judge<'a, N> {
    pub fn new(board: &'a Board<N>) -> Self {
        let links = [Links::new(board), Links::new(board)];
        Self { board, graphs: Graphs::new(board), links, circuit: Circuit::default(), current: vec![0.0; board.cells] }
    }

    /// Takes up a position, and returns it with its dead and captured cells filled in.
    pub fn fill(&mut self, stones: Stones<N>) -> Stones<N> {
        self.graphs.set(self.board, stones);
        if self.graphs.winner().is_none() {
            self.graphs.fill(&[0, 1]);
        }
        self.graphs.stones
    }

    /// Judges the position that [`Judge::fill`] returned last.
    pub fn judge(&mut self, mover: usize) -> Judgement<N> {
        let stones = self.graphs.stones;
        if let Some(winner) = self.graphs.winner() {
            return Judgement::Decided { winner, carrier: Set::NONE };
        }
        if let Verdict::Wins(carrier) = self.links[mover].search(self.board, stones, mover, true) {
            return self.decided(mover, carrier);
        }
        let (must_play, carrier) = match self.links[1 - mover].search(self.board, stones, 1 - mover, false) {
            Verdict::Wins(carrier) => return self.decided(1 - mover, carrier),
            Verdict::Threatens { must_play, carrier } => (must_play, carrier),
        };
        let (dropped, replies) = self.graphs.inferior(mover, must_play);
        let carrier = carrier | must_play | replies;
        if dropped == must_play {
            return self.decided(1 - mover, carrier);
        }
        self.current.fill(0.0);
        for side in 0..2 {
            self.circuit.measure(&self.graphs, &self.links[side], side, &mut self.current);
        }
        let mut moves: Vec<u16> = (must_play - dropped).iter().map(|cell| cell as u16).collect();
        moves.sort_by(|&a, &b| self.current[usize::from(b)].total_cmp(&self.current[usize::from(a)]));
        Judgement::Open { moves, carrier }
    }

    fn decided(&mut self, winner: usize, carrier: Set<N>) -> Judgement<N> {
        Judgement::Decided { winner, carrier: self.shrink(self.graphs.stones, winner, carrier) }
    }

    /// Drops from a proof's carrier the cells that are dead or the loser's once the loser has all the others.
    pub fn shrink(&mut self, stones: Stones<N>, winner: usize, carrier: Set<N>) -> Set<N> {
        let outside = self.board.all() - stones.0[winner] - carrier;
        self.graphs.set(self.board, stones.with(1 - winner, outside));
        self.graphs.fill(&[1 - winner]);
        self.graphs.empty
    }
}
