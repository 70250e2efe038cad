//! Packs the edges of a graph into two disjoint forests, as many as will go: the union of two graphic matroids.
//!
//! Edges are added one at a time. One that closes a cycle in both forests may displace an edge of either cycle, which
//! must then go into the other forest, and so on. A breadth-first search finds the shortest such chain, and along a
//! shortest chain both stay forests. If there is none, the edges that the search met are two trees on one set of
//! vertices, so no packing has room for the new edge.
//!
//! An edge that fits at once costs two look-ups in a union-find table. Any other costs a walk round a cycle for each
//! edge that the search meets.

use std::collections::VecDeque;

pub(super) const FORESTS: [usize; 2] = [0, 1];

pub(super) struct Forests {
    vertices: usize,
    /// The two ends of each edge that has been added.
    ends: Vec<[usize; 2]>,
    /// The forest that each of those is in, if it was packed.
    forest_of: Vec<Option<usize>>,
    /// For each forest, the vertices that it joins. Trading an edge for another of its cycle leaves those as they are.
    components: [Components; 2],
}

/// A vertex of a forest whose trees have been given roots.
#[derive(Clone, Copy)]
pub(super) struct RootedVertex {
    pub(super) root: usize,
    depth: usize,
    /// The way towards the root.
    parent: Option<Link>,
}

/// An edge, seen from one of its ends.
#[derive(Clone, Copy)]
struct Link {
    edge: usize,
    other_end: usize,
}

impl Forests {
    pub(super) fn new(vertices: usize) -> Self {
        let components = FORESTS.map(|_| Components::new(vertices));
        Self { vertices, ends: Vec::new(), forest_of: Vec::new(), components }
    }

    /// Edges are numbered in the order in which they were added.
    pub(super) fn forest_of(&self, edge: usize) -> Option<usize> {
        self.forest_of[edge]
    }

    /// Adds an edge. If it cannot be packed, returns the edges that were in the way.
    pub(super) fn add(&mut self, ends: [usize; 2]) -> Result<(), Vec<usize>> {
        let new = self.ends.len();
        self.ends.push(ends);
        self.forest_of.push(None);
        for forest in FORESTS {
            if self.components[forest].join(ends) {
                self.forest_of[new] = Some(forest);
                return Ok(());
            }
        }
        self.make_room_for(new)
    }

    fn make_room_for(&mut self, new: usize) -> Result<(), Vec<usize>> {
        let rooted = FORESTS.map(|forest| self.rooted(forest, None));
        let mut displaced_by = vec![None; self.ends.len()];
        let mut queue = VecDeque::from([new]);
        while let Some(edge) = queue.pop_front() {
            for forest in FORESTS {
                if self.forest_of[edge] == Some(forest) {
                    continue;
                }
                if self.components[forest].join(self.ends[edge]) {
                    self.shift_along_chain(edge, forest, &displaced_by);
                    return Ok(());
                }
                each_edge_between(&rooted[forest], self.ends[edge], |on_cycle| {
                    if displaced_by[on_cycle].is_none() {
                        displaced_by[on_cycle] = Some(edge);
                        queue.push_back(on_cycle);
                    }
                });
            }
        }
        Err((0..new).filter(|&edge| displaced_by[edge].is_some()).collect())
    }

    /// Moves `last` into `forest`, the edge that displaced it into its place, and so on back to the new edge.
    fn shift_along_chain(&mut self, last: usize, forest: usize, displaced_by: &[Option<usize>]) {
        let mut vacancy = Some(forest);
        let mut next = Some(last);
        while let Some(edge) = next {
            vacancy = std::mem::replace(&mut self.forest_of[edge], vacancy);
            next = displaced_by[edge];
        }
    }

    /// Each vertex of `forest`, less the edge `without`, with a root for each tree.
    pub(super) fn rooted(&self, forest: usize, without: Option<usize>) -> Vec<RootedVertex> {
        let mut links = vec![Vec::new(); self.vertices];
        for (edge, &[a, b]) in self.ends.iter().enumerate() {
            if self.forest_of[edge] == Some(forest) && Some(edge) != without {
                links[a].push(Link { edge, other_end: b });
                links[b].push(Link { edge, other_end: a });
            }
        }
        let mut rooted: Vec<_> = (0..self.vertices).map(|root| RootedVertex { root, depth: 0, parent: None }).collect();
        let mut is_reached = vec![false; self.vertices];
        let mut stack = Vec::new();
        for root in 0..self.vertices {
            if is_reached[root] {
                continue;
            }
            is_reached[root] = true;
            stack.push(root);
            while let Some(vertex) = stack.pop() {
                for &Link { edge, other_end: child } in &links[vertex] {
                    if !is_reached[child] {
                        is_reached[child] = true;
                        let parent = Some(Link { edge, other_end: vertex });
                        rooted[child] = RootedVertex { root, depth: rooted[vertex].depth + 1, parent };
                        stack.push(child);
                    }
                }
            }
        }
        rooted
    }
}

/// Visits the edges of the path between two vertices of one tree, by climbing from the deeper until they meet.
fn each_edge_between(rooted: &[RootedVertex], [mut a, mut b]: [usize; 2], mut visit: impl FnMut(usize)) {
    while a != b {
        let deeper = if rooted[a].depth >= rooted[b].depth { &mut a } else { &mut b };
        let Some(parent) = rooted[*deeper].parent else { return };
        *deeper = parent.other_end;
        visit(parent.edge);
    }
}

/// A union-find table of vertices, with path halving.
struct Components {
    leaders: Vec<usize>,
}

impl Components {
    fn new(vertices: usize) -> Self {
        Self { leaders: (0..vertices).collect() }
    }

    fn find(&mut self, mut vertex: usize) -> usize {
        while self.leaders[vertex] != vertex {
            self.leaders[vertex] = self.leaders[self.leaders[vertex]];
            vertex = self.leaders[vertex];
        }
        vertex
    }

    /// Joins the two vertices, and returns whether they were apart.
    fn join(&mut self, [a, b]: [usize; 2]) -> bool {
        let a = self.find(a);
        let b = self.find(b);
        self.leaders[a] = b;
        a != b
    }
}
