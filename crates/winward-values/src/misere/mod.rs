//! Impartial games in misère play: the genus of one game, and the quotient of all sums of some heaps.

mod failure;
mod genus;
mod monoid;
mod presentation;
mod quotient;
mod refinement;

pub use self::genus::Genus;
pub use self::monoid::{Element, MOST_ELEMENTS, Monoid};
pub use self::presentation::Presentation;
pub use self::quotient::{Heaps, Quotient};
