//! A Hex position as two graphs on its empty cells, and the cells that those graphs show to be dead or captured.
//!
//! In a side's graph two cells are adjacent if they touch, or touch the same chain of that side. Exactly one side
//! connects on a full board, so each graph alone determines the game, and what either shows holds for both sides.

use super::set::Set;

/// Which cells each side holds. A cell in both sets is dead: its colour cannot matter, and neither graph has it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Stones<const N: usize>(pub [Set<N>; 2]);

impl<const N: usize> Stones<N> {
    pub const NONE: Self = Self([Set::NONE; 2]);

    /// The cells that `side` holds, without the dead ones.
    pub fn of(self, side: usize) -> Set<N> {
        self.0[side] - self.0[1 - side]
    }

    pub fn with(mut self, side: usize, cells: Set<N>) -> Self {
        self.0[side] |= cells;
        self
    }
}

/// The cells, numbered from 0, and then the two borders. A chain in the position asked about counts as one cell.
pub struct Board<const N: usize> {
    pub cells: usize,
    /// For each side, the neighbours of each cell and border.
    pub touching: [Vec<Set<N>>; 2],
}

impl<const N: usize> Board<N> {
    pub fn borders(&self) -> Set<N> {
        Set::one(self.cells) | Set::one(self.cells + 1)
    }

    pub fn all(&self) -> Set<N> {
        (0..self.cells).collect()
    }

    /// The chain through `seed` within `own`, and all that it touches.
    pub fn chain(&self, side: usize, own: Set<N>, seed: usize) -> (Set<N>, Set<N>) {
        let mut chain = Set::NONE;
        let mut around = Set::NONE;
        let mut fresh = Set::one(seed);
        while !fresh.is_empty() {
            chain |= fresh;
            for cell in fresh.iter() {
                around |= self.touching[side][cell];
            }
            fresh = (around & own) - chain;
        }
        (chain, around)
    }
}

/// Both graphs of one position. One is kept for each thread and reused.
pub struct Graphs<const N: usize> {
    pub stones: Stones<N>,
    pub empty: Set<N>,
    /// For each side, each vertex with its neighbours. Members outside `empty` and the borders are stale.
    pub closed: [Vec<Set<N>>; 2],
    /// For each side and cell, the moves of that side after which the cell is dead. Set by [`Graphs::fill`].
    pub killers: [Vec<Set<N>>; 2],
    all: Set<N>,
    borders: Set<N>,
}

impl<const N: usize> Graphs<N> {
    pub fn new(board: &Board<N>) -> Self {
        let rows = || [0, 1].map(|_| vec![Set::NONE; board.cells + 2]);
        let all = board.all();
        Self { stones: Stones::NONE, empty: all, closed: rows(), killers: rows(), all, borders: board.borders() }
    }

    /// Builds both graphs for `stones`. A chain leaves no vertex, but makes a clique of all that it touches.
    pub fn set(&mut self, board: &Board<N>, stones: Stones<N>) {
        self.stones = stones;
        self.empty = self.all - stones.0[0] - stones.0[1];
        for (side, closed) in self.closed.iter_mut().enumerate() {
            for cell in self.empty.iter() {
                closed[cell] = board.touching[side][cell] | Set::one(cell);
            }
            for border in self.borders.iter() {
                closed[border] = Set::NONE;
            }
            let mut own = stones.of(side) | self.borders;
            while let Some(seed) = own.first() {
                let (chain, around) = board.chain(side, own, seed);
                own -= chain;
                let clique = (around & self.empty) | (chain & self.borders);
                for vertex in clique.iter() {
                    closed[vertex] |= clique;
                }
            }
        }
    }

    /// The side that has joined its borders, or that the other can no longer stop.
    pub fn winner(&self) -> Option<usize> {
        let border = self.closed[0].len() - 1;
        (0..2).find(|&side| self.borders.within(self.closed[side][border]))
    }

    /// Gives `cell` to `side`, whose graph then joins up its neighbours.
    fn claim(&mut self, side: usize, cell: usize) {
        self.stones.0[side] |= Set::one(cell);
        self.empty -= Set::one(cell);
        let clique = self.closed[side][cell] & (self.empty | self.borders);
        for vertex in clique.iter() {
            self.closed[side][vertex] |= clique;
        }
    }

