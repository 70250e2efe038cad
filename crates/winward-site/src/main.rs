//! Builds the web page as a folder of static files, with Winward compiled to WebAssembly.
//!
//! `cargo run -p winward-site -- FOLDER`. Without a folder it is `target/site`.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};
use wasm_bindgen_cli_support::Bindgen;

const TARGET: &str = "wasm32-unknown-unknown";
const PROFILE: &str = "browser";
/// As for each thread of the native program. Evaluating rules recurses as deep as they nest.
const STACK_BYTES: usize = 32 << 20;

/// The contents of each file, by its name.
type Files = BTreeMap<String, Vec<u8>>;

fn main() -> Result<()> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..").canonicalize()?;
    let out = std::env::args_os().nth(1).map_or_else(|| root.join("target/site"), PathBuf::from);
    let own = root.join("crates/winward-wasm");

    let mut bound = bind(&compile(&root)?)?;
    let mut files = read_all(&root.join("crates/winward-web/page"))?;
    // Its `engine.js` asks a worker, where that of the server's page asks the server.
    files.extend(read_all(&own.join("page"))?);
    let glue = bound.remove("winward.js").context("wasm-bindgen wrote no script")?;
    files.insert("worker.js".into(), [glue, fs::read(own.join("worker/answer.js"))?].concat());
    files.insert("winward.wasm".into(), bound.remove("winward_bg.wasm").context("wasm-bindgen wrote no module")?);
    files.insert(
        "offline.js".into(),
        [manifest(&files).into_bytes(), fs::read(own.join("worker/offline.js"))?].concat(),
    );

    fs::create_dir_all(&out).with_context(|| format!("cannot make {}", out.display()))?;
    for (name, contents) in &files {
        fs::write(out.join(name), contents).with_context(|| format!("cannot write {name} in {}", out.display()))?;
    }
    println!("{} files are in {}. Any static host can serve them.", files.len(), out.display());
    Ok(())
}

/// Returns the path of the module. The `cargo` on the path is used, which may be another than built this program.
fn compile(root: &Path) -> Result<PathBuf> {
    let build = root.join("target/wasm");
    let status = Command::new("cargo")
        .current_dir(root)
        .args(["rustc", "--locked", "-p", "winward-wasm", "--target", TARGET, "--profile", PROFILE, "--target-dir"])
        .arg(&build)
        .args(["--", "-C", &format!("link-arg=-zstack-size={STACK_BYTES}")])
        .status()
        .context("cannot run cargo")?;
    ensure!(status.success(), "the module was not built; if its target is missing, run `rustup target add {TARGET}`");
    Ok(build.join(TARGET).join(PROFILE).join("winward_wasm.wasm"))
}

fn bind(module: &Path) -> Result<Files> {
    let folder = tempfile::tempdir()?;
    Bindgen::new()
        .input_path(module)
        .out_name("winward")
        .remove_name_section(true)
        .no_modules(true)?
        .generate(folder.path())?;
    read_all(folder.path())
}

fn read_all(folder: &Path) -> Result<Files> {
    let mut files = Files::new();
    for entry in fs::read_dir(folder).with_context(|| format!("cannot read {}", folder.display()))? {
        let entry = entry?;
        files.insert(entry.file_name().to_string_lossy().into_owned(), fs::read(entry.path())?);
    }
    Ok(files)
}

/// What the service worker keeps, and a version that changes with any of it.
fn manifest(files: &Files) -> String {
    let mut hasher = blake3::Hasher::new();
    for contents in files.values() {
        hasher.update(contents);
    }
    format!(
        "const VERSION = \"{}\";\nconst FILES = {:?};\n",
        &hasher.finalize().to_hex()[..16],
        Vec::from_iter(files.keys())
    )
}
