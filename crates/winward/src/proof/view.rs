//! What `prove` found, as data, JSON and text.

use std::fmt;
use std::panic::{RefUnwindSafe, UnwindSafe};
use std::sync::Arc;

use serde_json::json;
use winward_answer::proof::{self as typed, Argument, Pattern, Proved};
use winward_core::heap::Period;
use winward_core::{Label, Limit, Measure, Outcome};
use winward_lang::Value;
use winward_render::notation::spell;
use winward_render::proof as sentences;
use winward_verify::{Statement, Subject};

use crate::certificate::Certificate;
use crate::picture::Picture;

/// Whether a statement was decided.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Status {
    /// It holds.
    Proved,
    /// It does not.
    Refuted,
    /// Neither was shown.
    Unknown,
}

impl Status {
    /// Its name, in lower case.
    pub fn word(self) -> &'static str {
        ["proved", "refuted", "unknown"][self as usize]
    }
}

/// A pattern that fits a table and is not proved.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Conjecture {
    /// Where the mover loses, or the Grundy value.
    pub formula: Option<String>,
    /// The period and preperiod of the Grundy values.
    pub period: Option<(u64, u64)>,
    /// It holds wherever the free numbers, each counted from its least value, add up to at most this.
    pub checked_to: u64,
    /// If it is about lists of any length, the longest that it was checked on.
    pub longest: Option<u64>,
}

/// The first position at which a claim is wrong, by the sum of its numbers and then in dictionary order.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Counterexample {
    /// Each free value.
    pub values: Vec<(String, Value)>,
    /// The true outcome.
    pub outcome: Outcome,
    /// The true Grundy value, if the claim was about that.
    pub grundy: Option<u64>,
    /// What the claim says there.
    pub claimed: Option<Value>,
    /// A move that keeps the win or the draw.
    pub chosen: Option<String>,
}

/// The answer for all positions.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Proof {
    /// Whether it was proved.
    pub status: Status,
    /// Where the player to move loses, in the rules language.
    pub lose: Option<String>,
    /// Where the game is drawn.
    pub draw: Option<String>,
    /// The Grundy value.
    pub grundy: Option<String>,
    /// For one heap, the least period of the Grundy values and then the least preperiod.
    pub period: Option<(u64, u64)>,
    /// What the Grundy values grow by with each such period.
    pub saltus: Option<u64>,
    /// The winning move, as the lines of a strategy, if it was found and proved.
    pub reply: Option<Vec<String>>,
    /// For several numbers, the name, period and preperiod of each.
    pub periods: Vec<(String, u64, u64)>,
    /// The Grundy value for a list of any length, whose entries are independent games. The checker has accepted it, but
    /// the certificate does not hold it.
    pub any_length: Option<String>,
    /// The automaton as a table, where there is no formula and it is small.
    pub automaton: Option<String>,
    /// What refutes the claim.
    pub counterexample: Option<Counterexample>,
    /// The best guess, if nothing was proved.
    pub conjecture: Option<Conjecture>,
    /// What stood in the way of a proof.
    pub reason: Option<String>,
    /// Whether it was interrupted.
    pub limit: Option<Limit>,
    /// The proof.
    pub certificate: Option<Certificate>,
    measure: Measure,
    proved: Option<Arc<Proved>>,
}

// What was proved never changes, and refers to its game as a `Position` does.
impl UnwindSafe for Proof {}
impl RefUnwindSafe for Proof {}

/// One theorem for each value of some params.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Proofs {
    /// The params that vary. If none does, there is one row.
    pub names: Vec<String>,
    /// Their values, and the theorem for those.
    pub rows: Vec<(Vec<Value>, Proof)>,
    /// The form that all rows have, which is not proved for other values.
    pub conjecture: Option<String>,
}

fn value_json(value: &Value) -> serde_json::Value {
    winward_render::notation::value_json(&value.into())
}

fn pair(Period { period, preperiod }: Period) -> (u64, u64) {
    (period as u64, preperiod as u64)
}

