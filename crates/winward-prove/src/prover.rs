//! The loop of solving a table, guessing from it, and trying to prove the guess.
//!
//! A finite family is simply listed. Otherwise each round solves a larger table and makes guesses that fit it, the most
//! readable first: the user's claim, a short formula, a period, a formula by cones or by cases, a learned automaton. The
//! first that is proved ends the search.
//!
//! A wrong guess costs time and nothing else, since whatever is reported as proved has passed the checker. No guess is
//! tried twice. Where automata are dear, a formula must first fit a larger table, which refutes it far sooner.

use winward_automata::logic::Precision;
use winward_automata::{Numeration, Stop};
use winward_core::{Budget, Halt, Measure, Outcome};
use winward_structure::symbolic::{Family, Unfollowed};
use winward_verify::listing;
use winward_verify::theorem::LabelFormulas;

use crate::attempt::{Attempt, Failure, PRECISIONS};
use crate::conclusion::Conclusion;
use crate::formula::{self, Form};
use crate::guess::Guess;
use crate::guess::grid::Grid;
use crate::guess::learned::Learned;
use crate::guess::periodic::Periodic;
use crate::question::{Conjecture, Finding, Question, Refutation};
use crate::ranking::{self, Drops};
use crate::refutation::first_refutation;
use crate::samples::Oracle;
use crate::tables::{TABLE_SIZES, Tables, moves_in};
use crate::{finite, numerations};

/// The positions whose moves suggest the first ranking. Counterexamples bring in any other moves that matter.
const POSITIONS_FOR_A_RANKING: usize = 40;
/// Listing the smallest positions recurses once for each. Far fewer are too many for a proof, but not for a refutation.
pub(crate) const MOST_COORDINATES: usize = 1024;
/// From so many free coordinates on, a formula must fit the next table before automata see it, and at least this one.
const MANY_COORDINATES: usize = 4;
const FIRST_TRUSTED_ROUND: usize = 2;
/// A conjecture has fitted so many times the positions that it was made from.
const TESTED_FOR_EACH_FITTED: usize = 3;
/// A phase that was not asked about is worth only the smaller tables.
const ROUNDS_OF_A_PHASE: usize = 3;
const FIRST_ROUND_OF_GRIDS_FIRST: usize = 3;
/// Of the automata that fit a grid in different numerations, only the smallest few are tried.
const MOST_LEARNED: usize = 2;

/// Answers `question`. A limit gives [`Finding::Unknown`]; an error is one in the rules or the claim.
pub fn prove(question: &Question<'_>, budget: &Budget) -> Result<Finding, Halt> {
    if question.instance.rules().has_resizable_lists() {
        let reason = "a list changes its length, and automata read a fixed count of numbers".to_owned();
        return Ok(Finding::Unknown { conjecture: None, reason });
    }
    let oracle = Oracle::new(question.instance, question.states.measure, question.packing, budget);
    let mut prover = Prover {
        question,
        oracle: &oracle,
        tables: Vec::new(),
        attempts: Vec::new(),
        tried: Vec::new(),
        drops: Drops::new(),
        conjecture: None,
        untested: None,
        obstacle: None,
    };
    let ending = match listing::positions(question.instance, question.family, budget) {
        Ok(Some(positions)) => finite::prove(question, &oracle, positions).map_or_else(End::from, End::found),
        Ok(None) if oracle.coordinates.bounds.len() > MOST_COORDINATES => {
            let reason =
                format!("a position holds more than {MOST_COORDINATES} numbers, which is too many for a pattern");
            return Ok(Finding::Unknown { conjecture: None, reason });
        }
        Ok(None) => prover.search().err().unwrap_or(End::NoMoreGuesses),
        Err(Unfollowed::Rules(error)) => Halt::from(error).into(),
        Err(other_shape) => return Ok(Finding::Unknown { conjecture: None, reason: other_shape.to_string() }),
    };
    let so_far = match prover.tried.is_empty() {
        true => "no formula, period or automaton fits the table",
        false => "each pattern that fits the table fails beyond it",
    };
    let general_reason = match ending {
        End::Found(finding) => return Ok(*finding),
        End::NoMoreGuesses => so_far.to_owned(),
        End::Halt(Halt::Limit(limit)) => format!("no pattern was proved before {limit}"),
        End::Halt(fault) => return Err(fault),
    };
    Ok(Finding::Unknown { conjecture: prover.conjecture, reason: prover.obstacle.unwrap_or(general_reason) })
}

