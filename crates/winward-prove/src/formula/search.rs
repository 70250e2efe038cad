//! Searches for a short condition: an atom, or a choice between atoms that a further one makes.

use std::collections::BTreeSet;

use rustc_hash::FxHashSet;
use winward_core::Budget;

use super::features::{Feature, Features};
use super::periodic::among_or_not;

/// A set of samples.
type Bits = Vec<u64>;

fn bits(len: usize, holds: impl Fn(usize) -> bool) -> Bits {
    (0..len.div_ceil(64))
        .map(|word| (word * 64..len.min(word * 64 + 64)).fold(0, |bits, at| bits | u64::from(holds(at)) << (at % 64)))
        .collect()
}

fn members(set: &Bits) -> impl Iterator<Item = usize> {
    let of_word = |(word, &bits): (usize, &u64)| {
        std::iter::successors(Some(bits), |rest| Some(rest & rest.wrapping_sub(1)))
            .take_while(|&rest| rest != 0)
            .map(move |rest| word * 64 + rest.trailing_zeros() as usize)
    };
    set.iter().enumerate().flat_map(of_word)
}

struct Atom {
    text: String,
    opposite: String,
    holds: Bits,
}

struct Search<'a> {
    features: &'a Features,
    /// Shortest first.
    atoms: Vec<Atom>,
    target: Bits,
    budget: &'a Budget,
}

pub(super) fn condition(features: &Features, target: &[bool], budget: &Budget) -> Option<String> {
    let search =
        Search { features, atoms: atoms(features, target.len()), target: bits(target.len(), |at| target[at]), budget };
    let all = bits(target.len(), |_| true);
    let single = search.single(&all).into_iter().chain(search.equation()).min_by_key(String::len);
    if single.as_ref().is_some_and(|text| text.len() < 24) {
        return single;
    }
    single.into_iter().chain(search.choice(&all, 500, &|side| search.single(side))).min_by_key(String::len).or_else(
        || {
            search.choice(&all, 16, &|side| {
                search.single(side).or_else(|| search.choice(side, 40, &|side| search.single(side)))
            })
        },
    )
}

fn atoms(features: &Features, len: usize) -> Vec<Atom> {
    let mut atoms = Vec::new();
    let mut compare = |left: &Feature, right: &str, value: &dyn Fn(usize) -> i64, ordered: bool| {
        let forms: [(&str, &str, fn(&i64, &i64) -> bool); 2] = [("==", "!=", i64::eq), ("<=", ">", i64::le)];
        for (symbol, opposite, holds) in &forms[..1 + usize::from(ordered)] {
            let [text, opposite] = [symbol, opposite].map(|symbol| format!("{} {symbol} {right}", left.text));
            atoms.push(Atom { text, opposite, holds: bits(len, |at| holds(&left.values[at], &value(at))) });
        }
    };
    for (index, feature) in features.plain.iter().enumerate() {
        let mut values: Vec<i64> = feature.values.iter().copied().collect::<BTreeSet<_>>().into_iter().collect();
        values.sort_by_key(|value| value.abs());
        values
            .iter()
            .take(if features.is_finite { 32 } else { 5 })
            .for_each(|&value| compare(feature, &value.to_string(), &|_| value, true));
        features.plain[index + 1..]
            .iter()
            .for_each(|other| compare(feature, &other.text, &|at| other.values[at], true));
    }
    for feature in &features.residues {
        let top = feature.values.iter().copied().max().unwrap_or(0);
        (0..=top)
            .take(if top < 4 { 4 } else { 1 })
            .for_each(|value| compare(feature, &value.to_string(), &|_| value, false));
    }
    for test in &features.tests {
        let opposite = if test.text.starts_with("mover ==") {
            test.text.replace("==", "!=")
        } else {
            format!("not {}", test.text)
        };
        atoms.push(Atom { text: test.text.clone(), opposite, holds: bits(len, |at| test.values[at] == 1) });
    }
    atoms.sort_by_key(|atom| atom.text.len());
    let mut seen = FxHashSet::from_iter([bits(len, |_| false), bits(len, |_| true)]);
    atoms.retain(|atom| seen.insert(atom.holds.clone()));
    atoms
}

