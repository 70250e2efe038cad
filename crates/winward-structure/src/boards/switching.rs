//! Switching games: claim games in which the open cells are the edges of a graph, and a player joins two vertices.
//!
//! The graph may be written with `reachable`, or be a board on which no open cell touches more than two things, as in
//! Bridg-It. The opponent may have no goal, may cut the same graph, or may join the ends of its dual.

use petgraph::unionfind::UnionFind;
use rustc_hash::{FxHashMap, FxHashSet};
use winward_core::Player;
use winward_lang::tree::Cells;

use super::Claims;
use super::goal::{Goal, Graph, PLAYERS, Spot, View};

/// One player's graph, in which whatever she has joined is one vertex. Vertices 0 and 1 are the ends.
#[derive(Clone, Debug)]
pub struct Network {
    /// How many vertices there are.
    pub vertices: usize,
    /// The open cells that would join two different vertices, with those. Other open cells make no difference.
    pub edges: Vec<(usize, [usize; 2])>,
}

/// The graphs of a claim game's position, in which every claim that meets a goal wins.
#[derive(Clone, Debug)]
pub struct Switching {
    networks: [Option<Network>; 2],
    are_dual: bool,
    /// For each player, whether her goal is met just when the opponent can no longer join his network's ends.
    opposes: [bool; 2],
    has_no_goal: [bool; 2],
    winner_when_full: Option<Player>,
}

impl Switching {
    /// Nothing unless some player has a network. No goal may be met yet.
    pub fn new(claims: &Claims) -> Option<Self> {
        claims.must_win_early().is_none().then_some(())?;
        let networks = PLAYERS.map(|player| match claims.goal(player) {
            Goal::Crosses(cells, view) => Network::of_board(claims, player, *cells, view),
            Goal::Joins(graph) => Network::of_graph(claims, player, graph),
            Goal::Sets(_) | Goal::Cuts(_) => None,
        });
        let are_dual = matches!(&networks, [Some(first), Some(second)] if first.is_dual_of(second));
        let opposes = PLAYERS.map(|player| match (claims.goal(player), claims.goal(player.other())) {
            (Goal::Cuts(cut), Goal::Joins(joined)) => cut == joined && is_shared_out(claims, cut),
            _ => are_dual,
        });
        let has_no_goal = PLAYERS.map(|player| claims.goal(player).is_none());
        let winner_when_full = claims.winner_when_full();
        networks.iter().any(Option::is_some).then_some(Self {
            networks,
            are_dual,
            opposes,
            has_no_goal,
            winner_when_full,
        })
    }

    pub(super) fn has_dual_networks(&self) -> bool {
        self.are_dual
    }

    /// The network of `player`, if she wins by any play in which she can still join its ends at every turn.
    pub fn to_join(&self, player: Player) -> Option<&Network> {
        let opponent = player.other() as usize;
        self.networks[player as usize].as_ref().filter(|_| self.has_no_goal[opponent] || self.opposes[opponent])
    }

    /// The opponent's network, if `player` wins by any play in which its ends are never joined.
    pub fn to_cut(&self, player: Player) -> Option<&Network> {
        let wins = self.opposes[player as usize] || self.winner_when_full == Some(player);
        self.networks[player.other() as usize].as_ref().filter(|_| wins)
    }
}

/// Whether each cell of `graph` is held by a player or can still be claimed.
fn is_shared_out(claims: &Claims, graph: &Graph) -> bool {
    graph.edges.iter().all(|(spot, _)| match *spot {
        Spot::Cell(cell) => claims.open[cell as usize] || claims.owners[cell as usize].is_some(),
        Spot::Always | Spot::Never => true,
    })
}

impl Network {
    /// The network whose vertices are the parts of `joined`, of which 0 and 1 hold the ends. Nothing if those are
    /// joined, or a cell is two edges.
    fn new(joined: &mut UnionFind<usize>, links: Vec<(usize, [usize; 2])>) -> Option<Self> {
        let mut vertices = FxHashMap::from_iter([(joined.find_mut(0), 0), (joined.find_mut(1), 1)]);
        let mut cells = FxHashSet::default();
        (vertices.len() == 2 && links.iter().all(|(cell, _)| cells.insert(*cell))).then_some(())?;
        let mut vertex = |point: usize| {
            let next = vertices.len();
            *vertices.entry(joined.find_mut(point)).or_insert(next)
        };
        let edges = links.into_iter().map(|(cell, points)| (cell, points.map(&mut vertex)));
        let edges = edges.filter(|(_, [a, b])| a != b).collect();
        Some(Self { vertices: vertices.len(), edges })
    }

