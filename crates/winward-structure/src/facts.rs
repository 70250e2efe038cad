//! Works out each fact once for a game, and lets none out before the normal form has passed its audit.

use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use winward_core::Budget;
use winward_lang::{Error, Instance, Interpreter, Move, Position};

use crate::audit::audit;
use crate::cells::CellGame;
use crate::impartial::{Entries, HeapGame};
use crate::normal::{NormalForm, Played};
use crate::term::Builder;

/// What is known of one game. All instances that differ only in their start, or in misère play, share it.
#[derive(Default)]
pub(crate) struct Facts {
    normal_form: OnceLock<NormalForm>,
    is_audited: OnceLock<()>,
    pub(crate) play_ends: OnceLock<bool>,
    pub(crate) entries: OnceLock<Option<Entries>>,
    pub(crate) heap: OnceLock<Option<HeapGame>>,
    /// The last spare move that was found, with its start and whether play was misère.
    pub(crate) spare_move: Mutex<Option<(Move, Position, bool)>>,
    /// For each set of numbers that some starts have held, with the steps that reading was allowed.
    cell_games: Mutex<Vec<(Vec<i64>, u64, Option<Arc<CellGame>>)>>,
}

/// The value in `slot`, which `find` supplies the first time. A failure is not kept, since it may be that of a budget.
pub(crate) fn once<T, E>(slot: &OnceLock<T>, find: impl FnOnce() -> Result<T, E>) -> Result<&T, E> {
    match slot.get() {
        Some(known) => Ok(known),
        None => find().map(|found| slot.get_or_init(|| found)),
    }
}

impl Facts {
    pub(crate) fn of(instance: &Instance) -> &Self {
        instance.derived()
    }

    /// The reading as a game on cells, from starts that hold these numbers.
    pub(crate) fn cell_game(
        &self,
        numbers: Vec<i64>,
        steps: u64,
        find: impl FnOnce(&[i64]) -> Result<Option<CellGame>, Error>,
    ) -> Result<Option<Arc<CellGame>>, Error> {
        let known = || self.cell_games.lock().unwrap_or_else(PoisonError::into_inner);
        let serves = |(asked, allowed, game): &&(Vec<i64>, u64, Option<Arc<CellGame>>)| {
            *asked == numbers && *allowed >= steps
                || game.as_ref().is_some_and(|game| numbers.iter().all(|number| game.values.contains(number)))
        };
        if let Some((.., game)) = known().iter().find(serves) {
            return Ok(game.clone());
        }
        let game = find(&numbers)?.map(Arc::new);
        known().push((numbers, steps, game.clone()));
        Ok(game)
    }
}

/// The normal form, which may be looked at to see that a fact is *not* there. [`read`] is the way to a fact.
pub(crate) fn normal_form<'a>(instance: &'a Instance, budget: &Budget) -> Result<&'a NormalForm, Error> {
    Ok(once(&Facts::of(instance).normal_form, || NormalForm::new(instance, budget))?)
}

/// The fact that `analysis` finds in the normal form within so many steps, if it finds one.
pub(crate) fn read<T>(
    instance: &Instance,
    steps: u64,
    budget: &Budget,
    analysis: impl FnOnce(&NormalForm, &Builder<'_>) -> Option<T>,
) -> Result<Option<T>, Error> {
    if instance.rules().has_resizable_lists() {
        return Ok(None);
    }
    let form = normal_form(instance, budget)?;
    let builder = Builder::new(instance, steps, budget);
    let fact = analysis(form, &builder);
    builder.finish()?;
    if fact.is_some() {
        once(&Facts::of(instance).is_audited, || {
            let interpreter = Interpreter::new(instance, budget);
            audit(instance, &mut Played::new(form, &interpreter), budget).map(drop)
        })?;
    }
    Ok(fact)
}
