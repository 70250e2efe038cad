//! Values of games on one heap.

use winward_automata::Numeration;
use winward_automata::logic::Precision;
use winward_core::Budget;
use winward_core::heap::{HeapRules, Period};
use winward_lang::{Instance, Move, Position};
use winward_solve::impartial::heap::HeapValues;
use winward_structure::impartial::{CounterGame, HeapGame, HeapReader};
use winward_verify::period::Periodic;
use winward_verify::theorem::Theorem;
use winward_verify::{Checked, Statement};

use super::{MOST_LISTED, Values, unless_stopped};
use crate::certificate::checked;
use crate::{Basis, Error, Limit, Options};

pub(crate) struct Heap {
    pub(crate) instance: Instance,
    /// The moves and their values; none if a move may leave any smaller heap.
    pub(crate) table: Option<(HeapRules, HeapValues)>,
    /// Whether every size from 0 up is known to be valid.
    pub(crate) has_every_size: bool,
    /// No value is taken from the period until this is there.
    period: Option<Checked<Periodic>>,
    budget: Budget,
}

/// The theorem that a heap's size is its Grundy value.
pub(crate) fn size_is_the_value(instance: &Instance) -> Theorem {
    Theorem {
        states: Statement {
            measure: winward_core::Measure::Grundy,
            grundy: Some(instance.rules().states[0].name.clone()),
            ..Statement::default()
        },
        numeration: Numeration::Base(2),
        precision: Precision::default(),
        ranking: vec![vec![1]],
        automaton: None,
    }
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
            Self { instance: instance.clone(), table, has_every_size, period: None, budget: budget.clone() }
        };
        match unless_stopped(HeapGame::new(instance, budget))?.flatten() {
            Some(HeapGame { moves: Some(moves), has_every_size }) => {
                Ok(Some(heap(Some(moves.clone()), *has_every_size)))
            }
            // The checker takes no theorem about a game that splits.
            Some(HeapGame { moves: None, has_every_size }) if !instance.rules().has_split() => {
                checked(size_is_the_value(instance), instance, budget)?;
                Ok(Some(heap(None, *has_every_size)))
            }
            _ => {
                let takes = last.map(|last| CounterGame::takes_up_to(instance, last, budget)).transpose()?.flatten();
                Ok(takes.map(|rules| heap(Some(rules), true)))
            }
        }
    }

    /// Computes values until heap `n` has one, or a period gives it one.
    pub(crate) fn reach(&mut self, n: u64) -> Result<(), Limit> {
        match &mut self.table {
            Some((_, values)) if values.value(n).is_none() => values.reach(n, &self.budget),
            _ => Ok(()),
        }
    }

    /// The value of heap `n`.
    pub(crate) fn at(&mut self, n: u64) -> Result<u64, Error> {
        self.reach(n)?;
        if self.known(n).is_none() {
            self.checked_period()?;
        }
        Ok(self.known(n).ok_or(Limit::Memory)?)
    }

    /// The same, if it needs no more work.
    pub(crate) fn known(&self, n: u64) -> Option<u64> {
        let Some((_, values)) = &self.table else { return Some(n) };
        values.value(n).filter(|_| n < values.computed() as u64 || self.period.is_some())
    }

    /// The argument for the least period, once the engine has found that.
    pub(crate) fn period(&self) -> Option<Periodic> {
        let (moves, values) = self.table.as_ref()?;
        let Period { period, preperiod } = values.period()?;
        Some(Periodic {
            moves: moves.clone(),
            period: period as u32,
            preperiod: preperiod as u32,
            states: None,
            skips_sizes: !self.has_every_size,
        })
    }

    /// The same, as the checker has accepted it.
    pub(crate) fn checked_period(&mut self) -> Result<Option<&Checked<Periodic>>, Error> {
        if self.period.is_none() {
            self.period = self.period().map(|period| checked(period, &self.instance, &self.budget)).transpose()?;
        }
        Ok(self.period.as_ref())
    }
}

impl Values for Heap {
    fn engine(&self) -> &'static str {
        if self.table.is_some() { "heap" } else { "nim heap" }
    }

    fn value(&mut self, position: &Position) -> Result<u64, Error> {
        self.at(size(position))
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
