//! Values of a list whose entries are independent games.

use winward_core::Budget;
use winward_lang::{Instance, Move, Position};
use winward_structure::impartial::entry_game;

use super::{MOST_LISTED, Values, moves_to};
use crate::{Basis, Error, Options};

struct Entries {
    game: Instance,
    values: Box<dyn Values>,
    /// For each rule, the place of the choice that picks the entry.
    places: Vec<usize>,
    budget: Budget,
}

fn entries(position: &Position) -> Vec<Position> {
    position.state[0]
        .leaves()
        .into_iter()
        .map(|entry| Position { state: vec![entry.into()], mover: position.mover })
        .collect()
}

pub(super) fn values(
    instance: &Instance,
    starts: &[&Position],
    options: &Options,
) -> Result<Option<Box<dyn Values>>, Error> {
    let Some((game, places)) = entry_game(instance) else { return Ok(None) };
    let starts: std::collections::BTreeSet<Position> = starts.iter().flat_map(|start| entries(start)).collect();
    let mut values = super::values(&game, &starts.iter().collect::<Vec<_>>(), options)?;
    // Where an entry has no value, the search of the whole list shows why in the user's own terms.
    match starts.iter().rev().try_for_each(|start| values.value(start).map(drop)) {
        Err(Error::Input(_)) => Ok(None),
        other => other.map(|()| {
            Some(Box::new(Entries { game, values, places, budget: options.budget.clone() }) as Box<dyn Values>)
        }),
    }
}

impl Values for Entries {
    fn engine(&self) -> &'static str {
        "independent entries"
    }

    fn value(&mut self, position: &Position) -> Result<u64, Error> {
        entries(position).iter().try_fold(0, |sum, entry| Ok(sum ^ self.values.value(entry)?))
    }

    fn basis(&self, position: &Position) -> Basis {
        entries(position).iter().max().map_or(Basis::Search, |largest| self.values.basis(largest))
    }

    fn moves_by_shortcut(&mut self, position: &Position, value: u64, most: usize) -> Result<Option<Vec<Move>>, Error> {
        if most > 1
            && position.state[0].leaves().iter().fold(0, |sum: u64, entry| sum.saturating_add(entry.unsigned_abs()))
                <= MOST_LISTED / 4
        {
            return Ok(None);
        }
        let (change, mut moves) = (self.value(position)? ^ value, Vec::new());
        let entries = entries(position);
        let values = entries.iter().map(|entry| self.values.value(entry)).collect::<Result<Vec<_>, _>>()?;
        // An entry can reach every value below its own, so one move is found without trying the others.
        let enough = values.iter().position(|own| most == 1 && own ^ change < *own);
        for index in enough.map_or(0..entries.len(), |index| index..index + 1) {
            let (entry, own) = (&entries[index], values[index]);
            for mut chosen in moves_to(&mut *self.values, &self.game, entry, own ^ change, most, &self.budget)? {
                chosen.choices.insert(self.places[chosen.rule], (index as i64).into());
                moves.push(chosen);
            }
        }
        moves.sort();
        moves.truncate(most);
        Ok(Some(moves))
    }
}
