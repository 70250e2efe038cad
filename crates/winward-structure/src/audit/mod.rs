//! Holds a reading of the rules against the interpreter, which is the judge of what they mean.
//!
//! The two are asked the same questions at seeded positions: small ones, those at each boundary that the rules
//! mention, very large ones, and those that moves from them lead to. A question that either cannot answer, because of
//! an error, an overflow or too much work, is passed over. A difference is a fault in Winward, and is reported as one.

mod samples;

use std::ops::ControlFlow;

use fastrand::Rng;
use winward_core::{Budget, Outcome, Points};
use winward_lang::{Diagnostic, Error, Instance, Interpreter, List, Move, Position, Successor, Value};

pub(crate) use self::samples::Samples;

/// The most positions that are drawn. Large ones are fewer, so that the numbers in all of them stay near this many.
const MOST_POSITIONS: u64 = 24;
const NUMBERS_IN_ALL: u64 = 1 << 17;
/// The moves that the interpreter suggests at a position, besides the first legal one.
const SUGGESTIONS: usize = 4;

/// An account of the rules other than the interpreter's. An answer of `None` means that it cannot tell.
pub(crate) trait Reading {
    /// What a message calls it.
    const NAME: &'static str;

    /// Makes `position`, which lies within the domains, the one that is asked about.
    fn go_to(&mut self, position: &Position);

    fn is_valid(&mut self) -> Option<bool>;

    /// The outcome, if play has ended. A reading that cannot work out `is_stuck` may take it as given.
    fn ending(&mut self, is_stuck: bool) -> Option<Option<Outcome>>;

    /// Some moves that this reading may think legal.
    fn suggest_moves(&mut self, rng: &mut Rng) -> Vec<Move>;

    /// What the move leaves, if it is legal. No reading has the points.
    fn play(&mut self, chosen: &Move, before: &Position) -> Option<Option<Successor>>;
}

/// An entry of `list`: often the first or the last, where a slip is likeliest.
pub(crate) fn some_entry(list: &List, rng: &mut Rng) -> Option<Value> {
    let last = list.len().checked_sub(1)?;
    let near = rng.u64(..=last.min(3));
    list.get(match rng.u8(..6) {
        0 => 0,
        1 => last,
        2 => near,
        3 => last - near,
        _ => rng.u64(..=last),
    })
}

/// The error for a reading that differs from the interpreter at `position`.
pub(crate) fn difference(instance: &Instance, reading: &str, position: &Position, about: &str) -> Error {
    Diagnostic::new(format!("internal error: the {reading} and the interpreter differ on {about}"))
        .with_note(format!("in the position {}", instance.rules().describe(position)))
        .with_help(
            "this is a fault in Winward, so please report it with the rules; `solve --all` does not depend on it",
        )
        .into()
}

/// What the interpreter answers with a little work, if it does. Only a limit of `budget` itself is a failure.
pub(crate) fn judge<T>(
    instance: &Instance,
    budget: &Budget,
    ask: impl FnOnce(&Interpreter<'_>) -> Result<T, Error>,
) -> Result<Option<T>, Error> {
    /// Each walk over a state of more than a few thousand numbers counts as a unit of work.
    const WALKS: u64 = 8;
    let is_large = instance.start().state.iter().any(|value| value.size() > 1 << 10);
    let brief = budget.clone().with_work(if is_large { WALKS } else { 1 });
    match ask(&Interpreter::new(instance, &brief)) {
        Ok(answer) => Ok(Some(answer)),
        Err(_) => Ok(budget.check().map(|()| None)?),
    }
}

/// Fails if `reading` and the interpreter differ. Returns how many answers were compared.
pub(crate) fn audit<R: Reading>(instance: &Instance, reading: &mut R, budget: &Budget) -> Result<usize, Error> {
    let numbers: u64 = instance.start().state.iter().map(Value::size).sum();
    let positions = (NUMBERS_IN_ALL / numbers.max(1)).clamp(1, MOST_POSITIONS);
    // A move copies a flat list whole, and of a grid only the list of rows.
    let copied: u64 = instance.start().state.iter().filter_map(Value::as_list).map(List::len).sum();
    let most_moves = (NUMBERS_IN_ALL / copied.max(1)).max(2) as usize;
    // A drawn position, and what a move leaves of it by each reading.
    let _lease = budget.lease(3 * copied as usize * size_of::<Value>())?;

    let follows_play = positions > 1;
    let mut audit = Audit { instance, reading, budget, rng: Rng::with_seed(0), most_moves, follows_play, compared: 0 };
    let mut samples = Samples::new(instance, &[]);
    let mut reached = Some(instance.start().clone());
    for turn in 0..positions {
        // Few positions may meet a `require` by chance, so play goes on from those that do.
        let drawn = samples.position();
        let from_drawn = if samples.lies_in_domains(&drawn) { audit.at(&drawn)? } else { None };
        let followed =
            reached.take().filter(|position| follows_play && (turn > 0 || samples.lies_in_domains(position)));
        let from_followed = followed.map(|position| audit.at(&position)).transpose()?.flatten();
        reached = from_followed.filter(|_| turn % 8 < 7).or(from_drawn);
    }
    if positions == MOST_POSITIONS {
        for position in samples.at_landmarks().iter().filter(|position| samples.lies_in_domains(position)) {
            audit.at(position)?;
        }
    }
    Ok(audit.compared)
}

struct Audit<'a, R> {
    instance: &'a Instance,
    reading: &'a mut R,
    budget: &'a Budget,
    rng: Rng,
    most_moves: usize,
    /// Whether the positions that moves lead to are audited too.
    follows_play: bool,
    compared: usize,
}

