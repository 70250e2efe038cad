//! What packing asks of native code, which another crate makes.

use winward_core::{Batch, Budget, Moves, Outcome};
use winward_lang::Instance;

use crate::layout::Layout;

/// Makes native code for one game, unless the processor is not supported or the code would be too large to pay.
pub type Compiler = fn(&Instance, &Layout, &Budget) -> Option<Box<dyn NativeMoves>>;

/// When moves are found by native code.
#[derive(Clone, Copy, Debug, Default)]
pub enum Native {
    /// Never.
    #[default]
    Never,
    /// Once the interpreter has worked for about as long as compiling takes.
    OnceWarm(Compiler),
    /// From the first position.
    Always(Compiler),
}

/// The move generator of one game.
pub trait NativeMoves: Send + Sync {
    /// Writes the moves of `position` into the room that `moves` has, in the interpreter's order.
    fn expand(&self, position: &[u64], moves: &mut Moves) -> Expanded;

    /// Adds `positions` to `batch`, from the first that it lacks. It stops at one that it cannot finish, with
    /// [`Expanded::Declined`] or [`Expanded::OutOfRoom`].
    fn expand_each(&self, positions: &[u64], batch: &mut Batch) -> Expanded;
}

/// What native code made of a position.
#[derive(Clone, Copy, Debug)]
pub enum Expanded {
    /// It listed the moves.
    Moves,
    /// Play has ended, with this outcome for the player to move.
    Ended(Outcome),
    /// The interpreter must handle this position.
    Declined,
    /// The moves fill their room, and there are more.
    OutOfRoom,
}
