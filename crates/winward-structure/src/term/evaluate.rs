//! The value of a term, which defines what each operator means.

use winward_core::Player;
use winward_lang::tree::{Builtin, Type};
use winward_lang::{Interpreter, List, Value, numbers};

use super::{Binder, Constant, Loop, Op, Term};

/// `value` with 0 and 1 for its booleans, as terms hold it.
pub(crate) fn as_numbers(value: &Value) -> Value {
    match value {
        Value::Int(_) => value.clone(),
        Value::Bool(holds) => i64::from(*holds).into(),
        Value::List(list) => list.iter().map(|entry| as_numbers(&entry)).collect(),
    }
}

/// A term's value as the rules have it, with booleans where `ty` says so.
pub(crate) fn with_type(value: Value, ty: Type) -> Value {
    match value.as_list() {
        _ if !ty.boolean => value,
        Some(list) => list.iter().map(|entry| with_type(entry, ty)).collect(),
        None => Value::Bool(value != Value::Int(0)),
    }
}

/// Evaluates terms. It gives nothing for an error, for an input that it was not given, and once its steps are spent.
pub(crate) struct Evaluator<'a> {
    /// Supplies the built-in functions.
    interpreter: &'a Interpreter<'a>,
    pub(crate) state: Vec<Value>,
    pub(crate) mover: Option<Player>,
    pub(crate) stuck: Option<bool>,
    pub(crate) parameters: Vec<Value>,
    pub(crate) cells: Vec<i64>,
    /// The turns of loops and the entries of lists that may still be spent.
    pub(crate) steps: u64,
    bound: Vec<(Binder, Value)>,
}

impl<'a> Evaluator<'a> {
    pub(crate) fn new(interpreter: &'a Interpreter<'a>, steps: u64) -> Self {
        Self {
            interpreter,
            state: Vec::new(),
            mover: None,
            stuck: None,
            parameters: Vec::new(),
            cells: Vec::new(),
            steps,
            bound: Vec::new(),
        }
    }

    fn spend(&mut self, steps: u64) -> Option<()> {
        let left = self.steps.checked_sub(steps);
        self.steps = left.unwrap_or(0);
        left.map(drop)
    }

    pub(crate) fn holds(&mut self, term: &Term) -> Option<bool> {
        Some(self.number(term)? != 0)
    }

    /// The common cases make no `Value`, since a large board has millions of moves to work out.
    pub(crate) fn number(&mut self, term: &Term) -> Option<i64> {
        let arguments = term.arguments();
        match term.op() {
            Op::Constant(Constant(value)) => value.as_int(),
            Op::Parameter(index, _) => self.parameters.get(*index)?.as_int(),
            Op::Cell(cell, _) => self.cells.get(*cell).copied(),
            Op::Mover => self.mover.map(Player::number),
            Op::Stuck => self.stuck.map(i64::from),
            Op::Linear { constant, factors } => {
                let mut sum = *constant;
                for (argument, &factor) in arguments.iter().zip(factors) {
                    sum = sum.checked_add(self.number(argument)?.checked_mul(factor)?)?;
                }
                Some(sum)
            }
            Op::Arithmetic(operator) => {
                numbers::apply(*operator, self.number(&arguments[0])?, self.number(&arguments[1])?).ok()
            }
            Op::Least => arguments.iter().try_fold(i64::MAX, |least, next| Some(self.number(next)?.min(least))),
            Op::Greatest => arguments.iter().try_fold(i64::MIN, |most, next| Some(self.number(next)?.max(most))),
            Op::IsZero | Op::Not => Some((self.number(&arguments[0])? == 0).into()),
            Op::AtMostZero => Some((self.number(&arguments[0])? <= 0).into()),
            Op::All => self.all(arguments).map(i64::from),
            _ => self.value(term)?.as_int(),
        }
    }

    fn all(&mut self, conditions: &[Term]) -> Option<bool> {
        let mut verdict = Some(true);
        for condition in conditions {
            match self.holds(condition) {
                Some(true) => {}
                Some(false) => return Some(false),
                None => verdict = None,
            }
        }
        verdict
    }

