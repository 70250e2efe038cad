//! What a search needs to know of a game.

use winward_core::{Halt, Limit};

/// A game with two results. A node is a position with a question, and its *answer* is whether the player to move gets what she
/// is after. She does just if some child's answer is in her favour.
pub(super) trait Tree: Sync {
    type Node: Clone + Send + Sync;
    /// Nodes with the same key and tag have the same answer. All keys are equally long.
    type Key: AsRef<[u64]> + Clone + Default + PartialEq + Send;
    /// What each thread keeps to itself.
    type Scratch: Send;

    /// Whether a line of play may come back to a node, or reach one whose answer cannot be told.
    const IS_IRREGULAR: bool = false;
    /// The nodes that take about a tenth of a millisecond.
    const NODES_IN_A_STEP: u64 = 512;

    fn key_words(&self) -> usize;

    fn scratch(&self) -> Self::Scratch;

    /// The answer, if it is plain without a search. It may replace the node by a simpler one with the same answer.
    fn settle(&self, node: &mut Self::Node, scratch: &mut Self::Scratch) -> Option<bool>;

    fn key(&self, node: &Self::Node) -> Self::Key;

    /// It is below 4.
    fn tag(&self, node: &Self::Node) -> u8;

    /// Whether its search may take long. The children of such a node are shared out among the threads.
    fn is_large(&self, node: &Self::Node) -> bool;

    /// Adds enough children of a node that is not settled to decide it, or else returns the answer.
    fn expand(
        &self,
        node: &Self::Node,
        scratch: &mut Self::Scratch,
        children: &mut Children<Self::Node>,
    ) -> Result<Option<bool>, Halt>;

    /// Gives the children their promise, where that costs more than looking them up. Returns whether one plainly succeeds.
    #[inline(always)]
    fn order(&self, _scratch: &mut Self::Scratch, _children: &mut [Child<Self::Node>]) -> Result<bool, Halt> {
        Ok(false)
    }

    /// Hears that `child` decided `node`, after a search of so many nodes.
    fn reward(&self, _node: &Self::Node, _child: &Self::Node, _nodes: u64, _scratch: &mut Self::Scratch) {}

    /// The answer that `node` has if play from it goes on for ever.
    fn if_endless(&self, _node: &Self::Node) -> Result<bool, Limit> {
        Err(Limit::Size)
    }
}

/// A move.
#[derive(Clone)]
pub(super) struct Child<N> {
    pub(super) node: N,
    /// The greater is tried first.
    pub(super) promise: i32,
    /// Whether the same player moves next.
    pub(super) again: bool,
    /// Whether it has been put off once, because another thread was at it.
    pub(super) was_put_off: bool,
}

/// The moves that are still to be tried, for each node on the present line in turn.
pub(super) struct Children<N> {
    pub(super) all: Vec<Child<N>>,
}

impl<N> Children<N> {
    pub(super) fn new() -> Self {
        Self { all: Vec::new() }
    }

    #[inline(always)]
    pub(super) fn add(&mut self, node: N, promise: i32, again: bool) {
        self.all.push(Child { node, promise, again, was_put_off: false });
    }

    /// Takes out the most promising move of the node whose moves begin at `first`. Most nodes need only one.
    #[inline(always)]
    pub(super) fn take_best(&mut self, first: usize) -> Option<Child<N>> {
        let own = self.all.get(first..).filter(|own| !own.is_empty())?;
        let mut best = 0;
        for (index, child) in own.iter().enumerate().skip(1) {
            best = if child.promise > own[best].promise { index } else { best };
        }
        Some(self.all.swap_remove(first + best))
    }
}
