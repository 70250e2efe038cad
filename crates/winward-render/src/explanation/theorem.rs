//! A theorem: the set, the conditions that prove it, and which move to make from where.

use winward_answer::reasoning::Example;
use winward_lang::{Instance, Rules};
use winward_verify::Checked;
use winward_verify::theorem::Theorem;

use super::{paragraph, table};
use crate::claim::statement;
use crate::document::Block;
use crate::notation::{coordinate_names, one_line, spell};

pub(super) fn conditions(game: &Instance, theorem: &Checked<Theorem>) -> Vec<Block> {
    let may_draw = theorem.states.draw.as_deref() != Some("false");
    let set = if theorem.states.lose.is_some() { "in this set" } else { "that is lost" };
    let into = if theorem.states.lose.is_some() { "into the set" } else { "to one that is lost" };
    let others = if may_draw { " that is not drawn" } else { "" };
    let mut conditions = vec![
        format!("From a position {set}, every move leads to a win for the opponent; or the game is over, and lost."),
        format!("From any other position{others}, some move leads {into}; or the game is over, and won."),
        why_play_ends(game, theorem),
    ];
    if may_draw {
        conditions.push(format!(
            "From a drawn position, no move leads {into}, and some move keeps the draw; or the game is over, and drawn."
        ));
    }
    let claim = statement(theorem.claim());
    let introduction = format!("{claim} That follows from these conditions, each of which was proved for all sizes.");
    vec![Block::Paragraph(introduction), Block::List(conditions)]
}

/// Each row of `ranking` weighs the coordinates, and every move lowers the first sum that it changes.
fn why_play_ends(game: &Instance, Theorem { ranking, cycles, .. }: &Theorem) -> String {
    if ranking.is_empty() {
        return if *cycles { "Nobody needs a move to force an ending." } else { "No position has a move." }.to_owned();
    }
    let names = coordinate_names(game);
    let term = |(&weight, name): (&i32, &String)| match weight {
        0 => None,
        1 => Some(name.clone()),
        _ => Some(format!("{weight} * ({name})")),
    };
    let sum = |weights: &Vec<i32>| {
        format!("`{}`", weights.iter().zip(&names).filter_map(term).collect::<Vec<_>>().join(" + "))
    };
    let sums: Vec<String> = ranking.iter().map(sum).collect();
    let sums = sums.join(", or else keeps that and lowers ");
    match cycles {
        false => format!("All play ends, since every move lowers {sums}."),
        true => format!(
            "Play need not end, but a player who gains by an ending can force it. To each move that does not help her, \
             she has an answer such that the two together lower {sums}."
        ),
    }
}

fn move_cell(example: &Example) -> String {
    example.best_move.as_ref().map_or("-".to_owned(), spell)
}

pub(super) fn by_remainder(rules: &Rules, modulus: i64, heaps: &[(i64, Example)]) -> Vec<Block> {
    let name = &rules.states[0].name;
    let row = |(size, example): &(i64, Example)| {
        [(size % modulus).to_string(), size.to_string(), example.outcome.to_string(), move_cell(example)]
    };
    vec![
        paragraph("Here is the move to make, for one heap of each remainder."),
        table([&format!("{name} % {modulus}"), name, "outcome", "move"], heaps.iter().map(row)),
    ]
}

pub(super) fn examples(examples: &[Example]) -> Vec<Block> {
    let row = |example: &Example| [one_line(&example.position), example.outcome.to_string(), move_cell(example)];
    vec![
        paragraph("Here is the move to make from this position, and from some that can follow it."),
        table(["position", "outcome", "move"], examples.iter().map(row)),
    ]
}
