//! A strategy as a table, pruned to the positions that it can reach.

use std::collections::VecDeque;

use rustc_hash::FxHashSet;
use winward_core::{Budget, Game, Halt, Moves};
use winward_lang::{Expansion, Instance, Interpreter, Move, Position, Successor};
use winward_pack::Packed;
use winward_solve::general::solve_all;
use winward_verify::boards::{StrategyTable, written};

use crate::solve::search;
use crate::{Ask, Error, Limit, Options, Outcome, Player};

/// Plays every reply against the moves that `choose` picks. It gets a position, the move that first led there, its
/// moves, and the positions met so far.
pub(super) fn follow(
    instance: &Instance,
    player: Player,
    guarantee: Outcome,
    budget: &Budget,
    mut choose: impl FnMut(&Position, Option<&Move>, &[Successor], &FxHashSet<Position>) -> Result<usize, Halt>,
) -> Result<StrategyTable, Error> {
    let rules = instance.rules();
    let interpreter = Interpreter::new(instance, budget);
    let mut lease = budget.lease(0)?;
    let mut table =
        StrategyTable { player: player.number() as u8, wins: guarantee == Outcome::Win, moves: Default::default() };
    let mut seen = FxHashSet::from_iter([instance.start().clone()]);
    let mut queue = VecDeque::from([(instance.start().clone(), None)]);
    while let Some((position, reached_by)) = queue.pop_front() {
        budget.check()?;
        lease.resize(
            seen.len() * (256 + 16 * position.state.iter().map(|value| value.size() as usize).sum::<usize>()),
        )?;
        let Expansion::Moves(mut moves) = interpreter.expand(&position)? else { continue };
        if position.mover == player {
            moves = vec![moves.swap_remove(choose(&position, reached_by.as_ref(), &moves, &seen)?)];
            table.moves.insert(written(rules, &position), rules.spell(&moves[0].chosen));
        }
        queue.extend(
            moves
                .into_iter()
                .filter(|next| seen.insert(next.position.clone()))
                .map(|next| (next.position, Some(next.chosen))),
        );
    }
    Ok(table)
}

/// A game in which a drawn ending is a win for the player who loses endless play. That player holds a draw only by
/// reaching one, and remoteness here shows the way.
struct DrawWins<'a>(&'a Packed);

impl Game for DrawWins<'_> {
    fn words(&self) -> usize {
        self.0.words()
    }

    fn expand(&self, position: &[u64], moves: &mut Moves) -> Result<Option<Outcome>, Halt> {
        let decided = |ending| if ending == Outcome::Draw { self.0.endless(position).flipped() } else { ending };
        Ok(self.0.expand(position, moves)?.map(decided))
    }

    fn canonical(&self, position: &mut [u64]) {
        self.0.canonical(position);
    }
}

/// A table by which `player` gets `guarantee`, which is what the game is worth to that player.
pub(super) fn solved(
    instance: &Instance,
    player: Player,
    guarantee: Outcome,
    options: &Options,
) -> Result<StrategyTable, Error> {
    let budget = &options.budget;
    // Where play may repeat, only remoteness tells a win from going round in circles; and a search does not hold draws.
    let ask =
        Ask::new().remoteness(guarantee == Outcome::Draw || !winward_structure::play_surely_ends(instance, budget)?);
    let attempt = |ask: Ask| {
        Packed::run(instance, [], options.packing, budget, |game| {
            let solution = if guarantee == Outcome::Draw && instance.rules().endless == Some(player.other()) {
                solve_all(&DrawWins(game), &game.pack(instance.start())?.ok_or(Limit::Horizon)?, budget)?
            } else {
                search::solution(game, [instance.start()], &ask, u64::MAX, budget)?.ok_or(Limit::Memory)?
            };
            let mut outgrown = None;
            let table = follow(instance, player, guarantee, budget, |position, _, moves, seen| {
                let mut verdict = |position: &Position| match game.pack(position) {
                    Ok(key) => key.map(|key| solution.verdict(game, &key)).unwrap_or_default(),
                    Err(halt) => {
                        outgrown = Some(halt);
                        Default::default()
                    }
                };
                let own = verdict(position);
                let merit = |(at, next): (usize, &Successor)| {
                    let verdict = verdict(&next.position);
                    let outcome = verdict.outcome.map(|outcome| if next.again { outcome } else { outcome.flipped() });
                    let is_nearer = own.remoteness.is_none()
                        || verdict.remoteness.is_some_and(|moves| Some(moves) < own.remoteness);
                    (outcome >= own.outcome.max(Some(guarantee)) && is_nearer)
                        .then(|| (!seen.contains(&next.position), verdict.remoteness, at))
                };
                Ok(moves
                    .iter()
                    .enumerate()
                    .filter_map(merit)
                    .min()
                    .ok_or(solution.limit().unwrap_or(Limit::Horizon))?
                    .2)
            });
            outgrown.map_or(table.map_err(Halt::from), Err)
        })
    };
    match attempt(ask) {
        // A short win was found without the table of the search.
        Err(Halt::Limit(Limit::Horizon)) if !ask.remoteness => {
            follow(instance, player, guarantee, budget, |position, _, moves, _| {
                let chosen = search::solve(&instance.with_start(position.clone()), &ask, options)?;
                Ok(moves
                    .iter()
                    .position(|next| Some(instance.rules().spell(&next.chosen)) == chosen.chosen)
                    .ok_or(chosen.limit.unwrap_or(Limit::Horizon))?)
            })
        }
        other => Ok(other?),
    }
}
