//! A question about some positions, as the methods see it.

use winward_answer::plan::{Obstacle, Want};
use winward_answer::{Answer, Depth, MovesWanted, Part, Position, Wanted};
use winward_core::Budget;
use winward_lang::Instance;

use crate::Error;
use crate::error::require;

/// The same question about each of some positions, of which there is at least one. All are positions of one game, or
/// sums of the same games, in the same kind of play.
#[derive(Clone, Copy)]
pub(crate) struct Question<'a> {
    pub(crate) positions: &'a [&'a Position],
    pub(crate) wanted: Wanted,
}

/// Some positions of one game, whose values are wanted. There is at least one.
pub(crate) struct Summands<'game, 'parts> {
    /// In a question it starts at the last part, which in a table has the largest numbers.
    pub(crate) game: &'game Instance,
    pub(crate) parts: Vec<&'parts Part>,
    /// How much will then be asked about their moves.
    pub(crate) moves: MovesWanted,
}

impl<'a> Question<'a> {
    /// How many numbers the largest part holds.
    pub(crate) fn size(&self) -> u64 {
        self.positions[0].parts().iter().map(Part::size).max().unwrap_or(0)
    }

    pub(crate) fn is_misere(&self) -> bool {
        self.positions[0].is_misere()
    }

    pub(crate) fn is_impartial(&self) -> bool {
        self.positions[0].is_impartial()
    }

    /// The same positions, with something else wanted of them.
    pub(crate) fn wanting(&self, wanted: Wanted) -> Self {
        Self { wanted, ..*self }
    }

    /// What `answer` makes of each position. From the first that meets a limit, they are unknown.
    pub(crate) fn answer_each(
        &self,
        budget: &Budget,
        mut answer: impl FnMut(&Position) -> Result<Answer, Error>,
    ) -> Result<Vec<Answer>, Error> {
        let mut answers = Vec::with_capacity(self.positions.len());
        for (position, step) in self.positions.iter().zip(0..) {
            match budget.check_at(step).map_err(Error::from).and_then(|()| answer(position)) {
                Err(Error::Limit(limit)) => {
                    answers.resize(self.positions.len(), Answer::unknown(limit));
                    break;
                }
                answer => answers.push(answer?),
            }
        }
        Ok(answers)
    }

    pub(crate) fn is_for_points(&self) -> bool {
        self.positions[0].rules().is_for_points()
    }

    /// Whether some position is a sum, or can split into one.
    pub(crate) fn has_sums(&self) -> bool {
        self.positions.iter().any(|position| position.single().is_none())
    }

    /// Declines unless all that is wanted follows from who wins each position.
    pub(crate) fn needs_only_outcomes(&self) -> Result<(), Obstacle> {
        require(self.wanted.depth == Depth::Outcome, Obstacle::CannotGive(Want::Remoteness))
    }

    /// The one part of each position. Sums in normal play are asked for their Grundy values instead.
    pub(crate) fn singles(&self) -> Result<Summands<'a, 'a>, Obstacle> {
        let parts: Option<Vec<&Part>> = self.positions.iter().map(|position| position.single()).collect();
        let parts = parts.ok_or(Obstacle::CannotGive(Want::MisereSum))?;
        Ok(Summands { game: parts[parts.len() - 1].game(), parts, moves: self.wanted.moves })
    }

    /// The parts of all positions, game by game.
    pub(crate) fn by_game(&self) -> Vec<Summands<'a, 'a>> {
        let mut games: Vec<Summands<'a, 'a>> = Vec::new();
        for part in self.positions.iter().flat_map(|position| position.parts()) {
            match games.iter_mut().find(|summands| summands.game.is_same_game(part.game())) {
                Some(summands) => {
                    summands.game = part.game();
                    summands.parts.push(part);
                }
                None => games.push(Summands { game: part.game(), parts: vec![part], moves: self.wanted.moves }),
            }
        }
        games
    }
}

impl<'parts> Summands<'_, 'parts> {
    /// The position of each part, unless some number does not fit in 64 bits.
    pub(crate) fn starts(&self) -> Result<Vec<&'parts winward_lang::Position>, Obstacle> {
        self.parts.iter().map(|part| part.plain().map(Instance::start).ok_or(Obstacle::WideNumbers)).collect()
    }
}
