//! Strategy stealing, which shows that the player to move wins and names no move.

use serde::{Deserialize, Serialize};
use winward_core::Budget;
use winward_structure::boards::{Crossing, Theorem, Turn, is_spare_in_a_decisive_game};

use super::claims;
use crate::{Argument, Game, Rejection, ensure, premise};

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

    fn statement(&self, _: Option<&Game>) -> String {
        let theorem =
            if self.by_hex_theorem { "the Hex theorem" } else { "the duality of paths and cuts in a planar graph" };
        format!(
            "The player to move wins, though no move is named. By {theorem} there is no draw, so by Zermelo's theorem one player can \
             force a win. Since {} swaps the players, the opponent's strategy could be stolen.",
            self.swap.words()
        )
    }

    fn establish(&self, game: &Game, budget: &Budget) -> Result<(), Rejection> {
        let claims = claims(&game.instance, budget)?;
        ensure(claims.must_win_early().is_none(), "a goal that the last claim meets does not win")?;
        let board = premise(Crossing::new(&claims), "the players do not cross one board in the two directions")?;
        ensure(board.is_swapped_by(self.swap), "the symmetry does not swap the players")?;
        ensure(
            board.never_drawn == Some(if self.by_hex_theorem { Theorem::Hex } else { Theorem::Duality }),
            "the theorem does not apply to this board",
        )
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

    fn statement(&self, _: Option<&Game>) -> String {
        format!(
            "The player to move wins, though no move is named. By Zermelo's theorem {} either wins or has a winning reply, and \
             what any reply leaves can be reached in one move now.",
            self.spare
        )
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
