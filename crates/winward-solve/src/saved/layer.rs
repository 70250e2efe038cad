//! Positions on disk: a file of keys and, once they are solved, a file of verdicts, each with a block for each shard.

use winward_core::{Budget, Game, Halt, Outcome};
use winward_store::{Block, Folder, Reader, Writer};

use crate::general::Verdict;
use crate::keys::SHARDS;

/// The open files of one layer, or of the one table of a game that has no layers.
pub(crate) struct Layer {
    words: usize,
    keys: Reader,
    verdicts: Option<Reader>,
    /// Whether this run wrote the keys, or has looked at each.
    is_vetted: bool,
}

/// One shard's keys in ascending order, and the code of each one's verdict.
pub(crate) struct Shard {
    keys: Vec<u64>,
    codes: Vec<u64>,
}

/// The block for keys that are in ascending order: each word less the same word of the key before.
pub(crate) fn keys_block(sorted: &[u64], words: usize) -> Block {
    let before = std::iter::repeat_n(&0, words).chain(sorted);
    sorted.iter().zip(before).map(|(word, before)| word.wrapping_sub(*before)).collect()
}

/// The block for verdicts. A code is the outcome, plus three times one more than the remoteness if there is one.
pub(crate) fn verdicts_block(verdicts: impl Iterator<Item = Verdict>) -> Block {
    let code = |verdict: Verdict| {
        let outcome = verdict.outcome.expect("only solved positions are saved");
        3 * verdict.remoteness.map_or(0, |moves| moves + 1) + outcome as u64
    };
    verdicts.map(code).collect()
}

fn decoded(code: u64) -> Verdict {
    let outcome = match code % 3 {
        0 => Outcome::Lose,
        1 => Outcome::Draw,
        _ => Outcome::Win,
    };
    Verdict { outcome: Some(outcome), remoteness: (code / 3).checked_sub(1) }
}

impl Layer {
    pub(crate) fn name(depth: usize) -> String {
        format!("{depth:03}")
    }

    fn file(name: &str, kind: &str) -> String {
        format!("{}{name}-{kind}", super::PREFIX)
    }

    pub(crate) fn write_keys(folder: &Folder, name: &str) -> Result<Writer, Halt> {
        Ok(folder.write(&Self::file(name, "keys"))?)
    }

    pub(crate) fn write_verdicts(folder: &Folder, name: &str) -> Result<Writer, Halt> {
        Ok(folder.write(&Self::file(name, "verdicts"))?)
    }

    /// The layer of this name, if its keys have been written. An earlier run wrote them, so they are not yet vetted.
    pub(crate) fn open(folder: &Folder, name: &str, words: usize) -> Result<Option<Self>, Halt> {
        let Some(keys) = folder.read(&Self::file(name, "keys"))? else { return Ok(None) };
        let verdicts = folder.read(&Self::file(name, "verdicts"))?;
        let layer = Self { is_vetted: false, ..Self::new(keys, words)? };
        match verdicts {
            Some(verdicts) => layer.with_verdicts(verdicts).map(Some),
            None => Ok(Some(layer)),
        }
    }

    pub(crate) fn new(keys: Reader, words: usize) -> Result<Self, Halt> {
        if keys.blocks() != SHARDS || (0..SHARDS).any(|shard| !keys.count(shard).is_multiple_of(words)) {
            return Err(keys.damaged().into());
        }
        Ok(Self { words, keys, verdicts: None, is_vetted: true })
    }

    pub(crate) fn with_verdicts(self, verdicts: Reader) -> Result<Self, Halt> {
        if verdicts.blocks() != SHARDS || (0..SHARDS).any(|shard| verdicts.count(shard) != self.shard_len(shard)) {
            return Err(verdicts.damaged().into());
        }
        Ok(Self { verdicts: Some(verdicts), ..self })
    }

    pub(crate) fn is_solved(&self) -> bool {
        self.verdicts.is_some()
    }

    pub(crate) fn shard_len(&self, shard: usize) -> usize {
        self.keys.count(shard) / self.words
    }

    pub(crate) fn len(&self) -> usize {
        (0..SHARDS).map(|shard| self.shard_len(shard)).sum()
    }

    fn files(&self) -> impl Iterator<Item = &Reader> {
        [&self.keys].into_iter().chain(&self.verdicts)
    }

    /// The memory that [`Layer::shard`] takes.
    pub(crate) fn bytes_to_read(&self, shard: usize) -> usize {
        self.files().map(|file| file.bytes_to_read(shard)).sum()
    }

    pub(crate) fn keys(&self, shard: usize) -> Result<Vec<u64>, Halt> {
        let mut keys = self.keys.numbers(shard)?;
        for at in self.words..keys.len() {
            keys[at] = keys[at].wrapping_add(keys[at - self.words]);
        }
        Ok(keys)
    }

    fn codes(&self, shard: usize) -> Result<Vec<u64>, Halt> {
        Ok(self.verdicts.as_ref().expect("the layer is solved").numbers(shard)?)
    }

    /// The verdicts of a shard of a solved layer.
    pub(crate) fn verdicts(&self, shard: usize) -> Result<impl Iterator<Item = Verdict>, Halt> {
        Ok(self.codes(shard)?.into_iter().map(decoded))
    }

    /// A shard of a solved layer.
    pub(crate) fn shard(&self, shard: usize) -> Result<Shard, Halt> {
        Ok(Shard { keys: self.keys(shard)?, codes: self.codes(shard)? })
    }

    pub(crate) fn check(&self, budget: &Budget) -> Result<(), Halt> {
        for shard in 0..SHARDS {
            budget.check()?;
            self.files().try_for_each(|file| file.check(shard))?;
        }
        Ok(())
    }

    /// Makes sure that each key can be expanded. A checksum guards against accidents only.
    pub(crate) fn vet(&mut self, game: &dyn Game, budget: &Budget) -> Result<(), Halt> {
        if self.is_vetted {
            return Ok(());
        }
        for shard in 0..SHARDS {
            budget.check()?;
            if !self.keys(shard)?.chunks_exact(self.words).all(|key| game.can_expand(key)) {
                return Err(self.keys.damaged().into());
            }
        }
        self.is_vetted = true;
        Ok(())
    }

    /// The error for verdicts that make no sense.
    pub(crate) fn damaged(&self) -> Halt {
        self.verdicts.as_ref().unwrap_or(&self.keys).damaged().into()
    }
}

impl Shard {
    /// Finds `position` by binary search.
    pub(crate) fn verdict(&self, position: &[u64]) -> Option<Verdict> {
        let mut low = 0;
        let mut high = self.codes.len();
        while low < high {
            let middle = low.midpoint(high);
            match self.keys[middle * position.len()..][..position.len()].cmp(position) {
                std::cmp::Ordering::Less => low = middle + 1,
                std::cmp::Ordering::Equal => return Some(decoded(self.codes[middle])),
                std::cmp::Ordering::Greater => high = middle,
            }
        }
        None
    }
}
