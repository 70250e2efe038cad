//! The answer for all positions, with its proof: by the period of one heap where that applies, and otherwise by the prover.

mod common;
mod period;

use winward_answer::proof::{Argument, Conjecture, Counterexample, Pattern, Proof, Proved, Setback};
use winward_answer::{MovesWanted, Part, Wanted};
use winward_core::{Label, Measure};
use winward_lang::tree::{Global, Type};
use winward_lang::{Formula, Instance, Interpreter, Position};
use winward_prove::{Finding, Question};
use winward_structure::symbolic::Family;

pub use self::common::common_form;
use crate::{Error, Options, patience, solve};

/// What to prove.
#[derive(Clone, Debug, Default)]
pub struct Goal {
    /// What is to be known of each position.
    pub measure: Measure,
    /// The user's own formula: where the mover loses, or the Grundy value.
    pub claim: Option<String>,
    /// The start values that vary. If none is named, the theorem is about every valid position.
    pub free: Vec<String>,
}

/// Finds and proves the pattern of `game`. `is_set` tells, for each state variable, whether the user gave its start. A
/// limit is no error: it leaves the proof unknown.
pub fn prove(game: &Instance, is_set: Vec<bool>, goal: &Goal, options: &Options) -> Result<Proof, Error> {
    game.rules().refuse_points("theorems for every size", "`table` gives the margins for a range of sizes")?;
    let options = options.aside().within(patience::for_a_theorem(&options.budget));
    let claim = goal.claim.as_ref().map(|text| read_claim(game, text, goal.measure)).transpose()?;
    let question = Question {
        instance: game,
        family: family(game, is_set, &goal.free)?,
        measure: goal.measure,
        claim: claim.as_ref(),
        wants_formulas: true,
        packing: options.packing,
    };
    match answer(&question, &options) {
        Err(Error::Limit(limit)) => Ok(Proof::Unknown(Setback::Limit(limit), None)),
        other => other,
    }
}

fn read_claim(game: &Instance, text: &str, measure: Measure) -> Result<Formula, Error> {
    let rules = game.rules();
    let claim =
        rules.formula("--claim", text, if measure == Measure::Grundy { Type::NUMBER } else { Type::BOOLEAN })?;
    if rules.is_impartial() && rules.reads(&claim.expr).turn {
        return Err(Error::input("the game is impartial, so a claim cannot read `mover` or `other`"));
    }
    Ok(claim)
}

/// The positions in which the start values called `names` vary.
fn family(game: &Instance, is_set: Vec<bool>, names: &[String]) -> Result<Family, Error> {
    let rules = game.rules();
    let mut free = vec![false; rules.states.len()];
    for name in names {
        let Global::State(index) = rules.settable(name)? else {
            return Err(Error::input(format!("`{name}` is a param; give it a range, as in {name}=1..9")));
        };
        free[index] = true;
    }
    let is_whole = names.is_empty() || rules.is_impartial() && !free.contains(&false);
    Ok(if is_whole { Family::whole(game) } else { Family { free, set: is_set, movers: vec![game.start().mover] } })
}

fn answer(question: &Question<'_>, options: &Options) -> Result<Proof, Error> {
    let game = question.instance;
    let splits = game.rules().has_split();
    if question.measure == Measure::Grundy {
        // A start without a value gets the refusal that shows why.
        let briefly = options.within(patience::for_a_detail(&options.budget));
        solve::answer(&Part::from(game.clone()).into(), Wanted::grundy(MovesWanted::Nothing), &briefly)?;
    }
    if (question.measure == Measure::Grundy || splits)
        && let Some(proof) = period::prove(question, options)?
    {
        return Ok(proof);
    } else if splits {
        return Ok(Proof::Unknown(Setback::Splits, None));
    }

    let argument = match winward_prove::prove(question, &options.budget)? {
        Finding::Proved(theorem, periods) => Argument::Theorem(theorem, periods),
        Finding::Listed(listing) => Argument::Listing(listing),
        Finding::Refuted(found) => return refuted(question, found.position, found.label, options),
        Finding::Unknown { conjecture, reason } => {
            let guess = |found: winward_prove::Conjecture| Conjecture {
                pattern: Pattern::Formula(found.formula),
                checked_to: found.checked_to,
            };
            return Ok(Proof::Unknown(Setback::Prover(reason), conjecture.map(guess)));
        }
    };
    // The theorem stands without this.
    let any_length = period::for_any_length(game, &options.budget).unwrap_or(None);
    Ok(Proof::Proved(Box::new(Proved { game: game.clone(), argument, any_length })))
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
