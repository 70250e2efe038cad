//! Learns an automaton from a table. Two prefixes are taken for one state if all short continuations of them agree.

use rustc_hash::FxHashMap;
use winward_automata::{Automaton, Numeration, Space, Stop, Track};
use winward_core::Halt;
use winward_structure::symbolic::Family;

use crate::samples::Oracle;

/// In place of a label, for digits that are no valid position.
const NONE: i64 = -1;
/// A word has a label, and a state that it reaches.
const BYTES_FOR_A_WORD: usize = 16;

#[derive(Clone, PartialEq)]
pub(crate) struct Learned {
    pub(crate) numeration: Numeration,
    tracks: Vec<Track>,
    /// For each state, its label, and its successor on each letter.
    states: Vec<(i64, Vec<usize>)>,
}

impl Learned {
    /// Learns from all words of as many letters as give about `size` positions.
    pub(crate) fn fit(
        oracle: &Oracle<'_>,
        family: &Family,
        numeration: Numeration,
        size: usize,
        moves: u64,
    ) -> Result<Option<Self>, Halt> {
        let free = oracle.free(family);
        let radix = numeration.radix();
        let Some(letters) = radix.checked_pow(free.len() as u32).filter(|letters| (2..=128).contains(letters)) else {
            return Ok(None);
        };
        let length = (size * if numeration == Numeration::Zeckendorf { 16 } else { 2 }).ilog(letters);
        let _lease = oracle.budget.lease(letters.pow(length).saturating_mul(BYTES_FOR_A_WORD))?;
        let mut table = vec![NONE; letters.pow(length)];
        let mut places = Vec::new();
        let mut positions = Vec::new();
        for word in 0..table.len() {
            oracle.budget.check_at(word as u64)?;
            let value = |track: usize| {
                let digits: Vec<u8> = (0..length)
                    .rev()
                    .map(|place| (word / letters.pow(place) / radix.pow(track as u32) % radix) as u8)
                    .collect();
                let is_written_so =
                    numeration != Numeration::Zeckendorf || digits.windows(2).all(|pair| pair != [1, 1]);
                is_written_so.then(|| u64::try_from(numeration.value(&digits)).ok())?
            };
            if let Some(values) = (0..free.len()).map(value).collect::<Option<Vec<_>>>() {
                positions.extend(oracle.member(family, &free, &values)?.inspect(|_| places.push(word)));
            }
        }
        for (word, label) in places.into_iter().zip(oracle.labels(&positions, moves)?) {
            let Some(label) = label else { return Ok(None) };
            table[word] = label.output();
        }
        let states = (0..length).find_map(|depth| states(&table, letters, depth));
        Ok(states.map(|states| Self { numeration, tracks: free.iter().map(|&at| at as Track).collect(), states }))
    }

    pub(crate) fn automaton(&self, space: &Space) -> Result<Automaton, Stop> {
        let letter = |digits: &[u8]| {
            digits.iter().rev().fold(0, |letter, &digit| letter * self.numeration.radix() + usize::from(digit))
        };
        space.scan(
            &self.tracks,
            0,
            |&state: &usize, digits| self.states[state].1[letter(digits)],
            |&state| self.states[state].0.max(0),
        )
    }
}

/// The automaton whose states are told apart by continuations of up to `depth` letters, if the table is long enough to
/// close it and it gives the whole table.
fn states(table: &[i64], letters: usize, depth: u32) -> Option<Vec<(i64, Vec<usize>)>> {
    let future = |word: usize| {
        (0..=depth)
            .map(|more| table.get(word * letters.pow(more)..(word + 1) * letters.pow(more)))
            .collect::<Option<Vec<_>>>()
    };
    let mut words = vec![0];
    let mut known = FxHashMap::from_iter([(future(0)?, 0)]);
    let mut states = Vec::new();
    while let Some(&word) = words.get(states.len()) {
        let successor = |longer: usize| {
            Some(*known.entry(future(longer)?).or_insert_with(|| {
                words.push(longer);
                words.len() - 1
            }))
        };
        states.push((table[word], (word * letters..(word + 1) * letters).map(successor).collect::<Option<Vec<_>>>()?));
    }
    let mut reached = vec![0; table.len()];
    for word in 1..table.len() {
        reached[word] = states[reached[word / letters]].1[word % letters];
    }
    reached.iter().zip(table).all(|(&state, &label)| label == NONE || states[state].0 == label).then_some(states)
}
