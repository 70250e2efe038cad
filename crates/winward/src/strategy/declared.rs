//! Plays a declared strategy against every reply, breadth first, so that the first failure is a shortest one.

use std::collections::BTreeMap;
use std::ops::ControlFlow;

use rayon::prelude::*;
use rustc_hash::FxHashMap;
use winward_core::{Budget, Game, Halt, Limit, Moves};
use winward_lang::tree::{self, Trigger};
use winward_lang::{Advice, Instance, Interpreter, Move, Successor};
use winward_pack::{Packed, Packing};
use winward_verify::boards::StrategyTable;

use super::{Kind, Strategy, verb};
use crate::certificate::checked;
use crate::{Error, Options, Outcome, Player, Position, Status};

/// The situations that one thread looks at in one go.
const BATCH: usize = 256;

/// What the future of play depends on. The last move is kept only where the strategy is about to read it.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Situation {
    key: Box<[u64]>,
    mover: Player,
    last: Option<Move>,
}

enum Visit {
    /// With this outcome for the strategy's player.
    Ended(Outcome),
    NoMove,
    /// A move and, if the strategy's answer to it is fixed, that too. This keeps most of its turns out of the table.
    Steps(Vec<(Vec<Move>, Situation)>),
}

struct Play<'a> {
    game: &'a Packed,
    strategy: &'a tree::Strategy,
    budget: &'a Budget,
    numbers: FxHashMap<Situation, usize>,
    /// Each situation, with the one before it on a shortest play and the moves between them.
    nodes: Vec<(Situation, usize, Vec<Move>)>,
    /// Kept only where play may not end.
    edges: Option<Vec<Vec<usize>>>,
}

pub(super) fn check(
    position: &Position,
    instance: &Instance,
    strategy: &tree::Strategy,
    with_certificate: bool,
    options: &Options,
) -> Result<Strategy, Error> {
    let budget = &options.budget;
    let rules = instance.rules();
    let last = position
        .subject
        .as_ref()
        .and_then(|subject| subject.after.last())
        .map(|spelt| rules.read_move(crate::spelling::part_number(spelt).1, budget))
        .transpose()?;
    let pool = rayon::ThreadPoolBuilder::new()
        .num_threads(budget.threads())
        .stack_size(16 << 20)
        .build()
        .map_err(|_| Limit::Memory)?;
    let may_cycle = !winward_structure::play_surely_ends(instance, budget)?;
    let mut found = Packed::run(instance, [], Packing { symmetry: false, ..options.packing }, budget, |game| {
        let mut play = Play {
            game,
            strategy,
            budget,
            numbers: FxHashMap::default(),
            nodes: Vec::new(),
            edges: may_cycle.then(Vec::new),
        };
        pool.install(|| play.verdict(last.clone()))
    })?;
    if let Some(guarantee) = found.guarantee.filter(|_| with_certificate) {
        // A table cannot tell two ways into one position apart, so it is kept only if it passes on its own.
        let table = as_table(instance, strategy, last, guarantee, budget)?;
        found.certificate = checked(table, instance, budget).ok().and_then(|table| position.certificate(&table));
    }
    Ok(found)
}

fn as_table(
    instance: &Instance,
    strategy: &tree::Strategy,
    last: Option<Move>,
    guarantee: Outcome,
    budget: &Budget,
) -> Result<StrategyTable, Error> {
    let interpreter = Interpreter::new(instance, budget);
    super::table::follow(instance, strategy.player, guarantee, budget, |position, reached_by, moves, _| {
        let advised =
            if let Advice::Play(next) = interpreter.advice(strategy, position, reached_by.or(last.as_ref()))? {
                moves.iter().position(|own| *own == next)
            } else {
                None
            };
        Ok(advised.unwrap_or(0))
    })
}

