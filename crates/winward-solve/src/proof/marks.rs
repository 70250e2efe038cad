//! Games in which a move claims any free cell, and the first to hold a set wins.
//!
//! A further cell never harms its owner here, so neither does a turn, and a cell that is in no *live* set can be forgotten. A set
//! is live while the opponent has none of its cells, and it *needs* those that are free.
//!
//! - A set that needs one cell is a threat. One must be blocked, and two cannot be.
//! - Weigh each live set of the maker's by a half for each cell that it needs. If the total is below a half, or below one once the
//!   opponent has claimed the heaviest cell, he can keep it so: the theorem of Erdős and Selfridge.
//! - Nor does she win if each of those sets needs both cells of one of some disjoint pairs.
//! - If every live set that needs one cell needs a certain other too, the other is at least as good a move.

use winward_core::local::{Code, SetGame};
use winward_core::{Halt, Outcome, Player};

use super::board::{Board, Pruning, maker};
use super::symmetry::Symmetries;
use super::tree::{Children, Tree};
use crate::bits::{Bits, key_of_two};

/// The weight of a set that is held. One that needs more than 24 cells weighs 1, which errs on the safe side.
const WHOLE: u64 = 1 << 24;
const LARGE: i32 = 10;
const FEW_MARKS: i32 = 10;
/// Pairs are looked for only among so few live sets.
const MOST_PAIRED: usize = 16;

#[derive(Clone, Copy)]
pub(super) struct Node<B> {
    /// For each player, the cells that she may yet hold or holds. A cell that is free is in both, and one that is forgotten in
    /// neither.
    allowed: [B; 2],
    mover: Player,
    maker: Player,
}

impl<B: Bits> Node<B> {
    #[inline(always)]
    fn free(&self) -> B {
        self.allowed[0] & self.allowed[1]
    }
}

pub(super) struct Marks<B, const WORDS: usize> {
    /// The cell of each bit.
    cells: Vec<usize>,
    closed: B,
    sets: [Vec<B>; 2],
    symmetries: Symmetries<B>,
    when_full: Option<Player>,
    pruning: Pruning,
}

pub(super) struct Scratch<B> {
    /// For each player, what each live set needs, at the node that was last settled.
    needs: [Vec<B>; 2],
    /// For each free cell, the weight of the sets that need it, and the cells that all of those need.
    weights: Vec<u64>,
    companions: Vec<B>,
}

#[inline(always)]
fn weight<B: Bits>(needs: B) -> u64 {
    (WHOLE >> needs.count().min(24)).max(1)
}

impl<B: Bits, const WORDS: usize> Marks<B, WORDS> {
    /// Nothing if there are too many cells.
    pub(super) fn new(game: &SetGame, pruning: Pruning) -> Option<Self> {
        let cells: Vec<usize> = game.stacks.iter().flat_map(|stack| stack.cells.iter().copied()).collect();
        (cells.len() <= B::LEN).then_some(())?;
        let as_bits = |set: &[usize]| B::of((0..cells.len()).filter(|&place| set.contains(&cells[place])));
        let closed = game.stacks.iter().fold(B::zero(), |closed, stack| closed | as_bits(&stack.cells[..stack.closed]));
        let sets: [Vec<B>; 2] = game.sets.each_ref().map(|sets| sets.iter().map(|set| as_bits(set)).collect());
        let relations = sets
            .iter()
            .zip(0..)
            .flat_map(|(sets, role)| sets.iter().map(move |set| set.places().map(|place| (place, role)).collect()));
        let symmetries = Symmetries::new(relations.filter(|_| pruning.symmetry));
        Some(Self { cells, closed, sets, symmetries, when_full: game.when_full, pruning })
    }

    /// Lists what each live set needs, and returns the cells of each player's live sets.
    #[inline(always)]
    fn survey(&self, node: &Node<B>, needs: &mut [Vec<B>; 2]) -> [B; 2] {
        let mut live = [B::zero(); 2];
        for player in 0..2 {
            needs[player].clear();
            for &set in self.sets[player].iter().filter(|&&set| !set.meets(!node.allowed[player])) {
                needs[player].push(set & node.free());
                live[player] = live[player] | set;
            }
        }
        live
    }

    /// Weighs the free cells, by the sets that `survey` has listed.
    #[inline(always)]
    fn weigh(&self, node: &Node<B>, Scratch { needs, weights, companions }: &mut Scratch<B>) {
        for place in node.free().places() {
            (weights[place], companions[place]) = (0, node.free());
        }
        for (player, needs) in needs.iter().enumerate() {
            let factor = if player == node.maker as usize { 2 } else { 1 } as u64;
            for (&needs, place) in needs.iter().flat_map(|needs| needs.places().map(move |place| (needs, place))) {
                weights[place] += factor * weight(needs);
                companions[place] = companions[place] & needs;
            }
        }
    }
}

#[inline(always)]
fn threats<B: Bits>(needs: &[B]) -> B {
    needs.iter().filter(|needs| needs.without_lowest().is_zero()).fold(B::zero(), |threats, &needs| threats | needs)
}

