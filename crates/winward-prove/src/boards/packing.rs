//! Solves a switching game in polynomial time, by packing its edges into two forests.
//!
//! A further edge between the two sides cannot be packed just if both forests span some set of vertices that holds both
//! sides. By Lehman's theorem, that is just when the player who joins wins moving second. If two such edges can be packed,
//! the forests show how the player who cuts wins moving second.

use std::collections::VecDeque;

use winward_core::{Budget, Limit};
use winward_structure::boards::Network;

/// Stands for the cell of an edge that is not on the board.
const IMAGINED: usize = usize::MAX;

/// For each vertex: its root, its depth, and its parent with the edge to it.
type Rooted = Vec<(usize, usize, Option<(usize, usize)>)>;

struct Packing {
    edges: Vec<(usize, [usize; 2])>,
    /// Which forest each edge is in.
    forests: Vec<Option<usize>>,
    /// Whether each edge is among some of the board's that are too many for two forests.
    is_crowded: Vec<bool>,
    vertices: usize,
    /// For each forest, a union-find table of the vertices that it joins. Trading edges leaves those as they are.
    leaders: [Vec<usize>; 2],
}

impl Packing {
    /// Records that `forest` takes `edge`, unless it joins that edge's ends already.
    fn join(&mut self, forest: usize, edge: usize) -> bool {
        let leaders = &mut self.leaders[forest];
        let [a, b] = self.edges[edge].1.map(|mut vertex| {
            while leaders[vertex] != vertex {
                leaders[vertex] = leaders[leaders[vertex]];
                vertex = leaders[vertex];
            }
            vertex
        });
        leaders[a] = b;
        a != b
    }

    fn rooted(&self, forest: usize, without: Option<usize>) -> Rooted {
        let mut near = vec![Vec::new(); self.vertices];
        for edge in (0..self.forests.len()).filter(|&edge| self.forests[edge] == Some(forest) && Some(edge) != without)
        {
            let [a, b] = self.edges[edge].1;
            near[a].push((b, edge));
            near[b].push((a, edge));
        }
        let mut rooted = vec![(usize::MAX, 0, None); self.vertices];
        for root in 0..self.vertices {
            let mut open = vec![(root, 0, None)];
            while let Some((vertex, depth, parent)) = open.pop() {
                if rooted[vertex].0 == usize::MAX {
                    rooted[vertex] = (root, depth, parent);
                    open.extend(near[vertex].iter().map(|&(next, edge)| (next, depth + 1, Some((vertex, edge)))));
                }
            }
        }
        rooted
    }

    /// Packs the next edge, moving others from forest to forest along a shortest chain. If it cannot be packed, returns
    /// the edges that were in the way, which make two trees on the same vertices.
    fn pack_next(&mut self) -> Result<(), Vec<usize>> {
        let new = self.forests.len();
        let with_room = (0..2).find(|&forest| self.join(forest, new));
        self.forests.push(with_room);
        if with_room.is_some() {
            return Ok(());
        }
        let rooted = [0, 1].map(|forest| self.rooted(forest, None));
        let mut displaced_by = vec![None; new + 1];
        let mut queue = VecDeque::from([new]);
        while let Some(edge) = queue.pop_front() {
            for forest in (0..2).filter(|&forest| self.forests[edge] != Some(forest)).collect::<Vec<_>>() {
                let [mut a, mut b] = self.edges[edge].1;
                let tree = &rooted[forest];
                if self.join(forest, edge) {
                    let chain = std::iter::successors(Some(edge), |&edge| displaced_by[edge]);
                    let mut room = Some(forest);
                    chain.for_each(|edge| std::mem::swap(&mut self.forests[edge], &mut room));
                    return Ok(());
                }
                while a != b {
                    let deeper = if tree[a].1 >= tree[b].1 { &mut a } else { &mut b };
                    let Some((parent, on_cycle)) = tree[*deeper].2 else { break };
                    *deeper = parent;
                    if displaced_by[on_cycle].is_none() {
                        displaced_by[on_cycle] = Some(edge);
                        queue.push_back(on_cycle);
                    }
                }
            }
        }
        Err((0..new).filter(|&edge| displaced_by[edge].is_some()).collect())
    }

