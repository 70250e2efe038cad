//! Arguments that need no search, and strategies given as tables.

mod mirror;
mod pairing;
mod stealing;
mod table;
mod trees;

use winward_core::Budget;
use winward_lang::{Instance, Interpreter};

pub use self::mirror::Mirror;
pub use self::pairing::{Pairing, Pairs};
pub use self::stealing::{SpareMove, Stealing};
pub use self::table::{Table, written};
pub use self::trees::Trees;
use crate::{Rejection, Subject, subject};

/// The game after the opening move, if there is one.
fn opened(subject: &Subject, opening: Option<&String>, budget: &Budget) -> Result<Instance, Rejection> {
    let instance = subject.instance(budget)?;
    let Some(opening) = opening else { return Ok(instance) };
    Ok(instance.with_start(subject::play(&Interpreter::new(&instance, budget), instance.start(), opening, budget)?))
}

/// Who wins by answering: the player to move after an opening, and otherwise the opponent.
fn answerer_wins(opening: Option<&String>) -> String {
    opening.map_or("The player to move loses: the opponent".to_owned(), |opening| {
        format!("The player to move wins: she plays {opening}, and then")
    })
}

/// Why a premise was not established: a limit, if one has been reached.
fn lacking(premise: &str, budget: &Budget) -> Rejection {
    budget.check().map_or_else(Rejection::Limit, |()| Rejection::invalid(premise))
}
