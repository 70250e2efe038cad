//! A list whose entries are independent games. Its value is the exclusive or of theirs, and those are one more question
//! for the planner, about the game on one entry.

mod summary;

use std::collections::BTreeSet;

use winward_answer::plan::{Method, Obstacle};
use winward_answer::{Chosen, Engine, Evidence, Nimber, Part, Table};
use winward_core::{Budget, Player};
use winward_structure::impartial::Entries as Fact;
use winward_structure::symbolic::{Wide, WideMove, WidePosition};

use super::{Run, Technique};
use crate::error::Attempt;
use crate::question::Summands;
use crate::race::Lane;
use crate::values::{HowMany, MOST_LISTED, Values, moves_to};
use crate::{Error, TableQuestion, solve};

/// An entry as a game of its own, with its state and its value.
const BYTES_FOR_AN_ENTRY: usize = size_of::<Part>() + 96;

pub(super) struct Entries;

impl Technique for Entries {
    fn name(&self) -> Method {
        Method::Entries
    }

    fn lane(&self) -> Lane {
        Lane::Engines
    }

    fn values<'a>(&self, summands: &Summands<'a, '_>, run: &Run<'_>) -> Attempt<Box<dyn Values + 'a>> {
        let fact = Fact::new(summands.game, run.budget())?.ok_or(Obstacle::OtherFamily)?;
        // Whatever they could do for the list, they are about to be asked for one entry.
        run.turn.supersede(Lane::Search)?;
        run.turn.supersede(Lane::Parts)?;
        run.turn.supersede(Lane::Theorem)?;

        let mut numbers = BTreeSet::new();
        let mut lease = run.budget().lease(0)?;
        for (number, step) in summands.parts.iter().flat_map(|part| numbers_of(part)).zip(0..) {
            run.budget().check_at(step)?;
            if numbers.insert(number) {
                lease.resize(numbers.len() * BYTES_FOR_AN_ENTRY)?;
            }
        }
        let entries: Vec<Part> = numbers.into_iter().map(|number| entry_game(fact, number)).collect();
        if entries.is_empty() {
            return Err(Obstacle::OtherFamily.into());
        }
        let alone = Summands { parts: entries.iter().collect(), game: &fact.game, moves: summands.moves };
        match solve::values(&alone, &run.options.aside()) {
            // Where an entry has no value, the search of the whole list shows why in the user's own terms.
            Err(Error::Input(_)) => Err(Obstacle::NoGrundyValues.into()),
            values => Ok(Box::new(EntrySum { fact, values: values?, entries_valued: 0, budget: run.budget().clone() })),
        }
    }

    fn tabulate(&self, question: &TableQuestion<'_>, run: &Run<'_>) -> Attempt<Table> {
        summary::by_classes(question, run)
    }
}

/// They are made one at a time, since the list may be long.
fn numbers_of(list: &Part) -> Box<dyn Iterator<Item = Wide> + '_> {
    match list.plain().and_then(|game| game.start().state[0].as_list()) {
        Some(numbers) => Box::new(numbers.iter().map(|number| Wide::from(&number))),
        None => Box::new(list.widened().state[0].leaves().into_iter().map(Wide::Int)),
    }
}

fn entry_game(fact: &Fact, number: Wide) -> Part {
    Part::from(fact.game.clone()).at_wide(WidePosition { state: vec![number], mover: Player::First })
}

/// Each entry of `list` as a game of its own.
pub(crate) fn entries_of<'a>(fact: &'a Fact, list: &'a Part) -> impl Iterator<Item = Part> + 'a {
    numbers_of(list).map(|number| entry_game(fact, number))
}

struct EntrySum<'a> {
    fact: &'a Fact,
    /// Of the game on one entry.
    values: Box<dyn Values + 'a>,
    entries_valued: u64,
    budget: Budget,
}

impl Values for EntrySum<'_> {
    fn value(&mut self, part: &Part) -> Result<Nimber, Error> {
        let mut total = Nimber::ZERO;
        for entry in entries_of(self.fact, part) {
            self.entries_valued += 1;
            self.budget.check_at(self.entries_valued)?;
            total ^= self.values.value(&entry)?;
        }
        Ok(total)
    }

    /// If any entry needed more than a search, the largest did.
    fn evidence(&self, part: &Part) -> Evidence {
        let largest = numbers_of(part).max().unwrap_or(Wide::Int(0.into()));
        let own = self.values.evidence(&entry_game(self.fact, largest));
        Evidence { ground: own.ground.of_a_sum(), engine: Engine::Entries, ..own }
    }

    fn shortcut(&mut self, part: &Part, target: &Nimber, how_many: HowMany) -> Result<Option<Vec<Chosen>>, Error> {
        let _lease = self.budget.lease(part.size() as usize * BYTES_FOR_AN_ENTRY)?;
        let entries: Vec<Part> = entries_of(self.fact, part).collect();
        // An entry has about as many moves as it is large.
        let all_moves = entries.iter().map(Part::largest_number).fold(0, u64::saturating_add);
        if how_many == HowMany::All && all_moves <= MOST_LISTED / 4 {
            return Ok(None);
        }
        let values = entries.iter().map(|entry| self.values.value(entry)).collect::<Result<Vec<_>, _>>()?;
        let change = values.iter().fold(target.clone(), |change, value| change ^ value);
        // An entry can reach every value below its own, so one move is found without trying the others.
        let lowered = values.iter().position(|value| how_many == HowMany::One && value ^ &change < *value);
        let mut moves: Vec<WideMove> = Vec::new();
        for index in lowered.map_or(0..entries.len(), |index| index..index + 1) {
            let on_one =
                moves_to(&mut *self.values, &entries[index], &(&values[index] ^ &change), how_many, &self.budget)?;
            moves.extend(on_one.iter().map(|chosen| self.fact.on_entry(chosen.widened(), index)));
        }
        moves.sort();
        if how_many == HowMany::One {
            moves.truncate(1);
        }
        Ok(Some(moves.into_iter().map(Chosen::from).collect()))
    }
}
