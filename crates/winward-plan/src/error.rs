//! Why a question, or one method's attempt at it, got no answer.

use winward_answer::plan::Obstacle;
use winward_automata::Stop;
use winward_core::{Budget, Halt, Limit};
use winward_lang::{Diagnostic, Instance, Report};
use winward_pack::FalseHint;
use winward_verify::{Argument, Checked, Game, Rejection};

/// Why a question got no answer.
#[derive(Clone, Debug, thiserror::Error)]
pub enum Error {
    /// The rules, a setting or a file is at fault.
    #[error(transparent)]
    Input(#[from] Report),
    /// A declared hint is false.
    #[error(transparent)]
    False(Report),
    /// A limit was reached before anything was known.
    #[error(transparent)]
    Limit(#[from] Limit),
}

impl Error {
    pub(crate) fn input(message: impl Into<String>) -> Self {
        Diagnostic::new(message).into()
    }

    /// Whether all that is wrong is that play can repeat in an impartial game.
    pub(crate) fn is_cycle(&self) -> bool {
        matches!(self, Self::Input(report) if report.is_cycle())
    }
}

impl From<Diagnostic> for Error {
    fn from(diagnostic: Diagnostic) -> Self {
        Self::Input(diagnostic.into())
    }
}

impl From<winward_lang::Error> for Error {
    fn from(error: winward_lang::Error) -> Self {
        Halt::from(error).into()
    }
}

impl From<winward_store::Error> for Error {
    fn from(error: winward_store::Error) -> Self {
        Self::input(error.to_string())
    }
}

impl From<Halt> for Error {
    fn from(halt: Halt) -> Self {
        match halt {
            Halt::Limit(limit) => Self::Limit(limit),
            Halt::Fault(ref fault) if let Some(report) = fault.downcast_ref::<Report>() => Self::Input(report.clone()),
            Halt::Fault(ref fault) if let Some(FalseHint(report)) = fault.downcast_ref() => Self::False(report.clone()),
            Halt::Fault(ref fault) if let Some(own) = fault.downcast_ref::<Self>() => own.clone(),
            other => Self::input(other.to_string()),
        }
    }
}

/// So that an error can pass through an engine and come back unchanged.
impl From<Error> for Halt {
    fn from(error: Error) -> Self {
        if let Error::Limit(limit) = error { Self::Limit(limit) } else { Self::fault(error) }
    }
}

/// Automata that cannot tell are one more limit on size.
impl From<Stop> for Error {
    fn from(stop: Stop) -> Self {
        match stop {
            Stop::Limit(limit) => limit.into(),
            Stop::Misread(fault) => Self::input(fault),
            Stop::TooLarge | Stop::Inexpressible(_) => Limit::Size.into(),
        }
    }
}

/// What automata found, or nothing if they could not tell.
pub(crate) fn unless_untold<T>(result: Result<T, Stop>) -> Result<Option<T>, Error> {
    match result {
        Err(Stop::TooLarge | Stop::Inexpressible(_)) => Ok(None),
        other => Ok(Some(other?)),
    }
}

/// Has the checker accept an argument that was found for the start of `game`. A rejection is a fault in Winward.
pub(crate) fn checked<A: Argument>(argument: A, game: &Instance, budget: &Budget) -> Result<Checked<A>, Error> {
    Ok(winward_verify::check(argument, &Game::new(game.clone()), budget).map_err(Rejection::as_own_fault)?)
}

/// Why one method gave no answer.
pub(crate) enum Failure {
    /// It does not apply, and others may.
    Declined(Obstacle),
    Error(Error),
}

/// One method's attempt at a question.
pub(crate) type Attempt<T> = Result<T, Failure>;

impl From<Obstacle> for Failure {
    fn from(obstacle: Obstacle) -> Self {
        Self::Declined(obstacle)
    }
}

impl<E: Into<Error>> From<E> for Failure {
    fn from(error: E) -> Self {
        Self::Error(error.into())
    }
}

/// Declines with `obstacle` unless `holds`.
pub(crate) fn require(holds: bool, obstacle: Obstacle) -> Result<(), Obstacle> {
    if holds { Ok(()) } else { Err(obstacle) }
}
