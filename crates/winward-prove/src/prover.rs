//! The loop of solving a table, guessing from it, and trying to prove the guess.

use winward_automata::logic::Precision;
use winward_automata::{Numeration, Stop};
use winward_core::heap::Period;
use winward_core::{Budget, Halt, Label, Measure, Outcome};
use winward_lang::tree::Type;
use winward_lang::{Formula, Instance, Position, Value};
use winward_pack::Packing;
use winward_structure::symbolic::{Family, Unfollowed};
use winward_verify::listing::{self, Listing};
use winward_verify::theorem::Theorem;
use winward_verify::{Argument, Checked, Game, Rejection, Statement};

use crate::attempt::{Attempt, Failure, parse};
use crate::conclusion::Conclusion;
use crate::guess::Guess;
use crate::guess::learned::Learned;
use crate::guess::periodic::Periodic;
use crate::ranking::{self, Drops};
use crate::samples::{Oracle, Sample};
use crate::{finite, formula};

/// The positions in each round's table, and the moves that solving may look at for each.
const SIZES: [usize; 5] = [250, 2000, 12_000, 60_000, 300_000];
const MOVES_FOR_A_POSITION: u64 = 4000;
const PRECISIONS: [Precision; 4] = [
    Precision { below: 32, modulus: 2 },
    Precision { below: 128, modulus: 12 },
    Precision { below: 256, modulus: 60 },
    Precision { below: 512, modulus: 210 },
];

/// What is to be proved.
pub struct Question<'a> {
    /// The game.
    pub instance: &'a Instance,
    /// The positions.
    pub family: Family,
    /// Whether the outcomes are wanted, or the Grundy values.
    pub measure: Measure,
    /// Where the user says that the mover loses, or what the Grundy value is.
    pub claim: Option<&'a Formula>,
    /// Whether to look for formulas once the labels are proved.
    pub wants_formulas: bool,
    /// How tables are solved.
    pub packing: Packing,
}

/// A pattern that fits a table and is not proved.
#[derive(Clone, Debug)]
pub struct Conjecture {
    /// Where the mover loses, or the Grundy value.
    pub formula: String,
    /// It holds wherever the free coordinates add up to at most this.
    pub checked_to: u64,
}

/// A position at which a claim is wrong.
#[derive(Clone, Debug)]
pub struct Refutation {
    /// The first such by the sum of its numbers, and then in dictionary order.
    pub position: Position,
    /// Its true label.
    pub label: Label,
}

/// What the prover found.
#[derive(Debug)]
pub enum Finding {
    /// A theorem, with the period along each coordinate if its labels repeat.
    Proved(Checked<Theorem>, Vec<(usize, Period)>),
    /// A table of all positions.
    Listed(Checked<Listing>),
    /// The claim is false.
    Refuted(Refutation),
    /// Nothing was proved.
    Unknown {
        /// The best guess.
        conjecture: Option<Conjecture>,
        /// What stood in the way.
        reason: String,
    },
}

impl Question<'_> {
    /// Has the checker accept what was found.
    pub(crate) fn checked<A: Argument>(&self, argument: A, budget: &Budget) -> Result<Checked<A>, winward_lang::Error> {
        let mut game = Game::new(self.instance.clone());
        game.set.clone_from(&self.family.set);
        winward_verify::check(argument, &game, budget).map_err(Rejection::as_own_fault)
    }

    /// A statement about the family, with no formula yet.
    pub(crate) fn statement(&self) -> Statement {
        let names = self
            .instance
            .rules()
            .states
            .iter()
            .zip(&self.family.free)
            .filter(|(_, free)| **free)
            .map(|(state, _)| state.name.clone());
        Statement {
            measure: self.measure,
            free: (self.family != Family::whole(self.instance)).then(|| names.collect()),
            ..Statement::default()
        }
    }
}

/// Answers `question`. A limit gives [`Finding::Unknown`]; an error is one in the rules or the claim.
pub fn prove(question: &Question<'_>, budget: &Budget) -> Result<Finding, Halt> {
    let oracle = Oracle::new(question.instance, question.measure, question.packing, budget);
    let mut prover = Prover {
        question,
        oracle: &oracle,
        attempts: Vec::new(),
        tried: Vec::new(),
        drops: Drops::new(),
        conjecture: None,
        reason: None,
    };
    let finding = match listing::positions(question.instance, &question.family, budget) {
        Ok(Some(positions)) => finite::prove(question, &oracle, positions).map(Some),
        Ok(None) => prover.search(),
        Err(Unfollowed::Rules(error)) => Err(error.into()),
        Err(other_shape) => return Ok(Finding::Unknown { conjecture: None, reason: other_shape.to_string() }),
    };
    let otherwise = match finding {
        Ok(Some(finding)) => return Ok(finding),
        Ok(None) => "no pattern that automata can express fits the table".to_owned(),
        Err(Halt::Limit(limit)) => format!("no pattern was proved before {limit}"),
        Err(fault) => return Err(fault),
    };
    Ok(Finding::Unknown { conjecture: prover.conjecture, reason: prover.reason.unwrap_or(otherwise) })
}

