//! What one evaluation works with: the values of names, and the limits on time and memory.

use std::cell::Cell;
use std::sync::Arc;

use winward_core::{Budget, Limit, Player};

use crate::numbers::Undefined;
use crate::source::FORMULA_OFFSET;
use crate::tree::Pattern;
use crate::{Diagnostic, Error, List, Rules, Source, Span, Value};

/// The most values that one list may hold, at every depth together, once it is spelt out.
pub const MAX_LIST_SIZE: u64 = 1 << 26;

/// The error is boxed, since it is rare and would double the size of every result.
pub(crate) type Evaluated<T> = Result<T, Box<Error>>;

/// Counts steps, so that the clock is read only now and then.
#[derive(Debug)]
pub(crate) struct Meter {
    budget: Budget,
    steps: Cell<u64>,
    next_check: Cell<u64>,
}

impl Meter {
    const STEPS_BETWEEN_CHECKS: u64 = 1 << 12;

    pub(crate) fn new(budget: &Budget) -> Self {
        let next_check = Self::STEPS_BETWEEN_CHECKS.saturating_sub(budget.take_unchecked());
        Self { budget: budget.clone(), steps: Cell::new(0), next_check: Cell::new(next_check) }
    }

    #[inline]
    pub(crate) fn spend(&self, steps: u64) -> Evaluated<()> {
        self.steps.set(self.steps.get() + steps);
        if self.steps.get() < self.next_check.get() {
            return Ok(());
        }
        // After a failure the next step checks again, in this evaluation or another.
        self.budget.check().map_err(|limit| Box::new(limit.into()))?;
        self.next_check.set(self.steps.get() + Self::STEPS_BETWEEN_CHECKS);
        Ok(())
    }

    /// Charges for going once through `count` parts of the rules or entries of a list. A few are free.
    #[inline]
    pub(crate) fn pass_over(&self, count: usize) -> Evaluated<()> {
        const PARTS_IN_A_STEP: usize = 16;
        if count < PARTS_IN_A_STEP { Ok(()) } else { self.spend((count / PARTS_IN_A_STEP) as u64) }
    }

    pub(crate) fn steps(&self) -> u64 {
        self.steps.get()
    }

    /// Fails if `bytes` are more than the budget has left. Small amounts always pass.
    #[inline]
    pub(crate) fn ensure_room(&self, bytes: usize) -> Result<(), Limit> {
        if bytes > 1 << 18 && bytes > self.budget.memory_left() { Err(Limit::Memory) } else { Ok(()) }
    }
}

impl Drop for Meter {
    fn drop(&mut self) {
        self.budget.leave_unchecked(Self::STEPS_BETWEEN_CHECKS + self.steps.get() - self.next_check.get());
    }
}

/// The values of all names during one evaluation. Its methods evaluate expressions and run statements.
pub(crate) struct Machine<'a> {
    pub(crate) rules: &'a Rules,
    pub(crate) constants: &'a [Value],
    pub(crate) state: Vec<Value>,
    pub(crate) mover: Player,
    /// Finds out whether no move is legal. Only an ending has it.
    pub(crate) stuck: Option<&'a dyn Fn() -> Evaluated<bool>>,
    /// The text of the formula that is being evaluated, if one is.
    pub(crate) formula: Option<&'a Arc<Source>>,
    pub(crate) meter: &'a Meter,
    /// The locals of each unfinished call. Those of the innermost start at `base`.
    pub(super) frames: Vec<Value>,
    base: usize,
}

impl<'a> Machine<'a> {
    pub(crate) fn new(
        rules: &'a Rules,
        constants: &'a [Value],
        state: Vec<Value>,
        mover: Player,
        meter: &'a Meter,
    ) -> Self {
        Self { rules, constants, state, mover, stuck: None, formula: None, meter, frames: Vec::new(), base: 0 }
    }

