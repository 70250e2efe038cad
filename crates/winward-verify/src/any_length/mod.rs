//! A theorem about a list of any length, from one entry up.
//!
//! As for any theorem, it is enough that all play ends and that each label follows from those of the successors. The
//! label is a function of a *summary* of the list: its sum, its exclusive or, and other folds. A move touches only a few
//! entries. So a position is those entries, in a *window*, and the summary of the rest, which is finitely many numbers.
//!
//! - That no move does something is a sentence about one window, with any summary of the rest that some list can have.
//! - That some move does something needs the right window. Call a window *barren* if it belongs to a position with no such
//!   move. Then each larger window of that position is barren too. So the summary outside a barren window is the fold of
//!   entries each of which makes a barren window one larger. Automata work that back from the largest windows to the empty
//!   one. For Nim it says that the top digit of an exclusive or is set in some entry.
//!
//! `windows` lowers the rules, `summaries` has the folds, and `conditions` the two kinds of sentence. [`entries`] stands
//! apart: it adds up independent heaps by the theorem of Sprague and Grundy.

mod conditions;
pub mod entries;
mod summaries;
mod windows;

use serde::{Deserialize, Serialize};
use winward_automata::logic::Precision;
use winward_core::{Budget, Label, Measure, Outcome};
use winward_lang::{Expansion, Instance, Interpreter, Position, Value};
use winward_structure::symbolic::open::MOST_SLOTS;

use self::windows::Windows;
use crate::claim::Source;
use crate::theorem::{LabelFormulas, ParsedLabels};
use crate::{Argument, Claim, Game, Lengths, Rejection, Statement, Universe, ensure, premise};

/// The positions at which the interpreter tries the labels, and how long and how large they get.
const AUDITED_POSITIONS: usize = 96;
const LONGEST_AUDITED: usize = 6;
const LARGEST_AUDITED: i64 = 4;

/// The statement's formula is the label of every position.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct AnyLength {
    /// What is stated in the rules language. There is no draw.
    pub states: Statement,
    /// How closely sums over many entries are known, and tests such as `is_prime`.
    pub precision: Precision,
}

/// The index of the state's one list, if it has just one and that is flat and keeps its length in play.
pub fn only_list(instance: &Instance) -> Option<usize> {
    let states = &instance.rules().states;
    let [list] = (0..states.len()).filter(|&state| states[state].ty.depth > 0).collect::<Vec<_>>()[..] else {
        return None;
    };
    (states[list].ty.depth == 1 && !states[list].is_resizable).then_some(list)
}

/// The game from `start`, whose list may have another length.
pub fn resized(instance: &Instance, start: Position) -> Instance {
    instance.with_rules(winward_lang::Rules::clone(instance.rules()), start)
}

/// Whether no list of any length makes a valid position, as far as that shows without its entries.
pub fn has_no_position(instance: &Instance, budget: &Budget) -> bool {
    let is_empty = || {
        let labels = LabelFormulas::Grundy("0".to_owned()).parsed(instance, budget).ok()?;
        let mut windows =
            Windows::new(instance, only_list(instance)?, &labels, 0, Precision::default(), budget).ok()?;
        Some(windows.compiler.example(windows.views[0][0].valid).ok()?.is_none())
    };
    is_empty() == Some(true)
}

impl Argument for AnyLength {
    const KIND: &'static str = "any length";
    const IS_A_THEOREM: bool = true;

    fn claim(&self, game: &Game) -> Claim {
        Claim::Values(self.states.claim(Source::Formula, Lengths::Any, game))
    }

    fn quoted(&mut self) -> Vec<&mut String> {
        self.states.quoted()
    }

