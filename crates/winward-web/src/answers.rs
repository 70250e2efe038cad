//! The questions that the page can ask.

use std::time::Duration;

use serde_json::{Value, json};
use winward::{Approach, Ask, Error, Goal, Level, Options, Outcome, Player, Pruning, Rules, Selection, Setup};

use crate::request::Request;

/// The moves that are listed, and the rows that are sent, of which a page can show no more.
const MOST_MOVES: usize = 400;
const MOST_ROWS: usize = 2000;
/// How long remoteness is looked for, before outcomes alone will do; and how long the computer thinks.
const FOR_REMOTENESS: Duration = Duration::from_millis(1500);
const PATIENCE: Duration = Duration::from_secs(4);

type Answer = fn(&Request, &Options) -> Result<Value, Error>;

pub(crate) fn named(name: &str) -> Option<Answer> {
    let all: [(&str, Answer); 9] = [
        ("games", games),
        ("parse", parse),
        ("position", position),
        ("solve", solve),
        ("choose", choose),
        ("table", table),
        ("tree", tree),
        ("explain", explain),
        ("prove", prove),
    ];
    all.into_iter().find(|(own, _)| *own == name).map(|(_, answer)| answer)
}

fn games(_: &Request, options: &Options) -> Result<Value, Error> {
    let game = |name: &str| {
        let rules = Rules::named(name)?;
        let svg = Setup::new(rules.clone()).position(options)?.picture(options)?.to_svg();
        Ok(
            json!({"name": name, "title": rules.title(), "description": rules.description(), "rules": rules.text(), "svg": svg}),
        )
    };
    Ok(json!({"games": Rules::bundled_names().map(game).collect::<Result<Vec<_>, Error>>()?}))
}

/// Rules with errors are an answer too, since the editor still needs their colours.
fn parse(request: &Request, _: &Options) -> Result<Value, Error> {
    let mut answer = request.parsed().map_or_else(|error| error.to_json(), |rules| {
        let settables = rules.settables().into_iter().map(|each| json!({"name": each.name, "default": each.default, "param": each.is_param}));
        let players = [Player::First, Player::Second].map(|player| rules.player_name(player));
        json!({"title": rules.title(), "description": rules.description(), "players": players, "settables": settables.collect::<Vec<_>>(), "diagnostics": []})
    });
    answer["pieces"] = json!(Rules::highlight(&request.rules));
    Ok(answer)
}

fn position(request: &Request, options: &Options) -> Result<Value, Error> {
    let position = request.setup()?.position(options)?;
    let picture = position.picture(options)?;
    let mut moves = position.targets(MOST_MOVES + 1, options)?;
    let has_more = moves.split_off(MOST_MOVES.min(moves.len())).len() == 1;
    let moves: Vec<_> =
        moves.into_iter().map(|(spelling, target)| json!({"move": spelling, "target": target})).collect();
    let ending = position.ending(options)?.map(Outcome::word);
    Ok(
        json!({"text": position.one_line(), "svg": picture.to_svg(), "mover": position.mover().number(), "ending": ending, "moves": moves, "more": has_more}),
    )
}

fn solve(request: &Request, options: &Options) -> Result<Value, Error> {
    let setup = request.setup()?;
    let ask = Ask::new().moves(true);
    let mut answer = setup.solve(&ask.remoteness(true), &options.clone().time(FOR_REMOTENESS))?;
    if answer.limit.is_some() {
        let plain = setup.solve(&Ask::new(), &options.clone().time(FOR_REMOTENESS))?;
        answer = Some(setup.solve(&ask, options)?)
            .filter(|judged| judged.outcome.is_some() || plain.outcome.is_none())
            .unwrap_or(plain);
    }
    let judged = |judged: &winward::JudgedMove| json!({"move": judged.spelling, "outcome": judged.outcome.map_or("unknown", Outcome::word), "remoteness": judged.remoteness});
    let moves: Vec<_> = answer.moves.iter().flatten().take(MOST_MOVES).map(judged).collect();
    let verdict = answer.verdict();
    let mut json = answer.to_json();
    (json["moves"], json["verdict"]) = (json!(moves), json!(verdict));
    Ok(json)
}

fn choose(request: &Request, options: &Options) -> Result<Value, Error> {
    let level = match request.level.as_deref() {
        None | Some("perfect") => Level::Perfect,
        Some("medium") => Level::Medium,
        Some("easy") => Level::Easy,
        Some(_) => return Err(Error::input("the level is easy, medium or perfect")),
    };
    let choice = request.setup()?.position(options)?.choose(level, PATIENCE, request.seed, options)?;
    Ok(
        json!({"move": choice.as_ref().map(|choice| &choice.spelling), "sure": choice.is_some_and(|choice| choice.outcome.is_some())}),
    )
}

fn table(request: &Request, options: &Options) -> Result<Value, Error> {
    let mut table = request.start()?.table(&Ask::new().grundy(request.grundy), &Selection::new(), options)?;
    let svg = table.plot().ok().map(|plot| plot.to_svg());
    let csv = table.to_csv();
    let rows = table.rows.len();
    table.rows.truncate(MOST_ROWS);
    let mut json = table.to_json();
    (json["svg"], json["csv"], json["text"], json["more"]) =
        (json!(svg), json!(csv), json!(table.to_string()), json!(rows > MOST_ROWS));
    Ok(json)
}

/// The position and those one move away. At the start, a picture too: of the whole graph, if it is small.
fn tree(request: &Request, options: &Options) -> Result<Value, Error> {
    let position = request.setup()?.position(options)?;
    let near = position.tree(Pruning::new().depth(1), options)?;
    let mut json = near.to_json();
    if request.moves.is_empty() {
        json["svg"] = json!(position.tree(Pruning::new(), options).unwrap_or(near).picture().to_svg());
    }
    Ok(json)
}

fn explain(request: &Request, options: &Options) -> Result<Value, Error> {
    Ok(request
        .setup()?
        .position(options)?
        .explain(if request.grundy { Approach::Grundy } else { Approach::Best }, options)?
        .to_json())
}

fn prove(request: &Request, options: &Options) -> Result<Value, Error> {
    let goal = request
        .free
        .iter()
        .fold(request.claim.iter().fold(Goal::new().grundy(request.grundy), Goal::claim), Goal::free);
    let proof = request.start()?.prove(&goal, options)?;
    let mut json = proof.to_json();
    (json["text"], json["certificate"]) =
        (json!(proof.to_string()), json!(proof.certificate.as_ref().map(winward::Certificate::to_json)));
    json["svg"] = json!(proof.automaton.as_ref().and_then(|_| proof.picture()).map(|picture| picture.to_svg()));
    // As text too, since JavaScript's numbers cannot hold them all.
    json["settings"] = json!(
        proof.counterexample.map(|found| found
            .values
            .into_iter()
            .map(|(name, value)| (name, value.to_string()))
            .collect::<Vec<_>>())
    );
    Ok(json)
}
