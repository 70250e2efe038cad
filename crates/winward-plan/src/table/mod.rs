//! Many starts in one run.
//!
//! Some methods can fill a table from its ranges alone. Beside them, the starts are listed and sorted into games, and
//! each game's starts are one question for the planner, so that they share the work. Where not all rows are kept, the
//! starts are listed a batch at a time, so that memory does not grow with their number.

pub(crate) mod chains;
pub(crate) mod classes;
mod groups;
pub(crate) mod polynomial;

use std::time::Duration;

use web_time::Instant;
use winward_answer::plan::{Fate, Method};
use winward_answer::{Answer, Position, Selection, Starts, Table, Wanted};
use winward_core::{Budget, Limit, Player};
use winward_lang::Formula;
use winward_lang::tree::Type;
use winward_structure::symbolic::Wide;

use self::groups::{Group, Sorter};
use crate::error::Failure;
use crate::planner::{Finding, plan};
use crate::question::Question;
use crate::{Access, Error, Options, saved, solve};

/// About what it takes to evaluate one start and keep it as a position.
const TIME_TO_LIST_A_START: Duration = Duration::from_micros(2);
/// The starts in the first batch.
const FIRST_BATCH: usize = 1 << 16;

/// A question about each start that some ranges give.
#[derive(Clone, Copy, Debug)]
pub struct TableQuestion<'a> {
    /// The starts. Those that are not valid are skipped.
    pub starts: &'a Starts,
    /// Which of them count.
    pub selection: &'a Selection,
    /// What is wanted of each.
    pub wanted: Wanted,
    /// Whether the winner of every ending is swapped.
    pub misere: bool,
    /// Who starts.
    pub turn: Player,
    /// The spellings of moves to play first. A start from which they cannot be played is skipped.
    pub after: &'a [String],
}

impl TableQuestion<'_> {
    /// The selection's condition.
    pub(crate) fn condition(&self, budget: &Budget) -> Result<Option<Formula>, Error> {
        let parse = |text: &String| self.starts.rules().formula_within("--where", text, Type::BOOLEAN, budget);
        Ok(self.selection.condition.as_ref().map(parse).transpose()?)
    }

    /// What the selection adds up.
    pub(crate) fn term(&self, budget: &Budget) -> Result<Option<Formula>, Error> {
        let parse = |text: &String| self.starts.rules().formula_within("--sum", text, Type::NUMBER, budget);
        Ok(self.selection.sum.as_ref().map(parse).transpose()?)
    }
}

/// The rows are in the order of the starts. A limit is no error once the starts are listed: it leaves rows unknown.
pub fn table(question: &TableQuestion<'_>, options: &Options) -> Result<Table, Error> {
    // Two methods at once must not write to a folder, and only a heap's values can be kept without listing the starts.
    let only = options.method.or(options.save.is_some().then_some(Method::Heap));
    let needs_a_list = question.starts.rules().is_for_points() || question.wanted.theory.is_some();
    let only = if needs_a_list { Some(Method::Search) } else { only };
    let quiet = Options { method: only, log: None, ..options.clone() };
    let found = plan(&quiet, 0, |method, run| {
        if method.name() == Method::Search {
            let count = u32::try_from(question.starts.count().unwrap_or(u64::MAX)).unwrap_or(u32::MAX);
            run.turn.give_way()?;
            run.turn.expect(TIME_TO_LIST_A_START * count)?;
            return listed(question, &options.within(run.budget().clone())).map_err(Failure::from);
        }
        let table = method.tabulate(question, run)?;
        let fate = table.limit.map_or(Fate::Answered, Fate::Stopped);
        options.record(|plan| plan.note(method.name(), fate, run.turn.time()));
        Ok(table)
    });
    let mut table = match found {
        Err(Error::Limit(Limit::Method)) => listed(question, options),
        other => other,
    }?;
    table.rows.sort_by_key(|row| row.ordinal);
    if table.tally.unknown != 0u8.into() {
        (table.max_grundy, table.hottest) = (None, None);
    }
    Ok(table)
}

