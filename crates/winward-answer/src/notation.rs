//! Reading moves as people write them: `take(3)`, `half`, `2: take(0, 1)`, `b2`.

use winward_core::Budget;
use winward_lang::{Diagnostic, Error, Written};
use winward_structure::symbolic::{Wide, WideMove, wide_value};

use crate::{Chosen, Move, Part, Position};

/// The single moves in `text`, which has spaces, commas or semicolons between them.
pub fn split_moves(text: &str) -> Vec<String> {
    let mut moves = Vec::<String>::new();
    let mut depth = 0usize;
    let mut is_apart = true;
    for symbol in text.chars() {
        if depth == 0 && (symbol.is_whitespace() || symbol == ',' || symbol == ';') {
            is_apart = true;
            continue;
        }
        match moves.last_mut() {
            Some(last) if last.ends_with(':') => last.extend([' ', symbol]),
            Some(last) if !is_apart || symbol == '(' || symbol == ':' => last.push(symbol),
            _ => moves.push(symbol.into()),
        }
        depth = if symbol == '(' { depth + 1 } else { depth.saturating_sub(usize::from(symbol == ')')) };
        is_apart = symbol == ')' && depth == 0;
    }
    moves
}

/// The part's number, if `spelt` has one, and the rest.
fn part_number(spelt: &str) -> (Option<usize>, &str) {
    let numbered = spelt.split_once(':').and_then(|(number, rest)| Some((Some(number.trim().parse().ok()?), rest)));
    numbered.unwrap_or((None, spelt))
}

/// The row and the column, from 0, of a square that is written as on a chessboard.
fn square(word: &str) -> Option<[u32; 2]> {
    let letter = word.bytes().next()?.to_ascii_lowercase();
    let row = word.get(1..)?.parse::<u32>().ok()?.checked_sub(1)?;
    letter.is_ascii_lowercase().then(|| [row, (letter - b'a').into()])
}

impl Part {
    fn read_move(&self, spelt: &str, budget: &Budget) -> Result<Chosen, Error> {
        match self.rules().read_move(spelt, budget) {
            Err(Error::Invalid(overflow)) if overflow.is_overflow() => {
                // Only the choices can overflow, so the name and the brackets are in order.
                let call = spelt.trim().strip_suffix(')').and_then(|call| call.split_once('('));
                let (name, choices) = call.unwrap_or_default();
                let choices = Written::parse(spelt, &format!("[{choices}]"), budget)?;
                let Some(Wide::List(choices)) = wide_value(self.game(), &choices, budget)? else {
                    return Err(overflow.into());
                };
                Ok(WideMove { rule: self.rules().read_move(name, budget)?.rule, choices: choices.to_vec() }.into())
            }
            plain => plain.map(Chosen::Plain),
        }
    }
}

impl Position {
    /// The move that `spelt` names, which need not be legal.
    pub fn read_move(&self, spelt: &str, budget: &Budget) -> Result<Move, Error> {
        let parts = self.parts();
        let (number, rest) = part_number(spelt);
        let number = number.or((parts.len() == 1).then_some(1)).filter(|number| (1..=parts.len()).contains(number));
        let Some(number) = number else {
            let diagnostic = Diagnostic::new(format!("`{spelt}` needs a part's number from 1 to {}", parts.len()));
            return Err(diagnostic.with_help(format!("write `1: {}`", rest.trim())).into());
        };
        Ok(self.move_in(number - 1, parts[number - 1].read_move(rest, budget)?))
    }

    /// The spelling of what a person typed. The move's name may be left out if only one has that many choices, and so
    /// may the brackets; a row and a column may be typed as on a chessboard, `b2` for `(1, 1)`.
    pub fn understand(&self, typed: &str) -> String {
        let typed = typed.trim();
        let (number, rest) = part_number(typed);
        let rules = self.parts()[number.unwrap_or(1).clamp(1, self.parts().len()) - 1].rules();
        let mut words: Vec<String> =
            rest.split([' ', ',']).filter(|word| !word.is_empty()).map(str::to_owned).collect();
        if rest.contains(['(', '[']) || words.is_empty() {
            return typed.to_owned();
        }
        let mut name = rules.moves.iter().any(|rule| rule.name == words[0]).then(|| words.remove(0));
        if let [word] = &words[..]
            && let Some(square) = square(word)
        {
            words = square.iter().map(u32::to_string).collect();
        }
        let is_value = |word: &String| word.parse::<num_bigint::BigInt>().is_ok() || word.parse::<bool>().is_ok();
        let fitting: Vec<_> = rules.moves.iter().filter(|rule| rule.choices.len() == words.len()).collect();
        if let (None, [only]) = (&name, &fitting[..])
            && words.iter().all(is_value)
        {
            name = Some(only.name.clone());
        }
        let Some(name) = name else { return typed.to_owned() };
        let prefix = number.map_or(String::new(), |number| format!("{number}: "));
        if words.is_empty() { prefix + &name } else { format!("{prefix}{name}({})", words.join(", ")) }
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn moves_are_split_outside_brackets() {
        let moves = super::split_moves(" take (1, 2),half;2:cut([0, (1)]) 3 : half\nx(1)y");
        assert_eq!(moves, ["take(1, 2)", "half", "2: cut([0, (1)])", "3: half", "x(1)", "y"]);
    }
}
