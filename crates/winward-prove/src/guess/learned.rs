//! Learns an automaton from a grid.
//!
//! A *letter* is one digit of each free coordinate, and a word of letters spells a position, most significant letter
//! first. Greedy words are in the order of their numbers. So the continuations of a word by some number of letters are a
//! *block* of the grid: a range of each coordinate.
//!
//! Two words lead to one state if all their continuations agree, as Myhill and Nerode's theorem has it. Words are taken
//! shortest first, and each joins the first state whose blocks agree with its own as far as the grid has both. The
//! automaton is kept only if it gives back the whole grid. Most comparisons fail in their first few cells, so a
//! numeration that does not suit costs little.

use winward_automata::{Automaton, Numeration, Recurrence, Space, Stop, Track};
use winward_core::{Budget, Limit};

use super::grid::{Grid, NO_POSITION, numbers_at};

/// With more letters than this, the words of any grid are too short to tell states apart.
const MOST_LETTERS: usize = 128;
const MOST_STATES: usize = 2000;
/// The state after a word that spells no position, and none however it goes on.
const DEAD: usize = 1;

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

/// The digits of one coordinate so far.
#[derive(Clone, Copy, Default)]
struct Prefix {
    /// Their value and their carry.
    pair: [i64; 2],
    /// Whether the next digit is held down.
    is_held: bool,
}

struct Learner<'a> {
    grid: &'a Grid,
    radix: u8,
    recurrence: Option<Recurrence>,
    /// For each length, how many words of it can follow a prefix that is not held, and one that is.
    continuations: Vec<[i64; 2]>,
}

/// A range of each coordinate, as its start and its length, cut off at the coordinate's bound.
type Block = Vec<(usize, usize)>;

/// A word, and its blocks by the number of further letters, as far as the grid has them.
struct Word {
    prefixes: Vec<Prefix>,
    blocks: Vec<Block>,
}

impl<'a> Learner<'a> {
    fn new(grid: &'a Grid, numeration: Numeration) -> Self {
        let radix = numeration.radix() as u8;
        let mut learner = Self { grid, radix, recurrence: numeration.recurrence(), continuations: vec![[1, 1]] };
        let longest_side = grid.sides.iter().copied().max().unwrap_or(0) as i64;
        while let Some(&shorter) = learner.continuations.last().filter(|counts| counts[0] <= longest_side) {
            let count = |is_held| {
                let longer =
                    (0..radix).filter_map(|digit| learner.appended(Prefix { is_held, ..Prefix::default() }, digit));
                longer.map(|prefix| shorter[usize::from(prefix.is_held)]).sum()
            };
            learner.continuations.push([false, true].map(count));
        }
        learner
    }

    fn appended(&self, Prefix { pair, is_held }: Prefix, digit: u8) -> Option<Prefix> {
        let (pair, is_held) = match self.recurrence {
            Some(recurrence) => (recurrence.shifted(pair), recurrence.holds_next(is_held, digit)?),
            None => ([pair[0] * i64::from(self.radix), 0], false),
        };
        Some(Prefix { pair: pair.map(|part| part + i64::from(digit)), is_held })
    }

    fn word(&self, prefixes: Vec<Prefix>) -> Word {
        let mut blocks = Vec::new();
        let mut starts = prefixes.clone();
        for counts in &self.continuations {
            let range = |axis: usize| {
                let (start, side) = (starts[axis].pair[0] as usize, self.grid.sides[axis]);
                let len = counts[usize::from(prefixes[axis].is_held)] as usize;
                (self.grid.is_whole[axis] || start + len <= side).then(|| (start, len.min(side.saturating_sub(start))))
            };
            let Some(block) = (0..starts.len()).map(range).collect() else { break };
            blocks.push(block);
            starts = starts.iter().map(|&start| self.appended(start, 0).expect("a zero can follow anything")).collect();
        }
        Word { prefixes, blocks }
    }

    /// Whether two blocks of the same lengths hold the same outputs, from these offsets into the grid.
    fn agree(&self, a: &[(usize, usize)], b: &[(usize, usize)], offsets: [usize; 2]) -> bool {
        let side = self.grid.sides[self.grid.sides.len() - a.len()];
        let [(from_a, len), (from_b, _)] = [(offsets[0] * side + a[0].0, a[0].1), (offsets[1] * side + b[0].0, 0)];
        match a.len() {
            _ if len == 0 => true,
            1 => self.grid.outputs[from_a..][..len] == self.grid.outputs[from_b..][..len],
            _ => (0..len).all(|step| self.agree(&a[1..], &b[1..], [from_a + step, from_b + step])),
        }
    }

