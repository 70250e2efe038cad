//! The misère quotient of a heap game.

use std::fmt;

use winward_core::Limit;
use winward_render::quotient as words;
use winward_verify::Subject;

use crate::certificate::Certificate;
use crate::error::Error;
use crate::options::Options;
use crate::setup::Setup;

/// A monoid that tells who wins each sum of heaps in misère play: the sum is lost if the product of its heaps' elements is.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Quotient {
    /// The number of elements.
    pub order: usize,
    /// It holds for the heaps up to this one, and with a period for all.
    pub last_heap: u64,
    /// The least period of the heaps' elements and the heap from which they have it, if that is proved.
    pub period: Option<(u64, u64)>,
    /// The argument.
    pub certificate: Certificate,
    /// What stopped it before a period or the last heap that was asked for.
    pub limit: Option<Limit>,
    typed: winward_answer::quotient::Quotient,
}

impl Setup {
    /// The quotient of the heaps up to `last`, or else of all. At a limit it is that of the heaps that were reached.
    pub fn quotient(&self, last: Option<u64>, options: &Options) -> Result<Quotient, Error> {
        self.single("quotient")?;
        if !self.after.is_empty() {
            return Err(Error::input("a quotient is about all heaps, so it takes no --after"));
        }
        let position = self.position(options)?;
        let typed = winward_plan::quotient(position.typed.parts()[0].game(), last, &options.0)?;
        let subject = position.origin.as_ref().expect("one game has an origin").subject.clone();
        Ok(Quotient {
            order: typed.argument.order,
            last_heap: typed.argument.heaps.len() as u64 - 1,
            period: typed.argument.repeats.as_ref().map(|own| (own.period.into(), own.preperiod.into())),
            certificate: Certificate::new(Subject { misere: false, ..subject }, &typed.argument),
            limit: typed.limit,
            typed,
        })
    }
}

impl Quotient {
    /// The fields that `winward quotient --json` prints, with the generators, the relations and each heap's element.
    pub fn to_json(&self) -> serde_json::Value {
        words::to_json(&self.typed)
    }
}

impl fmt::Display for Quotient {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&words::to_text(&self.typed))
    }
}
