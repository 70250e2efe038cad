//! Values of games on one heap.

use winward_core::Budget;
use winward_core::heap::HeapRules;
use winward_lang::{Instance, Move, Position};
use winward_solve::impartial::heap::HeapValues;
use winward_structure::impartial::{HeapReader, takes_up_to};

use super::{MOST_LISTED, Values, unless_stopped};
use crate::{Basis, Error, Limit, Options};

pub(crate) struct Heap {
    pub(crate) instance: Instance,
    /// The moves and their values; none if a move may leave any smaller heap.
    pub(crate) table: Option<(HeapRules, HeapValues)>,
    /// Whether every size from 0 up is known to be valid.
    pub(crate) has_every_size: bool,
    budget: Budget,
}

fn size(position: &Position) -> u64 {
    position.state[0].as_int().unwrap_or(0) as u64
}

pub(super) fn values(
    instance: &Instance,
    starts: &[&Position],
    options: &Options,
) -> Result<Option<Box<dyn Values>>, Error> {
    let last = starts.iter().map(|start| size(start)).max();
    Ok(Heap::new(instance, last, &options.budget)?.map(|heap| Box::new(heap) as Box<dyn Values>))
}

impl Heap {
    /// The engine for the heaps up to `last`, or else for all, if this is a heap game.
    pub(crate) fn new(instance: &Instance, last: Option<u64>, budget: &Budget) -> Result<Option<Self>, Error> {
        let heap = |rules: Option<HeapRules>, has_every_size| {
            let table = rules.map(|rules| (rules.clone().normalised(), HeapValues::new(rules)));
            Self { instance: instance.clone(), table, has_every_size, budget: budget.clone() }
        };
        if let Some(mut reader) = unless_stopped(HeapReader::new(instance, budget))?.flatten() {
            let has_every_size = unless_stopped(reader.has_every_size())? == Some(true);
            if unless_stopped(reader.is_nim_heap())? == Some(true) {
                return Ok(Some(heap(None, has_every_size)));
            } else if let Some(rules) = unless_stopped(reader.rules())?.flatten() {
                return Ok(Some(heap(Some(rules), has_every_size)));
            }
        }
        let takes = last.and_then(|last| takes_up_to(instance, last, budget));
        budget.check()?;
        Ok(takes.map(|rules| heap(Some(rules), true)))
    }

    pub(crate) fn at(&mut self, n: u64) -> Result<u64, Limit> {
        let Some((_, values)) = &mut self.table else { return Ok(n) };
        if values.value(n).is_none() {
            values.reach(n, &self.budget)?;
        }
        values.value(n).ok_or(Limit::Memory)
    }
}

impl Values for Heap {
    fn engine(&self) -> &'static str {
        if self.table.is_some() { "heap" } else { "nim heap" }
    }

    fn value(&mut self, position: &Position) -> Result<u64, Error> {
        Ok(self.at(size(position))?)
    }

    fn basis(&self, position: &Position) -> Basis {
        match &self.table {
            None => Basis::Theorem,
            Some((_, values)) if size(position) >= values.computed() as u64 => Basis::Period,
            Some(_) => Basis::Search,
        }
    }

    fn moves_by_shortcut(&mut self, position: &Position, value: u64, most: usize) -> Result<Option<Vec<Move>>, Error> {
        let n = size(position);
        // Listing is slow enough that for a single move it pays to skip it sooner.
        if n <= if most == 1 { MOST_LISTED >> 6 } else { MOST_LISTED } {
            return Ok(None);
        }
        let pair = match &self.table {
            None => (value < n).then_some([0, value]),
            Some((rules, _)) if !rules.complete || most > 1 => return Ok(None),
            Some((rules, values)) => {
                // Along a split, the values of both parts repeat once the smaller has passed the preperiod.
                let tried = values.period().map_or(usize::MAX, |period| 2 * (period.preperiod + period.period));
                let alone = |splits: &[_]| HeapRules { splits: splits.to_vec(), ..rules.clone() };
                let sum = |&[a, b]: &[usize; 2]| Some(values.value(a as u64)? ^ values.value(b as u64)?);
                let kinds: Vec<_> = rules.splits.chunks(1).chain([&[][..]]).map(alone).collect();
                let mut pairs = kinds.iter().flat_map(|kind| {
                    kind.options(n as usize).take(tried.saturating_add(kind.takes.len() + kind.extras.len()))
                });
                pairs.find(|pair| sum(pair) == Some(value)).map(|pair| pair.map(|size| size as u64))
            }
        };
        pair.map_or(Ok(Some(Vec::new())), |pair| {
            unless_stopped(HeapReader::moves_to(&self.instance, n, pair, most.min(1000), &self.budget))
        })
    }
}