    pub(crate) fn list(&mut self, term: &Term) -> Option<List> {
        self.value(term)?.as_list().cloned()
    }

    pub(crate) fn values(&mut self, terms: &[Term]) -> Option<Vec<Value>> {
        terms.iter().map(|term| self.value(term)).collect()
    }

    pub(crate) fn value(&mut self, term: &Term) -> Option<Value> {
        let arguments = term.arguments();
        match term.op() {
            Op::Constant(Constant(value)) => Some(value.clone()),
            Op::State(_) | Op::Update(_) => {
                let (value, ty) = self.as_stored(term)?;
                self.without_booleans(value, ty)
            }
            Op::Parameter(index, _) => self.parameters.get(*index).cloned(),
            Op::Bound(binder, _) => self.bound.iter().rfind(|(own, _)| own == binder).map(|(_, value)| value.clone()),
            Op::Unknown => None,
            Op::Cell(..) | Op::Mover | Op::Stuck => self.number(term).map(Value::Int),
            Op::Linear { .. } | Op::Arithmetic(_) | Op::Least | Op::Greatest => self.number(term).map(Value::Int),
            Op::IsZero | Op::AtMostZero | Op::Not | Op::All => self.number(term).map(Value::Int),
            Op::If => {
                let branch = if self.holds(&arguments[0])? { 1 } else { 2 };
                self.value(&arguments[branch])
            }
            Op::List => self.values(arguments).map(Value::from),
            Op::Range => Some(List::range(self.number(&arguments[0])?, self.number(&arguments[1])?).into()),
            Op::Concatenate | Op::Repeat | Op::Slice | Op::Collect(_) => {
                let mut entries = Vec::new();
                self.each_entry(term, &mut |entry| {
                    entries.push(entry);
                    true
                })?;
                Some(entries.into())
            }
            Op::Index => {
                let (list, ty) = self.as_stored(&arguments[0])?;
                let entry = self.at(list, &arguments[1..])?.0;
                self.without_booleans(entry, ty)
            }
            Op::Contains(_) => {
                let wanted = self.value(&arguments[0])?;
                let is_missing = self.each_entry(&arguments[1], &mut |entry| entry != wanted)?;
                Some(i64::from(!is_missing).into())
            }
            Op::SameList(_) => self.compared(arguments, |a, b| (a == b).into()),
            Op::SameShape => self.compared(arguments, |a, b| a.has_shape_of(b).into()),
            Op::Order => self.compared(arguments, |a, b| a.cmp(b) as i64),
            Op::Builtin(builtin) => self.builtin(*builtin, arguments),
            Op::Loop(binders) => self.run(binders, arguments),
            Op::At(inner) => {
                let there = self.values(arguments)?;
                let here = std::mem::replace(&mut self.state, there);
                let value = self.value(inner);
                self.state = here;
                value
            }
        }
    }

    /// The entry at `indices`, and the way to it.
    fn at(&mut self, mut value: Value, indices: &[Term]) -> Option<(Value, Vec<usize>)> {
        let mut path = Vec::with_capacity(indices.len());
        for index in indices {
            let index = usize::try_from(self.number(index)?).ok()?;
            value = value.as_list()?.get(index as u64)?;
            path.push(index);
        }
        Some((value, path))
    }

    /// The value, in which a state variable keeps its booleans even when it is written to; and then its type. That
    /// saves copying a large board.
    pub(crate) fn as_stored(&mut self, term: &Term) -> Option<(Value, Type)> {
        let (before, writes) = term.as_writes();
        if writes.is_empty() {
            return match term.op() {
                Op::State(variable) => Some((self.state.get(variable.index)?.clone(), variable.ty)),
                _ => Some((self.value(term)?, Type::NUMBER)),
            };
        }
        let (mut list, ty) = self.as_stored(before).filter(|(list, _)| list.size() <= winward_lang::MAX_LIST_SIZE)?;
        for write in writes {
            if self.holds(&write.guard)? {
                let path = self.at(list.clone(), &write.indices)?.1;
                list.replace(&path, with_type(self.value(&write.value)?, ty));
            }
        }
        Some((list, ty))
    }

