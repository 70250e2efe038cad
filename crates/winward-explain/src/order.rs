//! Proves from the rules that the order of a list makes no difference.
//!
//! That is plain where each entry is the same game on its own. Otherwise it is enough that exchanging two neighbours, which
//! can be repeated to give any order, keeps what is valid, each ending and each move.

use winward_core::{Budget, Limit};
use winward_lang::Instance;
use winward_structure::impartial::Entries;
use winward_structure::symbolic::{Lowering, Place, Sym};

use crate::decider::Decider;
use crate::miss::{Found, Miss, optional};

/// Whether positions that differ only in the order of the state variable with index `list` have the same worth. Without
/// `by_automata`, which can take a second, only the plain case is recognised.
pub fn ignores_order(game: &Instance, list: usize, by_automata: bool, budget: &Budget) -> Result<bool, Limit> {
    let has_entries = optional(Entries::new(game, budget).map_err(Miss::from))?.flatten().is_some();
    Ok(has_entries || by_automata && optional(keeps_exchanges(game, list, budget))?.is_some())
}

fn exchanged(place: &Place, list: usize, first: usize) -> Found<Place> {
    let Sym::List(entries) = &place.state[list] else { return Err(Miss::NoProof) };
    let mut entries = entries.to_vec();
    entries.swap(first, first + 1);
    let mut image = place.clone();
    image.state[list] = Sym::List(entries.into());
    Ok(image)
}

fn keeps_exchanges(game: &Instance, list: usize, budget: &Budget) -> Found<()> {
    let decider = &mut Decider::plain(game, budget)?;
    let len = game.start().state[list].as_list().map_or(0, |entries| entries.len() as usize);
    for (side, first) in decider.sides().iter().flat_map(|side| (1..len).map(move |second| (side, second - 1))) {
        let image = exchanged(&side.place, list, first)?;
        let is_valid = Lowering::new(game, decider.logic(), image.clone(), budget).valid()?;
        decider.rule_out(&[side.valid, !is_valid])?;
        // An exchange is its own inverse, so what holds in one direction holds in both.
        let of_image = decider.expand(&image)?;
        for (own, theirs) in side.expansion.ended.into_iter().zip(of_image.ended) {
            decider.rule_out(&[side.valid, own, !theirs])?;
        }
        for branch in &side.expansion.branches {
            let wanted = Sym::List(exchanged(&branch.after[0], list, first)?.state.into());
            let has_an_image = decider.some_move(&of_image, |decider, other| {
                let is_reached = Sym::List(other.after[0].state.clone().into()).equals(&wanted, decider.logic());
                Ok(decider.all(&[is_reached, (other.again == branch.again).into()]))
            })?;
            decider.rule_out(&[side.valid, side.expansion.live, branch.legal, !has_an_image])?;
        }
    }
    Ok(())
}
