//! State lists whose length changes in play.
//!
//! Such a list is two fields: its numbers in order, and the length of each list in it, the outermost first and then
//! depth first. Each has room for more than it holds, and that room is zero bits, so equal lists have equal words. A
//! list that outgrows its room is given more, as a number is given more bits.

use smallvec::SmallVec;
use winward_lang::Value;
use winward_lang::tree::Type;

use crate::layout::Field;

/// The bits of some numbers or lengths, without any bias.
pub type Run = SmallVec<[u64; 32]>;

/// How much a value holds, or a field has room for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Room {
    pub(crate) numbers: usize,
    pub(crate) lists: usize,
}

impl Room {
    pub(crate) fn of(value: &Value) -> Self {
        let mut numbers = 0;
        value.each_leaf(&mut |_| numbers += 1);
        Self { numbers, lists: value.size() as usize - numbers }
    }

    pub(crate) fn max(self, other: Self) -> Self {
        Self { numbers: self.numbers.max(other.numbers), lists: self.lists.max(other.lists) }
    }

    /// The bits of a length.
    pub(crate) fn bits(self) -> u32 {
        (self.numbers.max(self.lists) | 1).ilog2() + 1
    }
}

/// Where a list whose length changes lies in a position's words.
#[derive(Clone, Debug)]
pub struct Resizable {
    /// Its numbers.
    pub numbers: Field,
    /// The length of each list in it.
    pub lengths: Field,
    /// Its type, which says how deep the numbers lie.
    pub ty: Type,
}

/// A list, or an entry of one, as it is packed.
#[derive(Clone, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Contents {
    /// The length of each list.
    pub lengths: Run,
    /// The numbers.
    pub numbers: Run,
}

impl Resizable {
    /// What the fields hold, unless the lengths ask for more than they have room for.
    pub fn read(&self, words: &[u64]) -> Option<Contents> {
        let mut lengths = self.lengths.read(words);
        let mut contents = Contents::default();
        let count = take_lengths(&mut lengths, self.ty.depth, &mut contents.lengths)?;
        contents.numbers.extend(self.numbers.read(words).take(count));
        (contents.numbers.len() == count).then_some(contents)
    }

    /// Writes `contents`, whose numbers must fit their bits. Returns whether there was room.
    pub fn write(&self, words: &mut [u64], contents: &Contents) -> bool {
        let fits = contents.lengths.len() <= self.lengths.count && contents.numbers.len() <= self.numbers.count;
        if fits {
            self.lengths.write(words, contents.lengths.iter().copied().chain(std::iter::repeat(0)));
            self.numbers.write(words, contents.numbers.iter().copied().chain(std::iter::repeat(0)));
        }
        fits
    }

    /// Writes the lengths of `value`, which must fit, into words that are zero.
    pub(crate) fn pack_lengths(&self, value: &Value, words: &mut [u64]) {
        fn push_lengths(value: &Value, lengths: &mut Run) {
            if let Some(list) = value.as_list() {
                lengths.push(list.len());
                list.iter().for_each(|entry| push_lengths(&entry, lengths));
            }
        }
        let mut lengths = Run::new();
        push_lengths(value, &mut lengths);
        self.lengths.write(words, lengths);
    }

    pub(crate) fn unpack(&self, words: &[u64]) -> Value {
        self.value(self.ty.depth, &mut self.lengths.read(words), &mut self.numbers.read(words))
    }

    fn value(
        &self,
        depth: u8,
        lengths: &mut dyn Iterator<Item = u64>,
        numbers: &mut dyn Iterator<Item = u64>,
    ) -> Value {
        if depth > 0 {
            return (0..lengths.next().unwrap_or(0)).map(|_| self.value(depth - 1, lengths, numbers)).collect();
        }
        let number = self.numbers.bias.wrapping_add_unsigned(numbers.next().unwrap_or(0));
        if self.ty.boolean { (number != 0).into() } else { number.into() }
    }

    /// Puts the entries of the list in another order.
    pub(crate) fn rearrange(&self, words: &mut [u64], how: Rearrangement) {
        let Some(mut whole) = self.read(words) else { return };
        if self.ty.depth == 1 {
            how.apply(&mut whole.numbers);
        } else {
            let mut lengths = whole.lengths.drain(1..).collect::<Run>().into_iter();
            let mut numbers = std::mem::take(&mut whole.numbers).into_iter();
            let mut entries = vec![Contents::default(); whole.lengths[0] as usize];
            for entry in &mut entries {
                let count = take_lengths(&mut lengths, self.ty.depth - 1, &mut entry.lengths).unwrap_or(0);
                entry.numbers.extend(numbers.by_ref().take(count));
            }
            how.apply(&mut entries);
            for entry in entries {
                whole.lengths.extend(entry.lengths);
                whole.numbers.extend(entry.numbers);
            }
        }
        self.write(words, &whole);
    }
}

/// Moves the lengths of one value with `depth` levels of list to `taken`. Returns how many numbers it holds.
fn take_lengths(lengths: &mut dyn Iterator<Item = u64>, depth: u8, taken: &mut Run) -> Option<usize> {
    let length = lengths.next()?;
    taken.push(length);
    if depth == 1 { Some(length as usize) } else { (0..length).map(|_| take_lengths(lengths, depth - 1, taken)).sum() }
}

/// A change of the order of a list's entries.
#[derive(Clone, Copy)]
pub(crate) enum Rearrangement {
    Sort,
    /// Reverses the list if that makes it less.
    LesserWayRound,
    Reverse,
    /// This and a rotation generate every order.
    SwapFirstTwo,
    Rotate,
}

impl Rearrangement {
    fn apply<T: Ord>(self, entries: &mut [T]) {
        match self {
            _ if entries.len() < 2 => {}
            Self::Sort => entries.sort_unstable(),
            Self::LesserWayRound if entries.iter().le(entries.iter().rev()) => {}
            Self::LesserWayRound | Self::Reverse => entries.reverse(),
            Self::SwapFirstTwo => entries.swap(0, 1),
            Self::Rotate => entries.rotate_left(1),
        }
    }
}
