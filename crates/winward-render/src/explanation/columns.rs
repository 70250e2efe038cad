//! The proof by columns of binary digits: for Nim, and for its relatives in misère play, with moves on several heaps, or
//! with forbidden moves.

use num_bigint::BigUint;
use winward_answer::reasoning::digits::{Blocking, Columns};

use super::theorem::scope_sentence;
use super::{heading, paragraph, why_play_ends};
use crate::document::Block;
use crate::notation::spell;
use crate::words::{listed, one_of};

const HOW_TO_BALANCE: &str = "Take the highest column with an odd count, and a number that has a one there. Change that number's digit in \
    every odd column. Its highest changed digit goes from one to zero, so the number gets smaller, and every column is now even.";

pub(super) fn explain(proof: &Columns) -> Vec<Block> {
    let mut blocks = vec![heading("The claim")];
    blocks.extend(match &proof.blocking {
        Some(blocking) => with_blocking(proof, blocking),
        None if proof.is_misere => in_misere_play(proof),
        None => in_normal_play(proof),
    });
    if !proof.here.is_empty() {
        blocks.push(heading("This position"));
        blocks.extend(example(proof));
    }
    blocks
}

/// A row of digits for each name and value, and the count of the ones in each column.
pub(super) fn in_binary(names: &[String], values: &[BigUint], width: u64) -> Block {
    let places = || (0..width.max(1)).rev();
    let weights = places().map(|place| (BigUint::from(1u8) << place).to_string());
    let mut rows = vec![[String::new(), "is".to_owned()].into_iter().chain(weights).collect()];
    for (name, value) in names.iter().zip(values) {
        let digits = places().map(|place| u8::from(value.bit(place)).to_string());
        rows.push([name.clone(), value.to_string()].into_iter().chain(digits).collect());
    }
    let counts = places().map(|place| values.iter().filter(|value| value.bit(place)).count().to_string());
    rows.push(["ones".to_owned(), String::new()].into_iter().chain(counts).collect());
    Block::Table(rows)
}

/// The values in words, and as a list in the rules language.
fn subject(proof: &Columns) -> (String, String) {
    match &proof.list {
        Some(list) => (format!("the numbers in `{list}`"), list.clone()),
        None => {
            let each: Vec<String> = proof.values.iter().map(|value| format!("`{value}`")).collect();
            (format!("the numbers {}", listed(&each)), format!("[{}]", proof.values.join(", ")))
        }
    }
}

fn balanced(numbers: &str, modulus: usize) -> String {
    let count = if modulus == 2 { "even".to_owned() } else { format!("a multiple of {modulus}") };
    format!(
        "Write {numbers} in binary, one below the other, and count the ones in each column. Call the position balanced if every \
         count is {count}."
    )
}

fn in_normal_play(proof: &Columns) -> Vec<Block> {
    let ((numbers, list), most) = (subject(proof), proof.most_changed);
    let modulus = most + 1;
    let some = if most == 2 { "1 or 2".to_owned() } else { format!("from 1 to {most}") };
    let formula = match most {
        1 => format!("xor({list}) == 0"),
        _ => format!("all(ones % {modulus} == 0 for ones in bit_columns({list}))"),
    };
    let rules = match (most, proof.only_lowers) {
        (1, true) => {
            "A move lowers just one of these numbers, and any one can be lowered to any smaller number.".to_owned()
        }
        (1, false) => {
            "A move changes just one of these numbers, up or down, and any one can be lowered to any smaller number."
                .to_owned()
        }
        _ => format!("A move lowers {some} of these numbers, and any so many can be lowered to any smaller numbers."),
    };
    let (unbalancing, balancing) = match most {
        1 => (
            "Just one number changes, and so does some digit of it. The count in that column changes by one, and is now odd.".to_owned(),
            format!("{HOW_TO_BALANCE} The rules allow that move."),
        ),
        _ => (
            format!(
                "Look at the highest column in which the move changes a digit. The numbers only get smaller, so each change there \
                 is from one to zero. There are {some} of them, so that count is no longer a multiple of {modulus}."
            ),
            format!(
                "Go through the columns from the highest, and choose numbers to lower. Once a number has lost a one, it is smaller \
                 whatever its later digits are, so those can be set at will. In each column, count the ones of the numbers that are \
                 not chosen, and let x be the remainder of that count on division by {modulus}. If x is 0, give every chosen number \
                 a zero. If at least {modulus} - x numbers are chosen, give that many a one and the rest a zero. Otherwise give them \
                 all a zero, choose x more numbers that have a one here, and make it a zero. Fewer than {modulus} - x were chosen \
                 before, so at most {most} are now, and the rules allow the move."
            ),
        ),
    };
    vec![
        paragraph(format!(
            "{} The player to move loses exactly when the position is balanced. As a formula, that is `{formula}`. {}",
            balanced(&numbers, modulus),
            scope_sentence(&proof.scope)
        )),
        paragraph(format!("The proof needs only this of the rules. {rules} A player who has no move loses.")),
        heading("From a balanced position, every move unbalances it"),
        paragraph(unbalancing),
        heading("From any other position, some move balances it"),
        paragraph(balancing),
        heading("Play ends"),
        paragraph(format!(
            "{} A player who leaves a balanced position gets an unbalanced one back, and can balance it again. So she always \
             has a move, and it is her opponent who is left without one.",
            why_play_ends(&proof.ranking)
        )),
    ]
}

