//! The margin of every position that can be reached, by depth-first search.
//!
//! A position is *unseen*, *open* (on the stack) or solved. A move to an open position closes a cycle, and since nothing
//! is skipped, every cycle is found. Each position is expanded once, and costs eight bytes where the tiles are full.

use winward_core::keys::Width;
use winward_core::{Budget, Counts, Game, Halt, Lease, Limit, Moves, Outcome};

use super::tiles::{Number, Tiles};
use super::{Effect, Margins, Stop, expand};

/// In place of a margin.
const UNSEEN: i64 = i64::MIN;
const OPEN: i64 = i64::MIN + 1;
/// Tiles are given up once they have this many places, if fewer than one in [`SPARSEST`] is used. A hash table takes about
/// four times as much for a position as a full tile, but is slower.
const PLACES_ON_TRIAL: usize = 1 << 22;
const SPARSEST: usize = 8;
/// The moves that may wait on the stack. A game with n moves at each of n depths would otherwise keep them all.
const MOST_WAITING: usize = 1 << 21;
/// The moves that are looked at between two checks of the budget.
const MOVES_BETWEEN_CHECKS: usize = 1 << 14;

/// The margins that have been found so far in one game.
pub struct Table<'a> {
    game: &'a dyn Game,
    tiles: Tiles,
    is_tiled: bool,
    /// How many positions are open or solved.
    seen: usize,
    open: Vec<Frame>,
    /// The open positions, end to end.
    open_keys: Vec<u64>,
    /// The moves of the open positions whose margins were not known when they were listed, and where they lead.
    waiting: Vec<Waiting>,
    waiting_keys: Vec<u64>,
    /// So many frames at the bottom have lost their waiting moves, and must list them again.
    forgetful: usize,
    moves: Moves,
    unchecked_moves: usize,
    /// For the stacks.
    lease: Lease,
    budget: Budget,
}

/// An open position.
struct Frame {
    place: usize,
    /// Where its moves start in `waiting`.
    first_waiting: usize,
    /// The best margin among its other moves.
    best: i64,
}

#[derive(Clone, Copy)]
struct Waiting {
    place: usize,
    effect: Effect,
}

impl<'a> Table<'a> {
    /// An empty table, which is dense in `numbers` if there are at most eight.
    pub fn new(game: &'a dyn Game, numbers: &[Number], budget: &Budget) -> Result<Self, Limit> {
        Ok(Self {
            game,
            tiles: Tiles::new(game.words(), numbers, UNSEEN, budget)?,
            is_tiled: !numbers.is_empty(),
            seen: 0,
            open: Vec::new(),
            open_keys: Vec::new(),
            waiting: Vec::new(),
            waiting_keys: Vec::new(),
            forgetful: 0,
            moves: Moves::new(game.words()),
            unchecked_moves: 0,
            lease: budget.lease(0)?,
            budget: budget.clone(),
        })
    }

    /// The solved positions, by the signs of their margins.
    pub fn counts(&self) -> Counts {
        let mut counts = Counts::default();
        for &margin in self.tiles.values.iter().filter(|&&margin| margin > OPEN) {
            counts.add(Some(Outcome::of_margin(margin)), 1);
        }
        counts
    }

    /// In a table that is dense in no number, the solved positions end to end, and their margins.
    pub(crate) fn entries(&self) -> (&[u64], &[i64]) {
        (self.tiles.names(), &self.tiles.values)
    }

    /// The margin of `root`; or nothing if the tiles turn out too sparse.
    fn walk<const W: usize>(&mut self, width: Width<W>, root: &[u64]) -> Result<Option<i64>, Stop> {
        let words = width.words();
        let root_place = self.tiles.place(width, root)?;
        if self.tiles.values[root_place] == UNSEEN {
            self.open_keys.extend_from_slice(root);
            self.enter(width, root_place)?;
        }
        while let Some(frame) = self.open.last_mut() {
            if self.waiting.len() > frame.first_waiting {
                let last = self.waiting.len() - 1;
                let Waiting { place, effect } = self.waiting[last];
                let margin = self.tiles.values[place];
                if margin > OPEN {
                    frame.best = frame.best.max(effect.margin(margin)?);
                    self.waiting.truncate(last);
                    self.waiting_keys.truncate(last * words);
                    continue;
                }
                let child = width.key(&self.waiting_keys, last);
                if margin == OPEN {
                    return Err(Stop::Cycle(child.to_vec()));
                }
                self.open_keys.extend_from_slice(child);
                self.enter(width, place)?;
                if self.unchecked_moves >= MOVES_BETWEEN_CHECKS && !self.keep_in_bounds()? {
                    return Ok(None);
                }
                continue;
            }
            self.tiles.values[frame.place] = frame.best;
            self.open.pop();
            self.open_keys.truncate(self.open.len() * words);
            if self.forgetful > 0 && self.open.len() == self.forgetful {
                self.forgetful -= 1;
                self.list_moves(width)?;
            }
        }
        Ok(Some(self.tiles.values[root_place]))
    }

