//! What the planner did, and why an answer is unknown.

use comfy_table::CellAlignment;
use serde_json::json;
use winward_answer::plan::{Fate, Method, Obstacle, Plan, Remedy, Step, Want};
use winward_core::Limit;

use crate::words::{columns, limit_word, listed};

/// What a game must be for the method to apply.
fn family(method: Method) -> &'static str {
    match method {
        Method::Switching => "a switching game, in which the players claim the edges of a graph",
        Method::Mirror => "a game whose moves read and write cells",
        Method::Pairing => "a game in which each move claims a cell",
        Method::Stealing => "a crossing game, or an impartial one on several numbers",
        Method::Heap => "a game on one heap whose moves take fixed amounts or split it",
        Method::Entries => "a list whose entries are independent games",
        Method::Regions => "a board on which pieces are placed",
        Method::Parts => {
            "an impartial game that ends when the mover is stuck, whose moves read and write cells with few values"
        }
        Method::Sets => {
            "a game in which each move claims a cell, or the next of a stack, and holding a set of cells wins"
        }
        Method::Partisan => {
            "a partisan game that ends when the mover is stuck, whose moves read and write cells with few values"
        }
        Method::Hex => "a board of hexagons that the players cross",
        Method::Counters => "an impartial game whose moves lower a few counters, with few enough positions for a table",
        Method::Theorem => "a game with a fixed count of unbounded numbers that does not split",
        _ => "another kind of game",
    }
}

/// What the method looks for.
fn argument(method: Method) -> &'static str {
    match method {
        Method::Switching => "pair of trees for each move",
        Method::Mirror => "symmetry that answers every move",
        Method::Pairing => "pairing of the cells that settles the game",
        Method::Stealing => "spare move, and no symmetry that swaps the players",
        Method::Parts => "play in which the position falls apart",
        Method::Theorem => "theorem",
        _ => "argument for this position",
    }
}

fn obstacle(method: Method, obstacle: &Obstacle) -> String {
    let wanted = |want| match want {
        Want::AMove => "names no move",
        Want::EachMove => "does not judge each move of this position",
        Want::Remoteness => "does not find the remoteness",
        Want::GrundyValues => "does not find the Grundy values that this rests on",
        Want::Values => "does not find the values of a partisan game",
        Want::MisereSum => "does not add games in misère play",
        Want::WholeRanges => "does not fill this table from its ranges",
        Want::Strategy => "gives no strategy",
    };
    match obstacle {
        Obstacle::OtherFamily => format!("it needs {}", family(method)),
        Obstacle::NoArgument => format!("it found no {}", argument(method)),
        Obstacle::CannotGive(want) => format!("it {}", wanted(*want)),
        Obstacle::NoGrundyValues => "it needs Grundy values, which this game lacks".to_owned(),
        Obstacle::Points => "it does not count points".to_owned(),
        Obstacle::WideNumbers => "it needs numbers that fit in 64 bits".to_owned(),
        Obstacle::TooLarge => "the position is too large for it".to_owned(),
        Obstacle::Horizon => "a horizon asks for a search".to_owned(),
        Obstacle::Unproved(reason) => reason.clone(),
    }
}

fn status(fate: &Fate) -> &'static str {
    match fate {
        Fate::Answered => "used",
        Fate::Stopped(_) | Fate::Overtaken | Fate::Failed => "stopped",
        Fate::Declined(_) | Fate::NotNeeded | Fate::Excluded => "passed over",
    }
}

fn reason(step: &Step) -> String {
    match &step.fate {
        Fate::Answered => "it was the first to answer".to_owned(),
        Fate::Declined(why) => obstacle(step.method, why),
        Fate::Stopped(limit) => limit.to_string(),
        Fate::Overtaken => "another method answered while it was at work".to_owned(),
        Fate::NotNeeded => "another method answered before its turn came".to_owned(),
        Fate::Excluded => "another method was asked for".to_owned(),
        Fate::Failed => "it met an error in the rules".to_owned(),
    }
}

/// For each step its `method`, `status`, `reason`, `limit`, `questions` and `seconds`.
pub fn to_json(plan: &Plan) -> serde_json::Value {
    let step = |step: &Step| {
        let limit = if let Fate::Stopped(limit) = step.fate { Some(limit_word(limit)) } else { None };
        json!({
            "method": step.method.word(),
            "status": status(&step.fate),
            "reason": reason(step),
            "limit": limit,
            "questions": step.questions,
            "seconds": step.time.as_micros() as f64 / 1e6,
        })
    };
    plan.steps.iter().map(step).collect()
}

/// A line for each step.
pub fn to_text(plan: &Plan) -> String {
    if plan.steps.is_empty() {
        return "There was no method to choose.".to_owned();
    }
    let line = |step: &Step| {
        let times = if step.questions > 1 { format!(" ({} times)", step.questions) } else { String::new() };
        let time = format!("{:.3} s", step.time.as_secs_f64());
        vec![step.method.word().to_owned(), time, format!("{}: {}{times}", status(&step.fate), reason(step))]
    };
    columns(plan.steps.iter().map(line), CellAlignment::Left)
}

fn remedy(remedy: Remedy) -> &'static str {
    match remedy {
        Remedy::MoreTime => "Allow more time, with --time.",
        Remedy::MoreMemory => "Allow more memory, with --memory.",
        Remedy::Save => "With --save, most positions are kept on disk.",
        Remedy::SetHorizon => {
            "The game's numbers seem to grow without end. --horizon leaves the large ones unexplored."
        }
        Remedy::WiderHorizon => "A larger --horizon may settle it.",
        Remedy::AnyMethod => "Without --method, every method that applies is tried.",
        Remedy::OutcomeAlone => "The outcome itself is known: ask for less to get a whole answer.",
        Remedy::SmallerStart => "Try a smaller start.",
        Remedy::Claim => "If you can guess the pattern, `prove --claim` may prove it.",
    }
}

/// Why `limit` left an answer incomplete: what was tried, what stood in the way of each, and what might help.
pub fn why_unknown(plan: &Plan, limit: Limit) -> String {
    let mut lines = vec![format!("The answer is incomplete: {limit}.")];
    // Methods for other kinds of game are only named, unless one was asked for.
    let is_foreign = |step: &Step| {
        limit != Limit::Method && matches!(step.fate, Fate::Declined(Obstacle::OtherFamily | Obstacle::NoGrundyValues))
    };
    let failed =
        plan.steps.iter().filter(|step| matches!(step.fate, Fate::Declined(_) | Fate::Stopped(_) | Fate::Failed));
    let mut by_reason: Vec<(String, Vec<String>)> = Vec::new();
    for step in failed {
        let reason = if is_foreign(step) { "it is for another kind of game".to_owned() } else { reason(step) };
        let name = step.method.word().to_owned();
        match by_reason.iter_mut().find(|(known, _)| *known == reason) {
            Some((_, methods)) if methods.contains(&name) => {}
            Some((_, methods)) => methods.push(name),
            None => by_reason.push((reason, vec![name])),
        }
    }
    for (reason, methods) in by_reason.into_iter().filter(|_| limit != Limit::Interrupted) {
        let reason = match reason.strip_prefix("it ") {
            Some(rest) if methods.len() > 1 => format!("each {rest}"),
            _ => reason,
        };
        lines.push(format!("  {}: {reason}", listed(&methods)));
    }
    let remedies = if plan.remedies.is_empty() { Remedy::usual(limit) } else { &plan.remedies };
    lines.extend(remedies.iter().map(|&each| remedy(each).to_owned()));
    lines.join("\n")
}
