//! Keeps each canonical form once, beside its negative, for any number of threads. Reading takes no lock.

use std::cmp::Reverse;
use std::hash::BuildHasher;
use std::ops::Neg;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Mutex, OnceLock, PoisonError};

use hashbrown::HashTable;
use rustc_hash::FxBuildHasher;
use smallvec::SmallVec;
use winward_core::{Budget, Lease, Limit};

use super::cut::Cut;
use super::simple::Simple;
use crate::Dyadic;

const SHARDS: usize = 16;
const MOST_PAIRS: usize = (1 << 29) - 1;

/// One player's options, ascending.
pub(super) type Options = SmallVec<[Form; 4]>;

/// A value in some [`Store`]. Two of one store are equal just if their values are. Their order means nothing.
///
/// From its lowest bit it holds which of a pair of negatives it is, whether the two are equal, and the pair's index.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Form(pub(super) u32);

impl Form {
    /// Zero, in every store.
    pub const ZERO: Self = Self(0b10);
    /// The game that is being simplified, which is in no store.
    pub(super) const PENDING: Self = Self(u32::MAX >> 1);
}

impl Neg for Form {
    type Output = Self;

    #[inline]
    fn neg(self) -> Self {
        Self(self.0 ^ (!self.0 >> 1 & 1))
    }
}

pub(super) struct Node {
    /// The numbers below this cut are those that the game is at least.
    pub(super) floor: Cut,
    /// Those above this one are those that it is at most.
    pub(super) ceiling: Cut,
    pub(super) simple: Option<Box<Simple>>,
    /// Left's and Right's. Those of a simple form are listed when they are first needed.
    options: OnceLock<[Options; 2]>,
    /// No simple follower has a larger one.
    pub(super) largest_nimber: u64,
    /// A hash of its value, which is the same in every store.
    pub(super) fingerprint: u64,
    /// The longest way down to a simple form.
    height: u32,
    pub(super) is_all_small: bool,
}

impl Node {
    fn of_simple(simple: Simple) -> Self {
        let [floor, ceiling] = simple.cuts();
        Self {
            floor,
            ceiling,
            options: OnceLock::new(),
            largest_nimber: simple.nimber,
            fingerprint: FxBuildHasher.hash_one(&simple),
            height: 0,
            is_all_small: simple.number == Dyadic::ZERO,
            simple: Some(Box::new(simple)),
        }
    }

    /// The game with these options, which must be no number. Each player then has one.
    pub(super) fn of_options(options: [Options; 2], store: &Store) -> Self {
        let [left, right] = options.each_ref().map(|own| own.iter().map(|&option| store.node(option)));
        let all = || left.clone().chain(right.clone());
        let blend = |sum: u64, node: &Node| sum.wrapping_add(FxBuildHasher.hash_one(node.fingerprint));
        Self {
            floor: right.clone().map(|node| &node.ceiling).min().expect("Right has an option").clone(),
            ceiling: left.clone().map(|node| &node.floor).max().expect("Left has an option").clone(),
            simple: None,
            largest_nimber: all().map(|node| node.largest_nimber).max().unwrap_or(0),
            fingerprint: FxBuildHasher.hash_one([left.clone().fold(1, blend), right.clone().fold(2, blend)]),
            height: all().map(|node| node.height + 1).max().unwrap_or(0),
            is_all_small: all().all(|node| node.is_all_small),
            options: OnceLock::from(options),
        }
    }

    /// Its place among the options of a printed form.
    pub(super) fn rank(&self) -> impl Ord + use<> {
        let infinitesimal = self.simple.as_ref().map(|simple| (simple.ups.abs(), simple.ups < 0, simple.nimber));
        let stops = [self.ceiling.number.clone(), self.floor.number.clone()];
        (self.height, infinitesimal, Reverse(stops), self.fingerprint)
    }

    fn bytes(&self) -> usize {
        let options = self.options.get().map_or(0, |[left, right]| left.len() + right.len());
        size_of::<Self>() + size_of::<Simple>() + options * size_of::<Form>() + self.floor.number.bytes()
    }
}

