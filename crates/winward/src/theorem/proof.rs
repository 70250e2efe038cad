//! What `prove` found, as data, JSON and text.

use std::fmt;

use serde_json::json;
use winward_core::heap::Period;
use winward_lang::Instance;
use winward_verify::Statement;
use winward_verify::theorem::Theorem;

use super::automaton::Listed;
use crate::table::value_json;
use crate::{Certificate, Limit, Outcome, Picture, Value};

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
    pub(super) is_grundy: bool,
    pub(super) machine: Option<Listed>,
}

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

/// What each coordinate is called.
pub(crate) fn coordinate_names(instance: &Instance) -> Vec<String> {
    let mut names = Vec::new();
    for ((state, value), domain) in instance.rules().states.iter().zip(&instance.start().state).zip(instance.domains())
    {
        for leaf in value.leaf_names(&state.name) {
            match domain.least() {
                Some(0) => names.push(leaf),
                Some(least) => names.push(format!("{leaf} - {least}")),
                None => names.extend([format!("max({leaf}, 0)"), format!("max(-{leaf}, 0)")]),
            }
        }
    }
    names.push("mover - 1".into());
    names
}

impl Proof {
    pub(super) fn unknown(is_grundy: bool, reason: String) -> Self {
        Self {
            status: Status::Unknown,
            lose: None,
            draw: None,
            grundy: None,
            period: None,
            periods: Vec::new(),
            any_length: None,
            automaton: None,
            counterexample: None,
            conjecture: None,
            reason: Some(reason),
            limit: None,
            certificate: None,
            is_grundy,
            machine: None,
        }
    }

    pub(super) fn proved(states: &Statement, certificate: Certificate) -> Self {
        let Statement { measure, lose, draw, grundy, .. } = states.clone();
        Self {
            status: Status::Proved,
            lose,
            draw,
            grundy,
            reason: None,
            certificate: Some(certificate),
            ..Self::unknown(measure == winward_core::Measure::Grundy, String::new())
        }
    }

    pub(super) fn of_theorem(
        instance: &Instance,
        theorem: &Theorem,
        periods: &[(usize, Period)],
        certificate: Certificate,
    ) -> Self {
        let mut proof = Self::proved(&theorem.states, certificate);
        let names = coordinate_names(instance);
        match periods {
            _ if !proof.is_grundy => {}
            [(_, only)] if names[0] == instance.rules().states[0].name => {
                proof.period = Some((only.period as u64, only.preperiod as u64))
            }
            _ => {
                proof.periods = periods
                    .iter()
                    .map(|(at, each)| (names[*at].clone(), each.period as u64, each.preperiod as u64))
                    .collect()
            }
        }
        proof.machine = Listed::new(instance, theorem);
        proof.automaton =
            proof.machine.as_ref().filter(|_| proof.lose.is_none() && proof.grundy.is_none()).map(Listed::text);
        proof
    }

    /// The theorem's automaton, if it has one that is small enough to draw.
    pub fn picture(&self) -> Option<Picture> {
        self.machine.as_ref()?.picture()
    }

    /// The fields that `winward prove --json` prints.
    pub fn to_json(&self) -> serde_json::Value {
        let mut json =
            json!({"status": self.status.word(), "statement": self.certificate.as_ref().map(Certificate::statement)});
        if self.is_grundy {
            let (period, preperiod) = self.period.unzip();
            let periods = self
                .periods
                .iter()
                .map(|(name, period, preperiod)| json!({"name": name, "period": period, "preperiod": preperiod}));
            (json["grundy"], json["period"], json["preperiod"], json["periods"]) =
                (json!(self.grundy), json!(period), json!(preperiod), periods.collect());
        } else {
            (json["lose"], json["draw"]) = (json!(self.lose), json!(self.draw));
        }
        if let Some(found) = &self.counterexample {
            json["counterexample"] =
                found.values.iter().map(|(name, value)| (name.clone(), value_json(value))).collect();
            json["truth"] = json!({"outcome": found.outcome.word(), "grundy": found.grundy, "move": found.chosen});
        }
        json["conjecture"] = json!(self.conjecture.as_ref().map(|found| {
            let (period, preperiod) = found.period.unzip();
            json!({if self.is_grundy { "grundy" } else { "lose" }: found.formula, "period": period, "preperiod": preperiod, "checked_to": found.checked_to})
        }));
        (json["any_length"], json["reason"]) = (json!(self.any_length), json!(self.reason));
        json
    }
}

