//! The search for one answer in a game on cells, whichever tree suits it.

use std::cmp::Reverse;

use winward_core::local::{Code, PartisanGame, SetGame};
use winward_core::{Budget, Halt, Limit, Outcome, Player};

use super::driver::{Driver, Keeper};
use super::local::Local;
use super::marks::Marks;
use super::placements::Placements;
use super::stacks::Stacks;
use super::tree::Tree;

/// The shortcuts that a search may take. None changes an answer, and tests hold each to that alone.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Pruning {
    /// Answer a single threat, give up at two, and never play under the opponent's win.
    pub threats: bool,
    /// Stop where counting shows who wins: potentials, or sure moves against possible ones.
    pub bounds: bool,
    /// Stop where answering in pairs is enough.
    pub pairings: bool,
    /// Leave out of keys and moves the cells that make no difference, or less than another.
    pub dead_cells: bool,
    /// Split a board into parts, and drop those that are worth nothing.
    pub parts: bool,
    /// Give the images of a position one key.
    pub symmetry: bool,
}

impl Pruning {
    /// Every one.
    pub const ALL: Self =
        Self { threats: true, bounds: true, pairings: true, dead_cells: true, parts: true, symmetry: true };
    /// None.
    pub const NONE: Self =
        Self { threats: false, bounds: false, pairings: false, dead_cells: false, parts: false, symmetry: false };
}

/// What a move leaves. The opponent is then to move.
pub enum Choice {
    /// The end of the game, with this outcome for the player who made it.
    Ends(Outcome),
    /// The code of each cell.
    Leaves(Vec<Code>),
}

/// What was found of a position's moves.
#[derive(Debug)]
pub struct Verdicts {
    /// For the player to move.
    pub outcome: Option<Outcome>,
    /// For each move, for the player who makes it. Unless all were asked for, just one is known that keeps a win or a draw.
    pub moves: Vec<Option<Outcome>>,
    /// What left a part open.
    pub limit: Option<Limit>,
}

/// A tree whose positions are codes of cells.
pub(super) trait Board: Tree {
    /// The node that asks whether `mover` gets at least `goal`. Play must go on at that position.
    fn node(&self, codes: &[Code], mover: Player, goal: Outcome) -> Self::Node;

    fn has_draws(&self) -> bool;

    /// How promising the move from `before` to `after` is. It depends on nothing that a search has learnt.
    fn promise(&self, before: &Self::Node, after: &Self::Node) -> i32;
}

trait Judge: Send {
    fn judge(
        &mut self,
        codes: &[Code],
        mover: Player,
        moves: &[Choice],
        verdicts: &mut Verdicts,
        each: bool,
    ) -> Result<(), Halt>;
    fn keep_in(&mut self, keeper: Keeper) -> Result<(), Halt>;
    fn save(&mut self) -> Result<(), Halt>;
    fn nodes(&self) -> u64;
}

/// The goal of the opponent's that rules out `goal`.
pub(super) fn against(goal: Outcome) -> Outcome {
    if goal == Outcome::Win { Outcome::Draw } else { Outcome::Win }
}

impl<T: Board + Send> Judge for Driver<T> {
    /// The moves are tried in a fixed order, each by all threads, so the one that is found does not depend on how many they are.
    fn judge(
        &mut self,
        codes: &[Code],
        mover: Player,
        moves: &[Choice],
        verdicts: &mut Verdicts,
        each: bool,
    ) -> Result<(), Halt> {
        let goals: &[Outcome] = if self.tree.has_draws() { &[Outcome::Win, Outcome::Draw] } else { &[Outcome::Win] };
        for &goal in goals {
            let before = self.tree.node(codes, mover, goal);
            let with_node = |(index, choice): (usize, &Choice)| match choice {
                Choice::Ends(outcome) => (*outcome >= goal).then_some((index, None)),
                Choice::Leaves(codes) => Some((index, Some(self.tree.node(codes, mover.other(), against(goal))))),
            };
            let mut open: Vec<_> =
                moves.iter().enumerate().filter(|own| verdicts.moves[own.0].is_none()).filter_map(with_node).collect();
            open.sort_by_key(|(_, after)| {
                Reverse(after.as_ref().map_or(i32::MAX, |after| self.tree.promise(&before, after)))
            });
            self.open_with(open.iter().filter_map(|(_, after)| after.clone()))?;
            for (index, after) in open {
                if !after.map_or(Ok(false), |after| self.answer(&after))? {
                    verdicts.moves[index] = Some(goal);
                    verdicts.outcome.get_or_insert(goal);
                    if !each {
                        return Ok(());
                    }
                }
            }
        }
        verdicts.outcome.get_or_insert(Outcome::Lose);
        verdicts.moves.iter_mut().for_each(|own| *own = own.or(Some(Outcome::Lose)));
        Ok(())
    }

