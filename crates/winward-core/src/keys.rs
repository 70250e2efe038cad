//! Positions as keys of tables, and where their numbers lie.

/// How many words a key takes: `W`, which the compiler specialises on, or the field's value if `W` is 0.
#[derive(Clone, Copy)]
pub struct Width<const W: usize>(pub usize);

impl<const W: usize> Width<W> {
    /// The words of a key.
    #[inline(always)]
    pub fn words(self) -> usize {
        if W == 0 { self.0 } else { W }
    }

    /// Key number `index` of those that lie end to end in `keys`.
    #[inline(always)]
    pub fn key(self, keys: &[u64], index: usize) -> &[u64] {
        &keys[index * self.words()..][..self.words()]
    }
}

/// A hash whose high bits are the best mixed. Saved work of version 1 is sharded by it, so it is part of that format.
#[inline(always)]
pub fn hash(key: &[u64]) -> u64 {
    key.iter().fold(0x243f_6a88_85a3_08d3, |hash: u64, word| {
        let product = u128::from(hash ^ word) * 0x9e37_79b9_7f4a_7c15;
        (product as u64 ^ (product >> 64) as u64).wrapping_mul(0xd6e8_feb8_6659_fd93)
    })
}

/// Compares word by word, which for short keys beats a call to `memcmp`.
#[inline(always)]
pub fn same(a: &[u64], b: &[u64]) -> bool {
    a.iter().zip(b).all(|(a, b)| a == b)
}

/// Equally wide numbers that lie side by side in one word of a key.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Strip {
    /// The word.
    pub word: usize,
    /// The place of the first number's lowest bit.
    pub shift: u32,
    /// The bits of each number.
    pub bits: u32,
    /// How many numbers there are.
    pub count: u32,
}

impl Strip {
    /// All its bits, as if they lay lowest in the word.
    #[inline(always)]
    pub fn mask(self) -> u64 {
        u64::MAX >> (64 - self.bits * self.count)
    }

    /// Its bits in `key`, moved to the low end.
    #[inline(always)]
    pub fn read(self, key: &[u64]) -> u64 {
        key[self.word] >> self.shift & self.mask()
    }

    /// The numbers in what [`Strip::read`] gives.
    #[inline(always)]
    pub fn numbers(self, read: u64) -> impl Iterator<Item = u64> + Clone {
        (0..self.count).map(move |at| read >> (at * self.bits) & u64::MAX >> (64 - self.bits))
    }

    /// The strip of `count` of its numbers, from number `first` on.
    #[must_use]
    pub fn part(self, first: u32, count: u32) -> Self {
        Self { shift: self.shift + first * self.bits, count, ..self }
    }
}

/// The numbers of one state variable in a key.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Variable {
    /// One for each word that it touches.
    pub strips: Vec<Strip>,
    /// How many numbers make a row, if it is a grid.
    pub row: Option<u32>,
    /// Each number may be anything up to this, whatever the others are, and the key can still be expanded. There is no such
    /// bound in a list whose length changes.
    pub most: Option<u64>,
}
