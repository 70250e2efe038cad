//! Plays a declared strategy against every reply.
//!
//! Where play surely ends, the strategy is first made a game of its own and run as native code. That tells only how well it
//! does. The rest of this file finds how it fails, and serves all other cases.
//!
//! The situations are visited in order of the length of the shortest play to them, so the first failure is a shortest
//! one. Each is visited once, and all are kept. If none fails, what remains is whether play can go on for ever.

use std::collections::BTreeMap;
use std::ops::ControlFlow;

use rustc_hash::FxHashMap;
use winward_answer::strategy::{Defeat, Recipe, Strategy, Trial};
use winward_core::{Budget, Game, Halt, Limit, Moves, Outcome, Player};
use winward_lang::tree::{self, Trigger};
use winward_lang::{Advice, Instance, Interpreter, Move, Position, Successor};
use winward_pack::{Native, Packed, Packing};
use winward_solve::following::Follower;
use winward_verify::boards::StrategyTable;

use crate::error::checked;
use crate::methods::search::tabulate_strategy;
use crate::{Error, Options};

/// The situations that one thread looks at in one go, and the most that all look at before their results are entered.
const BATCH: usize = 256;
const LARGEST_ROUND: usize = 32 * BATCH;

/// Plays `strategy` from the start of `game`, to which `last_move` led. `with_table` asks for its moves as a table too.
pub fn try_strategy(
    game: &Instance,
    strategy: &tree::Strategy,
    last_move: Option<&Move>,
    with_table: bool,
    options: &Options,
) -> Result<Trial, Error> {
    super::refuse_points(game.rules())?;
    let budget = &options.budget;
    let may_cycle = !winward_structure::play_surely_ends(game, budget)?;
    // A strategy need not respect the game's symmetries.
    let packing = Packing { symmetry: false, ..options.packing };
    let is_compiled = !may_cycle && !matches!(packing.native, Native::Never);
    let mut trial = match is_compiled.then(|| compiled_guarantee(game, strategy, last_move, packing, budget)).flatten()
    {
        Some(guarantee) => holds(strategy.player, guarantee),
        None => Packed::run(game, [], packing, budget, |game| {
            let (referee, edges) = (Referee { game, strategy, budget }, may_cycle.then(Vec::new));
            Exploration { referee, numbers: FxHashMap::default(), nodes: Vec::new(), edges }.run(last_move)
        })?,
    };
    if let Trial::Holds(found) = &mut trial
        && let Strategy { guarantee, recipe, .. } = &mut **found
        && with_table
    {
        // A table cannot tell two ways into one position apart, so it is kept only if it passes on its own.
        let table = as_table(game, strategy, last_move, *guarantee, budget)?;
        *recipe = Recipe::Declared(checked(table, game, budget).ok());
    }
    Ok(trial)
}

fn holds(player: Player, guarantee: Outcome) -> Trial {
    Trial::Holds(Box::new(Strategy { player, guarantee, recipe: Recipe::Declared(None), assumes: Vec::new() }))
}

/// What the strategy is sure of, if it holds and nothing goes wrong. Its game evaluates rules that the strategy would not come to,
/// so an error in it may be none of the user's.
fn compiled_guarantee(
    game: &Instance,
    strategy: &tree::Strategy,
    last_move: Option<&Move>,
    packing: Packing,
    budget: &Budget,
) -> Option<Outcome> {
    let following = game.following(strategy, last_move).filter(|_| packing.horizon.is_none())?;
    let start = following.free.start();
    let guarantee = Packed::run(&following.free, [], packing, budget, |free| {
        let advised = &Packed::with_bits(&following.advised, &[], &free.bits(), packing, budget)?.ok_or(Limit::Size)?;
        let follower = Follower { free, advised, allows_any: following.allows_any };
        follower.guarantee(&free.pack(start)?.ok_or(Limit::Horizon)?, start.mover == strategy.player, budget)
    });
    guarantee.ok().filter(|&guarantee| guarantee > Outcome::Lose)
}

fn as_table(
    game: &Instance,
    strategy: &tree::Strategy,
    last_move: Option<&Move>,
    guarantee: Outcome,
    budget: &Budget,
) -> Result<StrategyTable, Halt> {
    let interpreter = Interpreter::new(game, budget);
    tabulate_strategy(game, strategy.player, guarantee, budget, |decision| {
        match interpreter.advice(strategy, decision.position, decision.reached_by.or(last_move))? {
            Advice::Play(advised) => Ok(decision.moves.iter().position(|own| *own == advised).unwrap_or(0)),
            Advice::Any | Advice::Nothing => Ok(0),
        }
    })
}

/// What the future of play depends on. The last move is kept only where the strategy is about to read it.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Situation {
    key: Box<[u64]>,
    mover: Player,
    last_move: Option<Move>,
}