    pub(super) fn diagnostic(&self, span: Span, message: impl Into<String>) -> Diagnostic {
        let source = self.formula.filter(|_| span.start >= FORMULA_OFFSET).unwrap_or(&self.rules.source);
        Diagnostic::new(message).at(source, span)
    }

    #[cold]
    pub(super) fn fail(&self, span: Span, message: impl ToString) -> Box<Error> {
        Box::new(self.diagnostic(span, message.to_string()).into())
    }

    /// The error for an operation on numbers that has no result.
    #[cold]
    pub(super) fn undefined(&self, span: Span, why: Undefined) -> Box<Error> {
        let mut diagnostic = self.diagnostic(span, why.to_string());
        diagnostic.is_overflow = why == Undefined::Overflow;
        Box::new(diagnostic.into())
    }

    /// The checker rules this out, except in settings and where only `[]` gives a type.
    #[cold]
    pub(super) fn mismatch(&self, span: Span, wanted: &str, found: &Value) -> Box<Error> {
        self.fail(span, format!("expected {wanted}, found {}", found.abridged(40)))
    }

    pub(super) fn as_number(&self, value: &Value, span: Span) -> Evaluated<i64> {
        value.as_int().ok_or_else(|| self.mismatch(span, "a number", value))
    }

    pub(super) fn as_boolean(&self, value: &Value, span: Span) -> Evaluated<bool> {
        value.as_bool().ok_or_else(|| self.mismatch(span, "a boolean", value))
    }

    pub(super) fn as_list<'v>(&self, value: &'v Value, span: Span) -> Evaluated<&'v List> {
        value.as_list().ok_or_else(|| self.mismatch(span, "a list", value))
    }

    /// Fails unless `size` values may be walked over or spelt out.
    #[inline]
    pub(crate) fn afford(&self, size: u64, span: Span) -> Evaluated<()> {
        if size > MAX_LIST_SIZE {
            return Err(self.fail(span, format!("this list is too large: the limit is {MAX_LIST_SIZE} entries")));
        }
        // A growing vector may have room for twice its entries.
        self.meter.ensure_room(size as usize * 2 * size_of::<Value>()).map_err(|limit| Box::new(limit.into()))
    }

    /// Charges for a walk over all of `value`.
    pub(crate) fn walk(&self, value: &Value, span: Span) -> Evaluated<()> {
        self.afford(value.size(), span)?;
        self.meter.spend(value.size())
    }

    /// Spells out `entries`, within the limits.
    pub(super) fn gather(&self, entries: impl Iterator<Item = Value>, span: Span) -> Evaluated<Vec<Value>> {
        let mut all = Vec::new();
        let mut stored = 0u64;
        for entry in entries {
            stored = stored.saturating_add(entry.stored());
            self.afford(stored, span)?;
            self.meter.spend(1)?;
            all.push(entry);
        }
        Ok(all)
    }

    /// A local of the innermost frame. Frames grow on demand, so nothing needs to know how many locals there are.
    #[inline]
    pub(super) fn local(&mut self, slot: usize) -> &mut Value {
        let at = self.base + slot;
        if at >= self.frames.len() {
            self.frames.resize(at + 4, Value::Int(0));
        }
        &mut self.frames[at]
    }

    /// Runs `work` with locals of its own.
    pub(super) fn in_new_frame<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.base, self.frames.len());
        let result = work(self);
        self.frames.truncate(self.base);
        self.base = outer;
        result
    }

    pub(super) fn bind(&mut self, pattern: &Pattern, value: Value, span: Span) -> Evaluated<()> {
        match pattern {
            Pattern::Local(slot) => *self.local(*slot) = value,
            Pattern::Unpack(parts) => {
                let list = self.as_list(&value, span)?;
                if list.len() != parts.len() as u64 {
                    let message = format!("{} cannot be unpacked into {} names", value.abridged(40), parts.len());
                    return Err(self.fail(span, message));
                }
                for (part, entry) in parts.iter().zip(list.iter()) {
                    self.bind(part, entry, span)?;
                }
            }
        }
        Ok(())
    }
}
