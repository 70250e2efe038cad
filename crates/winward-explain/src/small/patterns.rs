//! The sets of cells by which a player wins a game of marks, in which each cell is marked once and keeps its mark.
//!
//! A set is *sure* if every ending at which she holds it is her win. Marks stay, so once she holds such a set she wins
//! however both play.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;
use winward_core::{Budget, Outcome, Player};
use winward_lang::{Instance, Interpreter};

use super::arena::Arena;
use super::symmetry::Permutation;

/// A bit for each cell.
pub(super) type Cells = u64;

pub(super) struct Marks {
    /// For each node, the cells that have the hero's mark.
    pub(super) held: Vec<Cells>,
    /// Those of the endings that she does not win.
    spoilt: BTreeSet<Cells>,
    /// What the cells held that have been marked, if that is the same for all.
    blank: Option<i64>,
}

pub(super) fn members(cells: Cells) -> Vec<usize> {
    (0..Cells::BITS as usize).filter(|cell| cells >> cell & 1 == 1).collect()
}

/// A part of `cells` that is enough, and from which no cell can be left out, if they are enough.
fn least_part(cells: Cells, is_enough: impl Fn(Cells) -> bool) -> Option<Cells> {
    let without =
        |kept: Cells, cell: usize| Some(kept & !(1 << cell)).filter(|&fewer| is_enough(fewer)).unwrap_or(kept);
    is_enough(cells).then(|| members(cells).into_iter().rev().fold(cells, without))
}

impl Marks {
    /// Nothing unless each move marks one cell that no move has marked, and the hero has one mark of her own.
    pub(super) fn new(arena: &Arena, hero: Player) -> Option<Self> {
        let start = &arena.nodes[0].cells;
        (start.len() <= Cells::BITS as usize).then_some(())?;
        let mut writers = FxHashMap::default();
        let mut blanks = BTreeSet::new();
        for (node, next) in (0..arena.nodes.len()).flat_map(|node| arena.successors(node).map(move |next| (node, next)))
        {
            let (old, new) = (&arena.nodes[node].cells, &arena.nodes[next].cells);
            (new.len() == start.len()).then_some(())?;
            let mut changed = (0..start.len()).filter(|&cell| old[cell] != new[cell]);
            let cell = changed.next().filter(|&cell| old[cell] == start[cell] && changed.next().is_none())?;
            blanks.insert(old[cell]);
            (*writers.entry(new[cell]).or_insert(arena.mover(node)) == arena.mover(node)).then_some(())?;
        }
        let [mark] = writers.into_iter().filter(|own| own.1 == hero).map(|own| own.0).collect::<Vec<_>>()[..] else {
            return None;
        };
        let held = |cells: &Vec<i64>| cells.iter().rev().fold(0, |held, &value| held << 1 | Cells::from(value == mark));
        let held: Vec<Cells> = arena.nodes.iter().map(|node| held(&node.cells)).collect();
        let is_kept = |node: usize| arena.successors(node).all(|next| held[next] & held[node] == held[node]);
        (0..held.len()).all(is_kept).then_some(())?;
        let is_spoilt = |&node: &usize| arena.is_over(node) && arena.outcome(node, hero) != Outcome::Win;
        let spoilt = (0..held.len()).filter(is_spoilt).map(|node| held[node]).collect();
        Some(Self { held, spoilt, blank: blanks.pop_first().filter(|_| blanks.is_empty()) })
    }

    /// Cells of hers at the ending `node` that would win on an otherwise empty board, and of which none can be left out.
    /// There are none if she wins there for some other reason, such as that her opponent has no move.
    pub(super) fn winning_set(&self, game: &Instance, arena: &Arena, node: usize, hero: Player) -> Option<Cells> {
        let (ending, blank) = (&arena.nodes[node], self.blank?);
        let interpreter = Interpreter::new(game, &Budget::unlimited());
        let her_win = if ending.position.mover == hero { Outcome::Win } else { Outcome::Lose };
        let wins = |kept: Cells| {
            let mut cells =
                ending.cells.iter().zip(0..).map(|(&own, cell)| if kept >> cell & 1 == 1 { own } else { blank });
            let mut position = ending.position.clone();
            position.state.iter_mut().for_each(|value| *value = value.refilled(&mut || cells.next().unwrap_or(blank)));
            interpreter.ending(&position).is_ok_and(|outcome| outcome == Some(her_win))
        };
        least_part(self.held[node], wins)
    }

    fn is_sure(&self, cells: Cells) -> bool {
        self.spoilt.iter().all(|held| held & cells != cells)
    }

    /// A sure part of `cells` from which no cell can be left out, if they are sure.
    fn essential(&self, cells: Cells) -> Option<Cells> {
        least_part(cells, |part| self.is_sure(part))
    }

    /// The essential sets of the endings, in classes that `generators` relate. The classes of smaller sets come first.
    pub(super) fn classes(&self, arena: &Arena, generators: &[Permutation]) -> Vec<Vec<Cells>> {
        let at_the_end: BTreeSet<Cells> =
            (0..self.held.len()).filter(|&node| arena.is_over(node)).map(|node| self.held[node]).collect();
        let mut classes: Vec<Vec<Cells>> = Vec::new();
        for pattern in at_the_end.into_iter().filter_map(|held| self.essential(held)) {
            if classes.iter().any(|class| class.contains(&pattern)) {
                continue;
            }
            let mut class = vec![pattern];
            let mut done = 0;
            while let Some(&known) = class.get(done) {
                for generator in generators {
                    let image = members(known).into_iter().fold(0, |image, cell| image | 1 << generator[cell]);
                    class.extend((!class.contains(&image)).then_some(image));
                }
                done += 1;
            }
            class.sort_unstable();
            classes.push(class);
        }
        classes.sort_by_key(|class| class[0].count_ones());
        classes
    }
}