/// Why the search is over.
enum End {
    Found(Box<Finding>),
    NoMoreGuesses,
    Halt(Halt),
}

impl End {
    fn found(finding: Finding) -> Self {
        Self::Found(Box::new(finding))
    }
}

impl<T: Into<Halt>> From<T> for End {
    fn from(halt: T) -> Self {
        Self::Halt(halt.into())
    }
}

/// A step of the search, which goes on unless that is its end.
type Step<T = ()> = Result<T, End>;

struct Prover<'a> {
    question: &'a Question<'a>,
    oracle: &'a Oracle<'a>,
    /// For each family to guess about, beginning with the one that was asked about.
    tables: Vec<Tables>,
    /// One for each numeration and precision so far. They are kept for the automata that they have compiled.
    attempts: Vec<Attempt<'a>>,
    tried: Vec<(usize, Guess)>,
    drops: Drops,
    /// The claim, or a formula that fits far more of the positions that were asked about than it was made from.
    conjecture: Option<Conjecture>,
    /// The latest formula for those, with how many it was made from.
    untested: Option<(String, usize)>,
    /// What stood in the way of a guess, other than its being wrong.
    obstacle: Option<String>,
}

impl<'a> Prover<'a> {
    fn search(&mut self) -> Step {
        for family in self.families() {
            self.tables.push(Tables::new(self.oracle, family)?);
        }
        let is_about_a_phase =
            |family: usize| family > 0 && self.tables[0].family == Family::whole(self.oracle.instance);
        let rounds: Vec<usize> = (0..self.tables.len())
            .map(|own| if is_about_a_phase(own) { ROUNDS_OF_A_PHASE } else { TABLE_SIZES.len() })
            .collect();
        for round in 0..TABLE_SIZES.len() {
            for family in (0..rounds.len()).filter(|&family| round < rounds[family]) {
                // A pattern that no smaller table has shown is seldom a short one.
                if round >= FIRST_ROUND_OF_GRIDS_FIRST {
                    self.guess_from_grid(family, round)?;
                }
                self.solve_through(family, round)?;
                self.guess_from_table(family, round)?;
            }
        }
        Ok(())
    }

    fn families(&self) -> Vec<Family> {
        let instance = self.question.instance;
        let asked = self.question.family.clone();
        let whole = Family::whole(instance);
        if asked != whole {
            return vec![asked, whole];
        }
        // A game with phases is often plain where only its first unbounded variable is free, and the outcomes of the
        // other positions follow from those.
        let (domains, rules) = (instance.domains(), instance.rules());
        let unbounded =
            (0..domains.len()).find(|&state| domains[state].greatest().is_none() && rules.assigns_to(state));
        let free =
            (0..domains.len()).map(|state| Some(state) == unbounded || whole.free[state] && !rules.assigns_to(state));
        let first_phase = Family::of_starts(free.collect(), whole.set.clone(), instance.start().mover);
        // A second heap with a start of its own is no phase.
        let is_a_heap = |state: usize| {
            let starts_above_least =
                instance.start().state[state].leaves().into_iter().any(|own| Some(own) != domains[state].least());
            domains[state].greatest().is_none() && starts_above_least && !rules.reads(&rules.states[state].start).state
        };
        let mut others = (0..domains.len()).filter(|&state| whole.free[state] && !first_phase.free[state]).peekable();
        let is_worth_a_try = unbounded.is_some()
            && self.oracle.measure == Measure::Outcome
            && others.peek().is_some()
            && !others.any(is_a_heap)
            && !Grid::is_a_plane(self.oracle, &whole);
        [asked].into_iter().chain(is_worth_a_try.then_some(first_phase)).collect()
    }

