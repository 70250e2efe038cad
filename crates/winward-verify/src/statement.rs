//! What a theorem says, in the rules language.

use serde::{Deserialize, Serialize};
use winward_core::Outcome;
use winward_lang::tree::Type;
use winward_lang::{Formula, Instance, Value};
use winward_structure::symbolic::Family;

use crate::{Game, Rejection, ensure};

/// About the most characters of a value that a statement spells out. The certificate's settings have it in full.
const LONGEST_VALUE: usize = 80;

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
    /// The statement as a sentence, with its scope if `game` is given. Where there is no formula, it refers to `source`.
    pub(crate) fn in_words(&self, source: &str, game: Option<&Game>) -> String {
        let mut scope = match &self.free {
            Some(names) => format!("For every valid start with any {}", names.join(", ")),
            None => "In every valid position".to_owned(),
        };
        if let Some(conditions) = game.and_then(|game| conditions_of_scope(game, self.free.as_deref())) {
            scope += &format!("{} where {conditions}", if self.free.is_some() { "," } else { "" });
        }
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

    pub(crate) fn quoted(&mut self) -> Vec<&mut String> {
        [&mut self.lose, &mut self.draw, &mut self.grundy].into_iter().flatten().collect()
    }

    /// The positions that it is about.
    pub(crate) fn family(&self, game: &Game) -> Result<Family, Rejection> {
        ensure(!game.follows_moves, "a theorem cannot follow moves")?;
        ensure(self.free.is_none() || !game.has_large_start, "other starts cannot follow from one beyond 64 bits")?;
        let instance = &game.instance;
        let (rules, Some(names)) = (instance.rules(), &self.free) else { return Ok(Family::whole(instance)) };
        ensure(
            names.iter().all(|name| rules.states.iter().any(|state| state.name == *name)),
            "only a start value can vary",
        )?;
        let free = rules.states.iter().map(|state| names.contains(&state.name)).collect();
        Ok(Family { free, set: game.set.clone(), movers: vec![instance.start().mover] })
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

/// All that a theorem holds fixed, if there is anything: the params, the lengths of lists, the kind of play and, where
/// only the start values in `free` vary, the others that were set and the player to move.
pub(crate) fn conditions_of_scope(game: &Game, free: Option<&[String]>) -> Option<String> {
    let instance = &game.instance;
    let rules = instance.rules();
    let equals = |name: &str, value: &Value| format!("`{name} = {}`", value.abridged(LONGEST_VALUE));
    let params = rules.constants.iter().zip(instance.constants()).filter(|(constant, _)| constant.is_param);
    let mut conditions: Vec<String> = params.map(|(param, value)| equals(&param.name, value)).collect();
    for ((state, value), &is_set) in rules.states.iter().zip(&instance.start().state).zip(&game.set) {
        if is_set && free.is_some_and(|free| !free.contains(&state.name)) {
            conditions.push(equals(&state.name, value));
        } else {
            conditions.extend(shape_in_words(value).map(|shape| format!("`{}` has {shape}", state.name)));
        }
    }
    if free.is_some() && !rules.is_impartial() {
        conditions.push(format!("{} is to move", rules.player_name(instance.start().mover)));
    }
    conditions.extend(instance.is_misere().then(|| "play is misère".to_owned()));
    let last = conditions.pop()?;
    Some(if conditions.is_empty() { last } else { format!("{} and {last}", conditions.join(", ")) })
}

/// The shape of a list, to follow "has".
fn shape_in_words(value: &Value) -> Option<String> {
    let list = value.as_list()?;
    let counted = |count: u64, one: &str, many: &str| format!("{count} {}", if count == 1 { one } else { many });
    let Some(Value::List(first_row)) = list.get(0) else { return Some(counted(list.len(), "entry", "entries")) };
    let is_like_it = |row: Value| {
        row.as_list().is_some_and(|row| row.len() == first_row.len() && row.iter().all(|cell| cell.as_list().is_none()))
    };
    Some(match list.iter().all(is_like_it) {
        true => format!("{} of {}", counted(list.len(), "row", "rows"), first_row.len()),
        false => format!("the shape of `{}`", value.refilled(&mut || 0).abridged(LONGEST_VALUE)),
    })
}
