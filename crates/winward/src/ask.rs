//! What to find out.

use winward_answer::{Depth, MovesWanted, Theory, Wanted};

/// What to find out besides the outcome.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Ask {
    pub(crate) moves: bool,
    pub(crate) remoteness: bool,
    pub(crate) all: bool,
    pub(crate) grundy: bool,
    pub(crate) certificate: bool,
    pub(crate) theory: Option<Theory>,
    one_move: bool,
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

    /// Whether the text of a table along one range shows a good move for each start, where the argument gives one. That
    /// can be far cheaper than judging every move.
    #[must_use]
    pub fn one_move(self, one_move: bool) -> Self {
        Self { one_move, ..self }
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

    /// Whether to find Conway's value, or in misère play the genus. Where there is none, that is an error which says why.
    #[must_use]
    pub fn value(self, value: bool) -> Self {
        self.by(Theory::Conway, value)
    }

    /// Whether to find, instead of that, Smith's Grundy value, which an impartial game has even if play can repeat.
    #[must_use]
    pub fn smith(self, smith: bool) -> Self {
        self.by(Theory::Smith, smith)
    }

    fn by(self, theory: Theory, is_wanted: bool) -> Self {
        Self { theory: if is_wanted { Some(theory) } else { self.theory.filter(|&other| other != theory) }, ..self }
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

    /// What is wanted of one position.
    pub(crate) fn of_a_position(self) -> Wanted {
        let wanted = self.of_each_row();
        let depth = if self.all { Depth::Census } else { wanted.depth };
        Wanted { moves: wanted.moves.max(MovesWanted::OneIfNamed), depth, argument: self.certificate, ..wanted }
    }

    /// What is wanted of each start of a table.
    pub(crate) fn of_each_row(self) -> Wanted {
        let moves = match (self.moves, self.one_move) {
            (true, _) => MovesWanted::Each,
            (false, true) => MovesWanted::OneIfNamed,
            (false, false) => MovesWanted::Nothing,
        };
        let depth = if self.remoteness { Depth::Remoteness } else { Depth::Outcome };
        Wanted { moves, depth, grundy: self.grundy, theory: self.theory, argument: false }
    }
}
