//! Grundy values: the options and their mex, and the binary columns of a sum.

use std::collections::BTreeSet;

use winward_answer::reasoning::{MOST_LISTED, Summand};
use winward_answer::{Move, Nimber, Position};
use winward_lang::Rules;

use super::{paragraph, table};
use crate::document::Block;
use crate::notation::{one_line, spell};
use crate::words::listed;

pub(super) fn mex(value: &Nimber, options: &[(Move, Position, Nimber)], is_whole: bool) -> Vec<Block> {
    let mut blocks = vec![paragraph(
        "A position's Grundy value is the least number that is not the value of any of its options. It is 0 exactly when \
         the player to move loses.",
    )];
    if options.is_empty() {
        blocks.push(paragraph("There is no move, so the value is 0."));
        return blocks;
    }
    let row = |(made, next, value): &(Move, Position, Nimber)| [spell(made), one_line(next), value.to_string()];
    blocks.push(table(["move", "leaves", "value"], options.iter().take(MOST_LISTED).map(row)));

    let is_cut = !is_whole || options.len() > MOST_LISTED;
    let cut = if is_cut { format!("Those are the first {MOST_LISTED} moves. ") } else { String::new() };
    let values: BTreeSet<&Nimber> = options.iter().map(|(.., value)| value).collect();
    blocks.push(Block::Paragraph(if is_whole && values.len() <= MOST_LISTED {
        let values = listed(&values.into_iter().map(Nimber::to_string).collect::<Vec<_>>());
        format!("{cut}The options have the values {values}. The least that is missing is {value}.")
    } else {
        format!("{cut}The least value that no move leaves is {value}.")
    }));
    blocks
}

pub(super) fn columns(rules: &Rules, before: &[Summand], after: Option<&(Move, Vec<Summand>)>) -> Vec<Block> {
    let introduction = paragraph(
        "Each move is made in one part, so give each part its Grundy value: the least number that no move in it leaves. \
         Write the values in binary, and count the ones in each column.",
    );
    let mut blocks = vec![introduction, in_binary(rules, before)];
    if let Some((winning, after)) = after {
        blocks.push(Block::Paragraph(format!(
            "Some column is odd. The move `{}` makes every column even:",
            spell(winning)
        )));
        blocks.push(in_binary(rules, after));
    }
    blocks.push(paragraph(
        "When every column is even, any move changes just one value and so makes some column odd. From there, lowering a \
         value with a one in the highest odd column makes all even again. So whoever leaves even columns always has an \
         answer, and wins.",
    ));
    blocks
}

fn in_binary(rules: &Rules, summands: &[Summand]) -> Block {
    let total = summands.iter().fold(Nimber::ZERO, |total, summand| total ^ &summand.value);
    let width = summands.iter().map(|summand| summand.value.bits()).max().unwrap_or(0).max(1) as usize;
    let row = |name: String, value: &Nimber| [name, value.to_string(), format!("{value:0width$b}")];
    let name = |summand: &Summand| match summand.entry {
        Some(index) => {
            format!("{}[{index}] = {}", rules.states[0].name, summand.position.parts()[0].widened().state[0])
        }
        None => one_line(&summand.position),
    };
    let rows = summands.iter().map(|summand| row(name(summand), &summand.value));
    table(["part", "value", "in binary"], rows.chain([row("odd columns".to_owned(), &total)]))
}
