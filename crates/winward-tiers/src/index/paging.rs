//! A dense index of the positions that differ only in how a few cells are arranged.
//!
//! A *chunk* is some neighbouring numbers of a key. Its possible contents fall into classes: those with the same count of
//! each value, say. A position's *page* is named by its key with the first of the class in each chunk, and its *offset*
//! there is its ranks within the classes, in mixed radix. One table for each chunk gives both. This is a bijection for any
//! classes at all; they decide only how full the pages are.

use rustc_hash::FxHashMap;
use winward_core::Game;
use winward_core::keys::Strip;

use super::{Height, read_strip, write_strip};
use crate::wire::{Input, Output};

/// An offset has 16 bits, and so have a chunk's contents.
pub(super) const LARGEST_PAGE: usize = 1 << 16;
pub(super) const WIDEST_CHUNK: u32 = 16;
pub(super) const MOST_CHUNKS: usize = 3;

/// What the contents of one class have in common, besides what they add to the height.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Likeness {
    /// The sum of the numbers, as where seeds are sown.
    Sum,
    /// How many cells have each value, as where any free cell can be taken.
    Counts,
    /// That, and which cells have this value: the heights of the columns, where discs fall.
    Shape(u64),
}

/// Where some contents stand in their class. Contents that no position has are in a class of size 0.
#[derive(Clone, Copy, Default)]
struct Place {
    /// The bits in which they differ from the first of the class.
    change: u16,
    rank: u16,
    size: u16,
    /// Where the class starts among the members.
    first: u16,
}

#[derive(Clone)]
pub(super) struct Chunk {
    pub(super) strip: Strip,
    likeness: Likeness,
    /// By contents.
    places: Box<[Place; 1 << WIDEST_CHUNK]>,
    /// The contents, class by class, each ascending.
    members: Vec<u16>,
    pub(super) largest_class: usize,
}

impl Likeness {
    fn class(self, strip: Strip, contents: u64) -> u128 {
        let numbers = strip.numbers(contents);
        let counts = || match strip.bits {
            // Five bits hold a count of up to 16.
            ..=4 => numbers.clone().map(|number| 1u128 << (5 * number)).sum(),
            _ => {
                let mut sorted: smallvec::SmallVec<[u64; 4]> = numbers.clone().collect();
                sorted.sort_unstable();
                sorted.into_iter().fold(0, |packed, number| packed << strip.bits | u128::from(number))
            }
        };
        match self {
            Self::Sum => numbers.clone().map(u128::from).sum(),
            Self::Counts => counts(),
            Self::Shape(blank) => numbers.clone().fold(counts(), |class, own| class << 1 | u128::from(own == blank)),
        }
    }
}

impl Chunk {
    /// The chunk of `strip`, whose numbers go up to `most`.
    pub(super) fn new(strip: Strip, most: u64, likeness: Likeness, height: &Height) -> Self {
        let share = height.share(strip.word);
        let mut all = vec![0];
        for at in 0..strip.count {
            all = (0..=most).flat_map(|number| all.iter().map(move |low| number << (at * strip.bits) | low)).collect();
        }
        let mut classes: Vec<Vec<u16>> = Vec::new();
        let mut numbers = FxHashMap::default();
        for contents in all {
            let class = (likeness.class(strip, contents), share(contents << strip.shift));
            let number = *numbers.entry(class).or_insert(classes.len());
            classes.resize_with(classes.len().max(number + 1), Vec::new);
            classes[number].push(contents as u16);
        }
        let mut places: Box<[Place; _]> =
            vec![Place::default(); 1 << WIDEST_CHUNK].try_into().ok().expect("it is so long");
        let mut members = Vec::new();
        for class in &classes {
            let (size, first) = (class.len() as u16, members.len() as u16);
            for (&contents, rank) in class.iter().zip(0..) {
                places[usize::from(contents)] = Place { change: contents ^ class[0], rank, size, first };
            }
            members.extend(class);
        }
        Self { strip, likeness, places, members, largest_class: classes.iter().map(Vec::len).max().unwrap_or(1) }
    }

    #[inline(always)]
    fn place(&self, key: &[u64]) -> Place {
        self.places[self.strip.read(key) as usize]
    }

    #[inline(always)]
    pub(super) fn class_size(&self, key: &[u64]) -> usize {
        self.place(key).size.into()
    }

    /// Takes this chunk out of each key, and into its offset.
    pub(super) fn split(&self, keys: &mut [u64], words: usize, offsets: &mut [u16]) {
        for (key, offset) in keys.chunks_exact_mut(words).zip(offsets) {
            let Place { change, rank, size, .. } = self.place(key);
            key[self.strip.word] ^= u64::from(change) << self.strip.shift;
            *offset = offset.wrapping_mul(size).wrapping_add(rank);
        }
    }
}

