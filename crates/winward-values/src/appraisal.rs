//! All that is told of one value.

use std::cmp::Ordering;

use winward_core::{Limit, Outcome, Player};

use crate::{Calculator, Dyadic, Form, Thermograph, Value, Written};

/// Who wins a game in normal play.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Class {
    /// Left, whoever starts.
    Left,
    /// Right, whoever starts.
    Right,
    /// Whoever starts.
    Next,
    /// Whoever does not.
    Previous,
}

impl Class {
    /// That of a game which stands so to zero.
    pub fn of(sign: Option<Ordering>) -> Self {
        match sign {
            Some(Ordering::Greater) => Self::Left,
            Some(Ordering::Less) => Self::Right,
            Some(Ordering::Equal) => Self::Previous,
            None => Self::Next,
        }
    }

    /// The outcome if `mover` starts.
    pub fn outcome(self, mover: Player) -> Outcome {
        match (self, mover) {
            (Self::Next, _) | (Self::Left, Player::First) | (Self::Right, Player::Second) => Outcome::Win,
            _ => Outcome::Lose,
        }
    }

    /// `L`, `R`, `N` or `P`.
    pub fn letter(self) -> &'static str {
        ["L", "R", "N", "P"][self as usize]
    }
}

/// A value, with what follows from it.
#[derive(Clone, Debug)]
pub struct Appraisal {
    /// The value.
    pub value: Value,
    /// How it is written.
    pub written: Written,
    /// Who wins.
    pub class: Class,
    /// With Left to move, and with Right.
    pub stops: [Dyadic; 2],
    /// It has the mean and the temperature.
    pub thermograph: Thermograph,
    /// If it is all small.
    pub atomic_weight: Option<Written>,
    /// A hash that equal values share.
    pub fingerprint: u64,
}

impl Calculator<'_> {
    /// All that is told of `form`.
    pub fn appraise(&mut self, form: Form) -> Result<Appraisal, Limit> {
        Ok(Appraisal {
            value: self.export(form)?,
            written: self.write(form)?,
            class: Class::of(self.compare(form, Form::ZERO)?),
            stops: self.stops(form),
            thermograph: self.thermograph(form)?,
            atomic_weight: self.atomic_weight(form)?.map(|weight| self.write(weight)).transpose()?,
            fingerprint: self.fingerprint(form),
        })
    }
}
