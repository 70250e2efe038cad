//! Sums of impartial games by search, for what Grundy values do not tell: misère play, genus, remoteness and counts. A position is
//! a multiset of parts, each of which has a number in its game's atlas.

use winward_answer::{Answer, Depth, Engine, Evidence, Ground, Position, Wanted, Worth};
use winward_core::{Budget, Counts};
use winward_solve::impartial::search::{Stop, Summand};
use winward_solve::impartial::sums::{Atlas, Goal, Part, SumSearch};
use winward_values::misere::Genus;

use super::grundy::Splitting;
use crate::error::Attempt;
use crate::question::Question;
use crate::reading::with_moves_of_a_sum;
use crate::{Error, Options};

pub(super) fn solve(question: &Question<'_>, options: &Options) -> Attempt<Vec<Answer>> {
    let mut solver = SumSolver::new(question, options)?;
    Ok(question.answer_each(&options.budget, |position| solver.answer(position, question.wanted))?)
}

pub(crate) struct SumSolver<'a> {
    games: Vec<(Atlas, Splitting)>,
    search: SumSearch,
    misere: bool,
    goal: Goal,
    budget: &'a Budget,
}

impl<'a> SumSolver<'a> {
    pub(crate) fn new(question: &Question<'_>, options: &'a Options) -> Attempt<Self> {
        let mut games = Vec::new();
        for summands in question.by_game() {
            let game = Splitting::new(
                &summands.game.with_misere(false),
                &summands.starts()?,
                options.packing,
                &options.budget,
            )?;
            games.push((Atlas::new(game.words()), game));
        }
        let goal = match question.wanted.depth {
            Depth::Outcome => Goal::Outcome,
            Depth::Remoteness => Goal::Remoteness,
            Depth::Census => Goal::Census,
        };
        let misere = question.is_misere();
        Ok(Self { games, search: SumSearch::new(misere, goal), misere, goal, budget: &options.budget })
    }

    /// The number of each part.
    fn numbers(&mut self, position: &Position) -> Result<Vec<Part>, Error> {
        let mut numbers = Vec::new();
        while let Some(part) = position.parts().get(numbers.len()) {
            let start = part.game().start();
            let own = self
                .games
                .iter_mut()
                .find(|(_, game)| game.game.instance().is_same_game(&part.game().with_misere(false)));
            let (atlas, game) = own.expect("play stays within its games");
            match game.key(start).map_err(Stop::Halt).and_then(|key| self.search.add(atlas, game, &key, self.budget)) {
                Ok(number) => numbers.push(number),
                Err(stop) => {
                    // The game now has wider keys, so every number that was given out is void.
                    game.recover(stop, start)?;
                    self.games.iter_mut().for_each(|(atlas, game)| *atlas = Atlas::new(game.words()));
                    self.search = SumSearch::new(self.misere, self.goal);
                    numbers.clear();
                }
            }
        }
        Ok(numbers)
    }

    pub(crate) fn genus(&mut self, position: &Position) -> Result<Genus, Error> {
        let numbers = self.numbers(position)?;
        Ok(self.search.genus(&numbers, self.budget)?)
    }

    fn worth(&mut self, position: &Position) -> Result<Worth, Error> {
        let numbers = self.numbers(position)?;
        let verdict = self.search.solve(&numbers, self.budget)?;
        Ok(Worth { remoteness: verdict.remoteness.map(u64::from), ..verdict.outcome.into() })
    }

    pub(crate) fn answer(&mut self, position: &Position, wanted: Wanted) -> Result<Answer, Error> {
        let own = self.worth(position)?;
        let mut census = Counts::default();
        (census.win, census.lose) = self.search.counts();
        let mut evidence = Evidence::new(Ground::Search, Engine::SumSearch);
        evidence
            .assumes
            .extend(self.games.iter().flat_map(|(_, game)| super::evidence(&game.game, Engine::SumSearch).assumes));
        let answer = Answer { census: (wanted.depth == Depth::Census).then_some(census), ..Answer::new(own, evidence) };
        with_moves_of_a_sum(position, wanted.moves, answer, self.budget, |next| self.worth(next))
    }
}
