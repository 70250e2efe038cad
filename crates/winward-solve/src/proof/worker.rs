//! One thread's depth-first search, on a stack of its own so that it can pause.
//!
//! All threads search the same root. Each goes into a node's first child at once. It puts off a later child that another thread
//! is in, and so they divide the nodes all of whose children are needed. That is Weill's ABDADA. Now and then each looks its own
//! line up in the table, and leaves whatever another has settled.
//!
//! A line that comes back to one of its nodes counts as endless play. An answer that rests on that is right for the node to which
//! the line came back, and for those before it, but not for those in between if they are reached some other way. So only answers
//! that rest on no earlier node go into the table.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use winward_core::{Halt, Limit};

use super::table::{Note, Table, hash};
use super::tree::{Child, Children, Tree};

/// A longer line belongs to a game for which looking back along it at each node would be too slow.
const LONGEST_LINE: usize = 4096;
const NO_NODE: usize = usize::MAX;

/// The nodes that some thread is in, by their hashes. An error here costs only time.
pub(super) struct Busy(Vec<AtomicU64>);

impl Busy {
    const BITS: u32 = 12;

    pub(super) fn new() -> Self {
        Self((0..1 << Self::BITS).map(|_| AtomicU64::new(0)).collect())
    }

    #[inline(always)]
    fn slot(&self, hash: u64) -> &AtomicU64 {
        &self.0[(hash >> (64 - Self::BITS)) as usize]
    }
}

/// A node on the present line.
struct Frame<T: Tree> {
    node: T::Node,
    key: T::Key,
    /// Whether the move to it kept the turn.
    again: bool,
    /// Where its children begin.
    first: usize,
    /// Whether one of them has been tried.
    is_begun: bool,
    is_large: bool,
    /// The count of nodes when it was entered.
    nodes: u64,
    /// The depth of the earliest node that its children's answers rest on.
    rests_on: usize,
}

/// What the threads have in common.
pub(super) struct Shared<'a, T> {
    pub(super) tree: &'a T,
    pub(super) table: &'a Table,
    /// Nothing if there is only one thread.
    pub(super) busy: Option<&'a Busy>,
}

/// What is known of a node's children before any is searched.
struct Lookup {
    /// Whether one decides the node.
    succeeds: bool,
    /// One that another thread is in. It is tried first: threads that have learnt different orders would each prove the node by
    /// a move of its own.
    busy_child: Option<usize>,
}

/// The answer of the node that was just left.
struct Left {
    answer: bool,
    again: bool,
    rests_on: usize,
}

/// Each lies in cache lines of its own.
#[repr(align(128))]
pub(super) struct Worker<T: Tree> {
    frames: Vec<Frame<T>>,
    children: Children<T::Node>,
    scratch: T::Scratch,
    root: Option<T::Node>,
    /// Those that it has visited, and the answers that it has stored.
    pub(super) nodes: u64,
    pub(super) stores: u64,
}

impl<T: Tree> Worker<T> {
    pub(super) fn new(tree: &T) -> Self {
        Self { frames: Vec::new(), children: Children::new(), scratch: tree.scratch(), root: None, nodes: 0, stores: 0 }
    }

    pub(super) fn begin(&mut self, root: T::Node) {
        self.frames.clear();
        self.children.all.clear();
        self.root = Some(root);
    }

    /// Visits about `nodes` more nodes. Returns the root's answer once that is known.
    pub(super) fn step(&mut self, shared: &Shared<'_, T>, nodes: u64) -> Result<Option<bool>, Halt> {
        #[cfg(target_arch = "x86_64")]
        if is_x86_feature_detected!("avx2") && is_x86_feature_detected!("bmi2") {
            #[target_feature(enable = "avx2,bmi1,bmi2,lzcnt,popcnt")]
            fn with_vectors<T: Tree>(
                worker: &mut Worker<T>,
                shared: &Shared<'_, T>,
                nodes: u64,
            ) -> Result<Option<bool>, Halt> {
                worker.search(shared, nodes)
            }
            // SAFETY: the processor has AVX2 and BMI2, and every one that does has the other three.
            #[allow(unsafe_code, reason = "a vector kernel")]
            return unsafe { with_vectors(self, shared, nodes) };
        }
        self.search(shared, nodes)
    }

    #[inline(always)]
    fn search(&mut self, shared: &Shared<'_, T>, nodes: u64) -> Result<Option<bool>, Halt> {
        let pause = self.nodes + nodes;
        let mut next = self.root.take().map(|node| Child { node, promise: 0, again: false, was_put_off: false });
        let mut left = self.leave_what_is_settled(shared);
        loop {
            if let Some(child) = next.take() {
                left = self.enter(shared, child)?;
            }
            while let Some(Left { answer, again, rests_on }) = left {
                let Some(frame) = self.frames.last_mut() else { return Ok(Some(answer)) };
                let succeeds = answer == again;
                frame.rests_on = if succeeds { rests_on } else { frame.rests_on.min(rests_on) };
                left = succeeds.then(|| self.leave(shared, true));
            }
            if self.nodes >= pause {
                return Ok(None);
            }
            match self.children.take_best(self.frames[self.frames.len() - 1].first) {
                Some(child) => next = Some(child),
                None => {
                    // The next round of the loop passes this on.
                    left = Some(self.leave(shared, false));
                }
            }
        }
    }

