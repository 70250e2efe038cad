//! The loop of solving a table, guessing from it, and trying to prove the guess.
//!
//! A finite family is simply listed. Otherwise each round solves a larger table and makes guesses that fit it, the most
//! readable first: the user's claim, a short formula, a period, a learned automaton. The first that is proved ends the
//! search.
//!
//! A wrong guess costs time and nothing else, since whatever is reported as proved has passed the checker. No guess is
//! tried twice, and the tables grow geometrically, so solving them all costs little more than the last.

use winward_automata::logic::Precision;
use winward_automata::{Numeration, Stop};
use winward_core::{Budget, Halt, Measure, Outcome};
use winward_structure::symbolic::{Family, Unfollowed};
use winward_verify::listing;

use crate::attempt::{Attempt, Failure, PRECISIONS};
use crate::conclusion::Conclusion;
use crate::guess::Guess;
use crate::guess::learned::Learned;
use crate::guess::periodic::Periodic;
use crate::question::{Conjecture, Finding, Question};
use crate::ranking::{self, Drops};
use crate::refutation::first_refutation;
use crate::samples::{Oracle, Sample};
use crate::{finite, formula, numerations};

/// The positions in each round's table. Most patterns show in the first, which takes no time to speak of.
pub(crate) const TABLE_SIZES: [usize; 5] = [250, 2000, 12_000, 60_000, 300_000];
/// The moves that solving may look at for each position of a table, so that it ends where play does not.
pub(crate) const MOVES_FOR_A_POSITION: u64 = 4000;
/// The positions whose moves suggest the first ranking. Counterexamples bring in any other moves that matter.
const POSITIONS_FOR_A_RANKING: usize = 40;

/// Listing the smallest positions recurses once for each. Far fewer are too many for a proof, but not for a refutation.
pub(crate) const MOST_COORDINATES: usize = 1024;

/// Answers `question`. A limit gives [`Finding::Unknown`]; an error is one in the rules or the claim.
pub fn prove(question: &Question<'_>, budget: &Budget) -> Result<Finding, Halt> {
    if question.instance.rules().has_resizable_lists() {
        let reason = "a list changes its length, and automata read a fixed count of numbers".to_owned();
        return Ok(Finding::Unknown { conjecture: None, reason });
    }
    let oracle = Oracle::new(question.instance, question.measure, question.packing, budget);
    let mut prover = Prover {
        question,
        oracle: &oracle,
        attempts: Vec::new(),
        tried: Vec::new(),
        drops: Drops::new(),
        conjecture: None,
        obstacle: None,
    };
    let finding = match listing::positions(question.instance, &question.family, budget) {
        Ok(Some(positions)) => finite::prove(question, &oracle, positions).map(Some),
        Ok(None) if oracle.coordinates.bounds.len() > MOST_COORDINATES => {
            let reason =
                format!("a position holds more than {MOST_COORDINATES} numbers, which is too many for a pattern");
            return Ok(Finding::Unknown { conjecture: None, reason });
        }
        Ok(None) => prover.search(),
        Err(Unfollowed::Rules(error)) => Err(error.into()),
        Err(other_shape) => return Ok(Finding::Unknown { conjecture: None, reason: other_shape.to_string() }),
    };
    let general_reason = match finding {
        Ok(Some(finding)) => return Ok(finding),
        Ok(None) => "no pattern that automata can express fits the table".to_owned(),
        Err(Halt::Limit(limit)) => format!("no pattern was proved before {limit}"),
        Err(fault) => return Err(fault),
    };
    Ok(Finding::Unknown { conjecture: prover.conjecture, reason: prover.obstacle.unwrap_or(general_reason) })
}

struct Prover<'a> {
    question: &'a Question<'a>,
    oracle: &'a Oracle<'a>,
    /// One for each numeration and precision so far. They are kept for the automata that they have compiled.
    attempts: Vec<Attempt<'a>>,
    tried: Vec<(Family, Guess)>,
    drops: Drops,
    /// A formula that fits the latest table of the family that was asked about.
    conjecture: Option<Conjecture>,
    /// What stood in the way of a guess, other than its being wrong.
    obstacle: Option<String>,
}

