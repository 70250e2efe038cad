//! One player's side of a switching game: a graph whose edges are the open cells.

use winward_core::Player;
use winward_lang::tree::Cells;

use super::{Claims, Theorem};

/// What the player has joined is one vertex. Vertices 0 and 1 are the two sides.
#[derive(Clone, Debug)]
pub struct Network {
    /// How many vertices there are.
    pub vertices: usize,
    /// Each open cell, with the vertices that it would join.
    pub edges: Vec<(usize, [usize; 2])>,
}

impl Network {
    /// The network of `player`, who has not won yet, if the board is Bridg-It's.
    pub fn new(claims: &Claims, player: Player) -> Option<Self> {
        let (cols, len) = (claims.cols, claims.open.len());
        let goes_down =
            claims.goes_down(Cells::Square).filter(|_| claims.never_drawn() == Some(Theorem::Duality))? == player;
        let is_own = |cell: &usize| claims.owners[*cell] == Some(player);
        let near = |cell: usize| {
            let beside = [
                cell.checked_sub(1).filter(|_| !cell.is_multiple_of(cols)),
                Some(cell + 1).filter(|next| next % cols > 0),
            ];
            beside
                .into_iter()
                .chain([cell.checked_sub(cols), Some(cell + cols).filter(|&below| below < len)])
                .flatten()
                .filter(is_own)
        };
        let sides = if goes_down {
            [(0..cols).step_by(1), (len - cols..len).step_by(1)]
        } else {
            [(0..len).step_by(cols), (cols - 1..len).step_by(cols)]
        };
        let (mut vertex, mut vertices) = (vec![None; len], 0);
        for mut flood in sides.map(Vec::from_iter).into_iter().chain((0..len).map(|cell| vec![cell])) {
            flood.retain(|cell| is_own(cell) && vertex[*cell].is_none());
            vertices += usize::from(!flood.is_empty());
            while let Some(cell) = flood.pop() {
                vertex[cell] = Some(vertices - 1);
                flood.extend(near(cell).filter(|&next| vertex[next].is_none()));
            }
        }
        let edge = |cell: usize| {
            Some((cell, near(cell).map(|post| vertex[post]).collect::<Option<Vec<_>>>()?.try_into().ok()?))
        };
        Some(Self { vertices, edges: (0..len).filter(|&cell| claims.open[cell]).map(edge).collect::<Option<_>>()? })
    }

    /// Which vertices the edges at `cells` join to the first side.
    pub fn reached(&self, cells: &[usize]) -> Vec<bool> {
        let chosen: std::collections::BTreeSet<&usize> = cells.iter().collect();
        let edges: Vec<[i64; 2]> = self
            .edges
            .iter()
            .filter(|(cell, _)| chosen.contains(cell))
            .map(|(_, ends)| ends.map(|end| end as i64))
            .collect();
        let mut reached = vec![false; self.vertices];
        winward_lang::graphs::reachable(&edges, 0).into_iter().for_each(|vertex| reached[vertex as usize] = true);
        reached
    }
}
