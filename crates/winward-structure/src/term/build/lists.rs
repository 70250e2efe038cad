//! Terms for lists, and for what built-in functions make of them.
//!
//! Most simplifications go through [`Builder::entries`], which lists what a list may hold, each entry with the condition
//! for being there. That is how a filter that depends on the position is unrolled.

use winward_lang::tree::{Builtin, Operator};

use super::Builder;
use crate::term::{Inputs, Op, Shape, Term};

/// The nodes that a small entry counts for, in the allowance for unrolling.
const NODES_IN_AN_ENTRY: u64 = 4;
/// A list that is no longer is searched case by case.
const MOST_CASES: usize = 16;

/// An entry that a list holds where `guard` does.
#[derive(Clone, Debug)]
pub(crate) struct Entry {
    pub(crate) guard: Term,
    pub(crate) value: Term,
}

fn certain(values: impl Iterator<Item = Term>) -> Vec<Entry> {
    let guard = Term::truth(true);
    values.map(|value| Entry { guard: guard.clone(), value }).collect()
}

impl Builder<'_> {
    pub(crate) fn list(&self, entries: impl IntoIterator<Item = Term>) -> Term {
        self.build(Op::List, entries.into_iter().collect())
    }

    pub(crate) fn range(&self, first: &Term, last: &Term) -> Term {
        self.build(Op::Range, vec![first.clone(), last.clone()])
    }

    pub(crate) fn index(&self, list: &Term, indices: &[Term]) -> Term {
        self.build(Op::Index, std::iter::once(list).chain(indices).cloned().collect())
    }

    pub(crate) fn builtin(&self, builtin: Builtin, argument: &Term) -> Term {
        self.build(Op::Builtin(builtin), vec![argument.clone()])
    }

    pub(crate) fn len(&self, list: &Term) -> Term {
        self.builtin(Builtin::Len, list)
    }

    /// Whether `index` is one of the indices of `list`.
    pub(crate) fn is_inside(&self, list: &Term, index: &Term) -> Term {
        self.all([self.at_most(&Term::number(0), index), self.less(index, &self.len(list))])
    }

    /// The shape of a part of the state, also after writes that cannot have changed it.
    pub(super) fn shape<'t>(&self, term: &'t Term) -> Option<&'t Shape> {
        match (term.op(), term.arguments()) {
            (Op::State(variable), _) => Some(&variable.shape),
            (Op::Index, [list, indices @ ..]) => {
                indices.iter().try_fold(self.shape(list)?, |shape, index| shape.entry(index.as_number()))
            }
            (Op::Update(depth), [list, ..]) => self.shape(list).filter(|shape| shape.has_depth(*depth)),
            _ => None,
        }
    }

    fn may_unroll(&self, entries: u64, nodes_in_each: u64) -> Option<()> {
        (entries.saturating_mul(nodes_in_each.max(NODES_IN_AN_ENTRY)) <= self.unrolling.get()).then_some(())
    }

    /// What `list` may hold, in order, if that is a short enough list of terms.
    pub(crate) fn entries(&self, list: &Term) -> Option<Vec<Entry>> {
        let under = |guard: &Term, entries: Vec<Entry>| {
            let guarded =
                entries.into_iter().map(|entry| Entry { guard: self.all([guard.clone(), entry.guard]), ..entry });
            guarded.filter(|entry| !entry.guard.is_false()).collect::<Vec<_>>()
        };
        let entries = match (list.op(), list.arguments()) {
            (Op::Constant(constant), _) => {
                let list = constant.0.as_list()?;
                self.may_unroll(list.len(), 1)?;
                certain(list.iter().map(Term::constant))
            }
            (Op::List, values) => certain(values.iter().cloned()),
            (Op::Range, [first, last]) => self.range_entries(first, last)?,
            (Op::Concatenate, parts) => {
                parts.iter().map(|part| self.entries(part)).collect::<Option<Vec<_>>>()?.concat()
            }
            (Op::If, [condition, then, otherwise]) => {
                [under(condition, self.entries(then)?), under(&self.not(condition), self.entries(otherwise)?)].concat()
            }
            (Op::Collect(binder), [source, body]) => {
                let sources = self.entries(source)?;
                self.may_unroll(sources.len() as u64, body.size())?;
                let mut entries = Vec::new();
                for Entry { guard, value } in sources {
                    entries.extend(under(&guard, self.entries(&self.with_bound(body, &[(*binder, value)]))?));
                    self.may_unroll(entries.len() as u64, 1)?;
                }
                entries
            }
            (Op::Repeat, [once, times]) => {
                let once = self.entries(once)?;
                let len = (once.len() as u64).checked_mul(times.as_number()?.max(0) as u64)?;
                self.may_unroll(len, 1)?;
                once.iter().cycle().take(len as usize).cloned().collect()
            }
            (Op::Slice, [whole, from, to]) => self.slice_entries(whole, from.as_number()?, to.as_number()?)?,
            (Op::Builtin(Builtin::Reversed), [inner]) => self.entries(inner)?.into_iter().rev().collect(),
            _ => self.entries_by_index(list, 0, self.fixed_len(list)?)?,
        };
        self.step().then_some(entries)
    }

    /// The entries of a list that always holds the same number of them.
    pub(crate) fn values(&self, list: &Term) -> Option<Vec<Term>> {
        self.entries(list)?.into_iter().map(|entry| entry.guard.is_true().then_some(entry.value)).collect()
    }

    /// The numbers inside a value whose lists nest `depth` deep and have fixed lengths, in order.
    pub(crate) fn leaves(&self, value: &Term, depth: u8) -> Option<Vec<Term>> {
        let Some(less) = depth.checked_sub(1) else { return Some(vec![value.clone()]) };
        let mut leaves = Vec::new();
        for entry in self.values(value)? {
            leaves.extend(self.leaves(&entry, less)?);
            self.may_unroll(leaves.len() as u64, 1)?;
        }
        Some(leaves)
    }

    /// The length of a part of the state, or of a list that was written to.
    fn fixed_len(&self, list: &Term) -> Option<u64> {
        match (list.op(), list.arguments()) {
            (Op::Update(_), [before, ..]) => self.len(before).as_number().map(|len| len as u64),
            _ => self.shape(list)?.len().map(|len| len as u64),
        }
    }

    fn entries_by_index(&self, list: &Term, from: u64, to: u64) -> Option<Vec<Entry>> {
        self.may_unroll(to.saturating_sub(from), list.size())?;
        Some(certain((from..to).map(|index| self.index(list, &[Term::number(index as i64)]))))
    }

    fn slice_entries(&self, whole: &Term, from: i64, to: i64) -> Option<Vec<Entry>> {
        let from = u64::try_from(from).ok()?;
        let to = u64::try_from(to).ok()?;
        match self.fixed_len(whole) {
            Some(len) => self.entries_by_index(whole, from, to.min(len)),
            None => {
                let [from, to] = [from, to].map(|end| usize::try_from(end).unwrap_or(usize::MAX));
                Some(certain(self.values(whole)?.into_iter().take(to).skip(from)))
            }
        }
    }

    /// A range is short if some lower and some upper limit are close, as in `max(r - 1, 0)..min(r + 1, n)`.
    fn range_entries(&self, first: &Term, last: &Term) -> Option<Vec<Entry>> {
        let limits = |end: &'_ Term, op: Op| if *end.op() == op { end.arguments().to_vec() } else { vec![end.clone()] };
        let (lowest, steps) = limits(first, Op::Greatest)
            .into_iter()
            .flat_map(|lower| limits(last, Op::Least).into_iter().map(move |upper| (lower.clone(), upper)))
            .filter_map(|(lower, upper)| Some((lower.clone(), self.difference(&upper, &lower).as_number()?)))
            .min_by_key(|(_, steps)| *steps)?;
        self.may_unroll(steps.max(0) as u64, first.size() + last.size())?;
        let entry = |step| {
            let value = self.plus(&lowest, step);
            Entry { guard: self.between(first, &value, last), value }
        };
        Some((0..=steps).map(entry).filter(|entry| !entry.guard.is_false()).collect())
    }

    /// A short list of fixed length has one form, however it was made.
    pub(super) fn spelt_out(&self, term: Term) -> Term {
        let is_made_list = matches!(
            term.op(),
            Op::Concatenate | Op::Repeat | Op::Slice | Op::Collect(_) | Op::Builtin(Builtin::Reversed)
        );
        is_made_list.then(|| self.values(&term)).flatten().map_or(term, |values| self.list(values))
    }

    pub(super) fn simplify_index(&self, list: &Term, indices: &[Term]) -> Option<Term> {
        let Some((index, deeper)) = indices.split_first() else { return Some(list.clone()) };
        let place = index.as_number().and_then(|index| usize::try_from(index).ok());
        let entry = match (list.op(), list.arguments()) {
            (Op::State(_), _) => return None,
            (Op::Index, [outer, first_indices @ ..]) => {
                return Some(self.index(outer, &[first_indices, indices].concat()));
            }
            (Op::Update(depth), _) => return self.read_after_writes(list, *depth, indices),
            (Op::If, [condition, a, b]) => {
                return Some(self.either(condition, &self.index(a, indices), &self.index(b, indices)));
            }
            _ if let Some((first, _)) = list.as_range() => self.sum([first, index.clone()]),
            (Op::Constant(constant), _) => Term::constant(constant.0.as_list()?.get(place? as u64)?),
            (Op::List, values) => values.get(place?)?.clone(),
            (Op::Collect(binder), [source, body]) if let (Op::List, [each]) = (body.op(), body.arguments()) => {
                self.with_bound(each, &[(*binder, self.index(source, std::slice::from_ref(index)))])
            }
            _ if place == Some(0) => {
                let mut entries = self.entries(list)?.into_iter().rev();
                let last = entries.next()?.value;
                entries.fold(last, |later, entry| self.either(&entry.guard, &entry.value, &later))
            }
            _ => return None,
        };
        Some(self.index(&entry, deeper))
    }

    fn simplify_len(&self, list: &Term) -> Option<Term> {
        let zero = Term::number(0);
        Some(match (list.op(), list.arguments()) {
            (Op::Constant(_), _) => return None,
            _ if let Some(len) = self.shape(list).and_then(Shape::len) => Term::number(len as i64),
            (Op::List, values) => Term::number(values.len() as i64),
            (Op::Range, [first, last]) => self.greatest(&self.plus(&self.difference(last, first), 1), &zero),
            (Op::Concatenate, parts) => self.sum(parts.iter().map(|part| self.len(part))),
            (Op::Repeat, [once, times]) => {
                self.arithmetic(Operator::Multiply, &self.len(once), &self.greatest(times, &zero))
            }
            (Op::Update(_) | Op::Builtin(Builtin::Reversed | Builtin::Sorted), [inner, ..]) => self.len(inner),
            (Op::If, [condition, a, b]) => self.either(condition, &self.len(a), &self.len(b)),
            (Op::Collect(_), [source, body]) if let Some(each) = self.len(body).as_number() => {
                self.linear(0, [(self.len(source), each)])
            }
            // The rows of a ragged board differ, but play does not change them.
            (Op::Index, [board, row]) if let Some(Shape::Ragged(rows)) = self.shape(board) => {
                let lens = rows.iter().map(|(_, row)| row.len().map(|len| len as i64)).collect::<Option<Vec<_>>>()?;
                self.index(&Term::constant(lens), std::slice::from_ref(row))
            }
            _ => self.sum(self.entries(list)?.into_iter().map(|entry| entry.guard)),
        })
    }

    pub(super) fn simplify_builtin(&self, builtin: Builtin, first: &Term) -> Option<Term> {
        let zero = Term::number(0);
        let entries = || Some(self.entries(first)?.into_iter());
        Some(match builtin {
            Builtin::Len => self.simplify_len(first)?,
            _ if first.as_constant().is_some() => return None,
            Builtin::Abs if first.interval().is_at_least(0) => first.clone(),
            Builtin::Sum => self.sum(entries()?.map(|entry| self.either(&entry.guard, &entry.value, &zero))),
            Builtin::Any if first.interval().is_at_least(0) && first.interval().is_at_most(0) => Term::truth(false),
            Builtin::Any => self.any(entries()?.map(|entry| self.all([entry.guard, entry.value]))),
            Builtin::All if first.interval().is_at_least(1) => Term::truth(true),
            Builtin::All => self.all(entries()?.map(|entry| self.any([self.not(&entry.guard), entry.value]))),
            // Lists of lists have a least entry too, but `Op::Least` is about numbers.
            Builtin::Min | Builtin::Max => {
                let entries = self.entries(first).filter(|entries| !entries.is_empty())?;
                entries.iter().all(|entry| self.is_surely_a_number(&entry.value)).then_some(())?;
                let is_certain = entries.iter().all(|entry| entry.guard.is_true());
                (is_certain || entries.len() <= MOST_CASES && first.reads(Inputs::STATE)).then_some(())?;
                // An entry that is not there counts as the first that is. With none, it is an error.
                let present = if is_certain { zero } else { self.index(first, &[zero]) };
                let values = entries.iter().map(|entry| self.either(&entry.guard, &entry.value, &present)).collect();
                self.build(if builtin == Builtin::Min { Op::Least } else { Op::Greatest }, values)
            }
            _ => return None,
        })
    }

    /// The first place of `wanted` in a short list of numbers from the state. If it is not there, that is an error.
    pub(super) fn simplify_index_of(&self, list: &Term, wanted: &Term) -> Option<Term> {
        let values =
            list.reads(Inputs::STATE).then(|| self.values(list))?.filter(|values| values.len() <= MOST_CASES)?;
        values.iter().all(|value| self.is_surely_a_number(value)).then_some(())?;
        let last = values.len().checked_sub(1)?;
        Some((0..last).rev().fold(Term::number(last as i64), |later, place| {
            self.either(&self.equal(&values[place], wanted), &Term::number(place as i64), &later)
        }))
    }

    fn is_surely_a_number(&self, term: &Term) -> bool {
        match (term.op(), term.arguments()) {
            (Op::Linear { .. } | Op::Arithmetic(_) | Op::Least | Op::Greatest | Op::Cell(..) | Op::Mover, _) => true,
            (Op::If, [_, a, b]) => self.is_surely_a_number(a) || self.is_surely_a_number(b),
            (op, _) => op.is_condition() || term.as_number().is_some() || self.shape(term) == Some(&Shape::Number),
        }
    }

    pub(super) fn simplify_contains(&self, depth: u8, wanted: &Term, list: &Term) -> Option<Term> {
        if let Some((first, last)) = list.as_range() {
            return Some(self.between(&first, wanted, &last));
        }
        // A constant list is searched faster than the comparisons with its entries are worked out.
        if list.as_constant().is_some() && !wanted.reads(Inputs::STATE | Inputs::CELLS | Inputs::MOVER) {
            return None;
        }
        let matches = |entry: Entry| self.all([entry.guard, self.same(depth, wanted, &entry.value)]);
        Some(self.any(self.entries(list)?.into_iter().map(matches)))
    }

    pub(super) fn simplify_same_list(&self, depth: u8, a: &Term, b: &Term) -> Option<Term> {
        if let Some(other) = [(a, b), (b, a)].into_iter().find_map(|(a, b)| self.len(a).is_false().then_some(b)) {
            return Some(self.is_zero(&self.len(other)));
        }
        self.entry_by_entry(a, b, |a, b| self.same(depth - 1, a, b))
    }

    pub(super) fn simplify_same_shape(&self, a: &Term, b: &Term) -> Option<Term> {
        let same_shape = |a: &Term, b: &Term| self.build(Op::SameShape, vec![a.clone(), b.clone()]);
        match (self.shape(a), self.shape(b)) {
            (_, Some(Shape::Number)) => Some(Term::truth(true)),
            (Some(ours), Some(theirs)) if std::ptr::eq(ours, theirs) => Some(Term::truth(true)),
            (_, Some(theirs)) if theirs.has_depth(1) => Some(self.equal(&self.len(a), &self.len(b))),
            _ if let (Op::If, [condition, then, otherwise]) = (a.op(), a.arguments()) => {
                Some(self.either(condition, &same_shape(then, b), &same_shape(otherwise, b)))
            }
            _ => self.entry_by_entry(a, b, same_shape),
        }
    }

    /// Whether two lists of fixed lengths are equally long and pass `test` in each place.
    fn entry_by_entry(&self, a: &Term, b: &Term, test: impl Fn(&Term, &Term) -> Term) -> Option<Term> {
        let ours = self.values(a)?;
        let theirs = self.values(b)?;
        let are_equally_long = Term::truth(ours.len() == theirs.len());
        Some(self.all(ours.iter().zip(&theirs).map(|(a, b)| test(a, b)).chain([are_equally_long])))
    }
}
