//! Tries to prove one guess in one numeration.

use num_bigint::BigUint;
use num_traits::ToPrimitive;
use winward_automata::logic::{Formula, Precision};
use winward_automata::{Automaton, Numeration, Stop};
use winward_core::{Budget, Measure, Outcome};
use winward_lang::tree::Type;
use winward_lang::{Instance, Position};
use winward_structure::symbolic::{Family, Sym};
use winward_verify::theorem::{Checker, Example, Labels, STEPS, Side};

use crate::guess::Guess;
use crate::ranking::{self, Drops};
use crate::samples::Oracle;

/// The label of a position that a guess does not cover yet.
const UNLABELLED: i64 = 3;
/// How many moves a position may be from those that a guess covers.
const FARTHEST: usize = 3;

/// Why a guess was not proved.
pub(crate) enum Failure {
    /// It does not follow the rules, or may not.
    Wrong,
    /// No guess can be proved in this numeration.
    Hopeless(String),
    Rules(winward_lang::Error),
    Stop(Stop),
}

impl From<Stop> for Failure {
    fn from(stop: Stop) -> Self {
        Self::Stop(stop)
    }
}

impl From<winward_lang::Error> for Failure {
    fn from(error: winward_lang::Error) -> Self {
        Self::Rules(error)
    }
}

pub(crate) struct Attempt<'a> {
    pub(crate) checker: Checker<'a>,
    pub(crate) numeration: Numeration,
    pub(crate) precision: Precision,
    /// Once it is proved, along with the absence of errors.
    pub(crate) ranking: Option<Vec<Vec<i32>>>,
}

pub(crate) fn small(example: &[BigUint]) -> Option<Vec<u64>> {
    example.iter().map(|number| number.to_u64().filter(|&number| number < 1 << 40)).collect()
}

pub(crate) fn parse(instance: &Instance, text: &str, ty: Type) -> Result<winward_lang::Formula, Failure> {
    // A guess may use a name that the rules have taken.
    instance.rules().formula("a guess", text, ty).map_err(|_| Failure::Wrong)
}

impl<'a> Attempt<'a> {
    pub(crate) fn new(
        instance: &'a Instance,
        numeration: Numeration,
        precision: Precision,
        budget: &Budget,
    ) -> Result<Self, Stop> {
        Ok(Self {
            checker: Checker::new(instance, numeration, precision, STEPS / 4, budget)?,
            numeration,
            precision,
            ranking: None,
        })
    }

    /// The labels of all positions, if `guess` is right about `family`.
    pub(crate) fn prove(
        &mut self,
        oracle: &Oracle<'_>,
        family: &Family,
        guess: &Guess,
        drops: &mut Drops,
    ) -> Result<Labels, Failure> {
        let is_whole = *family == Family::whole(oracle.instance);
        let space = self.checker.compiler.space().clone();
        let automaton = match guess {
            Guess::Values(text) if is_whole => {
                Err(self.checker.values(&parse(oracle.instance, text, Type::NUMBER)?)?)
            }
            Guess::Values(_) => return Err(Failure::Wrong),
            Guess::Outcomes { lose, draw } => Ok(self.automaton_of(family, [lose, draw])?),
            Guess::Periodic(periodic) => Ok(periodic.automaton(&space)?),
            Guess::Learned(learned) => Ok(learned.automaton(&space)?),
        };
        let labels = match automaton {
            Ok(automaton) if is_whole => self.checker.labels(automaton),
            Ok(_) if oracle.measure == Measure::Grundy => return Err(Failure::Wrong),
            Ok(automaton) => self.extended(family, &automaton)?,
            Err(labels) => labels,
        };
        if self.checker.mislabelled(labels, oracle.measure)?.is_some() {
            return Err(Failure::Wrong);
        }
        if self.ranking.is_none() {
            self.ranking = Some(self.premises(oracle, drops)?);
        }
        Ok(labels)
    }

