//! Margins by alpha-beta search, with bounds in a table.
//!
//! Each search asks one question: does the margin reach a target? It does as soon as one move does, so the other moves
//! are skipped. The answer is a bound on the margin: what that move is known to give at least, or else the most that any
//! move may give. Bounds are kept, and serve every later search. The margin itself is closed in by asking again, first in
//! steps that double and then by halves.
//!
//! A bound rests on lines of play that all came to an end, so it holds whatever the rest of the game is like. A cycle
//! shows only if the search runs into it, as a line that grows without end.

use std::cmp::Reverse;

use rustc_hash::FxHashSet;
use winward_core::keys::{Width, hash};
use winward_core::{Budget, Game, Lease, Limit, Moves};

use super::bounds::{Bounds, BoundsTable};
use super::{Effect, Margins, Stop, expand};

/// The line is looked through for a repetition when it is this long, and each time that it has doubled.
const FIRST_SUSPECT_DEPTH: usize = 256;
/// The moves that are looked at between two checks of the budget.
const MOVES_BETWEEN_CHECKS: usize = 1 << 13;
const HISTORY_BITS: u32 = 14;
/// The tries that a kind of move is judged by. An order that shifts sooner proves one bound by many different positions.
const HISTORY_SPAN: i32 = 1 << 12;

/// The bounds that have been found so far in one game.
pub struct Search<'a> {
    game: &'a dyn Game,
    table: BoundsTable,
    line: Vec<Frame>,
    /// The positions on the line, end to end.
    line_keys: Vec<u64>,
    /// The moves that those have yet to try, each one's most promising last, and where they lead.
    untried: Vec<Untried>,
    child_keys: Vec<u64>,
    /// For each kind of change that a move makes, by its hash: how often it has lately reached the target.
    history: Vec<i32>,
    moves: Moves,
    suspect_depth: usize,
    unchecked_moves: usize,
    /// For the stacks.
    lease: Lease,
    budget: Budget,
}

/// A position on the line of play.
struct Frame {
    target: i64,
    /// The most that any move may give, of those that have failed.
    most: i64,
    /// Where its moves start in `untried`, and its children in `child_keys`.
    first_untried: usize,
    first_key: usize,
}

#[derive(Clone, Copy)]
struct Untried {
    effect: Effect,
    /// Where the child starts in `child_keys`.
    key: usize,
    kind: u16,
    merit: i32,
}

impl<'a> Search<'a> {
    /// A search that knows nothing yet.
    pub fn new(game: &'a dyn Game, budget: &Budget) -> Result<Self, Limit> {
        Ok(Self {
            game,
            table: BoundsTable::new(game.words(), budget)?,
            line: Vec::new(),
            line_keys: Vec::new(),
            untried: Vec::new(),
            child_keys: Vec::new(),
            history: vec![0; 1 << HISTORY_BITS],
            moves: Moves::new(game.words()),
            suspect_depth: FIRST_SUSPECT_DEPTH,
            unchecked_moves: 0,
            lease: budget.lease(0)?,
            budget: budget.clone(),
        })
    }

    /// A bound on the margin of `root` that settles whether it reaches `target`.
    fn bound(&mut self, root: &[u64], target: i64) -> Result<i64, Stop> {
        if let Some(bound) = self.table.get(root).settling(target) {
            return Ok(bound);
        }
        self.line.clear();
        self.untried.clear();
        self.child_keys.clear();
        self.line_keys.clear();
        self.line_keys.extend_from_slice(root);
        match root.len() {
            1 => self.walk(Width::<1>(1), target),
            2 => self.walk(Width::<2>(2), target),
            words => self.walk(Width::<0>(words), target),
        }
    }

    fn walk<const W: usize>(&mut self, width: Width<W>, target: i64) -> Result<i64, Stop> {
        // A bound on the position that was just left, which the top frame's last untried move leads to.
        let mut returned = self.enter(width, target)?;
        while let Some(frame) = self.line.last_mut() {
            if let Some(bound) = returned {
                let Untried { effect, kind, .. } = self.untried.pop().expect("a move was being tried");
                let margin = effect.margin(bound)?;
                let reaches = margin >= frame.target;
                frame.most = frame.most.max(margin);
                let merit = &mut self.history[usize::from(kind)];
                *merit += if reaches { HISTORY_SPAN } else { 0 } - *merit / HISTORY_SPAN;
                if reaches {
                    returned = Some(self.leave(width, Bounds { lower: margin, ..Bounds::NONE })?);
                    continue;
                }
            }
            if self.untried.len() == frame.first_untried {
                let upper = frame.most;
                returned = Some(self.leave(width, Bounds { upper, ..Bounds::NONE })?);
                continue;
            }
            let Untried { effect, key, .. } = self.untried[self.untried.len() - 1];
            let target = effect.next_target(frame.target);
            let child = &self.child_keys[key..][..width.words()];
            // The moves before this one may have led there too.
            returned = self.table.get(child).settling(target);
            if returned.is_none() {
                self.line_keys.extend_from_slice(child);
                returned = self.enter(width, target)?;
            }
        }
        Ok(returned.expect("the root was left"))
    }

