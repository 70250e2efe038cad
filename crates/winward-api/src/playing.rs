//! The board, what its moves are worth, and the computer's move.

use std::time::Duration;

use serde_json::{Value, json};
use winward::{Ask, Error, JudgedMove, Level, Options, Outcome, Plan};

use crate::Request;

/// The moves that are listed, of which a page can show no more.
pub(crate) const MOST_MOVES: usize = 1000;
/// How long a player is kept waiting for the remoteness of each move, before outcomes alone will do.
const FOR_REMOTENESS: Duration = Duration::from_millis(1500);
const THINKING_TIME: Duration = Duration::from_secs(2);

pub(crate) fn position(request: &Request, options: &Options) -> Result<Value, Error> {
    let position = request.setup(options)?.position(options)?;
    let picture = position.picture(options)?;
    let targets = position.targets(MOST_MOVES + 1, options)?;
    let moves = targets.iter().take(MOST_MOVES).map(|(spelling, target)| json!({"move": spelling, "target": target}));
    Ok(json!({
        "text": position.one_line(),
        "svg": picture.to_svg(),
        "mover": position.mover().number(),
        "ending": position.ending(options)?.map(Outcome::word),
        "points": position.points(options)?,
        "moves": moves.collect::<Vec<_>>(),
        "more": targets.len() > MOST_MOVES,
    }))
}

pub(crate) fn board(request: &Request, options: &Options) -> Result<Value, Error> {
    let start = request.start(options)?.position(options)?;
    start.board_json(&request.moves, request.at.unwrap_or(usize::MAX), MOST_MOVES, options)
}

/// The spelling of the legal move that a person has typed, by its name on the board or as in a terminal.
pub(crate) fn understand(request: &Request, options: &Options) -> Result<Value, Error> {
    let position = request.setup(options)?.position(options)?;
    let words = |text: &str| -> Vec<String> {
        text.split([' ', '-', '–']).filter(|word| !word.is_empty()).map(str::to_lowercase).collect()
    };
    let typed = words(&request.typed);
    // The rule's own name may be left out.
    let fits = |name: &str| words(name) == typed || !typed.is_empty() && words(name)[1..] == typed;
    let mut named = position.move_names(MOST_MOVES, options)?;
    let example = named.first().cloned();
    named.retain(|(spelling, name)| name != spelling && fits(name));
    let spelling = if let [(only, _)] = &named[..] { only.clone() } else { position.understand(&request.typed) };
    match (position.play(&spelling, options), example) {
        // What was not typed in the rules' notation gets no error about that notation.
        (Err(Error::Input(_)), Some((example, name))) if !request.typed.contains('(') && name != example => {
            let typed = request.typed.trim();
            let forms = format!("as the board names it, like `{name}`, or as the rules spell it, like `{example}`");
            return Err(Error::input(format!("`{typed}` is not among the moves here. Type one {forms}.")));
        }
        (played, _) => played?,
    };
    Ok(json!({"move": spelling}))
}

pub(crate) fn solve(request: &Request, options: &Options) -> Result<Value, Error> {
    let setup = request.setup(options)?;
    let ask = Ask::new().moves(true);
    let plan = Plan::new();
    let thorough = (!setup.rules().is_for_points())
        .then(|| setup.solve(&ask.remoteness(true), &options.clone().time(FOR_REMOTENESS)))
        .transpose()?;
    let answer = match thorough {
        Some(answer) if answer.limit.is_none() => answer,
        _ => setup.solve(&ask, &options.clone().plan(&plan))?,
    };
    let entry = |judged: &JudgedMove| {
        let outcome = judged.outcome.map_or("unknown", Outcome::word);
        let JudgedMove { spelling, remoteness, margin, .. } = judged;
        json!({"move": spelling, "outcome": outcome, "remoteness": remoteness, "margin": margin})
    };
    let mut json = answer.to_json();
    json["moves"] = answer.moves.iter().flatten().take(MOST_MOVES).map(entry).collect();
    json["verdict"] = json!(answer.verdict());
    let guess = answer.conjecture.as_ref().map(|_| answer.details());
    let why = |limit| guess.into_iter().flatten().chain([plan.why_unknown(limit)]).collect::<Vec<_>>().join("\n");
    json["why"] = json!(answer.limit.map(why));
    Ok(json)
}

pub(crate) fn choose(request: &Request, options: &Options) -> Result<Value, Error> {
    let level = match request.level.as_deref() {
        None | Some("perfect") => Level::Perfect,
        Some("medium") => Level::Medium,
        Some("easy") => Level::Easy,
        Some(_) => return Err(Error::input("the level is easy, medium or perfect")),
    };
    let choice = request.setup(options)?.position(options)?.choose(level, THINKING_TIME, request.seed, options)?;
    let outcome = choice.as_ref().and_then(|choice| choice.outcome).map(Outcome::word);
    Ok(json!({"move": choice.map(|choice| choice.spelling), "sure": outcome.is_some(), "outcome": outcome}))
}
