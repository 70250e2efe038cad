//! Turns a guess into a label for every position.
//!
//! The checker's rule ties each position to its successors, which may lie outside the family that was guessed about. So
//! a guess about outcomes is extended by backward induction on whole sets: a position is labelled once it has a winning
//! move, or all its moves lead to labelled ones. If the guess is right, so is every label that is derived. Each step
//! costs three quantified automata.

use winward_automata::logic::Formula;
use winward_automata::{Automaton, Stop};
use winward_core::{Label, Measure, Outcome};
use winward_lang::tree::{Expr, ExprKind, Operator};
use winward_lang::{Position, Rules, Successor};
use winward_structure::symbolic::{Family, Sym};
use winward_verify::theorem::{Checker, LabelFormulas, Labels, ParsedLabels, Side};

use crate::attempt::Failure;
use crate::guess::Guess;
use crate::samples::{Oracle, Sample};

/// What the automaton of a set outputs for its members.
const MEMBER: i64 = 1;
/// The output for a position that has no label yet. It stands for no outcome.
const UNLABELLED: i64 = 3;
/// How many moves a position may be from those that a guess covers. A phase lasts a move or two, and each further step
/// makes the automata larger.
const FARTHEST: usize = 3;

fn output_for(outcome: Outcome) -> i64 {
    Label::Outcome(outcome).output()
}

/// A label for every position, for the checker and to be read at single positions.
pub(crate) struct Labelling {
    pub(crate) labels: Labels,
    pub(crate) source: Source,
}

pub(crate) enum Source {
    Automaton(Automaton),
    Formulas(LabelFormulas, ParsedLabels),
}

impl Labelling {
    /// The label of a valid position, if it has one that the interpreter can work out.
    pub(crate) fn at(&self, oracle: &Oracle<'_>, position: &Position) -> Option<Label> {
        match &self.source {
            Source::Automaton(automaton) => {
                let numbers = oracle.coordinates.of(position);
                oracle.measure.label(automaton.run(|track| numbers[track as usize].into()))
            }
            Source::Formulas(_, parsed) => parsed.at(&oracle.interpreter, position).ok()?,
        }
    }

    pub(crate) fn sample(&self, oracle: &Oracle<'_>, position: Position) -> Option<Sample> {
        Some(Sample { label: self.at(oracle, &position)?, numbers: oracle.coordinates.of(&position), position })
    }

    /// The outcome of a move that does not split, for the player who makes it.
    pub(crate) fn outcome_of(&self, oracle: &Oracle<'_>, next: &Successor) -> Option<Outcome> {
        let outcome = self.at(oracle, &next.position)?.outcome();
        Some(if next.again { outcome } else { outcome.flipped() })
    }
}

/// Whether `expr` divides by something that varies.
fn has_varying_divisor(rules: &Rules, expr: &Expr) -> bool {
    let mut found = false;
    expr.walk(&mut |part| {
        found |= matches!(&part.kind, ExprKind::Binary(Operator::Divide | Operator::Remainder, _, divisor) if rules.reads(divisor).state);
    });
    found
}

/// Labels for all positions, which agree with `guess` on `family`.
pub(crate) fn labels_of(
    checker: &mut Checker<'_>,
    oracle: &Oracle<'_>,
    family: &Family,
    guess: &Guess,
) -> Result<Labelling, Failure> {
    let is_whole = *family == Family::whole(checker.instance);
    let automaton = match guess {
        Guess::Formulas(formulas) => {
            match formulas.parsed(checker.instance, oracle.budget).map_err(|_| Failure::Wrong)? {
                ParsedLabels::Outcomes(both)
                    if !is_whole
                        || !both.iter().any(|own| has_varying_divisor(checker.instance.rules(), &own.expr)) =>
                {
                    outcomes_by_formulas(checker, family, &both)?
                }
                parsed if is_whole => {
                    return Ok(Labelling {
                        labels: checker.labels_by_formulas(&parsed)?,
                        source: Source::Formulas(formulas.clone(), parsed),
                    });
                }
                _ => return Err(Failure::Wrong),
            }
        }
        Guess::Periodic(periodic) => periodic.automaton(checker.compiler.space())?,
        Guess::Learned(learned) => learned.automaton(checker.compiler.space())?,
    };
    let automaton = match oracle.measure {
        _ if is_whole => automaton,
        Measure::Outcome => extended(checker, family, &automaton)?,
        Measure::Grundy => return Err(Failure::Wrong),
    };
    Ok(Labelling { labels: checker.labels(automaton.clone()), source: Source::Automaton(automaton) })
}

