//! Loading rules: from text, from a file, or by a bundled game's name.

use std::io::Read;
use std::path::Path;
use std::sync::Arc;

use winward_core::Player;
use winward_lang::tree::Global;
use winward_lang::{Diagnostic, nearest};

use crate::error::Error;
use crate::options::Options;

const MOST_BYTES: usize = 16 << 20;
const VALUE_PREFIX: &str = "value:";
const BUNDLED: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/games.rs"));

/// A game's rules, parsed and checked. Cloning is cheap.
#[derive(Clone, Debug)]
pub struct Rules(pub(crate) Arc<winward_lang::Rules>);

/// A param or a start value, which a [`crate::Setup`] can set.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Settable {
    /// Its name.
    pub name: String,
    /// Its default, as the rules write it.
    pub default: String,
    /// Whether it is a param rather than a part of the state.
    pub is_param: bool,
}

impl Rules {
    /// Parses and checks `text`, which messages call `name`.
    pub fn parse(name: &str, text: &str) -> Result<Self, Error> {
        Ok(Self(Arc::new(winward_lang::Rules::parse(name, text)?)))
    }

    /// The same within the limits of `options`. The rules count against its memory for as long as they live.
    pub fn parse_within(name: &str, text: &str, options: &Options) -> Result<Self, Error> {
        Ok(Self(Arc::new(winward_lang::Rules::parse_within(name, text, options.budget())?)))
    }

    /// Reads rules to the end of `reader`.
    pub fn read(name: &str, reader: impl Read) -> Result<Self, Error> {
        Self::read_within(name, reader, &Options::new())
    }

    /// The same within the limits of `options`.
    pub fn read_within(name: &str, reader: impl Read, options: &Options) -> Result<Self, Error> {
        Self::parse_within(name, &crate::text::read(name, reader, MOST_BYTES, options.budget())?.contents, options)
    }

    /// The rules in the file `game` if there is one, and otherwise those that [`Rules::named`] gives.
    pub fn load(game: &str) -> Result<Self, Error> {
        Self::load_within(game, &Options::new())
    }

    /// The same within the limits of `options`.
    pub fn load_within(game: &str, options: &Options) -> Result<Self, Error> {
        let path = Path::new(game);
        if let Some(value) = game.strip_prefix(VALUE_PREFIX).filter(|_| !path.is_file()) {
            return Self::of_value(value, options);
        }
        let looks_like_a_path = game.contains(std::path::is_separator) || game.ends_with(".game");
        if looks_like_a_path || path.is_file() {
            return Self::read_within(game, crate::text::open(path)?, options);
        }
        Self::named(game)
    }

    fn of_value(text: &str, options: &Options) -> Result<Self, Error> {
        Ok(Self(Arc::new(winward_lang::Rules::of_written_value(text, options.budget())?)))
    }

    /// An octal or hexadecimal code, a value such as `value:{2|-1}`, or a bundled game, whose name may differ in letter case and in `-` and `_`. It reads no file.
    pub fn named(name: &str) -> Result<Self, Error> {
        if let Some(value) = name.strip_prefix(VALUE_PREFIX) {
            return Self::of_value(value, &Options::new());
        } else if let Some(text) = crate::octal::rules(name) {
            return Self::parse(name, &text?);
        }
        let plain = |name: &str| name.to_lowercase().replace(['-', '_', ' '], "");
        if let Some((name, text)) = BUNDLED.iter().find(|(bundled, _)| plain(bundled) == plain(name)) {
            return Self::parse(name, text);
        }
        let help = match nearest(name, Self::bundled_names()) {
            Some(near) => format!("did you mean `{near}`?"),
            None => "`winward games` lists the bundled games".to_owned(),
        };
        Err(Diagnostic::new(format!("there is no file or bundled game called `{name}`")).with_help(help).into())
    }

    /// The names of the bundled games, in alphabetical order.
    pub fn bundled_names() -> impl Iterator<Item = &'static str> {
        BUNDLED.iter().map(|(name, _)| *name)
    }

    /// Cuts any text into pieces for an editor to colour: each a `keyword`, `number`, `text`, `comment` or `plain`.
    pub fn highlight(text: &str) -> Vec<(&'static str, &str)> {
        winward_lang::highlight(text)
    }

    /// Whether the game is played for points.
    pub fn is_for_points(&self) -> bool {
        self.0.is_for_points()
    }

    /// The title, or else the name under which the rules were loaded.
    pub fn title(&self) -> &str {
        winward_render::notation::title(&self.0)
    }

    /// The opening comment.
    pub fn description(&self) -> &str {
        &self.0.description
    }

    /// Whether the rules themselves say `misere`.
    #[doc(hidden)]
    pub fn says_misere(&self) -> bool {
        self.0.misere
    }

    /// The opening comment, as it holds when rules that do not say `misere` are played so.
    #[doc(hidden)]
    pub fn misere_description(&self) -> String {
        winward_render::notation::misere_description(&self.0)
    }

    /// The whole text.
    pub fn text(&self) -> &str {
        self.0.source.text()
    }

    /// Whether the players have the same moves and goals.
    pub fn is_impartial(&self) -> bool {
        self.0.is_impartial()
    }

    /// The declared name of a player, or "player 1" or "player 2".
    pub fn player_name(&self, player: Player) -> String {
        self.0.player_name(player)
    }

    /// The params and start values, in the order written.
    pub fn settables(&self) -> Vec<Settable> {
        let rules = &self.0;
        let settable = |&global: &Global| {
            let (default, is_param) = match global {
                Global::Constant(index) => {
                    (rules.constants[index].is_param.then_some(&rules.constants[index].value)?, true)
                }
                Global::State(index) => (&rules.states[index].start, false),
            };
            Some(Settable {
                name: rules.global(global).0.to_owned(),
                default: rules.source.slice(default.span).to_owned(),
                is_param,
            })
        };
        rules.globals.iter().filter_map(settable).collect()
    }
}
