//! Strategy stealing, which shows that the player to move wins and names no move.
//!
//! Where all play ends and none is drawn, one player can force a win. Each argument here turns a winning strategy of
//! the opponent's into one for the player to move, so the opponent has none. The checks search no positions.

use serde::{Deserialize, Serialize};
use winward_core::Budget;
use winward_structure::boards::{Crossing, Theorem, Turn, is_spare_in_a_decisive_game};

use super::claims;
use crate::claim::NoDraw;
use crate::{Argument, Claim, Game, Rejection, ensure, premise};

/// In a claim game a further cell never harms its owner. So if a symmetry swaps the players, a winning strategy for the
/// second could be followed by the first, after any move.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Stealing {
    /// The symmetry that swaps the players.
    pub swap: Turn,
    /// Whether draws are ruled out by the Hex theorem, and not by planar duality.
    pub by_hex_theorem: bool,
}

impl Argument for Stealing {
    const KIND: &'static str = "stealing";

    fn claim(&self, _: &Game) -> Claim {
        let no_draw = if self.by_hex_theorem { NoDraw::HexTheorem } else { NoDraw::PlanarDuality };
        Claim::Stealing { swap: self.swap, no_draw }
    }

    fn establish(&self, game: &Game, budget: &Budget) -> Result<(), Rejection> {
        let claims = claims(&game.instance, budget)?;
        ensure(claims.must_win_early().is_none(), "a goal that the last claim meets does not win")?;
        let board = premise(Crossing::new(&claims), "the players do not cross one board in the two directions")?;
        ensure(board.is_swapped_by(self.swap), "the symmetry does not swap the players")?;
        let theorem = if self.by_hex_theorem { Theorem::Hex } else { Theorem::Duality };
        ensure(board.never_drawn == Some(theorem), "the theorem does not apply to this board")
    }
}

/// A move after which every reply could have been played at once.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct SpareMove {
    /// The move.
    pub spare: String,
}

impl Argument for SpareMove {
    const KIND: &'static str = "spare move";

    fn claim(&self, _: &Game) -> Claim {
        Claim::SpareMove { spare: self.spare.clone() }
    }

    fn quoted(&mut self) -> Vec<&mut String> {
        vec![&mut self.spare]
    }

    fn establish(&self, game: &Game, budget: &Budget) -> Result<(), Rejection> {
        let instance = &game.instance;
        let spare = instance.rules().read_move(&self.spare, budget)?;
        ensure(
            is_spare_in_a_decisive_game(instance, &spare, budget)?,
            "the move is not spare, or the game is not known to be impartial and always to end with a winner",
        )
    }
}
