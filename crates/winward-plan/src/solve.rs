//! Who wins some positions. Every other question comes down to this one.

use winward_answer::plan::Method;
use winward_answer::{Answer, Depth, Ground, Hint, MovesWanted, Position, Wanted};
use winward_core::{Budget, Limit, Measure, Outcome};
use winward_lang::tree::SymmetryKind;

use crate::guess::Guesswork;
use crate::methods::{self, search, theorem};
use crate::planner::{Finding, plan, plan_among};
use crate::question::{Question, Summands};
use crate::race::Lane;
use crate::values::{Sum, Values, no_values};
use crate::{Access, Error, Options, patience, remedy, saved, sums};

/// What is wanted of `position`. A limit is no error: it leaves a part of the answer empty, and perhaps a guess beside it.
pub fn solve(position: &Position, wanted: Wanted, access: Access, options: &Options) -> Result<Answer, Error> {
    let guesswork = position.single().and_then(Guesswork::new);
    let answer =
        without_guessing(position, wanted, access, &Options { guesswork: guesswork.clone(), ..options.clone() })?;
    Ok(Answer { guess: guesswork.filter(|_| answer.worth.is_none()).and_then(|guesswork| guesswork.take()), ..answer })
}

fn without_guessing(position: &Position, wanted: Wanted, access: Access, options: &Options) -> Result<Answer, Error> {
    let mut answer = answers(&Question { positions: &[position], wanted }, access, options)?.remove(0);
    // Stealing names no move. In a small game a short search does, and the argument still stands.
    let is_stolen = answer.evidence.as_ref().is_some_and(|evidence| evidence.ground.is_stolen());
    if is_stolen && wanted.argument && options.method.is_none() {
        answer.best_move = search::quick_move(position, options)?;
    }
    prove_hints(position, &mut answer, false, &patience::for_a_detail(&options.budget));
    Ok(answer)
}

/// Takes each `symmetry order` that follows from the rules off the hints that `answer` assumes. At a limit they stay.
pub(crate) fn prove_hints(position: &Position, answer: &mut Answer, by_automata: bool, budget: &Budget) {
    let Some((evidence, part)) = answer.evidence.as_mut().zip(position.single()) else { return };
    for symmetry in part.rules().symmetries.iter().filter(|symmetry| symmetry.kind == SymmetryKind::Order) {
        let hint = Hint::at(part.rules(), symmetry.span);
        if evidence.assumes.contains(&hint)
            && winward_explain::ignores_order(part.game(), symmetry.state, by_automata, budget) == Ok(true)
        {
            evidence.assumes.retain(|own| *own != hint);
        }
    }
}

/// The answer with no guess, and from saved work only if that is there already.
pub(crate) fn answer(position: &Position, wanted: Wanted, options: &Options) -> Result<Answer, Error> {
    without_guessing(position, wanted, Access::LookUp, options)
}

/// The answer with a best move. It lacks one only if play has ended, or in a game without points if the position is lost:
/// a limit that hides the move is an error.
pub(crate) fn answer_with_a_move(position: &Position, depth: Depth, options: &Options) -> Result<Answer, Error> {
    let answer = answer(position, Wanted { depth, ..Wanted::moves(MovesWanted::One) }, options)?;
    let has_move = answer.best_move.is_some() && answer.limit.is_none();
    if has_move || answer.outcome() == Some(Outcome::Lose) && !position.rules().is_for_points() {
        return Ok(answer);
    }
    match answer.limit.or(options.budget.check().err()) {
        None if position.ending(&options.budget)?.is_some() => Ok(answer),
        limit => Err(limit.unwrap_or(Limit::Memory).into()),
    }
}

/// How deep a position must be solved for its best move to make progress. Where play can repeat, a move may keep a win
/// and yet never reach it, and only the remoteness tells.
pub(crate) fn depth_for_progress(position: &Position, options: &Options) -> Depth {
    // Theorems show that play ends, and a game for points must. The move that is named for a sum always makes progress.
    let game = position.single().and_then(|part| part.plain());
    let Some(game) = game.filter(|game| !game.rules().is_for_points()) else { return Depth::Outcome };
    let surely_ends = winward_structure::play_surely_ends(game, &options.budget).unwrap_or(false);
    if surely_ends { Depth::Outcome } else { Depth::Remoteness }
}

/// The answer for each position of `question`.
pub(crate) fn answers(question: &Question<'_>, access: Access, options: &Options) -> Result<Vec<Answer>, Error> {
    let rules = question.positions[0].rules();
    if question.wanted.grundy {
        rules.refuse_points("Grundy values", "leave out --grundy: the margin says what a position is worth")?;
    } else if question.wanted.depth == Depth::Remoteness {
        rules.refuse_points("remoteness", "leave out --remoteness: the players care for points, and not for speed")?;
    }
    let saved = saved::answers(question, access, options).transpose();
    let mut answers = match saved.unwrap_or_else(|| planned(question, options)) {
        Err(Error::Limit(limit)) => vec![Answer::unknown(limit); question.positions.len()],
        other => other?,
    };
    if let Some(limit) = answers.limit() {
        take_a_last_look(question, &mut answers, options);
        options.record(|plan| plan.remedies = remedy::remedies(question, &answers, limit, options));
    }
    Ok(answers)
}

