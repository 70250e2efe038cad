//! The form that the theorems for a range of a param have in common.

/// The words and numbers of a formula, with what lies between them.
fn pieces(formula: &str) -> Vec<&str> {
    let is_word = |symbol: char| symbol.is_alphanumeric() || symbol == '_';
    let mut pieces = Vec::new();
    let mut rest = formula;
    while let Some(first) = rest.chars().next() {
        let (piece, later) = rest.split_at(rest.find(|symbol| is_word(symbol) != is_word(first)).unwrap_or(rest.len()));
        pieces.push(piece);
        rest = later;
    }
    pieces
}

/// The formula in terms of the param called `name`, if `rows`, which has one for each of at least three values in a row,
/// are all the same but for numbers that are linear in it. That is a conjecture.
pub fn common_form(name: &str, rows: &[(i64, &str)]) -> Option<String> {
    let rows: Vec<(i128, Vec<&str>)> = rows.iter().map(|&(param, formula)| (param.into(), pieces(formula))).collect();
    let [(_, first), _, _, ..] = &rows[..] else { return None };
    if rows.iter().any(|(_, pieces)| pieces.len() != first.len()) {
        return None;
    }
    let piece = |at: usize| {
        if rows.iter().all(|(_, pieces)| pieces[at] == first[at]) {
            return Some(first[at].to_owned());
        }
        let points = rows.iter().map(|(param, pieces)| Some((*param, pieces[at].parse::<i64>().ok()?.into())));
        line_through(name, &points.collect::<Option<Vec<_>>>()?)
    };
    (0..first.len()).map(piece).collect()
}

/// The linear expression in `name` that passes through all of `points`, the first two of which are 1 apart.
fn line_through(name: &str, points: &[(i128, i128)]) -> Option<String> {
    let slope = points[1].1 - points[0].1;
    let offset = points[0].1 - slope * points[0].0;
    let scaled = if slope == 1 { name.to_owned() } else { format!("{slope} * {name}") };
    points.iter().all(|&(param, number)| number - slope * param == offset).then(|| match offset {
        0 if slope == 1 => scaled,
        0 => format!("({scaled})"),
        _ => format!("({scaled} {} {})", if offset < 0 { '-' } else { '+' }, offset.abs()),
    })
}
