//! Work that is kept in a folder: a strong solve, the Grundy values of a heap, or the settled part of a search, of one game.
//!
//! Asking for a folder settles which engine runs, so these questions do not go through the planner.

mod crew;
mod roots;
mod search;
mod strong;
mod subject;

use std::path::PathBuf;
use std::sync::{Mutex, PoisonError};

use winward_answer::{Answer, Depth, Part};
use winward_lang::{Diagnostic, Instance};
use winward_store::Folder;

pub use self::crew::follow;
use self::strong::Strong;
use crate::methods::heap::Heaps;
use crate::question::Question;
use crate::values::Sum;
use crate::{Error, Options};

/// A folder that is locked from when it is first written until it is dropped. A finished solve is read without the lock.
#[derive(Debug)]
pub struct Save {
    path: PathBuf,
    /// Whether it is never written, and questions that it cannot answer go elsewhere.
    is_read_only: bool,
    opened: Mutex<Opened>,
}

#[derive(Debug, Default)]
struct Opened {
    folder: Option<Folder>,
    /// The last game that the folder was found to be about, and the folder as it is tied to that.
    subject: Option<(Instance, Folder)>,
}

/// What a question does with the folder.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Access {
    /// Its work goes there, and it is refused if it cannot.
    Keep,
    /// It is answered from there if it can be.
    LookUp,
}

impl Save {
    /// Nothing is read or written yet.
    pub fn new(path: PathBuf) -> Self {
        Self { path, is_read_only: false, opened: Mutex::default() }
    }

    /// A folder that only answers for the positions of its finished solve. Returns it with the settings that it is for, and fails
    /// if it holds no work.
    pub fn read_only(path: PathBuf) -> Result<(Self, String), Error> {
        let settings = subject::settings(&Folder::visit(&path))?;
        Ok((Self { is_read_only: true, ..Self::new(path) }, settings))
    }

    /// The answers from a finished solve. Its files never change, so any number of runs can read it at once.
    fn look_up(&self, strong: &Strong<'_>) -> Result<Option<Vec<Answer>>, Error> {
        let visited = subject::visited(&Folder::visit(&self.path), strong.game);
        match visited.and_then(|folder| folder.map(|folder| strong.answers(&folder, Access::LookUp)).transpose()) {
            Ok(Some(answers)) => Ok(answers),
            other @ Err(Error::Limit(_)) => other.map(Option::flatten),
            other if self.is_read_only => other.map(Option::flatten),
            // With the lock, what is amiss is either put right or sure not to be another run's doing.
            _ => self.with(strong.game, |folder| strong.answers(folder, Access::LookUp)),
        }
    }

    /// Runs `job` on the folder, which must be about this game. Threads take turns.
    fn with<T>(&self, game: &Instance, job: impl FnOnce(&Folder) -> Result<T, Error>) -> Result<T, Error> {
        let Opened { folder, subject } = &mut *self.opened.lock().unwrap_or_else(PoisonError::into_inner);
        let folder = match folder {
            Some(folder) => folder,
            None => folder.insert(Folder::open(&self.path)?),
        };
        match subject {
            Some((known, tied)) if known.is_same_game(game) => job(tied),
            _ => job(&subject.insert((game.clone(), subject::tied(folder, game)?)).1),
        }
    }

    /// Gives `heaps`, which has no values yet, those up to `last`.
    pub(crate) fn fill(&self, heaps: &mut Heaps, last: u64) -> Result<(), Error> {
        let game = heaps.game.clone();
        let budget = heaps.budget.clone();
        let Some(values) = heaps.table_mut() else { return Ok(()) };
        self.with(&game, |folder| Ok(values.reach_saved(last, folder, &budget)?))
    }
}

pub(crate) fn refusal(reason: &str) -> Error {
    let help = "it keeps every position of one game, or the Grundy values of a game on one heap";
    Diagnostic::new(format!("--save cannot keep {reason}")).with_help(help).into()
}

/// The answers, if the options have a folder and it serves.
pub(crate) fn answers(
    question: &Question<'_>,
    access: Access,
    options: &Options,
) -> Result<Option<Vec<Answer>>, Error> {
    let Some(save) = &options.save else { return Ok(None) };
    let access = if save.is_read_only { Access::LookUp } else { access };
    let refused = |reason| if access == Access::Keep { Err(refusal(reason)) } else { Ok(None) };
    let [summands] = &question.by_game()[..] else { return refused("a sum of different games") };
    // A theorem is the only way to such an answer, and leaves no work to keep.
    let Ok(starts) = summands.starts() else { return Ok(None) };
    if options.packing.horizon.is_some() {
        return refused("work that has a horizon");
    } else if question.wanted.theory.is_some() {
        return refused("values");
    }
    let wanted = question.wanted;
    let game = summands.game;

    let strong = Strong { game, starts: &starts, question, options, takes_any_symmetry: save.is_read_only };
    let strong = (!question.has_sums() && !wanted.grundy).then_some(strong);
    let known = strong.as_ref().map(|strong| save.look_up(strong)).transpose()?.flatten();
    if known.is_some() || save.is_read_only {
        return Ok(known);
    }
    let last = summands.parts.iter().copied().map(Part::largest_number).max().unwrap_or(0);
    let is_for_a_win = !question.is_for_points();
    let has_values =
        is_for_a_win && game.rules().is_impartial() && !question.is_misere() && wanted.depth == Depth::Outcome;
    if has_values && let Some(mut heaps) = Heaps::new(game, Some(last), &options.budget)? {
        save.fill(&mut heaps, last)?;
        return Sum(vec![(game, Box::new(heaps))]).answers(question, &options.budget).map(Some);
    }
    if strong.is_some()
        && is_for_a_win
        && access == Access::Keep
        && let Some(answer) = save.with(game, |folder| search::answer(question, folder, options))?
    {
        return Ok(Some(vec![answer]));
    }
    match strong {
        Some(strong) if access == Access::Keep => save.with(game, |folder| strong.answers(folder, access)),
        _ if wanted.grundy && wanted.depth > Depth::Outcome => refused("Grundy values and remoteness at once"),
        _ if wanted.grundy => refused("the Grundy values of this game"),
        _ => refused("the search of a sum"),
    }
}
