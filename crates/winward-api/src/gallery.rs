//! The bundled games, by topic.

use serde_json::{Value, json};
use winward::{Error, Options, Position, Rules, Setup};

use crate::Request;
use crate::playing::MOST_MOVES;

/// A line for each topic, with its games in the order in which they are shown.
const TOPICS: &str = include_str!("topics.txt");
/// The longest game of which a picture shows a part.
const MOST_PLIES: usize = 30;

/// The topic of a game, and its place among all.
fn shelf(name: &str) -> Option<(&'static str, usize)> {
    let topics = TOPICS.lines().filter_map(|line| line.split_once(':'));
    let games = topics.flat_map(|(topic, games)| games.split_whitespace().map(move |game| (topic, game)));
    games.zip(0..).find(|((_, game), _)| *game == name).map(|((topic, _), place)| (topic, place))
}

pub(crate) fn games(_: &Request, options: &Options) -> Result<Value, Error> {
    let mut games = Vec::new();
    for name in Rules::bundled_names() {
        let rules = Rules::named(name)?;
        let start = Setup::new(rules.clone()).position(options)?;
        let (topic, place) = shelf(name).unwrap_or(("Others", usize::from(u16::MAX)));
        games.push(json!({
            "name": name,
            "title": rules.title(),
            "description": rules.description(),
            "rules": rules.text(),
            "svg": start.picture(options)?.to_svg(),
            "topic": topic,
            "place": place,
            "preview": preview(&start, place as u64, options)?,
        }));
    }
    Ok(json!({"games": games}))
}

/// A board some way into a random game, since empty boards look alike. Where moves take things away, it is the start.
fn preview(start: &Position, seed: u64, options: &Options) -> Result<Value, Error> {
    let mut rng = fastrand::Rng::with_seed(seed);
    let mut line = Vec::new();
    let mut position = start.clone();
    while line.len() < MOST_PLIES {
        let Some((spelling, next)) = rng.choice(position.moves(options)?) else { break };
        line.push(spelling);
        position = next;
    }
    let ink = |position: &Position| Ok::<_, Error>(position.picture(options)?.to_svg().len());
    let fills_up = ink(&position)? > ink(start)? * 11 / 10;
    line.truncate(if fills_up { line.len() * 3 / 5 } else { 0 });
    start.board_json(&line, line.len(), MOST_MOVES, options)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_topics_hold_each_bundled_game_once() {
        let listed = TOPICS.lines().flat_map(|line| line.split_once(':').unwrap().1.split_whitespace());
        let mut listed: Vec<&str> = listed.collect();
        listed.sort_unstable();
        assert_eq!(listed, Vec::from_iter(Rules::bundled_names()));
    }
}
