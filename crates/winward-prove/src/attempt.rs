//! Tries to prove guesses in one numeration, with the checker's own conditions.
//!
//! A guess is right if its labels follow the rules, the rules have no error, and play ends. The first condition is
//! decided first, since most guesses fail it. The other two seldom depend on the guess, so they are proved only once.
//!
//! A ranking is found by refinement: fit one to the moves seen so far, ask the checker for a move that does not lower
//! it, and add that position's moves. Each round costs an automaton for each branch of the rules. If no ranking falls
//! with every move, one is sought for just the moves that force an ending.

use winward_automata::logic::Precision;
use winward_automata::{Numeration, Stop};
use winward_core::{Budget, Measure};
use winward_lang::{Instance, Position};
use winward_structure::symbolic::Family;
use winward_verify::theorem::{Checker, Example, Ranking, STEPS};

use crate::guess::Guess;
use crate::labelling::{Labelling, labels_of};
use crate::ranking::{self, Drops};
use crate::samples::Oracle;

/// Ever closer bounds on tests such as `is_prime`. Closer bounds make larger automata, so they come later.
pub(crate) const PRECISIONS: [Precision; 5] = [
    Precision { anchors: true, ..Precision::new(32, 2) },
    Precision::new(32, 2),
    Precision::new(128, 12),
    Precision::new(256, 60),
    Precision::new(512, 210),
];
/// Fewer than the checker allows, so that it has room to repeat whatever is proved here.
const STEPS_OF_AN_ATTEMPT: usize = STEPS / 4;
/// Where no ranking exists, counterexamples may never run out.
const MOST_RANKINGS: usize = 40;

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
    /// Once the absence of errors is proved: the ranking that every move lowers, if one was found.
    ranking_of_all_moves: Option<Option<Ranking>>,
}

/// Labels that are true, and why play ends.
pub(crate) struct Proved {
    pub(crate) labelling: Labelling,
    pub(crate) ranking: Ranking,
}

impl<'a> Attempt<'a> {
    pub(crate) fn new(
        instance: &'a Instance,
        numeration: Numeration,
        precision: Precision,
        budget: &Budget,
    ) -> Result<Self, Stop> {
        let checker = Checker::new(instance, numeration, precision, STEPS_OF_AN_ATTEMPT, budget)?;
        Ok(Self { checker, numeration, precision, ranking_of_all_moves: None })
    }

    /// The labels of all positions, if `guess` is right about `family`.
    pub(crate) fn prove(
        &mut self,
        oracle: &Oracle<'_>,
        family: &Family,
        guess: &Guess,
        drops: &mut Drops,
    ) -> Result<Proved, Failure> {
        let labelling = labels_of(&mut self.checker, oracle, family, guess)?;
        if self.checker.mislabelled(labelling.labels, oracle.measure)?.is_some() {
            return Err(Failure::Wrong);
        }
        let of_all_moves = match self.ranking_of_all_moves.clone() {
            Some(known) => known,
            None => {
                self.rule_out_errors(oracle, drops)?;
                let observe = |position: &Position, drops: &mut Drops| ranking::observe(oracle, position, drops);
                self.find_ranking(oracle, &labelling, false, drops, observe)?
            }
        };
        self.ranking_of_all_moves = Some(of_all_moves.clone());
        let ranking = match of_all_moves {
            None if oracle.measure == Measure::Outcome && !oracle.instance.rules().has_again() => {
                let observe = |position: &Position, drops: &mut Drops| {
                    ranking::observe_forcing(oracle, &labelling, position, drops)
                };
                self.find_ranking(oracle, &labelling, true, &mut Drops::new(), observe)?
            }
            ranking => ranking,
        };
        let unranked =
            || Failure::Hopeless("the pattern fits the rules, but no ranking was found to show that play ends".into());
        Ok(Proved { labelling, ranking: ranking.ok_or_else(unranked)? })
    }

    fn rule_out_errors(&mut self, oracle: &Oracle<'_>, drops: &mut Drops) -> Result<(), Failure> {
        let Some(example) = self.checker.faulty(oracle.measure)? else { return Ok(()) };
        // If the error is real, the interpreter meets it here and can say what it is.
        if let Some(position) = position_of(oracle, &example)? {
            ranking::observe(oracle, &position, drops)?;
        }
        Err(Failure::Hopeless("an error in the rules could not be ruled out for every position".into()))
    }

    /// `observe` adds the drops of the moves of a position that must lower the ranking.
    fn find_ranking(
        &mut self,
        oracle: &Oracle<'_>,
        labelling: &Labelling,
        allows_cycles: bool,
        drops: &mut Drops,
        observe: impl Fn(&Position, &mut Drops) -> Result<(), winward_lang::Error>,
    ) -> Result<Option<Ranking>, Failure> {
        for _ in 0..MOST_RANKINGS {
            let mut fitted = ranking::fit(oracle, drops, allows_cycles);
            if fitted.is_none() && !allows_cycles {
                let mut rising = ranking::fit_rising(oracle, drops).into_iter();
                fitted = rising.find(|ranking| self.checker.has_a_floor(ranking) == Ok(true));
            }
            let Some(ranking) = fitted else { break };
            let Some(example) = self.checker.unranked(&ranking, labelling.labels, oracle.measure)? else {
                return Ok(Some(ranking));
            };
            let known = drops.len();
            if let Some(position) = position_of(oracle, &example)? {
                observe(&position, drops)?;
            }
            if drops.len() == known {
                // The same ranking would be fitted again.
                break;
            }
        }
        Ok(None)
    }
}

/// The position of `example`, if it is a valid one that the interpreter can hold.
fn position_of(oracle: &Oracle<'_>, example: &Example) -> Result<Option<Position>, winward_lang::Error> {
    let Some(numbers) = crate::samples::small(example) else { return Ok(None) };
    let mut position = oracle.coordinates.position(&numbers);
    for (state, value) in position.state.iter_mut().enumerate().filter(|(state, _)| oracle.instance.is_pinned(*state)) {
        value.clone_from(&oracle.instance.start().state[state]);
    }
    Ok(oracle.interpreter.is_valid(&position)?.then_some(position))
}
