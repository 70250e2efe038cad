//! A search for one answer that keeps what it has settled, where a board is too large to solve whole.

use winward_answer::plan::Method;
use winward_answer::{Answer, Depth};
use winward_solve::proof::Keeper;
use winward_store::Folder;

use super::roots::ROOTS;
use crate::error::Failure;
use crate::methods::bitboards::Bitboard;
use crate::question::Question;
use crate::{Error, Options};

/// A board with no more cells is solved whole, which then answers every position of it.
const SMALL_BOARD: u64 = 20;
/// Raise it with any change to what the keys of the searches mean.
const VERSION: u32 = 1;

/// The answer, if such a search suits the question and no strong solve has been begun in `folder`.
pub(super) fn answer(question: &Question<'_>, folder: &Folder, options: &Options) -> Result<Option<Answer>, Error> {
    let [position] = question.positions else { return Ok(None) };
    if question.wanted.depth > Depth::Outcome || question.size() <= SMALL_BOARD || folder.read(ROOTS)?.is_some() {
        return Ok(None);
    }
    for method in [Method::Sets, Method::Partisan] {
        let mut board = match Bitboard::new(method, position, options) {
            Ok(board) => board,
            Err(Failure::Declined(_)) => continue,
            Err(Failure::Error(error)) => return Err(error),
        };
        // The bits are laid out from the start, so each start has a file of its own.
        let game = position.parts()[0].game();
        let numbers = game.start().state.iter().flat_map(|value| value.leaves()).chain([game.start().mover.number()]);
        let start: Vec<u8> = numbers.flat_map(i64::to_le_bytes).collect();
        let name = format!("search{VERSION}-{}", winward_store::short_name(&start));
        board.keep_in(Keeper { folder: folder.tied_to(&start), name })?;
        return board.answer(game, question.wanted.moves, options).map(Some);
    }
    Ok(None)
}
