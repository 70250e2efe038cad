//! From proved labels to a theorem in the rules language, or to the refutation of a claim.
//!
//! The labels may be an automaton that nobody can read, so formulas are sought for them by refinement: fit one to some
//! labelled positions, ask the checker where it is wrong, and add that position. Reading a label off the automaton
//! costs next to nothing, and each round costs one search and one comparison.
//!
//! A formula is stated only once it is proved equal to the labels. If none is, the theorem refers to its automaton.

use winward_core::{Halt, Label, Measure, Outcome};
use winward_lang::{Formula, Position};
use winward_structure::symbolic::Family;
use winward_verify::theorem::{Example, LabelFormulas, Labels, Theorem};
use winward_verify::{Checked, Statement};

use crate::attempt::{Attempt, Failure, Proved};
use crate::formula::line::Line;
use crate::formula::{self, Form};
use crate::guess::Guess;
use crate::guess::grid::Grid;
use crate::labelling::Source;
use crate::question::{Finding, Question, Refutation, Repetition};
use crate::refutation::{first_refutation, is_right, least_misstated};
use crate::samples::{Oracle, Sample, parse};
use crate::tables::TABLE_SIZES;
use crate::{phases, reply};

/// The rounds of refinement. A formula that exists is usually the first or second to be fitted.
const MOST_ROUNDS: usize = 8;
const MOST_ROUNDS_OF_CASES: usize = 3;
/// The smallest positions that a formula is fitted to: enough for most coincidences to fail before they are compiled.
const POSITIONS_TO_FIT: usize = 1500;
const POSITIONS_FOR_CASES: usize = 12_000;
const GRIDS_FOR_CONES: [usize; 3] = [1 << 12, 1 << 14, 1 << 16];
/// A longer formula says no more to a reader than the automaton does. Beyond the second length, so would a strategy.
const LONGEST_FORMULA: usize = 1000;
const LONGEST_WITH_A_REPLY: usize = 200;

pub(crate) struct Conclusion<'a, 'rules> {
    pub(crate) question: &'a Question<'a>,
    pub(crate) oracle: &'a Oracle<'a>,
    /// It has proved the labels.
    pub(crate) attempt: &'a mut Attempt<'rules>,
    pub(crate) proved: Proved,
    /// What they were made from.
    pub(crate) guess: &'a Guess,
}

impl Conclusion<'_, '_> {
    /// States the theorem, or refutes the claim. `guessed` is the family that the guess was about.
    pub(crate) fn draw(mut self, guessed: &Family) -> Result<Finding, Failure> {
        let question = self.question;
        let checker = &mut self.attempt.checker;
        checker.has_one_shape(question.family)?;
        if let Some(claim) = question.claim
            && checker
                .misstated(self.proved.labelling.labels, question.family, question.claimed_outcome(), claim)?
                .is_some()
        {
            return self.refute(claim).map(Finding::Refuted);
        }
        let states = self.statement(guessed);
        let formula = states.lose.as_ref().or(states.grundy.as_ref());
        if formula.is_none() && matches!(self.proved.labelling.source, Source::Formulas(..)) {
            return Err(Failure::Wrong);
        }
        let wants_reply = !self.proved.ranking.allows_cycles
            && states.lose.as_ref().is_some_and(|lose| lose.len() <= LONGEST_WITH_A_REPLY);
        let repetition = self.repetition();
        let theorem = self.checked_theorem(states)?;
        let with_reply = if wants_reply { self.with_reply(&theorem) } else { None };
        Ok(Finding::Proved(with_reply.unwrap_or(theorem), repetition))
    }

    fn checked_theorem(&self, states: Statement) -> Result<Checked<Theorem>, winward_lang::Error> {
        let (automaton, labels) = match &self.proved.labelling.source {
            Source::Automaton(automaton) => (Some(automaton.store()), None),
            Source::Formulas(LabelFormulas::Grundy(value), _) if states.grundy.as_ref() == Some(value) => (None, None),
            Source::Formulas(formulas, _) => (None, Some(formulas.clone())),
        };
        let theorem = Theorem {
            states,
            numeration: self.attempt.numeration,
            precision: self.attempt.precision,
            ranking: self.proved.ranking.sums.clone(),
            cycles: self.proved.ranking.allows_cycles,
            automaton,
            labels,
            reply: Vec::new(),
        };
        self.question.checked(theorem, self.oracle.budget)
    }

