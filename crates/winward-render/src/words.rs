//! Single words, and the small pieces that sentences and tables are made of.

use comfy_table::{CellAlignment, presets};
use winward_answer::Engine;
use winward_core::{Limit, Outcome};

/// `win`, `lose`, `draw` or `unknown`.
pub fn outcome_word(outcome: Option<Outcome>) -> &'static str {
    outcome.map_or("unknown", Outcome::word)
}

/// What a move or a player does: `wins`, `loses`, `draws`; or `unknown`.
pub(crate) fn outcome_verb(outcome: Option<Outcome>) -> &'static str {
    match outcome {
        Some(Outcome::Win) => "wins",
        Some(Outcome::Lose) => "loses",
        Some(Outcome::Draw) => "draws",
        None => "unknown",
    }
}

/// What a position is: `won`, `lost`, `drawn` or `unknown`.
pub(crate) fn outcome_adjective(outcome: Option<Outcome>) -> &'static str {
    match outcome {
        Some(Outcome::Win) => "won",
        Some(Outcome::Lose) => "lost",
        Some(Outcome::Draw) => "drawn",
        None => "unknown",
    }
}

/// The `limit` of the JSON.
pub fn limit_word(limit: Limit) -> &'static str {
    match limit {
        Limit::Time => "time",
        Limit::Memory => "memory",
        Limit::Horizon => "horizon",
        Limit::Size => "size",
        Limit::Work => "work",
        Limit::Method => "method",
        _ => "interrupted",
    }
}

/// The `engine` of the JSON.
pub fn engine_name(engine: Engine) -> &'static str {
    match engine {
        Engine::Mirror => "mirror",
        Engine::Pairing => "pairing",
        Engine::Stealing => "stealing",
        Engine::Theorem => "theorem",
        Engine::Heap => "heap",
        Engine::NimHeap => "nim heap",
        Engine::Entries => "independent entries",
        Engine::Regions => "regions",
        Engine::Parts => "independent parts",
        Engine::Hex => "hex",
        Engine::Sets => "sets",
        Engine::Partisan => "partisan",
        Engine::DenseTable => "dense table",
        Engine::Search => "search",
        Engine::AlphaBeta => "alpha-beta",
        Engine::Layers => "layers",
        Engine::Tiers => "tiers",
        Engine::Sweep => "sweep",
        Engine::Graph => "graph",
        Engine::Saved => "saved",
        Engine::SumOfValues => "sum of Grundy values",
        Engine::SumSearch => "sums",
        Engine::Values => "values",
        Engine::Smith => "Smith's values",
        Engine::Quotient => "quotient",
    }
}

/// The sentence that goes with an answer which rests on a hint that was only sampled.
pub(crate) fn assumption(hint: &str) -> String {
    format!("This assumes `{hint}`, which held on every sample.")
}

/// `1 move`, `2 moves`.
pub(crate) fn counted(count: u64, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// A margin with its sign: `+3`, `0`, `-2`.
pub fn signed(margin: i64) -> String {
    if margin > 0 { format!("+{margin}") } else { margin.to_string() }
}

/// `a, b and c`.
pub(crate) fn listed(items: &[String]) -> String {
    joined_by("and", items)
}

/// `a, b or c`.
pub(crate) fn one_of(items: &[String]) -> String {
    joined_by("or", items)
}

fn joined_by(conjunction: &str, items: &[String]) -> String {
    match items {
        [all @ .., last] if !all.is_empty() => format!("{} {conjunction} {last}", all.join(", ")),
        _ => items.concat(),
    }
}

/// Rows of cells, in aligned columns.
pub(crate) fn columns(rows: impl IntoIterator<Item = Vec<String>>, alignment: CellAlignment) -> String {
    let mut table = comfy_table::Table::new();
    table.load_style(presets::NOTHING).add_rows(rows);
    for column in table.column_iter_mut() {
        column.set_padding((0, 2)).set_cell_alignment(alignment);
    }
    table.trim_fmt()
}

/// Whether a character of a user's text must stay out of the files that are written. XML can hold none of these.
pub(crate) fn is_unprintable(symbol: char) -> bool {
    symbol.is_control() || matches!(symbol, '\u{fffe}' | '\u{ffff}')
}
