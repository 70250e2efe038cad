//! No module of this crate imports one above it.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

/// The code of a module and of those inside it, without comments.
fn code(path: &Path) -> String {
    if path.is_dir() {
        return std::fs::read_dir(path).unwrap().map(|entry| code(&entry.unwrap().path())).collect();
    }
    let text = std::fs::read_to_string(path).unwrap();
    text.lines().filter(|line| !line.trim_start().starts_with("//")).flat_map(|line| [line, "\n"]).collect()
}

#[test]
fn the_modules_import_each_other_in_no_circle() {
    let mut imports: BTreeMap<String, BTreeSet<String>> = BTreeMap::new();
    for entry in std::fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("src")).unwrap() {
        let path = entry.unwrap().path();
        let module = path.file_stem().unwrap().to_str().unwrap().to_owned();
        let first_word =
            |rest: &str| rest.chars().take_while(|&letter| letter.is_alphanumeric() || letter == '_').collect();
        let imported = code(&path).split("crate::").skip(1).map(first_word).filter(|other| *other != module).collect();
        imports.insert(module, imported);
    }
    assert!(imports["answer"].contains("position"));

    // An import through the crate's root is no module, and so is never peeled off.
    let mut below = BTreeSet::new();
    while let Some((module, _)) = imports.iter().find(|(module, own)| !below.contains(*module) && own.is_subset(&below))
    {
        below.insert(module.clone());
    }
    imports.retain(|module, _| !below.contains(module));
    assert!(imports.is_empty(), "{imports:?}");
}
