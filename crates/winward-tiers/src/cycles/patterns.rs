//! Moves as patterns of bits, which can be undone.
//!
//! A *pattern* is the moves that set the same bits and clear the same bits, such as those that slide a piece from one cell to
//! another. It also keeps the other bits in which all their children agree. A game has few patterns however many moves it has.
//! A position that agrees with a pattern may have come by it, and flipping those bits gives the parent.
//!
//! A tier holds canonical positions, whose parents may be images of those whose moves were seen. So the patterns are closed under
//! the symmetries.

use smallvec::SmallVec;
use winward_core::keys::{Width, same};
use winward_core::{Game, Moves};

use crate::judge::read_tag;
use crate::set::{Names, quick_hash};

/// Matching takes a step for every 64 patterns and each byte of a key.
const MOST_PATTERNS: usize = 1 << 12;

const RECENT_BITS: u32 = 15;

pub(super) struct Patterns {
    words: usize,
    /// A pattern's name is the bits that it sets, those that it clears, and whether the same player moves next.
    names: Names,
    /// For each pattern the bits that are 1 in all its children, and then those that are 0 in all.
    agreed: Vec<u64>,
    /// By a hash of what a move changes, the pattern of the last such move. Nearly every move adds nothing to that.
    recent: Vec<u16>,
}

/// Patterns, ready to be undone.
pub(super) struct Matcher {
    words: usize,
    /// The words of a set of patterns, in groups of four.
    groups: usize,
    /// The bytes of a key that some pattern looks at, each by its word and shift.
    bytes: Vec<(usize, u32)>,
    /// For each of those and each value of it, the set of patterns that allow it.
    allowed: Vec<[u64; 4]>,
    /// For each pattern the bits that it flips, and whether the same player moves next.
    flips: Vec<u64>,
    are_again: Vec<bool>,
}

impl Patterns {
    pub(super) const MOST_WORDS: usize = 4;

    pub(super) fn new(words: usize) -> Self {
        Self { words, names: Names::new(2 * words + 1), agreed: Vec::new(), recent: vec![u16::MAX; 1 << RECENT_BITS] }
    }

    pub(super) fn are_too_many(&self) -> bool {
        self.names.len() > MOST_PATTERNS
    }

    /// Takes in `moves`, which leave some of `parents`.
    pub(super) fn learn(&mut self, parents: &[u64], moves: &Moves) {
        match self.words {
            1 => self.learn_with(Width::<1>(1), parents, moves),
            2 => self.learn_with(Width::<2>(2), parents, moves),
            words => self.learn_with(Width::<0>(words), parents, moves),
        }
    }

    fn learn_with<const W: usize>(&mut self, width: Width<W>, parents: &[u64], moves: &Moves) {
        let words = width.words();
        for (child, &tag) in moves.children().chunks_exact(words).zip(moves.tags()) {
            let (parent, is_again) = read_tag(tag);
            let parent = width.key(parents, parent);
            let mut name = [0; 2 * Self::MOST_WORDS + 1];
            for word in 0..words {
                (name[word], name[words + word]) = (child[word] & !parent[word], parent[word] & !child[word]);
            }
            name[2 * words] = is_again.into();
            let name = &name[..2 * words + 1];
            let slot = (quick_hash(name) >> (64 - RECENT_BITS)) as usize;
            let known = usize::from(self.recent[slot]);
            let own_name = self.names.all().get(known * name.len()..(known + 1) * name.len());
            let agreed = self.agreed.get(known * 2 * words..(known + 1) * 2 * words);
            let is_covered = own_name.zip(agreed).is_some_and(|(own_name, agreed)| {
                let fits = |word: usize| (agreed[word] & !child[word]) | (agreed[words + word] & child[word]) == 0;
                same(own_name, name) && (0..words).all(fits)
            });
            if !is_covered && !self.are_too_many() {
                let agreed: SmallVec<[u64; 8]> = child.iter().copied().chain(child.iter().map(|word| !word)).collect();
                self.recent[slot] = self.add(name, &agreed).0 as u16;
            }
        }
    }

    fn agreed(&self, pattern: usize) -> &[u64] {
        &self.agreed[pattern * 2 * self.words..][..2 * self.words]
    }

    /// Takes in a pattern, and returns its number and whether that has changed anything.
    fn add(&mut self, name: &[u64], agreed: &[u64]) -> (usize, bool) {
        let number = self.names.number(name);
        self.agreed.resize(self.names.len() * agreed.len(), u64::MAX);
        let own = &mut self.agreed[number * agreed.len()..][..agreed.len()];
        let is_news = own.iter().zip(agreed).any(|(own, theirs)| own & !theirs != 0);
        own.iter_mut().zip(agreed).for_each(|(own, theirs)| *own &= theirs);
        (number, is_news)
    }

