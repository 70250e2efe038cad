//! The argument for an answer, in words. Each kind of step has a file.
//!
//! The player whose strategy is told is "she", and her opponent is "he".

mod analysis;
mod backwards;
mod boards;
mod canonical;
mod columns;
mod formula;
mod invariant;
mod parts;
mod points;
mod theorem;
mod values;

use winward_answer::reasoning::{Played, Reason, Reasoning};
use winward_answer::{Ground, Move, Position};
use winward_core::{Budget, Player};
use winward_lang::Error;

use crate::document::{Block, Document};
use crate::notation::{in_full, spell, square_name, title};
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

fn heading(text: impl Into<String>) -> Block {
    Block::Heading(text.into())
}

fn paragraph(text: impl Into<String>) -> Block {
    Block::Paragraph(text.into())
}

/// A player's name.
fn who(position: &Position, player: Player) -> String {
    match position.rules() {
        rules if rules.players.is_some() || !rules.is_impartial() => rules.player_name(player),
        _ if player == Player::First => "the first player".to_owned(),
        _ => "the second player".to_owned(),
    }
}

/// The same, to begin a sentence with. A declared name stays as it is.
fn who_first(position: &Position, player: Player) -> String {
    let name = who(position, player);
    if position.rules().players.is_some() { name } else { name[..1].to_uppercase() + &name[1..] }
}

/// The square that a move marks, if it changes nothing else; and otherwise the move.
fn move_name(played: &Played) -> String {
    let square = played.cell.and_then(|cell| square_name(played.left.parts()[0].game(), cell));
    square.unwrap_or_else(|| format!("`{}`", spell(&played.made)))
}

/// The move, with its square if it has one.
fn move_in_full(played: &Played) -> String {
    let (spelt, name) = (format!("`{}`", spell(&played.made)), move_name(played));
    if name == spelt { spelt } else { format!("{spelt}, which is {name}") }
}

/// Why play ends, where every move lowers the first of `ranking` that it changes.
fn why_play_ends(ranking: &[String]) -> String {
    match ranking {
        [only] => format!(
            "Every move lowers `{only}`, which is a whole number and never negative. So play cannot go on for ever."
        ),
        _ => format!(
            "Every move lowers `{}`. These are whole numbers and never negative, so play cannot go on for ever.",
            ranking.join("`, or else keeps that and lowers `")
        ),
    }
}

fn table<const N: usize>(heading: [&str; N], rows: impl IntoIterator<Item = [String; N]>) -> Block {
    Block::Table([heading.map(str::to_owned)].into_iter().chain(rows).map(Vec::from).collect())
}

fn figure(position: &Position, budget: &Budget) -> Result<Block, Error> {
    Ok(Block::Figure(picture::of_position(position, budget)?, in_full(position)))
}

fn step(position: &Position, reason: &Reason, budget: &Budget) -> Result<Vec<Block>, Error> {
    Ok(match reason {
        Reason::Invariant(proof) => invariant::explain(proof),
        Reason::Columns(proof) => columns::explain(proof),
        Reason::Parts(proof) => parts::explain(proof),
        Reason::Theorem(claim) => theorem::by_machine(position.rules(), claim),
        Reason::EverySize(claim, reasons) => theorem::every_size(position.rules(), claim, reasons),
        Reason::NoTheorem(setback) => {
            let reason = crate::proof::setback(setback);
            vec![paragraph(format!(
                "No theorem was found for the whole family: {reason}. What follows is about this game."
            ))]
        }
        Reason::Examples(examples) => theorem::examples(examples),
        Reason::Mex { value, options, is_whole, heaps } => values::mex(value, options, *is_whole, heaps.as_ref()),
        Reason::Sum { before, after, heaps } => values::sum(position.rules(), before, after.as_ref(), heaps.as_ref()),
        Reason::Backwards(graph) if position.rules().is_for_points() => points::backwards(position, graph),
        Reason::Margins { moves, is_whole } => points::margins(moves, *is_whole),
        Reason::BestPlay { line, length, totals } => points::best_play(position, line, *length, *totals),
        Reason::Backwards(graph) => backwards::explain(graph),
        Reason::Canonical(derivation) => canonical::derivation(position, derivation),
        Reason::Added(addition) => canonical::addition(position, addition),
        Reason::Board(argument) => boards::explain(position, argument, budget)?,
        Reason::Analysis(analysis) => analysis::explain(position, analysis, budget)?,
        Reason::Computed(ground) => vec![paragraph(match ground {
            Ground::Theorem(_) => {
                "No short argument was found: this rests on a theorem for all sizes, which a machine checked."
            }
            Ground::Period(_) => {
                "No short argument was found: this rests on a period of the Grundy values, which was proved."
            }
            Ground::Quotient => "No short argument was found: this rests on the misère quotient, which was proved.",
            _ => "No short argument was found: this rests on a search of the positions.",
        })],
        Reason::Replies { opening, replies, is_whole } => answers_to_replies(opening.as_ref(), replies, *is_whole),
    })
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
