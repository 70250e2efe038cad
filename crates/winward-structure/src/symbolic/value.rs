//! Values whose numbers are terms, and the entries of such lists.
//!
//! A list can be asked for three things, and each suits fewer lists than the one before:
//!
//! - `members`: the set of its entries, perhaps over new variables. Every list has that, however long.
//! - `guarded`: its entries in order, each with a condition for being there.
//! - `entries`: its entries in order, with no conditions.

use std::sync::Arc;

use num_bigint::BigInt;
use num_traits::ToPrimitive;
use winward_automata::logic::{Formula, Logic, Pattern, Term, Var};
use winward_automata::{Numeration, Stop};
use winward_lang::{Span, Value};

use super::open::Array;
use super::{Abort, Lowered, Lowering};

/// The longest list that is spelt out.
const LONGEST: u64 = 1 << 14;

/// A value of the rules language, with terms for numbers and formulas for booleans.
#[derive(Clone, Debug)]
pub enum Sym {
    /// A number.
    Num(Term),
    /// A boolean.
    Bool(Formula),
    /// A list of known length.
    List(Arc<[Sym]>),
    /// A list that holds each entry where its condition holds.
    Filtered(Arc<[(Formula, Sym)]>),
    /// `a..b`.
    Range(Term, Term),
    /// `product` of these.
    Product(Arc<[Sym]>),
    /// `bit_columns` of these.
    Columns(Arc<[Term]>),
    /// `zeckendorf` of this.
    Parts(Term),
    /// `digits` of this.
    Digits(Numeration, Term),
    /// `divisors` of this.
    Divisors(Term),
    /// A list whose lengths are terms.
    Array(Arc<Array>),
    /// `product` of such a list.
    Tuples(Arc<Array>),
}

/// Entries of a list: one for all values of `vars` that meet `condition`.
#[derive(Clone)]
pub(super) struct Member {
    pub(super) vars: Vec<Var>,
    pub(super) condition: Formula,
    pub(super) value: Sym,
}

impl Member {
    /// One entry, which is there where `condition` holds.
    pub(super) fn plain(condition: Formula, value: Sym) -> Self {
        Self { vars: Vec::new(), condition, value }
    }
}

/// A [`Member`] of a product, as far as the factors so far make it.
struct PartialTuple {
    vars: Vec<Var>,
    condition: Formula,
    values: Vec<Sym>,
}

impl Sym {
    /// A constant, unless it is too large to spell out.
    pub fn of(value: &Value) -> Result<Self, Stop> {
        Ok(match value {
            Value::Int(number) => Self::Num((*number).into()),
            Value::Bool(boolean) => Self::Bool((*boolean).into()),
            Value::List(list) => match list.as_range() {
                Some((first, last)) => Self::Range(first.into(), last.into()),
                None if value.size() > 16 * LONGEST => return Err(Stop::TooLarge),
                None => Self::List(list.iter().map(|entry| Self::of(&entry)).collect::<Result<_, _>>()?),
            },
        })
    }

    /// The value, if it is a constant whose numbers fit in 64 bits.
    pub fn constant(&self) -> Option<Value> {
        match self {
            Self::Num(term) => term.as_constant()?.to_i64().map(Value::Int),
            Self::Bool(formula) => formula.as_constant().map(Value::Bool),
            Self::List(entries) => entries.iter().map(Self::constant).collect(),
            Self::Range(first, last) => {
                Some(winward_lang::List::range(first.as_constant()?.to_i64()?, last.as_constant()?.to_i64()?).into())
            }
            _ => None,
        }
    }

    /// The numbers and booleans of a value that is spelt out, in order.
    pub fn leaves(&self) -> Vec<&Self> {
        if let Self::List(entries) = self { entries.iter().flat_map(Self::leaves).collect() } else { vec![self] }
    }

    /// A value that is spelt out, as the language writes it, with each term's value from `number`.
    pub fn written(&self, number: &impl Fn(&Term) -> BigInt) -> String {
        match self {
            Self::Num(term) => number(term).to_string(),
            Self::Bool(formula) => (*formula == Formula::TRUE).to_string(),
            Self::List(entries) => {
                format!("[{}]", entries.iter().map(|entry| entry.written(number)).collect::<Vec<_>>().join(", "))
            }
            _ => "…".to_owned(),
        }
    }

    /// Whether [`Lowering::members`] gives each entry in its place and as often as it occurs, and not merely the set of
    /// them.
    fn has_its_entries_in_order(&self) -> bool {
        match self {
            Self::List(_) | Self::Filtered(_) | Self::Range(..) => true,
            Self::Product(factors) => factors.iter().all(Self::has_its_entries_in_order),
            Self::Num(_) | Self::Bool(_) => false,
            Self::Columns(_) | Self::Parts(_) | Self::Digits(..) | Self::Divisors(_) => false,
            Self::Array(_) | Self::Tuples(_) => false,
        }
    }