/// A move and, if the strategy's answer to it is fixed, that too. This keeps most of its turns out of the table.
struct Step {
    moves: Vec<Move>,
    to: Situation,
}

/// What can happen in a situation.
enum Visit {
    /// With this outcome for the strategy's player.
    Ended(Outcome),
    NoMove,
    Steps(Vec<Step>),
}

/// Tells what can happen in each situation.
struct Referee<'a> {
    game: &'a Packed,
    strategy: &'a tree::Strategy,
    budget: &'a Budget,
}

impl Referee<'_> {
    fn situation(&self, position: &Position, last_move: Option<&Move>) -> Result<Situation, Halt> {
        let is_read = position.mover == self.strategy.player
            && self.strategy.rules.iter().any(|rule| !matches!(rule.trigger, Trigger::Always));
        let key = self.game.pack(position)?.ok_or(Limit::Horizon)?.into();
        Ok(Situation { key, mover: position.mover, last_move: last_move.filter(|_| is_read).cloned() })
    }

    /// The outcome for the strategy's player, if play has ended.
    fn ending(&self, situation: &Situation, scratch: &mut Moves) -> Result<Option<Outcome>, Halt> {
        scratch.clear();
        let ending = self.game.expand(&situation.key, scratch)?;
        Ok(if situation.mover == self.strategy.player { ending } else { ending.map(Outcome::flipped) })
    }

    fn visit(&self, situation: &Situation, interpreter: &Interpreter<'_>, scratch: &mut Moves) -> Result<Visit, Halt> {
        if let Some(outcome) = self.ending(situation, scratch)? {
            return Ok(Visit::Ended(outcome));
        }
        let position = Position { mover: situation.mover, ..self.game.unpack(&situation.key) };
        let advice = match position.mover == self.strategy.player {
            true => interpreter.advice(self.strategy, &position, situation.last_move.as_ref())?,
            false => Advice::Any,
        };
        let mut moves = Vec::new();
        match advice {
            Advice::Nothing => return Ok(Visit::NoMove),
            Advice::Play(next) => moves.push(next),
            Advice::Any => interpreter.each_move(&position, |next| {
                moves.push(next);
                ControlFlow::Continue(())
            })?,
        }
        moves.into_iter().map(|next| self.step(next, interpreter, scratch)).collect::<Result<_, _>>().map(Visit::Steps)
    }

    fn step(&self, next: Successor, interpreter: &Interpreter<'_>, scratch: &mut Moves) -> Result<Step, Halt> {
        let reached = self.situation(&next.position, Some(&next.chosen))?;
        if reached.mover == self.strategy.player
            && self.ending(&reached, scratch)?.is_none()
            && let Advice::Play(answer) = interpreter.advice(self.strategy, &next.position, Some(&next.chosen))?
        {
            let to = self.situation(&answer.position, Some(&answer.chosen))?;
            return Ok(Step { moves: vec![next.chosen, answer.chosen], to });
        }
        Ok(Step { moves: vec![next.chosen], to: reached })
    }
}

/// A situation, and the shortest play to it that is known.
struct Node {
    situation: Situation,
    /// The number of moves in that play.
    depth: usize,
    /// The node before it, and the moves between them.
    parent: usize,
    moves: Vec<Move>,
}

struct Exploration<'a> {
    referee: Referee<'a>,
    /// The index of each situation's node. The start has 0.
    numbers: FxHashMap<Situation, usize>,
    nodes: Vec<Node>,
    /// Kept only where play may not end.
    edges: Option<Vec<Vec<usize>>>,
}

