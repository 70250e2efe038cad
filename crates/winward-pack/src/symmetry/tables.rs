//! The least image of a packed list under some turns, by a table look-up for each of its bytes.
//!
//! For a list in one word that gives all images at once, from up to 112 KiB of tables, and the least word is taken. A list in two
//! words has tables for each turn.

use std::ops::BitOrAssign;

use winward_core::processor::accelerated;

use super::Permutation;
use crate::layout::Field;

/// For each byte of a list and each value of it, its bits in each image.
/// The symmetries of a rectangle form groups of 2, 4 or 8, and the identity needs no table.
pub(super) enum Tables {
    /// For a list of up to 32 bits with several turns. All eight images are one vector, with the identity for any that are lacking.
    Narrow(Box<[[[u32; 8]; 256]; 4]>),
    One(Vec<[[u64; 1]; 256]>),
    Three(Vec<[[u64; 3]; 256]>),
    Seven(Vec<[[u64; 7]; 256]>),
    /// For each turn, the tables of the first word and those of the second, each of which gives both words of the image.
    Double(Vec<[Vec<[[u64; 2]; 256]>; 2]>),
}

impl Tables {
    /// Nothing if the list is too long, or the turns are no such group.
    pub(super) fn new(field: &Field, turns: &[Permutation]) -> Option<Self> {
        Some(match (field.words().len(), turns.len()) {
            (1, 3 | 7) if field.count as u32 * field.bits <= 32 => Self::Narrow(narrow_tables(field, turns)),
            (1, 1) => Self::One(tables(field, turns)),
            (1, 3) => Self::Three(tables(field, turns)),
            (1, 7) => Self::Seven(tables(field, turns)),
            (2, 1..=7) => Self::Double(turns.iter().map(|turn| double_tables(field, turn)).collect()),
            _ => return None,
        })
    }

    /// Replaces the list by its least image, in each of `positions`.
    #[inline]
    pub(super) fn canonical_each(&self, field: &Field, positions: &mut [u64], words: usize) {
        match self {
            Self::Narrow(tables) => look_up_narrow(field, tables, positions, words),
            Self::One(tables) => look_up(field, tables, positions, words),
            Self::Three(tables) => look_up(field, tables, positions, words),
            Self::Seven(tables) => look_up(field, tables, positions, words),
            Self::Double(tables) => look_up_double(field, tables, positions, words),
        }
    }
}

/// Normalises by the tables. A turn only moves bits, so an image is the union of those of the bytes.
fn look_up<const N: usize>(field: &Field, tables: &[[[u64; N]; 256]], positions: &mut [u64], words: usize) {
    replace_each(
        field,
        positions,
        words,
        #[inline(always)]
        |own| images(tables, own).into_iter().fold(own, u64::min),
    );
}

fn look_up_narrow(field: &Field, tables: &[[[u32; 8]; 256]; 4], positions: &mut [u64], words: usize) {
    replace_each(
        field,
        positions,
        words,
        #[inline(always)]
        |own| images(tables, own).into_iter().fold(u32::MAX, u32::min).into(),
    );
}

/// The same for a list in two words. Its least image is that of a list that is unpacked: the first number that differs decides.
fn look_up_double(field: &Field, tables: &[[Vec<[[u64; 2]; 256]>; 2]], positions: &mut [u64], words: usize) {
    let Field { word, bits, count, per_word, .. } = *field;
    let later_bits = u64::MAX >> (64 - (count - per_word) as u32 * bits);
    let first_bits = u64::MAX >> (64 - per_word as u32 * bits);
    let tops = (first_bits / field.mask()) << (bits - 1);
    let is_less = |a: [u64; 2], b: [u64; 2]| {
        let (a, b) = if a[0] == b[0] { (a[1], b[1]) } else { (a[0], b[0]) };
        let lowest = (a ^ b) & (a ^ b).wrapping_neg();
        let later_tops = tops & lowest.wrapping_neg();
        // All bits up to the top of the first number that differs, of which only that number's do.
        let through_it = later_tops ^ later_tops.wrapping_sub(1);
        a & through_it < b & through_it
    };
    for position in positions.chunks_exact_mut(words) {
        let own = [position[word] & first_bits, position[word + 1] & later_bits];
        let mut least = own;
        for [first, second] in tables {
            let ([a, b], [c, d]) = (images(first, own[0]), images(second, own[1]));
            least = if is_less([a | c, b | d], least) { [a | c, b | d] } else { least };
        }
        position[word] ^= own[0] ^ least[0];
        position[word + 1] ^= own[1] ^ least[1];
    }
}

