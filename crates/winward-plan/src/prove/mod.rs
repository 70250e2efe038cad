//! The answer for all positions, with its proof: by the period of one heap where that applies, and otherwise by the prover.

mod common;
mod period;

use winward_answer::proof::{Argument, Conjecture, Counterexample, Pattern, Proof, Proved, Setback};
use winward_answer::{MovesWanted, Part, Wanted};
use winward_automata::Numeration;
use winward_automata::logic::Precision;
use winward_core::{Budget, Label, Measure};
use winward_lang::{Instance, Interpreter, Position};
use winward_prove::{Finding, Question};
use winward_structure::symbolic::Family;
use winward_verify::theorem::{Checker, STEPS};
use winward_verify::{Game, Lengths, Statement, Universe, read, type_of};

pub use self::common::common_form;
use crate::{Error, Options, patience, solve};

/// What to prove.
#[derive(Clone, Debug, Default)]
pub struct Goal {
    /// What is to be known of each position.
    pub measure: Measure,
    /// The user's own formula: where the mover loses, or the Grundy value.
    pub claim: Option<String>,
    /// The params and start values that vary. If none is named, the theorem is about every valid position.
    pub free: Vec<String>,
    /// It is about only the positions that meet this.
    pub condition: Option<String>,
    /// Whether the state's list has any length.
    pub any_length: bool,
}

/// Finds and proves the pattern of `instance`. `is_set` tells, for each state variable, whether the user gave its start. A
/// limit is no error: it leaves the proof unknown.
pub fn prove(instance: &Instance, is_set: Vec<bool>, goal: &Goal, options: &Options) -> Result<Proof, Error> {
    instance.rules().refuse_points("theorems for every size", "`table` gives the margins for a range of sizes")?;
    let options = options.aside().within(patience::for_a_theorem(&options.budget));
    let mut game = Game::new(instance.clone());
    game.set = is_set;
    match prove_within(&game, goal, &options) {
        Err(Error::Limit(limit)) => Ok(Proof::Unknown(Setback::Limit(limit), None)),
        other => other,
    }
}

fn prove_within(game: &Game, goal: &Goal, options: &Options) -> Result<Proof, Error> {
    let budget = &options.budget;
    let mut states = statement(&game.instance, goal)?;
    states.pinned = constant_states(&states.universe(game, Lengths::Fixed, budget)?);
    let Universe { instance, family } = &states.universe(game, Lengths::Fixed, budget)?;
    let read_claim = |text: &String| read(instance.rules(), "--claim", text, type_of(goal.measure), budget);
    let claim = goal.claim.as_ref().map(read_claim).transpose()?;
    let question = Question {
        game,
        states: &states,
        instance,
        family,
        claim: claim.as_ref(),
        wants_formulas: true,
        time_for_reply: Some(patience::for_a_reply(budget)),
        packing: options.packing,
    };
    refuse_an_empty_condition(&question, budget)?;
    answer(&question, options)
}

/// What `goal` asks about, with its names in the order of the rules.
fn statement(game: &Instance, goal: &Goal) -> Result<Statement, Error> {
    let rules = game.rules();
    let named = goal.free.iter().map(|name| rules.settable(name)).collect::<Result<Vec<_>, _>>()?;
    let free = rules.globals.iter().filter(|global| named.contains(global));
    let free: Vec<String> = free.map(|&global| rules.global(global).0.to_owned()).collect();
    let names_the_state = free.iter().eq(rules.states.iter().map(|state| &state.name));
    let is_whole = free.is_empty() || rules.is_impartial() && names_the_state;
    Ok(Statement {
        measure: goal.measure,
        free: (!is_whole).then_some(free),
        condition: goal.condition.clone(),
        ..Statement::default()
    })
}

