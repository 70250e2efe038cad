//! Conway's values: how a canonical form comes about, and what a sum adds up to. Sums with cycles are told likewise.

use winward_answer::reasoning::MOST_LISTED;
use winward_answer::reasoning::canonical::{Addition, Derivation};
use winward_answer::{Assessment, Move, Position};
use winward_core::Player;
use winward_values::smith::Smith;
use winward_values::{Appraisal, Class, Simplification, Written};

use super::{heading, paragraph, table};
use crate::document::Block;
use crate::notation::{one_line, spell, title};
use crate::value::{short, winner};
use crate::words::listed;

/// The moves that are named for one value.
const MOST_NAMED: usize = 4;

fn introduction(position: &Position) -> Block {
    let [left, right] = [Player::First, Player::Second].map(|player| position.player_name(player));
    paragraph(format!(
        "A value tells how a game behaves in any sum. It is written `{{a,b|c}}`, where `a` and `b` are the values that {left} can \
         move to, and `c` is one that {right} can. Greater values are better for {left}, and smaller ones for {right}."
    ))
}

fn conclusion(position: &Position, Appraisal { class, .. }: &Appraisal) -> String {
    let standing = match class {
        Class::Left => "greater than 0",
        Class::Right => "less than 0",
        Class::Next => "neither greater than 0, nor less, nor equal to it",
        Class::Previous => "0",
    };
    format!("That is {standing}, so {}.", winner(*class, position))
}

fn moves_cell(moves: &[Move]) -> String {
    let named: Vec<String> = moves.iter().take(MOST_NAMED).map(spell).collect();
    named.join(" ")
        + &if moves.len() > MOST_NAMED { format!(" and {} more", moves.len() - MOST_NAMED) } else { String::new() }
}

fn step(position: &Position, step: &Simplification<Written>, value: &Written) -> String {
    let name = |player: Player| position.player_name(player);
    match step {
        Simplification::Dominated { player, option, by } => {
            let order = if *player == Player::First { "greater" } else { "less" };
            format!("For {}, `{option}` is dominated: `{by}` is {order}. It goes.", name(*player))
        }
        Simplification::Reversible { player, option, through, replacements } => {
            let (own, opponent) = (name(*player), name(player.other()));
            let order = if *player == Player::First { "at most" } else { "at least" };
            let fate = match &replacements.iter().map(|own| format!("`{own}`")).collect::<Vec<_>>()[..] {
                [] => format!("There {own} has no option, so it goes."),
                all => format!("It gives way to what {own} can move to from there: {}.", listed(all)),
            };
            format!(
                "For {own}, `{option}` is reversible: {opponent} can answer with `{through}`, which is {order} the whole game. {fate}"
            )
        }
        Simplification::Simplest => format!(
            "Some number fits between the options: none of {} is as large, and none of {} as small. The game is the simplest such number, `{value}`.",
            name(Player::First),
            name(Player::Second),
        ),
    }
}

pub(super) fn derivation(position: &Position, Derivation { options, steps, value }: &Derivation) -> Vec<Block> {
    let mut blocks = vec![introduction(position), heading("The options")];
    for (player, own) in [Player::First, Player::Second].into_iter().zip(options) {
        let name = position.player_name(player);
        let rows = own.iter().take(MOST_LISTED).map(|(value, moves)| [value.text.clone(), moves_cell(moves)]);
        blocks.push(if own.is_empty() {
            paragraph(format!("There is no move for {name}."))
        } else {
            table(["value", &format!("moves of {name}")], rows)
        });
        blocks.extend(
            (own.len() > MOST_LISTED)
                .then(|| paragraph(format!("Those are the first {MOST_LISTED} of {} values.", own.len()))),
        );
    }
    blocks.push(heading("The canonical form"));
    let told: Vec<String> = steps.iter().take(2 * MOST_LISTED).map(|own| step(position, own, &value.written)).collect();
    let more = steps.len() - told.len();
    blocks.push(if told.is_empty() { paragraph("No option is dominated or reversible.") } else { Block::List(told) });
    blocks.extend((more > 0).then(|| paragraph(format!("There are {more} more such steps."))));
    blocks.push(paragraph(format!("The value is `{}`. {}", value.written, conclusion(position, value))));
    blocks.extend(
        value.written.is_shortened.then(|| paragraph("It is too long to print whole: … stands for deeper options.")),
    );
    blocks
}

pub(super) fn addition(position: &Position, Addition { parts, total, after }: &Addition) -> Vec<Block> {
    let row = |((alone, value), number): (&(Position, std::sync::Arc<Assessment>), usize)| {
        let (name, value) = (title(alone.rules()), short(value));
        let state = if alone.rules().states.iter().all(|own| own.ty.depth < 2) && alone.is_impartial() {
            one_line(alone)
        } else {
            String::new()
        };
        [number.to_string(), [name, &state].join(if state.is_empty() { "" } else { ", " }), value]
    };
    let values = table(["part", "game", "value"], parts.iter().zip(1..).map(row));
    let (introduction, verdict) = match &**total {
        Assessment::Value(appraisal) => (introduction(position), conclusion(position, appraisal)),
        other => (paragraph(ABOUT_SMITH), smith_verdict(other).to_owned()),
    };
    let mut blocks = vec![introduction, values, paragraph(format!("They add up to `{}`. {verdict}", short(total)))];
    blocks.extend(after.iter().map(|(made, left)| {
        let verdict = left.appraisal().map_or_else(|| smith_verdict(left).to_owned(), |own| conclusion(position, own));
        paragraph(format!("The move `{}` leaves `{}`. {verdict}", spell(made), short(left)))
    }));
    blocks
}

const ABOUT_SMITH: &str = "Where play can repeat, a part either plays like a Nim heap, whose size is its value, or like none. Then its \
    value is `inf`, with the sizes that a move in it can leave. Sizes are added in binary without carrying, also to those in the \
    brackets. Two parts that are like no heap add up to `inf` with none.";

fn smith_verdict(assessment: &Assessment) -> &'static str {
    match assessment {
        Assessment::Smith(Smith::Finite(0)) => "So whoever is to move there loses.",
        Assessment::Smith(Smith::Loopy(exits)) if !exits.contains(&0) => {
            "No move leaves 0, but neither player need ever lose: it is a draw."
        }
        _ => "Some move leaves 0, so whoever is to move there wins.",
    }
}
