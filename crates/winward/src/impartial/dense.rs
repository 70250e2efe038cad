//! Dense tables for games over a few counters.

use winward_core::Budget;
use winward_lang::{Instance, Position};
use winward_solve::impartial::counters::{Counters, GrundyTable, Lattice, OutcomeTable, grundy_values, outcomes};
use winward_structure::impartial::CounterGame;

use super::Values;
use crate::{Error, Limit, Options, Outcome};

/// A game with an exact index of its positions, and something known of each.
pub(crate) struct Dense<T> {
    game: CounterGame,
    lattice: Lattice,
    table: T,
}

impl<T> Dense<T> {
    /// Nothing if the game is not of this family, has more than `most` positions, or does not fit in memory.
    fn new(
        instance: &Instance,
        starts: &[&Position],
        most: u64,
        budget: &Budget,
        fill: fn(&Counters<'_>, &Budget) -> Result<Option<T>, Limit>,
    ) -> Result<Option<Self>, Error> {
        // Marking a position nests once for each counter, and more than these never make a table that fits.
        let is_few = instance.start().state.iter().map(|value| value.size()).sum::<u64>() <= 64;
        let game = is_few.then(|| CounterGame::new(instance, starts, most, budget)).transpose()?.flatten();
        let Some(game) = game else { return Ok(None) };
        let ending = |counters: &[i32]| {
            let holds = |within: &[(i32, i32)]| {
                within.iter().zip(counters).all(|(&(least, most), x)| (least..=most).contains(x))
            };
            game.endings.iter().find(|(within, _)| holds(within)).map(|(_, outcome)| *outcome)
        };
        let filled = lattice(&game, budget).and_then(|lattice| {
            let Some(lattice) = lattice.filter(|lattice| lattice.positions() <= most) else { return Ok(None) };
            let counters =
                Counters::new(&lattice, &game.moves, (!game.endings.is_empty()).then_some(&ending), game.stuck_wins);
            Ok(counters.map(|counters| fill(&counters, budget)).transpose()?.flatten().map(|table| (lattice, table)))
        });
        match filled {
            Err(Limit::Memory) => Ok(None),
            other => Ok(other?.map(|(lattice, table)| Self { game, lattice, table })),
        }
    }

    fn rank(&self, position: &Position) -> Option<u64> {
        self.lattice.rank(&self.game.counters(position))
    }
}

/// What the later counters need to know of the earlier ones is the bounds that those put on them.
fn lattice(game: &CounterGame, budget: &Budget) -> Result<Option<Lattice>, Limit> {
    let widths: Vec<u32> = game.bounds.iter().map(|(_, most)| *most as u32 + 1).collect();
    let all: Vec<i64> = game.bounds.iter().flat_map(|&(least, most)| [least, most]).map(i64::from).collect();
    let step = |counter: usize, memory: &[i64], value: i32| {
        let bounds = if counter == 0 { &all } else { memory };
        let value = i64::from(value);
        let mut later = (bounds[0]..=bounds[1]).contains(&value).then(|| bounds[2..].to_vec())?;
        for difference in &game.differences {
            if difference.greater == counter && difference.lesser > counter {
                let most = &mut later[2 * (difference.lesser - counter) - 1];
                *most = (value + i64::from(difference.by)).min(*most);
            } else if difference.lesser == counter && difference.greater > counter {
                let least = &mut later[2 * (difference.greater - counter - 1)];
                *least = (value - i64::from(difference.by)).max(*least);
            }
        }
        Some(later)
    };
    Lattice::new(&widths, step, budget)
}

impl Dense<OutcomeTable> {
    pub(crate) fn outcomes(
        instance: &Instance,
        starts: &[&Position],
        most: u64,
        budget: &Budget,
    ) -> Result<Option<Self>, Error> {
        Self::new(instance, starts, most, budget, |counters, budget| outcomes(counters, budget).map(Some))
    }

    /// The outcome of a position that can be reached from the starts.
    pub(crate) fn outcome(&self, position: &Position) -> Option<Outcome> {
        self.rank(position).map(|rank| self.table.outcome(rank))
    }
}

pub(super) fn values(
    instance: &Instance,
    starts: &[&Position],
    options: &Options,
) -> Result<Option<Box<dyn Values>>, Error> {
    Ok(Dense::new(instance, starts, 1 << 36, &options.budget, grundy_values)?
        .map(|dense| Box::new(dense) as Box<dyn Values>))
}

impl Values for Dense<GrundyTable> {
    fn engine(&self) -> &'static str {
        "dense table"
    }

    fn value(&mut self, position: &Position) -> Result<u64, Error> {
        Ok(self.table.value(self.rank(position).ok_or(Limit::Horizon)?))
    }
}
