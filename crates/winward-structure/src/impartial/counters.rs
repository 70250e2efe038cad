//! Games over a few counters, in which a move tests and changes each counter whatever the others hold.

use winward_core::heap::{HeapRules, Take};
use winward_core::{Budget, Change, Outcome, Player};
use winward_lang::{Domain, Error, Instance, Position, Value};

use super::boxes::{Bounds, BoxReader, LARGE, small};
use super::heap_at;
use crate::facts;
use crate::normal::{NormalForm, winner};
use crate::term::{Builder, Linear, Op, Term};

const MOST_COUNTERS: usize = 1024;
const STEPS: u64 = 1 << 28;

/// `counters[lesser] <= counters[greater] + by`.
#[derive(Clone, Copy, Debug)]
#[allow(missing_docs, reason = "the line above names each")]
pub struct Difference {
    pub lesser: usize,
    pub greater: usize,
    pub by: i32,
}

/// A game in which each move lowers the first counter that it changes.
///
/// It agrees with the rules at every position that can be reached from the starts, all of which lie within its bounds.
#[derive(Clone, Debug)]
pub struct CounterGame {
    /// What each counter may hold.
    pub bounds: Bounds,
    /// What else a valid position meets.
    pub differences: Vec<Difference>,
    /// Each move's change of each counter.
    pub moves: Vec<Vec<Change>>,
    /// The endings, in order: where each holds, and its outcome.
    pub endings: Vec<(Bounds, Outcome)>,
    /// Whether a player who has no move wins.
    pub stuck_wins: bool,
    /// Whether the counters are the state's numbers from last to first.
    is_reversed: bool,
}

impl CounterGame {
    /// The game from these starts, if it is of this family. It may give up on one with more than `most_positions`.
    pub fn new(
        instance: &Instance,
        starts: &[&Position],
        most_positions: u64,
        budget: &Budget,
    ) -> Result<Option<Self>, Error> {
        let state = &instance.start().state;
        let is_counted =
            |domain: &Domain| matches!(domain, Domain::Bool | Domain::Nat | Domain::Unsigned | Domain::Range(0.., _));
        if !instance.rules().is_impartial()
            || !instance.domains().iter().all(is_counted)
            || state.iter().map(Value::size).sum::<u64>() > 2 * MOST_COUNTERS as u64
        {
            return Ok(None);
        }
        let variables = state.iter().zip(instance.domains());
        let domains: Vec<&Domain> =
            variables.flat_map(|(value, domain)| std::iter::repeat_n(domain, value.leaves().len())).collect();
        let mut highest = vec![0; domains.len()];
        for start in starts {
            let numbers = start.state.iter().flat_map(Value::leaves);
            highest.iter_mut().zip(numbers).for_each(|(most, number)| *most = number.max(*most));
        }
        facts::read(instance, STEPS, budget, |form, builder| {
            let sizes =
                highest.iter().zip(&domains).map(|(most, domain)| most.abs_diff(domain.least().unwrap_or(0)) + 1);
            let is_vast = form.requirement.holds.is_true() && sizes.fold(1, u64::saturating_mul) > most_positions;
            (!is_vast && (1..=MOST_COUNTERS).contains(&domains.len())).then_some(())?;
            builder.unrolling_fully(|| Self::closed_under_moves(form, builder, &domains, &highest))
        })
    }

    /// The game in some order of the counters, within bounds that no move leaves.
    fn closed_under_moves(
        form: &NormalForm,
        builder: &Builder<'_>,
        domains: &[&Domain],
        highest: &[i64],
    ) -> Option<Self> {
        let mut reader = BoxReader::new(form, builder);
        let narrowest = Self::read(&mut reader, domains, highest)?;
        [false, true].into_iter().find_map(|is_reversed| {
            let mut game = narrowest.clone();
            // Moves that raise a counter widen its bounds, which may in turn allow more moves.
            for _ in 0..=domains.len() {
                let reach = game.reach(highest, domains, is_reversed)?;
                if reach.iter().zip(&game.bounds).all(|(&most, bounds)| most <= bounds.1.into()) {
                    return Some(if is_reversed { game.reversed() } else { game });
                }
                game = Self::read(&mut reader, domains, &reach)?;
            }
            None
        })
    }

    /// The game at positions up to `highest`, with the counters in the order of the state.
    fn read(reader: &mut BoxReader<'_>, domains: &[&Domain], highest: &[i64]) -> Option<Self> {
        let BoxReader { form, builder, .. } = *reader;
        let range = |(domain, &most): (&&Domain, &i64)| {
            Some((small(domain.least()?)?, small(most)?)).filter(|(least, most)| least <= most)
        };
        let widest: Bounds = domains.iter().zip(highest).map(range).collect::<Option<_>>()?;
        let mut boxes = |term: &Term, bounds: &Bounds| reader.boxes(&reader.on_cells(&builder.unrolled(term)), bounds);
        for fault in [&form.requirement.fault, &form.ending_fault] {
            boxes(fault, &widest)?.is_empty().then_some(())?;
        }
        let misere = builder.instance().is_misere();
        let mover_wins = |named| winner(named, Player::First, misere).map(|winner| winner == Player::First);
        let mut endings = Vec::new();
        for ending in &form.endings {
            let outcome = if mover_wins(ending.winner)? { Outcome::Win } else { Outcome::Lose };
            endings.extend(boxes(&ending.condition, &widest)?.into_iter().map(|within| (within, outcome)));
        }

        let mut bounds = widest.clone();
        let mut differences = Vec::new();
        for conjunct in reader.on_cells(&builder.unrolled(&form.requirement.holds)).conjuncts() {
            match as_differences(conjunct) {
                Some(found) => differences.extend(found),
                None => [bounds] = reader.boxes(conjunct, &bounds)?.try_into().ok()?,
            }
        }
        // Bounds that `require` lowered must not look like bounds that are too low for the moves.
        bounds.iter().zip(&widest).all(|(narrow, wide)| narrow.1 == wide.1).then_some(())?;
        // A number below 0 is an error before `require` is tested, so moves are read within the wider bounds.
        let moves = reader.moves(&widest)?;
        Some(Self { bounds, differences, moves, endings, stuck_wins: mover_wins(form.when_stuck)?, is_reversed: false })
    }

