//! The sentences about one position.

use winward_answer::{Ground, Guess, Nimber, Position};
use winward_core::{Counts, Outcome, Points};

use crate::claim::statement;
use crate::words::{counted, listed, outcome_verb};

/// Moves are padded to a common width, unless one is longer than this.
const WIDEST_MOVE: usize = 40;

fn mover(position: Option<&Position>) -> String {
    let is_named = |position: &&Position| !position.is_impartial() || position.rules().players.is_some();
    match position.filter(is_named) {
        Some(position) => format!("The player to move ({})", position.player_name(position.mover())),
        None => "The player to move".to_owned(),
    }
}

/// Who wins a game for points, by how much, and by which move.
pub fn verdict_on_points(
    position: Option<&Position>,
    margin: i64,
    totals: Option<Points>,
    chosen: Option<&str>,
) -> String {
    let result = match Outcome::of_margin(margin) {
        Outcome::Draw => "draws".to_owned(),
        outcome => format!("{} by {}", outcome_verb(Some(outcome)), counted(margin.unsigned_abs(), "point")),
    };
    let totals = totals.map_or(String::new(), |Points { mover, other }| format!(", {mover} to {other}"));
    let best = chosen.map_or(String::new(), |chosen| format!(" A best move is {chosen}."));
    format!("{} {result}{totals}.{best}", mover(position))
}

/// One sentence that says who wins, how soon, and by which move.
pub fn verdict(
    position: Option<&Position>,
    outcome: Option<Outcome>,
    remoteness: Option<u64>,
    chosen: Option<&str>,
) -> String {
    let subject = mover(position);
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

/// What stands apart from an unknown outcome.
pub fn guess(position: &Position, Guess { outcome, lose, varied, checked_to }: &Guess) -> String {
    let game = position.parts()[0].game();
    let states = game.rules().states.iter().zip(game.domains()).filter(|(state, _)| varied.contains(&state.name));
    let states: Vec<_> = states.map(|(state, domain)| (state, domain.least())).collect();
    let names = listed(&varied.iter().map(|name| format!("`{name}`")).collect::<Vec<_>>());
    let reach = match states[..] {
        [(only, Some(least))] if only.ty.depth == 0 => {
            format!("with {names} up to {}", i128::from(least) + i128::from(*checked_to))
        }
        _ if states.iter().all(|(_, least)| *least == Some(0)) => {
            format!("whose numbers in {names} add up to at most {checked_to}")
        }
        _ => format!("whose numbers in {names}, each counted from its least value, add up to at most {checked_to}"),
    };
    let like = if varied.len() < game.rules().states.len() { " like this one" } else { "" };
    let result = if *outcome == Outcome::Lose { "lose" } else { "win" };
    format!(
        "Conjecture, not proved: the player to move loses exactly when `{lose}`, and so would {result} here. That fits \
         every start{like} {reach}."
    )
}

/// The sentence that gives a Grundy value.
pub fn grundy_value(value: &Nimber) -> String {
    format!("The Grundy value is {value}.")
}

/// A move as a list shows it.
#[derive(Clone, Copy)]
pub struct MoveLine<'a> {
    /// How it is written.
    pub spelling: &'a str,
    /// The outcome for the player who makes it.
    pub outcome: Option<Outcome>,
    /// The number of moves to the end.
    pub remoteness: Option<u64>,
    /// The margin, in a game for points.
    pub margin: Option<i64>,
}

/// A line for each move.
pub fn moves<'a>(moves: impl Iterator<Item = MoveLine<'a>> + Clone) -> Vec<String> {
    let width = moves.clone().map(|line| line.spelling.chars().count()).max().unwrap_or(0).min(WIDEST_MOVE);
    let line = |MoveLine { spelling, outcome, remoteness, margin }| {
        let soon = remoteness.map_or(String::new(), |moves| format!(" in {moves}"));
        let by = margin
            .filter(|&margin| margin != 0)
            .map_or(String::new(), |margin| format!(" by {}", margin.unsigned_abs()));
        format!("  {spelling:width$}  {}{soon}{by}", outcome_verb(outcome))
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
        Ground::Quotient => Some("This follows from the misère quotient, which was proved for all heaps."),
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
