//! A line of play as the web page shows it. None of this is part of the stable interface.

use std::time::Duration;

use serde_json::{Value, json};
use winward_core::{Limit, Outcome};
use winward_render::picture::{Board, Control, Spot, Step};

use crate::error::Error;
use crate::options::Options;
use crate::position::Position;

/// A rule may try billions of choices for a few legal ones. After this long, the board is shown with the moves so far.
const FOR_LISTING: Duration = Duration::from_secs(2);

impl Position {
    /// The board after the first `at` moves of `line`, with its first `most` moves.
    ///
    /// Rules may be edited in the middle of a game, so the line is followed only as far as it can be, and `broken` says
    /// why no further. If the rules fail at the position itself, it is still drawn, and has a `fault` and no moves.
    #[doc(hidden)]
    pub fn board_json(&self, line: &[String], at: usize, most: usize, options: &Options) -> Result<Value, Error> {
        let mut played = Vec::new();
        let mut broken = None;
        let mut last = self.clone();
        for spelt in line {
            match unless_limited(last.play_spelt(spelt, options))? {
                Ok((made, next)) => {
                    played.push((made, next.typed.clone()));
                    last = next;
                }
                Err(error) => {
                    broken = Some(error.to_json());
                    break;
                }
            }
        }
        let at = at.min(played.len());
        let position = played[..at].last().map_or_else(|| self.clone(), |(_, typed)| Self::new(typed.clone()));
        let mut board = Board::new(&self.typed, &played, at, options.budget())?;
        let mut look = || -> Result<_, Error> {
            let (ending, points) = (position.ending(options)?, position.points(options)?);
            let for_listing = options.budget().clone().with_time(FOR_LISTING);
            let (controls, listing) = board.controls_so_far(&position.typed, most.saturating_add(1), &for_listing);
            match listing.map_err(Error::from) {
                Err(Error::Limit(Limit::Time)) => Ok((ending, points, controls, true)),
                listing => listing.map(|()| (ending, points, controls, false)),
            }
        };
        let (fault, (ending, points, controls, is_cut_short)) = match unless_limited(look())? {
            Ok(found) => (None, found),
            Err(error) => (Some(error.to_json()), Default::default()),
        };

        let control = |Control { spelling, name, handles, changes }: &Control| json!({"move": spelling, "name": name, "handles": handles, "changes": changes});
        let spot = |Spot { path, centre }: &Spot| json!({"path": path, "centre": centre});
        let step = |Step { name, mover }: &Step| json!({"name": name, "mover": mover.number()});
        Ok(json!({
            "text": position.one_line(),
            "svg": board.picture.to_svg(),
            "frame": board.frame,
            "spots": board.spots.iter().map(spot).collect::<Vec<_>>(),
            "last": board.last,
            "line": board.steps.iter().map(step).collect::<Vec<_>>(),
            "at": at,
            "broken": broken,
            "mover": position.mover().number(),
            "ending": ending.map(Outcome::word),
            // As text, since JavaScript's numbers cannot hold every value.
            "points": points.map(|points| points.map(|own| own.to_string())),
            "moves": controls.iter().take(most).map(control).collect::<Vec<_>>(),
            "more": is_cut_short || controls.len() > most,
            "fault": fault,
        }))
    }

    /// The spelling of each of the first `most` moves, and its name as the board is labelled.
    #[doc(hidden)]
    pub fn move_names(&self, most: usize, options: &Options) -> Result<Vec<(String, String)>, Error> {
        let for_listing = options.budget().clone().with_time(FOR_LISTING);
        // Those who ask fall back on the spelling of a move that has no name here.
        let (controls, _) =
            Board::new(&self.typed, &[], 0, options.budget())?.controls_so_far(&self.typed, most, &for_listing);
        Ok(controls.into_iter().map(|control| (control.spelling, control.name)).collect())
    }
}

/// Keeps an error in the rules as a result. A limit says nothing about them.
fn unless_limited<T>(result: Result<T, Error>) -> Result<Result<T, Error>, Error> {
    if let Err(Error::Limit(limit)) = result { Err(limit.into()) } else { Ok(result) }
}