    /// How high each counter can get, if each move lowers the first counter that it changes, or with `is_reversed` the
    /// last. A counter can be lowered at most as often as all that it ever gets.
    fn reach(&self, highest: &[i64], domains: &[&Domain], is_reversed: bool) -> Option<Vec<i64>> {
        let mut order: Vec<usize> = (0..highest.len()).collect();
        if is_reversed {
            order.reverse();
        }
        let mut gains = vec![vec![0; order.len()]; order.len()];
        for changes in &self.moves {
            let lead = *order.iter().find(|&&counter| !changes[counter].keeps_all())?;
            changes[lead].lowers_all().then_some(())?;
            for (gain, change) in gains[lead].iter_mut().zip(changes) {
                *gain = i64::from(change.image(change.low) - change.low).max(*gain);
            }
        }
        let mut inflow = highest.to_vec();
        for (place, &lead) in order.iter().enumerate() {
            for &later in &order[place + 1..] {
                inflow[later] = inflow[later].saturating_add(inflow[lead].saturating_mul(gains[lead][later]));
            }
        }
        Some(
            inflow.into_iter().zip(domains).map(|(most, domain)| most.min(domain.greatest().unwrap_or(most))).collect(),
        )
    }

    fn reversed(mut self) -> Self {
        let last = self.bounds.len() - 1;
        self.bounds.reverse();
        self.moves.iter_mut().for_each(|changes| changes.reverse());
        self.endings.iter_mut().for_each(|(within, _)| within.reverse());
        for difference in &mut self.differences {
            difference.lesser = last - difference.lesser;
            difference.greater = last - difference.greater;
        }
        Self { is_reversed: true, ..self }
    }

    /// The counters of a position.
    pub fn counters(&self, position: &Position) -> Vec<i32> {
        let mut counters = Vec::with_capacity(self.bounds.len());
        for value in &position.state {
            value.each_leaf(&mut |number| counters.push(number.clamp(-1, LARGE) as i32));
        }
        if self.is_reversed {
            counters.reverse();
        }
        counters
    }

    /// The moves of the heaps up to `last`, if the game is one heap in normal play, every size is valid, and each move
    /// takes a fixed amount from every heap from some size on. The amounts need not be finitely many, as the squares
    /// are not.
    pub fn takes_up_to(instance: &Instance, last: u64, budget: &Budget) -> Result<Option<HeapRules>, Error> {
        let is_heap =
            matches!(instance.domains(), [Domain::Nat | Domain::Unsigned]) && instance.rules().states[0].ty.depth == 0;
        if !is_heap || instance.is_misere() || last >= LARGE as u64 {
            return Ok(None);
        }
        let Some(game) = Self::new(instance, &[&heap_at(last)], u64::MAX, budget)? else { return Ok(None) };
        let take = |changes: &Vec<Change>| {
            let Change { low, high, shift, .. } = changes[0];
            let only_shifts = [low, high].into_iter().all(|heap| changes[0].image(heap) == heap + shift);
            let take = Take { aside: 0, amount: usize::try_from(-shift).ok()?, from: low as usize };
            (only_shifts && high as u64 == last).then_some(take)
        };
        let is_plain = game.endings.is_empty() && !game.stuck_wins && game.bounds == [(0, last as i32)];
        let takes = game.moves.iter().map(take).collect::<Option<Vec<Take>>>().filter(|_| is_plain);
        Ok(takes.map(|takes| HeapRules { takes, ..HeapRules::default() }))
    }
}

/// A condition on two counters as bounds on their difference, if it is that.
fn as_differences(condition: &Term) -> Option<Vec<Difference>> {
    let (Op::AtMostZero | Op::IsZero, [number]) = (condition.op(), condition.arguments()) else { return None };
    let sum = Linear::of(number);
    let ([(a, 1), (b, -1)] | [(b, -1), (a, 1)]) = &sum.parts[..] else { return None };
    let (&Op::Cell(lesser, _), &Op::Cell(greater, _)) = (a.op(), b.op()) else { return None };
    let by = small(sum.constant)?;
    let other_way = (*condition.op() == Op::IsZero).then_some(Difference { lesser: greater, greater: lesser, by });
    Some([Difference { lesser, greater, by: -by }].into_iter().chain(other_way).collect())
}
