//! Changing the tracks that an automaton reads.
//!
//! The diagram is rebuilt from its last tests to its first, and each test sinks below those whose new tracks come before
//! its own. That is linear if the order is kept, but another order can make a diagram exponentially larger.

use rustc_hash::FxHashMap;

use super::construction::Construction;
use super::{Space, Stop};
use crate::diagram::{Edge, Fan, NO_TRACK};
use crate::{Automaton, Track};

impl Space {
    /// The automaton that reads `new(track)` where this one reads `track`. Tracks may merge or change their order.
    pub fn rename(&self, automaton: &Automaton, new: impl Fn(Track) -> Track) -> Result<Automaton, Stop> {
        let mut work = Construction::new(self);
        let mut known = FxHashMap::default();
        let states: Vec<Edge> = (0..automaton.roots.len()).map(Edge::to_state).collect();
        let mut nodes: Vec<Edge> = Vec::with_capacity(automaton.diagram.len());
        for (node, &track) in automaton.diagram.tracks.iter().enumerate() {
            let fan = automaton.diagram.fan(node).iter().map(|edge| *edge.pick(&states, &nodes)).collect();
            nodes.push(insert(&mut work, &mut known, new(track), fan)?);
        }
        let roots = automaton.roots.iter().map(|edge| *edge.pick(&states, &nodes)).collect();
        let outputs = automaton.outputs.clone();
        let renamed = Automaton { numeration: self.numeration, diagram: work.builder.diagram, roots, outputs };
        // Merging tracks leaves states that cannot be reached, and reordering leaves nodes that are not used. A product
        // keeps only what it reaches.
        self.combine(&renamed, &self.constant(0), |output, _| output)
    }
}

/// A test of `track` whose edges may themselves test that track, or earlier ones.
fn insert(
    work: &mut Construction<usize>,
    known: &mut FxHashMap<(Track, Fan), Edge>,
    track: Track,
    fan: Fan,
) -> Result<Edge, Stop> {
    let first = fan.iter().map(|&edge| work.builder.diagram.top(edge)).min().unwrap_or(NO_TRACK);
    if first >= track {
        // A second test of the same track must see the same digit.
        return work.test(track, |work, digit| Ok(work.builder.diagram.given(fan[digit], track, digit)));
    }
    let key = (track, fan);
    if let Some(&edge) = known.get(&key) {
        return Ok(edge);
    }
    let edge = work.test(first, |work, digit| {
        let fan = key.1.iter().map(|&edge| work.builder.diagram.given(edge, first, digit)).collect();
        insert(work, known, track, fan)
    })?;
    known.insert(key, edge);
    Ok(edge)
}
