//! A computer player, and the review of a game.

use std::time::Duration;

use crate::{Answer, Ask, Error, Limit, Options, Outcome, Player, Position};

/// How long the search for the fastest win may take, before any win will do.
const FOR_STYLE: Duration = Duration::from_secs(1);
/// The moves that are considered where nothing is known.
const CONSIDERED: usize = 200;

/// How well the computer plays.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Level {
    /// At random, but it takes a win that is on offer.
    Easy,
    /// It also avoids handing over such a win, and plays every other move perfectly.
    Medium,
    /// It wins as fast, and loses as slowly, as it can.
    Perfect,
}

/// A move that the computer chose.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Choice {
    /// How it is written.
    pub spelling: String,
    /// What the position is worth to the player to move; nothing if the computer did not look, or cannot be sure.
    pub outcome: Option<Outcome>,
}

/// A move that made the outcome worse for the player who made it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Mistake {
    /// Which move of the game it was, from 1.
    pub number: usize,
    /// Who made it.
    pub player: Player,
    /// The move.
    pub played: String,
    /// What the position was worth before it, and after.
    pub outcomes: [Outcome; 2],
    /// A move that would have kept that.
    pub better: Option<String>,
}

/// The answer with a move that keeps a win or a draw, even where the cheapest argument names none. It lacks one only if
/// play has ended or the position is lost: a limit that hides the move is an error.
pub(crate) fn with_a_move(position: &Position, ask: &Ask, options: &Options) -> Result<Answer, Error> {
    let answer = position.solve(&Ask { needs_a_move: true, ..*ask }, options)?;
    if answer.chosen.is_some() || answer.outcome == Some(Outcome::Lose) {
        return Ok(answer);
    }
    let limit = answer.limit.or(options.budget.check().err());
    match (limit, position.ending(options)?) {
        (None, Some(_)) => Ok(answer),
        _ => Err(limit.unwrap_or(Limit::Memory).into()),
    }
}

/// The same move alone.
pub(crate) fn best_move(position: &Position, ask: &Ask, options: &Options) -> Result<Option<String>, Error> {
    Ok(with_a_move(position, ask, options)?.chosen)
}

impl Position {
    /// The computer's move, unless the game is over. It thinks for at most about `patience`; `seed` settles any chance.
    pub fn choose(
        &self,
        level: Level,
        patience: Duration,
        seed: u64,
        options: &Options,
    ) -> Result<Option<Choice>, Error> {
        let mut rng = fastrand::Rng::with_seed(seed);
        let thinking = options.clone().time(patience);
        if self.ending(options)?.is_some() {
            return Ok(None);
        } else if level == Level::Easy || level == Level::Medium && rng.bool() {
            return Ok(self
                .plausible_move(level, &mut rng, options)?
                .map(|spelling| Choice { spelling, outcome: None }));
        }
        // Where play can repeat, only remoteness makes sure that a win is ever reached.
        let brief = if self.surely_ends(options) {
            thinking.clone().time(FOR_STYLE.min(patience / 2))
        } else {
            thinking.clone().time(patience / 2)
        };
        let mut answer = self.solve(&Ask::new().moves(true).remoteness(true), &brief)?;
        if answer.limit.is_some() {
            answer = self.solve(&Ask { needs_a_move: true, ..Ask::new() }, &thinking)?;
        }
        let slowest = answer
            .moves
            .iter()
            .flatten()
            .rev()
            .filter(|_| answer.outcome == Some(Outcome::Lose))
            .max_by_key(|judged| judged.remoteness.unwrap_or(u64::MAX));
        Ok(match answer.chosen.clone().or(slowest.map(|judged| judged.spelling.clone())) {
            Some(spelling) => Some(Choice { spelling, outcome: answer.outcome }),
            None => self.plausible_move(level, &mut rng, options)?.map(|spelling| Choice {
                spelling,
                outcome: answer.outcome.filter(|&outcome| outcome == Outcome::Lose),
            }),
        })
    }

