//! The argument for an answer, as a textbook would give it. Every sentence comes from computed facts.

mod backwards;
mod points;
mod theorem;
mod values;

use winward_answer::reasoning::{Reason, Reasoning};
use winward_answer::{Ground, Move, Position};
use winward_core::Budget;
use winward_lang::Error;

use crate::document::{Block, Document};
use crate::notation::{in_full, spell, spell_each, title};
use crate::words::assumption;
use crate::{answer, picture};

/// The explanation of `position`. The budget is for drawing it.
pub fn document(position: &Position, reasoning: &Reasoning, budget: &Budget) -> Result<Document, Error> {
    let found = &reasoning.answer;
    let mut blocks = Vec::new();
    if found.worth.is_some() {
        blocks.push(figure(position, budget)?);
    }
    let chosen = found.best_move.as_ref().map(spell);
    let totals = found.best_play.as_ref().map(|play| play.totals);
    blocks.push(Block::Paragraph(match found.margin() {
        Some(margin) => answer::verdict_on_points(Some(position), margin, totals, chosen.as_deref()),
        None => answer::verdict(Some(position), found.outcome(), None, chosen.as_deref()),
    }));
    for reason in &reasoning.steps {
        blocks.extend(step(position, reason, budget)?);
    }
    if let Some(limit) = reasoning.limit {
        blocks.push(Block::Paragraph(format!("The explanation stops here, since {limit}.")));
    }
    let hints = found.evidence.iter().flat_map(|evidence| &evidence.assumes);
    blocks.extend(hints.map(|hint| Block::Paragraph(assumption(&hint.0))));
    Ok(Document { title: title(position.rules()).to_owned(), blocks })
}

fn paragraph(text: &str) -> Block {
    Block::Paragraph(text.to_owned())
}

fn table<const N: usize>(heading: [&str; N], rows: impl IntoIterator<Item = [String; N]>) -> Block {
    Block::Table([heading.map(str::to_owned)].into_iter().chain(rows).map(Vec::from).collect())
}

fn figure(position: &Position, budget: &Budget) -> Result<Block, Error> {
    Ok(Block::Figure(picture::of_position(position, budget)?, in_full(position)))
}

fn step(position: &Position, reason: &Reason, budget: &Budget) -> Result<Vec<Block>, Error> {
    Ok(match reason {
        Reason::Theorem(proved) => theorem::conditions(position.parts()[0].game(), proved),
        Reason::ByRemainder { modulus, heaps } => theorem::by_remainder(position.rules(), *modulus, heaps),
        Reason::Examples(examples) => theorem::examples(examples),
        Reason::Mex { value, options, is_whole } => values::mex(value, options, *is_whole),
        Reason::Columns { before, after } => values::columns(position.rules(), before, after.as_ref()),
        Reason::Backwards(graph) if position.rules().is_for_points() => points::backwards(position, graph),
        Reason::Margins { moves, is_whole } => points::margins(moves, *is_whole),
        Reason::BestPlay { line, length, totals } => points::best_play(position, line, *length, *totals),
        Reason::Backwards(graph) => backwards::explain(graph),
        Reason::Argument(ground) => answer::argument(ground)
            .into_iter()
            .map(Block::Paragraph)
            .chain([paragraph(why_it_works(ground))])
            .collect(),
        Reason::Response { line, response, result } => {
            let line = spell_each(line).join(" ");
            let example = format!("For example, after `{line}`, the answer `{}` keeps the result:", spell(response));
            vec![Block::Paragraph(example), figure(result, budget)?]
        }
        Reason::Computed(ground) => {
            let search = "No short argument was found, so this rests on a search of the positions.";
            vec![paragraph(answer::source(ground).unwrap_or(search))]
        }
        Reason::Replies { opening, replies, is_whole } => answers_to_replies(opening.as_ref(), replies, *is_whole),
    })
}

fn why_it_works(ground: &Ground) -> &'static str {
    match ground {
        Ground::Mirror(_) => {
            "The position is then symmetric, and no legal move spoils its own image. So the image is always legal, and it \
             makes the position symmetric again. A player who always has an answer is never stuck."
        }
        Ground::Stealing(_) | Ground::SpareMove(_) => {
            "Suppose that the opponent could force a win. Then the player to move could begin with the spare move, and \
             from there on play just as the opponent would have. Both would win, which is absurd."
        }
        _ => {
            "Whatever the opponent takes, its partner is still free and is taken at once. So the opponent never gets \
             both, and needs both to win."
        }
    }
}

fn answers_to_replies(opening: Option<&Move>, replies: &[(Move, Option<Move>)], is_whole: bool) -> Vec<Block> {
    let scope = if is_whole { "each move" } else { "the first moves" };
    let introduction = match opening {
        Some(opening) => format!("After `{}`, here is how to meet {scope} of the opponent.", spell(opening)),
        None => format!("Here is how the opponent meets {scope}."),
    };
    let row = |(reply, answer): &(Move, Option<Move>)| {
        [spell(reply), answer.as_ref().map_or("none is needed: the game is over".to_owned(), spell)]
    };
    vec![Block::Paragraph(introduction), table(["move", "answer"], replies.iter().map(row))]
}
