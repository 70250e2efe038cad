//! Finds who wins a switching game, and the trees that show it.

use winward_core::{Budget, Limit, Outcome};
use winward_lang::{Error, Instance};
use winward_structure::boards::{Claims, Switching};
use winward_verify::boards::Trees;

use super::packing;

/// The argument for whoever wins, if the game is a switching game and somebody does.
pub fn trees(instance: &Instance, claims: &Claims, budget: &Budget) -> Result<Option<Trees>, Error> {
    let Some((cell, trees)) = opening(claims, budget)? else { return Ok(answer(claims, budget)?) };
    let name = claims.moves(instance, claims.mover, budget)?.into_iter().find(|(_, own)| *own == cell);
    Ok(name.map(|(name, _)| Trees { opening: Some(instance.rules().spell(&name)), ..trees }))
}

/// The outcome for the player to move, if trees show it. Play may have just ended.
pub fn switching_outcome(claims: &Claims, budget: &Budget) -> Result<Option<Outcome>, Limit> {
    if answer(claims, budget)?.is_some() {
        return Ok(Some(Outcome::Lose));
    } else if !claims.open.contains(&true) {
        return Ok(Some(claims.winner_when_full().map_or(Outcome::Draw, |_| Outcome::Win)));
    }
    Ok(opening(claims, budget)?.map(|_| Outcome::Win))
}

/// A cell by which the player to move wins, with the trees that she then follows.
fn opening(claims: &Claims, budget: &Budget) -> Result<Option<(usize, Trees)>, Limit> {
    let Some(switching) = Switching::new(claims) else { return Ok(None) };
    let cell = match (switching.to_join(claims.mover), switching.to_cut(claims.mover)) {
        (Some(network), _) => packing::first_link(network, budget)?,
        (None, Some(network)) => {
            packing::first_cut(network, budget)?.or(claims.open.iter().position(|&is_open| is_open))
        }
        (None, None) => None,
    };
    let Some(cell) = cell else { return Ok(None) };
    Ok(answer(&claims.after(cell), budget)?.map(|trees| (cell, trees)))
}

/// The trees by which the player who has just moved wins, if she does. Where play has ended, they are empty.
fn answer(claims: &Claims, budget: &Budget) -> Result<Option<Trees>, Limit> {
    let player = claims.mover.other();
    let argument = |trees, cuts| Trees { opening: None, trees, cuts };
    if claims.has_met_goal(player) || !claims.open.contains(&true) && claims.winner_when_full() == Some(player) {
        return Ok(Some(argument(Default::default(), false)));
    }
    let Some(switching) = Switching::new(claims) else { return Ok(None) };
    Ok(match (switching.to_join(player), switching.to_cut(player)) {
        (Some(network), _) => packing::two_trees(network, budget)?.map(|trees| argument(trees, false)),
        (None, Some(network)) => packing::two_forests(network, budget)?.map(|forests| argument(forests, true)),
        (None, None) => None,
    })
}
