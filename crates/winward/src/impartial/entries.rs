//! Values of a list whose entries are independent games.

use winward_core::Budget;
use winward_lang::{Instance, Move, Position};
use winward_structure::impartial::Entries;

use super::{MOST_LISTED, Values, moves_to};
use crate::{Basis, Error, Options};

struct Sum {
    entries: Entries,
    /// Of the game on one entry.
    values: Box<dyn Values>,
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
    let Some(independent) = Entries::new(instance, &options.budget)? else { return Ok(None) };
    let starts: std::collections::BTreeSet<Position> = starts.iter().flat_map(|start| entries(start)).collect();
    let any_method = Options { method: None, ..options.clone() };
    let mut values = super::values(&independent.game, &starts.iter().collect::<Vec<_>>(), &any_method)?;
    // Where an entry has no value, the search of the whole list shows why in the user's own terms.
    match starts.iter().rev().try_for_each(|start| values.value(start).map(drop)) {
        Err(Error::Input(_)) => Ok(None),
        other => other.map(|()| {
            Some(Box::new(Sum { entries: independent.clone(), values, budget: options.budget.clone() })
                as Box<dyn Values>)
        }),
    }
}

impl Values for Sum {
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
        let entries = entries(position);
        let values = entries.iter().map(|entry| self.values.value(entry)).collect::<Result<Vec<_>, _>>()?;
        let change = values.iter().fold(value, |sum, own| sum ^ own);
        let mut moves = Vec::new();
        // An entry can reach every value below its own, so one move is found without trying the others.
        let enough = values.iter().position(|own| most == 1 && own ^ change < *own);
        for index in enough.map_or(0..entries.len(), |index| index..index + 1) {
            let wanted = values[index] ^ change;
            let on_one = moves_to(&mut *self.values, &self.entries.game, &entries[index], wanted, most, &self.budget)?;
            moves.extend(on_one.into_iter().map(|chosen| self.entries.on_entry(chosen, index)));
        }
        moves.sort();
        moves.truncate(most);
        Ok(Some(moves))
    }
}
