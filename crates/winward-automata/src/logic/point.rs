//! What formulas and terms come to for given values of their free variables.
//!
//! Arithmetic is done plainly. Only quantifiers and tests on digits are left to automata.

use num_bigint::{BigInt, BigUint};
use num_integer::Integer;
use num_traits::{Pow, Signed, Zero};
use rustc_hash::FxHashMap;

use super::anchors::divided;
use super::bounds::Opaque;
use super::compile::DEEPEST;
use super::digits::Fold;
use super::{Compiler, Definition, Formula, Node, Pattern, Term, Var};
use crate::{Numeration, Space};

/// Values for some free variables, with what has been worked out from them.
#[derive(Clone, Debug, Default)]
pub struct Point {
    values: FxHashMap<Var, BigUint>,
    truths: FxHashMap<Formula, bool>,
}

impl Point {
    /// Gives a value to a free variable that has none yet.
    pub fn set(&mut self, var: Var, value: BigUint) {
        self.values.insert(var, value);
    }

    /// Whether `var` has a value.
    pub fn has(&self, var: Var) -> bool {
        self.values.contains_key(&var)
    }
}

impl FromIterator<(Var, BigUint)> for Point {
    fn from_iter<I: IntoIterator<Item = (Var, BigUint)>>(values: I) -> Self {
        Self { values: values.into_iter().collect(), truths: FxHashMap::default() }
    }
}

impl Compiler {
    /// Whether `formula` holds at `point`. Nothing if that depends on a variable without a value, on a test that is
    /// only bounded, or on an automaton that cannot be built.
    pub fn truth_at(&mut self, formula: Formula, point: &mut Point) -> Option<bool> {
        if formula.is_negated() {
            return self.truth_at(!formula, point).map(|truth| !truth);
        } else if let Some(&known) = point.truths.get(&formula) {
            return Some(known);
        } else if self.logic.depth(formula) > DEEPEST {
            return None;
        }
        let truth = match self.logic.nodes[formula.node()].0.clone() {
            Node::Zero(term) => self.value_at(&term, point)?.is_zero(),
            Node::NotPositive(term) => !self.value_at(&term, point)?.is_positive(),
            Node::All(parts) => {
                let truths: Vec<Option<bool>> = parts.into_iter().map(|part| self.truth_at(part, point)).collect();
                // One false part decides, even if others are unknown.
                if truths.contains(&Some(false)) {
                    false
                } else if truths.contains(&None) {
                    return None;
                } else {
                    true
                }
            }
            Node::Exists(..) | Node::Pattern(..) | Node::Member(..) | Node::Outputs(..) => {
                self.run_at(formula, point)?
            }
        };
        point.truths.insert(formula, truth);
        Some(truth)
    }

    /// Runs the formula's cover. An inexact one can only say no, so then the negation's cover must say no for a yes.
    fn run_at(&mut self, formula: Formula, point: &mut Point) -> Option<bool> {
        for var in self.logic.anchor_vars() {
            if let Some(value) = self.variable_at(var, point) {
                point.set(var, value);
            }
        }
        let mut may_hold = |formula: Formula| {
            let cover = self.cover(formula).ok()?;
            if !cover.set.tracks().into_iter().all(|track| point.has(Var(track))) {
                return None;
            }
            Some((self.space().run(&cover.set, |track| point.values[&Var(track)].clone()) == 1, cover.exact))
        };
        match may_hold(formula)? {
            (true, false) => (!may_hold(!formula)?.0).then_some(true),
            (holds, _) => Some(holds),
        }
    }

    /// The value of `term` at `point`, if it can be told.
    pub fn value_at(&mut self, term: &Term, point: &mut Point) -> Option<BigInt> {
        let mut sum = term.constant.clone();
        for (var, factor) in &term.parts {
            sum += factor * BigInt::from(self.variable_at(*var, point)?);
        }
        Some(sum)
    }

