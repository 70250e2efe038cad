//! The quantities from which formulas are built, with their values at the samples.

use winward_lang::numbers;
use winward_structure::symbolic::Family;

use crate::samples::{Oracle, Sample};

const MOST_NUMBERS: usize = 10;

#[derive(Clone)]
pub(super) struct Feature {
    pub(super) text: String,
    pub(super) values: Vec<i64>,
}

#[derive(Default)]
pub(super) struct Features {
    /// Numbers, to compare with constants and with each other.
    pub(super) plain: Vec<Feature>,
    /// Remainders, and the like: numbers with few values.
    pub(super) residues: Vec<Feature>,
    /// Conditions, as 0 and 1.
    pub(super) tests: Vec<Feature>,
    /// Whether the positions are finitely many, so that a plain number may be listed value by value.
    pub(super) is_finite: bool,
}

/// A quantity of some columns, from each sample's values of them.
fn derived(text: String, columns: &[&Feature], of: impl Fn(&[i64]) -> i64) -> Feature {
    let mut row = Vec::new();
    let value = |at: usize| {
        row.clear();
        row.extend(columns.iter().map(|column| column.values[at]));
        of(&row)
    };
    Feature { text, values: (0..columns[0].values.len()).map(value).collect() }
}

fn modulo(feature: &Feature, modulus: i64) -> Feature {
    let is_compound = feature.text.contains(' ') && !feature.text.ends_with(')');
    let text =
        if is_compound { format!("({}) % {modulus}", feature.text) } else { format!("{} % {modulus}", feature.text) };
    derived(text, &[feature], |row| row[0].rem_euclid(modulus))
}

fn weighted(columns: &[&Feature], weights: &[i64]) -> Feature {
    let terms = columns.iter().zip(weights).filter(|(_, weight)| **weight != 0);
    let text: Vec<_> = terms
        .map(|(column, &weight)| if weight == 1 { column.text.clone() } else { format!("{weight} * {}", column.text) })
        .collect();
    derived(text.join(" + "), columns, |row| row.iter().zip(weights).map(|(value, weight)| value * weight).sum())
}

impl Features {
    /// Nothing if too many numbers vary, or one is too large to compute with.
    pub(super) fn new(oracle: &Oracle<'_>, family: &Family, samples: &[Sample]) -> Option<Self> {
        let instance = oracle.instance;
        let free = oracle.free(family);
        let mut features =
            Self { is_finite: free.iter().all(|&at| oracle.coordinates.bounds[at].is_some()), ..Self::default() };
        let mut numbers = Vec::<Feature>::new();
        let mut lists = Vec::new();
        let mut scalars = Vec::new();
        for (index, state) in instance
            .rules()
            .states
            .iter()
            .enumerate()
            .filter(|(index, _)| family.free[*index] && free.len() <= MOST_NUMBERS)
        {
            let leaves: Vec<Vec<i64>> = samples.iter().map(|sample| sample.position.state[index].leaves()).collect();
            let first = numbers.len();
            let columns = instance.start().state[index].leaf_names(&state.name).into_iter().enumerate();
            let columns =
                columns.map(|(at, text)| Feature { text, values: leaves.iter().map(|row| row[at]).collect() });
            if state.ty.boolean { &mut features.tests } else { &mut numbers }.extend(columns);
            match state.ty.depth {
                0 => scalars.extend(first..numbers.len()),
                1 if numbers.len() > first + 1 => {
                    lists.push((state.name.clone(), Vec::from_iter(first..numbers.len())))
                }
                _ => {}
            }
        }
        if free.len() > MOST_NUMBERS
            || numbers.iter().flat_map(|column| &column.values).any(|value| value.abs() > 1 << 40)
        {
            return None;
        }
        if family.movers.len() > 1 {
            let text = format!("mover == {}", instance.rules().players.as_ref().map_or("first", |names| &names[0]));
            features.tests.push(Feature {
                text,
                values: samples.iter().map(|sample| 1 - sample.position.mover as i64).collect(),
            });
        }
        let all: Vec<&Feature> = numbers.iter().collect();
        if scalars.len() > 1 {
            lists.push((
                format!("[{}]", scalars.iter().map(|&at| &*all[at].text).collect::<Vec<_>>().join(", ")),
                scalars,
            ));
        }
        all.iter().for_each(|number| features.add_single(number, all.len()));
        lists.iter().for_each(|(name, members)| {
            features.add_list(name, &members.iter().map(|&at| all[at]).collect::<Vec<_>>())
        });
        for (at, a) in all.iter().enumerate().filter(|_| all.len() <= 4) {
            all[at + 1..].iter().for_each(|b| features.add_pair(a, b, all.len() == 2));
        }
        features.add_sums(&all);
        Some(features)
    }

    fn add_single(&mut self, number: &Feature, among: usize) {
        let name = &number.text;
        let of = |text: String, of: fn(i64) -> i64| derived(text, &[number], |row| of(row[0]));
        self.plain.push(number.clone());
        self.residues.extend((2..=[40, 16, 12, 8][among.min(4) - 1]).map(|modulus| modulo(number, modulus)));
        if among > 3 {
            return;
        }
        let zeros = of(format!("trailing_zeros({name})"), numbers::trailing_zeros);
        let ones = of(format!("bit_count({name})"), numbers::bit_count);
        self.residues.extend([2, 3].into_iter().flat_map(|modulus| [modulo(&zeros, modulus), modulo(&ones, modulus)]));
        self.tests.push(of(format!("is_fibonacci({name})"), |n| numbers::is_fibonacci(n).into()));
        for base in [2, 3, 10] {
            self.tests.push(derived(format!("is_power({name}, {base})"), &[number], |row| {
                numbers::is_power(row[0], base).into()
            }));
        }
        self.tests.push(of(format!("is_power({name} + 1, 2)"), |n| numbers::is_power(n + 1, 2).into()));
        self.plain.extend([
            of(format!("{name} // 2"), |n| n.div_euclid(2)),
            of(format!("({name} + 1) // 2"), |n| (n + 1).div_euclid(2)),
        ]);
    }

