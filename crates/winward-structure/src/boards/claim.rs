//! Games in which a move claims any one free cell, and each player's goal is monotone in that player's own cells.
//!
//! Every ending is accounted for, in order, once while cells are free and once for a full board. While cells are free,
//! an ending may only give the win to the player who has just met a goal. It may mention the mover's goal too, which
//! cannot be met, or play would have ended a move ago.

use std::sync::Arc;

use rustc_hash::FxHashSet;
use winward_core::{Budget, Player};
use winward_lang::{Error, Instance, Move, graphs};

use super::goal::{Goal, GoalReader, Graph, PLAYERS, Sets, Spot};
use crate::cells::{CellGame, Code};
use crate::facts::{self, once};
use crate::normal::{NormalForm, winner};
use crate::term::{Builder, Inputs, Op, Term};

const STEPS: u64 = 1 << 23;

/// How play ends on a full board.
#[derive(Clone, Copy, Debug)]
struct FullBoard {
    /// Who wins if no goal is met; none for a draw.
    winner: Option<Player>,
    /// Whether the last claim wins if it meets a goal. Otherwise the result is as if it did not.
    last_claim_counts: bool,
}

/// The rules of a claim game, in normal or in misère play.
#[derive(Clone, Debug)]
pub(crate) struct ClaimGame {
    claimable: Vec<bool>,
    /// Once these cells are claimed, all are.
    comes_last: Vec<bool>,
    /// For each code, whether a cell with it is free.
    is_free: Vec<bool>,
    marks: [Code; 2],
    goals: [Goal; 2],
    /// By the player who would be to move.
    full_board: [FullBoard; 2],
}

/// An ending when a given player is to move.
struct Ending {
    winner: Option<Player>,
    /// Its condition while some cell is free, and once none is.
    in_play: Term,
    when_full: Term,
    /// Whether it tests a goal of the player who has just moved.
    tests_last_move: bool,
}

impl ClaimGame {
    /// The game without goals, in which play is stuck just when the cells that come last are claimed.
    pub(super) fn new(claimable: Vec<bool>, comes_last: Vec<bool>, is_free: Vec<bool>, marks: [Code; 2]) -> Self {
        let full_board = [FullBoard { winner: None, last_claim_counts: true }; 2];
        Self { claimable, comes_last, is_free, marks, goals: Default::default(), full_board }
    }

    /// The game with its goals, if the endings are of this family. `fixed` has the value of each cell that keeps it for ever, or is
    /// empty.
    pub(super) fn with_endings(
        self,
        instance: &Instance,
        game: &CellGame,
        fixed: &[Option<i64>],
        budget: &Budget,
    ) -> Result<Option<Arc<Self>>, Error> {
        facts::read(instance, STEPS, budget, |form, builder| {
            builder.unrolling_fully(|| {
                Self::read(self.clone(), form, builder, game, fixed, instance.is_misere()).map(Arc::new)
            })
        })
    }

    /// Each player's winning sets, and who wins on a full board with `mover` to move; unless a goal is of another kind, or one
    /// that is met by the last claim comes too late.
    pub(super) fn sets(&self, mover: Player) -> Option<([&Sets; 2], Option<Player>)> {
        let FullBoard { winner, last_claim_counts } = self.full_board[mover as usize];
        let [Goal::Sets(first), Goal::Sets(second)] = &self.goals else { return None };
        last_claim_counts.then_some(([first, second], winner))
    }

