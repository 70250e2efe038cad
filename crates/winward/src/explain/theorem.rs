//! A theorem: the set, the three conditions, and which move to make from where.

use std::time::Duration;

use winward_lang::tree::Type;
use winward_lang::{Instance, Interpreter, Value};
use winward_structure::symbolic::Coordinates;

use super::{Block, MOST_LISTED};
use crate::play::with_a_move;
use crate::theorem::large;
use crate::{Ask, Error, Options, Position};

const PATIENCE: Duration = Duration::from_secs(5);

/// Nothing unless a theorem with formulas is found, in a game whose turn always passes.
pub(super) fn explain(position: &Position, options: &Options) -> Result<Option<Vec<Block>>, Error> {
    let Some(instance) = position.single().filter(|instance| !instance.rules().has_again()) else { return Ok(None) };
    let Some(theorem) = large::find(instance, false, true, PATIENCE, options)? else { return Ok(None) };
    let (Some(lose), Some(draw)) = (&theorem.states.lose, &theorem.states.draw) else { return Ok(None) };
    let names = crate::theorem::coordinate_names(instance);
    let sum = |weights: &Vec<i32>| {
        let terms = weights.iter().zip(&names).filter(|(weight, _)| **weight != 0);
        format!(
            "`{}`",
            terms
                .map(|(&weight, name)| if weight == 1 { name.clone() } else { format!("{weight} * ({name})") })
                .collect::<Vec<_>>()
                .join(" + ")
        )
    };
    let falls = theorem.ranking.iter().map(sum).collect::<Vec<_>>().join(", or else keeps that and lowers ");
    let others = if draw == "false" { "" } else { " that is not drawn" };
    let mut conditions = vec![
        "From a position in this set, every move leads to a win for the opponent; or the game is over, and lost."
            .to_owned(),
        format!("From any other position{others}, some move leads into the set; or the game is over, and won."),
        if falls.is_empty() {
            "No position has a move.".to_owned()
        } else {
            format!("All play ends, since every move lowers {falls}.")
        },
    ];
    conditions.extend((draw != "false").then(|| "From a drawn position, no move leads into the set, and some move keeps the draw; or the game is over, and drawn.".to_owned()));
    let theorem = format!(
        "{} That follows from these conditions, each of which was proved for all sizes.",
        winward_render::claim::statement(theorem.claim())
    );
    let mut blocks = vec![Block::Paragraph(theorem), Block::List(conditions)];
    blocks.extend(by_remainder(instance, lose, options)?.map_or_else(|| examples(position, options), Ok)?);
    Ok(Some(blocks))
}

fn row(label: String, position: &Position, options: &Options) -> Result<Vec<String>, Error> {
    let answer = with_a_move(position, &Ask::new(), options)?;
    Ok(vec![
        label,
        crate::solve::outcome_word(answer.outcome).to_owned(),
        answer.chosen.unwrap_or_else(|| "-".to_owned()),
    ])
}

/// For one heap whose formula is about a remainder: a move for each remainder.
fn by_remainder(instance: &Instance, lose: &str, options: &Options) -> Result<Option<Vec<Block>>, Error> {
    let rules = instance.rules();
    let interpreter = Interpreter::new(instance, &options.budget);
    let ([state], true) = (&rules.states[..], rules.is_impartial() && Coordinates::new(instance).bounds.len() == 1)
    else {
        return Ok(None);
    };
    let digits = lose.strip_prefix(&format!("{} % ", state.name)).and_then(|rest| rest.split(' ').next());
    let Some(modulus) = digits
        .and_then(|digits| digits.parse::<i64>().ok())
        .filter(|&modulus| modulus as usize <= MOST_LISTED && state.ty == Type::NUMBER)
    else {
        return Ok(None);
    };
    let mut rows =
        vec![vec![format!("{} % {modulus}", state.name), state.name.clone(), "outcome".to_owned(), "move".to_owned()]];
    for n in modulus..2 * modulus {
        let start = winward_lang::Position { state: vec![Value::Int(n)], ..instance.start().clone() };
        if interpreter.is_valid(&start)? {
            let position =
                Position::new(vec![instance.with_start(start)], instance.start().mover, instance.is_misere());
            rows.push([vec![(n % modulus).to_string()], row(n.to_string(), &position, options)?].concat());
        }
    }
    Ok(Some(vec![
        Block::Paragraph("Here is the move to make, for one heap of each remainder.".to_owned()),
        Block::Table(rows),
    ]))
}

/// Otherwise the positions one move away show how the set is entered.
fn examples(position: &Position, options: &Options) -> Result<Vec<Block>, Error> {
    let mut rows =
        vec![["position", "outcome", "move"].map(str::to_owned).to_vec(), row(position.one_line(), position, options)?];
    for (_, next) in position.first_moves(MOST_LISTED / 3, &options.budget)? {
        rows.push(row(next.one_line(), &next, options)?);
    }
    Ok(vec![
        Block::Paragraph("Here is the move to make from this position, and from some that can follow it.".to_owned()),
        Block::Table(rows),
    ])
}
