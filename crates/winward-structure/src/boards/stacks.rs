//! Games in which a move claims the next cell of some *stack*, and the first to hold a set wins.
//!
//! The cells fall into groups such that each move reads and writes within one. Each group is played out on its own, with either
//! player making each move. It is a stack if both always have just one cell to claim, or none, and that cell depends only on how
//! many were claimed before. A move may also keep count in other cells, as in a list of heights, if it does so alike for both.

use std::collections::{BTreeMap, BTreeSet};
use std::convert::Infallible;
use std::sync::Arc;

use winward_core::local::{SetGame, Stack};
use winward_core::{Budget, Player};
use winward_lang::{Error, Instance, Position};

use super::claim::ClaimGame;
use super::goal::PLAYERS;
use crate::cells::{CellGame, CellMove, Code};

/// Playing a stack out takes two to this power of positions.
const TALLEST: usize = 12;
/// No engine takes more cells that can be claimed.
const MOST_CLAIMS: usize = 128;

/// A game for sets, from its start on.
pub struct SetRules {
    /// The stacks and the sets.
    pub game: SetGame,
    cells: Arc<CellGame>,
    marks: [Code; 2],
}

/// Cells, and all the moves that read or write any of them.
#[derive(Default)]
struct Group {
    cells: BTreeSet<usize>,
    moves: [Vec<CellMove>; 2],
}

/// What playing out the groups has shown.
struct Claiming<'a> {
    game: &'a CellGame,
    start: &'a [Code],
    marks: Option<[Code; 2]>,
    /// The cells that keep count.
    counters: BTreeSet<usize>,
}

type Filling = BTreeMap<usize, Code>;

fn groups(game: &CellGame) -> Vec<Group> {
    let mut groups: Vec<Group> = Vec::new();
    for (player, made) in PLAYERS.into_iter().flat_map(|player| game.moves_of(player).map(move |made| (player, made))) {
        let mut joined = Group { cells: game.cells(made).collect(), ..Group::default() };
        for mut other in groups.extract_if(.., |other| game.cells(made).any(|cell| other.cells.contains(&cell))) {
            joined.cells.append(&mut other.cells);
            joined.moves.iter_mut().zip(&mut other.moves).for_each(|(own, theirs)| own.append(theirs));
        }
        joined.moves[player as usize].push(made);
        groups.push(joined);
    }
    groups
}

impl Claiming<'_> {
    /// What the group holds after a move of `player`: nothing if she has none. It fails if her moves differ in that.
    fn after(&self, group: &Group, filling: &Filling, player: Player) -> Option<Option<Filling>> {
        let mut results = BTreeSet::new();
        for &made in &group.moves[player as usize] {
            let Ok(written) = self.game.play(made, |cell| Ok::<_, Infallible>(filling[&cell]));
            results.extend(written.map(|written| filling.clone().into_iter().chain(written).collect::<Filling>()));
        }
        (results.len() <= 1).then(|| results.pop_first())
    }

    /// The cells that are claimed in `group`, in order, if it is a stack.
    fn stack(&mut self, group: &Group) -> Option<Vec<usize>> {
        let mut order = Vec::new();
        let mut fillings: Vec<Filling> = vec![group.cells.iter().map(|&cell| (cell, self.start[cell])).collect()];
        loop {
            let (mut claimed, mut following) = (BTreeSet::new(), Vec::new());
            for filling in &fillings {
                let [first, second] = PLAYERS.map(|player| self.after(group, filling, player));
                let (first, second) = match (first?, second?) {
                    (Some(first), Some(second)) => (first, second),
                    (None, None) => {
                        claimed.insert(None);
                        continue;
                    }
                    _ => return None,
                };
                let mut differing = group.cells.iter().copied().filter(|cell| first[cell] != second[cell]);
                let cell = differing.next().filter(|cell| differing.next().is_none() && !order.contains(cell))?;
                let marks = [first[&cell], second[&cell]];
                (*self.marks.get_or_insert(marks) == marks && !marks.contains(&filling[&cell])).then_some(())?;
                self.counters.extend(group.cells.iter().filter(|&&own| own != cell && first[&own] != filling[&own]));
                claimed.insert(Some(cell));
                following.extend([first, second]);
            }
            match Vec::from_iter(claimed)[..] {
                [None] => return Some(order),
                [Some(cell)] if order.len() < TALLEST => order.push(cell),
                _ => return None,
            }
            fillings = following;
        }
    }
}