    /// `theorem` with the winning move, if one is found and proved in time. The theorem stands without it.
    fn with_reply(&mut self, theorem: &Theorem) -> Option<Checked<Theorem>> {
        let patience = self.oracle.budget.clone().with_time(self.question.time_for_reply?);
        let reply = reply::find(
            self.oracle,
            &mut self.attempt.checker,
            &self.proved,
            theorem.states.lose.as_ref()?,
            &patience,
        )?;
        self.question.checked(Theorem { reply, ..theorem.clone() }, self.oracle.budget).ok()
    }

    fn repetition(&mut self) -> Repetition {
        match self.guess {
            Guess::Periodic(periodic) => Repetition { periods: periodic.periods.clone(), saltus: 0 },
            _ => self.repetition_of_a_heap().unwrap_or_default(),
        }
    }

    /// The period that a formula for the Grundy values of one number has. The least that shows in a long run of them is
    /// the least of all, once it is proved.
    fn repetition_of_a_heap(&mut self) -> Option<Repetition> {
        let labels @ Labels::Accepted(_) = self.proved.labelling.labels else { return None };
        (self.oracle.coordinates.bounds == [None] && self.question.wants_formulas).then_some(())?;
        let samples = self.samples(&Family::whole(self.oracle.instance), POSITIONS_TO_FIT);
        (samples.first()?.numbers == [0]).then_some(())?;
        let (period, saltus) =
            Line::new(samples.iter().map(|own| (own.numbers[0] as i64, own.label.output()))).repetition()?;
        let is_proved =
            self.attempt.checker.has_period(labels, period.period as i64, period.preperiod as i64, saltus).ok()?;
        is_proved.then(|| Repetition { periods: vec![(0, period)], saltus: saltus as u64 })
    }

    /// The statement, with each formula that can be proved. The user's wording comes first, and then the guess's.
    fn statement(&mut self, guessed: &Family) -> Statement {
        let mut states = self.question.states.clone();
        let is_readable = |text: &&String| guessed == self.question.family && text.len() <= LONGEST_FORMULA;
        let (main, draw) = match self.guess {
            Guess::Formulas(LabelFormulas::Outcomes { lose, draw }) => (Some(lose), Some(draw)),
            Guess::Formulas(LabelFormulas::Grundy(value)) => (Some(value), None),
            _ => (None, None),
        };
        let [main, draw] = [main, draw].map(|text| text.filter(is_readable).cloned());
        let main = self.question.claim_text().or(main);
        match states.measure {
            Measure::Grundy => states.grundy = self.proved_formula(None, main, guessed),
            Measure::Outcome => {
                states.lose = self.proved_formula(Some(Outcome::Lose), main, guessed);
                states.draw = self.proved_formula(Some(Outcome::Draw), draw, guessed);
            }
        }
        states
    }

    /// Where the mover loses, if the guess is a formula for one phase of the game that was asked about.
    fn over_all_phases(&self, guessed: &Family) -> Option<String> {
        let Guess::Formulas(LabelFormulas::Outcomes { lose, .. }) = self.guess else { return None };
        (self.question.wants_formulas && *self.question.family == Family::whole(self.oracle.instance)).then_some(())?;
        let samples = self.samples(self.question.family, POSITIONS_TO_FIT);
        phases::over_all_phases(self.oracle, guessed, lose, &samples)
    }

    /// Where `text` is wrong, if it is. The outer option is empty if that cannot be told.
    fn misstated(&mut self, outcome: Option<Outcome>, text: &str) -> Option<Option<Example>> {
        let formula = parse(self.oracle.instance, text, self.oracle.measure)?;
        self.attempt.checker.misstated(self.proved.labelling.labels, self.question.family, outcome, &formula).ok()
    }

