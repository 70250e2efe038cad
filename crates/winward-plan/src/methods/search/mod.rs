//! Plain search, which suits any game: depth first for outcomes, and a strong solve for remoteness and counts.

mod conway;
mod grundy;
mod strategy;
mod sums;

use winward_answer::plan::{Method, Obstacle};
use winward_answer::strategy::Strategy;
use winward_answer::{Answer, Depth, Engine, Evidence, Ground, Hint, Move, MovesWanted, Part, Position, Wanted, Worth};
use winward_core::{Budget, Game, Halt, Limit, Moves, Step};
use winward_pack::Packed;
use winward_solve::general::{self, Solution, Verdict};

pub(crate) use self::conway::{BothSides, ValueSearch};
pub(crate) use self::grundy::GrundySearch;
pub(crate) use self::strategy::tabulate_strategy;
pub(crate) use self::sums::SumSolver;
use super::{Run, Technique, points};
use crate::error::Attempt;
use crate::question::{Question, Summands};
use crate::race::Lane;
use crate::reading::Reader;
use crate::sums::conway::Forms;
use crate::values::Values;
use crate::{Error, Options};

/// The moves that a search looks at in its opening, which takes some milliseconds. That settles most textbook positions.
const OPENING_MOVES: u64 = 1 << 15;
/// A position with more numbers than these, or with a larger one, is hardly ever settled in the opening.
const SMALL_STATE: u64 = 80;
const SMALL_NUMBER: u64 = 200;
/// Nor is a table with more rows.
const FEW_POSITIONS: usize = 256;

/// A search gains on a dense table only by the positions that it can skip, and it pays tens of times as much for each
/// that it cannot. For one outcome it may skip nearly all; for many, or for Grundy values, only those out of reach.
const ODDS_FOR_ONE_OUTCOME: u32 = 4;
const ODDS_FOR_MANY: u32 = 32;
/// A margin takes several searches, and in a game on a few numbers each meets much of what a table holds.
const ODDS_FOR_A_MARGIN: u32 = 32;

pub(crate) struct Search;

impl Technique for Search {
    fn name(&self) -> Method {
        Method::Search
    }

    fn lane(&self) -> Lane {
        Lane::Search
    }

    fn solve(&self, question: &Question<'_>, run: &Run<'_>) -> Attempt<Vec<Answer>> {
        let is_one_outcome = question.positions.len() == 1 && question.wanted.moves < MovesWanted::Each;
        run.turn.gamble(if is_one_outcome { ODDS_FOR_ONE_OUTCOME } else { ODDS_FOR_MANY })?;
        let has_opening = question.positions.len() <= FEW_POSITIONS
            && question.positions.iter().all(|position| position.single().is_some_and(is_small));
        if !has_opening {
            run.turn.give_way()?;
        }
        if question.has_sums() {
            return sums::solve(question, &run.options);
        }
        question.singles()?.starts()?;
        let end_opening = |moves| {
            if moves >= OPENING_MOVES {
                // If the race is over, the search hears of it at its next check.
                let _ = run.turn.give_way();
            }
        };
        Ok(answers(question, &run.options, end_opening)?)
    }

    fn solve_for_points(&self, question: &Question<'_>, run: &Run<'_>) -> Attempt<Vec<Answer>> {
        // Where a table suits the game at all, it goes first: a small game then has every line of play tried for a cycle.
        run.turn.give_way()?;
        if question.size() <= points::FEW_NUMBERS {
            run.turn.gamble(ODDS_FOR_A_MARGIN)?;
        } else {
            run.turn.commit()?;
        }
        let engine = if question.wanted.depth == Depth::Census { Engine::Search } else { Engine::AlphaBeta };
        Ok(points::answers(question, engine, &run.options)?)
    }

    fn values<'a>(&self, summands: &Summands<'a, '_>, run: &Run<'_>) -> Attempt<Box<dyn Values + 'a>> {
        let starts = summands.starts()?;
        run.turn.gamble(ODDS_FOR_MANY)?;
        run.turn.give_way()?;
        Ok(Box::new(GrundySearch::new(summands.game, &starts, run.options.packing, run.budget())?))
    }

    fn forms(&self, summands: &Summands<'_, '_>, run: &Run<'_>) -> Attempt<Box<dyn Forms>> {
        let starts = summands.starts()?;
        run.turn.give_way()?;
        Ok(Box::new(ValueSearch::new(summands.game, &starts, &run.options)?))
    }

    fn strategy(&self, position: &Position, answer: &Answer, options: &Options) -> Attempt<Strategy> {
        let game = position.parts()[0].plain().ok_or(Obstacle::WideNumbers)?;
        let (player, guarantee) = position.favourite(answer.known_worth()?.outcome);
        Ok(strategy::find(game, player, guarantee, options)?)
    }
}

fn is_small(part: &Part) -> bool {
    part.size() <= SMALL_STATE && part.largest_number() <= SMALL_NUMBER
}

