//! A sorted set of positions, as blocks that lie in memory or in files.

use std::ops::Range;
use std::sync::Arc;

use winward_core::Halt;
use winward_store::{Folder, Reader, Writer};

use super::{Block, order, partition_point};
use crate::solver::Space;
use crate::wire::{Input, Output};

/// A file of blocks. Two more follow those: a table of them, and a header that its writer supplies.
pub(crate) struct Volume {
    reader: Reader,
    /// Whether this run wrote it. Otherwise each page is vetted, since a checksum guards against accidents only.
    is_trusted: bool,
    /// Where it is, if it is removed once it is not needed.
    scratch: Option<(Folder, String)>,
}

#[derive(Clone)]
enum Place {
    Resident(Arc<Block>),
    Stored(Arc<Volume>, usize),
}

#[derive(Clone)]
struct Entry {
    positions: usize,
    /// What it takes in memory.
    bytes: usize,
    place: Place,
}

#[derive(Clone)]
pub(crate) struct Run {
    words: usize,
    /// The name of each block's first page, end to end and ascending.
    firsts: Vec<u64>,
    entries: Vec<Entry>,
}

/// A block that is ready for a [`Sink`]. Compressing takes time, so each thread does it for its own.
pub(crate) enum Ready {
    Plain(Block),
    /// With its row of the table.
    Compressed(winward_store::Block, Vec<u8>),
}

/// A run that is being made.
pub(crate) enum Sink {
    Memory(Run),
    File(Box<Writer>, Vec<u8>),
}

impl Volume {
    pub(crate) fn new(reader: Reader, is_trusted: bool) -> Self {
        Self { reader, is_trusted, scratch: None }
    }

    pub(crate) fn scratch(reader: Reader, folder: Folder, name: String) -> Self {
        Self { reader, is_trusted: true, scratch: Some((folder, name)) }
    }

    pub(crate) fn header(&self) -> Result<Vec<u64>, Halt> {
        Ok(self.reader.numbers(self.reader.blocks().wrapping_sub(1))?)
    }

    pub(crate) fn damaged(&self) -> Halt {
        self.reader.damaged().into()
    }
}

impl Drop for Volume {
    fn drop(&mut self) {
        if let Some((folder, name)) = &self.scratch {
            // One that stays behind is removed by the next run.
            let _ = folder.remove(name);
        }
    }
}

impl Ready {
    pub(crate) fn new(block: Block, is_for_a_file: bool) -> Self {
        if !is_for_a_file {
            return Self::Plain(block);
        }
        let mut row = Output::default();
        row.size(block.len());
        row.size(block.bytes());
        row.numbers(block.first_name());
        Self::Compressed(winward_store::Block::of_bytes(&block.to_bytes()), row.0)
    }
}

impl Sink {
    pub(crate) fn is_a_file(&self) -> bool {
        matches!(self, Self::File(..))
    }

    pub(crate) fn push(&mut self, ready: Ready) -> Result<(), Halt> {
        match (self, ready) {
            (Self::Memory(run), Ready::Plain(block)) => run.push(block),
            (Self::File(writer, table), Ready::Compressed(block, row)) => {
                writer.push(&block)?;
                table.extend(row);
            }
            _ => unreachable!("a block is made ready for its sink"),
        }
        Ok(())
    }

    /// Ends the file with its table and `header`.
    pub(crate) fn close(mut writer: Writer, table: &[u8], header: &[u64]) -> Result<Reader, Halt> {
        writer.push(&winward_store::Block::of_bytes(table))?;
        writer.push(&header.iter().copied().collect())?;
        Ok(writer.finish()?)
    }
}

impl Run {
    pub(crate) fn new(words: usize) -> Self {
        Self { words, firsts: Vec::new(), entries: Vec::new() }
    }

    pub(crate) fn of(words: usize, blocks: Vec<Block>) -> Self {
        let mut run = Self::new(words);
        blocks.into_iter().for_each(|block| run.push(block));
        run
    }

    fn push(&mut self, block: Block) {
        self.firsts.extend_from_slice(block.first_name());
        self.entries.push(Entry { positions: block.len(), bytes: block.bytes(), place: Place::Resident(block.into()) });
    }

