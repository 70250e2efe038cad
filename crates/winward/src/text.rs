//! Reading the text files that users give.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use crate::Error;

pub(crate) fn open(path: &Path) -> Result<File, Error> {
    File::open(path).map_err(|error| Error::input(format!("cannot read {}: {error}", path.display())))
}

/// All the text of `reader`, which messages call `name`.
pub(crate) fn read(name: &str, reader: impl Read, most_bytes: u64) -> Result<String, Error> {
    let mut bytes = Vec::new();
    reader
        .take(most_bytes + 1)
        .read_to_end(&mut bytes)
        .map_err(|error| Error::input(format!("cannot read {name}: {error}")))?;
    if bytes.len() as u64 > most_bytes {
        return Err(Error::input(format!("{name} is larger than the limit of {} MB", most_bytes >> 20)));
    }
    let text = String::from_utf8(bytes).map_err(|error| {
        let line = error.as_bytes()[..error.utf8_error().valid_up_to()].split(|&byte| byte == b'\n').count();
        Error::input(format!("{name}:{line}: this is not UTF-8 text; save the file as UTF-8"))
    })?;
    Ok(text.trim_start_matches('\u{feff}').to_owned())
}
