//! The questions that the page can ask.

use std::time::Duration;

use serde_json::{Value, json};
use winward::{
    Approach, Ask, Certificate, Error, Goal, JudgedMove, Level, Options, Outcome, Plan, Player, Pruning, Rules,
    Selection, Settable, Setup,
};

use crate::request::Request;

/// The moves that are listed, and the rows that are sent, of which a page can show no more.
const MOST_MOVES: usize = 400;
const MOST_ROWS: usize = 2000;
/// How long a player is kept waiting for the remoteness of each move, before outcomes alone will do.
const FOR_REMOTENESS: Duration = Duration::from_millis(1500);
const THINKING_TIME: Duration = Duration::from_secs(4);

type Handler = fn(&Request, &Options) -> Result<Value, Error>;

pub(crate) fn named(name: &str) -> Option<Handler> {
    Some(match name {
        "games" => games,
        "parse" => parse,
        "position" => position,
        "solve" => solve,
        "value" => value,
        "choose" => choose,
        "table" => table,
        "tree" => tree,
        "explain" => explain,
        "prove" => prove,
        _ => return None,
    })
}

fn games(_: &Request, options: &Options) -> Result<Value, Error> {
    let mut games = Vec::new();
    for name in Rules::bundled_names() {
        let rules = Rules::named(name)?;
        let picture = Setup::new(rules.clone()).position(options)?.picture(options)?;
        games.push(json!({
            "name": name,
            "title": rules.title(),
            "description": rules.description(),
            "rules": rules.text(),
            "svg": picture.to_svg(),
        }));
    }
    Ok(json!({"games": games}))
}

/// Rules with errors are an answer too, since the editor still needs their colours.
fn parse(request: &Request, options: &Options) -> Result<Value, Error> {
    let entry = |each: &Settable| json!({"name": each.name, "default": each.default, "param": each.is_param});
    let mut answer = match request.parsed(options) {
        Ok(rules) => json!({
            "title": rules.title(),
            "description": rules.description(),
            "players": ([Player::First, Player::Second].map(|player| rules.player_name(player))),
            "settables": rules.settables().iter().map(entry).collect::<Vec<_>>(),
            "diagnostics": [],
        }),
        Err(error) => error.to_json(),
    };
    answer["pieces"] = json!(Rules::highlight(&request.rules));
    Ok(answer)
}

fn position(request: &Request, options: &Options) -> Result<Value, Error> {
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

fn solve(request: &Request, options: &Options) -> Result<Value, Error> {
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
        json!({"move": judged.spelling, "outcome": outcome, "remoteness": judged.remoteness, "margin": judged.margin})
    };
    let mut json = answer.to_json();
    json["moves"] = answer.moves.iter().flatten().take(MOST_MOVES).map(entry).collect();
    json["verdict"] = json!(answer.verdict());
    let guess = answer.conjecture.as_ref().map(|_| answer.details());
    let why = |limit| guess.into_iter().flatten().chain([plan.why_unknown(limit)]).collect::<Vec<_>>().join("\n");
    json["why"] = json!(answer.limit.map(why));
    Ok(json)
}

/// The value with its thermograph, and how it comes about; in misère play, the genus.
fn value(request: &Request, options: &Options) -> Result<Value, Error> {
    let position = request.setup(options)?.position(options)?;
    let answer = position.solve(&Ask::new().value(true), options)?;
    let mut json = answer.to_json();
    json["text"] = json!(answer.to_string());
    if let Some(value) = &answer.value {
        json["svg"] = json!(value.thermograph().to_svg());
        json["blocks"] = position.explain(Approach::Value, options)?.to_json()["blocks"].take();
    }
    Ok(json)
}

fn choose(request: &Request, options: &Options) -> Result<Value, Error> {
    let level = match request.level.as_deref() {
        None | Some("perfect") => Level::Perfect,
        Some("medium") => Level::Medium,
        Some("easy") => Level::Easy,
        Some(_) => return Err(Error::input("the level is easy, medium or perfect")),
    };
    let choice = request.setup(options)?.position(options)?.choose(level, THINKING_TIME, request.seed, options)?;
    let is_sure = choice.as_ref().is_some_and(|choice| choice.outcome.is_some());
    Ok(json!({"move": choice.map(|choice| choice.spelling), "sure": is_sure}))
}

/// The plot and the CSV show every row, and the rest only the first.
fn table(request: &Request, options: &Options) -> Result<Value, Error> {
    let mut table = request.start(options)?.table(
        &Ask::new().grundy(request.grundy).value(request.value),
        &Selection::new(),
        options,
    )?;
    let svg = table.plot().ok().map(|plot| plot.to_svg());
    let csv = table.to_csv();
    let has_more = table.rows.len() > MOST_ROWS;
    table.rows.truncate(MOST_ROWS);
    let mut json = table.to_json();
    json["svg"] = json!(svg);
    json["csv"] = json!(csv);
    json["text"] = json!(table.to_string());
    json["more"] = json!(has_more);
    Ok(json)
}

/// The position and those one move away. At the start, a picture too: of the whole graph, if it is small.
fn tree(request: &Request, options: &Options) -> Result<Value, Error> {
    let position = request.setup(options)?.position(options)?;
    let near = position.tree(Pruning::new().depth(1), options)?;
    let mut json = near.to_json();
    if request.moves.is_empty() {
        json["svg"] = json!(position.tree(Pruning::new(), options).unwrap_or(near).picture().to_svg());
    }
    Ok(json)
}

fn explain(request: &Request, options: &Options) -> Result<Value, Error> {
    let approach = if request.grundy { Approach::Grundy } else { Approach::Best };
    Ok(request.setup(options)?.position(options)?.explain(approach, options)?.to_json())
}

fn prove(request: &Request, options: &Options) -> Result<Value, Error> {
    let mut goal = Goal::new().grundy(request.grundy).any_length(request.any_length);
    if let Some(condition) = &request.condition {
        goal = goal.condition(condition);
    }
    if let Some(claim) = &request.claim {
        goal = goal.claim(claim);
    }
    for name in &request.free {
        goal = goal.free(name);
    }
    let proof = request.start(options)?.prove(&goal, options)?;
    let picture = proof.automaton.as_ref().and_then(|_| proof.picture());
    let mut json = proof.to_json();
    json["text"] = json!(proof.to_string());
    json["certificate"] = json!(proof.certificate.as_ref().map(Certificate::to_json));
    json["svg"] = json!(picture.map(|picture| picture.to_svg()));
    // The counterexample as text too, since JavaScript's numbers cannot hold every value.
    json["settings"] = match proof.counterexample {
        Some(found) => found.values.iter().map(|(name, value)| json!([name, value.to_string()])).collect(),
        None => Value::Null,
    };
    Ok(json)
}
