//! What every kind of argument has in common, and the one way to have it checked.

use serde::Serialize;
use serde::de::DeserializeOwned;
use winward_core::{Budget, Limit};

use crate::{Claim, Game};

/// One kind of reasoning, as a certificate stores it.
pub trait Argument: Serialize + DeserializeOwned {
    /// The certificate's `kind`.
    const KIND: &'static str;

    /// Whether it is about all positions, so that the start's numbers do not matter.
    const IS_A_THEOREM: bool = false;

    /// Whether it takes for granted that every position has the shape of the start.
    const NEEDS_ONE_SHAPE: bool = true;

    /// What the argument claims about `game`. It must not panic, however wrong the argument is.
    fn claim(&self, game: &Game) -> Claim;

    /// The pieces of the rules language that the claim quotes.
    fn quoted(&mut self) -> Vec<&mut String> {
        Vec::new()
    }

    /// Succeeds only if the claim is true of `game`.
    fn establish(&self, game: &Game, budget: &Budget) -> Result<(), Rejection>;
}

/// An argument that the checker has accepted. There is no other way to make one.
#[derive(Clone, Debug)]
pub struct Checked<A> {
    argument: A,
    claim: Claim,
}

impl<A> Checked<A> {
    /// What it establishes, with its whole scope.
    pub fn claim(&self) -> &Claim {
        &self.claim
    }
}

impl<A> std::ops::Deref for Checked<A> {
    type Target = A;

    fn deref(&self) -> &A {
        &self.argument
    }
}

/// `argument` without the comments in what its claim quotes, which could say anything.
pub(crate) fn without_comments<A: Argument>(mut argument: A) -> A {
    for text in argument.quoted() {
        *text = winward_lang::without_comments(text);
    }
    argument
}

/// Accepts `argument` only if its claim is true of `game`.
pub fn check<A: Argument>(argument: A, game: &Game, budget: &Budget) -> Result<Checked<A>, Rejection> {
    ensure(A::IS_A_THEOREM || !game.has_large_start, "only a theorem can have a start beyond 64 bits")?;
    ensure(!game.instance.rules().is_for_points(), "no kind of argument is about a game for points")?;
    let has_one_shape = !game.instance.rules().has_resizable_lists();
    ensure(has_one_shape || !A::NEEDS_ONE_SHAPE, "this kind of argument needs lists that keep their lengths")?;
    let argument = without_comments(argument);
    argument.establish(game, budget)?;
    Ok(Checked { claim: argument.claim(game), argument })
}

/// Why an argument or a certificate was not accepted.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Rejection {
    /// The text is not a certificate that this version can read.
    #[error("{0}")]
    Malformed(String),
    /// The argument is wrong, or has a step that cannot be checked.
    #[error("{0}")]
    Invalid(String),
    /// The check did not finish.
    #[error(transparent)]
    Limit(#[from] Limit),
}

impl Rejection {
    /// A wrong argument, with the reason.
    pub fn invalid(reason: impl ToString) -> Self {
        Self::Invalid(reason.to_string())
    }

    /// The error for an argument that Winward has found itself, and so should have been accepted.
    pub fn as_own_fault(self) -> winward_lang::Error {
        if let Self::Limit(limit) = self {
            return limit.into();
        }
        winward_lang::Diagnostic::new(format!("internal error: the checker rejects an argument that was found: {self}"))
            .with_help("this is a fault in Winward, so please report it with the rules")
            .into()
    }
}

impl From<winward_lang::Error> for Rejection {
    fn from(error: winward_lang::Error) -> Self {
        if let winward_lang::Error::Limit(limit) = error { Self::Limit(limit) } else { Self::invalid(error) }
    }
}

impl From<winward_automata::Stop> for Rejection {
    fn from(stop: winward_automata::Stop) -> Self {
        if let winward_automata::Stop::Limit(limit) = stop {
            Self::Limit(limit)
        } else {
            Self::Invalid(format!("it cannot be checked: {stop}"))
        }
    }
}

pub(crate) fn ensure(holds: bool, otherwise: &str) -> Result<(), Rejection> {
    if holds { Ok(()) } else { Err(Rejection::invalid(otherwise)) }
}

/// The premise, if it was established.
pub(crate) fn premise<T>(found: Option<T>, otherwise: &str) -> Result<T, Rejection> {
    found.ok_or_else(|| Rejection::invalid(otherwise))
}
