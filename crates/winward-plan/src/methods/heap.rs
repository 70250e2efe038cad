//! Games on one heap, whose moves take fixed amounts or split it.
//!
//! The values are computed from heap 0 upwards, until they reach the heap that is asked about or prove a period. A value
//! is taken from the period only after the checker has accepted that.

use std::convert::Infallible;
use std::ops::RangeInclusive;
use std::sync::Arc;

use num_bigint::BigInt;
use num_traits::ToPrimitive;
use winward_answer::plan::{Method, Obstacle, Want};
use winward_answer::{Answer, Chosen, Depth, Engine, Evidence, Ground, MovesWanted, Nimber, Part, Row, Table, Worth};
use winward_automata::Numeration;
use winward_automata::logic::Precision;
use winward_core::heap::{HeapRules, Period};
use winward_core::{Budget, Limit, Measure};
use winward_lang::{Instance, Template};
use winward_solve::impartial::heap::HeapValues;
use winward_structure::impartial::{CounterGame, HeapGame, HeapReader};
use winward_structure::symbolic::Wide;
use winward_verify::period::Periodic;
use winward_verify::theorem::Theorem;
use winward_verify::{Checked, Statement};

use super::{Run, Technique};
use crate::error::{Attempt, checked, require, unless_untold};
use crate::question::{Question, Summands};
use crate::race::Lane;
use crate::table::classes::{self, ClassSums};
use crate::table::polynomial::Reading;
use crate::values::{HowMany, MOST_LISTED, Values};
use crate::{Error, TableQuestion};

/// One pair of heaps is hardly ever left by more moves than this.
const MOST_MOVES_TO_A_PAIR: usize = 1000;

/// A heap beyond 64 bits has the value of the first from here on that has its remainder by the period.
const FAR: u64 = 1 << 48;
/// A heap from this size on that can split has more winning moves than could ever be listed.
const BEYOND_LISTING: u64 = 1 << 32;

pub(super) struct Heap;

impl Technique for Heap {
    fn name(&self) -> Method {
        Method::Heap
    }

    fn lane(&self) -> Lane {
        Lane::Engines
    }

    fn solve(&self, question: &Question<'_>, run: &Run<'_>) -> Attempt<Vec<Answer>> {
        if question.is_misere() && question.has_sums() {
            question.needs_only_outcomes()?;
            return crate::quotient::answers(question, run);
        }
        super::solve_if_impartial(self, question, run)
    }

