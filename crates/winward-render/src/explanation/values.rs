//! Grundy values: those of the small heaps, the options and their mex, and the binary columns of a sum.

use std::collections::BTreeSet;

use winward_answer::reasoning::{HeapValues, MOST_LISTED, Summand, Valued};
use winward_answer::{Move, Nimber};
use winward_lang::Rules;

use super::columns::in_binary;
use super::{paragraph, table};
use crate::document::Block;
use crate::notation::{one_line, spell};
use crate::words::listed;

/// A value with more binary digits is not set out in columns.
const MOST_DIGITS: u64 = 24;

fn nim_sum<'a>(values: impl IntoIterator<Item = &'a Nimber>) -> Nimber {
    values.into_iter().fold(Nimber::ZERO, |total, value| total ^ value)
}

fn of_heaps(HeapValues { name, values }: &HeapValues) -> Vec<Block> {
    let sizes = [name.to_owned()].into_iter().chain((0..values.len()).map(|size| size.to_string()));
    let values = ["value".to_owned()].into_iter().chain(values.iter().map(Nimber::to_string));
    vec![
        paragraph(
            "These are the Grundy values of the smallest heaps. Each is worked out from those of the positions that it leads to.",
        ),
        Block::Table(vec![sizes.collect(), values.collect()]),
    ]
}

pub(super) fn mex(value: &Nimber, options: &[Valued], is_whole: bool, heaps: Option<&HeapValues>) -> Vec<Block> {
    let mut blocks = vec![paragraph(
        "A position's Grundy value is the least number that is not the value of any of its options. So from the value 0 no move \
         leaves 0, and from any other value some move does: the player to move loses exactly when the value is 0.",
    )];
    if options.is_empty() {
        blocks.push(paragraph("There is no move, so the value is 0."));
        return blocks;
    }
    if options.iter().any(|option| option.values.len() > 1) {
        blocks.push(paragraph(
            "A move may leave several parts, and each later move is made in just one of them. By the theorem of Sprague and Grundy, \
             their value together is the nim-sum of their values: write those in binary, and add without carrying. It is written \
             `^`, so that `1 ^ 3` is 2.",
        ));
    }
    blocks.extend(heaps.into_iter().flat_map(of_heaps));
    blocks.push(paragraph("These are the options of this position."));
    let row = |Valued { made, left, values }: &Valued| {
        let terms: Vec<String> = values.iter().map(Nimber::to_string).collect();
        let sum = if terms.len() > 1 { format!("{} = {}", terms.join(" ^ "), nim_sum(values)) } else { terms.concat() };
        [spell(made), one_line(left), sum]
    };
    blocks.push(table(["move", "leaves", "value"], options.iter().take(MOST_LISTED).map(row)));

    let is_cut = !is_whole || options.len() > MOST_LISTED;
    let cut = if is_cut { format!("Those are the first {MOST_LISTED} moves. ") } else { String::new() };
    let values: BTreeSet<Nimber> = options.iter().map(|option| nim_sum(&option.values)).collect();
    blocks.push(Block::Paragraph(if is_whole && values.len() <= MOST_LISTED {
        let noun = if values.len() == 1 { "value" } else { "values" };
        let values = listed(&values.iter().map(Nimber::to_string).collect::<Vec<_>>());
        format!("{cut}The options have the {noun} {values}. The least that is missing is {value}.")
    } else {
        format!("{cut}The least value that no move leaves is {value}.")
    }));
    blocks
}

pub(super) fn sum(
    rules: &Rules,
    before: &[Summand],
    after: Option<&(Move, Vec<Summand>)>,
    heaps: Option<&HeapValues>,
) -> Vec<Block> {
    let introduction = paragraph(
        "Each move is made in one part, so give each part its Grundy value: the least number that is not the value of anything that \
         a move in it leaves.",
    );
    let mut blocks = vec![introduction];
    blocks.extend(heaps.into_iter().flat_map(of_heaps));
    blocks.extend([
        paragraph("Write the values of the parts in binary, and count the ones in each column."),
        values_of(rules, before),
    ]);
    if let Some((winning, after)) = after {
        blocks.push(paragraph(format!("Some count is odd. The move `{}` makes every count even:", spell(winning))));
        blocks.push(values_of(rules, after));
    } else if nim_sum(before.iter().map(|summand| &summand.value)) == Nimber::ZERO {
        blocks.push(paragraph("Every count is even."));
    }
    let splits = before.iter().any(|summand| summand.position.rules().has_split());
    let pieces = if splits {
        " Where a part falls into pieces, its value is what their columns add up to, without carrying."
    } else {
        ""
    };
    blocks.push(paragraph(format!(
        "No move keeps the value of its part, and a part has a move to every smaller value.{pieces} So when every count is even, any \
         move makes some count odd. From there, take a value with a one in the highest odd column, and change its digit in every odd \
         column. That makes it smaller, so some move does it, and every count is even again. Whoever leaves even counts always has \
         an answer, and wins."
    )));
    blocks
}

fn values_of(rules: &Rules, summands: &[Summand]) -> Block {
    let name = |summand: &Summand| match summand.entry {
        Some(index) => {
            format!("{}[{index}] = {}", rules.states[0].name, summand.position.parts()[0].widened().state[0])
        }
        None => one_line(&summand.position),
    };
    let values: Vec<Nimber> = summands.iter().map(|summand| summand.value.clone()).collect();
    let width = values.iter().map(Nimber::bits).max().unwrap_or(0);
    if width <= MOST_DIGITS {
        let names: Vec<String> = summands.iter().map(|summand| format!("the value of {}", name(summand))).collect();
        return in_binary(&names, &values, width);
    }
    let row =
        |name: String, value: &Nimber| [name, value.to_string(), format!("{value:0width$b}", width = width as usize)];
    let rows = summands.iter().map(|summand| row(name(summand), &summand.value));
    table(["part", "value", "in binary"], rows.chain([row("odd columns".to_owned(), &nim_sum(&values))]))
}
