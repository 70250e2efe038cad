//! Sorts a table's starts into groups that are positions of one game, and so can share a solve.

use std::ops::Range;
use std::sync::Arc;

use rustc_hash::FxHashMap;
use winward_answer::{Answer, Part, Position};
use winward_core::{Budget, Lease, Limit};
use winward_lang::tree::Global;
use winward_lang::{Formula, Instance, Interpreter, Setting, Value, Written};
use winward_structure::symbolic::LargeStart;

use super::TableQuestion;
use crate::Error;

/// No table with more starts than this is ever listed, whatever its condition keeps.
const MOST_STARTS: u64 = 1 << 40;
/// About what a group takes before it has a member, and what a member takes besides its numbers.
const BYTES_FOR_A_GROUP: usize = 1024;
const BYTES_FOR_A_MEMBER: usize = 400 + size_of::<Answer>();

/// Starts with the same params and the same shape.
pub(super) struct Group {
    /// In normal play, unless its rules say otherwise.
    game: Instance,
    pub(super) members: Vec<Member>,
    lease: Lease,
}

pub(super) struct Member {
    /// The start's place in the table.
    pub(super) ordinal: u64,
    /// The position after the question's moves.
    pub(super) position: Position,
    /// The one before them, if there are any.
    start: Option<Box<Part>>,
}

impl Member {
    pub(super) fn start(&self) -> &Part {
        self.start.as_deref().unwrap_or(&self.position.parts()[0])
    }
}

/// Lists the valid starts that the condition keeps, in order.
pub(super) struct Sorter<'a> {
    question: &'a TableQuestion<'a>,
    condition: Option<Formula>,
    budget: &'a Budget,
    unlisted: Range<u64>,
    groups: Vec<Group>,
    /// The groups that have these values of the params that are set.
    by_params: FxHashMap<Vec<Value>, Vec<usize>>,
}

impl<'a> Sorter<'a> {
    pub(super) fn new(question: &'a TableQuestion<'a>, budget: &'a Budget) -> Result<Self, Error> {
        let condition = question.condition(budget)?;
        // A table that cannot fit, or that would take days to list, is refused at once.
        let count = question.starts.count().filter(|&count| count < MOST_STARTS).ok_or(Limit::Size)?;
        if condition.is_none() && count / 8 >= budget.memory_left() as u64 {
            return Err(Limit::Memory.into());
        }
        let unlisted = 0..count;
        Ok(Self { question, condition, budget, unlisted, groups: Vec::new(), by_params: FxHashMap::default() })
    }

    /// The ordinals that were not looked at yet.
    pub(super) fn unlisted(&self) -> &Range<u64> {
        &self.unlisted
    }

    /// The groups of the next `most` starts that are kept.
    pub(super) fn next_groups(&mut self, mut most: usize) -> Result<Vec<Group>, Error> {
        let starts = self.question.starts;
        while most > 0
            && let Some(ordinal) = self.unlisted.next()
        {
            self.budget.check()?;
            let kept =
                if starts.is_wide() { self.wide_start(ordinal) } else { self.plain_start(starts.settings(ordinal)) };
            if let Some((group, start)) = kept? {
                self.add(group, ordinal, start)?;
                most -= 1;
            }
        }
        self.by_params.clear();
        Ok(self.groups.drain(..).filter(|group| !group.members.is_empty()).collect())
    }

    fn new_group(&mut self, game: Instance) -> Result<usize, Limit> {
        self.groups.push(Group { game, members: Vec::new(), lease: self.budget.lease(BYTES_FOR_A_GROUP)? });
        Ok(self.groups.len() - 1)
    }

    /// The group and the start that `settings` give. The params are evaluated only once for each group.
    fn evaluate(&mut self, settings: &[Setting]) -> Result<(usize, winward_lang::Position), Error> {
        let rules = self.question.starts.rules();
        let is_param = |setting: &&Setting| matches!(rules.settable(&setting.name), Ok(Global::Constant(_)));
        let params: Vec<Value> = settings.iter().filter(is_param).map(|setting| setting.value.clone()).collect();
        for &group in self.by_params.get(&params).into_iter().flatten().rev() {
            if let Some(start) = self.groups[group].game.start_for(settings, self.budget)? {
                return Ok((group, start));
            }
        }
        let game = Instance::unvalidated(Arc::clone(rules), settings, false, self.budget)?;
        let start = game.start().clone();
        let group = self.new_group(game)?;
        self.by_params.entry(params).or_default().push(group);
        Ok((group, start))
    }

    /// The start with its group, if it is valid and meets the condition.
    fn plain_start(&mut self, settings: Vec<Setting>) -> Result<Option<(usize, Part)>, Error> {
        let (group, mut start) = self.evaluate(&settings)?;
        start.mover = self.question.turn;
        let game = &self.groups[group].game;
        let interpreter = Interpreter::new(game, self.budget);
        if !interpreter.is_valid(&start)? {
            return Ok(None);
        }
        if let Some(condition) = &self.condition
            && interpreter.evaluate(condition, &start)? != Value::Bool(true)
        {
            return Ok(None);
        }
        Ok(Some((group, game.with_start(start).into())))
    }

    /// The same in a table that goes beyond 64 bits, though this start may not.
    fn wide_start(&mut self, ordinal: u64) -> Result<Option<(usize, Part)>, Error> {
        let exact = self.question.starts.exact_settings(ordinal);
        let narrowed =
            exact.iter().map(|(name, value)| Some(Setting { name: (*name).to_owned(), value: value.narrowed()? }));
        if let Some(settings) = narrowed.collect() {
            return self.plain_start(settings);
        }
        let written =
            exact.iter().map(|(name, value)| Ok((*name, Written::parse(name, &value.to_string(), self.budget)?)));
        let written: Vec<_> = written.collect::<Result<_, Error>>()?;
        let start =
            LargeStart::unvalidated(self.question.starts.rules(), &written, false, self.budget)?.ok_or(Limit::Size)?;
        if !start.is_valid(self.budget)? {
            return Ok(None);
        }
        if let Some(condition) = &self.condition
            && !start.meets(&condition.expr, self.question.turn, self.budget)?
        {
            return Ok(None);
        }
        let start = Part::from(start);
        let group = match self.groups.iter().rposition(|group| group.game.is_same_game(start.game())) {
            Some(known) => known,
            None => self.new_group(start.game().clone())?,
        };
        Ok(Some((group, Part::from(self.groups[group].game.clone()).at_wide(start.widened()))))
    }

    /// Adds `start` to its group, unless the question's moves cannot be played from it.
    fn add(&mut self, group: usize, ordinal: u64, start: Part) -> Result<(), Error> {
        let bytes = BYTES_FOR_A_MEMBER + 24 * start.size() as usize;
        let mut position = Position::new(vec![start], self.question.turn, self.question.misere);
        let start = (!self.question.after.is_empty()).then(|| Box::new(position.parts()[0].clone()));
        for spelt in self.question.after {
            let Some(next) = position.play(&position.read_move(spelt, self.budget)?, self.budget)? else {
                return Ok(());
            };
            position = next;
        }
        let Group { members, lease, .. } = &mut self.groups[group];
        lease.resize(lease.bytes() + bytes)?;
        members.push(Member { ordinal, position, start });
        Ok(())
    }
}
