//! A game and where it starts, as the user gave them.

use std::sync::Arc;

use winward_core::Budget;
use winward_lang::{Instance, Setting, Written};

use crate::{Error, Options, Player, Position, Rules, spelling};

/// Rules with settings, who starts, and any moves already made. Nothing is evaluated until a question is asked.
#[derive(Clone, Debug)]
pub struct Setup {
    /// One game, or the games of a sum.
    pub(crate) parts: Vec<Part>,
    pub(crate) misere: bool,
    pub(crate) turn: Player,
    /// The spelling of each move.
    pub(crate) after: Vec<String>,
}

#[derive(Clone, Debug)]
pub(crate) struct Part {
    pub(crate) rules: Rules,
    /// Each name, and its value as written.
    pub(crate) settings: Vec<(String, String)>,
}

impl Setup {
    /// The game as its rules start it.
    pub fn new(rules: Rules) -> Self {
        Self {
            parts: vec![Part { rules, settings: Vec::new() }],
            misere: false,
            turn: Player::First,
            after: Vec::new(),
        }
    }

    /// Sets a param or a start value to a constant expression: `21`, `"10**6"`, `"3,4,5"`, or for a table `"0..20"`.
    /// In a sum, it applies to the last game. Setting a name again replaces its value.
    #[must_use]
    pub fn set(mut self, name: &str, value: impl ToString) -> Self {
        let settings = &mut self.parts.last_mut().expect("a setup has a game").settings;
        settings.retain(|(earlier, _)| earlier != name);
        settings.push((name.to_owned(), value.to_string()));
        self
    }

    /// Adds another game, to make a sum. A move in the sum is a move in one of its games.
    #[must_use]
    pub fn plus(mut self, rules: Rules) -> Self {
        self.parts.push(Part { rules, settings: Vec::new() });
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
        self.after.extend(spelling::split(moves));
        self
    }

    /// The rules; in a sum, those of the first game.
    pub fn rules(&self) -> &Rules {
        &self.parts[0].rules
    }

    /// The position that all this describes.
    pub fn position(&self, options: &Options) -> Result<Position, Error> {
        let settings: Vec<_> = self.parts.iter().map(|part| part.values(&options.budget)).collect::<Result<_, _>>()?;
        let instance = |(part, settings): (&Part, &Vec<_>)| {
            Instance::new(Arc::clone(&part.rules.0), settings, false, &options.budget)
        };
        let start = Position::new(
            self.parts.iter().zip(&settings).map(instance).collect::<Result<_, _>>()?,
            self.turn,
            self.misere,
        );
        let position = self.after.iter().try_fold(start, |position, spelt| position.play(spelt, options))?;
        Ok(Position { subject: (settings.len() == 1).then(|| Arc::new(self.subject(&settings[0]))), ..position })
    }

    /// The one game, unless this is a sum, which `command` cannot take.
    pub(crate) fn single(&self, command: &str) -> Result<&Part, Error> {
        match &self.parts[..] {
            [only] => Ok(only),
            _ => Err(Error::input(format!("`{command}` takes one game, not a sum"))),
        }
    }
}

impl Part {
    /// Each setting's name and its parsed value.
    pub(crate) fn written(&self) -> impl Iterator<Item = Result<(&str, Written), Error>> {
        self.settings.iter().map(|(name, text)| {
            self.rules.0.settable(name)?;
            Ok((&**name, Written::parse(&format!("the value of {name}"), text)?))
        })
    }

    fn values(&self, budget: &Budget) -> Result<Vec<Setting>, Error> {
        let setting =
            |(name, written): (&str, Written)| Ok(Setting { name: name.to_owned(), value: written.value(budget)? });
        self.written().map(|written| written.and_then(setting)).collect()
    }
}
