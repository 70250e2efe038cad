//! Pairing strategies in claim games.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use winward_core::{Budget, Player};

use super::claims;
use crate::claim::Guarantee;
use crate::{Argument, Claim, Game, Rejection, ensure};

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

/// Each set that the opponent could complete holds a pair, so a player who answers each cell with its partner stops
/// them all.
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
        for Pairs { player, wins, pairs } in &self.players {
            let player =
                Player::from_number((*player).into()).ok_or_else(|| Rejection::invalid("a player is 1 or 2"))?;
            ensure(claims.winner_when_full().map_or(!wins, |winner| winner == player), "a full board does not end so")?;
            let partners: BTreeMap<usize, usize> = pairs.iter().flat_map(|&[a, b]| [(a, b), (b, a)]).collect();
            ensure(partners.len() == 2 * pairs.len(), "the pairs overlap")?;
            let threats = claims
                .threats(player.other())
                .ok_or_else(|| Rejection::invalid("the opponent's goal is no list of sets"))?;
            let holds_a_pair = |set: &Vec<usize>| {
                set.iter().any(|cell| partners.get(cell).is_some_and(|partner| set.contains(partner)))
            };
            ensure(threats.iter().all(holds_a_pair), "one of the opponent's sets holds no pair of open cells")?;
        }
        Ok(())
    }
}
