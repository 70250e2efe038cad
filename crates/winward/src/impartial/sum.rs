//! Answers from Grundy values: a sum's value is the exclusive or of those of its parts.

use winward_lang::Instance;

use super::census::Census;
use super::parts::refused;
use super::{Values, each_move, moves_to};
use crate::{Answer, Ask, Basis, Error, JudgedMove, Options, Outcome, Position};

/// An engine for each game that some positions have a part in.
pub(crate) struct Sums(Vec<(Instance, Box<dyn Values>)>);

/// Each game among the parts of `positions`, in normal play, with its parts.
pub(super) fn games<'p>(positions: &[&'p Position]) -> Result<Vec<(Instance, Vec<&'p winward_lang::Position>)>, Error> {
    let mut games: Vec<(Instance, Vec<_>)> = Vec::new();
    for part in positions.iter().flat_map(|position| &position.parts) {
        if !part.rules().is_impartial() {
            return Err(refused(&format!(
                "{} is not impartial, since it matters whose turn it is",
                part.rules().source.name()
            ))
            .into());
        }
        match games.iter_mut().find(|(game, _)| game.is_same_game(part)) {
            Some((game, starts)) => {
                *game = part.clone();
                starts.push(part.start());
            }
            None => games.push((part.clone(), vec![part.start()])),
        }
    }
    Ok(games)
}

/// Gives `take` the answer for each of `positions`, which are sums or are asked for their Grundy values.
pub(crate) fn answers(
    positions: &[&Position],
    ask: &Ask,
    with_a_move: bool,
    options: &Options,
    mut take: impl FnMut(Answer),
) -> Result<(), Error> {
    let is_misere = positions[0].misere;
    if is_misere && ask.grundy {
        return Err(refused("the play is misère").into());
    }
    let mut sums = (!is_misere).then(|| Sums::new(positions, options)).transpose()?;
    let is_searched = is_misere || ask.remoteness && positions[0].single().is_none();
    let mut census = is_searched.then(|| Census::new(positions, ask, options)).transpose()?;
    for position in positions {
        let by_values = sums.as_mut().map(|sums| sums.answer(position, ask, with_a_move, options)).transpose()?;
        take(match &mut census {
            Some(census) => Answer {
                grundy: by_values.and_then(|answer| answer.grundy),
                ..census.answer(position, ask, with_a_move, options)?
            },
            None => by_values.expect("normal play has values"),
        });
    }
    Ok(())
}

impl Sums {
    fn new(positions: &[&Position], options: &Options) -> Result<Self, Error> {
        let engine = |(instance, starts): (Instance, Vec<_>)| {
            super::values(&instance, &starts, options).map(|values| (instance, values))
        };
        games(positions)?.into_iter().map(engine).collect::<Result<_, _>>().map(Self)
    }

    /// The same for positions of one game in normal play, if it is of a family whose values come cheaper than a search.
    pub(crate) fn special(
        instance: &Instance,
        starts: &[&winward_lang::Position],
        options: &Options,
    ) -> Result<Option<Self>, Error> {
        if !instance.rules().is_impartial() || instance.is_misere() {
            return Ok(None);
        }
        Ok(super::first_engine(&super::SPECIAL, instance, starts, options)?.map(|values| Self::of(instance, values)))
    }

    pub(crate) fn of(game: &Instance, values: Box<dyn Values>) -> Self {
        Self(vec![(game.clone(), values)])
    }

    fn engine(&mut self, part: &Instance) -> &mut dyn Values {
        &mut *self.0.iter_mut().find(|(game, _)| game.is_same_game(part)).expect("every part has an engine").1
    }

    pub(crate) fn answer(
        &mut self,
        position: &Position,
        ask: &Ask,
        with_a_move: bool,
        options: &Options,
    ) -> Result<Answer, Error> {
        let values: Vec<u64> =
            position.parts.iter().map(|part| self.engine(part).value(part.start())).collect::<Result<_, _>>()?;
        let total = values.iter().fold(0, |sum, value| sum ^ value);
        let bases: Vec<Basis> = position.parts.iter().map(|part| self.engine(part).basis(part.start())).collect();
        let mut answer = Answer {
            outcome: Some(if total == 0 { Outcome::Lose } else { Outcome::Win }),
            grundy: ask.grundy.then_some(total),
            basis: bases.into_iter().find(|&basis| basis != Basis::Search).or(Some(Basis::Search)),
            engine: Some(if let [(_, only)] = &self.0[..] { only.engine() } else { "sum of Grundy values" }),
            assumes: self.0.iter().flat_map(|(_, values)| values.assumes()).collect(),
            ..Answer::blank(*ask)
        };
        let listed = if ask.moves {
            self.judge_moves(position, &values, total, &mut answer, options)
        } else if let Some(index) = values.iter().position(|value| with_a_move && value ^ total < *value) {
            let part = &position.parts[index];
            let moves = moves_to(self.engine(part), part, part.start(), values[index] ^ total, 1, &options.budget);
            moves.map(|moves| answer.chosen = moves.first().map(|chosen| position.spell(index, chosen)))
        } else {
            Ok(())
        };
        match listed {
            Err(Error::Limit(limit)) => Ok(Answer { limit: ask.moves.then_some(limit), ..answer }),
            other => other.map(|()| answer),
        }
    }

    fn judge_moves(
        &mut self,
        position: &Position,
        values: &[u64],
        total: u64,
        answer: &mut Answer,
        options: &Options,
    ) -> Result<(), Error> {
        let mut moves = Vec::new();
        let mut is_whole = true;
        let mut lease = options.budget.lease(0)?;
        for (index, (part, value)) in position.parts.iter().zip(values).enumerate() {
            let judged = |chosen: &_, wins| JudgedMove {
                spelling: position.spell(index, chosen),
                outcome: Some(if wins { Outcome::Win } else { Outcome::Lose }),
                remoteness: None,
            };
            let engine = self.engine(part);
            if let Some(winning) = engine.moves_by_shortcut(part.start(), value ^ total, usize::MAX)? {
                is_whole = false;
                moves.extend(winning.iter().map(|chosen| judged(chosen, true)));
                continue;
            }
            each_move(part, part.start(), &options.budget, |next| {
                lease.resize(lease.bytes() + 512)?;
                moves.push(judged(&next.chosen, total != 0 && engine.leaves(&next, value ^ total)?));
                Ok(true)
            })?;
        }
        answer.moves = Some(moves);
        answer.chosen = answer.best().and_then(|best| best.first().map(|&first| first.to_owned()));
        answer.lists_every_move = is_whole;
        Ok(())
    }
}
