//! How the leader of several processes tells the others which saved solve to help with.
//!
//! It sends the folder's path and the start. The rest is in the folder, so the others read no file or argument of the user's.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};
use winward_core::Halt;
use winward_lang::Instance;
use winward_store::Folder;
use winward_tiers::{Cluster, Summons, Task};

use super::roots::Roots;
use super::subject;
use crate::{Error, Options};

#[derive(Serialize, Deserialize)]
struct Briefing {
    folder: PathBuf,
    /// The value of each state variable.
    start: Vec<String>,
}

pub(super) fn briefing(game: &Instance, folder: &Folder) -> Result<Vec<u8>, Error> {
    let start = game.start().state.iter().map(ToString::to_string).collect();
    let written =
        std::path::absolute(folder.path()).and_then(|folder| Ok(serde_json::to_vec(&Briefing { folder, start })?));
    written
        .map_err(|error| Error::input(format!("cannot tell the other ranks of {}: {error}", folder.path().display())))
}

/// Helps with each solve that the leader of `cluster` calls for, until it is dismissed. The leader reports all errors.
pub fn follow(cluster: &dyn Cluster, options: &Options) {
    while let Some(summons) = Summons::next(cluster) {
        match set_up(&summons.briefing, options) {
            Ok((roots, folder)) => {
                summons.answer(Ok((&Task::saved(&roots.packed, &roots.keys, roots.scale(), &options.budget), &folder)));
            }
            Err(error) => summons.answer(Err(Halt::from(error))),
        }
    }
}

fn set_up(briefing: &[u8], options: &Options) -> Result<(Roots, Folder), Error> {
    let Briefing { folder, start } =
        serde_json::from_slice(briefing).map_err(|error| Error::input(error.to_string()))?;
    let unshared = || {
        Error::input(format!(
            "{} lacks the first rank's work; choose a folder that all machines share",
            folder.display()
        ))
    };
    let (game, tied) = subject::game_in(&Folder::visit(&folder), &start, &options.budget)?.ok_or_else(unshared)?;
    let roots = Roots::read(&tied, &game, &[], true, options)?.ok_or_else(unshared)?;
    let tied = roots.tie(&tied);
    Ok((roots, tied))
}