    /// Solves the tables of a family up to that of `round`. Each of those asked about tests the claim or the conjecture.
    fn solve_through(&mut self, family: usize, round: usize) -> Step {
        while self.tables[family].rounds() <= round {
            self.tables[family].solve_next(self.oracle)?;
            let tables = &self.tables[family];
            let samples = tables.largest();
            if family == 0 && tables.rounds() == 1 {
                for sample in samples.iter().take(POSITIONS_FOR_A_RANKING) {
                    ranking::observe(self.oracle, &sample.position, &mut self.drops)?;
                }
            }
            if family > 0 || samples.is_empty() {
                continue;
            }
            if let Some(claim) = self.question.claim {
                self.refute_by(first_refutation(self.oracle, claim, samples)?)?;
            }
            let is_tested = |(_, fitted): &mut (String, usize)| samples.len() >= TESTED_FOR_EACH_FITTED * *fitted;
            let newer = self.untested.take_if(is_tested).map(|(formula, _)| formula);
            let candidates =
                [self.question.claim_text(), self.conjecture.as_ref().map(|old| old.formula.clone()), newer];
            let mut tested = candidates
                .into_iter()
                .flatten()
                .map(|own| Conjecture::borne_out(self.oracle, &tables.family, own, samples));
            // At a limit the old one stands, for the table that it was checked on.
            self.conjecture = tested.find_map(Result::transpose).transpose()?;
        }
        Ok(())
    }

    fn refute_by(&self, refutation: Option<Refutation>) -> Step {
        refutation.map_or(Ok(()), |refutation| Err(End::found(Finding::Refuted(refutation))))
    }

    fn guess_from_table(&mut self, family: usize, round: usize) -> Step {
        if let Some(claim) = self.question.claim_text() {
            self.try_formula(family, round, claim, Form::Short)?;
        }
        if self.tables[family].of_round(round).is_empty() {
            return Ok(());
        }
        self.try_fitted(family, round, Form::Short)?;
        let tables = &self.tables[family];
        if let Some(periodic) = Periodic::fit(self.oracle, &tables.family, tables.of_round(round), moves_in(round))? {
            self.try_guess(family, Guess::Periodic(periodic))?;
        }
        // These read worst and need the most positions, so they wait for the second round.
        if round > 0 {
            self.try_fitted(family, round, Form::Cases)?;
        }
        if (1..FIRST_ROUND_OF_GRIDS_FIRST).contains(&round) {
            self.guess_from_grid(family, round)?;
        }
        Ok(())
    }

    fn try_fitted(&mut self, family: usize, round: usize, form: Form) -> Step {
        let tables = &self.tables[family];
        let samples = tables.of_round(round);
        // Of one number or two, a period or cones say the same more plainly.
        if form == Form::Cases && round > 1 && self.oracle.free(&tables.family).len() <= 2 {
            return Ok(());
        }
        let Some(text) = formula::fit(self.oracle, &tables.family, samples, self.question.claimed_outcome(), form)
        else {
            return Ok(());
        };
        if family == 0 && (form == Form::Short || self.untested.is_none()) {
            self.untested = Some((text.clone(), samples.len()));
        }
        self.try_formula(family, round, text, form)
    }

    /// Tries `text` for the lost positions or for the Grundy value, unless a table shows that it is wrong.
    fn try_formula(&mut self, family: usize, round: usize, text: String, form: Form) -> Step {
        let has_many = self.oracle.free(&self.tables[family].family).len() >= MANY_COORDINATES;
        if has_many || form == Form::Cases {
            self.solve_through(family, (round + 1).clamp(FIRST_TRUSTED_ROUND, TABLE_SIZES.len() - 1))?;
        }
        let (own, samples) = (&self.tables[family].family, self.tables[family].largest());
        let Some(Conjecture { formula, has_draws, .. }) = Conjecture::borne_out(self.oracle, own, text, samples)?
        else {
            return Ok(());
        };
        let formulas = match self.oracle.measure {
            Measure::Grundy => LabelFormulas::Grundy(formula),
            Measure::Outcome if !has_draws => LabelFormulas::Outcomes { lose: formula, draw: "false".to_owned() },
            Measure::Outcome => {
                let Some(draw) = formula::fit(self.oracle, own, samples, Some(Outcome::Draw), form) else {
                    return Ok(());
                };
                LabelFormulas::Outcomes { lose: formula, draw }
            }
        };
        self.try_guess(family, Guess::Formulas(formulas))
    }

