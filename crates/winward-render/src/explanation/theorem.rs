//! What a theorem says, and an honest word where only a machine can check it.

use winward_answer::reasoning::Example;
use winward_lang::Rules;
use winward_verify::claim::{Scope, Source, Values};
use winward_verify::every_size;

use super::formula::in_words;
use super::{heading, paragraph, table};
use crate::claim::conditions;
use crate::document::Block;
use crate::notation::{one_line, spell};
use crate::words::{listed, outcome_adjective};

/// The sentence that says which positions a claim is about.
pub(super) fn scope_sentence(scope: &Scope) -> String {
    let names = |free: &Vec<String>| listed(&free.iter().map(|name| format!("`{name}`")).collect::<Vec<_>>());
    let positions = match &scope.free {
        Some(free) => format!("at every start, for all values of {}", names(free)),
        None => "in every position".to_owned(),
    };
    let lengths =
        scope.any_length.as_ref().map_or(String::new(), |list| format!(", with any number of entries in `{list}`"));
    let fixed = conditions(&Scope { any_length: None, ..scope.clone() });
    format!("That holds {positions}{lengths}{}.", fixed.map_or(String::new(), |fixed| format!(", where {fixed}")))
}

/// The lost and the drawn positions, in words and as formulas, and then the scope.
pub(super) fn claim(rules: &Rules, claim: &Values) -> Option<String> {
    let exactly_when = |text: &str| match (in_words(rules, text), text) {
        (_, "true") => "always".to_owned(),
        (_, "false") => "never".to_owned(),
        (Some(words), _) => format!("exactly when {words}. As a formula, that is `{text}`"),
        (None, _) => format!("exactly when `{text}`"),
    };
    let lost = match claim.lose.as_deref()? {
        "false" => "The player to move never loses.".to_owned(),
        "true" => "The player to move always loses.".to_owned(),
        lose => format!("The player to move loses {}.", exactly_when(lose)),
    };
    let others = match claim.draw.as_deref() {
        Some("false") => "Every other position is won.".to_owned(),
        Some(draw) => format!("The game is drawn {}. Every other position is won.", exactly_when(draw)),
        None => "No formula was found for the draws.".to_owned(),
    };
    Some(format!("{lost} {others} {}", scope_sentence(&claim.scope)))
}

pub(super) fn by_machine(rules: &Rules, values: &Values) -> Vec<Block> {
    let means = if values.source == Source::List { "a list of all positions" } else { "automata" };
    let Some(statement) = claim(rules, values) else {
        let found = if values.source == Source::List {
            "a table of all positions"
        } else {
            "an automaton that reads the digits"
        };
        return vec![paragraph(format!(
            "No formula and no short argument was found: who wins was read off {found}, which a machine checked against the rules."
        ))];
    };
    let mut blocks = vec![
        heading("The pattern"),
        paragraph(statement),
        paragraph(format!(
            "A machine proved this with {means}, and found no proof of it that is short enough to check by hand."
        )),
    ];
    if !values.reply.is_empty() {
        blocks.push(paragraph("From a won position, the first of these rules that gives a legal move wins:"));
        blocks.push(Block::List(values.reply.iter().map(|rule| format!("`{rule}`")).collect()));
    }
    blocks
}

pub(super) fn every_size(rules: &Rules, values: &Values, reasons: &[every_size::Reason]) -> Vec<Block> {
    let statement = claim(rules, values).unwrap_or_default();
    let reasons = crate::proof::reasons(reasons);
    vec![heading("Every size"), paragraph(format!("{statement} {reasons} Here is the argument for this board."))]
}

/// A row for each position.
pub(super) fn example_table(examples: &[Example]) -> Block {
    let row = |Example { position, outcome, best_move }: &Example| {
        [
            one_line(position),
            outcome_adjective(Some(*outcome)).to_owned(),
            best_move.as_ref().map_or("-".to_owned(), spell),
        ]
    };
    table(["position", "is", "by"], examples.iter().map(row))
}

pub(super) fn examples(examples: &[Example]) -> Vec<Block> {
    vec![
        paragraph("Here are this position and some that can follow it, each with one of its best moves."),
        example_table(examples),
    ]
}
