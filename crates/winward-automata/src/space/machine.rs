//! The automaton of a [`Machine`].
//!
//! A state is a memory between letters, and a node of the diagram is a memory within one. Each is expanded once, so the
//! cost is the number of different memories at each track, and not the number of letters.

use rustc_hash::FxHashMap;

use super::construction::Construction;
use super::{Machine, Space, Stop};
use crate::diagram::Edge;
use crate::{Automaton, Track};

/// Reading a letter recurses once for each track.
const MOST_TRACKS: usize = 1 << 13;

impl Space {
    /// The automaton of a machine, which reads `tracks`. They may come in any order, and more than once.
    pub fn build<M: Machine>(&self, tracks: &[Track], machine: &M) -> Result<Automaton, Stop> {
        if tracks.len() > MOST_TRACKS {
            return Err(Stop::TooLarge);
        } else if !tracks.is_sorted_by(|a, b| a < b) {
            // A diagram tests tracks in ascending order, so build on tracks 0, 1, ... and rename them.
            let places: Vec<Track> = (0..tracks.len() as Track).collect();
            return self.rename(&self.build(&places, machine)?, |place| tracks[place as usize]);
        }
        let mut unfolding = Unfolding { machine, tracks, known: FxHashMap::default() };
        let root = |work: &mut Construction<_>, memory: &M::Memory| unfolding.read_from(work, 0, memory.clone());
        Construction::new(self).explore(machine.start(), root, |memory| machine.output(memory))
    }
}

struct Unfolding<'a, M: Machine> {
    machine: &'a M,
    tracks: &'a [Track],
    /// The result of [`Unfolding::read_from`] for each index and memory.
    known: FxHashMap<(usize, M::Memory), Edge>,
}

impl<M: Machine> Unfolding<'_, M> {
    /// The edge that reads the rest of a letter, from the track at `index` on.
    fn read_from(&mut self, work: &mut Construction<M::Memory>, index: usize, memory: M::Memory) -> Result<Edge, Stop> {
        let Some(&track) = self.tracks.get(index) else { return Ok(work.state(memory)) };
        let key = (index, memory);
        if let Some(&edge) = self.known.get(&key) {
            return Ok(edge);
        }
        let edge = work.test(track, |work, digit| {
            let memory = self.machine.read(&key.1, index, digit as u8);
            self.read_from(work, index + 1, memory)
        })?;
        self.known.insert(key, edge);
        Ok(edge)
    }
}
