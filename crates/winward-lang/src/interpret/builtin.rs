//! Evaluating the built-in functions.

use rustc_hash::FxHashSet;

use super::machine::{Evaluated, Machine};
use crate::numbers::{self, Undefined};
use crate::tree::{Builtin, Expr, ExprKind};
use crate::{List, Span, Value, graphs};

impl Machine<'_> {
    pub(super) fn builtin(&mut self, builtin: Builtin, arguments: &[Expr], span: Span) -> Evaluated<Value> {
        use Builtin::*;
        let first = &arguments[0];
        Ok(match builtin {
            Abs | BitCount | FloorPhi | Isqrt | TrailingZeros | IsFibonacci | IsPrime | IsSquare | IsPower | Digits
            | FloorSqrt | Zeckendorf => {
                let n = self.number(first)?;
                let second = arguments.get(1).map_or(Ok(0), |second| self.number(second))?;
                of_number(builtin, n, second).map_err(|why| self.undefined(span, why))?
            }
            Divisors | Factors => {
                let n = self.number(first)?;
                let found = if builtin == Divisors { numbers::divisors(n) } else { numbers::factors(n) };
                let found = found.map_err(|why| self.undefined(span, why))?;
                self.meter.spend(numbers::factoring_steps(n) + found.len() as u64)?;
                found.into()
            }
            CompleteGraph | CycleGraph | GridGraph | PathGraph => self.standard_graph(builtin, arguments, span)?,
            Adjacency => self.adjacency(first, &arguments[1], span)?,
            EdgesOf => self.edges_of(first)?,
            IndexOf => self.index_of(first, &arguments[1], span)?,
            Without => {
                let list = self.list(first)?;
                let at = self.number(&arguments[1])?;
                self.entry(&list, at, arguments[1].span)?;
                let mut entries = self.gather(list.iter(), span)?;
                entries.remove(at as usize);
                Value::List(entries.into())
            }
            Permutations => {
                let list = self.list(first)?;
                self.afford(list.len(), span)?;
                List::permutations(list).into()
            }
            All | Any => {
                // `all` goes on while entries are true, and `any` while they are false.
                let undecided = builtin == All;
                let ran_out =
                    self.each_entry(first, &mut |machine, entry| Ok(machine.as_boolean(&entry, span)? == undecided))?;
                (ran_out == undecided).into()
            }
            Count | Sum => self.fold(first, span, |sum, n| sum.checked_add(n).ok_or(Undefined::Overflow))?,
            Xor => self.fold(first, span, |sum, n| Ok(sum ^ n))?,
            Gcd => self.fold(first, span, numbers::gcd)?,
            Max | Min => self.extreme(builtin, first, span)?,
            Len | Indices => {
                let len =
                    i64::try_from(self.list(first)?.len()).map_err(|_| self.undefined(span, Undefined::Overflow))?;
                if builtin == Len { len.into() } else { List::range(0, len - 1).into() }
            }
            Reversed | Sorted | Unique | Flatten | BitColumns => self.of_whole_list(builtin, first, span)?,
            Product => {
                let lists = self.list(first)?;
                List::product(self.rows(&lists, span)?).into()
            }
            Subsets => {
                let list = self.list(first)?;
                let size = self.number(&arguments[1])?;
                let size =
                    u64::try_from(size).map_err(|_| self.undefined(span, Undefined::Negative("a subset's size")))?;
                self.afford(size.min(list.len()), span)?;
                List::subsets(list, size).into()
            }
            Grid => {
                let rows = self.number(first)?;
                let cols = self.number(&arguments[1])?;
                let cell = self.value(&arguments[2])?;
                if rows < 0 || cols < 0 {
                    return Err(self.undefined(span, Undefined::Negative("a grid's size")));
                }
                self.afford((rows as u64).saturating_mul(cols as u64), span)?;
                let row = self.repeated(&vec![cell].into(), cols, span)?;
                self.repeated(&vec![row].into(), rows, span)?
            }
            Get => {
                let board = self.value(first)?;
                let r = self.number(&arguments[1])?;
                let c = self.number(&arguments[2])?;
                let at = |list: Value, index: i64| list.as_list()?.get(u64::try_from(index).ok()?);
                at(board, r).and_then(|row| at(row, c)).unwrap_or(self.value(&arguments[3])?)
            }
            Neighbours | Reachable => {
                let edges = self.edges(first)?;
                let vertex = self.number(&arguments[1])?;
                if builtin == Neighbours {
                    graphs::neighbours(&edges, vertex)
                } else {
                    graphs::reachable(&edges, vertex)
                }
                .into()
            }
            Line => {
                let marked = self.marked(first, &arguments[1])?;
                graphs::line(&marked, self.number(&arguments[2])?).into()
            }
            Joins(way, cells) => graphs::joins(&self.marked(first, &arguments[1])?, way, cells).into(),
        })
    }

    fn index_of(&mut self, list: &Expr, wanted: &Expr, span: Span) -> Evaluated<Value> {
        let entries = self.list(list)?;
        let wanted = self.value(wanted)?;
        for (entry, place) in entries.iter().zip(0i64..) {
            self.meter.spend(1)?;
            if self.order(&entry, &wanted, span)?.is_eq() {
                return Ok(place.into());
            }
        }
        let message = format!("{} is not in {}", wanted.abridged(40), Value::List(entries).abridged(60));
        Err(Box::new(self.diagnostic(span, message).with_help("test with `in` first").into()))
    }

    /// A function that reads all of a list, and makes another.
    fn of_whole_list(&mut self, builtin: Builtin, list: &Expr, span: Span) -> Evaluated<Value> {
        let value = Value::List(self.list(list)?);
        self.walk(&value, span)?;
        if builtin == Builtin::BitColumns {
            return Ok(numbers::bit_columns(&value.leaves()).map_err(|why| self.undefined(span, why))?.into());
        }
        let mut entries: Vec<Value> = self.as_list(&value, span)?.iter().collect();
        match builtin {
            Builtin::Reversed => entries.reverse(),
            Builtin::Sorted => entries.sort_unstable(),
            Builtin::Unique => {
                let mut seen = FxHashSet::default();
                entries.retain(|entry| seen.insert(entry.clone()));
            }
            _ => flatten(std::mem::take(&mut entries).into_iter(), &mut entries),
        }
        Ok(Value::List(entries.into()))
    }

    /// Visits the entries of `list` until `visit` returns false, and returns whether it never did. A generator's later
    /// entries are then not evaluated.
    fn each_entry(&mut self, list: &Expr, visit: &mut dyn FnMut(&Self, Value) -> Evaluated<bool>) -> Evaluated<bool> {
        if let ExprKind::Comprehension(inner) = &list.kind
            && inner.is_generator
        {
            return self.each_binding(&inner.clauses, &mut |machine| {
                let entry = machine.value(&inner.element)?;
                visit(machine, entry)
            });
        }
        for entry in self.list(list)?.iter() {
            self.meter.spend(1)?;
            if !visit(self, entry)? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// Folds `step` over the entries from 0. A boolean counts as 0 or 1.
    fn fold(&mut self, list: &Expr, span: Span, step: fn(i64, i64) -> Result<i64, Undefined>) -> Evaluated<Value> {
        let mut total = 0;
        self.each_entry(list, &mut |machine, entry| {
            let number =
                entry.as_bool().map_or_else(|| machine.as_number(&entry, span), |boolean| Ok(boolean.into()))?;
            total = step(total, number).map_err(|why| machine.undefined(span, why))?;
            Ok(true)
        })?;
        Ok(total.into())
    }

    fn extreme(&mut self, builtin: Builtin, list: &Expr, span: Span) -> Evaluated<Value> {
        let mut best: Option<Value> = None;
        self.each_entry(list, &mut |machine, entry| {
            let is_better = match &best {
                None => true,
                Some(best) => machine.order(&entry, best, span)?.is_gt() == (builtin == Builtin::Max),
            };
            if is_better {
                best = Some(entry);
            }
            Ok(true)
        })?;
        best.ok_or_else(|| {
            let diagnostic = self.diagnostic(span, format!("`{}` of an empty list has no value", builtin.name()));
            Box::new(diagnostic.with_help(format!("add a fallback entry, as in `{}([0] + x)`", builtin.name())).into())
        })
    }

    fn rows(&self, lists: &List, span: Span) -> Evaluated<Vec<List>> {
        self.gather(lists.iter(), span)?.iter().map(|row| self.as_list(row, span).cloned()).collect()
    }

    pub(super) fn edges(&mut self, edges: &Expr) -> Evaluated<Vec<[i64; 2]>> {
        let list = self.list(edges)?;
        let pair = |edge: List| match (edge.len(), edge.get(0), edge.get(1)) {
            (2, Some(Value::Int(a)), Some(Value::Int(b))) => Ok([a, b]),
            _ => Err(self.mismatch(edges.span, "a pair of vertices", &edge.into())),
        };
        self.rows(&list, edges.span)?.into_iter().map(pair).collect()
    }

    /// Which cells of `board` equal `value`.
    fn marked(&mut self, board: &Expr, value: &Expr) -> Evaluated<Vec<Vec<bool>>> {
        let rows = self.list(board)?;
        let wanted = self.value(value)?;
        self.walk(&rows.clone().into(), board.span)?;
        Ok(self.rows(&rows, board.span)?.iter().map(|row| row.iter().map(|cell| cell == wanted).collect()).collect())
    }
}

fn flatten(values: impl Iterator<Item = Value>, leaves: &mut Vec<Value>) {
    for value in values {
        match value {
            Value::List(list) => flatten(list.iter().collect::<Vec<_>>().into_iter(), leaves),
            leaf => leaves.push(leaf),
        }
    }
}

fn of_number(builtin: Builtin, n: i64, second: i64) -> Result<Value, Undefined> {
    Ok(match builtin {
        Builtin::Abs => n.checked_abs().ok_or(Undefined::Overflow)?.into(),
        Builtin::BitCount => numbers::bit_count(n).into(),
        Builtin::FloorPhi => numbers::floor_phi(n)?.into(),
        Builtin::FloorSqrt => numbers::floor_sqrt(n, second)?.into(),
        Builtin::Isqrt => numbers::isqrt(n)?.into(),
        Builtin::TrailingZeros => numbers::trailing_zeros(n).into(),
        Builtin::IsFibonacci => numbers::is_fibonacci(n).into(),
        Builtin::IsPrime => numbers::is_prime(n).into(),
        Builtin::IsSquare => numbers::is_square(n).into(),
        Builtin::IsPower => numbers::is_power(n, second).into(),
        Builtin::Digits => numbers::digits(n, second)?.into(),
        _ => numbers::zeckendorf(n)?.into(),
    })
}