impl<R: Reading> Audit<'_, R> {
    fn compare<T: PartialEq>(
        &mut self,
        ours: Option<T>,
        theirs: &T,
        position: &Position,
        about: impl Fn() -> String,
    ) -> Result<(), Error> {
        self.compared += usize::from(ours.is_some());
        match ours {
            Some(ours) if ours != *theirs => Err(difference(self.instance, R::NAME, position, &about())),
            _ => Ok(()),
        }
    }

    /// Compares the two at `position`. Returns a position that some move leads to.
    fn at(&mut self, position: &Position) -> Result<Option<Position>, Error> {
        self.budget.check()?;
        self.reading.go_to(position);
        let Some(is_valid) = judge(self.instance, self.budget, |judge| judge.is_valid(position))? else {
            return Ok(None);
        };
        let ours = self.reading.is_valid();
        self.compare(ours, &is_valid, position, || "whether a position is valid".into())?;
        if !is_valid {
            return Ok(None);
        }

        let first_move = judge(self.instance, self.budget, |judge| first_move(judge, position))?;
        let written_ending = judge(self.instance, self.budget, |judge| judge.written_ending(position))?;
        let ending = match first_move {
            Some(None) => judge(self.instance, self.budget, |judge| judge.ending(position))?,
            _ => written_ending,
        };
        if let (Some(first_move), Some(ending)) = (&first_move, &ending) {
            let ours = self.reading.ending(first_move.is_none());
            self.compare(ours, ending, position, || "whether and how play has ended".into())?;
        }
        // Where the interpreter is merely stuck, the reading must have no move either.
        let is_merely_stuck = first_move == Some(None) && written_ending == Some(None);
        if ending != Some(None) && !is_merely_stuck {
            return Ok(None);
        }

        let mut moves = self.reading.suggest_moves(&mut self.rng);
        for _ in 0..SUGGESTIONS {
            moves.extend(self.some_move(position)?);
        }
        self.rng.shuffle(&mut moves);
        let mut reached = None;
        if let Some(first) = first_move.flatten() {
            reached = self.compare_move(&first.chosen.clone(), Some(first), position)?;
        }
        for chosen in moves.iter().rev().take(self.most_moves - 1) {
            let Some(next) = judge(self.instance, self.budget, |judge| judge.play(position, chosen))? else { continue };
            reached = self.compare_move(chosen, next, position)?.or(reached);
        }
        Ok(reached)
    }

    /// Compares what `chosen` leaves with the interpreter's `next`. Returns that position, if play is to go on from it.
    fn compare_move(
        &mut self,
        chosen: &Move,
        next: Option<Successor>,
        position: &Position,
    ) -> Result<Option<Position>, Error> {
        let ours = self.reading.play(chosen, position);
        let next = next.map(|next| Successor { gains: Points::default(), ..next });
        let rules = self.instance.rules();
        self.compare(ours, &next, position, || format!("the move {}", rules.spell(chosen)))?;
        Ok(next.filter(|_| self.follows_play).map(|next| next.position))
    }

    /// A move whose choices come from the interpreter's lists. Its guard need not hold.
    fn some_move(&mut self, position: &Position) -> Result<Option<Move>, Error> {
        let Some((index, rule)) = self.rng.choice(self.instance.rules().moves.iter().enumerate()) else {
            return Ok(None);
        };
        let mut locals = vec![Value::Int(0); rule.locals.len()];
        let mut choices = Vec::new();
        for choice in &rule.choices {
            let list = judge(self.instance, self.budget, |judge| judge.value(&choice.list, position, &locals))?;
            let entry = list.as_ref().and_then(Value::as_list).and_then(|list| some_entry(list, &mut self.rng));
            let Some(entry) = entry.filter(|entry| entry.size() <= NUMBERS_IN_ALL) else { return Ok(None) };
            locals[choice.slot] = entry.clone();
            choices.push(entry);
        }
        Ok(Some(Move { rule: index, choices }))
    }
}

fn first_move(interpreter: &Interpreter<'_>, position: &Position) -> Result<Option<Successor>, Error> {
    let mut first = None;
    interpreter.each_move(position, |next| {
        first = Some(next);
        ControlFlow::Break(())
    })?;
    Ok(first)
}
