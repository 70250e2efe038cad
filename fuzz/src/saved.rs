//! Saved work that was damaged by accident, or forged with good checksums.

use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use winward::{Answer, Ask, Error, Options, Rules, Setup};
use winward_store::{Block, Folder};

const GAMES: [&str; 4] = [
    "state b: 0..2 = grid(2, 2)\nmove mark(r in 0..1, c in 0..1) if b[r][c] == 0: b[r][c] = mover\nother wins if line(b, other, 2)",
    "state n: 0..9 = 3\nmove turn(t in 2..3): n = (n + t) % 10\nother wins if n == 0",
    "state n: nat = 40\nmove cut(a in 1..(n - 1) // 2): split n into a, n - a",
    "state b: 0..1 = [0] * 4\nmove fill(i in 0..3) if b[i] == 0: b[i] = 1; mover gains 50 * i",
];

const SCHEME: &str = "tiers-scheme";

/// A game's saved files, and its answer.
struct Sample {
    files: Vec<(PathBuf, Vec<u8>)>,
    answer: String,
}

fn solve(game: usize, place: &Path) -> Result<Answer, Error> {
    let ask = if GAMES[game].contains("split") { Ask::new().grundy(true) } else { Ask::new().all(true) };
    Setup::new(Rules::parse("fuzz", GAMES[game])?).solve(&ask, &Options::new().threads(1).memory(64 << 20).save(place))
}

fn sample(game: usize) -> std::io::Result<Sample> {
    let place = tempfile::tempdir()?;
    let mut files = Vec::new();
    let answer = solve(game, place.path()).map_err(std::io::Error::other)?.to_string();
    for entry in std::fs::read_dir(place.path())? {
        let entry = entry?;
        files.push((entry.file_name().into(), std::fs::read(entry.path())?));
    }
    files.sort();
    Ok(Sample { files, answer })
}

/// Changes the first block that holds anything from number `block` on, and seals the file as Winward would.
fn forge(place: &Path, name: &str, block: usize, changes: &[u8]) -> Option<()> {
    let folder = Folder::open(place).ok()?;
    let mut folder = folder.tied_to(folder.about("").ok()?.as_bytes());
    if name.starts_with("tiers") {
        let roots = folder.read("roots").ok()??;
        let numbers = (0..roots.blocks()).map(|block| roots.numbers(block).ok()).collect::<Option<Vec<_>>>()?;
        folder = folder.tied_to(&numbers.concat().into_iter().flat_map(u64::to_le_bytes).collect::<Vec<_>>());
        if name != SCHEME {
            folder = folder.tied_to(&folder.read(SCHEME).ok()??.plain_bytes(0).ok()?);
        }
    }
    let file = folder.read(name).ok()??;
    // A tier's blocks hold bytes, but for its header.
    let holds_bytes = |block: usize| name == SCHEME || name.contains("-of-") && block + 1 < file.blocks();
    let read = |block: usize| match holds_bytes(block) {
        true => Some(file.plain_bytes(block).ok()?.into_iter().map(u64::from).collect()),
        false => file.numbers(block).ok(),
    };
    let mut blocks = (0..file.blocks()).map(read).collect::<Option<Vec<Vec<u64>>>>()?;
    let chosen = blocks.iter_mut().skip(block % file.blocks()).find(|block| !block.is_empty())?;
    let first = block / file.blocks() % chosen.len();
    for (at, &[number, shift]) in (first..).zip(changes.as_chunks().0) {
        chosen.resize(chosen.len().max(at + 1), 0);
        chosen[at] ^= u64::from(number).rotate_right(shift.into()) ^ u64::from(number) << (shift % 8);
    }
    let written = |(block, numbers): (usize, Vec<u64>)| match holds_bytes(block) {
        true => Block::of_bytes(&numbers.into_iter().map(|number| number as u8).collect::<Vec<_>>()),
        false => Block::from_iter(numbers),
    };
    folder.write_blocks(name, blocks.into_iter().enumerate().map(written)).ok().map(drop)
}

/// The first bytes choose a game, a file to lose, a file to spoil, how, and where. Unless it was forged, spoilt work
/// must give an error or the right answer.
pub fn saved(bytes: &[u8]) -> bool {
    static SAMPLES: OnceLock<[Sample; 4]> = OnceLock::new();
    let &[game, lost, spoilt, how, high, low, ref rest @ ..] = bytes else { return false };
    let game = usize::from(game) % GAMES.len();
    let at = usize::from(u16::from_be_bytes([high, low]));
    let Sample { files, answer } =
        &SAMPLES.get_or_init(|| [0, 1, 2, 3].map(|game| sample(game).expect("samples can be made")))[game];
    let place = tempfile::tempdir().expect("there is room");
    let spoilt = usize::from(spoilt) % files.len();
    for (index, (name, bytes)) in files.iter().enumerate() {
        let (mut bytes, at) = (bytes.clone(), at % (bytes.len() + 1));
        match how % 4 {
            0 if index == spoilt => bytes[at..].iter_mut().zip(rest).for_each(|(byte, change)| *byte ^= change),
            1 if index == spoilt => bytes = [&bytes[..at], rest].concat(),
            _ => {}
        }
        std::fs::write(place.path().join(name), bytes).expect("there is room");
    }
    let is_forged =
        how % 4 > 1 && forge(place.path(), &files[spoilt].0.with_extension("").to_string_lossy(), at, rest).is_some();
    for (name, _) in files.iter().skip(lost.into()).take(usize::from(how) / 4 % 8) {
        std::fs::remove_file(place.path().join(name)).expect("it was just written");
    }
    solve(game, place.path()).inspect(|found| assert!(is_forged || found.to_string() == *answer)).is_ok()
}