impl Exploration<'_> {
    fn run(&mut self, last_move: Option<&Move>) -> Result<Trial, Halt> {
        let Referee { game, budget, .. } = self.referee;
        let start = self.referee.situation(game.instance().start(), last_move)?;
        self.numbers.insert(start.clone(), 0);
        self.nodes.push(Node { situation: start, depth: 0, parent: 0, moves: Vec::new() });
        // The nodes to visit, by depth. A step is one move or two, so a node may be listed again at a lesser depth.
        let mut levels = BTreeMap::from([(0, vec![0])]);
        let mut worst = Outcome::Win;
        let mut lease = budget.lease(0)?;
        let bytes_each = 600 + 16 * game.words();
        let mut most_steps = 1;

        while let Some((depth, mut level)) = levels.pop_first() {
            level.retain(|&number| self.nodes[number].depth == depth);
            let mut waiting = &level[..];
            while !waiting.is_empty() {
                // The steps of a round are all held at once, so they get a part of the memory that is left.
                let affordable = (budget.memory_left() / 2 / (most_steps * bytes_each)).clamp(1, LARGEST_ROUND);
                let (round, later) = waiting.split_at(affordable.min(waiting.len()));
                waiting = later;
                for (&number, visit) in round.iter().zip(self.visit_all(round)?) {
                    match visit {
                        Visit::Ended(Outcome::Lose) => return Ok(self.failure(Defeat::Loses, self.line_to(number))),
                        Visit::NoMove => return Ok(self.failure(Defeat::HasNoMove, self.line_to(number))),
                        Visit::Ended(outcome) => worst = worst.min(outcome),
                        Visit::Steps(steps) => {
                            most_steps = most_steps.max(steps.len());
                            steps.into_iter().for_each(|step| self.enter(number, step, &mut levels));
                        }
                    }
                }
                lease.resize(self.nodes.len() * bytes_each)?;
                budget.report("positions played", self.nodes.len() as u64, None);
            }
        }
        self.judge_endless_play(worst)
    }

    fn visit_all(&self, numbers: &[usize]) -> Result<Vec<Visit>, Halt> {
        let Referee { game, budget, .. } = self.referee;
        let batches: Vec<&[usize]> = numbers.chunks(BATCH).collect();
        let mut scratch: Vec<Moves> =
            (0..budget.threads().min(batches.len())).map(|_| Moves::new(game.words())).collect();
        let visits = budget.pool().try_map_with(&mut scratch, batches.len(), |scratch, batch| {
            budget.check()?;
            let interpreter = Interpreter::new(game.instance(), budget);
            let visit = |&number: &usize| self.referee.visit(&self.nodes[number].situation, &interpreter, scratch);
            batches[batch].iter().map(visit).collect::<Result<Vec<_>, _>>()
        })?;
        Ok(visits.into_iter().flatten().collect())
    }

    /// Records `step` from the node `from`, and lists its end for a visit if this is the shortest play to it so far.
    fn enter(&mut self, from: usize, step: Step, levels: &mut BTreeMap<usize, Vec<usize>>) {
        let to = *self.numbers.entry(step.to).or_insert_with_key(|situation| {
            self.nodes.push(Node { situation: situation.clone(), depth: usize::MAX, parent: from, moves: Vec::new() });
            self.nodes.len() - 1
        });
        if let Some(edges) = &mut self.edges {
            edges.resize(self.nodes.len(), Vec::new());
            edges[from].push(to);
        }
        let depth = self.nodes[from].depth + step.moves.len();
        let node = &mut self.nodes[to];
        if depth < node.depth {
            node.depth = depth;
            node.parent = from;
            node.moves = step.moves;
            levels.entry(depth).or_default().push(to);
        }
    }

    /// The result, given that every play which ends gets the strategy at least `worst`.
    fn judge_endless_play(&self, worst: Outcome) -> Result<Trial, Halt> {
        let player = self.referee.strategy.player;
        let guarantee = match (self.cycle(), self.referee.game.instance().rules().endless) {
            (Some(cycle), Some(winner)) if winner != player => {
                return Ok(self.failure(Defeat::LosesEndlessPlay, self.line_round(&cycle)?));
            }
            (Some(_), None) => Outcome::Draw,
            _ => worst,
        };
        Ok(holds(player, guarantee))
    }

    fn failure(&self, defeat: Defeat, line: Vec<Move>) -> Trial {
        let game = self.referee.game.instance();
        Trial::Fails(defeat, line.into_iter().map(|chosen| winward_answer::Move::plain(game, chosen)).collect())
    }

    fn line_to(&self, number: usize) -> Vec<Move> {
        let parent = |&number: &usize| (number > 0).then(|| self.nodes[number].parent);
        let backwards: Vec<usize> = std::iter::successors(Some(number), parent).collect();
        backwards.iter().rev().flat_map(|&number| self.nodes[number].moves.clone()).collect()
    }

    /// The play that reaches `cycle` and goes round it once.
    fn line_round(&self, cycle: &[usize]) -> Result<Vec<Move>, Halt> {
        let mut line = self.line_to(cycle[0]);
        for (index, visit) in self.visit_all(cycle)?.into_iter().enumerate() {
            let next = &self.nodes[cycle[(index + 1) % cycle.len()]].situation;
            if let Visit::Steps(steps) = visit
                && let Some(step) = steps.into_iter().find(|step| step.to == *next)
            {
                line.extend(step.moves);
            }
        }
        Ok(line)
    }

    /// Some cycle of nodes, found depth first.
    fn cycle(&self) -> Option<Vec<usize>> {
        let edges = self.edges.as_ref().filter(|edges| !edges.is_empty())?;
        let mut tried = vec![0; edges.len()];
        let mut is_on_line = vec![false; edges.len()];
        let mut line = vec![0];
        while let Some(&number) = line.last() {
            is_on_line[number] = tried[number] < edges[number].len();
            let Some(&next) = edges[number].get(tried[number]) else {
                line.pop();
                continue;
            };
            tried[number] += 1;
            if is_on_line[next] {
                return Some(line.split_off(line.iter().position(|&earlier| earlier == next)?));
            }
            line.push(next);
        }
        None
    }
}
