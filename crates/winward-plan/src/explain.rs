//! Gathers the facts for an explanation: which argument suits the game, and the examples that go with it.

use winward_answer::reasoning::{Example, MOST_LISTED, Reason, Reasoning, Summand};
use winward_answer::{Answer, Depth, Ground, Move, MovesWanted, Nimber, Part, Position, Wanted};
use winward_core::{Limit, Measure, Outcome, Player};
use winward_lang::tree::{ExprKind, Operator, Type};
use winward_lang::{Instance, Interpreter};
use winward_structure::impartial::Entries;
use winward_structure::symbolic::Coordinates;

use crate::methods::entries::entries_of;
use crate::methods::theorem;
use crate::question::Question;
use crate::{Access, Error, Options, Pruning, graph, solve};

/// A game with at most this many positions is worked backwards in full.
const SMALL_GAME: usize = 30;
/// The options whose values are all worked out, to show the mex.
const MOST_OPTIONS: usize = 2000;
/// A board with more cells is too large to draw, and an example on it would take long to find.
const LARGEST_EXAMPLE: u64 = 400;

/// Which argument is wanted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Approach {
    /// Whichever suits the game.
    Best,
    /// By the Grundy values of the options.
    Grundy,
    /// By a theorem for all sizes, if one is found.
    Theorem,
}

/// Who wins `position`, and why. A limit is no error: it leaves the answer unknown, or cuts the steps short.
pub fn explain(position: &Position, approach: Approach, options: &Options) -> Result<Reasoning, Error> {
    let mut answer =
        solve::answer(position, Wanted { argument: true, ..Wanted::moves(MovesWanted::OneIfNamed) }, options)?;
    let depth = solve::depth_for_progress(position, options);
    let is_searched = answer.evidence.as_ref().is_some_and(|evidence| matches!(evidence.ground, Ground::Search));
    if depth > Depth::Outcome && is_searched {
        answer.best_move = None;
    }
    // The examples are not what the user asked the planner for.
    let options = &Options { log: None, ..options.clone() };
    let mut explainer = Explainer { position, answer: &answer, depth, options, steps: Vec::new() };
    let limit = match answer.worth.as_ref().map(|_| explainer.argue(approach)) {
        Some(Err(Error::Limit(limit))) => Some(limit),
        Some(Err(fault)) => return Err(fault),
        Some(Ok(())) | None => None,
    };
    Ok(Reasoning { steps: explainer.steps, answer, limit })
}

struct Explainer<'a> {
    position: &'a Position,
    answer: &'a Answer,
    /// How deep a position is solved for its best move.
    depth: Depth,
    options: &'a Options,
    steps: Vec<Reason>,
}