    fn values<'a>(&self, summands: &Summands<'a, '_>, run: &Run<'_>) -> Attempt<Box<dyn Values + 'a>> {
        let rules = summands.game.rules();
        require(rules.states.iter().all(|state| state.ty.depth == 0), Obstacle::OtherFamily)?;
        // Beyond 64 bits a theorem says more, but none is about a game that splits.
        if !rules.has_split() {
            summands.starts()?;
        }
        let last = summands.parts.iter().map(|part| part.largest_number()).max();
        let heaps = Heaps::new(summands.game, last, run.budget())?.ok_or(Obstacle::OtherFamily)?;
        heaps.bid(run)?;
        Ok(Box::new(heaps))
    }

    fn tabulate(&self, question: &TableQuestion<'_>, run: &Run<'_>) -> Attempt<Table> {
        let TableQuestion { starts, selection, wanted, .. } = *question;
        let needs_positions = wanted.moves > MovesWanted::Nothing
            || wanted.depth > Depth::Outcome
            || selection.condition.is_some()
            || !question.after.is_empty();
        require(!needs_positions && !starts.is_wide(), Obstacle::CannotGive(Want::WholeRanges))?;
        require(!question.misere, Obstacle::NoGrundyValues)?;
        let sizes = starts.template(&starts.rules().states[0].name).filter(|_| starts.ranges().len() == 1);
        let Some(&Template::Range(first @ 0.., last)) = sizes else { return Err(Obstacle::OtherFamily.into()) };
        let sizes = first as u64..=last as u64;

        let game = Instance::unvalidated(starts.rules().clone(), &starts.settings(0), false, run.budget())?;
        let heaps = Heaps::new(&game, Some(*sizes.end()), run.budget())?;
        let mut heaps =
            heaps.filter(|heaps| heaps.has_every_size && heaps.table().is_some()).ok_or(Obstacle::OtherFamily)?;
        let term = Reading { game: &game, budget: run.budget() }.term(question)?;
        heaps.bid(run)?;
        let restored = run.options.save.as_ref().map_or(Ok(()), |save| save.fill(&mut heaps, *sizes.end()));
        let limit = match restored.and_then(|()| heaps.at(*sizes.end())) {
            Ok(_) => None,
            Err(Error::Limit(limit)) => Some(limit),
            Err(fault) => return Err(fault.into()),
        };

        let Ok(summary) = classes::summary(question, 1, term.as_ref(), |exponents| {
            Ok::<_, Infallible>(heaps.class_sums(sizes.clone(), exponents[0]))
        });
        if selection.summary {
            return Ok(Table { engine: Some(Engine::Heap), limit, ..summary });
        }
        let mut table = Table { engine: Some(Engine::Heap), limit, sum: summary.sum, ..Table::default() };
        let rows = usize::try_from(last - first).unwrap_or(usize::MAX).saturating_add(1);
        // The facade holds the rows a second time, and a list that grows holds them twice.
        let _lease = run.budget().lease(rows.saturating_mul(4 * size_of::<Row>()))?;
        for (n, ordinal) in sizes.zip(0..) {
            let worth = heaps.known(n).map(|value| Worth::from(Nimber::from(value)));
            let outcome = worth.as_ref().map(|worth| worth.outcome);
            let grundy = worth.and_then(|worth| worth.grundy).filter(|_| wanted.grundy);
            table.add_row(Row { ordinal, outcome, grundy, ..Row::default() }, selection);
        }
        Ok(table)
    }
}

/// The values of one game's heaps.
pub(crate) struct Heaps {
    pub(crate) game: Instance,
    source: Source,
    /// Whether every size from 0 up is known to be valid.
    pub(crate) has_every_size: bool,
    /// No value is taken from the period until this is there.
    period: Option<Arc<Checked<Periodic>>>,
    pub(crate) budget: Budget,
}

enum Source {
    /// A move may leave any smaller heap, so a heap's size is its value.
    Size(Arc<Checked<Theorem>>),
    /// The moves, and the values so far.
    Table(HeapRules, Box<HeapValues>),
}

/// The theorem that a heap's size is its Grundy value.
pub(crate) fn size_is_the_value(game: &Instance) -> Theorem {
    let grundy = Some(game.rules().states[0].name.clone());
    Theorem {
        states: Statement { measure: Measure::Grundy, grundy, ..Statement::default() },
        numeration: Numeration::Base(2),
        precision: Precision::default(),
        ranking: vec![vec![1]],
        cycles: false,
        automaton: None,
        labels: None,
        reply: Vec::new(),
    }
}

impl Heaps {
    /// For the heaps up to `last`, or else for all, if this is a game on one heap.
    pub(crate) fn new(game: &Instance, last: Option<u64>, budget: &Budget) -> Result<Option<Self>, Error> {
        let table = |moves: HeapRules| Source::Table(moves.clone().normalised(), Box::new(HeapValues::new(moves)));
        let (source, has_every_size) = match unless_untold(HeapGame::new(game, budget))?.flatten() {
            Some(HeapGame { moves: Some(moves), has_every_size }) => (table(moves.clone()), *has_every_size),
            // The checker takes no theorem about a game that splits.
            Some(HeapGame { moves: None, has_every_size }) if !game.rules().has_split() => {
                (Source::Size(Arc::new(checked(size_is_the_value(game), game, budget)?)), *has_every_size)
            }
            _ => {
                let takes = last.map(|last| CounterGame::takes_up_to(game, last, budget)).transpose()?;
                let Some(takes) = takes.flatten() else { return Ok(None) };
                (table(takes), true)
            }
        };
        Ok(Some(Self { game: game.clone(), source, has_every_size, period: None, budget: budget.clone() }))
    }