/// Replaces the list, which lies within one word, by its `least` image in each position.
#[inline(always)]
fn replace_each(field: &Field, positions: &mut [u64], words: usize, least: impl Fn(u64) -> u64) {
    let Field { word, shift, .. } = *field;
    let mask = u64::MAX >> (64 - field.count as u32 * field.bits);
    accelerated(
        #[inline(always)]
        move || {
            let mut at = word;
            while let Some(word) = positions.get_mut(at) {
                let own = *word >> shift & mask;
                *word ^= (own ^ least(own)) << shift;
                at += words;
            }
        },
    );
}

/// For each bit of each image, enters it under every value of the byte that has the bit it comes from.
fn tables<const N: usize>(field: &Field, turns: &[Permutation]) -> Vec<[[u64; N]; 256]> {
    let bits = field.bits as usize;
    let mut tables = vec![[[0; N]; 256]; (field.count * bits).div_ceil(8)];
    for (image, turn) in turns.iter().enumerate() {
        for to in 0..field.count * bits {
            let from = turn[to / bits] * bits + to % bits;
            for byte in (0..256).filter(|byte| byte >> (from % 8) & 1 == 1) {
                tables[from / 8][byte][image] |= 1 << to;
            }
        }
    }
    tables
}

fn double_tables(field: &Field, turn: &Permutation) -> [Vec<[[u64; 2]; 256]>; 2] {
    let bits = field.bits as usize;
    let place = |number: usize, bit: usize| (number / field.per_word, number % field.per_word * bits + bit);
    let mut tables =
        [field.per_word, field.count - field.per_word].map(|count| vec![[[0; 2]; 256]; (count * bits).div_ceil(8)]);
    for (number, bit) in (0..field.count).flat_map(|number| (0..bits).map(move |bit| (number, bit))) {
        let ((from_word, from), (to_word, to)) = (place(turn[number], bit), place(number, bit));
        for byte in (0..256).filter(|byte| byte >> (from % 8) & 1 == 1) {
            tables[from_word][from / 8][byte][to_word] |= 1 << to;
        }
    }
    tables
}

fn narrow_tables(field: &Field, turns: &[Permutation]) -> Box<[[[u32; 8]; 256]; 4]> {
    let identity: Permutation = (0..field.count).collect();
    let all: Vec<Permutation> = turns.iter().chain(std::iter::repeat(&identity)).take(8).cloned().collect();
    let mut narrow = Box::new([[[0; 8]; 256]; 4]);
    for (own, wide) in narrow.iter_mut().zip(tables::<8>(field, &all)) {
        *own = wide.map(|images| images.map(|image| image as u32));
    }
    narrow
}

/// The images of the bits `own`, by the table for each of its bytes.
#[inline(always)]
fn images<T: Copy + Default + BitOrAssign, const N: usize>(tables: &[[[T; N]; 256]], own: u64) -> [T; N] {
    let mut images = [T::default(); N];
    for (byte, table) in tables.iter().enumerate().take(8) {
        for (image, &bits) in images.iter_mut().zip(&table[usize::from((own >> (8 * byte)) as u8)]) {
            *image |= bits;
        }
    }
    images
}