/// The names of the state variables that have one value throughout `universe`, and in all play from there.
fn constant_states(Universe { instance, family }: &Universe) -> Vec<String> {
    let (rules, domains) = (instance.rules(), instance.domains());
    let has_one_value = |state: usize| match family.free[state] {
        true => {
            *family == Family::whole(instance)
                && domains[state].least() == domains[state].greatest()
                && domains[state].least().is_some()
        }
        false => family.set[state] || !rules.reads(&rules.states[state].start).state,
    };
    let is_infinite = domains.iter().zip(&family.free).any(|(domain, &is_free)| is_free && domain.greatest().is_none());
    let constant = (0..domains.len()).filter(|&state| is_infinite && instance.can_pin(state) && has_one_value(state));
    constant.map(|state| rules.states[state].name.clone()).collect()
}

fn nothing_meets_the_condition() -> Error {
    Error::input("no valid position meets the condition of --where, so a theorem would say nothing")
}

fn refuse_an_empty_condition(question: &Question<'_>, budget: &Budget) -> Result<(), Error> {
    let is_empty = || {
        Checker::new(question.instance, Numeration::Base(2), Precision::default(), STEPS, budget)?
            .is_empty(question.family)
    };
    if question.states.condition.is_some() && is_empty() == Ok(true) {
        Err(nothing_meets_the_condition())
    } else {
        Ok(())
    }
}

fn answer(question: &Question<'_>, options: &Options) -> Result<Proof, Error> {
    let game = question.instance;
    let splits = game.rules().has_split();
    let wants_values = question.states.measure == Measure::Grundy;
    if wants_values {
        // A start without a value gets the refusal that shows why.
        let briefly = options.within(patience::for_a_detail(&options.budget));
        solve::answer(
            &Part::from(question.game.instance.clone()).into(),
            Wanted::grundy(MovesWanted::Nothing),
            &briefly,
        )?;
    }
    if (wants_values || splits)
        && question.states.condition.is_none()
        && let Some(proof) = period::prove(question, options)?
    {
        return Ok(proof);
    } else if splits && !wants_values {
        return Ok(Proof::Unknown(Setback::Splits, None));
    }

    let argument = match winward_prove::prove(question, &options.budget)? {
        Finding::Proved(theorem, repetition) => Argument::Theorem(theorem, repetition.periods, repetition.saltus),
        Finding::Listed(listing) if listing.labels.is_empty() && question.states.condition.is_some() => {
            return Err(nothing_meets_the_condition());
        }
        Finding::Listed(listing) => Argument::Listing(listing),
        Finding::Refuted(found) => return refuted(question, found.position, found.label, options),
        Finding::Unknown { conjecture, reason } => return Ok(unknown(reason, conjecture)),
    };
    // The theorem stands without this.
    let is_the_whole_game = question.states.params(question.game.instance.rules())?.is_empty();
    let any_length =
        is_the_whole_game.then(|| period::for_any_length(&question.game.instance, &options.budget).unwrap_or(None));
    Ok(Proof::Proved(Box::new(Proved { game: game.clone(), argument, any_length: any_length.flatten() })))
}

fn unknown(reason: String, conjecture: Option<winward_prove::Conjecture>) -> Proof {
    let guess = |found: winward_prove::Conjecture| Conjecture {
        pattern: Pattern::Formula(found.formula),
        checked_to: found.checked_to,
    };
    Proof::Unknown(Setback::Prover(reason), conjecture.map(guess))
}

/// The report that the claim is wrong at `position`, whose label is `truth`.
fn refuted(question: &Question<'_>, position: Position, truth: Label, options: &Options) -> Result<Proof, Error> {
    let game = question.instance;
    let variables = game.rules().states.iter().zip(&position.state).zip(&question.family.free);
    let mut values: Vec<_> =
        variables.filter(|(_, free)| **free).map(|((state, value), _)| (state.name.clone(), value.clone())).collect();
    if question.family.movers.len() > 1 {
        values.push(("mover".to_owned(), position.mover.number().into()));
    }
    let claimed =
        question.claim.map(|claim| Interpreter::new(game, &options.budget).evaluate(claim, &position)).transpose()?;
    let briefly = options.within(patience::for_a_detail(&options.budget));
    let answer =
        solve::answer(&Part::from(game.with_start(position)).into(), Wanted::moves(MovesWanted::One), &briefly)?;
    Ok(Proof::Refuted(Counterexample { values, truth, claimed, best_move: answer.best_move }))
}