/// The smallest positions of a family, solved.
struct Sampled<'a> {
    family: &'a Family,
    /// Whether this is the family of the question.
    is_asked: bool,
    samples: Vec<Sample>,
    /// About how many positions a guess may have solved.
    size: usize,
    /// The moves that solving them may look at.
    moves: u64,
}

/// A way to guess from a table.
#[derive(Clone, Copy)]
enum Guesser {
    Claim,
    Formula,
    Period,
    Automaton(Numeration),
}

impl<'a> Prover<'a> {
    fn search(&mut self) -> Result<Option<Finding>, Halt> {
        let oracle = self.oracle;
        let families = self.families();
        for (round, size) in TABLE_SIZES.into_iter().enumerate() {
            let moves = size as u64 * MOVES_FOR_A_POSITION;
            for (index, family) in families.iter().enumerate() {
                oracle.budget.report("positions in the table", size as u64, None);
                let samples = oracle.solved(oracle.smallest(family, size)?, moves)?;
                let _lease = oracle.lease(samples.len())?;
                let table = Sampled { family, is_asked: index == 0, samples, size, moves };
                if let Some(finding) = self.search_table(&table, round == 0)? {
                    return Ok(Some(finding));
                }
            }
        }
        Ok(None)
    }

    /// The families to guess about, beginning with the one that was asked about.
    fn families(&self) -> Vec<Family> {
        let instance = self.question.instance;
        let asked = self.question.family.clone();
        let whole = Family::whole(instance);
        if asked != whole {
            return vec![asked, whole];
        }
        // A game with phases is often plain where only its first unbounded variable is free, and the outcomes of the
        // other positions follow from those.
        let domains = instance.domains();
        match domains.iter().position(|domain| domain.greatest().is_none()) {
            Some(unbounded) if domains.len() > 1 && self.question.measure == Measure::Outcome => {
                let free = (0..domains.len()).map(|state| state == unbounded).collect();
                vec![asked, Family { free, movers: vec![instance.start().mover], ..whole }]
            }
            _ => vec![asked],
        }
    }

    fn search_table(&mut self, table: &Sampled<'_>, is_first_round: bool) -> Result<Option<Finding>, Halt> {
        if table.is_asked
            && let Some(claim) = self.question.claim
            && let Some(refutation) = first_refutation(self.oracle, claim, &table.samples)?
        {
            return Ok(Some(Finding::Refuted(refutation)));
        }
        if table.samples.is_empty() {
            return Ok(None);
        }
        let mut guessers = vec![Guesser::Claim, Guesser::Formula, Guesser::Period];
        if is_first_round {
            for sample in table.samples.iter().take(POSITIONS_FOR_A_RANKING) {
                ranking::observe(self.oracle, &sample.position, &mut self.drops)?;
            }
        } else {
            // An automaton reads worst and needs the most positions, so it waits for the second round.
            guessers.extend(numerations::to_learn_in(self.oracle, self.question).into_iter().map(Guesser::Automaton));
        }
        for guesser in guessers {
            if let Some(guess) = self.guess(guesser, table)?
                && let Some(finding) = self.try_guess(table.family, guess)?
            {
                return Ok(Some(finding));
            }
        }
        Ok(None)
    }

    fn guess(&mut self, guesser: Guesser, table: &Sampled<'_>) -> Result<Option<Guess>, Halt> {
        let oracle = self.oracle;
        Ok(match guesser {
            Guesser::Claim => match self.question.claim_text() {
                Some(claim) if table.is_asked => self.formulas(table, Some(claim)),
                _ => None,
            },
            Guesser::Formula => {
                let guess = self.formulas(table, None);
                if table.is_asked {
                    self.update_conjecture(guess.as_ref(), table);
                }
                guess
            }
            Guesser::Period => Periodic::fit(oracle, table.family, &table.samples, table.moves)?.map(Guess::Periodic),
            Guesser::Automaton(numeration) => {
                Learned::fit(oracle, table.family, numeration, table.size, table.moves)?.map(Guess::Learned)
            }
        })
    }