/// Whether each of `needs` gets a pair, if those that need the fewest choose first, and take the cells that the fewest need.
fn has_pairs<B: Bits>(needs: &mut [B]) -> bool {
    needs.sort_unstable_by_key(|needs| needs.count());
    let (mut once, mut twice) = (B::zero(), B::zero());
    for &own in needs.iter() {
        (once, twice) = (once | own, twice | once & own);
    }
    let mut pairs = [B::zero(); MOST_PAIRED];
    let mut used = B::zero();
    for (index, &own) in needs.iter().enumerate() {
        if pairs[..index].iter().any(|&pair| !pair.is_zero() && pair & own == pair) {
            continue;
        }
        let left = own & !used;
        // Two cells that a later set needs too serve it as well.
        let shared = needs[index + 1..].iter().map(|&later| later & left).find(|both| both.count() >= 2);
        for _ in 0..2 {
            let choice = shared.unwrap_or(left) & !used;
            let cell = if choice.meets(!twice) { choice & !twice } else { choice }.lowest();
            if cell.is_zero() {
                return false;
            }
            (pairs[index], used) = (pairs[index] | cell, used | cell);
        }
    }
    true
}

impl<B: Bits, const WORDS: usize> Tree for Marks<B, WORDS>
where
    [u64; WORDS]: Default,
{
    type Node = Node<B>;
    type Key = [u64; WORDS];
    type Scratch = Scratch<B>;

    const NODES_IN_A_STEP: u64 = 256;

    fn key_words(&self) -> usize {
        WORDS
    }

    fn scratch(&self) -> Scratch<B> {
        Scratch { needs: Default::default(), weights: vec![0; B::LEN], companions: vec![B::zero(); B::LEN] }
    }

    #[inline(always)]
    fn settle(&self, node: &mut Node<B>, Scratch { needs, .. }: &mut Scratch<B>) -> Option<bool> {
        let live = self.survey(node, needs);
        let makes = node.mover == node.maker;
        if !threats(&needs[node.mover as usize]).is_zero() {
            return Some(true);
        } else if self.pruning.threats && threats(&needs[node.mover.other() as usize]).count() > 1 {
            return Some(false);
        }
        let hers = &mut needs[node.maker as usize];
        let potential: u64 = hers.iter().map(|&needs| weight(needs)).sum();
        let is_hopeless = node.free().is_zero()
            || self.pruning.bounds && potential < if makes { WHOLE / 2 } else { WHOLE }
            || self.pruning.pairings && hers.len() <= MOST_PAIRED && has_pairs(hers);
        if self.pruning.dead_cells {
            let still_free = node.free() & (live[0] | live[1]);
            node.allowed = live.map(|live| live | still_free);
        }
        (is_hopeless || node.free().is_zero()).then_some(!makes)
    }

    #[inline(always)]
    fn key(&self, node: &Node<B>) -> [u64; WORDS] {
        let is_early = self.cells.len() as i32 - (node.free() | self.closed).count() <= FEW_MARKS;
        if is_early { self.symmetries.least(node.allowed, key_of_two) } else { key_of_two(node.allowed) }
    }

    #[inline(always)]
    fn tag(&self, node: &Node<B>) -> u8 {
        node.mover as u8 | (node.maker as u8) << 1
    }

    #[inline(always)]
    fn is_large(&self, node: &Node<B>) -> bool {
        node.free().count() >= LARGE
    }

    #[inline(always)]
    fn expand(
        &self,
        node: &Node<B>,
        scratch: &mut Scratch<B>,
        children: &mut Children<Node<B>>,
    ) -> Result<Option<bool>, Halt> {
        self.weigh(node, scratch);
        let forced =
            if self.pruning.threats { threats(&scratch.needs[node.mover.other() as usize]) } else { B::zero() };
        let Scratch { weights, companions, .. } = scratch;
        // Of two cells that the same sets need, the lower is kept.
        let is_dominated = |place: usize| {
            companions[place].places().any(|other| other != place && (other < place || !companions[other].has(place)))
        };
        for place in if forced.is_zero() { node.free() } else { forced }.places() {
            if !(self.pruning.dead_cells && forced.is_zero() && is_dominated(place)) {
                let mut child = Node { mover: node.mover.other(), ..*node };
                child.allowed[child.mover as usize] = child.allowed[child.mover as usize] ^ B::bit(place);
                children.add(child, (weights[place] >> 8).min(i32::MAX as u64) as i32, false);
            }
        }
        Ok(None)
    }
}

impl<B: Bits, const WORDS: usize> Board for Marks<B, WORDS>
where
    [u64; WORDS]: Default,
{
    fn node(&self, codes: &[Code], mover: Player, goal: Outcome) -> Node<B> {
        let with_code = |code: Code| B::of((0..self.cells.len()).filter(|&place| codes[self.cells[place]] == code));
        let allowed = [1, 2].map(|own| with_code(own) | with_code(0) & !self.closed);
        Node { allowed, mover, maker: maker(self.when_full, mover, goal) }
    }

    fn has_draws(&self) -> bool {
        self.when_full.is_none()
    }

    fn promise(&self, before: &Node<B>, after: &Node<B>) -> i32 {
        let scratch = &mut self.scratch();
        self.survey(before, &mut scratch.needs);
        self.weigh(before, scratch);
        (before.free() ^ after.free())
            .places()
            .map(|place| (scratch.weights[place] >> 8).min(i32::MAX as u64 - 1) as i32)
            .sum()
    }
}