    fn variable_at(&mut self, var: Var, point: &mut Point) -> Option<BigUint> {
        if let Some(known) = point.values.get(&var) {
            return Some(known.clone());
        } else if self.logic.depth_of([var]) > DEEPEST {
            return None;
        }
        let or_zero = |number: BigInt| number.to_biguint().unwrap_or_default();
        if let Some((dividend, divisor, is_quotient)) = self.logic.anchors.division(var) {
            let (quotient, remainder) = divided(&self.value_at(&dividend, point)?, &self.value_at(&divisor, point)?);
            return Some(or_zero(if is_quotient { quotient } else { remainder }));
        }
        let value = match self.logic.definition(var)?.clone() {
            Definition::Choose(test, a, b) => {
                let chosen = if self.truth_at(test, point)? { a } else { b };
                or_zero(self.value_at(&chosen, point)?)
            }
            Definition::Quotient(term, divisor) => or_zero(self.value_at(&term, point)?.div_floor(&divisor)),
            Definition::Remainder(term, divisor) => or_zero(self.value_at(&term, point)?.mod_floor(&divisor)),
            Definition::Digits(pattern, arguments) => {
                let numbers: Option<Vec<BigUint>> =
                    arguments.into_iter().map(|var| self.variable_at(var, point)).collect();
                completing(self.space(), pattern, &numbers?)?
            }
            Definition::Tally(tally, number, fold) => {
                let count = tally.of(&self.variable_at(number, point)?);
                or_zero(BigInt::from(match fold {
                    Fold::Whole => count,
                    Fold::Modulo(modulus) => count % modulus,
                    Fold::AtMost(cap) => count.min(cap),
                }))
            }
            Definition::Opaque(function, a, b) => {
                apply(function, self.variable_at(a, point)?, self.variable_at(b, point)?)
            }
        };
        point.values.insert(var, value.clone());
        Some(value)
    }
}

/// The one number that makes `pattern` hold when it is put before `numbers`.
fn completing(space: &Space, pattern: Pattern, numbers: &[BigUint]) -> Option<BigUint> {
    let written_in = |numeration: Numeration| match numeration == space.numeration() {
        true => space.clone(),
        false => Space::new(numeration, space.budget(), 0),
    };
    let weight_of = |numeration: Numeration, place: fn(&[u8]) -> Option<usize>| {
        let numeration = written_in(numeration);
        let digits = numeration.digits(&numbers[0]);
        let one_and_zeros = place(&digits).map(|place| [vec![1], vec![0; digits.len() - 1 - place]].concat());
        numeration.value(&one_and_zeros.unwrap_or_default())
    };
    Some(match pattern {
        Pattern::Bitwise(table) => {
            let both = &numbers[0] & &numbers[1];
            let places = [&numbers[1] ^ &both, &numbers[0] ^ &both, both];
            places.into_iter().zip(&table[1..]).filter(|(_, digit)| **digit == 1).map(|(places, _)| places).sum()
        }
        Pattern::Shifted => {
            let zeckendorf = written_in(Numeration::Zeckendorf);
            zeckendorf.value(&[zeckendorf.digits(&numbers[0]), vec![0]].concat())
        }
        Pattern::LowestPart(numeration) => weight_of(numeration, |digits| digits.iter().rposition(|&digit| digit != 0)),
        Pattern::HighestPart(numeration) => weight_of(numeration, |digits| digits.iter().position(|&digit| digit != 0)),
        Pattern::Part(_) | Pattern::HasDigit(..) | Pattern::FirstDigit(..) | Pattern::Column(_) => return None,
    })
}

fn apply(function: Opaque, a: BigUint, b: BigUint) -> BigUint {
    match function {
        Opaque::Product | Opaque::LooseProduct => a * b,
        Opaque::Quotient if b.is_zero() => b,
        Opaque::Quotient => a / b,
        Opaque::Remainder if b.is_zero() => a,
        Opaque::Remainder => a % b,
        Opaque::Gcd => a.gcd(&b),
        Opaque::SquareRoot => a.sqrt(),
        Opaque::IsPower => {
            let powers = (0..).map(|exponent: u32| Pow::pow(&b, exponent));
            u8::from(b.bits() > 1 && powers.take_while(|power| *power <= a).any(|power| power == a)).into()
        }
    }
}