    /// A formula for where the outcome is `outcome`, or else for the Grundy value: `candidate` if that is right, or one
    /// that is fitted to the labels. A formula is optional, so any error just means that there is none.
    fn proved_formula(
        &mut self,
        outcome: Option<Outcome>,
        candidate: Option<String>,
        guessed: &Family,
    ) -> Option<String> {
        if let Some(text) = candidate.filter(|text| self.misstated(outcome, text) == Some(None)) {
            return Some(text);
        }
        let is_needed = matches!(self.proved.labelling.source, Source::Formulas(..));
        if !is_needed && !self.question.wants_formulas {
            return None;
        }
        let guess = self.guess;
        let was_by_cones =
            matches!(guess, Guess::Formulas(LabelFormulas::Outcomes { lose, .. }) if lose.len() > LONGEST_FORMULA);
        self.refined(outcome, Form::Short)
            .or_else(|| self.over_all_phases(guessed).filter(|text| self.misstated(outcome, text) == Some(None)))
            .or_else(|| self.by_cones(outcome.filter(|_| !was_by_cones)?))
            .or_else(|| self.refined(Some(outcome?), Form::Cases))
            .or_else(|| match guess {
                Guess::Formulas(LabelFormulas::Grundy(value)) if is_needed => Some(value.clone()),
                _ => None,
            })
    }

    fn refined(&mut self, outcome: Option<Outcome>, form: Form) -> Option<String> {
        let (oracle, family) = (self.oracle, self.question.family);
        let (size, rounds) = match form {
            Form::Short => (POSITIONS_TO_FIT, MOST_ROUNDS),
            Form::Cases => (POSITIONS_FOR_CASES, MOST_ROUNDS_OF_CASES),
        };
        let mut samples = self.samples(family, size);
        for _ in 0..rounds {
            let text =
                formula::fit(oracle, family, &samples, outcome, form).filter(|text| text.len() <= LONGEST_FORMULA)?;
            let Some(example) = self.misstated(outcome, &text)? else { return Some(text) };
            samples.push(self.proved.labelling.sample(oracle, oracle.member_at(family, &example)?)?);
        }
        None
    }

    fn by_cones(&mut self, outcome: Outcome) -> Option<String> {
        let (oracle, family) = (self.oracle, self.question.family);
        Grid::is_a_plane(oracle, family).then_some(())?;
        for size in GRIDS_FOR_CONES {
            let label = |positions: &[Position]| {
                Ok::<_, Halt>(positions.iter().map(|own| self.proved.labelling.at(oracle, own)).collect())
            };
            let text = Grid::new(oracle, family, size, label).ok()??.by_cones(oracle, outcome);
            if let Some(text) =
                text.filter(|text| text.len() <= LONGEST_FORMULA && self.misstated(Some(outcome), text) == Some(None))
            {
                return Some(text);
            }
        }
        None
    }

    /// About `size` of the smallest positions of `family`, with their proved labels.
    fn samples(&self, family: &Family, size: usize) -> Vec<Sample> {
        let positions = self.oracle.smallest(family, size).unwrap_or_default();
        positions.into_iter().map_while(|position| self.proved.labelling.sample(self.oracle, position)).collect()
    }

    /// The least position at which `claim` is wrong, given that it may be somewhere.
    fn refute(&mut self, claim: &Formula) -> Result<Refutation, Failure> {
        let refutation = match self.proved.labelling.labels {
            // No automaton has the positions at which these differ from the claim.
            Labels::Stated(_) => {
                let samples = self.samples(self.question.family, TABLE_SIZES[TABLE_SIZES.len() - 1]);
                first_refutation(self.oracle, claim, &samples)?.ok_or(Failure::Wrong)?
            }
            labels => self.least_refutation(labels, claim)?,
        };
        // The refutation rests on the labels as a theorem does.
        let mut states = self.question.states.clone();
        match &self.proved.labelling.source {
            Source::Formulas(LabelFormulas::Grundy(value), _) => states.grundy = Some(value.clone()),
            Source::Formulas(LabelFormulas::Outcomes { lose, .. }, _) => states.lose = Some(lose.clone()),
            Source::Automaton(_) => {}
        }
        self.checked_theorem(states)?;
        Ok(refutation)
    }

    fn least_refutation(&mut self, labels: Labels, claim: &Formula) -> Result<Refutation, Failure> {
        let question = self.question;
        let example = least_misstated(&mut self.attempt.checker, self.oracle, question, labels, claim)?;
        let Some(position) = example.and_then(|example| self.oracle.member_at(question.family, &example)) else {
            return Err(Failure::Hopeless("the claim may first fail at numbers that are too large to show".into()));
        };
        let label: Label = self.proved.labelling.at(self.oracle, &position).ok_or(Failure::Wrong)?;
        // An error in the claim shows here, and so does a refutation that only the bounds made.
        if is_right(self.oracle, claim, &position, label)? {
            return Err(Failure::Wrong);
        }
        Ok(Refutation { position, label })
    }
}
