//! Tries to prove guesses in one numeration, with the checker's own conditions.
//!
//! A guess is right if its labels follow the rules, the rules have no error, and all play ends. The first condition is
//! decided first, since most guesses fail it. The other two do not depend on the guess, so they are proved only once.
//!
//! A ranking is found by refinement: fit one to the moves seen so far, ask the checker for a move that does not lower
//! it, and add that position's moves. Each round costs an automaton for each branch of the rules.

use winward_automata::logic::Precision;
use winward_automata::{Numeration, Stop};
use winward_core::Budget;
use winward_lang::Instance;
use winward_structure::symbolic::Family;
use winward_verify::theorem::{Checker, Example, Labels, STEPS};

use crate::guess::Guess;
use crate::labelling::labels_of;
use crate::ranking::{self, Drops, Ranking};
use crate::samples::{Oracle, small};

/// Ever closer bounds on tests such as `is_prime`. Closer bounds make larger automata, so they come later.
pub(crate) const PRECISIONS: [Precision; 4] = [
    Precision { below: 32, modulus: 2 },
    Precision { below: 128, modulus: 12 },
    Precision { below: 256, modulus: 60 },
    Precision { below: 512, modulus: 210 },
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
    /// Once it is proved, along with the absence of errors.
    pub(crate) ranking: Option<Ranking>,
}

impl<'a> Attempt<'a> {
    pub(crate) fn new(
        instance: &'a Instance,
        numeration: Numeration,
        precision: Precision,
        budget: &Budget,
    ) -> Result<Self, Stop> {
        let checker = Checker::new(instance, numeration, precision, STEPS_OF_AN_ATTEMPT, budget)?;
        Ok(Self { checker, numeration, precision, ranking: None })
    }

    /// The labels of all positions, if `guess` is right about `family`.
    pub(crate) fn prove(
        &mut self,
        oracle: &Oracle<'_>,
        family: &Family,
        guess: &Guess,
        drops: &mut Drops,
    ) -> Result<Labels, Failure> {
        let labels = labels_of(&mut self.checker, oracle.measure, family, guess)?;
        if self.checker.mislabelled(labels, oracle.measure)?.is_some() {
            return Err(Failure::Wrong);
        }
        if self.ranking.is_none() {
            self.rule_out_errors(oracle, drops)?;
            self.ranking = Some(self.find_ranking(oracle, drops)?);
        }
        Ok(labels)
    }

    fn rule_out_errors(&mut self, oracle: &Oracle<'_>, drops: &mut Drops) -> Result<(), Failure> {
        let Some(example) = self.checker.faulty(oracle.measure)? else { return Ok(()) };
        // If the error is real, the interpreter meets it here and can say what it is.
        observe_example(oracle, &example, drops)?;
        Err(Failure::Hopeless("an error in the rules could not be ruled out for every position".into()))
    }

    fn find_ranking(&mut self, oracle: &Oracle<'_>, drops: &mut Drops) -> Result<Ranking, Failure> {
        for _ in 0..MOST_RANKINGS {
            let Some(ranking) = ranking::fit(oracle, drops) else { break };
            let Some(example) = self.checker.unranked(&ranking)? else { return Ok(ranking) };
            let known = drops.len();
            observe_example(oracle, &example, drops)?;
            if drops.len() == known {
                // The same ranking would be fitted again.
                break;
            }
        }
        Err(Failure::Hopeless("the pattern fits the rules, but no proof was found that all play ends".into()))
    }
}

/// Adds the drops of the moves from `example`, if it is a valid position that the interpreter can hold.
fn observe_example(oracle: &Oracle<'_>, example: &Example, drops: &mut Drops) -> Result<(), winward_lang::Error> {
    let Some(numbers) = small(example) else { return Ok(()) };
    let position = oracle.coordinates.position(&numbers);
    if oracle.interpreter.is_valid(&position)? {
        ranking::observe(oracle, &position, drops)?;
    }
    Ok(())
}
