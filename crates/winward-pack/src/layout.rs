//! Where each number of a position lies in its words.
//!
//! Each state variable is a field of equally wide numbers, each stored as its distance above a bias. Fields follow in
//! the order of their declarations, and the turn comes last. Bits outside them are 0, so two positions are equal just
//! if their words are.
//!
//! A number with a large or open domain starts with the bits that it needs, and is widened when it outgrows them. Given
//! the bits of each number, the layout is part of the format of saved work.

use winward_core::Player;
use winward_core::keys::{Strip, Variable};
use winward_lang::{Domain, Instance, MAX_LIST_SIZE, Position};

use crate::resizable::{Resizable, Room};

/// A number needs more bits than it was given, or a list more room. [`crate::Packed::run`] then widens it and starts again.
#[derive(Clone, Copy, Debug, thiserror::Error)]
#[error("a value outgrew the bits that it was given")]
pub struct Outgrown {
    state: usize,
    need: Need,
}

#[derive(Clone, Copy, Debug)]
enum Need {
    Number(i64),
    Room(Room),
}

/// The numbers of one state variable. Each takes `bits` bits, and none straddles two words.
#[derive(Clone, Debug)]
pub struct Field {
    /// The first word.
    pub word: usize,
    /// Where the first number starts. It is 0 unless all lie in one word.
    pub shift: u32,
    /// The bits of each number.
    pub bits: u32,
    /// How many numbers there are.
    pub count: usize,
    /// How many share a word.
    pub per_word: usize,
    /// The number that zero bits stand for.
    pub bias: i64,
    /// The lower bound that the domain, the bits and the horizon set together.
    pub least: i64,
    /// The upper bound.
    pub most: i64,
}

impl Field {
    /// The bits of a number that lies lowest in its word.
    pub fn mask(&self) -> u64 {
        u64::MAX >> (64 - self.bits)
    }

    /// The words that hold the numbers.
    pub fn words(&self) -> std::ops::Range<usize> {
        self.word..self.word + self.count.div_ceil(self.per_word)
    }

    /// The word and shift of each number.
    #[inline]
    pub fn places(&self) -> impl Iterator<Item = (usize, u32)> {
        let mut word = self.word;
        let mut within = 0;
        (0..self.count).map(move |_| {
            if within == self.per_word {
                word += 1;
                within = 0;
            }
            within += 1;
            (word, self.shift + (within - 1) as u32 * self.bits)
        })
    }

    /// The bits of each number, without the bias.
    #[inline]
    pub(crate) fn read(&self, words: &[u64]) -> impl Iterator<Item = u64> {
        self.places().map(move |(word, shift)| words[word] >> shift & self.mask())
    }

    #[inline]
    pub(crate) fn write(&self, words: &mut [u64], numbers: impl IntoIterator<Item = u64>) {
        for ((word, shift), number) in self.places().zip(numbers) {
            words[word] = words[word] & !(self.mask() << shift) | number << shift;
        }
    }

    fn strips(&self) -> Vec<Strip> {
        let strip = |(at, word): (usize, usize)| {
            let count = (self.count - at * self.per_word).min(self.per_word) as u32;
            Strip { word, shift: self.shift, bits: self.bits, count }
        };
        self.words().enumerate().map(strip).collect()
    }

    /// For each of the field's words, the lowest bit of each number that is `chosen`.
    pub fn low_bits(&self, chosen: impl Fn(usize) -> bool) -> Vec<u64> {
        let mut masks = vec![0; self.words().len()];
        for (_, (word, shift)) in self.places().enumerate().filter(|(index, _)| chosen(*index)) {
            masks[word - self.word] |= 1 << shift;
        }
        masks
    }
}