impl fmt::Display for Proof {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(certificate) = &self.certificate {
            write!(f, "Proved. {}", certificate.statement())?;
        }
        if let Some(Counterexample { values, outcome, grundy, claimed, chosen }) = &self.counterexample {
            write!(
                f,
                "Refuted. At {}, ",
                values.iter().map(|(name, value)| format!("{name} = {value}")).collect::<Vec<_>>().join(", ")
            )?;
            match grundy.zip(claimed.as_ref()) {
                Some((value, claimed)) => write!(f, "the Grundy value is {value}, not {claimed}."),
                None if *outcome == Outcome::Lose => {
                    write!(f, "the player to move loses, though the claim does not hold there.")
                }
                None => write!(
                    f,
                    "the player to move {outcome}s{}.",
                    chosen.as_ref().map_or(String::new(), |chosen| format!(", by {chosen}"))
                ),
            }?;
        }
        self.reason.iter().try_for_each(|reason| write!(f, "Unknown: {reason}."))?;
        if let Some(Conjecture { formula, period, checked_to }) = &self.conjecture {
            let subject = if self.is_grundy { "the Grundy value is" } else { "the player to move loses exactly when" };
            let periodic =
                period.map(|(period, from)| format!("the Grundy values have period {period} from {from} on"));
            let guess =
                formula.as_ref().map(|formula| format!("{subject} `{formula}`")).or(periodic).unwrap_or_default();
            let extent = if formula.is_some() { "where the numbers add up to at most" } else { "up to" };
            write!(f, "\nConjecture, not proved: {guess}. It was checked {extent} {checked_to}.")?;
        }
        for (name, period, preperiod) in &self.periods {
            write!(f, "\nAlong {name} the values have period {period}, from {preperiod} on.")?;
        }
        self.automaton
            .iter()
            .try_for_each(|automaton| write!(f, "\nNo formula was found, only that automaton. {automaton}"))?;
        self.any_length.iter().try_for_each(|value| write!(f, "\nThe entries are independent games, so for any number of them the Grundy value is `{value}`, and the player to move loses exactly when it is 0."))
    }
}

impl Proofs {
    /// For one theorem its own fields; otherwise `rows`, each with `at`, and `conjecture`.
    pub fn to_json(&self) -> serde_json::Value {
        let row = |(at, proof): &(Vec<Value>, Proof)| {
            let mut json = proof.to_json();
            json["at"] = self.names.iter().cloned().zip(at.iter().map(value_json)).collect();
            json
        };
        let field = if self.rows[0].1.is_grundy { "grundy" } else { "lose" };
        let conjecture = self
            .conjecture
            .as_ref()
            .map(|formula| json!({field: formula, "checked_to": self.rows.last().map(|(at, _)| value_json(&at[0]))}));
        if self.names.is_empty() {
            self.rows[0].1.to_json()
        } else {
            json!({"rows": self.rows.iter().map(row).collect::<Vec<_>>(), "conjecture": conjecture})
        }
    }
}

impl fmt::Display for Proofs {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let row = |(at, proof): &(Vec<Value>, Proof)| {
            self.names.iter().zip(at).map(|(name, value)| format!("{name}={value}: ")).collect::<String>()
                + &proof.to_string()
        };
        f.write_str(&self.rows.iter().map(row).collect::<Vec<_>>().join("\n"))?;
        self.conjecture
            .iter()
            .try_for_each(|formula| write!(f, "\nConjecture, proved only for the values above: `{formula}`."))
    }
}
