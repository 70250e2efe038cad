//! Reads the answer for a position, moves and all, off anything that knows what positions are worth.

use std::ops::ControlFlow;

use winward_answer::{Answer, Depth, Evidence, JudgedMove, MoveList, MovesWanted, Part, Position, Wanted, Worth};
use winward_core::{Budget, Lease, Limit, Outcome};

use crate::Error;
use crate::question::Question;

/// About what a judged move takes, with its spelling and its JSON.
const BYTES_FOR_A_MOVE: usize = 512;

/// Something that knows the worth of some positions of one game.
pub(crate) struct Reader<'a> {
    /// Nothing for a position that it does not know.
    pub(crate) worth_of: &'a mut dyn FnMut(&Part) -> Result<Option<Worth>, Error>,
    /// What may have left a position unknown.
    pub(crate) limit: Option<Limit>,
    pub(crate) evidence: Evidence,
    pub(crate) budget: &'a Budget,
}

impl Reader<'_> {
    /// The answer for each position of `question`, which has no sums.
    pub(crate) fn answers(&mut self, question: &Question<'_>) -> Result<Vec<Answer>, Error> {
        question.positions.iter().map(|position| self.answer(position, question.wanted)).collect()
    }

    /// The answer for `position`, which must be no sum.
    pub(crate) fn answer(&mut self, position: &Position, wanted: Wanted) -> Result<Answer, Error> {
        let worth = (self.worth_of)(&position.parts()[0])?;
        let mut answer = Answer { worth, evidence: Some(self.evidence.clone()), ..Answer::default() };
        let limit = match self.judge_moves(position, wanted.moves, &mut answer) {
            Ok(()) => self.limit,
            Err(Error::Limit(late)) => self.limit.or(Some(late)),
            Err(fault) => return Err(fault),
        };

        // A draw has no remoteness, and nor has a win by endless play. Only a limit can hide one.
        let lacks_remoteness = answer.worth.as_ref().is_some_and(|worth| {
            wanted.depth > Depth::Outcome
                && limit.is_some()
                && worth.remoteness.is_none()
                && worth.outcome != Outcome::Draw
        });
        let lacks_moves = wanted.moves == MovesWanted::Each && answer.best_moves().is_none();
        if answer.worth.is_none() || lacks_moves || lacks_remoteness {
            answer.limit = limit.or(Some(Limit::Horizon));
        }
        if wanted.depth == Depth::Outcome {
            answer.worth.iter_mut().for_each(|worth| worth.remoteness = None);
            answer.moves.iter_mut().flat_map(|list| &mut list.moves).for_each(|judged| judged.remoteness = None);
        }
        Ok(answer)
    }

    /// Finds the first move that keeps the outcome, or judges them all. Where the remoteness is known, the best move is
    /// one that wins as fast as can be.
    fn judge_moves(&mut self, position: &Position, wanted: MovesWanted, answer: &mut Answer) -> Result<(), Error> {
        let to_keep = answer.worth.clone().filter(|worth| worth.outcome != Outcome::Lose);
        let wants_each = wanted == MovesWanted::Each;
        if wanted == MovesWanted::Nothing || !wants_each && to_keep.is_none() {
            return Ok(());
        }
        let mut list = MoveLister::new(self.budget)?;
        position.parts()[0].each_move(self.budget, |chosen, left| {
            let next = (self.worth_of)(&left.parts[0])?;
            let judged = JudgedMove {
                made: position.move_in(0, chosen),
                outcome: next.as_ref().map(|next| left.for_mover(next.outcome)),
                remoteness: next.and_then(|next| next.remoteness).map(|moves| moves + 1),
                margin: None,
            };
            let is_best = to_keep.as_ref().is_some_and(|own| {
                judged.outcome == Some(own.outcome) && (own.remoteness.is_none() || judged.remoteness == own.remoteness)
            });
            if is_best && answer.best_move.is_none() {
                answer.best_move = Some(judged.made.clone());
            }
            if wants_each {
                list.push(judged)?;
            }
            Ok::<_, Error>(if is_best && !wants_each { ControlFlow::Break(()) } else { ControlFlow::Continue(()) })
        })?;
        answer.moves = wants_each.then(|| list.finish(true, self.budget)).transpose()?;
        Ok(())
    }
}

/// `answer`, which has the worth of a sum, with what is wanted of the moves. `worth_of` knows each position that those leave. A
/// move that the answer already names stays, unless each is wanted.
pub(crate) fn with_moves_of_a_sum(
    position: &Position,
    wanted: MovesWanted,
    mut answer: Answer,
    budget: &Budget,
    mut worth_of: impl FnMut(&Position) -> Result<Worth, Error>,
) -> Result<Answer, Error> {
    let own = answer.known_worth()?.clone();
    let wants_each = wanted == MovesWanted::Each;
    if wanted == MovesWanted::Nothing || !wants_each && (own.outcome == Outcome::Lose || answer.best_move.is_some()) {
        return Ok(answer);
    }
    let mut list = MoveLister::new(budget)?;
    let judged = position.each_move(budget, |made, next| {
        let next = worth_of(&next)?;
        let judged = JudgedMove {
            remoteness: next.remoteness.map(|moves| moves + 1),
            ..JudgedMove::new(made, next.outcome.flipped())
        };
        let is_best = own.is_kept_by(&judged) && judged.remoteness == own.remoteness;
        if is_best && answer.best_move.is_none() {
            answer.best_move = Some(judged.made.clone());
        }
        if wants_each {
            list.push(judged)?;
        }
        Ok::<_, Error>(if is_best && !wants_each { ControlFlow::Break(()) } else { ControlFlow::Continue(()) })
    });
    match judged.and_then(|()| Ok(wants_each.then(|| list.finish(true, budget)).transpose()?)) {
        Err(Error::Limit(limit)) => Ok(Answer { limit: (wanted >= MovesWanted::One).then_some(limit), ..answer }),
        moves => Ok(Answer { moves: moves?, ..answer }),
    }
}

/// A list of judged moves that counts against the memory as it grows.
pub(crate) struct MoveLister {
    moves: Vec<JudgedMove>,
    lease: Lease,
}

impl MoveLister {
    pub(crate) fn new(budget: &Budget) -> Result<Self, Limit> {
        Ok(Self { moves: Vec::new(), lease: budget.lease(0)? })
    }

    pub(crate) fn push(&mut self, judged: JudgedMove) -> Result<(), Limit> {
        self.moves.push(judged);
        self.lease.resize(self.moves.len() * BYTES_FOR_A_MOVE)
    }

    pub(crate) fn finish(self, is_whole: bool, budget: &Budget) -> Result<MoveList, Limit> {
        drop(self.lease);
        MoveList::new(self.moves, is_whole, budget)
    }
}

/// Each legal move of `position`, which must be no sum, with the outcome that `judge` gives it.
pub(crate) fn judge_each(
    position: &Position,
    budget: &Budget,
    mut judge: impl FnMut(&winward_answer::Chosen) -> Option<Outcome>,
) -> Result<MoveList, Error> {
    let mut list = MoveLister::new(budget)?;
    position.parts()[0].each_move(budget, |chosen, _| {
        let outcome = judge(&chosen);
        list.push(JudgedMove::new(position.move_in(0, chosen), outcome))?;
        Ok::<_, Error>(ControlFlow::Continue(()))
    })?;
    Ok(list.finish(true, budget)?)
}
