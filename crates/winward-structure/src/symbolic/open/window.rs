//! A list of any length, seen through a window of a few entries.
//!
//! Each *slot* of the window has a variable for its index and one for its entry. One more, the *generic* slot, stands for
//! each entry outside. A comprehension or a pointwise loop is lowered once for each slot, the generic one too. Any other
//! read or write is an *access*, which is followed only where it falls in the slot that [`Window::routes`] names for it.
//!
//! So the branches for all routes hold the moves that stay in the window. Every move stays in some window that has as many slots as its
//! branch has accesses: the one that holds the places which it reaches, in turn.
//!
//! A choice from a `product` over the list chooses something for each entry. Outside the window it is taken to be the
//! first that it can be, and must then change nothing. Whether that leaves out any legal move is for the caller to show.

use std::collections::BTreeSet;
use std::sync::Arc;

use num_bigint::BigInt;
use num_traits::ToPrimitive;
use winward_automata::Stop;
use winward_automata::logic::{Formula, Logic, Term, Var};
use winward_lang::Span;
use winward_lang::tree::{Clause, Expr, Pattern};

use super::array::{Array, Source, array};
use super::{Fold, Open};
use crate::symbolic::value::Member;
use crate::symbolic::{Abort, Lowered, Lowering, Sym};

/// The most slots of a window.
pub const MOST_SLOTS: usize = 4;

/// One entry of a list.
#[derive(Clone, Copy, Debug)]
pub struct Slot {
    /// Its place.
    pub index: Var,
    /// How far it lies above the least value of its domain.
    pub entry: Var,
}

/// The variables of all windows on one list, and what lowering has found through them.
pub struct Window {
    /// That of the list.
    pub length: Var,
    /// A window of some size has the first so many.
    pub slots: Vec<Slot>,
    /// It stands for each entry outside.
    pub generic: Slot,
    /// Those that the rules and formulas take.
    pub folds: Vec<Fold>,
    /// The slot for the first access of a branch, for the second, and so on. Any later one goes to the first slot.
    pub routes: Vec<usize>,
    /// The most accesses of one branch.
    pub most_accesses: usize,
    /// For each choice from a product, its variables, and where it is not the first that it can be in any slot.
    pub products: Vec<(Vec<Var>, Formula)>,
    /// Whether such a choice may be anything outside the window. The folds are then of no one list.
    pub chooses_freely: bool,
    /// What the term of a fold may read besides the generic slot: the length, and the position's single numbers.
    pub(super) context: BTreeSet<Var>,
    pub(super) size: usize,
    pub(in crate::symbolic) reach: Reach,
}

/// The accesses of the branch that is being lowered.
#[derive(Clone)]
pub(in crate::symbolic) struct Reach {
    /// Nothing outside a move, where there may be none.
    pub(in crate::symbolic) accesses: Option<Vec<Term>>,
    /// Where they all fall in the window.
    pub(in crate::symbolic) is_inside: Formula,
    has_product: bool,
}

impl Window {
    /// For positions whose other variables are `context`.
    pub fn new(context: &[Var], logic: &mut Logic) -> Self {
        let length = logic.fresh();
        let mut slot = || Slot { index: logic.fresh(), entry: logic.fresh() };
        Self {
            length,
            slots: (0..MOST_SLOTS).map(|_| slot()).collect(),
            generic: slot(),
            folds: Vec::new(),
            routes: Vec::new(),
            most_accesses: 0,
            products: Vec::new(),
            chooses_freely: false,
            context: context.iter().copied().chain([length]).collect(),
            size: 0,
            reach: Reach { accesses: None, is_inside: Formula::TRUE, has_product: false },
        }
    }

    fn each_slot(&self) -> impl Iterator<Item = Slot> {
        self.slots[..self.size].iter().copied().chain([self.generic])
    }
}

impl Open {
    /// The list through the window with `size` slots, which is the one that lowering goes by from now on.
    ///
    /// # Panics
    /// If the list is read as a board.
    pub fn through_window(&mut self, size: usize, logic: &mut Logic) -> Sym {
        let window = self.window.as_mut().expect("the list has windows");
        window.size = size;
        let (length, slots) = (window.length, Vec::from_iter(window.each_slot()));
        let entries = slots.into_iter().map(|slot| (Formula::TRUE, self.entry(slot.entry, logic))).collect();
        array(vec![length.into()], Source::Window(entries))
    }
}

