//! A strategy as a table, pruned to the positions that it can reach.

use std::collections::VecDeque;

use rustc_hash::FxHashSet;
use winward_answer::strategy::{Recipe, Strategy};
use winward_answer::{Chosen, Depth, MovesWanted, Part, Wanted};
use winward_core::{Budget, Game, Halt, Limit, Moves, Outcome, Player};
use winward_lang::{Expansion, Instance, Interpreter, Move, Position, Successor, Value};
use winward_pack::Packed;
use winward_solve::general::{Solution, Verdict, solve_all};
use winward_verify::boards::{StrategyTable, written};

use crate::error::checked;
use crate::question::Question;
use crate::{Error, Options, patience};

/// A longer table belongs to a game that is too large to list, and nobody would read it.
const MOST_ROWS_TO_SHORTEN: usize = 5000;

/// A position in which the strategy's player is to move.
pub(crate) struct Decision<'a> {
    pub(crate) position: &'a Position,
    /// The move that first led here.
    pub(crate) reached_by: Option<&'a Move>,
    pub(crate) moves: &'a [Successor],
    /// The positions that the strategy has met so far.
    seen: &'a FxHashSet<Position>,
}

/// Plays every reply, breadth first, against the moves whose index `choose` gives.
pub(crate) fn tabulate_strategy(
    game: &Instance,
    player: Player,
    guarantee: Outcome,
    budget: &Budget,
    mut choose: impl FnMut(&Decision<'_>) -> Result<usize, Halt>,
) -> Result<StrategyTable, Halt> {
    let interpreter = Interpreter::new(game, budget);
    let bytes_each = 256 + 16 * game.start().state.iter().map(Value::size).sum::<u64>() as usize;
    let mut lease = budget.lease(0)?;
    let mut table =
        StrategyTable { player: player.number() as u8, wins: guarantee == Outcome::Win, moves: Default::default() };
    let mut seen = FxHashSet::from_iter([game.start().clone()]);
    let mut queue = VecDeque::from([(game.start().clone(), None)]);
    while let Some((position, reached_by)) = queue.pop_front() {
        budget.check()?;
        lease.resize(seen.len() * bytes_each)?;
        let Expansion::Moves(mut moves) = interpreter.expand(&position)? else { continue };
        if position.mover == player {
            let index =
                choose(&Decision { position: &position, reached_by: reached_by.as_ref(), moves: &moves, seen: &seen })?;
            moves = vec![moves.swap_remove(index)];
            table.moves.insert(written(game.rules(), &position), game.rules().spell(&moves[0].chosen));
        }
        for next in moves {
            if seen.insert(next.position.clone()) {
                queue.push_back((next.position, Some(next.chosen)));
            }
        }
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
pub(super) fn find(game: &Instance, player: Player, guarantee: Outcome, options: &Options) -> Result<Strategy, Error> {
    let budget = &options.budget;
    // Where play may repeat, only remoteness tells a win from going round in circles; and a search does not hold draws.
    let needs_remoteness = guarantee == Outcome::Draw || !winward_structure::play_surely_ends(game, budget)?;
    let wanted =
        Wanted { depth: if needs_remoteness { Depth::Remoteness } else { Depth::Outcome }, ..Wanted::default() };
    let from_one_solution = Packed::run(game, [], options.packing, budget, |packed| {
        let solution = if guarantee == Outcome::Draw && game.rules().endless == Some(player.other()) {
            solve_all(&DrawWins(packed), &packed.pack(game.start())?.ok_or(Limit::Horizon)?, budget)?
        } else {
            super::solution(packed, [game.start()], wanted, budget, &mut |_| {})?
        };
        tabulate_strategy(game, player, guarantee, budget, |decision| best_move(decision, guarantee, packed, &solution))
    });
    let table = match from_one_solution {
        // A short win was found without the table of the search, so each position needs a search of its own.
        Err(Halt::Limit(Limit::Horizon)) if !needs_remoteness => {
            tabulate_strategy(game, player, guarantee, budget, |decision| Ok(searched_move(game, decision, options)?))
        }
        other => other,
    };
    let table = shortened(table?, game, player, guarantee, budget);
    Ok(Strategy { player, guarantee, recipe: Recipe::Table(checked(table, game, budget)?), assumes: Vec::new() })
}

/// `table`, or a shorter one if that is found soon.
fn shortened(
    table: StrategyTable,
    game: &Instance,
    player: Player,
    guarantee: Outcome,
    budget: &Budget,
) -> StrategyTable {
    let budget = &patience::for_an_argument(budget);
    let shorter = || {
        (2..=MOST_ROWS_TO_SHORTEN).contains(&table.moves.len()).then_some(())?;
        let moves = winward_explain::short_strategy(game, player, guarantee, budget).ok()??;
        let choose = |decision: &Decision<'_>| {
            let chosen = moves.get(decision.position);
            Ok(decision.moves.iter().position(|next| Some(&next.chosen) == chosen).ok_or(Limit::Size)?)
        };
        tabulate_strategy(game, player, guarantee, budget, choose).ok()
    };
    shorter().filter(|own| own.moves.len() < table.moves.len()).unwrap_or(table)
}

/// Of the moves that keep the outcome and get nearer the end, one that leads to a position met before keeps the table small.
fn best_move(decision: &Decision<'_>, guarantee: Outcome, game: &Packed, solution: &Solution) -> Result<usize, Halt> {
    let verdict_of = |position: &Position| -> Result<Verdict, Halt> {
        Ok(game.pack(position)?.map(|key| solution.verdict(game, &key)).unwrap_or_default())
    };
    let own = verdict_of(decision.position)?;
    let mut candidates = Vec::new();
    for (index, next) in decision.moves.iter().enumerate() {
        let verdict = verdict_of(&next.position)?;
        let outcome = verdict.outcome.map(|outcome| if next.again { outcome } else { outcome.flipped() });
        let is_nearer = own.remoteness.is_none_or(|own| verdict.remoteness.is_some_and(|moves| moves < own));
        if outcome >= own.outcome.max(Some(guarantee)) && is_nearer {
            let is_new = !decision.seen.contains(&next.position);
            candidates.push((is_new, verdict.remoteness, index));
        }
    }
    let (.., index) = candidates.into_iter().min().ok_or(solution.limit().unwrap_or(Limit::Horizon))?;
    Ok(index)
}

fn searched_move(game: &Instance, decision: &Decision<'_>, options: &Options) -> Result<usize, Error> {
    let position = Part::from(game.with_start(decision.position.clone())).into();
    let question = Question { positions: &[&position], wanted: Wanted::moves(MovesWanted::One) };
    let answer = super::answers(&question, options, |_| {})?.remove(0);
    let best = answer.best_move.map(|best| best.chosen);
    let index = decision.moves.iter().position(|next| best == Some(Chosen::Plain(next.chosen.clone())));
    Ok(index.ok_or(answer.limit.unwrap_or(Limit::Horizon))?)
}