impl Proof {
    pub(super) fn view(found: typed::Proof, measure: Measure, subject: Subject) -> Self {
        let blank = Self {
            status: Status::Unknown,
            lose: None,
            draw: None,
            grundy: None,
            period: None,
            saltus: None,
            reply: None,
            periods: Vec::new(),
            any_length: None,
            automaton: None,
            counterexample: None,
            conjecture: None,
            reason: None,
            limit: None,
            certificate: None,
            measure,
            proved: None,
        };
        match found {
            typed::Proof::Proved(proved) => blank.with_theorem(*proved, subject),
            typed::Proof::Refuted(typed::Counterexample { values, truth, claimed, best_move }) => {
                let grundy = if let Label::Grundy(value) = truth { Some(value) } else { None };
                let found = Counterexample {
                    values,
                    outcome: truth.outcome(),
                    grundy,
                    claimed,
                    chosen: best_move.as_ref().map(spell),
                };
                Self { status: Status::Refuted, counterexample: Some(found), ..blank }
            }
            typed::Proof::Unknown(setback, conjecture) => {
                let guess = |typed::Conjecture { pattern, checked_to }| match pattern {
                    Pattern::Formula(formula, longest) => Conjecture {
                        formula: Some(formula),
                        period: None,
                        checked_to,
                        longest: longest.map(|own| own as u64),
                    },
                    Pattern::Period(period) => {
                        Conjecture { formula: None, period: Some(pair(period)), checked_to, longest: None }
                    }
                };
                Self { reason: Some(sentences::setback(&setback)), conjecture: conjecture.map(guess), ..blank }
            }
        }
    }

    fn with_theorem(mut self, proved: Proved, subject: Subject) -> Self {
        let (states, certificate) = match &proved.argument {
            Argument::Theorem(theorem, periods, saltus) => {
                if self.measure == Measure::Grundy {
                    self.set_periods(&proved, periods);
                    self.saltus = self.period.map(|_| *saltus);
                }
                self.reply =
                    (!theorem.reply.is_empty()).then(|| theorem.reply.iter().map(ToString::to_string).collect());
                (theorem.states.clone(), Certificate::new(subject, theorem))
            }
            Argument::AnyLength(theorem) => (theorem.states.clone(), Certificate::new(subject, theorem)),
            Argument::EverySize(theorem) => (theorem.states.clone(), Certificate::new(subject, theorem)),
            Argument::Listing(listing) => (listing.states.clone(), Certificate::new(subject, listing)),
            Argument::Period(period) => {
                self.period = Some((period.period.into(), period.preperiod.into()));
                self.saltus = Some(0);
                // A game with Grundy values has no draws, whether or not its losses have a formula.
                let draw = (self.measure == Measure::Outcome).then(|| "false".to_owned());
                (
                    period.states.clone().unwrap_or(Statement { draw, ..Statement::default() }),
                    Certificate::new(subject, period),
                )
            }
        };
        let has_formula = states.lose.is_some() || states.grundy.is_some();
        Self {
            status: Status::Proved,
            lose: states.lose,
            draw: states.draw,
            grundy: states.grundy,
            any_length: proved.any_length.clone(),
            automaton: if has_formula { None } else { sentences::automaton_table(&proved) },
            certificate: Some(certificate),
            proved: Some(Arc::new(proved)),
            ..self
        }
    }

    /// `periods` has one for each coordinate along which the Grundy values repeat.
    fn set_periods(&mut self, proved: &Proved, periods: &[(usize, Period)]) {
        let is_a_heap = sentences::coordinate_name(proved, 0) == proved.game.rules().states[0].name;
        match periods {
            [(_, only)] if is_a_heap => self.period = Some(pair(*only)),
            _ => {
                let named = |&(index, each): &(usize, Period)| {
                    (sentences::coordinate_name(proved, index), pair(each).0, pair(each).1)
                };
                self.periods = periods.iter().map(named).collect();
            }
        }
    }

    /// The theorem's automaton, if it has one that is small enough to draw.
    pub fn picture(&self) -> Option<Picture> {
        sentences::automaton_picture(self.proved.as_ref()?).map(Picture)
    }