    /// A move that wins at once; or else, above the easy level, one that does not lose at once; or else any.
    fn plausible_move(
        &self,
        level: Level,
        rng: &mut fastrand::Rng,
        options: &Options,
    ) -> Result<Option<String>, Error> {
        let winner = |position: &Position| -> Result<_, Error> {
            Ok(position
                .ending(options)?
                .filter(|&outcome| outcome != Outcome::Draw)
                .map(|outcome| (outcome == Outcome::Win) == (position.mover() == self.mover())))
        };
        let mut moves = self.first_moves(CONSIDERED, &options.budget)?;
        rng.shuffle(&mut moves);
        let mut best = None;
        for (spelling, next) in moves {
            let mut merit = winner(&next)?.map_or(0, |wins| if wins { 1 } else { -2 });
            if merit == 0
                && level != Level::Easy
                && next.mover() != self.mover()
                && best.as_ref().is_none_or(|(best, _)| *best < 0)
            {
                for (_, reply) in next.first_moves(CONSIDERED, &options.budget)? {
                    merit = merit.min(-i32::from(winner(&reply)? == Some(false)));
                }
            }
            if best.as_ref().is_none_or(|(best, _)| merit > *best) {
                best = Some((merit, spelling));
            }
        }
        Ok(best.map(|(_, spelling)| spelling))
    }

    /// The mistakes among `moves`, played from here. A move that cannot be judged within `patience` is passed over.
    /// The second result is whether all were judged.
    pub fn review(
        &self,
        moves: &[String],
        patience: Duration,
        options: &Options,
    ) -> Result<(Vec<Mistake>, bool), Error> {
        let solve = |position: &Position| position.solve(&Ask::new(), &options.clone().time(patience));
        let mut position = self.clone();
        let mut answer = solve(self)?;
        let mut mistakes = Vec::new();
        let mut is_whole = true;
        for (played, number) in moves.iter().zip(1..) {
            let player = position.mover();
            let next = position.play(played, options)?;
            let before = std::mem::replace(&mut answer, solve(&next)?);
            match (
                before.outcome,
                answer.outcome.map(|outcome| if next.mover() == player { outcome } else { outcome.flipped() }),
            ) {
                (Some(was), Some(is)) if is < was => mistakes.push(Mistake {
                    number,
                    player,
                    played: played.clone(),
                    outcomes: [was, is],
                    better: before.chosen,
                }),
                (was, is) => is_whole &= was.and(is).is_some(),
            }
            position = next;
        }
        Ok((mistakes, is_whole))
    }

    /// The spelling of what a person typed. The move's name may be left out if only one has that many choices, and so
    /// may the brackets; a row and a column may be typed as on a chessboard, `b2` for `(1, 1)`.
    pub fn understand(&self, typed: &str) -> String {
        let (part, rest) = crate::spelling::part_number(typed.trim());
        let rules = self.parts[part.unwrap_or(1).clamp(1, self.parts.len()) - 1].rules();
        let mut words: Vec<String> =
            rest.split([' ', ',']).filter(|word| !word.is_empty()).map(str::to_owned).collect();
        if rest.contains(['(', '[']) || words.is_empty() {
            return typed.trim().to_owned();
        }
        let name = rules.moves.iter().any(|rule| rule.name == words[0]).then(|| words.remove(0));
        if let [word] = &words[..]
            && let (Some(letter @ b'a'..=b'z'), Some(Ok(row @ 1..))) =
                (word.to_ascii_lowercase().bytes().next(), word.get(1..).map(str::parse::<u32>))
        {
            words = vec![(row - 1).to_string(), (letter - b'a').to_string()];
        }
        let fitting: Vec<_> = rules.moves.iter().filter(|rule| rule.choices.len() == words.len()).collect();
        let are_values = words.iter().all(|word| word.parse::<i64>().is_ok() || word.parse::<bool>().is_ok());
        let Some(name) =
            name.or_else(|| fitting.first().filter(|_| fitting.len() == 1 && are_values).map(|rule| rule.name.clone()))
        else {
            return typed.trim().to_owned();
        };
        let prefix = part.map_or(String::new(), |part| format!("{part}: "));
        if words.is_empty() { prefix + &name } else { format!("{prefix}{name}({})", words.join(", ")) }
    }
}
