//! Lists the files in `games/`, so that each is bundled.

fn main() -> std::io::Result<()> {
    println!("cargo::rerun-if-changed=games");
    let mut names = Vec::new();
    for entry in std::fs::read_dir("games")? {
        names.extend(entry?.file_name().to_string_lossy().strip_suffix(".game").map(str::to_owned));
    }
    names.sort();
    let entry = |name: &String| {
        format!("({name:?}, include_str!(concat!(env!(\"CARGO_MANIFEST_DIR\"), \"/games/{name}.game\"))),")
    };
    let out = std::env::var_os("OUT_DIR").expect("cargo sets it");
    std::fs::write(
        std::path::Path::new(&out).join("games.rs"),
        format!("&[{}]", names.iter().map(entry).collect::<String>()),
    )
}