fn listed(question: &TableQuestion<'_>, options: &Options) -> Result<Table, Error> {
    let TableQuestion { selection, .. } = question;
    let mut sorter = Sorter::new(question, &options.budget)?;
    let mut filler = Filler { question, term: question.term(&options.budget)?, options, table: Table::default() };
    let is_in_batches = (selection.summary || selection.only.is_some()) && options.save.is_none();
    let mut batch = if is_in_batches { FIRST_BATCH } else { usize::MAX };
    while !sorter.unlisted().is_empty() {
        let first_unlisted = sorter.unlisted().start;
        let free_memory = options.budget.memory_left();
        let began = Instant::now();
        let groups = match sorter.next_groups(batch) {
            Err(Error::Limit(limit)) if first_unlisted > 0 => {
                let mut table = filler.table;
                table.tally.add(None, sorter.unlisted().end - first_unlisted);
                table.first_unknown.get_or_insert(first_unlisted);
                return Ok(Table { limit: table.limit.or(Some(limit)), ..table });
            }
            groups => groups?,
        };
        let time_to_list = began.elapsed();
        let has_room = options.budget.memory_left() > free_memory / 8 * 7;
        filler.add_groups(&groups)?;
        // Each batch may solve all earlier starts again. Where that shows, doubling keeps it to twice the cost.
        if has_room && began.elapsed() > 4 * time_to_list {
            batch = batch.saturating_mul(2);
        }
    }
    Ok(filler.table)
}

struct Filler<'a> {
    question: &'a TableQuestion<'a>,
    term: Option<Formula>,
    options: &'a Options,
    table: Table,
}

impl Filler<'_> {
    fn add_groups(&mut self, groups: &[Group]) -> Result<(), Error> {
        let (wanted, options) = (self.question.wanted, self.options);
        if options.save.is_some() && groups.len() > 1 {
            return Err(saved::refusal("a table over a param, or over lists of several lengths"));
        }
        // One hard game must not use up the time while easy ones wait. So each first gets a share of a quarter of it, and
        // those that need more begin again afterwards.
        let share = options.budget.time_left().filter(|_| groups.len() > 1).map(|left| left / 4 / groups.len() as u32);
        let mut postponed = Vec::new();
        for group in groups {
            let hurried = share.map(|share| options.within(options.budget.clone().with_time(share)));
            let answers = answers(group, wanted, hurried.as_ref().unwrap_or(options))?;
            if hurried.is_some() && answers.limit() == Some(Limit::Time) && options.budget.check().is_ok() {
                postponed.push(group);
            } else {
                self.add(group, answers)?;
            }
        }
        postponed.into_iter().try_for_each(|group| self.add(group, answers(group, wanted, options)?))
    }

    fn add(&mut self, group: &Group, answers: Vec<Answer>) -> Result<(), Error> {
        let selection = self.question.selection;
        let budget = self.options.budget.or_grace();
        for (member, mut answer) in group.members.iter().zip(answers) {
            if let Some(term) =
                self.term.as_ref().filter(|_| answer.worth.is_some() && selection.keeps(answer.outcome()))
            {
                match member.start().evaluate(term, &budget) {
                    Ok(Wide::Int(number)) => self.table.sum += number,
                    Ok(_) => unreachable!("the term is a number"),
                    Err(winward_lang::Error::Limit(limit)) => answer = Answer::unknown(limit),
                    Err(fault) => return Err(fault.into()),
                }
            }
            self.table.add_answer(member.ordinal, answer, selection);
        }
        Ok(())
    }
}

fn answers(group: &Group, wanted: Wanted, options: &Options) -> Result<Vec<Answer>, Error> {
    let positions: Vec<&Position> = group.members.iter().map(|member| &member.position).collect();
    solve::answers(&Question { positions: &positions, wanted }, Access::Keep, options)
}
