//! Folders of saved work. A folder holds files, a file holds blocks, and a block holds numbers or bytes.
//!
//! This crate is a part of Winward's inside. Programs should use the `winward` crate, whose interface is stable.

mod block;
mod file;
mod folder;

use std::path::{Path, PathBuf};

pub use self::block::Block;
pub use self::file::{Reader, Writer};
pub use self::folder::{Folder, short_name};

/// Why saved work could not be read or written. None of these harms what was saved before.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// Another run holds the folder.
    #[error("another run is using {}; wait for it to end, or choose another folder", .0.display())]
    InUse(PathBuf),
    /// A file is not as it was written.
    #[error("{} is damaged, or belongs to other work; restore it, or delete it and run the command that saved it", .0.display())]
    Damaged(PathBuf),
    /// The file that says what the folder is about is missing, and the work there is not about what was asked.
    #[error("{} is missing, and the work beside it is for other rules or settings; run the command that saved it, or choose another folder", .0.display())]
    Unmarked(PathBuf),
    /// A file is in a format that a later Winward wrote.
    #[error("{} has format version {}, so it is damaged or needs a newer Winward", .0.display(), .1)]
    Version(PathBuf, u32),
    /// The system refused a read.
    #[error("cannot read {}: {}", .0.display(), .1)]
    Read(PathBuf, std::io::Error),
    /// The system refused a write.
    #[error("cannot write {}: {}; what was saved before is kept, and the same command goes on from there", .0.display(), .1)]
    Write(PathBuf, std::io::Error),
}

impl Error {
    fn reading(path: &Path) -> impl Fn(std::io::Error) -> Self {
        |error| Self::Read(path.to_owned(), error)
    }

    fn writing(path: &Path) -> impl Fn(std::io::Error) -> Self {
        |error| Self::Write(path.to_owned(), error)
    }
}

impl From<Error> for winward_core::Halt {
    fn from(error: Error) -> Self {
        Self::fault(error)
    }
}
