//! Answers from the search for Hex.

use winward_core::{Budget, Player};
use winward_lang::Instance;
use winward_solve::boards::hex::{Hex, Side};
use winward_structure::boards::{Claims, Crossing, Site, Theorem};

use super::boards::{self, judged};
use super::search::after_limit;
use crate::{Answer, Ask, Basis, Error, Limit, Options, Outcome, Position};

/// A position of Hex, by its sites.
struct Board<'a> {
    crossing: &'a Crossing,
    mover: Player,
}

impl Board<'_> {
    fn engine(&self, sites: &[Site]) -> Option<Hex> {
        let side = |player| if player == self.crossing.down { Side::Down } else { Side::Across };
        let stones = sites.iter().map(|site| if let Site::Held(player) = site { Some(side(*player)) } else { None });
        Hex::new(self.crossing.cols, stones.collect(), side(self.mover))
    }

    fn cell(&self, site: usize) -> Option<usize> {
        if let Site::Open(cell) = self.crossing.sites[site] { Some(cell) } else { None }
    }

    /// The outcome with a winning site, where `hurried` must cross before the claim that fills the board.
    ///
    /// If she loses at Hex, she loses here. If she wins with two open cells given to the opponent, she wins with two cells
    /// to spare: when he really claims one of those, she pretends that he has claimed some other. Between the two, Hex
    /// does not tell.
    fn solve_in_a_hurry(&self, hurried: Player, budget: &Budget) -> Result<Option<(Outcome, Option<usize>)>, Limit> {
        let hurried_wins = |outcome: Outcome| (outcome == Outcome::Win) == (hurried == self.mover);
        let Some(plain) = self.engine(&self.crossing.sites).map(|hex| hex.solve(budget)).transpose()? else {
            return Ok(None);
        };
        if !hurried_wins(plain.0) {
            return Ok(Some(plain));
        }
        let Some(handicapped) = self.crossing.with_two_cells_given_to(hurried.other()) else { return Ok(None) };
        let solved = self.engine(&handicapped).map(|hex| hex.solve(budget)).transpose()?;
        Ok(solved.filter(|(outcome, _)| hurried_wins(*outcome)))
    }
}

pub(super) fn solve(
    position: &Position,
    instance: &Instance,
    ask: &Ask,
    options: &Options,
) -> Result<Option<Answer>, Error> {
    let budget = &options.budget;
    let Some(claims) = Claims::new(instance, budget)? else { return Ok(None) };
    let Some(crossing) = Crossing::new(&claims).filter(|board| board.never_drawn == Some(Theorem::Hex)) else {
        return Ok(None);
    };
    let board = Board { crossing: &crossing, mover: claims.mover };
    let Some(hex) = board.engine(&crossing.sites) else { return Ok(None) };

    let mut answer = Answer { engine: Some("hex"), ..Answer::blank(*ask) };
    let sites: Vec<(usize, Option<Outcome>)> = match (claims.must_win_early(), ask.moves) {
        (None, true) => {
            let verdicts = hex.moves(budget);
            let best = verdicts.moves.iter().map(|(_, outcome)| *outcome).max().flatten();
            answer.outcome = best.filter(|&best| best == Outcome::Win || verdicts.limit.is_none());
            answer.limit = verdicts.limit;
            if answer.outcome.is_none() {
                let late = Options { budget: after_limit(budget), ..options.clone() };
                answer.outcome =
                    boards::stealing(position, instance, &Ask::new(), &late)?.and_then(|stolen| stolen.outcome);
            }
            verdicts.moves
        }
        (Some(hurried), false) if claims.winner_when_full() == Some(hurried.other()) => {
            let Some((outcome, site)) = board.solve_in_a_hurry(hurried, budget)? else { return Ok(None) };
            answer.outcome = Some(outcome);
            Vec::from_iter(site.map(|site| (site, Some(outcome))))
        }
        (Some(_), _) => return Ok(None),
        (None, false) => {
            let (outcome, site) = hex.solve(budget)?;
            answer.outcome = Some(outcome);
            Vec::from_iter(site.map(|site| (site, Some(outcome))))
        }
    };
    let moves =
        judged(instance, &claims, budget, |cell| sites.iter().find(|(site, _)| board.cell(*site) == Some(cell))?.1)?;
    answer.chosen =
        moves.iter().find(|judged| judged.outcome == Some(Outcome::Win)).map(|judged| judged.spelling.clone());
    answer.basis = answer.outcome.map(|_| Basis::Search);
    answer.moves = ask.moves.then_some(moves);
    Ok(Some(answer))
}
