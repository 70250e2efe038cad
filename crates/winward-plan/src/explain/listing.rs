//! Explanations that go through positions: all of them, a few cases, or the first replies.

use winward_answer::reasoning::{MOST_LISTED, Reason};
use winward_answer::{Ground, MovesWanted, Wanted};
use winward_core::{Limit, Outcome};

use super::Explainer;
use crate::{Error, Pruning, graph, solve};

/// A game with at most this many positions is worked backwards in full.
const SMALL_GAME: usize = 30;

impl Explainer<'_> {
    /// A small game is worked backwards, and a larger one shows its first moves. The best play follows.
    pub(super) fn by_margins(&mut self) -> Result<(), Error> {
        let play = self.answer.best_play.clone().ok_or(self.answer.limit.unwrap_or(Limit::Size))?;
        if !self.by_working_backwards()? {
            let judged = solve::answer(self.position, Wanted::moves(MovesWanted::Each), self.options)?;
            let mut moves = judged.moves.ok_or(judged.limit.unwrap_or(Limit::Size))?.moves;
            let is_whole = moves.len() <= MOST_LISTED;
            if !is_whole {
                moves.sort_by_key(|judged| std::cmp::Reverse(judged.margin));
                moves.truncate(MOST_LISTED);
            }
            self.steps.push(Reason::Margins { moves, is_whole });
        }
        let line = self.position.line(play.places.iter().copied().take(MOST_LISTED), &self.options.budget)?;
        self.steps.push(Reason::BestPlay { line, length: play.places.len(), totals: play.totals });
        Ok(())
    }

    pub(super) fn by_working_backwards(&mut self) -> Result<bool, Error> {
        if self.position.parts().iter().any(|part| part.plain().is_none()) {
            return Ok(false);
        }
        let whole = graph(self.position, Pruning::default(), SMALL_GAME, self.options)?;
        let Some(whole) = whole.filter(|graph| graph.limit.is_none()) else { return Ok(false) };
        if !self.position.rules().is_for_points() {
            self.answer.best_move = whole.best_edge(&whole.nodes[0]).map(|edge| edge.made.clone());
        }
        self.steps.push(Reason::Backwards(whole));
        Ok(true)
    }

    pub(super) fn by_cases(&mut self) -> Result<bool, Error> {
        let Some(analyses) = self.if_soon(|budget| winward_explain::by_cases(self.position, budget))? else {
            return Ok(false);
        };
        let opening = analyses[0].opening.as_ref().map(|opening| opening.made.clone());
        self.rest_on(analyses.into_iter().map(Box::new).map(Reason::Analysis), opening);
        Ok(true)
    }

    /// Where no shorter reason is known: the best answer to each reply.
    pub(super) fn by_search(&mut self) -> Result<(), Error> {
        let ground = self.answer.evidence.as_ref().map_or(Ground::Search, |evidence| evidence.ground.clone());
        self.steps.push(Reason::Computed(ground));
        let is_lost = self.answer.outcome() == Some(Outcome::Lose);
        let opening = if is_lost { None } else { self.best_move(self.position, self.depth)? };
        self.answer.best_move = opening.clone().or(self.answer.best_move.take());
        let opened = self.after(self.position, opening.as_ref())?;
        if opening.is_some() && opened.mover() == self.position.mover() {
            return Ok(());
        }
        let moves = opened.first_moves(MOST_LISTED + 1, &self.options.budget)?;
        let is_whole = moves.len() <= MOST_LISTED;
        let mut replies = Vec::new();
        for (made, next) in moves.into_iter().take(MOST_LISTED).filter(|(_, next)| next.mover() != opened.mover()) {
            replies.push((made, self.best_move(&next, self.depth)?));
        }
        if !replies.is_empty() {
            self.steps.push(Reason::Replies { opening, replies, is_whole });
        }
        Ok(())
    }
}
