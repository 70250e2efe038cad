//! The premises of stealing by a spare move.

use std::ops::ControlFlow;
use std::sync::PoisonError;

use rustc_hash::FxHashSet;
use winward_core::{Budget, Outcome};
use winward_lang::tree::Winner;
use winward_lang::{Error, Instance, Interpreter, Move, Position, Value};

use crate::cells::CellGame;
use crate::facts::Facts;
use crate::impartial::CounterGame;
use crate::{facts, play_surely_ends};

/// Whether the game is impartial and never splits, the turn always passes, and all play from the start ends with a winner.
pub fn is_decisive(instance: &Instance, budget: &Budget) -> Result<bool, Error> {
    let rules = instance.rules();
    let is_regular = facts::read(instance, 0, budget, |form, _| {
        let mut winners = form.endings.iter().map(|ending| ending.winner).chain([form.when_stuck]);
        let passes_turn = form.families.iter().all(|family| family.again.is_false());
        let has_draws = winners.any(|winner| winner == Winner::Nobody);
        (rules.is_impartial() && !rules.has_split() && passes_turn && !has_draws).then_some(())
    })?;
    let starts = [instance.start()];
    Ok(is_regular.is_some()
        && (play_surely_ends(instance, budget)?
            || CellGame::new(instance, &starts, budget)?.is_some_and(|game| game.play_ends())
            || CounterGame::new(instance, &starts, u64::MAX, budget)?.is_some()))
}

/// The move that changes the start least, if [`is_spare_in_a_decisive_game`] holds of it.
pub fn spare_move(instance: &Instance, budget: &Budget) -> Result<Option<Move>, Error> {
    // Running out of memory, or into an error of the rules, is left for a search to report.
    let options = SpareMoves::new(instance, &budget.clone().with_memory(budget.memory_left() / 2));
    budget.check()?;
    let Some((chosen, options)) = options.ok().and_then(|options| Some((options.smallest.clone()?, options))) else {
        return Ok(None);
    };
    let holds = holds_given(instance, &chosen, budget, || Ok(options.is_spare(&chosen).unwrap_or(false)))?;
    budget.check()?;
    Ok(holds.then_some(chosen))
}

/// Whether `chosen` is spare and the game is decisive. Then the player to move wins.
pub fn is_spare_in_a_decisive_game(instance: &Instance, chosen: &Move, budget: &Budget) -> Result<bool, Error> {
    holds_given(instance, chosen, budget, || SpareMoves::new(instance, budget)?.is_spare(chosen))
}

/// The same, given the test for being spare. That lists the options twice, so the last success is remembered.
fn holds_given(
    instance: &Instance,
    chosen: &Move,
    budget: &Budget,
    is_spare: impl FnOnce() -> Result<bool, Error>,
) -> Result<bool, Error> {
    let last_success = || Facts::of(instance).spare_move.lock().unwrap_or_else(PoisonError::into_inner);
    let asked = Some((chosen.clone(), instance.start().clone(), instance.is_misere()));
    if *last_success() == asked {
        return Ok(true);
    }
    let holds = is_spare()? && is_decisive(instance, budget)?;
    if holds {
        *last_success() = asked;
    }
    Ok(holds)
}

/// The options of a game's start.
struct SpareMoves<'a> {
    interpreter: Interpreter<'a>,
    options: FxHashSet<Vec<i64>>,
    /// The move that changes the start least, which is the likeliest to be spare.
    smallest: Option<Move>,
}

fn numbers(position: &Position) -> Vec<i64> {
    position.state.iter().flat_map(Value::leaves).collect()
}

impl<'a> SpareMoves<'a> {
    /// Lists the options, of which a finished game has none.
    fn new(instance: &'a Instance, budget: &Budget) -> Result<Self, Error> {
        let interpreter = Interpreter::new(instance, budget);
        let start = numbers(instance.start());
        let mut options = FxHashSet::default();
        let mut smallest = None::<(u128, Vec<i64>, Move)>;
        let mut lease = budget.lease(0)?;
        let mut room = Ok(());
        if interpreter.written_ending(instance.start())?.is_none() {
            interpreter.each_move(instance.start(), |next| {
                let option = numbers(&next.position);
                let change = option.iter().zip(&start).map(|(new, old)| u128::from(new.abs_diff(*old))).sum();
                // Ties go by the position, since the order of the moves is a matter of spelling.
                if smallest.as_ref().is_none_or(|(least, earlier, _)| (change, &option) < (*least, earlier)) {
                    smallest = Some((change, option.clone(), next.chosen));
                }
                room = lease.resize(lease.bytes() + 8 * option.len() + 64);
                options.insert(option);
                if room.is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
            })?;
        }
        room?;
        Ok(Self { interpreter, options, smallest: smallest.map(|(.., chosen)| chosen) })
    }

    /// Whether `chosen` leads to a lost or unfinished position, every option of which is an option now. If it does not
    /// win, the reply that beats it is a winning first move.
    fn is_spare(&self, chosen: &Move) -> Result<bool, Error> {
        let next =
            self.interpreter.play(self.interpreter.instance().start(), chosen)?.filter(|_| !self.options.is_empty());
        let Some(next) = next.map(|next| next.position) else { return Ok(false) };
        if let Some(ending) = self.interpreter.ending(&next)? {
            return Ok(ending == Outcome::Lose);
        }
        let mut is_spare = true;
        self.interpreter.each_move(&next, |reply| {
            is_spare = self.options.contains(&numbers(&reply.position));
            if is_spare { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        })?;
        Ok(is_spare)
    }
}
