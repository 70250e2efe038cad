//! The answer for all positions, with its proof: by the period of one heap where that applies, and otherwise by the prover.

mod common;
mod period;
mod unbuilt;

use winward_answer::proof::{Argument, Conjecture, Counterexample, Pattern, Proof, Proved, Setback};
use winward_answer::{MovesWanted, Part, Wanted};
use winward_automata::Numeration;
use winward_automata::logic::Precision;
use winward_core::{Budget, Label, Measure};
use winward_lang::tree::Global;
use winward_lang::{Instance, Interpreter, Position};
use winward_prove::{Finding, Question};
use winward_structure::symbolic::{Family, sizes_follow_numbers};
use winward_verify::any_length::{has_no_position, resized};
use winward_verify::theorem::{Checker, STEPS};
use winward_verify::{Game, Lengths, Statement, Universe, read, type_of};

pub use self::common::common_form;
pub use self::unbuilt::{UnbuiltAnswer, solve_unbuilt};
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
    let with_fixed_lengths = states.universe(game, Lengths::Fixed, budget)?;
    let frees_params = !states.params(game.instance.rules())?.is_empty();
    let lengths = if goal.any_length {
        Lengths::Any
    } else if frees_params && sizes_follow_numbers(&with_fixed_lengths.instance, budget)? {
        Lengths::Following
    } else {
        states.pinned = constant_states(&with_fixed_lengths);
        Lengths::Fixed
    };
    let universe @ Universe { instance, family } = &states.universe(game, lengths, budget)?;
    let read_claim = |text: &String| read(instance.rules(), "--claim", text, type_of(goal.measure), budget);
    let claim = goal.claim.as_ref().map(read_claim).transpose()?;
    let question = &Question {
        game,
        states: &states,
        instance,
        family,
        claim: claim.as_ref(),
        wants_formulas: true,
        time_for_reply: Some(patience::for_a_reply(budget)),
        packing: options.packing,
    };
    if states.condition.is_some() && is_empty(universe, lengths, budget) {
        return Err(nothing_meets_the_condition());
    } else if goal.measure == Measure::Grundy {
        // A start without a value gets the refusal that shows why.
        let briefly = options.within(patience::for_a_detail(budget));
        solve::answer(&Part::from(game.instance.clone()).into(), Wanted::grundy(MovesWanted::Nothing), &briefly)?;
    }
    match lengths {
        Lengths::Fixed => with_one_shape(question, options),
        _ if instance.rules().has_split() => Ok(Proof::Unknown(Setback::Splits, None)),
        Lengths::Any => as_proof(winward_prove::prove_any_length(question, budget)?, question, options),
        Lengths::Following => as_proof(winward_prove::prove_every_size(question, budget)?, question, options),
    }
}

/// What `goal` asks about, with its names in the order of the rules.
fn statement(game: &Instance, goal: &Goal) -> Result<Statement, Error> {
    let rules = game.rules();
    let mut named = goal.free.iter().map(|name| rules.settable(name)).collect::<Result<Vec<_>, _>>()?;
    if goal.any_length {
        let list = rules.states.iter().position(|state| state.ty.depth > 0);
        let list =
            list.ok_or_else(|| Error::input("--any-length frees the length of a list, and the state has none"))?;
        named.extend((!named.is_empty()).then_some(Global::State(list)));
    }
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

/// Whether `universe` is sure to have no position.
fn is_empty(universe: &Universe, lengths: Lengths, budget: &Budget) -> bool {
    let checker = || Checker::new(&universe.instance, Numeration::Base(2), Precision::default(), STEPS, budget);
    match lengths {
        Lengths::Fixed => checker().and_then(|mut checker| checker.is_empty(&universe.family)) == Ok(true),
        Lengths::Following => winward_prove::has_no_size(universe, budget),
        Lengths::Any => has_no_position(&universe.instance, budget),
    }
}

fn with_one_shape(question: &Question<'_>, options: &Options) -> Result<Proof, Error> {
    let splits = question.instance.rules().has_split();
    let wants_values = question.states.measure == Measure::Grundy;
    if (wants_values || splits)
        && question.states.condition.is_none()
        && let Some(proof) = period::prove(question, options)?
    {
        return Ok(proof);
    } else if splits && !wants_values {
        return Ok(Proof::Unknown(Setback::Splits, None));
    }
    let mut proof = as_proof(winward_prove::prove(question, &options.budget)?, question, options)?;
    let game = &question.game.instance;
    if let Proof::Proved(proved) = &mut proof
        && question.states.params(game.rules())?.is_empty()
    {
        // The theorem stands without this.
        proved.any_length = period::for_any_length(game, &options.budget).unwrap_or(None);
    }
    Ok(proof)
}

fn as_proof(finding: Finding, question: &Question<'_>, options: &Options) -> Result<Proof, Error> {
    let argument = match finding {
        Finding::Proved(theorem, repetition) => Argument::Theorem(theorem, repetition.periods, repetition.saltus),
        Finding::AnyLength(theorem) => Argument::AnyLength(theorem),
        Finding::EverySize(theorem) => Argument::EverySize(theorem),
        Finding::Listed(listing) if listing.labels.is_empty() && question.states.condition.is_some() => {
            return Err(nothing_meets_the_condition());
        }
        Finding::Listed(listing) => Argument::Listing(listing),
        Finding::Refuted(found) => return refuted(question, found.position, found.label, options),
        Finding::Unknown { conjecture, reason } => {
            let guess = |winward_prove::Conjecture { formula, checked_to, longest, .. }| Conjecture {
                pattern: Pattern::Formula(formula, longest),
                checked_to,
            };
            return Ok(Proof::Unknown(Setback::Prover(reason), conjecture.map(guess)));
        }
    };
    Ok(Proof::Proved(Box::new(Proved { game: question.instance.clone(), argument, any_length: None })))
}

/// The report that the claim is wrong at `position`, whose label is `truth`.
fn refuted(question: &Question<'_>, position: Position, truth: Label, options: &Options) -> Result<Proof, Error> {
    let game = &resized(question.instance, position.clone());
    let variables = game.rules().states.iter().zip(&position.state).zip(&question.family.free);
    let mut values: Vec<_> =
        variables.filter(|(_, free)| **free).map(|((state, value), _)| (state.name.clone(), value.clone())).collect();
    if question.family.movers.len() > 1 {
        values.push(("mover".to_owned(), position.mover.number().into()));
    }
    let claimed =
        question.claim.map(|claim| Interpreter::new(game, &options.budget).evaluate(claim, &position)).transpose()?;
    let briefly = options.within(patience::for_a_detail(&options.budget));
    let answer = solve::answer(&Part::from(game.clone()).into(), Wanted::moves(MovesWanted::One), &briefly)?;
    Ok(Proof::Refuted(Counterexample { values, truth, claimed, best_move: answer.best_move }))
}
