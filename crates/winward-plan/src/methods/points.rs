//! Answers in a game for points, from an engine for its margins.

use std::ops::ControlFlow;

use winward_answer::{Answer, BestPlay, Depth, Engine, JudgedMove, MoveList, MovesWanted, Part, Position, Worth};
use winward_core::{Budget, Game, Halt, Limit, Outcome, TooManyPoints};
use winward_lang::{Instance, abridged_line};
use winward_pack::Packed;
use winward_solve::general::{Finiteness, finiteness, solve_in_layers};
use winward_solve::points::{self, Known, Margins, Number, Stop};
use winward_tiers::{Guess, Scale};

use super::search::evidence;
use crate::question::Question;
use crate::reading::MoveLister;
use crate::{Error, Options};

/// A state of at most this size is likely to fill a table, and one beyond the next is not. A list counts as one more.
pub(super) const FEW_NUMBERS: u64 = 5;
pub(super) const MOST_NUMBERS: u64 = 9;
/// The words of positions that are made in looking for a cycle before a search that may pass it by, and in finding the
/// moves of one that was met.
const BRIEF: u64 = 200_000;
const THOROUGH: u64 = 40_000_000;

/// The answers from `engine`. [`Engine::Search`] solves every position, as a dense table does, but in layers or by hashing.
pub(crate) fn answers(question: &Question<'_>, engine: Engine, options: &Options) -> Result<Vec<Answer>, Error> {
    let starts = || question.positions.iter().map(|position| position.parts()[0].game().start());
    let last = question.positions[question.positions.len() - 1].parts()[0].game();
    let budget = &options.budget;
    if engine == Engine::AlphaBeta && !winward_structure::play_surely_ends(last, budget)? {
        refuse_a_cycle(last, BRIEF, options)?;
    }
    Ok(Packed::run(last, starts(), options.packing, budget, |game| {
        if engine == Engine::AlphaBeta {
            return read(game, &mut points::Search::new(game, budget)?, question, engine, options);
        } else if engine == Engine::Search
            && let Some(answers) = in_layers(game, question, options)?
        {
            return Ok(answers);
        }
        let numbers = game.numbers().map(|(word, shift, bits)| Number { word, shift, bits });
        let numbers: Vec<Number> = numbers.filter(|_| engine == Engine::DenseTable).collect();
        let mut table = points::Table::new(game, &numbers, budget)?;
        let mut answers = read(game, &mut table, question, engine, options)?;
        if question.wanted.depth == Depth::Census && answers[0].worth.is_some() {
            answers[0].census = Some(table.counts());
        }
        Ok(answers)
    })?)
}

/// The answers and the counts for one start, if the game falls into layers.
fn in_layers(game: &Packed, question: &Question<'_>, options: &Options) -> Result<Option<Vec<Answer>>, Halt> {
    let Some(mut start) = game.pack(game.instance().start())?.filter(|_| question.positions.len() == 1) else {
        return Ok(None);
    };
    game.canonical(&mut start);
    let Some(solved) = solve_in_layers(game, &start, Scale::Margins, &mut Guess::new(game, &start)?, &options.budget)?
    else {
        return Ok(None);
    };
    let mut margins = Known(game, &|key| Ok(solved.value_in_memory(game, key)));
    let mut answers = read(game, &mut margins, question, Engine::Layers, options)?;
    answers[0].census = Some(solved.counts());
    Ok(Some(answers))
}

/// The answers that `margins` give, which `engine` has found or will find.
pub(crate) fn read(
    game: &Packed,
    margins: &mut dyn Margins,
    question: &Question<'_>,
    engine: Engine,
    options: &Options,
) -> Result<Vec<Answer>, Halt> {
    Reader { game, margins, options }.answers(question, engine)
}

/// The refusal of a game in which play can lead from `key` back to it.
pub(crate) fn cycle_through(game: &Packed, key: &[u64], options: &Options) -> Error {
    let game = game.instance().with_start(game.unpack(key));
    match refuse_a_cycle(&game, THOROUGH, options) {
        Ok(()) | Err(Error::Limit(_)) => endless(&game, "play can return to that position"),
        Err(refusal) => refusal,
    }
}

/// Fails with the moves of a cycle, if one is found from the start of `game` within `effort`.
pub(crate) fn refuse_a_cycle(game: &Instance, effort: u64, options: &Options) -> Result<(), Error> {
    let budget = &options.budget;
    let found = Packed::run(game, [], options.without_symmetry().packing, budget, |packed| {
        finiteness(packed, &packed.pack(game.start())?.ok_or(Limit::Horizon)?, effort, budget)
    })?;
    let Finiteness::Cycle { lead, cycle } = found else { return Ok(()) };
    let start = Position::from(Part::from(game.clone()));
    let from = start.line(lead, budget)?.pop().map_or(start, |(_, last)| last);
    let spelt =
        |(made, _): &(winward_answer::Move, _)| game.rules().spell(made.chosen.plain().expect("the game is plain"));
    let moves: Vec<String> = from.line(cycle, budget)?.iter().map(spelt).collect();
    Err(endless(from.parts()[0].game(), &format!("this can repeat for ever: {}", abridged_line(&moves))))
}

