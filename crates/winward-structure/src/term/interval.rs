//! Bounds on the numbers of a term, which follow from the domains and from the lists that parameters come from.

use winward_lang::tree::{Builtin, Operator};
use winward_lang::{Domain, Value};

use super::{Constant, Op, Term};

/// The longest constant list whose numbers are looked at.
const LONGEST_SCANNED: u64 = 1 << 20;

/// A least and a greatest value, where they are known. It is never empty.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Interval {
    pub(crate) least: Option<i64>,
    pub(crate) most: Option<i64>,
}

impl Interval {
    pub(crate) const UNBOUNDED: Self = Self { least: None, most: None };
    const NATURAL: Self = Self { least: Some(0), most: None };

    /// Bounds in the wrong order belong to something that has no value, for which any bounds are right.
    fn new(least: Option<i64>, most: Option<i64>) -> Self {
        Self { least, most: most.map(|most| least.map_or(most, |least| most.max(least))) }
    }

    pub(crate) fn between(least: i64, most: i64) -> Self {
        Self::new(Some(least), Some(most))
    }

    pub(crate) fn of_domain(domain: &Domain) -> Self {
        Self::new(domain.least(), domain.greatest())
    }

    pub(crate) fn is_at_least(self, number: i64) -> bool {
        self.least.is_some_and(|least| least >= number)
    }

    pub(crate) fn is_at_most(self, number: i64) -> bool {
        self.most.is_some_and(|most| most <= number)
    }

    /// Whether nothing in it exceeds anything in `other`.
    pub(super) fn precedes(self, other: Self) -> bool {
        other.least.is_some_and(|least| self.is_at_most(least))
    }

    pub(super) fn plus(self, other: Self) -> Self {
        let sum = |a: Option<i64>, b: Option<i64>| a?.checked_add(b?);
        Self { least: sum(self.least, other.least), most: sum(self.most, other.most) }
    }

    pub(super) fn times(self, factor: i64) -> Self {
        let [a, b] = [self.least, self.most].map(|end| end?.checked_mul(factor));
        if factor < 0 { Self { least: b, most: a } } else { Self { least: a, most: b } }
    }

    fn hull<'t>(terms: impl IntoIterator<Item = &'t Term>) -> Self {
        let join =
            |a: Self, b: Self| Self { least: a.least.min(b.least), most: a.most.zip(b.most).map(|(a, b)| a.max(b)) };
        terms
            .into_iter()
            .filter(|term| !term.is_empty_list())
            .map(Term::interval)
            .reduce(join)
            .unwrap_or(Self::UNBOUNDED)
    }

    fn of_value(value: &Value) -> Self {
        if let Some((first, last)) = value.as_list().and_then(|list| list.as_range()) {
            return Self::between(first, last);
        }
        if value.size() > LONGEST_SCANNED {
            return Self::UNBOUNDED;
        }
        let mut ends: Option<(i64, i64)> = None;
        value.each_leaf(&mut |number| {
            ends = Some(ends.map_or((number, number), |(least, most)| (least.min(number), most.max(number))));
        });
        ends.map_or(Self::UNBOUNDED, |(least, most)| Self::between(least, most))
    }

    pub(super) fn of(op: &Op, arguments: &[Term]) -> Self {
        let of = |index: usize| arguments[index].interval();
        let all = || arguments.iter().map(Term::interval);
        match op {
            Op::Constant(Constant(value)) => Self::of_value(value),
            Op::State(variable) => variable.interval,
            Op::Cell(_, interval) | Op::Parameter(_, interval) | Op::Bound(_, interval) => *interval,
            Op::Mover => Self::between(1, 2),
            Op::Unknown | Op::Loop(_) => Self::UNBOUNDED,
            Op::Linear { constant, factors } => {
                let addends = all().zip(factors).map(|(interval, &factor)| interval.times(factor));
                addends.fold(Self::between(*constant, *constant), Self::plus)
            }
            Op::Arithmetic(operator) => Self::of_arithmetic(*operator, of(0), of(1)),
            Op::Least => Self::new(Self::hull(arguments).least, all().filter_map(|interval| interval.most).min()),
            Op::Greatest => Self::new(all().filter_map(|interval| interval.least).max(), Self::hull(arguments).most),
            Op::Stuck | Op::IsZero | Op::AtMostZero | Op::Not | Op::All => Self::between(0, 1),
            Op::Contains(_) | Op::SameList(_) | Op::SameShape | Op::At(_) => Self::between(0, 1),
            Op::Order => Self::between(-1, 1),
            Op::If => Self::hull(&arguments[1..]),
            Op::List | Op::Concatenate => Self::hull(arguments),
            Op::Range => Self::new(of(0).least, of(1).most),
            Op::Repeat | Op::Slice | Op::Index => of(0),
            // The list comes first, and each write ends with its value.
            Op::Update(depth) => Self::hull(arguments.iter().step_by(depth + 2)),
            Op::Collect(_) => of(1),
            Op::Builtin(_) if op.is_condition() => Self::between(0, 1),
            Op::Builtin(builtin) => Self::of_builtin(*builtin, of(0)),
        }
    }

    fn of_arithmetic(operator: Operator, a: Self, b: Self) -> Self {
        let are_natural = a.is_at_least(0) && b.is_at_least(0);
        let product = |a: Option<i64>, b: Option<i64>| a?.checked_mul(b?);
        match (operator, b.least) {
            (Operator::Remainder, Some(1..)) => Self::new(Some(0), b.most.map(|most| most - 1)),
            (Operator::Divide, Some(divisor @ 1..)) if b.most == b.least => {
                let [least, most] = [a.least, a.most].map(|end| end.map(|end| end.div_euclid(divisor)));
                Self { least, most }
            }
            _ if !are_natural => Self::UNBOUNDED,
            (Operator::Multiply, _) => Self::new(product(a.least, b.least), product(a.most, b.most)),
            (Operator::Divide | Operator::Remainder | Operator::ShiftRight | Operator::BitAnd, _) => {
                Self::new(Some(0), a.most)
            }
            (Operator::Power | Operator::ShiftLeft, _) if a.is_at_least(1) => Self::new(Some(1), None),
            (Operator::Power | Operator::ShiftLeft | Operator::BitOr | Operator::BitXor, _) => Self::NATURAL,
            (Operator::Add | Operator::Subtract, _) => Self::UNBOUNDED,
        }
    }

    fn of_builtin(builtin: Builtin, first: Self) -> Self {
        use Builtin::*;
        match builtin {
            Abs | BitColumns | BitCount | Digits | Gcd | IndexOf | Len | TrailingZeros => Self::NATURAL,
            Isqrt => {
                let root = |end: i64| end.max(0).isqrt();
                Self::new(Some(first.least.map_or(0, root)), first.most.map(root))
            }
            Divisors | Factors | Zeckendorf => Self::new(Some(1), first.most),
            Flatten | Max | Min | Neighbours | Permutations | Product | Reversed | Sorted | Subsets | Unique
            | Without => first,
            Adjacency | CompleteGraph | CycleGraph | EdgesOf | GridGraph | PathGraph => Self::NATURAL,
            Sum | Xor | FloorPhi if first.is_at_least(0) => Self::NATURAL,
            _ => Self::UNBOUNDED,
        }
    }
}
