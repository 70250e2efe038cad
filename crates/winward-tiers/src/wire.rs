//! Numbers and lists as bytes, for blocks and for messages. A number is in LEB128, and a list follows its length.

use integer_encoding::VarInt;

#[derive(Default)]
pub(crate) struct Output(pub(crate) Vec<u8>);

impl Output {
    #[inline]
    pub(crate) fn number(&mut self, number: u64) {
        let mut buffer = [0; 10];
        let len = number.encode_var(&mut buffer);
        // Copying a fixed length and taking some back is faster than copying few.
        self.0.extend_from_slice(&buffer);
        self.0.truncate(self.0.len() - buffer.len() + len);
    }

    pub(crate) fn size(&mut self, size: usize) {
        self.number(size as u64);
    }

    pub(crate) fn numbers(&mut self, numbers: &[u64]) {
        self.size(numbers.len());
        numbers.iter().for_each(|&number| self.number(number));
    }

    pub(crate) fn bytes(&mut self, bytes: &[u8]) {
        self.size(bytes.len());
        self.0.extend_from_slice(bytes);
    }
}

/// What is left to read. Each method gives nothing if the bytes run out.
pub(crate) struct Input<'a>(pub(crate) &'a [u8]);

impl<'a> Input<'a> {
    #[inline(always)]
    pub(crate) fn number(&mut self) -> Option<u64> {
        let (number, len) = u64::decode_var(self.0)?;
        self.0 = &self.0[len..];
        Some(number)
    }

    pub(crate) fn size(&mut self) -> Option<usize> {
        self.number()?.try_into().ok()
    }

    pub(crate) fn numbers(&mut self) -> Option<Vec<u64>> {
        (0..self.size()?).map(|_| self.number()).collect()
    }

    pub(crate) fn bytes(&mut self) -> Option<&'a [u8]> {
        let len = self.size()?;
        self.0.split_off(..len)
    }
}
