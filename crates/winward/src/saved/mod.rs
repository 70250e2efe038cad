//! Work that is kept in a folder: a strong solve, the Grundy values of a heap, or both, of one game.

mod strong;
mod subject;

use std::path::PathBuf;
use std::sync::{Mutex, PoisonError};

use winward_lang::Instance;
use winward_store::Folder;

use self::strong::Strong;
use crate::impartial::Sums;
use crate::impartial::heap::Heap;
use crate::solve::ways::largest_number;
use crate::{Answer, Ask, Diagnostic, Error, Options, Position};

/// A folder that is locked from its first use until it is dropped.
#[derive(Debug)]
pub(crate) struct Save {
    path: PathBuf,
    folder: Mutex<Option<Folder>>,
}

/// What a question does with the folder.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Access {
    /// Its work goes there, and it is refused if it cannot.
    Keep,
    /// It is answered from there if it can be.
    LookUp,
}

impl From<winward_store::Error> for Error {
    fn from(error: winward_store::Error) -> Self {
        Self::input(error.to_string())
    }
}

impl Save {
    pub(crate) fn new(path: PathBuf) -> Self {
        Self { path, folder: Mutex::default() }
    }

    /// Runs `job` on the folder, which must be about this game. Threads take turns.
    fn with<T>(&self, game: &Instance, job: impl FnOnce(&Folder) -> Result<T, Error>) -> Result<T, Error> {
        let mut held = self.folder.lock().unwrap_or_else(PoisonError::into_inner);
        let folder = held.take().map_or_else(|| Folder::open(&self.path), Ok)?;
        job(&subject::tied(held.insert(folder), game)?)
    }

    /// Gives `heap`, which is new, its values up to `last`.
    pub(crate) fn fill(&self, heap: &mut Heap, last: u64, options: &Options) -> Result<(), Error> {
        let Heap { instance, table: Some((_, values)), .. } = heap else { return Ok(()) };
        self.with(instance, |folder| Ok(values.reach_saved(last, folder, &options.budget)?))
    }
}

pub(crate) fn refusal(reason: &str) -> Error {
    let help = "it keeps every position of one game, or the Grundy values of a game on one heap";
    Diagnostic::new(format!("--save cannot keep {reason}")).with_help(help).into()
}

/// The answer for each of `positions`, if the options have a folder and it serves.
pub(crate) fn answers(
    positions: &[&Position],
    ask: &Ask,
    with_a_move: bool,
    access: Access,
    options: &Options,
) -> Result<Option<Vec<Answer>>, Error> {
    let Some(save) = &options.save else { return Ok(None) };
    let refused = |reason| if access == Access::Keep { Err(refusal(reason)) } else { Ok(None) };
    let parts = || positions.iter().flat_map(|position| &position.parts);
    let game = &positions[positions.len() - 1].parts[0];
    if options.packing.horizon.is_some() {
        return refused("work that has a horizon");
    } else if !parts().all(|part| part.is_same_game(game)) {
        return refused("a sum of different games");
    }
    let starts: Option<Vec<_>> = positions.iter().map(|position| Some(position.single()?.start())).collect();
    let strong =
        starts.as_deref().filter(|_| !ask.grundy).map(|starts| Strong { game, starts, ask, with_a_move, options });
    if let Some(strong) = &strong
        && let Some(answers) = save.with(game, |folder| strong.answers(folder, Access::LookUp))?
    {
        return Ok(Some(answers));
    }
    let last = parts().map(largest_number).max().unwrap_or(0);
    let has_values = game.rules().is_impartial() && !positions[0].misere && !ask.remoteness;
    match (has_values.then(|| Heap::new(game, Some(last), &options.budget)).transpose()?.flatten(), strong) {
        (Some(mut heap), _) => {
            save.fill(&mut heap, last, options)?;
            let mut sums = Sums::of(game, Box::new(heap));
            positions
                .iter()
                .map(|position| sums.answer(position, ask, with_a_move, options))
                .collect::<Result<_, _>>()
                .map(Some)
        }
        (None, Some(strong)) if access == Access::Keep => save.with(game, |folder| strong.answers(folder, access)),
        _ if ask.grundy && ask.remoteness => refused("Grundy values and remoteness at once"),
        _ => refused(if ask.grundy { "the Grundy values of this game" } else { "the search of a sum" }),
    }
}
