//! Depth-first search with cut-offs, on a stack of its own so that it can pause and resume.
//!
//! Each search asks a question with two answers, as alpha-beta does with a null window: is the outcome at least this
//! *goal*, a draw or a win? One move that reaches the goal ends it.
//!
//! The table keeps bounds that hold however a position is reached. For that, a move back into the present line, or
//! beyond the horizon, counts as unknown rather than as a draw. The price is that a position on a cycle may stay open,
//! and then the search reports [`Progress::Undecidable`].
//!
//! A position is searched at most once for each goal, and no entry is ever dropped. So memory is linear in the
//! positions met, and each of them is searched at most twice, besides the looks ahead that order the moves.

use winward_core::Outcome::{self, Draw, Lose, Win};
use winward_core::{Budget, Game, Halt, Lease, Limit, Moves, Step};

use super::solution::Verdicts;
use super::{Engine, Solution, Verdict, expand_or_end};
use crate::index::Index;

/// With more moves than this, a position's children are entered in the table when they are first looked at. They are
/// then likely to be met again, and too costly to expand each time.
const WIDE: usize = 24;

/// How a run ended.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Progress {
    /// The outcome of every start is known.
    Decided,
    /// The allowance of moves is spent.
    Unfinished,
    /// A start's outcome rests on a cycle or on the horizon.
    Undecidable,
}

/// The least and the greatest that an outcome can be.
#[derive(Clone, Copy)]
struct Bounds {
    least: Outcome,
    most: Outcome,
}

impl Bounds {
    const NONE: Self = Self { least: Lose, most: Win };

    fn exactly(outcome: Outcome) -> Self {
        Self { least: outcome, most: outcome }
    }

    /// What a move to a position with these bounds is worth to the player who makes it.
    fn for_mover(self, again: bool) -> Self {
        if again { self } else { Self { least: self.most.flipped(), most: self.least.flipped() } }
    }

    /// The bounds on the better of two moves.
    fn or(self, other: Self) -> Self {
        Self { least: self.least.max(other.least), most: self.most.max(other.most) }
    }

    /// Whether they tell if the outcome is at least `goal`.
    fn settle(self, goal: Outcome) -> bool {
        self.least >= goal || self.most < goal
    }
}

#[derive(Clone, Copy)]
struct Entry {
    bounds: Bounds,
    /// Whether the search for a draw, and for a win, has been begun.
    begun: [bool; 2],
    /// How many moves it has, up to 255, or 0 if they were not counted.
    replies: u8,
}

/// A position on the present line.
struct Frame {
    id: u32,
    /// The question: is the outcome at least this?
    goal: Outcome,
    /// The best of the moves that were looked at.
    best: Bounds,
    /// Where its waiting moves start.
    first: usize,
}

/// The transposition table: an entry for each position of the index.
struct BoundsTable {
    index: Index,
    entries: Vec<Entry>,
}

/// A search for the outcomes of some starts, one after another.
pub(super) struct DepthFirst<'g> {
    game: &'g dyn Game,
    starts: &'g [u64],
    /// How many of the starts are done.
    decided: usize,
    table: BoundsTable,
    frames: Vec<Frame>,
    /// The moves still to be tried in each frame, the next one last: each position, followed by whether it is `again`.
    waiting: Vec<u64>,
    lease: Lease,
    /// Scratch space: the moves of the position being opened, and those of one of its children.
    moves: Moves,
    replies: Moves,
    /// Those of `moves` that need a search, each as its number of replies and its place.
    order: Vec<(u8, usize)>,
    moves_seen: u64,
    /// The most moves that a position had, and the longest line.
    widest: usize,
    deepest: usize,
    next_check: u64,
    budget: Budget,
}

impl BoundsTable {
    fn get(&self, key: &[u64]) -> Option<Entry> {
        self.index.get(key).map(|id| self.entries[id])
    }

    /// The number of `key`, which gets `entry` only if it is new.
    fn enter(&mut self, key: &[u64], entry: Entry) -> Result<usize, Limit> {
        let id = self.index.insert(key)?;
        if id == self.entries.len() {
            self.entries.push(entry);
        }
        Ok(id)
    }
}

impl Entry {
    const NEW: Self = Self { bounds: Bounds::NONE, begun: [false; 2], replies: 0 };

    /// A search that was begun and settled nothing is either on the present line or rests on a cycle or the horizon.
    fn needs_search(self, goal: Outcome) -> bool {
        !self.bounds.settle(goal) && !self.begun[usize::from(goal == Win)]
    }
}

