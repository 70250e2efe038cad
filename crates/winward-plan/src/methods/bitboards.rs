//! The searches for one answer that keep a board as bit masks: for games in which holding a set wins, and for partisan games
//! that the player who is stuck loses. The interpreter lists the first moves, so those have their names.

use winward_answer::plan::{Method, Obstacle, Want};
use winward_answer::{Answer, Engine, Evidence, Ground, JudgedMove, Move, MovesWanted, Position};
use winward_core::local::{Code, PartisanGame};
use winward_core::{Limit, Outcome};
use winward_lang::{Expansion, Instance, Interpreter};
use winward_solve::proof::{BoardSearch, Choice, Keeper, Pruning};
use winward_structure::LocalRules;
use winward_structure::boards::SetRules;

use super::arguments::argue_each;
use super::{Run, Technique};
use crate::error::{Attempt, require};
use crate::question::{Question, Summands};
use crate::race::Lane;
use crate::reading::MoveLister;
use crate::sums::conway::Forms;
use crate::{Error, Options};

/// A board takes at most 128 bits, and the state may hold other cells beside it.
const LARGEST_STATE: u64 = 400;
const MOST_MOVES: usize = 1 << 12;
/// With more starts than these, plain search gains more by sharing one table among them.
const FEW_STARTS: usize = 8;

pub(super) struct Sets;
pub(super) struct Partisan;

enum Reading {
    Sets(SetRules),
    Partisan(LocalRules<PartisanGame>),
}

/// A search of one game from its start.
pub(crate) struct Bitboard {
    reading: Reading,
    search: BoardSearch,
}

impl Bitboard {
    /// `method` is one of the two here.
    pub(crate) fn new(method: Method, position: &Position, options: &Options) -> Attempt<Self> {
        let (part, budget) = (&position.parts()[0], &options.budget);
        require(!part.rules().is_impartial(), Obstacle::OtherFamily)?;
        require(part.size() <= LARGEST_STATE, Obstacle::TooLarge)?;
        let pruning = Pruning { symmetry: options.packing.symmetry, ..Pruning::ALL };
        let (search, reading) = if method == Method::Sets {
            let rules = SetRules::new(part.game(), budget)?.ok_or(Obstacle::OtherFamily)?;
            (BoardSearch::of_sets(&rules.game, pruning, budget)?, Reading::Sets(rules))
        } else {
            let rules = LocalRules::partisan(part.game(), &[part.game().start()], MOST_MOVES, budget)?
                .filter(|rules| rules.play_ends)
                .ok_or(Obstacle::OtherFamily)?;
            (BoardSearch::of_local_moves(&rules.game, pruning, budget)?, Reading::Partisan(rules))
        };
        Ok(Self { reading, search: search.ok_or(Obstacle::TooLarge)? })
    }

    pub(crate) fn keep_in(&mut self, keeper: Keeper) -> Result<(), Error> {
        Ok(self.search.keep_in(keeper)?)
    }

    fn codes(&self, position: &winward_lang::Position) -> Vec<Code> {
        match &self.reading {
            Reading::Sets(rules) => rules.codes(position),
            Reading::Partisan(rules) => rules.codes(position),
        }
    }

    /// The answer for the start of `game`, which is the game that it was made for.
    pub(crate) fn answer(&mut self, game: &Instance, wanted: MovesWanted, options: &Options) -> Result<Answer, Error> {
        let engine = if matches!(self.reading, Reading::Sets(_)) { Engine::Sets } else { Engine::Partisan };
        let evidence = Evidence::new(Ground::Search, engine);
        let (start, interpreter) = (game.start(), Interpreter::new(game, &options.budget));
        let mut list = MoveLister::new(&options.budget)?;
        let mut answer = match interpreter.expand(start)? {
            Expansion::Ended(outcome) => Answer::new(outcome, evidence),
            Expansion::Moves(successors) => {
                let mut choices = Vec::new();
                for next in &successors {
                    choices.push(match interpreter.ending(&next.position)? {
                        Some(outcome) => Choice::Ends(outcome.flipped()),
                        None => Choice::Leaves(self.codes(&next.position)),
                    });
                }
                let verdicts =
                    self.search.judge(&self.codes(start), start.mover, &choices, wanted == MovesWanted::Each)?;
                let mut best_move = None;
                for (next, outcome) in successors.into_iter().zip(verdicts.moves) {
                    let made = Move::plain(game, next.chosen);
                    if outcome > Some(Outcome::Lose) && outcome == verdicts.outcome && wanted != MovesWanted::Nothing {
                        best_move.get_or_insert_with(|| made.clone());
                    }
                    list.push(JudgedMove::new(made, outcome))?;
                }
                let (worth, limit) = (verdicts.outcome.map(Into::into), verdicts.limit);
                Answer { worth, best_move, limit, evidence: Some(evidence), ..Answer::default() }
            }
        };
        if wanted == MovesWanted::Each {
            answer.moves = Some(list.finish(true, &options.budget.or_grace())?);
        }
        Ok(answer)
    }
}

fn solve(method: Method, question: &Question<'_>, run: &Run<'_>) -> Attempt<Vec<Answer>> {
    require(question.positions.len() <= FEW_STARTS || run.is_forced(), Obstacle::CannotGive(Want::WholeRanges))?;
    argue_each(question, run, |position, game| {
        let mut board = Bitboard::new(method, position, &run.options)?;
        run.turn.commit()?;
        run.turn.supersede(Lane::Search)?;
        // A pairing or a mirror takes far less time, where there is one.
        run.turn.give_way()?;
        match board.answer(game, question.wanted.moves, &run.options)? {
            Answer { worth: None, limit: Some(limit @ Limit::Interrupted), .. } => Err(limit.into()),
            answer => Ok(answer),
        }
    })
}

impl Technique for Sets {
    fn name(&self) -> Method {
        Method::Sets
    }

    fn lane(&self) -> Lane {
        Lane::Engines
    }

    fn solve(&self, question: &Question<'_>, run: &Run<'_>) -> Attempt<Vec<Answer>> {
        solve(Method::Sets, question, run)
    }
}

impl Technique for Partisan {
    fn name(&self) -> Method {
        Method::Partisan
    }

    fn lane(&self) -> Lane {
        Lane::Engines
    }

    fn solve(&self, question: &Question<'_>, run: &Run<'_>) -> Attempt<Vec<Answer>> {
        solve(Method::Partisan, question, run)
    }

    fn forms(&self, summands: &Summands<'_, '_>, run: &Run<'_>) -> Attempt<Box<dyn Forms>> {
        super::board_values::of(summands, run)
    }
}