    fn guess_from_grid(&mut self, family: usize, round: usize) -> Step {
        let oracle = self.oracle;
        let own = self.tables[family].family.clone();
        let Some(grid) =
            Grid::new(oracle, &own, TABLE_SIZES[round], |positions| oracle.labels(positions, moves_in(round)))?
        else {
            return Ok(());
        };
        if oracle.measure == Measure::Outcome
            && Grid::is_a_plane(oracle, &own)
            && let Some(lose) = grid.by_cones(oracle, Outcome::Lose)
            && let Some(draw) = grid.by_cones(oracle, Outcome::Draw)
        {
            self.try_guess(family, Guess::Formulas(LabelFormulas::Outcomes { lose, draw }))?;
        }
        let mut fitting = Vec::new();
        for numeration in numerations::to_learn_in(oracle, self.question) {
            fitting.extend(Learned::fit(&grid, numeration, oracle.budget)?);
        }
        fitting.sort_by_key(Learned::transitions);
        fitting.into_iter().take(MOST_LEARNED).try_for_each(|learned| self.try_guess(family, Guess::Learned(learned)))
    }

    /// Tries to prove a new guess. Other numerations and closer bounds are tried only for as long as a bound on some
    /// test may be what it failed on.
    fn try_guess(&mut self, family: usize, guess: Guess) -> Step {
        if self.tried.iter().any(|(tried_family, tried_guess)| *tried_family == family && *tried_guess == guess) {
            return Ok(());
        }
        self.tried.push((family, guess.clone()));
        let family = self.tables[family].family.clone();
        let numerations = numerations::to_prove_in(self.oracle, self.question, &guess);
        for precision in PRECISIONS {
            for &numeration in &numerations {
                let mut attempt = match self.take_attempt(numeration, precision) {
                    Ok(attempt) => attempt,
                    Err(stop) => return self.note_stop(stop),
                };
                let has_anchors = |attempt: &Attempt<'_>| !attempt.checker.compiler.logic.anchor_vars().is_empty();
                // Labels that are worked back from a family cannot read anchors.
                if precision.anchors && !(has_anchors(&attempt) && family == Family::whole(self.oracle.instance)) {
                    self.attempts.push(attempt);
                    break;
                }
                let result = self.prove_in(&mut attempt, &family, &guess);
                // Those of a guess would burden every later one, and closer bounds do not widen their reach.
                let is_spent = has_anchors(&attempt) && !precision.anchors;
                let is_final = is_spent || !attempt.checker.compiler.has_approximated();
                self.attempts.extend((!is_spent).then_some(attempt));
                match result {
                    Ok(finding) => return Err(End::found(finding)),
                    Err(Failure::Rules(error)) => return Err(error.into()),
                    Err(Failure::Stop(stop)) => return self.note_stop(stop),
                    Err(Failure::Hopeless(reason)) => self.obstacle = Some(reason),
                    Err(Failure::Wrong) => {}
                }
                if is_final {
                    return Ok(());
                }
            }
        }
        let reason =
            "a pattern fits the table, but automata can only bound some test or product that it or the rules use";
        self.obstacle.get_or_insert(reason.to_owned());
        Ok(())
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
        let proved = attempt.prove(self.oracle, family, guess, &mut self.drops)?;
        Conclusion { question: self.question, oracle: self.oracle, attempt, proved, guess }.draw(family)
    }

    /// A limit ends the search. Any other stop ends only the present guess.
    fn note_stop(&mut self, stop: Stop) -> Step {
        if let Stop::Limit(limit) = stop {
            return Err(limit.into());
        }
        self.obstacle.get_or_insert(stop.to_string());
        Ok(())
    }
}
