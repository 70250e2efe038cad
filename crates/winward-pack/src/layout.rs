//! Where each number of a position lies in its words. Given the bits of each number, this is part of the format of saved work.

use winward_core::Player;
use winward_lang::{Domain, Instance, Position};

/// A number needs more bits than it was given. [`crate::Packed::run`] then widens it and starts again.
#[derive(Clone, Copy, Debug, thiserror::Error)]
#[error("a number outgrew the bits that it was given")]
pub struct Outgrown {
    state: usize,
    number: i64,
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
                (word, within) = (word + 1, 0);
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

/// The bits that each state variable's numbers need.
#[derive(Clone, Debug)]
pub(crate) struct Widths(Vec<u32>);

/// How many numbers each state variable holds.
fn leaf_counts(instance: &Instance) -> Vec<usize> {
    let count = |value: &winward_lang::Value| {
        let mut count = 0;
        value.each_leaf(&mut |_| count += 1);
        count
    };
    instance.start().state.iter().map(count).collect()
}

/// The bits of the whole domain.
fn full_bits(domain: &Domain) -> u32 {
    bits_for(domain, domain.greatest().unwrap_or(i64::MAX))
}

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
        let mut widths = Self(
            instance.domains().iter().map(full_bits).map(|bits| if bits <= Self::SMALL { bits } else { 1 }).collect(),
        );
        widths.cover(instance, instance.start());
        widths
    }

    pub(crate) fn cover(&mut self, instance: &Instance, position: &Position) {
        for ((bits, domain), value) in self.0.iter_mut().zip(instance.domains()).zip(&position.state) {
            value.each_leaf(&mut |number| *bits = bits_for(domain, number).max(*bits));
        }
    }

    /// Grows by half at least, so that a growing number causes few restarts.
    pub(crate) fn widen(&mut self, instance: &Instance, layout: &Layout, Outgrown { state, number }: Outgrown) {
        let domain = &instance.domains()[state];
        let bits = layout.fields[state].bits;
        self.0[state] = bits_for(domain, number).max(bits + bits.div_ceil(2)).min(full_bits(domain));
    }
}

impl Layout {
    /// The layout whose numbers have just these bits, unless they do not suit the rules.
    pub(crate) fn exact(instance: &Instance, bits: &[u32]) -> Option<(Widths, Self)> {
        let suits = |(bits, domain): (&u32, &Domain)| (1..=full_bits(domain)).contains(bits);
        (bits.len() == instance.domains().len() && bits.iter().zip(instance.domains()).all(suits))
            .then(|| (Widths(bits.to_vec()), Self::arrange(instance, &leaf_counts(instance), bits, None)))
    }

    /// Bits that the last word leaves spare go to the numbers that may grow.
    pub(crate) fn new(instance: &Instance, widths: &Widths, horizon: Option<u64>) -> Self {
        let counts = leaf_counts(instance);
        let (mut bits, arrange) = (widths.0.clone(), |bits: &[u32]| Self::arrange(instance, &counts, bits, horizon));
        let mut layout = arrange(&bits);
        let mut growing: Vec<usize> = (0..if bits.len() <= 64 { bits.len() } else { 0 }).collect();
        while !growing.is_empty() {
            growing.retain(|&state| {
                bits[state] += 1;
                let wider = (bits[state] <= full_bits(&instance.domains()[state])).then(|| arrange(&bits));
                let fits = wider.filter(|wider| wider.words == layout.words).map(|wider| layout = wider).is_some();
                bits[state] -= u32::from(!fits);
                fits
            });
        }
        layout
    }

    fn arrange(instance: &Instance, counts: &[usize], bits: &[u32], horizon: Option<u64>) -> Self {
        let mut word = 0;
        let mut used = 0;
        let mut next = |bits: u32, count: usize| {
            let per_word = (64 / bits) as usize;
            if used > 0 && used as usize + count.max(1) * bits as usize > 64 {
                (word, used) = (word + 1, 0);
            }
            let start = (word, used);
            let further_words = count.saturating_sub(1) / per_word;
            word += further_words;
            used += (count - further_words * per_word) as u32 * bits;
            start
        };
        let fields = instance.domains().iter().zip(counts).zip(bits).map(|((domain, &count), &bits)| {
            let (word, shift) = next(bits, count);
            let bias = domain.least().unwrap_or(-1 << (bits - 1));
            let most = bias.saturating_add_unsigned(u64::MAX >> (64 - bits)).min(domain.greatest().unwrap_or(i64::MAX));
            let horizon = horizon.filter(|_| *domain != Domain::Bool).and_then(|horizon| i64::try_from(horizon).ok());
            let (least, most) = horizon.map_or((bias, most), |horizon| (bias.max(-horizon), most.min(horizon)));
            Field { word, shift, bits, count, per_word: (64 / bits) as usize, bias, least, most }
        });
        let fields = fields.collect();
        let turn = (!instance.rules().is_impartial()).then(|| next(1, 1));
        Self { fields, turn, words: word + 1 }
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
                _ => outgrown = Some(Outgrown { state, number }),
            });
        }
        if let Some((word, bit)) = self.turn {
            words[word] |= u64::from(position.mover == Player::Second) << bit;
        }
        if is_beyond {
            Err(Unpackable::Beyond)
        } else {
            outgrown.map_or(Ok(()), |outgrown| Err(Unpackable::Outgrown(outgrown)))
        }
    }

    /// The position in `words`, which has the shape of `like`.
    pub(crate) fn unpack(&self, words: &[u64], like: &Position) -> Position {
        let value = |(field, like): (&Field, &winward_lang::Value)| {
            let mut numbers = field.read(words);
            like.refilled(&mut || field.bias.wrapping_add_unsigned(numbers.next().unwrap_or(0)))
        };
        Position { state: self.fields.iter().zip(&like.state).map(value).collect(), mover: self.mover(words) }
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