/// The first of `samples` at which the claim is wrong.
pub(crate) fn first_refutation(
    question: &Question<'_>,
    oracle: &Oracle<'_>,
    samples: &[Sample],
) -> Result<Option<Refutation>, Halt> {
    for (claim, sample) in question.claim.iter().cycle().zip(samples) {
        let truth = match sample.label {
            Label::Grundy(value) => Value::Int(value as i64),
            Label::Outcome(outcome) => Value::Bool(outcome == Outcome::Lose),
        };
        if oracle.interpreter.evaluate(claim, &sample.position)? != truth {
            return Ok(Some(Refutation { position: sample.position.clone(), label: sample.label }));
        }
    }
    Ok(None)
}

struct Prover<'a> {
    question: &'a Question<'a>,
    oracle: &'a Oracle<'a>,
    attempts: Vec<Attempt<'a>>,
    tried: Vec<(Family, Guess)>,
    drops: Drops,
    conjecture: Option<Conjecture>,
    reason: Option<String>,
}

impl Prover<'_> {
    /// The families to guess about: the one asked about, all positions, and those in which one variable is free. A
    /// game with phases is often plain in the first phase alone, and the others follow from that.
    fn families(&self) -> Vec<Family> {
        let instance = self.question.instance;
        let asked = &self.question.family;
        let whole = Family::whole(instance);
        let count = instance.domains().len();
        let mut families = vec![asked.clone()];
        families.extend((*asked != whole).then(|| whole.clone()));
        let alone = |state: usize| Family {
            free: (0..count).map(|other| other == state).collect(),
            movers: vec![instance.start().mover],
            ..whole.clone()
        };
        let is_unbounded = |state: &usize| instance.domains()[*state].greatest().is_none();
        families.extend(
            (0..count)
                .filter(|_| count > 1 && *asked == whole && self.question.measure == Measure::Outcome)
                .find(is_unbounded)
                .map(alone),
        );
        families
    }

    fn search(&mut self) -> Result<Option<Finding>, Halt> {
        let question = self.question;
        let oracle = self.oracle;
        for (round, size) in SIZES.into_iter().enumerate() {
            let moves = size as u64 * MOVES_FOR_A_POSITION;
            for (index, family) in self.families().iter().enumerate() {
                oracle.budget.report("positions in the table", size as u64, None);
                let samples = oracle.solved(oracle.smallest(family, size)?, moves)?;
                let _lease = oracle.lease(samples.len())?;
                if let Some(refutation) = first_refutation(question, oracle, if index == 0 { &samples } else { &[] })? {
                    return Ok(Some(Finding::Refuted(refutation)));
                }
                for sample in samples.iter().take(if round == 0 { 40 } else { 0 }) {
                    ranking::observe(oracle, &sample.position, &mut self.drops)?;
                }
                let learned = self.numerations(None).into_iter().chain([
                    Numeration::Zeckendorf,
                    Numeration::Base(3),
                    Numeration::Base(10),
                ]);
                let mut numerations: Vec<_> = learned.filter(|_| round > 0).collect();
                numerations.dedup();
                for kind in (0..3 + numerations.len()).filter(|_| !samples.is_empty()) {
                    let guess = match kind {
                        0 => question
                            .claim
                            .filter(|_| index == 0)
                            .and_then(|claim| self.by_formula(family, &samples, Some(claim.source.text()))),
                        1 => self.by_formula(family, &samples, None),
                        2 => Periodic::fit(oracle, family, &samples, moves)?.map(Guess::Periodic),
                        _ => Learned::fit(oracle, family, numerations[kind - 3], size, moves)?.map(Guess::Learned),
                    };
                    if kind == 1 && index == 0 {
                        self.note(guess.as_ref(), family, &samples);
                    }
                    if let Some(finding) = guess.map(|guess| self.attempt(family, guess)).transpose()?.flatten() {
                        return Ok(Some(finding));
                    }
                }
            }
        }
        Ok(None)
    }

    fn by_formula(&self, family: &Family, samples: &[Sample], given: Option<&str>) -> Option<Guess> {
        let oracle = self.oracle;
        let given = given.map(str::to_owned);
        if oracle.measure == Measure::Grundy {
            return given.or_else(|| formula::value(oracle, family, samples)).map(Guess::Values);
        }
        let condition = |outcome: Outcome| formula::condition(oracle, family, samples, outcome);
        Some(Guess::Outcomes { lose: given.or_else(|| condition(Outcome::Lose))?, draw: condition(Outcome::Draw)? })
    }

    /// Keeps the formula that fits the latest table, and forgets one that does not.
    fn note(&mut self, guess: Option<&Guess>, family: &Family, samples: &[Sample]) {
        let oracle = self.oracle;
        let text = match guess {
            Some(Guess::Outcomes { lose: text, .. } | Guess::Values(text)) => Some(text.clone()),
            _ => self.conjecture.take().map(|conjecture| conjecture.formula),
        };
        let fits = |text: &String| {
            let claim = parse(
                oracle.instance,
                text,
                if oracle.measure == Measure::Grundy { Type::NUMBER } else { Type::BOOLEAN },
            )
            .ok();
            let question = Question { claim: claim.as_ref(), family: family.clone(), ..*self.question };
            claim.is_some() && matches!(first_refutation(&question, oracle, samples), Ok(None))
        };
        let free = oracle.free(family);
        let sum = |sample: &Sample| {
            free.iter().filter(|&&at| at < oracle.coordinates.owners.len()).map(|&at| sample.numbers[at]).sum::<u64>()
        };
        // The last level of the table may be incomplete.
        let checked_to = samples.last().map_or(0, sum).saturating_sub(1);
        self.conjecture = text.filter(fits).map(|formula| Conjecture { formula, checked_to });
    }

    /// The numerations that the rules and the formulas need, or else those that might do.
    fn numerations(&self, guess: Option<&Guess>) -> Vec<Numeration> {
        let instance = self.oracle.instance;
        let budget = self.oracle.budget;
        let Ok(Attempt { mut checker, .. }) = Attempt::new(instance, Numeration::Base(2), PRECISIONS[0], budget) else {
            return vec![Numeration::Base(2)];
        };
        let texts = match guess {
            Some(Guess::Learned(learned)) => return vec![learned.numeration],
            Some(Guess::Outcomes { lose, draw }) => vec![(lose, Type::BOOLEAN), (draw, Type::BOOLEAN)],
            Some(Guess::Values(text)) => vec![(text, Type::NUMBER)],
            _ => Vec::new(),
        };
        for formula in texts
            .into_iter()
            .filter_map(|(text, ty)| parse(instance, text, ty).ok())
            .chain(self.question.claim.cloned())
        {
            // Only the hints that lowering leaves behind matter here.
            let _ = checker.evaluate(&formula, &checker.sides[0].place.clone());
        }
        let hints = checker.compiler.logic.numerations();
        let needed = hints.iter().find(|(_, is_needed)| *is_needed).map(|(numeration, _)| vec![*numeration]);
        needed.unwrap_or_else(|| {
            hints.iter().fold(vec![Numeration::Base(2)], |mut all, (hint, _)| {
                all.extend((!all.contains(hint)).then_some(*hint));
                all
            })
        })
    }

    /// Tries a guess in each numeration, and with closer bounds for as long as bounds may be what it failed on.
    fn attempt(&mut self, family: &Family, guess: Guess) -> Result<Option<Finding>, Halt> {
        if self.tried.iter().any(|(earlier, same)| earlier == family && *same == guess) {
            return Ok(None);
        }
        self.tried.push((family.clone(), guess.clone()));
        let numerations = self.numerations(Some(&guess));
        let oracle = self.oracle;
        for (precision, numeration) in PRECISIONS
            .into_iter()
            .flat_map(|precision| numerations.iter().map(move |&numeration| (precision, numeration)))
        {
            let known = self
                .attempts
                .iter()
                .position(|attempt| (attempt.numeration, attempt.precision) == (numeration, precision));
            let attempt = known.map_or_else(
                || Attempt::new(oracle.instance, numeration, precision, oracle.budget),
                |at| Ok(self.attempts.swap_remove(at)),
            );
            let mut is_exact = true;
            let result = attempt.map_err(Failure::from).and_then(|mut attempt| {
                let result = attempt.prove(oracle, family, &guess, &mut self.drops).and_then(|labels| {
                    Conclusion { question: self.question, oracle }.draw(&mut attempt, labels, family, &guess)
                });
                is_exact = !attempt.checker.compiler.has_approximated();
                self.attempts.push(attempt);
                result
            });
            match result {
                Ok(finding) => return Ok(Some(finding)),
                Err(Failure::Rules(error)) => return Err(error.into()),
                Err(Failure::Stop(Stop::Limit(limit))) => return Err(limit.into()),
                Err(Failure::Stop(stop)) => {
                    self.reason.get_or_insert(stop.to_string());
                    break;
                }
                Err(Failure::Hopeless(reason)) => self.reason = Some(reason),
                Err(Failure::Wrong) => {}
            }
            if is_exact {
                break;
            }
        }
        Ok(None)
    }
}
