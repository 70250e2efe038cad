//! All small terms over the numbers that vary, by size.
//!
//! A term is a leaf, or an operator on smaller terms. Terms are worked out at a few samples only, the *probes*, and of
//! those that agree there only the first is kept and built on. That keeps thousands of terms to a few milliseconds. One
//! that looks useful is then worked out at all samples.

use rustc_hash::FxHashSet;
use winward_automata::Numeration;
use winward_lang::numbers;

use super::feature::{Binding, Feature};
use super::varying::Varying;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Unary {
    Next,
    Previous,
    Half,
    Double,
    FloorPhi,
    /// The weight of the lowest binary digit, or 0.
    LowestBit,
    /// The same in Zeckendorf's numeration. It is an error at 0.
    LowestPart,
}

#[derive(Clone, Copy, PartialEq)]
enum Binary {
    Add,
    Subtract,
    Distance,
    Xor,
    Min,
    Max,
}

/// Each with what it adds to a term's size. Among terms of one size, those from an earlier operator come first.
const UNARY: [(Unary, usize); 7] = [
    (Unary::FloorPhi, 2),
    (Unary::LowestBit, 2),
    (Unary::LowestPart, 2),
    (Unary::Half, 2),
    (Unary::Double, 2),
    (Unary::Next, 1),
    (Unary::Previous, 1),
];
const BINARY: [Binary; 6] = [Binary::Subtract, Binary::Add, Binary::Distance, Binary::Min, Binary::Max, Binary::Xor];

impl Unary {
    /// With 0 where it is an error.
    pub(super) fn on(self, term: &Feature) -> Feature {
        match self {
            Self::Next => term.shifted(1),
            Self::Previous => term.shifted(-1),
            Self::Half => term.divided(2),
            Self::Double => term.times(2),
            Self::FloorPhi => term.call("floor_phi", "", |n| numbers::floor_phi(n).unwrap_or(0)),
            Self::LowestBit => {
                term.map(format!("{0} & -{0}", term.operand(Binding::Whole)), Binding::Bits, |n| n & n.wrapping_neg())
            }
            Self::LowestPart => {
                let lowest = |n| numbers::zeckendorf(n).ok().and_then(|parts| parts.first().copied()).unwrap_or(0);
                term.map(format!("zeckendorf({})[0]", term.text), Binding::Whole, lowest)
            }
        }
    }

    fn numeration(self) -> Option<Numeration> {
        match self {
            Self::FloorPhi | Self::LowestPart => Some(Numeration::Zeckendorf),
            Self::LowestBit => Some(Numeration::Base(2)),
            Self::Next | Self::Previous | Self::Half | Self::Double => None,
        }
    }

    /// Functions of digits are taken of natural numbers alone.
    fn is_defined_on(self, term: &Feature) -> bool {
        self.numeration().is_none() || term.is_at_least(i64::from(self == Self::LowestPart))
    }
}

impl Binary {
    fn on(self, a: &Feature, b: &Feature) -> Feature {
        let call = |name: &str, function: fn(i64, i64) -> i64| {
            Feature::of_all(format!("{name}({}, {})", a.text, b.text), &[a, b], |pair| function(pair[0], pair[1]))
        };
        match self {
            Self::Add => a.plus(b),
            Self::Subtract => a.minus(b),
            Self::Distance => a.minus(b).call("abs", "", i64::wrapping_abs),
            Self::Xor => a.xor(b),
            Self::Min => call("min", i64::min),
            Self::Max => call("max", i64::max),
        }
    }
}

enum Origin {
    Leaf(usize),
    Unary(Unary, usize),
    Binary(Binary, usize, usize),
}

pub(crate) struct Entry {
    origin: Origin,
    pub(crate) size: usize,
    /// The numeration that automata need for it. No term mixes two.
    numeration: Option<Numeration>,
    /// The term at the probes.
    pub(crate) probed: Feature,
}

/// Terms that differ at the probes, the smallest first.
pub(crate) struct Grammar {
    leaves: Vec<Feature>,
    pub(crate) entries: Vec<Entry>,
    seen: FxHashSet<Vec<i64>>,
    most: usize,
}

impl Grammar {
    /// The first `most` terms of up to `largest` size. A number has the size 1.
    pub(crate) fn new(varying: &Varying, probes: &[usize], largest: usize, most: usize) -> Self {
        let leaves = varying.numbers.iter().cloned().chain(folds(varying)).collect();
        let mut grammar = Self { leaves, entries: Vec::new(), seen: FxHashSet::default(), most };
        for leaf in 0..grammar.leaves.len() {
            let size = if leaf < varying.numbers.len() { 1 } else { 2 };
            let numeration = grammar.leaves[leaf].text.starts_with("xor(").then_some(Numeration::Base(2));
            grammar.add(Entry {
                origin: Origin::Leaf(leaf),
                size,
                numeration,
                probed: grammar.leaves[leaf].at(probes),
            });
        }
        for size in 2..=largest {
            // Functions of small terms come before their many sums.
            grammar.add_unary(size, |operator| operator.numeration().is_some() && size > 3);
            grammar.add_binary(size);
            grammar.add_unary(size, |operator| operator.numeration().is_none() || size <= 3);
        }
        grammar
    }

