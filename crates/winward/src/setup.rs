//! A game and where it starts, as the user gave them.

use std::sync::Arc;

use winward_answer::{Part, split_moves};
use winward_core::{Budget, Player};
use winward_lang::{Instance, Setting, Written, without_comments};
use winward_structure::symbolic::LargeStart;
use winward_verify::Subject;

use crate::error::Error;
use crate::options::Options;
use crate::position::{Origin, Position};
use crate::rules::Rules;

/// Rules with settings, who starts, and any moves already made. Nothing is evaluated until a question is asked.
#[derive(Clone, Debug)]
pub struct Setup {
    /// One game, or the games of a sum.
    pub(crate) games: Vec<Game>,
    pub(crate) misere: bool,
    pub(crate) turn: Player,
    /// The spelling of each move.
    pub(crate) after: Vec<String>,
}

/// One game of a setup.
#[derive(Clone, Debug)]
pub(crate) struct Game {
    pub(crate) rules: Rules,
    /// Each name, and its value as written.
    pub(crate) settings: Vec<(String, String)>,
}

impl Setup {
    /// The game as its rules start it.
    pub fn new(rules: Rules) -> Self {
        Self {
            games: vec![Game { rules, settings: Vec::new() }],
            misere: false,
            turn: Player::First,
            after: Vec::new(),
        }
    }

    /// Sets a param or a start value to a constant expression: `21`, `"10**6"`, `"3,4,5"`, or for a table `"0..20"`.
    /// A board that the rules write with `cells` may be given in the same symbols, as `"XO|.X"`.
    /// In a sum, it applies to the last game. Setting a name again replaces its value.
    #[must_use]
    pub fn set(mut self, name: &str, value: impl ToString) -> Self {
        let settings = &mut self.games.last_mut().expect("a setup has a game").settings;
        settings.retain(|(earlier, _)| earlier != name);
        settings.push((name.to_owned(), value.to_string()));
        self
    }

    /// Adds another game, to make a sum. A move in the sum is a move in one of its games.
    #[must_use]
    pub fn plus(mut self, rules: Rules) -> Self {
        self.games.push(Game { rules, settings: Vec::new() });
        self
    }

    /// Whether the winner of every ending is swapped. Rules that say `misere` are misère either way.
    #[must_use]
    pub fn misere(self, misere: bool) -> Self {
        Self { misere, ..self }
    }

    /// Who starts.
    #[must_use]
    pub fn turn(self, turn: Player) -> Self {
        Self { turn, ..self }
    }

    /// Plays these moves first, such as `"take(3) take(1)"`, after any given before.
    #[must_use]
    pub fn after(mut self, moves: &str) -> Self {
        self.after.extend(split_moves(moves));
        self
    }

    /// The rules; in a sum, those of the first game.
    pub fn rules(&self) -> &Rules {
        &self.games[0].rules
    }

    /// The position that all this describes.
    pub fn position(&self, options: &Options) -> Result<Position, Error> {
        for game in self.games.iter().filter(|_| self.games.len() > 1) {
            game.rules.0.refuse_points("sums, since margins do not add up", "write both games in one rules file")?;
        }
        let starts = self.games.iter().map(|game| game.start(options.budget()));
        let (parts, mut settings): (Vec<Part>, Vec<Vec<String>>) = starts.collect::<Result<_, _>>()?;
        let is_wide = parts[0].plain().is_none();
        let mut position = Position::new(winward_answer::Position::new(parts, self.turn, self.misere));
        if position.typed.is_misere() {
            position.typed.parts().iter().try_for_each(|part| part.rules().allow_misere())?;
        }
        let mut last_move = None;
        for spelt in &self.after {
            let (made, next) = position.play_spelt(spelt, options)?;
            last_move = Some(made);
            position = next;
        }
        if let [only] = &mut settings[..] {
            position.origin =
                Some(Arc::new(Origin { subject: self.subject(std::mem::take(only)), is_wide, last_move }));
        }
        Ok(position)
    }

    /// The game as a certificate states it, with these settings as `name=value`.
    pub(crate) fn subject(&self, settings: Vec<String>) -> Subject {
        let turn = self.turn.number() as u8;
        Subject { settings, misere: self.misere, turn, after: self.after.clone(), ..Subject::new(self.rules().text()) }
    }

    /// The one game, unless this is a sum, which `command` cannot take.
    pub(crate) fn single(&self, command: &str) -> Result<&Game, Error> {
        match &self.games[..] {
            [only] => Ok(only),
            _ => Err(Error::input(format!("`{command}` takes one game, not a sum"))),
        }
    }
}

/// Each setting as `name=value`.
pub(crate) fn equations(settings: &[Setting]) -> Vec<String> {
    settings.iter().map(|Setting { name, value }| format!("{name}={value}")).collect()
}

impl Game {
    /// Each setting's name and its parsed value.
    pub(crate) fn written(&self, budget: &Budget) -> Result<Vec<(&str, Written)>, Error> {
        let mut written = Vec::new();
        for (name, text) in &self.settings {
            written.push((&**name, self.rules.0.written(name, text, budget)?));
        }
        Ok(written)
    }

    /// The start, and each setting as `name=value`.
    fn start(&self, budget: &Budget) -> Result<(Part, Vec<String>), Error> {
        let rules = &self.rules.0;
        let written = self.written(budget)?;
        let evaluate =
            |(name, value): &(&str, Written)| Ok(Setting { name: (*name).to_owned(), value: value.value(budget)? });
        match written.iter().map(evaluate).collect::<Result<Vec<_>, winward_lang::Error>>() {
            Ok(settings) => {
                Ok((Instance::new(Arc::clone(rules), &settings, false, budget)?.into(), equations(&settings)))
            }
            Err(overflow) => {
                let start = LargeStart::new(rules, &written, false, budget)?.ok_or(overflow)?;
                // A typed board is written as its list, since a certificate holds expressions only.
                let as_typed = self.settings.iter().zip(&written).map(|((name, text), (_, value))| match value {
                    Written::List(list) => format!("{name}={list}"),
                    _ => format!("{name}={}", without_comments(text)),
                });
                Ok((start.into(), as_typed.collect()))
            }
        }
    }
}
