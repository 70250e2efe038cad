//! Sums by search, for what Grundy values do not tell: misère play, remoteness and counts. A position is a multiset of
//! parts, each of which has a number in its game's atlas.

use winward_answer::{
    Answer, Depth, Engine, Evidence, Ground, JudgedMove, MoveList, MovesWanted, Position, Wanted, Worth,
};
use winward_core::{Budget, Counts, Outcome};
use winward_solve::impartial::search::{Stop, Summand};
use winward_solve::impartial::sums::{Atlas, Goal, SumSearch};

use super::grundy::Splitting;
use crate::error::Attempt;
use crate::question::Question;
use crate::{Error, Options};

pub(super) fn solve(question: &Question<'_>, options: &Options) -> Attempt<Vec<Answer>> {
    let mut games = Vec::new();
    for summands in question.by_game() {
        let game = Splitting::new(summands.game, &summands.starts()?, options.packing, &options.budget)?;
        games.push((Atlas::new(game.words()), game));
    }
    let goal = match question.wanted.depth {
        Depth::Outcome => Goal::Outcome,
        Depth::Remoteness => Goal::Remoteness,
        Depth::Census => Goal::Census,
    };
    let misere = question.is_misere();
    let mut solver = SumSolver { games, search: SumSearch::new(misere, goal), misere, goal, budget: &options.budget };
    let mut answers = Vec::new();
    for position in question.positions {
        match solver.answer(position, question.wanted) {
            Err(Error::Limit(limit)) => {
                answers.resize(question.positions.len(), Answer::unknown(limit));
                break;
            }
            answer => answers.push(answer?),
        }
    }
    Ok(answers)
}

struct SumSolver<'a> {
    games: Vec<(Atlas, Splitting)>,
    search: SumSearch,
    misere: bool,
    goal: Goal,
    budget: &'a Budget,
}

impl SumSolver<'_> {
    fn worth(&mut self, position: &Position) -> Result<Worth, Error> {
        let mut numbers = Vec::new();
        while let Some(part) = position.parts().get(numbers.len()) {
            let start = part.game().start();
            let own = self.games.iter_mut().find(|(_, game)| game.game.instance().is_same_game(part.game()));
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
        let verdict = self.search.solve(&numbers, self.budget)?;
        Ok(Worth { remoteness: verdict.remoteness.map(u64::from), ..verdict.outcome.into() })
    }

    fn answer(&mut self, position: &Position, wanted: Wanted) -> Result<Answer, Error> {
        let own = self.worth(position)?;
        let mut census = Counts::default();
        (census.win, census.lose) = self.search.counts();
        let mut evidence = Evidence::new(Ground::Search, Engine::SumSearch);
        evidence
            .assumes
            .extend(self.games.iter().flat_map(|(_, game)| super::evidence(&game.game, Engine::SumSearch).assumes));
        let mut answer =
            Answer { census: (wanted.depth == Depth::Census).then_some(census), ..Answer::new(own.clone(), evidence) };

        let wants_each = wanted.moves == MovesWanted::Each;
        if wanted.moves == MovesWanted::Nothing || !wants_each && own.outcome != Outcome::Win {
            return Ok(answer);
        }
        let mut moves = Vec::new();
        for (made, next) in position.first_moves(usize::MAX, self.budget)? {
            let next = self.worth(&next)?;
            let remoteness = next.remoteness.map(|moves| moves + 1);
            if answer.best_move.is_none() && next.outcome == Outcome::Lose && remoteness == own.remoteness {
                answer.best_move = Some(made.clone());
                if !wants_each {
                    break;
                }
            }
            moves.push(JudgedMove { remoteness, ..JudgedMove::new(made, next.outcome.flipped()) });
        }
        Ok(Answer { moves: wants_each.then(|| MoveList::new(moves, true, self.budget)).transpose()?, ..answer })
    }
}