impl<'g> DepthFirst<'g> {
    pub(super) fn new(game: &'g dyn Game, starts: &'g [u64], budget: &Budget) -> Result<Self, Limit> {
        Ok(Self {
            game,
            starts,
            decided: 0,
            table: BoundsTable { index: Index::new(game.words(), size_of::<Entry>(), budget)?, entries: Vec::new() },
            frames: Vec::new(),
            waiting: Vec::new(),
            lease: budget.lease(0)?,
            moves: Moves::new(game.words()),
            replies: Moves::new(game.words()),
            order: Vec::new(),
            moves_seen: 0,
            widest: 0,
            deepest: 0,
            next_check: 0,
            budget: budget.clone(),
        })
    }

    /// Goes on until about `moves` moves have been looked at in all. After a limit, it can be called again.
    pub(super) fn run(&mut self, moves: u64) -> Result<Progress, Halt> {
        let words = self.game.words();
        let mut key = Vec::new();
        while self.moves_seen < moves {
            let Some(frame) = self.frames.last_mut() else {
                let Some(start) = self.starts.chunks_exact(words).nth(self.decided) else {
                    return Ok(Progress::Decided);
                };
                let entry = self.table.get(start).unwrap_or(Entry::NEW);
                match [Win, Draw].into_iter().find(|&goal| !entry.bounds.settle(goal)) {
                    None => self.decided += 1,
                    Some(goal) if entry.needs_search(goal) => self.open(start, goal)?,
                    Some(_) => return Ok(Progress::Undecidable),
                }
                continue;
            };
            let has_tried_all = self.waiting.len() == frame.first;
            if frame.best.least >= frame.goal || has_tried_all {
                // After a cut-off, any of the untried moves might win.
                let most = if has_tried_all { frame.best.most } else { Win };
                let bounds = &mut self.table.entries[frame.id as usize].bounds;
                bounds.least = bounds.least.max(frame.best.least);
                bounds.most = bounds.most.min(most);
                self.waiting.truncate(frame.first);
                self.frames.pop();
                continue;
            }
            // The move stays on the stack while its position is searched, and is read from the table afterwards.
            let at = self.waiting.len() - words - 1;
            let again = self.waiting[at + words] == 1;
            // The mover wins if the opponent cannot draw, and draws if he cannot win.
            let goal = if again == (frame.goal == Win) { Win } else { Draw };
            let entry = self.table.get(&self.waiting[at..at + words]).unwrap_or(Entry::NEW);
            if entry.needs_search(goal) {
                key.clear();
                key.extend_from_slice(&self.waiting[at..at + words]);
                self.open(&key, goal)?;
            } else {
                frame.best = frame.best.or(entry.bounds.for_mover(again));
                self.waiting.truncate(at);
            }
        }
        Ok(Progress::Unfinished)
    }

    /// Whether the game has so far looked like a board game, with some dozens of moves at each position and in each line.
    pub(super) fn is_bushy(&self) -> bool {
        self.widest <= 64 && self.deepest <= 200
    }

    /// Begins the search of a position. The stacks change only after the last step that can fail, so that a run can go
    /// on after a limit.
    fn open(&mut self, key: &[u64], goal: Outcome) -> Result<(), Halt> {
        self.moves.clear();
        let ending = self.game.expand(key, &mut self.moves)?;
        if ending.is_some() {
            self.moves.clear();
        }
        self.moves_seen += self.moves.len() as u64 + 1;
        self.widest = self.widest.max(self.moves.len());
        self.deepest = self.deepest.max(self.frames.len());
        self.game.canonical_each(self.moves.children_mut());

        let best = self.consult_table(Bounds::exactly(ending.unwrap_or(Lose)), goal);
        let best = self.order_moves(best, goal)?;

        let waiting_words = self.waiting.len() + self.order.len() * (key.len() + 1);
        let bytes = waiting_words * 8 + self.frames.len() * size_of::<Frame>();
        if bytes > self.lease.bytes() {
            self.lease.resize(bytes + bytes / 8)?;
        }
        self.check_now_and_then()?;
        let id = self.table.enter(key, Entry::NEW)?;

        self.table.entries[id].begun[usize::from(goal == Win)] = true;
        self.table.entries[id].replies = self.moves.len().min(255) as u8;
        self.frames.push(Frame { id: id as u32, goal, best, first: self.waiting.len() });
        for &(_, at) in self.order.iter().rev() {
            self.waiting.extend_from_slice(self.moves.child(at));
            self.waiting.push((self.moves.step(at) == Step::Again).into());
        }
        Ok(())
    }

