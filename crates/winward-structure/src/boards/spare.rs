//! The premises of stealing by a spare move.

use std::ops::ControlFlow;
use std::sync::{MutexGuard, PoisonError};

use rustc_hash::FxHashSet;
use winward_core::{Budget, Outcome};
use winward_lang::tree::Winner;
use winward_lang::{Error, Instance, Interpreter, Move, Position, Value};

use crate::cells::CellGame;
use crate::facts::Facts;
use crate::impartial::CounterGame;
use crate::{facts, play_surely_ends};

/// Whether the game is impartial, the turn always passes, and all play from the start ends with a winner.
pub fn is_decisive(instance: &Instance, budget: &Budget) -> Result<bool, Error> {
    let is_regular = facts::read(instance, 0, budget, |form, _| {
        let mut winners = form.endings.iter().map(|ending| ending.winner).chain([form.when_stuck]);
        let passes_turn = form.families.iter().all(|family| family.again.is_false());
        (instance.rules().is_impartial() && passes_turn && !winners.any(|winner| winner == Winner::Nobody))
            .then_some(())
    })?;
    let starts = [instance.start()];
    Ok(is_regular.is_some()
        && (play_surely_ends(instance, budget)?
            || CellGame::new(instance, &starts, budget)?.is_some_and(|game| game.play_ends())
            || CounterGame::new(instance, &starts, u64::MAX, budget)?.is_some()))
}

/// The move that changes the start least, if it is spare and the game is decisive. Then the player to move wins.
pub fn spare_move(instance: &Instance, budget: &Budget) -> Result<Option<Move>, Error> {
    // Running out of memory, or into an error of the rules, is left for a search to report.
    let find = || {
        let moves = SpareMoves::new(instance, &budget.clone().with_memory(budget.memory_left() / 2)).ok()?;
        moves.smallest.clone().filter(|chosen| moves.is_spare(chosen).unwrap_or(false))
    };
    let Some(chosen) = find() else { return Ok(None) };
    if !is_decisive(instance, budget)? {
        return Ok(None);
    }
    *last_found(instance) = Some((chosen.clone(), instance.start().clone(), instance.is_misere()));
    Ok(Some(chosen))
}

/// Whether [`spare_move`] has just shown that of `chosen`. It lists the options twice, which is not worth repeating.
pub fn is_known_to_be_spare(instance: &Instance, chosen: &Move) -> bool {
    last_found(instance).as_ref().is_some_and(|(found, start, misere)| {
        (found, start, *misere) == (chosen, instance.start(), instance.is_misere())
    })
}

fn last_found(instance: &Instance) -> MutexGuard<'_, Option<(Move, Position, bool)>> {
    Facts::of(instance).spare_move.lock().unwrap_or_else(PoisonError::into_inner)
}

/// The options of a game's start.
pub struct SpareMoves<'a> {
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
    pub fn new(instance: &'a Instance, budget: &Budget) -> Result<Self, Error> {
        let (interpreter, start) = (Interpreter::new(instance, budget), numbers(instance.start()));
        let (mut options, mut smallest, mut lease, mut room) =
            (FxHashSet::default(), None::<(u128, Move)>, budget.lease(0)?, Ok(()));
        if interpreter.written_ending(instance.start())?.is_none() {
            interpreter.each_move(instance.start(), |next| {
                let option = numbers(&next.position);
                let change = option.iter().zip(&start).map(|(new, old)| u128::from(new.abs_diff(*old))).sum();
                smallest = smallest.take().into_iter().chain([(change, next.chosen)]).min();
                room = lease.resize(lease.bytes() + 8 * option.len() + 64);
                options.insert(option);
                if room.is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
            })?;
        }
        room?;
        Ok(Self { interpreter, options, smallest: smallest.map(|(_, chosen)| chosen) })
    }

    /// Whether `chosen` leads to a lost or unfinished position, every option of which is an option now. If it does not
    /// win, the reply that beats it is a winning first move.
    pub fn is_spare(&self, chosen: &Move) -> Result<bool, Error> {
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
