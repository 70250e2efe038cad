//! What each fuzz target does with its bytes. Each panics at a fault, and returns whether its input was accepted.

mod saved;

use winward::{Ask, Certificate, Options, Rules, Setup};

pub use self::saved::saved;

fn brief() -> Options {
    Options::new().threads(1).memory(64 << 20).work(100)
}

/// Rules are parsed, checked, drawn and solved. The cheapest way must agree with a strong solve on the interpreter.
pub fn rules(bytes: &[u8]) -> bool {
    Rules::highlight(&String::from_utf8_lossy(bytes));
    let Ok(setup) = Rules::read("fuzz", bytes).map(Setup::new).map_err(|error| error.to_json()) else { return false };
    let _ = setup.check(&brief()).map(|check| check.to_string());
    let _ = setup.position(&brief()).and_then(|position| position.picture(&brief()));
    let cheapest = setup.solve(&Ask::new(), &brief().symmetry(false));
    let strong = setup.solve(&Ask::new().all(true), &brief().interpret(true).symmetry(false));
    if let (Ok(cheapest), Ok(strong)) = (cheapest, strong)
        && cheapest.assumes.is_empty()
    {
        assert!(cheapest.outcome.zip(strong.outcome).is_none_or(|(cheapest, strong)| cheapest == strong));
    }
    true
}

/// Each line is a word of a command line, which is run unless it would touch a file or a socket, or wait for a person.
pub fn arguments(bytes: &[u8]) -> bool {
    let text = String::from_utf8_lossy(bytes);
    let reaches_out = |word: &str| {
        ["-", "play", "serve", "verify"].contains(&word)
            || ["--out", "--cert", "--save", "@", ".game"].iter().any(|part| word.contains(part))
            || word.contains('/') && !word.contains('=')
    };
    !text.lines().any(reaches_out)
        && winward_cli::run_silently(["winward"].into_iter().chain(text.lines()), &brief()) == Some(true)
}

/// A certificate is read and checked. One that passes must still pass once it is written and read again.
pub fn certificate(bytes: &[u8]) -> bool {
    let Ok(certificate) = Certificate::parse(&String::from_utf8_lossy(bytes), &brief()) else { return false };
    let is_valid = certificate.verify(&brief()).is_ok();
    assert!(
        !is_valid
            || Certificate::parse(&certificate.to_json(), &Options::new())
                .is_ok_and(
                    |again| again.verify(&Options::new()).is_ok() && again.statement() == certificate.statement()
                )
    );
    is_valid
}
