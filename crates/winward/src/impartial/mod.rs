//! Grundy values and sums. Each game gets the fastest engine that its rules allow.

mod census;
pub(crate) mod dense;
mod entries;
pub(crate) mod heap;
pub(crate) mod hint;
mod parts;
mod regions;
mod sum;
pub(crate) mod table;

use std::ops::ControlFlow;

use winward_core::Budget;
use winward_lang::{Instance, Interpreter, Move, Position, Successor};

pub(crate) use self::sum::{Sums, answers};
use crate::{Basis, Error, Limit, Method, Options};

/// The most moves that are listed one by one.
const MOST_LISTED: u64 = 1 << 22;

/// The Grundy values of one game's positions, in normal play.
pub(crate) trait Values {
    fn engine(&self) -> &'static str;

    fn value(&mut self, position: &Position) -> Result<u64, Error>;

    /// What the value of `position`, which was found, rests on.
    fn basis(&self, _position: &Position) -> Basis {
        Basis::Search
    }

    /// Whether the parts that a move leaves add up to `value`.
    fn leaves(&mut self, next: &Successor, value: u64) -> Result<bool, Error> {
        Ok([&next.position]
            .into_iter()
            .chain(&next.further_parts)
            .try_fold(0, |sum, part| Ok::<_, Error>(sum ^ self.value(part)?))?
            == value)
    }

    /// Up to `most` moves that leave `value`, in order, where going through the moves of `position` would be too slow.
    fn moves_by_shortcut(
        &mut self,
        _position: &Position,
        _value: u64,
        _most: usize,
    ) -> Result<Option<Vec<Move>>, Error> {
        Ok(None)
    }

    /// The hints that it uses after trying them on samples only.
    fn assumes(&self) -> Vec<String> {
        Vec::new()
    }
}

/// Makes an engine for all that can be reached from some starts, of which there is at least one, if it suits the game.
type Finder = fn(&Instance, &[&Position], &Options) -> Result<Option<Box<dyn Values>>, Error>;

/// The engines for families whose values come cheaper than a search for the outcome alone.
const SPECIAL: [(Method, Finder); 3] =
    [(Method::Heap, heap::values), (Method::Entries, entries::values), (Method::Regions, regions::values)];
const GENERAL: [(Method, Finder); 2] = [
    (Method::Counters, dense::values),
    (Method::Search, |instance, starts, options| parts::values(instance, starts, options).map(Some)),
];

/// The first of `finders` that is allowed and suits the game.
fn first_engine<'a>(
    finders: impl IntoIterator<Item = &'a (Method, Finder)>,
    instance: &Instance,
    starts: &[&Position],
    options: &Options,
) -> Result<Option<Box<dyn Values>>, Error> {
    let mut allowed = finders.into_iter().filter(|(method, _)| options.method.is_none_or(|only| only == *method));
    allowed.find_map(|(_, find)| find(instance, starts, options).transpose()).transpose()
}

/// The best engine for all that can be reached from `starts`.
fn values(instance: &Instance, starts: &[&Position], options: &Options) -> Result<Box<dyn Values>, Error> {
    Ok(first_engine(SPECIAL.iter().chain(&GENERAL), instance, starts, options)?.ok_or(Limit::Method)?)
}

/// Visits the moves of `position` while `visit` returns true.
pub(crate) fn each_move(
    instance: &Instance,
    position: &Position,
    budget: &Budget,
    mut visit: impl FnMut(Successor) -> Result<bool, Error>,
) -> Result<(), Error> {
    let interpreter = Interpreter::new(instance, budget);
    let mut goes_on = Ok(true);
    if interpreter.written_ending(position)?.is_none() {
        interpreter.each_move(position, |next| {
            goes_on = visit(next);
            if matches!(goes_on, Ok(true)) { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        })?;
    }
    goes_on.map(drop)
}

/// Up to `most` moves from `position` that leave `value`, in order.
fn moves_to(
    values: &mut dyn Values,
    instance: &Instance,
    position: &Position,
    value: u64,
    most: usize,
    budget: &Budget,
) -> Result<Vec<Move>, Error> {
    if let Some(moves) = values.moves_by_shortcut(position, value, most)? {
        return Ok(moves);
    }
    let mut moves = Vec::new();
    each_move(instance, position, budget, |next| {
        moves.extend(values.leaves(&next, value)?.then_some(next.chosen));
        Ok(moves.len() < most)
    })?;
    Ok(moves)
}

/// What automata found, or nothing if they could not tell.
pub(crate) fn unless_stopped<T>(result: Result<T, winward_automata::Stop>) -> Result<Option<T>, Error> {
    match result {
        Err(winward_automata::Stop::Limit(limit)) => Err(limit.into()),
        Err(winward_automata::Stop::Misread(fault)) => Err(Error::input(fault)),
        other => Ok(other.ok()),
    }
}