    /// Proves that the rules have no error and that all play ends.
    fn premises(&mut self, oracle: &Oracle<'_>, drops: &mut Drops) -> Result<Vec<Vec<i32>>, Failure> {
        let position = |example: Example| -> Result<Option<Position>, Failure> {
            let Some(position) = small(&example).map(|numbers| oracle.coordinates.position(&numbers)) else {
                return Ok(None);
            };
            Ok(oracle.interpreter.is_valid(&position)?.then_some(position))
        };
        if let Some(example) = self.checker.faulty(oracle.measure)? {
            position(example)?.iter().try_for_each(|position| ranking::observe(oracle, position, drops))?;
            return Err(Failure::Hopeless("an error in the rules could not be ruled out for every position".into()));
        }
        for _ in 0..40 {
            let Some(ranking) = ranking::fit(oracle, drops) else { break };
            let Some(example) = self.checker.unranked(&ranking)? else { return Ok(ranking) };
            let known = drops.len();
            position(example)?.iter().try_for_each(|position| ranking::observe(oracle, position, drops))?;
            if drops.len() == known {
                break;
            }
        }
        Err(Failure::Hopeless("the pattern fits the rules, but no proof was found that all play ends".into()))
    }

    /// The set that `on_side` describes for each player to move.
    fn set(
        &mut self,
        mut on_side: impl FnMut(&mut Checker<'a>, &Side) -> Result<Formula, Failure>,
    ) -> Result<Automaton, Failure> {
        let checker = &mut self.checker;
        let each: Vec<Formula> =
            checker.sides.clone().iter().map(|side| on_side(checker, side)).collect::<Result<_, _>>()?;
        let first_moves = checker.compiler.logic.equal(checker.vars[checker.vars.len() - 1], 0);
        let formula = checker.compiler.logic.select(first_moves, each[0], each[each.len() - 1]);
        Ok(checker.compiler.surely(formula)?)
    }

    fn automaton_of(&mut self, family: &Family, texts: [&str; 2]) -> Result<Automaton, Failure> {
        let mut set = |text: &str| {
            let formula = parse(self.checker.instance, text, Type::BOOLEAN)?;
            self.set(|checker, side| {
                let place = checker.member(family, side.place.mover)?.0;
                if let Sym::Bool(holds) = checker.evaluate(&formula, &place)?.0 {
                    Ok(holds)
                } else {
                    Err(Failure::Wrong)
                }
            })
        };
        let lose = set(texts[0])?;
        let draw = set(texts[1])?;
        Ok(self.checker.compiler.space().combine(&lose, &draw, |lose, draw| if lose == 1 { 0 } else { 2 - draw })?)
    }

    /// Labels the positions outside `family` by working back from it, a move at a time.
    fn extended(&mut self, family: &Family, guess: &Automaton) -> Result<Labels, Failure> {
        let space = self.checker.compiler.space().clone();
        let inside = self.set(|checker, side| {
            let member = checker.member(family, side.place.mover)?.0;
            let logic = &mut checker.compiler.logic;
            let own = checker.coordinates.terms(logic, &side.place);
            let theirs = checker.coordinates.terms(logic, &member);
            let same: Vec<_> = own.into_iter().zip(theirs).map(|(own, theirs)| logic.equal(own, theirs)).collect();
            let may_move = checker.sides.len() == 1 || family.movers.contains(&side.place.mover);
            Ok(logic.all(same.into_iter().chain([may_move.into()])))
        })?;
        let mut known = space.combine(guess, &inside, |label, inside| if inside == 1 { label } else { UNLABELLED })?;
        for _ in 0..FARTHEST {
            let labels = self.checker.labels(known.clone());
            let wins = self.set(|checker, side| Ok(checker.can_get(labels, side, Outcome::Win)))?;
            let draws = self.set(|checker, side| Ok(checker.can_get(labels, side, Outcome::Draw)))?;
            let waits = self.set(|checker, side| Ok(checker.some_move(labels, side, |_| UNLABELLED.into())))?;
            let unless_won =
                space.combine(&draws, &waits, |draws, waits| if waits == 1 { UNLABELLED } else { draws })?;
            let derived =
                space.combine(&wins, &unless_won, |wins, label| if wins == 1 { Outcome::Win as i64 } else { label })?;
            known = space.combine(&known, &derived, |old, new| if old == UNLABELLED { new } else { old })?;
            let valid = self.set(|_, side| Ok(side.valid))?;
            known = space.combine(&known, &valid, |label, valid| label * valid)?;
            if space.example(&space.map(&known, |label| (label == UNLABELLED).into())?)?.is_none() {
                return Ok(self.checker.labels(space.map(&known, |label| label % UNLABELLED)?));
            }
        }
        Err(Failure::Wrong)
    }
}
