//! Claim games in which one player crosses a board from top to bottom, and the other from side to side.

use winward_core::Player;
use winward_lang::graphs;
use winward_lang::tree::{Cells, Way};

use super::goal::{Goal, PLAYERS, Spot, View};
use super::{Claims, Switching, Turn};

/// The classical theorem by which every full board meets just one goal.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Theorem {
    /// On a full board of hexagons, just one player joins his sides.
    Hex,
    /// The players' graphs are dual: the links that one lacks are a cut, and so a path for the other.
    Duality,
}

/// One place of the board.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Site {
    /// It goes to whoever claims this cell.
    Open(usize),
    /// It counts for this player.
    Held(Player),
    /// It never counts for either.
    Blocked,
}

/// Such a position, in which neither has crossed. Each open cell is at just one site.
#[derive(Clone, Debug)]
pub struct Crossing {
    /// The sites in a row.
    pub cols: usize,
    /// The sites, row by row.
    pub sites: Vec<Site>,
    /// Who crosses from top to bottom.
    pub down: Player,
    /// Why one of the players will cross, if that is known.
    pub never_drawn: Option<Theorem>,
}

impl Crossing {
    /// The board, if the game is of this family. On hexagons one player may have no goal but to stop the other, which
    /// by the Hex theorem is to cross.
    pub fn new(claims: &Claims) -> Option<Self> {
        let (down, cells, view) = PLAYERS.into_iter().find_map(|player| match claims.goal(player) {
            Goal::Crosses(cells, view) => Some((player, *cells, view)),
            _ => None,
        })?;
        let sites = match claims.goal(down.other()) {
            Goal::Crosses(same, across) if *same == cells => shared_sites(claims, down, view, &across.transposed())?,
            none if none.is_none() && cells == Cells::Hex && claims.winner_when_full() == Some(down.other()) => {
                sites_against_a_blocker(claims, down, view)?
            }
            _ => return None,
        };

        let mut unplaced = claims.open.clone();
        let is_new =
            |site: &Site| if let Site::Open(cell) = site { std::mem::take(&mut unplaced[*cell]) } else { true };
        (sites.iter().all(is_new) && !unplaced.contains(&true)).then_some(())?;
        let never_drawn = match cells {
            Cells::Hex => (!sites.contains(&Site::Blocked)).then_some(Theorem::Hex),
            Cells::Square => Switching::new(claims).filter(Switching::has_dual_networks).map(|_| Theorem::Duality),
        };
        Some(Self { cols: view.cols, sites, down, never_drawn })
    }

    /// The sites with the first and the last open one given to `player`, unless she has then crossed on hexagons.
    pub fn with_two_cells_given_to(&self, player: Player) -> Option<Vec<Site>> {
        let mut sites = self.sites.clone();
        let mut open = sites.iter_mut().filter(|site| matches!(site, Site::Open(_)));
        *open.next()? = Site::Held(player);
        *open.next_back()? = Site::Held(player);
        let way = if player == self.down { Way::Down } else { Way::Across };
        (!has_crossed(&sites, self.cols, player, way)).then_some(sites)
    }

    /// Whether `turn`, with the players swapped, maps the position and the goals to themselves. Both reflections that
    /// trade rows for columns keep which cells touch.
    pub fn is_swapped_by(&self, turn: Turn) -> bool {
        let Some(image) = turn.on(self.sites.len() / self.cols, self.cols).filter(|_| turn.transposes()) else {
            return false;
        };
        self.sites.iter().enumerate().all(|(place, site)| match (site, self.sites[image(place)]) {
            (Site::Open(_), Site::Open(_)) | (Site::Blocked, Site::Blocked) => true,
            (Site::Held(player), Site::Held(other)) => other == player.other(),
            _ => false,
        })
    }
}

/// The sites, if both goals look at the same cells in the same places.
fn shared_sites(claims: &Claims, down: Player, view: &View, across: &View) -> Option<Vec<Site>> {
    let site = |(&ours, &theirs): (&Spot, &Spot)| {
        let holders = (claims.counts(ours, down), claims.counts(theirs, down.other()));
        match (claims.open_cell(ours), claims.open_cell(theirs), holders) {
            (Some(cell), Some(same), _) if cell == same => Some(Site::Open(cell)),
            (None, None, (true, false)) => Some(Site::Held(down)),
            (None, None, (false, true)) => Some(Site::Held(down.other())),
            (None, None, (false, false)) => Some(Site::Blocked),
            _ => None,
        }
    };
    (view.cols == across.cols && view.spots.len() == across.spots.len()).then_some(())?;
    view.spots.iter().zip(&across.spots).map(site).collect()
}

/// The sites, with all that `down` can never hold given to the opponent, unless those cross already.
fn sites_against_a_blocker(claims: &Claims, down: Player, view: &View) -> Option<Vec<Site>> {
    let site = |&spot: &Spot| match claims.open_cell(spot) {
        Some(cell) => Site::Open(cell),
        None if claims.counts(spot, down) => Site::Held(down),
        None => Site::Held(down.other()),
    };
    let sites: Vec<Site> = view.spots.iter().map(site).collect();
    (!has_crossed(&sites, view.cols, down.other(), Way::Across)).then_some(sites)
}

/// Whether the sites of `player` cross a board of hexagons.
fn has_crossed(sites: &[Site], cols: usize, player: Player, way: Way) -> bool {
    let rows = sites.chunks(cols).map(|row| row.iter().map(|&site| site == Site::Held(player)).collect());
    graphs::joins(&rows.collect::<Vec<_>>(), way, Cells::Hex)
}