    /// The name of the JSON's field for a formula.
    fn formula_field(&self) -> &'static str {
        match self.measure {
            Measure::Outcome => "lose",
            Measure::Grundy => "grundy",
        }
    }

    /// The fields that `winward prove --json` prints.
    pub fn to_json(&self) -> serde_json::Value {
        let statement = self.certificate.as_ref().map(Certificate::statement);
        let mut json = json!({"status": self.status.word(), "statement": statement});
        match self.measure {
            Measure::Outcome => {
                json["lose"] = json!(self.lose);
                json["draw"] = json!(self.draw);
                json["reply"] = json!(self.reply);
            }
            Measure::Grundy => {
                let (period, preperiod) = self.period.unzip();
                let along =
                    |(name, period, preperiod): &_| json!({"name": name, "period": period, "preperiod": preperiod});
                json["grundy"] = json!(self.grundy);
                json["period"] = json!(period);
                json["preperiod"] = json!(preperiod);
                json["saltus"] = json!(self.saltus);
                json["periods"] = self.periods.iter().map(along).collect();
            }
        }
        if let Some(found) = &self.counterexample {
            json["counterexample"] =
                found.values.iter().map(|(name, value)| (name.clone(), value_json(value))).collect();
            json["truth"] = json!({"outcome": found.outcome.word(), "grundy": found.grundy, "move": found.chosen});
        }
        json["conjecture"] = json!(self.conjecture.as_ref().map(|Conjecture { formula, period, checked_to, longest }| {
            let (period, preperiod) = period.unzip();
            json!({self.formula_field(): formula, "period": period, "preperiod": preperiod, "checked_to": checked_to, "longest": longest})
        }));
        json["any_length"] = json!(self.any_length);
        json["reason"] = json!(self.reason);
        json
    }
}

impl fmt::Display for Proof {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut lines = Vec::from_iter(self.certificate.as_ref().map(Certificate::statement).map(sentences::proved));
        if let Some(Counterexample { values, outcome, grundy, claimed, chosen }) = &self.counterexample {
            lines.push(sentences::refuted(values, *outcome, grundy.zip(claimed.as_ref()), chosen.as_deref()));
        }
        lines.extend(self.reason.as_deref().map(sentences::unknown));
        match &self.conjecture {
            Some(Conjecture { formula: Some(formula), checked_to, longest, .. }) => {
                lines.push(sentences::conjectured_formula(formula, self.measure, *checked_to, *longest));
            }
            Some(Conjecture { period: Some((period, preperiod)), checked_to, .. }) => {
                lines.push(sentences::conjectured_period(*period, *preperiod, *checked_to));
            }
            _ => {}
        }
        lines.extend(
            self.periods.iter().map(|(name, period, preperiod)| sentences::period_along(name, *period, *preperiod)),
        );
        if let (Some((period, preperiod)), Some(saltus @ 1..)) = (self.period, self.saltus) {
            lines.push(sentences::saltus(period, preperiod, saltus));
        }
        if let Some(Argument::EverySize(theorem)) = self.proved.as_ref().map(|proved| &proved.argument) {
            lines.push(sentences::reasons(&theorem.reasons));
        }
        lines.extend(self.reply.as_deref().map(sentences::reply));
        lines.extend(self.automaton.as_deref().map(sentences::only_an_automaton));
        lines.extend(self.any_length.as_deref().map(sentences::any_length));
        f.write_str(&lines.join("\n"))
    }
}

impl Proofs {
    /// For one theorem its own fields; otherwise `rows`, each with `at`, and `conjecture`.
    pub fn to_json(&self) -> serde_json::Value {
        let first = &self.rows[0].1;
        if self.names.is_empty() {
            return first.to_json();
        }
        let row = |(at, proof): &(Vec<Value>, Proof)| {
            let mut json = proof.to_json();
            json["at"] = self.names.iter().cloned().zip(at.iter().map(value_json)).collect();
            json
        };
        let checked_to = self.rows.last().map(|(at, _)| value_json(&at[0]));
        let conjecture =
            self.conjecture.as_ref().map(|formula| json!({first.formula_field(): formula, "checked_to": checked_to}));
        json!({"rows": self.rows.iter().map(row).collect::<Vec<_>>(), "conjecture": conjecture})
    }
}

impl fmt::Display for Proofs {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let row = |(at, proof): &(Vec<Value>, Proof)| {
            let params: String = self.names.iter().zip(at).map(|(name, value)| format!("{name}={value}: ")).collect();
            format!("{params}{proof}")
        };
        let lines: Vec<String> =
            self.rows.iter().map(row).chain(self.conjecture.as_deref().map(sentences::common_form)).collect();
        f.write_str(&lines.join("\n"))
    }
}