    fn read(
        mut claims: Self,
        form: &NormalForm,
        builder: &Builder<'_>,
        game: &CellGame,
        fixed: &[Option<i64>],
        misere: bool,
    ) -> Option<Self> {
        let free = claims.is_free.iter().position(|&is_free| is_free)? as Code;
        let mut reader = GoalReader::new(builder, game, claims.marks, free);
        let mut of_the_mover = Vec::new();
        for mover in PLAYERS {
            let on_cells = |term: &Term| {
                let term = game.numbering.with_cells(builder, &builder.with_input(term, Inputs::MOVER, mover.number()));
                let value_of = |leaf: &Op| if let Op::Cell(cell, _) = leaf { *fixed.get(*cell)? } else { None };
                if fixed.iter().all(Option::is_none) {
                    term
                } else {
                    builder.substitute(&term, Inputs::CELLS, |leaf| value_of(leaf).map(Term::number))
                }
            };
            on_cells(&form.ending_fault).is_false().then_some(())?;
            let last = mover.other();
            let mut endings = Vec::new();
            for ending in &form.endings {
                let condition = claims.with_stuck_for_a_full_board(
                    &on_cells(&builder.unrolled(&ending.condition)),
                    builder,
                    &mut reader,
                );
                let [in_play, when_full] =
                    [0, 1].map(|is_stuck| builder.with_input(&condition, Inputs::STUCK, is_stuck));
                let winner = winner(ending.winner, mover, misere);
                let mut goals = reader.goals(&in_play)?;
                of_the_mover.push((mover, std::mem::take(&mut goals[mover as usize])));

                let goal = std::mem::take(&mut goals[last as usize]);
                let tests_last_move = !goal.is_none();
                (!tests_last_move || winner == Some(last)).then_some(())?;
                claims.goals[last as usize] = std::mem::take(&mut claims.goals[last as usize]).or(goal)?;
                endings.push(Ending { winner, in_play, when_full, tests_last_move });
            }
            claims.full_board[mover as usize] =
                full_board(builder, &endings, winner(form.when_stuck, mover, misere), last)?;
        }
        of_the_mover.iter().all(|(mover, goal)| goal.implies(&claims.goals[*mover as usize])).then_some(claims)
    }

    /// The game without goals, if each move puts the mover's mark on one free cell, and both may claim the same cells.
    fn of_moves(game: &CellGame) -> Option<Self> {
        let mut free_codes = None;
        let mut marks = [None; 2];
        let mut claimable = PLAYERS.map(|_| vec![false; game.numbering.len]);
        for shape in &game.shapes {
            let ([offset], [changes]) = (&shape.offsets[..], &shape.changes[..]) else { return None };
            let olds: Vec<Code> = changes.iter().map(|(old, _)| *old).collect();
            (*free_codes.get_or_insert_with(|| olds.clone()) == olds).then_some(())?;
            for player in (0..2).filter(|&player| shape.players[player]) {
                changes
                    .iter()
                    .all(|&(_, new)| *marks[player].get_or_insert(new) == new && !olds.contains(&new))
                    .then_some(())?;
                shape.anchors.iter().for_each(|anchor| claimable[player][anchor + offset] = true);
            }
        }
        let free_codes = free_codes?;
        let marks = [marks[0]?, marks[1]?];
        let [claimable, same] = claimable;
        let is_free = (0..game.values.len() as Code).map(|code| free_codes.contains(&code)).collect();
        (marks[0] != marks[1] && claimable == same).then(|| Self::new(claimable, same, is_free, marks))
    }

    /// `condition` with `stuck` in place of each test that every cell has been claimed, which means the same.
    fn with_stuck_for_a_full_board(
        &self,
        condition: &Term,
        builder: &Builder<'_>,
        reader: &mut GoalReader<'_>,
    ) -> Term {
        let cells = self.comes_last.iter().filter(|&&comes_last| comes_last).count();
        builder.rewrite(condition, &|part| part.size() > cells as u64, &mut |part| {
            let conjuncts = Some(part.conjuncts()).filter(|conjuncts| conjuncts.len() >= cells.max(2))?;
            let mut claimed = FxHashSet::default();
            let mut is_other = |conjunct: &&Term| {
                let test = reader.test_of_a_cell(conjunct).filter(|(cell, _)| self.claimable[*cell]);
                let is_claimed =
                    |truths: &[bool]| truths.iter().zip(&self.is_free).all(|(holds, is_free)| holds != is_free);
                !test.is_some_and(|(cell, truths)| is_claimed(&truths) && claimed.insert(cell))
            };
            let others: Vec<Term> = conjuncts.iter().filter(&mut is_other).cloned().collect();
            (claimed.iter().filter(|&&cell| self.comes_last[cell]).count() == cells)
                .then(|| builder.all(others.into_iter().chain([Term::leaf(Op::Stuck)])))
        })
    }
}