    /// A search would find the same values one move at a time. Where the kinds of move are finitely many, any pattern
    /// that the prover could find is a period, which shows here sooner.
    fn bid(&self, run: &Run<'_>) -> Result<(), Limit> {
        run.turn.commit()?;
        run.turn.supersede(Lane::Search)?;
        match &self.source {
            Source::Table(moves, _) if !moves.complete => Ok(()),
            Source::Table(..) | Source::Size(_) => run.turn.supersede(Lane::Theorem),
        }
    }

    /// The values so far, unless each heap's size is its value.
    pub(crate) fn table(&self) -> Option<&HeapValues> {
        if let Source::Table(_, values) = &self.source { Some(values) } else { None }
    }

    pub(crate) fn table_mut(&mut self) -> Option<&mut HeapValues> {
        if let Source::Table(_, values) = &mut self.source { Some(values) } else { None }
    }

    /// Computes values until heap `n` has one, or a period gives it one.
    pub(crate) fn reach(&mut self, n: u64) -> Result<(), Limit> {
        match &mut self.source {
            Source::Table(_, values) if values.value(n).is_none() => values.reach(n, &self.budget),
            _ => Ok(()),
        }
    }

    /// The value of heap `n`.
    pub(crate) fn at(&mut self, n: u64) -> Result<u64, Error> {
        self.reach(n)?;
        if self.known(n).is_none()
            && let Some(period) = self.period()
        {
            self.period = Some(Arc::new(checked(period, &self.game, &self.budget)?));
        }
        Ok(self.known(n).ok_or(Limit::Memory)?)
    }

    /// The same, if it needs no more work.
    pub(crate) fn known(&self, n: u64) -> Option<u64> {
        let Some(values) = self.table() else { return Some(n) };
        values.value(n).filter(|_| n < values.computed() as u64 || self.period.is_some())
    }

    /// The argument for the least period, once the values show that. It has not been checked.
    pub(crate) fn period(&self) -> Option<Periodic> {
        let Source::Table(moves, values) = &self.source else { return None };
        let Period { period, preperiod } = values.period()?;
        Some(Periodic {
            moves: moves.clone(),
            period: period as u32,
            preperiod: preperiod as u32,
            states: None,
            skips_sizes: !self.has_every_size,
        })
    }

    /// The sums of `sizes` to the power `exponent`. Beyond the computed values, each heap of one period stands for all those
    /// a multiple of the period above it; without a period, one unknown heap stands for all the rest.
    pub(crate) fn class_sums(&self, sizes: RangeInclusive<u64>, exponent: u32) -> ClassSums {
        let (first, last) = sizes.into_inner();
        let period = self.period.as_ref().map_or(1, |argument| u64::from(argument.period));
        let repeating = first.max(self.table().map_or(0, HeapValues::computed) as u64);
        let mut sums = ClassSums::default();
        for n in first..=last.min(repeating + period - 1) {
            match self.known(n) {
                Some(value) if n < repeating => sums.add_power(value, n as i64, exponent),
                value => sums.add_progression(value, [n, period, (last - n) / period + 1], exponent),
            }
        }
        sums
    }

    /// A size within 64 bits that has the value of `part`: its own, or one that is less by some periods.
    fn size_like(&mut self, part: &Part) -> Result<u64, Error> {
        if part.plain().is_some() {
            return Ok(part.largest_number());
        }
        self.at(FAR)?;
        let period = self.period.as_ref().ok_or(Limit::Size)?.period;
        Ok(FAR + ((size_of_heap(part) - FAR) % period).to_u64().ok_or(Limit::Size)?)
    }

