//! What the editor needs to know about rules as they are typed.

use serde_json::{Value, json};
use winward::{Error, Options, Player, Rules, Settable};

use crate::Request;

/// Rules with errors are an answer too, since the editor still needs their colours.
pub(crate) fn parse(request: &Request, options: &Options) -> Result<Value, Error> {
    let entry = |each: &Settable| json!({"name": each.name, "default": each.default, "param": each.is_param});
    let mut answer = match request.parsed(options) {
        Ok(rules) => json!({
            "title": rules.title(),
            "description": if request.misere && !rules.says_misere() { rules.misere_description() } else { rules.description().to_owned() },
            "misere": rules.says_misere(),
            "impartial": rules.is_impartial(),
            "for_points": rules.is_for_points(),
            "players": ([Player::First, Player::Second].map(|player| rules.player_name(player))),
            "settables": rules.settables().iter().map(entry).collect::<Vec<_>>(),
            "diagnostics": [],
        }),
        Err(error) => error.to_json(),
    };
    answer["pieces"] = json!(Rules::highlight(&request.rules));
    Ok(answer)
}