impl Explainer<'_> {
    /// Adds the steps of the first argument that applies, from the most telling.
    fn argue(&mut self, approach: Approach) -> Result<(), Error> {
        if self.position.rules().is_for_points() && approach != Approach::Grundy {
            return self.by_margins();
        } else if approach == Approach::Theorem && self.by_theorem()? {
            return Ok(());
        } else if approach == Approach::Grundy {
            return self.by_mex();
        }
        let is_a_sum = self.position.single().is_none() && !self.position.is_misere();
        if self.by_columns()? || self.by_argument()? {
            Ok(())
        } else if is_a_sum {
            self.by_mex()
        } else if self.by_working_backwards()? || self.by_theorem()? {
            Ok(())
        } else {
            self.by_search()
        }
    }

    fn best_move(&self, position: &Position, depth: Depth) -> Result<Option<Move>, Error> {
        Ok(solve::answer_with_a_move(position, depth, self.options)?.best_move)
    }

    /// `position` after `made`, which the planner found and so is legal.
    fn after(&self, position: &Position, made: Option<&Move>) -> Result<Position, Error> {
        let Some(made) = made else { return Ok(position.clone()) };
        Ok(position.play(made, &self.options.budget)?.ok_or(Limit::Size)?)
    }

    fn values(&self, positions: &[&Position]) -> Result<Vec<Nimber>, Error> {
        if positions.is_empty() {
            return Ok(Vec::new());
        }
        let question = Question { positions, wanted: Wanted::grundy(MovesWanted::Nothing) };
        let value = |answer: Answer| Ok(answer.known_worth()?.grundy.clone().ok_or(Limit::Size)?);
        solve::answers(&question, Access::LookUp, self.options)?.into_iter().map(value).collect()
    }

    /// A small game is worked backwards, and a larger one shows its first moves. The best play follows.
    fn by_margins(&mut self) -> Result<(), Error> {
        let play = self.answer.best_play.as_ref().ok_or(self.answer.limit.unwrap_or(Limit::Size))?;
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

    fn by_mex(&mut self) -> Result<(), Error> {
        let value = self.values(&[self.position])?.remove(0);
        let mut moves = self.position.first_moves(MOST_OPTIONS + 1, &self.options.budget)?;
        let is_whole = moves.len() <= MOST_OPTIONS;
        moves.truncate(if is_whole { MOST_OPTIONS } else { MOST_LISTED });
        let values = self.values(&moves.iter().map(|(_, next)| next).collect::<Vec<_>>())?;
        let options = moves.into_iter().zip(values).map(|((made, next), value)| (made, next, value)).collect();
        self.steps.push(Reason::Mex { value, options, is_whole });
        Ok(())
    }

    /// The parts of a sum, or the entries of a list that are independent games, if they are few enough to list.
    fn summands(&self, position: &Position) -> Result<Option<Vec<Summand>>, Error> {
        let (parts, are_entries) = match position.parts() {
            [list] => match Entries::new(list.game(), &self.options.budget)? {
                Some(fact) if list.size() <= MOST_LISTED as u64 + 1 => (entries_of(fact, list).collect(), true),
                _ => return Ok(None),
            },
            parts => (parts.to_vec(), false),
        };
        let mut summands = Vec::new();
        for (index, part) in parts.into_iter().enumerate() {
            let position = Position::new(vec![part], Player::First, false);
            let answer = solve::answer(&position, Wanted::grundy(MovesWanted::Nothing), &self.options.aside())?;
            let value = answer.known_worth()?.grundy.clone().ok_or(Limit::Size)?;
            summands.push(Summand { position, entry: are_entries.then_some(index), value });
        }
        Ok(Some(summands))
    }

    fn by_columns(&mut self) -> Result<bool, Error> {
        if self.position.is_misere() || self.position.parts().len() > MOST_LISTED {
            return Ok(false);
        }
        let before = match self.summands(self.position) {
            Ok(Some(summands)) if summands.len() > 1 => summands,
            // The entries may have no Grundy values, though the game has a winner.
            Ok(_) | Err(Error::Input(_)) => return Ok(false),
            Err(other) => return Err(other),
        };
        let winning = match &self.answer.best_move {
            Some(named) => Some(named.clone()),
            None => self.best_move(self.position, Depth::Outcome)?,
        };
        let after = self.summands(&self.after(self.position, winning.as_ref())?)?;
        self.steps.push(Reason::Columns { before, after: winning.zip(after) });
        Ok(true)
    }

    /// A mirror, a pairing or stealing, with an example of how it begins.
    fn by_argument(&mut self) -> Result<bool, Error> {
        let ground = self.answer.evidence.as_ref().map(|evidence| &evidence.ground);
        let Some(ground) = ground.filter(|ground| ground.claim().is_some()) else { return Ok(false) };
        self.steps.push(Reason::Argument(ground.clone()));
        if ground.is_stolen() || self.position.parts().iter().any(|part| part.size() > LARGEST_EXAMPLE) {
            return Ok(true);
        }
        let opening = self.answer.best_move.clone();
        let opened = self.after(self.position, opening.as_ref())?;
        if let Some((reply, replied)) = opened.first_moves(1, &self.options.budget)?.pop()
            && let Some(response) = self.best_move(&replied, Depth::Outcome)?
        {
            let result = self.after(&replied, Some(&response))?;
            self.steps.push(Reason::Response { line: opening.into_iter().chain([reply]).collect(), response, result });
        }
        Ok(true)
    }

    fn by_working_backwards(&mut self) -> Result<bool, Error> {
        if self.position.parts().iter().any(|part| part.plain().is_none()) {
            return Ok(false);
        }
        let whole = graph(self.position, Pruning::default(), SMALL_GAME, self.options)?;
        let Some(whole) = whole.filter(|graph| graph.limit.is_none()) else { return Ok(false) };
        self.steps.push(Reason::Backwards(whole));
        Ok(true)
    }

    /// Needs a theorem with formulas, in a game whose turn always passes; or else one that the answer itself rests on.
    fn by_theorem(&mut self) -> Result<bool, Error> {
        let Some(game) = self.position.single().map(Part::game).filter(|game| !game.rules().has_again()) else {
            return Ok(false);
        };
        let Some(theorem) = theorem::with_formulas(game, Measure::Outcome, self.options)? else { return Ok(false) };
        let modulus = match (&theorem.states.lose, &theorem.states.draw) {
            (Some(lose), Some(_)) => modulus(game, lose),
            _ if self.rests_on_a_search() => return Ok(false),
            _ => None,
        };
        self.steps.push(Reason::Theorem(theorem));
        let examples = match modulus {
            Some(modulus) => self.by_remainder(game, modulus)?,
            None => self.examples()?,
        };
        self.steps.push(examples);
        Ok(true)
    }

    fn rests_on_a_search(&self) -> bool {
        self.answer.evidence.as_ref().is_none_or(|evidence| matches!(evidence.ground, Ground::Search))
    }

    fn example(&self, position: Position) -> Result<Example, Error> {
        let answer = solve::answer_with_a_move(&position, Depth::Outcome, self.options)?;
        Ok(Example { outcome: answer.known_worth()?.outcome, best_move: answer.best_move, position })
    }

    /// A move for one heap of each remainder. The heaps below the modulus may lack some moves, so the next are taken.
    fn by_remainder(&self, game: &Instance, modulus: i64) -> Result<Reason, Error> {
        let interpreter = Interpreter::new(game, &self.options.budget);
        let mut heaps = Vec::new();
        for size in modulus..2 * modulus {
            let start = winward_lang::Position { state: vec![size.into()], mover: self.position.mover() };
            if interpreter.is_valid(&start)? {
                heaps.push((size, self.example(Part::from(game.with_start(start)).into())?));
            }
        }
        Ok(Reason::ByRemainder { modulus, heaps })
    }

    /// The positions one move away show how the lost set is entered.
    fn examples(&self) -> Result<Reason, Error> {
        let following = self.position.first_moves(MOST_LISTED / 3, &self.options.budget)?;
        let positions = [self.position.clone()].into_iter().chain(following.into_iter().map(|(_, next)| next));
        positions.map(|position| self.example(position)).collect::<Result<_, _>>().map(Reason::Examples)
    }

    /// Where no shorter reason is known: the best answer to each reply.
    fn by_search(&mut self) -> Result<(), Error> {
        let ground = self.answer.evidence.as_ref().map_or(Ground::Search, |evidence| evidence.ground.clone());
        self.steps.push(Reason::Computed(ground));
        let is_lost = self.answer.outcome() == Some(Outcome::Lose);
        let opening = if is_lost { None } else { self.best_move(self.position, self.depth)? };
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

/// What `lose` divides by, if the game is one heap, and `lose` is about one small remainder of it.
fn modulus(game: &Instance, lose: &str) -> Option<i64> {
    let rules = game.rules();
    let is_one_heap =
        matches!(&rules.states[..], [only] if only.ty == Type::NUMBER) && Coordinates::new(game).bounds.len() == 1;
    let mut moduli = Vec::new();
    let mut reads = 0;
    rules.formula("the formula", lose, Type::BOOLEAN).ok()?.expr.walk(&mut |inner| match &inner.kind {
        ExprKind::State(_) => reads += 1,
        ExprKind::Binary(Operator::Remainder, heap, divisor) => {
            if let (ExprKind::State(_), &ExprKind::Int(modulus)) = (&heap.kind, &divisor.kind) {
                moduli.push(modulus);
            }
        }
        _ => {}
    });
    let modulus = *moduli.first()?;
    let is_all_it_reads = reads == moduli.len() && moduli.iter().all(|&other| other == modulus);
    (is_one_heap && rules.is_impartial() && is_all_it_reads && modulus as usize <= MOST_LISTED).then_some(modulus)
}
