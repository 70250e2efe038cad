//! A list whose entries are independent games. Its value is the exclusive or of theirs, and those are one more question
//! for the planner, about the game on one entry.

use winward_answer::plan::{Method, Obstacle};
use winward_answer::{Chosen, Engine, Evidence, Nimber, Part};
use winward_core::{Budget, Player};
use winward_structure::impartial::Entries as Fact;
use winward_structure::symbolic::{Wide, WideMove, WidePosition};

use super::{Run, Technique};
use crate::error::Attempt;
use crate::question::Summands;
use crate::race::Lane;
use crate::values::{HowMany, MOST_LISTED, Values, moves_to};
use crate::{Error, solve};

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
        run.turn.supersede(Lane::Theorem)?;

        let numbers: std::collections::BTreeSet<Wide> =
            summands.parts.iter().flat_map(|part| numbers_of(part)).collect();
        let entries: Vec<Part> = numbers.into_iter().map(|number| entry_game(fact, number)).collect();
        if entries.is_empty() {
            return Err(Obstacle::OtherFamily.into());
        }
        let alone = Summands { parts: entries.iter().collect(), game: &fact.game, moves: summands.moves };
        match solve::values(&alone, &run.options.aside()) {
            // Where an entry has no value, the search of the whole list shows why in the user's own terms.
            Err(Error::Input(_)) => Err(Obstacle::NoGrundyValues.into()),
            values => Ok(Box::new(EntrySum { fact, values: values?, budget: run.budget().clone() })),
        }
    }
}

fn numbers_of(list: &Part) -> Vec<Wide> {
    list.widened().state[0].leaves().into_iter().map(Wide::Int).collect()
}

fn entry_game(fact: &Fact, number: Wide) -> Part {
    Part::from(fact.game.clone()).at_wide(WidePosition { state: vec![number], mover: Player::First })
}

/// Each entry of `list` as a game of its own.
pub(crate) fn entries_of(fact: &Fact, list: &Part) -> Vec<Part> {
    numbers_of(list).into_iter().map(|number| entry_game(fact, number)).collect()
}

struct EntrySum<'a> {
    fact: &'a Fact,
    /// Of the game on one entry.
    values: Box<dyn Values + 'a>,
    budget: Budget,
}

impl Values for EntrySum<'_> {
    fn value(&mut self, part: &Part) -> Result<Nimber, Error> {
        entries_of(self.fact, part).iter().try_fold(Nimber::ZERO, |total, entry| Ok(total ^ self.values.value(entry)?))
    }

    /// If any entry needed more than a search, the largest did.
    fn evidence(&self, part: &Part) -> Evidence {
        let largest = numbers_of(part).into_iter().max().unwrap_or(Wide::Int(0.into()));
        let own = self.values.evidence(&entry_game(self.fact, largest));
        Evidence { ground: own.ground.of_a_sum(), engine: Engine::Entries, ..own }
    }

    fn shortcut(&mut self, part: &Part, target: &Nimber, how_many: HowMany) -> Result<Option<Vec<Chosen>>, Error> {
        let entries = entries_of(self.fact, part);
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