/// The same, without saved work and with a limit as an error if nothing is known.
pub(crate) fn planned(question: &Question<'_>, options: &Options) -> Result<Vec<Answer>, Error> {
    let wanted = question.wanted;
    if let Some(theory) = wanted.theory {
        return sums::assessed(question, theory, options);
    } else if question.is_for_points() {
        return plan(options, question.size(), |method, run| method.solve_for_points(question, run));
    } else if wanted.grundy && question.is_misere() {
        return Err(no_values("the play is misère").into());
    }
    match question.positions[0].parts().iter().find(|part| !part.rules().is_impartial()) {
        Some(partisan) if wanted.grundy => {
            let reason =
                format!("{} is not impartial, since it matters whose turn it is", partisan.rules().source.name());
            Err(no_values(&reason).with_help("`--value` gives what takes their place in a partisan game").into())
        }
        Some(_) if question.has_sums() => sums::answers(question, options),
        _ => match by_methods(question, options) {
            Err(error) if error.is_cycle() && !wanted.grundy => sums::answers(question, options),
            other => other,
        },
    }
}

/// The answers for single games, and for sums of those that have Grundy values.
fn by_methods(question: &Question<'_>, options: &Options) -> Result<Vec<Answer>, Error> {
    let wanted = question.wanted;
    let by_outcomes = || plan(options, question.size(), |method, run| method.solve(question, run));
    if question.is_misere() || !wanted.grundy && !question.has_sums() {
        return by_outcomes();
    } else if wanted.depth == Depth::Outcome {
        return by_values(question, options);
    }

    // Grundy values do not tell the remoteness, but they are wanted too, or must show that the games can be added.
    let values = by_values(&question.wanting(Wanted::grundy(MovesWanted::Nothing)), options)?;
    let mut answers = by_outcomes()?;
    for (answer, valued) in answers.iter_mut().zip(values).filter(|_| wanted.grundy) {
        answer.limit = answer.limit.or(valued.limit);
        if let Some((worth, valued)) = answer.worth.as_mut().zip(valued.worth) {
            worth.grundy = valued.grundy;
        }
    }
    Ok(answers)
}

fn by_values(question: &Question<'_>, options: &Options) -> Result<Vec<Answer>, Error> {
    let games = question.by_game();
    if games.len() == 1 {
        return plan(options, question.size(), |method, run| methods::solve_by_values(method, question, run));
    }
    let values = games.iter().map(|summands| Ok((summands.game, values(summands, options)?)));
    Sum(values.collect::<Result<_, Error>>()?).answers(question, &options.budget)
}

/// The values of `summands`, from the method that finds them all first.
pub(crate) fn values<'a>(summands: &Summands<'a, '_>, options: &Options) -> Result<Box<dyn Values + 'a>, Error> {
    plan(options, summands.parts[0].size(), |method, run| {
        let mut values = method.values(summands, run)?;
        for part in summands.parts.iter().rev() {
            values.value(part)?;
        }
        Ok(values)
    })
}

/// A method is not tried on a question that it can answer only in part. So where a limit has left even the outcome open,
/// the methods that need no search, or for a sum its values, get a moment to find that alone.
fn take_a_last_look(question: &Question<'_>, answers: &mut [Answer], options: &Options) {
    let plain = Wanted::moves(MovesWanted::OneIfNamed);
    let was_plain = question.positions.len() == 1 && Wanted { argument: false, ..question.wanted } == plain;
    if was_plain || question.is_for_points() || question.has_sums() && question.is_misere() || options.method.is_some()
    {
        return;
    }
    let options = options.aside().within(patience::for_a_last_look(&options.budget));
    for (&position, answer) in question.positions.iter().zip(answers) {
        let Some(limit @ (Limit::Time | Limit::Memory | Limit::Size)) = answer.limit else { continue };
        if answer.worth.is_some() {
            continue;
        }
        let alone = Question { positions: &[position], wanted: plain };
        let lanes = [Lane::Arguments, Lane::Theorem];
        let found = match alone.has_sums() {
            true => planned(&alone, &options),
            false => plan_among(&lanes, &options, alone.size(), |method, run| method.solve(&alone, run)),
        };
        match found {
            Ok(mut found) if found[0].worth.is_some() => {
                let is_whole = Wanted { moves: question.wanted.moves.max(plain.moves), ..question.wanted } == plain;
                *answer = Answer { limit: (!is_whole).then_some(limit), ..found.remove(0) };
            }
            _ if options.budget.check().is_err() => break,
            _ => {}
        }
    }
}

/// `answer` with an argument that a certificate can hold. A value that was added up from the entries of a list rests on
/// a theorem about one entry, which is another game, so a theorem about the whole list is looked for.
pub fn with_argument(position: &Position, mut answer: Answer, options: &Options) -> Result<Answer, Error> {
    let measure = if answer.worth.as_ref().is_some_and(|worth| worth.grundy.is_some()) {
        Measure::Grundy
    } else {
        Measure::Outcome
    };
    if let (Some(part), Some(evidence)) = (position.single(), &mut answer.evidence)
        && matches!(evidence.ground, Ground::Theorem(None) | Ground::Period(None))
        && options.method.is_none_or(|method| method == Method::Entries)
        && let Some(theorem) = theorem::with_formulas(part.game(), measure, options)?
    {
        evidence.ground = Ground::Theorem(Some(theorem));
    }
    Ok(answer)
}