    /// Removes dead cells, and gives each side in `capturing` the cells that it has captured, until none is left.
    ///
    /// A cell is dead if its neighbours in either graph form a clique, since no shortest path then needs it. Two
    /// cells are captured if a side kills each by taking the other. Neither step changes who wins.
    pub fn fill(&mut self, capturing: &[usize]) {
        // The cells whose killers must be found again.
        let mut stale = self.empty;
        while let Some(cell) = (stale & self.empty).first() {
            stale -= Set::one(cell);
            let mut changed = Set::one(cell);
            if self.find_killers(cell) {
                self.stones = self.stones.with(0, changed).with(1, changed);
                self.empty -= changed;
            } else {
                let Some((side, partner)) = self.find_capture(cell, capturing, stale) else { continue };
                self.claim(side, cell);
                self.claim(side, partner);
                changed |= Set::one(partner);
                // New edges can complete the neighbourhood of any cell next to them.
                for next in (self.closed[side][partner] | self.closed[side][cell]).iter() {
                    stale |= self.closed[side][next];
                }
                if self.winner().is_some() {
                    return;
                }
            }
            for cell in changed.iter() {
                stale |= self.closed[0][cell] | self.closed[1][cell];
            }
        }
    }

    /// A side among `capturing`, and a partner that it has captured along with `cell`. The killers of `stale` cells are
    /// out of date, so those are no partners.
    #[inline]
    fn find_capture(&self, cell: usize, capturing: &[usize], stale: Set<N>) -> Option<(usize, usize)> {
        for &side in capturing {
            let killers = &self.killers[side];
            for partner in ((killers[cell] & self.empty) - stale).iter() {
                if killers[partner].has(cell) {
                    return Some((side, partner));
                }
            }
        }
        None
    }

    /// Records the killers of `cell`, and returns whether it is dead already.
    fn find_killers(&mut self, cell: usize) -> bool {
        let mut killers = [Set::NONE; 2];
        for (side, closed) in self.closed.iter().enumerate() {
            let around = (closed[cell] & (self.empty | self.borders)) - Set::one(cell);
            // Taking a cell of `hubs` joins up all the neighbours; losing one of `blocks` leaves a clique.
            let mut hubs = Set::ALL;
            let mut blocks = around;
            for next in around.iter() {
                hubs &= closed[next];
                let strangers = around - closed[next];
                // Either `next` must go, or the one neighbour that it does not touch.
                if let Some(stranger) = strangers.first() {
                    blocks &= if strangers == Set::one(stranger) { strangers | Set::one(next) } else { Set::one(next) };
                }
            }
            if around.within(hubs) {
                return true;
            }
            killers[side] |= hubs;
            killers[1 - side] |= blocks;
        }
        for (side, killers) in killers.into_iter().enumerate() {
            self.killers[side][cell] = (killers & self.empty) - Set::one(cell);
        }
        false
    }

    /// The `moves` that `mover` need not try, and the opponent's replies that this relies on. Needs [`Graphs::fill`].
    ///
    /// A move that a reply kills can be dropped: if it wins, the mover also wins with both cells given away, and
    /// repeating that argument ends at a winning move that no reply kills. A move is also dropped in favour of one
    /// that kills it, if that one stays.
    pub fn inferior(&self, mover: usize, moves: Set<N>) -> (Set<N>, Set<N>) {
        let killable = |cell: &usize| self.killers[1 - mover][*cell].meets(self.empty);
        let mut dropped: Set<N> = self.empty.iter().filter(killable).collect();
        let mut replies = Set::NONE;
        for cell in (moves & dropped).iter() {
            let killers = self.killers[1 - mover][cell] & self.empty;
            // A reply that is already relied on serves again, which keeps the carrier small.
            if !killers.meets(replies)
                && let Some(reply) = killers.first()
            {
                replies |= Set::one(reply);
            }
        }
        for cell in (moves - dropped).iter() {
            if self.killers[mover][cell].meets(self.empty - dropped) {
                dropped |= Set::one(cell);
            }
        }
        (dropped & moves, replies)
    }
}