    fn are_alike(&self, a: &Word, b: &Word) -> bool {
        a.prefixes.iter().zip(&b.prefixes).all(|(a, b)| a.is_held == b.is_held)
            && a.blocks
                .iter()
                .zip(&b.blocks)
                .all(|(a, b)| a.iter().zip(b).all(|(a, b)| a.1 == b.1) && self.agree(a, b, [0, 0]))
    }

    /// The digits of `letter` after those of `word`, unless that can spell no position.
    fn longer(&self, word: &Word, letter: usize) -> Option<Vec<Prefix>> {
        let radix = usize::from(self.radix);
        let longer = word.prefixes.iter().enumerate().map(|(axis, &prefix)| {
            let longer = self.appended(prefix, (letter / radix.pow(axis as u32) % radix) as u8)?;
            (!self.grid.is_whole[axis] || (longer.pair[0] as usize) < self.grid.sides[axis]).then_some(longer)
        });
        longer.collect()
    }

    /// Nothing if some state is first reached too far out for the grid to show where its letters lead.
    fn states(&self, letters: usize, budget: &Budget) -> Result<Option<Vec<State>>, Limit> {
        let mut words = vec![Some(self.word(vec![Prefix::default(); self.grid.sides.len()])), None];
        let mut states = Vec::new();
        while states.len() < words.len() {
            budget.check()?;
            let mut state = State { output: NO_POSITION, successors: vec![DEAD; letters] };
            for letter in 0..letters {
                let Some(word) = &words[states.len()] else { break };
                let cell = word
                    .prefixes
                    .iter()
                    .zip(&self.grid.sides)
                    .fold(0, |cell, (own, side)| cell * side + own.pair[0] as usize);
                state.output = self.grid.outputs[cell];
                let Some(longer) = self.longer(word, letter).map(|prefixes| self.word(prefixes)) else { continue };
                if longer.blocks.is_empty() || words.len() > MOST_STATES {
                    return Ok(None);
                }
                let known =
                    words.iter().position(|other| other.as_ref().is_some_and(|other| self.are_alike(&longer, other)));
                state.successors[letter] = known.unwrap_or(words.len());
                words.extend(known.is_none().then_some(Some(longer)));
            }
            states.push(state);
        }
        Ok(Some(states))
    }
}

impl Learned {
    pub(crate) fn fit(grid: &Grid, numeration: Numeration, budget: &Budget) -> Result<Option<Self>, Limit> {
        let letters = numeration.radix().checked_pow(grid.free.len() as u32);
        let Some(letters) = letters.filter(|letters| (2..=MOST_LETTERS).contains(letters)) else { return Ok(None) };
        let Some(states) = Learner::new(grid, numeration).states(letters, budget)? else { return Ok(None) };
        let tracks = grid.free.iter().map(|&coordinate| coordinate as Track).collect();
        Ok(Some(Self { numeration, tracks, states }).filter(|learned| learned.gives_back(grid)))
    }

    /// A measure of its size. The smallest automaton that fits a grid is the likeliest to be right.
    pub(crate) fn transitions(&self) -> usize {
        self.states.len() * self.states[0].successors.len()
    }

    fn gives_back(&self, grid: &Grid) -> bool {
        let longest_side = grid.sides.iter().copied().max().unwrap_or(0);
        let digits: Vec<Vec<u8>> = (0..longest_side).map(|number| self.numeration.digits(&number.into())).collect();
        let length = digits.last().map_or(0, Vec::len);
        let digit =
            |number: usize, place: usize| digits[number].iter().nth_back(place).map_or(0, |&digit| usize::from(digit));
        grid.outputs.iter().enumerate().all(|(cell, &output)| {
            let numbers = numbers_at(&grid.sides, cell);
            let letter = |place| {
                numbers.iter().rev().fold(0, |letter, &own| letter * self.numeration.radix() + digit(own, place))
            };
            let last = (0..length).rev().fold(0, |state: usize, place| self.states[state].successors[letter(place)]);
            output == NO_POSITION || self.states[last].output == output
        })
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