impl Array {
    /// Whether some of the places of a window may have no entry, so that the others are not at their indices.
    pub(super) fn is_filtered(&self) -> bool {
        matches!(&self.source, Source::Window(entries) if entries.iter().any(|entry| entry.0 != Formula::TRUE))
    }

    /// What it has in the slots of a window.
    pub fn in_window(&self) -> Vec<Sym> {
        let Source::Window(entries) = &self.source else { return Vec::new() };
        entries[..entries.len() - 1].iter().map(|entry| entry.1.clone()).collect()
    }
}

impl Lowering<'_> {
    pub(in crate::symbolic) fn window(&mut self) -> Option<&mut Window> {
        self.open.as_mut()?.window.as_mut()
    }

    /// The index of each slot, and last of the generic one.
    pub(super) fn window_indices(&mut self) -> Option<Vec<Term>> {
        Some(self.window()?.each_slot().map(|slot| slot.index.into()).collect())
    }

    /// The slot whose very variable `index` is. Only a comprehension or a loop gives such an index.
    pub(super) fn slot_at(&mut self, index: &Term) -> Option<usize> {
        self.window_indices()?.iter().position(|own| own == index)
    }

    /// The slot that `index` is taken to be at, unless the window has none.
    fn slot_for(&mut self, index: &Term, span: Span) -> Lowered<Option<usize>> {
        if let Some(slot) = self.slot_at(index) {
            return Ok(Some(slot));
        }
        self.note_index(index)?;
        let (support, refusal) = (self.logic.support(index), self.inexpressible(span));
        let window = self.open.as_mut().and_then(|open| open.window.as_mut()).ok_or(Abort::Fault)?;
        let is_for_each_entry = support.contains(&window.generic.index) || support.contains(&window.generic.entry);
        let accesses = window
            .reach
            .accesses
            .as_mut()
            .filter(|_| !is_for_each_entry && !window.reach.has_product)
            .ok_or(refusal)?;
        accesses.extend((!accesses.contains(index)).then(|| index.clone()));
        window.most_accesses = window.most_accesses.max(accesses.len());
        let ordinal = accesses.iter().position(|own| own == index).unwrap_or(0);
        let slot = Some(window.routes.get(ordinal).copied().unwrap_or(0)).filter(|&slot| slot < window.size);
        let is_there = slot.map_or(Formula::FALSE, |slot| self.logic.equal(index, window.slots[slot].index));
        let is_inside = self.logic.any([is_there, !self.path]);
        window.reach.is_inside = self.logic.all([window.reach.is_inside, is_inside]);
        Ok(slot)
    }

    pub(super) fn window_entry(&mut self, entries: &[(Formula, Sym)], index: &Term, span: Span) -> Lowered<Sym> {
        Ok(match (self.slot_for(index, span)?, &entries[0].1) {
            (Some(slot), _) => entries[slot].1.clone(),
            // What is not followed needs only the right type.
            (None, Sym::Bool(_)) => Sym::Bool(Formula::FALSE),
            (None, _) => Sym::Num(0.into()),
        })
    }

    pub(super) fn window_updated(
        &mut self,
        entries: &[(Formula, Sym)],
        index: &Term,
        value: &Sym,
        span: Span,
    ) -> Lowered<Vec<(Formula, Sym)>> {
        let mut entries = entries.to_vec();
        if let Some(slot) = self.slot_for(index, span)? {
            entries[slot].1 = value.clone();
        }
        Ok(entries)
    }

    /// The entries of a list in the state that a move may have changed.
    pub(super) fn changed_entries(&mut self, entries: &[(Formula, Sym)], span: Span) -> Lowered<Vec<Sym>> {
        let refusal = Stop::Inexpressible("a move may change more entries the longer the list is".into());
        let open = self.open.as_ref().ok_or(Abort::Fault)?;
        let window = open.window.as_ref().ok_or(Abort::Fault)?;
        let (chooses_freely, unchanged) = (window.chooses_freely, open.entry(window.generic.entry, self.logic));
        let mut changed: Vec<Sym> = entries.iter().map(|entry| entry.1.clone()).collect();
        if entries.iter().any(|entry| entry.0 != Formula::TRUE) {
            return Err(self.inexpressible(span));
        } else if !chooses_freely
            && changed.pop().is_none_or(|generic| generic.equals(&unchanged, self.logic) != Formula::TRUE)
        {
            return Err(refusal.into());
        }
        Ok(changed)
    }

    /// The entries of `list` by slot, if it has at most one for each entry of the state's list.
    fn by_slot(&mut self, list: &Sym) -> Option<Vec<(Formula, Sym)>> {
        let (first, last) = match list {
            Sym::Array(array) if let Source::Window(entries) = &array.source => return Some(entries.clone()),
            Sym::Range(first, last) => (first.as_constant()?.to_i64()?, last),
            _ => return None,
        };
        let length = self.window()?.length;
        let overshoot = (last - length + 1).as_constant().and_then(BigInt::to_i32)?;
        let shift = i64::from(overshoot.max(0));
        (first >= shift).then_some(())?;
        let entry = |index: Term| {
            let value = index + shift;
            let bounds = [
                self.logic.at_most(first, &value),
                if overshoot < 0 { self.logic.at_most(&value, last) } else { Formula::TRUE },
            ];
            (self.logic.all(bounds), Sym::Num(value))
        };
        let indices: Vec<Term> =
            self.open.as_ref()?.window.as_ref()?.each_slot().map(|slot| slot.index.into()).collect();
        Some(indices.into_iter().map(entry).collect())
    }

    /// `element for pattern in list` with `others` after it, if `list` goes with the state's list.
    pub(super) fn window_mapped(
        &mut self,
        list: &Sym,
        pattern: &Pattern,
        others: &[Clause],
        element: &Expr,
        span: Span,
    ) -> Lowered<Option<Sym>> {
        let Some(entries) = self.by_slot(list) else { return Ok(None) };
        let mut mapped = Vec::new();
        for (condition, entry) in entries {
            let members = self.under(condition, |this| {
                this.bind(pattern, entry, span)?;
                this.bindings(others, element, true)
            })?;
            let Some([member]) = members.as_deref() else { return Err(self.inexpressible(span)) };
            // An entry that is a list would have a depth of its own. A range serves as a factor of a product.
            if !matches!(member.value, Sym::Num(_) | Sym::Bool(_) | Sym::Range(..)) {
                return Err(self.inexpressible(span));
            }
            mapped.push((self.logic.all([condition, member.condition]), member.value.clone()));
        }
        let length = self.window().ok_or(Abort::Fault)?.length;
        Ok(Some(array(vec![length.into()], Source::Window(mapped))))
    }

    /// The choices from a product of ranges, one for each entry.
    pub(in crate::symbolic) fn window_tuples(&mut self, factors: &Arc<Array>, span: Span) -> Lowered<Vec<Member>> {
        let refusal = self.inexpressible(span);
        let is_first = |window: &&mut Window| {
            window.reach.accesses.as_ref().is_some_and(Vec::is_empty) && !window.reach.has_product
        };
        let (Source::Window(ranges), Some(window)) = (&factors.source, self.window().filter(is_first)) else {
            return Err(refusal);
        };
        window.reach.has_product = true;
        let chooses_freely = window.chooses_freely;
        let (mut vars, mut conditions, mut entries) = (Vec::new(), Vec::new(), Vec::new());
        for (slot, (_, range)) in ranges.iter().enumerate() {
            let Sym::Range(first, last) = range else { return Err(self.inexpressible(span)) };
            let mut value = first.clone();
            if slot + 1 == ranges.len() {
                // An entry outside with nothing to choose would leave no move at all.
                self.not_negative(&(last - first))?;
            }
            if slot + 1 < ranges.len() || chooses_freely {
                // Counting down, what a move leaves of a heap is a variable itself.
                let var = self.logic.fresh();
                value = last - var;
                conditions.push(self.logic.at_most(first, &value));
                vars.push(var);
            }
            entries.push((Formula::TRUE, Sym::Num(value)));
        }
        let condition = self.logic.all(conditions);
        let changes: Vec<Formula> = (0..ranges.len() - 1)
            .filter_map(|slot| match (&ranges[slot].1, &entries[slot].1) {
                (Sym::Range(first, _), Sym::Num(value)) => Some(!self.logic.equal(first, value)),
                _ => None,
            })
            .collect();
        let fills = self.logic.all(changes);
        self.window().ok_or(Abort::Fault)?.products.push((vars.clone(), fills));
        Ok(vec![Member { vars, condition, value: array(factors.dims.clone(), Source::Window(entries)) }])
    }
}
