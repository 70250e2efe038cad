//! One file: a header, blocks, an index that is a block of their labels, the index's label, and a seal.
//!
//! | part | bytes | holds |
//! |---|---|---|
//! | header | 12 | the magic string and the format's version |
//! | blocks | any | each block's bytes, end to end |
//! | index | any | a block of four numbers for each block's label |
//! | trailer | 64 | the index's label, and a hash of it under the file's key |
//!
//! The seal covers the index's checksum, and the index those of the blocks, so opening a file reads none of its blocks.
//! A file is written under a draft name, flushed, and then renamed, so under its own name it is whole or absent.

use std::fs::File;
use std::io::{BufWriter, ErrorKind, Read, Seek, SeekFrom, Write};
use std::path::PathBuf;

use crate::Error;
use crate::block::{Block, Label};

const MAGIC: &[u8; 8] = b"WINWARD\0";
/// Version 2 added blocks of bytes. A file of version 1 is read just as one of version 2 is.
const VERSION: u32 = 2;
/// What is added to the name of a file while it is written.
pub(crate) const DRAFT: &str = "part";
const HEADER_BYTES: u64 = 12;
const TRAILER_BYTES: u64 = 64;

/// A hash of what the folder is about and of the file's name, so that no file can stand in for another.
pub(crate) type Key = [u8; 32];

/// The index's label, and the seal.
fn trailer(index: Label, key: &Key) -> Vec<u8> {
    let label = index.words().map(u64::to_le_bytes).concat();
    [&label[..], blake3::keyed_hash(key, &label).as_bytes()].concat()
}

/// A file that is being written. It takes its name only when it is finished.
pub struct Writer {
    file: BufWriter<File>,
    path: PathBuf,
    draft: Draft,
    key: Key,
    labels: Vec<Label>,
}

/// A path whose file is removed on drop, so that a full disk gets its room back.
struct Draft(PathBuf);

impl Drop for Draft {
    fn drop(&mut self) {
        // A draft that stays behind is harmless, and the next attempt writes over it.
        let _ = std::fs::remove_file(&self.0);
    }
}

impl Writer {
    pub(crate) fn create(path: PathBuf, key: Key) -> Result<Self, Error> {
        let draft = Draft(path.with_added_extension(DRAFT));
        let mut file = BufWriter::new(File::create(&draft.0).map_err(Error::writing(&path))?);
        file.write_all(&[&MAGIC[..], &VERSION.to_le_bytes()].concat()).map_err(Error::writing(&path))?;
        Ok(Self { file, path, draft, key, labels: Vec::new() })
    }

    /// Adds the next block.
    pub fn push(&mut self, block: &Block) -> Result<(), Error> {
        self.labels.push(block.label);
        self.file.write_all(&block.bytes).map_err(Error::writing(&self.path))
    }

    /// Makes the file last, even if the power fails next, and opens it.
    pub fn finish(self) -> Result<Reader, Error> {
        let Self { mut file, path, draft, key, labels } = self;
        let index: Block = labels.iter().flat_map(|label| label.words()).collect();
        let write = || {
            file.write_all(&[index.bytes, trailer(index.label, &key)].concat())?;
            file.into_inner()?.sync_all()?;
            std::fs::rename(&draft.0, &path)
        };
        write().map_err(Error::writing(&path))?;
        // Not every system can flush a folder. If the name is lost, the file is only made again.
        if let Some(folder) = path.parent() {
            let _ = File::open(folder).and_then(|folder| folder.sync_all());
        }
        Reader::open(path.clone(), &key)?.ok_or(Error::Damaged(path))
    }
}

/// A finished file whose index was checked. Each block is checked when it is read.
///
/// The file is opened for each read, since a solve may have more files than a process can keep open.
pub struct Reader {
    path: PathBuf,
    /// Where each block starts, and its label.
    blocks: Vec<(u64, Label)>,
}

