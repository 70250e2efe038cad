//! Games over a few counters, in which a move tests and changes each counter whatever the others hold.

use winward_core::{Budget, Change, Outcome};
use winward_lang::tree::{Builtin, Comparison, Expr, ExprKind, MoveRule, Operator, Winner};
use winward_lang::{Domain, Instance, Position};

use crate::known::{Atom, Known, rectangle};

const MOST_COUNTERS: usize = 1024;
const MOST_CHANGES: usize = 1 << 23;
/// Counters and the constants that meet them stay below this, so that sums fit in 32 bits.
const LARGE: i64 = 1 << 28;

/// The least and the greatest value of each counter.
pub type Bounds = Vec<(i32, i32)>;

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
    is_reversed: bool,
}

impl CounterGame {
    /// The game from these starts, if it is of this family.
    pub fn new<'p>(
        instance: &Instance,
        starts: impl IntoIterator<Item = &'p Position>,
        budget: &Budget,
    ) -> Option<Self> {
        let (rules, state) = (instance.rules(), &instance.start().state);
        let is_flat = state.iter().all(|value| {
            value.size() <= 2 * MOST_COUNTERS as u64 && (value.as_int().is_some() || rectangle(value).is_some())
        });
        let is_counted = |domain: &Domain| matches!(domain, Domain::Nat | Domain::Unsigned | Domain::Range(0.., _));
        if !rules.is_impartial() || !is_flat || !instance.domains().iter().all(is_counted) {
            return None;
        }
        let owners = state
            .iter()
            .zip(instance.domains())
            .flat_map(|(value, domain)| value.leaves().into_iter().map(move |_| domain));
        let domains: Vec<&Domain> = owners.collect();
        let mut highest = vec![0; Some(domains.len()).filter(|count| (1..=MOST_COUNTERS).contains(count))?];
        for start in starts {
            highest
                .iter_mut()
                .zip(start.state.iter().flat_map(|value| value.leaves()))
                .for_each(|(most, number)| *most = number.max(*most));
        }
        [false, true].into_iter().find_map(|is_reversed| {
            let firsts = state
                .iter()
                .scan(0, |next, value| Some(std::mem::replace(next, *next + value.leaves().len())))
                .collect();
            let mut reader = Reader { firsts, domains: &domains, is_reversed };
            // Moves that raise a counter widen its bounds, which may in turn allow more moves.
            let mut game = reader.game(instance, &reader.ordered(highest.clone()), budget)?;
            for _ in 0..=domains.len() {
                let reach = game.reach(reader.ordered(highest.clone()), &reader.ordered(domains.clone()))?;
                if reach.iter().zip(&game.bounds).all(|(&most, bounds)| most <= bounds.1.into()) {
                    return Some(game);
                }
                game = reader.game(instance, &reach, budget)?;
            }
            None
        })
    }

    /// The counters of a position.
    pub fn counters(&self, position: &Position) -> Vec<i32> {
        let mut counters = Vec::with_capacity(self.bounds.len());
        position
            .state
            .iter()
            .for_each(|value| value.each_leaf(&mut |number| counters.push(number.clamp(-1, LARGE) as i32)));
        if self.is_reversed {
            counters.reverse();
        }
        counters
    }

    /// How high each counter can get. A counter can be lowered at most as often as all that it ever gets.
    fn reach(&self, mut inflow: Vec<i64>, domains: &[&Domain]) -> Option<Vec<i64>> {
        let lead = |changes: &Vec<Change>| {
            changes.iter().position(|change| !change.keeps_all()).filter(|&lead| changes[lead].lowers_all())
        };
        let mut gains = vec![vec![0; inflow.len()]; inflow.len()];
        for changes in &self.moves {
            for (gain, change) in gains[lead(changes)?].iter_mut().zip(changes) {
                *gain = i64::from(change.image(change.low) - change.low).max(*gain);
            }
        }
        for (lead, gains) in gains.iter().enumerate() {
            for later in lead + 1..inflow.len() {
                inflow[later] = inflow[later].saturating_add(inflow[lead].saturating_mul(gains[later]));
            }
        }
        Some(
            inflow.into_iter().zip(domains).map(|(most, domain)| most.min(domain.greatest().unwrap_or(most))).collect(),
        )
    }
}

struct Reader<'a> {
    /// Where each state variable's numbers start.
    firsts: Vec<usize>,
    domains: &'a [&'a Domain],
    is_reversed: bool,
}

fn small(number: i64) -> Option<i32> {
    (number.unsigned_abs() < LARGE as u64).then_some(number as i32)
}

