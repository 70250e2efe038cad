//! Version 1 of the format. It differs from version 2 in two things: it stores a sentence in place of the claim, and an
//! argument's `states` have the flag `is_grundy` in place of `measure`.

mod wording;

use serde::de::value::MapDeserializer;
use serde::de::{DeserializeOwned, Error};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use winward_core::Measure;

use self::wording::{Form, sentence};
use crate::claim::{Source, Values};
use crate::{Claim, Rejection, Subject};

pub(super) const VERSION: u32 = 1;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct File {
    format: String,
    version: u32,
    pub(super) statement: String,
    pub(super) game: Subject,
    pub(super) kind: String,
    argument: Value,
}

impl File {
    /// The argument, read as if it were of version 2.
    pub(super) fn argument<A: DeserializeOwned>(&self) -> serde_json::Result<A> {
        let Value::Object(fields) = &self.argument else { return Err(Error::custom("expected an object")) };
        let states = fields.get("states").map(with_measure).transpose()?;
        // The other fields are borrowed, since an automaton or a listing can be large.
        let fields = fields.iter().map(|(name, field)| match &states {
            Some(states) if name == "states" => (name.as_str(), states),
            _ => (name.as_str(), field),
        });
        A::deserialize(MapDeserializer::new(fields))
    }

    /// Succeeds if the stored sentence says `established`. A sentence without its scope quotes the argument's formulas
    /// and moves with their comments, as they are in `as_written`.
    pub(super) fn states(&self, established: &Claim, as_written: &Claim) -> Result<(), Rejection> {
        if !is_worded(established) {
            return Err(Rejection::invalid("version 1 has no words for what the argument shows"));
        }
        let scoped = sentence(established, Form::Scoped);
        if self.statement == scoped || self.statement == sentence(as_written, Form::Bare) {
            Ok(())
        } else {
            Err(Rejection::Invalid(format!("the argument shows another statement: {scoped}")))
        }
    }
}

/// Whether a sentence of version 1 says all of `claim`.
fn is_worded(claim: &Claim) -> bool {
    let (Claim::Values(values) | Claim::Period { besides: Some(values), .. }) = claim else { return true };
    let Values { scope, reply, source, .. } = values;
    scope.condition.is_none() && reply.is_empty() && *source != Source::Formula
}

/// `states` with `measure` in place of `is_grundy`.
fn with_measure(states: &Value) -> serde_json::Result<Value> {
    let mut fields = match states {
        Value::Null => return Ok(Value::Null),
        Value::Object(fields) => fields.clone(),
        _ => return Err(Error::custom("expected an object for `states`")),
    };
    if let Some(later) = ["measure", "pinned", "where"].into_iter().find(|&name| fields.contains_key(name)) {
        return Err(Error::custom(format!("unknown field `{later}`")));
    }
    let flag = fields.remove("is_grundy").ok_or_else(|| Error::missing_field("is_grundy"))?;
    let measure = if bool::deserialize(flag)? { Measure::Grundy } else { Measure::Outcome };
    fields.insert("measure".to_owned(), serde_json::to_value(measure)?);
    Ok(Value::Object(fields))
}
