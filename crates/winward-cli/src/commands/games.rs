//! `winward games`.

use serde_json::json;
use winward::{Error, Rules};

use crate::arguments::Common;
use crate::output::Reply;

/// Lists the bundled games, or prints one game's rules
#[derive(clap::Args)]
#[command(after_help = "Examples:
  winward games
  winward games nim > my.game")]
pub(crate) struct Games {
    /// The game whose rules to print
    name: Option<String>,
}

impl Games {
    pub(super) fn run(&self, common: &Common) -> Result<Reply, Error> {
        let about = |name: &str, rules: &Rules| json!({"name": name, "title": rules.title(), "description": rules.description(), "rules": rules.text()});
        if let Some(name) = &self.name {
            let rules = Rules::named(name)?;
            return Ok(Reply::either(common.json, || about(name, &rules), || rules.text().to_owned()));
        }
        let games =
            Rules::bundled_names().map(|name| Ok((name, Rules::named(name)?))).collect::<Result<Vec<_>, Error>>()?;
        let width = Rules::bundled_names().map(str::len).max().unwrap_or(0);
        let json = || json!({"games": games.iter().map(|(name, rules)| about(name, rules)).collect::<Vec<_>>()});
        Ok(Reply::either(common.json, json, || {
            games.iter().map(|(name, rules)| format!("{name:width$}  {}\n", rules.title())).collect()
        }))
    }
}
