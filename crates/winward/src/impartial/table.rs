//! A table along one heap, straight from its values.

use winward_lang::{Instance, Template};

use super::heap::Heap;
use crate::{Error, Options, Outcome, Row, Setup, Table};

/// Fills `table` if all that varies is the size of a heap, and nothing is asked that needs its moves.
pub(crate) fn fill_from_heap(table: &mut Table, setup: &Setup, options: &Options) -> Result<bool, Error> {
    let rules = &table.starts.rules.0;
    let budget = &options.budget;
    let is_heap = |(name, template): &(String, Template)| {
        *name == rules.states[0].name && matches!(template, Template::Range(0.., _))
    };
    let needs_more = table.ask.moves
        || table.ask.remoteness
        || table.selection.condition.is_some()
        || setup.misere
        || !setup.after.is_empty();
    let (&[(first, last)], true, false) =
        (&table.starts.ranges[..], table.starts.templates.iter().any(is_heap), needs_more)
    else {
        return Ok(false);
    };
    let first = first as u64;
    let last = last as u64;
    let instance = Instance::unvalidated(rules.clone(), &table.starts.settings(0), false, budget)?;
    let Some(mut heap) = Heap::new(&instance, Some(last), budget)?.filter(|heap| heap.has_every_size) else {
        return Ok(false);
    };
    let saved = options.save.as_ref().map_or(Ok(()), |save| save.fill(&mut heap, last, options));
    table.limit = match saved.and_then(|()| heap.at(last)) {
        Ok(_) => None,
        Err(Error::Limit(limit)) => Some(limit),
        Err(error) => return Err(error),
    };
    let Some((_, values)) = &heap.table else { return Ok(false) };
    table.engine = Some("heap");
    let outcome = |value: Option<u64>| value.map(|value| if value == 0 { Outcome::Lose } else { Outcome::Win });
    if !table.selection.summary {
        let _lease = budget.lease(((last - first) as usize).saturating_add(1).saturating_mul(4 * size_of::<Row>()))?;
        for n in first..=last {
            let value = heap.known(n);
            table.add(Row {
                ordinal: n - first,
                outcome: outcome(value),
                best: None,
                remoteness: None,
                grundy: value.filter(|_| table.ask.grundy),
            });
        }
        return Ok(true);
    }
    // Each heap of one period stands for all those a multiple of the period above it. Without a period, one unknown heap
    // stands for all the rest.
    let step = values.period().map_or(1, |period| period.period as u64);
    let repeating = first.max(values.computed() as u64);
    for n in first..=last.min(repeating + step - 1) {
        table.counts.add(outcome(heap.known(n)), if n < repeating { 1 } else { (last - n) / step + 1 });
        table.max_grundy = table.max_grundy.max(heap.known(n).filter(|_| table.ask.grundy));
    }
    Ok(true)
}
