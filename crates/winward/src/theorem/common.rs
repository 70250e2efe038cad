//! The form that the theorems for a range of a param have in common.

use super::Proof;
use crate::Value;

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

/// The formula in terms of the one param, if all are the same but for numbers that are linear in it.
pub(super) fn form(names: &[String], rows: &[(Vec<Value>, Proof)]) -> Option<String> {
    let ([name], 3..) = (names, rows.len()) else { return None };
    let rows: Vec<(i128, Vec<&str>)> = rows
        .iter()
        .map(|(at, proof)| Some((at[0].as_int()?.into(), pieces(proof.lose.as_ref().or(proof.grundy.as_ref())?))))
        .collect::<Option<_>>()?;
    let piece = |at: usize| {
        if rows.iter().all(|(_, pieces)| pieces[at] == rows[0].1[at]) {
            return Some(rows[0].1[at].to_owned());
        }
        let points: Vec<(i128, i128)> = rows
            .iter()
            .map(|(param, pieces)| Some((*param, pieces[at].parse::<i64>().ok()?.into())))
            .collect::<Option<_>>()?;
        let slope = points[1].1 - points[0].1;
        let offset = points[0].1 - slope * points[0].0;
        let scaled = if slope == 1 { name.clone() } else { format!("{slope} * {name}") };
        points.iter().all(|&(param, number)| number - slope * param == offset).then(|| match offset {
            0 if slope == 1 => scaled,
            0 => format!("({scaled})"),
            _ => format!("({scaled} {} {})", if offset < 0 { '-' } else { '+' }, offset.abs()),
        })
    };
    rows.iter().all(|(_, pieces)| pieces.len() == rows[0].1.len()).then(|| (0..rows[0].1.len()).map(piece).collect())?
}