impl SetRules {
    /// The game, if it is of this family, some cell can be claimed and no set is held.
    pub fn new(instance: &Instance, budget: &Budget) -> Result<Option<Self>, Error> {
        let is_possible = !instance.rules().is_impartial();
        let Some(cells) =
            is_possible.then(|| CellGame::new(instance, &[instance.start()], budget)).transpose()?.flatten()
        else {
            return Ok(None);
        };
        let start = cells.codes(instance.start());
        let mut claiming = Claiming { game: &cells, start: &start, marks: None, counters: BTreeSet::new() };
        let mut stacks = Vec::new();
        for group in groups(&cells) {
            budget.check()?;
            let Some(open) = claiming.stack(&group) else { return Ok(None) };
            stacks.push((open, group.cells));
        }
        let open: BTreeSet<usize> = stacks.iter().flat_map(|(open, _)| open).copied().collect();
        let is_plain = open.len() <= MOST_CLAIMS && open.is_disjoint(&claiming.counters);
        let Some(marks) = claiming.marks.filter(|_| is_plain) else { return Ok(None) };
        let counters = claiming.counters;

        let is_held = |cell: usize| marks.contains(&start[cell]) && !counters.contains(&cell);
        let claimable: Vec<bool> = (0..start.len()).map(|cell| open.contains(&cell) || is_held(cell)).collect();
        let value_if_fixed = |cell: usize| {
            (!claimable[cell] && !counters.contains(&cell)).then(|| cells.values[usize::from(start[cell])])
        };
        let fixed: Vec<Option<i64>> = (0..start.len()).map(value_if_fixed).collect();
        let comes_last =
            (0..start.len()).map(|cell| stacks.iter().any(|(open, _)| open.last() == Some(&cell))).collect();
        let is_free =
            (0..cells.values.len() as Code).map(|code| open.iter().any(|&cell| start[cell] == code)).collect();
        let claims =
            ClaimGame::new(claimable, comes_last, is_free, marks).with_endings(instance, &cells, &fixed, budget)?;
        let mover = instance.start().mover;
        let mover_when_full = if open.len().is_multiple_of(2) { mover } else { mover.other() };
        let Some((all_sets, when_full)) = claims.as_ref().and_then(|claims| claims.sets(mover_when_full)) else {
            return Ok(None);
        };

        let in_sets: BTreeSet<usize> = all_sets.into_iter().flatten().flatten().copied().collect();
        let holds_one = |(sets, mark): (&BTreeSet<Vec<usize>>, Code)| {
            sets.iter().any(|set| set.iter().all(|&cell| start[cell] == mark))
        };
        if !in_sets.is_disjoint(&counters) || all_sets.into_iter().zip(marks).any(holds_one) {
            return Ok(None);
        }
        // A set with a cell that nobody will ever hold is left out. Those that the opponent has spoilt keep the board regular.
        let can_be_held = |set: &&Vec<usize>| set.iter().all(|&cell| open.contains(&cell) || is_held(cell));
        let sets = all_sets.map(|sets| sets.iter().filter(can_be_held).cloned().collect());
        let stacks = with_closed_cells(stacks, in_sets.difference(&open).copied().collect());
        Ok(Some(Self {
            game: SetGame { cells: start.len(), stacks, sets, when_full },
            cells: Arc::clone(&cells),
            marks,
        }))
    }

    /// For each cell of a position that can be reached from the start, its holder's number or else 0.
    pub fn codes(&self, position: &Position) -> Vec<Code> {
        let holder = |code: Code| self.marks.iter().position(|&mark| mark == code).map_or(0, |index| index as Code + 1);
        self.cells.codes(position).into_iter().map(holder).collect()
    }
}

/// Puts each of `closed` under the open cells of its group, or else in a stack of its own. Any order would be right. This one
/// lays a board that is partly filled out as the empty one, whose lines are shifts of each other.
fn with_closed_cells(groups: Vec<(Vec<usize>, BTreeSet<usize>)>, mut closed: BTreeSet<usize>) -> Vec<Stack> {
    let descends = groups.iter().any(|(open, _)| open.first() > open.last());
    let mut stacks = Vec::new();
    for (open, group) in groups {
        let mut cells: Vec<usize> = group.into_iter().filter(|cell| closed.remove(cell)).collect();
        if descends {
            cells.reverse();
        }
        stacks.push(Stack { closed: cells.len(), cells: [cells, open].concat() });
    }
    stacks.extend(closed.into_iter().map(|cell| Stack { cells: vec![cell], closed: 1 }));
    stacks.retain(|stack| !stack.cells.is_empty());
    stacks.sort_by_key(|stack| stack.cells.iter().copied().min());
    stacks
}
