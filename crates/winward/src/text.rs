//! Reading the text files that users give.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use winward_core::{Budget, Lease};

use crate::error::Error;

/// So much is read between two checks of the budget.
const CHUNK_BYTES: u64 = 1 << 18;

/// A file's text, and the memory that is set aside for it.
pub(crate) struct Text {
    pub(crate) contents: String,
    _lease: Lease,
}

pub(crate) fn open(path: &Path) -> Result<File, Error> {
    File::open(path).map_err(|error| Error::input(format!("cannot read {}: {error}", path.display())))
}

/// All the text of `reader`, which messages call `name`. It is UTF-8, unless a byte-order mark says UTF-16.
pub(crate) fn read(name: &str, mut reader: impl Read, most_bytes: usize, budget: &Budget) -> Result<Text, Error> {
    let mut bytes = Vec::new();
    let mut lease = budget.lease(0)?;
    loop {
        budget.check()?;
        let chunk = reader.by_ref().take(CHUNK_BYTES).read_to_end(&mut bytes);
        if chunk.map_err(|error| Error::input(format!("cannot read {name}: {error}")))? == 0 {
            break;
        } else if bytes.len() > most_bytes {
            return Err(Error::input(format!("{name} is larger than the limit of {} MB", most_bytes >> 20)));
        }
        // The bytes and the text are held together for a moment.
        lease.resize(2 * bytes.len())?;
    }
    let (contents, encoding, is_damaged) = encoding_rs::UTF_8.decode(&bytes);
    // UTF-16 without its mark passes for UTF-8 with a zero beside each letter.
    if let Some(at) = contents.find(|letter| letter == '\0' || is_damaged && letter == char::REPLACEMENT_CHARACTER) {
        let line = contents[..at].split('\n').count();
        return Err(Error::input(format!(
            "{name}:{line}: this is not {} text; save the file as UTF-8",
            encoding.name()
        )));
    }
    lease.resize(contents.len())?;
    Ok(Text { contents: contents.into_owned(), _lease: lease })
}