/// The packed form of one game's positions.
#[derive(Clone, Debug)]
pub struct Layout {
    /// One for each state variable.
    pub fields: Vec<Field>,
    /// For each, where its lists lie if they may change their length. Its field then has room for more numbers than it holds.
    pub resizable: Vec<Option<Resizable>>,
    /// The word and bit that are set when the second player is to move. An impartial game has none.
    pub turn: Option<(usize, u32)>,
    /// The words of a position.
    pub words: usize,
}

/// Why a position has no packed form.
pub(crate) enum Unpackable {
    Beyond,
    Outgrown(Outgrown),
}

/// What each state variable needs.
#[derive(Clone, Debug)]
pub(crate) struct Widths {
    /// For each number.
    bits: Vec<u32>,
    rooms: Vec<Room>,
}

/// The bits of the whole domain.
fn full_bits(domain: &Domain) -> u32 {
    bits_for(domain, domain.greatest().unwrap_or(i64::MAX))
}

/// The bits that `number` needs: as a distance above the domain's least, or with a sign if there is none.
fn bits_for(domain: &Domain, number: i64) -> u32 {
    match domain.least() {
        Some(least) => 64 - (number.abs_diff(least) | 1).leading_zeros(),
        None => 65 - (number ^ number >> 63).leading_zeros(),
    }
}

impl Widths {
    /// A domain of up to this many bits is given them all from the start.
    const SMALL: u32 = 8;

    pub(crate) fn new(instance: &Instance) -> Self {
        let initial = |domain: &Domain| match full_bits(domain) {
            bits if bits <= Self::SMALL => bits,
            _ => 1,
        };
        let rooms = instance.start().state.iter().map(Room::of).collect();
        let mut widths = Self { bits: instance.domains().iter().map(initial).collect(), rooms };
        widths.cover(instance, instance.start());
        widths
    }

    /// Widens the numbers until `position` fits.
    pub(crate) fn cover(&mut self, instance: &Instance, position: &Position) {
        for (state, (value, domain)) in position.state.iter().zip(instance.domains()).enumerate() {
            let bits = &mut self.bits[state];
            value.each_leaf(&mut |number| *bits = bits_for(domain, number).max(*bits));
            if instance.rules().states[state].is_resizable {
                self.rooms[state] = self.rooms[state].max(Room::of(value));
            }
        }
    }

    /// Grows by half at least, so that a growing value causes few restarts.
    pub(crate) fn widen(&mut self, instance: &Instance, layout: &Layout, Outgrown { state, need }: Outgrown) {
        match need {
            Need::Number(number) => {
                let domain = &instance.domains()[state];
                let bits = layout.fields[state].bits;
                self.bits[state] = bits_for(domain, number).max(bits + bits.div_ceil(2)).min(full_bits(domain));
            }
            Need::Room(needed) => {
                let grown = |has: usize, needs: usize| if needs > has { needs.max(has + has / 2 + 1) } else { has };
                let Room { numbers, lists } = self.rooms[state];
                self.rooms[state] = Room { numbers: grown(numbers, needed.numbers), lists: grown(lists, needed.lists) };
            }
        }
    }
}

/// How far a layout has filled its words.
#[derive(Default)]
struct Cursor {
    word: usize,
    /// The bits of that word that are taken.
    used: u32,
}

impl Cursor {
    /// Takes room for `count` numbers, and returns the word and shift of the first. A field shares a word with the one
    /// before only if all of it fits there.
    fn place(&mut self, bits: u32, count: usize) -> (usize, u32) {
        let per_word = (64 / bits) as usize;
        if self.used > 0 && self.used as usize + count.max(1) * bits as usize > 64 {
            self.word += 1;
            self.used = 0;
        }
        let start = (self.word, self.used);
        let further_words = count.saturating_sub(1) / per_word;
        self.word += further_words;
        self.used += (count - further_words * per_word) as u32 * bits;
        start
    }

    /// Takes a field for the lengths of the lists that fit in `room`.
    fn lengths(&mut self, room: Room) -> Field {
        let bits = room.bits();
        let (word, shift) = self.place(bits, room.lists);
        let most = (1 << bits) - 1;
        Field { word, shift, bits, count: room.lists, per_word: (64 / bits) as usize, bias: 0, least: 0, most }
    }
}

