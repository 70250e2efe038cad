//! The sentences about one position.

use winward_answer::{Ground, Nimber, Position};
use winward_core::{Counts, Outcome};

use crate::claim::statement;
use crate::words::{counted, outcome_verb};

/// Moves are padded to a common width, unless one is longer than this.
const WIDEST_MOVE: usize = 40;

/// One sentence that says who wins, how soon, and by which move.
pub fn verdict(
    position: Option<&Position>,
    outcome: Option<Outcome>,
    remoteness: Option<u64>,
    chosen: Option<&str>,
) -> String {
    let is_named = |position: &&Position| !position.rules().is_impartial() || position.rules().players.is_some();
    let subject = match position.filter(is_named) {
        Some(position) => format!("The player to move ({})", position.rules().player_name(position.mover())),
        None => "The player to move".to_owned(),
    };
    let soon = match remoteness {
        Some(0) => ": the game is over".to_owned(),
        Some(moves) => format!(" in {}", counted(moves, "move")),
        None => String::new(),
    };
    let by = chosen.map_or(String::new(), |chosen| format!(", by {chosen}"));
    match outcome {
        Some(Outcome::Win) => format!("{subject} wins{soon}{by}."),
        Some(Outcome::Lose) => format!("{subject} loses{soon}."),
        Some(Outcome::Draw) => format!("{subject} can hold a draw{by}, and no more."),
        None => "Who wins is unknown.".to_owned(),
    }
}

/// The sentence that gives a Grundy value.
pub fn grundy_value(value: &Nimber) -> String {
    format!("The Grundy value is {value}.")
}

/// A line for each move: its spelling, its outcome for the player who makes it, and its remoteness.
pub fn moves<'a>(moves: impl Iterator<Item = (&'a str, Option<Outcome>, Option<u64>)> + Clone) -> Vec<String> {
    let width = moves.clone().map(|(spelling, ..)| spelling.chars().count()).max().unwrap_or(0).min(WIDEST_MOVE);
    let line = |(spelling, outcome, remoteness): (&str, _, Option<u64>)| {
        let soon = remoteness.map_or(String::new(), |moves| format!(" in {moves}"));
        format!("  {spelling:width$}  {}{soon}", outcome_verb(outcome))
    };
    moves.map(line).collect()
}

/// What follows a list of only the best moves of a position with this outcome.
pub fn other_moves(outcome: Option<Outcome>) -> String {
    let fate = if outcome == Some(Outcome::Win) { "do not win" } else { "all lose" };
    format!("The other moves, which are too many to list, {fate}.")
}

/// The argument itself, if it is one that needs neither a search nor a theorem.
pub fn argument(ground: &Ground) -> Option<String> {
    ground.claim().map(statement)
}

/// What an answer that comes from a theorem or a period rests on.
pub fn source(ground: &Ground) -> Option<&'static str> {
    match ground {
        Ground::Theorem(_) => Some("This follows from a theorem for all sizes, which was proved from the rules."),
        Ground::Period(_) => Some("This follows from the period of the Grundy values, which was proved."),
        _ => None,
    }
}

/// The outcomes of all reachable positions.
pub fn census(counts: Counts) -> String {
    let Counts { win, lose, draw, .. } = counts;
    format!("Of {}, the player to move wins {win}, loses {lose} and draws {draw}.", counted(counts.total(), "position"))
}

/// A sentence for each hint that was used after being tried on samples only.
pub fn assumptions(hints: &[String]) -> impl Iterator<Item = String> {
    hints.iter().map(|hint| crate::words::assumption(hint))
}
