//! Answers from the general engines, which suit any single game.

use std::ops::ControlFlow;

use winward_core::{Budget, Game, Halt};
use winward_lang::{Instance, Interpreter, Position, Successor};
use winward_pack::{Evidence, Packed};
use winward_solve::general::{Solution, Verdict, solve_all, solve_starts_within};

use crate::{Answer, Ask, Basis, Error, JudgedMove, Limit, Options, Outcome};

pub(crate) fn solve(instance: &Instance, ask: &Ask, options: &Options) -> Result<Answer, Error> {
    Ok(solve_within(instance, ask, u64::MAX, options)?.expect("no run looks at 2^64 moves"))
}

/// The same, but a search for outcomes alone gives up after about `most_moves` moves.
pub(crate) fn solve_within(
    instance: &Instance,
    ask: &Ask,
    most_moves: u64,
    options: &Options,
) -> Result<Option<Answer>, Error> {
    Ok(Packed::run(instance, [], options.packing, &options.budget, |game| {
        let Some(solution) = solution(game, [instance.start()], ask, most_moves, &options.budget)? else {
            return Ok(None);
        };
        let answer = read(game, &solution, instance.start(), ask, true, &after_limit(&options.budget))?;
        Ok(Some(Answer { assumes: assumed(game), ..answer }))
    })?)
}

/// The hints that `game` uses after trying them on samples only.
pub(crate) fn assumed(game: &Packed) -> Vec<String> {
    if game.symmetry_evidence() == Some(Evidence::Sampled) { symmetries(game.instance()) } else { Vec::new() }
}

/// The declared symmetries, as written.
pub(crate) fn symmetries(instance: &Instance) -> Vec<String> {
    let rules = instance.rules();
    rules.symmetries.iter().map(|symmetry| rules.source.slice(symmetry.span).to_owned()).collect()
}

/// The budget for reading off what is known, which is worth a moment even once time is up.
pub(crate) fn after_limit(budget: &Budget) -> Budget {
    match budget.check() {
        Ok(()) => budget.clone(),
        Err(_) => {
            Budget::unlimited().with_memory(budget.memory_left()).with_time(std::time::Duration::from_millis(300))
        }
    }
}

/// Runs the engine that `ask` needs, once for all of `starts`.
pub(crate) fn solution<'p>(
    game: &Packed,
    starts: impl IntoIterator<Item = &'p Position>,
    ask: &Ask,
    most_moves: u64,
    budget: &Budget,
) -> Result<Option<Solution>, Halt> {
    let mut keys = Vec::new();
    let mut lease = budget.lease(0)?;
    let mut moves = winward_core::Moves::new(game.words());
    for start in starts {
        let Some(key) = game.pack(start)? else { continue };
        keys.extend(&key);
        moves.clear();
        if ask.moves && !ask.remoteness && game.expand(&key, &mut moves)?.is_none() {
            keys.extend(
                moves.iter().filter(|(_, step)| *step != winward_core::Step::Beyond).flat_map(|(child, _)| child),
            );
        }
        lease.resize(keys.len() * 16)?;
    }
    if ask.remoteness {
        solve_all(game, &keys, budget).map(Some)
    } else {
        solve_starts_within(game, &keys, most_moves, budget)
    }
}

/// What `solution` says of `position`. Unless every move is asked for, one is looked for only `with_a_move`.
pub(crate) fn read(
    game: &Packed,
    solution: &Solution,
    position: &Position,
    ask: &Ask,
    with_a_move: bool,
    budget: &Budget,
) -> Result<Answer, Halt> {
    let verdict_of =
        |position: &Position| Ok(game.pack(position)?.map(|key| solution.verdict(game, &key)).unwrap_or_default());
    let mut answer = judge(game.instance(), &verdict_of, solution.limit(), position, ask, with_a_move, budget)?;
    (answer.engine, answer.native) = (Some(solution.engine().name()), game.is_native());
    answer.counts = solution.counts().filter(|counts| ask.all && counts.total() > 0);
    if ask.all && answer.counts.is_none() {
        answer.limit = answer.limit.or(solution.limit()).or(Some(Limit::Horizon));
    }
    Ok(answer)
}

/// The same, from anything that knows outcomes.
pub(crate) fn by_outcomes(
    instance: &Instance,
    outcome_of: &dyn Fn(&Position) -> Option<Outcome>,
    position: &Position,
    ask: &Ask,
    with_a_move: bool,
    budget: &Budget,
) -> Result<Answer, Halt> {
    let verdict_of = |position: &Position| {
        let mut verdict = Verdict::default();
        verdict.outcome = outcome_of(position);
        Ok(verdict)
    };
    judge(instance, &verdict_of, budget.check().err(), position, ask, with_a_move, &after_limit(budget))
}

/// `limit` is what may have left a verdict unknown.
pub(crate) fn judge(
    instance: &Instance,
    verdict_of: &dyn Fn(&Position) -> Result<Verdict, Halt>,
    limit: Option<Limit>,
    position: &Position,
    ask: &Ask,
    with_a_move: bool,
    budget: &Budget,
) -> Result<Answer, Halt> {
    let own = verdict_of(position)?;
    let interpreter = Interpreter::new(instance, budget);
    let basis = own.outcome.map(|_| Basis::Search);
    let remoteness = own.remoteness.filter(|_| ask.remoteness);
    let mut answer = Answer { outcome: own.outcome, basis, remoteness, ..Answer::blank(*ask) };
    let wants_a_move = with_a_move && own.outcome.is_some_and(|outcome| outcome != Outcome::Lose);
    let mut moves = Vec::new();
    let mut lease = budget.lease(0)?;
    let mut failure = Ok(());
    let mut judge = |next: Successor| -> Result<bool, Halt> {
        let verdict = verdict_of(&next.position)?;
        let outcome = verdict.outcome.map(|outcome| if next.again { outcome } else { outcome.flipped() });
        let remoteness = verdict.remoteness.map(|moves| moves + 1);
        let spelling = || instance.rules().spell(&next.chosen);
        // Where the remoteness is known, the move is one that wins as fast as can be.
        if wants_a_move
            && answer.chosen.is_none()
            && outcome == own.outcome
            && (own.remoteness.is_none() || remoteness == own.remoteness)
        {
            answer.chosen = Some(spelling());
        }
        if ask.moves {
            lease.resize(lease.bytes() + 512)?;
            moves.push(JudgedMove { spelling: spelling(), outcome, remoteness: remoteness.filter(|_| ask.remoteness) });
        }
        Ok(ask.moves || answer.chosen.is_none())
    };
    let mut list = || -> Result<(), winward_lang::Error> {
        if (ask.moves || wants_a_move) && interpreter.written_ending(position)?.is_none() {
            interpreter.each_move(position, |next| match judge(next).map_err(|halt| failure = Err(halt)) {
                Ok(true) => ControlFlow::Continue(()),
                _ => ControlFlow::Break(()),
            })?;
        }
        Ok(())
    };
    let limit = match list().map_err(Halt::from).and(failure) {
        Ok(()) => {
            answer.moves = ask.moves.then_some(moves);
            limit
        }
        Err(Halt::Limit(late)) => limit.or(Some(late)),
        Err(fault) => return Err(fault),
    };
    let lacks_remoteness = limit.is_some() && answer.remoteness.is_none() && answer.outcome != Some(Outcome::Draw);
    if answer.outcome.is_none() || ask.moves && answer.best().is_none() || ask.remoteness && lacks_remoteness {
        answer.limit = limit.or(Some(Limit::Horizon));
    }
    Ok(answer)
}
