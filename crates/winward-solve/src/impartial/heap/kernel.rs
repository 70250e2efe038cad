//! Vector code that picks, from a long run of splits, the few whose values are still wanted.
//!
//! A value is kept as two bytes, each of which combines by exclusive or as the value does. Its `row` byte holds bits
//! 3 to 9, which choose a byte of a 1,024-bit set. Its `column` byte holds bits 0 to 2, which choose the bit, and above
//! them the number of the value's window of 1,024.
#![allow(unsafe_code)]

/// How many values one pass of a kernel can look for.
pub(super) const WINDOW: usize = 1024;

/// The instructions that the heap engine uses. Every kernel gives the same values.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Kernel(Level);

/// A level above `Portable` is made only after the processor was found to have it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Level {
    Portable,
    #[cfg(target_arch = "x86_64")]
    Avx2,
    #[cfg(target_arch = "x86_64")]
    Avx512,
}

/// The bytes of the two parts of consecutive splits, in groups of 64. All four have the same length.
#[cfg_attr(not(target_arch = "x86_64"), allow(dead_code))]
pub(super) struct Run<'a> {
    pub rows: [&'a [[u8; 64]]; 2],
    pub columns: [&'a [[u8; 64]]; 2],
}

pub(super) fn row(value: u16) -> u8 {
    (value >> 3) as u8 & 0x7f
}

pub(super) fn column(value: u16) -> u8 {
    (value & 7 | value >> 10 << 3) as u8
}

impl Kernel {
    /// Every kernel that this processor can run, the fastest last.
    pub fn available() -> Vec<Self> {
        #[cfg_attr(not(target_arch = "x86_64"), allow(unused_mut))]
        let mut kernels = vec![Self(Level::Portable)];
        #[cfg(target_arch = "x86_64")]
        {
            if is_x86_feature_detected!("avx2") {
                kernels.push(Self(Level::Avx2));
            }
            if is_x86_feature_detected!("avx512bw") && is_x86_feature_detected!("avx512vbmi") {
                kernels.push(Self(Level::Avx512));
            }
        }
        kernels
    }

    /// The fastest kernel that this processor can run.
    pub fn best() -> Self {
        Self::available().pop().unwrap_or(Self(Level::Portable))
    }

    /// About how many splits the kernel looks at in the time that marking one takes.
    pub(super) fn speedup(self) -> usize {
        match self.0 {
            Level::Portable => 1,
            #[cfg(target_arch = "x86_64")]
            Level::Avx2 => 4,
            #[cfg(target_arch = "x86_64")]
            Level::Avx512 => 8,
        }
    }

    /// Sets a bit of `hits` for each split whose value is in `wanted`, a set over the given window. It may set others.
    #[cfg_attr(not(target_arch = "x86_64"), allow(unused_variables))]
    pub(super) fn filter(self, run: &Run, window: usize, wanted: &[u64; 16], hits: &mut [u64]) {
        match self.0 {
            Level::Portable => hits.fill(u64::MAX),
            // SAFETY: this level exists only where the processor has AVX2.
            #[cfg(target_arch = "x86_64")]
            Level::Avx2 => unsafe {
                match wanted.iter().rposition(|&word| word != 0).unwrap_or(0) {
                    0..2 => x86::filter_avx2::<1>(run, window, wanted, hits),
                    2..4 => x86::filter_avx2::<2>(run, window, wanted, hits),
                    4..8 => x86::filter_avx2::<4>(run, window, wanted, hits),
                    _ => x86::filter_avx2::<8>(run, window, wanted, hits),
                }
            },
            // SAFETY: this level exists only where the processor has AVX-512 BW and VBMI.
            #[cfg(target_arch = "x86_64")]
            Level::Avx512 => unsafe { x86::filter_avx512(run, window, wanted, hits) },
        }
    }

    /// Removes from `wanted` each value whose byte in `seen` is 0xff. The other bytes are 0.
    pub(super) fn strike(self, seen: &[u8], wanted: &mut [u64]) {
        let seen = seen.as_chunks::<64>().0;
        match self.0 {
            Level::Portable => strike_portable(seen, wanted),
            // SAFETY: every processor with one of these levels has AVX2.
            #[cfg(target_arch = "x86_64")]
            Level::Avx2 | Level::Avx512 => unsafe { x86::strike_avx2(seen, wanted) },
        }
    }
}

#[inline]
fn strike_portable(seen: &[[u8; 64]], wanted: &mut [u64]) {
    const LOWEST_BITS: u64 = 0x0101_0101_0101_0101;
    /// Multiplying by this brings the lowest bits of eight bytes together in the highest byte.
    const GATHER: u64 = 0x0102_0408_1020_4080;
    for (word, bytes) in wanted.iter_mut().zip(seen) {
        let mut bits = 0;
        for eight in bytes.as_chunks::<8>().0.iter().rev() {
            bits = bits << 8 | (u64::from_le_bytes(*eight) & LOWEST_BITS).wrapping_mul(GATHER) >> 56;
        }
        *word &= !bits;
    }
}

#[cfg(target_arch = "x86_64")]
mod x86 {
    use std::arch::x86_64::*;

    use super::Run;

    /// Byte `i` has bit `i` alone.
    const BITS: i64 = 0x8040_2010_0804_0201_u64 as i64;

    fn halves(bytes: &[u8; 64]) -> [__m256i; 2] {
        // SAFETY: the sizes agree, and any bytes are a valid vector.
        unsafe { std::mem::transmute(*bytes) }
    }

    fn whole(bytes: &[u8; 64]) -> __m512i {
        // SAFETY: the sizes agree, and any bytes are a valid vector.
        unsafe { std::mem::transmute(*bytes) }
    }

    fn groups<'a>(run: &Run<'a>) -> impl Iterator<Item = ((&'a [u8; 64], &'a [u8; 64]), (&'a [u8; 64], &'a [u8; 64]))> {
        run.rows[0].iter().zip(run.rows[1]).zip(run.columns[0].iter().zip(run.columns[1]))
    }

    #[target_feature(enable = "avx2")]
    pub fn strike_avx2(seen: &[[u8; 64]], wanted: &mut [u64]) {
        for (word, bytes) in wanted.iter_mut().zip(seen) {
            let [low, high] = halves(bytes);
            *word &=
                !(u64::from(_mm256_movemask_epi8(low) as u32) | u64::from(_mm256_movemask_epi8(high) as u32) << 32);
        }
    }

    /// `TABLES` shuffles of 128 bits each cover the wanted values.
    #[target_feature(enable = "avx2")]
    pub fn filter_avx2<const TABLES: usize>(run: &Run, window: usize, wanted: &[u64; 16], hits: &mut [u64]) {
        let mut tables = [_mm256_setzero_si256(); TABLES];
        for (table, &[low, high]) in tables.iter_mut().zip(wanted.as_chunks().0) {
            *table = _mm256_set_epi64x(high as i64, low as i64, high as i64, low as i64);
        }
        let bits = _mm256_set_epi64x(0, BITS, 0, BITS);
        let window = _mm256_set1_epi8((window << 3) as i8);
        // A shuffle gives 0 for an index with its top bit set, which these sums set for what is out of range.
        let past_tables = _mm256_set1_epi8((128 - 16 * TABLES) as i8);
        let past_window = _mm256_set1_epi8(0x70);
        for (hit, (rows, columns)) in hits.iter_mut().zip(groups(run)) {
            let mut misses = 0;
            for half in 0..2 {
                let row = _mm256_xor_si256(halves(rows.0)[half], halves(rows.1)[half]);
                let column = _mm256_xor_si256(halves(columns.0)[half], halves(columns.1)[half]);
                let index = _mm256_add_epi8(row, past_tables);
                let mut bytes = tables;
                for byte in &mut bytes {
                    *byte = _mm256_shuffle_epi8(*byte, index);
                }
                // A shuffle reads bits 0 to 3 of the row. Bits 4 to 6 choose among the tables, each moved in turn to
                // the top of its byte, where a blend looks.
                let choosers = [_mm256_slli_epi16::<3>(row), _mm256_slli_epi16::<2>(row), _mm256_slli_epi16::<1>(row)];
                for (round, chooser) in choosers.into_iter().enumerate() {
                    for pair in 0..TABLES >> (round + 1) {
                        bytes[pair] = _mm256_blendv_epi8(bytes[2 * pair], bytes[2 * pair + 1], chooser);
                    }
                }
                // The value's bit within that byte, or 0 if the value lies in another window.
                let bit = _mm256_shuffle_epi8(bits, _mm256_adds_epu8(_mm256_xor_si256(column, window), past_window));
                let missed = _mm256_cmpeq_epi8(_mm256_and_si256(bytes[0], bit), _mm256_setzero_si256());
                misses |= u64::from(_mm256_movemask_epi8(missed) as u32) << (32 * half);
            }
            *hit = !misses;
        }
    }

    #[target_feature(enable = "avx512bw,avx512vbmi")]
    pub fn filter_avx512(run: &Run, window: usize, wanted: &[u64; 16], hits: &mut [u64]) {
        // SAFETY: the sizes agree, and any bytes are a valid vector.
        let [low, high]: [__m512i; 2] = unsafe { std::mem::transmute(*wanted) };
        // The lookup reads six bits of a column, so windows eight apart share their hits.
        let bits = _mm512_maskz_set1_epi64(1 << (window % 8), BITS);
        for (hit, (rows, columns)) in hits.iter_mut().zip(groups(run)) {
            let bytes = _mm512_permutex2var_epi8(low, _mm512_xor_si512(whole(rows.0), whole(rows.1)), high);
            let bit = _mm512_permutexvar_epi8(_mm512_xor_si512(whole(columns.0), whole(columns.1)), bits);
            *hit = _mm512_test_epi8_mask(bytes, bit);
        }
    }
}
