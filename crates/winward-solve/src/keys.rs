//! Positions as keys of tables.

/// How many words a key takes: `W`, which the compiler specialises on, or the field's value if `W` is 0.
#[derive(Clone, Copy)]
pub(crate) struct Width<const W: usize>(pub(crate) usize);

impl<const W: usize> Width<W> {
    #[inline(always)]
    pub(crate) fn words(self) -> usize {
        if W == 0 { self.0 } else { W }
    }

    /// Key number `index` of those that lie end to end in `keys`.
    #[inline(always)]
    pub(crate) fn key(self, keys: &[u64], index: usize) -> &[u64] {
        &keys[index * self.words()..][..self.words()]
    }
}

/// Large tables are cut into shards by this many top bits of the hash. Saved files have a block for each shard, so the
/// number is part of their format.
pub(crate) const SHARD_BITS: u32 = 8;
pub(crate) const SHARDS: usize = 1 << SHARD_BITS;

#[inline(always)]
pub(crate) fn shard_of(hash: u64) -> usize {
    (hash >> (64 - SHARD_BITS)) as usize
}

/// A hash whose high bits are the best mixed. It says in which shard a saved position lies, so it is part of that format.
#[inline(always)]
pub(crate) fn hash(key: &[u64]) -> u64 {
    key.iter().fold(0x243f_6a88_85a3_08d3, |hash: u64, word| {
        let product = u128::from(hash ^ word) * 0x9e37_79b9_7f4a_7c15;
        (product as u64 ^ (product >> 64) as u64).wrapping_mul(0xd6e8_feb8_6659_fd93)
    })
}

/// Compares word by word, which for short keys beats a call to `memcmp`.
#[inline(always)]
pub(crate) fn same(a: &[u64], b: &[u64]) -> bool {
    a.iter().zip(b).all(|(a, b)| a == b)
}