    /// Formulas that fit the table. `given` is taken for the lost positions, or for the Grundy value.
    fn formulas(&self, table: &Sampled<'_>, given: Option<String>) -> Option<Guess> {
        let fit = |outcome| formula::fit(self.oracle, table.family, &table.samples, outcome);
        match self.oracle.measure {
            Measure::Grundy => given.or_else(|| fit(None)).map(Guess::Values),
            Measure::Outcome => {
                let lose = given.or_else(|| fit(Some(Outcome::Lose)))?;
                let draw = fit(Some(Outcome::Draw))?;
                Some(Guess::Outcomes { lose, draw })
            }
        }
    }

    /// Keeps the new formula, or else the old one, if it fits the whole table.
    fn update_conjecture(&mut self, guess: Option<&Guess>, table: &Sampled<'_>) {
        let text = match (guess, &self.conjecture) {
            (Some(Guess::Outcomes { lose: text, .. } | Guess::Values(text)), _) => text.clone(),
            (_, Some(old)) => old.formula.clone(),
            (_, None) => return,
        };
        // At a limit the old one stands, for the table that it was checked on.
        if let Ok(conjecture) = Conjecture::borne_out(self.oracle, table.family, text, &table.samples) {
            self.conjecture = conjecture;
        }
    }

    /// Tries to prove a new guess. Other numerations and closer bounds are tried only for as long as a bound on some
    /// test may be what it failed on.
    fn try_guess(&mut self, family: &Family, guess: Guess) -> Result<Option<Finding>, Halt> {
        if self.tried.iter().any(|(tried_family, tried_guess)| tried_family == family && *tried_guess == guess) {
            return Ok(None);
        }
        self.tried.push((family.clone(), guess.clone()));
        let numerations = numerations::to_prove_in(self.oracle, self.question, &guess);
        for precision in PRECISIONS {
            for &numeration in &numerations {
                let mut attempt = match self.take_attempt(numeration, precision) {
                    Ok(attempt) => attempt,
                    Err(stop) => return self.note_stop(stop).map(|()| None),
                };
                let result = self.prove_in(&mut attempt, family, &guess);
                let was_exact = !attempt.checker.compiler.has_approximated();
                self.attempts.push(attempt);
                match result {
                    Ok(finding) => return Ok(Some(finding)),
                    Err(Failure::Rules(error)) => return Err(error.into()),
                    Err(Failure::Stop(stop)) => return self.note_stop(stop).map(|()| None),
                    Err(Failure::Hopeless(reason)) => self.obstacle = Some(reason),
                    Err(Failure::Wrong) => {}
                }
                if was_exact {
                    return Ok(None);
                }
            }
        }
        Ok(None)
    }

    /// The attempt that was kept for these settings, or else a new one.
    fn take_attempt(&mut self, numeration: Numeration, precision: Precision) -> Result<Attempt<'a>, Stop> {
        let matches = |attempt: &Attempt<'_>| attempt.numeration == numeration && attempt.precision == precision;
        match self.attempts.iter().position(matches) {
            Some(index) => Ok(self.attempts.swap_remove(index)),
            None => Attempt::new(self.oracle.instance, numeration, precision, self.oracle.budget),
        }
    }

    fn prove_in(&mut self, attempt: &mut Attempt<'_>, family: &Family, guess: &Guess) -> Result<Finding, Failure> {
        let labels = attempt.prove(self.oracle, family, guess, &mut self.drops)?;
        Conclusion::new(self.question, self.oracle, attempt, labels, guess).draw(family)
    }

    /// A limit ends the search. Any other stop ends only the present guess.
    fn note_stop(&mut self, stop: Stop) -> Result<(), Halt> {
        if let Stop::Limit(limit) = stop {
            return Err(limit.into());
        }
        self.obstacle.get_or_insert(stop.to_string());
        Ok(())
    }
}