    /// Leaves the earliest node of the line that another thread has settled, if there is one.
    fn leave_what_is_settled(&mut self, Shared { tree, table, busy }: &Shared<'_, T>) -> Option<Left> {
        let busy = (*busy)?;
        let large = self.frames.iter().enumerate().take_while(|(depth, frame)| frame.is_large || *depth == 0);
        let (depth, answer) = large
            .into_iter()
            .find_map(|(depth, frame)| Some((depth, table.get(frame.key.as_ref(), tree.tag(&frame.node))?)))?;
        self.children.all.truncate(self.frames[depth].first);
        let again = self.frames[depth].again;
        for frame in self.frames.drain(depth..).filter(|frame| frame.is_large) {
            busy.slot(hash(frame.key.as_ref())).store(0, Relaxed);
        }
        Some(Left { answer, again, rests_on: NO_NODE })
    }

    /// Settles `child` at once, or puts it off, or makes it the end of the line.
    #[inline(always)]
    fn enter(
        &mut self,
        Shared { tree, table, busy }: &Shared<'_, T>,
        child: Child<T::Node>,
    ) -> Result<Option<Left>, Halt> {
        let Child { mut node, again, was_put_off, .. } = child;
        let known = |answer: bool| Ok(Some(Left { answer, again, rests_on: NO_NODE }));
        self.nodes += 1;
        if let Some(answer) = tree.settle(&mut node, &mut self.scratch) {
            return known(answer);
        }
        let (key, tag, is_large) = (tree.key(&node), tree.tag(&node), tree.is_large(&node));
        if let Some(answer) = table.get(key.as_ref(), tag) {
            return known(answer);
        }
        if T::IS_IRREGULAR {
            if let Some(depth) = self.frames.iter().rposition(|frame| frame.key == key && tree.tag(&frame.node) == tag)
            {
                return Ok(Some(Left { answer: tree.if_endless(&node)?, again, rests_on: depth }));
            } else if self.frames.len() == LONGEST_LINE {
                return Err(Limit::Size.into());
            }
        }
        let is_later = self.frames.last_mut().is_some_and(|parent| std::mem::replace(&mut parent.is_begun, true));
        if let Some(busy) = busy.filter(|_| is_large) {
            let hash = hash(key.as_ref());
            if is_later && !was_put_off && busy.slot(hash).load(Relaxed) == hash {
                self.children.all.push(Child { node, promise: i32::MIN, again, was_put_off: true });
                return Ok(None);
            }
            busy.slot(hash).store(hash, Relaxed);
        }

        let first = self.children.all.len();
        let mut answer = tree.expand(&node, &mut self.scratch, &mut self.children)?;
        if answer.is_none() {
            let Lookup { succeeds, busy_child } = self.look_up_children(tree, table, busy.filter(|_| is_large), first);
            if succeeds || tree.order(&mut self.scratch, &mut self.children.all[first..])? {
                answer = Some(true);
            } else if let Some(child) = busy_child {
                self.children.all[child].promise = i32::MAX;
            }
        }
        self.frames.push(Frame {
            node,
            key,
            again,
            first,
            is_begun: false,
            is_large,
            nodes: self.nodes,
            rests_on: NO_NODE,
        });
        Ok(answer.map(|answer| self.leave(&Shared { tree, table, busy: *busy }, answer)))
    }

    /// What is known of the children from `first` on. Several are fetched before any is read.
    #[inline(always)]
    fn look_up_children(&self, tree: &T, table: &Table, busy: Option<&Busy>, first: usize) -> Lookup {
        const AT_ONCE: usize = 8;
        let mut busy_child = None;
        for (children, first) in self.children.all[first..].chunks(AT_ONCE).zip((first..).step_by(AT_ONCE)) {
            let mut keys: [T::Key; AT_ONCE] = Default::default();
            for (key, child) in keys.iter_mut().zip(children) {
                *key = tree.key(&child.node);
                table.prefetch(key.as_ref());
            }
            for ((key, child), index) in keys.iter().zip(children).zip(first..) {
                if table.get(key.as_ref(), tree.tag(&child.node)) == Some(child.again) {
                    return Lookup { succeeds: true, busy_child };
                } else if busy.is_some_and(|busy| busy.slot(hash(key.as_ref())).load(Relaxed) == hash(key.as_ref())) {
                    busy_child = Some(index);
                }
            }
        }
        Lookup { succeeds: false, busy_child }
    }

    /// Takes the last node off the line.
    #[inline(always)]
    fn leave(&mut self, Shared { tree, table, busy }: &Shared<'_, T>, answer: bool) -> Left {
        let frame = self.frames.pop().expect("a node is left only after it was entered");
        self.children.all.truncate(frame.first);
        let nodes = self.nodes - frame.nodes;
        let rests_on = if T::IS_IRREGULAR && frame.rests_on < self.frames.len() { frame.rests_on } else { NO_NODE };
        if rests_on == NO_NODE {
            table.put(frame.key.as_ref(), Note::new(tree.tag(&frame.node), answer, nodes));
            self.stores += 1;
        }
        if let Some(busy) = busy.filter(|_| frame.is_large) {
            busy.slot(hash(frame.key.as_ref())).store(0, Relaxed);
        }
        if let Some(parent) = self.frames.last().filter(|_| answer == frame.again) {
            tree.reward(&parent.node, &frame.node, nodes, &mut self.scratch);
        }
        Left { answer, again: frame.again, rests_on }
    }
}
