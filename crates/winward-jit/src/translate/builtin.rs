//! Translating the built-in functions.
//!
//! In order of preference, a call is worked out now, looked up in a table that the interpreter fills now, emitted as
//! instructions, or left to a service. A total over a comprehension takes the entries as they come, and makes no list.

use cranelift_codegen::ir::InstBuilder;
use winward_lang::Value;
use winward_lang::tree::{Builtin, Cells, Comparison, Expr, ExprKind, Operator, Way};

use super::expression::Sink;
use super::list::SHORT;
use super::symbol::{Num, Sym};
use super::tally::Tally;
use super::{Flow, Stop, Translator};
use crate::arena::{self, Service};

/// A function of one number with fewer possible values than this is looked up in a table.
const TABLE: u64 = 1024;

/// A total that takes in one number after another. For `any` and `all`, it is whether the answer is still open.
struct Fold {
    builtin: Builtin,
    /// The slot that holds it.
    total: usize,
    /// For `min` and `max`: whether there was an entry.
    seen: usize,
    tally: Tally,
}

impl Fold {
    /// Takes in the number that `entry` gives, if `condition` holds.
    fn add(
        &mut self,
        this: &mut Translator<'_>,
        condition: Num,
        is_cheap: bool,
        entry: &mut dyn FnMut(&mut Translator<'_>) -> Flow<Num>,
    ) -> Flow<()> {
        let total = this.number_in(self.total)?;
        let seen = this.number_in(self.seen)?;
        if let Builtin::All | Builtin::Any = self.builtin {
            let matters = this.and(total, condition);
            let decides = this.and_then(matters, is_cheap, &mut |this| {
                entry(this).map(|holds| if self.builtin == Builtin::Any { holds } else { this.not(holds) })
            })?;
            let stays_open = this.not(decides);
            this.slots[self.total] = this.and(total, stays_open).into();
            return Ok(());
        }
        this.when(condition, &[self.total, self.seen], &mut |this| {
            let entry = entry(this)?;
            let total = match self.builtin {
                Builtin::Count if self.tally.take(this, entry) => total,
                Builtin::Count => this.arithmetic(Operator::Add, total.narrowed(0, 1 << 62), entry.narrowed(0, 1))?,
                Builtin::Sum => this.arithmetic(Operator::Add, total, entry)?,
                Builtin::Xor => this.arithmetic(Operator::BitXor, total, entry)?,
                Builtin::Gcd => match (total.constant(), entry.constant()) {
                    (Some(a), Some(b)) => winward_lang::numbers::gcd(a, b).map_err(|_| Stop::Decline)?.into(),
                    _ => this.serve(Service::Gcd, &[total, entry])?,
                },
                _ => {
                    let better = this.extreme(self.builtin == Builtin::Max, total, entry);
                    this.select(seen, better, entry)
                }
            };
            this.slots[self.total] = total.into();
            this.slots[self.seen] = 1.into();
            Ok(())
        })
    }
}

impl<'a> Sink<'a> for Fold {
    fn changed(&self) -> Vec<usize> {
        vec![self.total, self.seen]
    }

    fn while_true(&self) -> Option<usize> {
        matches!(self.builtin, Builtin::All | Builtin::Any).then_some(self.total)
    }

    fn prepare(&mut self, _: &mut Translator<'a>) -> Flow<()> {
        Ok(())
    }