    /// A move from a heap beyond 64 bits that leaves `target`, given such a move from the heap `like` it. A choice that is
    /// about as large as the heap is taken to grow with it, and playing the move tells whether that is right.
    fn lifted(&mut self, chosen: &Chosen, like: u64, part: &Part, target: &Nimber) -> Result<Chosen, Error> {
        let growth = size_of_heap(part) - like;
        let mut chosen = chosen.widened();
        for choice in &mut chosen.choices {
            if let Wide::Int(number) = choice
                && *number > BigInt::from(like / 2)
            {
                *number += &growth;
            }
        }
        let chosen = Chosen::from(chosen);
        match part.play(&chosen, &self.budget)? {
            Some(left) if self.add_up_to(&left.parts, target)? => Ok(chosen),
            _ => Err(Limit::Size.into()),
        }
    }

    /// Some two heaps that a move from heap `n` leaves, and whose values add up to `target`.
    fn pair_with_value(moves: &HeapRules, values: &HeapValues, n: u64, target: u64) -> Option<[u64; 2]> {
        // Along a split, the values of both parts repeat once the smaller has passed the preperiod.
        let along_a_split = values.period().map_or(usize::MAX, |period| 2 * (period.preperiod + period.period));
        let most_tried = along_a_split.saturating_add(moves.takes.len() + moves.extras.len());
        let has_target =
            |&[a, b]: &[u64; 2]| values.value(a).zip(values.value(b)).is_some_and(|(a, b)| a ^ b == target);
        moves.find_option(n, most_tried, has_target)
    }
}

fn size_of_heap(part: &Part) -> BigInt {
    part.widened().state[0].leaves().remove(0)
}

impl Values for Heaps {
    fn value(&mut self, part: &Part) -> Result<Nimber, Error> {
        let size = self.size_like(part)?;
        self.at(size).map(Nimber::from)
    }

    fn evidence(&self, part: &Part) -> Evidence {
        match &self.source {
            Source::Size(theorem) => Evidence::new(Ground::Theorem(Some(Arc::clone(theorem))), Engine::NimHeap),
            Source::Table(_, values) if part.largest_number() >= values.computed() as u64 => {
                Evidence::new(Ground::Period(self.period.clone()), Engine::Heap)
            }
            Source::Table(..) => Evidence::new(Ground::Search, Engine::Heap),
        }
    }

    /// Finds the heaps to leave from the values, and has automata find the move that leaves them.
    fn shortcut(&mut self, part: &Part, target: &Nimber, how_many: HowMany) -> Result<Option<Vec<Chosen>>, Error> {
        let n = self.size_like(part)?;
        // The interpreter lists some tens of thousands of moves in the time that automata take to find one.
        let (most_listed, most) = match how_many {
            HowMany::One => (MOST_LISTED >> 6, 1),
            HowMany::All => (MOST_LISTED, MOST_MOVES_TO_A_PAIR),
        };
        if n <= most_listed {
            return Ok(None);
        }
        let pair = match &self.source {
            Source::Size(_) => target.to_u64().filter(|&target| target < n).map(|target| [0, target]),
            Source::Table(moves, _) if how_many == HowMany::All && n >= BEYOND_LISTING && !moves.splits.is_empty() => {
                return Err(Limit::Size.into());
            }
            Source::Table(moves, _) if !moves.complete || how_many == HowMany::All => return Ok(None),
            Source::Table(moves, values) => {
                target.to_u64().and_then(|target| Self::pair_with_value(moves, values, n, target))
            }
        };
        let Some(pair) = pair else { return Ok(Some(Vec::new())) };
        let moves = unless_untold(HeapReader::moves_to(&self.game, n, pair, most, &self.budget))?;
        let Some(moves) = moves else { return Ok(None) };
        let moves = moves.into_iter().map(Chosen::Plain);
        if part.plain().is_some() {
            return Ok(Some(moves.collect()));
        }
        moves.map(|chosen| self.lifted(&chosen, n, part, target)).collect::<Result<_, _>>().map(Some)
    }
}
