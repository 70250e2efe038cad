//! What a theorem says, in the rules language.

use serde::{Deserialize, Serialize};
use winward_core::Outcome;
use winward_lang::tree::Type;
use winward_lang::{Formula, Instance};
use winward_structure::symbolic::Family;

use crate::{Rejection, Subject, ensure};

/// Formulas for the outcomes, or for the Grundy values, of a family of positions.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Statement {
    /// Whether it is about Grundy values.
    pub is_grundy: bool,
    /// The start values that vary, from which the others follow. Without them, it is about every valid position.
    pub free: Option<Vec<String>>,
    /// Where the player to move loses.
    pub lose: Option<String>,
    /// Where the game is drawn.
    pub draw: Option<String>,
    /// The Grundy value.
    pub grundy: Option<String>,
}

impl Statement {
    /// The statement as sentences. Where there is no formula, it refers to `source`.
    pub fn in_words(&self, source: &str) -> String {
        let scope = match &self.free {
            Some(names) => format!("For every valid start with any {}", names.join(", ")),
            None => "In every valid position".to_owned(),
        };
        let mut parts =
            Vec::from_iter(self.lose.as_ref().map(|lose| format!("the player to move loses exactly when `{lose}`")));
        parts.extend(self.draw.as_ref().map(|draw| {
            if draw == "false" { "there is no draw".to_owned() } else { format!("it is a draw exactly when `{draw}`") }
        }));
        parts.extend(self.grundy.as_ref().map(|grundy| format!("the Grundy value is `{grundy}`")));
        if self.lose.is_none() && self.grundy.is_none() {
            parts.insert(
                0,
                format!("the {} is given by {source}", if self.is_grundy { "Grundy value" } else { "outcome" }),
            );
        }
        format!("{scope}, {}.", parts.join(", and "))
    }

    /// The positions that it is about.
    pub fn family(&self, subject: &Subject, instance: &Instance) -> Result<Family, Rejection> {
        ensure(subject.after.is_empty(), "a theorem cannot follow moves")?;
        let (rules, Some(names)) = (instance.rules(), &self.free) else { return Ok(Family::whole(instance)) };
        ensure(
            names.iter().all(|name| rules.states.iter().any(|state| state.name == *name)),
            "only a start value can vary",
        )?;
        let free = rules.states.iter().map(|state| names.contains(&state.name)).collect();
        Ok(Family { free, set: subject.sets(rules), movers: vec![instance.start().mover] })
    }

    /// Each formula, with the outcome that it is about; none for Grundy values.
    pub fn formulas(&self, instance: &Instance) -> Result<Vec<(Option<Outcome>, Formula)>, Rejection> {
        let stated = [(Some(Outcome::Lose), &self.lose), (Some(Outcome::Draw), &self.draw), (None, &self.grundy)];
        let parse = |(outcome, text): (Option<Outcome>, &String)| {
            ensure(outcome.is_none() == self.is_grundy, "a formula is about something else than the labels")?;
            let formula = instance
                .rules()
                .formula("the formula", text, if self.is_grundy { Type::NUMBER } else { Type::BOOLEAN })
                .map_err(Rejection::invalid)?;
            ensure(
                !instance.rules().is_impartial() || !instance.rules().reads(&formula.expr).turn,
                "in an impartial game a formula cannot read whose turn it is",
            )?;
            Ok((outcome, formula))
        };
        stated.into_iter().filter_map(|(outcome, text)| Some((outcome, text.as_ref()?))).map(parse).collect()
    }
}