    pub(super) fn joined(mut self, other: Self) -> Self {
        for pattern in 0..other.names.len() {
            self.add(other.names.get(pattern), other.agreed(pattern));
        }
        self
    }

    /// Nothing if there are too many, with their images.
    pub(super) fn into_matcher(mut self, game: &dyn Game) -> Option<Matcher> {
        let words = self.words;
        let mut open: Vec<usize> = (0..self.names.len()).collect();
        while let Some(pattern) = open.pop() {
            (!self.are_too_many()).then_some(())?;
            let (name, agreed) = (self.names.get(pattern), self.agreed(pattern));
            let is_again = name[2 * words];
            let images = |masks: &[u64]| game.permuted(&masks[..words]).zip(game.permuted(&masks[words..2 * words]));
            let ((set, cleared), (ones, zeros)) = (images(name)?, images(agreed)?);
            for ((set, cleared), (ones, zeros)) in set.into_iter().zip(cleared).zip(ones.into_iter().zip(zeros)) {
                let (image, is_news) = self.add(&[set, cleared, vec![is_again]].concat(), &[ones, zeros].concat());
                open.extend(is_news.then_some(image));
            }
        }
        Some(Matcher::new(&self))
    }
}

impl Matcher {
    fn new(patterns: &Patterns) -> Self {
        let (words, count) = (patterns.words, patterns.names.len());
        let fixed = |pattern: usize, (word, shift): (usize, u32)| {
            [word, words + word].map(|at| (patterns.agreed(pattern)[at] >> shift) as u8)
        };
        // A byte that is 0 in every child says nothing, but for the first, without which all patterns would be undone.
        let every_byte = (0..words).flat_map(|word| (0..64).step_by(8).map(move |shift| (word, shift)));
        let matters = |&byte: &(usize, u32)| byte == (0, 0) || (0..count).any(|own| fixed(own, byte) != [0, u8::MAX]);
        let bytes: Vec<_> = every_byte.filter(matters).collect();
        let groups = count.div_ceil(256);
        let mut allowed = vec![[0; 4]; bytes.len() * 256 * groups];
        for (at, &byte) in bytes.iter().enumerate() {
            for pattern in 0..count {
                let [ones, zeros] = fixed(pattern, byte);
                let free = !(ones | zeros);
                let subsets = std::iter::successors(Some(free), |subset| Some(subset.checked_sub(1)? & free));
                for value in subsets.map(|subset| ones | subset) {
                    allowed[(at * 256 + usize::from(value)) * groups + pattern / 256][pattern / 64 % 4] |=
                        1 << (pattern % 64);
                }
            }
        }
        let names = || (0..count).map(|pattern| patterns.names.get(pattern));
        let flips = names().flat_map(|name| (0..words).map(move |word| name[word] | name[words + word])).collect();
        Self { words, groups, bytes, allowed, flips, are_again: names().map(|name| name[2 * words] == 1).collect() }
    }

    /// Adds what may be the parents of `child` to `parents`, and to `wins` whether the move wins.
    #[inline(always)]
    pub(super) fn parents(&self, child: &[u64], child_wins: bool, parents: &mut Vec<u64>, wins: &mut Vec<bool>) {
        let mut rows = [0; 8 * Patterns::MOST_WORDS];
        for (at, (row, &(word, shift))) in rows.iter_mut().zip(&self.bytes).enumerate() {
            *row = (at * 256 + usize::from((child[word] >> shift) as u8)) * self.groups;
        }
        for group in 0..self.groups {
            let mut matching = [u64::MAX; 4];
            for row in &rows[..self.bytes.len()] {
                matching.iter_mut().zip(self.allowed[row + group]).for_each(|(own, allowed)| *own &= allowed);
            }
            for (word, mut bits) in matching.into_iter().enumerate() {
                while bits != 0 {
                    let pattern = group * 256 + word * 64 + bits.trailing_zeros() as usize;
                    match child {
                        [only] => parents.push(only ^ self.flips[pattern]),
                        _ => parents.extend(child.iter().zip(&self.flips[pattern * self.words..]).map(|(a, b)| a ^ b)),
                    }
                    wins.push(child_wins == self.are_again[pattern]);
                    bits &= bits - 1;
                }
            }
        }
    }
}