impl Layout {
    /// The bits of each state variable's numbers; and then, for each list whose length changes, its room for numbers and
    /// for lists.
    pub(crate) fn measures(&self) -> Vec<u32> {
        let rooms = self.resizable.iter().flatten().flat_map(|list| [list.numbers.count, list.lengths.count]);
        self.fields.iter().map(|field| field.bits).chain(rooms.map(|room| room as u32)).collect()
    }

    /// The layout with just these [`Layout::measures`], unless they do not suit the rules.
    pub(crate) fn exact(instance: &Instance, measures: &[u32]) -> Option<(Widths, Self)> {
        let (bits, rooms) = measures.split_at_checked(instance.domains().len())?;
        let suits = |(bits, domain): (&u32, &Domain)| (1..=full_bits(domain)).contains(bits);
        let mut widths = Widths { bits: bits.to_vec(), ..Widths::new(instance) };
        let mut rooms = rooms.iter().map(|&room| (u64::from(room) <= 2 * MAX_LIST_SIZE).then_some(room as usize));
        for (room, _) in widths.rooms.iter_mut().zip(&instance.rules().states).filter(|(_, state)| state.is_resizable) {
            *room = Room { numbers: rooms.next()??, lists: rooms.next()??.max(1) };
        }
        if rooms.next().is_some() || !bits.iter().zip(instance.domains()).all(suits) {
            return None;
        }
        let layout = Self::arrange(instance, &widths.rooms, bits, None);
        Some((widths, layout))
    }

    /// Bits that the last word leaves spare go to the numbers that may grow.
    pub(crate) fn new(instance: &Instance, widths: &Widths, horizon: Option<u64>) -> Self {
        /// Each try lays out every field again, so with more state variables than this none is made.
        const MOST_STATES: usize = 64;
        let mut bits = widths.bits.clone();
        let mut layout = Self::arrange(instance, &widths.rooms, &bits, horizon);
        if bits.len() > MOST_STATES {
            return layout;
        }
        // The variables take a bit each in turn, until one more would be useless or cost a word.
        let mut growing: Vec<usize> = (0..bits.len()).collect();
        while !growing.is_empty() {
            growing.retain(|&state| {
                if bits[state] >= full_bits(&instance.domains()[state]) {
                    return false;
                }
                bits[state] += 1;
                let wider = Self::arrange(instance, &widths.rooms, &bits, horizon);
                if wider.words != layout.words {
                    bits[state] -= 1;
                    return false;
                }
                layout = wider;
                true
            });
        }
        layout
    }

    /// Lays out `rooms[state]`, with numbers of `bits[state]` bits, for each state variable.
    fn arrange(instance: &Instance, rooms: &[Room], bits: &[u32], horizon: Option<u64>) -> Self {
        let horizon = horizon.and_then(|horizon| i64::try_from(horizon).ok());
        let mut cursor = Cursor::default();
        let mut fields = Vec::new();
        let mut resizable = Vec::new();
        for (state, (domain, declared)) in instance.domains().iter().zip(&instance.rules().states).enumerate() {
            let count = rooms[state].numbers;
            let bits = bits[state];
            let (word, shift) = cursor.place(bits, count);
            let bias = domain.least().unwrap_or(-1 << (bits - 1));
            let mut least = bias;
            let mut most =
                bias.saturating_add_unsigned(u64::MAX >> (64 - bits)).min(domain.greatest().unwrap_or(i64::MAX));
            if let Some(horizon) = horizon
                && *domain != Domain::Bool
            {
                least = least.max(-horizon);
                most = most.min(horizon);
            }
            fields.push(Field { word, shift, bits, count, per_word: (64 / bits) as usize, bias, least, most });
            resizable.push(declared.is_resizable.then(|| Resizable {
                numbers: fields[state].clone(),
                lengths: cursor.lengths(rooms[state]),
                ty: declared.ty,
            }));
        }
        let turn = (!instance.rules().is_impartial()).then(|| cursor.place(1, 1));
        Self { fields, resizable, turn, words: cursor.word + 1 }
    }

