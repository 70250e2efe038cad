//! A folder that one run holds, and that is about one thing.

use std::fs::{File, TryLockError};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::file::{DRAFT, Key};
use crate::{Block, Error, Reader, Writer};

const ENDING: &str = "winward";
const ABOUT: &str = "about";
const LOCK: &str = "lock";

/// A folder, which is locked if it was opened to be written. The system frees the lock when the last clone is dropped or the process ends, however it ends.
#[derive(Clone, Debug)]
pub struct Folder {
    path: PathBuf,
    key: Key,
    _lock: Option<Arc<File>>,
}

impl Folder {
    /// Locks the folder, which is made if need be. Files with other endings are left alone.
    pub fn open(path: &Path) -> Result<Self, Error> {
        let lock_path = path.join(LOCK).with_extension(ENDING);
        std::fs::create_dir_all(path).map_err(Error::writing(path))?;
        // Windows locks only a file that is open for reading or writing, which one that is open for appending is not.
        let mut access = File::options();
        access.read(true).write(true).create(true).truncate(false);
        let lock = access.open(&lock_path).map_err(Error::writing(&lock_path))?;
        match lock.try_lock() {
            Ok(()) => Ok(Self { path: path.to_owned(), key: Key::default(), _lock: Some(Arc::new(lock)) }),
            Err(TryLockError::WouldBlock) => Err(Error::InUse(path.to_owned())),
            Err(TryLockError::Error(error)) => Err(Error::Write(lock_path, error)),
        }
    }

    /// The folder without its lock: to read files that never change once written, or to help the run that holds it.
    pub fn visit(path: &Path) -> Self {
        Self { path: path.to_owned(), key: Key::default(), _lock: None }
    }

    /// What the folder is marked as being about, if it is marked.
    pub fn mark(&self) -> Result<Option<String>, Error> {
        self.read(ABOUT)?.as_ref().map(text_of).transpose()
    }

    /// What the work in the folder is about. A folder without work is marked as being about `subject`, and so is one
    /// that has lost its mark and holds work that is tied to `subject`. No other is changed.
    pub fn about(&self, subject: &str) -> Result<String, Error> {
        let mut work = self.names()?;
        work.retain(|name| name != ABOUT && name != LOCK);
        if let Some(mark) = self.mark()?.filter(|mark| mark == subject || !work.is_empty()) {
            return Ok(mark);
        }
        let tied = self.tied_to(subject.as_bytes());
        if !work.is_empty() && !work.iter().any(|name| tied.read(name).is_ok()) {
            return Err(Error::Unmarked(self.path_of(ABOUT)));
        }
        self.write_blocks(ABOUT, [subject.bytes().map(u64::from).collect()])?;
        Ok(subject.to_owned())
    }

    /// The names of its files.
    pub fn names(&self) -> Result<Vec<String>, Error> {
        let ours = self.paths()?.into_iter().filter(|path| path.extension() == Some(ENDING.as_ref()));
        Ok(ours.filter_map(|path| Some(path.file_stem()?.to_string_lossy().into_owned())).collect())
    }

    fn paths(&self) -> Result<Vec<PathBuf>, Error> {
        let list = || std::fs::read_dir(&self.path)?.map(|entry| Ok(entry?.path())).collect::<std::io::Result<_>>();
        list().map_err(Error::reading(&self.path))
    }

    /// The same folder, with each file sealed to `context` too. A file that was sealed otherwise reads as damaged.
    #[must_use]
    pub fn tied_to(&self, context: &[u8]) -> Self {
        Self { key: blake3::keyed_hash(&self.key, context).into(), ..self.clone() }
    }

    /// Where it is.
    pub fn path(&self) -> &Path {
        &self.path
    }

    fn path_of(&self, name: &str) -> PathBuf {
        self.path.join(name).with_added_extension(ENDING)
    }

    /// The file of this name, if there is one.
    pub fn read(&self, name: &str) -> Result<Option<Reader>, Error> {
        Reader::open(self.path_of(name), &self.tied_to(name.as_bytes()).key)
    }

    /// Starts a file. Any that has the name stays until the new one is finished.
    pub fn write(&self, name: &str) -> Result<Writer, Error> {
        Writer::create(self.path_of(name), self.tied_to(name.as_bytes()).key)
    }

    /// Writes a whole file.
    pub fn write_blocks(&self, name: &str, blocks: impl IntoIterator<Item = Block>) -> Result<Reader, Error> {
        let mut writer = self.write(name)?;
        for block in blocks {
            writer.push(&block)?;
        }
        writer.finish()
    }

    /// Removes the file of this name.
    pub fn remove(&self, name: &str) -> Result<(), Error> {
        let path = self.path_of(name);
        std::fs::remove_file(&path).map_err(Error::writing(&path))
    }

