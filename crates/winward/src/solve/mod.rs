//! Who wins one position, by the cheapest sound way.

mod answer;
pub(crate) mod search;

pub use self::answer::{Answer, Basis, JudgedMove};
pub(crate) use self::answer::{counts_json, limit_word, outcome_word};
use crate::{Error, Options, Position, Setup};

/// What to find out besides the outcome.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Ask {
    pub(crate) moves: bool,
    pub(crate) remoteness: bool,
    pub(crate) all: bool,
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
            Ok(position) => position.solve(ask, options),
            Err(Error::Limit(limit)) => Ok(Answer::unknown(*ask, limit)),
            Err(error) => Err(error),
        }
    }
}

impl Position {
    /// Who wins. A limit is no error: it leaves fields of the answer empty.
    pub fn solve(&self, ask: &Ask, options: &Options) -> Result<Answer, Error> {
        let answer = match self.cheapest_answer(ask, options) {
            Err(Error::Limit(limit)) => Answer::unknown(*ask, limit),
            other => other?,
        };
        Ok(Answer { position: Some(self.clone()), ..answer })
    }

    /// Tries each way of answering, from the cheapest.
    fn cheapest_answer(&self, ask: &Ask, options: &Options) -> Result<Answer, Error> {
        let instance = self.single().ok_or_else(|| Error::input("sums cannot be solved by search"))?;
        search::solve(instance, ask, options)
    }
}
