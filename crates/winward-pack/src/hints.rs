//! Checks declared symmetries before they are used.
//!
//! A symmetry holds at a position if each image has the same ending, or the same moves up to symmetry. If that is so at
//! every position of a set that is closed under moves and images, the symmetry is a bisimulation there, and equivalent
//! positions have the same value.
//!
//! The check first tries to list such a set from the starts, which proves the hint for a small game. If its effort runs
//! out, it tries positions from random play instead. Beyond one try for each start, both efforts are fixed.

use rustc_hash::FxHashSet;
use winward_core::sample::{self, Sampled};
use winward_core::{Game, Halt, Moves, Outcome, Points, Step};
use winward_lang::{Interpreter, Report};

use crate::Packed;
use crate::symmetry::Symmetries;

/// How a hint was checked.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Evidence {
    /// It holds at every position that can be reached from the starts.
    Proved,
    /// It holds at each position that was tried.
    Sampled,
}

/// A hint that does not hold, with a position that shows it.
#[derive(Clone, Debug, thiserror::Error)]
#[error(transparent)]
pub struct FalseHint(pub Report);

/// The words of children that are made while all positions are tried, and then while random play is.
const EXHAUSTIVE_EFFORT: usize = 2500;
const SAMPLING_EFFORT: usize = 6000;
/// The most starts from which there is random play.
const MOST_SAMPLED_STARTS: usize = 16;

/// A position's ending, or else the set of its moves up to symmetry; each with its points, in a game that has them.
#[derive(PartialEq)]
enum Future {
    Ended(Outcome, Option<Points>),
    Moves(Vec<(Vec<u64>, u8, Option<Points>)>),
}

/// Tries the symmetries from the game's starts. One that does not hold is a fault of type [`FalseHint`].
pub(crate) fn check(game: &Packed, symmetries: &Symmetries) -> Result<Evidence, Halt> {
    let mut queue = Queue::default();
    let mut has_every_start = true;
    for start in [game.instance.start()].into_iter().chain(&*game.starts) {
        match game.pack(start) {
            Ok(Some(words)) => queue.offer(words),
            _ => has_every_start = false,
        }
    }
    let starts = queue.positions.len();
    let mut checker = Checker { game, symmetries, moves: Moves::new(game.words()) };
    if checker.try_closure(&mut queue)? && has_every_start {
        return Ok(Evidence::Proved);
    }
    // The last starts are usually the richest.
    for start in queue.positions[..starts].iter().rev().step_by(starts.div_ceil(MOST_SAMPLED_STARTS).max(1)) {
        sample::playouts(game, start, SAMPLING_EFFORT, |position, _| checker.try_at(position).map(drop))?;
    }
    Ok(Evidence::Sampled)
}

/// Distinct positions, in the order in which they were met.
#[derive(Default)]
struct Queue {
    positions: Vec<Vec<u64>>,
    seen: FxHashSet<Vec<u64>>,
}

impl Queue {
    fn offer(&mut self, position: Vec<u64>) {
        if self.seen.insert(position.clone()) {
            self.positions.push(position);
        }
    }
}

struct Checker<'a> {
    game: &'a Packed,
    symmetries: &'a Symmetries,
    moves: Moves,
}

impl Checker<'_> {
    /// Tries the starts in `queue`, and breadth first all that moves and images lead to. Returns whether it came to the
    /// end of them, and could compare each.
    fn try_closure(&mut self, queue: &mut Queue) -> Result<bool, Halt> {
        let starts = queue.positions.len();
        let mut is_whole = true;
        let mut tried = 0;
        let mut spent = 0;
        // Every start is tried, at about the cost of solving it once its successors are solved.
        while tried < queue.positions.len() && (tried < starts || spent < EXHAUSTIVE_EFFORT) {
            let position = queue.positions[tried].clone();
            self.game.budget.check()?;
            is_whole &= self.try_at(&position)?;
            sample::try_expand(self.game, &position, &mut self.moves)?;
            if spent < EXHAUSTIVE_EFFORT {
                for (_, image) in self.symmetries.images(&position) {
                    queue.offer(image);
                }
                for (child, _) in self.moves.iter().filter(|(_, step)| *step != Step::Beyond) {
                    queue.offer(child.to_vec());
                }
            } else {
                is_whole = false;
            }
            spent += self.moves.children().len() + self.game.words();
            tried += 1;
        }
        Ok(is_whole && tried == queue.positions.len())
    }

    /// The future of `position`, unless the rules hold an error there.
    fn future(&mut self, position: &[u64]) -> Result<Option<Future>, Halt> {
        let is_for_points = self.game.instance.rules().is_for_points();
        match sample::try_expand(self.game, position, &mut self.moves)? {
            Sampled::Faulty => return Ok(None),
            Sampled::Ended(outcome) => {
                return Ok(Some(Future::Ended(outcome, is_for_points.then(|| self.moves.payoff()))));
            }
            Sampled::Open => {}
        }
        self.game.canonical_each(self.moves.children_mut());
        let mut moves = Vec::new();
        for (index, (child, step)) in self.moves.iter().enumerate() {
            // The words of a position beyond the horizon mean nothing.
            let child = if step == Step::Beyond { Vec::new() } else { child.to_vec() };
            moves.push((child, step as u8, is_for_points.then(|| self.moves.gains(index))));
        }
        moves.sort_unstable();
        moves.dedup();
        Ok(Some(Future::Moves(moves)))
    }

    /// Fails if an image of `position` differs from it. Returns whether each could be compared.
    fn try_at(&mut self, position: &[u64]) -> Result<bool, Halt> {
        let Some(own) = self.future(position)? else { return Ok(false) };
        let mut is_whole = true;
        for (declaration, image) in self.symmetries.images(position).filter(|(_, image)| image != position) {
            if !self.is_valid(&image)? {
                return Err(self.false_hint(declaration, position, &image, "the second is not a valid position"));
            }
            let Some(future) = self.future(&image)? else {
                is_whole = false;
                continue;
            };
            if future != own {
                let difference = match (&own, &future) {
                    (Future::Moves(_), Future::Moves(_)) if self.game.instance.rules().is_for_points() => {
                        "their moves lead to different positions, or gain different points"
                    }
                    (Future::Moves(_), Future::Moves(_)) => "their moves lead to different positions",
                    _ => "they do not end alike",
                };
                return Err(self.false_hint(declaration, position, &image, difference));
            }
        }
        Ok(is_whole)
    }

    fn is_valid(&self, position: &[u64]) -> Result<bool, Halt> {
        let game = self.game;
        let has_requirements = !game.instance.rules().requirements.is_empty();
        Ok(!has_requirements || Interpreter::new(&game.instance, &game.budget).is_valid(&game.unpack(position))?)
    }

    /// The fault for a declaration that equates `position` with an `image` that differs from it.
    fn false_hint(&self, declaration: usize, position: &[u64], image: &[u64], difference: &str) -> Halt {
        let rules = self.game.instance.rules();
        let first = rules.describe(&self.game.unpack(position));
        let second = rules.describe(&self.game.unpack(image));
        let diagnostic = rules
            .diagnostic(rules.symmetries[declaration].span, "this symmetry does not hold")
            .with_note(format!("it equates {first}\n      with {second},\nbut {difference}"))
            .with_help("remove the line, or run with --no-symmetry");
        Halt::fault(FalseHint(diagnostic.into()))
    }
}