/// The set of positions that `on_side` describes for each player to move.
fn set_of<'a>(
    checker: &mut Checker<'a>,
    mut on_side: impl FnMut(&mut Checker<'a>, &Side) -> Result<Formula, Failure>,
) -> Result<Automaton, Failure> {
    let mut formulas = Vec::new();
    for side in checker.sides.clone() {
        formulas.push(on_side(checker, &side)?);
    }
    // An impartial game has one side, which serves for both players.
    let for_first = formulas[0];
    let for_second = formulas[formulas.len() - 1];
    let turn = checker.vars[checker.vars.len() - 1];
    let first_is_to_move = checker.compiler.logic.equal(turn, 0);
    let formula = checker.compiler.logic.select(first_is_to_move, for_first, for_second);
    Ok(checker.compiler.surely(formula)?)
}

fn outcomes_by_formulas(
    checker: &mut Checker<'_>,
    family: &Family,
    [lose, draw]: &[winward_lang::Formula; 2],
) -> Result<Automaton, Failure> {
    let lost = set_where(checker, family, lose)?;
    let drawn = set_where(checker, family, draw)?;
    Ok(checker.compiler.space().combine(&lost, &drawn, |lost, drawn| match (lost, drawn) {
        (MEMBER, _) => output_for(Outcome::Lose),
        (_, MEMBER) => output_for(Outcome::Draw),
        _ => output_for(Outcome::Win),
    })?)
}

/// The positions whose free values give a member of `family` at which `condition` holds.
fn set_where(
    checker: &mut Checker<'_>,
    family: &Family,
    condition: &winward_lang::Formula,
) -> Result<Automaton, Failure> {
    set_of(checker, |checker, side| {
        let (member, ..) = checker.member(family, side.place.mover)?;
        match checker.evaluate(condition, &member)? {
            (Sym::Bool(holds), _) => Ok(holds),
            _ => Err(Failure::Wrong),
        }
    })
}

/// Where the general position of `side` is a member of `family`.
fn is_member(checker: &mut Checker<'_>, family: &Family, side: &Side) -> Result<Formula, Stop> {
    let (member, is_valid, _) = checker.member(family, side.place.mover)?;
    let logic = &mut checker.compiler.logic;
    let own_terms = checker.coordinates.terms(logic, &side.place);
    let member_terms = checker.coordinates.terms(logic, &member);
    let mut conditions = Vec::from_iter(family.condition.is_some().then_some(is_valid));
    for (own, of_member) in own_terms.into_iter().zip(member_terms) {
        conditions.push(logic.equal(own, of_member));
    }
    let may_move = checker.sides.len() == 1 || family.movers.contains(&side.place.mover);
    conditions.push(may_move.into());
    Ok(logic.all(conditions))
}

/// Labels the positions outside `family` by working back from it, a move at a time.
fn extended(checker: &mut Checker<'_>, family: &Family, guess: &Automaton) -> Result<Automaton, Failure> {
    let space = checker.compiler.space().clone();
    // Positions that are not valid may have any label.
    let arbitrary = output_for(Outcome::Lose);
    let members = set_of(checker, |checker, side| Ok(is_member(checker, family, side)?))?;
    let mut known =
        space.combine(guess, &members, |output, member| if member == MEMBER { output } else { UNLABELLED })?;
    for _ in 0..FARTHEST {
        let derived = one_move_back(checker, &known)?;
        known = space.combine(&known, &derived, |old, new| if old == UNLABELLED { new } else { old })?;
        let valid = set_of(checker, |_, side| Ok(side.valid))?;
        known = space.combine(&known, &valid, |output, valid| if valid == MEMBER { output } else { arbitrary })?;
        let unlabelled = space.map(&known, |output| (output == UNLABELLED).into())?;
        if space.example(&unlabelled)?.is_none() {
            // The checker looks at every state's output, even one that no position reaches.
            return Ok(space.map(&known, |output| if output == UNLABELLED { arbitrary } else { output })?);
        }
    }
    Err(Failure::Wrong)
}

/// The outcome of each position, as far as the `known` outcomes of its successors decide it.
fn one_move_back(checker: &mut Checker<'_>, known: &Automaton) -> Result<Automaton, Failure> {
    let labels = checker.labels(known.clone());
    let can_win = set_of(checker, |checker, side| Ok(checker.can_get(labels, side, Outcome::Win)?))?;
    let can_draw = set_of(checker, |checker, side| Ok(checker.can_get(labels, side, Outcome::Draw)?))?;
    let must_wait = set_of(checker, |checker, side| Ok(checker.some_move(labels, side, &UNLABELLED.into())?))?;
    let space = checker.compiler.space();
    let unless_won = space.combine(&can_draw, &must_wait, |can_draw, must_wait| match (can_draw, must_wait) {
        (_, MEMBER) => UNLABELLED,
        (MEMBER, _) => output_for(Outcome::Draw),
        _ => output_for(Outcome::Lose),
    })?;
    let win = output_for(Outcome::Win);
    Ok(space.combine(&can_win, &unless_won, |can_win, otherwise| if can_win == MEMBER { win } else { otherwise })?)
}
