//! Writes files whole or not at all.

use std::io::Write;
use std::path::Path;

use winward::{Certificate, Error};

use crate::output::complain;

/// Writes beside the file and then renames, so that a failure leaves what was there. A file keeps its mode.
pub(crate) fn save(path: &Path, text: &str) -> Result<(), Error> {
    let write = || {
        // Renaming would replace a device, a pipe or a link rather than write to it.
        let path = path.canonicalize().unwrap_or_else(|_| path.to_owned());
        if path.exists() && !path.is_file() {
            return std::fs::write(path, text);
        }
        let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
        let mut file = tempfile::Builder::new().make_in(folder, |name| std::fs::File::create_new(name))?;
        if let Ok(old) = path.metadata() {
            file.as_file().set_permissions(old.permissions())?;
        }
        file.write_all(text.as_bytes())?;
        file.as_file().sync_all()?;
        file.persist(path).map(drop).map_err(|failure| failure.error)
    };
    write().map_err(|error| Error::input(format!("cannot write {}: {error}", path.display())))
}

/// A file's ending, in lower case.
pub(crate) fn ending(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

pub(crate) fn save_certificate(path: Option<&Path>, certificate: Option<&Certificate>) -> Result<(), Error> {
    match (path, certificate) {
        (Some(path), Some(certificate)) => return save(path, &certificate.to_json()),
        (Some(path), None) => {
            complain(&format!("This answer has no certificate, so {} was not written.", path.display()))
        }
        (None, _) => {}
    }
    Ok(())
}