    fn add(&mut self, entry: Entry) {
        let is_constant = entry.probed.values.windows(2).all(|pair| pair[0] == pair[1]);
        let is_wanted = matches!(entry.origin, Origin::Leaf(_)) || !is_constant && self.entries.len() < self.most;
        if is_wanted && self.seen.insert(entry.probed.values.clone()) {
            self.entries.push(entry);
        }
    }

    fn of_size(&self, size: usize) -> Vec<usize> {
        (0..self.entries.len()).filter(|&index| self.entries[index].size == size).collect()
    }

    fn add_unary(&mut self, size: usize, is_due: impl Fn(Unary) -> bool) {
        for (operator, own_size) in UNARY.into_iter().filter(|&(operator, own)| own < size && is_due(operator)) {
            for inner in self.of_size(size - own_size) {
                let Entry { numeration, probed, .. } = &self.entries[inner];
                if self.entries.len() < self.most
                    && operator.is_defined_on(probed)
                    && let Some(numeration) = common(*numeration, operator.numeration())
                {
                    self.add(Entry {
                        origin: Origin::Unary(operator, inner),
                        size,
                        numeration,
                        probed: operator.on(probed),
                    });
                }
            }
        }
    }

    fn add_binary(&mut self, size: usize) {
        for operator in BINARY {
            for left_size in 1..size - 1 {
                let rights = self.of_size(size - 1 - left_size);
                for left in self.of_size(left_size) {
                    let is_new =
                        |&&right: &&usize| if operator == Binary::Subtract { left != right } else { left < right };
                    rights.iter().filter(is_new).for_each(|&right| self.add_pair(operator, left, right, size));
                }
            }
        }
    }

    fn add_pair(&mut self, operator: Binary, left: usize, right: usize, size: usize) {
        let (a, b) = (&self.entries[left], &self.entries[right]);
        let own = (operator == Binary::Xor).then_some(Numeration::Base(2));
        if self.entries.len() < self.most
            && (own.is_none() || a.probed.is_at_least(0) && b.probed.is_at_least(0))
            && let Some(numeration) = common(a.numeration, b.numeration).and_then(|both| common(both, own))
        {
            let probed = operator.on(&a.probed, &b.probed);
            self.add(Entry { origin: Origin::Binary(operator, left, right), size, numeration, probed });
        }
    }

    /// The term with this index at all samples, unless it is an error at one.
    pub(crate) fn feature(&self, index: usize) -> Option<Feature> {
        match self.entries[index].origin {
            Origin::Leaf(leaf) => Some(self.leaves[leaf].clone()),
            Origin::Unary(operator, inner) => {
                self.feature(inner).filter(|inner| operator.is_defined_on(inner)).map(|inner| operator.on(&inner))
            }
            Origin::Binary(operator, left, right) => Some(operator.on(&self.feature(left)?, &self.feature(right)?)),
        }
    }

    pub(crate) fn features(&self) -> Vec<Feature> {
        (0..self.entries.len()).filter_map(|index| self.feature(index)).collect()
    }

    /// Whether automata need one numeration for one term and another for the other.
    pub(super) fn clash(&self, a: usize, b: usize) -> bool {
        common(self.entries[a].numeration, self.entries[b].numeration).is_none()
    }
}

/// What a term needs if its parts need these, unless they clash.
fn common(a: Option<Numeration>, b: Option<Numeration>) -> Option<Option<Numeration>> {
    (a.is_none() || b.is_none() || a == b).then_some(a.or(b))
}

/// The sum, the greatest and the least of each group.
pub(super) fn linear_folds(varying: &Varying) -> Vec<Feature> {
    let mut folds = Vec::new();
    for group in &varying.groups {
        let (members, arguments) = (varying.members(group), varying.arguments(group));
        let sum = Feature::weighted_sum(&members, &vec![1; members.len()]);
        folds.push(if group.name.is_some() { Feature::whole(format!("sum({arguments})"), sum.values) } else { sum });
        folds.push(Feature::of_all(format!("max({arguments})"), &members, |row| {
            row.iter().copied().fold(i64::MIN, i64::max)
        }));
        folds.push(Feature::of_all(format!("min({arguments})"), &members, |row| {
            row.iter().copied().fold(i64::MAX, i64::min)
        }));
    }
    folds
}

/// Those, and the exclusive or.
fn folds(varying: &Varying) -> Vec<Feature> {
    let xors = varying.groups.iter().map(|group| {
        let text = format!("xor({})", varying.arguments(group));
        Feature::of_all(text, &varying.members(group), |row| row.iter().fold(0, |xor, value| xor ^ value))
    });
    linear_folds(varying).into_iter().chain(xors).collect()
}

/// Up to `most` of `rows`, evenly spaced, with the last among them.
pub(crate) fn spread(rows: &[usize], most: usize) -> Vec<usize> {
    let count = rows.len().min(most);
    (1..=count).map(|step| rows[step * rows.len() / count - 1]).collect()
}
