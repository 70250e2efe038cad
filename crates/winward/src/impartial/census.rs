//! Sums by search, for what Grundy values do not tell: misère play, remoteness and counts.

use winward_lang::Instance;
use winward_solve::general::Counts;
use winward_solve::impartial::search::{Stop, Summand};
use winward_solve::impartial::sums::{Atlas, Goal, SumSearch, Verdict};

use super::parts::Parts;
use super::sum::games;
use crate::solve::search::assumed;
use crate::{Answer, Ask, Basis, Error, JudgedMove, Options, Outcome, Position};

pub(super) struct Census {
    games: Vec<(Parts, Atlas)>,
    search: SumSearch,
    misere: bool,
    goal: Goal,
}

impl Census {
    pub(super) fn new(positions: &[&Position], ask: &Ask, options: &Options) -> Result<Self, Error> {
        let misere = positions[0].misere;
        let goal = if ask.all {
            Goal::Census
        } else if ask.remoteness {
            Goal::Remoteness
        } else {
            Goal::Outcome
        };
        let game = |(instance, starts): (Instance, Vec<_>)| {
            Parts::new(&instance, &starts, options.packing, &options.budget)
                .map(|parts| (Atlas::new(parts.words()), parts))
        };
        let games = games(positions)?
            .into_iter()
            .map(|each| game(each).map(|(atlas, parts)| (parts, atlas)))
            .collect::<Result<_, _>>()?;
        Ok(Self { games, search: SumSearch::new(misere, goal), misere, goal })
    }

    fn verdict(&mut self, position: &Position, options: &Options) -> Result<Verdict, Error> {
        let mut numbers = Vec::new();
        while let Some(part) = position.parts.get(numbers.len()) {
            let (game, atlas) = self
                .games
                .iter_mut()
                .find(|(game, _)| game.game.instance().is_same_game(part))
                .expect("play stays within its games");
            match game
                .key(part.start())
                .map_err(Stop::Halt)
                .and_then(|key| self.search.add(atlas, game, &key, &options.budget))
            {
                Ok(number) => numbers.push(number),
                Err(stop) => {
                    game.recover(stop, part.start())?;
                    self.games.iter_mut().for_each(|(game, atlas)| *atlas = Atlas::new(game.words()));
                    (self.search, numbers) = (SumSearch::new(self.misere, self.goal), Vec::new());
                }
            }
        }
        Ok(self.search.solve(&numbers, &options.budget)?)
    }

    pub(super) fn answer(
        &mut self,
        position: &Position,
        ask: &Ask,
        with_a_move: bool,
        options: &Options,
    ) -> Result<Answer, Error> {
        let own = self.verdict(position, options)?;
        let remoteness = own.remoteness.map(u64::from);
        let mut counts = Counts::default();
        (counts.win, counts.lose) = self.search.counts();
        let assumes = self.games.iter().flat_map(|(game, _)| assumed(&game.game));
        let mut answer = Answer {
            outcome: Some(own.outcome),
            basis: Some(Basis::Search),
            engine: Some("sums"),
            remoteness,
            ..Answer::blank(*ask)
        };
        (answer.counts, answer.assumes) = (ask.all.then_some(counts), assumes.collect());
        let mut moves = Vec::new();
        for (spelling, next) in
            if ask.moves || with_a_move && own.outcome == Outcome::Win { position.moves(options)? } else { Vec::new() }
        {
            let next = self.verdict(&next, options)?;
            let judged = JudgedMove {
                spelling,
                outcome: Some(next.outcome.flipped()),
                remoteness: next.remoteness.map(|moves| u64::from(moves) + 1),
            };
            if answer.chosen.is_none() && next.outcome == Outcome::Lose && judged.remoteness == remoteness {
                answer.chosen = Some(judged.spelling.clone());
                if !ask.moves {
                    break;
                }
            }
            moves.push(judged);
        }
        Ok(Answer { moves: ask.moves.then_some(moves), ..answer })
    }
}
