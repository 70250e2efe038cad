//! Lowering the built-in functions.
//!
//! A call with constant arguments is left to the interpreter. `all` and `any` need only the set of a list's entries, and
//! so become quantifiers. The other functions of a list need its entries one by one.

use num_bigint::BigInt;
use num_traits::ToPrimitive;
use winward_automata::Numeration;
use winward_automata::logic::{Bitwise, Family, Formula, Tally, Term};
use winward_lang::tree::{Builtin, Expr, ExprKind};
use winward_lang::{Error, Interpreter, Span};

use super::expression::{term, truth};
use super::{Abort, Lowered, Lowering, Sym};

impl Lowering<'_> {
    pub(super) fn builtin(&mut self, builtin: Builtin, arguments: &[Expr], span: Span) -> Lowered<Sym> {
        use Builtin::*;
        if let All | Any = builtin {
            if let Some(holds) = self.window_test(builtin, &arguments[0])? {
                return Ok(holds);
            }
            let members = match &arguments[0].kind {
                ExprKind::Comprehension(inner) => self.bindings(&inner.clauses, &inner.element, false)?,
                _ => self.value(&arguments[0]).and_then(|list| self.members(&list, 0, span))?,
            };
            // All hold just if none fails.
            let turned = |formula: Formula| if builtin == All { !formula } else { formula };
            return Ok(Sym::Bool(turned(self.some(members, |_, entry| truth(entry).map(turned))?)));
        }
        let arguments = self.values(arguments)?;
        if let Some(constants) = arguments.iter().map(Sym::constant).collect() {
            match Interpreter::new(self.instance, self.budget).apply(builtin, constants) {
                Ok(value) => return Ok(Sym::of(&value)?),
                Err(Error::Limit(limit)) => return Err(limit.into()),
                // It may be an overflow, which unbounded numbers do not have.
                Err(Error::Invalid(_)) => {}
            }
        }
        if let Some(value) = self.of_array(builtin, &arguments, span)? {
            return Ok(value);
        }
        let first = &arguments[0];
        match (builtin, first) {
            (_, Sym::Num(n)) => self.of_number(builtin, n, arguments.get(1).map(term).transpose()?, span),
            (Sum | Len, Sym::Digits(numeration, whole)) => {
                let tally = if builtin == Sum { Tally::DigitSum(*numeration) } else { Tally::Length(*numeration) };
                let tally = self.logic.tally(tally, whole);
                // The language gives 0 one digit, and a tally gives it none.
                let is_zero = if builtin == Len { self.logic.equal(whole, 0) } else { Formula::FALSE };
                Ok(Sym::Num(tally + self.logic.indicator(is_zero)))
            }
            (Len, Sym::Parts(whole)) => Ok(Sym::Num(self.logic.tally(Tally::DigitSum(Numeration::Zeckendorf), whole))),
            (Min | Max, Sym::Parts(whole)) => {
                self.not_negative(&(whole - 1))?;
                Ok(Sym::Num(self.logic.end_part(Numeration::Zeckendorf, whole, builtin == Max)))
            }
            (Count | Sum | Len | Xor | Gcd, _) => self.total(builtin, first, span),
            (Min | Max, _) => self.extreme(builtin == Max, first, span),
            _ => self.of_list(builtin, &arguments, span),
        }
    }

    /// A function of the number `n`, and perhaps of a `base`.
    fn of_number(&mut self, builtin: Builtin, n: &Term, base: Option<Term>, span: Span) -> Lowered<Sym> {
        use Builtin::*;
        if let Isqrt | Digits | Divisors | Zeckendorf = builtin {
            self.not_negative(n)?;
        }
        Ok(match (builtin, base) {
            (Abs, _) => Sym::Num(self.logic.abs(n)),
            (FloorPhi, _) => Sym::Num(self.logic.floor_phi(n)),
            (Isqrt, _) => Sym::Num(self.logic.square_root(n)),
            (BitCount | TrailingZeros, _) => {
                let magnitude = self.logic.abs(n);
                let tally =
                    if builtin == BitCount { Tally::DigitSum(Numeration::Base(2)) } else { Tally::TrailingZeros };
                Sym::Num(self.logic.tally(tally, &magnitude))
            }
            (IsFibonacci, _) => Sym::Bool(self.logic.member(Family::Fibonacci, n)),
            (IsPrime, _) => Sym::Bool(self.logic.member(Family::Primes, n)),
            (IsSquare, _) => Sym::Bool(self.logic.member(Family::Squares, n)),
            (IsPower, Some(base)) => {
                // Smaller bases are no error, but they are not followed here.
                self.not_negative(&(&base - 2))?;
                Sym::Bool(self.logic.is_power(n, &base))
            }
            (Zeckendorf, _) => Sym::Parts(n.clone()),
            (Divisors, _) => Sym::Divisors(n.clone()),
            (Digits, Some(base))
                if let Some(base) = base.as_constant().and_then(BigInt::to_i64).and_then(Numeration::base) =>
            {
                Sym::Digits(base, n.clone())
            }
            _ => return Err(self.inexpressible(span)),
        })
    }

    /// A function that folds a list from 0. An entry that is not there counts as 0, which none of them notices.
    fn total(&mut self, builtin: Builtin, list: &Sym, span: Span) -> Lowered<Sym> {
        let mut total = Term::from(0);
        for (condition, entry) in self.guarded(list, span)? {
            let addend = match entry {
                _ if builtin == Builtin::Len => self.logic.indicator(condition),
                Sym::Bool(holds) => {
                    let counts = self.logic.all([condition, holds]);
                    self.logic.indicator(counts)
                }
                _ => term(&self.either(condition, &entry, &Sym::Num(0.into()), span)?)?,
            };
            total = match builtin {
                Builtin::Xor if total == 0.into() => addend,
                Builtin::Xor => self.logic.bitwise(Bitwise::Xor, &total, &addend),
                Builtin::Gcd => self.logic.gcd(&total, &addend),
                _ => total + addend,
            };
        }
        Ok(Sym::Num(total))
    }

    /// The greatest or the least entry. It is a fault where there is none.
    fn extreme(&mut self, greatest: bool, list: &Sym, span: Span) -> Lowered<Sym> {
        let mut best = Sym::Num(0.into());
        // Where some entry so far is there. Elsewhere `best` means nothing.
        let mut seen = Formula::FALSE;
        for (condition, entry) in self.guarded(list, span)? {
            let (Sym::Num(a), Sym::Num(b)) = (&best, &entry) else { return Err(self.inexpressible(span)) };
            let better = if seen == Formula::FALSE {
                b.clone()
            } else if greatest {
                self.logic.max(a, b)
            } else {
                self.logic.min(a, b)
            };
            let with_entry = self.either(seen, &Sym::Num(better), &entry, span)?;
            best = self.either(condition, &with_entry, &best, span)?;
            seen = self.logic.any([seen, condition]);
        }
        self.fault_if(!seen)?;
        Ok(best)
    }

    /// A function that makes a list from one of known length.
    fn of_list(&mut self, builtin: Builtin, arguments: &[Sym], span: Span) -> Lowered<Sym> {
        let entries = self.entries(&arguments[0], span)?;
        let numbers = || entries.iter().map(|entry| term(entry).ok()).collect::<Option<Vec<Term>>>();
        Ok(match builtin {
            Builtin::Indices => Sym::Range(0.into(), (entries.len() as i64 - 1).into()),
            Builtin::Reversed => Sym::List(entries.iter().rev().cloned().collect()),
            Builtin::Product => Sym::Product(entries),
            Builtin::Flatten => {
                Sym::List(self.spelt_out(Sym::List(entries), span)?.leaves().into_iter().cloned().collect())
            }
            Builtin::BitColumns => {
                let numbers = numbers().ok_or(Abort::Fault)?;
                for number in &numbers {
                    self.not_negative(number)?;
                }
                Sym::Columns(numbers.into())
            }
            Builtin::Sorted if let Some(mut numbers) = numbers().filter(|numbers| numbers.len() <= 8) => {
                // Insertion sort, as a fixed network of minima and maxima. It is quadratic, so the list must be short.
                for end in 1..numbers.len() {
                    for at in (0..end).rev() {
                        let lesser = self.logic.min(&numbers[at], &numbers[at + 1]);
                        let greater = self.logic.max(&numbers[at], &numbers[at + 1]);
                        numbers[at] = lesser;
                        numbers[at + 1] = greater;
                    }
                }
                Sym::List(numbers.into_iter().map(Sym::Num).collect())
            }
            _ => return Err(self.inexpressible(span)),
        })
    }
}
