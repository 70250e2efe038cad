//! Positions from random play, the same on every run.

use crate::{Game, Halt, Limit, Moves, Outcome, Step};

/// What came of expanding a position.
pub enum Sampled {
    /// Its moves are listed.
    Open,
    /// Play is over there.
    Ended(Outcome),
    /// The rules hold an error there. Whether that error matters is for the solver to find.
    Faulty,
}

/// Expands a position. `moves` is left empty unless the position is open.
pub fn try_expand(game: &dyn Game, position: &[u64], moves: &mut Moves) -> Result<Sampled, Limit> {
    moves.clear();
    let sampled = match game.expand(position, moves) {
        Ok(None) => return Ok(Sampled::Open),
        Ok(Some(outcome)) => Sampled::Ended(outcome),
        Err(Halt::Limit(limit)) => return Err(limit),
        Err(_) => Sampled::Faulty,
    };
    moves.clear();
    Ok(sampled)
}

/// Plays at random from `start`, and visits each position with its moves, until about `effort` words of positions have
/// been made.
pub fn playouts(
    game: &dyn Game,
    start: &[u64],
    effort: usize,
    mut visit: impl FnMut(&[u64], &Moves) -> Result<(), Halt>,
) -> Result<(), Halt> {
    let mut rng = fastrand::Rng::with_seed(1);
    let mut moves = Moves::new(game.words());
    let mut position = start.to_vec();
    let mut spent = 0;
    while spent < effort {
        try_expand(game, &position, &mut moves)?;
        visit(&position, &moves)?;
        spent += moves.children().len() + game.words();
        // Play starts again where it ends or leaves the horizon, and once in 256 moves in case it does neither.
        let mut next = start;
        if !moves.is_empty() && rng.u8(..) > 0 {
            let at = rng.usize(..moves.len());
            if moves.step(at) != Step::Beyond {
                next = moves.child(at);
            }
        }
        position.copy_from_slice(next);
    }
    Ok(())
}
