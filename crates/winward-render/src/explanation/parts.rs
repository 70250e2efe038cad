//! The proof by the smallest part of a heap, for Fibonacci Nim and its relatives.

use num_bigint::BigUint;
use winward_answer::reasoning::digits::Parts;

use super::theorem::scope_sentence;
use super::{heading, paragraph};
use crate::document::Block;
use crate::notation::spell;

/// More weights than this do not fit across a page.
const MOST_COLUMNS: usize = 16;
const WEIGHTS_NAMED: usize = 10;

pub(super) fn explain(proof: &Parts) -> Vec<Block> {
    let Parts { heap, factor, weights, .. } = proof;
    let first: Vec<String> = weights.iter().take(WEIGHTS_NAMED).map(BigUint::to_string).collect();
    let (numbers, theorem) = match factor {
        1 => ("binary powers", "its binary form"),
        2 => ("Fibonacci numbers", "Zeckendorf's theorem"),
        _ => ("numbers", "Schwenk's theorem"),
    };
    let times = match factor {
        1 => String::new(),
        2 => "twice ".to_owned(),
        _ => format!("{factor} times "),
    };
    let mut blocks = vec![
        heading("The claim"),
        paragraph(format!(
            "Every positive number is in just one way a sum of the {numbers} {}, … in which each term is more than {times}the next \
             smaller one. That is {theorem}, and taking the largest that fits, again and again, finds the terms. Call them the parts \
             of the number.",
            first.join(", ")
        )),
        paragraph(format!(
            "The player to move loses exactly when `{heap}` is 0, or its smallest part is more than she may take. {}",
            scope_sentence(&proof.scope)
        )),
        paragraph(format!(
            "The proof needs only this of the rules. A move takes from `{heap}` any amount from 1 up to some limit. After a move that \
             takes t, the limit is {times}t, or all that is left if that is less. A player who has no move loses."
        )),
        heading("From a lost position, every move leads to a won one"),
        paragraph(format!(
            "Let s be the smallest part. The move takes some t that is less than s. The larger parts stay as they are, and s gives way \
             to the parts of s - t. Let f be the smallest of those, and suppose that f were more than {times}t. It would then be more \
             than {times}the largest part of t, so the parts of s - t and the parts of t together would be a second way to write s. \
             There is no second way. So f is at most {times}t, and the opponent may take it."
        )),
        heading("From a won position, some move leads to a lost one"),
        paragraph(format!(
            "Take the smallest part, s. Either nothing is left, or the next part is now the smallest. That is more than {times}s, so \
             the opponent may not take it."
        )),
        heading("Play ends"),
        paragraph(format!(
            "Every move lowers `{heap}`, so play cannot go on for ever. A player who takes the smallest part can do so again at her \
             next turn. So she always has a move, and it is her opponent who is left without one."
        )),
    ];
    blocks.extend(proof.here.iter().flat_map(|here| example(proof, here)));
    blocks
}

fn as_a_sum(parts: &[BigUint]) -> String {
    let total: BigUint = parts.iter().sum();
    let terms: Vec<String> = parts.iter().map(BigUint::to_string).collect();
    if terms.len() < 2 { total.to_string() } else { format!("{total} = {}", terms.join(" + ")) }
}

fn example(proof: &Parts, here: &[BigUint]) -> Vec<Block> {
    let mut sentences = vec![format!("Here `{}` is {}.", proof.heap, as_a_sum(here))];
    if proof.is_opening {
        sentences.push(
            "Any amount but the whole heap may be taken, so such a start is lost just if the heap is a single part."
                .to_owned(),
        );
    }
    let mut before = here;
    for (played, amount, after) in &proof.line {
        let (made, left) = (spell(&played.made), as_a_sum(after));
        sentences.push(match before.last() {
            Some(smallest) if smallest != amount => {
                format!("The smallest part, {smallest}, may not be taken. Say that `{made}` leaves {left}.")
            }
            _ => format!("The move `{made}` takes the smallest part, and leaves {left}."),
        });
        before = after;
    }
    let mut blocks = vec![heading("This position"), paragraph(sentences.join(" "))];
    let weights: Vec<&BigUint> = proof.weights.iter().rev().filter(|&weight| Some(weight) <= here.first()).collect();
    if (1..=MOST_COLUMNS).contains(&weights.len()) {
        let row = |name: String, parts: &[BigUint]| {
            let digits = weights.iter().map(|weight| u8::from(parts.contains(weight)).to_string());
            [name, parts.iter().sum::<BigUint>().to_string()].into_iter().chain(digits).collect()
        };
        let mut rows = vec![
            [String::new(), proof.heap.clone()].into_iter().chain(weights.iter().map(ToString::to_string)).collect(),
        ];
        rows.push(row("now".to_owned(), here));
        rows.extend(proof.line.iter().map(|(played, _, after)| row(format!("after {}", spell(&played.made)), after)));
        blocks.push(Block::Table(rows));
    }
    blocks
}