    /// Packs the network and `extra` edges between the sides. Returns the two trees that keep one more out, if they do.
    fn trees(network: &Network, extra: usize, budget: &Budget) -> Result<(Self, Option<Vec<usize>>), Limit> {
        let mut packing = Self {
            edges: network.edges.iter().copied().chain(std::iter::repeat_n((IMAGINED, [0, 1]), extra + 1)).collect(),
            forests: Vec::new(),
            is_crowded: vec![false; network.edges.len()],
            vertices: network.vertices,
            leaders: [0, 1].map(|_| (0..network.vertices).collect()),
        };
        let mut in_the_way = None;
        for edge in 0..packing.edges.len() {
            budget.check()?;
            in_the_way = packing.pack_next().err();
            if let (Some(others), true) = (&in_the_way, edge < network.edges.len()) {
                others.iter().chain([&edge]).for_each(|&crowded| packing.is_crowded[crowded] = true);
            }
        }
        Ok((packing, in_the_way))
    }

    /// The cells of those of `edges` that are in each forest.
    fn cells(&self, edges: &[usize]) -> [Vec<usize>; 2] {
        let cells_in = |forest| edges.iter().filter(move |&&edge| self.forests[edge] == Some(forest));
        [0, 1].map(|forest| cells_in(forest).map(|&edge| self.edges[edge].0).collect())
    }
}

/// The cells of two trees by which the network's player wins moving second, if there are any.
pub(super) fn two_trees(network: &Network, budget: &Budget) -> Result<Option<[Vec<usize>; 2]>, Limit> {
    let (packing, edges) = Packing::trees(network, 0, budget)?;
    Ok(edges.map(|edges| packing.cells(&edges)))
}

/// The cells of two forests by which the opponent wins moving second, if there are any. He gives the crowded edges away.
pub(super) fn two_forests(network: &Network, budget: &Budget) -> Result<Option<[Vec<usize>; 2]>, Limit> {
    let (packing, None) = Packing::trees(network, 1, budget)? else { return Ok(None) };
    let sparse: Vec<usize> = (0..network.edges.len()).filter(|&edge| !packing.is_crowded[edge]).collect();
    Ok(Some(packing.cells(&sparse)))
}

/// The cell that the opponent must cut first, if he must and can: one that keeps a second imagined edge out, and that no
/// other edge can replace.
pub(super) fn first_cut(network: &Network, budget: &Budget) -> Result<Option<usize>, Limit> {
    let (packing, in_the_way) = Packing::trees(network, 1, budget)?;
    let is_needed = |edge: &usize| packing.is_crowded.get(*edge) == Some(&false);
    Ok(in_the_way.into_iter().flatten().find(is_needed).map(|edge| packing.edges[edge].0))
}

/// A cell by which the network's player wins moving first: she plays as if the opponent had just cut an imagined edge.
pub(super) fn first_link(network: &Network, budget: &Budget) -> Result<Option<usize>, Limit> {
    let (packing, Some(edges)) = Packing::trees(network, 1, budget)? else { return Ok(None) };
    let imagined = edges.iter().copied().find(|&edge| packing.edges[edge].0 == IMAGINED);
    let halves = imagined.and_then(|edge| Some(packing.rooted(packing.forests[edge]?, Some(edge))));
    let mends = |(cell, [a, b]): &(usize, [usize; 2])| {
        *cell != IMAGINED && halves.as_ref().is_none_or(|halves| halves[*a].0 != halves[*b].0)
    };
    Ok(edges.iter().map(|&edge| packing.edges[edge]).find(mends).map(|(cell, _)| cell))
}
