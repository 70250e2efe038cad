//! The summary of a table over lists of independent entries, from the Grundy values of single entries.

use std::ops::RangeInclusive;
use std::time::Duration;

use num_traits::ToPrimitive;
use winward_answer::plan::{Obstacle, Want};
use winward_answer::{Depth, Engine, MOST_GRUNDY_CLASSES, MovesWanted, Part, Table};
use winward_core::Limit;
use winward_lang::{Instance, Interpreter};
use winward_structure::impartial::Entries as Fact;
use winward_structure::symbolic::Wide;

use super::{BYTES_FOR_AN_ENTRY, entry_game};
use crate::error::{Attempt, Failure, require};
use crate::methods::Run;
use crate::methods::heap::Heaps;
use crate::question::Summands;
use crate::table::chains::{self, Link};
use crate::table::classes::{self, ClassSums};
use crate::table::polynomial::Reading;
use crate::{Error, TableQuestion, solve};

/// The most sizes of an entry whose values are asked for one by one.
const MOST_SIZES: u64 = 1 << 24;
/// About what it takes to find the value of one size, if that is easy; and to extend a chain by it, for each class.
const TIME_FOR_A_SIZE: Duration = Duration::from_nanos(500);
const TIME_FOR_A_CLASS: Duration = Duration::from_nanos(2);

pub(super) fn by_classes(question: &TableQuestion<'_>, run: &Run<'_>) -> Attempt<Table> {
    let TableQuestion { starts, selection, wanted, .. } = *question;
    let budget = run.budget();
    let list = &starts.rules().states[0].name;
    let is_a_count = selection.summary && wanted.depth == Depth::Outcome && question.after.is_empty();
    let varies_the_list = starts.names() == [list] && !starts.is_wide() && !starts.has_graphs();
    require(is_a_count && varies_the_list, Obstacle::CannotGive(Want::WholeRanges))?;
    let game = Instance::unvalidated(starts.rules().clone(), &starts.settings(0), question.misere, budget)?;
    require(!game.is_misere(), Obstacle::NoGrundyValues)?;
    let fact = Fact::new(&game, budget)?.ok_or(Obstacle::OtherFamily)?;

    let reading = Reading { game: &game, budget };
    let term = reading.term(question)?;
    let ranges =
        starts.template(list).map(|template| template.bounds()).filter(|ranges| ranges.len() == reading.count());
    let condition = question.condition(budget)?;
    let chains = ranges.and_then(|ranges| chains::chains(&reading, &ranges, condition.as_ref().map(|own| &own.expr)));
    let chains = chains.ok_or(Obstacle::CannotGive(Want::WholeRanges))?;

    let values = match EntryValues::new(fact, &chains, run) {
        // The listing of the starts shows why an entry has no value, in the user's own terms.
        Err(Failure::Error(Error::Input(_))) => return Err(Obstacle::NoGrundyValues.into()),
        values => values?,
    };
    let summary = classes::summary(question, reading.count(), term.as_ref(), |exponents| {
        let factors = chains.iter().map(|chain| values.class_sums(chain, exponents, run));
        ClassSums::product(&factors.collect::<Result<Vec<_>, _>>()?, budget)
    });
    match summary {
        Err(Limit::Size) => Err(Obstacle::TooLarge.into()),
        summary => Ok(Table { engine: Some(Engine::Entries), ..summary? }),
    }
}

/// The Grundy values of all the sizes that an entry has in a table.
enum EntryValues {
    /// They may have a period, and so reach any size.
    Heaps(Box<Heaps>),
    /// Each valid size, in order, with its value.
    Listed(Vec<(i64, u64)>),
}

impl EntryValues {
    fn new(fact: &Fact, chains: &[Vec<Link>], run: &Run<'_>) -> Attempt<Self> {
        let mut ranges: Vec<_> = chains.iter().flatten().map(|link| link.sizes.clone()).collect();
        ranges.retain(|sizes| !sizes.is_empty());
        let least = ranges.iter().map(|sizes| *sizes.start()).min().unwrap_or(0);
        let most = ranges.iter().map(|sizes| *sizes.end()).max().unwrap_or(0);
        if least >= 0
            && chains.iter().all(|chain| chain.len() == 1)
            && let Some(mut heaps) = Heaps::new(&fact.game, Some(most as u64), run.budget())?
            && heaps.has_every_size
            && heaps.table().is_some()
        {
            heaps.at(most as u64)?;
            return Ok(Self::Heaps(Box::new(heaps)));
        }
        require(most.abs_diff(least) < MOST_SIZES, Obstacle::TooLarge)?;
        run.turn.expect(TIME_FOR_A_SIZE * most.abs_diff(least) as u32)?;
        Self::listed(fact, least..=most, run)
    }

    fn listed(fact: &Fact, sizes: RangeInclusive<i64>, run: &Run<'_>) -> Attempt<Self> {
        let budget = run.budget();
        let _lease = budget.lease(sizes.clone().count() * BYTES_FOR_AN_ENTRY)?;
        let interpreter = Interpreter::new(&fact.game, budget);
        let mut entries: Vec<(i64, Part)> = Vec::new();
        for (size, step) in sizes.zip(0..) {
            budget.check_at(step)?;
            let entry = entry_game(fact, Wide::Int(size.into()));
            if interpreter.is_valid(entry.game().start())? {
                entries.push((size, entry));
            }
        }
        if entries.is_empty() {
            return Ok(Self::Listed(Vec::new()));
        }
        let parts = entries.iter().map(|(_, entry)| entry).collect();
        let alone = Summands { parts, game: &fact.game, moves: MovesWanted::Nothing };
        let mut values = solve::values(&alone, &run.options.aside())?;
        let mut listed = Vec::new();
        for ((size, entry), step) in entries.iter().zip(0..) {
            budget.check_at(step)?;
            let value = values.value(entry)?.to_u64().filter(|&value| value < MOST_GRUNDY_CLASSES as u64);
            listed.push((*size, value.ok_or(Obstacle::TooLarge)?));
        }
        Ok(Self::Listed(listed))
    }

    fn class_sums(&self, chain: &[Link], exponents: &[u32], run: &Run<'_>) -> Result<ClassSums, Limit> {
        let Link { entry, sizes, .. } = &chain[0];
        let mut sums = ClassSums::default();
        match self {
            Self::Heaps(_) if sizes.is_empty() => {}
            Self::Heaps(heaps) => {
                sums = heaps.class_sums(*sizes.start() as u64..=*sizes.end() as u64, exponents[*entry])
            }
            Self::Listed(heaps) if chain.len() == 1 => {
                let within = heaps.iter().filter(|(size, _)| sizes.contains(size));
                within.for_each(|&(size, value)| sums.add_power(value, size, exponents[*entry]));
            }
            Self::Listed(heaps) => {
                let width = heaps.iter().map(|&(_, value)| value as usize + 1).max().unwrap_or(1).next_power_of_two();
                run.turn.expect(TIME_FOR_A_CLASS.mul_f64(heaps.len() as f64 * (width * chain.len()) as f64))?;
                sums = chains::class_sums(chain, exponents, heaps, width, run.budget())?;
            }
        }
        run.budget().check().map(|()| sums)
    }
}
