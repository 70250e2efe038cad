//! Reading the text files that users give.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use crate::error::Error;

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
    if let Some(text) = utf16(&bytes) {
        return text.map_err(|_| {
            Error::input(format!("{name} starts as UTF-16 text, but is damaged; save the file as UTF-8"))
        });
    }
    let text = String::from_utf8(bytes).map_err(|error| {
        let line = error.as_bytes()[..error.utf8_error().valid_up_to()].split(|&byte| byte == b'\n').count();
        Error::input(format!("{name}:{line}: this is not UTF-8 text; save the file as UTF-8"))
    })?;
    Ok(text.trim_start_matches('\u{feff}').to_owned())
}

/// The text, if its byte-order mark, or else the zero beside its first letter, says that it is UTF-16.
fn utf16(bytes: &[u8]) -> Option<Result<String, std::string::FromUtf16Error>> {
    let (unit, rest): (fn([u8; 2]) -> u16, _) = match bytes {
        [0xff, 0xfe, rest @ ..] => (u16::from_le_bytes, rest),
        [0xfe, 0xff, rest @ ..] => (u16::from_be_bytes, rest),
        [1..=0x7f, 0, ..] => (u16::from_le_bytes, bytes),
        [0, 1..=0x7f, ..] => (u16::from_be_bytes, bytes),
        _ => return None,
    };
    // A lone last byte becomes half of a surrogate pair, so that it is refused.
    Some(String::from_utf16(&rest.chunks(2).map(|pair| pair.try_into().map_or(0xd800, unit)).collect::<Vec<_>>()))
}
