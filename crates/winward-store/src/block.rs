//! Bytes, or numbers in LEB128, compressed by LZ4.
//!
//! A block's label is kept apart from its bytes, in the file's index. It holds a checksum, which is compared before
//! anything is decompressed. Coding and decoding take linear time, with the whole block in memory.

use integer_encoding::VarInt;

/// Compressed bytes or numbers. Small numbers take least room, so store sorted ones as differences.
pub struct Block {
    pub(crate) bytes: Vec<u8>,
    pub(crate) label: Label,
}

/// What is needed to read a block back.
#[derive(Clone, Copy, Default)]
pub(crate) struct Label {
    pub(crate) numbers: u64,
    /// The length before compression, and after.
    pub(crate) plain_bytes: u64,
    pub(crate) bytes: u64,
    pub(crate) checksum: u64,
}

/// The first 8 bytes of the BLAKE3 hash.
fn checksum(bytes: &[u8]) -> u64 {
    u64::from_le_bytes(blake3::hash(bytes).as_bytes().as_chunks().0[0])
}

impl FromIterator<u64> for Block {
    fn from_iter<I: IntoIterator<Item = u64>>(numbers: I) -> Self {
        let mut plain = Vec::new();
        let mut buffer = [0; 10];
        let mut count = 0;
        for number in numbers {
            let len = number.encode_var(&mut buffer);
            plain.extend_from_slice(&buffer[..len]);
            count += 1;
        }
        Self::compress(&plain, count)
    }
}

impl Block {
    /// A block of bytes, each of which counts as a number.
    pub fn of_bytes(bytes: &[u8]) -> Self {
        Self::compress(bytes, bytes.len() as u64)
    }

    fn compress(plain: &[u8], numbers: u64) -> Self {
        if numbers == 0 {
            return Self { bytes: Vec::new(), label: Label::default() };
        }
        let bytes = lz4_flex::block::compress(plain);
        let label =
            Label { numbers, plain_bytes: plain.len() as u64, bytes: bytes.len() as u64, checksum: checksum(&bytes) };
        Self { bytes, label }
    }
}

impl Label {
    /// The label that [`Label::words`] gave, unless no block could have it.
    pub(crate) fn from_words([numbers, plain_bytes, bytes, checksum]: [u64; 4]) -> Option<Self> {
        // LZ4 cannot shrink anything more than 255 times, so no label can ask for much more memory than its file takes.
        let is_possible = numbers <= plain_bytes && plain_bytes <= bytes.checked_mul(255)?;
        is_possible.then_some(Self { numbers, plain_bytes, bytes, checksum })
    }

    pub(crate) fn words(self) -> [u64; 4] {
        [self.numbers, self.plain_bytes, self.bytes, self.checksum]
    }

    /// Whether `bytes` have this label's checksum.
    pub(crate) fn fits(self, bytes: &[u8]) -> bool {
        self.numbers == 0 || checksum(bytes) == self.checksum
    }

    /// What was compressed, unless the bytes are not what this label describes.
    pub(crate) fn decompress(self, bytes: &[u8]) -> Option<Vec<u8>> {
        if self.numbers == 0 {
            return Some(Vec::new());
        }
        self.fits(bytes).then(|| lz4_flex::block::decompress(bytes, self.plain_bytes as usize).ok())?
    }

    /// The same as numbers.
    pub(crate) fn decode(self, bytes: &[u8]) -> Option<Vec<u64>> {
        let plain = self.decompress(bytes)?;
        let mut numbers = Vec::with_capacity(self.numbers as usize);
        let mut rest = &plain[..];
        for _ in 0..self.numbers {
            let (number, len) = u64::decode_var(rest)?;
            numbers.push(number);
            rest = &rest[len..];
        }
        rest.is_empty().then_some(numbers)
    }
}
