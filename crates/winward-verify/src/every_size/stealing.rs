//! Strategy stealing in a game of crossing a square board, for every size.
//!
//! A move claims any one free cell, and each player wins by joining two opposite sides, which a further cell never spoils.
//! If a reflection swaps the players, the first could follow a winning strategy of the second's. So she wins, as long as
//! some player has crossed each full board.
//!
//! On hexagons that is the Hex theorem. On squares, one player crosses or the other does by cells that may touch at
//! corners; and that is a crossing too, unless some two by two block is coloured as a chessboard. A cell that nobody can
//! claim may be given to a player whose side it lies on, if the next cell inwards is the opponent's: no shortest crossing of
//! hers can use it.

use winward_automata::Stop;
use winward_automata::logic::{Formula, Term, Var};
use winward_core::{Outcome, Player};
use winward_lang::tree::{Cells, Way};
use winward_structure::boards::Turn;
use winward_structure::symbolic::Place;
use winward_structure::symbolic::open::{Crossing, is_inside, same_place};

use super::board::{Board, Play, refuse};

const PLAYERS: [Player; 2] = [Player::First, Player::Second];

/// The moves of one branch: the cell that they claim, their variables with that cell's, and where they are legal.
struct Claiming {
    at: Vec<Term>,
    vars: Vec<Var>,
    legal: Formula,
}

fn shifted(at: &[Term], (down, across): (isize, isize)) -> Vec<Term> {
    vec![&at[0] + down as i64, &at[1] + across as i64]
}