fn in_misere_play(proof: &Columns) -> Vec<Block> {
    let (numbers, list) = subject(proof);
    vec![
        paragraph(format!(
            "{} Call a number large if it is at least 2. The player to move loses in just two cases: some number is large and the \
             position is balanced; or none is large, and an odd count of them are 1. As a formula, that is \
             `xor({list}) == (0 if max({list}) > 1 else 1)`. {}",
            balanced(&numbers, 2),
            scope_sentence(&proof.scope)
        )),
        paragraph(
            "The proof needs only this of the rules. A move lowers just one of these numbers, and any one can be lowered to any \
             smaller number. A player who has no move wins. Note that a position with just one large number is never balanced, \
             since that number is alone in its highest column.",
        ),
        heading("From a lost position, every move leads to a won one"),
        Block::List(vec![
            "If no number is large, a move turns a 1 into 0, so an odd count of ones becomes even.".to_owned(),
            "If some number is large and the position is balanced, then at least two are large, and one still is after the move. \
             Just one number changes, so some column's count changes by one, and the position is no longer balanced."
                .to_owned(),
        ]),
        heading("From a won position, some move leads to a lost one"),
        Block::List(vec![
            "If no number is large, the count of ones is even. If it is 0, the player to move has won already. Otherwise she takes a 1.".to_owned(),
            "If just one number is large, she lowers it to 0 or to 1, whichever leaves an odd count of ones.".to_owned(),
            format!("If two or more are large, she balances the position, and a large number remains. {HOW_TO_BALANCE}"),
        ]),
        heading("Play ends"),
        paragraph(format!(
            "{} It ends when every number is 0, which the claim rightly calls won. A player who leaves a lost position always \
             gets a won one back, so it is she who is to move at the end.",
            why_play_ends(&proof.ranking)
        )),
    ]
}

fn with_blocking(proof: &Columns, Blocking { phase, rule, divisor, forbidding }: &Blocking) -> Vec<Block> {
    let (_, list) = subject(proof);
    let most = divisor - 1;
    let sizes: Vec<String> = (0..*divisor)
        .map(|more| if more == 0 { format!("{divisor}v") } else { format!("{divisor}v + {more}") })
        .collect();
    vec![
        paragraph(format!(
            "The game goes in rounds, each of which begins where `{phase}`. First one player, the blocker, plays `{rule}`. Then \
             the other, the taker, lowers one number in `{list}`, and becomes the blocker of the next round. A taker who has no \
             move loses."
        )),
        paragraph(format!(
            "Divide each number in `{list}` by {divisor}, round down, and call the result its value. {} At the beginning of a round, \
             the blocker wins exactly when the position is balanced. As a formula, the blocker loses just if \
             `xor({}) != 0`. {}",
            balanced("the values", 2),
            proof.values.join(", "),
            scope_sentence(&proof.scope)
        )),
        heading("From a balanced position, the blocker makes the taker unbalance it"),
        paragraph(format!(
            "The blocker plays `{rule}({forbidding})`. That forbids each move which would leave all the values as they are. So \
             the taker, if he can move at all, changes just one value. Some digit of it changes, and the count in that column \
             becomes odd."
        )),
        heading("From any other position, the taker can balance it"),
        paragraph(format!(
            "{} Let v be the value that this gives. The taker gets it by lowering that number in `{list}` to {}. Whatever \
             the blocker has played, it forbids at most {most} of the sizes below a number, so one of these is allowed.",
            HOW_TO_BALANCE.replace("number", "value"),
            one_of(&sizes)
        )),
        heading("Play ends"),
        paragraph(format!(
            "Every round lowers `sum({list})`, so play cannot go on for ever. A player who balances the position blocks next, gets \
             an unbalanced one back as the taker, and can balance it again. So she always has a move, and wins."
        )),
    ]
}

/// What kind of position `values` are.
fn verdict(proof: &Columns, values: &[BigUint]) -> &'static str {
    let width = values.iter().map(BigUint::bits).max().unwrap_or(0);
    let count = |place| values.iter().filter(|value| value.bit(place)).count();
    match (0..width).all(|place| count(place) % (proof.most_changed + 1) == 0) {
        true if proof.is_misere && width <= 1 => "has no large number and an even count of ones",
        false if proof.is_misere && width <= 1 => "has no large number and an odd count of ones",
        true => "is balanced",
        false => "is not balanced",
    }
}

fn example(proof: &Columns) -> Vec<Block> {
    let all_values = proof.here.iter().chain(proof.line.iter().flat_map(|(_, values)| values));
    let width = all_values.map(BigUint::bits).max().unwrap_or(0);
    let mut blocks = vec![
        paragraph(format!("This position {}.", verdict(proof, &proof.here))),
        in_binary(&proof.values, &proof.here, width),
    ];
    let mut so_far = Vec::new();
    for (index, (played, values)) in proof.line.iter().enumerate() {
        so_far.push(format!("`{}`", spell(&played.made)));
        // A move that only forbids changes no digit.
        if index == 0 && proof.blocking.is_some() {
            continue;
        }
        let moves = std::mem::take(&mut so_far).join(" and ");
        let beginning = match (proof.line.len(), blocks.len()) {
            (1, _) => format!("After {moves}"),
            (_, 2) => format!("After {moves}, for example,"),
            _ => format!("After the answer {moves}"),
        };
        blocks.push(paragraph(format!("{beginning} it {}.", verdict(proof, values))));
        blocks.push(in_binary(&proof.values, values, width));
    }
    blocks
}
