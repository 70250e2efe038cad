//! Reading, joining, comparing and looping over lists, in each of their forms.
//!
//! Each operation is done on the symbols where the lists are short and their lengths known, which leaves little or no
//! code. Otherwise the lists go to the arena, and a load or a service does the work.

use std::rc::Rc;

use winward_lang::tree::{Comparison, Operator};

use super::control::Body;
use super::symbol::{Num, Sym};
use super::{Flow, Stop, Translator};
use crate::arena::{self, Service};

/// The longest list that is handled entry by entry, in registers, even where loops are not unrolled.
pub(super) const SHORT: usize = 16;

impl Translator<'_> {
    pub(super) fn number_of(sym: Sym) -> Flow<Num> {
        if let Sym::Num(num) = sym { Ok(num) } else { Err(Stop::Decline) }
    }

    pub(super) fn len(&mut self, list: &Sym) -> Flow<Num> {
        match (list.fixed_len(), list) {
            (Some(len), _) => Ok((len as i64).into()),
            (_, Sym::Range(first, last)) => {
                let difference = self.arithmetic(Operator::Subtract, *last, *first)?;
                let len = self.arithmetic(Operator::Add, difference, 1.into())?;
                Ok(self.extreme(true, len, 0.into()))
            }
            _ if list.depth() == 0 => Err(Stop::Decline),
            _ => {
                let at = self.stored(list)?;
                Ok(self.load(at).narrowed(0, arena::CELLS as i64))
            }
        }
    }

    /// The entry at `index`, which is checked.
    pub(super) fn index(&mut self, list: &Sym, index: Num) -> Flow<Sym> {
        let len = self.len(list)?;
        let last = self.arithmetic(Operator::Subtract, len, 1.into())?;
        let is_inside = self.between(0.into(), index, last);
        self.require(is_inside)?;
        self.entry(list, index.narrowed(0, last.most))
    }

    /// The entry at `index`, which lies inside.
    pub(super) fn entry(&mut self, list: &Sym, index: Num) -> Flow<Sym> {
        self.spend(1)?;
        // Bounds on an entry that is loaded from the arena.
        let mut least = i64::MIN;
        let mut most = i64::MAX;
        match (list, index.constant()) {
            (Sym::Fixed(entries), Some(index)) => return entries.get(index as usize).cloned().ok_or(Stop::Decline),
            (Sym::Range(first, last), _) => {
                return Ok(self.arithmetic(Operator::Add, *first, index)?.narrowed(first.least, last.most).into());
            }
            (Sym::View(view), _) => return self.view_entry(view, index),
            (Sym::Fixed(entries), None) if list.depth() == 1 => {
                let numbers: Vec<Num> = entries.iter().cloned().map(Self::number_of).collect::<Flow<_>>()?;
                let &first = numbers.first().ok_or(Stop::Decline)?;
                // A list of constants lies in the arena already, so one load serves for any but the shortest.
                if numbers.len() <= SHORT && (numbers.len() <= 2 || list.constant().is_none()) {
                    let mut chosen = first;
                    for (at, &number) in numbers.iter().enumerate().skip(1) {
                        let is_here = self.compare(Comparison::Equal, index, (at as i64).into());
                        chosen = self.select(is_here, number, chosen);
                    }
                    return Ok(chosen.into());
                }
                least = numbers.iter().map(|num| num.least).fold(first.least, i64::min);
                most = numbers.iter().map(|num| num.most).fold(first.most, i64::max);
            }
            _ => {}
        }
        let at = self.stored(list)?;
        let first = self.offset(at, 1.into());
        let cell = self.offset(first, index);
        let entry = self.load(cell);
        Ok(match list.depth() {
            0 | 1 => entry.narrowed(least, most).into(),
            depth => Sym::Stored { at: entry, depth: depth - 1 },
        })
    }

    /// The entries of a list whose length is known and at most `most`.
    pub(super) fn entries(&mut self, list: &Sym, most: usize) -> Flow<Option<Rc<[Sym]>>> {
        match (list, list.fixed_len().filter(|&len| len <= most)) {
            (_, None) => Ok(None),
            (Sym::Fixed(entries), _) => Ok(Some(Rc::clone(entries))),
            (_, Some(len)) => (0..len).map(|at| self.entry(list, (at as i64).into())).collect::<Flow<_>>().map(Some),
        }
    }

    /// The same value, with each list of known length as its entries.
    pub(super) fn spelt_out(&mut self, sym: &Sym) -> Flow<Sym> {
        match self.entries(sym, Sym::LARGEST_CONSTANT as usize)? {
            Some(entries) => entries.iter().map(|entry| self.spelt_out(entry)).collect::<Flow<_>>().map(Sym::Fixed),
            None => Ok(sym.clone()),
        }
    }

    /// Whether a loop over `list` is unrolled.
    pub(super) fn unrolls(&self, list: &Sym) -> bool {
        match list {
            Sym::Product(factors) => factors.len() <= SHORT && factors.iter().all(|factor| self.unrolls(factor)),
            _ => list.fixed_len().is_some_and(|len| len <= self.unroll),
        }
    }

    /// Runs `body` on each entry. A loop that is not unrolled ends early once the slot `while_true` is false.
    pub(super) fn each(
        &mut self,
        list: &Sym,
        changed: &[usize],
        while_true: Option<usize>,
        body: Body<'_, Self, Sym>,
    ) -> Flow<()> {
        if let Some(entries) = self.entries(list, self.unroll)? {
            for entry in entries.iter() {
                self.spend(1)?;
                body(self, entry.clone())?;
            }
            return Ok(());
        }
        let list = match list {
            Sym::Range(first, last) => {
                return self.count(*first, *last, changed, while_true, &mut |this, at| body(this, at.into()));
            }
            Sym::Product(factors) if factors.len() <= SHORT => {
                return self.each_tuple(factors, &mut Vec::new(), changed, while_true, body);
            }
            Sym::View(_) => list.clone(),
            Sym::Fixed(_) if list.constant().is_some() => list.clone(),
            _ => Sym::Stored { at: self.stored(list)?, depth: list.depth() },
        };
        let len = self.len(&list)?;
        let last = self.arithmetic(Operator::Subtract, len, 1.into())?;
        self.count(0.into(), last, changed, while_true, &mut |this, at| {
            let entry = this.entry(&list, at)?;
            body(this, entry)
        })
    }

    /// Loops over a product as nested loops, so that no tuple is ever stored.
    fn each_tuple(
        &mut self,
        factors: &[Sym],
        chosen: &mut Vec<Sym>,
        changed: &[usize],
        while_true: Option<usize>,
        body: Body<'_, Self, Sym>,
    ) -> Flow<()> {
        let Some((factor, rest)) = factors.split_first() else { return body(self, Sym::Fixed(chosen[..].into())) };
        self.each(factor, changed, while_true, &mut |this, entry| {
            chosen.push(entry);
            let result = this.each_tuple(rest, chosen, changed, while_true, body);
            chosen.pop();
            result
        })
    }

    pub(super) fn binary(&mut self, operator: Operator, left: &Sym, right: &Sym) -> Flow<Sym> {
        let depth = left.depth().max(right.depth());
        match (operator, left, right) {
            (_, Sym::Num(a), Sym::Num(b)) => Ok(self.arithmetic(operator, *a, *b)?.into()),
            (Operator::Multiply, Sym::Num(times), list) | (Operator::Multiply, list, Sym::Num(times)) => {
                self.repeated(list, *times)
            }
            (Operator::Add, ..) if left.depth() > 0 && right.depth() > 0 => {
                if let (Some(a), Some(b)) = (self.entries(left, 256)?, self.entries(right, 256)?) {
                    return Ok(Sym::Fixed(a.iter().chain(&*b).cloned().collect()));
                }
                let lists = [self.stored(left)?, self.stored(right)?];
                self.serve_list(Service::Concat, &lists, depth)
            }
            _ => Err(Stop::Decline),
        }
    }

    pub(super) fn repeated(&mut self, list: &Sym, times: Num) -> Flow<Sym> {
        if let Some(times) = times.constant().map(|times| times.max(0) as usize).filter(|&times| times <= 4096)
            && let Some(entries) = self.entries(list, 4096 / times.max(1))?
        {
            let entries: Rc<[Sym]> = entries.iter().cycle().take(entries.len() * times).cloned().collect();
            // Rows are shared here but walked one by one later, so the work is counted now.
            self.spend(entries.len().saturating_mul(entries.first().map_or(0, Sym::size)))?;
            return Ok(Sym::Fixed(entries));
        }
        let at = self.stored(list)?;
        self.serve_list(Service::Repeat, &[at, times], list.depth())
    }

    pub(super) fn slice(&mut self, list: &Sym, from: Num, to: Num) -> Flow<Sym> {
        if let (Some(from @ 0..), Some(to @ 0..), Some(entries)) =
            (from.constant(), to.constant(), self.entries(list, 4096)?)
        {
            return Ok(Sym::Fixed(entries.iter().take(to as usize).skip(from as usize).cloned().collect()));
        }
        let at = self.stored(list)?;
        self.serve_list(Service::Slice, &[at, from, to], list.depth())
    }

    pub(super) fn comparison(&mut self, comparison: Comparison, left: &Sym, right: &Sym) -> Flow<Num> {
        let holds = match (comparison, left, right) {
            (Comparison::In | Comparison::NotIn, ..) => self.contains(right, left)?,
            (_, Sym::Num(a), Sym::Num(b)) => return Ok(self.compare(comparison, *a, *b)),
            (Comparison::Equal | Comparison::NotEqual, ..)
                if let (Some(a), Some(b)) = (self.entries(left, SHORT)?, self.entries(right, SHORT)?) =>
            {
                let mut all = Num::from(i64::from(a.len() == b.len()));
                for (a, b) in a.iter().zip(&*b) {
                    let same = self.comparison(Comparison::Equal, a, b)?;
                    all = self.and(all, same);
                }
                all
            }
            _ => {
                let arguments =
                    [self.stored(left)?, self.stored(right)?, (left.depth().max(right.depth()) as i64).into()];
                let order = self.serve(Service::Compare, &arguments)?;
                return Ok(self.compare(comparison, order, 0.into()));
            }
        };
        Ok(if matches!(comparison, Comparison::NotIn | Comparison::NotEqual) { self.not(holds) } else { holds })
    }

    pub(super) fn contains(&mut self, list: &Sym, wanted: &Sym) -> Flow<Num> {
        if let (Sym::Range(first, last), Sym::Num(number)) = (list, wanted) {
            return Ok(self.between(*first, *number, *last));
        }
        if let (Some(value), Some(winward_lang::Value::List(entries))) =
            (wanted.constant(), list.constant().filter(|list| list.size() < 4096))
        {
            return Ok(i64::from(entries.iter().any(|entry| entry == value)).into());
        }
        let Some(entries) = self.entries(list, SHORT)? else {
            let depth = wanted.depth().max(list.depth().saturating_sub(1));
            let arguments = [self.stored(list)?, self.stored(wanted)?, (depth as i64).into()];
            return Ok(self.serve(Service::Contains, &arguments)?.narrowed(0, 1));
        };
        let mut found = Num::from(0);
        for entry in entries.iter() {
            let same = self.comparison(Comparison::Equal, entry, wanted)?;
            found = self.or(found, same);
        }
        Ok(found)
    }

    /// The list without the entries that repeat an earlier one.
    pub(super) fn distinct(&mut self, list: &Sym) -> Flow<Sym> {
        match list {
            Sym::Range(..) => Ok(list.clone()),
            Sym::Product(factors) => {
                factors.iter().map(|factor| self.distinct(factor)).collect::<Flow<_>>().map(Sym::Product)
            }
            Sym::Fixed(entries) if entries.len() < 2 || list.constant().is_some() => {
                let mut seen = rustc_hash::FxHashSet::default();
                self.spend(entries.len())?;
                Ok(Sym::Fixed(entries.iter().filter(|entry| seen.insert(entry.constant())).cloned().collect()))
            }
            _ => {
                let arguments = [self.stored(list)?, (list.depth() as i64 - 1).into()];
                self.serve_list(Service::Distinct, &arguments, list.depth())
            }
        }
    }
}
