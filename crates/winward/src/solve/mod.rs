//! Who wins one position, by the cheapest sound way.

mod answer;
mod boards;
mod hex;
pub(crate) mod search;
pub(crate) mod ways;

pub use self::answer::{Answer, Basis, JudgedMove};
pub(crate) use self::answer::{limit_word, number_json, outcome_word};
use crate::saved::Access;
use crate::{Error, Options, Position, Setup};

/// What to find out besides the outcome.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Ask {
    pub(crate) moves: bool,
    pub(crate) remoteness: bool,
    pub(crate) all: bool,
    pub(crate) grundy: bool,
    /// Whether an argument that names no move will not do.
    pub(crate) needs_a_move: bool,
    pub(crate) certificate: bool,
}

impl Ask {
    /// The outcome alone, with one good move where the argument gives one.
    pub fn new() -> Self {
        Self::default()
    }

    /// Whether to judge every legal move.
    #[must_use]
    pub fn moves(self, moves: bool) -> Self {
        Self { moves: moves || self.all, ..self }
    }

    /// Whether to find the number of moves to the end.
    #[must_use]
    pub fn remoteness(self, remoteness: bool) -> Self {
        Self { remoteness: remoteness || self.all, ..self }
    }

    /// Whether to find the Grundy value. Where there is none, that is an error which says why.
    #[must_use]
    pub fn grundy(self, grundy: bool) -> Self {
        Self { grundy, ..self }
    }

    /// Whether to make the argument's certificate, where its basis has one.
    #[must_use]
    pub fn certificate(self, certificate: bool) -> Self {
        Self { certificate, ..self }
    }

    /// Whether to solve and count every reachable position. It brings the moves and the remoteness too.
    #[must_use]
    pub fn all(self, all: bool) -> Self {
        Self { all, moves: self.moves || all, remoteness: self.remoteness || all, ..self }
    }
}

impl Setup {
    /// Who wins. A limit is no error: it leaves fields of the answer empty.
    pub fn solve(&self, ask: &Ask, options: &Options) -> Result<Answer, Error> {
        match self.position(options) {
            Ok(position) => position.answer(ask, Access::Keep, options),
            Err(Error::Limit(limit)) => Ok(Answer::unknown(*ask, limit)),
            Err(error) => match self.solve_beyond_64_bits(ask, options) {
                Err(Error::Limit(limit)) => Ok(Answer::unknown(*ask, limit)),
                other => other?.ok_or(error),
            },
        }
    }
}

impl Position {
    /// Who wins. A limit is no error: it leaves fields of the answer empty.
    pub fn solve(&self, ask: &Ask, options: &Options) -> Result<Answer, Error> {
        self.answer(ask, Access::LookUp, options)
    }

    fn answer(&self, ask: &Ask, access: Access, options: &Options) -> Result<Answer, Error> {
        let answer = match ways::cheapest_answer(self, ask, access, options) {
            Err(Error::Limit(limit)) => Answer::unknown(*ask, limit),
            other => other?,
        };
        Ok(Answer { position: Some(self.clone()), ..answer })
    }
}
