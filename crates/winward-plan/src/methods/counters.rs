//! A table with a place for each position of a game over a few counters.
//!
//! The positions are ranked exactly, so the table holds no keys: an outcome takes a bit, and a Grundy value a byte or
//! more. Its cost is known before it is begun, and does not depend on which positions can be reached.
//!
//! The table of a game for points asks nothing of the moves, and grows as positions are met.

use std::time::Duration;

use winward_answer::plan::{Method, Obstacle};
use winward_answer::{Answer, Engine, Evidence, Ground, Nimber, Part, Worth};
use winward_core::{Budget, Limit};
use winward_solve::impartial::counters::{self, GrundyTable, Lattice};
use winward_structure::impartial::CounterGame;

use super::{Run, Technique, points};
use crate::Error;
use crate::error::{Attempt, require};
use crate::question::{Question, Summands};
use crate::race::Lane;
use crate::reading::Reader;
use crate::values::Values;

/// Marking a position nests once for each counter, and more than these never make a table that fits.
const LARGEST_STATE: u64 = 64;
/// At one bit each, these are 8 GB.
const MOST_POSITIONS: u64 = 1 << 36;

/// What filling a table takes on one core, to within a few times.
#[derive(Clone, Copy)]
struct Cost {
    for_a_position: f64,
    for_a_move: f64,
}

/// In nanoseconds. Only the lost positions are followed back along the moves, and they are few.
const OF_OUTCOMES: Cost = Cost { for_a_position: 2.0, for_a_move: 0.01 };
const OF_VALUES: Cost = Cost { for_a_position: 5.0, for_a_move: 0.5 };
/// Against a table's finishing before a search for the margin, where the numbers are more than a few.
const ODDS_FOR_MORE_NUMBERS: u32 = 6;

pub(super) struct Counters;

impl Technique for Counters {
    fn name(&self) -> Method {
        Method::Counters
    }

    fn lane(&self) -> Lane {
        Lane::Engines
    }

    fn solve(&self, question: &Question<'_>, run: &Run<'_>) -> Attempt<Vec<Answer>> {
        question.needs_only_outcomes()?;
        let fill = |game: &counters::Counters<'_>, budget: &Budget| counters::outcomes(game, budget).map(Some);
        let dense = DenseTable::new(&question.singles()?, OF_OUTCOMES, fill, run)?;
        let mut reader = Reader {
            worth_of: &mut |part| Ok(dense.rank(part).map(|rank| Worth::from(dense.table.outcome(rank)))),
            limit: None,
            evidence: evidence(),
            budget: &run.budget().or_grace(),
        };
        Ok(reader.answers(question)?)
    }

    fn solve_for_points(&self, question: &Question<'_>, run: &Run<'_>) -> Attempt<Vec<Answer>> {
        require(question.size() <= points::MOST_NUMBERS || run.is_forced(), Obstacle::TooLarge)?;
        if question.size() <= points::FEW_NUMBERS {
            run.turn.commit()?;
        } else {
            run.turn.gamble(ODDS_FOR_MORE_NUMBERS)?;
        }
        Ok(points::answers(question, Engine::DenseTable, &run.options)?)
    }

    fn values<'a>(&self, summands: &Summands<'a, '_>, run: &Run<'_>) -> Attempt<Box<dyn Values + 'a>> {
        Ok(Box::new(DenseTable::new(summands, OF_VALUES, counters::grundy_values, run)?))
    }
}

fn evidence() -> Evidence {
    Evidence::new(Ground::Search, Engine::DenseTable)
}

/// A game with an exact index of its positions, and something known of each.
struct DenseTable<T> {
    game: CounterGame,
    lattice: Lattice,
    table: T,
}

impl<T> DenseTable<T> {
    /// `fill` gives nothing if the game has no values of its kind.
    fn new(
        summands: &Summands<'_, '_>,
        cost: Cost,
        fill: fn(&counters::Counters<'_>, &Budget) -> Result<Option<T>, Limit>,
        run: &Run<'_>,
    ) -> Attempt<Self> {
        let budget = run.budget();
        require(summands.parts[0].size() <= LARGEST_STATE, Obstacle::TooLarge)?;
        let game = CounterGame::new(summands.game, &summands.starts()?, MOST_POSITIONS, budget)?;
        let game = game.ok_or(Obstacle::OtherFamily)?;
        let lattice = lattice(&game, budget)?.filter(|lattice| lattice.positions() <= MOST_POSITIONS);
        let lattice = lattice.ok_or(Obstacle::TooLarge)?;
        let ending = |counters: &[i32]| {
            let holds = |within: &[(i32, i32)]| {
                within.iter().zip(counters).all(|(&(least, most), counter)| (least..=most).contains(counter))
            };
            game.endings.iter().find(|(within, _)| holds(within)).map(|(_, outcome)| *outcome)
        };
        let ending = (!game.endings.is_empty()).then_some(&ending as counters::Ending<'_>);
        let counters =
            counters::Counters::new(&lattice, &game.moves, ending, game.stuck_wins).ok_or(Obstacle::TooLarge)?;

        let nanoseconds =
            lattice.positions() as f64 * (cost.for_a_position + cost.for_a_move * game.moves.len() as f64);
        run.turn.commit()?;
        run.turn.expect(Duration::from_nanos(nanoseconds as u64))?;
        let table = fill(&counters, budget)?.ok_or(Obstacle::NoGrundyValues)?;
        Ok(Self { game, lattice, table })
    }

    /// The place of a position that can be reached from the starts.
    fn rank(&self, part: &Part) -> Option<u64> {
        self.lattice.rank(&self.game.counters(part.game().start()))
    }
}

/// The valid positions, as an automaton over the counters. What the later counters need to know of the earlier ones is
/// the bounds that those put on them: a least and a greatest value for each, end to end.
fn lattice(game: &CounterGame, budget: &Budget) -> Result<Option<Lattice>, Limit> {
    let widths: Vec<u32> = game.bounds.iter().map(|(_, most)| *most as u32 + 1).collect();
    let all_bounds: Vec<i64> = game.bounds.iter().flat_map(|&(least, most)| [least, most]).map(i64::from).collect();
    let step = |counter: usize, bounds: &[i64], value: i32| {
        let bounds = if counter == 0 { &all_bounds } else { bounds };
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

impl Values for DenseTable<GrundyTable> {
    fn value(&mut self, part: &Part) -> Result<Nimber, Error> {
        Ok(self.table.value(self.rank(part).ok_or(Limit::Horizon)?).into())
    }

    fn evidence(&self, _: &Part) -> Evidence {
        evidence()
    }
}
