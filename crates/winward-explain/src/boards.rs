//! What a reader needs besides an argument that needs no search: the cells to draw, and an example of play.
//!
//! The answer in an example is the one that the argument gives, and not just any that wins. It is the move with which the
//! checker accepts the same argument again, as an opening from the position that the opponent leaves.

use std::sync::Arc;

use winward_answer::reasoning::Played;
use winward_answer::reasoning::boards::{Answering, BoardArgument};
use winward_answer::{Ground, Move, Position};
use winward_core::{Budget, Limit, Player};
use winward_lang::Instance;
use winward_structure::boards::{Board, Claims};
use winward_verify::boards::{Mirror, Pairing, SpareMove, Trees};
use winward_verify::{Argument, Checked, Game, Rejection, check};

use crate::miss::{Found, Miss, first_of, needed, optional, require};

/// A board with more cells is too large to draw, and an example on it would take long to find.
const LARGEST_DRAWN: u64 = 450;
const MOST_MOVES: usize = 2000;

/// `ground` with what it takes to show it at `position`, if it is such an argument.
pub fn illustrated(ground: &Ground, position: &Position, budget: &Budget) -> Result<Option<BoardArgument>, Limit> {
    optional(match ground {
        Ground::Mirror(argument) => mirror(argument, position, budget),
        Ground::Trees(argument) => trees(argument, position, budget),
        Ground::Pairing(argument) => pairing(argument, position, budget),
        Ground::Stealing(argument) => Ok(BoardArgument::Stealing(Arc::clone(argument))),
        Ground::SpareMove(argument) => spare_move(argument, position, budget),
        Ground::Search | Ground::Theorem(_) | Ground::Period(_) | Ground::Quotient => Err(Miss::NoProof),
    })
}

/// The game that starts at `position`, unless it is too large to draw.
fn drawn(position: &Position) -> Found<&Instance> {
    needed(position.single().filter(|part| part.size() <= LARGEST_DRAWN).and_then(|part| part.plain()))
}

fn played(position: &Position, spelt: &str, budget: &Budget) -> Found<Played> {
    let made = position.read_move(spelt, budget)?;
    let left = needed(position.play(&made, budget)?)?;
    Ok(Played::new(position, made, left))
}

fn each_move(position: &Position, budget: &Budget) -> Found<Vec<Played>> {
    drawn(position)?;
    let moves = position.first_moves(MOST_MOVES, budget)?.into_iter();
    Ok(moves.map(|(made, left)| Played::new(position, made, left)).collect())
}

fn spelt(made: &Move) -> Found<String> {
    Ok(made.rules.spell(needed(made.chosen.plain())?))
}

fn holds_at(argument: impl Argument, position: &Position, budget: &Budget) -> Found<()> {
    match check(argument, &Game::new(drawn(position)?.clone()), budget) {
        Ok(_) => Ok(()),
        Err(Rejection::Limit(limit)) => Err(limit.into()),
        Err(_) => Err(Miss::NoProof),
    }
}

fn opened(position: &Position, opening: Option<&str>, budget: &Budget) -> Found<Answering> {
    let opening = opening.map(|spelt| played(position, spelt, budget)).transpose()?;
    let opened = opening.as_ref().map_or(position, |opening| &opening.left).clone();
    Ok(Answering { winner: opened.mover().other(), opening, opened, example: None })
}

