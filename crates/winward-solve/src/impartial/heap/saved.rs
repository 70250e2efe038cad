//! A sequence of values that is kept in a folder as it grows: one file for each stretch, named by its first heap.

use std::time::Duration;

use web_time::Instant;
use winward_core::{Budget, Halt, Limit};
use winward_store::Folder;

use super::{HeapValues, ValueTable, Wide};

const HEAPS_IN_A_BLOCK: usize = 1 << 16;
/// A stretch takes about a twentieth of the time so far, within these bounds.
const SHORTEST_STRETCH: Duration = Duration::from_secs(1);
const LONGEST_STRETCH: Duration = Duration::from_secs(600);

fn name(first: usize) -> String {
    format!("heaps-{first:010}")
}

impl HeapValues {
    /// As [`HeapValues::reach`], from no values, going on from those in `folder` and adding to them.
    pub fn reach_saved(&mut self, last: u64, folder: &Folder, budget: &Budget) -> Result<(), Halt> {
        assert_eq!(self.computed(), 0);
        self.load(last, folder, budget)?;
        let began = Instant::now();
        let mut last_saved = Instant::now();
        let mut saved = self.computed();
        let mut step = 1024;
        while self.value(last).is_none() {
            let stepping = Instant::now();
            let reached = self.reach(last.min((self.computed() + step) as u64), budget);
            // Each step ends with a search for a period, so they must not be short.
            if stepping.elapsed() < SHORTEST_STRETCH / 2 {
                step *= 2;
            }
            let is_due = last_saved.elapsed() >= (began.elapsed() / 20).clamp(SHORTEST_STRETCH, LONGEST_STRETCH);
            if self.computed() > saved && (is_due || reached.is_err() || self.value(last).is_some()) {
                self.save_from(saved, folder)?;
                last_saved = Instant::now();
                saved = self.computed();
            }
            reached?;
        }
        Ok(())
    }

    /// Writes the values from heap `first` on as one stretch.
    fn save_from(&self, first: usize, folder: &Folder) -> Result<(), Halt> {
        let end = self.computed();
        let block = |start: usize| {
            let heaps = start..end.min(start + HEAPS_IN_A_BLOCK);
            heaps.filter_map(|n| self.value(n as u64)).collect()
        };
        folder.write_blocks(&name(first), (first..end).step_by(HEAPS_IN_A_BLOCK).map(block))?;
        Ok(())
    }

    /// Reads the stretches that hold the heaps up to `last`, as far as there are any.
    fn load(&mut self, last: u64, folder: &Folder, budget: &Budget) -> Result<(), Halt> {
        let mut values = Vec::<u32>::new();
        let mut lease = budget.lease(0)?;
        // No value exceeds the number of moves.
        let most =
            |n: usize| (self.rules.takes.len() + self.rules.extras.len() + (n + 1) * self.rules.splits.len()) as u64;
        while values.len() as u64 <= last
            && let Some(file) = folder.read(&name(values.len()))?
        {
            // A file with no block is damaged too, and would otherwise be read for ever.
            for block in 0..file.blocks().max(1) {
                budget.check()?;
                if !(1..=HEAPS_IN_A_BLOCK).contains(&file.count(block)) {
                    return Err(file.damaged().into());
                }
                lease.resize((values.len() + HEAPS_IN_A_BLOCK) * 6)?;
                let wanted =
                    usize::try_from(last.saturating_add(1).saturating_sub(values.len() as u64)).unwrap_or(usize::MAX);
                for value in file.numbers(block)?.into_iter().take(wanted) {
                    match u32::try_from(value) {
                        Ok(narrow) if value <= most(values.len()) => values.push(narrow),
                        _ => return Err(file.damaged().into()),
                    }
                }
            }
        }
        Ok(self.start_with(values, budget)?)
    }

    fn start_with(&mut self, values: Vec<u32>, budget: &Budget) -> Result<(), Limit> {
        if values.is_empty() {
            return Ok(());
        }
        self.lease_for(values.len(), budget)?;
        let is_narrow = match &mut self.table {
            ValueTable::Narrow(narrow) => narrow.start_with(&values),
            ValueTable::Wide(_) => false,
        };
        if !is_narrow {
            self.table = ValueTable::Wide(Wide::new(&self.rules, values));
        }
        self.look_for_period();
        Ok(())
    }
}
