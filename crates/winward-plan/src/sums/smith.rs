//! Answers from Smith's values, for sums of impartial games of which some have cycles.

use std::sync::Arc;

use num_traits::ToPrimitive;
use winward_answer::{Answer, Assessment, Engine, Evidence, Ground, Move, MovesWanted, Part, Position, Wanted};
use winward_core::{Budget, Limit, Outcome};
use winward_lang::{Diagnostic, Instance};
use winward_solve::sum_graph::Chart;
use winward_values::smith::{Labelling, Smith};

use super::graph::Numbering;
use crate::question::{Question, Summands};
use crate::reading::with_moves_of_a_sum;
use crate::values::{HowMany, Values, moves_to};
use crate::{Error, Options, solve};

enum Source<'a> {
    /// All play ends.
    Grundy(Box<dyn Values + 'a>),
    Loopy(Box<Loopy<'a>>),
}

struct Loopy<'a> {
    numbering: Numbering<'a>,
    options: Vec<Vec<u32>>,
    labelling: Labelling,
    /// Its memory stays set aside for the options.
    _chart: Chart,
}

impl<'a> Source<'a> {
    fn new(summands: &Summands<'a, '_>, options: &Options) -> Result<Self, Error> {
        match solve::values(summands, options) {
            Err(error) if error.is_cycle() && summands.game.rules().has_split() => {
                return Err(Diagnostic::new("Smith's values are found only for games without `split`")
                    .for_a_cycle()
                    .into());
            }
            Err(error) if error.is_cycle() => {}
            values => return values.map(Self::Grundy),
        }
        let mut chart = Chart::new(&options.budget)?;
        let numbering = Numbering::new(summands, &mut chart, options)?;
        let distinct = |[moves, _]: &[Vec<winward_solve::sum_graph::Left>; 2]| {
            let mut own: Vec<u32> = moves.iter().map(|left| left[0]).collect();
            own.sort_unstable();
            own.dedup();
            own
        };
        let graph: Vec<Vec<u32>> = chart.moves().iter().map(distinct).collect();
        let labelling = Labelling::new(&graph, &options.budget)?;
        Ok(Self::Loopy(Box::new(Loopy { numbering, options: graph, labelling, _chart: chart })))
    }

    /// The value of `part`, and its rank.
    fn value(&mut self, part: &Part) -> Result<(Smith, u64), Error> {
        match self {
            Self::Grundy(values) => Ok((Smith::Finite(values.value(part)?.to_u64().ok_or(Limit::Size)?), 0)),
            Self::Loopy(loopy) => {
                let number = loopy.numbering.number(part)?;
                Ok((loopy.labelling.value(number, &loopy.options[number as usize]), loopy.labelling.rank(number)))
            }
        }
    }
}

/// The answers in normal play, each with its value if that is wanted.
pub(super) fn answers(question: &Question<'_>, options: &Options) -> Result<Vec<Answer>, Error> {
    let sources = question
        .by_game()
        .iter()
        .map(|own| Ok((own.game, Source::new(own, options)?)))
        .collect::<Result<_, Error>>()?;
    let mut sum = Sum { sources, budget: &options.budget };
    question.answer_each(&options.budget, |position| sum.answer(position, question.wanted))
}

struct Sum<'a> {
    sources: Vec<(&'a Instance, Source<'a>)>,
    budget: &'a Budget,
}

impl<'a> Sum<'a> {
    fn source(&mut self, part: &Part) -> &mut Source<'a> {
        let own = self.sources.iter_mut().find(|(game, _)| game.is_same_game(part.game()));
        &mut own.expect("play stays within its games").1
    }

    /// The value of a sum, and the total of its ranks.
    fn total<'p>(&mut self, parts: impl IntoIterator<Item = &'p Part>) -> Result<(Smith, u64), Error> {
        parts.into_iter().try_fold((Smith::Finite(0), 0), |(total, ranks), part| {
            let (value, rank) = self.source(part).value(part)?;
            Ok((total.plus(&value), ranks + rank))
        })
    }

    fn answer(&mut self, position: &Position, wanted: Wanted) -> Result<Answer, Error> {
        let (total, _) = self.total(position.parts())?;
        let mut evidence = Evidence::new(Ground::Search, Engine::Smith);
        for part in position.parts() {
            if let Source::Grundy(values) = self.source(part) {
                evidence = evidence.beside(values.evidence(part));
            }
        }
        let mut answer = Answer::new(total.outcome(), evidence);
        if wanted.moves > MovesWanted::Nothing && total.outcome() == Outcome::Win {
            answer.best_move = self.winning_move(position)?;
        }
        answer.assessment = wanted.theory.map(|_| Arc::new(Assessment::Smith(total)));
        with_moves_of_a_sum(position, wanted.moves, answer, self.budget, |next| {
            Ok(self.total(next.parts())?.0.outcome().into())
        })
    }

    /// A winning move in a game that ends, or else the one that leaves the least rank. Either makes progress.
    fn winning_move(&mut self, position: &Position) -> Result<Option<Move>, Error> {
        let (parts, budget) = (position.parts(), self.budget);
        let mut best: Option<(u64, Move)> = None;
        let mut reductions = Vec::new();
        for (index, part) in parts.iter().enumerate() {
            let (Smith::Finite(target), ranks) = self.total(parts[..index].iter().chain(&parts[index + 1..]))? else {
                continue;
            };
            if matches!(self.source(part), Source::Grundy(_)) {
                let can_reach = matches!(self.source(part).value(part)?.0, Smith::Finite(value) if target < value);
                reductions.extend(can_reach.then_some((index, target)));
                continue;
            }
            for (made, left) in Position::from(part.clone()).first_moves(usize::MAX, budget)? {
                let (value, rank) = self.total(left.parts())?;
                if value == Smith::Finite(target) && best.as_ref().is_none_or(|(least, _)| ranks + rank < *least) {
                    best = Some((ranks + rank, position.move_in(index, made.chosen)));
                }
            }
        }
        if let Some(&(index, target)) = reductions.first()
            && let Source::Grundy(values) = self.source(&parts[index])
        {
            let chosen =
                moves_to(&mut **values, &parts[index], &target.into(), HowMany::One, budget)?.into_iter().next();
            return Ok(chosen.map(|chosen| position.move_in(index, chosen)));
        }
        Ok(best.map(|(_, made)| made))
    }
}