impl Board<'_> {
    /// Where the player to move wins, since `swap` swaps the players.
    pub(super) fn stealing(&mut self, swap: Turn) -> Result<Formula, Stop> {
        let general = self.general(Player::First);
        let plays = PLAYERS.map(|mover| self.play_at(&Place { mover, ..general.clone() }));
        let goals =
            PLAYERS.map(|player| self.open.crossings.iter().find(|goal| goal.value == player.number()).copied());
        let ([first_play, second_play], [Some(first), Some(second)], [_, _]) = (plays, goals, &self.dims()[..]) else {
            return refuse("stealing needs each player to win by `joins` on a grid");
        };
        if !swap.transposes() || first.way == second.way || first.cells != second.cells {
            return refuse("stealing needs the players to cross in the two directions, which a reflection swaps");
        }
        let mut conditions = vec![self.is_symmetric(&self.start.clone(), swap, Some([1, 2]), &[])?];
        let mut claims = Vec::new();
        for (mover, play, [own, theirs]) in
            [(Player::First, first_play?, [first, second]), (Player::Second, second_play?, [second, first])]
        {
            conditions.extend([self.ends_by_crossing(&play, own, theirs)?, self.has_not_crossed(own)?]);
            claims.push(self.claims(&Place { mover, ..general.clone() }, &play, &mut conditions)?);
        }

        let (at, is_inside) = self.any_cell();
        let is_free = self.is_free(&claims[0], &at)?;
        for other in [self.is_free(&claims[1], &at)?, self.is_free(&claims[0], &self.image(swap, &at))?] {
            let differs = !self.compiler.logic.iff(is_free, other);
            conditions.push(self.never(&[is_inside, differs], &[])?);
        }
        let mut is_dead = vec![is_inside, !is_free, !self.is_owned(&at, 1)?, !self.is_owned(&at, 2)?];
        if first.cells == Cells::Square {
            is_dead.extend([!self.can_be_given(&at, first, second)?, !self.can_be_given(&at, second, first)?]);
            conditions.push(self.has_no_chessboard_block()?);
        }
        conditions.push(self.never(&is_dead, &[])?);
        Ok(self.compiler.logic.all(conditions))
    }

    /// Where the start has `value` at `at`, which is on the board.
    fn is_owned(&mut self, at: &[Term], value: i64) -> Result<Formula, Stop> {
        let cell = self.cell(&self.start.clone(), at)?;
        let conditions =
            [is_inside(at, &self.dims(), &mut self.compiler.logic), self.compiler.logic.equal(cell, value)];
        Ok(self.compiler.logic.all(conditions))
    }

    /// Where a mover who has not crossed has lost just if the opponent has, and play goes on otherwise. She cannot have, since
    /// play would have stopped.
    fn ends_by_crossing(&mut self, play: &Play, own: Crossing, theirs: Crossing) -> Result<Formula, Stop> {
        let logic = &mut self.compiler.logic;
        let as_it_should = [
            logic.iff(play.expansion.ended[Outcome::Lose as usize], theirs.holds),
            logic.iff(play.expansion.live, !theirs.holds),
        ];
        let as_it_should = logic.all(as_it_should);
        let fails = logic.any([play.fault, !as_it_should]);
        self.never(&[!own.holds, fails], &[])
    }

    /// Where the board has a cell, and the player owns none, or no two that touch on a board that one cannot cross.
    fn has_not_crossed(&mut self, goal: Crossing) -> Result<Formula, Stop> {
        let (at, _) = self.any_cell();
        let is_owned = self.is_owned(&at, goal.value)?;
        let side = self.dims().swap_remove(0);
        let mut could_go_on = vec![self.compiler.logic.equal(&side, 1)];
        for &step in goal.cells.steps() {
            could_go_on.push(self.is_owned(&shifted(&at, step), goal.value)?);
        }
        let could_go_on = self.compiler.logic.any(could_go_on);
        let conditions = [self.compiler.logic.less(0, &side), self.never(&[is_owned, could_go_on], &[])?];
        Ok(self.compiler.logic.all(conditions))
    }

    /// The moves of `play`. Each must write the mover's number on one cell that held 0, and read no other, which is added
    /// to `conditions`.
    fn claims(&mut self, before: &Place, play: &Play, conditions: &mut Vec<Formula>) -> Result<Vec<Claiming>, Stop> {
        let mut claims = Vec::new();
        for branch in &play.expansion.branches {
            let Ok([at]) = <[_; 1]>::try_from(self.written(before, branch)?) else {
                return refuse("stealing needs each move to claim one cell");
            };
            let [old, new] = [self.cell(before, &at)?, self.cell(&branch.after[0], &at)?];
            let vars = [&branch.vars[..], &[self.open.cell(&at, &mut self.compiler.logic)]].concat();
            let mut read = self.support(branch.legal)?;
            // Reading the cell has shown that these are not too deep.
            read.extend(at.iter().flat_map(|index| self.compiler.logic.support(index)));
            if !read.iter().all(|var| vars.contains(var) || self.params.contains(var)) {
                return refuse("stealing needs a move to depend on no cell but its own");
            }
            let is_a_claim = [self.compiler.logic.equal(old, 0), self.compiler.logic.equal(new, before.mover.number())];
            let is_a_claim = self.compiler.logic.all(is_a_claim);
            conditions.push(self.never(&[branch.legal, !is_a_claim], &[])?);
            claims.push(Claiming { at, vars, legal: branch.legal });
        }
        Ok(claims)
    }

    /// Where the cell is empty at the start, and one of `claims` can take it for as long as it is.
    fn is_free(&mut self, claims: &[Claiming], cell: &[Term]) -> Result<Formula, Stop> {
        let is_empty = self.is_owned(cell, 0)?;
        let logic = &mut self.compiler.logic;
        let mut cases = Vec::new();
        for Claiming { at, vars, legal } in claims {
            let takes_it = [same_place(at, cell, logic), *legal, self.open.is_an_entry(vars[vars.len() - 1], logic)];
            let takes_it = logic.all(takes_it);
            cases.push(logic.exists(vars, takes_it));
        }
        let can_be_taken = logic.any(cases);
        Ok(logic.all([is_empty, can_be_taken]))
    }

    /// Where the cell lies on a side that `own` is to join, and the next one inwards is the opponent's.
    fn can_be_given(&mut self, at: &[Term], own: Crossing, theirs: Crossing) -> Result<Formula, Stop> {
        let (axis, inwards) = if own.way == Way::Down { (0, (1, 0)) } else { (1, (0, 1)) };
        let last = self.dims().swap_remove(axis) - 1;
        let mut cases = Vec::new();
        for (side, step) in [(0.into(), inwards), (last, (-inwards.0, -inwards.1))] {
            let conditions =
                [self.compiler.logic.equal(&at[axis], side), self.is_owned(&shifted(at, step), theirs.value)?];
            cases.push(self.compiler.logic.all(conditions));
        }
        Ok(self.compiler.logic.any(cases))
    }

    /// Where each two by two block has a cell of each player on one of its diagonals.
    fn has_no_chessboard_block(&mut self) -> Result<Formula, Stop> {
        let (at, is_on_the_board) = self.any_cell();
        let mut could_be_one =
            vec![is_on_the_board, is_inside(&shifted(&at, (1, 1)), &self.dims(), &mut self.compiler.logic)];
        for (a, b) in [((0, 0), (1, 1)), ((1, 1), (0, 0)), ((0, 1), (1, 0)), ((1, 0), (0, 1))] {
            let differ = [self.is_owned(&shifted(&at, a), 1)?, self.is_owned(&shifted(&at, b), 2)?];
            could_be_one.push(!self.compiler.logic.all(differ));
        }
        self.never(&could_be_one, &[])
    }
}
