//! The misère quotient of a heap game.

use winward_core::Limit;
use winward_values::misere::Presentation;
use winward_verify::Checked;
use winward_verify::quotient::MisereQuotient;

/// The quotient of the heaps that were reached.
#[derive(Clone, Debug)]
pub struct Quotient {
    /// The monoid, and each heap's element.
    pub argument: Checked<MisereQuotient>,
    /// The same in letters.
    pub presentation: Presentation,
    /// What stopped it before a period or the last heap that was asked for.
    pub limit: Option<Limit>,
}
