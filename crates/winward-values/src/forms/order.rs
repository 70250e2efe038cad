//! Comparing forms. G ≤ H unless H ≤ some left option of G, or some right option of H ≤ G.

use std::cmp::Ordering;

use rustc_hash::FxHashMap;
use winward_core::Limit;

use super::store::Node;
use super::{Calculator, Form, Simple};

const FIRST_BITS: u32 = 8;
const MOST_BITS: u32 = 25;

/// Comparisons that were made. A newer one takes the place of an older, and an entry holds both forms whole.
pub(super) struct Comparisons {
    entries: Vec<u64>,
    written: usize,
    /// Those with [`Form::PENDING`].
    pub(super) pending: FxHashMap<[Form; 2], bool>,
    open: Vec<Question>,
}

/// Whether the first form is at most the second, and how many of their options have been tried.
#[derive(Clone, Copy)]
struct Question {
    pair: [Form; 2],
    tried: usize,
}

impl Comparisons {
    pub(super) fn new() -> Self {
        Self { entries: vec![0; 1 << FIRST_BITS], written: 0, pending: FxHashMap::default(), open: Vec::new() }
    }

    pub(super) fn bytes(&self) -> usize {
        size_of_val(&self.entries[..])
            + 2 * size_of_val(&self.open[..])
            + self.pending.len() * super::BYTES_FOR_AN_ENTRY
    }

    /// Makes more room, if what there is has been filled and it takes a small part of `free_memory`.
    pub(super) fn grow_within(&mut self, free_memory: usize) {
        let len = 4 * self.entries.len();
        if self.written > self.entries.len() && len <= 1 << MOST_BITS && 64 * len < free_memory {
            for entry in std::mem::replace(&mut self.entries, vec![0; len]).into_iter().filter(|&entry| entry != 0) {
                let slot = self.slot(entry & !1);
                self.entries[slot] = entry;
            }
        }
    }

    /// The entry for a pair that is not in order. Their negatives, swapped, share it.
    #[inline]
    fn key([lower, upper]: [Form; 2]) -> u64 {
        let key = |lower: Form, upper: Form| u64::from(lower.0) << 33 | u64::from(upper.0) << 2 | 0b10;
        key(lower, upper).min(key(-upper, -lower))
    }

    #[inline]
    fn slot(&self, key: u64) -> usize {
        (key.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> (64 - self.entries.len().trailing_zeros())) as usize
    }

    #[inline]
    fn get(&self, pair: [Form; 2]) -> Option<bool> {
        if pair.contains(&Form::PENDING) {
            return self.pending.get(&pair).copied();
        }
        let key = Self::key(pair);
        Some(self.entries[self.slot(key)]).filter(|entry| entry & !1 == key).map(|entry| entry & 1 == 1)
    }

    #[inline]
    fn put(&mut self, pair: [Form; 2], holds: bool) {
        if pair.contains(&Form::PENDING) {
            self.pending.insert(pair, holds);
        } else {
            let slot = self.slot(Self::key(pair));
            self.entries[slot] = Self::key(pair) | u64::from(holds);
            self.written += 1;
        }
    }
}

impl Calculator<'_> {
    /// How `own` stands to `other`; nothing if they are confused.
    pub fn compare(&mut self, own: Form, other: Form) -> Result<Option<Ordering>, Limit> {
        Ok(if own == other {
            Some(Ordering::Equal)
        } else if self.is_at_most(own, other)? {
            Some(Ordering::Less)
        } else {
            self.is_at_most(other, own)?.then_some(Ordering::Greater)
        })
    }

    /// Whether `lower` ≤ `upper`.
    #[inline]
    pub fn is_at_most(&mut self, lower: Form, upper: Form) -> Result<bool, Limit> {
        self.is_in_order([lower, upper], None)
    }

    /// The same, where either may be [`Form::PENDING`] and then stands for `pending`.
    #[inline]
    pub(super) fn is_in_order(&mut self, pair: [Form; 2], pending: Option<&Node>) -> Result<bool, Limit> {
        match self.at_a_glance(pair, pending) {
            Some(holds) => Ok(holds),
            None => self.by_options(pair, pending),
        }
    }

    #[inline]
    fn nodes<'n>(&self, pair: [Form; 2], pending: Option<&'n Node>) -> [&'n Node; 2]
    where
        Self: 'n,
    {
        pair.map(|form| pending.filter(|_| form == Form::PENDING).unwrap_or_else(|| self.node(form)))
    }

    /// This settles every comparison with a number, so no number's options are ever needed.
    #[inline]
    fn at_a_glance(&self, pair: [Form; 2], pending: Option<&Node>) -> Option<bool> {
        if pair[0] == pair[1] {
            return Some(true);
        }
        let [lower, upper] = self.nodes(pair, pending);
        if lower.floor > upper.floor || lower.ceiling > upper.ceiling {
            Some(false)
        } else if lower.ceiling < upper.floor {
            Some(true)
        } else if let Some((lower, upper)) = lower.simple.as_ref().zip(upper.simple.as_ref()) {
            Some(lower.is_at_most(upper))
        } else {
            self.notes.comparisons.get(pair)
        }
    }

    fn by_options(&mut self, pair: [Form; 2], pending: Option<&Node>) -> Result<bool, Limit> {
        self.notes.comparisons.open.clear();
        let mut top = Question { pair, tried: 0 };
        'questions: loop {
            let [lower, upper] = self.with_near_stars(top.pair, pending)?;
            let [lower_node, upper_node] = self.nodes([lower, upper], pending);
            let (lefts, rights) = (&self.store.options(lower_node)?[0], &self.store.options(upper_node)?[1]);
            self.charge(1 + (lefts.len() + rights.len()) / 4, 0)?;
            let mut holds = true;
            while holds && top.tried < lefts.len() + rights.len() {
                let refutation = match lefts.get(top.tried) {
                    Some(&left) => [upper, left],
                    None => [rights[top.tried - lefts.len()], lower],
                };
                top.tried += 1;
                let Some(refutes) = self.at_a_glance(refutation, pending) else {
                    self.notes.comparisons.open.push(top);
                    top = Question { pair: refutation, tried: 0 };
                    continue 'questions;
                };
                holds = !refutes;
            }
            loop {
                self.notes.comparisons.put(top.pair, holds);
                let Some(parent) = self.notes.comparisons.open.pop() else { return Ok(holds) };
                top = parent;
                if !std::mem::take(&mut holds) {
                    break;
                }
            }
        }
    }

    /// The pair with a *remote* star replaced by the least one. All nimbers that no follower of a game equals compare with it
    /// alike, so a heap of any size costs little.
    #[inline]
    fn with_near_stars(&self, mut pair: [Form; 2], pending: Option<&Node>) -> Result<[Form; 2], Limit> {
        let nodes = self.nodes(pair, pending);
        for own in 0..2 {
            let nimber = remote_star(nodes[1 - own]);
            if let Some(simple) = nodes[own].simple.as_deref().filter(|simple| simple.nimber > nimber) {
                pair[own] = self.store.simple(Simple { nimber, ..simple.clone() })?;
            }
        }
        Ok(pair)
    }
}

/// A nimber that is remote for the game, whatever number and ups are added to it. A pending game may itself equal the nimber
/// after those of its followers.
pub(super) fn remote_star(node: &Node) -> u64 {
    (node.largest_nimber.saturating_add(1) | 1).saturating_add(1)
}