/// The answers for positions that are no sums and fit in 64 bits. `watch` hears how many moves were looked at so far.
pub(crate) fn answers(
    question: &Question<'_>,
    options: &Options,
    mut watch: impl FnMut(u64),
) -> Result<Vec<Answer>, Error> {
    let games = || question.positions.iter().map(|position| position.parts()[0].game());
    let starts = || games().map(|game| game.start());
    let last = games().next_back().expect("a question has a position");
    Ok(Packed::run(last, starts(), options.packing, &options.budget, |game| {
        let solution = solution(game, starts(), question.wanted, &options.budget, &mut watch)?;
        let budget = options.budget.or_grace();
        question.positions.iter().map(|position| read(game, &solution, position, question.wanted, &budget)).collect()
    })?)
}

/// A winning move, if the position is small and a search finds one within its opening.
pub(crate) fn quick_move(position: &Position, options: &Options) -> Result<Option<Move>, Error> {
    let Some(game) = position.single().filter(|part| is_small(part)).and_then(Part::plain) else { return Ok(None) };
    let found = Packed::run(game, [], options.packing, &options.budget, |packed| {
        let start = packed.pack(game.start())?.ok_or(Limit::Horizon)?;
        let solution = general::solve_starts_within(packed, &start, OPENING_MOVES, &options.budget)?;
        let wanted = Wanted::moves(MovesWanted::One);
        solution.map(|solution| read(packed, &solution, position, wanted, &options.budget)).transpose()
    });
    match found {
        Err(Halt::Limit(_)) => Ok(None),
        // A move that rests on a hint does not belong beside an argument that rests on none.
        found => Ok(found?
            .filter(|answer| answer.evidence.iter().all(|own| own.assumes.is_empty()))
            .and_then(|answer| answer.best_move)),
    }
}

/// Runs the engine that `wanted` needs, once for all of `starts`.
fn solution<'p>(
    game: &Packed,
    starts: impl IntoIterator<Item = &'p winward_lang::Position>,
    wanted: Wanted,
    budget: &Budget,
    watch: &mut dyn FnMut(u64),
) -> Result<Solution, Halt> {
    let mut keys = Vec::new();
    let mut lease = budget.lease(0)?;
    let mut moves = Moves::new(game.words());
    for start in starts {
        let Some(key) = game.pack(start)? else { continue };
        keys.extend(&key);
        // A search stops at the first move that wins, so to judge each it must start from each.
        moves.clear();
        if wanted.moves == MovesWanted::Each
            && wanted.depth == Depth::Outcome
            && game.expand(&key, &mut moves)?.is_none()
        {
            keys.extend(moves.iter().filter(|(_, step)| *step != Step::Beyond).flat_map(|(child, _)| child));
        }
        lease.resize(2 * size_of_val(&keys[..]))?;
    }
    match wanted.depth {
        Depth::Outcome => general::solve_starts_watched(game, &keys, budget, watch),
        Depth::Remoteness | Depth::Census => general::solve_all(game, &keys, budget),
    }
}

/// What `solution` says of `position`.
fn read(
    game: &Packed,
    solution: &Solution,
    position: &Position,
    wanted: Wanted,
    budget: &Budget,
) -> Result<Answer, Halt> {
    let engine = match solution.engine() {
        general::Engine::Layers => Engine::Layers,
        general::Engine::Tiers => Engine::Tiers,
        general::Engine::Sweep => Engine::Sweep,
        general::Engine::Graph => Engine::Graph,
        _ => Engine::Search,
    };
    // A number that outgrows its bits must reach `Packed::run` as the fault that it is.
    let mut outgrown = None;
    let worth_of = &mut |part: &Part| match game.pack(part.game().start()) {
        Ok(key) => Ok(key.and_then(|key| worth(solution.verdict(game, &key)))),
        Err(halt) => {
            outgrown = Some(halt);
            Err(Limit::Size.into())
        }
    };
    let answer =
        Reader { worth_of, limit: solution.limit(), evidence: evidence(game, engine), budget }.answer(position, wanted);
    let mut answer = outgrown.map_or_else(|| Ok(answer?), Err)?;
    if wanted.depth == Depth::Census {
        answer.census = solution.counts().filter(|counts| counts.total() > 0);
        if answer.census.is_none() {
            answer.limit = answer.limit.or(solution.limit()).or(Some(Limit::Horizon));
        }
    }
    Ok(answer)
}

pub(crate) fn worth(verdict: Verdict) -> Option<Worth> {
    Some(Worth { remoteness: verdict.remoteness, ..verdict.outcome?.into() })
}

/// The evidence of a search of `game` by `engine`.
pub(crate) fn evidence(game: &Packed, engine: Engine) -> Evidence {
    let is_sampled = game.symmetry_evidence() == Some(winward_pack::Evidence::Sampled);
    let assumes = if is_sampled { Hint::symmetries(game.instance().rules()) } else { Vec::new() };
    Evidence { ground: Ground::Search, engine, native: game.is_native(), assumes }
}
