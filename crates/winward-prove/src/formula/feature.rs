//! An expression in the rules language, with its value at each sample.

/// How tightly the outermost operator of an expression binds, from the tightest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Binding {
    /// A name, a number or a call.
    Whole,
    Product,
    Sum,
    Bits,
    /// A comparison, or anything looser.
    Loose,
}

/// Its text, read by the interpreter, must give its values; if it does not, a guess is merely lost. A condition has the
/// values 0 and 1.
#[derive(Clone)]
pub(crate) struct Feature {
    pub(crate) text: String,
    pub(crate) binding: Binding,
    pub(crate) values: Vec<i64>,
}

impl Feature {
    /// A name or a call.
    pub(crate) fn whole(text: String, values: Vec<i64>) -> Self {
        Self { text, binding: Binding::Whole, values }
    }

    pub(crate) fn constant(value: i64, len: usize) -> Self {
        Self::whole(value.to_string(), vec![value; len])
    }

    /// A call on `members`, which gets their values at one sample.
    pub(crate) fn of_all<T: Into<i64>>(text: String, members: &[&Self], function: impl Fn(&[i64]) -> T) -> Self {
        let mut row = Vec::new();
        let value_at = |sample: usize| {
            row.clear();
            row.extend(members.iter().map(|member| member.values[sample]));
            function(&row).into()
        };
        Self::whole(text, (0..members[0].values.len()).map(value_at).collect())
    }

    /// The sum of `members` with these weights, of which some must be positive and none negative.
    pub(crate) fn weighted_sum(members: &[&Self], weights: &[i64]) -> Self {
        let terms = members.iter().zip(weights).filter(|(_, weight)| **weight != 0);
        let terms = terms.map(|(member, &weight)| member.times(weight));
        terms.reduce(|sum, term| sum.plus(&term)).expect("some weight is positive")
    }

    /// The text, in brackets if it binds more loosely than `most`.
    pub(crate) fn operand(&self, most: Binding) -> String {
        if self.binding > most { format!("({})", self.text) } else { self.text.clone() }
    }

    /// A call with this as its first argument. `rest` is the text of any others.
    pub(crate) fn call<T: Into<i64>>(&self, name: &str, rest: &str, function: impl Fn(i64) -> T) -> Self {
        self.map(format!("{name}({}{rest})", self.text), Binding::Whole, function)
    }

    pub(crate) fn map<T: Into<i64>>(&self, text: String, binding: Binding, function: impl Fn(i64) -> T) -> Self {
        Self { text, binding, values: self.values.iter().map(|&value| function(value).into()).collect() }
    }

    /// `self symbol other`, for an operator that groups to the left.
    fn joined(&self, symbol: &str, binding: Binding, other: &Self, function: impl Fn(i64, i64) -> i64) -> Self {
        // Readers do not know how tightly operators on bits bind, so a sum beside one gets brackets too.
        let (left, right) = match binding {
            Binding::Bits if self.binding == Binding::Bits && !self.text.contains('&') => (binding, Binding::Product),
            Binding::Bits => (Binding::Product, Binding::Product),
            Binding::Sum => (binding, Binding::Product),
            _ => (binding, Binding::Whole),
        };
        let values = self.values.iter().zip(&other.values).map(|(&a, &b)| function(a, b)).collect();
        Self { text: format!("{} {symbol} {}", self.operand(left), other.operand(right)), binding, values }
    }

    pub(crate) fn plus(&self, other: &Self) -> Self {
        self.joined("+", Binding::Sum, other, i64::wrapping_add)
    }

    pub(crate) fn minus(&self, other: &Self) -> Self {
        self.joined("-", Binding::Sum, other, i64::wrapping_sub)
    }

    pub(crate) fn xor(&self, other: &Self) -> Self {
        self.joined("^", Binding::Bits, other, |a, b| a ^ b)
    }

    /// The remainder by a `divisor` that is positive at every sample.
    pub(crate) fn remainder(&self, divisor: &Self) -> Self {
        self.joined("%", Binding::Product, divisor, i64::rem_euclid)
    }

    /// Likewise the quotient.
    pub(crate) fn quotient(&self, divisor: &Self) -> Self {
        self.joined("//", Binding::Product, divisor, i64::div_euclid)
    }

    pub(crate) fn modulo(&self, modulus: i64) -> Self {
        self.remainder(&self.beside(modulus))
    }

    pub(crate) fn divided(&self, divisor: i64) -> Self {
        self.quotient(&self.beside(divisor))
    }

    pub(crate) fn times(&self, factor: i64) -> Self {
        if factor == 1 {
            self.clone()
        } else {
            self.beside(factor).joined("*", Binding::Product, self, i64::wrapping_mul)
        }
    }

    pub(crate) fn shifted(&self, offset: i64) -> Self {
        match offset {
            0 => self.clone(),
            1.. => self.plus(&self.beside(offset)),
            _ => self.minus(&self.beside(-offset)),
        }
    }

    /// A constant at the same samples.
    fn beside(&self, value: i64) -> Self {
        Self::constant(value, self.values.len())
    }

    /// The same at these samples only.
    pub(crate) fn at(&self, rows: &[usize]) -> Self {
        Self {
            text: self.text.clone(),
            binding: self.binding,
            values: rows.iter().map(|&row| self.values[row]).collect(),
        }
    }

    pub(crate) fn is_at_least(&self, least: i64) -> bool {
        self.values.iter().all(|&value| value >= least)
    }
}
