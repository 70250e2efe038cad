//! Depth-first search with cut-offs, on a stack of its own. It keeps bounds that hold however a position is reached: a
//! move back into the present line, or beyond the horizon, counts as unknown.

use winward_core::Outcome::{self, Draw, Lose, Win};
use winward_core::{Budget, Game, Halt, Lease, Limit, Moves, Step};

use super::solution::Verdicts;
use super::{Engine, Solution, Verdict};
use crate::index::Index;

/// With more moves than this, a position's children are entered in the table when they are first looked at. They are
/// then likely to be met again, and too costly to expand each time.
const WIDE: usize = 24;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Progress {
    Decided,
    Unfinished,
    /// A start's outcome rests on a cycle or on the horizon.
    Undecidable,
}

/// The least and the greatest that an outcome can be.
#[derive(Clone, Copy)]
struct Bounds(Outcome, Outcome);

impl Bounds {
    const NONE: Self = Self(Lose, Win);

    fn for_mover(self, again: bool) -> Self {
        if again { self } else { Self(self.1.flipped(), self.0.flipped()) }
    }

    fn or(self, other: Self) -> Self {
        Self(self.0.max(other.0), self.1.max(other.1))
    }

    /// Whether they tell if the outcome is at least `goal`.
    fn settle(self, goal: Outcome) -> bool {
        self.0 >= goal || self.1 < goal
    }
}

#[derive(Clone, Copy)]
struct Entry {
    bounds: Bounds,
    /// Whether the search for a draw, and for a win, has been begun.
    begun: [bool; 2],
    /// How many moves it has, up to 255.
    replies: u8,
}

struct Frame {
    id: u32,
    /// The question: is the outcome at least this?
    goal: Outcome,
    /// The best of the moves that were looked at.
    best: Bounds,
    /// Where its waiting moves start.
    first: usize,
}

struct Table {
    index: Index,
    entries: Vec<Entry>,
}

pub(super) struct Search<'g> {
    game: &'g dyn Game,
    starts: &'g [u64],
    decided: usize,
    table: Table,
    frames: Vec<Frame>,
    /// The moves still to be tried in each frame, the next one last: each position, followed by whether it is `again`.
    waiting: Vec<u64>,
    lease: Lease,
    moves: Moves,
    replies: Moves,
    order: Vec<(u8, usize)>,
    moves_seen: u64,
    next_check: u64,
    budget: Budget,
}

impl Table {
    fn get(&self, key: &[u64]) -> Option<Entry> {
        self.index.get(key).map(|id| self.entries[id])
    }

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

    fn needs_search(self, goal: Outcome) -> bool {
        !self.bounds.settle(goal) && !self.begun[usize::from(goal == Win)]
    }
}

impl<'g> Search<'g> {
    pub(super) fn new(game: &'g dyn Game, starts: &'g [u64], budget: &Budget) -> Result<Self, Limit> {
        Ok(Self {
            game,
            starts,
            decided: 0,
            table: Table { index: Index::new(game.words(), size_of::<Entry>(), budget)?, entries: Vec::new() },
            frames: Vec::new(),
            waiting: Vec::new(),
            lease: budget.lease(0)?,
            moves: Moves::new(game.words()),
            replies: Moves::new(game.words()),
            order: Vec::new(),
            moves_seen: 0,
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
            if frame.best.0 >= frame.goal || self.waiting.len() == frame.first {
                let most = if self.waiting.len() == frame.first { frame.best.1 } else { Win };
                let bounds = &mut self.table.entries[frame.id as usize].bounds;
                *bounds = Bounds(bounds.0.max(frame.best.0), bounds.1.min(most));
                self.waiting.truncate(frame.first);
                self.frames.pop();
                continue;
            }
            let at = self.waiting.len() - words - 1;
            let again = self.waiting[at + words] == 1;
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

    /// Begins the search of a position. Moves that leave the opponent few replies are tried first.
    fn open(&mut self, key: &[u64], goal: Outcome) -> Result<(), Halt> {
        self.moves.clear();
        let ending = self.game.expand(key, &mut self.moves)?;
        if ending.is_some() {
            self.moves.clear();
        }
        self.moves_seen += self.moves.len() as u64 + 1;
        self.game.canonical_each(self.moves.children_mut());
        self.table.index.prefetch(self.moves.children());
        let mut best = Bounds(ending.unwrap_or(Lose), ending.unwrap_or(Lose));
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
        for place in 0..self.order.len() {
            let (replies, at) = self.order[place];
            if best.0 >= goal || self.order.len() == 1 {
                break;
            } else if replies == 0 {
                let entry = self.look_at(at)?;
                best.0 = best.0.max(entry.bounds.for_mover(self.moves.step(at) == Step::Again).0);
                self.order[place].0 = entry.replies;
            }
        }
        self.order.sort_unstable();
        let bytes =
            (self.waiting.len() + self.order.len() * (key.len() + 1)) * 8 + self.frames.len() * size_of::<Frame>();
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

    /// Looks one move past the move at `at`, for an ending or the number of replies.
    fn look_at(&mut self, at: usize) -> Result<Entry, Halt> {
        self.replies.clear();
        let ending =
            self.game.expand(self.moves.child(at), &mut self.replies)?.or(self.replies.is_empty().then_some(Lose));
        let entry = match ending {
            Some(outcome) => Entry { bounds: Bounds(outcome, outcome), ..Entry::NEW },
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
            let keys = self.moves.iter().map(|(child, _)| child).chain([start]);
            summary.extend(keys.filter_map(|key| Some((key.into(), self.table.verdict(key).outcome?))));
        }
        Solution::new(Engine::Search, Summary(summary), None, limit)
    }
}

impl Verdicts for Table {
    fn verdict(&self, position: &[u64]) -> Verdict {
        let outcome = self.get(position).and_then(|Entry { bounds, .. }| (bounds.0 == bounds.1).then_some(bounds.0));
        Verdict { outcome, remoteness: None }
    }
}

struct Summary(rustc_hash::FxHashMap<Box<[u64]>, Outcome>);

impl Verdicts for Summary {
    fn verdict(&self, position: &[u64]) -> Verdict {
        Verdict { outcome: self.0.get(position).copied(), remoteness: None }
    }
}