#[inline(always)]
fn split_words<const N: usize>(chunks: &[Chunk; N], keys: &[u64], mut visit: impl FnMut(usize, u64, u32)) {
    let tables = chunks.each_ref().map(|chunk| (&*chunk.places, chunk.strip.shift, chunk.strip.mask() as u16));
    for (at, &key) in keys.iter().enumerate() {
        let (mut name, mut offset) = (key, 0u32);
        for (places, shift, mask) in tables {
            let place = &places[usize::from((key >> shift) as u16 & mask)];
            name ^= u64::from(place.change) << shift;
            offset = offset.wrapping_mul(place.size.into()).wrapping_add(place.rank.into());
        }
        visit(at, name, offset);
    }
}

/// The chunks, which share no bit. With none, each position is a page.
#[derive(Clone, Default)]
pub(crate) struct Paging {
    pub(super) chunks: Vec<Chunk>,
}

impl Paging {
    pub(crate) fn is_plain(&self) -> bool {
        self.chunks.is_empty()
    }

    /// Replaces each of `keys` by its page's name, and each of `offsets`, which arrive as zeros, by its offset.
    pub(crate) fn split(&self, keys: &mut [u64], words: usize, offsets: &mut [u16]) {
        self.chunks.iter().for_each(|chunk| chunk.split(keys, words, offsets));
    }

    /// The same in one pass, for keys of one word and at least one chunk: visits each key's place, its page's name and its offset.
    #[inline(always)]
    pub(crate) fn split_words(&self, keys: &[u64], visit: impl FnMut(usize, u64, u32)) {
        match &self.chunks[..] {
            chunks if let Some(chunks) = chunks.as_array::<1>() => split_words(chunks, keys, visit),
            chunks if let Some(chunks) = chunks.as_array::<2>() => split_words(chunks, keys, visit),
            chunks => split_words::<MOST_CHUNKS>(chunks.as_array().expect("there are no more"), keys, visit),
        }
    }

    /// How many offsets the page of this name has.
    #[inline(always)]
    pub(crate) fn size(&self, name: &[u64]) -> usize {
        let mut size = 1;
        for chunk in &self.chunks {
            size *= chunk.class_size(name);
        }
        size
    }

    pub(crate) fn is_a_name(&self, key: &[u64]) -> bool {
        self.chunks.iter().map(|chunk| chunk.place(key)).all(|place| place.size > 0 && place.rank == 0)
    }

    /// Fills `keys` with the position at each offset of a page.
    #[inline(always)]
    pub(crate) fn spell_out(&self, name: &[u64], keys: &mut Vec<u64>) {
        keys.clear();
        keys.extend(name.iter().copied());
        // The last chunk varies fastest, so each earlier one repeats all that there is so far.
        for chunk in self.chunks.iter().rev() {
            let Place { first, size, .. } = chunk.place(name);
            let class = &chunk.members[first.into()..][..size.into()];
            let len = keys.len();
            keys.resize(len * class.len(), 0);
            let (model, copies) = keys.split_at_mut(len);
            for (copy, member) in copies.chunks_exact_mut(len).zip(&class[1..]) {
                let change = u64::from(member ^ class[0]) << chunk.strip.shift;
                if name.len() == 1 {
                    copy.iter_mut().zip(&*model).for_each(|(own, model)| *own = model ^ change);
                } else {
                    copy.copy_from_slice(model);
                    copy.chunks_exact_mut(name.len()).for_each(|key| key[chunk.strip.word] ^= change);
                }
            }
        }
    }

    pub(super) fn write(&self, output: &mut Output) {
        output.size(self.chunks.len());
        for chunk in &self.chunks {
            write_strip(chunk.strip, output);
            output.number(match chunk.likeness {
                Likeness::Sum => 0,
                Likeness::Counts => 1,
                Likeness::Shape(blank) => 2 + blank,
            });
        }
    }

    pub(super) fn read(input: &mut Input<'_>, game: &dyn Game, height: &Height) -> Option<Self> {
        let variables = game.variables();
        let mut taken = vec![0; game.words()];
        let mut paging = Self::default();
        for _ in 0..input.size().filter(|&count| count <= MOST_CHUNKS)? {
            let (strip, most) = read_strip(input, &variables)?;
            (strip.bits * strip.count <= WIDEST_CHUNK && strip.read(&taken) == 0).then_some(())?;
            taken[strip.word] |= strip.mask() << strip.shift;
            let likeness = match input.number()? {
                0 => Likeness::Sum,
                1 => Likeness::Counts,
                blank => Likeness::Shape(blank - 2),
            };
            paging.chunks.push(Chunk::new(strip, most?, likeness, height));
            (paging.largest_page() <= LARGEST_PAGE).then_some(())?;
        }
        Some(paging)
    }

    pub(super) fn largest_page(&self) -> usize {
        self.chunks.iter().map(|chunk| chunk.largest_class).product()
    }
}
