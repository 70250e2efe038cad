//! Theorems about one heap, by the periodicity theorem.

use winward_answer::proof::{Argument, Conjecture, Pattern, Proof, Proved, Setback};
use winward_core::heap::Period;
use winward_core::{Budget, Label, Limit, Measure, Outcome};
use winward_lang::{Instance, Interpreter, Value};
use winward_prove::{Question, periodic_set, periodic_values};
use winward_structure::impartial::{Entries, heap_at};
use winward_verify::any_length::entries::{EntryValues, grundy_value};
use winward_verify::period::{Periodic, misstated};
use winward_verify::{Rejection, Statement};

use crate::error::checked;
use crate::methods::heap::{Heaps, size_is_the_value};
use crate::{Error, Options};

/// The heaps whose values are computed first. Each further round doubles them.
const FIRST_ROUND: u64 = 256;
/// The heaps whose values are computed in the hope of a period, for the formula about a list of any length.
const HEAPS_FOR_ANY_LENGTH: u64 = 1 << 12;

/// The Grundy values of one game up to where they first repeat.
struct OnePeriod {
    period: Period,
    values: Vec<u32>,
}

impl OnePeriod {
    fn of(heaps: &Heaps, argument: &Periodic) -> Self {
        let period = Period { period: argument.period as usize, preperiod: argument.preperiod as usize };
        let values = (0..(period.preperiod + period.period) as u64).filter_map(|n| heaps.known(n));
        Self { period, values: values.map(|value| value as u32).collect() }
    }

    /// What the values say in `measure` about the heap of `game`: by `claim`, or else by a short formula if there is one.
    fn statement(&self, game: &Instance, measure: Measure, claim: Option<&str>) -> Option<Statement> {
        let name = &game.rules().states[0].name;
        let claim = claim.map(str::to_owned);
        Some(match measure {
            Measure::Grundy => {
                let values: Vec<i64> = self.values.iter().map(|&value| value.into()).collect();
                let grundy = claim.or_else(|| periodic_values(name, 0, &values, self.period))?;
                Statement { measure, grundy: Some(grundy), ..Statement::default() }
            }
            Measure::Outcome => {
                let is_lost: Vec<bool> = self.values.iter().map(|&value| value == 0).collect();
                let lose = claim.or_else(|| periodic_set(name, 0, &is_lost, self.period))?;
                Statement { lose: Some(lose), draw: Some("false".into()), ..Statement::default() }
            }
        })
    }
}

/// How the search for a period ended.
enum Ending {
    Found(Box<Periodic>),
    /// The claim is wrong at this heap.
    Refuted(u64),
    Stopped(Limit),
}

/// Nothing unless this is a heap game with finitely many kinds of move.
pub(super) fn prove(question: &Question<'_>, options: &Options) -> Result<Option<Proof>, Error> {
    let game = question.instance;
    let budget = &options.budget;
    let heaps = Heaps::new(game, None, budget)?;
    let Some(mut heaps) = heaps.filter(|heaps| heaps.has_every_size && heaps.table().is_some()) else {
        return Ok(None);
    };
    let refuted = |heaps: &mut Heaps, n: u64| {
        let value = Label::Grundy(heaps.at(n)?);
        let truth = if question.states.measure == Measure::Grundy { value } else { Label::Outcome(value.outcome()) };
        super::refuted(question, heap_at(n), truth, options).map(Some)
    };
    let mut argument = match search(&mut heaps, question)? {
        Ending::Found(argument) => *argument,
        Ending::Refuted(n) => return refuted(&mut heaps, n),
        Ending::Stopped(limit) => return Ok(Some(unproved(&heaps, limit))),
    };

    let one_period = OnePeriod::of(&heaps, &argument);
    if let Some(claim) = question.claim {
        let about = (question.states.measure == Measure::Outcome).then_some(Outcome::Lose);
        match misstated(game, claim, about, &one_period.values, one_period.period, budget) {
            Ok(None) => {}
            Ok(Some(n)) if let Ok(n) = i64::try_from(&n) => return refuted(&mut heaps, n as u64),
            Err(Rejection::Limit(limit)) => return Err(limit.into()),
            Ok(Some(_)) | Err(_) => return Ok(Some(Proof::Unknown(Setback::ClaimNotCompared, None))),
        }
    }
    argument.states =
        one_period.statement(game, question.states.measure, question.claim.map(|claim| claim.source.text()));
    let argument = Argument::Period(checked(argument, game, budget)?);
    Ok(Some(Proof::Proved(Box::new(Proved { game: game.clone(), argument, any_length: None }))))
}

/// Computes values until they prove a period. A claim is compared with them as they come, since a period may never do.
fn search(heaps: &mut Heaps, question: &Question<'_>) -> Result<Ending, Error> {
    let budget = heaps.budget.clone();
    let interpreter = Interpreter::new(question.instance, &budget);
    let mut compared = 0;
    loop {
        if let Some(argument) = heaps.period() {
            return Ok(Ending::Found(Box::new(argument)));
        }
        let last = 2 * compared + FIRST_ROUND;
        if let Err(limit) = heaps.reach(last) {
            return Ok(Ending::Stopped(limit));
        }
        if let Some(claim) = question.claim {
            for n in compared..last {
                let truth = match question.states.measure {
                    Measure::Grundy => Value::Int(heaps.at(n)? as i64),
                    Measure::Outcome => Value::Bool(heaps.at(n)? == 0),
                };
                if interpreter.evaluate(claim, &heap_at(n))? != truth {
                    return Ok(Ending::Refuted(n));
                }
            }
        }
        compared = last;
    }
}

fn unproved(heaps: &Heaps, limit: Limit) -> Proof {
    let computed = heaps.table().map_or(0, |values| values.computed());
    let apparent = heaps.table().and_then(|values| values.apparent_period());
    let conjecture =
        apparent.map(|period| Conjecture { pattern: Pattern::Period(period), checked_to: computed as u64 - 1 });
    Proof::Unknown(Setback::NoPeriod(computed, limit), conjecture)
}

/// The Grundy value of a list of any length, if its entries are independent heaps whose values have a formula.
pub(super) fn for_any_length(game: &Instance, budget: &Budget) -> Result<Option<String>, Error> {
    let Some(entries) = Entries::new(game, budget)?.filter(|_| !game.is_misere()) else { return Ok(None) };
    if !entries.holds_for_any_length(game, budget)? {
        return Ok(None);
    }
    let Some(mut heaps) = Heaps::new(&entries.game, None, budget)? else { return Ok(None) };
    heaps.reach(HEAPS_FOR_ANY_LENGTH)?;
    let values = match heaps.period() {
        _ if heaps.table().is_none() => EntryValues::Theorem(size_is_the_value(&entries.game)),
        Some(argument) => {
            let states = OnePeriod::of(&heaps, &argument).statement(&entries.game, Measure::Grundy, None);
            EntryValues::Period(Periodic { states, ..argument })
        }
        None => return Ok(None),
    };
    Ok(grundy_value(game, values, budget).ok())
}
