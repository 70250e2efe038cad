//! A short run of each target, on good inputs that are changed at random.

use std::path::Path;

use fastrand::Rng;

fn samples(folder: &str) -> Vec<Vec<u8>> {
    let entries = std::fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join(folder)).unwrap();
    let mut samples: Vec<_> = entries.map(|entry| std::fs::read(entry.unwrap().path()).unwrap()).collect();
    samples.sort();
    samples
}

fn run(target: fn(&[u8]) -> bool, samples: &[Vec<u8>], runs: usize) {
    let mut rng = Rng::with_seed(1);
    let mut accepted = 0;
    for _ in 0..runs {
        let mut bytes = rng.choice(samples).unwrap().clone();
        let other = rng.choice(samples).unwrap();
        let at = rng.usize(..bytes.len());
        let from = rng.usize(..other.len());
        match rng.u8(..4) {
            0 => bytes[at] ^= 1 << rng.u8(..8),
            1 => drop(bytes.drain(at..bytes.len().min(at + rng.usize(..8)))),
            2 => drop(bytes.splice(at..at, other[from..].iter().copied().take(rng.usize(..20)))),
            _ => bytes[at..]
                .iter_mut()
                .find(|byte| byte.is_ascii_digit())
                .into_iter()
                .for_each(|digit| *digit = rng.u8(b'0'..=b'9')),
        }
        println!("{}", bytes.escape_ascii());
        accepted += usize::from(target(&bytes));
    }
    assert!(0 < accepted && accepted < runs);
}

#[test]
fn rules() {
    run(winward_fuzz::rules, &samples("../crates/winward/games"), 500);
}

#[test]
fn arguments() {
    run(winward_fuzz::arguments, &samples("seeds/arguments"), 1000);
}

#[test]
fn certificate() {
    for version in ["v1", "v2"] {
        run(winward_fuzz::certificate, &samples(&format!("../crates/winward/tests/certificates/{version}")), 1000);
    }
}

#[test]
fn saved() {
    let mut rng = Rng::with_seed(2);
    let samples: Vec<Vec<u8>> = (0..300).map(|_| (0..rng.usize(7..12)).map(|_| rng.u8(..32)).collect()).collect();
    run(winward_fuzz::saved, &samples, 300);
}
