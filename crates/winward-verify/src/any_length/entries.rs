//! The Grundy value of a list of any length, whose entries are independent heaps.

use winward_core::Budget;
use winward_lang::Instance;
use winward_structure::impartial::Entries;

use crate::period::Periodic;
use crate::theorem::Theorem;
use crate::{Game, Rejection, Statement, check, ensure, premise};

/// An argument about the game on one entry, whose statement has a formula for every Grundy value.
#[derive(Clone, Debug)]
pub enum EntryValues {
    /// By automata.
    Theorem(Theorem),
    /// By a period.
    Period(Periodic),
}

/// The Grundy value in the rules language, for any number of entries. By the theorem of Sprague and Grundy it is the
/// exclusive or of those of the entries.
pub fn grundy_value(instance: &Instance, values: EntryValues, budget: &Budget) -> Result<String, Rejection> {
    ensure(!instance.is_misere(), "Grundy values need normal play")?;
    let entries = premise(Entries::new(instance, budget)?, "the entries are not independent games")?;
    ensure(entries.holds_for_any_length(instance, budget)?, "the game on an entry depends on how many there are")?;
    let game = Game::new(entries.game.clone());
    let states = match values {
        EntryValues::Theorem(theorem) => Some(check(theorem, &game, budget)?.states.clone()),
        EntryValues::Period(period) => check(period, &game, budget)?.states.clone(),
    };
    let Some(Statement { grundy: Some(value), free: None, condition: None, .. }) = states else {
        return Err(Rejection::invalid("the values of an entry have no formula"));
    };
    let list = &instance.rules().states[0].name;
    let entry = &entries.game.rules().states[0].name;
    Ok(if value == *entry { format!("xor({list})") } else { format!("xor({value} for {entry} in {list})") })
}
