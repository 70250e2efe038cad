//! Any sum that the language allows, solved as one game.

use std::sync::atomic::Ordering::Relaxed;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use winward_answer::{Answer, Depth, Engine, Evidence, Ground, MovesWanted, Part, Position, Worth};
use winward_core::Limit;
use winward_lang::Instance;
use winward_solve::general;
use winward_solve::impartial::search::Stop;
use winward_solve::sum_graph::{Chart, SumGraph};

use super::conway::Source;
use crate::methods::search::{self, BothSides};
use crate::question::{Question, Summands};
use crate::reading::with_moves_of_a_sum;
use crate::{Error, Options};

/// Where play splits and repeats, there may be no end to the parts.
const MOST_PARTS: usize = 256;

/// The numbers of one game's positions in a chart.
pub(super) struct Numbering<'a> {
    pub(super) game: &'a Instance,
    packed: BothSides,
    numbers: FxHashMap<SmallVec<[u64; 2]>, u32>,
}

impl<'a> Numbering<'a> {
    /// Adds to `chart` all that play can reach from `summands`.
    pub(super) fn new(summands: &Summands<'a, '_>, chart: &mut Chart, options: &Options) -> Result<Self, Error> {
        let starts = summands.starts().map_err(|_| Limit::Size)?;
        let mut packed = BothSides::new(summands.game, &starts, options)?;
        loop {
            let keys = starts.iter().map(|start| packed.key(start)).collect::<Result<_, _>>();
            match keys.map_err(Stop::Halt).and_then(|keys| chart.add(&packed, keys, &options.budget)) {
                Ok(numbers) => return Ok(Self { game: summands.game, packed, numbers }),
                Err(Stop::Obstacle(obstacle)) => return Err(packed.refusal(&obstacle, None)?.into()),
                Err(Stop::Halt(halt)) => packed = packed.widened(halt)?,
            }
        }
    }

    pub(super) fn number(&self, part: &Part) -> Result<u32, Error> {
        Ok(self.numbers[&self.packed.key(part.game().start())?])
    }
}

pub(super) fn answers(question: &Question<'_>, options: &Options) -> Result<Vec<Answer>, Error> {
    let (budget, wanted) = (&options.budget, question.wanted);
    let mut chart = Chart::new(budget)?;
    let mut games = Vec::new();
    for summands in question.by_game() {
        // A partisan game must have values, and an impartial one may lack them only for its cycles.
        match Source::new(
            &Summands { moves: MovesWanted::Nothing, parts: summands.parts.clone(), ..summands },
            &options.aside(),
        ) {
            Err(error) if !error.is_cycle() => return Err(error),
            _ => games.push(Numbering::new(&summands, &mut chart, options)?),
        }
    }
    let words = |graph: &SumGraph<'_>, position: &Position| -> Result<_, Error> {
        let number = |part: &Part| {
            games
                .iter()
                .find(|own| own.game.is_same_game(part.game()))
                .expect("play stays within its games")
                .number(part)
        };
        let numbers: Vec<u32> = position.parts().iter().map(number).collect::<Result<_, _>>()?;
        Ok(graph.pack(numbers, position.mover()).ok_or(Limit::Size)?)
    };

    let mut room = question.positions.iter().map(|position| position.parts().len()).max().unwrap_or(1) | 1;
    let (graph, solution) = loop {
        let graph = SumGraph {
            chart: &chart,
            room,
            misere: question.is_misere(),
            is_impartial: question.is_impartial(),
            keeps_ended_parts: wanted.depth == Depth::Census,
            has_overflowed: false.into(),
        };
        let starts: Vec<_> =
            question.positions.iter().map(|position| words(&graph, position)).collect::<Result<_, _>>()?;
        let solution = general::solve_all(&graph, &starts.concat(), budget)?;
        match solution.limit() {
            Some(limit) if limit != Limit::Horizon => return Err(limit.into()),
            _ if !graph.has_overflowed.load(Relaxed) => break (graph, solution),
            _ if room >= MOST_PARTS => return Err(Limit::Size.into()),
            _ => room = (room + room / 2 + 1) | 1,
        }
    };
    let worth_of = |position: &Position| -> Result<Worth, Error> {
        Ok(search::worth(solution.verdict(&graph, &words(&graph, position)?)).ok_or(Limit::Size)?)
    };
    question.answer_each(budget, |position| {
        let census = solution.counts().filter(|_| wanted.depth == Depth::Census);
        let answer =
            Answer { census, ..Answer::new(worth_of(position)?, Evidence::new(Ground::Search, Engine::SumSearch)) };
        // The move is chosen by remoteness in any case, so that a win is reached even where play can repeat.
        let mut answer = with_moves_of_a_sum(position, wanted.moves, answer, budget, worth_of)?;
        if wanted.depth == Depth::Outcome {
            answer.worth.iter_mut().for_each(|worth| worth.remoteness = None);
            answer.moves.iter_mut().flat_map(|list| &mut list.moves).for_each(|judged| judged.remoteness = None);
        }
        Ok(answer)
    })
}
