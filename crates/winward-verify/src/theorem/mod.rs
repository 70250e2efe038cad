//! A theorem about all positions, over unbounded numbers.
//!
//! Where all play ends, just one labelling of the positions obeys the rule that ties each position's label to those of
//! its successors, and it is the true one. So it is enough to check that rule, and a ranking that every move lowers.
//! Where play can go on for ever, the ranking need fall only on the way to a result that endless play would not give.
//!
//! `checker` writes the rules as formulas, and `labels` the labels. `conditions` and `ranking` decide those two things,
//! `stated` compares the labels with the theorem's formulas, `reply` checks the winning move, and `audit` holds the
//! formulas against the interpreter.

mod audit;
mod checker;
mod conditions;
mod labels;
mod ranking;
mod reply;
mod stated;

use serde::{Deserialize, Serialize};
use winward_automata::logic::Precision;
use winward_automata::{Automaton, Numeration, Stored};
use winward_core::{Budget, Measure};
use winward_structure::symbolic::{Family, sizes_follow_numbers};

pub use self::checker::{Checker, Example, Side};
pub use self::labels::{LabelFormulas, Labels, ParsedLabels};
pub use self::ranking::Ranking;
pub use self::reply::ReplyRule;
use crate::claim::{Source, Values};
use crate::{Argument, Claim, Game, Lengths, Rejection, Statement, Universe, ensure, premise};

/// The most steps of one operation on automata, so that a check whose automata blow up ends in a refusal.
pub const STEPS: usize = 1 << 24;

/// The labels of all positions, with the proof that they are right.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Theorem {
    /// What is stated in the rules language.
    pub states: Statement,
    /// How the automata read numbers.
    pub numeration: Numeration,
    /// How closely tests such as `is_prime` are bounded.
    pub precision: Precision,
    /// See [`Ranking::sums`].
    pub ranking: Vec<Vec<i32>>,
    /// See [`Ranking::allows_cycles`].
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub cycles: bool,
    /// The label of each position: its Grundy value, or 0, 1 and 2 for a loss, a draw and a win.
    pub automaton: Option<Stored>,
    /// The same where there is no automaton. Without these too, the statement's Grundy formula is the label.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub labels: Option<LabelFormulas>,
    /// A strategy that wins from each position that is won, if one is stated.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub reply: Vec<ReplyRule>,
}

impl Argument for Theorem {
    const KIND: &'static str = "theorem";
    const IS_A_THEOREM: bool = true;

    fn claim(&self, game: &Game) -> Claim {
        let reply = self.reply.iter().map(ReplyRule::to_string).collect();
        Claim::Values(Values { reply, ..self.states.claim(Source::Automaton, Lengths::Fixed, game) })
    }

    fn quoted(&mut self) -> Vec<&mut String> {
        self.states.quoted().into_iter().chain(self.reply.iter_mut().flat_map(ReplyRule::quoted)).collect()
    }

    fn establish(&self, game: &Game, budget: &Budget) -> Result<(), Rejection> {
        let Universe { instance, family } = &self.states.universe(game, Lengths::Fixed, budget)?;
        let measure = self.states.measure;
        ensure(self.numeration.is_supported(), "the numeration is not supported")?;
        ensure(self.precision.modulus > 0, "the modulus must be positive")?;
        let mut checker = Checker::new(instance, self.numeration, self.precision, STEPS, budget)?;
        checker.has_one_shape(family)?;
        if !self.states.params(game.instance.rules())?.is_empty() {
            ensure(!sizes_follow_numbers(instance, budget)?, "the length of a list may depend on a param that varies")?;
        }
        let formulas = self.states.formulas(instance, budget)?;
        let has_formula = self.states.lose.is_some() || self.states.grundy.is_some();
        ensure(self.automaton.is_some() || has_formula, "the theorem has neither an automaton nor a formula")?;
        let (labels, label_formulas) = self.labels(&mut checker)?;
        let ranking = Ranking { sums: self.ranking.clone(), allows_cycles: self.cycles };

        let faulty = checker.faulty(measure)?;
        ensure(faulty.is_none(), "the rules may have an error, or no Grundy values, at some position")?;
        let unranked = checker.unranked(&ranking, labels, measure)?;
        ensure(unranked.is_none(), "some move may not lower the ranking")?;
        let mislabelled = checker.mislabelled(labels, measure)?;
        ensure(mislabelled.is_none(), "some label does not follow from those of the successors")?;
        for (outcome, formula) in &formulas {
            let misstated = checker.misstated(labels, family, *outcome, formula)?;
            ensure(misstated.is_none(), "a formula differs from the labels")?;
        }

        // All of the above is about the rules as formulas.
        let mut of_all_positions = label_formulas.map_or_else(Vec::new, ParsedLabels::into_vec);
        if !self.reply.is_empty() {
            ensure(measure == Measure::Outcome && !self.cycles, "a reply needs outcomes, and all play to end")?;
            let reply = checker.read_reply(&self.reply)?;
            let misplayed = checker.misplayed(&reply, labels)?;
            ensure(misplayed.is_none(), "the reply may not win from some position that is won")?;
            of_all_positions.extend(reply.into_formulas());
        }
        let formulas: Vec<_> = formulas.into_iter().map(|(_, formula)| formula).collect();
        checker.audit_formulas(&Family::whole(instance), &of_all_positions)?;
        checker.audit(family, &formulas)?;
        Ok(())
    }
}

impl Theorem {
    /// The labels, with the formulas that give them unless the automaton does.
    pub fn labels(&self, checker: &mut Checker<'_>) -> Result<(Labels, Option<ParsedLabels>), Rejection> {
        if let Some(stored) = &self.automaton {
            ensure(self.labels.is_none(), "the positions have two sets of labels")?;
            let automaton = Automaton::load(stored, self.numeration, checker.coordinates.bounds.len())
                .map_err(|fault| Rejection::Invalid(format!("the automaton is malformed: {fault}")))?;
            return Ok((checker.labels(automaton), None));
        }
        let formulas = self.labels.clone().or_else(|| self.states.grundy.clone().map(LabelFormulas::Grundy));
        let formulas = premise(formulas, "the positions have no labels")?;
        ensure(formulas.measure() == self.states.measure, "the labels are about something else than the statement")?;
        let parsed = formulas.parsed(checker.instance, &checker.budget)?;
        Ok((checker.labels_by_formulas(&parsed)?, Some(parsed)))
    }
}