    /// Where two values that are spelt out are equal.
    pub fn equals(&self, other: &Self, logic: &mut Logic) -> Formula {
        if !self.has_shape_of(other) {
            return Formula::FALSE;
        }
        let each = self.leaves().into_iter().zip(other.leaves()).map(|pair| match pair {
            (Self::Num(a), Self::Num(b)) => logic.equal(a, b),
            (Self::Bool(a), Self::Bool(b)) => logic.iff(*a, *b),
            _ => Formula::FALSE,
        });
        let each: Vec<Formula> = each.collect();
        logic.all(each)
    }

    /// Whether two values that are spelt out have lists of the same lengths in the same places.
    pub fn has_shape_of(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::List(a), Self::List(b)) => a.len() == b.len() && a.iter().zip(&**b).all(|(a, b)| a.has_shape_of(b)),
            (Self::Num(_), Self::Num(_)) | (Self::Bool(_), Self::Bool(_)) => true,
            _ => false,
        }
    }
}

impl Lowering<'_> {
    /// The entries in order, each with the condition for being there.
    pub(super) fn guarded(&mut self, list: &Sym, span: Span) -> Lowered<Vec<(Formula, Sym)>> {
        if !list.has_its_entries_in_order() {
            return Err(self.inexpressible(span));
        }
        let members = self.members(list, LONGEST, span)?;
        if members.iter().any(|member| !member.vars.is_empty()) {
            return Err(self.inexpressible(span));
        }
        Ok(members.into_iter().map(|member| (member.condition, member.value)).collect())
    }

    /// The entries of a list whose length is known.
    pub(super) fn entries(&mut self, list: &Sym, span: Span) -> Lowered<Arc<[Sym]>> {
        if let Sym::List(entries) = list {
            return Ok(Arc::clone(entries));
        }
        let entries = self.guarded(list, span)?;
        if entries.iter().any(|(condition, _)| *condition != Formula::TRUE) {
            return Err(self.inexpressible(span));
        }
        Ok(entries.into_iter().map(|(_, entry)| entry).collect())
    }

    /// The value as numbers, booleans and lists of known length, at every depth. An array stays as it is.
    pub(super) fn spelt_out(&mut self, value: Sym, span: Span) -> Lowered<Sym> {
        self.spend(1)?;
        if let Sym::Num(_) | Sym::Bool(_) | Sym::Array(_) = value {
            return Ok(value);
        }
        let entries = self.entries(&value, span)?;
        let spelt: Lowered<_> = entries.iter().map(|entry| self.spelt_out(entry.clone(), span)).collect();
        Ok(Sym::List(spelt?))
    }

    /// The set of a list's entries. A constant range of up to `unroll` numbers is spelt out.
    pub(super) fn members(&mut self, list: &Sym, unroll: u64, span: Span) -> Lowered<Vec<Member>> {
        let plain = Member::plain;
        let number = |number: usize| Sym::Num((number as i64).into());
        let members: Vec<Member> = match list {
            Sym::Num(_) | Sym::Bool(_) => return Err(Abort::Fault),
            Sym::List(entries) => entries.iter().map(|entry| plain(Formula::TRUE, entry.clone())).collect(),
            Sym::Filtered(entries) => {
                entries.iter().map(|(condition, entry)| plain(*condition, entry.clone())).collect()
            }
            Sym::Range(first, last) => self.range_members(first, last, unroll),
            Sym::Product(factors) => self.tuples(factors, unroll, span)?,
            Sym::Array(array) => self.array_members(array, span)?,
            Sym::Tuples(factors) => self.window_tuples(factors, span)?,
            Sym::Columns(numbers) => (0..=numbers.len())
                .map(|ones| plain(self.logic.pattern(Pattern::Column(ones), numbers), number(ones)))
                .collect(),
            Sym::Digits(numeration, whole) => {
                let has = |digit: usize| {
                    let is_zero = if digit == 0 { self.logic.equal(whole, 0) } else { Formula::FALSE };
                    let has =
                        self.logic.pattern(Pattern::HasDigit(*numeration, digit as u8), std::slice::from_ref(whole));
                    plain(self.logic.any([has, is_zero]), number(digit))
                };
                (0..numeration.radix()).map(has).collect()
            }
            Sym::Parts(whole) => {
                let var = self.logic.fresh();
                let condition = self.logic.pattern(Pattern::Part(Numeration::Zeckendorf), &[var.into(), whole.clone()]);
                vec![Member { vars: vec![var], condition, value: Sym::Num(var.into()) }]
            }
            Sym::Divisors(whole) => {
                let var = self.logic.fresh();
                let divisor = Term::from(var) + 1;
                let rest = self.logic.divide_naturals(whole, &divisor).1;
                let conditions = [self.logic.at_most(&divisor, whole), self.logic.equal(rest, 0)];
                vec![Member { vars: vec![var], condition: self.logic.all(conditions), value: Sym::Num(divisor) }]
            }
        };
        self.spend(members.len())?;
        Ok(members)
    }

    fn range_members(&mut self, first: &Term, last: &Term, unroll: u64) -> Vec<Member> {
        if let Some(steps) = (last - first).as_constant().and_then(BigInt::to_i64)
            && steps < unroll as i64
        {
            return (0..=steps).map(|step| Member::plain(Formula::TRUE, Sym::Num(first + step))).collect();
        }
        // What the largest choices leave of a dividend is linear, so each of them is followed by itself.
        if self.may_count_down && self.logic.is_near_a_quotient(last) {
            let largest =
                [last - 1, last.clone()].map(|value| Member::plain(self.logic.at_most(first, &value), Sym::Num(value)));
            let var = self.logic.fresh();
            let others = Member {
                vars: vec![var],
                condition: self.logic.at_most(first + var, last - 2),
                value: Sym::Num(first + var),
            };
            return [others].into_iter().chain(largest).collect();
        }
        // A variable is natural, so only the far end needs a condition.
        let var = self.logic.fresh();
        let value = if self.counts_down { last - var } else { first + var };
        let condition =
            if self.counts_down { self.logic.at_most(first, &value) } else { self.logic.at_most(&value, last) };
        vec![Member { vars: vec![var], condition, value: Sym::Num(value) }]
    }

    /// The members of a product, with the last factor varying fastest.
    fn tuples(&mut self, factors: &[Sym], unroll: u64, span: Span) -> Lowered<Vec<Member>> {
        let mut tuples = vec![PartialTuple { vars: Vec::new(), condition: Formula::TRUE, values: Vec::new() }];
        for factor in factors {
            let members = self.members(factor, unroll, span)?;
            self.spend(tuples.len() * members.len() * factors.len() * 8)?;
            let mut longer = Vec::new();
            for tuple in &tuples {
                for member in &members {
                    longer.push(PartialTuple {
                        vars: [&tuple.vars[..], &member.vars].concat(),
                        condition: self.logic.all([tuple.condition, member.condition]),
                        values: [&tuple.values[..], std::slice::from_ref(&member.value)].concat(),
                    });
                }
            }
            tuples = longer;
        }
        let member =
            |PartialTuple { vars, condition, values }| Member { vars, condition, value: Sym::List(values.into()) };
        Ok(tuples.into_iter().map(member).collect())
    }

    /// `a` where `test` holds, and `b` elsewhere.
    pub(super) fn either(&mut self, test: Formula, a: &Sym, b: &Sym, span: Span) -> Lowered<Sym> {
        self.spend(1)?;
        Ok(match (test.as_constant(), a, b) {
            (Some(holds), ..) => if holds { a } else { b }.clone(),
            (_, Sym::Num(a), Sym::Num(b)) => Sym::Num(if a == b { a.clone() } else { self.logic.choose(test, a, b) }),
            (_, Sym::Bool(a), Sym::Bool(b)) => Sym::Bool(self.logic.select(test, *a, *b)),
            (_, Sym::List(a), Sym::List(b))
                if a.len() == b.len() && a.iter().zip(&**b).all(|(a, b)| a.has_shape_of(b)) =>
            {
                Sym::List(a.iter().zip(&**b).map(|(a, b)| self.either(test, a, b, span)).collect::<Lowered<_>>()?)
            }
            (_, Sym::Range(a, x), Sym::Range(b, y)) => {
                Sym::Range(self.logic.choose(test, a, b), self.logic.choose(test, x, y))
            }
            _ => {
                // Lists of different shapes: the entries of both, each there only on its own side of the test.
                let sides = [(test, self.guarded(a, span)?), (!test, self.guarded(b, span)?)];
                let mut all = Vec::new();
                for (side, entries) in sides {
                    for (condition, entry) in entries {
                        all.push((self.logic.all([side, condition]), entry));
                    }
                }
                Sym::Filtered(all.into())
            }
        })
    }

    /// Where two values are equal.
    pub(super) fn same(&mut self, a: &Sym, b: &Sym, span: Span) -> Lowered<Formula> {
        self.spend(1)?;
        Ok(match (a, b) {
            (Sym::Num(a), Sym::Num(b)) => self.logic.equal(a, b),
            (Sym::Bool(a), Sym::Bool(b)) => self.logic.iff(*a, *b),
            _ => {
                let a = self.entries(a, span)?;
                let b = self.entries(b, span)?;
                let each: Vec<Formula> =
                    a.iter().zip(&*b).map(|(a, b)| self.same(a, b, span)).collect::<Lowered<_>>()?;
                self.logic.all(each.into_iter().chain([(a.len() == b.len()).into()]))
            }
        })
    }
}
