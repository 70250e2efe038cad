//! Many starts in one run.
//!
//! Some methods can fill a table from its ranges alone. Beside them, the starts are listed and sorted into games, and
//! each game's starts are one question for the planner, so that they share the work.

mod groups;

use std::time::Duration;

use winward_answer::plan::{Fate, Method};
use winward_answer::{Answer, Position, Selection, Starts, Table, Wanted};
use winward_core::{Limit, Player};

use self::groups::Group;
use crate::error::Failure;
use crate::planner::{Finding, plan};
use crate::question::Question;
use crate::{Access, Error, Options, saved, solve};

/// About what it takes to evaluate one start and keep it as a position.
const TIME_TO_LIST_A_START: Duration = Duration::from_micros(2);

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

/// The rows are in the order of the starts. A limit is no error once the starts are listed: it leaves rows unknown.
pub fn table(question: &TableQuestion<'_>, options: &Options) -> Result<Table, Error> {
    // Two methods at once must not write to a folder, and only a heap's values can be kept without listing the starts.
    let only = options.method.or(options.save.is_some().then_some(Method::Heap));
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
        table.max_grundy = None;
    }
    Ok(table)
}

fn listed(question: &TableQuestion<'_>, options: &Options) -> Result<Table, Error> {
    let groups = groups::groups(question, &options.budget)?;
    if options.save.is_some() && groups.len() > 1 {
        return Err(saved::refusal("a table over a param, or over lists of several lengths"));
    }
    // One hard game must not use up the time while easy ones wait. So each first gets a share of a quarter of it, and
    // those that need more begin again afterwards.
    let share = options.budget.time_left().filter(|_| groups.len() > 1).map(|left| left / 4 / groups.len() as u32);
    let mut table = Table::default();
    let mut postponed = Vec::new();
    for group in &groups {
        let hurried = share.map(|share| options.within(options.budget.clone().with_time(share)));
        let answers = answers(group, question.wanted, hurried.as_ref().unwrap_or(options))?;
        if hurried.is_some() && answers.limit() == Some(Limit::Time) && options.budget.check().is_ok() {
            postponed.push(group);
        } else {
            add(&mut table, group, answers, question.selection);
        }
    }
    for group in postponed {
        add(&mut table, group, answers(group, question.wanted, options)?, question.selection);
    }
    Ok(table)
}

fn answers(group: &Group, wanted: Wanted, options: &Options) -> Result<Vec<Answer>, Error> {
    let positions: Vec<&Position> = group.members.iter().map(|member| &member.position).collect();
    solve::answers(&Question { positions: &positions, wanted }, Access::Keep, options)
}

fn add(table: &mut Table, group: &Group, answers: Vec<Answer>, selection: &Selection) {
    for (member, answer) in group.members.iter().zip(answers) {
        table.add_answer(member.ordinal, answer, selection);
    }
}
