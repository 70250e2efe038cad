//! Pairing strategies in claim games.
//!
//! A player who answers each cell with its partner never lets the opponent have both cells of a pair. If each of his
//! winning sets holds a pair he completes none, and she gets at least what a full board gives. The check is one pass
//! over those sets.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use winward_core::Budget;
use winward_structure::boards::Claims;

use super::{claims, player};
use crate::claim::Guarantee;
use crate::{Argument, Claim, Game, Rejection, ensure, premise};

/// One player's pairs of cells, which are numbered through the state, grids row by row.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Pairs {
    /// 1 or 2.
    pub player: u8,
    /// Whether a full board is a win for this player, and not a draw.
    pub wins: bool,
    /// The pairs.
    pub pairs: Vec<[usize; 2]>,
}

/// Pairs for one player or for both, such that each set that the opponent could complete holds one.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Pairing {
    /// For one player, or for both.
    pub players: Vec<Pairs>,
}

impl Argument for Pairing {
    const KIND: &'static str = "pairing";

    fn claim(&self, _: &Game) -> Claim {
        Claim::Pairing(self.players.iter().map(|own| Guarantee { player: own.player, wins: own.wins }).collect())
    }

    fn establish(&self, game: &Game, budget: &Budget) -> Result<(), Rejection> {
        let claims = claims(&game.instance, budget)?;
        ensure(!self.players.is_empty(), "nothing is claimed")?;
        self.players.iter().try_for_each(|pairs| pairs.establish(&claims))
    }
}

impl Pairs {
    fn establish(&self, claims: &Claims) -> Result<(), Rejection> {
        let player = player(self.player)?;
        let full_board_suffices = match claims.winner_when_full() {
            Some(winner) => winner == player,
            None => !self.wins,
        };
        ensure(full_board_suffices, "a full board does not end so")?;
        let partners: BTreeMap<usize, usize> = self.pairs.iter().flat_map(|&[a, b]| [(a, b), (b, a)]).collect();
        ensure(partners.len() == 2 * self.pairs.len(), "the pairs overlap")?;
        let threats = premise(claims.threats(player.other()), "the opponent's goal is no list of sets")?;
        let holds_a_pair =
            |set: &Vec<usize>| set.iter().filter_map(|cell| partners.get(cell)).any(|partner| set.contains(partner));
        ensure(threats.iter().all(holds_a_pair), "one of the opponent's sets holds no pair of open cells")
    }
}
