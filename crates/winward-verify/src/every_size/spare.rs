//! Stealing by a spare move, for every size.
//!
//! In an impartial game that always ends with a winner, take a first move after which each reply leaves what the same move
//! would have left at once. If the first move does not win, some reply does, and the first player could have made that.

use winward_automata::Stop;
use winward_automata::logic::Formula;
use winward_core::Outcome;
use winward_structure::symbolic::Branch;

use super::board::{Board, Play, refuse};

impl Board<'_> {
    /// Where the start has a spare move.
    pub(super) fn spare_move(&mut self) -> Result<Formula, Stop> {
        if !self.universe.instance.rules().is_impartial() {
            return refuse("a spare move needs an impartial game");
        }
        let Play { expansion, fault, .. } = self.play_at(&self.start.clone())?;
        let mut cases = Vec::new();
        for spare in &expansion.branches {
            let is_spare = self.is_spare(spare)?;
            cases.push(self.compiler.logic.exists(&spare.vars, is_spare));
        }
        let has_one = self.compiler.logic.any(cases);
        let conditions = [expansion.live, self.never(&[fault], &[])?, has_one, self.play_ends()?];
        Ok(self.compiler.logic.all(conditions))
    }

    /// Where a move of `spare` is legal, and wins at once or leaves only replies that could have been played in its place.
    fn is_spare(&mut self, spare: &Branch) -> Result<Formula, Stop> {
        let Play { expansion, if_stuck, fault } = self.play_at(&spare.after[0])?;
        let mut can_reply = vec![(if_stuck == Outcome::Lose).into()];
        let mut conditions = vec![expansion.live];
        for reply in &expansion.branches {
            can_reply.push(self.compiler.logic.exists(&reply.vars, reply.legal));
            let mut same = Vec::new();
            for at_once in self.lowering(self.start.clone()).play(reply.rule, &reply.choices)? {
                let (at, is_inside) = self.any_cell();
                let cells = [self.cell(&reply.after[0], &at)?, self.cell(&at_once.after[0], &at)?];
                let differs = !self.compiler.logic.equal(&cells[0], &cells[1]);
                let is_the_same = self.never(&[is_inside, differs], &[&spare.vars[..], &reply.vars].concat())?;
                same.push(self.compiler.logic.all([at_once.legal, is_the_same]));
            }
            let is_an_option_now = self.compiler.logic.any(same);
            conditions.push(self.never(&[spare.legal, reply.legal, !is_an_option_now], &spare.vars)?);
        }
        let is_faultless = self.never(&[spare.legal, fault], &spare.vars)?;
        let logic = &mut self.compiler.logic;
        conditions.push(logic.any(can_reply));
        let cases = [expansion.ended[Outcome::Lose as usize], logic.all(conditions)];
        let is_spare = logic.any(cases);
        Ok(logic.all([spare.legal, is_faultless, is_spare]))
    }
}
