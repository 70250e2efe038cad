//! Telling moves apart as people write them: `take(3)`, `half`, `2: take(0, 1)`.

/// The single moves in `text`, which has spaces, commas or semicolons between them.
pub(crate) fn split(text: &str) -> Vec<String> {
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
pub(crate) fn part_number(spelt: &str) -> (Option<usize>, &str) {
    let numbered = spelt.split_once(':').and_then(|(number, rest)| Some((Some(number.trim().parse().ok()?), rest)));
    numbered.unwrap_or((None, spelt))
}

#[cfg(test)]
mod tests {
    #[test]
    fn moves_are_split_outside_brackets() {
        let moves = super::split(" take (1, 2),half;2:cut([0, (1)]) 3 : half\nx(1)y");
        assert_eq!(moves, ["take(1, 2)", "half", "2: cut([0, (1)])", "3: half", "x(1)", "y"]);
    }
}
