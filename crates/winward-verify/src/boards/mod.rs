//! Arguments that need no search, and strategies given as tables.

mod mirror;
mod pairing;
mod stealing;
mod table;
mod trees;

use winward_core::{Budget, Player};
use winward_lang::{Instance, Interpreter};
use winward_structure::boards::Claims;

pub use self::mirror::Mirror;
pub use self::pairing::{Pairing, Pairs};
pub use self::stealing::{SpareMove, Stealing};
pub use self::table::{StrategyTable, written};
pub use self::trees::Trees;
use crate::{Game, Rejection, ensure, premise, subject};

/// The game after the opening move, if there is one. The opponent is then to move.
fn opened(game: &Game, opening: Option<&String>, budget: &Budget) -> Result<Instance, Rejection> {
    let instance = &game.instance;
    let Some(opening) = opening else { return Ok(instance.clone()) };
    let next = subject::play(&Interpreter::new(instance, budget), instance.start(), opening, budget)?;
    ensure(next.mover != instance.start().mover, "the opening move does not pass the turn")?;
    Ok(instance.with_start(next))
}

/// The player whom a certificate calls `number`.
fn player(number: u8) -> Result<Player, Rejection> {
    premise(Player::from_number(number.into()), "a player is 1 or 2")
}

/// The start as a claim game, which it must be.
fn claims(instance: &Instance, budget: &Budget) -> Result<Claims, Rejection> {
    let reason = "this is no unfinished claim game, in which a move takes any free cell and every ending is a \
                  goal or a full board";
    premise(Claims::new(instance, budget)?, reason)
}