    fn establish(&self, game: &Game, budget: &Budget) -> Result<(), Rejection> {
        let Universe { instance, family } = &self.states.universe(game, Lengths::Any, budget)?;
        let list = premise(only_list(instance), "the state must have one flat list, which keeps its length in play")?;
        ensure(family.free[list] && self.states.pinned.is_empty(), "the list must be free, and nothing pinned")?;
        ensure(family.condition.is_none(), "only what no move changes can have a condition")?;
        ensure(
            self.precision.modulus > 0 && !instance.rules().has_split(),
            "the modulus must be positive, and no move split",
        )?;
        let formulas = match &self.states {
            Statement { measure: Measure::Grundy, lose: None, draw: None, grundy: Some(value), .. } => {
                LabelFormulas::Grundy(value.clone())
            }
            Statement { measure: Measure::Outcome, lose: Some(lose), draw: Some(draw), grundy: None, .. }
                if draw == "false" =>
            {
                LabelFormulas::Outcomes { lose: lose.clone(), draw: draw.clone() }
            }
            _ => {
                return Err(Rejection::invalid(
                    "it must state the Grundy value, or the losses and that there is no draw",
                ));
            }
        };
        let labels = formulas.parsed(instance, budget)?;
        // The last slot is kept for showing that a window is wide enough.
        for size in 1..MOST_SLOTS {
            let mut windows = Windows::new(instance, list, &labels, size, self.precision, budget)?;
            if windows.hold_every_move()? {
                windows.establish(self.states.measure)?;
                return audit(instance, list, &labels, budget);
            }
        }
        Err(Rejection::Invalid(format!("a move may touch more than {} entries", MOST_SLOTS - 1)))
    }
}

/// Fails if, at some seeded position, the interpreter finds that a label does not follow from the successors'. All else
/// is about the rules as formulas, and this would show a slip in lowering them.
fn audit(instance: &Instance, list: usize, labels: &ParsedLabels, budget: &Budget) -> Result<(), Rejection> {
    let mut rng = fastrand::Rng::with_seed(0);
    for _ in 0..AUDITED_POSITIONS {
        let mut position = instance.start().clone();
        let like = if instance.rules().states[list].ty.boolean { Value::Bool(false) } else { Value::Int(0) };
        position.state[list] = vec![like; rng.usize(1..=LONGEST_AUDITED)].into();
        let largest = rng.i64(1..=LARGEST_AUDITED);
        for (value, domain) in position.state.iter_mut().zip(instance.domains()) {
            let number = |offset: i64| {
                domain.least().unwrap_or(0).saturating_add(offset).min(domain.greatest().unwrap_or(i64::MAX))
            };
            *value = value.refilled(&mut || number(rng.i64(0..=largest)));
        }
        let game = resized(instance, position.clone());
        let brief = budget.clone().with_work(16);
        if let Ok(false) = follows(&Interpreter::new(&game, &brief), labels, &position) {
            return Err(Rejection::Invalid(format!(
                "the interpreter finds the label wrong at {}",
                instance.rules().describe(&position)
            )));
        }
    }
    Ok(budget.check()?)
}

/// Whether the label of `position` is what its ending or its successors give, if it is valid.
fn follows(
    interpreter: &Interpreter<'_>,
    labels: &ParsedLabels,
    position: &Position,
) -> Result<bool, winward_lang::Error> {
    if !interpreter.is_valid(position)? {
        return Ok(true);
    }
    let own = labels.at(interpreter, position)?;
    let moves = match interpreter.expand(position)? {
        Expansion::Ended(outcome) => return Ok(own.map(Label::outcome) == Some(outcome)),
        Expansion::Moves(moves) => moves,
    };
    let options = moves.iter().map(|next| Ok((next.again, labels.at(interpreter, &next.position)?)));
    let options: Vec<(bool, Option<Label>)> = options.collect::<Result<_, winward_lang::Error>>()?;
    let reaches = |again: bool, label: Label| options.contains(&(again, Some(label)));
    Ok(match own {
        Some(Label::Grundy(value)) => (0..=value).find(|&less| !reaches(false, Label::Grundy(less))) == Some(value),
        Some(Label::Outcome(outcome)) => {
            (outcome == Outcome::Win)
                == (reaches(false, Label::Outcome(Outcome::Lose)) || reaches(true, Label::Outcome(Outcome::Win)))
        }
        None => false,
    })
}
