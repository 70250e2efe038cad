//! A position, to look at and to step through.

use std::fmt;

use winward_core::Budget;
use winward_lang::tree::Style;
use winward_lang::{Diagnostic, Instance, Interpreter, Successor};

use crate::{Error, Options, Outcome, Player, Rules, Value, spelling};

/// A position of a game, or of a sum of games.
#[derive(Clone, Debug)]
pub struct Position {
    /// Each part starts at its present position. In a sum each is in normal play, and `misere` is about the whole.
    pub(crate) parts: Vec<Instance>,
    pub(crate) misere: bool,
    /// How a certificate describes it, if it is a setup's own position in one game.
    pub(crate) subject: Option<std::sync::Arc<winward_verify::Subject>>,
}

impl Position {
    pub(crate) fn new(parts: Vec<Instance>, mover: Player, misere: bool) -> Self {
        let misere = misere || parts.iter().any(Instance::is_misere);
        let is_sum = parts.len() > 1 || parts[0].rules().has_split();
        let at_turn = |part: Instance| {
            part.with_start(winward_lang::Position { mover, state: part.start().state.clone() })
                .with_misere(misere && !is_sum)
        };
        Self { parts: parts.into_iter().map(at_turn).collect(), misere, subject: None }
    }

    /// The game that starts here, unless this is a sum or can split into one.
    pub(crate) fn single(&self) -> Option<&Instance> {
        self.parts.first().filter(|only| self.parts.len() == 1 && !only.rules().has_split())
    }

    /// The rules; in a sum, those of the first part.
    pub fn rules(&self) -> Rules {
        Rules(self.parts[0].rules().clone())
    }

    /// The player to move.
    pub fn mover(&self) -> Player {
        self.parts[0].start().mover
    }

    /// For each part, the name and value of each state variable. A game that is no sum has one part.
    pub fn values(&self) -> Vec<Vec<(String, Value)>> {
        let names = |part: &Instance| part.rules().states.iter().map(|state| state.name.clone()).collect::<Vec<_>>();
        self.parts.iter().map(|part| names(part).into_iter().zip(part.start().state.clone()).collect()).collect()
    }

    /// The outcome for the player to move, if the game is over.
    pub fn ending(&self, options: &Options) -> Result<Option<Outcome>, Error> {
        let ending = |part: &Instance| Interpreter::new(part, &options.budget).ending(part.start());
        if let Some(only) = self.single() {
            return Ok(ending(only)?);
        }
        for part in &self.parts {
            if ending(part)?.is_none() {
                return Ok(None);
            }
        }
        Ok(Some(if self.misere { Outcome::Win } else { Outcome::Lose }))
    }

    /// The spelling of each legal move, in order, with the position that it leads to. A finished game has none.
    pub fn moves(&self, options: &Options) -> Result<Vec<(String, Self)>, Error> {
        self.first_moves(usize::MAX, &options.budget)
    }

    pub(crate) fn first_moves(&self, most: usize, budget: &Budget) -> Result<Vec<(String, Self)>, Error> {
        let mut all = Vec::new();
        let mut lease = budget.lease(0)?;
        for (index, part) in self.parts.iter().enumerate() {
            let bytes = (self.parts.len() + 1) * 2 * size_of::<Instance>()
                + part.start().state.iter().map(|value| 32 * value.size().isqrt() as usize).sum::<usize>();
            crate::impartial::each_move(part, part.start(), budget, |next| {
                lease.resize(lease.bytes() + bytes)?;
                all.push((self.spell(index, &next.chosen), self.after(index, next)));
                Ok(all.len() < most)
            })?;
        }
        all.truncate(most);
        Ok(all)
    }

    /// The first `most` legal moves on one line, with `…` if there are more.
    pub fn some_moves(&self, most: usize, options: &Options) -> Result<String, Error> {
        let moves = self.first_moves(most.saturating_add(1), &options.budget)?;
        Ok(moves
            .iter()
            .enumerate()
            .map(|(at, (spelling, _))| if at < most { spelling } else { "…" })
            .collect::<Vec<_>>()
            .join(", "))
    }

    /// The position on one line.
    pub fn one_line(&self) -> String {
        let parts: Vec<_> = self.parts.iter().map(|part| part.rules().describe(part.start())).collect();
        if let [only] = &parts[..] { only.clone() } else { format!("({})", parts.join(") + (")) }
    }

    /// The values without their names, where one variable that is no board says it all.
    pub(crate) fn numbers_alone(&self) -> Option<String> {
        let alone = |part: &Instance| {
            let is_plain =
                part.rules().shows.iter().all(|show| matches!(show.style, Style::Heaps | Style::Clock | Style::Track));
            let is_short = part.rules().states.iter().all(|state| state.ty.depth == 0)
                || matches!(&part.rules().states[..], [only] if only.ty.depth == 1);
            (is_plain && is_short)
                .then(|| part.start().state.iter().map(|value| value.abridged(40)).collect::<Vec<_>>().join(", "))
        };
        Some(self.parts.iter().map(alone).collect::<Option<Vec<_>>>()?.join(" + "))
    }

    /// The position after the move that is spelt so, such as `take(3)`.
    pub fn play(&self, spelt: &str, options: &Options) -> Result<Self, Error> {
        self.try_play(spelt, &options.budget)?.ok_or_else(|| self.illegal(spelt, options))
    }

