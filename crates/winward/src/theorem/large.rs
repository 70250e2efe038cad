//! Answers for numbers that are too large to search, or even to hold in 64 bits, from a theorem.

use std::time::Duration;

use num_traits::ToPrimitive;
use winward_lang::{Instance, Value, without_comments};
use winward_prove::{Applied, Finding, Question};
use winward_structure::symbolic::{Family, LargeStart, Place, Sym};
use winward_verify::theorem::Theorem;
use winward_verify::{Checked, Subject};

use crate::impartial::unless_stopped;
use crate::solve::search;
use crate::{Answer, Ask, Basis, Certificate, Error, JudgedMove, Limit, Method, Options, Outcome, Setup};

/// How long a theorem is looked for when a search might still do.
pub(crate) const BRIEFLY: Duration = Duration::from_secs(10);

/// A theorem about every position, if one is found within `time`.
pub(crate) fn find(
    instance: &Instance,
    is_grundy: bool,
    wants_formulas: bool,
    time: Duration,
    options: &Options,
) -> Result<Option<Checked<Theorem>>, Error> {
    if instance.rules().has_split() || instance.domains().iter().all(|domain| domain.greatest().is_some()) {
        return Ok(None);
    }
    let time = options.budget.time_left().map_or(time, |left| time.min(left / 2));
    let question = Question {
        instance,
        family: Family::whole(instance),
        measure: super::measure(is_grundy),
        claim: None,
        wants_formulas,
        packing: options.packing,
    };
    // An error at some position that the user's start never reaches is not the user's concern.
    let finding = winward_prove::prove(&question, &options.budget.clone().with_time(time));
    options.budget.check()?;
    Ok(if let Ok(Finding::Proved(theorem, _)) = finding { Some(theorem) } else { None })
}

/// The answer at `place` by a theorem, if one is found.
pub(crate) fn answer(
    instance: &Instance,
    place: &Place,
    subject: Option<&Subject>,
    time: Duration,
    ask: &Ask,
    options: &Options,
) -> Result<Option<Answer>, Error> {
    let Some(theorem) = find(instance, ask.grundy, ask.certificate, time, options)? else { return Ok(None) };
    let subject = subject.filter(|_| ask.certificate).map(|subject| Subject { after: Vec::new(), ..subject.clone() });
    let certificate = subject.map(|subject| Certificate::new(subject, &theorem));
    Ok(read(instance, &theorem, place, ask, options)?.map(|answer| Answer { certificate, ..answer }))
}

/// What `theorem` says of `place`, if automata can read that off.
pub(crate) fn read(
    instance: &Instance,
    theorem: &Checked<Theorem>,
    place: &Place,
    ask: &Ask,
    options: &Options,
) -> Result<Option<Answer>, Error> {
    let by_theorem = || {
        let mut applied = Applied::new(instance, theorem, &options.budget)?;
        let label = applied.label(place)?;
        let outcome = applied.outcome(&label);
        Ok((label, outcome, applied.moves(place, outcome)?, applied))
    };
    let Some((label, outcome, (moves, is_whole), applied)) = unless_stopped(by_theorem())? else { return Ok(None) };
    let mut answer = Answer { outcome: Some(outcome), ..Answer::blank(*ask) };
    answer.chosen = moves
        .iter()
        .find(|judged| outcome != Outcome::Lose && judged.outcome == outcome)
        .map(|judged| judged.spelling.clone());
    let fits = place
        .state
        .iter()
        .map(Sym::constant)
        .collect::<Option<Vec<_>>>()
        .filter(|state| state.iter().flat_map(Value::leaves).all(|number| number.abs() < 1 << 20));
    if ask.moves
        && !is_whole
        && let Some(state) = fits
    {
        let applied = std::cell::RefCell::new(applied);
        let outcome_of = |position: &winward_lang::Position| {
            let place = Place {
                state: position.state.iter().map(Sym::of).collect::<Result<_, _>>().ok()?,
                mover: position.mover,
            };
            let label = applied.borrow_mut().label(&place).ok()?;
            Some(applied.borrow().outcome(&label))
        };
        answer = search::by_outcomes(
            instance,
            &outcome_of,
            &winward_lang::Position { state, mover: place.mover },
            ask,
            true,
            &options.budget,
        )?;
    } else if ask.moves {
        let judged = moves.into_iter().map(|judged| JudgedMove {
            spelling: judged.spelling,
            outcome: Some(judged.outcome),
            remoteness: None,
        });
        (answer.moves, answer.lists_every_move) =
            ((is_whole || outcome == Outcome::Lose).then(|| judged.collect()), is_whole);
        answer.limit = answer.moves.is_none().then_some(Limit::Memory);
    }
    (answer.basis, answer.engine, answer.grundy) =
        (Some(Basis::Theorem), Some("theorem"), label.to_u64().filter(|_| ask.grundy));
    answer.large_grundy = (ask.grundy && answer.grundy.is_none()).then(|| label.to_string());
    Ok(Some(answer))
}

impl Setup {
    /// The answer if some start values exceed 64 bits; nothing if none does.
    pub(crate) fn solve_beyond_64_bits(&self, ask: &Ask, options: &Options) -> Result<Option<Answer>, Error> {
        let [part] = &self.parts[..] else { return Ok(None) };
        let written: Vec<_> = part.written().collect::<Result<_, _>>()?;
        let Some(LargeStart { instance, state }) =
            LargeStart::new(&part.rules.0, &written, self.misere, &options.budget)?
        else {
            return Ok(None);
        };
        if !self.after.is_empty() || ask.remoteness {
            return Err(Error::input(
                "numbers beyond 64 bits overflow in play; a theorem gives their outcome and a move, but no remoteness and no `--after`",
            ));
        } else if options.method.is_some_and(|method| method != Method::Theorem) {
            return Err(Limit::Method.into());
        }
        let settings =
            part.settings.iter().map(|(name, value)| format!("{name}={}", without_comments(value))).collect();
        let subject = Subject { settings, ..self.subject(&[]) };
        let answer =
            answer(&instance, &Place { state, mover: self.turn }, Some(&subject), super::PATIENCE, ask, options)?;
        Ok(Some(answer.unwrap_or_else(|| Answer::unknown(*ask, Limit::Size))))
    }
}