    /// Raises `best` by the moves that need no search, and lists the others in `order`.
    #[inline]
    fn consult_table(&mut self, mut best: Bounds, goal: Outcome) -> Bounds {
        self.table.index.prefetch(self.moves.children());
        self.order.clear();
        for (at, (child, step)) in self.moves.iter().enumerate() {
            let entry = if step == Step::Beyond { Some(Entry::NEW) } else { self.table.get(child) };
            let bounds = entry.map_or(Bounds::NONE, |entry| entry.bounds.for_mover(step == Step::Again));
            if bounds.settle(goal) || step == Step::Beyond {
                best = best.or(bounds);
            } else {
                self.order.push((entry.map_or(0, |entry| entry.replies), at));
            }
        }
        best
    }

    /// Sorts `order` so that moves that leave few replies come first. Counting the replies also finds the moves that
    /// end the game, which raise `best`.
    #[inline]
    fn order_moves(&mut self, mut best: Bounds, goal: Outcome) -> Result<Bounds, Halt> {
        for place in 0..self.order.len() {
            let (replies, at) = self.order[place];
            if best.least >= goal || self.order.len() == 1 {
                break;
            }
            if replies == 0 {
                let entry = self.look_at(at)?;
                let bounds = entry.bounds.for_mover(self.moves.step(at) == Step::Again);
                best.least = best.least.max(bounds.least);
                self.order[place].0 = entry.replies;
            }
        }
        self.order.sort_unstable();
        Ok(best)
    }

    /// Looks one move past the move at `at`, for an ending or the number of replies.
    fn look_at(&mut self, at: usize) -> Result<Entry, Halt> {
        let ending = expand_or_end(self.game, self.moves.child(at), &mut self.replies)?;
        let entry = match ending {
            Some(outcome) => Entry { bounds: Bounds::exactly(outcome), ..Entry::NEW },
            None => Entry { replies: self.replies.len().min(255) as u8, ..Entry::NEW },
        };
        if ending.is_some() || self.moves.len() > WIDE {
            let id = self.table.enter(self.moves.child(at), entry)?;
            self.table.entries[id].replies = entry.replies;
        }
        self.moves_seen += self.replies.len() as u64 / 4 + 1;
        self.check_now_and_then()?;
        Ok(entry)
    }

    /// Checks the budget once in about 4096 words of positions, since the cost of a move grows with its width.
    fn check_now_and_then(&mut self) -> Result<(), Limit> {
        if self.moves_seen >= self.next_check {
            self.budget.check()?;
            self.budget.report("positions searched", self.table.index.len() as u64, None);
            self.next_check = self.moves_seen + 4096 / self.game.words() as u64;
        }
        Ok(())
    }

    pub(super) fn into_solution(self, limit: Option<Limit>) -> Solution {
        Solution::new(Engine::Search, self.table, None, limit)
    }

    /// The same, but only for the starts that were decided and their children, so that the table's memory is freed.
    pub(super) fn into_summary(mut self, limit: Option<Limit>) -> Solution {
        let mut summary = rustc_hash::FxHashMap::default();
        for start in self.starts.chunks_exact(self.game.words()).take(self.decided) {
            self.moves.clear();
            if !matches!(self.game.expand(start, &mut self.moves), Ok(None)) {
                self.moves.clear();
            }
            self.game.canonical_each(self.moves.children_mut());
            let children = self.moves.iter().map(|(child, _)| child);
            for key in children.chain([start]) {
                if let Some(outcome) = self.table.verdict(self.game, key).outcome {
                    summary.insert(key.into(), outcome);
                }
            }
        }
        Solution::new(Engine::Search, Summary(summary), None, limit)
    }
}

impl Verdicts for BoundsTable {
    fn verdict(&self, _: &dyn Game, position: &[u64]) -> Verdict {
        let bounds = self.get(position).map_or(Bounds::NONE, |entry| entry.bounds);
        let outcome = (bounds.least == bounds.most).then_some(bounds.least);
        Verdict { outcome, remoteness: None }
    }
}

/// The few outcomes that outlive the table.
pub(super) struct Summary(pub(super) rustc_hash::FxHashMap<Box<[u64]>, Outcome>);

impl Verdicts for Summary {
    fn verdict(&self, _: &dyn Game, position: &[u64]) -> Verdict {
        Verdict { outcome: self.0.get(position).copied(), remoteness: None }
    }
}
