//! Canonical forms: their store, and the arithmetic on them.

mod canonical;
mod cut;
mod order;
mod simple;
mod store;
mod sum;
mod value;
mod weight;

use rustc_hash::FxHashMap;
use winward_core::{Budget, Lease, Limit, Player};

pub use self::canonical::Simplification;
use self::order::Comparisons;
pub use self::simple::Simple;
use self::store::Node;
pub use self::store::{Form, Store};
pub use self::value::{Follower, Value};

/// The players, Left first.
pub(crate) const SIDES: [Player; 2] = [Player::First, Player::Second];
const STEPS_BETWEEN_CHECKS: usize = 1 << 12;
/// An entry of a hash map of forms, with room for the map to double.
const BYTES_FOR_AN_ENTRY: usize = 48;

/// What one thread remembers of its work on one [`Store`], and the budget that it works under.
pub struct Notes {
    comparisons: Comparisons,
    sums: FxHashMap<[Form; 2], Form>,
    steps: usize,
    lease: Lease,
    budget: Budget,
}

impl Notes {
    /// Nothing is remembered yet.
    pub fn new(budget: &Budget) -> Result<Self, Limit> {
        let (comparisons, lease) = (Comparisons::new(), budget.lease(0)?);
        Ok(Self { comparisons, sums: FxHashMap::default(), steps: 0, lease, budget: budget.clone() })
    }
}

/// Compares, adds and makes the forms of one store.
pub struct Calculator<'a> {
    store: &'a Store,
    notes: &'a mut Notes,
}

impl<'a> Calculator<'a> {
    /// `notes` must not have been used with another store.
    pub fn new(store: &'a Store, notes: &'a mut Notes) -> Self {
        Self { store, notes }
    }

    /// Runs `job` on a store of its own.
    pub fn alone<T, E: From<Limit>>(
        budget: &Budget,
        job: impl FnOnce(&mut Calculator<'_>) -> Result<T, E>,
    ) -> Result<T, E> {
        job(&mut Calculator::new(&Store::new(budget)?, &mut Notes::new(budget)?))
    }

    /// The form as a number, ups and a nimber, if it is that.
    pub fn as_simple(&self, form: Form) -> Option<&'a Simple> {
        self.node(form).simple.as_deref()
    }

    /// A player's options in the canonical form, in no order that means anything.
    #[inline]
    pub fn options(&self, form: Form, player: Player) -> Result<&'a [Form], Limit> {
        Ok(&self.store.options(self.node(form))?[player as usize])
    }

    /// The same in an order that depends on their values alone, the simplest first.
    pub fn ordered_options(&self, form: Form, player: Player) -> Result<Vec<Form>, Limit> {
        let mut options = self.options(form, player)?.to_vec();
        options.sort_by_cached_key(|&option| self.node(option).rank());
        Ok(options)
    }

    #[inline]
    fn node(&self, form: Form) -> &'a Node {
        self.store.node(form)
    }

    /// Counts `steps`, of a job that holds `bytes` of its own. Now and then it reads the clock and sets the memory aside.
    #[inline]
    pub(crate) fn charge(&mut self, steps: usize, bytes: usize) -> Result<(), Limit> {
        let notes = &mut *self.notes;
        notes.steps += steps;
        if notes.steps < STEPS_BETWEEN_CHECKS {
            return Ok(());
        }
        notes.steps = 0;
        notes.budget.check()?;
        notes.comparisons.grow_within(notes.budget.memory_left());
        notes.lease.resize(bytes + notes.comparisons.bytes() + notes.sums.len() * BYTES_FOR_AN_ENTRY)?;
        self.store.set_memory_aside()
    }

    /// Adds to `results` what `of` makes of `root` and its followers, each after its options. It stops at simple forms.
    pub(crate) fn fold<T>(
        &mut self,
        root: Form,
        results: &mut FxHashMap<Form, T>,
        mut of: impl FnMut(&mut Self, Form, &FxHashMap<Form, T>) -> Result<T, Limit>,
    ) -> Result<(), Limit> {
        let mut open = vec![(root, false)];
        while let Some((form, is_ready)) = open.pop() {
            self.charge(4, results.len() * (BYTES_FOR_AN_ENTRY + 4 * size_of::<T>()))?;
            if results.contains_key(&form) {
                continue;
            } else if is_ready || self.as_simple(form).is_some() {
                let result = of(self, form, results)?;
                results.insert(form, result);
                continue;
            }
            open.push((form, true));
            for player in SIDES {
                open.extend(self.options(form, player)?.iter().map(|&option| (option, false)));
            }
        }
        Ok(())
    }
}