    fn keep_in(&mut self, keeper: Keeper) -> Result<(), Halt> {
        Self::keep_in(self, keeper)
    }

    fn save(&mut self) -> Result<(), Halt> {
        Self::save(self)
    }

    fn nodes(&self) -> u64 {
        Self::nodes(self)
    }
}

/// A search of one game, which remembers what it has settled.
pub struct BoardSearch(Box<dyn Judge>);

impl BoardSearch {
    fn of<T: Board + Send + 'static>(tree: Option<T>, budget: &Budget) -> Option<Result<Self, Limit>> {
        Some(Driver::new(tree?, budget).map(|driver| Self(Box::new(driver))))
    }

    /// Nothing if the game has too many cells.
    pub fn of_sets(game: &SetGame, pruning: Pruning, budget: &Budget) -> Result<Option<Self>, Limit> {
        let search = if game.stacks.iter().all(|stack| stack.cells.len() - stack.closed <= 1) {
            Self::of(Marks::<u64, 2>::new(game, pruning), budget)
                .or_else(|| Self::of(Marks::<u128, 4>::new(game, pruning), budget))
        } else {
            Self::of(Stacks::<u64, 1, 4>::new(game, pruning), budget)
                .or_else(|| Self::of(Stacks::<u64, 1, 0>::new(game, pruning), budget))
                .or_else(|| Self::of(Stacks::<u128, 2, 0>::new(game, pruning), budget))
        };
        search.transpose()
    }

    /// Nothing if the game has too many cells, codes or shapes of move.
    pub fn of_local_moves(game: &PartisanGame, pruning: Pruning, budget: &Budget) -> Result<Option<Self>, Limit> {
        Self::of(Placements::<u64, 1, 1, 2>::new(game, pruning), budget)
            .or_else(|| Self::of(Placements::<u128, 2, 1, 2>::new(game, pruning), budget))
            .or_else(|| Self::of(Placements::<u128, 2, 4, 4>::new(game, pruning), budget))
            .or_else(|| Self::of(Local::<u64, 1>::new(game, pruning), budget))
            .or_else(|| Self::of(Local::<u64, 2>::new(game, pruning), budget))
            .or_else(|| Self::of(Local::<u128, 4>::new(game, pruning), budget))
            .transpose()
    }

    /// Goes on from what `keeper` has, and saves there now and then, at a limit and at the end.
    pub fn keep_in(&mut self, keeper: Keeper) -> Result<(), Halt> {
        self.0.keep_in(keeper)
    }

    /// Who wins the position with `codes`, whose legal moves are `moves`. There must be some. With `each`, all are judged.
    pub fn judge(&mut self, codes: &[Code], mover: Player, moves: &[Choice], each: bool) -> Result<Verdicts, Halt> {
        let mut verdicts = Verdicts { outcome: None, moves: vec![None; moves.len()], limit: None };
        match self.0.judge(codes, mover, moves, &mut verdicts, each) {
            Err(Halt::Limit(limit)) => verdicts.limit = Some(limit),
            other => other?,
        }
        self.0.save().map(|()| verdicts)
    }

    /// The positions that it has visited.
    pub fn nodes(&self) -> u64 {
        self.0.nodes()
    }
}

/// In a game for sets, each question comes down to whether one player, the *maker*, holds a set before the other does.
pub(super) fn maker(when_full: Option<Player>, mover: Player, goal: Outcome) -> Player {
    match when_full {
        Some(winner) => winner.other(),
        None if goal == Outcome::Win => mover,
        None => mover.other(),
    }
}