impl Reader<'_> {
    fn ordered<T>(&self, mut all: Vec<T>) -> Vec<T> {
        if self.is_reversed {
            all.reverse();
        }
        all
    }

    fn counter(&self, (state, place): (usize, usize)) -> usize {
        if self.is_reversed { self.domains.len() - 1 - self.firsts[state] - place } else { self.firsts[state] + place }
    }

    fn game(&mut self, instance: &Instance, highest: &[i64], budget: &Budget) -> Option<CounterGame> {
        let (rules, known) = (instance.rules(), &mut Known::new(instance, budget));
        let least = self.ordered(self.domains.iter().map(|domain| domain.least()).collect());
        let mut bounds: Bounds = least
            .into_iter()
            .zip(highest)
            .map(|(least, &most)| Some((small(least?)?, small(most)?)))
            .collect::<Option<_>>()?;
        let (mut differences, mut endings, mut moves) = (Vec::new(), Vec::new(), Vec::new());
        // A number below 0 is an error before `require` is tested, so moves are read within the wider bounds.
        let widest = bounds.clone();
        for condition in &rules.requirements {
            self.narrow(known, condition, &mut bounds, Some(&mut differences))?.then_some(())?;
        }
        for ending in &rules.endings {
            let (mut within, outcome) =
                (widest.clone(), if ending.winner == Winner::Mover { Outcome::Win } else { Outcome::Lose });
            if self.narrow(known, &ending.condition, &mut within, None).filter(|_| ending.winner != Winner::Nobody)? {
                endings.push((within, if instance.is_misere() { outcome.flipped() } else { outcome }));
            }
        }
        rules.moves.iter().try_for_each(|rule| self.choose(known, rule, 0, widest.clone(), &mut moves))?;
        // Bounds that `require` lowered must not look like bounds that are too low for the moves.
        (bounds.iter().zip(&widest).all(|(narrow, wide)| narrow.1 == wide.1)).then_some(CounterGame {
            bounds,
            differences,
            moves,
            endings,
            is_reversed: self.is_reversed,
        })
    }

    /// Narrows `bounds` to where `condition` holds, and returns whether it can.
    fn narrow(
        &self,
        known: &mut Known<'_>,
        condition: &Expr,
        bounds: &mut Bounds,
        mut differences: Option<&mut Vec<Difference>>,
    ) -> Option<bool> {
        let holds = known.each_conjunct(condition, &mut |known, atom| {
            let Atom::Compare(left, comparison, right) = atom else { return None };
            let pairs = match comparison {
                Comparison::AtMost => vec![(left, right, 0)],
                Comparison::Less => vec![(left, right, 1)],
                Comparison::AtLeast => vec![(right, left, 0)],
                Comparison::Greater => vec![(right, left, 1)],
                Comparison::Equal => vec![(left, right, 0), (right, left, 0)],
                _ => return None,
            };
            pairs.into_iter().try_for_each(|(lesser, greater, gap)| {
                match (known.number(lesser), known.number(greater)) {
                    (Some(least), _) => self.at_least(known, greater, least.checked_add(gap)?, bounds),
                    (_, Some(most)) => {
                        let (counter, shift) = self.shifted(known, lesser)?;
                        bounds[counter].1 = bounds[counter].1.min(small(most.checked_sub(gap)?)? - shift);
                        Some(())
                    }
                    _ => {
                        let ((lesser, below), (greater, above)) =
                            (self.shifted(known, lesser)?, self.shifted(known, greater)?);
                        differences.as_mut().filter(|_| lesser != greater)?.push(Difference {
                            lesser,
                            greater,
                            by: above - below - gap as i32,
                        });
                        Some(())
                    }
                }
            })
        })?;
        Some(holds && bounds.iter().all(|(least, most)| least <= most))
    }

    /// A counter plus a constant.
    fn shifted(&self, known: &Known<'_>, expr: &Expr) -> Option<(usize, i32)> {
        let ExprKind::Binary(operator @ (Operator::Add | Operator::Subtract), inner, by) = &expr.kind else {
            return Some((self.counter(known.cell(expr)?), 0));
        };
        let ((counter, shift), by) = (self.shifted(known, inner)?, small(known.number(by)?)?);
        Some((counter, small(i64::from(if *operator == Operator::Add { shift + by } else { shift - by }))?))
    }

    /// Narrows `bounds` to where `expr` is `least` or more.
    fn at_least(&self, known: &Known<'_>, expr: &Expr, least: i64, bounds: &mut Bounds) -> Option<()> {
        match &expr.kind {
            _ if let Some(number) = known.number(expr) => bounds[0].1 = if number < least { -1 } else { bounds[0].1 },
            ExprKind::Builtin(Builtin::Min, of) if let ExprKind::List(all) = &of[0].kind => {
                all.iter().try_for_each(|entry| self.at_least(known, entry, least, bounds))?;
            }
            ExprKind::Builtin(Builtin::Isqrt, of) => {
                self.at_least(known, known.cell(&of[0]).map(|_| &of[0])?, least.max(0).checked_pow(2)?, bounds)?
            }
            ExprKind::Binary(Operator::Divide, inner, by) => {
                self.at_least(known, inner, least.checked_mul(known.number(by).filter(|&by| by > 0)?)?, bounds)?
            }
            _ => {
                let (counter, shift) = self.shifted(known, expr)?;
                bounds[counter].0 = bounds[counter].0.max(small(least)? - shift);
            }
        }
        Some(())
    }

    fn choose(
        &self,
        known: &mut Known<'_>,
        rule: &MoveRule,
        next: usize,
        mut bounds: Bounds,
        moves: &mut Vec<Vec<Change>>,
    ) -> Option<()> {
        let Some(choice) = rule.choices.get(next) else {
            if rule.guard.as_ref().map_or(Some(true), |guard| self.narrow(known, guard, &mut bounds, None))? {
                moves.push(self.changes(known, rule, &bounds)?);
            }
            return (moves.len() * bounds.len() < MOST_CHANGES).then_some(());
        };
        if let ExprKind::Range(first, last) = &choice.list.kind {
            for number in known.number(first)?.. {
                self.at_least(known, last, i64::from(small(number)?), &mut bounds)?;
                if bounds.iter().any(|(least, most)| least > most) {
                    break;
                }
                known.set(choice.slot, number.into())?;
                self.choose(known, rule, next + 1, bounds.clone(), moves)?;
            }
            return Some(());
        }
        known.value(&choice.list)?.as_list()?.iter().try_for_each(|entry| {
            known.set(choice.slot, entry)?;
            self.choose(known, rule, next + 1, bounds.clone(), moves)
        })
    }

    fn changes(&self, known: &mut Known<'_>, rule: &MoveRule, bounds: &Bounds) -> Option<Vec<Change>> {
        let unchanged = |&(low, high)| Change { low, high, shift: 0, floor: -LARGE as i32, ceiling: LARGE as i32 };
        let mut changes: Vec<Change> = bounds.iter().map(unchanged).collect();
        known.each_write(&rule.body, &mut |known, (cell, operator, value)| {
            let counter = self.counter(cell);
            changes[counter] = match operator {
                None => self.form(known, value, counter, changes[counter])?,
                Some(operator) => moved(changes[counter], operator, known.number(value)?)?,
            };
            Some(())
        })?;
        let never_fails =
            |(change, domain): (&Change, &&Domain)| **domain != Domain::Unsigned || change.image(change.low) >= 0;
        changes.iter().zip(&self.ordered(self.domains.to_vec())).all(never_fails).then_some(changes)
    }

    /// `expr` as a change of `counter`, which has so far been changed by `own`.
    fn form(&self, known: &Known<'_>, expr: &Expr, counter: usize, own: Change) -> Option<Change> {
        match &expr.kind {
            _ if let Some(number) = known.number(expr) => {
                Some(Change { floor: small(number)?, ceiling: small(number)?, ..own })
            }
            ExprKind::Binary(operator, inner, by) => {
                moved(self.form(known, inner, counter, own)?, *operator, known.number(by)?)
            }
            ExprKind::Builtin(builtin @ (Builtin::Min | Builtin::Max), of)
                if let ExprKind::List(pair) = &of[0].kind =>
            {
                let [a, b] = &pair[..] else { return None };
                let (inner, limit) = known.number(b).map(|limit| (a, limit)).or_else(|| Some((b, known.number(a)?)))?;
                let (change, limit, pick) = (
                    self.form(known, inner, counter, own)?,
                    small(limit)?,
                    if *builtin == Builtin::Min { i32::min } else { i32::max },
                );
                Some(Change { floor: pick(change.floor, limit), ceiling: pick(change.ceiling, limit), ..change })
            }
            _ => (self.counter(known.cell(expr)?) == counter).then_some(own),
        }
    }
}

fn moved(change: Change, operator: Operator, by: i64) -> Option<Change> {
    let by = small(by)?
        * [Operator::Subtract, Operator::Add]
            .iter()
            .position(|&known| known == operator)
            .map(|sign| sign as i32 * 2 - 1)?;
    let limit = |limit: i32| if i64::from(limit).abs() == LARGE { Some(limit) } else { small(i64::from(limit + by)) };
    Some(Change {
        shift: small(i64::from(change.shift + by))?,
        floor: limit(change.floor)?,
        ceiling: limit(change.ceiling)?,
        ..change
    })
}