fn mirror(argument: &Arc<Checked<Mirror>>, position: &Position, budget: &Budget) -> Found<BoardArgument> {
    let mut play = opened(position, argument.opening.as_deref(), budget)?;
    let (mut pairs, mut excuses_cells, mut keeps_apart) = (Vec::new(), true, false);
    if let Some(game) = optional(drawn(&play.opened))? {
        let board = needed(Board::new(game, budget)?)?;
        let images = needed(argument.involution().and_then(|involution| board.images(&involution)))?;
        pairs.extend(
            images.iter().enumerate().filter(|(cell, image)| cell < *image).map(|(cell, &image)| [cell, image]),
        );
        pairs.retain(|&[cell, image]| !board.is_settled(cell) || !board.is_settled(image));
        let counterpart = |value| match argument.swaps() {
            Some([a, b]) if value == a || value == b => a + b - value,
            _ => value,
        };
        excuses_cells =
            images.iter().enumerate().any(|(cell, &image)| board.value(image) != counterpart(board.value(cell)));
        keeps_apart = board.footprints().all(|own| {
            own.written.iter().all(|&cell| !own.tested.contains(&images[cell]) && !own.written.contains(&images[cell]))
        });

        play.example = optional(first_of(each_move(&play.opened, budget)?.into_iter().take(1), |reply| {
            let changed = needed(play.opened.cells_changed_in(&reply.left))?;
            first_of(each_move(&reply.left, budget)?, |answer| {
                let restored = needed(reply.left.cells_changed_in(&answer.left))?;
                let mirrored = restored.iter().filter(|&&cell| changed.contains(&images[cell])).count();
                // A move beside the image may keep the win too, but it would not show the strategy.
                require(mirrored > 0 && (excuses_cells || [restored.len(), changed.len()] == [mirrored; 2]))?;
                let mut again = Mirror::clone(argument);
                again.opening = Some(spelt(&answer.made)?);
                holds_at(again, &reply.left, budget).map(|()| [reply.clone(), answer])
            })
        }))?;
    }
    Ok(BoardArgument::Mirror { argument: Arc::clone(argument), play, pairs, excuses_cells, keeps_apart })
}

fn trees(argument: &Arc<Checked<Trees>>, position: &Position, budget: &Budget) -> Found<BoardArgument> {
    let mut play = opened(position, argument.opening.as_deref(), budget)?;
    let in_tree = |position: &Position, tree: usize| {
        let moves = each_move(position, budget)?.into_iter();
        Ok::<Vec<_>, Miss>(
            moves.filter(|own| own.cell.is_some_and(|cell| argument.trees[tree].contains(&cell))).collect(),
        )
    };
    let example = || {
        let candidates = in_tree(&play.opened, 0)?;
        let reply = needed(candidates.get(candidates.len() / 2))?;
        first_of(in_tree(&reply.left, 1)?, |answer| {
            let mut again = Trees { opening: Some(spelt(&answer.made)?), ..Trees::clone(argument) };
            again
                .trees
                .iter_mut()
                .for_each(|tree| tree.retain(|&cell| ![reply.cell, answer.cell].contains(&Some(cell))));
            holds_at(again, &reply.left, budget).map(|()| [reply.clone(), answer])
        })
    };
    play.example = optional(example())?;
    Ok(BoardArgument::Trees(Arc::clone(argument), play))
}

fn pairing(argument: &Arc<Checked<Pairing>>, position: &Position, budget: &Budget) -> Found<BoardArgument> {
    let claims = needed(Claims::new(needed(position.single())?.game(), budget)?)?;
    let sets = |own: &winward_verify::boards::Pairs| claims.threats(Player::from_number(own.player.into())?.other());
    Ok(BoardArgument::Pairing(Arc::clone(argument), needed(argument.players.iter().map(sets).collect())?))
}

fn spare_move(argument: &Arc<Checked<SpareMove>>, position: &Position, budget: &Budget) -> Found<BoardArgument> {
    let spare = optional(drawn(position).and_then(|_| played(position, &argument.spare, budget)))?;
    let example = || {
        let replies = each_move(&needed(spare.as_ref())?.left, budget)?;
        let reply = needed(replies.get(replies.len() / 2))?;
        let leaves_the_same = |own: &Played| own.left.cells() == reply.left.cells();
        Ok((reply.clone(), needed(each_move(position, budget)?.into_iter().find(leaves_the_same))?.made))
    };
    let example = optional(example())?;
    Ok(BoardArgument::SpareMove { argument: Arc::clone(argument), spare, example })
}
