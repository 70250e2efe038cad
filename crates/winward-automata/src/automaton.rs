//! The automaton itself: running it, listing its transitions and storing it.

use num_bigint::BigUint;
use serde::{Deserialize, Serialize};

use crate::diagram::{Builder, Diagram, Edge, Fan, NO_TRACK};
use crate::{Numeration, Track};

/// A deterministic automaton with a number as each state's output. One that stands for a set outputs 1 and 0.
///
/// State 0 is the start, and the letter of zeros leads from it to itself. On digits that are not
/// greedy, the output means nothing; [`crate::Space`] rules them out wherever it quantifies.
#[derive(Clone, Debug)]
pub struct Automaton {
    pub(crate) numeration: Numeration,
    pub(crate) diagram: Diagram,
    /// For each state, the edge at which reading a letter begins.
    pub(crate) roots: Vec<Edge>,
    pub(crate) outputs: Vec<i64>,
}

/// An automaton as plain data. A *target* below `outputs.len()` is that state; the others count on into `tests`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Stored {
    /// Each state's output.
    pub outputs: Vec<i64>,
    /// For each state, the target at which reading a letter begins.
    pub next: Vec<u32>,
    /// A track, then the target for each of its digits.
    pub tests: Vec<Vec<u32>>,
}

impl Automaton {
    /// The automaton that always outputs `output`.
    pub fn constant(numeration: Numeration, output: i64) -> Self {
        let diagram = Builder::new(numeration.radix()).diagram;
        Self { numeration, diagram, roots: vec![Edge::to_state(0)], outputs: vec![output] }
    }

    /// How it reads numbers.
    pub fn numeration(&self) -> Numeration {
        self.numeration
    }

    /// Each state's output.
    pub fn outputs(&self) -> &[i64] {
        &self.outputs
    }

    /// The memory that it holds.
    pub fn bytes(&self) -> usize {
        self.diagram.len() * 4 * (self.diagram.radix + 1) + self.outputs.len() * 12
    }

    /// The tracks that it reads, in ascending order.
    pub fn tracks(&self) -> Vec<Track> {
        let mut tracks = Vec::new();
        for track in &self.diagram.tracks {
            if let Err(place) = tracks.binary_search(track) {
                tracks.insert(place, *track);
            }
        }
        tracks
    }

    /// The output when each track holds `value(track)`.
    pub fn run(&self, value: impl Fn(Track) -> BigUint) -> i64 {
        self.run_on_words(|track| self.numeration.digits(&value(track)))
    }

    /// The output when each track holds the digits `word(track)`.
    pub(crate) fn run_on_words(&self, word: impl Fn(Track) -> Vec<u8>) -> i64 {
        let tracks = self.tracks();
        let words: Vec<_> = tracks.iter().copied().map(word).collect();
        let length = words.iter().map(Vec::len).max().unwrap_or(0);
        let mut state = 0;
        for place in (0..length).rev() {
            let digit = |track| digit_at(&words[tracks.partition_point(|&other| other < track)], place);
            state = self.diagram.follow(self.roots[state], digit);
        }
        self.outputs[state]
    }

    /// The transitions out of `state`: the digits that each one tests, and where it leads. `None` if over `most`.
    #[allow(clippy::type_complexity)]
    pub fn transitions(&self, state: usize, most: usize) -> Option<Vec<(Vec<(Track, u8)>, usize)>> {
        let mut found = Vec::new();
        let mut stack = vec![(Vec::new(), self.roots[state])];
        while let Some((path, edge)) = stack.pop() {
            match edge.state() {
                Some(_) if found.len() == most => return None,
                Some(next) => found.push((path, next)),
                None => {
                    for (digit, &next) in self.diagram.fan(edge.node()).iter().enumerate().rev() {
                        stack.push(([&path[..], &[(self.diagram.top(edge), digit as u8)]].concat(), next));
                    }
                }
            }
        }
        Some(found)
    }

    /// The automaton as plain data.
    pub fn store(&self) -> Stored {
        let target = |edge: &Edge| edge.state().unwrap_or_else(|| self.outputs.len() + edge.node()) as u32;
        let test = |(node, &track)| std::iter::once(track).chain(self.diagram.fan(node).iter().map(target)).collect();
        Stored {
            outputs: self.outputs.clone(),
            next: self.roots.iter().map(target).collect(),
            tests: self.diagram.tracks.iter().enumerate().map(test).collect(),
        }
    }

    /// Reads plain data, which may use the tracks below `tracks`, and checks every invariant.
    pub fn load(stored: &Stored, numeration: Numeration, tracks: usize) -> Result<Self, &'static str> {
        if stored.outputs.is_empty() || stored.next.len() != stored.outputs.len() {
            return Err("it needs a state, and a `next` for each output");
        }
        let mut builder = Builder::new(numeration.radix());
        let mut edges: Vec<Edge> = (0..stored.outputs.len()).map(Edge::to_state).collect();
        let resolve = |edges: &[Edge], targets: &[u32]| {
            let fan: Option<Fan> = targets.iter().map(|&target| edges.get(target as usize).copied()).collect();
            fan.ok_or("a target is neither a state nor an earlier test")
        };
        for test in &stored.tests {
            if test.len() != numeration.radix() + 1 || test[0] as usize >= tracks.min(NO_TRACK as usize) {
                return Err("a test needs a track that exists, and a target for each digit");
            }
            let fan = resolve(&edges, &test[1..])?;
            if fan.iter().any(|&edge| builder.diagram.top(edge) <= test[0]) {
                return Err("tracks must be tested in ascending order");
            }
            edges.push(builder.test(test[0], &fan));
        }
        let roots = resolve(&edges, &stored.next)?.to_vec();
        if builder.diagram.follow(roots[0], |_| 0) != 0 {
            return Err("leading zeros must leave it in its first state");
        }
        Ok(Self { numeration, diagram: builder.diagram, roots, outputs: stored.outputs.clone() })
    }
}

/// The digit of `word` at `place`, counted from the least significant.
pub(crate) fn digit_at(word: &[u8], place: usize) -> usize {
    word.len().checked_sub(place + 1).map_or(0, |index| word[index].into())
}
