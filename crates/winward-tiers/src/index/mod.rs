//! Where a position belongs: in which tier, on which page, and at which offset there.

mod choice;
mod guess;
mod height;
mod paging;

use winward_core::Game;
use winward_core::keys::{Strip, Variable};

pub(crate) use self::choice::choose_paging;
pub use self::guess::Guess;
pub use self::height::Height;
pub(crate) use self::paging::Paging;
use crate::wire::{Input, Output};

/// The index of one solve. It is saved with the work, so how it is chosen is no part of the format.
pub(crate) struct Scheme {
    pub(crate) height: Height,
    /// All positions of a page have one height.
    pub(crate) paging: Paging,
}

impl Scheme {
    pub(crate) fn to_bytes(&self) -> Vec<u8> {
        let mut output = Output::default();
        self.height.write(&mut output);
        self.paging.write(&mut output);
        output.0
    }

    /// Nothing unless it suits `game`.
    pub(crate) fn from_bytes(bytes: &[u8], game: &dyn Game) -> Option<Self> {
        let mut input = Input(bytes);
        let height = Height::read(&mut input, game)?;
        Some(Self { paging: Paging::read(&mut input, game, &height)?, height })
    }
}

fn write_strip(strip: Strip, output: &mut Output) {
    output.size(strip.word);
    [strip.shift, strip.bits, strip.count].into_iter().for_each(|number| output.number(number.into()));
}

/// A strip of whole numbers of one of the game's variables, and that variable's [`Variable::most`].
fn read_strip(input: &mut Input<'_>, variables: &[Variable]) -> Option<(Strip, Option<u64>)> {
    let word = input.size()?;
    let mut small = || Some(u32::from(u8::try_from(input.number()?).ok()?));
    let strip = Strip { word, shift: small()?, bits: small()?, count: small()? };
    let holds_it = |whole: &Strip| {
        let first = strip.shift.saturating_sub(whole.shift) / whole.bits;
        strip.count > 0 && first + strip.count <= whole.count && whole.part(first, strip.count) == strip
    };
    Some((strip, variables.iter().find(|variable| variable.strips.iter().any(holds_it))?.most))
}