    /// Opens the position that was last added to `open_keys`.
    #[inline(always)]
    fn enter<const W: usize>(&mut self, width: Width<W>, place: usize) -> Result<(), Stop> {
        self.tiles.values[place] = OPEN;
        self.seen += 1;
        self.open.push(Frame { place, first_waiting: 0, best: i64::MIN });
        self.list_moves(width)
    }

    /// Gives the top frame its waiting moves, and the best margin of the others.
    #[inline(always)]
    fn list_moves<const W: usize>(&mut self, width: Width<W>) -> Result<(), Stop> {
        let top = self.open.len() - 1;
        let first_waiting = self.waiting.len();
        let mut best = i64::MIN;
        match expand(self.game, width.key(&self.open_keys, top), &mut self.moves)? {
            Some(paid) => best = paid,
            None => {
                self.game.canonical_each(self.moves.children_mut());
                for index in 0..self.moves.len() {
                    let effect = Effect::of(&self.moves, index)?;
                    let child = width.key(self.moves.children(), index);
                    let place = self.tiles.place(width, child)?;
                    let margin = self.tiles.values[place];
                    if margin > OPEN {
                        best = best.max(effect.margin(margin)?);
                    } else {
                        self.waiting.push(Waiting { place, effect });
                        self.waiting_keys.extend_from_slice(child);
                    }
                }
            }
        }
        self.unchecked_moves += 1 + self.moves.children().len();
        let frame = &mut self.open[top];
        (frame.first_waiting, frame.best) = (first_waiting, best);
        Ok(())
    }

    /// Checks the budget, and keeps the stack small. Returns whether the tiles still pay.
    #[cold]
    fn keep_in_bounds(&mut self) -> Result<bool, Limit> {
        self.unchecked_moves = 0;
        self.budget.check()?;
        self.budget.report("positions found", self.seen as u64, None);
        // The top frame keeps its moves. Since the others outnumber those, listing them again at most doubles the work.
        let top = self.open.len() - 1;
        let below = self.open[top].first_waiting;
        if below > MOST_WAITING.max(4 * (self.waiting.len() - below)) {
            self.waiting.drain(..below);
            self.waiting_keys.drain(..below * self.game.words());
            self.open[top].first_waiting = 0;
            self.forgetful = top;
        }
        let keys = 8 * (self.open_keys.capacity() + self.waiting_keys.capacity());
        self.lease.resize(keys + 2 * (size_of_val(&self.open[..]) + size_of_val(&self.waiting[..])))?;
        Ok(self.tiles.values.len() < PLACES_ON_TRIAL || !self.is_sparse())
    }

    fn is_sparse(&self) -> bool {
        self.is_tiled && self.tiles.values.len() > SPARSEST * (self.seen + self.waiting.len())
    }

    /// Closes what a stopped walk has left open.
    fn clear_stack(&mut self) {
        self.seen -= self.open.len();
        for frame in self.open.drain(..) {
            self.tiles.values[frame.place] = UNSEEN;
        }
        self.open_keys.clear();
        self.waiting.clear();
        self.waiting_keys.clear();
        self.forgetful = 0;
    }
}

impl Margins for Table<'_> {
    fn margin(&mut self, position: &[u64]) -> Result<i64, Stop> {
        let mut root = position.to_vec();
        self.game.canonical(&mut root);
        loop {
            let found = match root.len() {
                1 => self.walk(Width::<1>(1), &root),
                words => self.walk(Width::<0>(words), &root),
            };
            self.clear_stack();
            match found {
                Ok(Some(margin)) => return Ok(margin),
                Err(Stop::Halt(Halt::Limit(Limit::Memory))) if self.is_sparse() => {}
                Ok(None) => {}
                Err(stop) => return Err(stop),
            }
            *self = Self::new(self.game, &[], &self.budget)?;
        }
    }
}
