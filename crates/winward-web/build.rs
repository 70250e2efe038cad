//! Lists the files in `page/`, so that each is part of the program.

fn main() -> std::io::Result<()> {
    println!("cargo::rerun-if-changed=page");
    let mut entries = Vec::new();
    for entry in std::fs::read_dir("page")? {
        let name = entry?.file_name().to_string_lossy().into_owned();
        if [".html", ".css", ".js"].iter().any(|ending| name.ends_with(ending)) {
            entries.push(format!("({name:?}, include_str!(concat!(env!(\"CARGO_MANIFEST_DIR\"), \"/page/{name}\"))),"));
        }
    }
    entries.sort();
    let out = std::env::var_os("OUT_DIR").expect("cargo sets it");
    std::fs::write(std::path::Path::new(&out).join("page.rs"), format!("&[{}]", entries.concat()))
}