/// The refusal of a game in which play need not end, because of what can happen at the start of `game`.
fn endless(game: &Instance, what_happens: &str) -> Error {
    let rules = game.rules();
    let message = format!("a game for points must end, but from {}, {what_happens}", rules.describe(game.start()));
    let help = "limit the play, as with `state turns: nat = 20` and `turns -= 1` in each move";
    winward_lang::Diagnostic::new(message).with_help(help).into()
}

struct Reader<'a> {
    game: &'a Packed,
    margins: &'a mut dyn Margins,
    options: &'a Options,
}

impl Reader<'_> {
    /// From the first position that meets a limit other than the horizon, the answers are unknown.
    fn answers(&mut self, question: &Question<'_>, engine: Engine) -> Result<Vec<Answer>, Halt> {
        let mut answers = Vec::with_capacity(question.positions.len());
        for (position, step) in question.positions.iter().zip(0..) {
            let mut answer = Answer::default();
            let checked = self.budget().check_at(step).map_err(Stop::from);
            answer.limit = match checked.and_then(|()| self.fill(&mut answer, position, question)) {
                Ok(()) => None,
                Err(Stop::Halt(Halt::Limit(limit))) => Some(limit),
                Err(Stop::Halt(fault)) => return Err(fault),
                Err(Stop::Cycle(key)) => return Err(cycle_through(self.game, &key, self.options).into()),
            };
            let final_limit = answer.limit.filter(|&limit| limit != Limit::Horizon);
            answers.push(Answer { evidence: Some(evidence(self.game, engine)), ..answer });
            if let Some(limit) = final_limit {
                answers.resize(question.positions.len(), Answer::unknown(limit));
                break;
            }
        }
        Ok(answers)
    }

    fn budget(&self) -> &Budget {
        &self.options.budget
    }

    fn key(&self, position: &Position) -> Result<Vec<u64>, Stop> {
        Ok(self.game.pack(position.parts()[0].game().start())?.ok_or(Limit::Horizon)?)
    }

    /// Finds one thing after the other, from the cheapest, so that a limit leaves as much as it can.
    fn fill(&mut self, answer: &mut Answer, position: &Position, question: &Question<'_>) -> Result<(), Stop> {
        let key = self.key(position)?;
        let lead = position.points().margin()?;
        let draws = self.margins.reaches(&key, lead.saturating_neg())?;
        let wins = draws && self.margins.reaches(&key, 1i64.saturating_sub(lead))?;
        let outcome = Outcome::ALL[usize::from(draws) + usize::from(wins)];
        answer.worth = Some(outcome.into());
        let to_come = self.margins.margin(&key)?;
        answer.worth = Some(Worth { margin: Some(add(lead, to_come)?), ..outcome.into() });
        if question.wanted.moves == MovesWanted::Nothing {
            return Ok(());
        }

        let mut play = points::BestPlay::new(self.game, &key, to_come);
        let mut places = Vec::from_iter(play.advance(self.margins, &self.options.budget)?);
        let first = position.line(places.iter().copied(), self.budget()).map_err(Halt::from)?;
        answer.best_move = first.into_iter().next().map(|(made, _)| made);
        if question.positions.len() == 1 {
            while !places.is_empty()
                && let Some(place) = play.advance(self.margins, &self.options.budget)?
            {
                places.push(place);
            }
            answer.best_play = Some(BestPlay { places, totals: position.points().plus(play.totals())? });
        }
        if question.wanted.moves == MovesWanted::Each {
            answer.moves = Some(self.judge_moves(position)?);
        }
        Ok(())
    }

    fn judge_moves(&mut self, position: &Position) -> Result<MoveList, Stop> {
        let budget = &self.options.budget;
        let mut list = MoveLister::new(budget)?;
        let mut stop = None;
        let visited = position.each_move(budget, |made, next| {
            let judged = self.margin_after(position, &next).and_then(|margin| {
                Ok(list
                    .push(JudgedMove { margin: Some(margin), ..JudgedMove::new(made, Outcome::of_margin(margin)) })?)
            });
            stop = judged.err();
            Ok::<_, Halt>(if stop.is_some() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) })
        });
        visited?;
        stop.map_or_else(|| Ok(list.finish(true, budget)?), Err)
    }

    /// The margin for the player who moves from `position` to `next`.
    fn margin_after(&mut self, position: &Position, next: &Position) -> Result<i64, Stop> {
        let margin = add(next.points().margin()?, self.margins.margin(&self.key(next)?)?)?;
        Ok(if next.mover() == position.mover() { margin } else { -margin })
    }
}

/// The sum of two margins, if it fits and can be negated.
fn add(one: i64, other: i64) -> Result<i64, TooManyPoints> {
    one.checked_add(other).filter(|&sum| sum != i64::MIN).ok_or(TooManyPoints)
}