/// How `endings` decide a board that `last` has filled, if they do so plainly.
fn full_board(
    builder: &Builder<'_>,
    endings: &[Ending],
    when_stuck: Option<Player>,
    last: Player,
) -> Option<FullBoard> {
    // The possible winners where `met`, if any, holds and the conditions of `unmet` do not.
    let winners = |met: Option<&Term>, unmet: &FxHashSet<Term>| {
        let missed = met.map(|met| builder.not(met));
        let mut winners = Vec::new();
        for ending in endings {
            let holds = builder.rewrite(&ending.when_full, &|_| true, &mut |part| match part {
                _ if Some(part) == met => Some(Term::truth(true)),
                _ => (unmet.contains(part) || Some(part) == missed.as_ref()).then(|| Term::truth(false)),
            });
            winners.extend((!holds.is_false()).then_some(ending.winner));
            if holds.is_true() {
                return winners;
            }
        }
        winners.push(when_stuck);
        winners
    };
    let parts = |keep: fn(&Ending) -> bool| -> FxHashSet<Term> {
        endings.iter().filter(|ending| keep(ending)).flat_map(|ending| builder.disjuncts(&ending.in_play)).collect()
    };

    let without_goal = winners(None, &parts(|_| true));
    let winner = without_goal[0];
    let of_the_mover = parts(|ending| !ending.tests_last_move);
    let meeting_a_goal = endings.iter().filter(|ending| ending.tests_last_move);
    let with_goal: Vec<_> = meeting_a_goal.flat_map(|ending| winners(Some(&ending.in_play), &of_the_mover)).collect();
    let last_claim_counts = with_goal.iter().all(|&own| own == Some(last));
    let is_plain = without_goal.iter().chain(with_goal.iter().filter(|_| !last_claim_counts)).all(|&own| own == winner);
    is_plain.then_some(FullBoard { winner, last_claim_counts })
}

/// A position of a claim game. Cells are numbered through the state, grids row by row.
#[derive(Clone, Debug)]
pub struct Claims {
    cells: Arc<CellGame>,
    game: Arc<ClaimGame>,
    /// Who holds each cell.
    pub owners: Vec<Option<Player>>,
    /// Whether each cell can still be claimed.
    pub open: Vec<bool>,
    /// The player to move.
    pub mover: Player,
    /// The player who will be to move if the board is filled.
    mover_when_full: Player,
}

impl Claims {
    /// The start, if the game is of this family, some cell is open and no goal is met.
    pub fn new(instance: &Instance, budget: &Budget) -> Result<Option<Self>, Error> {
        let is_possible = !instance.rules().is_impartial();
        let Some(cells) =
            is_possible.then(|| CellGame::new(instance, &[instance.start()], budget)).transpose()?.flatten()
        else {
            return Ok(None);
        };
        let misere = instance.is_misere();
        let game = once(&cells.as_claims[usize::from(misere)], || {
            ClaimGame::of_moves(&cells).map_or(Ok(None), |claims| claims.with_endings(instance, &cells, &[], budget))
        })?;
        let Some(game) = game.clone() else { return Ok(None) };

        let codes = cells.codes(instance.start());
        let owners =
            codes.iter().map(|&code| PLAYERS.into_iter().find(|&player| game.marks[player as usize] == code)).collect();
        let is_open = |(&code, &claimable): (&Code, &bool)| claimable && game.is_free[usize::from(code)];
        let open: Vec<bool> = codes.iter().zip(&game.claimable).map(is_open).collect();
        let claims_left = open.iter().filter(|&&is_open| is_open).count();
        let mover = instance.start().mover;
        let mover_when_full = if claims_left.is_multiple_of(2) { mover } else { mover.other() };
        let claims = Self { cells, game, owners, open, mover, mover_when_full };
        Ok(Some(claims)
            .filter(|claims| claims_left > 0 && !PLAYERS.into_iter().any(|player| claims.has_met_goal(player))))
    }

