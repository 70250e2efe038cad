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
        if let Some(name) = &self.name {
            let rules = Rules::named(name)?;
            return Ok(Reply::either(common.json, || about(name, &rules), || rules.text().to_owned()));
        }
        let width = Rules::bundled_names().map(str::len).max().unwrap_or(0);
        let mut games = Vec::new();
        let mut lines = String::new();
        for name in Rules::bundled_names() {
            let rules = Rules::named(name)?;
            games.push(about(name, &rules));
            lines += &format!("{name:width$}  {}\n", rules.title());
        }
        Ok(Reply::either(common.json, || json!({"games": games}), || lines))
    }
}

fn about(name: &str, rules: &Rules) -> serde_json::Value {
    json!({"name": name, "title": rules.title(), "description": rules.description(), "rules": rules.text()})
}
