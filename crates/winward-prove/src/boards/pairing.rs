//! Finds disjoint pairs of cells such that each of the opponent's sets holds one.

use winward_core::{Budget, Player};
use winward_structure::boards::Claims;
use winward_verify::boards::Pairs;

/// The sets that the search may look at, and the most that it takes on, which bounds how deep it nests.
const EFFORT: usize = 3_000_000;
const MOST_SETS: usize = 2000;

/// A pairing by which `player` gets whatever a full board gives, if that is no loss.
pub fn pairing(claims: &Claims, player: Player, budget: &Budget) -> Option<Pairs> {
    let wins = claims.winner_when_full().map_or(Some(false), |winner| (winner == player).then_some(true))?;
    let sets = claims.threats(player.other()).filter(|sets| sets.len() <= MOST_SETS)?;
    let mut search = Search { sets: &sets, partners: vec![None; claims.open.len()], effort: EFFORT, budget };
    search.complete().filter(|&is_complete| is_complete)?;
    let pairs = search
        .partners
        .iter()
        .enumerate()
        .filter_map(|(cell, partner)| partner.filter(|&partner| cell < partner).map(|partner| [cell, partner]));
    Some(Pairs { player: player.number() as u8, wins, pairs: pairs.collect() })
}

struct Search<'a> {
    sets: &'a [Vec<usize>],
    partners: Vec<Option<usize>>,
    effort: usize,
    budget: &'a Budget,
}

impl Search<'_> {
    /// Whether the pairs so far can be completed; nothing once the effort is spent. The tightest set goes first.
    fn complete(&mut self) -> Option<bool> {
        self.effort = self.effort.checked_sub(self.sets.len() + 1).filter(|_| self.budget.check().is_ok())?;
        let lacks_a_pair = |set: &&Vec<usize>| {
            !set.iter().any(|&cell| self.partners[cell].is_some_and(|partner| set.contains(&partner)))
        };
        let open: Vec<&Vec<usize>> = self.sets.iter().filter(lacks_a_pair).collect();
        let unpaired =
            |set: &Vec<usize>| set.iter().copied().filter(|&cell| self.partners[cell].is_none()).collect::<Vec<_>>();
        let Some(mut cells) = open.iter().map(|set| unpaired(set)).min_by_key(Vec::len) else { return Some(true) };
        cells.sort_by_cached_key(|cell| open.iter().filter(|set| set.contains(cell)).count());
        for (a, b) in (1..cells.len())
            .flat_map(|later| (0..later).map(move |earlier| (earlier, later)))
            .map(|(a, b)| (cells[a], cells[b]))
        {
            (self.partners[a], self.partners[b]) = (Some(b), Some(a));
            if self.complete()? {
                return Some(true);
            }
            (self.partners[a], self.partners[b]) = (None, None);
        }
        Some(false)
    }
}