    /// Removes the files whose names start with `prefix`.
    pub fn remove_all(&self, prefix: &str) -> Result<(), Error> {
        self.names()?.iter().filter(|name| name.starts_with(prefix)).try_for_each(|name| self.remove(name))
    }

    /// Removes the drafts that killed runs have left.
    pub fn remove_drafts(&self) -> Result<(), Error> {
        for path in self.paths()? {
            if path.extension() == Some(DRAFT.as_ref()) && path.with_extension("").extension() == Some(ENDING.as_ref())
            {
                std::fs::remove_file(&path).map_err(Error::writing(&path))?;
            }
        }
        Ok(())
    }
}

/// Sixteen hexadecimal digits that stand for `subject` in the name of a file.
pub fn short_name(subject: &[u8]) -> String {
    blake3::hash(subject).to_hex()[..16].to_owned()
}

fn text_of(file: &Reader) -> Result<String, Error> {
    let bytes = file.numbers(0)?.into_iter().map(|number| u8::try_from(number).ok()).collect::<Option<_>>();
    bytes.and_then(|bytes| String::from_utf8(bytes).ok()).ok_or_else(|| file.damaged())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn blocks() -> [Vec<u64>; 3] {
        [vec![0, 1, 127, 128, u64::MAX], Vec::new(), vec![7; 1000]]
    }

    fn read_all(folder: &Folder, name: &str) -> Result<Vec<Vec<u64>>, Error> {
        let file = folder.read(name)?.unwrap();
        (0..file.blocks()).map(|block| file.numbers(block)).collect()
    }

    #[test]
    fn any_changed_byte_and_any_cut_is_noticed() {
        let place = tempfile::tempdir().unwrap();
        let folder = Folder::open(place.path()).unwrap();
        folder.write_blocks("a", blocks().map(Block::from_iter)).unwrap();
        assert_eq!(read_all(&folder, "a").unwrap(), blocks());
        let whole = std::fs::read(folder.path_of("a")).unwrap();
        for at in 0..whole.len() {
            let mut changed = whole.clone();
            changed[at] ^= 1 << (at % 8);
            for bytes in [&changed[..], &whole[..at]] {
                std::fs::write(folder.path_of("a"), bytes).unwrap();
                assert!(matches!(read_all(&folder, "a"), Err(Error::Damaged(_) | Error::Version(..))), "{at}");
            }
        }
    }

    #[test]
    fn a_file_is_tied_to_its_name_and_context() {
        let place = tempfile::tempdir().unwrap();
        let folder = Folder::open(place.path()).unwrap();
        folder.write_blocks("a", []).unwrap();
        std::fs::copy(folder.path_of("a"), folder.path_of("b")).unwrap();
        assert!(folder.read("a").is_ok() && folder.read("b").is_err() && folder.tied_to(b"other").read("a").is_err());
    }

    #[test]
    fn an_unfinished_file_leaves_the_old_one_and_no_draft() {
        let place = tempfile::tempdir().unwrap();
        let folder = Folder::open(place.path()).unwrap();
        folder.write_blocks("a", blocks().map(Block::from_iter)).unwrap();
        folder.write("a").unwrap().push(&Block::from_iter([1])).unwrap();
        assert_eq!(read_all(&folder, "a").unwrap(), blocks());
        assert_eq!(std::fs::read_dir(place.path()).unwrap().count(), 2);
    }

    #[test]
    fn one_run_holds_a_folder_and_it_keeps_its_subject() {
        let place = tempfile::tempdir().unwrap();
        let folder = Folder::open(place.path()).unwrap();
        assert_eq!(folder.about("no work was saved").unwrap(), "no work was saved");
        assert_eq!(folder.about("münzen").unwrap(), "münzen");
        folder.tied_to("münzen".as_bytes()).write_blocks("a", []).unwrap();
        assert!(matches!(Folder::open(place.path()), Err(Error::InUse(_))));
        drop(folder);
        assert_eq!(Folder::open(place.path()).unwrap().about("other").unwrap(), "münzen");
    }

    #[test]
    fn a_lost_mark_is_restored_only_by_the_subject_of_the_work() {
        let place = tempfile::tempdir().unwrap();
        let folder = Folder::open(place.path()).unwrap();
        folder.tied_to(b"ours").write_blocks("a", []).unwrap();
        assert!(matches!(folder.about("other"), Err(Error::Unmarked(_))) && !folder.path_of(ABOUT).exists());
        assert_eq!(folder.about("ours").unwrap(), "ours");
        assert_eq!(folder.about("other").unwrap(), "ours");
    }
}
