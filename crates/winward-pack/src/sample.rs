//! Positions from random play, the same on every run.

use winward_core::{Game, Halt, Limit, Moves, Step};

use crate::Packed;

/// Expands a position, but returns nothing if the rules hold an error there. Whether that error
/// matters is for the solver to find.
pub(crate) fn try_expand(
    game: &Packed,
    position: &[u64],
    moves: &mut Moves,
) -> Result<Option<Option<winward_core::Outcome>>, Limit> {
    moves.clear();
    match game.expand(position, moves) {
        Ok(ending) => Ok(Some(ending)),
        Err(Halt::Limit(limit)) => Err(limit),
        Err(_) => Ok(None),
    }
}

/// Plays at random from `start`, and visits each position with its moves, until about `effort` words of positions have
/// been made.
pub(crate) fn playouts(
    game: &Packed,
    start: &[u64],
    effort: usize,
    mut visit: impl FnMut(&[u64], &Moves) -> Result<(), Halt>,
) -> Result<(), Halt> {
    let mut rng = fastrand::Rng::with_seed(1);
    let mut moves = Moves::new(game.words());
    let mut position = start.to_vec();
    let mut spent = 0;
    while spent < effort {
        if try_expand(game, &position, &mut moves)? != Some(None) {
            moves.clear();
        }
        visit(&position, &moves)?;
        spent += moves.children().len() + game.words();
        let next = (!moves.is_empty() && rng.u8(..) > 0).then(|| rng.usize(..moves.len()));
        position.copy_from_slice(next.filter(|&at| moves.step(at) != Step::Beyond).map_or(start, |at| moves.child(at)));
    }
    Ok(())
}
