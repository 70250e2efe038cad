//! Finds who wins a switching game, and the trees that show it.
//!
//! Trees show a win for the player who has just moved. A win for the player to move is a cell that `packing` suggests,
//! and the trees after it, so a poor suggestion gives no answer and never a wrong one. It takes at most three packings.

use winward_core::{Budget, Limit, Outcome};
use winward_lang::{Error, Instance};
use winward_structure::boards::{Claims, Switching};
use winward_verify::boards::Trees;

use super::packing;

/// The argument for whoever wins, if the game is a switching game and somebody does.
pub fn trees(instance: &Instance, claims: &Claims, budget: &Budget) -> Result<Option<Trees>, Error> {
    let Some((cell, trees)) = opening(claims, budget)? else { return Ok(answer(claims, budget)?) };
    let moves = claims.moves(instance, claims.mover, budget)?;
    let Some((name, _)) = moves.into_iter().find(|&(_, claimed)| claimed == cell) else { return Ok(None) };
    Ok(Some(Trees { opening: Some(instance.rules().spell(&name)), ..trees }))
}

/// The outcome for the player to move, if trees show it. Play may have just ended.
pub fn switching_outcome(claims: &Claims, budget: &Budget) -> Result<Option<Outcome>, Limit> {
    if answer(claims, budget)?.is_some() {
        return Ok(Some(Outcome::Lose));
    }
    if is_full(claims) {
        // Had the opponent won it, `answer` would have said so.
        return Ok(Some(claims.winner_when_full().map_or(Outcome::Draw, |_| Outcome::Win)));
    }
    Ok(opening(claims, budget)?.map(|_| Outcome::Win))
}

fn is_full(claims: &Claims) -> bool {
    !claims.open.contains(&true)
}

/// A cell by which the player to move wins, with the trees that she then follows.
fn opening(claims: &Claims, budget: &Budget) -> Result<Option<(usize, Trees)>, Limit> {
    let Some(switching) = Switching::new(claims) else { return Ok(None) };
    let cell = match (switching.to_join(claims.mover), switching.to_cut(claims.mover)) {
        (Some(network), _) => packing::first_link(network, budget)?,
        (None, Some(network)) => {
            // If no cut is forced, any will do.
            let first_open = claims.open.iter().position(|&is_open| is_open);
            packing::first_cut(network, budget)?.or(first_open)
        }
        (None, None) => None,
    };
    let Some(cell) = cell else { return Ok(None) };
    Ok(answer(&claims.after(cell), budget)?.map(|trees| (cell, trees)))
}

/// The trees by which the player who has just moved wins, if she does. Where play has ended, they are empty.
fn answer(claims: &Claims, budget: &Budget) -> Result<Option<Trees>, Limit> {
    let player = claims.mover.other();
    let by_joining = |trees| Trees { opening: None, trees, cuts: false };
    let by_cutting = |forests| Trees { opening: None, trees: forests, cuts: true };
    let has_won = claims.has_met_goal(player) || is_full(claims) && claims.winner_when_full() == Some(player);
    if has_won {
        return Ok(Some(by_joining([Vec::new(), Vec::new()])));
    }
    let Some(switching) = Switching::new(claims) else { return Ok(None) };
    Ok(match (switching.to_join(player), switching.to_cut(player)) {
        (Some(network), _) => packing::two_trees(network, budget)?.map(by_joining),
        (None, Some(network)) => packing::two_forests(network, budget)?.map(by_cutting),
        (None, None) => None,
    })
}
