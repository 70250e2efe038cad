//! The search for Hex, which knows of virtual connections and of dead cells. It serves any claim game in which the
//! players cross a board of hexagons in the two directions.

use winward_answer::plan::{Method, Obstacle, Want};
use winward_answer::{Answer, Engine, Evidence, Ground, MovesWanted, Position};
use winward_core::{Budget, Outcome, Player};
use winward_lang::Instance;
use winward_solve::boards::hex::{self, Side};
use winward_structure::boards::{Crossing, Site, Theorem};

use super::arguments::{argue_each, claims, judge_claims};
use super::{Run, Technique};
use crate::error::{Attempt, require};
use crate::question::Question;
use crate::race::Lane;

pub(super) struct Hex;

impl Technique for Hex {
    fn name(&self) -> Method {
        Method::Hex
    }

    fn lane(&self) -> Lane {
        Lane::Engines
    }

    fn solve(&self, question: &Question<'_>, run: &Run<'_>) -> Attempt<Vec<Answer>> {
        argue_each(question, run, |position, game| solve_one(position, game, question.wanted.moves, run))
    }
}

fn solve_one(position: &Position, game: &Instance, wanted: MovesWanted, run: &Run<'_>) -> Attempt<Answer> {
    let budget = run.budget();
    let claims = claims(game, budget)?;
    let crossing = Crossing::new(&claims).filter(|board| board.never_drawn == Some(Theorem::Hex));
    let board = Board { crossing: &crossing.ok_or(Obstacle::OtherFamily)?, mover: claims.mover };
    let engine = board.engine(&board.crossing.sites)?;
    run.turn.commit()?;
    run.turn.supersede(Lane::Search)?;
    // Stealing takes far less time, where it applies.
    run.turn.give_way()?;

    let mut limit = None;
    let (outcome, sites) = match claims.must_win_early() {
        None if wanted == MovesWanted::Each => {
            let verdicts = engine.moves(budget);
            limit = verdicts.limit;
            let best = verdicts.moves.iter().map(|(_, outcome)| *outcome).max().flatten();
            (best.filter(|&best| best == Outcome::Win || limit.is_none()), verdicts.moves)
        }
        hurried => {
            let (outcome, site) = match hurried {
                None => engine.solve(budget)?,
                Some(hurried) => {
                    require(wanted < MovesWanted::Each, Obstacle::CannotGive(Want::EachMove))?;
                    require(claims.winner_when_full() == Some(hurried.other()), Obstacle::OtherFamily)?;
                    board.solve_in_a_hurry(hurried, budget)?
                }
            };
            (Some(outcome), site.into_iter().map(|site| (site, Some(outcome))).collect())
        }
    };

    let outcome_of = |cell| sites.iter().find(|(site, _)| board.crossing.sites[*site] == Site::Open(cell))?.1;
    let evidence = Some(Evidence::new(Ground::Search, Engine::Hex));
    let answer = Answer { worth: outcome.map(Into::into), evidence, limit, ..Answer::default() };
    let answer = answer.with_moves(judge_claims(position, &claims, budget, outcome_of)?);
    Ok(if wanted == MovesWanted::Each { answer } else { Answer { moves: None, ..answer } })
}

/// A position of Hex, by its sites.
struct Board<'a> {
    crossing: &'a Crossing,
    mover: Player,
}

impl Board<'_> {
    fn engine(&self, sites: &[Site]) -> Result<hex::Hex, Obstacle> {
        let side = |player| if player == self.crossing.down { Side::Down } else { Side::Across };
        let stones = sites.iter().map(|site| if let Site::Held(player) = site { Some(side(*player)) } else { None });
        hex::Hex::new(self.crossing.cols, stones.collect(), side(self.mover)).ok_or(Obstacle::TooLarge)
    }

    /// The outcome with a winning site, where `hurried` must cross before the claim that fills the board.
    ///
    /// If she loses at Hex, she loses here. If she wins with two open cells given to the opponent, she wins with two cells
    /// to spare: when he really claims one of those, she pretends that he has claimed some other. Between the two, Hex
    /// does not tell.
    fn solve_in_a_hurry(&self, hurried: Player, budget: &Budget) -> Attempt<(Outcome, Option<usize>)> {
        let hurried_wins = |outcome: Outcome| (outcome == Outcome::Win) == (hurried == self.mover);
        let plain = self.engine(&self.crossing.sites)?.solve(budget)?;
        if !hurried_wins(plain.0) {
            return Ok(plain);
        }
        let handicapped = self.crossing.with_two_cells_given_to(hurried.other()).ok_or(Obstacle::NoArgument)?;
        let solved = self.engine(&handicapped)?.solve(budget)?;
        require(hurried_wins(solved.0), Obstacle::NoArgument)?;
        Ok(solved)
    }
}
