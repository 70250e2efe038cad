//! Learns an automaton from a table.
//!
//! A *letter* is one digit of each free coordinate, and a *word* of letters spells a position, most significant letter
//! first. The table has the label of every word of one length, and so of every shorter word, since leading zeros change
//! nothing. A word is held as a number whose digits are its letters, so its continuations of one length are a slice of
//! the table.
//!
//! Two words are taken for one state if all their continuations up to some depth agree, as Myhill and Nerode's theorem
//! has it for unbounded depth. The least depth is used whose automaton gives back the whole table. Each depth costs
//! about one pass over the table.

use rustc_hash::FxHashMap;
use winward_automata::{Automaton, Numeration, Space, Stop, Track};
use winward_core::Halt;
use winward_structure::symbolic::Family;

use crate::samples::Oracle;

/// In place of an output, for a word that spells no valid position.
const NO_POSITION: i64 = -1;
/// A word has an output, and a state that it reaches.
const BYTES_FOR_A_WORD: usize = 16;
/// With more letters than this, the words of any table are too short to tell states apart.
const MOST_LETTERS: usize = 128;
/// The words that a table may have for each position that was asked for, since its length is rounded down.
const WORDS_FOR_A_POSITION: usize = 2;
/// The same in Zeckendorf's numeration, where most words have two ones in a row and spell nothing.
const ZECKENDORF_WORDS_FOR_A_POSITION: usize = 16;

#[derive(Clone, PartialEq)]
pub(crate) struct Learned {
    pub(crate) numeration: Numeration,
    tracks: Vec<Track>,
    /// The first is the start.
    states: Vec<State>,
}

#[derive(Clone, PartialEq)]
struct State {
    output: i64,
    /// The next state for each letter.
    successors: Vec<usize>,
}

/// All words of one length.
struct Words {
    numeration: Numeration,
    tracks: usize,
    letters: usize,
    length: u32,
}

impl Words {
    /// The longest that give about `size` positions, unless there are too few letters or too many.
    fn new(numeration: Numeration, tracks: usize, size: usize) -> Option<Self> {
        let letters = numeration.radix().checked_pow(tracks as u32)?;
        if !(2..=MOST_LETTERS).contains(&letters) {
            return None;
        }
        let words_for_a_position =
            if numeration == Numeration::Zeckendorf { ZECKENDORF_WORDS_FOR_A_POSITION } else { WORDS_FOR_A_POSITION };
        Some(Self { numeration, tracks, letters, length: (size * words_for_a_position).ilog(letters) })
    }

    fn count(&self) -> usize {
        self.letters.pow(self.length)
    }

    /// The number that `word` spells on each track, if it spells one on all.
    fn numbers(&self, word: usize) -> Option<Vec<u64>> {
        (0..self.tracks).map(|track| self.number(word, track)).collect()
    }

    fn number(&self, word: usize, track: usize) -> Option<u64> {
        let radix = self.numeration.radix();
        let digit = |place: u32| {
            let up_to_place = word / self.letters.pow(place);
            (up_to_place / radix.pow(track as u32) % radix) as u8
        };
        let digits: Vec<u8> = (0..self.length).rev().map(digit).collect();
        if self.numeration == Numeration::Zeckendorf && digits.windows(2).any(|pair| pair == [1, 1]) {
            return None;
        }
        u64::try_from(self.numeration.value(&digits)).ok()
    }
}

impl Learned {
    /// Learns from a table of about `size` positions, which must be solved within about `moves` moves.
    pub(crate) fn fit(
        oracle: &Oracle<'_>,
        family: &Family,
        numeration: Numeration,
        size: usize,
        moves: u64,
    ) -> Result<Option<Self>, Halt> {
        let free = oracle.free(family);
        let Some(words) = Words::new(numeration, free.len(), size) else { return Ok(None) };
        let _lease = oracle.budget.lease(words.count().saturating_mul(BYTES_FOR_A_WORD))?;
        let mut valid_words = Vec::new();
        let mut positions = Vec::new();
        for word in 0..words.count() {
            oracle.budget.check_at(word as u64)?;
            if let Some(numbers) = words.numbers(word)
                && let Some(position) = oracle.member(family, &free, &numbers)?
            {
                valid_words.push(word);
                positions.push(position);
            }
        }
        let mut outputs = vec![NO_POSITION; words.count()];
        for (word, label) in valid_words.into_iter().zip(oracle.labels(&positions, moves)?) {
            let Some(label) = label else { return Ok(None) };
            outputs[word] = label.output();
        }

        let table = Observations { outputs, letters: words.letters };
        let mut candidates = (0..words.length).filter_map(|depth| table.states_at_depth(depth));
        let Some(states) = candidates.find(|states| table.is_given_by(states)) else { return Ok(None) };
        let tracks = free.iter().map(|&coordinate| coordinate as Track).collect();
        Ok(Some(Self { numeration, tracks, states }))
    }

    pub(crate) fn automaton(&self, space: &Space) -> Result<Automaton, Stop> {
        let radix = self.numeration.radix();
        let step = |&state: &usize, digits: &[u8]| {
            let letter = digits.iter().rev().fold(0, |letter, &digit| letter * radix + usize::from(digit));
            self.states[state].successors[letter]
        };
        let output = |&state: &usize| match self.states[state].output {
            // Any label will do where there is no position.
            NO_POSITION => 0,
            output => output,
        };
        space.scan(&self.tracks, 0, step, output)
    }
}

/// The output for each word.
struct Observations {
    outputs: Vec<i64>,
    letters: usize,
}

impl Observations {
    /// The outputs for the continuations of `word` by each number of letters up to `depth`, if the table has them all.
    fn future(&self, word: usize, depth: u32) -> Option<Vec<&[i64]>> {
        let continuations = |length: u32| {
            let count = self.letters.pow(length);
            self.outputs.get(word * count..(word + 1) * count)
        };
        (0..=depth).map(continuations).collect()
    }

    /// The automaton with a state for each future of this depth, if the table is long enough to close it.
    fn states_at_depth(&self, depth: u32) -> Option<Vec<State>> {
        // Breadth first, so each state is represented by its shortest word.
        let mut representatives = vec![0];
        let mut state_of_future = FxHashMap::from_iter([(self.future(0, depth)?, 0)]);
        let mut states = Vec::new();
        while let Some(&word) = representatives.get(states.len()) {
            let mut successors = Vec::with_capacity(self.letters);
            for letter in 0..self.letters {
                let longer = word * self.letters + letter;
                let successor = state_of_future.entry(self.future(longer, depth)?).or_insert_with(|| {
                    representatives.push(longer);
                    representatives.len() - 1
                });
                successors.push(*successor);
            }
            states.push(State { output: self.outputs[word], successors });
        }
        Some(states)
    }

    /// Whether the automaton has the right output for every word that spells a position.
    fn is_given_by(&self, states: &[State]) -> bool {
        let mut reached = vec![0; self.outputs.len()];
        for word in 1..self.outputs.len() {
            let before_last_letter = reached[word / self.letters];
            reached[word] = states[before_last_letter].successors[word % self.letters];
        }
        let agrees = |(&state, &output): (&usize, &i64)| output == NO_POSITION || states[state].output == output;
        reached.iter().zip(&self.outputs).all(agrees)
    }
}