    /// Packs a valid position into `words`.
    pub(crate) fn pack(&self, position: &Position, horizon: Option<u64>, words: &mut [u64]) -> Result<(), Unpackable> {
        words.fill(0);
        let mut outgrown = None;
        let mut is_beyond = false;
        for (state, (field, value)) in self.fields.iter().zip(&position.state).enumerate() {
            let mut places = field.places();
            value.each_leaf(&mut |number| match places.next() {
                Some((word, shift)) if (field.least..=field.most).contains(&number) => {
                    words[word] |= number.abs_diff(field.bias) << shift
                }
                _ if horizon.is_some_and(|horizon| number.unsigned_abs() > horizon) => is_beyond = true,
                _ => outgrown = Some(Outgrown { state, need: Need::Number(number) }),
            });
            if let Some(list) = &self.resizable[state] {
                let needed = Room::of(value);
                if needed.numbers <= list.numbers.count && needed.lists <= list.lengths.count {
                    list.pack_lengths(value, words);
                } else {
                    outgrown = Some(Outgrown { state, need: Need::Room(needed) });
                }
            }
        }
        if let Some((word, bit)) = self.turn {
            words[word] |= u64::from(position.mover == Player::Second) << bit;
        }
        // A position beyond the horizon is never stored, so it is no reason to widen anything.
        match outgrown {
            _ if is_beyond => Err(Unpackable::Beyond),
            Some(outgrown) => Err(Unpackable::Outgrown(outgrown)),
            None => Ok(()),
        }
    }

    /// The position in `words`. Its lists that keep their length have the shape of those in `like`.
    pub(crate) fn unpack(&self, words: &[u64], like: &Position) -> Position {
        let value = |(state, field): (usize, &Field)| {
            if let Some(list) = &self.resizable[state] {
                return list.unpack(words);
            }
            let mut numbers = field.read(words);
            like.state[state].refilled(&mut || field.bias.wrapping_add_unsigned(numbers.next().unwrap_or(0)))
        };
        Position { state: self.fields.iter().enumerate().map(value).collect(), mover: self.mover(words) }
    }

    /// The length of each list that changes it, and then the numbers of each state variable, which has the shape of that in `like`.
    pub(crate) fn variables(&self, like: &Position) -> Vec<Variable> {
        let length = |list: &Resizable| Field { count: 1, ..list.lengths.clone() }.strips();
        let lengths =
            self.resizable.iter().flatten().map(|list| Variable { strips: length(list), row: None, most: None });
        let numbers = self.fields.iter().zip(&self.resizable).zip(&like.state).map(|((field, list), value)| Variable {
            strips: field.strips(),
            row: dimensions(value).filter(|all| all.len() > 1).and_then(|all| u32::try_from(*all.last()?).ok()),
            most: list.is_none().then(|| field.most.abs_diff(field.bias)),
        });
        lengths.chain(numbers).collect()
    }

    pub(crate) fn mover(&self, words: &[u64]) -> Player {
        if self.turn.is_some_and(|(word, bit)| words[word] >> bit & 1 == 1) { Player::Second } else { Player::First }
    }
}

/// The length at each level of a value whose lists are equally long at each level, and not empty.
pub fn dimensions(value: &winward_lang::Value) -> Option<Vec<usize>> {
    let Some(list) = value.as_list() else { return Some(Vec::new()) };
    let first = list.get(0)?;
    let inner = dimensions(&first).filter(|_| list.iter().all(|entry| entry.has_shape_of(&first)))?;
    Some([list.len() as usize].into_iter().chain(inner).collect())
}
