//! Grundy values: the options and their mex, and the binary columns of a sum.

use winward_structure::impartial::Entries;

use super::{Block, MOST_LISTED, listed};
use crate::{Answer, Ask, Error, Options, Player, Position};

/// The options whose values are all worked out, to show the mex.
const MOST_OPTIONS: usize = 2000;

fn value(position: &Position, options: &Options) -> Result<(u64, Answer), Error> {
    let answer = position.solve(&Ask::new().grundy(true), options)?;
    Ok((answer.grundy.ok_or(answer.limit.unwrap_or(crate::Limit::Size))?, answer))
}

pub(super) fn by_options(position: &Position, options: &Options) -> Result<Vec<Block>, Error> {
    let (own, _) = value(position, options)?;
    let moves = position.first_moves(MOST_OPTIONS + 1, &options.budget)?;
    let intro = "A position's Grundy value is the least number that is not the value of any of its options. It is 0 exactly when the player to move loses.";
    let mut values = Vec::new();
    let mut rows = vec![["move", "leaves", "value"].map(str::to_owned).to_vec()];
    let shown: Vec<&Position> = moves.iter().take(MOST_OPTIONS).map(|(_, next)| next).collect();
    if !shown.is_empty() {
        crate::impartial::answers(&shown, &Ask::new().grundy(true), false, options, |answer| {
            values.extend(answer.grundy)
        })?;
    }
    rows.extend(
        moves
            .iter()
            .zip(&values)
            .take(MOST_LISTED)
            .map(|((spelling, next), value)| vec![spelling.clone(), next.one_line(), value.to_string()]),
    );
    values.sort_unstable();
    values.dedup();
    let cut =
        if moves.len() > MOST_LISTED { format!("Those are the first {MOST_LISTED} moves. ") } else { String::new() };
    let conclusion = match values.len() {
        0 => "There is no move, so the value is 0.".to_owned(),
        len if moves.len() > MOST_OPTIONS || len > MOST_LISTED => {
            format!("{cut}The least value that no move leaves is {own}.")
        }
        _ => format!(
            "{cut}The options have the values {}. The least that is missing is {own}.",
            listed(&values.iter().map(u64::to_string).collect::<Vec<_>>())
        ),
    };
    Ok([Block::Paragraph(intro.to_owned())]
        .into_iter()
        .chain((rows.len() > 1).then_some(Block::Table(rows)))
        .chain([Block::Paragraph(conclusion)])
        .collect())
}

/// The parts of a sum, or the entries of a list that are independent games, each with its name.
fn parts(position: &Position, options: &Options) -> Option<Vec<(String, Position)>> {
    let alone = |part: winward_lang::Instance| Position::new(vec![part], Player::First, false);
    let [only] = &position.parts[..] else {
        return Some(
            position.parts.iter().map(|part| alone(part.clone())).map(|part| (part.one_line(), part)).collect(),
        );
    };
    let name = &only.rules().states[0].name;
    let game = &Entries::new(only, &options.budget).ok()??.game;
    let entry = |(index, entry): (usize, i64)| {
        (
            format!("{name}[{index}] = {entry}"),
            alone(game.with_start(winward_lang::Position { state: vec![entry.into()], mover: Player::First })),
        )
    };
    Some(only.start().state[0].leaves().into_iter().enumerate().map(entry).collect())
}

fn columns(parts: &[(String, Position)], options: &Options) -> Result<Block, Error> {
    let values: Vec<u64> = parts.iter().map(|(_, part)| Ok(value(part, options)?.0)).collect::<Result<_, Error>>()?;
    let total = values.iter().fold(0, |sum, value| sum ^ value);
    let width = values.iter().fold(1, |all, value| all | value).ilog2() as usize + 1;
    let row = |name: &str, value: u64| vec![name.to_owned(), value.to_string(), format!("{value:0width$b}")];
    let rows = parts.iter().zip(&values).map(|((name, _), &value)| row(name, value));
    Ok(Block::Table(
        [["part", "value", "in binary"].map(str::to_owned).to_vec()]
            .into_iter()
            .chain(rows)
            .chain([row("odd columns", total)])
            .collect(),
    ))
}

/// Nothing unless the position is a sum in normal play.
pub(super) fn as_a_sum(position: &Position, options: &Options) -> Result<Option<Vec<Block>>, Error> {
    let Some(before) =
        parts(position, options).filter(|parts| !position.misere && (2..=MOST_LISTED).contains(&parts.len()))
    else {
        return Ok(None);
    };
    let Ok((_, answer)) = value(position, options) else { return Ok(None) };
    let intro = "Each move is made in one part, so give each part its Grundy value: the least number that no move in it leaves. Write the values in binary, and count the ones in each column.";
    let mut blocks = vec![Block::Paragraph(intro.to_owned()), columns(&before, options)?];
    if let Some(chosen) = &answer.chosen {
        blocks.push(Block::Paragraph(format!("Some column is odd. The move `{chosen}` makes every column even:")));
        blocks.extend(
            parts(&position.play(chosen, options)?, options).map(|after| columns(&after, options)).transpose()?,
        );
    }
    blocks.push(Block::Paragraph("When every column is even, any move changes just one value and so makes some column odd. From there, lowering a value with a one in the highest odd column makes all even again. So whoever leaves even columns always has an answer, and wins.".to_owned()));
    Ok(Some(blocks))
}