impl Play<'_> {
    fn situation(&self, position: &winward_lang::Position, last: Option<&Move>) -> Result<Situation, Halt> {
        let is_read = position.mover == self.strategy.player
            && self.strategy.rules.iter().any(|rule| !matches!(rule.trigger, Trigger::Always));
        Ok(Situation {
            key: self.game.pack(position)?.ok_or(Limit::Horizon)?.into(),
            mover: position.mover,
            last: last.filter(|_| is_read).cloned(),
        })
    }

    fn ending(&self, situation: &Situation, scratch: &mut Moves) -> Result<Option<Outcome>, Halt> {
        scratch.clear();
        Ok(self
            .game
            .expand(&situation.key, scratch)?
            .map(|outcome| if situation.mover == self.strategy.player { outcome } else { outcome.flipped() }))
    }

    fn visit(&self, situation: &Situation, interpreter: &Interpreter<'_>, scratch: &mut Moves) -> Result<Visit, Halt> {
        if let Some(outcome) = self.ending(situation, scratch)? {
            return Ok(Visit::Ended(outcome));
        }
        let position = winward_lang::Position { mover: situation.mover, ..self.game.unpack(&situation.key) };
        let mut moves = Vec::new();
        match if position.mover == self.strategy.player {
            interpreter.advice(self.strategy, &position, situation.last.as_ref())?
        } else {
            Advice::Any
        } {
            Advice::Nothing => return Ok(Visit::NoMove),
            Advice::Play(next) => moves.push(next),
            Advice::Any => interpreter.each_move(&position, |next| {
                moves.push(next);
                ControlFlow::Continue(())
            })?,
        }
        let step = |Successor { chosen, position, .. }| {
            let reached = self.situation(&position, Some(&chosen))?;
            if position.mover == self.strategy.player
                && self.ending(&reached, scratch)?.is_none()
                && let Advice::Play(answer) = interpreter.advice(self.strategy, &position, Some(&chosen))?
            {
                let answered = self.situation(&answer.position, Some(&answer.chosen))?;
                return Ok((vec![chosen, answer.chosen], answered));
            }
            Ok((vec![chosen], reached))
        };
        moves.into_iter().map(step).collect::<Result<_, Halt>>().map(Visit::Steps)
    }

    fn visit_all(&self, numbers: &[usize]) -> Result<Vec<Visit>, Halt> {
        let batch = |numbers: &[usize]| {
            let interpreter = Interpreter::new(self.game.instance(), self.budget);
            let mut scratch = Moves::new(self.game.words());
            self.budget.check()?;
            numbers
                .iter()
                .map(|&number| self.visit(&self.nodes[number].0, &interpreter, &mut scratch))
                .collect::<Result<Vec<_>, Halt>>()
        };
        let batches: Vec<_> = numbers.par_chunks(BATCH).map(batch).collect();
        Ok(batches.into_iter().collect::<Result<Vec<_>, _>>()?.into_iter().flatten().collect())
    }

    fn verdict(&mut self, last: Option<Move>) -> Result<Strategy, Halt> {
        let start = self.situation(self.game.instance().start(), last.as_ref())?;
        self.numbers.insert(start.clone(), 0);
        self.nodes.push((start, 0, Vec::new()));
        let mut depths = vec![0];
        let mut levels = BTreeMap::from([(0, vec![0])]);
        let mut worst = Outcome::Win;
        let mut lease = self.budget.lease(0)?;
        let bytes_each = 600 + 16 * self.game.words();
        let mut most_steps = 1;
        while let Some((depth, mut level)) = levels.pop_first() {
            level.retain(|&number| depths[number] == depth);
            let mut waiting = &level[..];
            while !waiting.is_empty() {
                // The steps of a round are all held at once, so they get a part of the memory that is left.
                let round = (self.budget.memory_left() / 2 / (most_steps * bytes_each)).clamp(1, 32 * BATCH);
                let numbers;
                (numbers, waiting) = waiting.split_at(round.min(waiting.len()));
                for (&number, visit) in numbers.iter().zip(self.visit_all(numbers)?) {
                    let steps = match visit {
                        Visit::Ended(Outcome::Lose) => {
                            return Ok(self.refuted("loses to this play:", self.line(number)));
                        }
                        Visit::NoMove => return Ok(self.refuted("has no move after this play:", self.line(number))),
                        Visit::Ended(outcome) => {
                            worst = worst.min(outcome);
                            continue;
                        }
                        Visit::Steps(steps) => steps,
                    };
                    most_steps = most_steps.max(steps.len());
                    for (moves, situation) in steps {
                        let next = *self.numbers.entry(situation).or_insert_with_key(|situation| {
                            self.nodes.push((situation.clone(), number, Vec::new()));
                            depths.push(usize::MAX);
                            depths.len() - 1
                        });
                        if let Some(edges) = &mut self.edges {
                            edges.resize(depths.len(), Vec::new());
                            edges[number].push(next);
                        }
                        if depth + moves.len() < depths[next] {
                            depths[next] = depth + moves.len();
                            levels.entry(depths[next]).or_default().push(next);
                            (self.nodes[next].1, self.nodes[next].2) = (number, moves);
                        }
                    }
                }
                lease.resize(self.nodes.len() * bytes_each)?;
                self.budget.report("positions played", self.nodes.len() as u64, None);
            }
        }
        let rules = self.game.instance().rules();
        let player = self.strategy.player;
        match (self.cycle(), rules.endless) {
            (Some(cycle), Some(winner)) if winner != player => {
                return Ok(self.refuted("loses to endless play, which begins:", self.line_round(&cycle)?));
            }
            (Some(_), None) => worst = Outcome::Draw,
            _ => {}
        }
        Ok(Strategy::proved(
            player,
            worst,
            Kind::Declared,
            format!(
                "Proved. With `{}`, {} {}, whatever the replies.",
                self.strategy.name,
                rules.player_name(player),
                verb(worst)
            ),
        ))
    }

    fn refuted(&self, how: &str, line: Vec<Move>) -> Strategy {
        let summary =
            format!("Refuted. `{}` {}", self.strategy.name, if line.is_empty() { "fails at the start." } else { how });
        let line = Some(line.iter().map(|chosen| self.game.instance().rules().spell(chosen)).collect());
        Strategy {
            status: Status::Refuted,
            player: Some(self.strategy.player),
            kind: Some(Kind::Declared),
            summary,
            line,
            ..Strategy::unknown()
        }
    }

    fn line(&self, number: usize) -> Vec<Move> {
        let path: Vec<usize> =
            std::iter::successors(Some(number), |&number| (number > 0).then_some(self.nodes[number].1)).collect();
        path.iter().rev().flat_map(|&number| self.nodes[number].2.clone()).collect()
    }

    /// The play that reaches a cycle and goes round it once.
    fn line_round(&self, cycle: &[usize]) -> Result<Vec<Move>, Halt> {
        let mut line = self.line(cycle[0]);
        for (visit, &next) in self.visit_all(cycle)?.into_iter().zip(cycle.iter().cycle().skip(1)) {
            let Visit::Steps(steps) = visit else { continue };
            line.extend(
                steps
                    .into_iter()
                    .find(|(_, situation)| *situation == self.nodes[next].0)
                    .into_iter()
                    .flat_map(|(moves, _)| moves),
            );
        }
        Ok(line)
    }

    /// Some cycle of situations, found depth first.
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