    fn add_list(&mut self, list: &str, columns: &[&Feature]) {
        let arguments = list.strip_prefix('[').and_then(|inner| inner.strip_suffix(']')).unwrap_or(list);
        let most = |row: &[i64]| row.iter().copied().fold(i64::MIN, i64::max);
        let least = |row: &[i64]| row.iter().copied().fold(i64::MAX, i64::min);
        let sum = derived(
            if arguments == list { format!("sum({list})") } else { arguments.replace(",", " +") },
            columns,
            |row| row.iter().sum(),
        );
        let max = derived(format!("max({arguments})"), columns, most);
        let min = derived(format!("min({arguments})"), columns, least);
        self.residues.extend((2..=8).flat_map(|modulus| [&sum, &max, &min].map(|feature| modulo(feature, modulus))));
        self.plain.push(derived(
            format!("2 * {} - ({})", max.text, sum.text).replace(&format!("(sum({list}))"), &sum.text),
            &[&max, &sum],
            |row| 2 * row[0] - row[1],
        ));
        self.plain.extend([
            derived(format!("{} - {}", max.text, min.text), &[&max, &min], |row| row[0] - row[1]),
            sum,
            max,
            min,
        ]);
        let xor = |text: String, each: &dyn Fn(i64) -> i64| {
            derived(text, columns, |row| row.iter().fold(0, |sum, &value| sum ^ each(value)))
        };
        self.plain.push(xor(format!("xor({arguments})"), &|value| value));
        self.plain.push(xor(format!("xor(each // 2 for each in {list})"), &|value| value.div_euclid(2)));
        self.plain.push(xor(format!("xor((each + 1) // 2 for each in {list})"), &|value| (value + 1).div_euclid(2)));
        self.residues.extend((2..=10).map(|modulus| {
            xor(format!("xor(each % {modulus} for each in {list})"), &|value| value.rem_euclid(modulus))
        }));
        self.residues.push(derived(format!("count(each % 2 == 1 for each in {list})"), columns, |row| {
            row.iter().map(|value| value & 1).sum()
        }));
        for modulus in 3..=columns.len().min(6) as i64 {
            let is_balanced = |row: &[i64]| {
                numbers::bit_columns(row).is_ok_and(|columns| columns.iter().all(|ones| ones % modulus == 0)).into()
            };
            self.tests.push(derived(
                format!("all(ones % {modulus} == 0 for ones in bit_columns({list}))"),
                columns,
                is_balanced,
            ));
        }
    }

    fn add_pair(&mut self, a: &Feature, b: &Feature, is_all: bool) {
        let x = &a.text;
        let y = &b.text;
        let of = |text: String, of: &dyn Fn(i64, i64) -> i64| derived(text, &[a, b], |row| of(row[0], row[1]));
        let difference = of(format!("{x} - {y}"), &|a, b| a - b);
        self.residues.extend((3..=8).map(|modulus| modulo(&difference, modulus)));
        self.plain.extend([difference, of(format!("abs({x} - {y})"), &|a, b| (a - b).abs())]);
        if !is_all {
            return;
        }
        self.plain
            .push(of(format!("floor_phi(abs({x} - {y}))"), &|a, b| numbers::floor_phi((a - b).abs()).unwrap_or(0)));
        self.plain
            .extend([of(format!("{x} - 2 * {y}"), &|a, b| a - 2 * b), of(format!("{y} - 2 * {x}"), &|a, b| b - 2 * a)]);
        for (whole, bound) in [(a, b), (b, a)] {
            let n = &whole.text;
            let most = &bound.text;
            let lowest_part =
                |n: i64| numbers::zeckendorf(n).ok().and_then(|parts| parts.first().copied()).unwrap_or(i64::MAX);
            self.tests.push(derived(
                format!("all({most} < part for part in zeckendorf({n}))"),
                &[whole, bound],
                |row| (row[1] < lowest_part(row[0])).into(),
            ));
            self.tests.push(derived(format!("({n} == 0 or {most} < {n} & -{n})"), &[whole, bound], |row| {
                (row[0] == 0 || row[1] < row[0] & -row[0]).into()
            }));
        }
    }

    /// Remainders of weighted sums: with any small weights for a few numbers, and of each subset for more.
    fn add_sums(&mut self, columns: &[&Feature]) {
        for modulus in 2..=[0, 0, 8i64, 5, 4, 3, 3].get(columns.len()).copied().unwrap_or(0) {
            let radix = if columns.len() > 3 { 2 } else { modulus };
            for code in 0..radix.pow(columns.len() as u32) {
                let weights: Vec<i64> = (0..columns.len()).map(|at| code / radix.pow(at as u32) % radix).collect();
                if weights.iter().filter(|&&weight| weight != 0).count() > 1 && weights.contains(&1) {
                    self.residues.push(modulo(&weighted(columns, &weights), modulus));
                }
            }
        }
    }
}
