//! The classical arguments about digits. None needs a theorem from the prover: its premises only add and compare, and the
//! decider checks those against all of the rules.
//!
//! `columns` is for Nim and its relatives, `blocking` for those in which the opponent forbids moves, and `parts` for a
//! heap whose last move limits the next.

mod blocking;
mod columns;
mod parts;

use winward_automata::logic::Formula as Truth;
use winward_core::Outcome;
use winward_structure::symbolic::Expansion;

pub use self::columns::by_columns;
pub use self::parts::by_parts;
use crate::decider::Decider;
use crate::miss::Found;

/// Fails unless play ends with `outcome` for the player to move, wherever `given` holds and it ends at all.
fn ends_only_with(decider: &mut Decider<'_>, expansion: &Expansion, given: Truth, outcome: Outcome) -> Found<()> {
    let others = Outcome::ALL.into_iter().zip(expansion.ended).filter(|(own, _)| *own != outcome);
    others.into_iter().try_for_each(|(_, has_ended)| decider.rule_out(&[given, has_ended]))
}