    /// The position after the player to move claims `cell`. A goal may then be met, or the board be full.
    #[must_use]
    pub fn after(&self, cell: usize) -> Self {
        let mut next = Self { mover: self.mover.other(), ..self.clone() };
        next.owners[cell] = Some(self.mover);
        next.open[cell] = false;
        next
    }

    /// Who wins if play fills the board and no goal is met; none for a draw.
    pub fn winner_when_full(&self) -> Option<Player> {
        self.game.full_board[self.mover_when_full as usize].winner
    }

    /// The player who would claim the last cell, if meeting a goal with that claim comes too late: the full board then
    /// goes to [`Claims::winner_when_full`] all the same. Every other claim that meets a goal wins.
    pub fn must_win_early(&self) -> Option<Player> {
        (!self.game.full_board[self.mover_when_full as usize].last_claim_counts).then(|| self.mover_when_full.other())
    }

    pub(super) fn goal(&self, player: Player) -> &Goal {
        &self.game.goals[player as usize]
    }

    /// Whether `spot` counts for `player` now.
    pub(super) fn counts(&self, spot: Spot, player: Player) -> bool {
        match spot {
            Spot::Cell(cell) => self.owners[cell as usize] == Some(player),
            Spot::Always => true,
            Spot::Never => false,
        }
    }

    /// The cell of `spot`, if it is open.
    pub(super) fn open_cell(&self, spot: Spot) -> Option<usize> {
        if let Spot::Cell(cell) = spot { Some(cell as usize).filter(|&cell| self.open[cell]) } else { None }
    }

    /// Whether the goal of `player` is met.
    pub fn has_met_goal(&self, player: Player) -> bool {
        let joins = |graph: &Graph, is_there: &dyn Fn(Spot) -> bool| {
            let edges: Vec<[i64; 2]> =
                graph.edges.iter().filter(|(spot, _)| is_there(*spot)).map(|(_, ends)| *ends).collect();
            graphs::reachable(&edges, graph.ends[0]).contains(&graph.ends[1])
        };
        match self.goal(player) {
            Goal::Sets(sets) => sets.iter().any(|set| set.iter().all(|&cell| self.owners[cell] == Some(player))),
            Goal::Crosses(cells, view) => {
                let rows =
                    view.spots.chunks(view.cols).map(|row| row.iter().map(|&spot| self.counts(spot, player)).collect());
                graphs::joins(&rows.collect::<Vec<_>>(), winward_lang::tree::Way::Down, *cells)
            }
            Goal::Joins(graph) => joins(graph, &|spot| self.counts(spot, player)),
            Goal::Cuts(graph) => !joins(graph, &|spot| matches!(spot, Spot::Cell(_)) != self.counts(spot, player)),
        }
    }

    /// The cells still needed by each set that `player` can yet complete, if the goal is a list of sets.
    pub fn threats(&self, player: Player) -> Option<Vec<Vec<usize>>> {
        let Goal::Sets(sets) = self.goal(player) else { return None };
        let is_alive = |set: &&Vec<usize>| set.iter().all(|&cell| self.open[cell] || self.owners[cell] == Some(player));
        let needed = |set: &Vec<usize>| set.iter().copied().filter(|&cell| self.open[cell]).collect();
        Some(sets.iter().filter(is_alive).map(needed).collect())
    }

    /// Each move by which `player` can claim an open cell, with that cell.
    pub fn moves(&self, instance: &Instance, player: Player, budget: &Budget) -> Result<Vec<(Move, usize)>, Error> {
        let mut moves = Vec::new();
        self.cells.each_named(instance, budget, |made, name| {
            let is_own = self.cells.shapes[made.shape].players[player as usize];
            let cell = self.cells.cells(made).find(|&cell| is_own && self.open[cell]);
            moves.extend(cell.and_then(|cell| Some((name()?, cell))));
            true
        })?;
        Ok(moves)
    }
}
