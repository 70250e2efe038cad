//! Short sums of named numbers: writing one, and finding one that fits a table.

/// A name in the rules language, with its value in each row of a table.
pub(crate) type Column = (String, Vec<i64>);

const MOST_TERMS: usize = 3;
const FACTORS: [i64; 6] = [1, -1, 2, -2, 3, -3];

/// The sum of `constant` and each name times its factor. What is added comes before what is taken away.
pub(crate) fn written<'a>(terms: impl IntoIterator<Item = (i64, &'a str)>, constant: i64) -> String {
    let mut terms: Vec<(i64, &str)> = terms.into_iter().chain([(constant, "")]).filter(|term| term.0 != 0).collect();
    terms.sort_by_key(|(factor, _)| *factor < 0);
    let mut text = String::new();
    for (factor, name) in terms {
        text += match (text.is_empty(), factor < 0) {
            (true, false) => "",
            (true, true) => "-",
            (false, false) => " + ",
            (false, true) => " - ",
        };
        text += &match (factor.unsigned_abs(), name) {
            (size, "") => size.to_string(),
            (1, _) => name.to_owned(),
            (size, _) => format!("{size} * {name}"),
        };
    }
    if text.is_empty() { "0".to_owned() } else { text }
}

/// The sum of fewest of `columns`, and then of the earliest, that equals `target` in every row. With a positive modulus for
/// each row, it need only leave the same remainder.
pub(crate) fn fit(columns: &[Column], target: &[i64], moduli: Option<&[i64]>) -> Option<String> {
    let varies = |(_, values): &&Column| values.iter().any(|value| *value != values[0]);
    let widest = (0..target.len()).max_by_key(|&row| moduli.map(|moduli| moduli[row]))?;
    let fitting = Fitting { widest, columns: columns.iter().filter(varies).collect(), target, moduli };
    (0..=MOST_TERMS).find_map(|count| fitting.completed(&mut Vec::new(), count))
}

struct Fitting<'a> {
    columns: Vec<&'a Column>,
    target: &'a [i64],
    moduli: Option<&'a [i64]>,
    /// The row with the largest modulus, which says the most about the constant.
    widest: usize,
}

impl Fitting<'_> {
    /// A sum that begins with `terms`, each a factor and the index of a column, and has `more` of later columns.
    fn completed(&self, terms: &mut Vec<(i64, usize)>, more: usize) -> Option<String> {
        if more == 0 {
            return self.with_a_constant(terms);
        }
        for factor in FACTORS {
            for column in terms.last().map_or(0, |last| last.1 + 1)..self.columns.len() {
                terms.push((factor, column));
                let found = self.completed(terms, more - 1);
                terms.pop();
                if found.is_some() {
                    return found;
                }
            }
        }
        None
    }

    fn with_a_constant(&self, terms: &[(i64, usize)]) -> Option<String> {
        let missing = |row: usize| {
            let less = |rest: i64, &(factor, column): &(i64, usize)| {
                rest.wrapping_sub(factor.wrapping_mul(self.columns[column].1[row]))
            };
            terms.iter().fold(self.target[row], less)
        };
        let fits = |constant: &i64| {
            let error = |row: usize| missing(row).wrapping_sub(*constant);
            (0..self.target.len())
                .rev()
                .all(|row| self.moduli.map_or(error(row), |moduli| error(row) % moduli[row]) == 0)
        };
        let constants = match self.moduli {
            Some(moduli) => {
                [0, moduli[self.widest]].map(|less| missing(self.widest).rem_euclid(moduli[self.widest]) - less)
            }
            None => [missing(self.widest); 2],
        };
        let named = terms.iter().map(|&(factor, column)| (factor, self.columns[column].0.as_str()));
        constants.into_iter().find(fits).map(|constant| written(named, constant))
    }
}
