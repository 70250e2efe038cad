//! The existential quantifier, by the subset construction.
//!
//! Without the hidden track the automaton must guess its digits. A state of the result is the set of states that some
//! guess leads to, and it accepts if one of them does. There may be exponentially many such sets.

use rustc_hash::FxHashMap;

use super::construction::Construction;
use super::{Space, Stop};
use crate::diagram::{Diagram, Edge, NO_TRACK};
use crate::{Automaton, Track};

impl Space {
    /// The set of values of the other tracks for which some number on `hidden` is in `set`.
    pub fn exists(&self, set: &Automaton, hidden: Track) -> Result<Automaton, Stop> {
        if !set.diagram.tracks.contains(&hidden) {
            return Ok(set.clone());
        }
        let set = &self.well_formed(set, &set.tracks())?;
        let never = set.sink(0);
        let always = set.sink(1);
        let mut projection = Projection { diagram: &set.diagram, hidden, never, always, known: FxHashMap::default() };
        let root = |work: &mut Construction<_>, edges: &Vec<Edge>| {
            projection.any_of(work, states(edges).map(|state| set.roots[state]).collect())
        };
        let accepts = |edges: &Vec<Edge>| states(edges).any(|state| set.outputs[state] != 0).into();
        Construction::new(self).explore(start_states(set, hidden), root, accepts)
    }
}

fn states(edges: &[Edge]) -> impl Iterator<Item = usize> {
    edges.iter().filter_map(|edge| edge.state())
}

/// The hidden number may be longer than all the others, so reading starts wherever its extra digits can lead.
fn start_states(set: &Automaton, hidden: Track) -> Vec<Edge> {
    let mut found = vec![0];
    let mut seen = vec![false; set.roots.len()];
    seen[0] = true;
    let mut done = 0;
    while let Some(&state) = found.get(done) {
        done += 1;
        for digit in 0..set.diagram.radix {
            let next = set.diagram.follow(set.roots[state], |track| if track == hidden { digit } else { 0 });
            if !seen[next] {
                seen[next] = true;
                found.push(next);
            }
        }
    }
    found.into_iter().map(Edge::to_state).collect()
}

struct Projection<'a> {
    diagram: &'a Diagram,
    hidden: Track,
    /// The states that reject and that accept for good. The first adds nothing to a set, and the second decides it.
    never: Option<Edge>,
    always: Option<Edge>,
    known: FxHashMap<Vec<Edge>, Edge>,
}

impl Projection<'_> {
    /// The edge that follows all of `edges` at once, with every digit on the hidden track.
    fn any_of(&mut self, work: &mut Construction<Vec<Edge>>, mut edges: Vec<Edge>) -> Result<Edge, Stop> {
        edges.retain(|&edge| Some(edge) != self.never);
        edges.sort_unstable();
        edges.dedup();
        if let Some(always) = self.always
            && edges.binary_search(&always).is_ok()
        {
            edges = vec![always];
        }
        let diagram = self.diagram;
        let track = edges.iter().map(|&edge| diagram.top(edge)).min().unwrap_or(NO_TRACK);
        work.spend(edges.len() / 8)?;
        if track == NO_TRACK {
            return Ok(work.state(edges));
        }
        if let Some(&edge) = self.known.get(&edges) {
            return Ok(edge);
        }
        let given = |digit| edges.iter().map(move |&edge| diagram.given(edge, track, digit));
        let edge = if track == self.hidden {
            self.any_of(work, (0..diagram.radix).flat_map(given).collect())?
        } else {
            work.test(track, |work, digit| self.any_of(work, given(digit).collect()))?
        };
        self.known.insert(edges, edge);
        Ok(edge)
    }
}