    fn without_booleans(&mut self, value: Value, ty: Type) -> Option<Value> {
        if ty.boolean { self.spend(value.size()).map(|()| as_numbers(&value)) } else { Some(value) }
    }

    fn compared(&mut self, pair: &[Term], compare: impl Fn(&Value, &Value) -> i64) -> Option<Value> {
        let a = self.value(&pair[0])?;
        let b = self.value(&pair[1])?;
        self.spend(a.size().min(b.size()))?;
        Some(compare(&a, &b).into())
    }

    fn with_bound<T>(&mut self, bindings: Vec<(Binder, Value)>, work: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.bound.len();
        self.bound.extend(bindings);
        let result = work(self);
        self.bound.truncate(outer);
        result
    }

    /// Visits the entries of `list` until `visit` returns false, and returns whether it never did.
    fn each_entry(&mut self, list: &Term, visit: &mut dyn FnMut(Value) -> bool) -> Option<bool> {
        let arguments = list.arguments();
        match list.op() {
            Op::Concatenate => {
                for part in arguments {
                    if !self.each_entry(part, visit)? {
                        return Some(false);
                    }
                }
                Some(true)
            }
            Op::Collect(binder) => {
                for entry in self.list(&arguments[0])?.iter() {
                    self.spend(1)?;
                    if !self.with_bound(vec![(*binder, entry)], |this| this.each_entry(&arguments[1], visit))? {
                        return Some(false);
                    }
                }
                Some(true)
            }
            Op::Repeat => {
                let once = self.list(&arguments[0])?;
                let len = once.len().checked_mul(self.number(&arguments[1])?.max(0) as u64)?;
                self.each_of((0..len).filter_map(|index| once.get(index % once.len())), visit)
            }
            Op::Slice => {
                let whole = self.list(&arguments[0])?;
                let from = u64::try_from(self.number(&arguments[1])?).ok()?;
                let to = u64::try_from(self.number(&arguments[2])?).ok()?.min(whole.len());
                self.each_of((from..to).filter_map(|index| whole.get(index)), visit)
            }
            _ => {
                let whole = self.list(list)?;
                self.each_of(whole.iter(), visit)
            }
        }
    }

    fn each_of(&mut self, entries: impl Iterator<Item = Value>, visit: &mut dyn FnMut(Value) -> bool) -> Option<bool> {
        for entry in entries {
            self.spend(1)?;
            if !visit(entry) {
                return Some(false);
            }
        }
        Some(true)
    }

    fn builtin(&mut self, builtin: Builtin, arguments: &[Term]) -> Option<Value> {
        if let Builtin::All | Builtin::Any = builtin {
            let undecided = builtin == Builtin::All;
            let ran_out = self.each_entry(&arguments[0], &mut |entry| (entry != Value::Int(0)) == undecided)?;
            return Some(i64::from(ran_out == undecided).into());
        }
        let arguments = self.values(arguments)?;
        let is_lazy = matches!(builtin, Builtin::Len | Builtin::Permutations | Builtin::Product | Builtin::Subsets);
        self.spend(if is_lazy { 1 } else { arguments[0].size() })?;
        let value = self.interpreter.apply(builtin, arguments).ok()?;
        Some(value.as_bool().map_or(value, |holds| i64::from(holds).into()))
    }

    fn run(&mut self, binders: &Loop, arguments: &[Term]) -> Option<Value> {
        let (firsts, nexts) = arguments[1..].split_at(binders.carried.len());
        let mut values = self.values(firsts)?;
        let list = binders.entry.map_or(Some(None), |_| self.list(&arguments[0]).map(Some))?;
        for turn in 0.. {
            self.spend(1)?;
            let mut bindings: Vec<_> = binders.carried.iter().copied().zip(values.iter().cloned()).collect();
            let goes_on = match (binders.entry, &list) {
                (Some(binder), Some(list)) => list.get(turn).map(|entry| bindings.push((binder, entry))).is_some(),
                _ => self.with_bound(bindings.clone(), |this| this.holds(&arguments[0]))?,
            };
            if !goes_on {
                break;
            }
            values = self.with_bound(bindings, |this| this.values(nexts))?;
        }
        Some(values.into())
    }
}
