//! Finds disjoint pairs of cells such that each of the opponent's sets holds one.
//!
//! The search backtracks. It takes the set without a pair that has the fewest unpaired cells, and tries each two of
//! them. The pairs so far are always disjoint. That is exponential at worst, so the effort is bounded, and finding no
//! pairing does not show that there is none.

use winward_core::{Budget, Player};
use winward_structure::boards::Claims;
use winward_verify::boards::Pairs;

/// The sets that the search may look at in all, so that it soon gives way to other methods.
const EFFORT: usize = 3_000_000;
/// The most sets that it takes on, which bounds how deep it nests.
const MOST_SETS: usize = 2000;

/// A pairing by which `player` gets whatever a full board gives, if that is no loss.
pub fn pairing(claims: &Claims, player: Player, budget: &Budget) -> Option<Pairs> {
    let wins = match claims.winner_when_full() {
        None => false,
        Some(winner) if winner == player => true,
        Some(_) => return None,
    };
    let sets = claims.threats(player.other()).filter(|sets| sets.len() <= MOST_SETS)?;
    let mut search = PairingSearch { sets: &sets, partners: vec![None; claims.open.len()], effort: EFFORT, budget };
    let is_complete = search.complete()?;
    is_complete.then(|| Pairs { player: player.number() as u8, wins, pairs: super::pairs_of(&search.partners) })
}

struct PairingSearch<'a> {
    sets: &'a [Vec<usize>],
    partners: Vec<Option<usize>>,
    effort: usize,
    budget: &'a Budget,
}

impl PairingSearch<'_> {
    /// Whether the pairs so far can be completed, which they then are. Nothing once the effort is spent.
    fn complete(&mut self) -> Option<bool> {
        self.effort = self.effort.checked_sub(self.sets.len() + 1)?;
        self.budget.check().ok()?;
        let Some(cells) = self.cells_to_pair() else { return Some(true) };
        for (index, &b) in cells.iter().enumerate() {
            for &a in &cells[..index] {
                self.partners[a] = Some(b);
                self.partners[b] = Some(a);
                if self.complete()? {
                    return Some(true);
                }
                self.partners[a] = None;
                self.partners[b] = None;
            }
        }
        Some(false)
    }

    /// The unpaired cells of the tightest set that lacks a pair, if any set does.
    fn cells_to_pair(&self) -> Option<Vec<usize>> {
        let lacking: Vec<&Vec<usize>> = self.sets.iter().filter(|set| !self.holds_a_pair(set)).collect();
        let tightest = lacking.iter().min_by_key(|set| self.unpaired(set).count())?;
        let mut cells: Vec<usize> = self.unpaired(tightest).collect();
        // The cells that the fewest other sets need come first.
        cells.sort_by_cached_key(|cell| lacking.iter().filter(|set| set.contains(cell)).count());
        Some(cells)
    }

    fn holds_a_pair(&self, set: &[usize]) -> bool {
        set.iter().any(|&cell| self.partners[cell].is_some_and(|partner| set.contains(&partner)))
    }

    fn unpaired(&self, set: &[usize]) -> impl Iterator<Item = usize> {
        set.iter().copied().filter(|&cell| self.partners[cell].is_none())
    }
}