impl Reader {
    pub(crate) fn open(path: PathBuf, key: &Key) -> Result<Option<Self>, Error> {
        let len = match path.metadata() {
            Err(error) if error.kind() == ErrorKind::NotFound => return Ok(None),
            found => found.map_err(Error::reading(&path))?.len(),
        };
        let mut reader = Self { path, blocks: Vec::new() };
        reader.blocks = reader.index(len, key)?.ok_or_else(|| reader.damaged())?;
        Ok(Some(reader))
    }

    /// Reads the index of a file of `len` bytes. Returns nothing if the file is damaged.
    fn index(&self, len: u64, key: &Key) -> Result<Option<Vec<(u64, Label)>>, Error> {
        let Some(body) = len.checked_sub(HEADER_BYTES + TRAILER_BYTES) else { return Ok(None) };
        let header = self.bytes(0, HEADER_BYTES)?;
        let Some(version) = header.strip_prefix(MAGIC) else { return Ok(None) };
        let version = u32::from_le_bytes(version.as_chunks().0[0]);
        if !(1..=VERSION).contains(&version) {
            return Err(Error::Version(self.path.clone(), version));
        }

        let end = self.bytes(len - TRAILER_BYTES, TRAILER_BYTES)?;
        let index = Label::from_words(std::array::from_fn(|at| u64::from_le_bytes(end.as_chunks().0[at])));
        let Some(index) = index.filter(|&index| index.bytes <= body && trailer(index, key) == end) else {
            return Ok(None);
        };
        let index_start = len - TRAILER_BYTES - index.bytes;
        Ok(place_blocks(&self.decode(index_start, index)?, index_start))
    }

    fn bytes(&self, start: u64, len: u64) -> Result<Vec<u8>, Error> {
        let mut bytes = vec![0; len as usize];
        let mut read = || {
            let mut file = File::open(&self.path)?;
            file.seek(SeekFrom::Start(start))?;
            file.read_exact(&mut bytes)
        };
        read().map_err(Error::reading(&self.path))?;
        Ok(bytes)
    }

    fn decode(&self, start: u64, label: Label) -> Result<Vec<u64>, Error> {
        label.decode(&self.bytes(start, label.bytes)?).ok_or_else(|| self.damaged())
    }

    /// The error for a file whose numbers make no sense.
    pub fn damaged(&self) -> Error {
        Error::Damaged(self.path.clone())
    }

    /// How many blocks there are.
    pub fn blocks(&self) -> usize {
        self.blocks.len()
    }

    /// How many numbers a block holds.
    pub fn count(&self, block: usize) -> usize {
        self.blocks.get(block).map_or(0, |(_, label)| label.numbers as usize)
    }

    /// The memory that reading a block takes.
    pub fn bytes_to_read(&self, block: usize) -> usize {
        self.blocks.get(block).map_or(0, |(_, label)| (8 * label.numbers + label.plain_bytes + label.bytes) as usize)
    }

    /// The numbers of a block.
    pub fn numbers(&self, block: usize) -> Result<Vec<u64>, Error> {
        let &(start, label) = self.blocks.get(block).ok_or_else(|| self.damaged())?;
        self.decode(start, label)
    }

    /// The bytes of a block of bytes.
    pub fn plain_bytes(&self, block: usize) -> Result<Vec<u8>, Error> {
        let &(start, label) = self.blocks.get(block).ok_or_else(|| self.damaged())?;
        label.decompress(&self.bytes(start, label.bytes)?).ok_or_else(|| self.damaged())
    }

    /// Checks a block without decoding it.
    pub fn check(&self, block: usize) -> Result<(), Error> {
        let &(start, label) = self.blocks.get(block).ok_or_else(|| self.damaged())?;
        if label.fits(&self.bytes(start, label.bytes)?) { Ok(()) } else { Err(self.damaged()) }
    }
}

/// The start and label of each block that the index's `words` list, if they fill the file from the header to `end`.
fn place_blocks(words: &[u64], end: u64) -> Option<Vec<(u64, Label)>> {
    let mut blocks = Vec::new();
    let mut start = HEADER_BYTES;
    for &words in words.as_chunks().0 {
        let label = Label::from_words(words)?;
        blocks.push((start, label));
        start = start.checked_add(label.bytes)?;
    }
    (start == end).then_some(blocks)
}