    /// Adds the blocks of a file, which must come after its own.
    pub(crate) fn append(&mut self, volume: Volume) -> Result<(), Halt> {
        let volume = Arc::new(volume);
        let count = volume.reader.blocks().wrapping_sub(2);
        let table = volume.reader.plain_bytes(count)?;
        let mut table = Input(&table);
        for index in 0..count {
            let mut row = || {
                let (positions, bytes, first) = (table.size()?, table.size()?, table.numbers()?);
                let ascends = self.firsts.rchunks(self.words).next().is_none_or(|last| order(last, &first).is_lt());
                let is_possible = (1..1 << 24).contains(&positions) && bytes < 1 << 30 && first.len() == self.words;
                (ascends && is_possible).then_some((positions, bytes, first))
            };
            let (positions, bytes, first) = row().ok_or_else(|| volume.damaged())?;
            self.firsts.extend(first);
            self.entries.push(Entry { positions, bytes, place: Place::Stored(Arc::clone(&volume), index) });
        }
        Ok(())
    }

    pub(crate) fn blocks(&self) -> usize {
        self.entries.len()
    }

    /// How many positions it has.
    pub(crate) fn len(&self) -> u64 {
        self.entries.iter().map(|entry| entry.positions as u64).sum()
    }

    pub(super) fn mean_block_bytes(&self) -> usize {
        (self.entries.iter().map(|entry| entry.bytes as u64).sum::<u64>() / self.blocks().max(1) as u64) as usize
    }

    pub(crate) fn block_len(&self, block: usize) -> usize {
        self.entries[block].positions
    }

    pub(crate) fn first_name(&self, block: usize) -> &[u64] {
        &self.firsts[block * self.words..][..self.words]
    }

    /// The block that would hold the page of this name, unless that comes before all.
    pub(crate) fn find(&self, name: &[u64]) -> Option<usize> {
        partition_point(self.blocks(), |block| order(self.first_name(block), name).is_le()).checked_sub(1)
    }

    /// The blocks that may hold pages from `start` on and before `end`.
    pub(crate) fn between(&self, start: Option<&[u64]>, end: Option<&[u64]>) -> Range<usize> {
        let is_early = |block| end.is_none_or(|end| order(self.first_name(block), end).is_lt());
        start.and_then(|start| self.find(start)).unwrap_or(0)..partition_point(self.blocks(), is_early)
    }

    /// Where the blocks of each of so many processes start, and then their number. Each gets about as many positions.
    pub(crate) fn shares(&self, ranks: usize) -> Vec<usize> {
        let (total, mut before) = (u128::from(self.len()), 0);
        let mut starts = vec![0];
        for (block, entry) in self.entries.iter().enumerate() {
            let owner = ((before + entry.positions as u128 / 2) * ranks as u128 / total) as usize;
            starts.resize(starts.len().max(owner + 1), block);
            before += entry.positions as u128;
        }
        starts.resize(ranks + 1, self.blocks());
        starts
    }

    pub(crate) fn resident(&self, block: usize) -> Option<&Arc<Block>> {
        if let Place::Resident(block) = &self.entries[block].place { Some(block) } else { None }
    }

    /// A block, which is read if need be.
    pub(crate) fn block(&self, space: &Space<'_>, block: usize) -> Result<Arc<Block>, Halt> {
        let (volume, index) = match &self.entries[block].place {
            Place::Resident(block) => return Ok(Arc::clone(block)),
            Place::Stored(volume, index) => (volume, *index),
        };
        let is_valid = |name: &[u64]| volume.is_trusted || space.game.can_expand(name);
        let bytes = volume.reader.plain_bytes(index)?;
        let read = Block::from_bytes(&bytes, self.words, space.paging(), &is_valid, space.budget)?;
        let is_listed = |own: &Block| own.len() == self.block_len(block) && own.first_name() == self.first_name(block);
        Ok(read.filter(is_listed).ok_or_else(|| volume.damaged())?.into())
    }

    /// Keeps the first of `blocks` in memory, as far as `room` goes. Returns whether all are there now.
    pub(crate) fn load(&mut self, space: &Space<'_>, blocks: Range<usize>, mut room: usize) -> Result<bool, Halt> {
        let stored: Vec<usize> = blocks.filter(|&block| self.resident(block).is_none()).collect();
        let fits = |&&block: &&usize| room.checked_sub(self.entries[block].bytes).map(|left| room = left).is_some();
        let count = stored.iter().take_while(fits).count();
        let read = space.each(count, |at| self.block(space, stored[at]))?;
        for (&at, block) in stored.iter().zip(read) {
            self.entries[at].place = Place::Resident(block);
        }
        Ok(count == stored.len())
    }

    /// Compares the checksum of each block that is in a file.
    pub(crate) fn check(&self, space: &Space<'_>) -> Result<(), Halt> {
        let check = |block: usize| match &self.entries[block].place {
            Place::Stored(volume, index) => Ok(volume.reader.check(*index)?),
            Place::Resident(_) => Ok(()),
        };
        space.each(self.blocks(), check).map(drop)
    }
}