    /// The same, or nothing if the move is well spelt but not legal.
    pub(crate) fn try_play(&self, spelt: &str, budget: &Budget) -> Result<Option<Self>, Error> {
        let (number, rest) = spelling::part_number(spelt);
        let index = number.or((self.parts.len() == 1).then_some(1)).unwrap_or(0).wrapping_sub(1);
        let Some(part) = self.parts.get(index) else {
            let diagnostic = Diagnostic::new(format!("`{spelt}` needs a part's number from 1 to {}", self.parts.len()));
            return Err(diagnostic.with_help(format!("write `1: {}`", rest.trim())).into());
        };
        let chosen = part.rules().read_move(rest, budget)?;
        let interpreter = Interpreter::new(part, budget);
        if interpreter.written_ending(part.start())?.is_some() {
            return Ok(None);
        }
        Ok(interpreter.play(part.start(), &chosen)?.map(|next| self.after(index, next)))
    }

    fn illegal(&self, spelt: &str, options: &Options) -> Error {
        let legal = self.some_moves(8, &options.clone().time(std::time::Duration::from_secs(1))).ok();
        let help = legal.map(|legal| {
            if legal.is_empty() { "the game is over".to_owned() } else { format!("the legal moves are {legal}") }
        });
        help.into_iter()
            .fold(
                Diagnostic::new(format!("`{spelt}` is not a legal move at {}", self.one_line())),
                Diagnostic::with_help,
            )
            .into()
    }

    /// How a move in part `index` is written.
    pub(crate) fn spell(&self, index: usize, chosen: &winward_lang::Move) -> String {
        let spelt = self.parts[index].rules().spell(chosen);
        if self.parts.len() == 1 { spelt } else { format!("{}: {spelt}", index + 1) }
    }

    /// The position after a move in part `index`.
    pub(crate) fn after(&self, index: usize, next: Successor) -> Self {
        let mover = next.position.mover;
        let mut parts = self.parts.clone();
        let left = [next.position].into_iter().chain(next.further_parts);
        parts.splice(index..=index, left.map(|position| self.parts[index].with_start(position)));
        Self::new(parts, mover, self.misere)
    }
}

/// Each state variable, with grids as boards.
impl fmt::Display for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut lines = Vec::new();
        for (index, (part, values)) in self.parts.iter().zip(self.values()).enumerate() {
            let prefix = if self.parts.len() > 1 { format!("{}: ", index + 1) } else { String::new() };
            let mut plain = Vec::new();
            let mut boards = Vec::new();
            for ((name, value), domain) in values.iter().zip(part.domains()) {
                let is_marks = !part.rules().is_impartial() && *domain == winward_lang::Domain::Range(0, 2);
                let style = part.rules().shows.first().map(|show| show.style);
                let bar = value.as_list().filter(|rows| {
                    style == Some(Style::Chocolate) && rows.iter().all(|len| len.as_int().is_some_and(|len| len <= 40))
                });
                let bar = bar
                    .map(|rows| rows.iter().map(|len| vec![true; len.as_int().unwrap_or(0).max(0) as usize]).collect());
                match board(bar.as_ref().unwrap_or(value), is_marks, style == Some(Style::Hex)) {
                    Some(rows) => boards.push(format!("{prefix}{name}:\n{rows}")),
                    None => plain.push(format!("{name} = {}", value.abridged(200))),
                }
            }
            lines.extend((!plain.is_empty()).then(|| prefix + &plain.join(", ")).into_iter().chain(boards));
        }
        f.write_str(&lines.join("\n"))
    }
}

/// The rows of a grid that fits a screen. With `is_marks`, 1 and 2 are the players' marks.
fn board(value: &Value, is_marks: bool, is_slanted: bool) -> Option<String> {
    let rows = value.as_list().filter(|rows| (1..=40).contains(&rows.len()))?;
    let cell = |cell: Value| match cell {
        Value::Int(0) | Value::Bool(false) => Some(".".to_owned()),
        Value::Int(number) if is_marks => Some(if number == 1 { "X" } else { "O" }.to_owned()),
        Value::Int(number) => Some(number.to_string()),
        Value::Bool(true) => Some("#".to_owned()),
        Value::List(_) => None,
    };
    let row = |row: Value| row.as_list().filter(|row| row.len() <= 40)?.iter().map(cell).collect::<Option<Vec<_>>>();
    let cells: Vec<Vec<String>> = rows.iter().map(row).collect::<Option<_>>()?;
    let width = cells.iter().flatten().map(String::len).max()? + 1;
    let indent = |r: usize| " ".repeat(if is_slanted { r } else { 0 });
    let letters = (b'a'..=b'z')
        .take(cells.iter().map(Vec::len).max()?)
        .fold("  ".to_owned(), |line, letter| format!("{line}{:>width$}", char::from(letter)));
    let line = |(r, row): (usize, &Vec<String>)| {
        row.iter().fold(format!("{}{:>2}", indent(r), r + 1), |line, cell| format!("{line}{cell:>width$}"))
    };
    Some([letters].into_iter().chain(cells.iter().enumerate().map(line)).collect::<Vec<_>>().join("\n"))
}
