//! Grundy values of games played on one heap, which a move shrinks or splits in two.

mod kernel;
mod narrow;
mod pairs;
mod period;
mod saved;
mod sparse;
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
    table: Table,
    period: Option<Period>,
    lease: Option<Lease>,
}

enum Table {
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
        let table = if rules.splits.is_empty() && wide.runs() <= 4 + rules.takes.len() / 16 {
            Table::Wide(wide)
        } else {
            Table::Narrow(Box::new(Narrow::new(kernel)))
        };
        Self { rules, table, period: None, lease: None }
    }

    /// How many heaps have been computed one by one.
    pub fn computed(&self) -> usize {
        match &self.table {
            Table::Narrow(narrow) => narrow.values().len(),
            Table::Wide(wide) => wide.values().len(),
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
            Table::Narrow(narrow) => narrow.values().get(index).map(|&value| value.into()),
            Table::Wide(wide) => wide.values().get(index).map(|&value| value.into()),
        }
    }

    /// Works until every heap up to `last` has a value. After a limit, the values found so far stay.
    pub fn reach(&mut self, last: u64, budget: &Budget) -> Result<(), Limit> {
        let wanted = usize::try_from(last).unwrap_or(usize::MAX).saturating_add(1);
        while self.period.is_none() && self.computed() < wanted {
            // Looking for a period takes linear time, so it is done whenever the table has grown by a quarter.
            let len = wanted.min(self.computed() + self.computed() / 4 + 64);
            if len > u32::MAX as usize / 2 {
                return Err(Limit::Memory);
            }
            self.extend(len, budget)?;
            self.look_for_period();
            budget.report("heaps solved", self.computed() as u64, last.checked_add(1));
        }
        Ok(())
    }

    fn look_for_period(&mut self) {
        if self.rules.complete {
            self.period = self.least_period(|found| found.values_needed(&self.rules) <= self.computed());
        }
    }

    fn lease_for(&mut self, len: usize, budget: &Budget) -> Result<(), Limit> {
        // The values, their copies for the kernels or the counts of the wide table, and the search for a period.
        let bytes_per_heap = if matches!(self.table, Table::Narrow(_)) { 12 } else { 18 };
        let bytes = len * bytes_per_heap + self.rules.takes.len() * 3 * size_of::<Take>();
        match &mut self.lease {
            Some(lease) => lease.resize(bytes),
            None => budget.lease(bytes).map(|lease| self.lease = Some(lease)),
        }
    }

    fn extend(&mut self, len: usize, budget: &Budget) -> Result<(), Limit> {
        self.lease_for(len, budget)?;
        match &mut self.table {
            Table::Wide(wide) => wide.extend(&self.rules, len, budget),
            Table::Narrow(narrow) => {
                narrow.extend(&self.rules, len, budget)?;
                if narrow.is_outgrown() {
                    let values = narrow.values().iter().map(|&value| value.into()).collect();
                    self.table = Table::Wide(Wide::new(&self.rules, values));
                }
                Ok(())
            }
        }
    }

    fn least_period(&self, accept: impl Fn(Period) -> bool) -> Option<Period> {
        match &self.table {
            Table::Narrow(narrow) => period::least(narrow.values(), accept),
            Table::Wide(wide) => period::least(wide.values(), accept),
        }
    }
}
