//! Terms for a list after assignments to its entries.
//!
//! The writes stay in a flat list beside the list that they change, so a move on a board of millions of cells is a
//! term about the few that it touches.

use super::Builder;
use crate::term::{Op, Term};

/// One assignment to an entry, which takes place where `guard` holds. All its terms are about the time before any
/// write.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Write {
    pub(crate) guard: Term,
    pub(crate) indices: Vec<Term>,
    pub(crate) value: Term,
}

fn writes_in(arguments: &[Term], depth: usize) -> impl Iterator<Item = Write> {
    arguments.chunks(depth + 2).map(move |write| Write {
        guard: write[0].clone(),
        indices: write[1..=depth].to_vec(),
        value: write[depth + 1].clone(),
    })
}

impl Term {
    /// The list before its last run of writes, and those writes in order. Any other term has none.
    pub(crate) fn as_writes(&self) -> (&Self, Vec<Write>) {
        match (self.op(), self.arguments()) {
            (Op::Update(depth), [before, writes @ ..]) => (before, writes_in(writes, *depth).collect()),
            _ => (self, Vec::new()),
        }
    }
}

impl Builder<'_> {
    /// `list` after `writes`, which all have the same number of indices.
    pub(crate) fn update(&self, list: &Term, writes: &[Write]) -> Term {
        let Some(first) = writes.first() else { return list.clone() };
        let mut arguments = vec![list.clone()];
        for Write { guard, indices, value } in writes {
            arguments.extend([guard].into_iter().chain(indices).chain([value]).cloned());
        }
        self.build(Op::Update(first.indices.len()), arguments)
    }

    pub(super) fn simplify_update(&self, depth: usize, arguments: &[Term]) -> Term {
        let list = &arguments[0];
        let mut flat = if *list.op() == Op::Update(depth) { list.arguments().to_vec() } else { vec![list.clone()] };
        for write in arguments[1..].chunks(depth + 2).filter(|write| !write[0].is_false()) {
            let in_place =
                (flat.len() == 1).then(|| self.replaced(&flat[0], &write[0], &write[1..=depth], &write[depth + 1]));
            match in_place.flatten() {
                Some(changed) => flat[0] = changed,
                None => flat.extend_from_slice(write),
            }
        }
        if flat.len() == 1 { flat.remove(0) } else { self.plain(Op::Update(depth), flat) }
    }

    /// A list that is spelt out takes a write at known indices at once.
    fn replaced(&self, list: &Term, guard: &Term, indices: &[Term], value: &Term) -> Option<Term> {
        let Some((index, deeper)) = indices.split_first() else { return Some(self.either(guard, value, list)) };
        let place = usize::try_from(index.as_number()?).ok()?;
        let mut values = matches!(list.op(), Op::List | Op::Constant(_)).then(|| self.values(list))??;
        values[place] = self.replaced(values.get(place)?, guard, deeper, value)?;
        Some(self.list(values))
    }

    /// An entry is what the last write to it left there, or else what it was.
    pub(super) fn read_after_writes(&self, update: &Term, depth: usize, indices: &[Term]) -> Option<Term> {
        let (place, deeper) = indices.split_at_checked(depth)?;
        let (before, writes) = update.arguments().split_first()?;
        let mut entry = self.index(before, indices);
        for write in writes.chunks(depth + 2) {
            let pairs = || write[1..=depth].iter().zip(place);
            let is_surely_elsewhere =
                pairs().any(|(a, b)| a.as_number().zip(b.as_number()).is_some_and(|(a, b)| a != b));
            if !is_surely_elsewhere {
                let is_here = self.all(pairs().map(|(a, b)| self.equal(a, b)).chain([write[0].clone()]));
                entry = self.either(&is_here, &self.index(&write[depth + 1], deeper), &entry);
            }
        }
        Some(entry)
    }

    /// Two branches that write to one list become one run of guarded writes.
    pub(super) fn if_as_update(&self, condition: &Term, then: &Term, otherwise: &Term) -> Option<Term> {
        let (before, ours) = then.as_writes();
        let (same, theirs) = otherwise.as_writes();
        let depth = ours.iter().chain(&theirs).next()?.indices.len();
        if before != same || theirs.iter().any(|write| write.indices.len() != depth) {
            return None;
        }
        let shared = ours.iter().zip(&theirs).take_while(|(a, b)| a == b).count();
        let mut writes = ours[..shared].to_vec();
        for (side, own) in [(condition.clone(), &ours), (self.not(condition), &theirs)] {
            let guarded =
                |write: &Write| Write { guard: self.all([side.clone(), write.guard.clone()]), ..write.clone() };
            writes.extend(own[shared..].iter().map(guarded));
        }
        Some(self.update(before, &writes))
    }
}
