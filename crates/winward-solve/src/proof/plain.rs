//! Any game, given only its moves.
//!
//! Each child is looked into before it is searched. That finds the moves which end the game, and counts the replies: moves that
//! leave few come first, and among those the ones that have decided nodes before. A move is known by the bits that it changes.

use smallvec::SmallVec;
use winward_core::{Budget, Game, Halt, Limit, Moves, Outcome, Step};

use super::board::against;
use super::driver::Driver;
use super::table::hash;
use super::tree::{Child, Children, Tree};

const HISTORY_BITS: u32 = 14;
/// The promise of a move that has always decided its node, and what each reply takes off.
const FOR_SUCCESS: u32 = 256;
const FOR_A_REPLY: i32 = 16;

type Words = SmallVec<[u64; 4]>;

#[derive(Clone)]
pub(super) struct Node {
    /// It is canonical.
    position: Words,
    /// Whether the player to move gets at least this.
    goal: Outcome,
    /// The slot in the history of the move that led here.
    slot: u16,
}

pub(super) struct Scratch {
    moves: Moves,
    replies: Moves,
    /// For each move, how often it was listed and how often it decided a node, both of late.
    history: Vec<[u32; 2]>,
}

/// What a search does about a line of play that comes back to one of its positions.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Cycles {
    /// It counts as endless play. That is right, but with many cycles little can be remembered.
    Judge,
    /// The search stops with [`Limit::Size`].
    GiveUp,
}

pub(super) struct Plain<'a>(&'a dyn Game, Cycles);

impl Plain<'_> {
    fn ending(&self, position: &[u64], moves: &mut Moves) -> Result<Option<Outcome>, Halt> {
        moves.clear();
        Ok(self.0.expand(position, moves)?.or(moves.is_empty().then_some(Outcome::Lose)))
    }
}

impl Tree for Plain<'_> {
    type Node = Node;
    type Key = Words;
    type Scratch = Scratch;

    const IS_IRREGULAR: bool = true;
    const NODES_IN_A_STEP: u64 = 64;

    fn key_words(&self) -> usize {
        self.0.words()
    }

    fn scratch(&self) -> Scratch {
        Scratch {
            moves: Moves::new(self.0.words()),
            replies: Moves::new(self.0.words()),
            history: vec![[0; 2]; 1 << HISTORY_BITS],
        }
    }

    fn settle(&self, _: &mut Node, _: &mut Scratch) -> Option<bool> {
        None
    }

    #[inline(always)]
    fn key(&self, node: &Node) -> Words {
        Words::from_slice(&node.position)
    }

    #[inline(always)]
    fn tag(&self, node: &Node) -> u8 {
        (node.goal == Outcome::Win).into()
    }

    fn is_large(&self, _: &Node) -> bool {
        true
    }

    #[inline(always)]
    fn expand(&self, node: &Node, scratch: &mut Scratch, children: &mut Children<Node>) -> Result<Option<bool>, Halt> {
        let moves = &mut scratch.moves;
        if let Some(outcome) = self.ending(&node.position, moves)? {
            return Ok(Some(outcome >= node.goal));
        }
        let first = children.all.len();
        for (child, step) in moves.iter() {
            if step == Step::Beyond {
                return Err(Limit::Horizon.into());
            }
            let change: Words = child.iter().zip(&node.position).map(|(new, old)| new ^ old).collect();
            let slot = (hash(&change) >> (64 - HISTORY_BITS)) as u16;
            let goal = if step == Step::Again { node.goal } else { against(node.goal) };
            children.add(Node { position: Words::new(), goal, slot }, 0, step == Step::Again);
        }
        self.0.canonical_each(moves.children_mut());
        for (child, (position, _)) in children.all[first..].iter_mut().zip(moves.iter()) {
            child.node.position = Words::from_slice(position);
        }
        Ok(None)
    }

    /// This comes after the table has been asked, which costs far less.
    #[inline(always)]
    fn order(&self, scratch: &mut Scratch, children: &mut [Child<Node>]) -> Result<bool, Halt> {
        let has_a_choice = children.len() > 1;
        for child in children.iter_mut().filter(|_| has_a_choice) {
            let [listed, decided] = &mut scratch.history[usize::from(child.node.slot)];
            *listed += 1;
            if *listed == 1 << 12 {
                (*listed, *decided) = (*listed / 2, *decided / 2);
            }
            let success = (*decided * FOR_SUCCESS / (*listed + 4)) as i32;
            child.promise = match self.ending(&child.node.position, &mut scratch.replies)? {
                Some(outcome) if (outcome >= child.node.goal) == child.again => i32::MAX,
                Some(_) => i32::MIN + 1,
                None if child.again => success,
                None => success - FOR_A_REPLY * scratch.replies.len().min(1 << 16) as i32,
            };
            if child.promise == i32::MAX {
                return Ok(true);
            }
        }
        Ok(false)
    }

    #[inline(always)]
    fn reward(&self, _: &Node, child: &Node, _: u64, scratch: &mut Scratch) {
        let [listed, decided] = &mut scratch.history[usize::from(child.slot)];
        *decided = (*decided + 1).min(*listed);
    }

    fn if_endless(&self, node: &Node) -> Result<bool, Limit> {
        if self.1 == Cycles::Judge { Ok(self.0.endless(&node.position) >= node.goal) } else { Err(Limit::Size) }
    }
}

/// A search of any game, which remembers what it has settled.
///
/// It stops with [`Limit::Size`] at a line of thousands of moves, and with [`Limit::Horizon`] at a move beyond the horizon.
pub struct PlainSearch<'a>(Driver<Plain<'a>>);

impl<'a> PlainSearch<'a> {
    /// A search that has settled nothing yet.
    pub fn new(game: &'a dyn Game, cycles: Cycles, budget: &Budget) -> Result<Self, Limit> {
        Driver::new(Plain(game, cycles), budget).map(Self)
    }

    /// The positions that it has visited.
    pub fn nodes(&self) -> u64 {
        self.0.nodes()
    }

    /// The outcome of a canonical position; and unless it is lost or over, a position that a move leads to and that keeps the
    /// outcome, with its own. The moves are tried in a fixed order, so that does not depend on the threads.
    pub fn solve(&mut self, position: &[u64]) -> Result<(Outcome, Option<(Vec<u64>, Outcome)>), Halt> {
        for goal in [Outcome::Win, Outcome::Draw] {
            let (scratch, children) = (&mut self.0.tree.scratch(), &mut Children::new());
            match self.0.tree.expand(&Node { position: position.into(), goal, slot: 0 }, scratch, children)? {
                Some(true) => return Ok((goal, None)),
                Some(false) => continue,
                None => {}
            }
            // The look into the children stops at a move that succeeds at once, and leaves that the most promising.
            self.0.tree.order(scratch, &mut children.all)?;
            self.0.open_with(children.all.iter().map(|child| child.node.clone()))?;
            while let Some(child) = children.take_best(0) {
                if self.0.answer(&child.node)? == child.again {
                    let step = if child.again { Step::Again } else { Step::Pass };
                    return Ok((goal, Some((child.node.position.to_vec(), step.for_mover(goal)))));
                }
            }
        }
        Ok((Outcome::Lose, None))
    }
}