    fn take(&mut self, translator: &mut Translator<'a>, condition: Num, element: &Expr) -> Flow<()> {
        self.add(translator, condition, translator.is_cheap(element), &mut |this| this.number(element))
    }
}

impl Translator<'_> {
    pub(super) fn builtin(&mut self, builtin: Builtin, arguments: &[Expr]) -> Flow<Sym> {
        use Builtin::*;
        if let All | Any | Count | Sum | Xor | Gcd | Min | Max = builtin {
            return self.fold(builtin, &arguments[0]);
        }
        let arguments = self.values(arguments)?;
        let first = &arguments[0];
        let number = |at: usize| Self::number_of(arguments[at].clone());
        match builtin {
            Abs => Ok(self.abs(number(0)?)?.into()),
            Len => Ok(self.len(first)?.into()),
            Indices => self
                .len(first)
                .and_then(|len| self.arithmetic(Operator::Subtract, len, 1.into()))
                .map(|last| Sym::Range(0.into(), last)),
            Get => self.get(first, &[number(1)?, number(2)?], &arguments[3]),
            Grid => {
                let is_sized = [number(0)?, number(1)?].map(|size| self.between(0.into(), size, 8192.into()));
                for holds in is_sized {
                    self.require(holds)?;
                }
                let row = self.repeated(&Sym::Fixed([arguments[2].clone()].into()), number(1)?)?;
                self.repeated(&Sym::Fixed([row].into()), number(0)?)
            }
            Product if let Some(factors) = self.entries(first, SHORT)? => Ok(Sym::Product(factors)),
            Reversed if let Some(entries) = self.entries(first, 256)? => {
                Ok(Sym::Fixed(entries.iter().rev().cloned().collect()))
            }
            _ if let Some(known) = self.precomputed(builtin, &arguments)? => Ok(known),
            Flatten if matches!(first, Sym::View(_)) => {
                let mut leaves = Vec::new();
                self.spelt_out(first)?.each_leaf(&mut |leaf| leaves.push(leaf.into()));
                Ok(Sym::Fixed(leaves.into()))
            }
            BitCount | TrailingZeros => {
                let argument = if builtin == BitCount { self.abs(number(0)?)? } else { number(0)? };
                let argument = self.register(argument);
                let low = self.bits(63);
                let bits =
                    if builtin == BitCount { self.code.ins().popcnt(argument) } else { self.code.ins().ctz(argument) };
                Ok(Num::within(self.code.ins().band(bits, low), 0, 63).into())
            }
            Line if let (Some(k), Some(board)) = (number(2)?.constant(), self.board(first, number(1)?)) => {
                Ok(self.line(&board, k).into())
            }
            Joins(way, cells) if let Some(board) = self.board(first, number(1)?) => {
                Ok(self.joins(&board, way, cells).into())
            }
            _ => self.by_service(builtin, &arguments),
        }
    }

    /// Calls the service for a built-in function.
    fn by_service(&mut self, builtin: Builtin, arguments: &[Sym]) -> Flow<Sym> {
        use Builtin::*;
        let mut cells: Vec<Num> = arguments.iter().map(|argument| self.stored(argument)).collect::<Flow<_>>()?;
        let depth = arguments[0].depth();
        let last_argument = match builtin {
            Joins(way, touch) => i64::from(way == Way::Across) | i64::from(touch == Cells::Hex) << 1,
            _ => depth as i64 - 1,
        };
        cells.push(last_argument.into());
        let number =
            |this: &mut Self, service, least, most| Ok(this.serve(service, &cells)?.narrowed(least, most).into());
        match builtin {
            Isqrt => number(self, Service::Isqrt, 0, cells[0].most.max(0).isqrt()),
            FloorPhi => number(self, Service::FloorPhi, i64::MIN, i64::MAX),
            FloorSqrt => number(self, Service::FloorSqrt, i64::MIN, i64::MAX),
            IndexOf if depth > 0 => number(self, Service::IndexOf, 0, arena::CELLS as i64),
            IsFibonacci => number(self, Service::IsFibonacci, 0, 1),
            IsPower => number(self, Service::IsPower, 0, 1),
            IsPrime => number(self, Service::IsPrime, 0, 1),
            IsSquare => number(self, Service::IsSquare, 0, 1),
            Line => number(self, Service::Line, 0, 1),
            Joins(..) => number(self, Service::Joins, 0, 1),
            Digits => self.serve_list(Service::Digits, &cells, 1),
            Divisors => self.serve_list(Service::Divisors, &cells, 1),
            Factors => self.serve_list(Service::Factors, &cells, 1),
            Zeckendorf => self.serve_list(Service::Zeckendorf, &cells, 1),
            BitColumns => self.serve_list(Service::BitColumns, &cells, 1),
            Neighbours => self.serve_list(Service::Neighbours, &cells, 1),
            Reachable => self.serve_list(Service::Reachable, &cells, 1),
            Flatten => self.serve_list(Service::Flatten, &cells, 1),
            Sorted if depth > 0 => self.serve_list(Service::Sorted, &cells, depth),
            Reversed if depth > 0 => self.serve_list(Service::Reversed, &cells, depth),
            Unique if depth > 0 => self.serve_list(Service::Distinct, &cells, depth),
            Without if depth > 0 => self.serve_list(Service::Without, &cells, depth),
            Permutations => self.serve_list(Service::Permutations, &cells, depth + 1),
            Product => self.serve_list(Service::Product, &cells, depth.max(2)),
            Subsets => self.serve_list(Service::Subsets, &cells, depth + 1),
            _ => Err(Stop::Decline),
        }
    }

