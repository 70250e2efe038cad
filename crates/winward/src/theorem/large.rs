//! Answers for numbers that are too large to search, or even to hold in 64 bits, from a theorem.

use std::sync::Arc;
use std::time::Duration;

use num_traits::ToPrimitive;
use winward_automata::logic::{Formula, Logic};
use winward_core::Budget;
use winward_lang::tree::Global;
use winward_lang::{Instance, Setting, Value};
use winward_prove::{Applied, Finding, Question};
use winward_structure::symbolic::{Family, Lowering, Place, Sym};
use winward_verify::Subject;
use winward_verify::theorem::Theorem;

use crate::impartial::unless_stopped;
use crate::solve::search;
use crate::{Answer, Ask, Basis, Certificate, Error, JudgedMove, Limit, Options, Outcome, Setup};

/// How long a theorem is looked for when a search might still do.
pub(crate) const BRIEFLY: Duration = Duration::from_secs(10);

/// A theorem about every position, if one is found within `time`.
pub(crate) fn find(
    instance: &Instance,
    is_grundy: bool,
    wants_formulas: bool,
    time: Duration,
    options: &Options,
) -> Result<Option<Theorem>, Error> {
    if instance.rules().has_split() || instance.domains().iter().all(|domain| domain.greatest().is_some()) {
        return Ok(None);
    }
    let time = options.budget.time_left().map_or(time, |left| time.min(left / 2));
    let question = Question {
        instance,
        family: Family::whole(instance),
        is_grundy,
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
    let by_theorem = || {
        let mut applied = Applied::new(instance, &theorem, &options.budget)?;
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
    answer.certificate = subject
        .filter(|_| ask.certificate)
        .map(|subject| Certificate::new(Subject { after: Vec::new(), ..subject.clone() }, &theorem));
    Ok(Some(answer))
}

/// The same shape with small numbers in the same order, which stands for a setting while the rules are evaluated.
fn stand_in(value: &Sym) -> Option<Value> {
    match value {
        Sym::Num(term) => term.as_constant()?.clone().clamp((-1000).into(), 1000.into()).to_i64().map(Value::Int),
        Sym::List(entries) => entries.iter().map(stand_in).collect(),
        other => other.constant(),
    }
}

impl Setup {
    /// The answer if some start values exceed 64 bits; nothing if none does.
    pub(crate) fn solve_beyond_64_bits(&self, ask: &Ask, options: &Options) -> Result<Option<Answer>, Error> {
        let ([part], budget) = (&self.parts[..], &options.budget) else { return Ok(None) };
        let (rules, mut settings, mut large) = (&part.rules.0, Vec::new(), Vec::new());
        for written in part.written() {
            let (name, written) = written?;
            let value = match (written.value(budget), rules.settable(name)?) {
                (Ok(value), _) => value,
                (Err(error), Global::State(index)) => {
                    let value = unbounded(written.formula(), budget).ok_or(error)?;
                    let small = stand_in(&value)
                        .ok_or_else(|| Error::input(format!("the value of {name} cannot be worked out")))?;
                    large.push((
                        index,
                        if small.as_list().is_none() && rules.states[index].ty.depth == 1 {
                            Sym::List([value].into())
                        } else {
                            value
                        },
                    ));
                    small
                }
                (Err(error), _) => return Err(error.into()),
            };
            settings.push(Setting { name: name.to_owned(), value });
        }
        if large.is_empty() {
            return Ok(None);
        } else if !self.after.is_empty() || ask.remoteness {
            return Err(Error::input(
                "numbers beyond 64 bits overflow in play; a theorem gives their outcome and a move, but no remoteness and no `--after`",
            ));
        }
        let (instance, subject, mut logic) = (
            Instance::new(Arc::clone(rules), &settings, self.misere, budget)?,
            self.subject(&settings),
            Logic::default(),
        );
        let mut family =
            Family { free: vec![false; rules.states.len()], set: subject.sets(rules), movers: vec![self.turn] };
        let mut state: Vec<Sym> =
            instance.start().state.iter().map(Sym::of).collect::<Result<_, _>>().map_err(|_| Limit::Memory)?;
        large.into_iter().for_each(|(index, value)| (family.free[index], state[index]) = (true, value));
        let place = unless_stopped(family.state(&instance, &mut logic, &state, budget))?
            .filter(|(_, fault)| *fault == Formula::FALSE);
        let place = place
            .map(|(state, _)| Place { state, mover: self.turn })
            .ok_or_else(|| Error::input("the start overflows 64 bits, and cannot be worked out beyond them"))?;
        if unless_stopped(Lowering::new(&instance, &mut logic, place.clone(), budget).valid())? != Some(Formula::TRUE) {
            return Err(Error::input(
                "the start is not a valid position: it lies outside a domain, or does not meet a `require`",
            ));
        }
        let answer = answer(&instance, &place, Some(&subject), super::PATIENCE, ask, options)?;
        Ok(Some(answer.unwrap_or_else(|| Answer::unknown(*ask, Limit::Size))))
    }
}

/// A constant expression's value, with no bound on its numbers.
fn unbounded(formula: &winward_lang::Formula, budget: &Budget) -> Option<Sym> {
    let rules = winward_lang::Rules::parse("", "state n = 0\nmove stay: n = 0").ok()?;
    let (instance, mut logic) = (Instance::new(Arc::new(rules), &[], false, budget).ok()?, Logic::default());
    let mut lowering =
        Lowering::new(&instance, &mut logic, Place { state: Vec::new(), mover: crate::Player::First }, budget);
    lowering.evaluate(&formula.expr).ok().filter(|_| lowering.fault() == Formula::FALSE)
}
