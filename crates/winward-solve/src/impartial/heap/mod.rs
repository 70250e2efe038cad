//! Grundy values of games played on one heap, which a move shrinks or splits in two.
//!
//! Write `g(n)` for the value of heap `n`. Every option of a heap is at most two smaller heaps, so `g(n)` is the mex of
//! some `g(a) ^ g(b)`, and values are found in order. With splits that is quadratic work, and most of this module is
//! there to avoid it:
//!
//! - `narrow` is the main table, for values of up to 15 bits. It draws on `sparse`, which finds the few splits that
//!   matter, and on `pairs` and `kernel`, which scan the others and stop early.
//! - `wide` takes over when values grow past that, and suits games that only take long runs of amounts.
//! - `period` finds the period, after which no more values need computing.
//!
//! Memory is linear in the heaps computed.

mod kernel;
mod narrow;
mod pairs;
mod period;
mod saved;
mod sparse;
mod tally;
#[cfg(test)]
mod tests;
mod wide;

pub use winward_core::heap::{Extra, HeapRules, Period, Split, Take};
use winward_core::{Budget, Lease, Limit};

pub use kernel::Kernel;
use narrow::Narrow;
use wide::Wide;

/// The Grundy values of a heap game, computed from the empty heap up until a period is proved.
pub struct HeapValues {
    rules: HeapRules,
    table: ValueTable,
    period: Option<Period>,
    lease: Option<Lease>,
}

enum ValueTable {
    Narrow(Box<Narrow>),
    Wide(Wide),
}

impl HeapValues {
    /// Starts with no values, and the best kernel that this processor has.
    pub fn new(rules: HeapRules) -> Self {
        Self::with_kernel(rules, Kernel::best())
    }

    /// Starts with no values.
    pub fn with_kernel(rules: HeapRules, kernel: Kernel) -> Self {
        let rules = rules.normalised();
        let wide = Wide::new(&rules, Vec::new());
        // The wide table pays for each run of amounts, and the narrow one, though much less, for each amount.
        let table = if rules.splits.is_empty() && wide.runs() <= 4 + rules.takes.len() / 16 {
            ValueTable::Wide(wide)
        } else {
            ValueTable::Narrow(Box::new(Narrow::new(kernel)))
        };
        Self { rules, table, period: None, lease: None }
    }

    /// How many heaps have been computed one by one.
    pub fn computed(&self) -> usize {
        match &self.table {
            ValueTable::Narrow(narrow) => narrow.values().len(),
            ValueTable::Wide(wide) => wide.values().len(),
        }
    }

    /// The least period and preperiod, once they are proved.
    pub fn period(&self) -> Option<Period> {
        self.period
    }

    /// The period that the later half of the values so far shows at least twice over, if any. It is not proved.
    pub fn apparent_period(&self) -> Option<Period> {
        let len = self.computed();
        self.least_period(|found| found.preperiod <= len / 2 && found.preperiod + 3 * found.period <= len)
    }

    /// The value of heap `n`, if it was computed or follows from the period.
    pub fn value(&self, n: u64) -> Option<u64> {
        let index = match self.period {
            Some(Period { period, preperiod }) if n >= self.computed() as u64 => {
                preperiod + ((n - preperiod as u64) % period as u64) as usize
            }
            _ => usize::try_from(n).ok()?,
        };
        match &self.table {
            ValueTable::Narrow(narrow) => narrow.values().get(index).map(|&value| value.into()),
            ValueTable::Wide(wide) => wide.values().get(index).map(|&value| value.into()),
        }
    }

    /// Works until every heap up to `last` has a value. After a limit, the values found so far stay.
    pub fn reach(&mut self, last: u64, budget: &Budget) -> Result<(), Limit> {
        let wanted = usize::try_from(last).unwrap_or(usize::MAX).saturating_add(1);
        while self.period.is_none() && self.computed() < wanted {
            // Looking for a period takes linear time, so it is done whenever the table has grown by a quarter.
            let len = wanted.min(self.computed() + self.computed() / 4 + 64);
            // The tables keep the sizes of heaps in 32 bits.
            if len > u32::MAX as usize / 2 {
                return Err(Limit::Memory);
            }
            self.extend(len, budget)?;
            self.look_for_period();
            budget.report("heaps solved", self.computed() as u64, last.checked_add(1));
        }
        Ok(())
    }

    /// Accepts a period only if the rules are all known and the values go far enough to prove it.
    fn look_for_period(&mut self) {
        if self.rules.complete {
            self.period = self.least_period(|found| found.values_needed(&self.rules) <= self.computed());
        }
    }

    fn lease_for(&mut self, len: usize, budget: &Budget) -> Result<(), Limit> {
        // The values, their copies for the kernels or the counts of the wide table, and the search for a period.
        let bytes_per_heap = if matches!(self.table, ValueTable::Narrow(_)) { 12 } else { 18 };
        let bytes = len * bytes_per_heap + self.rules.takes.len() * 3 * size_of::<Take>();
        match &mut self.lease {
            Some(lease) => lease.resize(bytes),
            None => {
                self.lease = Some(budget.lease(bytes)?);
                Ok(())
            }
        }
    }

    /// Computes values up to `len`, or fewer if the table has to be changed for the wide one.
    fn extend(&mut self, len: usize, budget: &Budget) -> Result<(), Limit> {
        self.lease_for(len, budget)?;
        match &mut self.table {
            ValueTable::Wide(wide) => wide.extend(&self.rules, len, budget),
            ValueTable::Narrow(narrow) => {
                narrow.extend(&self.rules, len, budget)?;
                if narrow.is_outgrown() {
                    let values = narrow.values().iter().map(|&value| value.into()).collect();
                    self.table = ValueTable::Wide(Wide::new(&self.rules, values));
                }
                Ok(())
            }
        }
    }

    fn least_period(&self, accept: impl Fn(Period) -> bool) -> Option<Period> {
        match &self.table {
            ValueTable::Narrow(narrow) => period::least(narrow.values(), accept),
            ValueTable::Wide(wide) => period::least(wide.values(), accept),
        }
    }
}