    /// The value, if all arguments are constants; or a look-up in a table, if all are but one small number.
    fn precomputed(&mut self, builtin: Builtin, arguments: &[Sym]) -> Flow<Option<Sym>> {
        self.spend(arguments.iter().map(Sym::size).sum::<usize>() / 8)?;
        let values: Vec<Option<Value>> = arguments.iter().map(Sym::constant).collect();
        let apply = |number: i64| {
            let values = values.iter().map(|value| value.clone().unwrap_or(number.into())).collect();
            Sym::of(&self.interpreter.apply(builtin, values).ok()?)
        };
        let open: Vec<&Sym> =
            arguments.iter().zip(&values).filter(|(_, value)| value.is_none()).map(|(open, _)| open).collect();
        let (known, index) = match open[..] {
            [] => (apply(0), None),
            [&Sym::Num(number)]
                if number.most.abs_diff(number.least) < TABLE && !builtin.can_be_vast() && self.unroll > 1 =>
            {
                ((number.least..=number.most).map(apply).collect::<Option<_>>().map(Sym::Fixed), Some(number))
            }
            _ => (None, None),
        };
        self.spend(known.as_ref().map_or(0, Sym::size))?;
        let (Some(table), Some(number)) = (&known, index) else { return Ok(known) };
        let index = self.arithmetic(Operator::Subtract, number, number.least.into())?;
        self.entry(table, index).map(Some)
    }

    /// The entry at `path`, or `outside` if an index is out of range.
    fn get(&mut self, list: &Sym, path: &[Num], outside: &Sym) -> Flow<Sym> {
        let Some((&index, rest)) = path.split_first() else { return Ok(list.clone()) };
        let len = self.len(list)?;
        let is_natural = self.compare(Comparison::AtLeast, index, 0.into());
        let is_below = self.compare(Comparison::Less, index, len);
        let is_inside = self.and(is_natural, is_below);
        self.branch(is_inside, &[], &mut |this, is_inside| match is_inside {
            true => this.entry(list, index.narrowed(0, len.most - 1)).and_then(|entry| this.get(&entry, rest, outside)),
            false => Ok(outside.clone()),
        })
    }

    /// A function that reduces a list to one value.
    fn fold(&mut self, builtin: Builtin, list: &Expr) -> Flow<Sym> {
        let is_test = matches!(builtin, Builtin::All | Builtin::Any);
        let is_extreme = matches!(builtin, Builtin::Min | Builtin::Max);
        let (total, seen) = (self.temporary(i64::from(is_test).into()), self.temporary(0.into()));
        let mut fold = Fold { builtin, total, seen, tally: Tally::new(self) };
        match &list.kind {
            // `min` and `max` may be of lists, which shows only once the entries are known.
            ExprKind::Comprehension(inner) if !is_extreme && (inner.is_generator || !is_test) => {
                self.each_binding(&inner.clauses, &inner.element, &mut fold)?;
            }
            _ => {
                let list = self.value(list)?;
                if is_extreme && list.depth() > 1 {
                    let sorted = self.by_service(Builtin::Sorted, &[list])?;
                    let last = self.len(&sorted).and_then(|len| self.arithmetic(Operator::Subtract, len, 1.into()))?;
                    return self.index(&sorted, if builtin == Builtin::Max { last } else { 0.into() });
                }
                let (changed, while_true) = (fold.changed(), fold.while_true());
                let add = &mut |this: &mut Self, entry: Sym| {
                    fold.add(this, 1.into(), true, &mut |_| Self::number_of(entry.clone()))
                };
                match self.entries(&list, 4)? {
                    Some(entries) => entries.iter().try_for_each(|entry| add(self, entry.clone()))?,
                    None => self.each(&list, &changed, while_true, add)?,
                }
            }
        }
        let total = self.number_in(fold.total)?;
        let seen = self.number_in(fold.seen)?;
        self.slots.truncate(fold.total);
        if is_extreme {
            self.require(seen)?;
        }
        Ok(match builtin {
            Builtin::Any => self.not(total),
            Builtin::All => total.narrowed(0, 1),
            Builtin::Count => fold.tally.added_to(self, total.narrowed(0, 1 << 62))?,
            _ => total,
        }
        .into())
    }
}
