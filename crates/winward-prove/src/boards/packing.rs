//! Solves a switching game in polynomial time, by packing its edges into two forests.
//!
//! Imagine a further edge between the two ends. It cannot be packed just if both forests span some set of vertices that
//! holds both ends. By Lehman's theorem, that is just when the player who joins wins moving second. If two such edges
//! can be packed, the forests show how the player who cuts wins moving second. If just one can, whoever moves first
//! wins.
//!
//! Each question costs one packing of the whole network.

use winward_core::{Budget, Limit};
use winward_structure::boards::Network;

use super::forests::{FORESTS, Forests};

/// The two vertices of a network that are to be joined.
const ENDS: [usize; 2] = [0, 1];

/// The edges of a network, and after them some imagined ones between its ends, packed in that order.
struct Packing<'a> {
    network: &'a Network,
    forests: Forests,
    /// For each edge of the network, whether it is among some that are too many for two forests.
    is_crowded: Vec<bool>,
    /// The edges of two trees that keep the last imagined edge out, if it could not be packed.
    in_the_way: Option<Vec<usize>>,
}

impl<'a> Packing<'a> {
    fn new(network: &'a Network, imagined_edges: usize, budget: &Budget) -> Result<Self, Limit> {
        let mut forests = Forests::new(network.vertices);
        let mut is_crowded = vec![false; network.edges.len()];
        for (edge, &(_, ends)) in network.edges.iter().enumerate() {
            budget.check()?;
            if let Err(others) = forests.add(ends) {
                is_crowded[edge] = true;
                for other in others {
                    is_crowded[other] = true;
                }
            }
        }
        let mut in_the_way = None;
        for _ in 0..imagined_edges {
            budget.check()?;
            in_the_way = forests.add(ENDS).err();
        }
        Ok(Self { network, forests, is_crowded, in_the_way })
    }

    fn is_imagined(&self, edge: usize) -> bool {
        edge >= self.network.edges.len()
    }

    /// The cell of an edge that is not imagined.
    fn cell(&self, edge: usize) -> usize {
        let (cell, _) = self.network.edges[edge];
        cell
    }

    /// The cells of those of `edges` that are in each forest.
    fn cells_by_forest(&self, edges: &[usize]) -> [Vec<usize>; 2] {
        FORESTS.map(|forest| {
            let own = edges.iter().filter(|&&edge| self.forests.forest_of(edge) == Some(forest));
            own.map(|&edge| self.cell(edge)).collect()
        })
    }
}

/// The cells of two trees by which the network's player wins moving second, if there are any.
pub(super) fn two_trees(network: &Network, budget: &Budget) -> Result<Option<[Vec<usize>; 2]>, Limit> {
    let packing = Packing::new(network, 1, budget)?;
    Ok(packing.in_the_way.as_ref().map(|edges| packing.cells_by_forest(edges)))
}

/// The cells of two forests by which the opponent wins moving second, if there are any. He gives the crowded edges
/// away.
pub(super) fn two_forests(network: &Network, budget: &Budget) -> Result<Option<[Vec<usize>; 2]>, Limit> {
    let packing = Packing::new(network, 2, budget)?;
    if packing.in_the_way.is_some() {
        return Ok(None);
    }
    let uncrowded: Vec<usize> = (0..network.edges.len()).filter(|&edge| !packing.is_crowded[edge]).collect();
    Ok(Some(packing.cells_by_forest(&uncrowded)))
}

/// The cell that the opponent must cut first, if he must and can: one that keeps a second imagined edge out, and that
/// no other edge can replace.
pub(super) fn first_cut(network: &Network, budget: &Budget) -> Result<Option<usize>, Limit> {
    let packing = Packing::new(network, 2, budget)?;
    let Some(edges) = &packing.in_the_way else { return Ok(None) };
    let needed = edges.iter().find(|&&edge| !packing.is_imagined(edge) && !packing.is_crowded[edge]);
    Ok(needed.map(|&edge| packing.cell(edge)))
}

/// A cell by which the network's player wins moving first: she plays as if the opponent had just cut an imagined edge.
pub(super) fn first_link(network: &Network, budget: &Budget) -> Result<Option<usize>, Limit> {
    let packing = Packing::new(network, 2, budget)?;
    let Some(edges) = &packing.in_the_way else { return Ok(None) };
    let imagined = edges.iter().copied().find(|&edge| packing.is_imagined(edge));
    let after_the_cut = imagined.and_then(|edge| {
        let forest = packing.forests.forest_of(edge)?;
        Some(packing.forests.rooted(forest, Some(edge)))
    });
    for &edge in edges.iter().filter(|&&edge| !packing.is_imagined(edge)) {
        let (cell, [a, b]) = network.edges[edge];
        // If neither tree needs an imagined edge, there is nothing to mend and any cell will do.
        let mends_the_tree = after_the_cut.as_ref().is_none_or(|vertices| vertices[a].root != vertices[b].root);
        if mends_the_tree {
            return Ok(Some(cell));
        }
    }
    Ok(None)
}