    /// Puts the position that was last added to `line_keys` on the line. Returns its bound if no search is needed for that.
    #[inline(always)]
    fn enter<const W: usize>(&mut self, width: Width<W>, target: i64) -> Result<Option<i64>, Stop> {
        let (first_untried, first_key) = (self.untried.len(), self.child_keys.len());
        self.line.push(Frame { target, most: i64::MIN, first_untried, first_key });
        if self.unchecked_moves >= MOVES_BETWEEN_CHECKS || self.line.len() >= self.suspect_depth {
            self.keep_in_bounds()?;
        }
        let top = self.line.len() - 1;
        let position = width.key(&self.line_keys, top);
        if let Some(paid) = expand(self.game, position, &mut self.moves)? {
            self.unchecked_moves += 1;
            return Ok(Some(self.leave(width, Bounds { lower: paid, upper: paid })?));
        }
        self.unchecked_moves += self.moves.children().len();
        self.child_keys.extend_from_slice(self.moves.children());
        let children = &mut self.child_keys[first_key..];
        self.game.canonical_each(children);
        children.chunks_exact(width.words()).for_each(|child| self.table.prefetch(child));

        // A move that the table already settles needs no search, and may spare all the others theirs.
        let mut most = i64::MIN;
        for index in 0..self.moves.len() {
            let effect = Effect::of(&self.moves, index)?;
            let key = first_key + index * width.words();
            if let Some(bound) =
                self.table.get(&self.child_keys[key..][..width.words()]).settling(effect.next_target(target))
            {
                most = most.max(effect.margin(bound)?);
                if most >= target {
                    return Ok(Some(self.leave(width, Bounds { lower: most, ..Bounds::NONE })?));
                }
                continue;
            }
            let changed = position.iter().zip(width.key(self.moves.children(), index));
            let change = changed.fold(0, |change, (before, after)| hash(&[change ^ after.wrapping_sub(*before)]));
            let kind = (change >> (64 - HISTORY_BITS)) as u16;
            self.untried.push(Untried { effect, key, kind, merit: self.history[usize::from(kind)] });
        }
        self.line[top].most = most;
        self.untried[first_untried..].sort_unstable_by_key(|untried| {
            (untried.effect.gain, untried.effect.again, untried.merit, Reverse(untried.key))
        });
        Ok(None)
    }

    /// Takes the top position off the line, with what was found of it. Returns the bound that was asked for.
    #[inline(always)]
    fn leave<const W: usize>(&mut self, width: Width<W>, bounds: Bounds) -> Result<i64, Limit> {
        let frame = self.line.pop().expect("a position is on the line");
        self.table.narrow(width.key(&self.line_keys, self.line.len()), bounds)?;
        self.line_keys.truncate(self.line.len() * width.words());
        self.untried.truncate(frame.first_untried);
        self.child_keys.truncate(frame.first_key);
        Ok(if bounds.lower == Bounds::NONE.lower { bounds.upper } else { bounds.lower })
    }

    /// Checks the budget, and looks for a cycle if the line is longer than ever.
    #[cold]
    fn keep_in_bounds(&mut self) -> Result<(), Stop> {
        self.unchecked_moves = 0;
        self.budget.check()?;
        self.budget.report("positions searched", self.table.len() as u64, None);
        let keys = size_of_val(&self.line_keys[..]) + size_of_val(&self.child_keys[..]);
        self.lease.resize(2 * (keys + size_of_val(&self.line[..]) + size_of_val(&self.untried[..])))?;
        if self.line.len() >= self.suspect_depth {
            self.suspect_depth *= 2;
            let mut seen = FxHashSet::default();
            if let Some(repeated) = self.line_keys.chunks_exact(self.game.words()).find(|key| !seen.insert(*key)) {
                return Err(Stop::Cycle(repeated.to_vec()));
            }
        }
        Ok(())
    }

    fn canonical(&self, position: &[u64]) -> Vec<u64> {
        let mut key = position.to_vec();
        self.game.canonical(&mut key);
        key
    }
}

impl Margins for Search<'_> {
    fn margin(&mut self, position: &[u64]) -> Result<i64, Stop> {
        let root = self.canonical(position);
        let mut stride = 1i64;
        loop {
            let Bounds { lower, upper } = self.table.get(&root);
            let target = match (lower == Bounds::NONE.lower, upper == Bounds::NONE.upper) {
                _ if lower == upper => return Ok(lower),
                (true, true) => 0,
                (true, false) => upper.saturating_sub(stride - 1),
                (false, true) => lower.saturating_add(stride),
                (false, false) => upper - (upper.abs_diff(lower) / 2) as i64,
            };
            self.bound(&root, target)?;
            stride = stride.saturating_mul(2);
        }
    }

    fn reaches(&mut self, position: &[u64], target: i64) -> Result<bool, Stop> {
        Ok(self.bound(&self.canonical(position), target)? >= target)
    }
}