    fn of_graph(claims: &Claims, player: Player, graph: &Graph) -> Option<Self> {
        let mut points = FxHashMap::from_iter(graph.ends.into_iter().zip(0..));
        let mut joined = UnionFind::new(2 + 2 * graph.edges.len());
        let mut links = Vec::new();
        for &(spot, ends) in &graph.edges {
            let [a, b] = ends.map(|end| {
                let next = points.len();
                *points.entry(end).or_insert(next)
            });
            if claims.counts(spot, player) {
                joined.union(a, b);
            }
            links.extend(claims.open_cell(spot).map(|cell| (cell, [a, b])));
        }
        (graph.ends[0] != graph.ends[1]).then(|| Self::new(&mut joined, links))?
    }

    /// An open cell is an edge if it touches at most two things: sides, groups of the player's cells, or open cells.
    fn of_board(claims: &Claims, player: Player, cells: Cells, view: &View) -> Option<Self> {
        /// The points 0 and 1 are the top and the bottom. The spots follow.
        const FIRST_SPOT: usize = 2;
        let neighbours = |place: usize| {
            let row = place / view.cols;
            let col = place % view.cols;
            let inside = cells.steps().iter().filter_map(move |&(down, right)| {
                let row = row.checked_add_signed(down).filter(|&row| row < view.rows())?;
                Some(FIRST_SPOT + row * view.cols + col.checked_add_signed(right).filter(|&col| col < view.cols)?)
            });
            inside.chain((row == 0).then_some(0)).chain((row + 1 == view.rows()).then_some(1))
        };
        let spot = |point: usize| point.checked_sub(FIRST_SPOT).map_or(Spot::Always, |place| view.spots[place]);

        let mut joined = UnionFind::new(FIRST_SPOT + view.spots.len());
        for place in (0..view.spots.len()).filter(|&place| claims.counts(view.spots[place], player)) {
            for point in neighbours(place).filter(|&point| claims.counts(spot(point), player)) {
                joined.union(FIRST_SPOT + place, point);
            }
        }
        // Where two open cells touch there is a vertex between them.
        let mut junctions = FxHashMap::default();
        let mut links = Vec::new();
        for (place, cell) in
            view.spots.iter().enumerate().filter_map(|(place, &spot)| Some((place, claims.open_cell(spot)?)))
        {
            let mut touched = Vec::new();
            for point in neighbours(place) {
                if claims.counts(spot(point), player) {
                    touched.push(joined.find_mut(point));
                } else if claims.open_cell(spot(point)).is_some() {
                    let own = FIRST_SPOT + place;
                    touched
                        .push(*junctions.entry((own.min(point), own.max(point))).or_insert_with(|| joined.new_set()));
                }
            }
            touched.sort_unstable();
            touched.dedup();
            match touched[..] {
                [] | [_] => links.push((cell, [0, 0])),
                [a, b] => links.push((cell, [a, b])),
                _ => return None,
            }
        }
        Self::new(&mut joined, links)
    }

    /// The groups of vertices that the edges join whose cells pass `is_chosen`.
    pub fn joined_by(&self, is_chosen: impl Fn(usize) -> bool) -> UnionFind<usize> {
        let mut joined = UnionFind::new(self.vertices);
        for (_, [a, b]) in self.edges.iter().filter(|(cell, _)| is_chosen(*cell)) {
            joined.union(*a, *b);
        }
        joined
    }

    /// Whether, however the open cells are shared out, just one of the two networks gets its ends joined.
    ///
    /// Give each an extra edge between its ends. If the edges at each vertex of one form cycles in the other, and the
    /// sizes of their spanning forests add up to the number of edges, then the cuts of one are just the cycles of the other.
    fn is_dual_of(&self, other: &Self) -> bool {
        const EXTRA: (usize, [usize; 2]) = (usize::MAX, [0, 1]);
        let theirs: FxHashMap<usize, [usize; 2]> = other.edges.iter().copied().chain([EXTRA]).collect();
        let mut odd_pairs = FxHashSet::default();
        let mut edges = theirs.len();
        for (cell, own_ends) in self.edges.iter().chain([&EXTRA]) {
            edges += usize::from(!theirs.contains_key(cell));
            for pair in
                own_ends.iter().flat_map(|&own| theirs.get(cell).into_iter().flatten().map(move |&their| (own, their)))
            {
                if !odd_pairs.remove(&pair) {
                    odd_pairs.insert(pair);
                }
            }
        }
        let forest_size = |network: &Self| {
            let mut joined = UnionFind::<usize>::new(network.vertices);
            network.edges.iter().chain([&EXTRA]).filter(|(_, [a, b])| joined.union(*a, *b)).count()
        };
        odd_pairs.is_empty() && forest_size(self) + forest_size(other) == edges
    }
}
