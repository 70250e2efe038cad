//! The list of methods, and what a method is.

mod arguments;
pub(crate) mod bitboards;
mod board_values;
mod counters;
pub(crate) mod entries;
pub(crate) mod heap;
mod hex;
mod mirror;
mod pairing;
mod parts;
pub(crate) mod points;
mod regions;
pub(crate) mod search;
mod stealing;
mod switching;
pub(crate) mod theorem;

use winward_answer::plan::{Method, Obstacle, Want};
use winward_answer::strategy::Strategy;
use winward_answer::{Answer, Position, Table};
use winward_core::Budget;

use crate::error::{Attempt, require};
use crate::question::{Question, Summands};
use crate::race::{Lane, Turn};
use crate::sums::conway::Forms;
use crate::values::{Sum, Values};
use crate::{Options, TableQuestion};

/// Within a lane, a method is tried if those before it have failed. Of several strategies, the earliest is the easiest to
/// follow.
pub(crate) const METHODS: [&dyn Technique; 14] = [
    &switching::Switching,
    &mirror::Mirror,
    &pairing::Pairing,
    &stealing::Stealing,
    &heap::Heap,
    &entries::Entries,
    &regions::Regions,
    &hex::Hex,
    &counters::Counters,
    &theorem::Theorem,
    &search::Search,
    &parts::Parts,
    &bitboards::Sets,
    &bitboards::Partisan,
];

/// How one [`Method`] works. It implements the jobs that it can do, and at least one of the first two.
///
/// A job first reads the facts that it needs, and declines with the reason if they are not there. It then tells
/// [`Run::turn`] what it knows of its cost, and works under [`Run::budget`], which it must check every millisecond or so.
/// It needs no clock and no way to resume: the planner holds it at a check while other methods have their turn.
pub(crate) trait Technique: Sync {
    fn name(&self) -> Method;

    fn lane(&self) -> Lane;

    /// The answer for each position, which is no sum but of impartial games. No kind of value is wanted here.
    fn solve(&self, question: &Question<'_>, run: &Run<'_>) -> Attempt<Vec<Answer>> {
        solve_if_impartial(self, question, run)
    }

    /// The same in a game for points, which has neither sums nor Grundy values.
    fn solve_for_points(&self, _question: &Question<'_>, _run: &Run<'_>) -> Attempt<Vec<Answer>> {
        Err(Obstacle::Points.into())
    }

    /// The Grundy values of some positions of an impartial game in normal play, and of all that they lead to.
    fn values<'a>(&self, _summands: &Summands<'a, '_>, _run: &Run<'_>) -> Attempt<Box<dyn Values + 'a>> {
        Err(Obstacle::CannotGive(Want::GrundyValues).into())
    }

    /// The same for Conway's values, in a partisan game.
    fn forms(&self, _summands: &Summands<'_, '_>, _run: &Run<'_>) -> Attempt<Box<dyn Forms>> {
        Err(Obstacle::CannotGive(Want::Values).into())
    }

    /// A table, without listing its starts as positions.
    fn tabulate(&self, _question: &TableQuestion<'_>, _run: &Run<'_>) -> Attempt<Table> {
        Err(Obstacle::CannotGive(Want::WholeRanges).into())
    }

    /// A strategy for whoever can force the better result at `position`, which is no sum. Some method has found `answer`.
    fn strategy(&self, _position: &Position, _answer: &Answer, _options: &Options) -> Attempt<Strategy> {
        Err(Obstacle::CannotGive(Want::Strategy).into())
    }
}

/// What a method has to work with.
pub(crate) struct Run<'a> {
    /// The question's own, with the budget of the method's lane.
    pub(crate) options: Options,
    pub(crate) turn: &'a Turn,
}

impl Run<'_> {
    pub(crate) fn budget(&self) -> &Budget {
        &self.options.budget
    }

    /// Whether this method was asked for by name, so that it should try even where it is unlikely to pay.
    fn is_forced(&self) -> bool {
        self.options.method.is_some()
    }
}

/// The same as [`solve_by_values`], or the reason why Grundy values do not answer the question.
fn solve_if_impartial(
    method: &(impl Technique + ?Sized),
    question: &Question<'_>,
    run: &Run<'_>,
) -> Attempt<Vec<Answer>> {
    question.needs_only_outcomes()?;
    require(!question.is_misere() && question.is_impartial(), Obstacle::NoGrundyValues)?;
    solve_by_values(method, question, run)
}

/// The answers that follow from the method's Grundy values. All parts of the positions must be of one game.
pub(crate) fn solve_by_values(
    method: &(impl Technique + ?Sized),
    question: &Question<'_>,
    run: &Run<'_>,
) -> Attempt<Vec<Answer>> {
    let summands = question.by_game().remove(0);
    let mut sum = Sum(vec![(summands.game, method.values(&summands, run)?)]);
    Ok(sum.answers(question, run.budget())?)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_list_has_each_method_once_and_in_order() {
        assert!(METHODS.iter().map(|method| method.name()).eq(Method::all()));
    }
}
