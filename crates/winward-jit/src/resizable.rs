//! The services that move a state list whose length changes between a position's words and the arena.

use smallvec::SmallVec;
use winward_pack::resizable::{Contents, Resizable};

use crate::arena::Arena;

impl Arena<'_> {
    /// The list of this state variable, in the position whose words are the list `words`.
    pub(super) fn unpack(&mut self, words: i64, state: i64) -> Option<i64> {
        let packed = self.layout.resizable[state as usize].as_ref()?;
        let Contents { lengths, numbers } = packed.read(&self.words(words)?)?;
        let mut numbers = numbers.into_iter().map(|bits| packed.numbers.bias.wrapping_add_unsigned(bits));
        self.unpacked(packed.ty.depth, &mut lengths.into_iter(), &mut numbers)
    }

    fn unpacked(
        &mut self,
        depth: u8,
        lengths: &mut dyn Iterator<Item = u64>,
        numbers: &mut dyn Iterator<Item = i64>,
    ) -> Option<i64> {
        if depth == 0 {
            return numbers.next();
        }
        self.make(lengths.next()? as usize, |arena, _| arena.unpacked(depth - 1, lengths, numbers))
    }

    /// The list `words` with `list` as this state variable, unless a number or a length does not fit.
    pub(super) fn pack(&mut self, words: i64, state: i64, list: i64) -> Option<i64> {
        let packed = self.layout.resizable[state as usize].as_ref()?;
        let mut contents = Contents::default();
        self.add_to(&mut contents, packed, list, packed.ty.depth)?;
        let mut words = self.words(words)?;
        packed.write(&mut words, &contents).then_some(())?;
        self.make(words.len(), |_, at| Some(words[at] as i64))
    }

    fn add_to(&self, contents: &mut Contents, packed: &Resizable, value: i64, depth: u8) -> Option<()> {
        let field = &packed.numbers;
        if depth == 0 {
            let fits = (field.least..=field.most).contains(&value) && contents.numbers.len() < field.count;
            return fits.then(|| contents.numbers.push(value.abs_diff(field.bias)));
        }
        let entries = self.entries(value).filter(|_| contents.lengths.len() < packed.lengths.count)?;
        contents.lengths.push(entries.len() as u64);
        entries.iter().try_for_each(|&entry| self.add_to(contents, packed, entry, depth - 1))
    }

    fn words(&self, list: i64) -> Option<SmallVec<[u64; 8]>> {
        Some(self.entries(list)?.iter().map(|&word| word as u64).collect())
    }
}
