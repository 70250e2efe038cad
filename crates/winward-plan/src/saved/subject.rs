//! What a folder is about: the rules, the params, the kind of play and the shape of the state.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use winward_core::Budget;
use winward_lang::tree::State;
use winward_lang::{Diagnostic, Instance, MAX_LIST_SIZE, Rules, Setting, Value, Written};
use winward_store::Folder;

use crate::Error;

#[derive(Default, PartialEq, Serialize, Deserialize)]
struct Subject {
    rules: String,
    params: Vec<String>,
    misere: bool,
    /// Each state variable, with zeros for its numbers; or `list`, if its length may change.
    shapes: Vec<String>,
}

impl Subject {
    fn new(game: &Instance) -> Self {
        let rules = game.rules();
        // No larger value can be set, so a param that has one takes it from the rules and the other params.
        let constants = rules.constants.iter().zip(game.constants());
        let params = constants.filter(|(constant, value)| constant.is_param && value.size() <= MAX_LIST_SIZE);
        let shape = |(state, value): (&State, &Value)| {
            if state.is_resizable { "list".to_owned() } else { value.refilled(&mut || 0).to_string() }
        };
        Self {
            rules: rules.source.text().trim_end().to_owned(),
            params: params.map(|(constant, value)| format!("{}={value}", constant.name)).collect(),
            misere: game.is_misere(),
            shapes: rules.states.iter().zip(&game.start().state).map(shape).collect(),
        }
    }

    /// What sets saved work about this apart from `asked`.
    fn difference(&self, asked: &Self) -> String {
        let abridged = |text: &String| text.chars().take(80).collect::<String>();
        if self.rules != asked.rules {
            let line =
                self.rules.lines().zip(asked.rules.lines()).take_while(|(ours, theirs)| ours == theirs).count() + 1;
            format!("other rules, which differ from these at line {line}")
        } else if let Some((ours, _)) = self.params.iter().zip(&asked.params).find(|(ours, theirs)| ours != theirs) {
            format!("other settings: {}", abridged(ours))
        } else if self.misere != asked.misere {
            format!("other settings: {} play", if self.misere { "misère" } else { "normal" })
        } else {
            "other settings: lists of another length".to_owned()
        }
    }
}

/// The folder with its files tied to `game`, unless it is about another.
pub(super) fn tied(folder: &Folder, game: &Instance) -> Result<Folder, Error> {
    let asked = Subject::new(game);
    let about = folder.about(&serde_json::to_string(&asked).expect("strings can be written"))?;
    match serde_json::from_str::<Subject>(&about).unwrap_or_default() {
        saved if saved == asked => Ok(folder.tied_to(about.as_bytes())),
        saved => Err(other_work(folder, &format!("work for {}", saved.difference(&asked)))),
    }
}

/// What `folder` is marked as being about, and the folder as it is tied to that.
fn marked(folder: &Folder) -> Result<Option<(Subject, Folder)>, Error> {
    Ok(folder.mark()?.map(|about| (serde_json::from_str(&about).unwrap_or_default(), folder.tied_to(about.as_bytes()))))
}

/// The same as [`tied`] without writing anything: nothing, unless the folder is marked as being about `game`.
pub(super) fn visited(folder: &Folder, game: &Instance) -> Result<Option<Folder>, Error> {
    Ok(marked(folder)?.filter(|(subject, _)| *subject == Subject::new(game)).map(|(_, tied)| tied))
}

/// The params and the kind of play that `folder` is for, as they are typed.
pub(super) fn settings(folder: &Folder) -> Result<String, Error> {
    let missing = || {
        Error::input(format!("{} holds no saved work; make some with `solve --all --save`", folder.path().display()))
    };
    let (Subject { mut params, misere, .. }, _) = marked(folder)?.ok_or_else(missing)?;
    params.extend(misere.then(|| "--misere".to_owned()));
    Ok(params.join(" "))
}

/// The game that `folder` is about, with these values for its `start`; and the folder as it is tied to that.
pub(super) fn game_in(folder: &Folder, start: &[String], budget: &Budget) -> Result<Option<(Instance, Folder)>, Error> {
    let Some((Subject { rules, params, misere, .. }, tied)) = marked(folder)? else { return Ok(None) };
    let rules = Arc::new(Rules::parse_within("the rules", &rules, budget)?);
    let value = |name: &str, text: &str| Written::parse(name, text, budget)?.value(budget);
    let setting = |(name, text): (&str, &str)| Ok(Setting { name: name.to_owned(), value: value(name, text)? });
    let params =
        params.iter().filter_map(|param| param.split_once('=')).map(setting).collect::<Result<Vec<_>, Error>>()?;
    let start_value = |_: &Instance, index: usize| value("the start", start.get(index).map_or("", String::as_str));
    Ok(Some((Instance::with_start_values(rules, &params, misere, budget, start_value)?, tied)))
}

pub(super) fn other_work(folder: &Folder, what: &str) -> Error {
    let diagnostic = Diagnostic::new(format!("{} holds {what}", folder.path().display()));
    diagnostic.with_help("choose another folder; no work in this one was changed").into()
}