impl Search<'_> {
    fn is_target(&self, at: usize) -> bool {
        self.target[at / 64] >> (at % 64) & 1 == 1
    }

    /// The shortest condition without connectives that is right on `within`.
    fn single(&self, within: &Bits) -> Option<String> {
        let agrees = |holds: &dyn Fn(usize) -> u64| {
            within.iter().enumerate().all(|(word, within)| (holds(word) ^ self.target[word]) & within == 0)
        };
        if let Some(constant) =
            [false, true].into_iter().find(|&constant| agrees(&|_| if constant { u64::MAX } else { 0 }))
        {
            return Some(constant.to_string());
        }
        let atom = self.atoms.iter().find_map(|atom| {
            if agrees(&|word| atom.holds[word]) {
                Some(&atom.text)
            } else {
                agrees(&|word| !atom.holds[word]).then_some(&atom.opposite)
            }
        });
        let listable =
            self.features.residues.iter().chain(self.features.plain.iter().filter(|_| self.features.is_finite));
        atom.cloned()
            .into_iter()
            .chain(listable.filter_map(|feature| self.listed(feature, within)))
            .min_by_key(String::len)
    }

    /// The values of `feature` at which the target holds, if they decide it.
    fn listed(&self, feature: &Feature, within: &Bits) -> Option<String> {
        let mut seen = [0u128; 2];
        let mut count = 0;
        for at in members(within) {
            seen[usize::from(self.is_target(at))] |= 1u128.checked_shl(u32::try_from(feature.values[at] + 32).ok()?)?;
            count += 1;
            if seen[0] & seen[1] != 0 {
                return None;
            }
        }
        let [others, own] =
            seen.map(|set| (0..128).filter(|bit| set >> bit & 1 == 1).map(|bit| bit - 32).collect::<Vec<i64>>());
        // With too few samples for each value, any list would fit.
        (self.features.is_finite || count >= 3 * (own.len() + others.len()))
            .then(|| among_or_not(&feature.text, &own, &others))
    }

    /// That two remainders are equal.
    fn equation(&self) -> Option<String> {
        let residues = &self.features.residues;
        let pairs =
            residues.iter().enumerate().flat_map(|(index, a)| residues[index + 1..].iter().map(move |b| (a, b)));
        let fits = |(a, b): &(&Feature, &Feature)| {
            a.values.iter().zip(&b.values).enumerate().all(|(at, (a, b))| (a == b) == self.is_target(at))
        };
        pairs.filter(fits).map(|(a, b)| format!("{} == {}", a.text, b.text)).min_by_key(String::len)
    }

    /// The shortest condition in which one of the first `tried` atoms chooses between two that `side` finds.
    fn choice(&self, within: &Bits, tried: usize, side: &dyn Fn(&Bits) -> Option<String>) -> Option<String> {
        let by = |atom: &Atom| {
            let [yes, no] = [0, u64::MAX].map(|flip| {
                within.iter().zip(&atom.holds).map(|(within, holds)| within & (holds ^ flip)).collect::<Bits>()
            });
            let yes = side(Some(&yes).filter(|yes| *yes != within)?)?;
            let no = side(Some(&no).filter(|no| *no != within)?)?;
            let bracketed = |text: &str, below: &[&str]| {
                if below.iter().any(|word| text.contains(word)) { format!("({text})") } else { text.to_owned() }
            };
            Some(match (&*yes, &*no) {
                ("true", "false") => atom.text.clone(),
                ("false", "true") => atom.opposite.clone(),
                ("true", other) => format!("{} or {}", atom.text, bracketed(other, &[" else "])),
                (other, "true") => format!("{} or {}", atom.opposite, bracketed(other, &[" else "])),
                ("false", other) => format!("{} and {}", atom.opposite, bracketed(other, &[" else ", " or "])),
                (other, "false") => format!("{} and {}", atom.text, bracketed(other, &[" else ", " or "])),
                _ => format!("{} if {} else {no}", bracketed(&yes, &[" else "]), atom.text),
            })
        };
        self.atoms.iter().take(tried).take_while(|_| self.budget.check().is_ok()).filter_map(by).min_by_key(String::len)
    }
}
