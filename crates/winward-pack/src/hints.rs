//! Checks declared symmetries before they are used.

use rustc_hash::FxHashSet;
use winward_core::{Game, Halt, Moves, Outcome, Step};
use winward_lang::{Interpreter, Report};

use crate::symmetry::Symmetries;
use crate::{Packed, sample};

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

/// A position's ending, or else the set of its moves up to symmetry.
#[derive(PartialEq)]
enum Future {
    Ended(Outcome),
    Moves(Vec<(Vec<u64>, u8)>),
}

/// Positions are equivalent if they have the same ending and their moves lead to equivalent positions.
pub(crate) fn check(game: &Packed, symmetries: &Symmetries) -> Result<Evidence, Halt> {
    let packed = [game.instance.start()].into_iter().chain(&*game.starts).map(|start| game.pack(start).ok().flatten());
    let mut is_whole = true;
    let mut seen = FxHashSet::default();
    let mut queue = Vec::new();
    for start in packed {
        is_whole &= start.is_some();
        queue.extend(start.filter(|start| seen.insert(start.clone())));
    }
    let starts = queue.len();
    let mut checker = Checker { game, symmetries, moves: Moves::new(game.words()) };
    let mut tried = 0;
    let mut spent = 0;
    // Every start is tried, at about the cost of solving it once its successors are solved.
    while let Some(position) = queue.get(tried).cloned().filter(|_| tried < starts || spent < EXHAUSTIVE_EFFORT) {
        game.budget.check()?;
        is_whole &= checker.try_at(&position)?;
        if sample::try_expand(game, &position, &mut checker.moves)? != Some(None) {
            checker.moves.clear();
        }
        if spent < EXHAUSTIVE_EFFORT {
            let children =
                checker.moves.iter().filter(|(_, step)| *step != Step::Beyond).map(|(child, _)| child.to_vec());
            let images = symmetries.images(&position).map(|(_, image)| image);
            queue.extend(images.chain(children).filter(|next| seen.insert(next.clone())));
        } else {
            is_whole = false;
        }
        spent += checker.moves.children().len() + game.words();
        tried += 1;
    }
    if tried == queue.len() && is_whole {
        return Ok(Evidence::Proved);
    }
    // The last starts are usually the richest.
    for start in queue[..starts].iter().rev().step_by(starts.div_ceil(MOST_SAMPLED_STARTS).max(1)) {
        sample::playouts(game, start, SAMPLING_EFFORT, |position, _| checker.try_at(position).map(drop))?;
    }
    Ok(Evidence::Sampled)
}

struct Checker<'a> {
    game: &'a Packed,
    symmetries: &'a Symmetries,
    moves: Moves,
}

impl Checker<'_> {
    fn future(&mut self, position: &[u64]) -> Result<Option<Future>, Halt> {
        Ok(sample::try_expand(self.game, position, &mut self.moves)?.map(|ending| {
            ending.map(Future::Ended).unwrap_or_else(|| {
                self.game.canonical_each(self.moves.children_mut());
                let known = |(child, step): (&[u64], Step)| {
                    (if step == Step::Beyond { Vec::new() } else { child.to_vec() }, step as u8)
                };
                let mut moves: Vec<_> = self.moves.iter().map(known).collect();
                moves.sort_unstable();
                moves.dedup();
                Future::Moves(moves)
            })
        }))
    }

    /// Fails if an image of `position` differs from it. Returns whether each could be compared.
    fn try_at(&mut self, position: &[u64]) -> Result<bool, Halt> {
        let Some(own) = self.future(position)? else { return Ok(false) };
        let game = self.game;
        let mut is_whole = true;
        let rules = game.instance.rules();
        for (declaration, image) in self.symmetries.images(position).filter(|(_, image)| image != position) {
            let is_valid = rules.requirements.is_empty()
                || Interpreter::new(&game.instance, &game.budget).is_valid(&game.unpack(&image))?;
            let difference = match (&own, is_valid.then(|| self.future(&image)).transpose()?) {
                (_, None) => "the second is not a valid position",
                (_, Some(None)) => {
                    is_whole = false;
                    continue;
                }
                (_, Some(Some(future))) if future == own => continue,
                (Future::Moves(_), Some(Some(Future::Moves(_)))) => "their moves lead to different positions",
                _ => "they do not end alike",
            };
            let symmetry = &rules.symmetries[declaration];
            let [first, second] = [position, &image].map(|words| rules.describe(&game.unpack(words)));
            let diagnostic = rules
                .diagnostic(symmetry.span, "this symmetry does not hold")
                .with_note(format!("it equates {first}\n      with {second},\nbut {difference}"))
                .with_help("remove the line, or run with --no-symmetry");
            return Err(Halt::fault(FalseHint(diagnostic.into())));
        }
        Ok(is_whole)
    }
}