/// The canonical forms that have been met.
pub struct Store {
    pairs: boxcar::Vec<[Node; 2]>,
    /// The first form of each pair, with the hash of what it is made of.
    shards: [Mutex<HashTable<(u64, Form)>>; SHARDS],
    bytes: AtomicUsize,
    lease: Mutex<Lease>,
}

impl Store {
    /// It holds zero. Its memory counts against `budget`.
    pub fn new(budget: &Budget) -> Result<Self, Limit> {
        let lease = Mutex::new(budget.lease(0)?);
        let store = Self { pairs: boxcar::Vec::new(), shards: Default::default(), bytes: AtomicUsize::new(0), lease };
        store.simple(Dyadic::ZERO.into()).map(|_| store)
    }

    #[inline]
    pub(super) fn node(&self, Form(form): Form) -> &Node {
        &self.pairs[form as usize >> 2][form as usize & 1]
    }

    pub(super) fn set_memory_aside(&self) -> Result<(), Limit> {
        self.lease.lock().unwrap_or_else(PoisonError::into_inner).resize(self.bytes.load(Relaxed))
    }

    #[inline]
    pub(super) fn options<'a>(&self, node: &'a Node) -> Result<&'a [Options; 2], Limit> {
        match node.options.get() {
            Some(options) => Ok(options),
            None => self.list_options(node),
        }
    }

    #[cold]
    fn list_options<'a>(&self, node: &'a Node) -> Result<&'a [Options; 2], Limit> {
        let simple = node.simple.as_deref().expect("any other form is made from its options");
        let of_left = |simple: &Simple| -> Result<Options, Limit> {
            simple.left_options()?.into_iter().map(|option| self.simple(option)).collect()
        };
        let options = [of_left(simple)?, negated(&of_left(&-simple)?)];
        self.bytes.fetch_add(2 * size_of_val(&options[0][..]), Relaxed);
        Ok(node.options.get_or_init(|| options))
    }

    /// The form of a number, ups and a nimber.
    pub fn simple(&self, simple: Simple) -> Result<Form, Limit> {
        let sign = (&simple.number, simple.ups).cmp(&(&Dyadic::ZERO, 0));
        let first = if sign.is_lt() { -&simple } else { simple };
        let form = self.find_or_add(
            FxBuildHasher.hash_one(&first),
            sign.is_eq(),
            |node| node.simple.as_deref() == Some(&first),
            || [Node::of_simple(first.clone()), Node::of_simple(-&first)],
        )?;
        Ok(if sign.is_lt() { -form } else { form })
    }

    /// The form that has these options, which are canonical, and that is not simple.
    pub(super) fn compound(&self, mut options: [Options; 2]) -> Result<Form, Limit> {
        options.iter_mut().for_each(|own| own.sort_unstable());
        let negative = [negated(&options[1]), negated(&options[0])];
        let order = options.cmp(&negative);
        let pair = if order.is_gt() { [negative, options] } else { [options, negative] };
        let form = self.find_or_add(
            FxBuildHasher.hash_one(&pair[0]),
            order.is_eq(),
            |node| node.simple.is_none() && node.options.get() == Some(&pair[0]),
            || pair.clone().map(|options| Node::of_options(options, self)),
        )?;
        Ok(if order.is_gt() { -form } else { form })
    }

    fn find_or_add(
        &self,
        hash: u64,
        is_its_negative: bool,
        is_it: impl Fn(&Node) -> bool,
        make: impl FnOnce() -> [Node; 2],
    ) -> Result<Form, Limit> {
        let mut shard = self.shards[(hash >> 40) as usize % SHARDS].lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(&(_, form)) = shard.find(hash, |&(own, form)| own == hash && is_it(self.node(form))) {
            return Ok(form);
        }
        let pair = make();
        self.bytes.fetch_add(2 * pair[0].bytes(), Relaxed);
        let index = Some(self.pairs.push(pair)).filter(|&index| index < MOST_PAIRS).ok_or(Limit::Memory)?;
        let form = Form((index as u32) << 2 | u32::from(is_its_negative) << 1);
        shard.insert_unique(hash, (hash, form), |&(own, _)| own);
        Ok(form)
    }
}

fn negated(options: &[Form]) -> Options {
    let mut negatives: Options = options.iter().map(|&option| -option).collect();
    negatives.sort_unstable();
    negatives
}
